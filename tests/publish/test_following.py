"""Following a club, and the private messages."""

import asyncio
import re
import subprocess
import sys
import time
from datetime import timedelta

import pytest
from click.testing import CliRunner
from telegram import Bot

from pitchcast.cli.backups import restore
from pitchcast.config.load import load_config
from pitchcast.domain.match import Score, Status
from pitchcast.domain.record import Club, Record
from pitchcast.publish.approval import decide, open_posts
from pitchcast.publish.messages import plain_text
from pitchcast.publish.telegram.bot import broadcast as broadcasting
from pitchcast.publish.telegram.bot.broadcast import send_what_is_due
from pitchcast.publish.telegram.bot.commands import Question
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.publish.telegram.bot.readers import answer_reader
from pitchcast.service.status import status_text
from pitchcast.store.database import transaction
from pitchcast.store.followers import FILE_NAME, FollowedClub, copy_followers, open_followers
from pitchcast.store.results import save_record
from tests.support.bot import KEYS, bot_running, messages_due
from tests.support.channel import NOON
from tests.support.fake_telegram import CHANNEL, TOKEN
from tests.support.forecasts import league_results
from tests.support.operator import MATCHES, Operator, at, eventually, files_in

pytestmark = pytest.mark.slow

MATCH = next(match for match in league_results().matches if match.starts > NOON)
READER = 987_654_321_012


@pytest.fixture
def bot(played):
    """Two days before MATCH, with a bot that has been at work."""
    played.configure(follow=True)
    forecasts_until(played, NOON)
    due(played)
    return played


def forecasts_until(station, moment):
    station.now = moment
    station.db.execute(
        "UPDATE forecasts SET reconstructed = NOT sealed OR made_at > ?", (moment.isoformat(),)
    )


def context(station):
    return BotContext(station.path, station.settings, KEYS, str, lambda: station.now)


def ask(station, command, argument="", chat=READER, **more):
    return plain_text(
        "".join(answer_reader(context(station), Question(command, argument, chat, **more)).parts)
    )


def due(station, moment=None):
    station.now = moment or station.now
    return messages_due(context(station))


def broadcast(station, moment=None):
    """Through the stand-in. Returns how many messages the reader has had in all."""

    async def send():
        async with Bot(TOKEN, station.telegram.base_url) as telegram:
            await send_what_is_due(telegram, context(station))

    station.now = moment or station.now
    asyncio.run(send())
    return len(station.telegram.texts(READER))


def crowd(station, count):
    with open_followers(station.path.parent) as followers, transaction(followers.db):
        for chat in range(1, count + 1):
            club = MATCH.pairing[chat % 2]
            followers.follow(chat, "en", FollowedClub(club, "demo", club))
    station.now = MATCH.starts - timedelta(hours=1)
    return [str(chat) for chat in range(1, count + 1)]


def is_held(station, chat):
    """Anywhere in the data folder, as SQLite writes a number or as text."""
    files = files_in(station.path.parent).values()
    return any(chat.to_bytes(6) in content or str(chat).encode() in content for content in files)


def test_a_follower_gets_one_message_before_a_match_and_one_after(bot):
    assert f"You follow {MATCH.home}," in ask(bot, "follow", MATCH.home)
    ask(bot, "follow", MATCH.away)
    ask(bot, "follow", MATCH.away, chat=2, app_language="nb")

    assert due(bot, MATCH.starts - timedelta(hours=3, minutes=1)) == []
    (_, both), (_, away) = due(bot, MATCH.starts - timedelta(hours=3))
    assert "Likeliest scores" in both and both.count("Heading for") == 2 and "with a draw" in both
    assert away.count("Ligger an til") == 1 and f"{MATCH.away}: " in away and "/stopp" in away
    ask(bot, "stop")
    ask(bot, "follow", MATCH.home)
    assert due(bot) == []

    forecasts_until(bot, NOON + timedelta(days=4))
    after = dict(due(bot))
    assert all(
        f"{MATCH.home} {MATCH.score.home}–{MATCH.score.away} {MATCH.away}" in a for a in after.values()
    )
    assert after.keys() == {READER, 2} and "We gave" in after[READER] and "Vi ga" in after[2]
    assert re.search(r"[▲▼]\d+", "".join(after.values()), re.DOTALL)
    assert due(bot) == []


