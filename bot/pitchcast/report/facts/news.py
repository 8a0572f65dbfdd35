"""What counts as news in some results, and how it ranks. `text/football.py` has each kind's sentence."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.match import Match
from pitchcast.domain.rules import Zone
from pitchcast.report.facts.lines import MatchLine, by_interest
from pitchcast.report.facts.races import Race, is_one_table

# Every kind of news, the largest first. Within a kind, the larger `size` comes first.
SETTLED = ("champions", "promoted", "relegated", "through", "out", "play_off", "safe", "zone")
_DECIDED = (
    "final",
    "finalists",
    "tie_upset",
    "tie",
    "semi_final",
    "advanced",
    "finished",
    "deducted",
    "restored",
)
_LARGE = ("leader", "favourite", "upset", "gap_cut", "unbeaten_ended", "winless_ended", "biggest_win")
_SMALL = ("wins_ended", "wins", "defeats", "most_goals", "swing")
_SMALLEST = ("gap_grown", "unbeaten", "winless", "bottom")
_IF_NOTHING_ELSE = ("top", "result", "to_come")
RANKING = (*SETTLED, *_DECIDED, *_LARGE, *_SMALL, *_SMALLEST, *_IF_NOTHING_ELSE)

_EARLY = 4  # matches: until a club has played more, neither its place nor the season's highs say much
_CLOSE, _CLEAR = 3, 5  # points between the first two
_SWING = 0.12  # the change in a chance that is news by itself
_MISPLACED = 5  # places between the table and the ratings
_BIG_WIN, _MANY_GOALS = 4, 7
_MOST_ADVANCED = 8  # clubs that one sentence lists


class News(NamedTuple):
    kind: str
    clubs: tuple[str, ...]  # whom it is about; the first is the subject of its sentence
    zone: Zone | None = None
    line: MatchLine | None = None  # the match that it is about
    size: float = 0  # matches in a run, points in a gap, goals, or the odds against an upset
    figures: tuple[float, ...] = ()  # what else its sentence states, such as a chance before and after


class _Run(NamedTuple):
    results: str  # those that keep it going
    lengths: range  # at which it is told
    worth_ending: int  # the shortest whose end is told


_RUNS = {
    "wins": _Run("W", range(4, 99), 5),
    "defeats": _Run("L", range(4, 99, 2), 99),  # its end is told only with that of a run without a win
    "unbeaten": _Run("WD", range(10, 99, 5), 8),
    "winless": _Run("DL", range(10, 99, 5), 7),
}


def of_match(kind: str, line: MatchLine, size: float = 0, club: str | None = None) -> News:
    """Returns news of a match, told from the winner's side unless a club is given."""
    club = club or line.through or line.winner or line.home
    return News(kind, (club, line.opponent(club)), None, line, size)


def ranked(news: Iterable[News]) -> list[News]:
    return sorted(news, key=lambda each: (RANKING.index(each.kind), -each.size))


def headlines(news: Sequence[News], most: int = 3) -> list[News]:
    """Returns all that was settled, and other news of different kinds and matches as there is room for it."""
    told: list[News] = []
    most = max(most, most - 2 + sum(each.kind in SETTLED for each in news))  # three leave room for one more
    for each in news:
        is_new = not any(each.kind == old.kind or (each.line and each.line is old.line) for old in told)
        room = 1 if each.kind in _IF_NOTHING_ELSE else most
        if each.kind in (*SETTLED, "finished") or (is_new and len(told) < room):
            told.append(each)
    return told


def of_matches(lines: Sequence[MatchLine], forecast: Forecast) -> Iterator[News]:
    """Finds the ties that were settled, the upsets, and the plain results with the most notable first."""
    played = by_interest([line for line in lines if line.match.played and line.scoreline], forecast)
    last_of = {club: line for line in lines if line.scoreline for club in line.match.pairing}
    # A tie is old news once its winner has played again.
    ties = {line.through: line for line in played if line.through and line is last_of[line.through]}
    rank = {team.name: rank for rank, team in enumerate(reversed(forecast.teams))}
    for club, line in ties.items():  # the stronger the loser, the larger the news
        fallen = len(rank) if line.focus else rank.get(line.opponent(club), 0)
        yield of_match("final" if line.is_final else "tie", line, fallen)
    left = tuple(row.team for row in forecast.cup if not row.out)
    advanced = tuple(club for club, line in ties.items() if not line.ends_a_knockout)
    if len(left) == 2 and not forecast.unnamed_win and any(line.through in left for line in played):
        yield News("finalists", left)
        yield from (of_match("semi_final", line) for line in ties.values())  # so that both are told
    elif 1 < len(advanced) <= _MOST_ADVANCED:
        yield News("advanced", advanced)
    for line in sorted(
        played, key=lambda line: (not line.winner, not line.focus, _margin(line.match) < _BIG_WIN)
    ):
        yield of_match("result", line, club=line.winner or line.home)
        if chance := line.upset:
            size = (1 if line.through or line.winner else 0.5) / chance  # a win is larger news than a draw
            yield of_match("tie_upset" if line.through else "upset", line, size, line.underdog)


