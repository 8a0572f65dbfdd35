"""The chance of every score of a match, averaged over the posterior."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pitchcast.domain.match import Match
from pitchcast.models.posterior import Drift, Floats, Indices, Posterior, mirrored
from pitchcast.models.tally import sides

# No real match comes near this rate, but the far tail of a prior can pass it.
_HIGHEST_RATE = 30.0
NO_WEEK = -1  # for a match that nothing places in the calendar
_GOALS = 52  # enough for that rate


@dataclass(frozen=True)
class MatchChances:
    grid: Floats  # (matches, host's goals, visitor's goals)

    @property
    def outcomes(self) -> Floats:
        """(matches, 3), in the order of `Score.outcome`."""
        home, away = self._goals
        return np.column_stack([self._mean(home > away), self._mean(home == away), self._mean(home < away)])

    @property
    def expected_goals(self) -> Floats:
        """(matches, 2): the host's, then the visitor's."""
        return np.column_stack([self._mean(goals) for goals in self._goals])

    @property
    def over_2_5(self) -> Floats:
        return self._mean(self._goals.sum(axis=0) > 2.5)

    @property
    def both_score(self) -> Floats:
        return self._mean(self._goals.min(axis=0) > 0)

    def capped(self, most: int) -> Floats:
        """The grid up to `most` goals a side, which stands for that many or more."""
        edges = np.arange(most + 1)
        return np.add.reduceat(np.add.reduceat(self.grid, edges, axis=1), edges, axis=2)

    @property
    def _goals(self) -> Indices:
        return np.indices(self.grid.shape[1:])

    def _mean(self, by_score: np.typing.ArrayLike) -> Floats:
        return np.asarray(np.einsum("mij,ij->m", self.grid, np.asarray(by_score, float)))


def match_chances(
    posterior: Posterior, matches: Sequence[Match], weeks: Indices | None = None
) -> MatchChances:
    """At full effort and today's strengths, unless `weeks` says how far ahead each match is."""
    # Single precision holds more digits than a Forecast keeps, and halves the work.
    attack, defence, home = (
        np.ascontiguousarray(effect.T, np.float32)
        for effect in (posterior.attack + posterior.intercept[:, None], posterior.defence, posterior.home)
    )
    # Every match meets the same shocks, so that its chances do not depend on which others are asked for.
    shocks = mirrored(np.random.default_rng(0), len(posterior.intercept), 2).T
    grid = np.zeros((len(matches), _GOALS, _GOALS))
    for row, (host, visitor, neutral) in enumerate(zip(*sides(matches, posterior.clubs), strict=True)):
        log_rates = attack[[host, visitor]] - defence[[visitor, host]]
        if not neutral:
            log_rates[0] += home[host]
            log_rates[1] -= home[host]
        if weeks is not None and weeks[row] != NO_WEEK:
            log_rates += _drifted(posterior.drift.at(weeks[row]), [host, visitor], shocks)
        scores = mean_scores(np.exp(log_rates), posterior.rho)
        grid[row, : len(scores), : len(scores)] = scores
    return MatchChances(grid)


def safe_rho(rho: float, home_rate: Floats, away_rate: Floats) -> Floats:
    """The low-score correction, held to where it leaves no score a negative chance."""
    lowest, highest = -1 / np.maximum(home_rate, away_rate), 1 / np.maximum(1, home_rate * away_rate)
    return np.minimum(np.maximum(rho, lowest), highest)


def _drifted(drift: Drift, clubs: list[int], shocks: Floats) -> Floats:
    """The change in the host's and the visitor's log rate: strength moves them apart, style together."""
    strength, style = (drift.course + drift.easing).take(clubs, axis=1, mode="clip")
    apart, together = np.sqrt(drift.variance / 2)[:, None] * shocks
    apart, together = apart + (strength[0] - strength[1]) / 2, together + style.mean()
    return np.array([together + apart, together - apart])


def mean_scores(rates: Floats, rho: float) -> Floats:
    """From rates that are (side, draw) to chances that are (host's goals, visitor's goals)."""
    if rates.max() > _HIGHEST_RATE:
        rates = rates * np.minimum(1, _HIGHEST_RATE / rates.max(axis=0))
    home, away = _poisson(rates)
    scores = (home @ away.T).astype(float)
    if rho:
        moved = (safe_rho(rho, *rates) * home[1]) @ away[1]
        scores[:2, :2] += [[-moved, moved], [moved, -moved]]
    scores = np.maximum(scores, 0)  # a score at the limit of the correction can round to below zero
    return np.asarray(scores / scores.sum())


def _poisson(rates: Floats) -> Floats:
    """From (side, draw) to (side, goals, draw), up to a number of goals that is almost never passed."""
    # scipy.stats.poisson.pmf takes 75 times as long as this recurrence, on 2,400 draws.
    highest = float(rates.max())
    goals = math.ceil(highest + 3 * math.sqrt(highest)) + 5
    chances = np.empty((goals, *rates.shape), rates.dtype)
    np.exp(-rates, out=chances[0])
    for count in range(1, goals):
        np.multiply(chances[count - 1], rates, out=chances[count])
        chances[count] *= 1 / count
    return chances.swapaxes(0, 1)
