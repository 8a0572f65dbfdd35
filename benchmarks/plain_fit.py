"""The yardstick: the classic model written the plain way, with CmdStan's default settings.

Run alone, it prints the plain fit's time and its effective draws per second.
"""

import os
import tempfile
from datetime import UTC, date, datetime
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import cmdstanpy

from pitchcast.api.files import results_from_files
from pitchcast.domain.competition import Competition
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.results import Results
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.models.convergence import convergence
from pitchcast.models.programs import executable
from pitchcast.models.sampler import CHAINS
from pitchcast.models.tally import MatchArrays, forecast_clubs

PLAIN_PROGRAM = Path(__file__).with_name("plain_league.stan")


class PlainFit(NamedTuple):
    seconds: float  # from data ready to draws in memory
    min_ess_teams: float


@cache
def yardstick_inputs() -> Inputs:
    """Eliteserien 2022 before its last round; without the real files, 232 simulated matches of 16 clubs."""
    if folder := os.environ.get("PITCHCAST_TEST_DATA"):
        [results] = results_from_files([Path(folder) / "football-data-co-uk/new/NOR.csv"])
        return inputs_at(results, datetime(2022, 11, 13, tzinfo=UTC), model="classic")
    matches = simulate_league(date(2022, 4, 2), clubs=INVENTED_CLUBS[:16])
    results = Results(Competition(key="simulated", name="Simulated league"), tuple(matches))
    return inputs_at(results, datetime(2022, 10, 21, tzinfo=UTC), model="classic")


def plain_data(inputs: Inputs) -> dict[str, Any]:
    tally = MatchArrays.of([match for match in inputs.season_matches if match.played], forecast_clubs(inputs))
    return {
        "n_matches": len(tally.hosts),
        "n_clubs": tally.clubs,
        "host": tally.hosts + 1,
        "visitor": tally.visitors + 1,
        "host_goals": tally.host_goals.astype(int),
        "visitor_goals": tally.visitor_goals.astype(int),
    }


def plain_model() -> cmdstanpy.CmdStanModel:
    return cmdstanpy.CmdStanModel(exe_file=executable(PLAIN_PROGRAM, options={}))


def plain_fit(seed: int = 1) -> PlainFit:
    """Four chains of 1,000 + 1,000 on two cores."""
    model, data = plain_model(), plain_data(yardstick_inputs())
    with tempfile.TemporaryDirectory() as folder:
        started = perf_counter()
        fit = model.sample(
            data, chains=CHAINS, parallel_chains=2, seed=seed, output_dir=folder, show_progress=False
        )
        effects = fit.stan_variable("effect")
        seconds = perf_counter() - started
    by_chain = effects.reshape(len(effects), -1).T.reshape(-1, CHAINS, len(effects) // CHAINS)
    return PlainFit(seconds, float(convergence(by_chain).ess_bulk.min()))


def main() -> None:
    seconds, ess = plain_fit()
    print(f"The plain fit: {seconds:.2f} s, {ess / seconds:,.0f} effective draws a second.")


if __name__ == "__main__":
    main()
