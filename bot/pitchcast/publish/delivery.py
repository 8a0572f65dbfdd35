"""Sending what is due. The intent is on disk before each request, so nothing is ever sent twice."""

import asyncio
import logging
from asyncio import sleep
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from textwrap import shorten

from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, RetryAfter, TelegramError

from pitchcast.config.secrets import redact
from pitchcast.config.settings import Settings, TelegramSettings
from pitchcast.domain.back_off import back_off
from pitchcast.domain.errors import PitchcastError
from pitchcast.domain.fingerprint import fingerprint
from pitchcast.domain.post import Message, Pause, State
from pitchcast.publish.expiry import mark_unknown, ready_messages
from pitchcast.publish.messages import plain_text, split_text
from pitchcast.publish.notices import tell_operator
from pitchcast.publish.telegram import api, witness
from pitchcast.store import outbox
from pitchcast.store.database import Database, transaction
from pitchcast.store.receipts import Receipts
from pitchcast.store.state import changing_state, load_state

log = logging.getLogger(__name__)

_FIRST_RETRY = timedelta(minutes=1)
_LONGEST_RETRY = timedelta(minutes=30)
_FAILURES_BEFORE_TELLING = 5
_TRIES_AT_ONCE = 3
_ALERT_LOGGED = 100  # characters
_RATES = ((1, timedelta(seconds=1)), (20, timedelta(minutes=1)))  # messages to one chat


def deliver(
    db: Database,
    settings: Settings,
    clock: Callable[[], datetime],
    *,
    paced: bool = True,
    held_back: timedelta | None = None,
) -> int:
    """Returns how many messages were sent or edited. `paced` makes sense only on a clock that runs.

    With `held_back`, posts that could still go out that much later are left for then.
    """
    if db.in_transaction:
        raise RuntimeError("Inside a transaction, the intent to send would not be on disk.")
    if not (settings.telegram and ready_messages(db, settings, clock())):
        return 0
    return asyncio.run(_Delivery(db, settings, settings.telegram, clock, paced, held_back).run())


def alert_without_the_store(telegram: TelegramSettings, chat: str, text: str) -> None:
    """The last resort, when the outbox itself is out of order."""

    async def send() -> None:
        async with api.connect(telegram) as bot:
            await api.send(bot, chat, split_text(f"{redact(text)}\nYou may hear no more of this.")[0])

    try:
        asyncio.run(send())
    except TelegramError as error:
        raise PitchcastError(api.explain(error, chat)) from None


