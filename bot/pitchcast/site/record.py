"""Scores the track record beside base rates and the closing market. A call is a played match's forecast."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pitchcast.domain.moment import Call
from pitchcast.forecasting.backtest import scoring
from pitchcast.report.facts.reviews import Tally, record_of

Chances = Sequence[float]

# The market's score on a handful of matches would give its prices away.
FEWEST_FOR_THE_MARKET = 10
_SURPRISES = 6


class Scores(NamedTuple):
    rps: float
    log_loss: float


class Comparison:
    """Scores our forecasts, the base rates and, if it priced them all, the market on the same matches."""

    def __init__(self, calls: Sequence[Call], base_rates: dict[str, Chances]) -> None:
        self.matches, self._outcomes = len(calls), [call.score.outcome for call in calls]
        ours, market = [call.chances for call in calls], [call.market for call in calls if call.market]
        self.ours = self._scores(ours)
        self.base_rates = self._scores([base_rates[call.key] for call in calls])
        self.market = self.gap = None  # the gap is our RPS minus the market's
        if FEWEST_FOR_THE_MARKET <= len(market) == len(calls):
            self.market = self._scores(market)
            self.gap = scoring.paired_gap(*(scoring.rps(each, self._outcomes) for each in (ours, market)))

    def _scores(self, chances: Sequence[Chances]) -> Scores:
        rules = (scoring.rps, scoring.log_loss)
        return Scores(*(float(score(chances, self._outcomes).mean()) for score in rules))


class TrackRecord:
    """Sums up calls that are all sealed, or all reconstructed."""

    def __init__(self, calls: list[Call], tally: Tally, base_rates: dict[str, Chances]) -> None:
        self.calls, self.tally, self.sealed = calls, tally, calls[0].sealed
        self.overall = Comparison(calls, base_rates)
        priced = [call for call in calls if call.market]
        partly_priced = FEWEST_FOR_THE_MARKET <= len(priced) < len(calls)
        self.priced = Comparison(priced, base_rates) if partly_priced else None
        self.seasons = {
            season: Comparison([call for call in calls if call.season == season], base_rates)
            for season in sorted({call.season for call in calls}, reverse=True)
        }
        self.graded = [(call.chances, call.score.outcome) for call in calls]
        self.surprises = sorted(calls, key=lambda call: call.chances[call.score.outcome])[:_SURPRISES]


def track_records(calls: Sequence[Call]) -> list[TrackRecord]:
    """Scores sealed forecasts and reconstructed ones apart. A kind with no calls is left out."""
    base_rates = dict(_base_rates(calls))
    return [
        TrackRecord([call for call in calls if call.sealed is sealed], tally, base_rates)
        for sealed, tally in zip((True, False), record_of(calls), strict=True)
        if tally
    ]


def _base_rates(calls: Sequence[Call]) -> Iterator[tuple[str, Chances]]:
    """Yields for each match the shares of the three results on the days before it."""
    outcomes: list[int] = []
    for _, of_day in groupby(calls, lambda call: call.day):
        shares = scoring.base_rates(outcomes).tolist()
        for call in of_day:
            yield call.key, shares
            outcomes.append(call.score.outcome)
