"""What a provider's own table shows that the record lacks: a deduction, or an awarded match."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from pitchcast.domain.feed import Feed, Tally
from pitchcast.domain.match import Match, Score
from pitchcast.domain.results import Results
from pitchcast.domain.spelling import look_up


def against_standings(results: Results, feeds: Sequence[Feed], shown: Mapping[str, str]) -> Iterator[str]:
    """Sentences for the operator, which stay the same from one round to the next."""
    for feed in (feed for feed in feeds if feed.standings):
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


def _deductions(
    results: Results, season: str, table: dict[str, Tally], matches: list[Match]
) -> Iterator[str]:
    rules = results.competition.rules.for_season(season)
    spellings = {name: tuple(club.names) for name, club in results.clubs.items()}
    opening = matches[0].day
    for club, row in table.items():
        known = sum(each.taken for each in rules.deductions if look_up(each.club, spellings) == club)
        if (lost := rules.points.win * row.wins + rules.points.draw * row.draws - row.points - known) > 0:
            yield (
                f"{club} have lost {lost} points. If so, add this under the competition, with the day of "
                f"the ruling:\n    deductions: [{{club: {_quoted(club)}, points: {lost}, date: {opening}}}]"
            )


def _awards(table: dict[str, Tally], matches: list[Match]) -> Iterator[str]:
    """Two clubs whose goals differ from ours by the same amounts, the other way round."""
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