def test_a_message_is_given_up_at_kick_off_and_comes_before_quiet_hours(bot):
    ask(bot, "follow", MATCH.home)
    assert due(bot, MATCH.starts) == []
    local = MATCH.starts.astimezone(bot.settings.zone)
    quiet = {"start": (local - timedelta(hours=6)).time(), "end": local.time()}
    bot.settings = bot.settings.model_copy(
        update={"quiet_hours": bot.settings.quiet_hours.model_copy(update=quiet)}
    )
    assert len(due(bot, MATCH.starts - timedelta(hours=7))) == 1


def test_a_match_that_the_record_has_moved_is_not_announced_from_an_old_forecast(bot):
    ask(bot, "follow", MATCH.home)
    competition = league_results().competition
    moved = MATCH._replace(kickoff=MATCH.kickoff + timedelta(days=1)).as_fixture()
    save_record(bot.db, Record(competition, ()), Record(competition, (moved,)), "0")
    assert due(bot, MATCH.starts - timedelta(hours=1)) == []


def test_following_is_off_until_it_is_turned_on_and_is_private(played):
    played.configure(commands=True)
    assert "/follow" not in ask(played, "follow", MATCH.home)
    assert not (played.path.parent / FILE_NAME).exists()
    played.configure(follow=True)
    assert "private chat" in ask(played, "follow", MATCH.home, chat=-5)
    assert not (played.path.parent / FILE_NAME).exists()


@pytest.mark.usefixtures("brisk_bot")
@pytest.mark.parametrize("how", ["/stop", "/unfollow", "old /stop", "block", "block unseen"])
def test_leaving_erases_a_person_from_the_disk(bot, how):
    ask(bot, "follow", MATCH.home)
    with open_followers(bot.path.parent) as followers, transaction(followers.db):
        for other in range(1, 2000):  # enough to split SQLite's pages
            followers.set_language(READER + other * (-1) ** other, "en")
    assert is_held(bot, READER)
    with bot_running(bot):
        if how == "block":
            bot.telegram.block(str(READER))
        elif how == "block unseen":
            bot.telegram.blocked.add(str(READER))
            bot.now = MATCH.starts - timedelta(hours=1)
        else:
            bot.telegram.say(READER, how.split()[-1], age=3600 * ("old" in how))
        with open_followers(bot.path.parent) as followers:
            eventually(lambda: not followers.language_of(READER))
    assert not is_held(bot, READER)


def test_a_follow_survives_a_join_and_a_club_that_has_left_can_be_dropped(bot):
    competition = league_results().competition
    ask(bot, "follow", MATCH.home)
    ask(bot, "follow", MATCH.away, chat=2)
    joined = {"United": Club("united", "United", former_names=(MATCH.home,))}
    save_record(bot.db, Record(competition, ()), Record(competition, (), joined), "0")
    assert [chat for chat, _ in due(bot, MATCH.starts - timedelta(hours=1))] == [READER, 2]
    with open_followers(bot.path.parent) as followers:
        assert list(followers.clubs_of(READER)) == ["united"]
        followers.follow(READER, "en", FollowedClub("gone", "demo", "Gone Wanderers"))
    assert "no longer follow Gone Wanderers" in ask(bot, "unfollow", "gone wand")


def test_a_club_pages_link_follows_the_club_also_after_a_rename(station, tmp_path):
    operator, match = Operator(tmp_path, station.telegram), MATCHES[12]
    operator.configure(competition="model: classic", telegram="follow: true")
    config, now = load_config(operator.config_path), at("2025-03-28T12:00")
    own = BotContext(config.database, config.settings, ["league"], str, lambda: now)
    own.keep_name("forecasts_bot")
    assert operator.cycle("2025-03-28T12:00") == []
    page = (operator.site / f"league/clubs/{match.home.lower().replace(' ', '-')}.html").read_text()
    (club,) = re.findall(r'"https://t.me/forecasts_bot\?start=([\w-]{1,64})"', page)
    assert f"You follow <b>{match.home}</b>" in answer_reader(own, Question("start", club, READER)).parts[0]
    assert messages_due(own) == []
    assert operator.command("backup", "copy.sqlite").returncode == 0
    assert READER.to_bytes(6) in (tmp_path / "copy.sqlite.followers").read_bytes()
    assert "Followers: 1\n" in status_text(config)

    operator.configure(
        competition=f"model: classic\n    aliases: {{Renamed: [{match.home}]}}", telegram="follow: true"
    )
    assert operator.cycle("2025-03-28T13:00") == []
    now = match.starts - timedelta(hours=1)
    ((_, text),) = messages_due(own)
    assert f"Renamed – {match.away}" in text
    assert "no longer follow Renamed" in answer_reader(own, Question("unfollow", "", READER)).parts[0]


