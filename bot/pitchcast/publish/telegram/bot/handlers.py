"""Commands, plain text and buttons, from Telegram to their answers and back."""

import asyncio
import re
from contextlib import suppress
from contextvars import ContextVar
from datetime import timedelta
from functools import lru_cache

from aiolimiter import AsyncLimiter
from telegram import (
    CallbackQuery,
    Chat,
    ChatMember,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    Message,
    Update,
)
from telegram.error import TelegramError
from telegram.ext import ContextTypes

from pitchcast.domain.text import fold
from pitchcast.publish.telegram.bot.admin import answer_admin, is_admin
from pitchcast.publish.telegram.bot.commands import ADMIN, FOLLOWING, Answer, Question, commands_by_name
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.publish.telegram.bot.readers import answer_reader

UPDATES = (Update.MESSAGE, Update.CALLBACK_QUERY, Update.MY_CHAT_MEMBER)
ANSWERS_A_MINUTE = 15  # to one person, which leaves others some of a group's twenty
URGENT = ContextVar("urgent", default=False)  # this task's messages pass the readers' queue

_COMMAND = re.compile(r"/(?P<name>\w*)(?:@(?P<bot>\w+))?(?P<argument>.*)", re.DOTALL)
_STALE = timedelta(minutes=5)
_LONGEST_WAIT = 60  # seconds in the rate limiter's queue
_WIDEST_IN_A_PAIR = 22  # characters on a button

Context = ContextTypes.DEFAULT_TYPE


class Handlers:
    """Readers are served in order, so that /stop undoes the /follow before it. The admin waits for nobody."""

    def __init__(self, bot: BotContext) -> None:
        self._bot = bot
        self._commands = commands_by_name(bot.settings)
        self._readers_turn = asyncio.Lock()
        self._allowance = lru_cache(1024)(lambda person: AsyncLimiter(ANSWERS_A_MINUTE, 60))

    async def on_update(self, update: Update, context: Context) -> None:
        if update.message and update.message.text:
            await self._text(update.message.text, update, context)
        elif update.callback_query:
            context.application.create_task(_stop_spinner(update.callback_query))
            command, _, argument = (update.callback_query.data or "").partition(" ")
            await self._ask(self._commands.get(command, "help"), argument, update, context)
        elif (change := update.my_chat_member) and change.new_chat_member.status == ChatMember.BANNED:
            context.application.create_task(self._forget(change.chat.id))

    async def _text(self, text: str, update: Update, context: Context) -> None:
        """In a group only our own commands are answered. Telegram's marks would miss one such as /følg."""
        private = update.effective_chat and update.effective_chat.type == Chat.PRIVATE
        if found := _COMMAND.fullmatch(text):
            command = self._commands.get(fold(found["name"]))
            for_us = (found["bot"] or "").lower() in ("", context.bot.username.lower())
            if private or (command and for_us):
                await self._ask(command or "help", found["argument"].strip(), update, context)
        elif private:
            await self._ask("", text, update, context)

    async def _forget(self, chat: int) -> None:
        async with self._readers_turn:
            await asyncio.to_thread(self._bot.forget, chat)

    async def _ask(self, command: str, argument: str, update: Update, context: Context) -> None:
        chat, person = update.effective_chat, update.effective_user
        if not (chat and person) or self._is_stale(command, update):
            return
        question = Question(command, argument, chat.id, chat.username or "", person.language_code or "")
        if command in ADMIN and await asyncio.to_thread(is_admin, self._bot, question):
            answer = await asyncio.to_thread(answer_admin, self._bot, question)
            context.application.create_task(_send(answer, update, urgent=True))
        elif (allowance := self._allowance(person.id)).has_capacity():
            await allowance.acquire()
            context.application.create_task(self._answer_reader(question, update), update)
        elif command == "stop":
            context.application.create_task(self._forget(chat.id))

    def _is_stale(self, command: str, update: Update) -> bool:
        """A wish to follow or to stop still holds after downtime, unlike a question."""
        old = update.message and self._bot.clock() - update.message.date > _STALE
        return bool(old) and command not in (*FOLLOWING, "start")

    async def _answer_reader(self, question: Question, update: Update) -> None:
        async with self._readers_turn:
            if self._is_stale(question.command, update):
                return
            answer = await asyncio.to_thread(answer_reader, self._bot, question)
        await _send(answer, update)


async def _stop_spinner(pressed: CallbackQuery) -> None:
    with suppress(TelegramError):
        await pressed.answer()


async def _send(answer: Answer, update: Update, urgent: bool = False) -> None:
    URGENT.set(urgent)
    assert update.effective_chat
    asked = update.effective_message
    send = asked.reply_text if isinstance(asked, Message) else update.effective_chat.send_message
    with suppress(TelegramError, TimeoutError):  # whoever gets no answer asks again
        async with asyncio.timeout(_LONGEST_WAIT):
            for number, part in enumerate(answer.parts, 1):
                await send(part, reply_markup=_keyboard(answer) if number == len(answer.parts) else None)


def _keyboard(answer: Answer) -> InlineKeyboardMarkup | None:
    keys = [
        InlineKeyboardButton(label, callback_data=f"{command} {argument}")
        for label, command, argument in answer.buttons
    ]
    abreast = 1 if any(len(key.text) > _WIDEST_IN_A_PAIR for key in keys) else 2
    rows = [keys[start : start + abreast] for start in range(0, len(keys), abreast)]
    return InlineKeyboardMarkup(rows) if rows else None
