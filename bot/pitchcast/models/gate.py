"""The gate checks a fit's convergence before anything is made of it."""

from collections.abc import Mapping

import numpy as np

from pitchcast.domain.forecast import Diagnostics, Trace
from pitchcast.models.convergence import convergence, ebfmi
from pitchcast.models.posterior import Floats
from pitchcast.models.sampler import CHAINS, StanRun

MAX_RHAT = 1.01
MIN_ESS = 400
MIN_EBFMI = 0.3
MIN_CHAINS = 4
_TRACE_POINTS = 150
_OF_CLUBS = ("attack", "defence", "home")


def traces_of(quantities: Mapping[str, Floats], club: str | None = None) -> tuple[Trace, ...]:
    """Thins each quantity's draws, which are one chain after another, for a trace plot."""
    by_chain = {name: draws.reshape(CHAINS, -1) for name, draws in quantities.items()}
    return tuple(
        Trace(
            parameter=name,
            club=club,
            chains=chains[:, :: max(1, chains.shape[1] // _TRACE_POINTS)].round(3).tolist(),
        )
        for name, chains in by_chain.items()
    )


def diagnose(run: StanRun, sampled: Mapping[str, Floats], attempts: int) -> tuple[Diagnostics, str]:
    """Measures every element of the variables in `sampled`. Also name the one that mixes worst."""
    chains, length = run.statistics["energy__"].shape
    columns = [draws.reshape(chains * length, -1) for draws in sampled.values()]
    names = np.repeat(list(sampled), [each.shape[1] for each in columns])
    rhat, bulk, tail = convergence(np.hstack(columns).T.reshape(-1, chains, length))
    of_clubs = np.isin(names, [name for name in _OF_CLUBS if np.ndim(sampled.get(name, 0)) == 2])
    measured = Diagnostics(
        passed=False,
        max_rhat=rhat.max(),
        min_ess_bulk=bulk.min(),
        min_ess_tail=tail.min(),
        min_ess_teams=(bulk[of_clubs] if of_clubs.any() else bulk).min(),
        divergences=int(run.statistics["divergent__"].sum()),
        max_treedepth_hits=int(np.sum(run.statistics["treedepth__"] >= run.max_treedepth)),
        min_ebfmi=ebfmi(run.statistics["energy__"]).min(),
        chains=chains,
        draws=chains * length,
        attempts=attempts,
        sampled=tuple(sampled),
    )
    return measured.model_copy(update={"passed": not failures(measured)}), str(names[bulk.argmin()])


def failures(found: Diagnostics) -> list[str]:
    """Says which checks failed, and by how much. Each is written as what must hold, so NaN fails it."""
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
