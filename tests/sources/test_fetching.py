"""Fetching over HTTP on loopback, with a pretended clock."""

import gzip
import sqlite3
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta

import pytest

from pitchcast.domain.competition import Competition
from pitchcast.domain.invented_league import simulate_league
from pitchcast.domain.match import Match
from pitchcast.domain.source import Source
from pitchcast.sources.collect import collect
from pitchcast.sources.http import cache, fetcher, transport
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.sources.provider import Agenda
from pitchcast.sources.providers.football_data_co_uk import UK
from tests.support import feed_files
from tests.support.feed_server import FeedServer
from tests.support.merging import moved

NOW = datetime(2025, 1, 15, 12, tzinfo=UTC)  # a Wednesday
HOUR, DAY, WEEK = timedelta(hours=1), timedelta(days=1), timedelta(weeks=1)
MATCHES = simulate_league(date(2024, 8, 3))[:30]
LEAGUE = Competition(key="league", name="League", season_starts=7)
NOR, E0, SHEET = "/new/NOR.csv", "/mmz4281/2425/E0.csv", "/sheet.csv"


@pytest.fixture
def server():
    with FeedServer() as server:
        server.files[NOR] = feed_files.extra_league_csv(MATCHES)
        server.files[E0] = feed_files.main_league_csv(MATCHES)
        server.files[SHEET] = feed_files.own_csv(MATCHES)
        server.files["/2024-25/en.1.json"] = feed_files.openfootball_json(MATCHES)
        yield server


@pytest.fixture
def fetch(server, tmp_path):
    """Each call makes a new fetcher, as a restart would."""

    def fetch(kind="football-data-co-uk", code="NOR", now=NOW, *, awaited=False, url=None, deadline=10):
        source = Source(type=kind, code=code, url=url, base_url=server.url)
        late = Match("A", "B", (now - 3 * HOUR).date(), now - 3 * HOUR)
        return collect(source, Agenda(LEAGUE, now, [late] * awaited), Fetcher(tmp_path, deadline))

    return fetch


@pytest.fixture
def sheet(fetch, server):
    return lambda now=NOW, **options: fetch("url", None, now, url=server.url + SHEET, **options)[0]


def count_matches(documents):
    return sum(len(feed.matches) for document in documents for feed in document.feeds())


def errors(documents):
    return [document.error for document in documents if document.error]


@pytest.mark.parametrize(
    ("kind", "code", "path", "write"),
    [
        ("football-data-co-uk", "E0", E0, feed_files.main_league_csv),
        ("openfootball", "en.1", "/2024-25/en.1.json", feed_files.openfootball_json),
        ("openfootball", "england/cup.txt", "/england/2024-25/cup.txt", feed_files.own_csv),
        (
            "football-data-org",
            "PL",
            "/v4/competitions/PL/matches?season=2024",
            feed_files.football_data_org_json,
        ),
        ("openligadb", "bl1", "/getmatchdata/bl1/2024", feed_files.openligadb_json),
    ],
)
def test_a_first_run_asks_for_five_seasons_and_missing_old_ones_are_no_error(
    fetch, server, kind, code, path, write
):
    server.files[path] = write(MATCHES)
    documents = fetch(kind, code)
    assert (count_matches(documents), errors(documents)) == (30, [])
    assert [document.season for document in documents] == ["2024-25"]
    assert server.count() - server.count("/fixtures.csv") == 5
    assert server.requests[0].headers["user-agent"].startswith("pitchcast/")


def test_base_url_replaces_the_host_of_a_calendar(fetch, server):
    server.files["/list/subscribe"] = feed_files.icalendar(MATCHES)
    assert count_matches(fetch("icalendar", None, url="webcal://127.0.0.1:9/list/subscribe")) == 30


def test_the_fixtures_file_is_fetched_once_and_narrowed_to_each_league(fetch, server):
    server.files["/fixtures.csv"] = feed_files.main_fixtures_csv(MATCHES[:4], div="E1")
    assert (count_matches(fetch(code="E0")), count_matches(fetch(code="E1"))) == (30, 4)
    assert server.count("/fixtures.csv") == 1


