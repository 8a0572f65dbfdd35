"""Seasons with random starts, downtime and dropped rows. A table is true, or it says what it lacks."""

import random
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import pytest

from pitchcast.config.load import load_config
from pitchcast.cycle.ingest import ingest
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import visible_at
from pitchcast.domain.rules import RuleBook
from pitchcast.forecasting import build
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.record.merge import merge_feeds
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.store.database import open_database
from tests.support import feed_files
from tests.support.keyed_feeds import KEY, OddsApi
from tests.support.merging import LEAGUE, feed
from tests.support.operator import at

CLUBS = INVENTED_CLUBS[:6]
HISTORY = simulate_league(date(2024, 3, 16), clubs=CLUBS)
OWN = "{type: file, path: own.csv}"
SOURCES = {
    "a rolling feed": "{type: the-odds-api, code: soccer_a, base_url: URL}",
    "a rolling file": "{type: file, path: listed.csv, rolling: true}",
    "a provider of whole seasons": "{type: openfootball, code: xx.1, base_url: URL}",
    "a file with fixtures": "{type: file, path: listed.csv}",
    "a file of results": "{type: file, path: listed.csv}",
}


@pytest.fixture(autouse=True)
def one_fit(monkeypatch):
    """Tables and proofs do not depend on the ratings, so the first real fit serves for every moment."""
    monkeypatch.setattr(build, "fit", cache_first(build.fit))
    monkeypatch.setattr(build, "model_checks", cache_first(build.model_checks))
    monkeypatch.setattr("pitchcast.simulate.outlook.whole.SEASONS", 4000)
    monkeypatch.setenv("THE_ODDS_API_KEY", KEY)


def cache_first(function):
    found = []
    return lambda *arguments: found[0] if found else found.append(function(*arguments)) or found[0]


def points(matches):
    table = Counter(dict.fromkeys(CLUBS, 0))
    for match in (match for match in matches if match.decided):
        table[match.home] += (3, 1, 0)[match.score.outcome]
        table[match.away] += (0, 1, 3)[match.score.outcome]
    return table


def a_season(rng, laps):
    """It opens up to a fortnight earlier or later than the last, and has a free weekend."""
    opening = date(2025, 3, 1) + timedelta(weeks=rng.randrange(5))
    first = simulate_league(opening, clubs=CLUBS, seed=rng.random())
    again = simulate_league(opening + timedelta(weeks=10), clubs=CLUBS, seed=rng.random())
    pause = opening + timedelta(weeks=rng.randrange(1, 9))
    moves = ((match, timedelta(weeks=match.day >= pause)) for match in (first + again)[: 15 * laps])
    return [m._replace(day=m.day + by, kickoff=m.kickoff + by, round="") for m, by in moves]


def listing(kind, season, now):
    known = visible_at(season, now)
    if kind == "a rolling file":
        return [match for match in known if -3 <= (match.kickoff - now).days < 9]
    return [match for match in known if match.decided or kind != "a file of results"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", SOURCES)
def test_a_table_is_true_or_says_what_it_lacks_and_what_is_settled_is_true(tmp_path, kind, seed):
    rng = random.Random(f"{kind}{seed}")
    laps = rng.choice((2, 3))
    season, rules = a_season(rng, laps), rng.choice(("{}", f"{{meetings: {laps}}}"))
    final, now = points(season), at(f"{season[0].day}T20:00") + timedelta(days=rng.randrange(-6, 40))
    # Most operators answer the first alert: with the results so far, or else with the opening match.
    so_far = [m for m in visible_at(season, now) if m.decided] or [season[0].as_fixture()]
    answers = "rolling" in kind and rng.random() < 0.8
    (tmp_path / "own.csv").write_bytes(feed_files.own_csv(HISTORY + so_far * answers))
    dropped, seen, tables = set(), set(), Counter()
    if kind in ("a provider of whole seasons", "a file with fixtures") and rules != "{}":
        dropped.add(rng.choice(season[:15]).key)  # never listed, but the format implies it

    with OddsApi({"soccer_a": season}) as server:
        source = SOURCES[kind].replace("URL", f'"{server.url}"')
        entry = (
            f"{{name: League, model: classic, season_starts: 1, rules: {rules}, sources: [{OWN}, {source}]}}"
        )
        (tmp_path / "config.yaml").write_text(f"competitions: [{entry}]")
        config = load_config(tmp_path / "config.yaml")
        while now < season[-1].ends + timedelta(days=7):
            rows = [match for match in listing(kind, season, now) if match.key not in dropped]
            server.now, seen = now, seen | {match.key for match in rows if match.decided}
            (tmp_path / "listed.csv").write_bytes(feed_files.own_csv(rows))
            server.files["/2025/xx.1.json"] = feed_files.openfootball_json(rows, "League")
            with open_database(config.database) as db:
                inputs = inputs_at(
                    ingest(db, config.competitions[0], Fetcher(config.downloads), now).results, now
                )
            truth = visible_at(season, now)
            if inputs.season == "2025":
                tables[inputs.wholeness.record] += 1
                if inputs.wholeness.record == "whole":
                    assert points(inputs.season_matches) == points(truth), now
                    assert sum(m.decided for m in inputs.season_matches) == sum(m.decided for m in truth), now
                if now.weekday() == 6 and now > season[18].ends:
                    check_what_is_settled(build.build_forecast(inputs, now), truth, final)
            if seen and rng.random() < 0.05:
                dropped.add(rng.choice(sorted(seen)))
            now += timedelta(
                days=rng.choice((4, 9, 22)) if rng.random() < 0.05 else 1 + (now.weekday() in (1, 3))
            )
    assert tables and ("unknown" not in tables or ("rolling" in kind and not answers))


def check_what_is_settled(forecast, truth, final):
    if forecast.record == "whole" and forecast.table:
        assert {row.team: row.points for row in forecast.table} == points(truth)
    assert not (forecast.record == "unknown" and forecast.table)
    for row in forecast.season:
        ahead, level = (
            sum(test(final[club], final[row.team]) for club in CLUBS) for test in (int.__gt__, int.__eq__)
        )
        places = set(range(ahead + 1, ahead + level + 1))
        for zone in forecast.zones:
            inside = set(range(zone.first, zone.last + 1))
            assert row.zones[zone.key] < 1 or places & inside
            assert row.zones[zone.key] > 0 or places - inside


def test_a_rolling_list_that_lacks_one_match_of_its_season_names_that_match_and_no_days():
    season = simulate_league(date(2025, 3, 1), clubs=CLUBS)
    league = LEAGUE.model_copy(update={"rules": RuleBook(meetings=2)})
    record = merge_feeds(league, [replace(feed(season[:7] + season[8:]), rolling=True)])
    found = inputs_at(record, at("2025-09-01")).wholeness
    assert [(match.home, match.away) for match in found.missing] == [season[7].pairing]
    assert (found.record, found.uncovered) == ("holes", ())


@pytest.mark.parametrize(("left_out", "missing"), [("Round 3", 3), ("Round 9", 0)])
def test_a_fixture_list_that_skips_a_past_round_lacks_its_matches(left_out, missing):
    season = simulate_league(date(2025, 3, 1), clubs=CLUBS)
    league = LEAGUE.model_copy(update={"rules": RuleBook(meetings=2)})
    record = merge_feeds(league, [feed(match for match in season if match.round != left_out)])
    found = inputs_at(record, at("2025-04-01")).wholeness
    expected = [match.pairing for match in season if match.round == left_out][:missing]
    assert sorted((match.home, match.away) for match in found.missing) == sorted(expected)
