"""Runs CmdStan's sampler once.

The compiled program is run directly, since importing cmdstanpy takes longer than most fits do.
"""

import subprocess
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import stanio

from pitchcast.domain.errors import PitchcastError
from pitchcast.models.posterior import Floats
from pitchcast.processes import scratch_folder, usable_cores

CHAINS = 4
_DIGITS = 6

# Stan's variables by name, each (draws, *its own shape), one chain after another.
Draws = Mapping[str, Floats]


@dataclass(frozen=True)
class Effort:
    """These are the sampler's settings for one attempt. Counts are per chain."""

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
    """Runs the chains. Raises TimeoutError after `seconds`. The draws do not depend on `cores`."""
    deadline = time.monotonic() + seconds
    # Leaving the folder ends any chain that still works in it, so that must come before the pool's wait.
    with ThreadPoolExecutor(cores or usable_cores()) as pool, scratch_folder() as folder:
        stanio.write_stan_json(str(folder / "data.json"), data)

        def run_chain(number: int) -> str:
            output = str(folder / f"{number}.csv")
            chain = [f"id={number}", "random", f"seed={seed}", "data", f"file={folder / 'data.json'}"]
            written = ["output", f"file={output}", f"sig_figs={_DIGITS}"]
            _run(compiled, [*chain, *written, *_settings(effort)], folder, deadline)
            return output

        header, by_chain = stanio.read_csv(list(pool.map(run_chain, range(1, CHAINS + 1))))
    draws = stanio.stan_variables(stanio.parse_header(header), by_chain.reshape(CHAINS * effort.draws, -1))
    statistics = {name: draws.pop(name).reshape(CHAINS, -1) for name in list(draws) if name.endswith("__")}
    return StanRun(draws, statistics, effort.max_treedepth)


def _settings(effort: Effort) -> list[str]:
    adapts = bool(effort.warmup and effort.adapt_delta)
    return [
        f"init={effort.init_radius}",
        *("method=sample", f"num_samples={effort.draws}", f"num_warmup={effort.warmup}"),
        *("algorithm=hmc", "engine=nuts", f"max_depth={effort.max_treedepth}"),
        f"stepsize={effort.step_size}",
        f"metric={'diag_e' if adapts and effort.adapt_metric else 'unit_e'}",
        *(("adapt", "engaged=1", f"delta={effort.adapt_delta}") if adapts else ("adapt", "engaged=0")),
    ]


def _run(compiled: Path, arguments: list[str], folder: Path, deadline: float) -> None:
    """Runs one chain. All chains share one deadline, though some must wait for a core."""
    try:
        ended = subprocess.run(
            [compiled.absolute(), *arguments],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            errors="replace",
            timeout=deadline - time.monotonic(),
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    except OSError as error:
        raise PitchcastError(f"CmdStan could not run {compiled.name}. {error.strerror}.") from error
    if ended.returncode:
        said = "\n".join(dict.fromkeys(filter(None, map(str.strip, ended.stderr.splitlines()))))
        cause = said[:1000] or f"It ended with status {ended.returncode}."
        raise PitchcastError(f"CmdStan could not run {compiled.name}. {cause}")
