"""The goal rates that a match's prices imply.

A match is described by its *edge*, the log of the host's rate over the visitor's, and its *pace*, the
mean of the two log rates.
"""

from collections.abc import Sequence

import numpy as np

from pitchcast.domain.market import fair_chances, without_margin
from pitchcast.domain.match import Odds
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
    """Rows of home win, draw and away win chances, for rates that are known exactly."""
    host, visitor = _poisson(pace + edge / 2), _poisson(pace - edge / 2)
    win = (host[1:] * visitor.cumsum(axis=0)[:-1]).sum(axis=0)
    draw = (host * visitor).sum(axis=0)
    moved = rho * host[1] * visitor[1]
    return np.array([win + moved, draw - 2 * moved, 1 - win - draw + moved])


def implied_rates(prices: Sequence[Odds], rho: float) -> Floats:
    """Rows of edge, pace and rho.

    With an over/under price, that gives the goals and the draw's price gives rho. Without, rho is taken as
    given and the draw's price gives the goals.
    """
    win, draw, loss = np.array([fair_chances(odds) for odds in prices]).reshape(-1, 3).T
    under = np.array(
        [
            without_margin((odds.under, odds.over))[0] if odds.under and odds.over else np.nan
            for odds in prices
        ]
    )

    def misses(edge: Floats, pace: Floats) -> Floats:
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
        miss = misses(edge, pace)
        by_edge = (misses(edge + _NUDGE, pace) - miss) / _NUDGE
        by_pace = (misses(edge, pace + _NUDGE) - miss) / _NUDGE
        determinant = by_edge[0] * by_pace[1] - by_edge[1] * by_pace[0]
        edge_step = (miss[0] * by_pace[1] - miss[1] * by_pace[0]) / determinant
        pace_step = (miss[1] * by_edge[0] - miss[0] * by_edge[1]) / determinant
        edge = np.clip(edge - np.clip(edge_step, -0.5, 0.5), *_EDGE_RANGE)
        pace = np.clip(pace - np.clip(pace_step, -0.3, 0.3), *_PACE_RANGE)
    one_all = np.exp(2 * pace - 2 * np.exp(pace) * np.cosh(edge / 2))
    return np.array([edge, pace, rho - (draw - outcome_chances(edge, pace, rho)[1]) / (2 * one_all)])
