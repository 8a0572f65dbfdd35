"""The whole job on the providers' own files."""

import json
from datetime import date
from pathlib import Path

import pytest
import yaml

from pitchcast.api.files import results_from_files
from tests.support.feed_files import icalendar
from tests.support.feed_server import FeedServer
from tests.support.operator import at, rows_before

pytestmark = pytest.mark.slow

SHIPPED_CONFIG = Path(__file__).parents[2] / "config.yaml"


def test_the_last_round_of_eliteserien_2022_is_previewed_once(operator, data):
    text = operator.config_path.read_text().replace("name: League", "preset: eliteserien")
    operator.config_path.write_text(
        text.replace("results.csv", str(data / "football-data-co-uk/new/NOR.csv"))
    )
    first = operator.command("run", "--now", "2022-11-12T12:00Z")
    assert first.returncode == 0, first.stderr
    (preview,) = operator.posts()
    fixtures = preview.partition("\nSun 17:00\n")[2].partition("\n\n")[0]
    assert len(fixtures.splitlines()) == 8 and "Strømsgodset – Bodø/Glimt" in fixtures
    assert "Molde" in (operator.site / "eliteserien/report.md").read_text()

    again = operator.command("run", "--now", "2022-11-12T12:00Z")
    assert again.returncode == 0 and "nothing new to fit" in again.stderr
    assert len(operator.posts()) == 1 and operator.alerts() == []


@pytest.mark.parametrize("live_like", [False, True])
def test_the_shipped_config_publishes_both_leagues(operator, data, live_like):
    provider, today = data / "football-data-co-uk", date(2026, 4, 17)
    (norway,) = results_from_files([provider / "new/NOR.csv"])
    with FeedServer(provider, data / "openfootball/json") as server:
        coming = [match.as_fixture() for match in norway.matches if match.starts > at("2026-04-17T12:00")]
        server.files["/terminliste/subscribe"] = icalendar(coming)
        if live_like:
            server.files["/fixtures.csv"] = (provider / "fixtures_2026-04-17.csv").read_bytes()
            for name in ("/new/NOR.csv", "/mmz4281/2526/E0.csv"):
                server.files[name] = rows_before(provider / name[1:], today)
        config = yaml.safe_load(SHIPPED_CONFIG.read_text())
        config["history"] = False
        config["telegram"] = yaml.safe_load(operator.config_path.read_text())["telegram"]
        for competition in config["competitions"]:
            for source in competition["sources"]:
                source["base_url"] = server.url
        operator.config_path.write_text(yaml.safe_dump(config))
        assert operator.cycle("2026-04-17T12:00") == []

    for key, clubs in {"premier-league": 20, "eliteserien": 16}.items():
        forecast = json.loads((operator.site / key / "forecast.json").read_bytes())
        assert len(forecast["season"]) == clubs
        assert any(fixture["kickoff"].startswith("2026-04-18") for fixture in forecast["fixtures"])
    assert len(operator.telegram.chats["@forecasts"]) >= 2
    assert all(name in "".join(operator.posts()) for name in ("Premier League", "Eliteserien"))
    assert operator.alerts() == []
