"""Computes R-hat, effective sample sizes and E-BFMI, for many quantities at once.

The definitions are those of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), as Stan uses them.
A quantity that never moves, or is not finite, gets NaN.
ArviZ has the same, and a test holds the two equal. But it takes half a second to import, and several times as
long for each fit, since it works through one quantity at a time.
"""

from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from pitchcast.models.posterior import Floats

_AT_ONCE = 16  # quantities. A large pool's together would take a hundred megabytes


class Convergence(NamedTuple):
    """These are the diagnostics of some quantities. Each array has one value for each quantity."""

    rhat: Floats
    ess_bulk: Floats
    ess_tail: Floats


def convergence(draws: Floats) -> Convergence:
    """Diagnoses draws that have the shape (quantities, chains, draws)."""
    batches = (_measures(draws[at : at + _AT_ONCE]) for at in range(0, len(draws), _AT_ONCE))
    return Convergence(*map(np.concatenate, zip(*batches, strict=True)))


def _measures(draws: Floats) -> list[Floats]:
    quantities, chains, length = draws.shape
    half = length // 2
    split = np.stack([draws[..., :half], draws[..., -half:]], axis=2).reshape(quantities, 2 * chains, half)
    with np.errstate(divide="ignore", invalid="ignore"):
        scores, ordered = _normal_scores(split)
        low, median, high = (_quantile(ordered, share)[:, None, None] for share in (0.05, 0.5, 0.95))
        folded, _ = _normal_scores(np.abs(split - median))
        measures = (
            np.maximum(_rhat(scores), _rhat(folded)),
            _ess(scores),
            np.minimum(_ess((split <= low).astype(float)), _ess((split <= high).astype(float))),
        )
    usable = np.isfinite(draws).all(axis=(1, 2)) & (ordered[:, 0] < ordered[:, -1])
    return [np.where(usable, measure, np.nan) for measure in measures]


def ebfmi(energy: Floats) -> Floats:
    """Returns the E-BFMI of each chain, from energies that have the shape (chains, draws)."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.mean(np.diff(energy) ** 2, axis=1) / np.var(energy, axis=1))


def _quantile(ordered: Floats, share: float) -> Floats:
    place, between = divmod(share * (ordered.shape[1] - 1), 1)
    below, above = ordered[:, int(place)], ordered[:, int(place) + 1]
    return np.asarray(below + between * (above - below))


def _normal_scores(split: Floats) -> tuple[Floats, Floats]:
    """Returns each draw's rank as a normal quantile, which ties share, and the draws in sorted order."""
    pooled = split.reshape(len(split), -1)
    count = pooled.shape[1]
    order = (np.argsort(pooled) + count * np.arange(len(pooled))[:, None]).ravel()
    ordered = pooled.ravel()[order]
    opens_run = np.concatenate([[True], ordered[1:] != ordered[:-1]])
    opens_run[::count] = True
    starts = np.flatnonzero(opens_run)
    lengths = np.diff(starts, append=len(ordered))
    scores = np.empty(len(ordered))
    scores[order] = np.repeat(_scores_by_half_rank(count)[2 * (starts % count) + lengths - 1], lengths)
    return scores.reshape(split.shape), ordered.reshape(pooled.shape)


@lru_cache(maxsize=4)
def _scores_by_half_rank(count: int) -> Floats:
    ranks = np.arange(2, 2 * count + 1) / 2
    return np.array(list(map(NormalDist().inv_cdf, ((ranks - 3 / 8) / (count + 1 / 4)).tolist())))


def _variances(split: Floats) -> tuple[Floats, Floats]:
    """Returns the variance within chains, and the estimate of the posterior's variance."""
    length = split.shape[2]
    within = split.var(axis=2, ddof=1).mean(axis=1)
    return within, within * (length - 1) / length + split.mean(axis=2).var(axis=1, ddof=1)


def _rhat(split: Floats) -> Floats:
    within, whole = _variances(split)
    return np.sqrt(whole / within)


def _ess(split: Floats) -> Floats:
    _, chains, length = split.shape
    within, whole = _variances(split)
    padded = 1 << (2 * length - 1).bit_length()
    spectrum = np.fft.rfft(split - split.mean(axis=2, keepdims=True), padded)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=1)
    autocovariance = np.fft.irfft(power, padded)[:, : length - length % 2] / length
    correlation = 1 - (within[:, None] - autocovariance) / whole[:, None]
    correlation[:, 0] = 1

    # Geyer's rule: add pairs of lags while they are positive, and never let them grow.
    pairs = correlation[:, 0::2] + correlation[:, 1::2]
    pairs[:, -1] = 0
    counted = np.logical_and.accumulate(pairs > 0, axis=1)
    next_lag = correlation[np.arange(len(split)), 2 * counted.sum(axis=1)]
    time = (
        2 * np.sum(np.minimum.accumulate(pairs, axis=1), axis=1, where=counted) - 1 + np.maximum(next_lag, 0)
    )
    total = chains * length
    return np.asarray(total / np.maximum(time, 1 / np.log10(total)))
