"""Sending private messages. A follower counts as told before the request leaves, so none gets one twice."""

import asyncio
import logging
from asyncio import FIRST_COMPLETED
from collections import Counter
from contextlib import suppress

from aiolimiter import AsyncLimiter
from telegram import Bot
from telegram.error import BadRequest, Forbidden, TelegramError

from pitchcast.publish.adapter import NotSent
from pitchcast.publish.notices import tell_operator
from pitchcast.publish.telegram.adapter import chat_error
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.publish.telegram.bot.dispatches import Dispatch, next_dispatch
from pitchcast.store.database import open_database
from pitchcast.store.followers import Recipient

log = logging.getLogger(__name__)

_A_SECOND = 24  # within the bot's own limit, so that claimed messages do not queue where a kill loses them
_AT_ONCE = 12  # keeps that pace while Telegram takes up to half a second to reply
_GRACE = 3  # seconds for those on their way when the service stops
_RETRY_SECONDS = (2, 10, 30, 120, 300)
_IN_DOUBT, _TOO_LATE = "in doubt and dropped", "too late"


async def send_what_is_due(bot: Bot, context: BotContext) -> None:
    broadcast = Broadcast(bot, context)
    try:
        while not broadcast.is_quiet() and (dispatch := await asyncio.to_thread(next_due, context)):
            await broadcast.send(dispatch)
    finally:
        if broadcast.lost:
            await asyncio.to_thread(_report_lost, context, broadcast.lost)


def next_due(context: BotContext) -> Dispatch | None:
    with open_database(context.database) as db, context.followers() as followers:
        return next_dispatch(context.directory(db), followers, context.settings, context.clock())


def _report_lost(context: BotContext, lost: Counter[str]) -> None:
    lines = ["Telegram failed, so some followers may have missed a message. It is not repeated."]
    lines += (f"{count} missed: {title}" for title, count in lost.items())
    with open_database(context.database) as db:
        now = context.clock()
        tell_operator(db, context.settings, f"followers/{now.isoformat()}", "\n".join(lines), now)


class Broadcast:
    """Sends a dozen messages at once. After a failure it sends one at a time, with ever longer rests."""

    def __init__(self, bot: Bot, context: BotContext) -> None:
        self._bot, self._context = bot, context
        self._pace = AsyncLimiter(2, 2 / _A_SECOND)
        self._rest = 0.0  # seconds before the next message, and 0 while all is well
        self._failures = 0  # in a row, of messages that were sent one at a time
        self.lost: Counter[str] = Counter()  # by the dispatch's title

    def is_quiet(self) -> bool:
        now = self._context.clock()
        return self._context.settings.after_quiet_hours(now) > now

    async def send(self, dispatch: Dispatch) -> None:
        self._dispatch, self._fates = dispatch, Counter(sent=0)
        self._again: list[Recipient] = []  # claimed, but surely not reached
        self._sending: set[asyncio.Task[None]] = set()
        try:
            while await self._start_next():
                pass
            await self._wait_until_fewer_than(1)
        finally:
            if self._sending:
                await asyncio.wait(self._sending, timeout=_GRACE)
        if self._context.clock() >= dispatch.expires_at:
            while left_out := await asyncio.to_thread(self._claim):
                self._again.append(left_out)
        self._fates.update(_TOO_LATE for _ in self._again)
        self.lost += Counter({dispatch.title: self._fates[_IN_DOUBT] + self._fates[_TOO_LATE]})
        fates = ", ".join(f"{count} {fate}" for fate, count in self._fates.items())
        log.info("To followers, %s: %s.", dispatch.title, fates)

    async def _start_next(self) -> bool:
        """Starts a message as soon as it may go. Returns False when there is nothing more to do."""
        await self._wait_until_fewer_than(_AT_ONCE)
        await self._pace.acquire()
        if self._rest:
            await self._wait_until_fewer_than(1)
            await self._wait_for_telegram()
        if not self._in_time():
            return False
        if recipient := self._again.pop() if self._again else await asyncio.to_thread(self._claim):
            self._sending.add(asyncio.create_task(self._tell(recipient)))
        if self._rest or not recipient:
            await self._wait_until_fewer_than(1)
        return bool(recipient or self._again)

    async def _wait_until_fewer_than(self, count: int) -> None:
        while len(self._sending) >= count:
            done, self._sending = await asyncio.wait(self._sending, return_when=FIRST_COMPLETED)
            await asyncio.gather(*done)  # which raises any fault of theirs

    def _in_time(self) -> bool:
        return not self.is_quiet() and self._context.clock() < self._dispatch.expires_at

    def _claim(self) -> Recipient | None:
        with self._context.followers() as followers:
            return followers.claim(self._dispatch.key, self._dispatch.clubs)

    async def _tell(self, recipient: Recipient) -> None:
        text, fate = self._dispatch.texts[recipient.language, recipient.clubs], "sent"
        try:
            await self._bot.send_message(recipient.chat, text)
        except (Forbidden, BadRequest) as error:
            # Any other refusal may come of a wrong token, which must not delete every follower.
            gone = "blocked" in error.message or "deactivated" in error.message
            fate = "gone and deleted" if gone else f"refused ({error.message})"
            if gone:
                await asyncio.to_thread(self._context.forget, recipient.chat)
        except TelegramError as error:
            failure = chat_error(error, "")
            asked = failure.wait.total_seconds() if failure.wait else 0
            self._rest = max(asked, _RETRY_SECONDS[min(self._failures, len(_RETRY_SECONDS) - 1)])
            if isinstance(failure, NotSent):
                self._again.append(recipient)
            else:
                self._fates[_IN_DOUBT] += 1
            return
        self._fates[fate] += 1
        self._rest, self._failures = 0, 0

    async def _wait_for_telegram(self) -> None:
        """No follower's message is risked while even getMe fails."""
        self._failures += 1
        while self._in_time():
            await asyncio.sleep(self._rest)
            with suppress(TelegramError):
                await self._bot.get_me()
                return
