"""Finds the goal rates that a match's prices imply.

A match is described by its *edge*, the log of the host's rate over the visitor's, and its *pace*, the
mean of the two log rates.
"""

from collections.abc import Sequence

import numpy as np

from pitchcast.domain.match import Odds, fair_chances, without_margin
from pitchcast.models.posterior import Floats

_GOALS = np.arange(16)
_LOG_FACTORIALS = np.cumsum(np.log(np.maximum(_GOALS, 1)))
_NEWTON_STEPS = 5
_NUDGE = 1e-5
# Beyond these a price is a misprint.
_PACE_RANGE = (-0.7, 1.2)
_EDGE_RANGE = (-4.0, 4.0)


def _poisson(log_rates: Floats) -> Floats:
    return np.asarray(np.exp(np.outer(_GOALS, log_rates) - np.exp(log_rates) - _LOG_FACTORIALS[:, None]))


def outcome_chances(edge: Floats, pace: Floats, rho: Floats | float) -> Floats:
    """Returns rows of the chances of a home win, a draw and an away win, with Dixon-Coles's `rho`."""
    host, visitor = _poisson(pace + edge / 2), _poisson(pace - edge / 2)
    win = (host[1:] * visitor.cumsum(axis=0)[:-1]).sum(axis=0)
    draw = (host * visitor).sum(axis=0)
    moved = rho * host[1] * visitor[1]
    return np.array([win + moved, draw - 2 * moved, 1 - win - draw + moved])


def implied_rates(prices: Sequence[Odds], rho: float) -> Floats:
    """Returns rows of the edge, the pace and the Dixon-Coles `rho` that give each match's prices.

    An over/under price gives the pace, and the draw's price then gives `rho`. Without one, `rho` is taken as
    given and the draw's price gives the pace. The equations are solved by Newton's method.
    """
    win, draw, loss = np.array([fair_chances(odds) for odds in prices]).reshape(-1, 3).T
    under = np.array(
        [
            without_margin((odds.under, odds.over))[0] if odds.under and odds.over else np.nan
            for odds in prices
        ]
    )

    def residuals(edge: Floats, pace: Floats) -> Floats:
        chances = outcome_chances(edge, pace, rho)
        total = 2 * np.exp(pace) * np.cosh(edge / 2)
        few_goals = np.exp(-total) * (1 + total + total**2 / 2)
        return np.array(
            [
                chances[0] - chances[2] - (win - loss),
                np.where(np.isnan(under), chances[1] - draw, few_goals - under),
            ]
        )

    edge, pace = 0.55 * np.log(win / loss), np.full(len(prices), 0.25)
    for _ in range(_NEWTON_STEPS):
        residual = residuals(edge, pace)
        by_edge = (residuals(edge + _NUDGE, pace) - residual) / _NUDGE
        by_pace = (residuals(edge, pace + _NUDGE) - residual) / _NUDGE
        determinant = by_edge[0] * by_pace[1] - by_edge[1] * by_pace[0]
        edge_step = (residual[0] * by_pace[1] - residual[1] * by_pace[0]) / determinant
        pace_step = (residual[1] * by_edge[0] - residual[0] * by_edge[1]) / determinant
        edge = np.clip(edge - np.clip(edge_step, -0.5, 0.5), *_EDGE_RANGE)
        pace = np.clip(pace - np.clip(pace_step, -0.3, 0.3), *_PACE_RANGE)
    one_all = np.exp(2 * pace - 2 * np.exp(pace) * np.cosh(edge / 2))
    return np.array([edge, pace, rho - (draw - outcome_chances(edge, pace, rho)[1]) / (2 * one_all)])