def test_follows_of_two_clubs_that_the_operator_joins_carry_on_and_repeat_nothing(station, tmp_path):
    club = MATCHES[12].home
    later = [match for match in MATCHES[13:] if club in match.pairing]
    misspelt = [m._replace(home="Zebras") if m.home == club else m for m in MATCHES]
    operator = Operator(tmp_path, station.telegram, misspelt)
    apart = f"model: classic\n    aliases: {{{club}: [], Zebras: []}}"
    operator.configure(competition=apart, telegram="follow: true")
    config, now = load_config(operator.config_path), at("2025-03-28T12:00")
    own = BotContext(config.database, config.settings, ["league"], str, lambda: now)
    operator.cycle("2025-03-28T12:00")
    for chat, name in ((1, "Zebras"), (2, club), (3, "Zebras"), (3, club)):
        assert name in answer_reader(own, Question("follow", name, chat)).parts[0]
    assert messages_due(own) == []
    now = MATCHES[12].starts - timedelta(hours=1)
    assert [chat for chat, _ in messages_due(own)] == [1, 3]

    operator.configure(
        competition=f"model: classic\n    aliases: {{{club}: [Zebras]}}", telegram="follow: true"
    )
    assert operator.cycle("2025-03-28T13:00") == []
    assert messages_due(own) == []
    now = later[0].starts - timedelta(hours=1)
    assert [chat for chat, _ in messages_due(own)] == [1, 2, 3]
    with open_followers(config.settings.data_dir) as followers:
        assert [list(followers.clubs_of(chat).values()) for chat in (1, 2, 3)] == [[club]] * 3


def put_back(station, snapshot):
    (station.path.parent / FILE_NAME).write_bytes(snapshot)
    config = station.path.parent.parent / "config.yaml"
    config.write_text("competitions: [{name: Demo, sources: [{type: file, path: results.csv}]}]")
    assert CliRunner().invoke(restore, ["-c", config, "--now", station.now.isoformat()]).exit_code == 0


def test_a_folder_that_is_put_back_whole_repeats_no_message(bot):
    ask(bot, "follow", MATCH.home)
    snapshot, later = (bot.path.parent / FILE_NAME).read_bytes(), NOON + timedelta(days=4)
    assert broadcast(bot, MATCH.starts - timedelta(hours=1)) == 1
    put_back(bot, snapshot)
    assert broadcast(bot) == 1
    forecasts_until(bot, later)
    assert broadcast(bot) == 2  # nothing had gone out since the match began

    put_back(bot, snapshot)
    forecasts_until(bot, NOON)
    assert broadcast(bot, later) == 2
    forecasts_until(bot, later)  # the store catches up only after the bot has looked
    assert broadcast(bot) == 2


def test_a_store_that_is_put_back_from_before_a_match_does_not_take_its_result_back(bot):
    ask(bot, "follow", MATCH.home)
    later = NOON + timedelta(days=4)
    forecasts_until(bot, later)
    assert len(due(bot)) == 1
    forecasts_until(bot, NOON)
    assert due(bot, later) == []
    forecasts_until(bot, later)
    assert due(bot) == []


def test_a_restored_backup_repeats_no_message(bot, tmp_path):
    ask(bot, "follow", MATCH.home)
    copy_followers(bot.path.parent, tmp_path / "copy")
    assert len(due(bot, MATCH.starts - timedelta(hours=1))) == 1
    (tmp_path / "copy").replace(bot.path.parent / FILE_NAME)
    assert due(bot) == []
    forecasts_until(bot, NOON + timedelta(days=4))
    assert len(due(bot)) == 1


