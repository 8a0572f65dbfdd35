"""The operator's own words, from the command line and from the admin chat."""

from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from pitchcast.cli.posts import note
from pitchcast.publish.channel import queue_preview, queue_review, queue_week
from pitchcast.publish.notes import note_in_words
from pitchcast.report.documents.archived import round_document, week_document
from pitchcast.report.text.wording import wording
from pitchcast.store import archive
from pitchcast.store.notes import notes_of
from pitchcast.store.stories import load_round_story, load_week_story
from tests.support.bot import bot_running
from tests.support.fake_telegram import ADMIN
from tests.support.operator import eventually

WORDS = "<b>Derby</b> day & *more* {{ 7 * 7 }}\n<hr> %(club)s"
MONDAY = datetime(2025, 7, 14, 10, tzinfo=UTC)


@pytest.fixture
def command(played, tmp_path):
    played.db.execute("DELETE FROM shared_posts")  # so that its posts are new
    config = tmp_path / "config.yaml"
    config.write_text("competitions: [{key: demo, preset: eliteserien}, {key: other, preset: allsvenskan}]")
    return lambda *words: CliRunner().invoke(
        note, [*words, "-c", str(config), "--now", played.now.isoformat()]
    )


@pytest.mark.slow
def test_a_note_tops_the_next_post_only_stays_text_and_is_kept_in_the_report(played, command):
    round_ = archive.load_rounds(played.db, "demo")[0]
    assert "next post" in command(WORDS).output and WORDS in command().output
    command("--for", "review", "Afterwards")
    command("--competition", "other", "Elsewhere")

    queue_preview(played.db, round_, played.settings, played.now)
    played.deliver()
    played.now = MONDAY
    queue_review(played.db, round_, played.settings, played.now)
    played.deliver()

    preview, review = (text for text in played.channel if text[0] in "⚽🏁")
    assert preview.partition("\n\n")[2].startswith(f"✍️ {WORDS}") and "Afterwards" not in preview
    assert review.splitlines()[2] == "✍️ Afterwards" and "Derby" not in review
    assert command().output == "Elsewhere\n" and "1" in command("--clear").output
    words = wording(played.settings)
    report = round_document(load_round_story(played.db, round_, played.settings), words).markdown(
        "a.md", words
    )
    assert "> Afterwards" in report and r"\<b>Derby\</b> day & \*more\*" in report


@pytest.mark.slow
def test_a_post_that_is_too_late_to_go_out_leaves_the_note_waiting(played, command):
    command("Hello")
    queue_preview(played.db, archive.load_rounds(played.db, "demo")[0], played.settings, MONDAY)
    assert command().output == "Hello\n"


def test_only_the_admin_chat_can_write_a_note_and_it_keeps_its_lines(station, brisk_bot):
    station.configure(commands=True)
    station.telegram.say(1001, "/note From a reader")
    station.telegram.say(ADMIN, "/note review: One\nTwo")

    with bot_running(station):
        eventually(lambda: station.admin and station.telegram.texts(1001))

    assert notes_of(station.db, None) == ["One\nTwo"] and "next review" in station.admin[0]


@pytest.mark.slow
def test_a_held_post_takes_the_note_and_stays_held(played):
    played.configure(approval=True, weekly=True)
    played.now, week = MONDAY, archive.load_weeks(played.db, MONDAY.date())[0]
    queue_week(played.db, week, played.settings, played.now)

    def say(written):
        return note_in_words(played.db, played.settings, played.now, written)

    def held():
        return played.db.execute("SELECT html FROM messages WHERE state = 'held'").fetchone()[0]

    assert "No held post is 7" in say("post 7: Hello") and "500 characters" in say("x" * 501)
    assert "still waits" in say("post 1: Oops") and "Oops" in held()
    assert "removed: 1" in say("clear") and "Oops" not in held()
    assert "still waits" in say("3 points: a good week") and "✍️ 3 points: a good week" in held()
    story = load_week_story(played.db, week, played.settings)
    assert week_document(story, wording(played.settings)).notes == ["3 points: a good week"]
    assert archive.load_weeks(played.db, MONDAY.date())[0].revision > week.revision
