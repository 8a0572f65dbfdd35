"""Each league preset's own sources, with a server on loopback in place of every provider."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from pitchcast.config.presets.catalog import load_preset, preset_keys
from pitchcast.domain.invented_league import simulate_league
from pitchcast.domain.match import Match
from tests.support import feed_files
from tests.support.feed_server import FeedServer
from tests.support.merging import clubs_of, fixtures, on_loopback, respelt, scored

LEAGUES = [key for key in preset_keys() if load_preset(key).kind == "league"]
EXTRA_LEAGUES = {"AUT": "Bundesliga", "DNK": "Superliga", "SWZ": "Super League"}


def serve(server, preset, source, played, coming):
    season = coming[0].season
    if source.type == "wikipedia":
        return
    if source.type == "icalendar":
        server.files["/terminliste/subscribe"] = feed_files.icalendar(coming)
    elif "{season}" in source.code:
        zone = ZoneInfo(preset.timezone)
        lines = (
            f"{m.day:%a %b/%d %Y}\n  {m.kickoff.astimezone(zone):%H.%M} {m.home} v {m.away} "
            + "-".join(map(str, m.score or ()))
            for m in played + coming
        )
        content = "\n".join([f"= {preset.name} {season}", *lines, ""]).encode()
        server.files[f"/{source.code.format(season=season)}"] = content
    elif source.type == "openfootball":
        content = feed_files.openfootball_json(played + coming, preset.name, preset.timezone)
        server.files[f"/{season}/{source.code}.json"] = content
    elif source.type == "openligadb":
        content = feed_files.openligadb_json(played + coming, source.code)
        server.files[f"/getmatchdata/{source.code}/{season[:4]}"] = content
    elif source.code.isalpha():
        league = EXTRA_LEAGUES.get(source.code, preset.name)
        server.files[f"/new/{source.code}.csv"] = feed_files.extra_league_csv(played, preset.country, league)
        content = feed_files.extra_fixtures_csv(coming[:3], preset.country, league)
        server.files["/new_league_fixtures.csv"] = content
    else:
        server.files[f"/mmz4281/2526/{source.code}.csv"] = feed_files.main_league_csv(played, source.code)


@pytest.mark.parametrize("key", LEAGUES)
def test_a_preset_gets_results_and_fixtures_with_no_key(tmp_path, key):
    preset = load_preset(key)
    clubs = [club for club, others in preset.aliases.items() if others][:6]
    spring = preset.season_starts == 1
    matches = simulate_league(date(2025, 5, 3) if spring else date(2025, 12, 6), clubs=clubs)
    played, coming = matches[:12], fixtures(matches[12:])
    with FeedServer() as server:
        for number, source in enumerate(preset.sources):
            names = {club: preset.aliases[club][0] for club in clubs} if number else {}
            serve(server, preset, source, respelt(played, names), respelt(coming, names))
        service = on_loopback(key, server, tmp_path)
        ingested = service.receive(datetime.combine(coming[0].day, datetime.min.time(), UTC))
    assert (ingested.failures, ingested.results.disagreements) == ({}, ())
    assert clubs_of(ingested.results.matches) == set(clubs)
    expected = {(match.key, match.kickoff, match.score) for match in played + coming[:3]}
    assert {(match.key, match.kickoff, match.score) for match in ingested.results.matches} >= expected


def test_the_cup_presets_get_their_ties(tmp_path):
    tie = Match("Mainz", "Hamburger SV", date(2025, 8, 16), datetime(2025, 8, 16, 14, tzinfo=UTC), "2025-26")
    with FeedServer() as server:
        server.files["/getmatchdata/dfb/2025"] = feed_files.openligadb_json([scored(tie, 2, 1)], "dfb")
        server.files["/england/2025-26/facup.txt"] = (
            b"= English FA Cup 2025/26\n\nRound 1\nSat Nov/1 2025\n  15.00 Barnsley v York City 2-1 (1-0)\n"
        )
        for key in ("dfb-pokal", "fa-cup"):
            ingested = on_loopback(key, server, tmp_path).receive(datetime(2025, 12, 1, tzinfo=UTC))
            assert ingested.failures == {}
            assert [(match.season, match.score) for match in ingested.results.matches] == [
                ("2025-26", (2, 1))
            ]


@pytest.mark.parametrize(
    ("key", "address", "file", "ties"),
    [
        ("dfb-pokal", "/getmatchdata/dfb/2025", "openligadb/dfb_2025.json", 60),
        ("fa-cup", "/england/2024-25/facup.txt", "openfootball/txt/england/2024-25/facup.txt", 123),
    ],
)
def test_the_cup_presets_read_their_real_files(tmp_path, data, key, address, file, ties):
    with FeedServer() as server:
        server.files[address] = (data / file).read_bytes()
        ingested = on_loopback(key, server, tmp_path).receive(datetime(2026, 6, 1, tzinfo=UTC))
    assert (ingested.failures, len(ingested.results.matches)) == ({}, ties)


def test_the_real_file_of_spain_served_for_portugal_is_refused(tmp_path, data):
    spanish = (data / "football-data-co-uk/odd/9394_P1_holds_SP1.csv").read_bytes()
    with FeedServer() as server:
        server.files["/mmz4281/9394/P1.csv"] = spanish
        ingested = on_loopback("primeira-liga", server, tmp_path).receive(datetime(1994, 3, 1, tzinfo=UTC))
    assert ingested.results.matches == ()
    assert "wrong competition" in str(ingested.failures[f"{server.url}/mmz4281/9394/P1.csv"])
