"""Ratings put every club of a pool on one scale. A cup's Forecast is made from them."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from pitchcast.domain.forecast import Diagnostics, SenseCheck, Trace
from pitchcast.domain.frozen import Frozen

Z_95 = 1.645


def pool_name(competitions: Sequence[str]) -> str:
    """Names a pool in messages to the operator."""
    others = f" and {len(competitions) - 1} more" if competitions[1:] else ""
    return f"The ratings of {competitions[0]}{others}"


class Normal(NamedTuple):
    mean: float
    sd: float

    @property
    def interval(self) -> tuple[float, float]:
        """This is the central 90% interval."""
        return round(self.mean - Z_95 * self.sd, 3), round(self.mean + Z_95 * self.sd, 3)


class Rating(NamedTuple):
    id: str
    name: str
    country: str
    group: str  # its division, or the outsiders that it is one of
    known: bool  # False when no match of its own is known, so that it is only its group's usual club
    strength: Normal  # against the average of the leagues' clubs, or with no league of all
    with_group: float  # the correlation of that with its group's level
    style: Normal
    ground: Normal  # its own home edge


class Level(NamedTuple):
    """A level is the strength of a group's average club."""

    name: str
    country: str
    tier: int  # of a league; 0 for outsiders
    strength: Normal


class CupTerms(NamedTuple):
    gaps: float  # the share of a gap in strength that shows in it
    home: Normal  # the edge at home
    pace: Normal
    clubs: dict[str, str]  # the ids of this season's, by name
    sense: tuple[SenseCheck, ...]  # of this season's scores, which are left out of the pool if they fail
    on_the_day: dict[str, tuple[float, float, float]]  # as in a Posterior


class Ratings(Frozen):
    national: bool
    competitions: tuple[str, ...]  # their names
    last_result: date | None
    matches_fitted: int
    clubs: tuple[Rating, ...]  # strongest first
    levels: tuple[Level, ...]  # highest first
    cups: dict[str, CupTerms]  # by key
    rho: float
    weekly_drift: tuple[float, float]  # of strength, and of style
    diagnostics: Diagnostics
    traces: tuple[Trace, ...]
    sense: tuple[SenseCheck, ...]
    left_out: tuple[str, ...]  # sentences for the operator, on leagues' seasons and prices that made no sense
    settings: dict[str, float | int | str]

    @property
    def ranked(self) -> list[Rating]:
        return [club for club in self.clubs if club.known]

    def for_cup(self, key: str) -> "Ratings":
        """Returns only the ratings that one cup's Forecast needs."""
        ids = set(self.cups[key].clubs.values())
        clubs = tuple(club for club in self.clubs if club.id in ids)
        levels = tuple(level for level in self.levels if any(club.group == level.name for club in clubs))
        return self.model_copy(update={"clubs": clubs, "levels": levels, "cups": {key: self.cups[key]}})
