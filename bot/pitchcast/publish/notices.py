"""Messages to the operator's admin chat. They are plain English, and know no quiet hours."""

import logging
from datetime import datetime, timedelta

from pitchcast.config.secrets import redact
from pitchcast.config.settings import Settings
from pitchcast.domain.post import Draft, State
from pitchcast.publish.messages import split_text
from pitchcast.store import outbox
from pitchcast.store.database import Database

log = logging.getLogger(__name__)

_ALERT_KEEPS = timedelta(days=7)


def queue_alert(db: Database, key: str, text: str, now: datetime) -> None:
    """Once for each key."""
    queue_for_admin(db, key, split_text(redact(text)), now)


def queue_for_admin(
    db: Database, key: str, parts: list[str], now: datetime, picture: bytes | None = None
) -> None:
    if not outbox.find_post(db, f"alert/{key}"):
        draft = Draft(f"alert/{key}", "alert", "Alert", parts, now + _ALERT_KEEPS, picture)
        outbox.add_post(db, draft, State.WAITING, now)


def tell_operator(db: Database, settings: Settings, key: str, text: str, now: datetime) -> None:
    """For what has simply happened, as against a problem that lasts and then clears."""
    log.warning("%s", text)
    if settings.telegram and settings.telegram.admin_chat_id:
        queue_alert(db, key, text, now)
