"""Sampling until the gate passes the draws."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from pitchcast.domain.errors import GateRefused, PitchcastError
from pitchcast.domain.forecast import Diagnostics
from pitchcast.domain.sampling import Sampling
from pitchcast.models.gate import Quantities, diagnose, failures
from pitchcast.models.problem import Draws, Effort
from pitchcast.models.programs import executable, program_path
from pitchcast.models.sampler import sample

Read = TypeVar("Read", bound=Quantities)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Attempts:
    name: str  # of the competition or the pool
    model: str
    sampling: Sampling
    seed: int
    cores: int | None = None  # the numbers do not depend on it
    # `fit_seconds` runs from Stan data ready to draws in memory, over all attempts.
    timings: dict[str, float] = field(default_factory=dict)

    def sample(
        self, data: Mapping[str, Any], usual: Effort, read: Callable[[Draws], Read]
    ) -> tuple[Read, Diagnostics, Effort]:
        """Raises GateRefused when no attempt passes."""
        compiled, limit = executable(program_path(self.model)), self.sampling.time_limit
        failed: list[str] = []
        for attempt, effort in enumerate(efforts(usual, self.sampling), start=1):
            if failed:
                log.info("%s: sampling again, more carefully, because %s.", self.name, "; ".join(failed))
            seed = int(np.random.default_rng([self.seed, attempt]).integers(2**31))
            left = limit - self.timings.get("fit_seconds", 0)
            try:
                with self.timed("fit_seconds"):
                    run = sample(compiled, data, effort, seed, left, self.cores)
                    found = read(run.draws)
            except TimeoutError:
                raise PitchcastError(
                    f"the {self.model} fit was stopped at its time limit of {limit:g} seconds.", self.name
                ) from None
            with self.timed("gate_seconds"):
                diagnostics = diagnose(run, found, attempt)
            if diagnostics.passed:
                return found, diagnostics, effort
            failed = failures(diagnostics)
        raise GateRefused(
            f"the gate refused the {self.model} fit after {attempt} attempts: {'; '.join(failed)}.", self.name
        )

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        started = perf_counter()
        yield
        self.timings[name] = self.timings.get(name, 0) + perf_counter() - started


def efforts(usual: Effort, sampling: Sampling) -> list[Effort]:
    """The first attempt and the two stronger ones that may follow."""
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
