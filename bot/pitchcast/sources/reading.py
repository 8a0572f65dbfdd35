"""One reading of a file: its limits, what the user has declared about it, and what is left out of it."""

import json
import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from pitchcast.config.secrets import redact
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.record import Record
from pitchcast.domain.source import Feed, FileLayout
from pitchcast.sources.stages import is_drawn
from pitchcast.sources.values import plain, simplify

# Each limit is far above real use.
MAX_BYTES, MAX_MATCHES, MAX_COLUMNS = 50_000_000, 250_000, 500
_LIMITS = {
    "matches": MAX_MATCHES,
    "rows": MAX_MATCHES,
    "lines": 1_100_000,  # a spreadsheet may save all its empty rows
    "columns": MAX_COLUMNS,
    "cells": 20_000_000,
    "sheets": 200,
    "header rows": 500,
    "clubs in one competition": 1_000,
}
_MOST_WARNINGS_ALIKE, _MOST_LISTED = 3, 12

T = TypeVar("T")
About = Literal["", "key", "quota", "pace", "plan"]


class Refusal(InputError):
    """The provider sent its own error in place of a reply."""

    about: About = ""


def refusal(origin: str, said: object, about: About) -> Refusal:
    error = Refusal(f"{origin}: the provider says: {plain(redact(str(said)))[:300]}")
    error.about = about
    return error


def check_size(size: int, origin: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{origin}: larger than the limit of {MAX_BYTES // 1_000_000} MB")


def listed(things: Iterable[str]) -> str:
    """Joins the first few with commas, and counts the rest."""
    unique = list(dict.fromkeys(things))
    more = f" and {len(unique) - _MOST_LISTED:,} more" if unique[_MOST_LISTED:] else ""
    return ", ".join(unique[:_MOST_LISTED]) + more


def option(**settings: Any) -> str:
    """Spells these fields of a FileLayout for the command line and for a config, as either may be in use."""
    flags = [
        *(("--column", f"{name}={heading}") for name, heading in settings.get("columns", {}).items()),
        *(
            ("--value", f"{heading}:{value}={meaning}")
            for heading, meanings in settings.get("values", {}).items()
            for value, meaning in meanings.items()
        ),
        *(("--ignore", heading) for heading in settings.get("ignore", ())),
        *([("--competition", settings["code"])] if "code" in settings else []),
        *([("--dates", settings["dates"])] if "dates" in settings else []),
        *([("--skip-bad-rows",)] if "skip_bad_rows" in settings else []),
    ]
    keys = ", ".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in settings.items())
    return f"{' '.join(map(shlex.join, flags))} (in a config, `{keys}` on the source)"


def by_column(*names: str) -> str:
    return option(columns=dict.fromkeys(names, "HEADING"))


@dataclass
class FileReading:
    origin: str
    layout: FileLayout
    warnings: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # what is no fault, such as "the column Referee"
    cut_short: bool = False
    _alike: dict[str, list[tuple[str, str]]] = field(default_factory=dict)  # places and causes, by kind

    def limit(self, count: int, things: str, way: str = "split it, or take out what is not needed") -> None:
        """Refuses a file that has too many of these things."""
        if count > _LIMITS[things]:
            raise InputError(f"{self.origin}: more than the limit of {_LIMITS[things]:,} {things}; {way}")

    def warn(self, place: str, cause: str, kind: str = "") -> None:
        self._alike.setdefault(kind or cause, []).append((place, cause))

    def refuse(self, place: str, cause: str) -> None:
        """Raises, unless the user has asked for such rows to be left out, which the caller then does."""
        if not self.layout.skip_bad_rows:
            way = option(skip_bad_rows=True)
            raise InputError(f"{self.origin}, {place}: {cause}. To leave such rows out, use {way}.") from None
        self.warn(place, f"{cause}. The row is left out", "refused")

    def all_warnings(self) -> tuple[str, ...]:
        """Tells the first few warnings of each kind in full, and only the places of the others."""
        told = list(self.warnings)
        for alike in self._alike.values():
            told += (f"{self.origin}, {place}: {cause}" for place, cause in alike[:_MOST_WARNINGS_ALIKE])
            if others := listed(place for place, _ in alike[_MOST_WARNINGS_ALIKE:]):
                told[-1] += f"; likewise {others}"
        return tuple(dict.fromkeys(told))

    def each(self, records: Sequence[Any], read: Callable[[Any], T | None]) -> list[T]:
        """Reads a provider's records, and refuses by its number any that has the wrong shape."""
        self.limit(len(records), "matches")
        results = []
        for number, record in enumerate(records, 1):
            try:
                results.append(read(record))
            except KeyError as missing:
                self.refuse(f"match {number}", f"has no {missing}")
            except (ValueError, OverflowError) as cause:
                self.refuse(f"match {number}", str(cause))
            except (TypeError, AttributeError, IndexError):
                self.refuse(f"match {number}", "is not in the provider's format")
        return [result for result in results if result is not None]

    def feeds(
        self, provider: str, coded: Iterable[tuple[str, Match]], *, rolling: bool = False
    ) -> list[Feed]:
        """Groups the matches whose clubs are known by the code beside each. There is always one feed."""
        groups: dict[str, tuple[str, list[Match]]] = {}
        for code, match in coded:
            if is_drawn(match):
                groups.setdefault(simplify(code), (code, []))[1].append(match)
            elif match.score:
                self.warn(str(match.day), "a result does not name both clubs, and is left out")
        return [
            Feed(provider, self.origin, tuple(matches), code, cut_short=self.cut_short, rolling=rolling)
            for code, matches in groups.values() or [("", [])]
        ]


def account(records: Iterable[Record], feeds: Iterable[Feed]) -> list[str]:
    """Says how files were read, so that a misreading can be seen at a glance."""
    lines = []
    for record in (record for record in records if record.matches):
        seasons = list(dict.fromkeys(match.season for match in record.matches))
        latest = [match for match in record.matches if match.season == seasons[-1]]
        span = f"{len(seasons)} seasons, from {seasons[0]} to" if seasons[1:] else "the season"
        span = f"{span} {seasons[-1]}" if seasons[-1][:1].isdigit() else "a season with no dates"
        clubs = clubs_of(m for m in latest if not m.playoff)  # a play-off may have a guest from below
        lines.append(
            f"Read {record.competition.name} as a {record.competition.kind}: {span}, which has "
            f"{len(clubs)} clubs, {sum(m.decided for m in latest)} matches played and "
            f"{sum(m.pending for m in latest)} to come."
        )
    if left_out := "; ".join(dict.fromkeys(part for feed in feeds for part in feed.left_out)):
        lines.append(f"Left out: {left_out}.")
    return lines
