"""The bot as python-telegram-bot's Application, inside the service's own event loop."""

import asyncio
import logging
import time
from contextlib import AsyncExitStack, suppress
from functools import lru_cache
from http import HTTPStatus
from typing import Any

from aiolimiter import AsyncLimiter
from telegram import Bot, BotCommandScopeChat, Update
from telegram.constants import ParseMode
from telegram.error import Conflict, NetworkError, TelegramError
from telegram.ext import AIORateLimiter, Application, ApplicationBuilder, Defaults, TypeHandler
from telegram.request import HTTPXRequest

from pitchcast.config.platforms import TelegramSettings
from pitchcast.config.secrets import TELEGRAM_TOKEN, redact
from pitchcast.config.settings import Settings
from pitchcast.publish.telegram.adapter import NO_LINK_PREVIEW, chat_error, patient_request
from pitchcast.publish.telegram.bot import commands
from pitchcast.publish.telegram.bot.broadcast import send_what_is_due
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.publish.telegram.bot.handlers import UPDATES, URGENT, Context, Handlers

log = logging.getLogger(__name__)

_A_SECOND = 25  # of Telegram's thirty. The rest is for the channel's posts, which another process sends.
_SECONDS_APART = 1.1  # in one chat
_POLL_SECONDS = 50
_TICK_SECONDS = 15
_STOP_SECONDS = 3

_App = Application[Any, Any, Any, Any, Any, Any]


async def run_bot(telegram: TelegramSettings, context: BotContext) -> None:
    """Runs until it is cancelled."""
    logging.getLogger("telegram.ext").setLevel(logging.WARNING)  # below that, it logs who wrote what
    while True:
        try:
            async with _application(telegram, context) as application:
                await _run(application, context)
        except Exception as error:  # Telegram may be down or the disk full, and the service must go on
            _complain("Commands are not being answered", error)
        await asyncio.sleep(_TICK_SECONDS)


def _application(telegram: TelegramSettings, context: BotContext) -> _App:
    application = (
        ApplicationBuilder()
        .token(telegram.token())
        .base_url(telegram.api_url)
        .request(patient_request())
        .get_updates_request(_Polling())
        .defaults(Defaults(parse_mode=ParseMode.HTML, link_preview_options=NO_LINK_PREVIEW))
        .rate_limiter(_RateLimiter())
        .job_queue(None)
        .build()
    )
    application.add_handler(TypeHandler(Update, Handlers(context).on_update))
    application.add_error_handler(_failed)
    return application


async def _run(application: _App, context: BotContext) -> None:
    bot, updater = application.bot, application.updater
    assert updater
    await asyncio.to_thread(context.keep_name, bot.username)
    await bot.get_updates(limit=1)  # fails if another program has a webhook, which polling would remove
    await _set_menus(bot, context.settings)
    try:
        await application.start()
        await updater.start_polling(
            timeout=_POLL_SECONDS,
            allowed_updates=UPDATES,
            error_callback=lambda error: _complain("Commands are not being answered", error),
        )
        while True:
            try:
                if context.settings.takes_followers:
                    await send_what_is_due(bot, context)
            except Exception as error:
                _complain("Followers are not getting their messages", error)
            await asyncio.sleep(_TICK_SECONDS)
    finally:
        for part in (updater, application):
            with suppress(TimeoutError):
                if part.running:
                    await asyncio.wait_for(part.stop(), _STOP_SECONDS)


async def _set_menus(bot: Bot, settings: Settings) -> None:
    menu = commands.menu(settings) if settings.answers_readers else {}
    try:
        if menu:
            await bot.set_my_commands(list(menu.items()))
            for language in set(commands.LANGUAGES) - {"en"}:
                translated = commands.menu(commands.in_language(settings, language))
                await bot.set_my_commands(list(translated.items()), language_code=language)
        if admin := settings.telegram and settings.telegram.admin_chat_id:
            await bot.set_my_commands(list((commands.ADMIN | menu).items()), BotCommandScopeChat(admin))
        await bot.delete_my_commands(language_code="la")  # release 0.2.0 kept a note there
    except TelegramError as error:
        _complain("The bot's menu could not be set", error)


async def _failed(update: object, context: Context) -> None:
    log.error("A command could not be answered.", exc_info=context.error)


def _complain(what: str, error: Exception) -> None:
    if isinstance(error, Conflict):
        why = "another program is reading this bot's messages, or it has a webhook."
    else:
        why = str(chat_error(error, "the chat")) if isinstance(error, TelegramError) else redact(str(error))
    _warn_once(f"{what}: {why}", hour=time.time() // 3600)


@lru_cache(16)
def _warn_once(text: str, hour: float) -> None:
    log.warning("%s", text)


class _RateLimiter(AIORateLimiter):
    """Adds order and a limit within one chat. A bucket of two keeps the pace even, where more would burst."""

    def __init__(self) -> None:
        super().__init__(overall_max_rate=2, overall_time_period=2 / _A_SECOND, max_retries=2)
        self._places = asyncio.Semaphore(_A_SECOND)  # so an urgent message has a second's worth ahead at most
        self._of_chat = lru_cache(256)(lambda chat: (asyncio.Lock(), AsyncLimiter(1, _SECONDS_APART)))

    async def process_request(
        self, callback: Any, args: Any, kwargs: Any, endpoint: str, data: Any, rate_limit_args: int | None
    ) -> Any:
        if endpoint.endswith("MyCommands"):  # a wait that is asked of these must not hold up every message
            return await callback(*args, **kwargs)
        async with AsyncExitStack() as turn:
            for rule in self._of_chat(data["chat_id"]) if "chat_id" in data else ():
                await turn.enter_async_context(rule)
            if not URGENT.get():
                await turn.enter_async_context(self._places)
            return await super().process_request(callback, args, kwargs, endpoint, data, rate_limit_args)


class _Polling(HTTPXRequest):
    """The library would stop polling for good, and without a word, at one refusal of the token."""

    async def do_request(self, *args: Any, **kwargs: Any) -> tuple[int, bytes]:
        status, body = await super().do_request(*args, **kwargs)
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
            raise NetworkError(f"it does not accept {TELEGRAM_TOKEN}")
        return status, body
