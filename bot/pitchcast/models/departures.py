"""Prepares the data of `stan/departures.stan`, which the form model and the pool both use.

A *departure* is how far something that many matches share, such as a league's home advantage or a country's
level, lies from what the tuning expects. A Kalman filter supplies their normal likelihood.
"""

from typing import Any

import numpy as np

from pitchcast.models.posterior import Floats
from pitchcast.models.sampler import Effort

EFFORT = Effort(warmup=150, draws=600, adapt_delta=0.93, init_radius=1.0)
_DECIMALS = 6  # rounding error differs with the order of the clubs, and must not send the chains elsewhere


def stan_data(
    information: Floats, score: Floats, sd: Floats, widest: float, unusual: Floats | float = 0.0
) -> dict[str, Any]:
    """Takes the likelihood's curvature (`information`) and slope (`score`) at zero to its principal axes.

    `sd` is each departure's prior standard deviation, which Stan may widen up to `widest` times. As it does,
    the prior mean moves toward `unusual`.
    """
    curvature, axes = np.linalg.eigh(np.round(information * np.outer(sd, sd), _DECIMALS) + 0.0)
    return {
        "n": len(sd),
        "axes": axes,
        "information": np.maximum(curvature, 0),
        "score": np.round(score * sd, _DECIMALS) @ axes,
        "unusual": unusual / sd,
        "widest": widest,
    }
