"""The settings of each chat platform: which of its chats gets what, and the secrets that it needs."""

import re
from abc import abstractmethod
from contextlib import suppress
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BeforeValidator

from pitchcast.config.secrets import DISCORD_ADMIN_WEBHOOK, DISCORD_WEBHOOK, TELEGRAM_TOKEN, read_secret
from pitchcast.domain.errors import InputError
from pitchcast.domain.frozen import Frozen
from pitchcast.domain.post import ADMIN, READERS
from pitchcast.domain.text import fingerprint

_LOOPBACK = r"https?://(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d{1,5})?/"
_WEBHOOK = re.compile(rf"(?:{_LOOPBACK}|https://[\w.-]+/)(?:[\w.]+/)*webhooks/\w+/[\w.-]+/?(?:\?[\w=&]*)?")
_WEBHOOK_VARIABLES = (DISCORD_WEBHOOK, DISCORD_ADMIN_WEBHOOK)


def _web_address(address: str) -> str:
    if not address.startswith(("http://", "https://")):
        raise ValueError("must start with http:// or https://")
    return address.rstrip("/")


def _chat(chat_id: object) -> str:
    if not re.fullmatch(r"@\w+|-?\d+", str(chat_id)):
        raise ValueError('must be a channel name such as "@my_channel", or a number')
    return str(chat_id)


def _no_chat(written: object) -> object:
    return None if str(written).lower() in ("none", "false", "off") else written


ChatId = Annotated[str, BeforeValidator(_chat)]
WebAddress = Annotated[str, AfterValidator(_web_address)]


class PlatformSettings(Frozen):
    """What every platform's block in the config has. A chat goes by a name that is no secret."""

    key: ClassVar[str]  # of its block in the config, and of its adapter's module in `publish`
    ADMIN_SETTING: ClassVar[str]  # where the operator names the admin chat

    approval: bool = False  # hold each post until the operator releases it
    weekly: bool = False  # post the weekly report too

    @property
    @abstractmethod
    def routes(self) -> dict[str, str | None]:
        """Gives the chat, if any, of `READERS`, of `ADMIN` and of each competition that has its own."""

    @property
    @abstractmethod
    def is_stand_in(self) -> bool:
        """Says whether posts go to a stand-in for the platform, so that a rehearsal may send them."""

    @abstractmethod
    def check_secrets(self) -> None:
        """Raises an InputError that names a secret which is missing or malformed."""

    @property
    def secret_fault(self) -> str:
        """Tells the operator what is wrong with the platform's secrets, and is empty if nothing is."""
        try:
            self.check_secrets()
        except InputError as error:
            return str(error)
        return ""

    @property
    def listens(self) -> bool:
        """Says whether the service answers commands on this platform."""
        return False

    @property
    def name(self) -> str:
        return self.key.title()

    @property
    def admin_chat(self) -> str | None:
        return self.routes[ADMIN]

    def chat_of(self, audience: str) -> str | None:
        return self.routes.get(audience, self.routes[READERS])

    def lane_of(self, audience: str) -> str:
        """Names an audience's chat apart from those of other platforms. A failure pauses one lane."""
        return f"{self.key}/{self.chat_of(audience)}"


class TelegramSettings(PlatformSettings):
    key = "telegram"
    ADMIN_SETTING = "`telegram.admin_chat_id`"

    chat_id: ChatId
    admin_chat_id: ChatId | None = None
    chats: dict[str, Annotated[ChatId | None, BeforeValidator(_no_chat)]] = {}
    base_url: WebAddress | None = None
    commands: bool = False  # answer /next, /table and the rest
    follow: bool = False  # answer them, and write to readers who follow a club

    @property
    def routes(self) -> dict[str, str | None]:
        return {READERS: self.chat_id, ADMIN: self.admin_chat_id} | self.chats

    @property
    def is_stand_in(self) -> bool:
        return bool(self.base_url)

    @property
    def listens(self) -> bool:
        return self.commands or self.follow or bool(self.approval and self.admin_chat_id)

    @property
    def api_url(self) -> str:
        return (self.base_url or "https://api.telegram.org").removesuffix("/bot") + "/bot"

    def check_secrets(self) -> None:
        self.token()

    def token(self) -> str:
        if token := read_secret(TELEGRAM_TOKEN):
            if not re.fullmatch(r"[\w:-]+", token):
                raise InputError(f"{TELEGRAM_TOKEN} should be like 123456:ABC-DEF, with no quotes or spaces.")
            return token
        raise InputError(
            f"The config has a telegram block, but neither {TELEGRAM_TOKEN} nor {TELEGRAM_TOKEN}_FILE "
            "is set. @BotFather gives you a token."
        )


class DiscordSettings(PlatformSettings):
    key = "discord"
    ADMIN_SETTING = DISCORD_ADMIN_WEBHOOK

    @property
    def routes(self) -> dict[str, str | None]:
        readers, admin = map(_webhook, _WEBHOOK_VARIABLES)
        return {READERS: _name_of(readers), ADMIN: _name_of(admin) if admin else None}

    @property
    def is_stand_in(self) -> bool:
        addresses = list(filter(None, map(_webhook, _WEBHOOK_VARIABLES)))
        return bool(addresses) and all(re.match(_LOOPBACK, address) for address in addresses)

    def variable_of(self, chat: str) -> str:
        """Names the environment variable that holds the address of a chat's webhook."""
        return {_name_of(_webhook(name)): name for name in _WEBHOOK_VARIABLES}[chat]

    def check_secrets(self) -> None:
        where = "In Discord, open the channel's settings, then Integrations and Webhooks, and copy the URL."
        if not read_secret(DISCORD_WEBHOOK):
            names = f"neither {DISCORD_WEBHOOK} nor {DISCORD_WEBHOOK}_FILE"
            raise InputError(f"The config has a discord block, but {names} is set. {where}")
        for name in _WEBHOOK_VARIABLES:
            if (address := read_secret(name)) and not _WEBHOOK.fullmatch(address):
                raise InputError(f"{name} should be like https://discord.com/api/webhooks/ID/TOKEN. {where}")
        if self.admin_chat == self.routes[READERS]:
            raise InputError(
                f"{DISCORD_ADMIN_WEBHOOK} is the readers' webhook. Make another, in a private channel."
            )


def _webhook(variable: str) -> str:
    """A file that cannot be read counts as no address here, and `check_secrets` names it."""
    with suppress(InputError):
        return read_secret(variable) or ""
    return ""


def _name_of(webhook: str) -> str:
    """Names a webhook without giving it away, and alike whichever of Discord's hosts it is on."""
    return f"webhook {fingerprint(webhook.rpartition('webhooks/')[2].rstrip('/'), 4)}"
