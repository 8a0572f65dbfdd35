"""Seasons sort by their names, so whatever a file calls one becomes a name like 2024 or 2024-25."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date, timedelta
from string import ascii_lowercase

from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError
from pitchcast.domain.feed import Feed
from pitchcast.domain.seasons import SUMMER, UNDATED, calendar_season, crosses_new_year, season_name
from pitchcast.sources.reading import option
from pitchcast.sources.values import split_title

LONGEST_SEASON = timedelta(days=430)
_PLAIN_NAME = re.compile(rf"((1[89]|20)\d\d(-\d\d)?[a-z]?|{UNDATED})?")
_SUFFIXES = ("", *ascii_lowercase[1:])


def is_worded(label: str) -> bool:
    return not _PLAIN_NAME.fullmatch(label)


def plain_names(feeds: Sequence[Feed], worded: set[str], competition: Competition) -> dict[str, str]:
    """Spring 2024 and Autumn 2024 become 2024 and 2024b. A label with no year takes it from its dates."""
    names = {label: split_title(label)[1] for label in worded}
    spans = sorted((min(days), max(days), label) for label, days in _days_of(worded, feeds).items())
    by_dates = names_by_dates([span[:2] for span in spans], competition)
    closes: dict[str, list[date]] = {}
    for (opening, close, label), dated_name in zip(spans, by_dates, strict=True):
        if name := names[label] or (dated_name if close - opening <= LONGEST_SEASON else ""):
            earlier = closes.setdefault(name, [])
            if not earlier or opening > earlier[-1]:
                earlier.append(close)
            names[label] = name + _SUFFIXES[min(len(earlier), len(_SUFFIXES)) - 1]
    for label in sorted(label for label, name in names.items() if not name):
        origin = next(feed.origin for feed in feeds if any(match.season == label for match in feed.matches))
        way = option(columns={"season": "none"})
        raise InputError(f"{origin}: {label!r} is not a season; write it like 2024 or 2024-25, or use {way}.")
    return names


def full_names(feeds: Sequence[Feed], stated: set[str], competition: Competition) -> dict[str, str]:
    """A league's file may call 2024-25 just 2024, or 2025. A cup's seasons may really be of either kind."""
    starts = competition.season_starts or (SUMMER if any(map(crosses_new_year, stated)) else 1)
    if starts == 1 or competition.kind == "cup" or not any(map(str.isdigit, stated)):
        return {}
    days = _days_of(set(filter(str.isdigit, stated)), feeds)
    return {season: calendar_season(sorted(own)[len(own) // 2], starts) for season, own in days.items()}


def names_by_dates(spans: list[tuple[date, date]], competition: Competition) -> Iterator[str]:
    """For each season's first and last day."""
    crossing = any(first.year < last.year for first, last in spans) or all(
        first.month >= SUMMER for first, _ in spans
    )
    for opening, close in spans:
        in_one_year = opening.year == close.year
        if competition.kind == "cup":
            yield season_name(opening.year, crosses_new_year=not in_one_year or opening.month >= SUMMER)
        else:
            spring_half = crossing and in_one_year and opening.month < SUMMER - 1
            yield season_name(opening.year - spring_half, crosses_new_year=crossing)


def _days_of(seasons: Collection[str], feeds: Sequence[Feed]) -> dict[str, list[date]]:
    days: dict[str, list[date]] = {}
    for match in (match for feed in feeds for match in feed.matches):
        if match.day and match.season in seasons:
            days.setdefault(match.season, []).append(match.day)
    return days
