"""A backtest refits at 00:00 UTC every Tuesday and Friday, and forecasts the matches up to the next refit."""

import gc
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any, NamedTuple

import numpy as np

from pitchcast.domain.errors import GateRefused
from pitchcast.domain.inputs import ALL_SIGNALS, DEFAULT_SEED, Inputs, Signal
from pitchcast.domain.match import Match
from pitchcast.domain.models import ModelChoice
from pitchcast.domain.record import Record
from pitchcast.domain.rounds import half_week_start
from pitchcast.forecasting.backtest import scoring
from pitchcast.forecasting.backtest.summary import GOAL_COLUMNS, columns_of
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.forecasting.pools import on_their_grounds
from pitchcast.models.chances import match_chances
from pitchcast.models.fit import fit


class ScheduledRefit(NamedTuple):
    day: date
    season: str
    matches: tuple[Match, ...]

    @property
    def id(self) -> str:
        return f"{self.day}|{self.season}|{'|'.join(match.key for match in self.matches)}"


class RefitResult(NamedTuple):
    """This is what a refit gave, as plain values, since it crosses processes and is stored as JSON."""

    forecasts: list[dict[str, Any]]  # one for each match; none when the gate refused
    attempts: int
    refusal: str = ""


@dataclass(frozen=True)
class Trial:
    """A trial is a backtest of one competition under one set of options."""

    results: Record
    model: ModelChoice | None = None
    signals: tuple[Signal, ...] = ALL_SIGNALS
    seed: int = DEFAULT_SEED
    leagues: tuple[Record, ...] = ()  # the other competitions that it may learn from

    def refits(self, first: date, last: date) -> list[ScheduledRefit]:
        groups: dict[tuple[date, str], list[Match]] = {}
        for match in self.results.matches:
            if match.played and not match.playoff and match.when and match.day and first <= match.day <= last:
                # Far to the east, a Tuesday's match can be over before Tuesday begins in UTC.
                day = min(match.day, match.kickoff.date()) if match.kickoff else match.day
                groups.setdefault((half_week_start(day), match.season), []).append(match)
        return [
            ScheduledRefit(day, season, tuple(matches)) for (day, season), matches in sorted(groups.items())
        ]

    def inputs(self, refit: ScheduledRefit) -> Inputs:
        now = datetime.combine(refit.day, time.min, UTC)
        inputs = inputs_at(
            self.results,
            now,
            model=self.model,
            season=refit.season,
            leagues=self.leagues,
            signals=self.signals,
        )
        return inputs.model_copy(
            update={"seed": self.seed, "pairings": tuple(m.pairing for m in refit.matches)}
        )

    def answers(self, refits: Sequence[ScheduledRefit]) -> list[RefitResult]:
        """Runs refits in a worker process."""
        # A refit makes many objects and little garbage. By default, half the time would go on searching them.
        gc.set_threshold(200_000)
        return [self._answer(refit) for refit in refits]

    def _answer(self, refit: ScheduledRefit) -> RefitResult:
        inputs = self.inputs(refit)
        try:
            fitted = fit(inputs, cores=1)
        except GateRefused as refusal:
            return RefitResult([], 0, f"{refit.day}: {refusal}")
        outcomes = [match.score.outcome for match in inputs.matches if match.played and match.score]
        base_rates = np.tile(scoring.base_rates(outcomes), (len(refit.matches), 1))
        listed = {match.key: match for match in inputs.season_matches}  # with their grounds by the rules
        fixtures = [listed.get(match.key, match).as_fixture() for match in refit.matches]
        if inputs.kind == "cup":
            fixtures = list(on_their_grounds(self.results, fixtures))
        ours = match_chances(fitted.posterior, fixtures, np.zeros(len(fixtures), int))
        figures = np.c_[ours.outcomes, base_rates, ours.expected_goals, ours.over_2_5, ours.both_score]
        names = (*columns_of("p"), *columns_of("base"), *GOAL_COLUMNS)
        forecasts = [dict(zip(names, row, strict=True), model=inputs.model) for row in figures.tolist()]
        return RefitResult(forecasts, fitted.diagnostics.attempts)
