"""Seasons are named "2022" or "2022-23", so that they sort as text."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from pitchcast.domain.competition import Competition
from pitchcast.domain.match import Match

SUMMER = 7  # the month from which a season that crosses the new year is counted
UNDATED = "undated"  # the one season of a cup file that gives only the playing order
# A fixture this far overdue has been abandoned by its feed, and no longer keeps its season open.
_FORGOTTEN_AFTER = timedelta(days=21)
_DRAWN_BEFORE = timedelta(days=300)  # a file of many World Cups lists the next one years before its draw


def season_name(first_year: int, *, crosses_new_year: bool) -> str:
    return f"{first_year}-{(first_year + 1) % 100:02}" if crosses_new_year else str(first_year)


def crosses_new_year(season: str) -> bool:
    return "-" in season


def calendar_season(day: date, season_starts: int) -> str:
    """Return the season of a day, in a competition whose seasons open in the month `season_starts`."""
    return season_name(day.year - (day.month < season_starts), crosses_new_year=season_starts > 1)


def editions_of(competition: Competition, matches: list[Match]) -> list[tuple[str, list[Match]]]:
    """Split one season's matches into its tournaments, each with the name that the rules know it by.

    There are two where the rules have `restarts`, and the first then goes by the year alone.
    """
    season = matches[0].season
    opened = min((match.day for match in matches if match.day), default=None)
    if opened and (restart := restart_day(competition, season)):
        first = [match for match in matches if (match.day or date.min) < restart]
        return [(season[:4], first), (season, [m for m in matches if m.day and m.day >= restart])]
    if opened and opened.month >= SUMMER and competition.kind == "cup" and not competition.season_starts:
        return [(calendar_season(opened, SUMMER), matches)]
    return [(season, matches)]


def restart_day(competition: Competition, season: str) -> date | None:
    month = competition.rules.for_season(season).restarts
    return date(int(season[:4]) + crosses_new_year(season), month, 1) if month else None


def current_season(matches: Sequence[Match], now: datetime) -> str:
    """Return the season under way. Between seasons it is the next if that has fixtures, or else the last."""
    begun = max((match.season for match in matches if (match.starts or now) <= now), default=None)
    if begun is None:
        return min(match.season for match in matches)
    unfinished = any(
        match.season == begun and match.pending and (match.starts or now) > now - _FORGOTTEN_AFTER
        for match in matches
    )
    later = (m.season for m in matches if m.season > begun and (m.starts or now) < now + _DRAWN_BEFORE)
    return begun if unfinished else min(later, default=begun)


def last_seasons(matches: Sequence[Match], last: str, count: int) -> tuple[Match, ...]:
    seasons = set(sorted({match.season for match in matches if match.season <= last})[-count:])
    return tuple(match for match in matches if match.season in seasons)
