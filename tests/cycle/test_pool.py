"""The pool in a cycle: fitted, gated and stored by itself, with the leagues that a cup brings in."""

import csv
from datetime import date

import pandas as pd
import pytest

from benchmarks.planted_faults import prices_swapped
from pitchcast.config.load import load_config
from pitchcast.config.presets.catalog import load_preset
from pitchcast.cycle.pool import for_ratings_only
from pitchcast.domain.errors import GateRefused, InputError
from pitchcast.domain.invented_league import simulate_league
from pitchcast.domain.match import Match
from pitchcast.models.pool import rate
from pitchcast.report.addresses import club_page
from pitchcast.store import forecasts, problems
from pitchcast.store.ratings import load_pools, load_ratings
from tests.support import feed_files
from tests.support.countries import AMATEURS, SECOND, TOP, league, ties
from tests.support.drifting import drifting_league
from tests.support.feed_server import FeedServer
from tests.support.operator import Operator

KEYS = ("top", "second", "third", "cup")
THIRD = AMATEURS[8:12]
CUP = ties([*zip(AMATEURS[:4], TOP[:4], strict=True), *zip(AMATEURS[4:8:2], AMATEURS[5:8:2], strict=True)])
CUP += ties(zip(THIRD[:2], SECOND[:2], strict=True))
CONFIG = """history: false
competitions:
  - {name: Cup, kind: cup, country: Northland, sources: [{type: file, path: cup.csv}]}
  - {name: Top, country: Northland, sources: [{type: file, path: top.csv}]}
  - {name: Second, country: Northland, tier: 2, sources: [{type: file, path: second.csv}]}
  - {name: Third, country: Northland, tier: 3, sources: [{type: file, path: third.csv}]}
"""


class Country(Operator):
    def __init__(self, folder):
        super().__init__(folder)
        self.config_path.write_text(CONFIG)
        self.matches = {
            key: league(key, 1, clubs).matches
            for key, clubs in {"top": TOP[:4], "second": SECOND[:4], "third": THIRD}.items()
        }
        self.matches["cup"] = CUP
        for key in KEYS:
            self.give(key, 0 if key == "cup" else 6)

    def give(self, key, results):
        matches = self.matches[key]
        known = [*matches[:results], *(match.as_fixture() for match in matches[results:])]
        (self.folder / f"{key}.csv").write_bytes(feed_files.own_csv(known))

    def made(self, moment):
        """What a cycle makes anew."""
        before = self._latest()
        self.errors = self.cycle(moment)
        return {key for key, id_ in self._latest().items() if before.get(key) != id_}

    def _latest(self):
        with self.store() as db:
            entries = {key: entry.id for key in KEYS if (entry := forecasts.latest_entry(db, key))}
            return entries | {"pool": [pool.id for pool in load_pools(db, KEYS)]}


@pytest.mark.slow
def test_a_league_is_refitted_for_its_own_results_and_the_pool_when_enough_is_new(tmp_path, monkeypatch):
    country = Country(tmp_path)
    assert country.made("2025-08-01") == {*KEYS, "pool"}
    page = (country.site / "ranking.html").read_text()
    assert page.index(">Top<") < page.index(">Second<") < page.index(">Third<")
    ranks = {row["name"]: row["rank"] for row in csv.DictReader((country.site / "ranking.csv").open())}
    assert all(ranks[club] for club in TOP[:4]) and [ranks[club] for club in AMATEURS[:8]] == [""] * 8
    assert all(club in page for club in ranks)
    assert "No favourite" in (country.site / "cup/index.html").read_text()
    assert "we know none of its results" in (country.site / club_page("cup", AMATEURS[0])).read_text()

    country.give("top", 7)
    assert country.made("2025-08-02") == {"top"}
    assert country.made("2025-08-03") == set()
    assert country.made("2025-08-05") == {"pool", "cup"}

    (tmp_path / "second.csv").write_text("not a table")
    country.give("cup", 8)
    assert country.made("2025-08-21") == {"pool", "cup"}
    assert [type(error) for error in country.errors] == [InputError]
    with country.store() as db:
        [pool] = load_pools(db, ["cup"])
        assert SECOND[0] in [club.name for club in load_ratings(db, pool).ranked]
        inputs = forecasts.load_inputs(db, forecasts.latest_entry(db, "cup").id)
        assert (inputs.divisions, len(inputs.ratings.clubs)) == ((), 16)

    def refuse(members):
        raise GateRefused("refused.", "The ratings of Cup")

    monkeypatch.setattr(rate, "rate_pool", refuse)
    country.give("second", 8)
    country.give("top", 8)
    assert country.made("2025-08-22") == {"top", "second"}
    assert [str(error) for error in country.errors] == ["The ratings of Cup: refused."]
    monkeypatch.undo()
    assert country.made("2025-08-23") == {"pool", "cup"}
    with country.store() as db:
        assert not [problem for problem in problems.load_problems(db) if problem.scope.startswith(":ratings")]


