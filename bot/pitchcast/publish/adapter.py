"""What a chat platform must provide: sending and editing a message, and saying how a failure left it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import timedelta
from importlib import import_module
from typing import ClassVar

from pitchcast.config.load import Config
from pitchcast.config.platforms import PlatformSettings
from pitchcast.config.secrets import redact
from pitchcast.domain.errors import PitchcastError


class ChatError(PitchcastError):
    """A failed request. Unless it is a `NotSent`, the message may have arrived.

    `reason` is a few words for the middle of a sentence, and `advice` is whole sentences for the operator.
    With `wait`, nothing is sent to the chat for that long.
    """

    def __init__(self, reason: str, advice: str, wait: timedelta | None = None) -> None:
        super().__init__(redact(advice))
        self.reason, self.wait = redact(reason), wait


class NotSent(ChatError):
    """The message surely did not arrive, and another try may well work."""


class MessageRefused(NotSent):
    """The platform refuses this message for what it is, and would take others."""


class ChatClosed(NotSent):
    """Nothing reaches the chat until the operator acts."""


class ChatMoved(NotSent):
    """The chat has a new id, which is given as the `reason`."""


class Adapter(ABC):
    """One chat platform. Messages are handed to it in the templates' subset of HTML."""

    RATES: ClassVar[Sequence[tuple[int, timedelta]]]  # at most so many messages to one chat in so long

    def __init__(self, settings: PlatformSettings) -> None:
        self.settings = settings

    @staticmethod
    @abstractmethod
    def fits(html: str, captioned: bool) -> bool:
        """Says whether one message can hold the text, with a picture if `captioned`."""

    @abstractmethod
    def connect(self) -> AbstractContextManager[object]:
        """Opens the connection that `send`, `edit` and `check` use."""

    @abstractmethod
    def send(self, chat: str, html: str, picture: bytes | None = None, silent: bool = False) -> int:
        """Posts a message and returns its id. It never repeats a request that may have arrived."""

    @abstractmethod
    def edit(self, chat: str, message_id: int, html: str, picture: bytes | None, captioned: bool) -> None:
        """Replaces a message's text. A `captioned` message keeps its picture unless a new one is given."""

    @abstractmethod
    def check(self, chat: str) -> str:
        """Returns a sentence if the chat can be posted to, and raises otherwise. It posts nothing."""

    @staticmethod
    @abstractmethod
    def linked_message(link: str, chat: str) -> int:
        """Returns the id in a link that the operator has copied from a message in the chat."""

    async def listen(self, config: Config, status: Callable[[], str]) -> None:
        """Answers commands until it is cancelled. It is called only if the settings say `listens`."""
        raise NotImplementedError


def adapter_for(platform: PlatformSettings) -> Adapter:
    return adapter_class(platform.key)(platform)


def adapter_class(key: str) -> type[Adapter]:
    """Finds the class by the platform's key in the config. It is imported late, since clients load slowly."""
    found: type[Adapter] = getattr(import_module(f"pitchcast.publish.{key}"), key.title())
    return found
