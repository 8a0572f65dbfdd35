"""The checks that a fit must pass before anything is made of it."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from pitchcast.domain.forecast import Diagnostics, Trace
from pitchcast.models.convergence import convergence, ebfmi
from pitchcast.models.posterior import Floats
from pitchcast.models.sampler import CHAINS, Run

MAX_RHAT = 1.01
MIN_ESS = 400
MIN_EBFMI = 0.3
MIN_CHAINS = 4
_TRACE_POINTS = 150


class Quantities(Protocol):
    """Draws, one chain after another."""

    @property
    def club_effects(self) -> Mapping[str, Floats]: ...

    @property
    def shared(self) -> Mapping[str, Floats]: ...


def traces_of(quantities: Mapping[str, Floats], club: str | None = None) -> tuple[Trace, ...]:
    by_chain = {name: draws.reshape(CHAINS, -1) for name, draws in quantities.items()}
    return tuple(
        Trace(
            parameter=name,
            club=club,
            chains=chains[:, :: max(1, chains.shape[1] // _TRACE_POINTS)].round(3).tolist(),
        )
        for name, chains in by_chain.items()
    )


def diagnose(run: Run, posterior: Quantities, attempts: int) -> Diagnostics:
    """Measured over every quantity that a forecast uses."""
    chains, length = run.energy.shape
    of_clubs = np.hstack(list(posterior.club_effects.values())).T
    quantities = np.vstack([of_clubs, *posterior.shared.values()]).reshape(-1, chains, length)
    rhat, bulk, tail = convergence(quantities)
    measured = Diagnostics(
        passed=False,
        max_rhat=rhat.max(),
        min_ess_bulk=bulk.min(),
        min_ess_tail=tail.min(),
        min_ess_teams=bulk[: len(of_clubs)].min(),
        divergences=run.divergences,
        max_treedepth_hits=run.max_treedepth_hits,
        min_ebfmi=ebfmi(run.energy).min(),
        chains=chains,
        draws=chains * length,
        attempts=attempts,
    )
    return measured.model_copy(update={"passed": not failures(measured)})


def failures(found: Diagnostics) -> list[str]:
    """Each failed check and by how much. A check is written as what must hold, so NaN fails it."""
    checks = (
        (found.max_rhat <= MAX_RHAT, f"R-hat is {found.max_rhat:.4f} (at most {MAX_RHAT})"),
        (found.min_ess_bulk >= MIN_ESS, f"bulk ESS is {found.min_ess_bulk:.1f} (at least {MIN_ESS})"),
        (found.min_ess_tail >= MIN_ESS, f"tail ESS is {found.min_ess_tail:.1f} (at least {MIN_ESS})"),
        (found.divergences == 0, f"divergences: {found.divergences} (none allowed)"),
        (
            found.max_treedepth_hits == 0,
            f"transitions at maximum tree depth: {found.max_treedepth_hits} (none allowed)",
        ),
        (found.min_ebfmi >= MIN_EBFMI, f"E-BFMI is {found.min_ebfmi:.3f} (at least {MIN_EBFMI})"),
        (found.chains >= MIN_CHAINS, f"chains: {found.chains} (at least {MIN_CHAINS})"),
    )
    return [failure for holds, failure in checks if not holds]
