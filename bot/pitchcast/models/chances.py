"""Works out the chance of every score of a match, averaged over the posterior."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pitchcast.domain.match import Match
from pitchcast.models.posterior import Floats, Indices, Posterior, mirrored
from pitchcast.models.tally import sides

# No real match comes near this rate, but the far tail of a prior can pass it.
_HIGHEST_RATE = 30.0
NO_WEEK = -1  # for a match that nothing places in the calendar
MOST_GOALS = 51  # of a side, which is enough for that rate


@dataclass(frozen=True)
class MatchChances:
    grid: Floats  # (matches, host's goals, visitor's goals)

    @property
    def outcomes(self) -> Floats:
        """These are each match's chances of a home win, a draw and an away win."""
        home, away = self._goals
        return np.column_stack([self._mean(home > away), self._mean(home == away), self._mean(home < away)])

    @property
    def expected_goals(self) -> Floats:
        """These are each match's expected goals for the host and for the visitor."""
        return np.column_stack([self._mean(goals) for goals in self._goals])

    @property
    def over_2_5(self) -> Floats:
        return self._mean(self._goals.sum(axis=0) > 2.5)

    @property
    def both_score(self) -> Floats:
        return self._mean(self._goals.min(axis=0) > 0)

    def capped(self, most: int) -> Floats:
        """Returns the grid up to `most` goals a side, where `most` stands for that many or more."""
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
    """Forecasts matches at full effort and today's strengths, unless `weeks` says how far ahead each is."""
    # Single precision holds more digits than a Forecast keeps, and halves the work.
    attack, defence, home = (
        np.ascontiguousarray(effect.T, np.float32)
        for effect in (posterior.attack + posterior.intercept[:, None], posterior.defence, posterior.home)
    )
    grid = np.zeros((len(matches), MOST_GOALS + 1, MOST_GOALS + 1))
    for row, (host, visitor, neutral) in enumerate(zip(*sides(matches, posterior.clubs), strict=True)):
        log_rates = attack[[host, visitor]] - defence[[visitor, host]]
        if not neutral:
            log_rates[0] += home[host]
            log_rates[1] -= home[host]
        log_rates += log_rate_shifts(posterior, matches[row], NO_WEEK if weeks is None else weeks[row])
        scores = mean_scores(np.exp(log_rates), posterior.rho)
        grid[row, : len(scores), : len(scores)] = scores
    return MatchChances(grid)


def safe_rho(rho: float, home_rate: Floats, away_rate: Floats) -> Floats:
    """Limits the Dixon-Coles correction to where it leaves no score a negative chance."""
    lowest, highest = -1 / np.maximum(home_rate, away_rate), 1 / np.maximum(1, home_rate * away_rate)
    return np.minimum(np.maximum(rho, lowest), highest)


def log_rate_shifts(posterior: Posterior, match: Match, week: int) -> Floats:
    """Returns what is added to a match's two log rates, as (side, draw), beyond today's attack and defence.

    That is a user's model's shift for the match, and the drift and easing off that are expected by its week.
    """
    shifts = posterior.shifts[match.key].T if match.key in posterior.shifts else np.zeros((2, 1))
    if week == NO_WEEK:
        return shifts
    drift, clubs = posterior.drift.at(week), [*map(posterior.clubs.index, match.pairing)]
    strength, style = (drift.course + drift.easing).take(clubs, axis=1, mode="clip")
    apart, together = np.sqrt(drift.variance / 2)[:, None] * _shocks(len(posterior.intercept))
    apart, together = apart + (strength[0] - strength[1]) / 2, together + style.mean()
    return np.add(shifts, [together + apart, together - apart])


@lru_cache(maxsize=2)
def _shocks(draws: int) -> Floats:
    """Returns the drift's shocks. All matches share them, so that no forecast depends on the others."""
    return mirrored(np.random.default_rng(0), draws, 2).T


def mean_scores(rates: Floats, rho: float) -> Floats:
    """Turns goal rates, (side, draw), into the mean chance of each score, (host's goals, visitor's goals)."""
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
    """Turns rates, (side, draw), into Poisson chances, (side, goals, draw), as far as they matter."""
    # scipy.stats.poisson.pmf takes 75 times as long as this recurrence, on 2,400 draws.
    highest = float(rates.max())
    goals = math.ceil(highest + 3 * math.sqrt(highest)) + 5
    chances = np.empty((goals, *rates.shape), rates.dtype)
    np.exp(-rates, out=chances[0])
    for count in range(1, goals):
        np.multiply(chances[count - 1], rates, out=chances[count])
        chances[count] *= 1 / count
    return chances.swapaxes(0, 1)
