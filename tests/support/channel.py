"""An outbox wired to the fake Telegram server, and a store that holds real rounds."""

import sqlite3
import struct
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from pitchcast.config.platforms import TelegramSettings
from pitchcast.config.settings import Settings, SiteSettings
from pitchcast.domain.post import Draft, State
from pitchcast.publish.delivery import Delivery
from pitchcast.publish.notices import queue_alert
from pitchcast.publish.telegram import Telegram
from pitchcast.store import outbox
from pitchcast.store.database import Database, open_database
from tests.support.fake_telegram import ADMIN, CHANNEL, FakeTelegram

NOON = datetime(2025, 7, 10, 10, tzinfo=UTC)  # in Oslo
PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 1080, 1350)

LEAGUE_DAYS = ("2025-07-10", "2025-07-14", "2025-09-01")  # before round 15, after it, and after the last
CUP_DAYS = ("2025-05-16", "2025-05-18")  # before and after the quarter-finals


@dataclass
class Station:
    db: Database
    path: Path
    telegram: FakeTelegram
    now: datetime = NOON

    def __post_init__(self):
        self.configure()

    def configure(self, *, language="en", focus_club=None, templates_dir=None, **telegram):
        chats = {
            "chat_id": CHANNEL,
            "admin_chat_id": ADMIN,
            "base_url": self.telegram.base_url,
            "weekly": True,
        }
        self.settings = Settings(
            data_dir=self.path.parent,
            timezone="Europe/Oslo",
            language=language,
            focus_club=focus_club,
            templates_dir=templates_dir,
            site=SiteSettings(base_url="https://example.org/forecasts"),
            telegram=TelegramSettings(**chats | telegram),
        )

    def queue(self, *parts, kind="review", hours=48, state=State.WAITING, picture=None):
        draft = Draft(
            "telegram", parts[0], kind, parts[0], list(parts), self.now + timedelta(hours=hours), picture
        )
        return outbox.save_post(self.db, draft, state, self.now)

    def revise(self, key, *parts):
        old = outbox.find_post(self.db, "telegram", key)
        draft = Draft("telegram", key, "review", key, list(parts), old.messages[0].expires_at)
        outbox.save_post(self.db, draft, State.WAITING, self.now)

    def deliver(self, **later):
        self.now += timedelta(**later)
        passes = (
            Delivery(self.db, on, self.settings, lambda: self.now, False) for on in self.settings.platforms
        )
        return sum(each.run() for each in passes)

    def alert(self, key, text):
        queue_alert(self.db, self.settings.alerted, key, text, self.now)

    def unfinished(self):
        return outbox.unfinished(self.db, "telegram")

    @property
    def channel(self):
        return self.telegram.texts(CHANNEL)

    @property
    def admin(self):
        return self.telegram.texts(ADMIN)


def messages(text):
    """A post as Telegram gets it, under a picture."""
    return text.split(Telegram.fits, captioned=True)


def fill_with_rounds(db):
    _played_store().backup(db)


@cache
def _played_store():
    """The simulated league and cup, forecast before and after a round, and the league at its end."""
    from tests.support.forecasts import cup_results, league_results
    from tests.support.sites import forecast_at

    league = league_results()
    rules = league.competition.rules.model_copy(update={"meetings": 2})  # or nothing is called settled
    declared = league.competition.model_copy(update={"model": "classic", "rules": rules})
    league = replace(league, competition=declared)
    settings = Settings(timezone="Europe/Oslo", preview_hours=72)
    kept = sqlite3.connect(":memory:")
    with TemporaryDirectory() as folder, open_database(Path(folder) / "store.sqlite") as db:
        for results, days in ((cup_results(), CUP_DAYS), (league, LEAGUE_DAYS)):
            for day in days:
                now = datetime.fromisoformat(f"{day}T10:00Z")
                forecast_at(db, settings, results, now, live=True)
        db.backup(kept)
    return kept
