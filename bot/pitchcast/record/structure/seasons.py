"""Gives each match its season, under a name such as 2024 or 2024-25, so that seasons sort as text.

The season comes from the match's own file, or else from the competition's calendar, or else from the long
breaks between matches. A run is the matches between two such breaks, and in a lap each pair of clubs meets
once. Where the breaks can be read in two ways, the operator is asked.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from statistics import median_low
from string import ascii_lowercase
from typing import NamedTuple

from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match
from pitchcast.domain.seasons import SUMMER, UNDATED, calendar_season, crosses_new_year, season_name
from pitchcast.domain.source import Feed
from pitchcast.sources.reading import by_column, option
from pitchcast.sources.values import split_title

_PLAIN_NAME = re.compile(rf"((1[89]|20)\d\d(-\d\d)?[a-z]?|{UNDATED})?")
_SUFFIXES = ("", *ascii_lowercase[1:])
_BREAK = timedelta(days=28)
_SHORTEST_CLOSE_SEASON = timedelta(days=56)
_LONGEST_OVERRUN = timedelta(days=75)  # of a season past the month in which the next should open
_BETWEEN_LEGS = timedelta(days=100)
_LONGEST_PAUSE = timedelta(days=180)  # within a season
_NEARLY_A_YEAR = timedelta(days=300)
_LONGEST_PAUSED_SEASON = timedelta(days=340)  # from its opening to the end of a break within it
_LONGEST_SEASON = timedelta(days=430)
_FEW = 0.2  # as a share of some matches

Span = tuple[date, date]  # a first and a last day


class _DatedMatch(NamedTuple):
    day: date
    pairing: tuple[str, str]  # the host and the visitor
    loser: str


def with_seasons(feeds: Sequence[Feed], competition: Competition, clubs: Mapping[str, str]) -> list[Feed]:
    """Returns the feeds with a season in every match. `clubs` maps each spelling to its club."""
    for name_labels in (_plain_names, _full_names):
        if names := name_labels(feeds, competition):
            feeds = _relabelled(feeds, names)
    stated = {match.season for feed in feeds for match in feed.matches}
    if "" not in stated:
        return list(feeds)
    by_day = _seasons_by_day(feeds, competition, clubs)
    return _relabelled(feeds, {"": max(stated.union(by_day.values())) or UNDATED}, by_day)


def _relabelled(
    feeds: Sequence[Feed], names: Mapping[str, str], by_day: Mapping[date, str] = {}
) -> list[Feed]:
    """Gives matches the `names` for their seasons' labels. One with no label gets the season of its day."""

    def relabel(match: Match) -> Match:
        found = by_day[match.day] if match.day and not match.season and by_day else None
        return match._replace(season=found or names.get(match.season, match.season))

    return [replace(feed, matches=tuple(map(relabel, feed.matches))) for feed in feeds]


def _plain_names(feeds: Sequence[Feed], competition: Competition) -> dict[str, str]:
    """Names Spring 2024 and Autumn 2024 as 2024 and 2024b. A label with no year takes it from its dates."""
    origins = {match.season: feed.origin for feed in feeds for match in feed.matches}
    names = {label: split_title(label)[1] for label in origins if not _PLAIN_NAME.fullmatch(label)}
    days = _days_by_label(feeds) if names else {}
    spans = sorted(((days[label][0], days[label][-1]), label) for label in names.keys() & days.keys())
    by_dates = _names_by_dates([span for span, _ in spans], competition)
    closes: dict[str, list[date]] = {}
    for ((opening, close), label), dated_name in zip(spans, by_dates, strict=True):
        if name := names[label] or (dated_name if close - opening <= _LONGEST_SEASON else ""):
            earlier = closes.setdefault(name, [])
            if not earlier or opening > earlier[-1]:
                earlier.append(close)
            names[label] = name + _SUFFIXES[min(len(earlier), len(_SUFFIXES)) - 1]
    if label := min((label for label, name in names.items() if not name), default=""):
        way = option(columns={"season": "none"})
        raise InputError(
            f"{origins[label]}: {label!r} is not a season; write it like 2024 or 2024-25, or use {way}."
        )
    return names


def _full_names(feeds: Sequence[Feed], competition: Competition) -> dict[str, str]:
    """Names as 2024-25 a league's season that a file calls just 2024, or 2025.

    That takes a calendar which crosses the new year, or matches under the full name on the same days.
    Otherwise a year is a year, since some leagues change their calendar.
    """
    labels = {match.season for feed in feeds for match in feed.matches}
    starts, years = competition.season_starts, set(filter(str.isdigit, labels))
    if starts == 1 or competition.kind == "cup" or not years:
        return {}
    days = _days_by_label(feeds)
    names = {}
    for year in years & days.keys():
        name = calendar_season(median_low(days[year]), starts or SUMMER)
        if starts or (name in days and days[year][0] <= days[name][-1] and days[name][0] <= days[year][-1]):
            names[year] = name
    return names if len(set(names.values())) == len(names) else {}


def _days_by_label(feeds: Sequence[Feed]) -> dict[str, list[date]]:
    days: dict[str, list[date]] = {}
    for day, label in sorted({(m.day, m.season) for feed in feeds for m in feed.matches if m.day}):
        days.setdefault(label, []).append(day)
    return days


def _names_by_dates(spans: list[Span], competition: Competition) -> Iterable[str]:
    """Yields a name for each season, given its first and last day."""
    all_in_autumn = all(first.month >= SUMMER for first, _ in spans)
    crossing = all_in_autumn or any(first.year < last.year for first, last in spans)
    for opening, close in spans:
        in_one_year = opening.year == close.year
        if competition.kind == "cup":
            yield season_name(opening.year, crosses_new_year=not in_one_year or opening.month >= SUMMER)
        else:
            spring_half = crossing and in_one_year and opening.month < SUMMER - 1
            yield season_name(opening.year - spring_half, crosses_new_year=crossing)