def of_races(races: Iterable[Race], lines: Sequence[MatchLine]) -> Iterator[News]:
    """Finds a new favourite, and the chances that have swung, each with the club's result if that fits."""
    for race in races:
        was_favourite = max(race.contenders, key=lambda each: each.before or 0, default=None)
        for club in (club for club in race.contenders if club.moved and 0 < club.chance < 1):
            figures = club.before or 0, club.chance
            is_new_favourite = race.for_the_trophy and club is race.contenders[0] is not was_favourite
            if is_new_favourite and club.change >= _SWING / 2:
                yield News("favourite", (club.team,), race.zone, figures=figures)
            elif race.headline and abs(club.change) >= _SWING:
                own = [line for line in lines if line.match.played and club.team in line.match.pairing]
                fits = [line.result_for(club.team) for line in own] == ["W" if club.is_better_off else "L"]
                yield News(
                    "swing", (club.team,), race.zone, own[0] if fits else None, abs(club.change), figures
                )


def of_table(after: Forecast, earlier: Forecast, champion: str | None, over: bool) -> Iterator[News]:
    """Finds new deductions, and what has changed at the top and the foot of a league's single table."""
    table, old = after.table, earlier.table
    deducted = {row.team: row.deduction for row in old}
    for row in (row for row in table if row.team in deducted):
        if points := row.deduction - deducted[row.team]:
            yield News("deducted" if points > 0 else "restored", (row.team,), size=abs(points))
    if min(len(table), len(old)) < 3 or max(after.places.values()) < len(table):
        return
    first, second = table[:2]
    gap, in_hand = first.points - second.points, max(0, first.played - second.played)
    top = News("top", (first.team, second.team), size=gap, figures=(in_hand,))
    is_told = min(first.played, old[0].played) >= _EARLY and first.group == old[0].group  # a split may halve
    if gap < 0 or sum(row.played for row in table) == sum(row.played for row in old):
        return  # the table goes by points per game, or these were not its matches
    if champion:
        yield from [top._replace(kind="finished")] * (over and champion == first.team)
    elif is_told and first.team != old[0].team:
        yield top._replace(kind="leader")
    elif is_told and gap <= min(_CLOSE, old[0].points - old[1].points - 2):
        yield top._replace(kind="gap_cut")
    elif is_told and gap >= max(_CLEAR, old[0].points - old[1].points + 2, 3 * in_hand + 1):
        yield top._replace(kind="gap_grown")
    elif gap or first.played > _EARLY:
        yield top
    if is_told and table[-1].team != old[-1].team and table[-1].played > _EARLY:
        yield News("bottom", (table[-1].team,))


def of_season(lines: Sequence[MatchLine], season: Sequence[Match], forecast: Forecast) -> Iterator[News]:
    """Finds the runs and the season's highs that these matches made. `season` has the table's results."""
    by_key = {line.key: line for line in lines if line.scoreline}
    for row in forecast.table:
        own = [match for match in season if row.team in match.pairing]
        if len(own) == row.played:
            yield from _runs(row.team, own, by_key)
    if min((row.played for row in forecast.table), default=0) <= _EARLY:
        return
    played = [match for match in season if match.played]
    for kind, least, sizes in (
        ("biggest_win", _BIG_WIN, {match.key: _margin(match) for match in played}),
        ("most_goals", _MANY_GOALS, {match.key: sum(match.score or ()) for match in played}),
    ):
        highest = max(least, *sizes.values(), 0)
        keys = [key for key, size in sizes.items() if size == highest]
        if len(keys) == 1 and (line := by_key.get(keys[0])):
            yield of_match(kind, line, highest)


def of_ratings(forecast: Forecast, least: int = _MISPLACED) -> Iterator[News]:
    """Finds the clubs that are at least so many places below or above their strength, the furthest first."""
    if not is_one_table(forecast) or forecast.cup or min(row.played for row in forecast.table) <= _EARLY:
        return
    places = forecast.places
    # Neither games in hand nor a deduction make a club's results bad.
    earned = [row.team for row in sorted(forecast.table, key=lambda r: -(r.points + r.deduction) / r.played)]
    ranks = {club: rank for rank, club in enumerate((t.name for t in forecast.teams if t.name in places), 1)}
    for kind, sign in (("underrated", 1), ("overrated", -1)):
        gaps = {
            club: min(sign * (place - rank) for place in (places[club], earned.index(club) + 1))
            for club, rank in ranks.items()
        }
        for club in sorted(gaps, key=lambda club: -gaps[club]):
            if gaps[club] >= least:
                yield News(kind, (club,), figures=(places[club], ranks[club]))


def _margin(match: Match) -> int:
    return abs(match.score.home - match.score.away) if match.score else 0


def _runs(club: str, own: Sequence[Match], lines: dict[str, MatchLine]) -> Iterator[News]:
    """A club with a result that nobody dated has no runs, since the order of its matches is not known."""
    if not all(match.when for match in own):
        return
    own = sorted(own, key=lambda match: str(match.starts))
    results = "".join(MatchLine(match).result_for(club) for match in own)
    for at, match in enumerate(own):
        for kind, run in _RUNS.items() if (line := lines.get(match.key)) else ():
            before = len(list(takewhile(run.results.__contains__, reversed(results[:at]))))
            if results[at] not in run.results and before >= run.worth_ending:
                yield News(f"{kind}_ended", (club,), None, line, before)
            elif results[at] in run.results and match is own[-1] and before + 1 in run.lengths:
                yield News(kind, (club,), None, line, before + 1)
