"""Works out a source's snapshot, which is the rows that the source is currently taken to hold.

A snapshot is the latest reply, plus the earlier rows that this reply is silent about. A reply is silent
about other seasons, about days outside a rolling list, and about its last rows if it has been cut short.
A reply that would rewrite many results is held, unless it restores an earlier state or another source agrees.

Throughout, `before` has the old rows, `after` the reply's, and `pairs` the indexes of a match in both.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from typing import NamedTuple

from pitchcast.domain.match import Match, Status
from pitchcast.domain.record import Record, current_names
from pitchcast.domain.source import Feed
from pitchcast.domain.text import fingerprint, fold
from pitchcast.record.matching.versions import (
    MatchRow,
    clubs_in,
    is_listed_again,
    pair_up,
    renamed,
    rows_of,
    twins,
)
from pitchcast.sources.details import detailed

_NEARLY_A_YEAR = 300  # days

Rows = Sequence[MatchRow]
State = tuple[int, str]  # the day of a snapshot's last result, and a digest of its results

_FEW_RESULTS, _SHARE_OF_RESULTS = 4, 0.1


class SnapshotChange(NamedTuple):
    """A change is what a reply would do to its source's snapshot."""

    feed: Feed  # the new snapshot
    before: list[MatchRow]  # the old snapshot and the new, under the record's names and seasons
    after: list[MatchRow]
    rewritten: list[MatchRow]  # results of the old snapshot that the new one changes or takes back
    cut: int  # rows that are kept because the reply ends early
    goes_back: bool  # the reply is new, and of earlier seasons alone


