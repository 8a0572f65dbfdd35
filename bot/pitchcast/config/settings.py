"""The operator's settings, apart from the competitions."""

import os
import re
from datetime import time
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field

from pitchcast.domain.frozen import Frozen
from pitchcast.domain.time_zones import TimeZoneName


def _web_address(address: str) -> str:
    if not address.startswith(("http://", "https://")):
        raise ValueError("must start with http:// or https://")
    return address.rstrip("/")


def _language(code: object) -> object:
    code = code.lower() if isinstance(code, str) else code
    return "nb" if code == "no" else code


def _chat(chat_id: object) -> str:
    if not re.fullmatch(r"@\w+|-?\d+", str(chat_id)):
        raise ValueError('must be a channel name such as "@my_channel", or a number')
    return str(chat_id)


def _no_chat(written: object) -> object:
    return None if str(written).lower() in ("none", "false", "off") else written


def _time_of_day(written: object) -> object:
    found = re.fullmatch(r"(\d\d?)(?:[:.](\d\d))?", str(written))
    return f"{found[1].replace('24', '0'):0>2}:{found[2] or '00'}" if found else written


TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]
ChatId = Annotated[str, BeforeValidator(_chat)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
Language = Annotated[Literal["en", "nb"], BeforeValidator(_language)]


class SiteSettings(Frozen):
    dir: Path = Path("site")
    # It has no closing slash. Compose and the Pages workflow know the address, and set the variable.
    base_url: WebAddress | None = Field(
        default_factory=lambda: os.environ.get("PITCHCAST_SITE_URL") or None, validate_default=True
    )
    title: str = "pitchcast"
    logo: Path | None = None
    colour: str | None = Field(default=None, pattern=r"^#([0-9a-fA-F]{3}){1,2}$")
    upload: tuple[str, ...] = ()  # a program and its arguments, run in the site folder after each publish


class QuietHours(Frozen):
    start: TimeOfDay = time(23)
    end: TimeOfDay = time(7)


class TelegramSettings(Frozen):
    chat_id: ChatId
    admin_chat_id: ChatId | None = None
    # By a competition's key: a chat of its own, or None to keep it to the site.
    chats: dict[str, Annotated[ChatId | None, BeforeValidator(_no_chat)]] = {}
    base_url: WebAddress | None = None
    approval: bool = False  # hold each post until the operator releases it
    commands: bool = False  # answer /next, /table and the rest
    follow: bool = False  # answer them, and write to readers who follow a club
    weekly: bool = False  # post the weekly report too

    def chat_of(self, competition: str) -> str | None:
        return self.chats.get(competition, self.chat_id)

    @property
    def lanes(self) -> dict[str, str]:
        """Each chat that is sent to, by a name that the main two keep when their ids change."""
        own = {chat: chat for chat in self.chats.values() if chat and chat != self.chat_id}
        return {"channel": self.chat_id, **own} | (
            {"admin": self.admin_chat_id} if self.admin_chat_id else {}
        )


class ServerSettings(Frozen):
    host: str = "127.0.0.1"
    port: int = Field(default=8080, ge=0, le=65535)


class Settings(Frozen):
    data_dir: Path = Path("data")
    timezone: TimeZoneName = "UTC"
    language: Language = "en"
    contact: str | None = None  # an e-mail or web address at which the sources can reach the operator
    focus_club: str | None = None
    templates_dir: Path | None = None
    preview_hours: float = Field(default=48, ge=1, le=168)
    history: bool = True  # a first start reconstructs the season so far
    quiet_hours: QuietHours = QuietHours()
    site: SiteSettings = Field(default_factory=SiteSettings)
    telegram: TelegramSettings | None = None
    server: ServerSettings = ServerSettings()

    @property
    def takes_followers(self) -> bool:
        return bool(self.telegram and self.telegram.follow)

    @property
    def answers_readers(self) -> bool:
        return bool(self.telegram and self.telegram.commands) or self.takes_followers

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)
