"""Odd files and their mending, from the config to the posts and the site."""

import json
import shutil
import tarfile
from pathlib import Path

import pandas as pd
import pytest

from pitchcast.store import calls, results
from tests.support.fake_telegram import TOKEN, FakeTelegram
from tests.support.merging import respelt, scored
from tests.support.operator import MATCHES, Operator, files_in
from tests.support.site_links import broken_pages

pytestmark = pytest.mark.slow

CASES = Path(__file__).parents[1] / "sources/cases"


@pytest.fixture
def operator(tmp_path, monkeypatch):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
    with FakeTelegram() as telegram:
        operator = Operator(tmp_path, telegram)
        operator.configure(competition="model: classic")
        yield operator


def use(operator, case):
    shutil.copy(CASES / case, operator.folder / "results.csv")


def published(operator):
    return json.loads((operator.site / "league/forecast.json").read_bytes())


def test_a_mistyped_club_is_asked_about_and_never_shown(operator):
    use(operator, "typo.csv")
    assert operator.cycle("2026-11-07T12:00") == []
    assert {row["played"] for row in published(operator)["season"]} == {9}
    assert "Red Loin" in operator.alerts()[0] and "Red Loin" in operator.command("status").stdout
    assert operator.posts() and not any("Loin" in post for post in operator.posts())
    assert not [path for path, content in files_in(operator.site).items() if b"Loin" in content]


def test_the_fixtures_of_a_club_whose_rows_are_deleted_go(operator):
    use(operator, "withdrawn-before.csv")
    operator.cycle("2025-08-25T12:00")
    use(operator, "withdrawn-after.csv")
    assert operator.cycle("2025-08-29T12:00") == []
    forecast = published(operator)
    assert {row["team"] for row in forecast["season"]} == {"Ashwick", "Brindle", "Corvale"}
    assert len(forecast["fixtures"]) == 4
    assert "Corvale" in operator.posts()[-1] and "Dunlow" not in operator.posts()[-1]
    assert any("taken back" in alert for alert in operator.alerts())


@pytest.mark.parametrize(
    ("matches", "points", "relegation"),
    [
        ("struck", {"Brindle": 6, "Ashwick": 0, "Corvale": 0}, [3, 3]),
        ("awarded", {"Brindle": 12, "Ashwick": 6, "Corvale": 6, "Dunlow": 0}, [3, 4]),
    ],
)
def test_a_withdrawn_clubs_matches_are_struck_out_or_awarded(operator, matches, points, relegation):
    use(operator, "withdrawn-before.csv")
    withdrawal = f"withdrawals: [{{club: dunlow, date: 2025-08-27, matches: {matches}}}]"
    rules = "rules: {clubs: 4, zones: {Title: 1, Relegation: 3-4}}"
    operator.configure(competition=f"{withdrawal}\n    {rules}")
    assert operator.cycle("2025-08-25T12:00") == []
    assert len(published(operator)["fixtures"]) == 8
    assert operator.cycle("2025-08-29T12:00") == []
    forecast = published(operator)
    assert {row["team"]: row["points"] for row in forecast["season"]} == points
    assert [forecast["zones"][-1][end] for end in ("first", "last")] == relegation
    assert len(forecast["fixtures"]) == 4 and "Dunlow" not in operator.posts()[-1].split("\n\n")[1]
    assert (operator.alerts(), broken_pages(operator.site)) == ([], [])


def test_a_held_reply_is_accepted_with_the_command_that_the_alert_gives(operator):
    operator.cycle("2025-03-18T12:00")
    operator.write_results([scored(match, 7, 7) for match in MATCHES], "2025-03-18T12:00")
    (error,) = operator.cycle("2025-03-18T13:00")
    assert "`pitchcast accept league`" in str(error) and str(error) in operator.alerts()[-1]
    assert "is held" in operator.command("accept").stdout
    assert operator.command("accept", "league").returncode == 0
    assert operator.cycle("2025-03-18T14:00") == []
    assert {row["goals_for"] for row in published(operator)["season"]} == {21}


@pytest.mark.parametrize("by_alias", [True, False])
def test_every_download_and_the_old_address_follow_a_rename(operator, by_alias):
    for day in ("07", "14", "21"):
        operator.cycle(f"2025-03-{day}T12:00")
    pages, posts = set(files_in(operator.site)), operator.posts()
    if by_alias:
        operator.configure(competition="model: classic\n    aliases: {Zenith: [Ashcombe Rovers]}")
    else:
        operator.write_results(respelt(MATCHES, {"Ashcombe Rovers": "Zenith"}))
    assert operator.cycle("2025-03-21T13:00") == []
    tables = {path.stem: path.read_text() for path in operator.site.glob("league/*.csv")}
    assert not [name for name, text in tables.items() if "Ashcombe" in text]
    assert tables["track-record"].count("Zenith") == 2
    chances = pd.read_csv(operator.site / "league/chances-over-time.csv")
    assert chances.groupby("team").as_of.nunique().nunique() == 1
    assert pages <= set(files_in(operator.site)) and len(operator.posts()) == len(posts)
    assert 'url=zenith.html"' in (operator.site / "league/clubs/ashcombe-rovers.html").read_text()


def test_the_phantoms_in_a_store_of_the_first_release_go_and_nothing_else_does(operator):
    """It had a reply with hosts swapped, and a typo and two grounds mended after its folder moved."""
    with tarfile.open(Path(__file__).with_name("phantoms-0.1.0.tar.xz")) as folder:
        folder.extractall(operator.folder, filter="data")
    addresses = json.loads((operator.site / ".pitchcast").read_bytes())["files"]
    with operator.store() as db:
        assert (len(results.load_matches(db, "league")), len(calls.load_calls(db, "league"))) == (39, 16)

    assert operator.cycle("2025-03-28T13:00") == []
    assert operator.posts() == []
    assert [address for address in addresses if not (operator.site / address).exists()] == []
    with operator.store() as db:
        assert {match.pairing for match in results.load_matches(db, "league")} == {m.pairing for m in MATCHES}
        assert {(call.home, call.away) for call in calls.load_calls(db, "league")} == {
            match.pairing for match in MATCHES[3:12]
        }
        assert sum(entry.field == "match" for entry in results.load_revisions(db, "league", 100)) == 9
    assert len(published(operator)["season"]) == 6
    assert not [path for path in operator.site.glob("league/*.*") if b"Tpyo" in path.read_bytes()]
