"""A league that has no preset, no key and no fixture list, from `init` to its reviews."""

import pytest
import yaml
from click.testing import CliRunner

from pitchcast.cli.init import init
from pitchcast.config.load import load_config
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import visible_at
from pitchcast.store.database import open_database
from pitchcast.store.forecasts import load_forecast, season_entries
from tests.support.fake_telegram import CHANNEL, FakeTelegram
from tests.support.operator import MATCHES, at
from tests.support.same_day import SameDay
from tests.support.wikipedia import Wikipedia, league_article

ZONES = "|result1=P|result5=PO|result6=R|text_P=[[Promotion]]|text_PO=Relegation play-offs|text_R=Relegation"


def initialised(folder, *arguments):
    path = folder / "config.yaml"
    printed = CliRunner().invoke(init, [*arguments, "-c", str(path)], catch_exceptions=False).output
    return load_config(path).competitions[0], printed


@pytest.mark.slow
def test_a_league_runs_on_its_article_alone(tmp_path):
    def edit(moment):
        wiki.edit(
            "2025 Forest League", league_article(visible_at(MATCHES, at(moment)), more=ZONES), at(moment)
        )

    with Wikipedia() as wiki, FakeTelegram() as telegram:
        for moment in ("2025-03-24T09:00", "2025-03-29T17:00"):
            edit(moment)
        league, printed = initialised(tmp_path, "2025 Forest League", "--base-url", wiki.url)
        assert "no previews" in printed
        assert (league.rules.clubs, league.rules.meetings) == (6, 2)
        zones = {zone.name: zone.first for zone in league.rules.zones}
        assert zones == {"Title": 1, "Promotion": 1, "Relegation play-off": 5, "Relegation": 6}

        (entry,) = yaml.safe_load((tmp_path / "config.yaml").read_text())["competitions"]
        service = SameDay(tmp_path, wiki, telegram, yaml.safe_dump(entry, default_flow_style=True, width=999))
        with (tmp_path / "config.yaml").open("a") as config:
            config.write("contact: håkon@example.org\n")
        service.config = load_config(tmp_path / "config.yaml")
        wiki.requests.clear()
        errors = service.run(at("2025-03-27T12:00"))
        assert "Arrows show" not in (tmp_path / "site/forest-league/index.html").read_text()
        errors += service.run(at("2025-03-29T16:40"), at("2025-03-29T18:59"))
        assert telegram.texts(CHANNEL) == []
        errors += service.run(at("2025-03-29T19:05"))
        (review,) = telegram.texts(CHANNEL)
        errors += service.run(at("2025-03-31T12:00"))
        assert (errors, service.alerts()) == ([], [])

    saturday = [match for match in MATCHES if match.day == at("2025-03-29T00:00").date()]
    assert all(match.home in review for match in saturday)
    assert all("kon@example.org" in request.headers["user-agent"] for request in wiki.requests)
    week = (tmp_path / "site/weeks/2025-03-31.md").read_text()
    assert [m.pairing for m in MATCHES if f"{m.home} – {m.away}" in week] == [m.pairing for m in saturday]
    page = (tmp_path / "site/forest-league/matches.html").read_text()
    assert "/wiki/2025_Forest_League" in page
    assert "creativecommons.org/licenses/by-sa/4.0" in page
    assert " Mar" not in page.partition('id="results"')[2].partition("</main>")[0] != ""


@pytest.mark.slow
def test_no_past_table_is_made_from_the_few_results_that_have_dates(tmp_path):
    now = at("2025-03-27T12:00")
    known = visible_at(MATCHES, now)
    entry = """name: League
    season_starts: 1
    model: classic
    rules: {clubs: 6, meetings: 2}
    sources:
      - {type: wikipedia, code: "{season} Forest League", base_url: URL}
"""
    with Wikipedia() as wiki, FakeTelegram() as telegram:
        wiki.edit("2025 Forest League", league_article(known), at("2025-03-26T09:00"))
        service = SameDay(tmp_path, wiki, telegram, entry)
        service.supply(known[9:], entry)  # the latest round's results, and the fixtures
        config = tmp_path / "config.yaml"
        config.write_text(config.read_text().replace("history: false", "contact: me@example.org"))
        service.config = load_config(config)
        assert service.run(now) == []
    with open_database(service.config.database) as db:
        made = [load_forecast(db, entry.id) for entry in season_entries(db, "league", "2025")]
    assert [sum(row.played for row in forecast.season) for forecast in made] == [24]


@pytest.mark.parametrize(
    ("file", "meetings", "zones", "split"),
    [
        ("super-lig-2026-27", 2, {"Champions League": (1, 2), "Relegation": (16, 18)}, []),
        ("danish-superliga-2024-25", 2, {"Europa League": (2, 2), "Relegation": (11, 12)}, [(1, 6), (7, 12)]),
        ("scottish-premiership-2025-26", 3, {"Relegation play-off": (11, 11)}, [(1, 6), (7, 12)]),
    ],
)
def test_init_proposes_a_real_articles_format(tmp_path, data, file, meetings, zones, split):
    with Wikipedia() as wiki:
        wiki.edit("2026–27 Other League", (data / f"wikipedia/{file}.wikitext").read_text())
        league, _ = initialised(tmp_path, "2026-27 Other League", "--base-url", wiki.url)
    assert (league.sources[0].code, league.season_starts) == ("{season} Other League", 7)
    assert league.rules.meetings == meetings
    assert {zone.name: (zone.first, zone.last) for zone in league.rules.zones}.items() >= zones.items()
    assert [places for stage in league.rules.stages for places in stage.split.values()] == split


@pytest.mark.parametrize(
    ("texts", "split"),
    [
        (["Europa League and Champions' play-offs", "Champions' play-offs", "Relegation Play-Outs"], True),
        (["Championship play-offs", "Relegation play-offs", "Relegation"], False),
    ],
)
def test_play_offs_that_reach_from_the_top_to_the_bottom_are_a_split(tmp_path, texts, split):
    zones = "".join(f"|result{n + 1}=Z{n // 2}|text_Z{n // 2}=To the {texts[n // 2]}" for n in range(6))
    with Wikipedia() as wiki:
        wiki.edit("2025 Forest League", league_article(MATCHES, more=zones))
        league, _ = initialised(tmp_path, "2025 Forest League", "--base-url", wiki.url)
    assert [list(stage.split.values()) for stage in league.rules.stages] == [[(1, 4), (5, 6)]] * split


def test_init_writes_nothing_for_a_title_that_is_not_there(tmp_path):
    with Wikipedia() as wiki, pytest.raises(InputError, match="has no article '2026 Nowhere'"):
        initialised(tmp_path, "2026 Nowhere", "--base-url", wiki.url)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "types", "said"),
    [
        ("2025–26 La Liga", ["openfootball", "wikipedia"], "no previews unless"),
        ("norwegian-cup", ["wikipedia"], "CC BY-SA"),
        ("mls", ["the-odds-api"], "only match forecasts"),
    ],
)
def test_init_says_what_a_preset_cannot_give_and_names_no_file(tmp_path, name, types, said):
    competition, printed = initialised(tmp_path, "--publish", name)
    assert [source.type for source in competition.sources] == types
    assert said in printed
    assert ".csv" not in printed + (tmp_path / "config.yaml").read_text()
