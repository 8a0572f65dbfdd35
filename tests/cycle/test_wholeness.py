"""No table is published that may be wrong without saying so, and nothing is settled on a guess."""

from datetime import date, timedelta

import pytest

from pitchcast.api.files import results_from_files
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Score, visible_at
from pitchcast.store import forecasts, problems
from pitchcast.store.database import open_database
from tests.support import feed_files
from tests.support.fake_telegram import CHANNEL, FakeTelegram
from tests.support.keyed_feeds import OddsApi
from tests.support.operator import MATCHES, at
from tests.support.same_day import SameDay

pytestmark = pytest.mark.slow

BOTH = simulate_league(date(2024, 3, 2), clubs=INVENTED_CLUBS[:6], seasons=2)
HISTORY, SEASON = BOTH[:30], BOTH[30:]  # the season opens on Saturday 1 March 2025
ON_THE_ODDS_API = """name: League
    season_starts: 1
    model: classic
    rules: {clubs: 6, meetings: 2}
    sources:
      - {type: openfootball, code: xx.1, base_url: URL}
      - {type: the-odds-api, code: soccer_a, base_url: URL}
"""
LEADER = INVENTED_CLUBS[0]


@pytest.fixture(autouse=True)
def few_simulations(monkeypatch):
    monkeypatch.setattr("pitchcast.simulate.outlook.whole.SEASONS", 4000)


@pytest.fixture
def service(tmp_path):
    with OddsApi({"soccer_a": SEASON}) as server, FakeTelegram() as telegram:
        server.files["/2024/xx.1.json"] = feed_files.openfootball_json(HISTORY, "League")
        yield SameDay(tmp_path, server, telegram, ON_THE_ODDS_API)


def latest(folder, key="league"):
    with open_database(folder / "data/pitchcast.sqlite") as db:
        return forecasts.load_forecast(db, forecasts.latest_entry(db, key).id)


def open_problems(folder):
    with open_database(folder / "data/pitchcast.sqlite") as db:
        return " ".join(problem.message for problem in problems.load_problems(db))


def about(alerts, words):
    return [alert for alert in alerts if words in alert]


def supply(service, matches):
    service.supply(
        dict.fromkeys([SEASON[0].as_fixture()] * (SEASON[0] not in matches) + matches), ON_THE_ODDS_API
    )


def pages_with(site, words):
    files = (path for path in site.rglob("*") if path.suffix in (".html", ".md", ".csv"))
    return {str(path.relative_to(site)) for path in files if words in path.read_text()}


def a_runaway(matches):
    """The leader wins every match, and the rest are drawn."""
    return [m._replace(score=Score(int(m.home == LEADER), int(m.away == LEADER))) for m in matches]


@pytest.mark.parametrize(
    ("first_run", "has_history"), [("2025-04-06T18:00", False), ("2025-03-06T12:00", True)]
)
def test_a_start_in_mid_season_on_a_rolling_feed_gives_match_forecasts_only(service, first_run, has_history):
    if not has_history:
        service.configure(
            ON_THE_ODDS_API.replace("      - {type: openfootball, code: xx.1, base_url: URL}\n", "")
        )
    service.run(at(first_run))
    forecast = latest(service.folder)
    assert forecast.record == "unknown" and forecast.fixtures and not forecast.table
    assert not about(service.telegram.texts(CHANNEL), "predicted table")
    assert about(service.alerts(), "no source has the results of 2025 so far. Put the results in a file")

    so_far = [match for match in visible_at(SEASON, at(first_run)) if match.decided]
    supply(service, so_far)
    service.run(at(first_run) + timedelta(hours=1))
    forecast = latest(service.folder)
    assert forecast.record == "whole" and sum(row.played for row in forecast.season) == 2 * len(so_far)
    assert open_problems(service.folder) == ""


@pytest.mark.parametrize(
    ("preset", "sport", "file", "first_run"),
    [
        ("mls", "soccer_usa_mls", "new/USA.csv", "2025-04-17T12:00"),
        ("premier-league", "soccer_epl", "mmz4281/2425/E0.csv", "2024-08-29T12:00"),
    ],
)
def test_a_preset_that_starts_in_a_real_season_gives_no_table(tmp_path, data, preset, sport, file, first_run):
    folder, history = data / "football-data-co-uk", "mmz4281/2324/E0.csv"
    (record,) = results_from_files([folder / file])
    sources = "{type: the-odds-api, base_url: URL}"
    sources += ", {type: football-data-co-uk, base_url: URL}" * (preset != "mls")
    with OddsApi({sport: [m for m in record.matches if m.kickoff]}) as server, FakeTelegram() as telegram:
        server.files[f"/{history}"] = (folder / history).read_bytes()
        service = SameDay(tmp_path, server, telegram, f"{{preset: {preset}, sources: [{sources}]}}")
        service.run(at(first_run))
    forecast = latest(tmp_path, preset)
    assert forecast.record == "unknown" and forecast.fixtures and not forecast.table
    assert not about(telegram.texts(CHANNEL), "predicted table")
    assert about(service.alerts(), "there is no table, since no source has the results of")


