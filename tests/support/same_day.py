"""The service on a fake clock, woken when it asks to be, with a same-day feed."""

import os
from datetime import timedelta
from unittest import mock

import time_machine

from pitchcast.config.load import load_config
from pitchcast.cycle.run import run_cycle
from pitchcast.store import archive, outbox
from pitchcast.store.database import open_database
from pitchcast.store.results import load_matches
from pitchcast.store.state import load_state
from tests.support.fake_telegram import ADMIN, CHANNEL, TOKEN
from tests.support.keyed_feeds import KEY

_TICK = timedelta(seconds=21)
_AIM = timedelta(minutes=15)
_SECRETS = {"TELEGRAM_BOT_TOKEN": TOKEN, "THE_ODDS_API_KEY": KEY, "API_FOOTBALL_KEY": KEY}


class SameDay:
    def __init__(self, folder, server, telegram, competition, zone="UTC"):
        self.folder, self.server, self.telegram, self.cycles = folder, server, telegram, 0
        self.configure(competition, zone)

    def configure(self, competition, zone="UTC"):
        """`competition` is its entry in the config, in which URL stands for the server."""
        folder, server, telegram = self.folder, self.server, self.telegram
        (folder / "config.yaml").write_text(
            f"timezone: {zone}\nhistory: false\n"
            f'telegram: {{chat_id: "{CHANNEL}", admin_chat_id: {ADMIN}, base_url: "{telegram.base_url}"}}\n'
            "competitions:\n  - " + competition.replace("URL", f'"{server.url}"')
        )
        self.config = load_config(folder / "config.yaml")
        self.key = self.config.competitions[0].key

    def supply(self, matches, competition):
        """Gives the competition an own file with these matches, as its alerts advise."""
        rows = (f"{m.day},{m.home},{m.away},{'-'.join(map(str, m.score or ()))}\n" for m in matches)
        (self.folder / "own.csv").write_text("date,home,away,score\n" + "".join(rows))
        self.configure(competition + "      - {type: file, path: own.csv}\n")

    def run(self, now, end=None):
        """Until `end`, or one cycle. Returns what failed."""
        errors = []
        with mock.patch.dict(os.environ, _SECRETS):
            while True:
                self.server.now = now
                with time_machine.travel(now):
                    errors += run_cycle(self.config)
                self.cycles += 1
                with open_database(self.config.database) as db:
                    due = filter(
                        None, (load_state(db).next_cycle, outbox.next_due(db, self.config.settings, now))
                    )
                now = max(min(due), now + timedelta(minutes=1)) + _TICK
                if not end or now > end:
                    break
        return errors

    def matches(self):
        with open_database(self.config.database) as db:
            return load_matches(db, self.key)

    def alerts(self):
        return self.telegram.texts(ADMIN)

    def review_delays(self, completed_at):
        """Minutes to each review from the feed having its last result, or from the end of quiet hours."""
        sent_at = {message.id: message.at for message in self.telegram.chats[CHANNEL]}
        delays = {}
        with open_database(self.config.database) as db:
            for round_ in archive.load_rounds(db, self.key):
                if round_.reviewed_at and not round_.history:
                    had = max(completed_at(match) for match in round_.matches if match.decided)
                    sent = sent_at[
                        outbox.find_post(db, "telegram", round_.post_key("review")).messages[0].message_id
                    ]
                    # A result of the last minutes before quiet hours may be told after them.
                    morning = self.config.settings.after_quiet_hours(had + _AIM)
                    since = morning if had + _AIM < morning and sent >= morning.timestamp() else had
                    delays[round_.id] = (sent - since.timestamp()) / 60
        return delays
