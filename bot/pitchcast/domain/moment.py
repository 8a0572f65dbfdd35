"""Holds stored Forecasts in brief, so that choosing among many, charting them or grading them opens none."""

import json
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import NamedTuple

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.frozen import Frozen
from pitchcast.domain.match import Match, Score
from pitchcast.domain.outlook import CUP_WIN, Movement
from pitchcast.domain.rules import Deduction
from pitchcast.domain.text import fingerprint


class Entry(NamedTuple):
    """An entry is what the store knows of a Forecast without opening it."""

    id: int
    competition: str
    season: str
    made_at: datetime  # for a reconstruction, the moment that it speaks for
    sealed: bool = False  # made live, by the real clock
    reconstructed: bool = False  # made for a moment that had passed
    data_hash: str = ""
    known: str = ""  # see `results_known`
    last_result: date | None = None
    last_fixture: date | None = None

    def lists(self, day: date) -> bool:
        """Says whether the fixtures that this Forecast knew reached as far as the day."""
        return day <= (self.last_fixture or date.min)


def results_known(matches: Iterable[Match], deductions: Iterable[Deduction]) -> str:
    """Returns a hash of the results and deductions. Stores hold it, so it must never change."""
    results = [(m.key, m.score, m.extra_time, m.shootout) for m in matches if m.decided]
    return fingerprint(json.dumps([sorted(results), sorted(each.taken for each in deductions)]), 8)


class ClubMoment(Frozen):
    expected_points: float | None = None
    zones: dict[str, float] = {}
    movement: dict[str, Movement] = {}


class Moment(Frozen):
    """A moment is the small part of a Forecast that a chart of the season needs."""

    as_of: datetime
    last_result: date | None
    clubs: dict[str, ClubMoment]
    reconstructed: bool = False
    moved_since: date | None = None

    def under(self, names: Mapping[str, str]) -> "Moment":
        """Returns the moment with its clubs under other names. A club that has none is left out."""
        return self.model_copy(
            update={"clubs": {names[n]: club for n, club in self.clubs.items() if n in names}}
        )

    @classmethod
    def of(cls, forecast: Forecast) -> "Moment":
        clubs = {row.team: ClubMoment(zones={CUP_WIN: row.win}) for row in forecast.cup}
        for row in forecast.season:
            zones = {key: row.chances[key] for key in forecast.zones_by_key}
            clubs[row.team] = ClubMoment(
                expected_points=row.expected_points, zones=zones, movement=row.movements
            )
        return cls(
            as_of=forecast.as_of,
            last_result=forecast.last_result,
            clubs=clubs,
            moved_since=forecast.moved_since,
            reconstructed=forecast.reconstructed,
        )


class Call(NamedTuple):
    """A call is the last forecast that was made before a played match, kept with the result."""

    key: str
    season: str
    day: date
    home: str
    away: str
    score: Score
    chances: tuple[float, float, float]
    # The closing market's fair chances. For scoring in aggregate only: prices may not be republished.
    market: tuple[float, float, float] | None
    forecast_id: int
    made_at: datetime
    sealed: bool  # stored before kick-off by the real clock; otherwise reconstructed
