"""Seasons with random starts, downtime, late feeds and dropped rows. A table is true, or marked."""

import random
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import pytest

from pitchcast.config.presets.catalog import load_preset
from pitchcast.cycle.ingest import ingest
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import visible_at
from pitchcast.domain.rules import RuleBook
from pitchcast.forecasting import build
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.record.merge import merge_feeds
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.store import forecasts
from pitchcast.store.database import open_database
from tests.support import feed_files
from tests.support.cups import played_cup
from tests.support.fake_telegram import FakeTelegram
from tests.support.keyed_feeds import KEY, OddsApi
from tests.support.merging import CO_UK, LEAGUE, feed, fixtures, moved
from tests.support.operator import at
from tests.support.same_day import SameDay
from tests.support.wikipedia import Wikipedia, league_article

CLUBS = INVENTED_CLUBS[:6]
HISTORY = simulate_league(date(2024, 3, 16), clubs=CLUBS)
FILE = "{type: file, path: listed.csv}"
ROLLING = "{type: the-odds-api, code: soccer_a, base_url: URL}"
PROVIDER = "{type: openfootball, code: xx.1, base_url: URL}"
ARTICLE = '{type: wikipedia, code: "{season} League", base_url: WIKI}'
SOURCES = {
    "a rolling feed": ROLLING,
    "a rolling file": "{type: file, path: listed.csv, rolling: true}",
    "a provider of whole seasons": PROVIDER,
    "a file with fixtures": FILE,
    "a file of results": FILE,
    "an article": ARTICLE,
    "a provider of results, and a quicker feed": f"{PROVIDER}, {ROLLING}",
    "an article, and a quicker feed": f"{ARTICLE}, {ROLLING}",
}


def points(matches):
    table = Counter(dict.fromkeys(CLUBS, 0))
    for match in (match for match in matches if match.decided):
        table[match.home] += (3, 1, 0)[match.score.outcome]
        table[match.away] += (0, 1, 3)[match.score.outcome]
    return table


class RandomSeason:
    """It opens up to a fortnight earlier or later than the last, and has a free weekend."""

    def __init__(self, kind, seed):
        self.kind, self.rng = kind, (rng := random.Random(f"{kind}{seed}"))
        laps, opening = rng.choice((2, 3)), date(2025, 3, 1) + timedelta(weeks=rng.randrange(5))
        first = simulate_league(opening, clubs=CLUBS, seed=rng.random())
        again = simulate_league(opening + timedelta(weeks=10), clubs=CLUBS, seed=rng.random())
        pause = opening + timedelta(weeks=rng.randrange(1, 9))
        moves = ((match, timedelta(weeks=match.day >= pause)) for match in (first + again)[: 15 * laps])
        self.matches = [m._replace(day=m.day + by, kickoff=m.kickoff + by, round="") for m, by in moves]
        self.rules = rng.choice(("{}", f"{{meetings: {laps}}}"))
        # Most operators answer the first alert: with the results so far, or else with the opening match.
        self.answers = "rolling" in kind and rng.random() < 0.8

    def moments(self, folder, usual_gap):
        """Yields the service and the time of each cycle, with the sources as they then stand."""
        rng, season, kind = self.rng, self.matches, self.kind
        now = at(f"{season[0].day}T20:00") + timedelta(days=rng.randrange(-6, 40))
        so_far = [m for m in visible_at(season, now) if m.decided] or [season[0].as_fixture()]
        (folder / "own.csv").write_bytes(feed_files.own_csv(HISTORY + so_far * self.answers))
        dropped, seen, updated = set(), set(), now - timedelta(days=rng.randrange(16))
        if kind in ("a provider of whole seasons", "a file with fixtures") and self.rules != "{}":
            dropped.add(rng.choice(season[:15]).key)  # never listed, but the format implies it

        with OddsApi({"soccer_a": season}) as server, Wikipedia() as wiki, FakeTelegram() as telegram:
            sources = "{type: file, path: own.csv}, " + SOURCES[kind].replace("WIKI", f'"{wiki.url}"')
            entry = f"name: League, model: classic, season_starts: 1, rules: {self.rules}"
            service = SameDay(folder, server, telegram, f"{{{entry}, sources: [{sources}]}}")
            while now < season[-1].ends + timedelta(days=7):
                rows = [match for match in self._listed(now, updated) if match.key not in dropped]
                server.now = wiki.now = now
                (folder / "listed.csv").write_bytes(feed_files.own_csv(rows))
                server.files["/2025/xx.1.json"] = feed_files.openfootball_json(rows, "League")
                if updated not in seen:
                    wiki.edit("2025 League", league_article(visible_at(season, updated)), updated)
                seen.add(updated)
                yield service, now
                if rng.random() < 0.05 and (results := [match.key for match in rows if match.decided]):
                    dropped.add(rng.choice(results))
                now += timedelta(days=rng.choice((4, 9, 22)) if rng.random() < 0.05 else usual_gap(now))
                if rng.random() < 0.3:  # or else the source is late, and its results then come in a lump
                    updated = now - timedelta(hours=2.5)

    def _listed(self, now, updated):
        if self.kind == "a rolling file":
            return [match for match in visible_at(self.matches, now) if -3 <= (match.kickoff - now).days < 9]
        return [m for m in visible_at(self.matches, updated) if m.decided or "of results" not in self.kind]

    def truth(self, now, results):
        """A source that lists no coming dates may be late unnoticed. Its table is then an earlier day's."""
        played = [match for match in visible_at(self.matches, now) if match.decided]
        return played[:results] if "of results" in self.kind or "article" in self.kind else played


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", SOURCES)
def test_a_record_that_is_called_whole_has_every_result(tmp_path, monkeypatch, kind, seed):
    monkeypatch.setenv("THE_ODDS_API_KEY", KEY)
    season, states = RandomSeason(kind, seed), set()
    for service, now in season.moments(tmp_path, lambda now: 1 + (now.weekday() in (1, 3))):
        config = service.config
        with open_database(config.database) as db:
            fetcher = Fetcher(config.downloads, contact="a@example.org")
            inputs = inputs_at(ingest(db, config.competitions[0], fetcher, now).results, now)
        if inputs.season == "2025":
            states.add(inputs.wholeness.record)
            found = sorted((m.pairing, m.score) for m in inputs.season_matches if m.decided)
            true = sorted((m.pairing, m.score) for m in season.truth(now, len(found)))
            assert inputs.wholeness.record != "whole" or found == true, now
    assert states and ("unknown" not in states or not season.answers)


