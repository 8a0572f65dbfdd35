"""The season of each match: from its file, else the competition's calendar, else the long breaks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError
from pitchcast.domain.feed import Feed
from pitchcast.domain.match import Match
from pitchcast.domain.seasons import SUMMER, UNDATED, calendar_season, crosses_new_year
from pitchcast.record.season_names import LONGEST_SEASON, full_names, is_worded, names_by_dates, plain_names
from pitchcast.sources.reading import by_column

_BREAK = timedelta(days=28)
_LONGEST_OVERRUN = timedelta(days=75)
_NEARLY_A_YEAR = timedelta(days=300)
_LONGEST_PAUSED_SEASON = timedelta(days=340)  # from its opening to the end of a break within it
_LONGEST_PAUSE = timedelta(days=180)
_SHORTEST_CLOSE_SEASON = timedelta(days=56)
_BETWEEN_LEGS = timedelta(days=100)
_FEW = 0.2


class _Game(NamedTuple):
    day: date
    home: str
    away: str
    loser: str

    @property
    def pairing(self) -> tuple[str, str]:
        return self.home, self.away


def with_seasons(feeds: Sequence[Feed], competition: Competition, shown: Mapping[str, str]) -> list[Feed]:
    stated = {match.season for feed in feeds for match in feed.matches}
    if worded := set(filter(is_worded, stated)):
        names = plain_names(feeds, worded, competition)
        feeds = _relabelled(feeds, lambda match: names.get(match.season, match.season))
        stated = {names.get(season, season) for season in stated}
    labels = full_names(feeds, stated, competition)
    if "" not in stated and not labels:
        return list(feeds)

    by_day = _seasons_by_day(feeds, competition, shown, labels) if "" in stated else {}
    latest = max({labels.get(season, season) for season in stated} | set(by_day.values())) or UNDATED
    return _relabelled(
        feeds, lambda m: labels.get(m.season, m.season) or (by_day[m.day] if m.day else latest)
    )


def _relabelled(feeds: Sequence[Feed], season_of: Callable[[Match], str]) -> list[Feed]:
    return [
        replace(feed, matches=tuple(m._replace(season=season_of(m)) for m in feed.matches)) for feed in feeds
    ]


def _seasons_by_day(
    feeds: Sequence[Feed], competition: Competition, shown: Mapping[str, str], labels: dict[str, str]
) -> dict[date, str]:
    dated = [(match.day, match) for feed in feeds for match in feed.matches if match.day]
    if all(match.season for _, match in dated):
        return {}
    games = sorted({_Game(day, shown[m.home], shown[m.away], shown.get(_loser(m), "")) for day, m in dated})
    stated = {day: labels.get(match.season, match.season) for day, match in dated if match.season}
    starts = competition.season_starts or _opening_month(stated)
    if starts:
        return {day: stated.get(day, season) for day, season in _by_calendar(games, starts).items()}
    origin = next(feed.origin for feed in feeds if not all(match.season for match in feed.matches))
    return _by_breaks(games, competition, origin)


def _opening_month(stated: dict[date, str]) -> int | None:
    """The calendar that the matches with a season imply for those without."""
    if not stated:
        return None
    latest = max(stated.values())
    if not crosses_new_year(latest):
        return 1
    return min([SUMMER, *(day.month for day in stated if str(day.year) == stated[day][:4])])


def _by_calendar(games: list[_Game], starts: int) -> dict[date, str]:
    seasons: dict[str, list[_Game]] = {}
    by_day = {day: calendar_season(day, starts) for day in {game.day for game in games}}
    for game in games:
        seasons.setdefault(by_day[game.day], []).append(game)
    for (season, before), (_, after) in pairwise(seasons.items()):
        run = _runs([before[-1], *after])[0][1:]
        is_short = run and run[-1].day - run[0].day < _LONGEST_OVERRUN
        if is_short and (len(run) < len(after) or _repeated(run, before) <= _FEW):
            by_day |= {game.day: season for game in run}  # the season ran late, as many did in 2020
    return by_day


def _by_breaks(games: list[_Game], competition: Competition, origin: str) -> dict[date, str]:
    opens_season = _opens_cup if competition.kind == "cup" else _opens_league
    first, *runs = _runs(games)
    seasons = [first]
    for run in runs:
        verdict = opens_season(run, seasons[-1])
        if verdict is None:
            raise _ask_for_seasons(origin, f"whether a new season begins on {run[0].day}")
        if verdict:
            seasons.append(run)
        else:
            seasons[-1] += run

    spans = [(season[0].day, season[-1].day) for season in seasons]
    by_day: dict[date, str] = {}
    previous = ""
    names = names_by_dates(spans, competition)
    for season, (opening, close), name in zip(seasons, spans, names, strict=True):
        if close - opening > LONGEST_SEASON or name == previous:
            raise _ask_for_seasons(origin, f"how the matches from {opening} to {close} divide into seasons")
        by_day |= {game.day: name for game in season}
        previous = name
    return by_day


def _opens_league(run: list[_Game], season: list[_Game]) -> bool | None:
    """Whether the pairings start over after this break. None when the signs conflict."""
    clubs = _clubs(season)
    age = run[0].day - season[0].day
    opening = run[: len(clubs)]
    newcomers = _clubs(opening) - clubs
    pause = run[0].day - season[-1].day
    if age >= _LONGEST_PAUSED_SEASON or (age >= _NEARLY_A_YEAR and pause > _LONGEST_PAUSE):
        return True
    if newcomers and len(season) >= len(clubs):
        # A few matches with a newcomer are a play-off, unless a year has gone by.
        return age >= _NEARLY_A_YEAR or 2 * len(opening) >= len(clubs)
    if _repeated(opening, season) <= _FEW or _is_brief(pause, season):
        return False
    if age >= _NEARLY_A_YEAR:
        return True
    return False if len(run) < len(clubs) / 2 or _midwinter(run, season) else None


def _is_brief(pause: timedelta, season: list[_Game]) -> bool:
    """Whether a pause is no longer than is usual between rounds, or is short and falls within a lap."""
    days = sorted({game.day for game in season})
    if len(days) > 1 and pause < 2 * median_low(later - day for day, later in pairwise(days)):
        return True
    appearances = 2 * len(season) / len(_clubs(season))
    laps = appearances / (len(_clubs(season)) - 1)
    return pause < _SHORTEST_CLOSE_SEASON and abs(laps - round(laps)) > _FEW / 2


def _midwinter(run: list[_Game], season: list[_Game]) -> bool:
    """Leagues whose clubs meet three or four times repeat their pairings after the winter break too."""
    return (
        season[0].day.month >= SUMMER - 1 and season[0].day.year < run[0].day.year and run[0].day.month <= 3
    )


def _opens_cup(run: list[_Game], season: list[_Game]) -> bool:
    """Whether clubs that had gone out are back, other than for a second leg."""
    met = {frozenset(game.pairing) for game in season if run[0].day - game.day < _BETWEEN_LEGS}
    last_game = {club: game for game in season for club in game.pairing}
    out = {club for club, game in last_game.items() if game.loser == club}
    returning = out & _clubs(game for game in run if frozenset(game.pairing) not in met)
    narrowed = len({game.day for game in season[-2:]}) == 2  # a final stands alone on its day
    age = run[0].day - season[0].day
    return age >= _LONGEST_PAUSED_SEASON + _LONGEST_OVERRUN or (
        bool(returning) and (narrowed or age >= _NEARLY_A_YEAR)
    )


def _runs(games: list[_Game]) -> list[list[_Game]]:
    cuts = [place for place in range(1, len(games)) if games[place].day - games[place - 1].day >= _BREAK]
    return [games[start:end] for start, end in pairwise([0, *cuts, len(games)])]


def _repeated(games: list[_Game], earlier: list[_Game]) -> float:
    """The share of the games whose host has already received that visitor."""
    pairings = {game.pairing for game in earlier}
    return sum(game.pairing in pairings for game in games) / len(games)


def _clubs(games: Iterable[_Game]) -> set[str]:
    return {club for game in games for club in game.pairing}


def _loser(match: Match) -> str:
    score = match.shootout or match.extra_time or match.score
    return (match.away, "", match.home)[score.outcome] if score else ""


def _ask_for_seasons(origin: str, question: str) -> InputError:
    return InputError(
        f"{origin}: cannot tell {question}. Add a `season` column, such as 2024-25 or Autumn 2024, or name "
        f"one with {by_column('season')}. In a config, the competition's `season_starts` settles it too."
    )