def test_a_stretch_that_no_source_covered_is_named_until_its_results_are_supplied(service):
    supply(service, [])
    service.run(at("2025-02-28T12:00"))
    service.run(at("2025-03-03T12:00"))  # which lists the next round and the Saturday after it
    service.run(at("2025-03-27T12:00"))
    assert [match.day.day for match in latest(service.folder).missing] == [8, 8, 9]

    supply(service, SEASON[3:6])
    service.run(at("2025-03-27T13:00"))
    assert latest(service.folder).record == "holes" and not latest(service.folder).missing
    assert "no source covers the matches from 2025-03-10 to 2025-03-24" in open_problems(service.folder)
    assert "league/index.html" in pages_with(service.folder / "site", "Any matches of 10")
    assert not about(service.alerts(), "Cleared: League: results")

    supply(service, SEASON[3:12])
    service.run(at("2025-03-27T14:00"))
    assert latest(service.folder).record == "whole" and about(service.alerts(), "Cleared: League: no source")


def test_whatever_shows_chances_says_which_results_were_lost_and_the_alert_stands(service):
    supply(service, [])
    service.run(at("2025-02-28T12:00"))
    service.run(at("2025-03-04T20:00"))  # Saturday's two results are out of reach
    service.run(at("2025-03-07T12:00"))
    service.run(at("2025-03-09T18:00"))
    first, second = sorted(SEASON[:2])
    lacks = f"Missing results: {first.home} – {first.away} and {second.home} – {second.away}."
    posts = service.telegram.texts(CHANNEL)
    assert "Missing" not in posts[0] and "how it went" in posts[-1] and lacks in posts[-1]
    site = service.folder / "site"
    marked = pages_with(site, lacks)
    assert marked >= {"index.html", "league/index.html", "league/what-if.html", "league/table.csv"}

    service.run(at("2025-03-18T20:00"))
    assert len(latest(service.folder).missing) == 4
    assert len(about(service.alerts(), "results are missing")) == 2 and not about(
        service.alerts(), "Cleared: L"
    )

    supply(service, SEASON[:9])
    service.run(at("2025-03-18T21:00"))
    assert about(service.alerts(), "Cleared: League: results are missing")
    assert all("/rounds/" in path or "share" in path for path in pages_with(site, "Missing result"))


def test_a_result_that_is_late_marks_the_forecast_without_a_refit(operator, monkeypatch):
    operator.configure(competition="model: classic")
    operator.write_results(MATCHES, known_at="2025-03-28")
    operator.cycle("2025-03-28T12:00")
    before = latest(operator.folder)
    monkeypatch.setattr("pitchcast.forecasting.build.build_forecast", None)
    assert operator.cycle("2025-03-29T18:00") == []
    after = latest(operator.folder)
    assert (before.record, after.record, len(after.missing)) == ("whole", "holes", 2)
    assert after.season == before.season and operator.alerts() == []


def test_the_predicted_table_waits_for_the_seasons_before(operator):
    seasons = simulate_league(date(2023, 3, 4), clubs=INVENTED_CLUBS[:6], seasons=3)
    operator.write_results([*visible_at(seasons[:30], at("2023-03-20")), *seasons[60:]])
    operator.cycle("2025-02-25T12:00")
    assert operator.posts() == []
    (alert,) = operator.alerts()
    assert "Season 2023 lacks 21 of its 30 results. No source has the season of 2024." in alert

    operator.write_results(seasons)
    operator.cycle("2025-02-25T13:00")
    assert about(operator.posts(), "our predicted table")


def test_results_alone_settle_nothing_and_the_operator_is_asked_once_for_the_meetings(operator):
    third_lap = [
        m._replace(day=m.day + timedelta(70), kickoff=m.kickoff + timedelta(70)) for m in MATCHES[:15]
    ]
    season = a_runaway([match._replace(round="") for match in MATCHES + third_lap])
    operator.configure(competition="model: classic")

    def play(results, moment):
        operator.write_results(season[:results])
        assert operator.cycle(moment) == []

    play(27, "2025-04-28T06:00")
    play(30, "2025-05-04T18:00")
    assert about(operator.posts(), "how it went") and not pages_with(operator.site, "The season is over")
    assert max(chance for row in latest(operator.folder).season for chance in row.zones.values()) < 1
    play(33, "2025-05-11T18:00")
    assert not about(operator.posts(), "champions") and not about(operator.posts(), "looking back")
    assert len(about(operator.alerts(), "rules: {meetings: 2}")) == 1

    operator.configure(competition="model: classic\n    rules: {meetings: 3}")
    play(45, "2025-06-08T18:00")
    assert about(operator.posts(), f"{LEADER} are the 2025 champions")


