"""What each release wrote must keep opening. Never change these fixtures: add a folder for a new format."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from pitchcast.cli.main import pitchcast
from pitchcast.report.addresses import match_id
from pitchcast.store import archive, calls, forecasts
from pitchcast.store.followers import open_followers
from tests.support.operator import files_in
from tests.support.released_store import FOLLOWER, RELEASED, take_over
from tests.support.site_links import broken_pages


def upgrade(operator, release):
    shutil.copytree(release / "store", operator.folder / "data")
    take_over(operator, release)


@pytest.mark.slow
@pytest.mark.parametrize("release", sorted(RELEASED.iterdir()), ids=lambda release: release.name)
def test_a_released_store_opens_whole_and_carries_on_without_reposting(operator, release):
    """Each was left on 28 March 2025, with rounds 3 and 4 reviewed and round 5 previewed."""
    upgrade(operator, release)
    with operator.store() as db:
        for entry in forecasts.season_entries(db, "league", "2025"):
            assert len(forecasts.load_forecast(db, entry.id).season) == 6
            assert len(forecasts.load_inputs(db, entry.id).matches) == 30
        recorded = calls.load_calls(db, "league")
        assert (len(recorded), len(archive.load_rounds(db, "league")), len(archive.load_weeks(db))) == (
            6,
            3,
            3,
        )

    assert operator.cycle("2025-03-28T13:00") == []
    assert operator.posts() == []
    assert operator.cycle("2025-04-04T12:00") == []
    assert [post.splitlines()[0].partition("· ")[2] for post in operator.posts()] == [
        "Round 5: how it went",
        "Round 6",
    ]
    assert operator.alerts() == []
    assert broken_pages(operator.site) == []
    with operator.store() as db:
        assert set(recorded) < set(calls.load_calls(db, "league"))


@pytest.mark.parametrize("command", ["status", "approve", "approve 1 --show", "accept"])
def test_a_command_that_only_looks_upgrades_nothing(operator, command):
    upgrade(operator, RELEASED / "0.2.0")
    before = files_in(operator.folder)
    name, *arguments = command.split()
    run = pitchcast.get_command(None, name)
    assert CliRunner().invoke(run, [*arguments, "-c", operator.config_path]).exit_code == 0
    assert files_in(operator.folder) == before


@pytest.mark.slow
def test_what_if_links_from_the_first_release_keep_their_picks(operator):
    upgrade(operator, RELEASED / "0.1.0")
    with closing(sqlite3.connect(operator.folder / "data/pitchcast.sqlite")) as old:
        pickable = json.loads(old.execute("SELECT document FROM samples").fetchone()[0])["matches"]
    assert operator.cycle("2025-03-28T13:00") == []
    what_if = (operator.site / "league/what-if.js").read_text()
    assert pickable and all(match_id(key) in what_if for key in pickable)


@pytest.mark.parametrize(
    "file", sorted(RELEASED.glob("*/store/followers.sqlite")), ids=lambda file: file.parts[-3]
)
def test_released_followers_still_follow(file, tmp_path):
    shutil.copy(file, tmp_path)
    with open_followers(tmp_path) as followers:
        assert list(followers.clubs_of(FOLLOWER).values()) == ["Ashcombe Rovers"]
