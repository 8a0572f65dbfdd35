"""The parts of a Forecast as DataFrames, and its posterior as a Dataset."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from pitchcast.domain.forecast import Fixture, Forecast, Team
from pitchcast.domain.frozen import Frozen
from pitchcast.domain.market import MARKET_COLUMNS, market_chances
from pitchcast.domain.match import Odds
from pitchcast.domain.outlook import CupRow, SeasonRow
from pitchcast.models.posterior import Posterior

if TYPE_CHECKING:
    import xarray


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


def draws(posterior: Posterior, chains: int) -> "xarray.Dataset":
    import xarray

    named = posterior.shared | posterior.club_effects | {"strength": posterior.attack + posterior.defence}
    by_chain = {name: each.reshape(chains, -1, *each.shape[1:]).copy() for name, each in named.items()}
    return xarray.Dataset(
        {name: (("chain", "draw", "club")[: each.ndim], each) for name, each in by_chain.items()},
        {"chain": range(chains), "draw": range(len(posterior.attack) // chains), "club": [*posterior.clubs]},
    )


def _flat(rows: Sequence[Frozen], row_type: type[Frozen]) -> pd.DataFrame:
    if not rows:
        return pd.DataFrame(columns=[*row_type.model_fields])
    return pd.json_normalize([row.model_dump() for row in rows], sep="_")


def _ordered(rows: pd.DataFrame, *first: str) -> pd.DataFrame:
    """Columns that hold lists go last."""
    lists = [name for name, column in rows.items() if any(isinstance(cell, tuple) for cell in column)]
    return rows[[*first, *rows.columns.drop([*first, *lists]), *lists]]
