"""Messages to the operator's admin chats. They are plain English, and know no quiet hours."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from pitchcast.config.platforms import PlatformSettings
from pitchcast.config.secrets import redact
from pitchcast.config.settings import Settings
from pitchcast.domain.errors import PitchcastError, raise_together
from pitchcast.domain.post import Draft, State
from pitchcast.publish.adapter import adapter_for
from pitchcast.publish.messages import split_text
from pitchcast.store import outbox
from pitchcast.store.database import Database

log = logging.getLogger(__name__)

_ALERT_KEEPS = timedelta(days=7)


def tell_operator(
    db: Database, settings: Settings, key: str, text: str, now: datetime, on: Sequence[PlatformSettings] = ()
) -> None:
    """Logs and sends what has simply happened, as against a problem that lasts and then clears."""
    log.warning("%s", text)
    queue_alert(db, on or settings.alerted, key, text, now)


def queue_alert(db: Database, on: Sequence[PlatformSettings], key: str, text: str, now: datetime) -> None:
    for platform in on:
        queue_for_admin(db, platform, key, split_text(redact(text), adapter_for(platform).fits), now)


def queue_for_admin(
    db: Database,
    on: PlatformSettings,
    key: str,
    parts: list[str],
    now: datetime,
    picture: bytes | None = None,
) -> None:
    """An admin chat gets one alert for each key."""
    if not outbox.find_post(db, on.key, f"alert/{key}"):
        draft = Draft(on.key, f"alert/{key}", "alert", "Alert", parts, now + _ALERT_KEEPS, picture)
        outbox.save_post(db, draft, State.WAITING, now)


def send_alert_directly(on: Sequence[PlatformSettings], text: str) -> None:
    """Sends to every admin chat that can be reached, for when the outbox itself is out of order."""
    failures = []
    for platform in on:
        adapter = adapter_for(platform)
        message = split_text(f"{redact(text)}\nYou may hear no more of this.", adapter.fits)[0]
        try:
            with adapter.connect():
                adapter.send(platform.admin_chat or "", message)
        except PitchcastError as error:
            failures.append(PitchcastError(str(error)))
    if len(failures) == len(on):
        raise_together(failures)
