"""The keyed feeds on loopback, from their requests to the record. Nothing is fitted."""

from datetime import UTC, date, datetime, timedelta

import pytest
import yaml

from pitchcast.config.load import load_config
from pitchcast.config.presets.catalog import load_preset
from pitchcast.cycle.ingest import ingest
from pitchcast.domain.competition import Competition
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Odds, Status
from pitchcast.domain.source import Source
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.store.database import open_database
from tests.support import feed_files
from tests.support.feed_server import FeedServer
from tests.support.keyed_feeds import KEY, ApiFootball, OddsApi
from tests.support.merging import moved, on_loopback
from tests.support.operator import at, files_in

CLOSING = Odds(2.5, 3.25, 2.9, 1.8, 2.0)
# A round a week from Saturday 1 March, at 15:00: two matches, and one on Sunday.
MATCHES = [
    m._replace(odds=CLOSING, round="") for m in simulate_league(date(2025, 3, 1), clubs=INVENTED_CLUBS[:6])
]


class Feed:
    """Each look has a new fetcher, as after a restart."""

    def __init__(self, folder, server):
        self.folder, self.server = folder, server
        self.type, self.code = (
            ("the-odds-api", "soccer_a") if isinstance(server, OddsApi) else ("api-football", "900")
        )

    def look(self, now, code=None):
        self.server.now = now = at(now) if isinstance(now, str) else now
        source = Source(type=self.type, code=code or self.code, base_url=self.server.url)
        competition = Competition(key=source.code, name="League", season_starts=1, sources=(source,))
        fetcher = Fetcher(self.folder)
        with open_database(self.folder / "store") as db:
            ingested = ingest(db, competition, fetcher, now)
            self.matches = {match.pairing: match for match in ingested.results.matches}
        self.warning, self.notices = fetcher.warnings.get(self.type, ""), ingested.notices
        self.errors = " ".join(map(str, ingested.failures.values()))
        return ingested

    def follow(self, start, end):
        """It wakes when the feed asks, when a match ends, and twice a day."""
        now = at(start)
        while now < at(end):
            ingested = self.look(now)
            ends = [match.ends for match in self.matches.values() if match.ends > now]
            now = min(filter(None, (ingested.next_chance, *ends, now + timedelta(hours=12))))


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    monkeypatch.setenv("THE_ODDS_API_KEY", KEY)
    monkeypatch.setenv("API_FOOTBALL_KEY", KEY)


@pytest.fixture
def odds(tmp_path):
    with OddsApi({"soccer_a": list(MATCHES), "soccer_b": MATCHES}) as server:
        yield Feed(tmp_path, server)


@pytest.fixture
def api(tmp_path):
    with ApiFootball({900: MATCHES}) as server:
        yield Feed(tmp_path, server)


def test_results_and_closing_prices_stay_when_they_roll_out(odds):
    odds.follow("2025-02-26", "2025-03-14")
    for match in MATCHES[:6]:
        stored = odds.matches[match.pairing]
        assert (stored.score, stored.odds) == (match.score, CLOSING._replace(over=None, under=None))
    assert (odds.errors, odds.notices, odds.warning) == ("", (), "")


def test_prices_fetched_during_a_match_are_not_its_prices(odds):
    odds.server.competitions["soccer_a"][1] = MATCHES[1]._replace(kickoff=at("2025-03-01T16:00"))
    odds.follow("2025-02-28", "2025-03-02")
    assert at("2025-03-01T15:45") in odds.server.asked("/odds")
    assert odds.matches[MATCHES[0].pairing].odds[:3] == CLOSING[:3]


def test_a_match_that_never_completes_is_awaited_and_takes_no_result_with_it(odds):
    odds.server.delays[MATCHES[0].pairing] = timedelta(days=30)
    for day in range(1, 14):
        odds.look(f"2025-03-{day:02}T18:00")
    assert odds.matches[MATCHES[0].pairing].awaited
    assert [odds.matches[match.pairing].score for match in MATCHES[1:6]] == [m.score for m in MATCHES[1:6]]


@pytest.mark.parametrize(("minutes", "known_by"), [(192, "2025-03-02T18:27"), (720, "2025-03-03T03:15")])
def test_a_result_that_is_hours_late_is_noticed_for_free(odds, minutes, known_by):
    odds.server.delays[MATCHES[2].pairing] = timedelta(minutes=minutes)
    odds.follow("2025-03-02", known_by)
    assert odds.matches[MATCHES[2].pairing].decided and odds.server.spent["2025-03"] < 35