class ReplyReader:
    """Reads replies in the light of the record so far, which knows the clubs and the seasons."""

    def __init__(self, record: Record, today: date) -> None:
        self.today, self._league = today.toordinal(), record.competition.kind == "league"
        lists = record.competition.aliases
        listed = {name: club for club, others in lists.items() for name in (club, *others)}
        names = {old: listed.get(name, name) for old, name in current_names(record.clubs).items()} | listed
        loose = {fold(spelling): name for spelling, name in names.items()}
        self._club_of = cache(lambda name: names.get(name) or loose.get(fold(name)) or name)
        self._listed, self._fixtures = set(lists), record.matches if self._league else ()
        rows = rows_of(record.matches, self._club_of)
        self._played = {(row.pairing, row.day) for row in rows if row.score}
        self._meetings = Counter((row.season, row.pairing) for row in rows)
        self._season_on: dict[int, str] = {}
        for season in {row.season for row in rows if row.day}:
            days = [row.day for row in rows if row.day and row.season == season]
            self._season_on |= dict.fromkeys(range(min(days), max(days) + 1), season)

    def rows(self, matches: Sequence[Match]) -> list[MatchRow]:
        """Returns the matches under the record's names. One without a season gets that of its day."""
        rows = rows_of(matches, self._club_of)
        return [row if row.season else row._replace(season=self._season_on.get(row.day, "")) for row in rows]

    def repeats(self, reply: Feed, snapshot: Feed) -> bool:
        """Says whether a reply has most of the rows of another snapshot, in the seasons that it covers."""
        if reply.provider != snapshot.provider:
            return False
        rows = {row._replace(score=None) for row in self.rows(reply.matches)}
        seasons = {row.season for row in rows}
        old = [row._replace(score=None) for row in self.rows(snapshot.matches) if row.season in seasons]
        return 2 * sum(row in rows for row in old) > len(old)

    def revise(self, snapshot: Feed | None, reply: Feed, *, whole: bool = False) -> SnapshotChange:
        """Lays a reply over its source's snapshot. With `whole`, it is not taken to be cut short."""
        old, new = snapshot.matches if snapshot else (), list(dict.fromkeys(reply.matches))
        if new and not whole and _is_part_of_a_row(new[-1], old):
            new.pop()
        new += self._called_off(reply, {row.pairing for row in self.rows(new)})

        # Pair the old rows with the new, after following any club that the source has respelled.
        before, after = self.rows(old), self.rows(new)
        before = renamed(before, dict(pair for pair in twins(before, after) if not self._listed >= set(pair)))
        pairs = pair_up(before, after)
        if reply.rolling:
            played = [bool(row.score) or (row.pairing, row.day) in self._played for row in before]
            pairs = {a: b for a, b in pairs.items() if is_listed_again(old[a], new[b], played=played[a])}
        # A list that rolls drops a match's round, prices and statistics, so the old ones are kept.
        for was, now in pairs.items() if reply.rolling or reply.details_roll else ():
            new[now] = detailed(new[now]._replace(round=new[now].round or old[was].round), old[was])

        # Each unpaired old row is kept if the reply is `silent` about it or was `cut` before it.
        missing = _unreplaced(before, after, pairs)
        silent, later = _other_seasons(before, after, pairs)
        cut: set[int] = set()
        once = {(row.season, row.pairing) for row in after if self._meetings[row.season, row.pairing] < 2}
        # These have only moved, since their pairing is played once and the reply has it on another day.
        repeats = {place for place in missing if (before[place].season, before[place].pairing) in once}
        if reply.rolling:
            # Of a reply that is whole for a time, what is missing then has been called off.
            days = sorted(row.day for row in after if not reply.whole_between) or [0]
            silent = {place for place in missing if self._is_outside(before[place], days[0], days[-1])}
            silent -= {place for place in repeats if before[place].day > self.today}
        elif pairs:  # it has old rows, so any later season was cut off, like its last rows
            if not whole:
                cut = (later & missing) | self._cut_off(before, after, missing - silent, pairs) - repeats
            silent -= later

        head, tail = sorted(silent & missing), sorted(cut)
        same = {was for was, now in pairs.items() if _facts(before[was]) == _facts(after[now])}
        changed = (before[place] for place in sorted(set(range(len(before))).difference(same, head, tail)))
        return SnapshotChange(
            replace(reply, matches=(*(old[place] for place in head), *new, *(old[place] for place in tail))),
            before,
            [*(before[place] for place in head + tail), *after],
            [row for row in changed if row.score and 0 < row.day <= self.today],
            len(tail),
            bool(later) and not (pairs or reply.rolling),
        )

    def _called_off(self, reply: Feed, listed: Collection[tuple[str, str]]) -> Iterator[Match]:
        """Yields as postponed the league's fixtures that a reply would list if they had been played."""
        for m in (m for m in self._fixtures if m.pending and not m.playoff and m.pairing not in listed):
            if (span := reply.whole_between) and m.kickoff and span[0] < m.kickoff < span[1]:
                yield Match(m.home, m.away, m.day, m.kickoff, m.season, Status.POSTPONED)

    def _is_outside(self, row: MatchRow, first_day: int, last_day: int) -> bool:
        """Says whether a rolling list would leave a row out. It drops a fixture once its day has come."""
        return not first_day < row.day < last_day or (not row.score and row.day <= self.today)

    def _cut_off(self, before: Rows, after: Rows, missing: set[int], pairs: dict[int, int]) -> set[int]:
        """Finds the missing rows after the last that is still there, except those of a club that has left."""
        if len(after) - 1 not in pairs.values():
            return set()
        last, rows = max(pairs), Counter(clubs_in(before))
        deleted = set(clubs_in(before[place] for place in missing if place < last))
        if self._league and len(after) >= len(rows):  # a name in one fixture alone was a slip
            deleted |= {club for club in clubs_in(row for row in before if not row.score) if rows[club] == 1}
        left = deleted.difference(clubs_in(after))
        return {place for place in missing if place > last and left.isdisjoint(clubs_in([before[place]]))}


def _other_seasons(before: Rows, after: Rows, pairs: dict[int, int]) -> tuple[set[int], set[int]]:
    """Finds the rows of seasons that the reply does not cover, and those among them that come after it."""
    covered = {"", *(row.season for row in after), *(before[place].season for place in pairs)}
    others = {place for place, row in enumerate(before) if not after or row.season not in covered}
    last_day = max((row.day for row in after), default=0)
    return others, {place for place in others if before[place].day > last_day > 0}


