"""Runs a user's own Stan program as a league's model, with the data that it declares.

`docs/own-model.md` states the contract.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pitchcast.domain.errors import InputError
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.seasons import last_seasons
from pitchcast.models.attempts import PreparedModel
from pitchcast.models.posterior import Floats, Posterior
from pitchcast.models.programs import declarations
from pitchcast.models.sampler import Draws, Effort
from pitchcast.models.tally import forecast_clubs, next_match_day, sides

# The shapes that each output may have, and how a program would declare it.
_OUTPUTS: dict[str, tuple[list[tuple[str | int, ...]], str]] = {
    "attack": ([("n_clubs",)], "vector[n_clubs]"),
    "defence": ([("n_clubs",)], "vector[n_clubs]"),
    "intercept": ([()], "real"),
    "home": ([(), ("n_clubs",)], "real or vector[n_clubs]"),
    "rho": ([()], "real"),
    "fixture_shift": ([("n_fixtures", 2)], "matrix[n_fixtures, 2]"),
    "log_lik": ([("n_matches",)], "vector[n_matches]"),
}
_REQUIRED = ("attack", "defence", "intercept")
_LONGEST_SUMMARISED = 6  # elements of a vector of coefficients


def prepare(inputs: Inputs) -> PreparedModel:
    assert inputs.stan_file
    file, declared = inputs.model, declarations(inputs.stan_file)
    for name in _REQUIRED:
        if name not in declared.outputs:
            raise InputError(
                f"{file} gives no `{name}`. Declare `{_OUTPUTS[name][1]} {name}` among its parameters, "
                "transformed parameters or generated quantities."
            )
    if not declared.parameters:
        raise InputError(f"{file} has no parameters, so there is nothing to sample.")
    played = [m for m in last_seasons(inputs.matches, inputs.season, inputs.stan_file.seasons) if m.played]
    fixtures, current = [match for match in inputs.season_matches if match.pending], forecast_clubs(inputs)
    offered = _offered(inputs, played, fixtures, (*current, *sorted(clubs_of(played) - set(current))))
    data = {
        name: offered[name] if name in offered else _column(file, name, kind, played, fixtures, offered)
        for name, kind in declared.data.items()
    }

    def read(draws: Draws) -> Posterior:
        for name in _OUTPUTS.keys() & draws.keys():
            shapes, declaration = _OUTPUTS[name]
            wanted = [tuple(offered.get(str(size), size) for size in shape) for shape in shapes]
            if (found := draws[name].shape[1:]) not in wanted:
                raise InputError(
                    f"{file}: `{name}` must be {declaration}, which here has the shape {list(wanted[-1])}, "
                    f"but its shape is {list(found)}."
                )
        numbers = {name: each for name, each in draws.items() if each.dtype == float}  # and no tuples
        return _posterior(numbers, declared.parameters, current, fixtures)

    settings = {"seasons": inputs.stan_file.seasons}
    return PreparedModel(data, played, read, None, Effort(warmup=1000, draws=1000), settings)


def _offered(
    inputs: Inputs, played: Sequence[Match], fixtures: Sequence[Match], clubs: Sequence[str]
) -> dict[str, Any]:
    """Returns the data that every league has. Stan counts clubs and seasons from 1."""
    seasons = sorted({inputs.season, *(match.season for match in played)})
    goals = np.array([match.score for match in played], int).reshape(-1, 2)
    found: dict[str, Any] = {
        "n_clubs": len(clubs),
        "n_matches": len(played),
        "n_seasons": len(seasons),
        "host_goals": goals[:, 0],
        "visitor_goals": goals[:, 1],
        "n_fixtures": len(fixtures),
        "season": [seasons.index(match.season) + 1 for match in played],
    }
    for prefix, matches in (("", played), ("fixture_", fixtures)):
        hosts, visitors, neutral = sides(matches, clubs)
        columns = {"host": hosts + 1, "visitor": visitors + 1, "neutral": 1 * neutral}
        found |= {prefix + name: column for name, column in columns.items()}
    if len(days := [match.day.toordinal() for match in played if match.day]) == len(played):
        today = inputs.today.toordinal() if inputs.today else next_match_day(inputs)
        found["days_ago"] = np.maximum(today - np.array(days, float), 0)
    return found


def _column(
    file: str,
    name: str,
    kind: str,
    played: Sequence[Match],
    fixtures: Sequence[Match],
    offered: Mapping[str, Any],
) -> list[float]:
    """Returns the column of the results, or of the fixtures, that the program declares as `name`."""
    if name == "days_ago":
        raise InputError(f"{file} declares `days_ago`, so every result needs a date.")
    matches, heading = (fixtures, name[8:]) if name.startswith("fixture_") else (played, name)
    cells = [_cells(match).get(heading.lower()) for match in matches]
    known = {each for match in (*played, *fixtures) for each in _cells(match)}
    if matches and heading.lower() not in known:
        raise InputError(
            f"{file} declares the data `{name}`, but the results have no such column. "
            f"It may declare: {', '.join([*offered, *sorted(known)])}."
        )
    values = []
    for match, cell in zip(matches, cells, strict=True):
        if cell is None or isinstance(cell, str) or (kind == "int" and cell % 1):
            raise InputError(
                f"{file} declares `{name}`, so {match.home} v {match.away} ({match.day or match.season}) "
                f"needs a {'whole ' * (kind == 'int')}number under `{heading}`, but has {cell or 'none'}."
            )
        values.append(int(cell) if kind == "int" else cell)
    return values


def _cells(match: Match) -> dict[str, float | str]:
    """Returns a match's further columns, each under its heading as Stan could spell it, in lower case."""
    found = {re.sub(r"\W+", "_", heading).strip("_").lower(): value for heading, value in match.extra}
    for name in ("shots", "shots_on_target", "xg"):
        found |= zip((f"home_{name}", f"away_{name}"), getattr(match, name) or (), strict=False)
    prices = zip(("home", "draw", "away", "over", "under"), match.odds or (), strict=False)
    return found | {f"odds_{name}": price for name, price in prices if price}


