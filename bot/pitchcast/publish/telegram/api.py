"""The Bot API client, and what its errors say about the fate of a message."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import timedelta
from functools import partial
from typing import TypeVar

import httpx
from telegram import Bot, InputMediaPhoto, LinkPreviewOptions
from telegram.constants import ParseMode
from telegram.error import BadRequest, Forbidden, InvalidToken, RetryAfter, TelegramError
from telegram.request import HTTPXRequest

from pitchcast.config.secrets import TELEGRAM_TOKEN, redact
from pitchcast.config.settings import TelegramSettings
from pitchcast.publish.telegram.token import bot_token
from pitchcast.store.database import Database
from pitchcast.store.state import changing_state, load_state

SHORT_WAIT = timedelta(seconds=5)  # when Telegram asks for no more, it is sat out

_TELEGRAM = "https://api.telegram.org"
_REPLY_SECONDS = 30  # generous, since a reply that is not awaited leaves a post's fate unknown
_NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_ABOUT_THE_CHAT = (
    "chat not found",
    "rights",
    "forbidden",
    "chat_restricted",
    "chat_admin_required",
    "inaccessible",
)
NO_LINK_PREVIEW = LinkPreviewOptions(is_disabled=True)
_Reply = TypeVar("_Reply")


class UploadFailed(TelegramError):
    """Nothing was posted, and another try may well work."""


@asynccontextmanager
async def connect(telegram: TelegramSettings) -> AsyncIterator[Bot]:
    """Begins with getMe, so that an outage is met by a call that is safe to repeat."""
    token, request = bot_token(), patient_request()
    async with Bot(token, base_url=base_url(telegram), request=request, get_updates_request=request) as bot:
        yield bot


def base_url(telegram: TelegramSettings) -> str:
    return (telegram.base_url or _TELEGRAM).removesuffix("/bot") + "/bot"


def patient_request() -> HTTPXRequest:
    return HTTPXRequest(read_timeout=_REPLY_SECONDS, write_timeout=_REPLY_SECONDS, connect_timeout=10)


async def send(bot: Bot, chat: str, html: str, picture: bytes | None = None, silent: bool = False) -> int:
    message = partial(bot.send_message, chat, html, link_preview_options=NO_LINK_PREVIEW)
    call = partial(bot.send_photo, chat, picture, html) if picture else message
    with _uploading(picture):
        return (await call(parse_mode=ParseMode.HTML, disable_notification=silent)).message_id


@contextmanager
def _uploading(picture: bytes | None) -> Iterator[None]:
    try:
        yield
    except BadRequest as error:  # which is how whatever befalls an upload is reported
        if flood := re.search(r"retry after (\d+)", error.message, re.IGNORECASE):
            raise RetryAfter(timedelta(seconds=int(flood[1]))) from error
        if picture and re.search("upload|internal server|temporar|file.part", error.message, re.IGNORECASE):
            raise UploadFailed(error.message) from error
        raise


async def edit(
    bot: Bot, chat: str, message_id: int, html: str, picture: bytes | None, captioned: bool
) -> None:
    try:
        with _uploading(picture):
            if picture:
                await bot.edit_message_media(InputMediaPhoto(picture, html, ParseMode.HTML), chat, message_id)
            elif captioned:
                await bot.edit_message_caption(chat, message_id, caption=html, parse_mode=ParseMode.HTML)
            else:
                await bot.edit_message_text(
                    html, chat, message_id, parse_mode=ParseMode.HTML, link_preview_options=NO_LINK_PREVIEW
                )
    except BadRequest as error:
        if "not modified" not in error.message:
            raise


async def patiently(call: Callable[[], Awaitable[_Reply]]) -> _Reply:
    """Sits out one short wait."""
    try:
        return await call()
    except RetryAfter as error:
        if wait_asked(error) > SHORT_WAIT:
            raise
        await asyncio.sleep(wait_asked(error).total_seconds())
        return await call()


def is_about_rights(error: TelegramError) -> bool:
    """Nothing reaches this chat until the operator acts."""
    about_the_chat = any(words in error.message.lower() for words in _ABOUT_THE_CHAT)
    return isinstance(error, Forbidden | InvalidToken) or (isinstance(error, BadRequest) and about_the_chat)


def surely_not_sent(error: TelegramError) -> bool:
    """Telegram said no, or was never reached. After a 5xx or a lost reply, the message may well exist."""
    refused = isinstance(error, BadRequest | Forbidden | InvalidToken | RetryAfter | UploadFailed)
    return refused or isinstance(error.__cause__, _NEVER_LEFT)


def wait_asked(error: RetryAfter) -> timedelta:
    wait = error.retry_after
    return wait if isinstance(wait, timedelta) else timedelta(seconds=wait)


def why_in_doubt(error: TelegramError) -> str:
    return (
        "no reply came" if isinstance(error.__cause__, httpx.HTTPError) else f"Telegram said: {error.message}"
    )


def explain(error: TelegramError, chat: str) -> str:
    said = redact(error.message).rstrip(".: ")
    if isinstance(error, InvalidToken):
        return f"Telegram does not accept the bot's token. Check {TELEGRAM_TOKEN} against @BotFather."
    if is_about_rights(error):
        return (
            f"The bot may not post in {chat} ({said}). In a channel, make it an administrator who can post. "
            "In a private chat, send it /start."
        )
    return f"Telegram cannot be reached, or is failing ({said})."


def current_chat(db: Database, configured: str) -> str:
    return load_state(db).moved_chats.get(configured, configured)


def follow_chat(db: Database, configured: str, new_id: int) -> None:
    with changing_state(db) as state:
        state.moved_chats[configured] = str(new_id)
