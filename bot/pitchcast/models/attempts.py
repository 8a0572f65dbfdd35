"""Samples a prepared model until the gate passes the draws.

A family of models is a module `pitchcast.models.FAMILY` with `prepare(inputs: Inputs) -> PreparedModel`.
"""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, Protocol, TypeVar

import numpy as np

from pitchcast.domain.competition import Sampling
from pitchcast.domain.errors import GateRefused, PitchcastError
from pitchcast.domain.forecast import Diagnostics, SenseCheck
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match
from pitchcast.domain.models import ModelChoice, StanFile
from pitchcast.models.gate import diagnose, failures
from pitchcast.models.posterior import Posterior
from pitchcast.models.programs import executable
from pitchcast.models.sampler import Draws, Effort, StanRun, sample

Prior = Callable[[np.random.Generator, int], Posterior]  # gives that many draws from a model's prior


@dataclass(frozen=True)
class PreparedModel:
    """This is a model made ready for one competition: Stan's data, and how to read its draws."""

    data: Mapping[str, Any]
    matches: Sequence[Match]  # the played matches that the fit learns from
    read: Callable[[Draws], Posterior]  # must keep the draws in their order
    prior: Prior | None
    effort: Effort
    settings: Mapping[str, float | int | str] = field(default_factory=dict)  # for the Forecast's provenance
    # The model's own checks of sense, of its data and of the ratings that came of it.
    checks: Callable[[Posterior], Sequence[SenseCheck]] = lambda _: ()


class Measurable(Protocol):
    @property
    def sampled(self) -> Draws:
        """These are the variables that the gate measures."""


Read = TypeVar("Read", bound=Measurable)

log = logging.getLogger(__name__)


@dataclass
class Attempts:
    """Samples a model up to three times, each more carefully, until the gate passes the draws."""

    name: str  # of the competition or the pool
    model: ModelChoice
    sampling: Sampling
    seed: int
    cores: int | None = None  # the numbers do not depend on it
    # `fit_seconds` runs from Stan data ready to draws in memory, over all attempts.
    timings: dict[str, float] = field(default_factory=dict)
    run: StanRun | None = None  # the latest

    @classmethod
    def of(cls, inputs: Inputs, cores: int | None = None) -> "Attempts":
        return cls(inputs.name, inputs.stan_file or inputs.model, inputs.sampling, inputs.seed, cores)

    def sample(
        self, data: Mapping[str, Any], usual: Effort, read: Callable[[Draws], Read]
    ) -> tuple[Read, Diagnostics, Effort]:
        """Returns what `read` makes of the first draws that pass. Raises GateRefused when none do."""
        compiled, limit = executable(self.model), self.sampling.time_limit
        model = self.model.name if isinstance(self.model, StanFile) else self.model
        # Every attempt starts its chains where the first did. With new starts, a posterior that has several
        # modes would get three chances that all chains fall into the same one.
        seed = int(np.random.default_rng([self.seed, 1]).integers(2**31))
        failed: list[str] = []
        for attempt, effort in enumerate(efforts(usual, self.sampling), start=1):
            if failed:
                log.info("%s: sampling again, more carefully, because %s.", self.name, "; ".join(failed))
            left = limit - self.timings.get("fit_seconds", 0)
            try:
                with self.timed("fit_seconds"):
                    self.run = run = sample(compiled, data, effort, seed, left, self.cores)
                    found = read(run.draws)
            except TimeoutError:
                raise PitchcastError(
                    f"the {model} fit was stopped at its time limit of {limit:g} seconds.", self.name
                ) from None
            with self.timed("gate_seconds"):
                diagnostics, worst = diagnose(run, found.sampled, attempt)
            if diagnostics.passed:
                return found, diagnostics, effort
            failed = failures(diagnostics)
        raise GateRefused(
            f"the gate refused the {model} fit after {attempt} attempts: {'; '.join(failed)}. "
            f"The variable that mixed worst is `{worst}`.",
            self.name,
        )

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        started = perf_counter()
        yield
        self.timings[name] = self.timings.get(name, 0) + perf_counter() - started


def efforts(usual: Effort, sampling: Sampling) -> list[Effort]:
    """Returns the settings of the first attempt, and of the two stronger ones that may follow."""
    first = replace(
        usual,
        warmup=usual.warmup if sampling.warmup is None else sampling.warmup,
        draws=sampling.draws or usual.draws,
    )
    return [first] + [
        replace(
            first,
            warmup=max(first.warmup, 250) * factor,
            draws=first.draws * factor,
            adapt_delta=max(first.adapt_delta, adapt_delta),
            max_treedepth=first.max_treedepth + factor // 2,
            adapt_metric=True,
        )
        for factor, adapt_delta in ((2, 0.95), (4, 0.99))
    ]
