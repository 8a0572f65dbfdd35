"""The track record, scored beside base rates and the closing market."""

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


class Comparison(NamedTuple):
    """Forecasters scored on the same matches."""

    matches: int
    ours: Scores
    base_rates: Scores
    market: Scores | None = None
    gap: scoring.Estimate | None = None  # our RPS minus the market's


class TrackRecord(NamedTuple):
    sealed: bool
    calls: list[Call]
    tally: Tally
    overall: Comparison
    priced: Comparison | None  # the matches that the market priced, when that is only some of them
    seasons: dict[str, Comparison]  # latest first
    surprises: list[Call]

    @property
    def graded(self) -> list[tuple[Chances, int]]:
        return [(call.chances, call.score.outcome) for call in self.calls]


def track_records(calls: Sequence[Call]) -> list[TrackRecord]:
    """Scores sealed forecasts and reconstructed ones apart. A kind with no calls is left out."""
    base_rates = dict(_base_rates(calls))
    return [
        _record([call for call in calls if call.sealed is sealed], tally, base_rates)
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


def _record(calls: list[Call], tally: Tally, base_rates: dict[str, Chances]) -> TrackRecord:
    priced = [call for call in calls if call.market]
    partly_priced = FEWEST_FOR_THE_MARKET <= len(priced) < len(calls)
    return TrackRecord(
        sealed=calls[0].sealed,
        calls=calls,
        tally=tally,
        overall=_compare(calls, base_rates),
        priced=_compare(priced, base_rates) if partly_priced else None,
        seasons={
            season: _compare([call for call in calls if call.season == season], base_rates)
            for season in sorted({call.season for call in calls}, reverse=True)
        },
        surprises=sorted(calls, key=lambda call: call.chances[call.score.outcome])[:_SURPRISES],
    )


def _compare(calls: Sequence[Call], base_rates: dict[str, Chances]) -> Comparison:
    outcomes = [call.score.outcome for call in calls]
    ours = [call.chances for call in calls]
    market = [call.market for call in calls if call.market]

    def scores(chances: Sequence[Chances]) -> Scores:
        return Scores(*(float(score(chances, outcomes).mean()) for score in (scoring.rps, scoring.log_loss)))

    unpriced = Comparison(len(calls), scores(ours), scores([base_rates[call.key] for call in calls]))
    if not FEWEST_FOR_THE_MARKET <= len(market) == len(calls):
        return unpriced
    gap = scoring.paired_gap(scoring.rps(ours, outcomes), scoring.rps(market, outcomes))
    return unpriced._replace(market=scores(market), gap=gap)
