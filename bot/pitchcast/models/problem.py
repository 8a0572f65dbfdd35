"""The seam between a model and the sampler.

A family of models is a module `pitchcast.models.FAMILY` with `prepare(inputs: Inputs) -> PreparedModel`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pitchcast.domain.match import Match
from pitchcast.domain.sense import SenseCheck
from pitchcast.models.posterior import Floats, Posterior

# Stan's variables by name, each (draws, *its own shape), one chain after another.
Draws = Mapping[str, Floats]
Prior = Callable[[np.random.Generator, int], Posterior]  # gives that many draws from a model's prior


@dataclass(frozen=True)
class Effort:
    """The sampler's settings for one attempt. Counts are per chain."""

    warmup: int = 200
    draws: int = 1000
    adapt_delta: float = 0.8  # 0 for no adaptation at all: warm-up then only finds the bulk of the posterior
    max_treedepth: int = 10
    step_size: float = 1.0  # where its adaptation starts
    # False for a program whose parameters already have about unit scale: warm-up then tunes only the step.
    adapt_metric: bool = True
    init_radius: float = 2.0  # chains start uniformly within this of zero, on the unconstrained scale


@dataclass(frozen=True)
class PreparedModel:
    """A model made ready for one competition: Stan's data, and how to read its draws."""

    data: Mapping[str, Any]
    matches: Sequence[Match]  # the played matches that the fit learns from
    read: Callable[[Draws], Posterior]  # must keep the draws in their order
    prior: Prior | None
    effort: Effort = Effort()
    settings: Mapping[str, float | int | str] = field(default_factory=dict)  # for the Forecast's provenance
    # The model's own checks of sense, of its data and of the ratings that came of it.
    checks: Callable[[Posterior], Sequence[SenseCheck]] = lambda _: ()
