"""Every post goes out once, whatever is put back, moved or renamed."""

import shutil
from contextlib import suppress
from datetime import timedelta
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from pitchcast.cli.backups import restore as restore_command
from pitchcast.domain.match import Score, Status
from pitchcast.publish.approval import decide, open_posts
from pitchcast.publish.telegram import Telegram
from tests.support.fake_telegram import CHANNEL
from tests.support.operator import MATCHES, at

pytestmark = pytest.mark.slow

OPENER = MATCHES[12]  # of round 5, on Saturday 29 March
BEFORE, PREVIEWED, REVIEWED = "2025-03-26T12:00", "2025-03-28T12:00", "2025-03-31T12:00"


def with_opener(days=0, named=True, **fields):
    by = timedelta(days=days)
    opener = OPENER._replace(day=OPENER.day + by, kickoff=OPENER.kickoff + by, **fields)
    return [(opener if m == OPENER else m)._replace(round=m.round * named) for m in MATCHES]


def back_up(operator, moment):
    operator.cycle(moment)
    shutil.copytree(operator.folder / "data", operator.folder / "backup")


def restore(operator, files="pitchcast.sqlite"):
    for file in (operator.folder / "backup").glob(files):
        shutil.copy(file, operator.folder / "data")


def put_back_whole(operator, *options):
    restore(operator, "*.*")
    assert CliRunner().invoke(restore_command, ["-c", operator.config_path, *options]).exit_code == 0


def in_doubt(operator):
    with operator.store() as db:
        return {post.key.partition("/")[0]: post.id for post in open_posts(db, at(PREVIEWED))}


def signs(operator):
    return "".join(post[:1] for post in operator.posts())


def test_a_round_whose_first_match_moves_is_known_again_after_a_restore(operator):
    operator.write_results(with_opener(days=-1))
    back_up(operator, BEFORE)
    operator.cycle(PREVIEWED)
    operator.write_results(MATCHES)
    restore(operator)
    for moment in ("2025-03-28T13:00", REVIEWED):
        assert operator.cycle(moment) == []
    assert signs(operator) == "⚽🏁" and operator.alerts() == []
    assert [page.name for page in (operator.site / "league/rounds").glob("*.html")] == ["2025-03-28.html"]


def test_a_match_postponed_after_its_review_edits_that_review_after_a_restore(operator):
    operator.write_results(with_opener(days=-1))
    back_up(operator, BEFORE)
    for moment in (PREVIEWED, REVIEWED):
        operator.cycle(moment)
    operator.write_results(with_opener(days=60, score=None, status=Status.SCHEDULED))
    restore(operator)
    operator.cycle("2025-03-31T13:00")
    assert signs(operator) == "⚽🏁" and f"⏸ {OPENER.home}" in operator.posts()[1]


@pytest.mark.parametrize("score", [OPENER.score, Score(9, 0)], ids=["the same", "corrected"])
def test_after_a_restore_a_review_is_edited_exactly_if_a_score_has_changed(operator, score):
    back_up(operator, PREVIEWED)
    operator.cycle(REVIEWED)
    operator.write_results(with_opener(score=score))
    restore(operator)
    assert operator.cycle("2025-03-31T13:00") == []
    _, review = operator.telegram.chats[CHANNEL]
    assert (len(review.earlier), "9–0" in review.text) == (score != OPENER.score,) * 2
    assert operator.alerts() == []


def test_a_restore_after_a_kill_during_a_send_repeats_nothing(operator):
    def send_and_die(*arguments, send=Telegram.send, **options):
        send(*arguments, **options)
        raise SystemExit

    back_up(operator, BEFORE)
    with patch.object(Telegram, "send", send_and_die), suppress(SystemExit):
        operator.cycle(PREVIEWED)
    restore(operator)
    operator.cycle("2025-03-28T13:00")
    assert signs(operator) == "⚽" and "may or may not have arrived" in operator.alerts()[0]


