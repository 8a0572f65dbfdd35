"""Discord, alone or beside Telegram."""

import html
from datetime import timedelta

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from pitchcast.cli.doctor import doctor
from pitchcast.config.load import load_config
from pitchcast.config.platforms import DiscordSettings
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Score
from pitchcast.publish.approval import decide, open_posts, troubles
from pitchcast.publish.delivery import lift_pauses
from pitchcast.publish.discord import Discord, to_markdown
from pitchcast.publish.messages import PostText, split_text
from pitchcast.publish.queueing import Post, queue
from pitchcast.store import outbox
from tests.support.channel import PICTURE
from tests.support.fake_discord import ADMINS, READERS, FakeDiscord, shown
from tests.support.fake_telegram import ADMIN
from tests.support.operator import MATCHES, Operator, files_in


@pytest.fixture
def discord(station, monkeypatch):
    with FakeDiscord() as server:
        for name, address in server.environment.items():
            monkeypatch.setenv(name, address)
        turn_on(station)
        yield server


def turn_on(station, **options):
    station.settings = station.settings.model_copy(update={"discord": DiscordSettings(**options)})


def tell(station, text, key="review", picture=PICTURE):
    def write(_):
        return PostText(text, text, {"match": [text]})

    until = station.now + timedelta(days=3)
    post = Post(key, "review", "Review", "demo", station.now, until, write, lambda: picture)
    queue(station.db, post, station.settings, station.now)


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("<b>Brann </b>2–1 <i>a <b>b</b></i>", "**Brann** 2–1 *a **b***"),
        ('<a href="https://example.org/a_(b)">More</a>', "[More](<https://example.org/a_%28b%29>)"),
        ("1. FC Köln\n# 1\n- x\n17:00 A – B", "1\\. FC Köln\n\\# 1\n\\- x\n17:00 A – B"),
        ("@everyone &lt;@1&gt; :smile: [a](b)", "\\@everyone \\<\\@1\\> \\:smile: \\[a\\](b)"),
        ("See https://example.org/a_b_c", "See https://example.org/a_b_c"),
        ("<pre>A_*```</pre><blockquote>a\nb</blockquote>", "```\nA_*ˋˋˋ\n```> a\n> b"),
    ],
)
def test_html_becomes_markdown(markup, markdown):
    assert to_markdown(markup) == markdown


@given(st.text("a1. *_~`|\\[]()<>@#-:&🔥", min_size=1, max_size=20), st.integers(1, 300))
def test_any_name_stays_text_and_every_message_fits(name, times):
    assert shown(to_markdown(f"<b>{html.escape(name)}</b>")) == name
    messages = [to_markdown(part) for part in split_text(f"{name}\n" * times, Discord.fits)]
    assert all(len(message) <= 2000 for message in messages)
    assert "".join("".join(map(shown, messages)).split()) == "".join(name.split()) * times


def test_each_chat_splits_a_post_for_itself_and_a_correction_edits_both(station, discord):
    rows = "\n".join(f"Match {number} ended level" for number in range(75))
    tell(station, f"<b>0–0</b>\n<hr>\n{rows}")
    station.deliver()
    tell(station, f"<b>2–0</b>\n<hr>\n{rows}", picture=PICTURE + b"new")
    station.deliver()

    (message,) = discord.chats[READERS]
    assert station.channel == ["2–0", rows] and message.html == f"**2–0**\n\n{rows}"
    assert (message.photo, len(message.earlier), discord.pings) == (PICTURE + b"new", 1, 0)


