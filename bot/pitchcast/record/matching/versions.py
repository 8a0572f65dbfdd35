"""Compares two lists of a competition's matches, such as an older and a newer reply from one source.

It finds which row of one list is which row of the other, and which names stand in each other's place.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from pitchcast.domain.match import Match, Score
from pitchcast.record.identity.likeness import resemble

_SLACK_WHEN_PLAYED = 1  # days: providers count them in different time zones
_SLACK_WHEN_UNPLAYED = 2  # a list of fixtures puts a whole weekend on its Saturday
_MAJORITY = 0.75  # of a name's unmatched fixtures, which must point to its twin
_SMALL_MOVE = timedelta(days=14)


class MatchRow(NamedTuple):
    """A row has the few facts that tell a match from all others."""

    home: str
    away: str
    season: str
    day: int  # an ordinal; 0 without a date
    score: Score | None

    @property
    def pairing(self) -> tuple[str, str]:
        return self.home, self.away


def rows_of(matches: Iterable[Match], club_of: Callable[[str], str] = str) -> list[MatchRow]:
    return [
        MatchRow(club_of(m.home), club_of(m.away), m.season, m.day.toordinal() if m.day else 0, m.score)
        for m in matches
    ]


def renamed(rows: Iterable[MatchRow], names: dict[str, str]) -> list[MatchRow]:
    return [
        MatchRow(names.get(r.home, r.home), names.get(r.away, r.away), r.season, r.day, r.score) for r in rows
    ]


def pair_up(before: Sequence[MatchRow], after: Sequence[MatchRow]) -> dict[int, int]:
    """Maps each index in `before` to that of the same match in `after`, which may have a new host or day."""
    # Rows are paired by the first of these keys that they share, and then in the order of the lists.
    ways: tuple[Callable[[MatchRow], Hashable], ...] = (
        lambda row: (row.pairing, row.day or row.season),
        lambda row: (frozenset(row.pairing), row.day or row.season),
        lambda row: (row.pairing, row.season),
    )
    pairs: dict[int, int] = {}
    for way in ways:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for place in sorted(set(range(len(after))).difference(pairs.values())):
            waiting[way(after[place])].append(place)
        for place, row in enumerate(before):
            if place not in pairs and (queue := waiting.get(way(row))):
                pairs[place] = queue.popleft()
    return pairs


def listed_in_both(ones: Sequence[MatchRow], others: Sequence[MatchRow]) -> dict[int, int]:
    """Maps each index in `others` to that of the same result in `ones`, which are of other competitions."""
    places = {(frozenset(row.pairing), row.day): place for place, row in enumerate(ones) if row.day}
    slack = range(-_SLACK_WHEN_PLAYED, _SLACK_WHEN_PLAYED + 1)
    near = ((at, (frozenset(row.pairing), row.day + by)) for at, row in enumerate(others) for by in slack)
    return {at: places[key] for at, key in near if key in places}


def is_listed_again(old: Match, new: Match, *, played: bool) -> bool:
    """Says whether two rows of one pairing, in a source that lists only a few days, are the same match.

    A fixture may move by any time, but a pairing that was `played` and comes round again is another match.
    """
    gap = abs((new.day or date.min) - (old.day or date.min))
    is_redated = gap <= _SMALL_MOVE and (old.source_id, old.score) == (new.source_id, new.score)
    return is_redated or not (gap and played)


def stand_in(match: Match, others: Iterable[Match]) -> Match | None:
    """Finds a match under another id, as after one of its clubs was joined with another."""
    same_day = (other for other in others if other.day == match.day)
    return next((other for other in same_day if other.home == match.home or other.away == match.away), None)


def nearest_meeting(
    matches: Sequence[Match], pairing: tuple[str, str], day: date
) -> tuple[timedelta, int] | None:
    """Finds the match of this host and visitor that is nearest to a day. Returns the gap and its index."""

    def gap(match: Match) -> timedelta:
        # An undated result may have been played on any day of its span.
        first = match.played_between[0].date() if match.played_between else match.day
        return max((first or day) - day, day - (match.day or day), timedelta())

    return min(((gap(m), at) for at, m in enumerate(matches) if m.pairing == pairing), default=None)


def twins(ones: Sequence[MatchRow], others: Sequence[MatchRow]) -> dict[tuple[str, str], int]:
    """Finds pairs of names, one from each list, that have the same fixtures, and counts those fixtures."""
    by_day: dict[int, list[MatchRow]] = defaultdict(list)
    for row in _lacking_in(others, ones):
        turned = MatchRow(row.away, row.home, row.season, row.day, row.score and Score(*row.score[::-1]))
        by_day[row.day] += row, turned
    in_both = set(clubs_in(ones)) & set(clubs_in(others))
    # Two rows that look alike vote for the names in which they differ, unless both lists have both names.
    votes = Counter(
        (name, twin)
        for one in _lacking_in(ones, others)
        for day in range(one.day - _SLACK_WHEN_UNPLAYED, one.day + _SLACK_WHEN_UNPLAYED + 1)
        for other in by_day.get(day, ())
        if _look_alike(one, other)
        for name, twin in zip(one.pairing, other.pairing, strict=True)
        if name != twin and not {(one.season, name), (one.season, twin)} <= in_both
    )
    totals = Counter(side for pair in votes.elements() for side in enumerate(pair))
    return {
        pair: number
        for pair, number in sorted(votes.items())
        if all(number >= _MAJORITY * totals[side] for side in enumerate(pair))
    }


def _lacking_in(rows: Sequence[MatchRow], others: Sequence[MatchRow]) -> set[MatchRow]:
    listed = {(row.season, row.home, row.away) for row in others}
    return {row for row in rows if (row.season, row.home, row.away) not in listed}


def clubs_in(rows: Iterable[MatchRow]) -> Iterator[tuple[str, str]]:
    """Yields both clubs of each row, each with the row's season."""
    return ((row.season, name) for row in rows for name in (row.home, row.away))


def _look_alike(one: MatchRow, other: MatchRow) -> bool:
    """Says whether two rows may be one match in which a club is spelled in two ways."""
    played = one.score and other.score
    if played and (one.score != other.score or abs(one.day - other.day) > _SLACK_WHEN_PLAYED):
        return False
    # Two promoted clubs may meet on the opening day, when neither has a known opponent.
    known_opponent = one.home == other.home or one.away == other.away
    return known_opponent or all(map(resemble, one.pairing, other.pairing))