@pytest.mark.parametrize("content", ["", "{}"])
def test_a_restore_with_emptied_receipts_repeats_nothing(operator, content):
    back_up(operator, BEFORE)
    operator.cycle(PREVIEWED)
    restore(operator)
    next((operator.folder / "data").glob("posted-*.json")).write_text(content)
    operator.cycle("2025-03-28T13:00")
    assert signs(operator) == "⚽" and "restored" in operator.alerts()[0]


def test_after_a_snapshot_what_may_have_gone_out_waits_and_later_posts_do_not(operator):
    back_up(operator, BEFORE)
    for moment in (PREVIEWED, REVIEWED):
        operator.cycle(moment)
    operator.write_results(with_opener(score=Score(9, 0)))
    put_back_whole(operator)  # by the real clock, which a rehearsal is behind
    operator.cycle("2025-03-31T13:00")
    assert signs(operator) == "⚽🏁" and "may or may not have arrived" in operator.alerts()[-1]

    with operator.store() as db:
        decide(db, in_doubt(operator)["review"], "sent", at(REVIEWED), "https://t.me/forecasts/2")
    assert operator.cycle("2025-04-04T12:00") == []
    assert signs(operator) == "⚽🏁⚽" and "9–0" in operator.posts()[1]


def test_after_a_snapshot_a_round_whose_first_match_has_moved_is_not_previewed_again(operator):
    operator.write_results(with_opener(days=-1, named=False))
    back_up(operator, BEFORE)
    operator.cycle(PREVIEWED)
    operator.write_results(with_opener(named=False))
    put_back_whole(operator)
    operator.cycle("2025-03-28T13:00")
    assert (list(in_doubt(operator)), signs(operator)) == (["preview"], "⚽")


def test_a_competition_renamed_between_its_preview_and_its_results_gets_its_review(operator):
    operator.cycle(PREVIEWED)
    operator.config_path.write_text(operator.config_path.read_text().replace("name: League", "name: Serien"))
    assert operator.cycle(REVIEWED) == []
    assert signs(operator) == "⚽🏁" and operator.alerts() == []
    assert (
        "Serien · Round 5" in operator.posts()[1]
        and "reconstructed afterwards, from" not in operator.posts()[1]
    )


@pytest.mark.parametrize("status", ["500", "400"])
def test_a_post_that_telegram_does_not_take_fails_that_run(operator, status):
    operator.telegram.fail(status)
    (error,) = operator.cycle(PREVIEWED)
    assert (error.exit_status, operator.posts()) == (1, []) and "Preview of League" in str(error)
    assert operator.cycle("2025-03-28T13:00") == []


def test_a_deleted_site_with_the_operators_files_put_back_is_drawn_again(operator):
    operator.cycle(PREVIEWED)
    shutil.rmtree(operator.site)
    (operator.site / ".git").mkdir(parents=True)
    (operator.site / "robots.txt").write_text("mine")
    assert operator.cycle("2025-03-28T13:00") == []
    assert (operator.site / "index.html").exists() and (operator.site / "robots.txt").read_text() == "mine"


def test_a_site_folder_that_is_refused_later_on_does_not_stop_the_posts(operator):
    operator.cycle(PREVIEWED)
    (operator.site / ".pitchcast").unlink()
    (error,) = operator.cycle(REVIEWED)
    assert "left untouched" in str(error) and signs(operator) == "⚽🏁"


def test_after_a_snapshot_a_review_whose_results_come_back_late_is_not_repeated(operator):
    operator.write_results(MATCHES, known_at=PREVIEWED)
    back_up(operator, PREVIEWED)
    operator.write_results(MATCHES)
    operator.cycle(REVIEWED)
    put_back_whole(operator, "--now", "2025-03-31T13:00")
    operator.write_results(MATCHES, known_at=PREVIEWED)
    operator.cycle("2025-04-05T10:00")
    operator.write_results(MATCHES)
    operator.cycle("2025-04-05T11:00")
    assert signs(operator) == "⚽🏁⚽"