def _posterior(
    draws: Draws, parameters: Sequence[str], clubs: tuple[str, ...], fixtures: Sequence[Match]
) -> Posterior:
    """Reads the program's draws. `clubs` are the current season's, which come first in its data."""
    attack, defence = (draws[name][:, : len(clubs)] for name in ("attack", "defence"))
    home = draws.get("home", np.zeros(len(attack)))
    summarised: dict[str, Floats] = {name: values for name, values in draws.items() if values.ndim == 1}
    for name in draws.keys() & set(parameters) - _OUTPUTS.keys():
        if draws[name].ndim == 2 and draws[name].shape[1] <= min(_LONGEST_SUMMARISED, len(clubs) - 1):
            summarised |= {f"{name}[{place}]": values for place, values in enumerate(draws[name].T, 1)}
    watched = (name for name in draws if name in (*parameters, *_OUTPUTS) and name != "log_lik")
    sampled = {name: _to_measure(draws[name], name in parameters) for name in watched}
    shifts = draws["fixture_shift"].swapaxes(0, 1) if "fixture_shift" in draws else ()
    return Posterior(
        clubs,
        draws["intercept"],
        attack,
        defence,
        home[:, : len(clubs)] if home.ndim == 2 else np.tile(home[:, None], len(clubs)),
        rho=float(draws["rho"].mean()) if "rho" in draws else 0.0,
        club_home=home.ndim == 2,
        parameters={name: each for name, each in sorted(summarised.items()) if np.isfinite(each).all()},
        shifts=dict(zip((match.key for match in fixtures), shifts, strict=False)),
        from_stan={name: each for name, each in sampled.items() if each.size},
    )


def _to_measure(draws: Floats, is_parameter: bool) -> Floats:
    """Returns the elements of a variable that the gate should measure, each only once.

    It refuses one that never moves. That is right for a parameter, but not for a constant that is derived,
    or for the fixed corner of a matrix such as a Cholesky factor.
    """
    columns = draws.reshape(len(draws), -1)
    moves = np.ptp(columns, axis=0) != 0  # true of NaN too
    if (is_parameter and (draws.ndim < 3 or not moves.any())) or (draws.ndim < 3 and moves.all()):
        return draws
    return np.array(list({column.tobytes(): column for column in columns.T[moves]}.values())).T
