"""Drives the service through weeks or seasons, with or without seeded faults."""

import json
import os
import random
import select
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

import psutil

from pitchcast.domain.post import State
from pitchcast.store import outbox
from pitchcast.store.database import open_database
from tests.support.fake_discord import FakeDiscord
from tests.support.fake_telegram import ADMIN, CHANNEL, TOKEN, FakeTelegram
from tests.support.feed_server import FeedServer
from tests.support.operator import pitchcast
from tests.support.replay.feeds import CALENDAR, RESULTS, Feeds
from tests.support.site_links import broken_pages

_CONFIG = """
timezone: Europe/Oslo
site: {{base_url: "https://example.org/forecasts"}}
telegram: {{chat_id: "{channel}", admin_chat_id: {admin}, base_url: "{telegram}"}}
discord: {{}}
competitions:
  - preset: eliteserien
    sources:
      - {{type: football-data-co-uk, base_url: "{feeds}"}}
      - {{type: icalendar, base_url: "{feeds}"}}
    {extra}
"""
_TICK = timedelta(seconds=21)
_LONGEST_STEP = 600
_RESTORES = ("restores of the store", "restores of the whole folder", "restores with emptied receipts")
_FEED_FAULTS = ("503", "html", "empty", "half", "broken", "reset")


@dataclass
class Faults:
    seed: int
    kills: int
    outages_a_week: float = 0.25
    full_disks_a_week: float = 0.25
    chat_rate: float = 0.15
    misreported_share: float = 0.04
    moved_share: float = 0.1
    restores_a_week: float = 0.3


