import math

import numpy as np
import pytest

from pitchcast.domain.match import Odds
from pitchcast.models.prices import implied_rates


def priced(home_rate, away_rate, rho):
    """Prices with a margin, summed score by score."""
    low = {(0, 0): -home_rate * away_rate, (0, 1): home_rate, (1, 0): away_rate, (1, 1): -1}
    chances = [0.0] * 5
    for home in range(25):
        for away in range(25):
            chance = math.exp(-home_rate - away_rate) * home_rate**home * away_rate**away
            chance *= (1 + rho * low.get((home, away), 0)) / math.factorial(home) / math.factorial(away)
            chances[0 if home > away else 1 if home == away else 2] += chance
            chances[3 if home + away > 2 else 4] += chance
    return Odds(*(chance**-0.94 for chance in chances))


@pytest.mark.parametrize(("home", "away"), [(1.5, 1.1), (0.7, 0.8), (3.6, 0.4), (0.5, 2.9), (2.4, 2.2)])
def test_prices_give_back_the_rates_that_made_them(home, away):
    truth = [math.log(home / away), math.log(home * away) / 2]
    with_total = implied_rates([priced(home, away, -0.15)], rho=-0.05)[:, 0]
    assert with_total == pytest.approx([*truth, -0.15], abs=1e-3)
    without = implied_rates([Odds(*priced(home, away, -0.05)[:3])], rho=-0.05)[:, 0]
    assert without == pytest.approx([*truth, -0.05], abs=1e-3)


@pytest.mark.parametrize(
    "odds",
    [
        Odds(1.001, 500, 1000),
        Odds(15, 1.1, 15),
        Odds(1.95, 900, 1.95),
        Odds(900, 1.05, 15),
        Odds(2, 3, 4, 1.001, 99),
    ],
)
def test_absurd_prices_give_finite_rates(odds):
    assert np.isfinite(implied_rates([odds], -0.09)).all()
