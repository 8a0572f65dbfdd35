"""10,000 followers of the real `pitchcast serve`, on a stand-in with Telegram's limits, through kills.

python -m benchmarks.followers [FOLLOWERS]
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

from pitchcast.config.load import load_config
from pitchcast.domain.post import Draft, State
from pitchcast.publish.delivery import Delivery
from pitchcast.store import outbox
from pitchcast.store.database import cycle_lock, transaction
from pitchcast.store.followers import FollowedClub, count_followers, open_followers
from pitchcast.store.results import load_clubs
from tests.support.fake_telegram import CHANNEL, TOKEN, FakeTelegram
from tests.support.operator import MATCHES, Operator, eventually

STOPS = {0.2: signal.SIGKILL, 0.4: signal.SIGTERM, 0.6: signal.SIGKILL, 0.8: signal.SIGKILL}  # by share sent
FIRST_CHAT = 1_000_000
BLOCKED_ONE_IN = 100


def season(fifth_round):
    """All three matches of the fifth round kick off then."""
    kickoffs = [fifth_round + timedelta(weeks=place // 3 - 4) for place in range(len(MATCHES))]
    moved = (match._replace(day=at.date(), kickoff=at) for match, at in zip(MATCHES, kickoffs, strict=True))
    return [match if place < 12 else match.as_fixture() for place, match in enumerate(moved)]


def serve(operator):
    with (operator.folder / "service.log").open("a") as log:
        command = [sys.executable, "-m", "pitchcast", "serve", "--port", "0"]
        return subprocess.Popen(command, cwd=operator.folder, stderr=log)


def seconds_to_post(operator, name):
    """By the channel's own sender, as a cycle runs it."""
    settings, now = load_config(operator.config_path).settings, datetime.now(UTC)
    with cycle_lock(settings.data_dir), operator.store() as db:
        outbox.save_post(
            db, Draft("telegram", name, "review", name, [name], now + timedelta(hours=1)), State.WAITING, now
        )
        started = time.time()
        Delivery(db, settings.telegram, settings, lambda: datetime.now(UTC)).run()
    return next(post.at for post in operator.telegram.chats[CHANNEL] if post.text == name) - started


def main(operator, telegram, count):
    now, data = datetime.now(UTC).replace(second=0, microsecond=0), operator.folder / "data"
    operator.configure('quiet_hours: {start: "0:00", end: "0:00"}', "model: classic", "follow: true")
    operator.write_results(season(now + timedelta(days=3)))
    assert operator.cycle() == []
    alone = [seconds_to_post(operator, "Before any private message")]
    chats = [str(FIRST_CHAT + number) for number in range(count)]
    telegram.blocked = set(chats[::BLOCKED_ONE_IN])
    with operator.store() as db, open_followers(data) as followers, transaction(followers.db):
        clubs = [FollowedClub(club.id, "league", name) for name, club in load_clubs(db, "league").items()]
        for number, chat in enumerate(chats):
            followers.follow(int(chat), ("en", "nb")[number % 7 == 0], clubs[number % len(clubs)])
    service = serve(operator)
    with open_followers(data) as followers:  # it has seen the competition, as one that has followers has
        eventually(lambda: followers.db.execute("SELECT * FROM watched").fetchall())
    service.terminate()
    service.wait()
    matches = season(now + timedelta(days=3))
    matches[12:15] = season(now + timedelta(hours=2))[12:15]
    operator.write_results(matches)
    assert operator.cycle() == []

    def arrivals():
        return [message.at for chat in chats for message in telegram.chats.get(chat, ())]

    telegram.latency, beside, stops, memory = 0.1, [], dict(STOPS), 0
    telegram.limited.clear()
    telegram.keeps_alive = True
    started, service = time.time(), serve(operator)
    try:
        while time.time() - max(sent := arrivals(), default=started) < 90:
            time.sleep(1)
            memory = max(memory, psutil.Process(service.pid).memory_info().rss)
            if len(sent) > (len(beside) + 0.5) * count / 10:
                beside.append(seconds_to_post(operator, f"Beside the private messages, {len(beside)}"))
                telegram.fail("lost", "502")
            if stops and len(sent) > min(stops) * count:
                service.send_signal(stops.pop(min(stops)))
                service.wait()
                service = serve(operator)
    finally:
        service.terminate()
        service.wait()
    alone.append(seconds_to_post(operator, "After the last"))
    got = Counter(len(telegram.chats.get(chat, ())) for chat in chats if chat not in telegram.blocked)
    deleted = count - count_followers(data)
    print(f"{count} followers, {len(STOPS) - len(stops)} stops, load {os.getloadavg()[1]:.0f}")
    print(f"Followers by the messages that they got: {dict(got)}")
    print(f"Deleted: {deleted}, of {len(telegram.blocked)} who had blocked the bot")
    print(f"From the service's start to the last message: {max(sent) - started:.0f} s")
    print(f"The service's memory: {memory / 1e6:.0f} MB")
    print(f"Refused for speed: {len(telegram.limited)}, of them {telegram.limited.count(CHANNEL)} posts")
    for name, seconds in (("alone", alone), ("beside them", beside)):
        print(f"Seconds to post in the channel, {name}: {' '.join(f'{each:.2f}' for each in seconds)}")
    print(f"Alerts: {operator.alerts()}")
    return max(got) <= 1 and max(sent) - started <= 600 and CHANNEL not in telegram.limited


if __name__ == "__main__":
    os.environ["TELEGRAM_BOT_TOKEN"] = TOKEN
    with tempfile.TemporaryDirectory() as folder, FakeTelegram(rate_limited=True) as stand_in:
        passed = main(
            Operator(Path(folder), stand_in), stand_in, int(sys.argv[1]) if sys.argv[1:] else 10_000
        )
    sys.exit(not passed)