@pytest.mark.parametrize(("fault", "arrived"), [("lost", True), ("502", True), ("500", False)])
def test_a_post_in_doubt_is_not_repeated_and_leaves_the_other_chat_alone(station, discord, fault, arrived):
    tell(station, "0–0")
    discord.fail(fault)
    station.deliver()
    station.deliver(hours=1)
    (post,) = open_posts(station.db, station.now)
    assert (station.channel, discord.texts(READERS)) == (["0–0"], ["0–0"] * arrived)
    assert "Review on Discord, may or may not" in post.description

    link = f"https://discord.com/channels/1/2/{discord.chats[READERS][0].id}" if arrived else None
    decide(station.db, post.id, "sent" if arrived else "resend", station.now, link)
    tell(station, "2–0")
    station.deliver()
    assert station.channel == discord.texts(READERS) == ["2–0"]


def test_an_outage_and_a_wait_leave_no_doubt(station, discord):
    tell(station, "0–0")
    discord.down = True
    station.deliver()
    discord.down = False
    discord.fail("429")
    assert [station.deliver(seconds=seconds) for seconds in (60, 60, 1)] == [0, 0, 1]
    assert (discord.texts(READERS), troubles(station.db)) == (["0–0"], {})


def test_a_deleted_webhook_is_left_in_peace_until_it_is_replaced(station, discord, monkeypatch):
    del discord.chats[READERS]
    for hour in range(5):
        tell(station, "0–0", key=str(hour))
        lift_pauses(station.db, station.settings.platforms, station.settings, station.now)
        station.deliver(hours=1)
    assert len(station.channel) == 5 and [method for method, _ in discord.calls] == ["GET", "POST"]
    (trouble,) = troubles(station.db).values()
    assert "does not know DISCORD_WEBHOOK_URL" in trouble

    discord.chats["333/another-made-up-token"] = []
    monkeypatch.setenv("DISCORD_WEBHOOK_URL", f"{discord.url}333/another-made-up-token?thread_id=7")
    lift_pauses(station.db, station.settings.platforms, station.settings, station.now)
    assert (station.deliver(), troubles(station.db)) == (5, {})
    assert discord.queries[-1] == {"thread_id": "7", "wait": "true"}


@pytest.mark.parametrize("thread", ["", "?thread_id=6"])
def test_posts_to_a_forum_wait_until_the_address_names_a_thread(station, discord, monkeypatch, thread):
    discord.forums[READERS] = "7"
    monkeypatch.setenv("DISCORD_WEBHOOK_URL", discord.url + READERS + thread)
    tell(station, "0–0")
    station.deliver()
    (trouble,) = troubles(station.db).values()
    assert "end the address with ?thread_id=" in trouble

    monkeypatch.setenv("DISCORD_WEBHOOK_URL", f"{discord.url}{READERS}?thread_id=7")
    station.deliver()
    assert discord.texts(READERS) == ["0–0"]


def test_a_deleted_message_is_not_taken_for_a_deleted_webhook(station, discord):
    tell(station, "0–0")
    station.deliver()
    discord.chats[READERS].clear()
    tell(station, "2–0")
    station.deliver()
    assert "cannot be edited: Unknown Message" in discord.texts(ADMINS)[0] and not troubles(station.db)


def test_approval_is_each_chats_own_and_alerts_never_reach_readers(station, discord, monkeypatch):
    monkeypatch.delenv("DISCORD_ADMIN_WEBHOOK_URL")
    turn_on(station, approval=True)
    tell(station, "0–0")
    station.deliver()
    assert (station.channel, discord.calls) == (["0–0"], [])
    assert station.admin[0] == "0–0" and "Release it with `pitchcast approve 2`" in station.admin[1]

    decide(station.db, 2, "approve", station.now)
    station.deliver()
    assert discord.texts(READERS) == ["0–0"]


