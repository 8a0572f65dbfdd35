"""Sums up the scores of a backtest, from a table with a row for each match."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pitchcast.forecasting.backtest.scoring import Scores, calibration_bands, log_loss, paired_gap, rps

ALL = "all"
GOAL_COLUMNS = ("expected_home_goals", "expected_away_goals", "p_over_2_5", "p_both_score")


def columns_of(forecaster: str) -> list[str]:
    """Names the three chances of `p` (ours), `base`, `market` (closing odds) or `against` (someone else)."""
    return [f"{forecaster}_{outcome}" for outcome in ("home", "draw", "away")]


def outcome_forecasts(rows: pd.DataFrame, forecaster: str = "p") -> tuple[Scores, NDArray[np.intp]]:
    margins = (rows.home_goals - rows.away_goals).to_numpy(np.intp)
    return rows[columns_of(forecaster)].to_numpy(float), 1 - np.sign(margins)


def on_the_same_matches(models: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    shared = reduce(pd.Index.intersection, (rows.index for rows in models))
    return [rows.loc[shared] for rows in models]


def summary_table(models: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Scores each model by league and season. Each model after the first is compared with the first."""
    return pd.DataFrame(
        names | summarise(rows.loc[part.index], part if rows is not models[0] else None)
        for names, part in _parts(models[0])
        for rows in models
    )


def summarise(rows: pd.DataFrame, rival: pd.DataFrame | None = None) -> dict[Any, Any]:
    """Scores some matches. A gap is our score less another's, and `_se` is its paired standard error."""
    ours, base, odds = (_scores(rows, forecaster) for forecaster in ("p", "base", "market"))
    theirs = ours * np.nan if rival is None else _scores(rival, "p")
    against = _scores(rows, "against") if "against_home" in rows else None
    bands = calibration_table(rows)
    missed = abs(bands.observed_rate - bands.mean_chance)
    goals = rows[["home_goals", "away_goals"]].to_numpy()
    went_over = goals.sum(axis=1) > 2.5
    over, odds_over = (rows.p_over_2_5 - went_over) ** 2, (rows.market_over_2_5 - went_over) ** 2

    def gap(name: str, scores: "pd.Series[float]", yardstick: "pd.Series[float]") -> dict[str, float]:
        return dict(zip((name, f"{name}_se"), paired_gap(scores, yardstick), strict=True))

    found: dict[Any, Any] = {
        "matches": len(rows),
        **ours.mean().to_dict(),
        "calibration_error": np.average(missed, weights=bands.forecasts),
        **base.mean().add_prefix("base_").to_dict(),
        **gap("base_gap", ours.rps, base.rps),
        "odds_matches": odds.rps.count(),
        **odds.mean().add_prefix("odds_").to_dict(),
        **gap("gap", ours.rps, odds.rps),
        **gap("log_loss_gap", ours.log_loss, odds.log_loss),
        "goals_rmse": np.mean((rows[list(GOAL_COLUMNS[:2])].to_numpy() - goals) ** 2) ** 0.5,
        "both_score_brier": ((rows.p_both_score - (goals.min(axis=1) > 0)) ** 2).mean(),
        "over_2_5_brier": over.mean(),
        "odds_over_2_5_matches": odds_over.count(),
        "odds_over_2_5_brier": odds_over.mean(),
        **gap("over_2_5_gap", over, odds_over),
        "model": bands.model[0],
        **gap("model_gap", ours.rps, theirs.rps),
        **gap("model_log_loss_gap", ours.log_loss, theirs.log_loss),
    }
    if against is not None:
        found["against_matches"] = against.rps.count()
        found["against_our_rps"] = ours.rps[against.rps.notna()].mean()
        found |= against.mean().add_prefix("against_").to_dict()
        found |= gap("against_gap", ours.rps, against.rps)
        found |= gap("against_log_loss_gap", ours.log_loss, against.log_loss)
    return found


def calibration_table(rows: pd.DataFrame) -> pd.DataFrame:
    model = "/".join(rows.model.unique())  # left to the default, a league and a cup have one each
    return pd.DataFrame(calibration_bands(*outcome_forecasts(rows))).assign(model=model)


def _scores(rows: pd.DataFrame, forecaster: str) -> pd.DataFrame:
    forecasts = outcome_forecasts(rows, forecaster)
    return pd.DataFrame({"rps": rps(*forecasts), "log_loss": log_loss(*forecasts)})


def _parts(rows: pd.DataFrame) -> Iterator[tuple[dict[str, object], pd.DataFrame]]:
    """Yields the rows of each season, then of each league and of all, wherever those hold several parts."""
    for league, of_league in rows.groupby("league", sort=False):
        for season, of_season in of_league.groupby("season", sort=False):
            yield {"league": league, "season": season}, of_season
        if of_league.season.nunique() > 1:
            yield {"league": league, "season": ALL}, of_league
    if rows.league.nunique() > 1:
        yield {"league": ALL, "season": ALL}, rows
