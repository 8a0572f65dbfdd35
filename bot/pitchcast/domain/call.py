"""Defines the unit of the track record: a match's last forecast, beside its result."""

from datetime import date, datetime
from typing import NamedTuple

from pitchcast.domain.match import Score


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
