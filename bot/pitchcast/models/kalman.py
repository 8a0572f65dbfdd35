"""The parts of a Kalman filter, which the leagues and the pool share.

A match is described by its *edge*, the log of the host's goal rate over the visitor's, and its *pace*, the
mean of the two log rates. A *row* turns the state into one such value.
"""

from copy import copy
from typing import Self

import numpy as np

from pitchcast.models.posterior import Floats

_NO_INFORMATION = 1e-9
_ROWS_AT_ONCE = 256
_LARGEST_SURPRISE = 3.0  # in log goals; keeps one Newton step from overshooting after a freak score


class Gaussian:
    """A belief about numbers that wander, each pulled back toward zero."""

    def __init__(self, sd: Floats, memory: Floats) -> None:
        self.sd, self.memory = sd, memory  # before anything is known; the days in which it fades to 1/e
        self.mean, self.covariance = np.zeros(len(sd)), np.diag(sd**2)

    def copy(self) -> Self:
        twin = copy(self)
        twin.mean, twin.covariance = self.mean.copy(), self.covariance.copy()
        return twin

    def moments(self, rows: Floats) -> tuple[Floats, Floats]:
        """The mean and the variance of each row's value."""
        return rows @ self.mean, (rows @ self.covariance * rows).sum(axis=-1)

    def wander(self, days: Floats | float, haste: Floats | float = 1.0) -> None:
        kept = np.exp(-days / self.memory)
        self.mean *= kept
        self.covariance *= kept
        self.covariance *= kept[:, None]
        self.covariance.flat[:: len(kept) + 1] += self.sd**2 * (1 - kept**2) * haste

    def ahead(self, rows: Floats, days: Floats) -> tuple[Floats, Floats]:
        """What `wander` would do after each number of days: the rows' means, and their average variance."""
        kept, weights = np.exp(-days[:, None] / self.memory), rows.T @ rows / len(rows)
        fresh = (1 - kept**2) @ (self.sd**2 * weights.diagonal())
        return kept * self.mean @ rows.T, (kept @ (weights * self.covariance) * kept).sum(axis=1) + fresh

    def learn(self, rows: Floats, misses: Floats, noise: Floats) -> Floats:
        """From independent observations of the rows. Returns the variance that each miss was to have."""
        used = np.flatnonzero(rows.any(axis=0))  # in a large pool, few terms bear on any one step
        shared = rows[:, used] @ self.covariance[used]
        expected = shared[:, used] @ rows[:, used].T + np.diag(noise)
        whiten = np.linalg.inv(np.linalg.cholesky(expected))
        gain = whiten @ shared
        self.mean += whiten @ misses @ gain
        # In parts, to need no second matrix of that size. SciPy could do it, but takes 0.2 s to import.
        for start in range(0, len(self.mean), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            self.covariance[part] -= gain[:, part].T @ gain
        return np.asarray(expected.diagonal())


def shares(host: Floats, both: Floats, slopes: Floats, edge: Floats) -> tuple[Floats, Floats]:
    """How far from `edge` the hosts' shares of some counts put each match, and that reading's noise.

    The counts are (matches, kinds), multiplied by their worth as evidence, so a missing one is zero. A kind's
    slope is the log odds of its share for a unit of edge.
    """
    share = (1 + np.tanh(edge[:, None] * slopes / 2)) / 2
    weight = (both * share * (1 - share)) @ slopes**2 + _NO_INFORMATION
    return (host - both * share) @ slopes / weight, 1 / weight


def totals(goals: Floats, worth: Floats, edge: Floats, pace: Floats) -> tuple[Floats, Floats]:
    """The same, of both sides' goals and the pace. They too come multiplied by their worth."""
    due = 2 * np.exp(pace) * np.cosh(edge / 2) * worth + _NO_INFORMATION
    return np.minimum(goals / due - 1, _LARGEST_SURPRISE), 1 / due
