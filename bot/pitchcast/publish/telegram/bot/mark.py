"""A mark that is left with Telegram while private messages go out, so that it outlasts the data folder.

A folder that is put back from a snapshot finds a later mark there than its own, and drops whatever may have
gone out by then. After a kill or downtime the mark is its own, and nothing is dropped. Telegram has no place
for a bot's notes, so the mark is the command menu for apps in Latin.
"""

import asyncio
import logging
from datetime import datetime, timedelta

from telegram import Bot
from telegram.error import BadRequest, NetworkError

from pitchcast.config.secrets import redact
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.store.followers import open_followers

log = logging.getLogger(__name__)

_LANGUAGE = "la"
_LASTS = timedelta(minutes=1)


class Mark:
    def __init__(self, bot: Bot, context: BotContext) -> None:
        self._bot, self._context = bot, context
        self._ends: datetime | None = None

    @property
    def was_left(self) -> bool:
        return self._ends is not None

    @property
    def is_fresh(self) -> bool:
        """Nobody is sent anything unless it is."""
        return self._ends is not None and self._context.clock() < self._ends

    async def renew(self) -> None:
        """Raises while Telegram is out of reach. If it refuses, messages go out as usual."""
        now = self._context.clock()
        try:
            menu = await self._bot.get_my_commands(language_code=_LANGUAGE)
            left = max((int(each.description) for each in menu if each.description.isdecimal()), default=0)
            mark = await asyncio.to_thread(self._next, int(now.timestamp()), left)
            await self._bot.set_my_commands([("help", str(mark))], language_code=_LANGUAGE)
        except Exception as error:
            if isinstance(error, NetworkError) and not isinstance(error, BadRequest):
                raise
            log.warning("Could not keep track at Telegram of what followers are sent: %s", redact(str(error)))
        self._ends = now + _LASTS

    def _next(self, now: int, left: int) -> int:
        with open_followers(self._context.settings.data_dir) as followers:
            return followers.next_mark(now, left, _LASTS.seconds)
