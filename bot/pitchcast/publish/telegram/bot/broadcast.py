"""Sending private messages. A follower counts as told before the request leaves, so none gets one twice."""

import asyncio
import logging
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

from aiolimiter import AsyncLimiter
from telegram import Bot
from telegram.error import BadRequest, Forbidden, TelegramError

from pitchcast.config.quiet_hours import after_quiet_hours
from pitchcast.publish.adapter import NotSent
from pitchcast.publish.telegram.adapter import chat_error
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.publish.telegram.bot.dispatches import Dispatch, next_dispatch
from pitchcast.store.database import open_database
from pitchcast.store.followers import Recipient, open_followers

log = logging.getLogger(__name__)

_A_SECOND = 24  # within the bot's own limit, so that claimed messages do not queue where a kill loses them
_AT_ONCE = 12  # keeps that pace while Telegram takes up to half a second to reply
_GRACE = 3  # seconds for those on their way when the service stops
_RETRY_SECONDS = (1, 5, 30)


async def send_what_is_due(bot: Bot, context: BotContext) -> None:
    while not _is_quiet(context) and (dispatch := await asyncio.to_thread(next_due, context)):
        fates = await _Broadcast(bot, context, dispatch).run()
        log.info(
            "To followers, %s: %s.", dispatch.title, ", ".join(f"{n} {fate}" for fate, n in fates.items())
        )


def next_due(context: BotContext) -> Dispatch | None:
    with open_database(context.database) as db, open_followers(context.settings.data_dir) as followers:
        return next_dispatch(context.directories.open(db), followers, context.settings, context.clock())


def _is_quiet(context: BotContext) -> bool:
    now = context.clock()
    return after_quiet_hours(now, context.settings) > now


@dataclass
class _Broadcast:
    bot: Bot
    context: BotContext
    dispatch: Dispatch
    fates: Counter[str] = field(default_factory=lambda: Counter(sent=0))
    claiming: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def run(self) -> Counter[str]:
        pace = AsyncLimiter(2, 2 / _A_SECOND)
        sending: set[asyncio.Task[bool]] = set()
        try:
            while self._in_time():
                await pace.acquire()
                sending.add(asyncio.create_task(self._tell_next()))
                if len(sending) >= _AT_ONCE:
                    await asyncio.wait(sending, return_when=asyncio.FIRST_COMPLETED)
                done = {task for task in sending if task.done()}
                sending -= done
                if not all([task.result() for task in done]):  # noqa: C419 (no failure may go unseen)
                    break
            if sending:
                await asyncio.wait(sending)
        finally:
            if sending:
                await asyncio.wait(sending, timeout=_GRACE)
            for task in sending:
                task.cancel()
        return self.fates

    def _in_time(self) -> bool:
        return self.context.clock() < self.dispatch.expires_at and not _is_quiet(self.context)

    async def _tell_next(self) -> bool:
        """False when nobody is left."""
        async with self.claiming:
            recipient = await asyncio.to_thread(self._claim)
        if recipient:
            fate = await self._tell(recipient)
            self.fates[fate] += 1
        return bool(recipient)

    def _claim(self) -> Recipient | None:
        with open_followers(self.context.settings.data_dir) as followers:
            return followers.claim(self.dispatch.key, self.dispatch.clubs)

    async def _tell(self, recipient: Recipient) -> str:
        while True:
            try:
                await self.bot.send_message(
                    recipient.chat, self.dispatch.texts[recipient.language, recipient.clubs]
                )
            except (Forbidden, BadRequest) as error:
                # Any other refusal may come of a wrong token, which must not delete every follower.
                if "blocked" not in error.message and "deactivated" not in error.message:
                    return f"refused ({error.message})"
                await asyncio.to_thread(self.context.forget, recipient.chat)
                return "gone and deleted"
            except TelegramError as error:
                await self._wait_for_telegram(error)
                if not isinstance(chat_error(error, ""), NotSent):
                    return "in doubt and dropped"
                if not self._in_time():
                    return "too late"
            else:
                return "sent"

    async def _wait_for_telegram(self, error: TelegramError) -> None:
        """It keeps its place among those on their way, so an outage does not use up the list."""
        if wait := chat_error(error, "").wait:
            await asyncio.sleep(wait.total_seconds())
        for tries in count():
            await asyncio.sleep(_RETRY_SECONDS[min(tries, len(_RETRY_SECONDS) - 1)])
            try:
                await self.bot.get_me()
            except TelegramError:
                if self._in_time():
                    continue
            return