def test_a_finished_season_is_fetched_once_and_the_next_is_found_ahead(fetch, server):
    for season, days in (("2023-24", -364), ("2025-26", 364)):
        matches = [moved(match, days)._replace(season=season) for match in MATCHES]
        server.files[f"/{season}/en.1.json"] = feed_files.openfootball_json(matches)
    for week in range(23):
        documents = fetch("openfootball", "en.1", NOW + week * WEEK)
    assert [document.season for document in documents] == ["2023-24", "2024-25", "2025-26"]
    assert server.count("/2023-24/") == 1


@pytest.mark.parametrize(("awaited", "requests"), [(False, 2), (True, 24)])
def test_a_feed_is_polled_often_only_while_results_are_awaited(fetch, server, awaited, requests):
    for step in range(48):
        documents = fetch("openfootball", "en.1", NOW + step * HOUR / 2, awaited=awaited)
    assert server.count("/2024-25/") == requests
    assert "if-none-match" in server.requests[-1].headers
    assert (count_matches(documents), errors(documents)) == (30, [])


@pytest.mark.parametrize("first_day", range(7))
def test_two_downloads_a_week_settle_just_after_the_updates(fetch, server, first_day):
    downloads = []
    for step in range(4 * 7 * 4):
        now = NOW + first_day * DAY + step * 6 * HOUR + (step > 0) * HOUR / 60
        fetch(now=now, awaited=True)
        downloads += [now] * (server.count(NOR) - len(downloads))
    assert all(
        third - first >= WEEK - HOUR / 30 for first, third in zip(downloads, downloads[2:], strict=False)
    )
    latest = {f"{download.astimezone(UK):%a %H}" for download in downloads[-4:]}
    assert latest in ({"Tue 12", "Fri 12"}, {"Tue 18", "Fri 12"}, {"Tue 12", "Fri 18"})


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("503", "answered 503"),
        ("404", "answered 404"),
        ("html", "is a web page"),
        ("empty", "is empty"),
        ("half", "stops in the middle"),
        ("broken", "broke off"),
        ("reset", "cannot be reached"),
    ],
)
def test_a_bad_reply_is_reported_until_a_good_one_and_loses_nothing(fetch, server, fault, cause):
    (good,) = fetch()
    server.fail(NOR, fault)
    fetch(now=NOW + 8 * DAY)
    server.heal()
    requests = server.count(NOR)
    failing = fetch(now=NOW + 8 * DAY + HOUR / 60)[0]
    assert server.count(NOR) == requests
    assert "football-data-co-uk" in failing.error and NOR in failing.error and cause in failing.error
    assert (failing.digest, count_matches([failing])) == (good.digest, 30)
    assert errors(fetch(now=NOW + 8 * DAY + HOUR)) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (feed_files.main_league_csv(MATCHES, div="SP1"), "holds the wrong competition (SP1)"),
        (feed_files.main_league_csv([moved(match, -364) for match in MATCHES]), "holds another season"),
    ],
    ids=["wrong", "old"],
)
def test_a_whole_but_wrong_file_is_refused_and_spends_the_allowance(fetch, server, content, cause):
    fetch(code="E0")
    server.files[E0] = content
    for hour in range(48):
        documents = fetch(code="E0", now=NOW + 8 * DAY + hour * HOUR)
    assert cause in errors(documents)[0]
    assert (count_matches(documents), server.count(E0)) == (30, 3)


def test_retries_back_off(sheet, server):
    server.fail(SHEET, "403")
    for step in range(24 * 12):
        sheet(NOW + step * HOUR / 12)
    assert 6 <= server.count() <= 10


def test_retry_after_holds_back_every_request_to_the_provider(fetch, server):
    server.fail("/", "429", {"Retry-After": "7200"})
    assert "429" in errors(fetch(code="E0"))[0]
    server.heal()
    assert errors(fetch(code="E0", now=NOW + HOUR))
    assert server.count() == 1
    assert count_matches(fetch(code="E0", now=NOW + 2 * HOUR)) == 30


