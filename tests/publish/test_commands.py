"""The bot's Application, from Telegram's updates to its replies."""

import pytest

from pitchcast.domain.post import State
from pitchcast.publish.telegram.bot.handlers import ANSWERS_A_MINUTE
from pitchcast.store.state import load_state
from tests.support.bot import bot_running
from tests.support.fake_telegram import ADMIN
from tests.support.operator import eventually

pytestmark = pytest.mark.usefixtures("brisk_bot")
READER, GROUP = "77", "-500"


def listen(station, until):
    """Runs the bot until the admin chat has had that many answers, and so everyone before it."""
    with bot_running(station):
        station.telegram.say(ADMIN, "/status")
        eventually(lambda: len(station.admin) >= until)


@pytest.mark.slow
def test_only_fresh_commands_meant_for_this_bot_are_answered_and_only_once(played):
    played.configure(commands=True)
    played.telegram.clock = played.now.timestamp
    played.telegram.say(READER, "/help", age=3600)
    played.telegram.say(READER, "/TABLE")
    for text in ("good game", "Ashcombe Rovers", "/table@another_bot", "/roll", "/tabell@Forecasts_Bot"):
        played.telegram.say(GROUP, text)

    listen(played, until=1)
    listen(played, until=2)

    answers = played.telegram.texts(READER) + played.telegram.texts(GROUP)
    assert [text[:11] for text in answers] == ["Demo League"] * 2
    assert played.admin == ["All <is> well"] * 2


@pytest.mark.slow
def test_the_admin_is_answered_ahead_of_two_thousand_readers(played):
    played.configure(commands=True)
    telegram = played.telegram
    telegram.clock, telegram.menus["la"] = played.now.timestamp, {"help": "1743163200"}
    for reader in range(10_000, 12_000):
        telegram.say(reader, "/table")
    telegram.say(ADMIN, "/status")
    with bot_running(played):
        eventually(lambda: played.admin)
        answered = sum(bool(telegram.texts(reader)) for reader in range(10_000, 12_000))
    assert answered < 500 and "la" not in telegram.menus


@pytest.mark.slow
def test_a_reader_gets_there_by_buttons_and_in_the_channels_language(played):
    played.configure(follow=True, language="nb")
    telegram = played.telegram

    def reply_to(act, words):
        before = len(telegram.texts(READER))
        act(READER, words)
        return eventually(lambda: telegram.texts(READER)[before:])[0]

    with bot_running(played):
        assert "/tabell – tabellen" in reply_to(telegram.say, "/start")
        assert "Hvor spiller" in reply_to(telegram.press, "Følg en klubb")
        assert "Hvilken klubb" in reply_to(telegram.press, "Demo League")
        assert "Du følger Ashcombe Rovers," in reply_to(telegram.press, "Ashcombe Rovers")
        assert "Hvilken mener du" in reply_to(telegram.say, "rovers")
        assert "Demo League: " in reply_to(telegram.press, "Ashcombe Rovers")
        assert "Hvilket språk" in reply_to(telegram.say, "/språk")
        assert "in English" in reply_to(telegram.press, "English")
        assert "I hold nothing" in reply_to(telegram.say, "/stopp")

    assert {"tabell", "lag", "folg"} <= telegram.menus[""].keys() and "status" not in telegram.menus[""]
    assert {"status", "approve", "tabell"} <= telegram.menus[ADMIN].keys()
    assert load_state(played.db).bot_name == "forecasts_bot"


def test_one_person_cannot_use_up_a_groups_answers(station):
    station.configure(commands=True)
    for user in [1] * 2 * ANSWERS_A_MINUTE:
        station.telegram.say(GROUP, "/next", user=user)
    station.telegram.say(GROUP, "/help", user=2)

    with bot_running(station):
        eventually(lambda: any("betting tips" in text for text in station.telegram.texts(GROUP)))

    assert ANSWERS_A_MINUTE < len(station.telegram.texts(GROUP)) < 2 * ANSWERS_A_MINUTE


def test_listening_outlasts_an_outage_a_refused_token_and_a_second_poller(station):
    station.configure(commands=True)
    station.telegram.fail("500", "401", method="getMe")
    station.telegram.fail("409", None, "401", "lost", method="getUpdates")

    listen(station, until=1)

    assert station.admin == ["All <is> well"]


def test_another_programs_webhook_is_left_alone(station, caplog):
    station.configure(commands=True)
    station.telegram.webhook = True
    with bot_running(station):
        eventually(lambda: station.telegram.calls.count(("getUpdates", None)) > 1)
    assert station.telegram.webhook and caplog.text.count("it has a webhook") == 1


def test_a_held_post_is_released_with_a_button(station):
    station.configure(approval=True)
    post = station.queue("review", state=State.HELD)
    with bot_running(station):
        station.telegram.say(ADMIN, "/approve")
        eventually(lambda: station.admin)
        station.telegram.press(ADMIN, f"{post}: release")
        eventually(lambda: station.admin[1:])
    assert station.deliver() == 1 and station.channel == ["review"]


@pytest.mark.parametrize("public", [True, False])
def test_status_and_approve_work_in_the_admin_chat_only(station, public):
    station.configure(approval=True, commands=public)
    first, second, third = (station.queue(name, state=State.HELD) for name in ("first", "second", "third"))
    for chat, text in [
        (READER, "/status"),
        (READER, f"/approve {first}"),
        (ADMIN, f"/approve {second}"),
        (ADMIN, f"/approve {third} —drop"),
        (ADMIN, "/approve everything"),
        (ADMIN, "/approve"),
    ]:
        station.telegram.say(chat, text)

    listen(station, until=5)

    assert [row["state"] for row in station.db.execute("SELECT state FROM messages ORDER BY post")] == [
        "held",
        "waiting",
        "dropped",
    ]
    assert "Write /approve" in station.admin[2] and "first, waits for approval" in station.admin[3]
    assert ["/next" in text for text in station.telegram.texts(READER)] == [True, True] * public


@pytest.mark.parametrize("words", ["sent ", "—sent —link ", "--link ", ""])
def test_a_posts_link_can_be_given_in_the_admin_chat(station, words):
    station.configure(approval=True)
    post = station.queue("review")
    station.telegram.fail("lost")
    station.deliver()
    station.telegram.say(ADMIN, f"/approve {post} {words}https://t.me/forecasts/57?single")

    listen(station, until=2)

    assert tuple(station.db.execute("SELECT state, message_id FROM messages").fetchone()) == ("sent", 57)


def test_an_answer_outlasts_a_short_429(station):
    station.configure(commands=True)
    station.telegram.retry_after = 1
    station.telegram.fail("429")

    listen(station, until=1)

    assert station.admin == ["All <is> well"]
