"""A league forecast half-week by half-week in one pass of the form model's filter, with no sampling.

This is the filter alone, with the tuned settings for every league, and a thousand times quicker than a
backtest. It serves tuning and comparisons of signals; headline figures come from `pitchcast backtest`.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from pitchcast.domain.inputs import Arrival, Signal
from pitchcast.domain.match import Match, fair_chances
from pitchcast.models.form.filter import LeagueFilter, StepResult
from pitchcast.models.form.seasons import league_rho, seasons_of
from pitchcast.models.form.settings import FormSettings, tuned
from pitchcast.models.posterior import Floats
from pitchcast.models.prices import implied_rates, outcome_chances


class Replayed(NamedTuple):
    chances: Floats  # (matches, 3)
    pace: Floats
    goals: Floats  # expected of both sides together


def laplace_chances(edge: Floats, variance: Floats, pace: Floats, rho: Floats | float) -> Floats:
    either_side = [edge - np.sqrt(variance), edge + np.sqrt(variance)]
    return np.mean([outcome_chances(side, pace, rho) for side in either_side], axis=0).T


class Replay:
    """Arrays have a row for each played match that has odds."""

    def __init__(
        self, matches: Sequence[Match], signals: tuple[Signal, ...], arrivals: Sequence[Arrival] = ()
    ) -> None:
        self.seasons, rho = seasons_of(matches, signals, arrivals), tuned().rho
        steps = [step for season in self.seasons for step in season.steps]
        played = [match for step in steps for match in step.matches]
        self.priced = np.array([match.odds is not None for match in played])
        rhos = [league_rho(steps[:place], rho) for place in range(len(steps))]
        self.rho = np.repeat(rhos, [len(step.matches) for step in steps])[self.priced]

        self.matches = [match for match in played if match.odds]
        prices = [match.odds for match in played if match.odds]
        self.outcomes = np.array([match.score.outcome for match in self.matches if match.score])
        self.goals = np.array([sum(match.score) for match in self.matches if match.score])
        self.seasons_before = np.unique([match.season for match in self.matches], return_inverse=True)[1]
        self.market = np.array([fair_chances(odds) for odds in prices])
        self.market_pace = implied_rates(prices, rho)[1]

    def notes(self, settings: FormSettings) -> list[StepResult]:
        walks = accumulate(self.seasons, LeagueFilter.through, initial=LeagueFilter(settings))
        return [note for walk in walks for note in walk.results]

    def forecast(self, settings: FormSettings) -> Replayed:
        found = np.hstack([np.vstack([note.edge, note.pace]) for note in self.notes(settings)])
        edge, variance, pace, pace_variance = found[:, self.priced]
        goals = 2 * np.exp(pace + pace_variance / 2 + variance / 8) * np.cosh(edge / 2)
        return Replayed(laplace_chances(edge, variance, pace, self.rho + settings.rho_shift), pace, goals)