@pytest.mark.parametrize("fault", ["hang", "drip"])
def test_a_stalled_host_is_given_up_on_for_the_cycle(fetch, server, fault):
    server.fail("/mmz4281/", fault)
    assert "timed out" in errors(fetch(code="E0", deadline=0.5))[0]
    assert server.count() == 1
    assert count_matches(fetch("openfootball", "en.1")) == 30


def test_an_oversized_reply_is_refused(sheet, monkeypatch):
    monkeypatch.setattr("pitchcast.sources.reading.MAX_BYTES", 100)
    assert "larger than the limit" in sheet().error


def test_a_third_competition_waits_for_the_next_minute(fetch, server, time_machine, monkeypatch):
    time_machine.move_to(NOW, tick=False)
    made_by_each_wait = []

    def sleep(seconds):
        made_by_each_wait.append((server.count(), seconds))
        time_machine.shift(seconds)

    monkeypatch.setattr(fetcher, "sleep", sleep)
    server.files["/v4/competitions/PL/matches?season=2024"] = feed_files.football_data_org_json(MATCHES)
    documents = [fetch("football-data-org", code) for code in ("SA", "BL1", "PL")]
    assert (made_by_each_wait, server.count(), count_matches(documents[2])) == ([(10, 61)], 15, 30)


