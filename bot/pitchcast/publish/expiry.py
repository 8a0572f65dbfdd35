"""Bringing the outbox up to the present before anything is sent."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from pitchcast.config.settings import Settings
from pitchcast.domain.post import Message, State
from pitchcast.publish.notices import tell_operator
from pitchcast.store import outbox
from pitchcast.store.database import Database, transaction

log = logging.getLogger(__name__)

_DOUBT = "doubt"


def ready_messages(
    db: Database, settings: Settings, now: datetime, held_back: timedelta | None = None
) -> list[Message]:
    """Those to send or edit now, in order. Whatever else was due has been dealt with."""
    with transaction(db):
        expired = []
        for message in outbox.due_messages(db, settings, now):
            if message.state is State.SENDING:
                mark_unknown(db, settings, message, "pitchcast stopped while sending it", now)
            elif message.state is not State.SENT and _is_kept_to_the_site(message, settings):
                outbox.mark(db, message, State.DROPPED)
            elif message.state is not State.SENT and message.expires_at <= now:
                outbox.mark(db, message, State.EXPIRED)
                expired.append(message)
            elif message.state is State.HELD:  # approval has since been turned off
                outbox.mark(db, message, State.WAITING)
        _report_expired(db, settings, [message for message in expired if message.audience == "channel"], now)
        # Not one pointer for each, or a long outage would end in a flood of them.
        alerts = [message for message in expired if message.audience == "admin"]
        if alerts and not any(map(_is_pointer, outbox.unfinished(db))):
            _point_to_status(db, settings, alerts[0], now)
        return outbox.due_messages(db, settings, now, held_back)


def mark_unknown(db: Database, settings: Settings, message: Message, reason: str, now: datetime) -> None:
    log.warning("Post %d, %s, may or may not have arrived: %s.", message.post, message.title, reason)
    with transaction(db):
        outbox.mark(db, message, State.UNKNOWN, reason)
        # An alert is not repeated either. One pointer follows it, and nothing follows the pointer.
        if message.audience == "admin" and not _is_pointer(message):
            _point_to_status(db, settings, message, now)


def _point_to_status(db: Database, settings: Settings, lost: Message, now: datetime) -> None:
    text = "An alert may not have reached you. `pitchcast status` shows whatever needs attention."
    tell_operator(db, settings, f"{_DOUBT}/{lost.post}", text, now)


def _is_kept_to_the_site(message: Message, settings: Settings) -> bool:
    return bool(settings.telegram and not settings.telegram.chat_of(message.competition))


def _is_pointer(message: Message) -> bool:
    return message.key.startswith(f"alert/{_DOUBT}/")


def _report_expired(db: Database, settings: Settings, expired: Sequence[Message], now: datetime) -> None:
    titles = {message.post: message.title for message in expired}
    if titles:
        lines = [
            "Too late to be of use, so not posted:",
            *(f"Post {post}: {titles[post]}" for post in titles),
        ]
        tell_operator(db, settings, f"expired/{expired[0].post}/{now.isoformat()}", "\n".join(lines), now)