@pytest.mark.usefixtures("brisk_bot")
def test_a_doubtful_message_is_dropped_and_a_refused_one_is_tried_again(bot):
    chats = crowd(bot, 12)
    bot.telegram.retry_after = 1
    bot.telegram.fail("lost", "502", "500", "429", "401")
    bot.telegram.kicked.add("12")
    with bot_running(bot):
        eventually(lambda: [method for method, _ in bot.telegram.calls].count("sendMessage") == 12 + 2)
    assert sorted(len(bot.telegram.texts(chat)) for chat in chats) == [0, 0] + [1] * 10
    assert due(bot) == [] and "You no longer" in ask(bot, "unfollow", chat=12)


def test_a_spell_of_server_errors_loses_few_followers_and_the_operator_hears_how_many(bot, monkeypatch):
    """Ten seconds of 5xx on sendMessage alone, with the waits run ten times as fast."""
    monkeypatch.setattr(broadcasting, "_RETRY_SECONDS", [s / 10 for s in broadcasting._RETRY_SECONDS])
    monkeypatch.setattr(broadcasting, "_A_SECOND", 240)
    chats, telegram = crowd(bot, 80), bot.telegram

    def start_failing():
        telegram.on_accept, ends = None, time.monotonic() + 1
        telegram._random_fault = lambda: "500" if time.monotonic() < ends else None

    telegram.on_accept = start_failing
    broadcast(bot)
    told = [len(telegram.texts(chat)) for chat in chats]
    assert max(told) == 1 and 0 < told.count(0) <= 12 + 2  # those on their way, and one for each rest
    bot.deliver()
    assert f"{told.count(0)} missed: before {MATCH.home} v {MATCH.away}" in bot.admin[0]


def test_followers_hear_nothing_of_a_competition_that_is_kept_to_the_site(bot):
    ask(bot, "follow", MATCH.home)
    bot.configure(follow=True, chats={"demo": "none"})
    assert due(bot, MATCH.starts - timedelta(hours=1)) == []
    forecasts_until(bot, NOON + timedelta(days=4))
    assert due(bot) == []


def test_followers_wait_for_approval_and_hear_of_each_correction_once(station, tmp_path):
    operator, match = Operator(tmp_path, station.telegram), MATCHES[12]
    operator.configure(competition="model: classic", telegram="follow: true, approval: true")
    config, now = load_config(operator.config_path), at("2025-03-28T12:00")
    own = BotContext(config.database, config.settings, ["league"], str, lambda: now)
    operator.cycle("2025-03-28T12:00")
    answer_reader(own, Question("follow", match.home, READER))
    assert messages_due(own) == []
    now = match.starts - timedelta(hours=1)
    assert messages_due(own) == []

    def after_a_cycle(minute, **fields):
        operator.write_results([m._replace(**fields) if m == match else m for m in MATCHES])
        operator.cycle(f"2025-03-31T12:{minute}")
        return [text for _, text in messages_due(own)]

    now = at("2025-03-31T13:00")
    assert after_a_cycle("00", score=Score(8, 0)) == after_a_cycle("05", score=Score(9, 0)) == []
    with operator.store() as db:
        decide(db, open_posts(db, now)[-1].id, "approve", now)
    ((_, first),) = messages_due(own)
    assert "9–0" in first and "Corrected" not in first

    (second,) = after_a_cycle("10", score=Score(1, 1))
    assert (
        f"Corrected: {match.home} 1–1 {match.away}, earlier given as 9–0." in second and "We gave" in second
    )
    (third,) = after_a_cycle("20", score=None, status=Status.POSTPONED)
    assert "(postponed), earlier given as 1–1." in third and messages_due(own) == []


def test_through_kills_nobody_is_told_twice_and_the_channel_has_room(bot):
    chats, telegram = crowd(bot, 120), bot.telegram
    telegram.rate_limited, telegram.latency = True, 0.05
    command = [
        sys.executable,
        "-m",
        "tests.support.bot",
        bot.path,
        bot.settings.model_dump_json(),
        str(bot.now),
    ]

    def told():
        return [len(telegram.texts(chat)) for chat in chats]

    for until in (30, 60, None):
        with subprocess.Popen(command) as process:
            try:
                if until:
                    eventually(lambda until=until: sum(told()) >= until)
                else:
                    eventually(lambda: sum(told()) >= 90)
                    bot.queue("review")
                    assert bot.deliver() == 1
                    eventually(lambda: told()[-1])
            finally:
                process.kill()

    assert max(told()) == 1 and told().count(0) <= 3 * 12  # at most those on their way at each kill
    assert CHANNEL not in telegram.limited and bot.channel == ["review"]
