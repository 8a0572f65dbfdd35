"""Notes in a file beside the store what may have reached readers, so that a restore repeats no post."""

import json
import os
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pitchcast.config.settings import Settings
from pitchcast.domain.post import Message, Scores, State
from pitchcast.domain.rounds import Round
from pitchcast.store import archive, outbox
from pitchcast.store.database import Database, transaction
from pitchcast.store.state import changing_state, current_chat, load_state

_KEPT = timedelta(days=60)  # after a post expires, by when it can no longer be edited either
_NOT_A_RECEIPT = {"about": "What the chats have received. Leave it here when you restore a backup."}
_UNNAMED_PLATFORM = "telegram"  # of receipts from the releases that had no other


class Receipt(NamedTuple):
    chat: str
    message_id: int | None  # if the platform ever gave it
    tries: int = 1
    expires_at: str = ""
    scores: Scores | None = None  # as readers have them
    round: dict[str, Any] | None = None  # so that it is known again by its matches, whatever their dates


class PostedVersion(NamedTuple):
    """This is an earlier version of a post, which readers may have seen."""

    scores: Scores | None  # None if they are not known
    messages: int
    captioned: bool = True


class Receipts:
    def __init__(self, db: Database, data_dir: Path) -> None:
        self._db = db
        self._path = data_dir / f"posted-{load_state(db).identity}.json"

    @property
    def are_lost(self) -> bool:
        return self._read is None

    def as_posted(self, platform: str, key: str) -> PostedVersion | None:
        """Asks the store first, and then the receipts, which know more after a restore."""
        if (old := outbox.find_post(self._db, platform, key)) and old.may_have_arrived:
            return PostedVersion(old.scores, len(old.messages), old.messages[0].captioned)
        parts = [
            r for name, r in (self._read or {}).items() if name.rpartition("/")[0] == f"{platform}:{key}"
        ]
        return PostedVersion(parts[0].scores, len(parts)) if parts else None

    def rounds(self, apart_from: Collection[str]) -> list[Round]:
        told = (receipt.round for receipt in reversed((self._read or {}).values()) if receipt.round)
        return [Round.model_validate(each) for each in told if each["competition"] not in apart_from]

    def apply(self, settings: Settings, now: datetime) -> None:
        """Stops whatever the store is, or may be, about to send for a second time."""
        state = load_state(self._db)
        # A rehearsal's clock is behind the real one, by which `pitchcast restore` went.
        if (self.are_lost and state.has_receipts) or now < (state.restored_at or now):
            note_restore(self._db, settings, now)
        for message in outbox.messages_in(self._db, State.HELD, State.WAITING, State.SENDING, State.UNKNOWN):
            receipt = (self._read or {}).get(_name(message))
            unsent = not message.state.may_have_arrived and now < message.expires_at
            if receipt and (receipt.message_id or (unsent and receipt.tries > message.tries)):
                self._record(message, receipt)

    def keep(self, now: datetime) -> None:
        """Brings the file up to date. It is also called before each request, in which the process may die."""
        cutoff, old = now - _KEPT, self._read
        kept = {name: r for name, r in (old or {}).items() if (r.expires_at or "9") > cutoff.isoformat()}
        for message in outbox.tried_since(self._db, cutoff):
            before = kept.get(name := _name(message))
            if before and before.tries > message.tries:
                continue
            if not message.state.may_have_arrived:
                kept.pop(name, None)
            elif not (before and before.expires_at and message.outdated):  # readers still have the old text
                kept[name] = self._receipt(message)
        if kept != old:
            draft = self._path.with_suffix(".draft")
            with draft.open("w", encoding="utf-8") as file:
                file.write(json.dumps(_NOT_A_RECEIPT | kept))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._path)
            self.__dict__["_read"] = kept
            with changing_state(self._db) as state:
                state.has_receipts = True

    def _receipt(self, message: Message) -> Receipt:
        post = outbox.find_post(self._db, message.platform, message.key)
        round_ = (
            None if message.part else archive.round_as_json(self._db, message.competition, message.key[-10:])
        )
        place = (message.chat or "", message.message_id, message.tries)
        return Receipt(*place, message.expires_at.isoformat(), post and post.scores, round_)

    def _record(self, message: Message, receipt: Receipt) -> None:
        post = outbox.find_post(self._db, message.platform, message.key)
        with transaction(self._db):
            outbox.mark_arrived(self._db, message, receipt.chat, receipt.message_id, receipt.tries)
            if post and receipt.scores not in (None, post.scores):
                outbox.mark_outdated(self._db, message)

    @cached_property
    def _read(self) -> dict[str, Receipt] | None:
        """Reads the receipts, or returns None if the file is missing, emptied or damaged."""
        try:
            written = json.loads(self._path.read_bytes())
            receipts = {
                name if ":" in name else f"{_UNNAMED_PLATFORM}:{name}": Receipt(*fields)
                for name, fields in written.items()
                if name not in _NOT_A_RECEIPT
            }
        except (FileNotFoundError, ValueError, TypeError, AttributeError):
            return None
        return receipts if written else None


def note_restore(db: Database, settings: Settings, now: datetime) -> None:
    """Nothing says what went out before `now`, so each unsent post that was due by then is put in doubt.

    That holds for posts that are queued later on as well.
    """
    with changing_state(db) as state:
        state.restored_at = now
        unsent = outbox.messages_in(db, State.HELD, State.WAITING)
        doubt_unsent(db, (m for m in unsent if not m.is_alert and now < m.expires_at), settings)


def doubt_unsent(db: Database, messages: Iterable[Message], settings: Settings) -> None:
    for message in messages:
        chats = {platform.key: platform.chat_of(message.competition) for platform in settings.platforms}
        if chat := chats.get(message.platform):
            outbox.mark_arrived(db, message, current_chat(db, chat), None)


def _name(message: Message) -> str:
    return f"{message.platform}:{message.key}/{message.part}"
