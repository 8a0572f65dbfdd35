"""This extended Kalman filter follows a league's clubs from match to match.

What it observes of a match is the *edge*, the log of the host's goal rate over the visitor's, and the *pace*,
the mean of the two log rates. Both are linear in the state.
"""

from copy import copy
from typing import NamedTuple

import numpy as np

from pitchcast.models.form.seasons import FilterStep, SeasonSteps
from pitchcast.models.form.settings import FormSettings
from pitchcast.models.form.stakes import easing_off
from pitchcast.models.form.state import Estimates, LeagueState
from pitchcast.models.posterior import Floats


class StepResult(NamedTuple):
    """This is what the filter predicted for one step's matches, and what it made of them."""

    edge: Floats  # (2, matches): the predicted means, then their variances
    pace: Floats  # (2, matches), like `edge`
    # (3, observations): the predicted value, the innovation and the innovation's variance, of each
    # observation of an edge. Those from prices come before those from counts.
    edge_observations: Floats
    price_errors: Floats  # how far each priced edge was from the prediction, in standard deviations
    after: Estimates


class LeagueFilter:
    """This is a league after the matches read so far. It is never changed, so it can be cached."""

    def __init__(self, settings: FormSettings) -> None:
        self.settings, self.state = settings, LeagueState(settings, ("",))
        self.season: SeasonSteps | None = None
        self.results: list[StepResult] = []  # one for each step of that season
        self._day: float | None = None

    def through(self, season: SeasonSteps) -> "LeagueFilter":
        """Returns the filter after it has read the next season."""
        later = copy(self)
        later.results = []
        for step in season.steps:
            later._predict(step.day, season, step.lateness)
            later.results.append(later._update(step))
        return later

    def state_on(self, day: float, season: SeasonSteps) -> LeagueState:
        """Returns the state predicted for a later day, in the last season read or in the next."""
        later = copy(self)
        later.state = self.state.copy()
        later._predict(day, season, season.steps[-1].lateness if season.steps and season.projected else 0)
        return later.state

    def _predict(self, day: float, season: SeasonSteps, lateness: float) -> None:
        if self._day is None:
            self.state = LeagueState(self.settings, season.clubs)
        elif season is self.season:
            self.state.predict_in_season(max(day - self._day, 0), lateness)
        else:
            days = max(day - self._day, 0)
            self.state = self.state.next_season(days, season.clubs, season.arrivals, season.carry_over)
        self._day, self.season = day, season

    def _update(self, step: FilterStep) -> StepResult:
        state, settings, priced = self.state, self.settings, step.signals.priced
        effects, hosts, visitors = state.effects, step.hosts, step.visitors
        at_home = step.at_home[:, None] * (effects.home + effects.ground[hosts])
        edge_rows = effects.strength[hosts] - effects.strength[visitors] + at_home
        rows = np.array([edge_rows, effects.level + (effects.style[hosts] + effects.style[visitors]) / 2])
        predicted = np.array(state.moments(rows * state.forecast_weight))
        if step.projected:
            eased = easing_off(step.projected, state.strengths(), settings.stakes)
            predicted[0, 0] += settings.stakes.forecast_weight * (eased[hosts] - eased[visitors])
            rows[0, :, -1] += eased[hosts] - eased[visitors]

        observations = []
        if priced.any():
            state.absorb_into_prices(np.concatenate([hosts[priced], visitors[priced]]))
            market = step.signals.market[priced].T * [[settings.odds_scale], [1]]
            price_rows = rows[:, priced] * state.priced
            expected = price_rows @ state.mean
            noise = settings.price_noise.variances(expected, market - expected, step.lateness)
            observations = [(np.concatenate(price_rows), (market - expected).ravel(), noise.ravel())]
            # Prices know the line-ups, so a priced match is played at the market's values plus its error.
            rows[:, priced] *= 1 - state.priced
            rows[:, priced, -1] = market
        edge, pace = rows @ state.mean
        shares, totals = step.signals.count_observations(settings.counts, edge, pace)
        total_rows = rows[1] + np.tanh(edge / 2)[:, None] / 2 * rows[0]  # a lopsided match has more goals
        observations += [(rows[0], *shares), (total_rows, *totals)]

        rows, innovations, noise = map(np.concatenate, zip(*observations, strict=True))
        observed = np.array([rows @ state.mean, innovations, state.update(rows, innovations, noise)])
        prices = int(priced.sum())
        of_prices, of_shares = observed[:, :prices], observed[:, 2 * prices : -len(priced)]
        _, error, variance = of_prices
        return StepResult(
            edge=predicted[:, 0],
            pace=predicted[:, 1],
            edge_observations=np.concatenate([of_prices, of_shares], axis=1),
            price_errors=np.abs(error) / np.sqrt(variance - settings.price_noise.tail * error**2),
            after=state.estimates(),
        )
