"""This Kalman filter's state is a vector of independent Ornstein-Uhlenbeck processes.

Anything that is observed or reported is a linear function of the state. Such functions are passed as `rows`:
a matrix with one row for each function and one column for each element of the state.
"""

from copy import copy
from typing import Self

import numpy as np

from pitchcast.models.posterior import Floats

_ROWS_AT_ONCE = 256


class GaussianState:
    """This holds the mean and covariance of the state.

    Each element reverts toward zero by a factor of e in `memory` days, and has the stationary standard
    deviation `sd`, which is also its prior.
    """

    def __init__(self, sd: Floats, memory: Floats) -> None:
        self.sd, self.memory = sd, memory
        self.mean, self.covariance = np.zeros(len(sd)), np.diag(sd**2)

    def copy(self) -> Self:
        twin = copy(self)
        twin.mean, twin.covariance = self.mean.copy(), self.covariance.copy()
        return twin

    def moments(self, rows: Floats) -> tuple[Floats, Floats]:
        """Returns the mean and the variance of each row's value."""
        return rows @ self.mean, (rows @ self.covariance * rows).sum(axis=-1)

    def predict(self, days: Floats | float, noise_scale: Floats | float = 1.0) -> None:
        """Moves the state on by so many days. `noise_scale` multiplies the variance of the process noise."""
        self.decay(np.exp(-days / self.memory), noise_scale)

    def decay(self, kept: Floats, noise_scale: Floats | float = 1.0) -> None:
        """Keeps this share of each element, and adds the noise that restores its stationary variance."""
        self.mean *= kept
        self.covariance *= kept
        self.covariance *= kept[:, None]
        self.covariance.flat[:: len(kept) + 1] += self.sd**2 * (1 - kept**2) * noise_scale

    def forecast(self, rows: Floats, days: Floats) -> tuple[Floats, Floats]:
        """Returns, for each number of days ahead, the mean of every row and the rows' average variance."""
        kept, weights = np.exp(-days[:, None] / self.memory), rows.T @ rows / len(rows)
        noise = (1 - kept**2) @ (self.sd**2 * weights.diagonal())
        return kept * self.mean @ rows.T, (kept @ (weights * self.covariance) * kept).sum(axis=1) + noise

    def update(self, rows: Floats, innovations: Floats, noise: Floats) -> Floats:
        """Conditions on observations of the rows, whose errors are independent, with the variances `noise`.

        An innovation is an observation less its predicted value. The innovations' variances are returned.
        """
        used = np.flatnonzero(rows.any(axis=0))  # in a large pool, few elements bear on any one step
        cross_covariance = rows[:, used] @ self.covariance[used]
        innovation_covariance = cross_covariance[:, used] @ rows[:, used].T + np.diag(noise)
        whiten = np.linalg.inv(np.linalg.cholesky(innovation_covariance))
        gain = whiten @ cross_covariance
        self.mean += whiten @ innovations @ gain
        # In parts, to need no second matrix of that size. SciPy could do it, but takes 0.2 s to import.
        for start in range(0, len(self.mean), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            self.covariance[part] -= gain[:, part].T @ gain
        return np.asarray(innovation_covariance.diagonal())
