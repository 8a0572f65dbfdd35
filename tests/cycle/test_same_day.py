"""The service with a same-day feed, on a fake clock. `benchmarks/same_day.py` runs whole seasons."""

import json
from datetime import date, timedelta

import pytest
import time_machine
from click.testing import CliRunner

from pitchcast.cli import doctor
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Match, Odds, visible_at
from pitchcast.store import forecasts
from pitchcast.store.database import open_database
from tests.support import feed_files
from tests.support.fake_telegram import CHANNEL, TOKEN, FakeTelegram
from tests.support.keyed_feeds import KEY, OddsApi
from tests.support.operator import at, files_in
from tests.support.same_day import SameDay

BOTH = simulate_league(date(2024, 3, 2), clubs=INVENTED_CLUBS[:6], seasons=2)
HISTORY, SEASON = BOTH[:30], [match._replace(odds=Odds(2.371, 3.417, 3.093)) for match in BOTH[30:]]
LEAGUE = """name: League
    season_starts: 1
    model: classic
    rules: {clubs: 6, meetings: 2}
    sources:
      - {type: openfootball, code: xx.1, base_url: URL}
      - {type: the-odds-api, code: soccer_a, base_url: URL}
"""


@pytest.fixture
def service(tmp_path):
    with OddsApi({"soccer_a": SEASON}) as server, FakeTelegram() as telegram:
        server.files["/2024/xx.1.json"] = feed_files.openfootball_json(HISTORY, "League")
        yield SameDay(tmp_path, server, telegram, LEAGUE)


@pytest.fixture
def examine(monkeypatch):
    monkeypatch.setattr(doctor, "_trial_fit", lambda: "Not tried.")

    def examine(folder, now):
        with time_machine.travel(at(now)):
            secrets = {"THE_ODDS_API_KEY": KEY, "TELEGRAM_BOT_TOKEN": TOKEN}
            return (
                CliRunner()
                .invoke(doctor.doctor, ["--config", str(folder / "config.yaml")], env=secrets)
                .stdout
            )

    return examine


def latest(service):
    with open_database(service.config.database) as db:
        return forecasts.load_forecast(db, forecasts.latest_entry(db, "league").id)


@pytest.mark.slow
def test_the_review_follows_the_last_result_and_downtime_is_told(service):
    service.supply([SEASON[0].as_fixture()], LEAGUE)
    server = service.server
    server.delays[SEASON[2].pairing] = timedelta(minutes=151)
    assert service.run(at("2025-02-28T12:00"), at("2025-03-03")) == []
    (delay,) = service.review_delays(lambda match: server.completed_at(SEASON[2])).values()
    assert 0 < delay <= 15 and service.alerts() == []
    assert server.spent["2025-03"] <= 16
    files = str(files_in(service.folder))
    assert "0123456789" not in files and "3.417" in files
    site = str(files_in(service.folder / "site"))
    assert "The Odds API" in site and not any(f"{end}3.417" in site for end in ',":>')

    service.run(at("2025-03-11T20:00"))  # Saturday's results are out of reach, and Sunday's is not
    alert, missed = service.alerts()
    assert "not posted" in missed and "Preview" in missed
    first = min(SEASON[3:5])
    assert f"results are missing: {first.home} v {first.away} on 2025-03-08 and 1 more" in alert


@pytest.mark.slow
def test_a_start_in_mid_season_gives_no_table_until_the_results_so_far_are_supplied(service, examine):
    service.server.now = at("2025-04-04T12:00")
    said = examine(service.folder, "2025-04-04T12:00")
    assert "FAILED League" in said and "no source has the results of 2025 so far" in said
    assert "quickest source of results is The Odds API" in said and "not offered as a feed" in said
    assert "Quota of the-odds-api: There are 497 credits left until 2025-05-01" in said

    service.run(at("2025-04-04T12:00"))
    assert latest(service).fixtures and not latest(service).table
    assert len(service.telegram.texts(CHANNEL)) == 1 and "{type: file, path: FILE}" in service.alerts()[0]

    so_far = [match for match in visible_at(SEASON, at("2025-04-04")) if match.decided]
    service.supply(so_far, LEAGUE)
    service.run(at("2025-04-04T13:00"))
    assert [row.played for row in latest(service).season] == [5] * 6
    assert service.alerts()[-1].startswith("Cleared")


def test_doctor_says_what_the_history_lacks_and_that_a_cup_has_no_current_source(tmp_path, examine, data):
    coming = Match("Sarpsborg FK", "Tromso", kickoff=at("2026-07-12T15:00"))
    with OddsApi({"soccer_norway_eliteserien": [coming]}, data / "openfootball/txt") as server:
        server.now = at("2026-07-10")
        history, same_day = (
            {"type": name, "base_url": server.url} for name in ("openfootball", "the-odds-api")
        )
        entries = [
            {"preset": "fa-cup", "sources": [history]},
            {"preset": "eliteserien", "sources": [history, same_day]},
        ]
        (tmp_path / "config.yaml").write_text(json.dumps({"competitions": entries}))
        server.files["/england/2025-26/facup.txt"] = None
        said = examine(tmp_path, "2026-07-10")
    assert "FAILED FA Cup" in said and "No source has any match after 2025-05-17" in said
    assert said.count("For results on the same day") == said.count("set API_FOOTBALL_KEY") == 1
    assert "Season 2025 lacks 196 of its 240 results" in said