def test_a_match_that_the_feed_drops_is_postponed_until_it_has_a_new_day(odds):
    odds.server.competitions["soccer_a"][0] = moved(MATCHES[0], 18)
    odds.server.called_off[MATCHES[0].pairing] = MATCHES[0].kickoff
    odds.follow("2025-02-28", "2025-03-01T20:30")
    assert odds.matches[MATCHES[0].pairing].status is Status.POSTPONED
    key = odds.matches[MATCHES[0].pairing].key
    odds.follow("2025-03-18", "2025-03-20")
    played = odds.matches[MATCHES[0].pairing]
    assert (played.key, played.day, played.score) == (key, date(2025, 3, 19), MATCHES[0].score)


def test_results_come_before_prices_across_competitions(odds):
    odds.look("2025-03-01T10:00")
    odds.server.spent["2025-03"] = 400
    odds.look("2025-03-01T12:00", "soccer_b")
    assert "running low" in odds.warning
    prices = len(odds.server.asked("/odds"))
    odds.follow("2025-03-01T12:00", "2025-03-04")
    assert all(odds.matches[match.pairing].decided for match in MATCHES[:3])
    assert (len(odds.server.asked("/odds")), odds.errors) == (prices, "")
    odds.look("2025-04-01T12:00")
    assert (odds.warning, len(odds.server.asked("/odds"))) == ("", prices + 1)


@pytest.mark.parametrize("which", ["odds", "api"])
def test_a_spent_quota_is_told_from_a_bad_key_and_neither_is_hammered(request, which, monkeypatch):
    feed = request.getfixturevalue(which)
    feed.look("2025-03-01T16:30")
    feed.server.spent.update({"2025-03": 10**4, date(2025, 3, 1): 10**4})
    feed.server.quota, calls = 10**4, len(feed.server.calls)
    feed.follow("2025-03-01T17:00", "2025-03-01T17:55")
    assert "quota is spent" in feed.errors and "key" not in feed.errors
    assert sum(not path.endswith("/events") for _, path in feed.server.calls[calls:]) <= 1

    feed.server.key, calls = "other-key-4567", len(feed.server.calls)
    feed.look("2025-04-01T12:00")
    assert feed.errors.count("_KEY is not accepted") == 1 and "quota" not in feed.errors
    assert len(feed.server.calls) == calls + 1
    monkeypatch.setenv("THE_ODDS_API_KEY" if which == "odds" else "API_FOOTBALL_KEY", "other-key-4567")
    feed.look("2025-04-01T12:01")
    assert feed.errors == ""


@pytest.mark.parametrize("fault", ["wrong key", "reset", "422", "302"])
def test_the_key_in_the_address_is_kept_nowhere(odds, tmp_path, caplog, monkeypatch, fault):
    (tmp_path / "secret").write_text(KEY + "\n")
    monkeypatch.delenv("THE_ODDS_API_KEY")
    monkeypatch.setenv("THE_ODDS_API_KEY_FILE", str(tmp_path / "secret"))
    caplog.set_level("DEBUG")
    odds.look("2025-03-01T18:00")
    assert odds.matches
    with FeedServer() as other:
        odds.server.key = "other-key-4567"  # and its refusal quotes ours
        if fault != "wrong key":
            odds.server.fail("/v4/", fault, {"Location": f"{other.url}/moved"})
        odds.look("2025-03-05T18:00")
    (tmp_path / "secret").unlink()
    seen = [odds.errors, caplog.text, str(other.requests), str(files_in(tmp_path))]
    assert odds.errors and not any("0123456789" in text for text in seen)


def test_api_football_adds_prices_and_statistics_that_stay(api):
    api.server.delays[MATCHES[0].pairing] = timedelta(hours=47)  # no live coverage
    api.look("2025-03-02T18:00")
    api.follow("2025-03-03T13:00", "2025-03-03T14:30")
    assert api.matches[MATCHES[0].pairing].decided
    api.look("2025-03-23T18:00")
    for match in MATCHES[:3] + MATCHES[9:12]:
        stored, (home, away) = api.matches[match.pairing], match.score
        assert (stored.score, stored.odds, stored.xg) == (match.score, CLOSING, (home + 0.25, away + 0.25))
    assert api.matches[MATCHES[17].pairing].odds  # on the second page
    assert (api.errors, api.notices, len(api.matches)) == ("", (), 30)


