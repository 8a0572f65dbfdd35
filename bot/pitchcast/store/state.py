"""Holds what the data folder remembers from one cycle to the next, besides results, forecasts and posts."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Literal, NamedTuple

from pydantic import BaseModel

from pitchcast.config.settings import Settings
from pitchcast.domain.competition import Correction
from pitchcast.domain.post import Pause
from pitchcast.store.database import Database, transaction


class Settled(NamedTuple):
    """While the stamp stays the same, a cycle between these times has nothing to do for a competition."""

    stamp: str
    since: datetime
    until: datetime
    providers: tuple[str, ...]  # to credit
    pool: int = 0  # the id of the ratings that it rests on


class FolderState(BaseModel):
    identity: str  # the site folder's marker and the receipts file carry it
    mode: Literal["live", "rehearsal"] | None = None  # settled by the first cycle
    last_cycle: datetime | None = None
    next_cycle: datetime | None = None
    next_previews: dict[str, datetime | None] = {}  # by competition
    short_notice: set[str] = set()  # competitions whose feeds list only the next few days
    formats: dict[str, tuple[str, str]] = {}  # by competition: its season, and a hash of that season's format
    superseded: set[int] = set()  # Forecasts that called something settled under a format that has changed
    settled: dict[str, Settled] = {}  # by competition
    refused: dict[str, set[str]] = {}  # by a competition's config: the reconstructions that failed the gate
    drawn_in: str = ""  # the site folder, from the data folder
    drawn: str = ""  # the stamp of the site as this store last drew it
    uploaded: str = ""  # the version of the site that the host has whole
    pauses: dict[str, Pause] = {}  # by lane
    has_receipts: bool = False
    restored_at: datetime | None = None  # a post that was due by then may have gone out unrecorded
    moved_chats: dict[str, str] = {}  # a group that becomes a supergroup gets a new id
    typed_results: list[tuple[str, Correction]] = []  # from /result, each with its competition's key
    bot_name: str = ""  # as Telegram last gave it


def load_state(db: Database) -> FolderState:
    return FolderState.model_validate_json(db.execute("SELECT document FROM state").fetchone()[0])


@contextmanager
def changing_state(db: Database) -> Iterator[FolderState]:
    with transaction(db):
        yield (state := load_state(db))
        db.execute("UPDATE state SET document = ?", (state.model_dump_json(),))


def current_chat(db: Database, configured: str) -> str:
    return load_state(db).moved_chats.get(configured, configured)


def bot_to_follow(db: Database, settings: Settings) -> str:
    """Returns the bot's name for the site's links, or nothing if it takes no followers."""
    return load_state(db).bot_name if settings.takes_followers else ""
