"""Asking the chat itself what has been posted, for a data folder that may have been put back whole.

No method reads a message, but ids run in sequence, and forwarding one returns its text. So those after the
last that the store knows are forwarded silently to the admin chat, and the copies are deleted.
"""

import logging
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from telegram import Bot, MessageOriginChannel
from telegram.error import BadRequest, TelegramError

from pitchcast.config.secrets import redact
from pitchcast.domain.post import ASKED_FOR, Message, State
from pitchcast.publish.messages import plain_text
from pitchcast.publish.telegram import api
from pitchcast.store import outbox
from pitchcast.store.database import Database
from pitchcast.store.receipts import RESTORED
from pitchcast.store.state import changing_state, load_state

log = logging.getLogger(__name__)

_NOT_FORWARDABLE = ("can't be forwarded", "message_id_invalid")  # a service message, or a protected one
_LONGEST_GAP = 5  # ids in a row that may have been deleted
_MOST_READ = 200
_REMEMBERED = timedelta(days=6)
_READ_BACK = 10  # from the end of a chat in which nothing is known


async def check_chat(
    bot: Bot, db: Database, chat: str, admin: str, goes_there: Callable[[Message], bool], now: datetime
) -> None:
    """Settles the posts that turn out to be there. If Telegram will not say, they go out as usual."""
    state = load_state(db)
    fresh = await _read_new(bot, db, chat, admin) if chat in state.unchecked else {}
    # A post that was read earlier may only now have been queued again, as when its feed is late.
    earlier = state.unclaimed.get(chat, {}) if now < (state.unclaimed_until or now) else {}
    unclaimed = _claim(db, chat, earlier | fresh, goes_there)
    _doubt_the_like(db, chat, [text for at, text in unclaimed.items() if at in fresh], goes_there)
    with changing_state(db) as state:
        state.unclaimed[chat], state.unclaimed_until = (
            unclaimed,
            now + _REMEMBERED if fresh else state.unclaimed_until,
        )


async def _read_new(bot: Bot, db: Database, chat: str, admin: str) -> dict[int, str]:
    ids = [message_id or 0 for _, _, place, message_id in outbox.arrivals(db) if place == chat]
    known = max([load_state(db).read_up_to.get(chat, 0), *ids])
    reader = _Reader(bot, chat, admin)
    try:
        last = at = known or max(await reader.find_the_end() - _READ_BACK, 0)
        while at - last < _LONGEST_GAP and len(reader.texts) < _MOST_READ:
            if await reader.exists(at := at + 1):
                last = at
        finished = True
    except Exception as error:  # the check is a precaution, and no fault in it may stop the channel
        log.info("Could not check %s for posts that the store does not know: %s", chat, redact(str(error)))
        finished = False
    with changing_state(db) as state:
        state.read_up_to[chat] = max([known, *reader.texts])
        state.unchecked -= {chat} if finished else set()
    return {message_id: text for message_id, text in sorted(reader.texts.items()) if text}


class _Reader:
    def __init__(self, bot: Bot, chat: str, admin: str) -> None:
        self._bot, self._chat, self._admin = bot, chat, admin
        self.texts: dict[int, str] = {}

    async def exists(self, message_id: int) -> bool:
        try:
            if message_id not in self.texts:
                self.texts[message_id] = await api.patiently(partial(self._read, message_id))
        except BadRequest as error:
            if "to forward not found" in error.message:
                return False
            if not any(words in error.message.lower() for words in _NOT_FORWARDABLE):
                raise
            self.texts[message_id] = ""
        return True

    async def _read(self, message_id: int) -> str:
        copy = await self._bot.forward_message(self._admin, self._chat, message_id, disable_notification=True)
        with suppress(TelegramError):
            await self._bot.delete_message(self._admin, copy.message_id)
        if not isinstance(copy.forward_origin, MessageOriginChannel):  # a group's chatter would never end
            raise TelegramError("it is not a channel")
        return copy.text or copy.caption or ""

    async def find_the_end(self) -> int:
        """In steps that double, and then halve."""
        end, step, growing = 0, _LONGEST_GAP, True
        while step >= _LONGEST_GAP and len(self.texts) < _MOST_READ:
            found = await self.exists(end + step) or await self.exists(end + step + 1)
            end, growing = end + step * found, growing and found
            step = step * 2 if growing else step // 2
        return end


def _claim(
    db: Database, chat: str, texts: dict[int, str], goes_there: Callable[[Message], bool]
) -> dict[int, str]:
    """A post is known by its first line. Returns the texts that belong to none."""
    firsts = _first_parts(db, State.UNKNOWN, State.HELD, State.WAITING) + _first_parts(db, State.EXPIRED)
    unclaimed = dict(texts)
    for first in filter(goes_there, firsts):
        headline = _headline(plain_text(first.html))
        if found := next((at for at, text in unclaimed.items() if _headline(text) == headline), None):
            for part in outbox.messages_of(db, first.post):
                if (there := unclaimed.pop(found + part.part, None)) and part.reason != ASKED_FOR:
                    outbox.mark_arrived(db, part, chat, found + part.part)
                    if not part.looks_ahead and _scores(there) != _scores(plain_text(part.html)):
                        outbox.mark_outdated(db, part)
    return unclaimed


def _doubt_the_like(db: Database, chat: str, texts: list[str], goes_there: Callable[[Message], bool]) -> None:
    """A round without a name goes by its days, which may have changed."""
    subjects = {_subject(text) for text in texts}
    for first in filter(goes_there, _first_parts(db, State.HELD, State.WAITING)):
        if first.reason != ASKED_FOR and _subject(plain_text(first.html)) in subjects:
            for part in outbox.messages_of(db, first.post):
                outbox.mark_arrived(db, part, chat, None, RESTORED)


def _first_parts(db: Database, *states: State) -> list[Message]:
    return [m for m in outbox.messages_in(db, *states) if not m.part]


def _headline(text: str) -> str:
    return text.partition("\n")[0].strip()


def _subject(text: str) -> str:
    """The sign of its kind, and the competition."""
    return _headline(text).partition("·")[0]


def _scores(text: str) -> set[str]:
    return set(re.findall(r"\w+ \d+–\d+", text))
