"""Whether the bot can do its work, found out without posting anything."""

import asyncio
from collections.abc import Mapping
from typing import NamedTuple

from telegram import Bot, ChatMember
from telegram.constants import ChatAction, ChatType
from telegram.error import ChatMigrated, TelegramError

from pitchcast.config.settings import Settings, TelegramSettings
from pitchcast.domain.errors import InputError
from pitchcast.publish.telegram import api
from pitchcast.store.database import Database


class Finding(NamedTuple):
    subject: str
    ok: bool
    detail: str


def check_telegram(db: Database, settings: Settings) -> list[Finding]:
    if not (telegram := settings.telegram):
        return [Finding("Telegram", True, "The config has no telegram block, so nothing is posted.")]
    chats = {"Telegram channel": telegram.chat_id, "Telegram admin chat": telegram.admin_chat_id}
    chats |= {f"Telegram chat of {key}": chat for key, chat in telegram.chats.items()}
    findings = asyncio.run(_check(db, telegram, chats))
    if not telegram.admin_chat_id:
        findings.append(Finding("Telegram admin chat", True, "None is set, so no alert will reach you."))
    return findings


def may_post(db: Database, settings: Settings, lane: str) -> bool:
    """Nothing stands in the way of a chat that is no longer configured."""
    telegram = settings.telegram
    chat = telegram and telegram.lanes.get(lane)
    if not (telegram and chat):
        return True
    return all(finding.ok for finding in asyncio.run(_check(db, telegram, {lane: chat})))


async def _check(db: Database, telegram: TelegramSettings, chats: Mapping[str, str | None]) -> list[Finding]:
    try:
        async with api.connect(telegram) as bot:
            findings = [Finding("Telegram token", True, f"The bot is @{bot.username}.")]
            for subject, chat in chats.items():
                if chat:
                    findings.append(await _check_chat(bot, subject, api.current_chat(db, chat)))
            return findings
    except InputError as error:
        return [Finding("Telegram token", False, str(error))]
    except TelegramError as error:
        return [Finding("Telegram", False, api.explain(error, telegram.chat_id))]


async def _check_chat(bot: Bot, subject: str, chat: str) -> Finding:
    try:
        kind = (await bot.get_chat(chat)).type
        if kind == ChatType.GROUP:  # only a write tells of a new id, and this one leaves nothing behind
            await bot.send_chat_action(chat, ChatAction.TYPING)
        allowed = kind == ChatType.PRIVATE or _is_allowed(await bot.get_chat_member(chat, bot.id), kind)
    except ChatMigrated as moved:
        return Finding(subject, False, f"{chat} has become {moved.new_chat_id}. Put that in the config.")
    except TelegramError as error:
        return Finding(subject, False, api.explain(error, chat))
    if allowed:
        return Finding(subject, True, f"The bot may post in {chat}.")
    return Finding(subject, False, f"The bot may not post in {chat}. Make it an administrator who can post.")


def _is_allowed(member: ChatMember, kind: str) -> bool:
    if kind == ChatType.CHANNEL:
        return bool(getattr(member, "can_post_messages", False))
    inside = member.status not in (ChatMember.LEFT, ChatMember.BANNED)
    return inside and getattr(member, "can_send_messages", True) and getattr(member, "can_send_photos", True)
