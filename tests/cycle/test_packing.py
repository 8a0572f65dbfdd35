"""The store keeps every Forecast whole, and what their inputs share only once."""

from datetime import timedelta

import pytest

from pitchcast.forecasting.build import build_forecast
from pitchcast.store import forecasts
from pitchcast.store.database import open_database
from tests.support.forecasts import league_inputs
from tests.support.leagues import in_format
from tests.support.operator import at

NOW = at("2025-07-11")


@pytest.mark.slow
def test_forecasts_come_back_exactly_and_share_what_they_have_in_common(tmp_path):
    inputs = league_inputs()
    inputs = inputs.model_copy(update={"matches": in_format(inputs.matches, inputs.rules)})
    first = build_forecast(inputs, NOW).model_copy(update={"playable": None})
    moved = [
        fixture.model_copy(update={"p_home": 1 / 3, "p_draw": 0.25}) for fixture in first.fixtures[:0:-1]
    ]
    later = first.model_copy(update={"fixtures": tuple(moved), "as_of": NOW + timedelta(days=1)})
    without_a_field = first.model_copy(update={"timings": {}})
    stored = [(first, inputs), (later, inputs.model_copy(update={"seed": 2})), (without_a_field, inputs)]
    with open_database(tmp_path / "store") as db:
        pieces = []
        for forecast, seen in stored:
            entry = forecasts.save_forecast(db, forecast, seen, "", NOW, live=True)
            assert forecasts.load_forecast(db, entry.id).model_dump_json() == forecast.model_dump_json()
            assert forecasts.load_inputs(db, entry.id).model_dump_json() == seen.model_dump_json()
            pieces += db.execute("SELECT count(*) FROM pieces").fetchone()
    assert pieces[1:] == [pieces[0] + 1] * 2