@pytest.mark.slow
def test_bad_prices_cost_the_prices_with_an_alert(tmp_path):
    operator, season = Operator(tmp_path), prices_swapped(drifting_league(3, seasons=1).matches[:120])
    rows = [(m.day, m.home, m.away, *m.score, *m.odds[:3]) for m in season]
    headings = ["date", "home", "away", "home_goals", "away_goals", "odds_home", "odds_draw", "odds_away"]
    pd.DataFrame(rows, columns=headings).to_csv(tmp_path / "results.csv", index=False)
    assert operator.cycle("2021-07-15") == []
    with operator.store() as db:
        assert "prices are left out of the forecast" in str(problems.load_problems(db, "league"))
    assert "left out</small>" in (operator.site / "league/model.html").read_text()


def brought_in(tmp_path, entries, live=True):
    (tmp_path / "config.yaml").write_text(f"competitions: [{entries}]")
    found = for_ratings_only(load_config(tmp_path / "config.yaml"), live)
    return {each.key: [(source.type, source.base_url) for source in each.sources] for each in found}


def test_a_cup_brings_in_leagues_from_open_providers_and_those_in_use(tmp_path):
    from_file, mirror = "sources: [{type: file, path: cup.csv}]", "http://127.0.0.1:9"
    english = ["premier-league", "championship", "league-one", "league-two"]
    keyless = [("openfootball", None), ("wikipedia", None)]
    assert brought_in(tmp_path, "{preset: fa-cup}") == dict.fromkeys(english, keyless)
    assert brought_in(tmp_path, f"{{preset: fa-cup, {from_file}}}", live=False) == {}
    assert list(brought_in(tmp_path, f"{{preset: norwegian-cup, {from_file}}}")) == [
        "eliteserien",
        "obos-ligaen",
    ]
    assert list(brought_in(tmp_path, "{preset: world-cup}, {preset: euro}")) == ["international"]

    league_too = f'{{preset: premier-league, sources: [{{type: football-data-co-uk, base_url: "{mirror}"}}]}}'
    found = brought_in(tmp_path, f"{{preset: fa-cup}}, {league_too}")
    assert found == {key: [("football-data-co-uk", mirror), *keyless] for key in english[1:]}


def test_the_operator_adds_to_them_or_turns_them_off(tmp_path):
    own = "{name: Fifth, tier: 5, country: England, sources: [{type: file, path: fifth.csv}]}"
    found = brought_in(tmp_path, f"{{preset: fa-cup, ratings_from: [{own}]}}")
    assert (len(found), found["fifth"]) == (5, [("file", None)])
    assert brought_in(tmp_path, "{preset: fa-cup, ratings_from: []}") == {}
    assert brought_in(tmp_path, "{preset: fa-cup, model: cup}") == {}
    with pytest.raises(InputError, match="There is no preset 'premier-leage'"):
        brought_in(tmp_path, "{preset: fa-cup, ratings_from: [premier-leage]}")


@pytest.mark.slow
def test_a_league_that_is_brought_in_rates_the_cup_and_is_not_published(tmp_path):
    clubs = list(load_preset("bundesliga").aliases)[:6]
    season = [m._replace(season="2025-26") for m in simulate_league(date(2025, 7, 5), clubs=clubs)[:15]]
    tie = Match(
        "SV Dorfkicker", clubs[0], date(2025, 8, 16), season[0].kickoff.replace(month=8, day=16), "2025-26"
    )
    operator = Operator(tmp_path)
    with FeedServer() as server:
        server.files["/getmatchdata/dfb/2025"] = feed_files.openligadb_json([tie], "dfb")
        server.files["/getmatchdata/bl1/2025"] = feed_files.openligadb_json(season, "bl1")
        source = f'{{type: openligadb, base_url: "{server.url}"}}'
        operator.config_path.write_text(
            f"history: false\ncompetitions: [{{preset: dfb-pokal, sources: [{source}]}}]"
        )
        assert operator.cycle("2025-08-14") == []  # though the other two leagues are not there
    with operator.store() as db:
        forecast = forecasts.load_forecast(db, forecasts.latest_entry(db, "dfb-pokal").id)
    assert forecast.model == "joint"
    assert forecast.fixtures[0].p_away > 0.55
    assert not (operator.site / "bundesliga").exists()
    assert clubs[1] in (operator.site / "ranking.html").read_text()
