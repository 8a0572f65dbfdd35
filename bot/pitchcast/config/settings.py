"""The operator's settings, apart from the competitions."""

import os
import re
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field

from pitchcast.config.platforms import DiscordSettings, PlatformSettings, TelegramSettings, WebAddress
from pitchcast.domain.competition import TimeZoneName
from pitchcast.domain.frozen import Frozen


def _language(code: object) -> object:
    code = code.lower() if isinstance(code, str) else code
    return "nb" if code == "no" else code


def _time_of_day(written: object) -> object:
    found = re.fullmatch(r"(\d\d?)(?:[:.](\d\d))?", str(written))
    return f"{found[1].replace('24', '0'):0>2}:{found[2] or '00'}" if found else written


TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]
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
    discord: DiscordSettings | None = None
    server: ServerSettings = ServerSettings()

    @property
    def platforms(self) -> list[PlatformSettings]:
        return [block for _, block in self if isinstance(block, PlatformSettings)]

    @property
    def alerted(self) -> list[PlatformSettings]:
        """These platforms have an admin chat."""
        return [platform for platform in self.platforms if platform.admin_chat]

    def platforms_of(self, competition: str) -> list[PlatformSettings]:
        return [platform for platform in self.platforms if platform.chat_of(competition)]

    @property
    def takes_followers(self) -> bool:
        return bool(self.telegram and self.telegram.follow)

    @property
    def answers_readers(self) -> bool:
        return bool(self.telegram and self.telegram.commands) or self.takes_followers

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def after_quiet_hours(self, moment: datetime) -> datetime:
        """Returns the moment itself, or the end of the quiet hours that it falls in."""
        start, end, local = self.quiet_hours.start, self.quiet_hours.end, moment.astimezone(self.zone)
        clock = local.time()
        if not (start <= clock < end if start <= end else clock >= start or clock < end):
            return moment
        day = local.date() + timedelta(days=clock >= end)
        return datetime.combine(day, end.replace(fold=local.fold), self.zone).astimezone(UTC)
