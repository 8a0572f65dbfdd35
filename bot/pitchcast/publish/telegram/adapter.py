"""Posting through Telegram's Bot API, and what its errors say about the fate of a message."""

import asyncio
import re
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

import httpx
from telegram import Bot, ChatMember, InputMediaPhoto, LinkPreviewOptions
from telegram.constants import ChatAction, ChatType, MessageLimit, ParseMode
from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken, RetryAfter, TelegramError
from telegram.request import HTTPXRequest

from pitchcast.config.load import Config
from pitchcast.config.platforms import TelegramSettings
from pitchcast.config.secrets import TELEGRAM_TOKEN
from pitchcast.domain.errors import InputError
from pitchcast.domain.post import TAG, plain_text
from pitchcast.publish.adapter import Adapter, ChatClosed, ChatError, ChatMoved, MessageRefused, NotSent
from pitchcast.publish.messages import utf16_length

NO_LINK_PREVIEW = LinkPreviewOptions(is_disabled=True)

_REPLY_SECONDS = 30  # generous, since a reply that is not awaited leaves a post's fate unknown
_MOST_ENTITIES = 95  # of 100; the rest is for tags that are opened again after a split
_MOST_BYTES = 32_768
_NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_ABOUT_THE_CHAT = re.compile(
    "chat not found|rights|forbidden|chat_restricted|chat_admin_required|inaccessible", re.IGNORECASE
)
_FAILED_UPLOAD = re.compile("upload|internal server|temporar|file.part", re.IGNORECASE)
# A public chat goes by its name and a private one by its number. In a forum the topic comes between.
_LINK = re.compile(
    r"(?:https?://)?t\.me/(?:c/(\d+)|(\w+))(?:/\d+)?/([1-9]\d{0,9})/?(?:\?\S*)?", re.IGNORECASE
)
_Reply = TypeVar("_Reply")


class Telegram(Adapter):
    RATES = ((1, timedelta(seconds=1)), (20, timedelta(minutes=1)))
    settings: TelegramSettings

    @staticmethod
    def fits(html: str, captioned: bool) -> bool:
        limit = MessageLimit.CAPTION_LENGTH if captioned else MessageLimit.MAX_TEXT_LENGTH
        return (
            utf16_length(plain_text(html)) <= limit
            and sum(not closing for closing, _ in TAG.findall(html)) <= _MOST_ENTITIES
            and len(html.encode()) < _MOST_BYTES
        )

    @contextmanager
    def connect(self) -> Iterator[None]:
        """Begins with getMe, so that an outage is met by a call that is safe to repeat."""
        token, request = self.settings.token(), patient_request()
        self._bot = Bot(token, self.settings.api_url, request=request, get_updates_request=request)
        with asyncio.Runner() as self._runner:
            try:
                self._call(self._bot.initialize(), self.settings.chat_id)
                yield
            finally:
                self._runner.run(request.shutdown())

    def send(self, chat: str, html: str, picture: bytes | None = None, silent: bool = False) -> int:
        message = partial(self._bot.send_message, chat, html, link_preview_options=NO_LINK_PREVIEW)
        call = partial(self._bot.send_photo, chat, picture, html) if picture else message
        return self._call(call(parse_mode=ParseMode.HTML, disable_notification=silent), chat).message_id

    def edit(self, chat: str, message_id: int, html: str, picture: bytes | None, captioned: bool) -> None:
        bot, place = self._bot, (chat, message_id)
        if picture:
            call = bot.edit_message_media(InputMediaPhoto(picture, html, ParseMode.HTML), *place)
        elif captioned:
            call = bot.edit_message_caption(*place, caption=html, parse_mode=ParseMode.HTML)
        else:
            call = bot.edit_message_text(
                html, *place, parse_mode=ParseMode.HTML, link_preview_options=NO_LINK_PREVIEW
            )
        try:
            self._call(call, chat)
        except MessageRefused as error:
            if "not modified" not in error.reason:
                raise

    def check(self, chat: str) -> str:
        bot = self._bot
        kind = self._call(bot.get_chat(chat), chat).type
        if kind == ChatType.GROUP:  # only a write tells of a new id, and this one leaves nothing behind
            self._call(bot.send_chat_action(chat, ChatAction.TYPING), chat)
        if kind == ChatType.PRIVATE or _may_post(self._call(bot.get_chat_member(chat, bot.id), chat), kind):
            return f"@{bot.username} may post in {chat}."
        advice = f"The bot may not post in {chat}. Make it an administrator who can post."
        raise ChatClosed("no right to post", advice)

    @staticmethod
    def linked_message(link: str, chat: str) -> int:
        """A link into another chat is refused, since its id would have some other message edited."""
        if not (found := _LINK.fullmatch(link.strip())):
            raise InputError(
                "That is not a post's link, such as https://t.me/my_channel/57. Use Copy link on it."
            )
        number, name, message_id = found.groups()
        linked = f"-100{number}" if number else f"@{name}"
        comparable = number or chat.startswith("@")
        if comparable and linked.lower() != chat.lower():
            raise InputError(f"That link leads to {linked}, but the post went to {chat}.")
        return int(message_id)

    async def listen(self, config: Config, status: Callable[[], str]) -> None:
        from pitchcast.publish.telegram.bot.application import run_bot  # a cycle has no use for the bot
        from pitchcast.publish.telegram.bot.context import BotContext

        keys = [competition.key for competition in config.competitions]
        await run_bot(self.settings, BotContext(config.database, config.settings, keys, status))

    def _call(self, request: Coroutine[Any, Any, _Reply], chat: str) -> _Reply:
        try:
            return self._runner.run(request)
        except TelegramError as error:
            raise chat_error(error, chat) from None


