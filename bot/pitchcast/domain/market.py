"""What a bookmaker's prices say once the margin is taken out."""

import math
from collections.abc import Sequence
from operator import mul

from pitchcast.domain.match import Odds

MARKET_COLUMNS = ("market_home", "market_draw", "market_away", "market_over_2_5")

_NEWTON_STEPS = 50
_TOLERANCE = 1e-12


def without_margin(prices: Sequence[float]) -> list[float]:
    """Remove the margin by the power method, which raises each 1 / price to the power that sums to one.

    It takes most of the margin from the long shots, which is where bookmakers put it.
    """
    logs = [-math.log(price) for price in prices]
    power = 1.0
    for _ in range(_NEWTON_STEPS):
        chances = [math.exp(power * log) for log in logs]
        total = sum(chances)
        if abs(total - 1) < _TOLERANCE:
            break
        power -= (total - 1) / sum(map(mul, chances, logs))
    return [chance / total for chance in chances]


def fair_chances(odds: Odds) -> tuple[float, float, float]:
    """Return the market's chances of a home win, a draw and an away win."""
    home, draw, away = without_margin(odds[:3])
    return home, draw, away


def closing_chances(odds: Odds | None) -> tuple[float, float, float] | None:
    """Return the market's average chances at kick-off, which are the yardstick for forecasts."""
    return fair_chances(odds) if odds and odds.closing and odds.market_average else None


def market_chances(odds: Odds | None) -> dict[str, float]:
    """Return the market's chances by the names of their columns, with NaN where there is no price."""
    results = fair_chances(odds) if odds else [math.nan] * 3
    over = without_margin((odds.over, odds.under))[0] if odds and odds.over and odds.under else math.nan
    return dict(zip(MARKET_COLUMNS, (*results, over), strict=True))
