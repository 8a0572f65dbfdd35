"""The classic model written the plain way, with CmdStan's default settings."""

from pathlib import Path
from typing import Any

import cmdstanpy

from pitchcast.domain.inputs import Inputs
from pitchcast.models.programs import executable
from pitchcast.models.tally import MatchArrays, forecast_clubs

PLAIN_PROGRAM = Path(__file__).with_name("plain_league.stan")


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
