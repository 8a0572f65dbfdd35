import math

import numpy as np
import pytest

from pitchcast.domain.match import Odds, closing_chances, fair_chances, without_margin
from pitchcast.forecasting.backtest.scoring import calibration_bands, log_loss, paired_gap, rps


def test_rps_counts_a_draw_as_nearer_to_a_home_win_than_an_away_win_is():
    assert rps([[0.5, 0.3, 0.2]] * 3, [0, 1, 2]) == pytest.approx([0.145, 0.145, 0.445])
    assert rps([[1, 0, 0]] * 3, [0, 1, 2]) == pytest.approx([0, 0.5, 1])


def test_log_loss_reads_the_chance_of_what_happened():
    assert log_loss([[0.5, 0.3, 0.2]], [2]) == pytest.approx([math.log(5)])


def test_the_paired_error_ignores_what_two_forecasters_share():
    shared = np.array([0.1, 0.9, 0.3, 0.6])
    gap = paired_gap(shared + np.array([0.0, 0.02, 0.0, 0.02]), shared)
    assert gap == pytest.approx((0.01, 0.01 / math.sqrt(3)))


def test_no_matches_give_no_gap_and_no_bands():
    assert math.isnan(paired_gap(rps([], []), rps([], [])).mean)
    assert calibration_bands([], []) == []


def test_bands_set_chances_beside_rates():
    bands = calibration_bands([[0.65, 0.25, 0.1], [0.61, 0.29, 0.1], [1, 0, 0]], [0, 1, 0])
    assert [band.forecasts for band in bands] == [2, 2, 2, 2, 1]
    assert bands[3] == pytest.approx((0.6, 0.7, 2, 0.63, 0.5))


@pytest.mark.parametrize("power", [0.7, 0.93, 1.0, 1.05])
def test_the_power_method_undoes_a_margin(power):
    chances = [0.86, 0.1, 0.04]
    assert without_margin([chance**-power for chance in chances]) == pytest.approx(chances)


def test_only_the_closing_average_is_a_yardstick():
    odds = Odds(2.0, 3.4, 3.9)
    assert closing_chances(odds) == fair_chances(odds)
    assert closing_chances(odds._replace(closing=False)) is None
    assert closing_chances(odds._replace(market_average=False)) is None
    assert closing_chances(None) is None