def patient_request() -> HTTPXRequest:
    return HTTPXRequest(read_timeout=_REPLY_SECONDS, write_timeout=_REPLY_SECONDS, connect_timeout=10)


def chat_error(error: TelegramError, chat: str) -> ChatError:
    """Sorts one of the library's errors by what has become of the message."""
    said = error.message.rstrip(".: ")
    failing = f"Telegram cannot be reached, or is failing ({said})."
    if isinstance(error, InvalidToken):
        return ChatClosed(
            said, f"Telegram does not accept the bot's token. Check {TELEGRAM_TOKEN} against @BotFather."
        )
    if isinstance(error, ChatMigrated):
        moved = str(error.new_chat_id)
        return ChatMoved(moved, f"{chat} has become {moved}. Put that in the config.")
    if wait := _wait_asked(error):
        return NotSent(said, f"Telegram asks the bot to wait {wait.total_seconds():.0f} seconds.", wait)
    if isinstance(error, Forbidden) or (isinstance(error, BadRequest) and _ABOUT_THE_CHAT.search(said)):
        advice = "In a channel, make it an administrator who can post. In a private chat, send it /start."
        return ChatClosed(said, f"The bot may not post in {chat} ({said}). {advice}")
    if isinstance(error, BadRequest) and not _FAILED_UPLOAD.search(said):
        return MessageRefused(said, f"Telegram refused the message ({said}).")
    if isinstance(error, BadRequest) or isinstance(error.__cause__, _NEVER_LEFT):
        return NotSent(said, failing)
    unanswered = isinstance(error.__cause__, httpx.HTTPError)
    return ChatError("no reply came" if unanswered else f"Telegram said: {said}", failing)


def _wait_asked(error: TelegramError) -> timedelta | None:
    if isinstance(error, RetryAfter):
        wait = error.retry_after
        return wait if isinstance(wait, timedelta) else timedelta(seconds=wait)
    # Whatever befalls an upload is reported as a bad request.
    flood = re.search(r"retry after (\d+)", error.message, re.IGNORECASE)
    return timedelta(seconds=int(flood[1])) if flood else None


def _may_post(member: ChatMember, kind: str) -> bool:
    if kind == ChatType.CHANNEL:
        return bool(getattr(member, "can_post_messages", False))
    inside = member.status not in (ChatMember.LEFT, ChatMember.BANNED)
    return inside and getattr(member, "can_send_messages", True) and getattr(member, "can_send_photos", True)
