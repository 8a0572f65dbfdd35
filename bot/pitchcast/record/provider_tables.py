"""Compares the record with a provider's own table, to find deductions, awarded matches and wrong scores."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import combinations

from pitchcast.domain.match import Match, Score
from pitchcast.domain.record import Record
from pitchcast.domain.rules import Deduction
from pitchcast.domain.source import Feed, TableLine
from pitchcast.domain.text import look_up

_MOST_POINTS = 200


def against_standings(results: Record, feeds: Sequence[Feed], shown: Mapping[str, str]) -> Iterator[str]:
    """Tell the operator of each difference, in words that stay the same from one round to the next."""
    for feed in (feed for feed in feeds if feed.standings and feed.standings[0].points is not None):
        for season in {m.season for m in feed.matches if m.season[:4] == feed.standings[0].season}:
            # A league that splits has a club in several tables, of which the longest is whole.
            rows = sorted(feed.standings, key=lambda row: row.played)
            table = {shown[row.club]: row for row in rows if row.club in shown}
            matches = [m for m in results.matches if m.season == season and m.decided and not m.playoff]
            found = (
                [*_deductions(results, season, table, matches), *_awards(table, matches)] if matches else []
            )
            # Where most clubs differ, points have been halved or carried over.
            yield from (
                f"By {feed.provider}'s table, {each}" for each in found if 3 * len(found) <= len(table)
            )


def table_deductions(results: Record, feeds: Sequence[Feed], shown: Mapping[str, str]) -> Iterator[Deduction]:
    """Yields what an article's table takes beyond the declared deductions. One of 0 points overrules it."""
    for feed in feeds:
        for season, name, points, known_by in (each for each in feed.adjustments if each.club in shown):
            rules, club = results.competition.rules.for_season(season), shown[name]
            declared = [d.taken for d in rules.deductions if look_up(d.club, results.spellings) == club]
            days = (m.day for m in results.matches if m.season == season and m.decided and m.day)
            rest, day = -points - sum(declared), known_by or min(days, default=date.min)
            if all(declared) and (rest > 0 or not declared) and abs(rest) <= _MOST_POINTS:
                yield Deduction(club=club, date=day, season=season or None, points=rest, restored=rest < 0)


def contradicted(
    results: Record, feeds: Sequence[Feed], shown: Mapping[str, str], corrected: Sequence[Match]
) -> dict[str, tuple[str, ...]]:
    """Finds by season the clubs whose results do not add up to their line in an article's table.

    A difference is settled if another source or the operator gave each result that could have caused it.
    """
    found: dict[str, tuple[str, ...]] = {}
    for feed in (feed for feed in feeds if feed.standings and feed.standings[0].points is None):
        season = feed.matches[0].season
        given = (m for other in feeds if other.provider != feed.provider for m in other.matches)
        sure = {(shown[m.home], shown[m.away], m.score) for m in given if m.season == season}
        sure |= {(m.home, m.away, m.score) for m in corrected}
        matches = [m for m in results.matches if m.season == season and m.decided and m.in_table]
        about_to_count = Counter(
            name for change in feed.waiting if change.value for name in change.key.split("|")[:-1]
        )
        short, differing = set(), set()
        for line in (line for line in feed.standings if line.club in shown):
            club = shown[line.club]
            own = [m if m.home == club else m.turned() for m in matches if club in m.pairing]
            if len(own) + about_to_count[line.club] < line.played:
                short.add(club)
            elif _differs(line, own):
                differing.add(club)
        for club in differing:
            own = [m for m in matches if club in m.pairing]
            suspects = [m for m in own if differing.issuperset(m.pairing)] or own
            short |= {club for m in suspects if (*m.pairing, m.score) not in sure}
        found |= {season: tuple(sorted(short))} if short else {}
    return found


def _differs(line: TableLine, own: Sequence[Match]) -> bool:
    """Compares a club's line with its matches. A line that lags is compared with those that came first."""
    counted, rest = own[: line.played], own[line.played :]
    if len(counted) < line.played or (rest and counted and rest[0].ends == counted[-1].ends):
        return False
    scores = [match.score for match in counted if match.score]
    outcomes = Counter(score.outcome for score in scores)
    goals = sum(score.home for score in scores), sum(score.away for score in scores)
    return (outcomes[0], outcomes[1], *goals) != (line.wins, line.draws, line.scored, line.conceded)


def _deductions(
    results: Record, season: str, table: dict[str, TableLine], matches: list[Match]
) -> Iterator[str]:
    rules = results.competition.rules.for_season(season)
    spellings = {name: tuple(club.names) for name, club in results.clubs.items()}
    opening = matches[0].day
    for club, row in table.items():
        known = sum(each.taken for each in rules.deductions if look_up(each.club, spellings) == club)
        earned = rules.points.win * row.wins + rules.points.draw * row.draws
        if (lost := earned - (row.points or 0) - known) > 0:
            yield (
                f"{club} have lost {lost} points. If so, add this under the competition, with the day of "
                f"the ruling:\n    deductions: [{{club: {_quoted(club)}, points: {lost}, date: {opening}}}]"
            )


def _awards(table: dict[str, TableLine], matches: list[Match]) -> Iterator[str]:
    """Find two clubs whose goals differ from the record's by the same amounts, the other way round."""
    extra = {}
    for club, row in table.items():  # a table may lag behind the results
        own = [m.score[:: 1 if m.home == club else -1] for m in matches if m.score and club in m.pairing]
        if len(own := own[: row.played]) == row.played:
            extra[club] = Score(row.scored - sum(s[0] for s in own), row.conceded - sum(s[1] for s in own))
    for one, other in combinations([club for club in extra if any(extra[club])], 2):
        lines = [
            f"\n    corrections: [{{home: {_quoted(m.home)}, away: {_quoted(m.away)}, date: {m.day}, "
            f'score: "{score[0]}-{score[1]}", status: awarded}}]'
            for m in matches
            if m.score and {one, other} == set(m.pairing) and extra[one] == extra[other][::-1]
            if min(score := (m.score.home + extra[m.home].home, m.score.away + extra[m.home].away)) >= 0
        ]
        if lines:
            which = "the right one of these" if lines[1:] else "this"
            advice = f"If so, add {which} under the competition:"
            yield "".join([f"a match between {one} and {other} was awarded. {advice}", *lines])


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)
