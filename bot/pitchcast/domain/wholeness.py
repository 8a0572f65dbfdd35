"""Whether a season's record accounts for every match until now, and what it lacks if it does not."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Literal, NamedTuple

from pitchcast.domain.frozen import Frozen
from pitchcast.domain.match import Match


class TimeSpan(NamedTuple):
    first: datetime
    last: datetime


class Coverage(NamedTuple):
    """What the sources are known to have listed. The default says that they list every season whole."""

    # The seasons that rest on a rolling list, each with the spans for which the operator's files vouch.
    partial: Mapping[str, tuple[TimeSpan, ...]] = {}
    watched: tuple[TimeSpan, ...] = ()  # every match that began in these spans was seen in a rolling list
    # By season, how often each pair meets in a fixture list that a source gave in advance, or else 0.
    listed_meetings: Mapping[str, int] = {}
    taken_back: tuple[Match, ...] = ()  # results that their source no longer lists


class MissingMatch(Frozen):
    key: str = ""  # empty if no source has listed the match
    day: date | None = None
    round: str = ""
    home: str  # empty, like `away`, where only a play-off is known and not who plays in it
    away: str


class Wholeness(Frozen):
    """With `holes`, whatever shows a table says what it lacks. With `unknown` there is no table."""

    record: Literal["whole", "holes", "unknown"] = "whole"
    missing: tuple[MissingMatch, ...] = ()  # matches that should have a result by now, and have none
    uncovered: tuple[tuple[date, date], ...] = ()  # first and last days of stretches that no source covers
    short_clubs: tuple[str, ...] = ()  # each lacks a match, against an opponent that is not known
    contradicted: tuple[str, ...] = ()  # clubs whose results differ from a source's own table
    # No preset, config or full fixture list says how often the clubs meet, so nothing is settled.
    format_assumed: bool = False
