"""What a provider's module declares as its `PROVIDER`, and the files that a source hands on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple, TypeVar

from pitchcast.domain.source import Feed, Source
from pitchcast.sources.agenda import Agenda
from pitchcast.sources.http.address import Address, ApiKey, Meter
from pitchcast.sources.reading import FileReading
from pitchcast.sources.tables.table import TextTable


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


Content = TypeVar("Content")
Reader = Callable[[Content, FileReading], list[Feed] | None]  # None for another's format
Fetch = Callable[[Address], FeedFile]


class Credit(NamedTuple):
    name: str
    link: str  # empty when the provider has no one address
    line: str
    terms: str
    lateness: str
    links: tuple[tuple[str, str], ...] = ()  # that the terms ask for: each one's text and address


class Companions(NamedTuple):
    """Companions are further replies that add to the matches of one of a provider's addresses."""

    fetch: Callable[[Address, FeedFile, Agenda, Fetch], Iterable[FeedFile]]
    join: Callable[[list[Feed]], list[Feed]]  # given the feeds of all, in that order
    file_name: str = ""  # of one that is looked for beside a saved file


@dataclass(frozen=True)
class Provider:
    credit: Credit
    results_rank: int  # where sources disagree, the lowest is believed; a user's own file has 0
    fixtures_rank: int
    addresses: Callable[[Source, Agenda], list[Address]] = lambda source, agenda: []
    # In place of addresses, where one reply says what else must be fetched.
    documents: Callable[[Source, Agenda, Fetch], Iterable[FeedFile]] | None = None
    read_bytes: Reader[bytes] | None = None
    read_json: Reader[Any] | None = None
    read_table: Callable[[TextTable], list[Feed] | None] | None = None
    read_text: Reader[str] | None = None  # text that is neither JSON nor a table
    link_to: Callable[[str], str] = str  # gives the address of one of its articles
    companions: Companions | None = None
    open_terms: bool = False  # they allow publishing
    key: ApiKey | None = None
    per_minute: int | None = None  # requests, across all competitions
    per_minute_with_contact: int | None = None  # for an operator who says how to reach them
    meter: Meter | None = None
    hours_late: int | None = None  # with results, at worst; None when it has none
    reach: timedelta | None = None  # how long it lists a result, if not for good
    marks_extra_time: bool = True