def _seasons_by_day(
    feeds: Sequence[Feed], competition: Competition, clubs: Mapping[str, str]
) -> dict[date, str]:
    """Returns the season of each day that has a match, or nothing if every dated match states its own."""
    dated = [(match.day, match) for feed in feeds for match in feed.matches if match.day]
    if all(match.season for _, match in dated):
        return {}
    games = sorted({_dated(day, match.renamed(clubs)) for day, match in dated})
    stated = {day: match.season for day, match in dated if match.season}
    starts = competition.season_starts or _opening_month(stated)
    if starts:
        change = competition.calendar_changes or date.max
        return {day: stated.get(day, season) for day, season in _by_calendar(games, starts, change).items()}
    origin = next(feed.origin for feed in feeds if not all(match.season for match in feed.matches))
    return _by_breaks(games, competition, origin)


def _opening_month(stated: dict[date, str]) -> int | None:
    """Returns the month in which seasons open, as the matches that state their season show it."""
    if not stated:
        return None
    latest = max(stated.values())
    if not crosses_new_year(latest):
        return 1
    return min([SUMMER, *(day.month for day in stated if str(day.year) == stated[day][:4])])


def _by_calendar(games: list[_DatedMatch], starts: int, change: date) -> dict[date, str]:
    """Returns each day's season, if seasons open in the month `starts` and from `change` on in its month."""
    seasons: dict[str, list[_DatedMatch]] = {}
    by_day = {
        game.day: calendar_season(game.day, starts if game.day < change else change.month) for game in games
    }
    for game in games:
        seasons.setdefault(by_day[game.day], []).append(game)
    for (season, before), (_, after) in pairwise(seasons.items()):
        run = _runs([before[-1], *after])[0][1:]
        is_short = run and run[-1].day - run[0].day < _LONGEST_OVERRUN
        if is_short and (len(run) < len(after) or _repeated(run, before) <= _FEW):
            by_day |= {game.day: season for game in run}  # the season ran late, as many did in 2020
    return by_day


def _by_breaks(games: list[_DatedMatch], competition: Competition, origin: str) -> dict[date, str]:
    """Returns each day's season, by asking at every long break whether a new one opens."""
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
    names = _names_by_dates(spans, competition)
    for season, (opening, close), name in zip(seasons, spans, names, strict=True):
        if close - opening > _LONGEST_SEASON or name == previous:
            raise _ask_for_seasons(origin, f"how the matches from {opening} to {close} divide into seasons")
        by_day |= {game.day: name for game in season}
        previous = name
    return by_day


def _opens_league(run: list[_DatedMatch], season: list[_DatedMatch]) -> bool | None:
    """Says whether a run of matches after a break opens a new season, or None if the signs conflict."""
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


def _is_brief(pause: timedelta, season: list[_DatedMatch]) -> bool:
    """Says whether a pause is no longer than is usual between rounds, or is short and falls within a lap."""
    days = sorted({game.day for game in season})
    if len(days) > 1 and pause < 2 * median_low(later - day for day, later in pairwise(days)):
        return True
    appearances = 2 * len(season) / len(_clubs(season))
    laps = appearances / (len(_clubs(season)) - 1)
    return pause < _SHORTEST_CLOSE_SEASON and abs(laps - round(laps)) > _FEW / 2


def _midwinter(run: list[_DatedMatch], season: list[_DatedMatch]) -> bool:
    """Says whether a run follows a winter break, after which leagues of three or four laps meet again."""
    opened, resumed = season[0].day, run[0].day
    return opened.month >= SUMMER - 1 and opened.year < resumed.year and resumed.month <= 3


def _opens_cup(run: list[_DatedMatch], season: list[_DatedMatch]) -> bool:
    """Says whether clubs that had gone out are back, other than for a second leg."""
    met = {frozenset(game.pairing) for game in season if run[0].day - game.day < _BETWEEN_LEGS}
    last_game = {club: game for game in season for club in game.pairing}
    out = {club for club, game in last_game.items() if game.loser == club}
    returning = out & _clubs(game for game in run if frozenset(game.pairing) not in met)
    narrowed = len({game.day for game in season[-2:]}) == 2  # a final stands alone on its day
    age = run[0].day - season[0].day
    is_back = bool(returning) and (narrowed or age >= _NEARLY_A_YEAR)
    return is_back or age >= _LONGEST_PAUSED_SEASON + _LONGEST_OVERRUN


def _runs(games: list[_DatedMatch]) -> list[list[_DatedMatch]]:
    """Cuts the games at every break of four weeks."""
    cuts = [place for place in range(1, len(games)) if games[place].day - games[place - 1].day >= _BREAK]
    return [games[start:end] for start, end in pairwise([0, *cuts, len(games)])]


def _repeated(games: list[_DatedMatch], earlier: list[_DatedMatch]) -> float:
    """Returns the share of the games whose host has already received that visitor."""
    pairings = {game.pairing for game in earlier}
    return sum(game.pairing in pairings for game in games) / len(games)


def _clubs(games: Iterable[_DatedMatch]) -> set[str]:
    return {club for game in games for club in game.pairing}


def _dated(day: date, match: Match) -> _DatedMatch:
    score = match.shootout or match.extra_time or match.score
    return _DatedMatch(day, match.pairing, (match.away, "", match.home)[score.outcome] if score else "")


def _ask_for_seasons(origin: str, question: str) -> InputError:
    return InputError(
        f"{origin}: cannot tell {question}. Add a `season` column, such as 2024-25 or Autumn 2024, or name "
        f"one with {by_column('season')}. In a config, the competition's `season_starts` settles it too."
    )
