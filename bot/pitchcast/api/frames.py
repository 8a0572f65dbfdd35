"""The parts of a Forecast as DataFrames."""

from collections.abc import Mapping, Sequence
from numbers import Real

import numpy as np
import pandas as pd

from pitchcast.domain.errors import InputError
from pitchcast.domain.forecast import Fixture, Forecast, Team
from pitchcast.domain.frozen import Frozen
from pitchcast.domain.match import MARKET_COLUMNS, Odds, market_chances
from pitchcast.domain.outlook import CupRow, SeasonRow
from pitchcast.models.posterior import Posterior


def fixtures(forecast: Forecast, odds: Mapping[str, Odds]) -> pd.DataFrame:
    rows = _flat(forecast.fixtures, Fixture).drop(columns="stakes", errors="ignore")  # left by those without
    market = pd.DataFrame([market_chances(odds.get(key)) for key in rows.key], columns=MARKET_COLUMNS)
    rows = rows.assign(kickoff=pd.to_datetime(rows.kickoff, utc=True)).astype({"p_home_advances": float})
    return _ordered(
        rows.join(market), "kickoff", "home", "away", "p_home", "p_draw", "p_away", *MARKET_COLUMNS[:3]
    )


def table(forecast: Forecast) -> pd.DataFrame:
    return (
        cup(forecast) if forecast.cup and not forecast.table else _ordered(_flat(forecast.table, SeasonRow))
    )


def cup(forecast: Forecast) -> pd.DataFrame:
    return _ordered(_flat(forecast.cup, CupRow))


def teams(forecast: Forecast) -> pd.DataFrame:
    rows = _flat(forecast.teams, Team)
    means = {effect: rows[f"{effect}_mean"] for effect in ("strength", "attack", "defence")}
    return _ordered(rows.assign(**means), "name", *means)


def history(posterior: Posterior) -> pd.DataFrame:
    rows = pd.concat((pd.DataFrame(past._asdict()) for past in posterior.history), ignore_index=True)
    rows = rows.assign(
        date=pd.to_datetime(rows.day),
        club=rows.clubs,
        attack=(rows.strength + rows["style"]) / 2,
        defence=(rows.strength - rows["style"]) / 2,
    )
    return rows[["date", "season", "club", "attack", "defence", "strength", "strength_sd"]]


def bet(margins: np.ndarray, chances: np.ndarray, line: float) -> "pd.Series[float]":
    """Return the chances that `margins` lie above, on and below zero once `line` is added to them."""
    if not isinstance(line, Real) or (4 * line) % 1:
        raise InputError(f"A line is a whole number of quarter goals, such as 2.5 or -0.75, not {line!r}.")
    halves = (line - 0.25, line + 0.25) if (2 * line) % 1 else (line,)  # a quarter line splits the stake
    shares = [[chances[np.sign(margins + half) == sign].sum() for sign in (1, 0, -1)] for half in halves]
    return pd.Series(np.mean(shares, axis=0), ["win", "push", "lose"])


def _flat(rows: Sequence[Frozen], row_type: type[Frozen]) -> pd.DataFrame:
    if not rows:
        return pd.DataFrame(columns=[*row_type.model_fields])
    return pd.json_normalize([row.model_dump() for row in rows], sep="_")


def _ordered(rows: pd.DataFrame, *first: str) -> pd.DataFrame:
    """Columns that hold lists go last."""
    lists = [name for name, column in rows.items() if any(isinstance(cell, tuple) for cell in column)]
    return rows[[*first, *rows.columns.drop([*first, *lists]), *lists]]
