"""Defines posts and alerts on their way to a chat.

A platform is a service such as Telegram or Discord, and a chat is one place on it. Each platform has its own
copy of a post, which is carried by one or more messages.
"""

import html
import re
from datetime import datetime
from enum import StrEnum
from typing import Literal, NamedTuple

Kind = Literal["preview", "review", "opening", "closing", "week", "alert"]  # a season opens and closes
CLAIMS = "settled"  # the key, among a post's scores, of what each of its versions called settled
LOOKING_AHEAD = ("preview", "opening")  # these kinds are of no use after kick-off
Scores = dict[str, list[str]]  # by match: each scoreline that has been posted, or "" for none
READERS, ADMIN = "", ":admin"  # as audiences, beside the keys of competitions that have their own
RESTORED = "the store was restored from a copy that does not know"  # as the reason for a doubt
TAG = re.compile(r"<(/?)([a-z][a-z-]*)[^>]*>")


def plain_text(markup: str) -> str:
    return html.unescape(TAG.sub("", markup))


def with_links_spelt_out(markup: str) -> str:
    """Returns plain text in which each link's address follows its words."""
    return plain_text(re.sub(r'<a href="([^"]*)">(.*?)</a>', r"\2: \1", markup))


class State(StrEnum):
    """A message's states are listed in the order in which they call for the operator's attention."""

    UNKNOWN = "unknown"  # it may have arrived, so only the operator can have it sent again
    FAILED = "failed"  # the platform refused it for what it is
    HELD = "held"  # for approval
    EXPIRED = "expired"
    SENDING = "sending"  # on disk before the request leaves; after a crash it becomes UNKNOWN
    WAITING = "waiting"
    SENT = "sent"
    DROPPED = "dropped"

    @property
    def may_have_arrived(self) -> bool:
        return self in (State.UNKNOWN, State.SENDING, State.SENT)


class Draft(NamedTuple):
    """A draft is one platform's copy of a post, already split into that platform's messages."""

    platform: str
    key: str  # the same for every revision of one post, on every platform
    kind: Kind
    title: str
    parts: list[str]  # in the templates' subset of HTML, one message each
    expires_at: datetime
    picture: bytes | None = None  # the first part is its caption
    scores: Scores = {}
    competition: str = ""  # whose chat it goes to; empty for alerts and the main chat's weekly post


class Message(NamedTuple):
    post: int
    part: int
    platform: str
    key: str
    kind: Kind
    title: str
    html: str
    picture: bytes | None
    state: State
    outdated: bool  # its text has changed since it was sent
    chat: str | None
    message_id: int | None
    reason: str
    expires_at: datetime
    competition: str
    tries: int  # how often it has been on its way
    captioned: bool = False  # it is a picture's caption, whether or not the picture is still kept

    @property
    def is_alert(self) -> bool:
        return self.kind == "alert"

    @property
    def audience(self) -> str:
        return ADMIN if self.is_alert else self.competition

    @property
    def looks_ahead(self) -> bool:
        return self.kind in LOOKING_AHEAD

    @property
    def label(self) -> str:
        """Names the message to the operator."""
        part = f", part {self.part + 1}" if self.part else ""
        return f"Post {self.post}{part}, {self.title}"

    @property
    def caveat(self) -> str:
        """Ends a sentence that calls the message unsent, if a lost copy of the store may have sent it."""
        return ", unless it went out before the restore" if self.reason == RESTORED else ""


class Pause(NamedTuple):
    """A pause is a break in sending to one chat, after its platform has failed or has said to wait."""

    failures: int  # in a row
    retry_at: datetime
    binding: bool  # nothing may be tried before `retry_at`, not even by a new cycle
    trouble: str  # what to tell the operator; empty while it may pass by itself
