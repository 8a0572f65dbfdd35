"""A backtest as tables for a terminal."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from pitchcast.forecasting.backtest.walk import Walk
from pitchcast.report.tables.table import aligned

_SCORES = {
    "matches": "Matches",
    "rps": "RPS",
    "log_loss": "Log loss",
    "calibration_error": "Calibration",
    "base_rps": "Base RPS",
    "base_log_loss": "Base loss",
}
_ODDS = {
    "odds_matches": "With odds",
    "odds_rps": "Odds RPS",
    "odds_log_loss": "Odds loss",
    "gap": "RPS gap",
    "log_loss_gap": "Loss gap",
}
_GOALS = {"goals_rmse": "Goals error", "both_score_brier": "Both score", "over_2_5_brier": "Over 2.5"}
_GOALS_ODDS = {
    "odds_over_2_5_matches": "With odds",
    "odds_over_2_5_brier": "Odds over",
    "over_2_5_gap": "Over gap",
}
_MODELS = {"model_gap": "RPS gap", "model_log_loss_gap": "Loss gap"}
_AGAINST = {
    "against_matches": "Matches",
    "against_our_rps": "Our RPS",
    "against_rps": "Their RPS",
    "against_log_loss": "Their loss",
    "against_gap": "RPS gap",
    "against_log_loss_gap": "Loss gap",
}
_LEGEND = """\
Lower is better. Calibration: how far the observed rate lies from the forecast chance, over the bands below.
Base: the league's rates of home wins, draws and away wins so far."""
_ODDS_LEGEND = """\
Odds: the average closing odds. A gap is our score less theirs on those matches, ± its standard error."""
_GOALS_LEGEND = (
    "Goals error: the root mean squared error of each side's expected goals. The others are Brier scores."
)


def backtest_text(summary: pd.DataFrame, calibration: pd.DataFrame, walks: Sequence[Walk]) -> str:
    """`walks` has one for each model."""
    model = {"model": "Model"} if len(walks) > 1 else {}
    names = {"league": "League", "season": "Season"} | model
    odds = _ODDS if summary.odds_matches.any() else {}
    parts = [
        _table(summary, names, _SCORES | odds),
        f"{_LEGEND}\n{_ODDS_LEGEND if odds else 'No match has closing odds to compare with.'}",
        _table(summary, names, _GOALS | (_GOALS_ODDS if summary.odds_over_2_5_matches.any() else {})),
        _GOALS_LEGEND,
    ]
    if model:
        parts += [
            _table(summary.dropna(subset="model_gap"), names, _MODELS),
            f"Each model's score less {summary.model[0]}'s on the same matches, ± the standard error.",
        ]
    if "against_matches" in summary:
        parts += [
            _table(summary[summary.against_matches > 0], names, _AGAINST),
            "Our score less that of the --against forecasts, on their matches, ± the standard error.",
        ]
    bands = calibration.assign(
        band=[f"{low:.0%}-{high:.0%}" for low, high in zip(calibration.low, calibration.high, strict=True)],
        said=calibration.mean_chance.map("{:.1%}".format),
        happened=calibration.observed_rate.map("{:.1%}".format),
    )
    fits, at_once = sum(walk.fits for walk in walks), sum(walk.passed_at_once for walk in walks)
    refused = sum(len(walk.refusals) for walk in walks)
    parts += [
        _table(
            bands,
            model | {"band": "Chance"},
            {"forecasts": "Forecasts", "said": "Said", "happened": "Happened"},
        ),
        f"Fits: {fits:,}. Passed the gate at the first attempt: {at_once:,}; "
        f"on a retry: {fits - at_once - refused:,}; refused: {refused:,}.",
    ]
    return "\n\n".join(parts)


def _table(rows: pd.DataFrame, names: dict[str, str], figures: dict[str, str]) -> str:
    """Both are headings by column."""
    headings = names | figures
    cells = [[_cell(row, column) for column in headings] for row in rows.to_dict("records")]
    return "\n".join(aligned([list(headings.values()), *cells], len(names)))


def _cell(row: dict[Any, Any], column: str) -> str:
    value = row[column]
    if not isinstance(value, float):
        return f"{value:,}" if isinstance(value, int) else str(value)
    if math.isnan(value):
        return "-"
    return f"{value:+.4f} ±{_cell(row, f'{column}_se')}" if f"{column}_se" in row else f"{value:.4f}"