@pytest.mark.parametrize("cause", ["a third lap", "a corrected score"])
def test_a_post_that_called_the_title_settled_too_early_is_edited(operator, cause):
    season = a_runaway(MATCHES)
    operator.configure(competition="model: classic\n    rules: {meetings: 2}")
    operator.write_results(season)
    eve, crowned = ("2025-05-02", "2025-05-04") if cause == "a third lap" else ("2025-04-04", "2025-04-06")
    operator.cycle(f"{eve}T12:00")
    operator.cycle(f"{crowned}T18:00")
    assert about(operator.posts(), "champions!")
    posted = len(operator.posts())

    if cause == "a third lap":
        operator.configure(competition="model: classic\n    rules: {meetings: 6}")
    else:
        operator.write_results([season[0]._replace(score=Score(0, 1)), *season[1:]])
    operator.cycle(f"{crowned}T19:00")
    assert len(operator.posts()) == posted and not about(operator.posts(), "champions!")
    assert about(operator.posts(), "called something settled too early")
    assert bool(about(operator.posts(), "The season is not over")) == (cause == "a third lap")


def test_a_preview_that_called_the_title_settled_too_early_is_edited(operator):
    def with_deductions(clubs):
        rulings = ", ".join(f"{{club: {club}, date: 2025-04-02, points: 10}}" for club in clubs)
        operator.configure(competition=f"model: classic\n    rules: {{meetings: 2, deductions: [{rulings}]}}")

    operator.write_results(a_runaway(MATCHES))
    with_deductions(INVENTED_CLUBS[1:6])
    for moment in ("2025-03-28T12:00", "2025-03-30T18:00", "2025-04-04T12:00"):
        operator.cycle(moment)
    *earlier, preview = operator.posts()
    assert "champions!" in preview and not about(earlier, "champions!")

    with_deductions([])
    operator.cycle("2025-04-04T13:00")

    assert operator.posts()[:-1] == earlier
    assert "champions!" not in operator.posts()[-1]
    assert "called something settled too early" in operator.posts()[-1]


def test_a_play_off_that_no_feed_lists_is_still_to_come_and_later_a_missing_result(operator):
    play_off = "{name: Play-off, decides: relegated, rounds: [{name: Play-off, ties: [5 v guest]}]}"
    zones = "{Title: 1, Relegation play-off: 5, Relegation: 6}"
    operator.configure(competition=f"model: classic\n    rules: {{zones: {zones}, stages: [{play_off}]}}")
    operator.cycle("2025-05-05T12:00")
    assert latest(operator.folder).record == "whole" and operator.alerts() == []
    assert not pages_with(operator.site, "The season is over")

    operator.cycle("2025-06-03T12:00")
    (missing,) = latest(operator.folder).missing
    assert latest(operator.folder).season[4].team in (missing.home, missing.away)
    assert about(operator.alerts(), "results are missing: the play-off")
    assert "league/index.html" in pages_with(operator.site, "Missing result: Play-off.")
    listed = operator.command("missing", "--now", "2025-06-03T13:00").stdout
    assert listed.splitlines()[1:] == [f"2025,Play-off,,{missing.home},{missing.away},"]

    filled = f"2025,Play-off,2025-05-20,{missing.home or 'Guests'},{missing.away or 'Guests'},2-0"
    (operator.folder / "missing.csv").write_text(f"{listed.splitlines()[0]}\n{filled}\n", encoding="utf-8")
    config = operator.config_path.read_text().replace("csv}", "csv}, {type: file, path: missing.csv}")
    operator.config_path.write_text(config)
    operator.cycle("2025-06-03T14:00")
    assert latest(operator.folder).record == "whole" and pages_with(operator.site, "The season is over")


def test_the_clubs_that_a_league_phase_lacks_a_match_of_are_named(operator):
    final = "{decides: champion, rounds: [{name: Final, ties: [1 v 2]}]}"
    operator.configure(competition=f"kind: cup\n    rules: {{clubs: 6, stages: [{{matches: 4}}, {final}]}}")
    absent, *others = reversed(MATCHES[:12])
    operator.write_results(others[::-1])
    operator.cycle("2025-03-24T05:00")
    assert latest(operator.folder).short_clubs == tuple(sorted(absent.pairing))
    assert about(
        operator.alerts(), f"short of a match, which no source lists: {', '.join(sorted(absent.pairing))}"
    )
