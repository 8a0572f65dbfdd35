"""The settings of each chat platform: which of its chats gets what, and the secrets that it needs."""

import re
from abc import abstractmethod
from contextlib import suppress
from typing import Annotated, ClassVar, NamedTuple

from pydantic import AfterValidator, BeforeValidator

from pitchcast.config.secrets import DISCORD_ADMIN_WEBHOOK, DISCORD_WEBHOOK, TELEGRAM_TOKEN, read_secret
from pitchcast.domain.errors import InputError
from pitchcast.domain.frozen import Frozen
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
    def main_chat(self) -> str: ...

    @property
    @abstractmethod
    def admin_chat(self) -> str | None: ...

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
    def own_chats(self) -> dict[str, str | None]:
        """By key, these competitions have a chat of their own, or None if they are kept to the site."""
        return {}

    @property
    def listens(self) -> bool:
        """Says whether the service answers commands on this platform."""
        return False

    @property
    def name(self) -> str:
        return self.key.title()

    def chat_of(self, competition: str) -> str | None:
        return self.own_chats.get(competition, self.main_chat)

    @property
    def lanes(self) -> dict[str, str]:
        """Lists each chat that is sent to, by a name that the main two keep when their ids change."""
        own = {chat: chat for chat in self.own_chats.values() if chat and chat != self.main_chat}
        chats = {"channel": self.main_chat, "admin": self.admin_chat, **own}
        return {f"{self.key}/{lane}": chat for lane, chat in chats.items() if chat}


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
    def main_chat(self) -> str:
        return self.chat_id

    @property
    def admin_chat(self) -> str | None:
        return self.admin_chat_id

    @property
    def own_chats(self) -> dict[str, str | None]:
        return self.chats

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


class Webhook(NamedTuple):
    variable: str
    address: str  # empty if the variable is not set

    @property
    def chat(self) -> str:
        """Names the webhook without giving it away, and alike whichever of Discord's hosts it is on."""
        return f"webhook {fingerprint(self.address.rpartition('webhooks/')[2].rstrip('/'), 4)}"


class DiscordSettings(PlatformSettings):
    key = "discord"
    ADMIN_SETTING = DISCORD_ADMIN_WEBHOOK

    @property
    def webhooks(self) -> dict[str, Webhook]:
        return {webhook.chat: webhook for webhook in self._both() if webhook.address}

    @property
    def main_chat(self) -> str:
        return self._both()[0].chat

    @property
    def admin_chat(self) -> str | None:
        admin = self._both()[1]
        return admin.chat if admin.address else None

    @property
    def is_stand_in(self) -> bool:
        addresses = [webhook.address for webhook in self._both() if webhook.address]
        return bool(addresses) and all(re.match(_LOOPBACK, address) for address in addresses)

    def check_secrets(self) -> None:
        where = "In Discord, open the channel's settings, then Integrations and Webhooks, and copy the URL."
        readers, admin = (Webhook(name, read_secret(name) or "") for name in _WEBHOOK_VARIABLES)
        if not readers.address:
            names = f"neither {DISCORD_WEBHOOK} nor {DISCORD_WEBHOOK}_FILE"
            raise InputError(f"The config has a discord block, but {names} is set. {where}")
        for variable, address in (readers, admin):
            if address and not _WEBHOOK.fullmatch(address):
                raise InputError(
                    f"{variable} should be like https://discord.com/api/webhooks/ID/TOKEN. {where}"
                )
        if admin.chat == readers.chat:
            raise InputError(f"{admin.variable} is the readers' webhook. Make another, in a private channel.")

    def _both(self) -> list[Webhook]:
        """A file that cannot be read counts as no address here, and `check_secrets` names it."""
        addresses = dict.fromkeys(_WEBHOOK_VARIABLES, "")
        for name in addresses:
            with suppress(InputError):
                addresses[name] = read_secret(name) or ""
        return [Webhook(*each) for each in addresses.items()]