@pytest.mark.slow
@pytest.mark.parametrize("kind", SOURCES)
def test_a_published_table_is_true_or_says_what_it_lacks_and_what_is_settled_is_true(
    tmp_path, monkeypatch, kind
):
    # Tables and proofs do not depend on the ratings, so the first real fit serves for every moment.
    monkeypatch.setattr(build, "fit", first_answer(build.fit))
    monkeypatch.setattr(build, "model_checks", first_answer(build.model_checks))
    monkeypatch.setattr("pitchcast.simulate.outlook.whole.SEASONS", 4000)
    season = RandomSeason(kind, 2)
    for service, now in season.moments(tmp_path, lambda now: (6 - now.weekday()) or 7):
        assert service.run(now) == []
    with open_database(service.config.database) as db:
        stored = [forecasts.load_forecast(db, e.id) for e in forecasts.season_entries(db, "league", "2025")]
    assert any(forecast.table for forecast in stored) or not season.answers
    if "article" in kind:  # it has no dates, so a result that it adds weeks late is put in the wrong week
        stored = [forecast for forecast in stored if not forecast.reconstructed]
    for forecast in (forecast for forecast in stored if forecast.table):
        assert forecast.record != "unknown"
        truth = season.truth(forecast.as_of, sum(row.played for row in forecast.table) // 2)
        found = {row.team: row.points for row in forecast.table}
        assert forecast.record == "holes" or found == points(truth), forecast.as_of
        check_what_is_settled(forecast, points(season.matches))


def first_answer(function):
    found = []
    return lambda *arguments: found[0] if found else found.append(function(*arguments)) or found[0]


def check_what_is_settled(forecast, final):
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


def rolling(matches):
    return replace(feed(matches, "icalendar"), rolling=True)


@pytest.mark.parametrize(("name", "state"), [("", "unknown"), ("Round of 32", "whole")])
def test_some_ties_of_a_cup_in_a_rolling_list_are_no_round_unless_it_names_them(name, state):
    ties = [match._replace(round=name) for match in fixtures(played_cup((32,))[0][:4])]
    record = merge_feeds(load_preset("fa-cup"), [rolling(ties)])
    assert inputs_at(record, at(f"{ties[0].day}T00:00")).wholeness.record == state


def test_a_round_that_results_alone_lack_is_named_once_the_play_offs_show_that_the_table_is_over():
    season = [match._replace(round="") for match in simulate_league(date(2025, 3, 1), clubs=CLUBS)]
    final = season[0]._replace(day=date(2025, 5, 20), kickoff=None, playoff=True)
    league = LEAGUE.model_copy(update={"rules": RuleBook(meetings=2)})
    record = merge_feeds(league, [feed([*season[:6], *season[9:], final], CO_UK)])
    assert inputs_at(record, at("2025-04-20")).wholeness.record == "whole"
    missing = inputs_at(record, at("2025-05-22")).wholeness.missing
    assert {(match.home, match.away) for match in missing} == {match.pairing for match in season[6:9]}


@pytest.mark.parametrize(("absent", "missing"), [(7, 1), (29, 0)])
def test_a_match_that_a_fixture_list_lacks_is_still_missing_before_the_last_round(absent, missing):
    season = simulate_league(date(2025, 3, 1), clubs=CLUBS)
    season[-1] = moved(season[-1], -1)
    league = LEAGUE.model_copy(update={"rules": RuleBook(meetings=2)})
    record = merge_feeds(league, [feed(season[:absent] + season[absent + 1 :])])
    found = inputs_at(record, at("2025-04-30")).wholeness.missing
    assert [(match.home, match.away) for match in found] == [season[absent].pairing][:missing]


def test_a_grids_old_result_is_not_taken_for_a_later_meeting_with_the_same_score():
    first = HISTORY[0]._replace(round="")
    span = (first.starts, first.ends)
    cell = first._replace(day=None, kickoff=None, source_id="grid 1.1", played_between=span)
    empty = cell.as_fixture()._replace(source_id="grid 1.2", played_between=None, meeting=2)
    league = LEAGUE.model_copy(update={"rules": RuleBook(meetings=4)})
    record = merge_feeds(league, [feed([cell, empty], "wikipedia"), feed([moved(first, 70)], CO_UK)])
    assert [match.score for match in record.matches] == [first.score] * 2
