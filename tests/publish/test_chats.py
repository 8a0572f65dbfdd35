"""A competition may have a chat of its own, or none."""

from datetime import UTC, date, datetime

import pytest

from pitchcast.config.load import load_config
from pitchcast.domain.errors import InputError
from pitchcast.publish.approval import troubles
from pitchcast.publish.channel import queue_preview, queue_week
from pitchcast.publish.checks import check_chats
from pitchcast.store import archive
from tests.support.fake_telegram import CHANNEL

CUPS = "@cups"


def queue_previews(station):
    station.now = datetime(2025, 5, 16, 10, tzinfo=UTC)
    for key in ("demo-cup", "demo"):
        queue_preview(station.db, archive.load_rounds(station.db, key)[0], station.settings, station.now)


@pytest.mark.slow
def test_each_competition_goes_to_its_chat_and_one_that_is_shut_holds_up_no_other(played):
    played.configure(chats={"demo-cup": CUPS})
    played.telegram.kicked = {CUPS}
    queue_previews(played)
    played.deliver()
    assert ["Demo League" in text for text in played.channel] == [True]
    assert list(troubles(played.db)) == [f"telegram/{CUPS}"]
    assert [each.subject for each in check_chats(played.db, played.settings) if not each.ok] == [
        "Telegram chat of demo-cup"
    ]

    played.telegram.kicked = set()
    played.deliver(minutes=5)
    assert ["Demo Cup" in text for text in played.telegram.texts(CUPS)] == [True]
    assert len(played.channel) == 1 and not troubles(played.db)


@pytest.mark.slow
def test_a_post_that_waits_is_dropped_when_its_competition_is_kept_to_the_site(played):
    queue_previews(played)
    played.configure(chats={"demo-cup": "none"})
    played.deliver()

    assert ["Demo League" in text for text in played.channel] == [True]
    assert not played.unfinished() and not played.admin


@pytest.mark.slow
@pytest.mark.parametrize("chat", [CUPS, None])
def test_each_chat_gets_the_week_of_its_own_competitions_once(played, chat):
    league = archive.load_weeks(played.db, date(2025, 7, 14))[0]
    both = league.model_copy(update={"parts": league.parts + archive.load_weeks(played.db)[0].parts})
    played.now = datetime(2025, 7, 14, 10, tzinfo=UTC)
    played.configure(chats={"demo-cup": chat and "@misspelt"})
    queue_week(played.db, both, played.settings, played.now)
    played.configure(chats={"demo-cup": chat})
    queue_week(played.db, both, played.settings, played.now)
    played.deliver()

    def told(chat):
        return [("Demo League" in text, "Demo Cup" in text) for text in played.telegram.texts(chat)]

    assert told(CHANNEL) == [(True, False)] and told(CUPS) == [(False, True)] * bool(chat)


def test_a_chat_for_a_competition_that_is_not_there_is_refused(tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text('telegram: {chat_id: "@a", chats: {fa-cpu: none}}\ncompetitions: [{preset: fa-cup}]')
    with pytest.raises(InputError, match=r"`fa-cpu`\. Use fa-cup"):
        load_config(config)


@pytest.mark.parametrize("written", ["none", "null", "~", "", "false"])
def test_any_way_to_write_no_chat_keeps_a_competition_to_the_site(tmp_path, written):
    config = tmp_path / "config.yaml"
    config.write_text(
        f'telegram: {{chat_id: "@a", chats: {{fa-cup: {written}}}}}\ncompetitions: [{{preset: fa-cup}}]'
    )
    assert load_config(config).settings.telegram.chat_of("fa-cup") is None
