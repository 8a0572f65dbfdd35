"""A season's archive does not depend on when its results came, or on when the service ran."""

import pytest

from pitchcast.api.files import results_from_files
from pitchcast.forecasting.build import build_forecast
from tests.support.three_ways import assert_alike, play, schedules


@pytest.mark.slow
def test_eliteserien_2023_at_once_late_and_with_outages(data, tmp_path, monkeypatch):
    built = {}

    def build_once(inputs, now):
        """The same inputs give the same numbers, so the ways share the fits that they have in common."""
        key = inputs.model_dump_json()
        built[key] = built.get(key) or build_forecast(inputs, now)
        return built[key].model_copy(update={"as_of": now})

    monkeypatch.setattr("pitchcast.forecasting.build.build_forecast", build_once)
    monkeypatch.setattr("pitchcast.cycle.publisher.publish_site", lambda *_: None)
    (results,) = results_from_files([data / "football-data-co-uk/new/NOR.csv"])
    season = [match for match in results.matches if match.season == "2023" and not match.playoff]

    ways = [play(tmp_path / name, season, schedule) for name, schedule in schedules(season).items()]

    assert_alike(season, ways)
    reconstructed = [sum(forecast.reconstructed for _, forecast in way) for way in ways]
    assert reconstructed[0] == 0 < reconstructed[1] < reconstructed[2]