def _unreplaced(before: Rows, after: Rows, pairs: dict[int, int]) -> set[int]:
    """Finds the old rows that are missing, unless a new row has their club that day, or mends their year."""
    arrivals = [after[place] for place in set(range(len(after))).difference(pairs.values())]
    busy = {(club, row.day) for row in arrivals if row.day for club in row.pairing}
    days = {(row.pairing, row.score): row.day for row in arrivals}
    sizes = Counter(row.season for row in before)

    def misdated(row: MatchRow) -> bool:
        day = days.get((row.pairing, row.score))
        return day is not None and (sizes[row.season] == 1 or row.day - day > _NEARLY_A_YEAR)

    unpaired = ((place, row) for place, row in enumerate(before) if place not in pairs and not misdated(row))
    return {place for place, row in unpaired if busy.isdisjoint((club, row.day) for club in row.pairing)}


def _facts(row: MatchRow) -> tuple[object, ...]:
    return row.pairing, row.day, row.score


def _is_part_of_a_row(last: Match, stored: Sequence[Match]) -> bool:
    """Says whether a file's last row is the beginning of a stored one, as 2-1 is of 2-12."""

    def text(match: Match) -> str:
        return f"{match.away} {match.score}" if match.score else match.away

    same_host = [text(match) for match in stored[:-1] if (match.home, match.day) == (last.home, last.day)]
    return text(last) not in same_host and any(whole.startswith(text(last)) for whole in same_host)


def state_of(rows: Iterable[MatchRow]) -> State:
    """Returns what a snapshot is known by, should a later reply bring it back."""
    results = sorted(_results(rows))
    return max((row.day for row in results), default=0), fingerprint(repr(results), 8)


def why_held(
    change: SnapshotChange, states: Sequence[State], witnesses: Iterable[Sequence[MatchRow]]
) -> str | None:
    """Returns the reason to hold a reply, if there is one.

    `states` are the snapshot's earlier states, and `witnesses` the rows of each other source.
    """
    if change.goes_back:
        return "it is of an earlier season than the last one was"
    rewritten = change.rewritten
    if not rewritten or state_of(change.after) in states:
        return None
    for day, digest in states:  # the reply may restore an earlier state, and add the results since
        if state_of(row for row in change.after if row.day <= day) == (day, digest):
            rewritten = [row for row in rewritten if row.day > day]
    seasons = {row.season for row in rewritten}
    past = sum(row.season in seasons for row in change.before if row.score)
    listed_from = min((row.day for row in change.after if row.season in seasons), default=0)
    rolls = len(rewritten) > 1 and all(row.day < listed_from for row in rewritten)
    if len(rewritten) <= max(_FEW_RESULTS, _SHARE_OF_RESULTS * past) and not rolls:
        return None
    if _withdraws_a_club(change) or any(_agrees(change, rows) for rows in witnesses):
        return None
    if rolls:
        advice = "for a list of recent days, set `rolling: true`"
        return f"it has lost its first {len(rewritten)} results ({advice})"
    example = f"{rewritten[-1].home} v {rewritten[-1].away} on {date.fromordinal(rewritten[-1].day)}"
    return f"it changes or drops {len(rewritten)} of {past} results, such as {example}"


def _results(rows: Iterable[MatchRow]) -> set[MatchRow]:
    return {row._replace(season="") for row in rows if row.score}


def _withdraws_a_club(change: SnapshotChange) -> bool:
    """Says whether the operator has deleted all of one club's rows, and no others."""
    season = change.rewritten[0].season
    named = {club for row in change.after if row.season == season for club in row.pairing}
    in_each = set.intersection(*(set(row.pairing) for row in change.rewritten))
    return change.feed.provider == "own" and bool(in_each - named)


def _agrees(change: SnapshotChange, witness: Sequence[MatchRow]) -> bool:
    """Says whether another source is much nearer the reply than the old rows, on the days that it has."""
    theirs, old, new = _results(witness), _results(change.before), _results(change.after)
    first = min((row.day for row in theirs), default=0)
    last = min(max((row.day for row in rows), default=0) for rows in (theirs, old))
    against_old, against_new = (sum(first <= row.day <= last for row in theirs ^ rows) for rows in (old, new))
    return 2 * (against_old - against_new) > len(change.rewritten)
