import logging
import os
import socket
import sqlite3
import subprocess
import sys
import threading
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from pitchcast.cli.main import start_logging
from pitchcast.domain.errors import InputError
from pitchcast.domain.post import State
from pitchcast.publish.approval import decide, open_posts, troubles
from pitchcast.publish.delivery import Delivery
from pitchcast.publish.telegram import adapter as telegram_api
from pitchcast.store import outbox
from pitchcast.store.database import transaction
from tests.support.channel import PICTURE
from tests.support.fake_telegram import CHANNEL, TOKEN


def test_posts_go_out_once_and_in_order(station):
    station.queue("first", "its second part", picture=PICTURE)
    station.queue("second")

    assert (station.deliver(), station.deliver()) == (3, 0)
    assert station.channel == ["first", "its second part", "second"]
    sent = station.telegram.chats[CHANNEL]
    assert [(message.photo, message.silent) for message in sent] == [
        (PICTURE, False),
        (None, True),
        (None, False),
    ]
    assert [message.picture for message in outbox.messages_in(station.db, *State)] == [None] * 3
    assert outbox.next_due(station.db, station.settings, station.now) is None


@pytest.mark.parametrize(("fault", "arrived"), [("lost", True), ("502", True), ("500", False)])
def test_an_unknown_outcome_is_never_repeated_and_one_command_settles_it(station, fault, arrived):
    post = station.queue("review")
    station.telegram.fail(fault)

    station.deliver()
    station.deliver(hours=1)

    assert station.channel == ["review"] * arrived
    assert f"pitchcast approve {post} --resend" in troubles(station.db)[f"post/{post}"]
    decide(station.db, post, "sent" if arrived else "resend", station.now)
    station.deliver()
    assert (station.channel, troubles(station.db)) == (["review"], {})


@pytest.mark.parametrize("fault", ["400 flood", "400 upload"])
def test_a_failed_upload_is_tried_again(station, fault):
    station.queue("review", picture=PICTURE)
    station.telegram.retry_after = 80
    station.telegram.fail(fault)

    assert (station.deliver(), station.deliver(seconds=70), station.deliver(seconds=11)) == (
        (0, 0, 1) if fault == "400 flood" else (0, 1, 0)
    )
    assert (station.channel, troubles(station.db)) == (["review"], {})


def test_a_reply_that_times_out_leaves_one_copy(station, monkeypatch):
    station.queue("review")
    given_up = threading.Event()
    station.telegram.on_accept = given_up.wait
    monkeypatch.setattr(telegram_api, "_REPLY_SECONDS", 1)

    station.deliver()
    given_up.set()
    station.deliver(hours=1)

    assert station.channel == ["review"]
    assert [post.state for post in open_posts(station.db, station.now)] == [State.UNKNOWN]


def test_a_process_killed_once_telegram_has_the_post_leaves_one_copy(station):
    station.queue("review")
    station.queue("preview")
    program = """if True:
        import sys, datetime, pathlib
        from pitchcast.config.settings import Settings
        from pitchcast.publish.delivery import Delivery
        from pitchcast.store.database import open_database
        now = datetime.datetime.fromisoformat(sys.argv[3])
        with open_database(pathlib.Path(sys.argv[1])) as db:
            settings = Settings.model_validate_json(sys.argv[2])
            Delivery(db, settings.telegram, settings, lambda: now).run()
    """
    station.telegram.on_accept = lambda: (child.kill(), child.wait())
    arguments = [station.path, station.settings.model_dump_json(), station.now.isoformat()]
    child = subprocess.Popen([sys.executable, "-c", program, *arguments])
    assert child.wait() == -9

    station.telegram.on_accept = None
    assert outbox.due_messages(station.db, station.settings.telegram, station.settings, station.now)
    station.deliver()

    assert station.channel == ["review", "preview"]
    assert list(troubles(station.db)) == ["post/1"]


@pytest.mark.parametrize(("step", "copies_at_first", "unknown"), [("sending", 0, False), ("sent", 1, True)])
def test_a_store_that_cannot_be_written_causes_no_second_copy(station, step, copies_at_first, unknown):
    station.queue("review")
    station.db.execute(
        f"""CREATE TRIGGER full BEFORE UPDATE ON messages WHEN new.state = '{step}'
            BEGIN SELECT raise(ABORT, 'database or disk is full'); END"""
    )
    with pytest.raises(sqlite3.Error, match="full"):
        station.deliver()
    assert len(station.channel) == copies_at_first

    station.db.execute("DROP TRIGGER full")
    station.deliver()
    assert (station.channel, bool(troubles(station.db))) == (["review"], unknown)


