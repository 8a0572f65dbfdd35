"""The running record in a few numbers. Sealed forecasts are never added to reconstructed ones."""

from collections.abc import Sequence
from typing import NamedTuple

from pitchcast.domain.call import Call
from pitchcast.forecasting.backtest.scoring import rps


class Tally(NamedTuple):
    matches: int
    called: int  # times that the likeliest outcome came about
    expected: float  # how often it should have, by the chances given
    rps: float


class Record(NamedTuple):
    sealed: Tally | None
    reconstructed: Tally | None


def record_of(calls: Sequence[Call]) -> Record:
    return Record(*(_tally([call for call in calls if call.sealed == sealed]) for sealed in (True, False)))


def _tally(calls: Sequence[Call]) -> Tally | None:
    if not calls:
        return None
    return Tally(
        matches=len(calls),
        called=sum(call.chances[call.score.outcome] == max(call.chances) for call in calls),
        expected=sum(max(call.chances) for call in calls),
        rps=float(rps([call.chances for call in calls], [call.score.outcome for call in calls]).mean()),
    )
