"""The parts of a Forecast as DataFrames, as they stand or after a user's picks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd

from pitchcast.domain.errors import InputError
from pitchcast.domain.forecast import Fixture, Forecast, Team
from pitchcast.domain.frozen import Frozen
from pitchcast.domain.match import MARKET_COLUMNS, Odds, Score, market_chances
from pitchcast.domain.outlook import CupRow, SeasonRow
from pitchcast.models.posterior import Posterior
from pitchcast.report.text.percentages import percent
from pitchcast.simulate.goals import MOST_PICKED_GOALS, Pick

Result = str | tuple[int, int]
_OUTCOMES = ("home", "draw", "away")
_GOALS: list[object] = [*range(MOST_PICKED_GOALS + 1)]  # which 2.0 from a DataFrame is among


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
    """Returns the chances that `margins` lie above, on and below zero once `line` is added to them."""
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


@dataclass(frozen=True, repr=False, eq=False)
class WhatIf:
    """A WhatIf has the forecast's `table` and `cup`, with the picks played."""

    _document: Forecast

    @cached_property
    def table(self) -> pd.DataFrame:
        """A pick without a score shows as 1-0, 1-1 or 0-1. The chances allow for every margin."""
        return table(self._document)

    @cached_property
    def cup(self) -> pd.DataFrame:
        return cup(self._document)

    def __repr__(self) -> str:
        shown = self.table.filter(regex="^(team|group|played|points|win)$|^(zones|outcomes|reach)_")
        return shown.dropna(axis=1, how="all").to_string(index=False, float_format=percent, max_rows=64)


def read_pick(written: object, fixture: Fixture) -> Pick:
    match written:
        case str() if written.strip().lower() in _OUTCOMES:
            return Pick(_OUTCOMES.index(written.strip().lower()))
        case (Real() as home, Real() as away) if home in _GOALS and away in _GOALS:
            score = Score(_GOALS.index(home), _GOALS.index(away))
            return Pick(score.outcome, score)
        case (result, "home" | "away" as winner) if fixture.p_home_advances is not None:
            return read_pick(result, fixture)._replace(level=_OUTCOMES.index(winner))
    raise InputError(
        f'{written!r} is no result of {fixture.home} v {fixture.away}. Give "home", "draw", "away", '
        f"or a score such as (2, 1), with at most {MOST_PICKED_GOALS} goals a side."
    )