def test_nothing_is_sent_from_inside_a_transaction(station):
    station.queue("review")
    with transaction(station.db), pytest.raises(RuntimeError):
        station.deliver()
    assert station.channel == []


@pytest.mark.parametrize("seed", [1, 2])
def test_under_random_faults_each_post_arrives_once_or_is_known_to_the_operator(station, seed):
    station.telegram.fail_at_random(seed, 0.4, ("429", "500", "502", "lost", "401", "403"))
    posts = {station.queue(f"post {number}", hours=1 + number): f"post {number}" for number in range(20)}

    while due := outbox.next_due(station.db, station.settings, station.now):
        station.now = due
        station.deliver()

    assert max(Counter(station.channel).values()) == 1
    assert station.channel == [text for text in posts.values() if text in station.channel]
    known = {posts[post.id] for post in open_posts(station.db, station.now)}
    assert known and known | set(station.channel) == set(posts.values())


def test_a_429_is_waited_out_and_holds_back_what_follows(station):
    station.queue("first")
    station.queue("second")
    station.telegram.fail("429")

    assert (station.deliver(), station.deliver(seconds=59)) == (0, 0)
    assert outbox.next_due(station.db, station.settings, station.now) == station.now + timedelta(seconds=1)
    station.deliver(seconds=1)
    assert station.channel == ["first", "second"]


def test_a_short_429_is_sat_out_in_the_same_cycle(station):
    station.queue("first")
    station.telegram.retry_after = 1
    station.telegram.fail("429")

    assert station.deliver() == 1


def test_pacing_stays_within_the_rate_limits(station, monkeypatch):
    def pass_time(seconds):
        station.now += timedelta(seconds=max(seconds, 0))

    monkeypatch.setattr("pitchcast.publish.delivery.sleep", pass_time)
    station.telegram.rate_limited, station.telegram.clock = True, lambda: station.now.timestamp()
    for number in range(25):
        station.queue(f"post {number}")

    assert Delivery(station.db, station.settings.telegram, station.settings, lambda: station.now).run() == 25
    assert len(station.telegram.calls) == 1 + 25