@pytest.mark.parametrize(
    ("name", "address", "refusal"),
    [
        ("DISCORD_WEBHOOK_URL", "", "neither DISCORD_WEBHOOK_URL"),
        ("DISCORD_WEBHOOK_URL", "http://discord.invalid/api/webhooks/1/made-up", "should be like https"),
        ("DISCORD_WEBHOOK_URL", "https://discord.invalid/channels/1/2", "should be like https"),
        ("DISCORD_ADMIN_WEBHOOK_URL", f"https://discord.invalid/api/webhooks/{READERS}", "readers' webhook"),
    ],
)
def test_a_wrong_address_is_named_but_not_shown(discord, monkeypatch, name, address, refusal):
    monkeypatch.setenv(name, address)
    with pytest.raises(InputError, match=refusal) as caught:
        DiscordSettings().check_secrets()
    assert "invalid" not in str(caught.value)


@pytest.mark.parametrize("name", ["DISCORD_WEBHOOK_URL", "DISCORD_ADMIN_WEBHOOK_URL"])
def test_a_rehearsal_may_post_only_to_loopback(discord, monkeypatch, name):
    assert DiscordSettings().is_stand_in
    monkeypatch.setenv(name, "https://localhost.discord.invalid/api/webhooks/1/made-up")
    assert not DiscordSettings().is_stand_in


@pytest.mark.slow
def test_discord_alone_gets_a_round_and_its_address_is_written_nowhere(discord, tmp_path):
    operator = Operator(tmp_path)
    operator.configure("discord: {weekly: true}", "model: classic")
    assert operator.cycle("2025-03-28T12:00") == []
    operator.write_results([m._replace(score=Score(9, 0)) if m == MATCHES[12] else m for m in MATCHES])
    discord.fail("400")
    done = operator.command("--verbose", "run", "--now", "2025-03-31T12:00")

    assert done.returncode == 1 and "was refused by Discord" in discord.texts(ADMINS)[0]
    assert [bool(post.photo) for post in discord.chats[READERS]][-2:] == [True, False]  # preview, week
    written = b"".join(files_in(tmp_path).values()) + (done.stdout + done.stderr).encode()
    assert b"made-up-token" not in written


@pytest.mark.slow
def test_a_wrong_secret_stops_only_its_own_platform(station, discord, tmp_path, monkeypatch):
    operator = Operator(tmp_path / "data", station.telegram)
    operator.configure("discord: {}", "model: classic")
    with monkeypatch.context() as patch:
        patch.delenv("DISCORD_WEBHOOK_URL")
        patch.setenv("DISCORD_WEBHOOK_URL_FILE", str(tmp_path / "absent"))
        (error,) = operator.cycle("2025-03-28T12:00")
        assert "DISCORD_WEBHOOK_URL_FILE" in str(error) and operator.alerts() == [f"Problem: {error}"]
        assert len(operator.posts()) == 1 and discord.calls == []
        with operator.store() as db:  # so the service is not woken for what it cannot send
            assert outbox.next_due(db, load_config(operator.config_path).settings, station.now) is None

        patch.delenv("TELEGRAM_BOT_TOKEN")
        with pytest.raises(InputError, match=r"(?s)TELEGRAM_BOT_TOKEN.*DISCORD_WEBHOOK_URL"):
            operator.cycle("2025-03-28T12:30")

    monkeypatch.delenv("TELEGRAM_BOT_TOKEN")
    (error,) = operator.cycle("2025-03-28T13:00")
    assert "TELEGRAM_BOT_TOKEN" in str(error) and f"Problem: {error}" in discord.texts(ADMINS)
    assert len(operator.posts()) == len(discord.texts(READERS)) == 1


@pytest.mark.slow
def test_the_doctors_test_post_reaches_each_admin_chat_and_is_edited(station, discord, tmp_path):
    operator = Operator(tmp_path, station.telegram)
    operator.configure("discord: {}")
    done = CliRunner().invoke(doctor, ["-c", operator.config_path, "--send-test"])

    assert done.output.count("ok     Telegram") == done.output.count("ok     Discord") == 3
    for (post,) in (station.telegram.chats[ADMIN], discord.chats[ADMINS]):
        assert len(post.photo) > 10_000 and "then edited" in post.text and len(post.earlier) == 1
    assert station.channel == discord.texts(READERS) == []
