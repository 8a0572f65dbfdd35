"""Compares the record with a provider's own table, to find deductions, awarded matches and wrong scores.

A table that gives points, as API-Football's does, only leads to advice for the operator. An article's table
gives adjustments instead, which are applied. The feeds have their clubs under the record's names.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import combinations

from pitchcast.domain.match import Match, Score, matches_of
from pitchcast.domain.record import Record
from pitchcast.domain.rules import Deduction
from pitchcast.domain.source import Feed, TableLine
from pitchcast.domain.text import look_up

_MOST_POINTS = 200


def against_standings(record: Record, feeds: Sequence[Feed]) -> Iterator[str]:
    """Tells the operator of each difference, in words that stay the same from one round to the next."""
    for feed in (feed for feed in feeds if feed.standings and feed.standings[0].points is not None):
        # A league that splits has a club in several tables, of which the longest is whole.
        lines = sorted(feed.standings, key=lambda line: line.played)
        table = {line.club: line for line in lines if line.club in record.clubs}
        for season in {m.season for m in feed.matches if m.season[:4] == feed.standings[0].season}:
            if matches := [m for m in record.matches if m.season == season and m.decided and not m.playoff]:
                found = [*_deductions(record, table, matches[0]), *_awards(table, matches)]
                if 3 * len(found) <= len(table):  # if more clubs differ, points were halved or carried over
                    yield from (f"By {feed.provider}'s table, {each}" for each in found)


def table_deductions(record: Record, feeds: Sequence[Feed]) -> Iterator[Deduction]:
    """Yields the points that an article takes beyond those declared. Declaring 0 points overrules it."""
    for feed in feeds:
        for season, club, points, known_by in (a for a in feed.adjustments if a.club in record.clubs):
            declared = _declared(record, season, club)
            days = (m.day for m in record.matches if m.season == season and m.decided and m.day)
            rest, day = -points - sum(declared), known_by or min(days, default=date.min)
            if all(declared) and (rest > 0 or not declared) and abs(rest) <= _MOST_POINTS:
                yield Deduction(club=club, date=day, season=season or None, points=rest, restored=rest < 0)


def contradicted(
    record: Record, feeds: Sequence[Feed], corrected: Sequence[Match]
) -> dict[str, tuple[str, ...]]:
    """Finds by season the clubs whose results do not add up to their line in an article's table.

    A difference is settled if another source or the operator gave each result that could have caused it.
    """
    found: dict[str, tuple[str, ...]] = {}
    for feed in (feed for feed in feeds if feed.standings and feed.standings[0].points is None):
        season = feed.matches[0].season
        given = (m for other in feeds if other.provider != feed.provider for m in other.matches)
        sure = {(m.pairing, m.score) for m in (*given, *corrected) if m.season == season}
        matches = [m for m in record.matches if m.season == season and m.decided and m.in_table]
        # An edit that has yet to count is keyed "home|away|meeting", and the table may have it already.
        about_to_count = Counter(
            name for change in feed.waiting if change.value for name in change.key.split("|")[:-1]
        )
        short, differing = set(), set()
        for line in (line for line in feed.standings if line.club in record.clubs):
            own = matches_of(club := line.club, matches)
            if len(own) + about_to_count[club] < line.played:
                short.add(club)
            elif _differs(line, own):
                differing.add(club)
        for club in differing:
            own = [m for m in matches if club in m.pairing]
            suspects = [m for m in own if differing.issuperset(m.pairing)] or own
            short |= {club for m in suspects if (m.pairing, m.score) not in sure}
        found |= {season: tuple(sorted(short))} if short else {}
    return found


def _differs(line: TableLine, own: Sequence[Match]) -> bool:
    """Compares a club's line with its matches. A line that lags is compared with those that came first."""
    counted, rest = own[: line.played], own[line.played :]
    if len(counted) < line.played or (rest and counted and rest[0].ends == counted[-1].ends):
        return False
    outcomes = Counter(match.score.outcome for match in counted if match.score)
    return (outcomes[0], outcomes[1]) != (line.wins, line.draws) or any(_extra_goals(line, own))


def _extra_goals(line: TableLine, own: Sequence[Match]) -> Score:
    """Counts the goals for and against that a club's line has beyond its matches, which name it first."""
    scores = [match.score for match in own[: line.played] if match.score]
    return Score(line.scored - sum(s.home for s in scores), line.conceded - sum(s.away for s in scores))


def _declared(record: Record, season: str, club: str) -> list[int]:
    """Lists the points that each of the config's deductions takes from a club."""
    deductions = record.competition.rules.for_season(season).deductions
    return [each.taken for each in deductions if look_up(each.club, record.spellings) == club]


def _deductions(record: Record, table: dict[str, TableLine], opening: Match) -> Iterator[str]:
    """Finds the clubs that have fewer points than their wins, draws and declared deductions give."""
    points = record.competition.rules.for_season(opening.season).points
    for club, line in table.items():
        due = points.win * line.wins + points.draw * line.draws - sum(_declared(record, opening.season, club))
        if (lost := due - (line.points or 0)) > 0:
            entry = f"club: {_quoted(club)}, points: {lost}, date: {opening.day}"
            yield (
                f"{club} have lost {lost} points. If so, add this under the competition, with the day of "
                f"the ruling:\n    deductions: [{{{entry}}}]"
            )


def _awards(table: dict[str, TableLine], matches: list[Match]) -> Iterator[str]:
    """Finds two clubs whose goals differ from the record's by the same amounts, the other way round."""
    own = {club: matches_of(club, matches) for club in table}
    extra = {c: _extra_goals(line, own[c]) for c, line in table.items() if len(own[c]) >= line.played}
    for one, other in combinations([club for club in extra if any(extra[club])], 2):
        lines = [
            f"\n    corrections: [{{home: {_quoted(m.home)}, away: {_quoted(m.away)}, date: {m.day}, "
            f'score: "{score}", status: awarded}}]'
            for m in matches
            if m.score and {one, other} == set(m.pairing) and extra[one] == extra[other][::-1]
            if min(score := Score(m.score.home + extra[m.home].home, m.score.away + extra[m.home].away)) >= 0
        ]
        if lines:
            which = "the right one of these" if lines[1:] else "this"
            advice = f"If so, add {which} under the competition:"
            yield "".join([f"a match between {one} and {other} was awarded. {advice}", *lines])


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)