@dataclass
class Replay:
    folder: Path
    reported: list
    scheduled: list
    start: datetime
    end: datetime
    faults: Faults | None = None
    extra_config: str = ""
    happened: Counter = field(default_factory=Counter)
    memory: list = field(default_factory=list)  # bytes, of the resting service, after each cycle
    temporary: list = field(default_factory=list)  # bytes, the same
    unknown_before: list = field(default_factory=list)  # messages of unknown fate, in stores since replaced

    def run(self):
        self.now, self._moved = self.start, time.monotonic()
        self._rng = random.Random(self.faults and self.faults.seed)
        self._service, self._stamp = None, None
        self._outage_ends = self._disk_frees = self.start
        (self.folder / "tmp").mkdir(parents=True)
        share = self.faults.misreported_share if self.faults else 0
        recent = [
            match for match in self.reported if self.start < match.starts < self.end - timedelta(weeks=2)
        ]
        wrong = self._rng.sample(recent, round(share * len(recent)))
        self.happened["corrected scores"] = len(wrong)
        moved = [m for m in self.scheduled if self.faults and self._rng.random() < self.faults.moved_share]
        self.happened["moved matches"] = sum(self.start < match.starts < self.end for match in moved)
        with (
            FeedServer() as server,
            FakeTelegram(self._clock) as self.telegram,
            FakeDiscord(self._clock) as self.discord,
        ):
            self._feeds = Feeds(server, self.reported, self.scheduled, wrong, moved)
            self._configure(server)
            try:
                while self.now < self.end:
                    self._step()
            finally:
                self._kill_service()
        for name, chat in (("Telegram", self.telegram), ("Discord", self.discord)):
            self.happened.update(f"{name} {fault}" for _, fault in chat.calls if fault)
        return self

    def _clock(self):
        return self.now.timestamp() + time.monotonic() - self._moved

    def _configure(self, server):
        text = _CONFIG.format(
            channel=CHANNEL,
            admin=ADMIN,
            telegram=self.telegram.base_url,
            feeds=server.url,
            extra=self.extra_config,
        )
        (self.folder / "config.yaml").write_text(text)
        self.telegram.retry_after = 60
        for number, chat in enumerate((self.telegram, self.discord) if self.faults else ()):
            chat.fail_at_random(self.faults.seed + number, self.faults.chat_rate)
            chat.on_accept = self._maybe_kill_before_the_reply

    def _step(self):
        self._feeds.move_to(self.now)
        self._moved = time.monotonic()
        if self._service is None:
            self._start_service()
        else:
            limit = self._rng.choice([0, 4096, 65536, 2**20]) if self.now < self._disk_frees else None
            order = {"now": self.now.isoformat(), "file_size_limit": limit}
            with suppress(BrokenPipeError):
                self._service.stdin.write(f"{json.dumps(order)}\n".encode())
        reply = self._reply()
        self._check_site(force=reply is None)
        if reply is None:
            self._kill_service()
            moved_to = self.now + timedelta(minutes=self._rng.uniform(1, 30))
        else:
            self.happened["cycles"] += 1
            self.memory.append(psutil.Process(self._service.pid).memory_info().rss)
            self.temporary.append(_size(self.folder / "tmp"))
            moved_to = max(datetime.fromisoformat(reply["next"]), self.now + timedelta(minutes=1)) + _TICK
        self._change_faults(weeks=(moved_to - self.now) / timedelta(weeks=1))
        self.now = moved_to

    def _start_service(self):
        with (self.folder / "service.log").open("ab") as log:
            self._service = subprocess.Popen(
                [
                    *(sys.executable, "-m", "tests.support.replay.clocked_service"),
                    *(self.folder / "config.yaml", self.now.isoformat()),
                ],
                cwd=Path(__file__).parents[3],
                env=os.environ
                | self.discord.environment
                | {"TELEGRAM_BOT_TOKEN": TOKEN, "TMPDIR": str(self.folder / "tmp")},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
            )

    def _reply(self):
        """None if the service was killed first. Kills fall evenly over the time in which it is busy."""
        if (
            self._kill_is_due()
            and not select.select([self._service.stdout], [], [], self._rng.uniform(0, 3))[0]
        ):
            self.happened["kills"] += 1
            return None
        assert select.select([self._service.stdout], [], [], _LONGEST_STEP)[0], "the service hangs"
        line = self._service.stdout.readline()
        assert line or self._service.wait() == -9, (self.folder / "service.log").read_text()[-3000:]
        return json.loads(line) if line else None

    def _kill_is_due(self):
        share_gone = min((self.now - self.start) / (self.end - self.start) * 1.25, 1)
        return self.faults and self.happened["kills"] < self.faults.kills * share_gone

    def _maybe_kill_before_the_reply(self):
        if self._rng.random() < 0.05 and (service := self._service):
            with suppress(psutil.NoSuchProcess):
                for process in psutil.Process(service.pid).children():
                    process.kill()
                self.happened["kills as a chat accepts"] += 1

    def _kill_service(self):
        if self._service:
            with self._service:
                self._service.kill()
            self._service = None

    def _change_faults(self, weeks):
        calm = self.end - self.now < timedelta(weeks=1)  # so that the last results can get through
        if self.now >= self._outage_ends or calm:
            self._feeds.server.heal()
        if calm or not self.faults:
            self._disk_frees = self.start
            return
        if self._rng.random() < self.faults.outages_a_week * weeks:
            self.happened["feed outages"] += 1
            self._feeds.server.fail(
                self._rng.choice([RESULTS, CALENDAR, "/"]), self._rng.choice(_FEED_FAULTS)
            )
            self._outage_ends = self.now + timedelta(days=self._rng.uniform(1, 5))
        if self._rng.random() < 2 * self.faults.restores_a_week * weeks and self.happened["cycles"]:
            self._back_up_or_restore()
        if self._rng.random() < self.faults.full_disks_a_week * weeks:
            self.happened["full disks"] += 1
            self._disk_frees = self.now + timedelta(hours=self._rng.uniform(13, 36))

    def _back_up_or_restore(self):
        """By turns, so that what is put back is days old."""
        data, backup = self.folder / "data", self.folder / "backup"
        self._kill_service()
        if not backup.exists():
            shutil.copytree(data, backup)
            self._command("backup", backup / "copy.backup")
            return
        kind = _RESTORES[sum(self.happened[kind] for kind in _RESTORES) % len(_RESTORES)]
        self.happened[kind] += 1
        with open_database(data / "pitchcast.sqlite") as db:
            self.unknown_before += outbox.messages_in(db, State.UNKNOWN)
        if kind == "restores of the whole folder":
            shutil.rmtree(data)
            shutil.copytree(backup, data, ignore=shutil.ignore_patterns("copy.backup"))
            self._command("restore", "--now", self.now.isoformat())
        else:
            for receipts in data.glob("posted-*.json") if kind == "restores with emptied receipts" else ():
                receipts.write_text("")
            self._command("restore", backup / "copy.backup", "--now", self.now.isoformat())
        shutil.rmtree(backup)

    def _command(self, *arguments):
        done = pitchcast(*arguments, cwd=self.folder, **self.discord.environment)
        assert done.returncode == 0, done.stderr

    def _check_site(self, force):
        site = self.folder / "site"
        if (site / "index.html").exists() and (
            force or self._stamp != (site / ".pitchcast").stat().st_mtime_ns
        ):
            self._stamp = (site / ".pitchcast").stat().st_mtime_ns
            self.happened["site checks"] += 1
            assert not (broken := broken_pages(site)), (self.now, broken)
            assert json.loads((site / "eliteserien/forecast.json").read_bytes())["diagnostics"]["passed"]


def _size(folder):
    total = 0
    for root, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += (Path(root) / name).stat().st_size
    return total
