from datetime import UTC, date, datetime, timedelta

import pytest

from pitchcast.domain.match import Score
from pitchcast.domain.moment import Call
from pitchcast.site.record import FEWEST_FOR_THE_MARKET, track_records

MARKET = (0.6, 0.2, 0.2)


def home_win(day, market=None, sealed=True, season="2025"):
    when, made_at = date(2025, 1, 1) + timedelta(days=day), datetime(2025, 1, 1, tzinfo=UTC)
    return Call(str(day), season, when, "A", "B", Score(1, 0), (0.5, 0.3, 0.2), market, 1, made_at, sealed)


def test_sealed_and_reconstructed_calls_are_never_mixed():
    sealed, reconstructed = track_records([home_win(0, sealed=False), home_win(1), home_win(2)])

    assert (sealed.sealed, sealed.overall.matches) == (True, 2)
    assert (reconstructed.sealed, reconstructed.overall.matches) == (False, 1)


def test_base_rates_know_only_earlier_days():
    (record,) = track_records([home_win(0, season="2024"), home_win(1)])

    assert record.seasons["2024"].base_rates.rps == pytest.approx((0.55**2 + 0.30**2) / 2)
    assert record.seasons["2025"].base_rates.rps == pytest.approx(((11 / 21) ** 2 + (6 / 21) ** 2) / 2)


def test_the_market_is_compared_on_the_matches_that_it_priced():
    (record,) = track_records([*(home_win(day, MARKET) for day in range(10)), home_win(10)])

    assert record.overall.market is None
    assert record.priced.matches == 10
    assert record.priced.market.rps == pytest.approx(0.1)
    assert record.priced.gap.mean == pytest.approx(0.145 - 0.1)


def test_a_few_prices_are_not_given_away_by_their_score():
    (record,) = track_records([home_win(day, MARKET) for day in range(FEWEST_FOR_THE_MARKET - 1)])

    assert (record.overall.market, record.overall.gap, record.priced) == (None, None, None)
