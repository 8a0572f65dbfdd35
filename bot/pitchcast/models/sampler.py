"""One run of CmdStan's sampler."""

import threading
import time
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pitchcast.domain.errors import PitchcastError
from pitchcast.models.posterior import Floats
from pitchcast.processes import kill_users_of, scratch_folder, usable_cores

with warnings.catch_warnings(
    action="ignore"
):  # in a notebook, it complains of progress bars that we never show
    import cmdstanpy

CHAINS = 4
_DIGITS = 6

# Stan's variables by name, each (draws, *its own shape), one chain after another.
Draws = Mapping[str, Floats]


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
class StanRun:
    draws: Draws
    statistics: Mapping[str, Floats]  # the sampler's own, such as `energy__`, each (chains, draws)
    max_treedepth: int


def sample(
    compiled: Path,
    data: Mapping[str, Any],
    effort: Effort,
    seed: int,
    seconds: float,
    cores: int | None = None,
) -> StanRun:
    """Run the chains. Raises TimeoutError after `seconds`. The draws do not depend on `cores`."""
    # cmdstanpy makes a folder of its own at import, and removes it only on a normal exit. Its warnings are
    # prose about what the gate measures, and its errors come back as exceptions.
    with (
        scratch_folder(cmdstanpy._TMPDIR) as folder,
        _time_limit(folder, seconds),
        cmdstanpy.disable_logging(),
    ):
        cmdstanpy.write_stan_json(str(folder / "data.json"), data)
        try:
            fit = cmdstanpy.CmdStanModel(exe_file=compiled).sample(
                folder / "data.json",
                chains=CHAINS,
                parallel_chains=min(CHAINS, cores or usable_cores()),
                seed=seed,
                inits=effort.init_radius,
                iter_warmup=effort.warmup,
                iter_sampling=effort.draws,
                max_treedepth=effort.max_treedepth,
                step_size=effort.step_size,
                output_dir=folder,
                sig_figs=_DIGITS,
                show_progress=False,
                **_adaptation(effort),
            )
            statistics = {name: values.T for name, values in fit.method_variables().items()}
        except (RuntimeError, ValueError) as error:
            cause = str(error).partition("Command and output files")[0].strip()
            raise PitchcastError(f"CmdStan could not run {compiled.name}. {cause[:1000]}") from error
        return StanRun(fit.stan_variables(), statistics, effort.max_treedepth)


def _adaptation(effort: Effort) -> dict[str, Any]:
    if not (effort.warmup and effort.adapt_delta):
        return {"adapt_engaged": False, "metric": "unit_e"}
    return {"adapt_delta": effort.adapt_delta, "metric": "diag_e" if effort.adapt_metric else "unit_e"}


@contextmanager
def _time_limit(folder: Path, seconds: float) -> Iterator[None]:
    """Limit all chains by one clock. cmdstanpy's own starts anew for each, and cannot end a frozen one."""
    deadline = time.monotonic() + seconds
    finished = threading.Event()

    def enforce() -> None:
        finished.wait(seconds)
        while not finished.is_set():  # chains that waited for a core start as the others end
            kill_users_of(folder)
            finished.wait(0.05)

    clock = threading.Thread(target=enforce, daemon=True)
    clock.start()
    try:
        yield
    except PitchcastError:
        if time.monotonic() >= deadline:
            raise TimeoutError from None
        raise
    finally:
        finished.set()
        clock.join()
