"""What Stan is given by the form model and by the pool: see stan/departures.stan."""

from typing import Any

import numpy as np

from pitchcast.models.posterior import Floats
from pitchcast.models.problem import Effort

EFFORT = Effort(warmup=150, draws=600, adapt_delta=0.93, init_radius=1.0)
_DECIMALS = 6  # rounding error differs with the order of the clubs, and must not send the chains elsewhere


def stan_data(
    information: Floats, score: Floats, sd: Floats, widest: float, unusual: Floats | float = 0.0
) -> dict[str, Any]:
    """From the likelihood's curvature and slope at no departure. `sd` is each departure's usual size."""
    curvature, axes = np.linalg.eigh(np.round(information * np.outer(sd, sd), _DECIMALS) + 0.0)
    return {
        "n": len(sd),
        "axes": axes,
        "information": np.maximum(curvature, 0),
        "score": np.round(score * sd, _DECIMALS) @ axes,
        "unusual": unusual / sd,
        "widest": widest,
    }
