"""Scores forecasts of home win, draw and away win. Lower is better.

`chances` has a row of three for each match, and `outcomes` holds 0, 1 or 2 in the same order.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Scores = NDArray[np.float64]

# Base rates start from this many home wins, draws and away wins, so that a first round has some.
USUAL_OUTCOMES = (9, 5, 6)


class Estimate(NamedTuple):
    mean: float
    standard_error: float  # NaN with fewer than two matches


class Band(NamedTuple):
    """A band holds the forecasts that gave something a chance from `low` up to `high`."""

    low: float
    high: float
    forecasts: int
    mean_chance: float
    observed_rate: float


def base_rates(earlier_outcomes: ArrayLike) -> Scores:
    """Returns the yardstick forecast: the shares of home wins, draws and away wins so far."""
    counts = np.bincount(np.asarray(earlier_outcomes, int), minlength=3) + USUAL_OUTCOMES
    shares: Scores = counts / counts.sum()
    return shares


def _with_indicators(chances: ArrayLike, outcomes: ArrayLike) -> tuple[Scores, Scores]:
    return np.asarray(chances, float).reshape(-1, 3), np.eye(3)[np.asarray(outcomes, int)]


def rps(chances: ArrayLike, outcomes: ArrayLike) -> Scores:
    """Returns each match's ranked probability score: the mean of the two cumulative squared errors."""
    forecast, happened = _with_indicators(chances, outcomes)
    scores: Scores = (np.cumsum(forecast - happened, axis=1)[:, :2] ** 2).mean(axis=1)
    return scores


def log_loss(chances: ArrayLike, outcomes: ArrayLike) -> Scores:
    forecast, happened = _with_indicators(chances, outcomes)
    scores: Scores = -np.log((forecast * happened).sum(axis=1))
    return scores


def paired_gap(scores: ArrayLike, yardstick: ArrayLike) -> Estimate:
    """Estimates how much worse `scores` are than `yardstick`, on the matches where neither is NaN."""
    gaps = np.asarray(scores) - np.asarray(yardstick)
    gaps = gaps[~np.isnan(gaps)]
    if len(gaps) < 2:
        return Estimate(float(gaps[0]) if len(gaps) else math.nan, math.nan)
    return Estimate(float(gaps.mean()), float(gaps.std(ddof=1) / math.sqrt(len(gaps))))


def calibration_bands(chances: ArrayLike, outcomes: ArrayLike, bands: int = 10) -> list[Band]:
    """Groups the three chances of every match into bands. Empty bands are left out."""
    forecast, happened = _with_indicators(chances, outcomes)
    places = np.minimum((forecast * bands).astype(int), bands - 1)
    return [
        Band(
            low=place / bands,
            high=(place + 1) / bands,
            forecasts=int(inside.sum()),
            mean_chance=float(forecast[inside].mean()),
            observed_rate=float(happened[inside].mean()),
        )
        for place in range(bands)
        if (inside := places == place).any()
    ]