@dataclass
class _Delivery:
    db: Database
    settings: Settings
    telegram: TelegramSettings
    clock: Callable[[], datetime]
    paced: bool
    held_back: timedelta | None

    def __post_init__(self) -> None:
        self.configured = self.telegram.lanes
        self.receipts = Receipts(self.db, self.settings.data_dir)
        self.stopped: set[str] = set()
        self.tries: Counter[tuple[int, int]] = Counter()
        self.sent_at: dict[str, list[datetime]] = defaultdict(list)

    async def run(self) -> int:
        try:
            async with api.connect(self.telegram) as bot:
                await self._check_chats(bot)
                while message := await self._next():
                    self.tries[message.post, message.part] += 1
                    await (self._edit if message.state is State.SENT else self._send)(bot, message)
                    self.receipts.keep(self.clock())
        except TelegramError as error:
            for lane in set(map(self._lane, self._ready())):
                self._pause(lane, error)
        return sum(map(len, self.sent_at.values()))

    async def _check_chats(self, bot: Bot) -> None:
        with changing_state(self.db) as state:
            if state.interrupted:
                state.unchecked, state.interrupted = set(map(self._chat, self.configured)), False
        for lane in sorted({self._lane(m) for m in self._ready() if m.state is State.WAITING}):
            if self.telegram.admin_chat_id not in (None, self.configured[lane]):
                chats = self._chat(lane), self._chat("admin")
                await witness.check_chat(bot, self.db, *chats, partial(self._is_in, lane), self.clock())
                self.receipts.keep(self.clock())

    def _lane(self, message: Message) -> str:
        return outbox.lane_of(message, self.settings)

    def _is_in(self, lane: str, message: Message) -> bool:
        return self._lane(message) == lane

    def _ready(self) -> list[Message]:
        """Edits come last. They never expire, so one that keeps failing must not stand before new posts."""
        ready = ready_messages(self.db, self.settings, self.clock(), self.held_back)
        unstopped = (message for message in ready if self._lane(message) not in self.stopped)
        return sorted(unstopped, key=lambda message: message.state is State.SENT)

    async def _next(self) -> Message | None:
        """The outbox is read afresh after every wait, in which a match may have kicked off."""
        ready = self._ready()
        if ready and self.paced and (times := self.sent_at[self._lane(ready[0])]):
            free_at = max(times[-count] + period for count, period in _RATES if len(times) >= count)
            await sleep((free_at - self.clock()).total_seconds())
            ready = self._ready()
        return ready[0] if ready else None

    def _chat(self, lane: str) -> str:
        return api.current_chat(self.db, self.configured[lane])

    async def _send(self, bot: Bot, message: Message) -> None:
        chat = self._chat(lane := self._lane(message))
        if not outbox.claim(self.db, message, chat):
            return
        try:
            self.receipts.keep(self.clock())
        except OSError:
            outbox.mark(self.db, message, State.WAITING)
            raise
        try:
            message_id = await api.send(bot, chat, message.html, message.picture, silent=message.part > 0)
        except ChatMigrated as moved:
            outbox.mark(self.db, message, State.WAITING)
            api.follow_chat(self.db, self.configured[lane], moved.new_chat_id)
            if self.tries[message.post, message.part] >= _TRIES_AT_ONCE:
                self._pause(lane, moved)
        except TelegramError as error:
            if isinstance(error, BadRequest) and not api.is_about_rights(error):
                self._fail(message, error)
            elif api.surely_not_sent(error):
                outbox.mark(self.db, message, State.WAITING)
                await self._try_later(message, error)
            else:
                mark_unknown(self.db, self.settings, message, api.why_in_doubt(error), self.clock())
                self._pause(lane, error)
        else:
            outbox.mark(self.db, message._replace(outdated=False), State.SENT, message_id=message_id)
            self._succeeded(message, "Posted")

    async def _edit(self, bot: Bot, message: Message) -> None:
        """An edit can do no harm twice, so it is repeated until it is confirmed."""
        if message.chat != self._chat(self._lane(message)):
            return self._cannot_edit(message, f"it went to {message.chat}, which is no longer the channel")
        if message.chat is None or message.message_id is None:
            remedy = f"Run `pitchcast approve {message.post} --link` with the post's link, and it is edited."
            return self._cannot_edit(message, "it was settled without its link", remedy)
        try:
            await api.edit(
                bot, message.chat, message.message_id, message.html, message.picture, message.captioned
            )
        except TelegramError as error:
            if isinstance(error, BadRequest | ChatMigrated) and not api.is_about_rights(error):
                return self._cannot_edit(message, error.message)
            return await self._try_later(message, error)
        outbox.mark_edited(self.db, message)
        return self._succeeded(message, "Edited")

    def _succeeded(self, message: Message, verb: str) -> None:
        with changing_state(self.db) as state:
            state.pauses.pop(self._lane(message), None)
        self.sent_at[self._lane(message)].append(self.clock())
        if message.audience == "admin":
            log.info("To the admin chat: %s", shorten(plain_text(message.html), _ALERT_LOGGED))
        else:
            log.info("%s: %s%s.", verb, message.title, f", part {message.part + 1}" if message.part else "")

    def _fail(self, message: Message, error: BadRequest) -> None:
        """The parts that follow would make no sense by themselves."""
        log.warning("Telegram refused post %d, %s: %s", message.post, message.title, error.message)
        with transaction(self.db):
            for part in outbox.messages_of(self.db, message.post)[message.part :]:
                if part.state in (State.SENDING, State.WAITING):
                    outbox.mark(self.db, part, State.FAILED, error.message)

    def _cannot_edit(self, message: Message, reason: str, remedy: str = "") -> None:
        """Told for each new text."""
        remedy = remedy or f"`pitchcast approve {message.post} --show` prints what it should now say."
        text = f"{message.label}, has a changed result but cannot be edited: {reason}. {remedy}"
        key = f"unedited/{message.post}/{fingerprint(text + message.html, 6)}"
        with transaction(self.db):
            outbox.mark_edited(self.db, message)
            tell_operator(self.db, self.settings, key, text, self.clock())

    async def _try_later(self, message: Message, error: TelegramError) -> None:
        """A short wait is sat out, since a single `run` has no later chance."""
        early = self.tries[message.post, message.part] < _TRIES_AT_ONCE
        if isinstance(error, RetryAfter) and early and (wait := api.wait_asked(error)) <= api.SHORT_WAIT:
            await sleep(wait.total_seconds())
        else:
            self._pause(self._lane(message), error)

    def _pause(self, lane: str, error: TelegramError) -> None:
        self.stopped.add(lane)
        last = load_state(self.db).pauses.get(lane)
        failures = last.failures + 1 if last else 1
        explanation = api.explain(error, self._chat(lane))
        wait = back_off(failures, _FIRST_RETRY, _LONGEST_RETRY)
        if isinstance(error, RetryAfter):
            wait = api.wait_asked(error)
            explanation = f"Telegram asks the bot to wait {wait.total_seconds():.0f} seconds."
        log.warning("%s", explanation)
        needs_the_operator = api.is_about_rights(error) or failures >= _FAILURES_BEFORE_TELLING
        trouble = explanation if needs_the_operator else last.trouble if last else ""
        with changing_state(self.db) as state:
            state.pauses[lane] = Pause(failures, self.clock() + wait, isinstance(error, RetryAfter), trouble)