@pytest.mark.parametrize(
    ("left", "routes"),
    [(100, "/fixtures /odds /standings /fixtures/statistics"), (25, "/fixtures")],
)
def test_a_low_quota_is_spent_on_results_alone(api, left, routes):
    api.server.quota, api.server.spent[date(2025, 3, 1)] = 100, 100 - left
    api.look("2025-03-01T17:30")
    assert list(dict.fromkeys(path for _, path in api.server.calls)) == routes.split()
    assert api.matches[MATCHES[0].pairing].decided and api.errors == ""


def test_the_limit_by_the_minute_is_taken_from_the_headers(api):
    api.server.per_minute = 10
    api.look("2025-03-30T18:00")
    assert (len(api.server.calls), api.errors) == (10, "")


def test_a_plan_without_old_seasons_is_no_fault_but_one_without_this_season_is(api):
    api.server.seasons = [2025]
    api.look("2025-06-01")
    assert api.errors == ""
    api.look("2026-03-01")  # however young it is
    assert "Free plans do not have access to this season" in api.errors


def test_standings_give_the_lines_to_add_and_fall_silent_once_they_are_added(api, tmp_path):
    club, match = MATCHES[1].home, MATCHES[0]
    api.server.deducted[club], api.server.awarded[match.pairing] = 4, (0, 9)
    api.look("2025-03-09T18:00")
    notices = api.notices
    api.look("2025-03-16T18:00")
    assert api.notices == notices
    lines = yaml.safe_load("\n".join(notice.splitlines()[1] for notice in notices))
    assert [(each["club"], each["points"]) for each in lines["deductions"]] == [(club, 4)]
    assert [(each["home"], each["score"]) for each in lines["corrections"]] == [(match.home, "0-9")]

    sources = [{"type": "api-football", "code": "900", "base_url": api.server.url}]
    entry = {"name": "League", "season_starts": 1, "sources": sources, **lines}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump({"competitions": [entry]}))
    (competition,) = load_config(tmp_path / "config.yaml").competitions
    with open_database(tmp_path / "store") as db:
        assert ingest(db, competition, Fetcher(tmp_path), api.server.now).notices == ()


def test_a_cup_without_a_calendar_is_followed_into_the_next_year_without_its_qualifiers(tmp_path):
    rounds = ["1st Qualifying Round", "1st Round", "2nd Round"]
    ties = [moved(MATCHES[n], days)._replace(round=rounds[n]) for n, days in enumerate((100, 170, 430))]
    with ApiFootball({105: ties}) as server, open_database(tmp_path / "store") as db:
        source = Source(type="api-football", code="105", base_url=server.url)
        cup = load_preset("norwegian-cup").model_copy(update={"sources": (source,)})
        for server.now in (at("2026-05-01"), at("2026-05-07")):
            ingested = ingest(db, cup, Fetcher(tmp_path), server.now)
        assert [(m.season, m.round, m.decided) for m in ingested.results.matches] == [
            ("2025-26", name, True) for name in ("Round 1", "Round 2")
        ]
    assert ingested.failures == {}


@pytest.mark.parametrize("carried", [True, False])
def test_a_season_that_one_provider_lacks_is_no_fault_while_another_has_it(tmp_path, carried):
    with FeedServer() as server:
        if carried:
            matches = simulate_league(
                date(2026, 11, 7), clubs=["Hertha", "Hannover", "Paderborn", "Darmstadt"]
            )
            server.files["/mmz4281/2627/D2.csv"] = feed_files.main_league_csv(matches, "D2")
        ingested = on_loopback("2-bundesliga", server, tmp_path).receive(datetime(2027, 1, 2, tzinfo=UTC))
    assert {str(failure)[:32] for failure in ingested.failures.values()} == (
        set() if carried else {"no source has the season 2026-27"}
    )


def test_a_preset_uses_a_feed_when_its_key_is_set(tmp_path, monkeypatch):
    def types():
        config = load_config(tmp_path / "config.yaml")
        return [{s.type for s in each.sources} for each in (*config.competitions, config.for_ratings[0])]

    (tmp_path / "config.yaml").write_text("competitions: [{preset: fa-cup}, {preset: obos-ligaen}]")
    with_keys = types()
    monkeypatch.delenv("THE_ODDS_API_KEY")
    monkeypatch.setenv("API_FOOTBALL_KEY", "")
    added = [after - before for after, before in zip(with_keys, types(), strict=True)]
    assert added == [{"the-odds-api", "api-football"}, {"api-football"}, {"api-football"}]