def test_an_outage_leaves_no_doubt_and_is_told_of_once_it_lasts(station):
    station.queue("review")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        station.configure(base_url=f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        station.deliver()
    assert troubles(station.db) == {}
    station.configure()
    station.telegram.fail(*["500"] * 4, method="getMe")
    for _ in range(4):
        station.deliver(minutes=10)
    assert "cannot be reached" in troubles(station.db)[f"telegram/{CHANNEL}"]

    station.deliver(minutes=30)
    assert (station.channel, troubles(station.db)) == (["review"], {})


def test_lost_rights_hold_the_channel_but_not_the_alerts(station):
    station.queue("review")
    station.alert("a", "Feed <down> & out")
    station.alert("a", "Feed <down> & out")
    station.telegram.kicked.add(CHANNEL)

    station.deliver()
    assert station.admin == ["Feed <down> & out"]
    assert "may not post in @forecasts" in troubles(station.db)[f"telegram/{CHANNEL}"]

    station.telegram.kicked.clear()
    station.deliver(minutes=5)
    assert (station.channel, troubles(station.db)) == (["review"], {})


def test_a_rejected_token_is_in_no_log_and_no_stored_row(station, capsys, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(logging.root, "handlers", [])
    levels = {logger: logger.level for logger in (logging.root, logging.getLogger("pitchcast"))}
    start_logging(verbose=True)
    station.queue("review")
    station.telegram.fail("401")
    station.deliver()
    station.telegram.token = "another"
    station.deliver()
    station.alert("a", f"POST {station.telegram.base_url}{TOKEN}/getMe failed")
    for logger, level in levels.items():
        logger.setLevel(level)

    logged, secret = capsys.readouterr().err, TOKEN.partition(":")[2]
    assert "<secret>" in logged and secret not in logged
    assert secret not in "".join(station.db.iterdump())
    assert "TELEGRAM_BOT_TOKEN" in troubles(station.db)[f"telegram/{CHANNEL}"]


def test_a_missing_token_is_named(station, monkeypatch):
    monkeypatch.delitem(os.environ, "TELEGRAM_BOT_TOKEN")
    station.queue("review")
    with pytest.raises(InputError, match="TELEGRAM_BOT_TOKEN"):
        station.deliver()


def test_a_group_is_followed_to_its_new_id(station):
    station.configure(chat_id="-5")
    station.telegram.migrated["-5"] = "-1001234567890123"
    station.queue("first")
    station.deliver()
    station.queue("second")
    station.deliver()

    assert station.telegram.texts("-1001234567890123") == ["first", "second"]


def test_a_refused_post_takes_its_later_parts_along_and_blocks_nothing_else(station):
    station.queue("<table>", "more")
    station.queue("next")
    station.deliver()

    assert station.channel == ["next"]
    assert "refused by Telegram" in troubles(station.db)["post/1"]


def test_only_the_part_in_doubt_is_sent_again(station):
    post = station.queue("one", "two", "three")
    station.telegram.fail(None, "500")
    station.deliver()
    station.deliver(minutes=1)
    decide(station.db, post, "resend", station.now)
    station.deliver()

    assert sorted(station.channel) == ["one", "three", "two"]


def test_an_alert_in_doubt_is_followed_by_one_pointer(station):
    station.alert("a", "A feed is down.")
    station.telegram.fail("500", "lost")
    for _ in range(4):
        station.deliver(minutes=30)

    assert len(station.admin) == 1 and "may not have reached you" in station.admin[0]


@pytest.mark.parametrize(
    ("evening", "morning"),
    [
        ("2025-07-10T21:00Z", "2025-07-11T05:00Z"),
        ("2025-03-29T22:00Z", "2025-03-30T05:00Z"),
        ("2025-10-25T21:00Z", "2025-10-26T06:00Z"),
    ],
)
def test_quiet_hours_follow_the_local_clock_and_spare_alerts(station, evening, morning):
    station.now, morning = datetime.fromisoformat(evening), datetime.fromisoformat(morning)
    station.queue("review")
    station.alert("a", "alert")

    station.deliver()
    assert outbox.next_due(station.db, station.settings, station.now) == morning
    station.now = morning
    station.deliver(seconds=-1)
    assert (station.channel, station.admin) == ([], ["alert"])
    station.deliver(seconds=1)
    assert station.channel == ["review"]


def test_after_downtime_posts_go_late_but_never_a_preview_after_kickoff(station):
    station.queue("old preview", kind="preview", hours=2)
    station.queue("older review", hours=1)
    station.queue("review", hours=100)

    station.deliver(hours=3)
    station.deliver(hours=1)

    assert station.channel == ["review"]
    (told,) = station.admin
    assert "old preview" in told and "older review" in told
    with pytest.raises(InputError, match="kicked off"):
        decide(station.db, 1, "resend", station.now)
    decide(station.db, 2, "resend", station.now)
    station.deliver()
    assert station.channel == ["review", "older review"]


def test_a_kickoff_in_the_middle_of_a_delivery_stops_the_preview(station):
    station.queue("review")
    station.queue("preview", kind="preview", hours=1)
    station.telegram.on_accept = lambda: setattr(station, "now", datetime(2025, 7, 10, 11, tzinfo=UTC))

    station.deliver()
    assert station.channel == ["review"]


def test_an_unsent_post_is_replaced_and_a_sent_one_edited(station):
    station.queue("0–0")
    station.revise("0–0", "1–0")
    station.deliver()
    station.revise("0–0", "2–0", "and more")
    station.telegram.fail(None, "lost")
    station.deliver()
    station.deliver(minutes=1)

    assert station.channel == ["2–0", "and more"]
    assert station.telegram.chats[CHANNEL][0].earlier == ["1–0"]
    assert (troubles(station.db), station.unfinished()) == ({}, [])


@pytest.mark.parametrize("cause", ["deleted", "settled"])
def test_a_post_that_cannot_be_edited_is_not_sent_again(station, cause):
    post = station.queue("0–0")
    station.telegram.fail("500" if cause == "settled" else None)
    station.deliver()
    station.telegram.chats[CHANNEL].clear()
    if cause == "settled":
        decide(station.db, post, "sent", station.now)
    station.revise("0–0", "2–0")
    station.deliver(minutes=1)

    assert station.channel == []
    assert "cannot be edited" in station.admin[0]
    assert station.unfinished() == []


def in_doubt(station, *parts):
    """A post that arrived, though its reply was lost. Gives its number and its link."""
    post = station.queue(*parts)
    station.telegram.fail("lost")
    station.deliver()
    return post, f"https://t.me/Forecasts/{station.telegram.chats[CHANNEL][-1].id}"


def test_a_post_settled_with_its_link_is_corrected(station):
    post, link = in_doubt(station, "0–0")
    assert "--link" in troubles(station.db)[f"post/{post}"]
    decide(station.db, post, "sent", station.now, link)
    station.revise("0–0", "2–0")
    station.deliver(minutes=1)

    assert (station.channel, station.admin) == (["2–0"], [])


def test_every_correction_that_lacks_a_link_is_told_and_the_link_can_follow(station):
    post, link = in_doubt(station, "0–0")
    decide(station.db, post, "sent", station.now)
    for score in ("1–0", "2–0"):
        station.revise("0–0", score)
        station.deliver(minutes=1)
    assert [f"approve {post} --link" in alert for alert in station.admin] == [True, True]

    decide(station.db, post, "sent", station.now, link)
    station.deliver()
    assert station.channel == ["2–0"]


@pytest.mark.parametrize(
    ("link", "refusal"),
    [
        ("https://t.me/forecasts/1", "another post"),
        ("https://t.me/forecasts_chat/2", "leads to @forecasts_chat"),
        ("t.me/c/1234/2", "leads to -1001234"),
        ("https://t.me/forecasts", "not a post's link"),
    ],
)
def test_a_link_that_would_have_another_message_edited_is_refused(station, link, refusal):
    station.queue("earlier")
    station.deliver()
    post, _ = in_doubt(station, "0–0")
    with pytest.raises(InputError, match=refusal):
        decide(station.db, post, "sent", station.now, link)
    assert f"post/{post}" in troubles(station.db)


def test_two_parts_in_doubt_are_settled_one_at_a_time(station):
    post, _ = in_doubt(station, "one", "two")
    station.telegram.fail("500")
    station.deliver(minutes=1)

    assert "part 2, one, may or may not" in decide(station.db, post, "sent", station.now)
    decide(station.db, post, "resend", station.now)
    station.deliver(minutes=5)
    assert station.channel == ["one", "two"]


def test_a_post_in_a_former_channel_is_not_edited_and_the_operator_hears_why(station):
    station.queue("0–0")
    station.deliver()
    station.configure(chat_id="@moved")
    station.revise("0–0", "2–0")
    station.deliver()

    assert station.telegram.texts("@moved") == [] and "no longer the channel" in station.admin[0]


def test_an_edit_that_keeps_failing_holds_up_no_new_post(station):
    station.queue("0–0")
    station.deliver()
    station.revise("0–0", "2–0")
    station.queue("preview")
    station.telegram.fail(None, "500")
    station.deliver()

    assert station.channel == ["0–0", "preview"]


def test_alerts_that_expire_while_the_token_is_revoked_leave_one_pointer(station):
    station.telegram.token = "another"
    for day in range(20):
        if day < 3:
            station.alert(str(day), "A feed is down.")
        station.deliver(days=1)
    station.telegram.token = TOKEN
    station.deliver()

    (pointer,) = station.admin
    assert "pitchcast status" in pointer


def test_held_posts_are_released_when_approval_is_turned_off(station):
    station.configure(approval=True)
    station.queue("review", state=State.HELD)
    assert station.deliver() == 0

    station.configure(approval=False)
    assert station.deliver() == 1


def test_asking_what_is_due_loads_nothing_heavy():
    light = ("store.outbox", "publish.approval", "publish.notices", "publish.printing")
    modules = ", ".join(f"pitchcast.{name}" for name in light)
    listener = "import pitchcast.publish.telegram.bot.application, pitchcast.publish.delivery"
    program = (
        f"import sys, {modules}; print(*{{'jinja2', 'telegram', 'httpx', 'babel'}} & sys.modules.keys());"
        f"{listener}; print(*{{'numpy', 'pandas', 'scipy'}} & sys.modules.keys())"
    )
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout.split() == []
    )