def test_a_token_goes_to_its_own_host_alone_and_is_not_kept(fetch, server, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("FOOTBALL_DATA_ORG_TOKEN", "hush-hush-token")
    caplog.set_level("DEBUG")
    with FeedServer() as other:
        other.files["/moved"] = feed_files.football_data_org_json(MATCHES)
        server.fail("/v4/competitions/PL/matches?season=2024", "302", {"Location": f"{other.url}/moved"})
        assert count_matches(fetch("football-data-org", "PL")) == 30
    assert server.requests[0].headers["x-auth-token"] == "hush-hush-token"
    assert "x-auth-token" not in other.requests[0].headers
    assert "hush" not in caplog.text
    assert not any(b"hush" in path.read_bytes() for path in tmp_path.iterdir())


def test_the_private_part_of_an_address_is_not_shown(fetch):
    (document,) = fetch("url", None, url="http://127.0.0.1:9/absent.csv?key=hush")
    assert "absent.csv" in document.error
    assert "hush" not in document.error + document.name


@pytest.mark.parametrize("pretended", [NOW, datetime(2090, 1, 1, tzinfo=UTC)])
def test_a_pretended_time_counts_once_against_the_real_allowance(fetch, server, pretended):
    fetch(now=pretended)
    fetch(now=datetime.now(UTC))
    assert server.count(NOR) == 1
    fetch(now=datetime.now(UTC) + 8 * DAY)
    assert server.count(NOR) == 2


@pytest.mark.parametrize("really", [False, True])
def test_fetching_goes_on_after_a_cycle_with_the_clock_fast(fetch, server, time_machine, really):
    def cycle(now):
        if really:
            time_machine.move_to(now)
        fetch("openfootball", "en.1", now, awaited=True)
        fetch(now=now)
        return server.count("/2024-25/"), server.count(NOR)

    cycle(NOW)
    assert cycle(NOW + 6 * DAY) == (2, 2)
    assert cycle(NOW + 2 * HOUR) == (3, 2)
    assert cycle(NOW + 2 * DAY + HOUR) == (4, 3)  # Friday's update


def test_a_reply_that_is_gzipped_twice_is_refused_unopened(sheet, server):
    server.files[SHEET] = gzip.compress(server.files[SHEET])
    server.headers[SHEET] = {"Content-Encoding": "gzip"}
    assert count_matches([sheet()]) == 30
    server.files[SHEET] = gzip.compress(server.files[SHEET])
    server.headers[SHEET] = {"Content-Encoding": "gzip, gzip"}
    assert "is packed as 'gzip, gzip'" in sheet(NOW + DAY).error


def test_international_results_come_with_their_shootouts(fetch, server, tmp_path):
    files = {
        "results.csv": "date,home_team,away_team,home_score,away_score,tournament,city,country,neutral\n"
        "2023-06-01,Aland,Borra,2,0,Friendly,Town,Aland,FALSE\n"
        "2024-07-01,Aland,Borra,1,1,Island Cup,Port,Cirra,TRUE\n",
        "shootouts.csv": "date,home_team,away_team,winner,first_shooter\n2024-07-01,Aland,Borra,Borra,\n",
    }
    for name, text in files.items():
        server.files[f"/{name}"] = text.encode()
        (tmp_path / name).write_text(text)
    local = Source(type="file", path=tmp_path / "results.csv")
    for (document,) in (
        fetch("international-results", None),
        collect(local, Agenda(LEAGUE, NOW), Fetcher(tmp_path)),
    ):
        (feed,) = document.feeds()
        assert [(m.season, m.tournament, m.neutral, m.winner) for m in feed.matches] == [
            ("2023", "Friendly", False, ""),
            ("2024", "Island Cup", True, "away"),
        ]
    (feed,) = fetch("international-results", "island cup")[0].feeds()
    assert (feed.code, len(feed.matches)) == ("Island Cup", 1)


@pytest.mark.parametrize(
    ("code", "path"),
    [
        ("europe/norway/{season}_no2.txt", "/europe/norway/2024-25_no2.txt"),
        ("worldcup/2026--usa/cup.txt", "/worldcup/2026--usa/cup.txt"),
    ],
)
def test_an_openfootball_code_may_be_a_whole_path(fetch, server, code, path):
    server.files[path] = feed_files.openfootball_json(MATCHES)
    documents = fetch("openfootball", code)
    assert (count_matches(documents), errors(documents)) == (30, [])


def test_a_source_declares_how_its_sheet_is_laid_out(server, tmp_path):
    server.files[SHEET] = b"When,Us,Them,Got,Section\n01/02/25,A,B,1-0,North\n01/02/25,C,D,1-0,South\n"
    columns = {"date": "When", "home": "Us", "away": "Them", "score": "Got", "league": "Section"}
    source = Source(type="url", url=server.url + SHEET, columns=columns, dates="month-first", code="south")
    (feed,) = collect(source, Agenda(LEAGUE, NOW), Fetcher(tmp_path))[0].feeds()
    assert [(match.home, match.day) for match in feed.matches] == [("C", date(2025, 1, 2))]


def test_a_kill_mid_download_is_made_good_within_the_allowance(fetch, server, monkeypatch):
    def killed(*request):
        raise KeyboardInterrupt

    def kill_a_fetch(now):
        with monkeypatch.context() as patch:
            patch.setattr(transport, "get", killed)
            with pytest.raises(KeyboardInterrupt):
                fetch(now=now)

    for _ in range(3):
        kill_a_fetch(NOW)
    assert count_matches(fetch()) == 30
    kill_a_fetch(NOW + 2 * DAY)
    assert count_matches(fetch(now=NOW + 2 * DAY)) == 30
    assert server.count(NOR) == 1


def test_a_full_disk_is_reported_and_keeps_the_last_copy(sheet, server, monkeypatch):
    def connect_without_room(*arguments, connect=sqlite3.connect, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 1")  # no page beyond those in use
        return database

    good = sheet()
    server.files[SHEET] = feed_files.own_csv(simulate_league(date(2024, 8, 3), seasons=2))
    monkeypatch.setattr(cache.sqlite3, "connect", connect_without_room)
    document = sheet(NOW + DAY)
    assert "disk is full" in document.error
    assert (document.digest, count_matches([document])) == (good.digest, 30)


def test_a_file_source_follows_its_file(tmp_path):
    def document():
        return collect(Source(type="file", path=tmp_path / "a.csv"), Agenda(LEAGUE, NOW), Fetcher(tmp_path))[
            0
        ]

    assert "a.csv: cannot be read" in document().error
    (tmp_path / "a.csv").write_bytes(feed_files.own_csv(MATCHES))
    assert (document().error, count_matches([document()])) == (None, 30)


def test_collecting_imports_nothing_slow():
    slow = "{'httpx', 'pandas', 'icalendar', 'openpyxl', 'charset_normalizer', 'dateparser'}"
    script = f"import sys, pitchcast.sources.collect; sys.exit(bool({slow} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
