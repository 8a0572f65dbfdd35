"""A store that is put back from a backup repeats no post."""

import shutil

import pytest
from click.testing import CliRunner

from pitchcast.cli.backups import restore as restore_command
from pitchcast.config.load import load_config
from pitchcast.domain.match import Score
from pitchcast.domain.post import State
from pitchcast.publish.approval import decide, open_posts
from tests.support.feed_files import own_csv
from tests.support.feed_server import FeedServer
from tests.support.operator import MATCHES, Operator, at

ROUND_5 = [match for match in MATCHES if match.round == "Round 5"]


@pytest.mark.slow
def test_a_restored_backup_repeats_no_post_and_leaves_no_page_of_the_lost_days(operator):
    operator.cycle("2025-03-28T12:00")
    store, backup = operator.folder / "data/pitchcast.sqlite", operator.folder / "backup"
    shutil.copy(store, backup)
    operator.cycle("2025-03-31T12:00")
    shutil.copy(backup, store)
    operator.write_results([m._replace(score=Score(9, 0)) if m == ROUND_5[0] else m for m in MATCHES])
    operator.cycle("2025-03-31T13:00")
    assert len(operator.posts()) == 2 and operator.alerts() == []
    assert "9–0" in (operator.site / "league/rounds/2025-03-29.md").read_text()


def restore(operator, file):
    return CliRunner().invoke(restore_command, [str(operator.folder / file), "-c", operator.config_path])


@pytest.mark.parametrize("content", [b"", b"date,home,away", "cut short"])
def test_a_file_that_is_no_backup_is_refused_and_a_replaced_store_is_kept(operator, content):
    with operator.store():
        store = operator.folder / "data/pitchcast.sqlite"
    sound = store.read_bytes()
    (operator.folder / "bad").write_bytes(sound[:9000] if content == "cut short" else content)
    assert "not a sound backup" in str(restore(operator, "bad").exception) and store.read_bytes() == sound

    store.write_bytes(b"damaged")
    (operator.folder / "good").write_bytes(sound)
    assert restore(operator, "good").exit_code == 0
    assert [file.read_bytes() for file in store.parent.glob("backups/*")] == [b"damaged"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("backed_up", "fault", "whole_folder_lost"),
    [("03-28", "lost", False), ("03-28", None, True), ("03-26", None, True)],
    ids=["a post in doubt", "a new disk", "a new disk, and a backup from before the first post"],
)
def test_what_may_have_been_posted_since_is_left_to_the_operator(
    operator, backed_up, fault, whole_folder_lost
):
    operator.cycle(f"2025-{backed_up}T12:00")
    assert operator.command("backup", "backup").returncode == 0
    operator.cycle("2025-03-28T13:00")
    operator.telegram.fail(fault)
    operator.cycle("2025-03-31T12:00")
    if whole_folder_lost:
        shutil.rmtree(operator.folder / "data")
    assert restore(operator, "backup").exit_code == 0

    operator.cycle("2025-03-31T13:00")
    assert len(operator.posts()) == 2 and "restored" in "".join(operator.alerts())
    given_up = [alert for alert in operator.alerts() if "not posted" in alert]  # the preview, which is out
    assert ["unless it went out" in alert for alert in given_up] == [True] * (backed_up == "03-26")

    with operator.store() as db:
        decide(db, open_posts(db, at("2025-03-31T13:00"))[-1].id, "resend", at("2025-03-31T13:00"))
    operator.cycle("2025-03-31T13:10")
    operator.cycle("2025-04-04T12:00")
    assert [post[0] for post in operator.posts()] == ["⚽", "🏁", "🏁", "⚽"]


@pytest.mark.slow
def test_an_old_review_that_may_be_out_is_not_said_to_be_unposted(operator):
    operator.cycle("2025-03-28T12:00")
    assert operator.command("backup", "backup").returncode == 0
    operator.cycle("2025-03-31T12:00")
    shutil.rmtree(operator.folder / "data")
    assert operator.command("restore", "backup", "--now", "2025-04-08T12:00").returncode == 0

    operator.cycle("2025-04-08T12:00")
    with operator.store() as db:
        states = {post.key: post.state for post in open_posts(db, at("2025-04-08T12:00"))}
    assert states["review/league/2025-03-29"] is State.UNKNOWN
    assert not any("not posted" in alert and "Review" in alert for alert in operator.alerts())


@pytest.mark.slow
def test_a_folder_that_is_moved_whole_puts_no_post_in_doubt(operator, tmp_path_factory):
    operator.cycle("2025-03-28T12:00")
    moved = Operator(operator.folder.rename(tmp_path_factory.mktemp("elsewhere") / "home"), operator.telegram)
    assert moved.cycle("2025-03-31T12:00") == []
    assert len(moved.posts()) == 2 and moved.alerts() == []


@pytest.mark.slow
def test_a_deleted_download_cache_loses_nothing_even_while_the_feed_is_down(operator):
    downloads = load_config(operator.config_path).downloads
    with FeedServer() as feed:
        source = f"type: url, url: '{feed.url}/results.csv'"
        operator.config_path.write_text(
            operator.config_path.read_text().replace("type: file, path: results.csv", source)
        )
        feed.files["/results.csv"] = own_csv(MATCHES)
        operator.cycle("2025-03-28T12:00")
        published = (operator.site / "league/forecast.json").read_bytes()

        shutil.rmtree(downloads)
        assert operator.cycle("2025-03-28T13:00") == []

        shutil.rmtree(downloads)
        results = feed.files.pop("/results.csv")
        (error,) = operator.cycle("2025-03-28T14:00")
        assert "404" in str(error) and (operator.site / "league/forecast.json").read_bytes() == published

        shutil.rmtree(downloads)
        feed.files["/results.csv"] = own_csv(MATCHES[:6])  # with no copy to compare, it is not seen to shrink
        operator.cycle("2025-03-28T15:00")
        assert (operator.site / "league/forecast.json").read_bytes() == published

        feed.files["/results.csv"] = results
        assert operator.cycle("2025-03-31T12:00") == []
    assert [post[0] for post in operator.posts()] == ["⚽", "🏁"]
