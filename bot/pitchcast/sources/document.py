"""One file or address of a source, as it stands now."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from pitchcast.domain.source import Feed


class Look(NamedTuple):
    """When a page that anyone may edit was looked at, from which follows what in it can be trusted."""

    at: datetime
    before: datetime | None  # the look before this one
    edited_at: datetime
    earlier: Callable[[datetime], list[Feed]]  # fetches the page as it stood at a time


@dataclass(frozen=True)
class FeedFile:
    name: str  # the same from one cycle to the next
    digest: str  # of its bytes; empty when there is no copy to read
    feeds: Callable[[], list[Feed]]  # parses when called, so an unchanged document costs nothing
    error: str | None = None  # why the source is failing now; an earlier copy may still be on offer
    season: str = ""  # as its address implies
    next_chance: datetime | None = None  # to download it, where downloads are rationed
    body: Callable[[], bytes] = bytes
    fetched_at: datetime | None = None
    fetched_before: datetime | None = None
    look: Look | None = None
    changed: bool = False  # by this very fetch
    missing: bool = False  # the provider does not carry this season, although it is under way


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
