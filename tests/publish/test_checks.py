from pitchcast.publish.checks import check_chats
from tests.support.fake_telegram import ADMIN, CHANNEL

GROUP = "-500"


def test_the_check_names_what_is_wrong_and_posts_nothing(station):
    def verdicts():
        return [finding.ok for finding in check_chats(station.db, station.settings)]

    assert verdicts() == [True, True]
    station.telegram.may_post = False
    assert verdicts() == [False, True]
    station.telegram.kicked.add(ADMIN)
    assert verdicts() == [False, False]
    station.telegram.token = "another"
    (finding,) = check_chats(station.db, station.settings)
    assert not finding.ok and "TELEGRAM_BOT_TOKEN" in finding.detail
    assert station.telegram.texts(CHANNEL) == []


def test_the_check_tells_of_a_bot_that_is_no_administrator_and_of_a_group_that_has_moved(station):
    station.configure(admin_chat_id=GROUP)
    station.telegram.fail("400 members", method="getChatMember")
    station.telegram.migrated[GROUP] = "-100500"

    channel, admin = check_chats(station.db, station.settings)

    assert not channel.ok and "make it an administrator" in channel.detail
    assert not admin.ok and "has become -100500" in admin.detail


def test_the_check_follows_a_group_to_the_id_that_posts_now_go_to(station):
    station.configure(chat_id="-5")
    station.telegram.migrated["-5"] = "-1001234567890123"
    station.queue("first")
    station.deliver()

    assert all(finding.ok for finding in check_chats(station.db, station.settings))


def test_a_token_that_was_pasted_with_its_quotes_is_named_and_never_sent(station, monkeypatch):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", '"123456:made-up"')
    (finding,) = check_chats(station.db, station.settings)
    assert "no quotes" in finding.detail and "made-up" not in finding.detail and not station.telegram.calls
