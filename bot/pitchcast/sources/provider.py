"""What a provider's module declares as its `PROVIDER`, the agenda that it is given, and its files."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from pitchcast.domain.competition import Competition
from pitchcast.domain.match import Match, Status
from pitchcast.domain.rounds import Round
from pitchcast.domain.seasons import season_name
from pitchcast.domain.source import SEASONS_SEEN, Feed, Source
from pitchcast.sources.http.address import TWICE_A_DAY, USUAL_FIRST_MONTH, Address, ApiKey, Cadence, Meter
from pitchcast.sources.reading import FileReading
from pitchcast.sources.tables.table import TextTable

_FIXTURES_APPEAR = timedelta(days=60)  # before a season's first month
_UNDER_WAY = timedelta(days=120)  # after its start, every league has played
_MAY_YET_CHANGE = timedelta(hours=6)  # feeds correct a score for some hours
_MAY_YET_ARRIVE = timedelta(days=7)


class Season(NamedTuple):
    year: int  # the one it starts in
    name: str
    ends: datetime
    current: bool
    optional: bool  # past, or too young to be sure of a file

    def address(self, url: str, polling: Cadence, code: str | None = None) -> Address:
        """Describes this season's file, which is polled only while the season is the current one."""
        schedule = polling if self.current else Cadence()
        return Address(url, schedule, code, self.name, final_after=self.ends, optional=self.optional)


@dataclass(frozen=True)
class Agenda:
    competition: Competition
    now: datetime
    matches: Sequence[Match] = ()  # of the record's latest seasons
    rounds: Callable[[], Iterable[Round]] = tuple  # those lately announced

    @cached_property
    def recent(self) -> dict[Match, datetime]:
        """Maps the last week's matches that were not called off to the time when each should have ended."""
        first, last = (self.now - _MAY_YET_ARRIVE).date(), self.now.date() + timedelta(days=1)
        near = (m for m in self.matches if m.day and first <= m.day <= last and (m.decided or m.awaited))
        return {match: match.ends for match in near if match.ends and match.ends <= self.now}

    def polling(self, interval: timedelta, otherwise: timedelta = TWICE_A_DAY) -> Cadence:
        """Schedules a fetch at this interval while a result may come or change, and less often otherwise."""
        hoping = any(m.awaited or self.now - ends < _MAY_YET_CHANGE for m, ends in self.recent.items())
        return Cadence(interval if hoping else otherwise)

    def last_whistles(self, awaited: Iterable[Match]) -> tuple[set[datetime], set[datetime]]:
        """Returns the times when these matches' rounds end, and the times when their match days end."""
        rounds, days = set[datetime](), set[datetime]()
        for match in awaited:
            held = next((round_.holds for round_ in self.rounds() if round_.holds(match)), None)
            on = [m for m in self.matches if m.season == match.season and m.status is not Status.POSTPONED]
            day_ends = max(m.ends for m in on if m.day == match.day and m.ends)
            rounds.add(max((m.ends for m in on if held and held(m) and m.ends), default=day_ends))
            days.add(day_ends)
        return rounds, days

    def seasons(self, first_month: int | None = None, *, coming: bool = True) -> list[Season]:
        """Lists the seasons to fetch, newest first. While the current one is young, one more is fetched."""
        month, now = first_month or self.competition.season_starts or USUAL_FIRST_MONTH, self.now

        def start(year: int) -> datetime:
            return datetime(year, month, 1, tzinfo=UTC)

        current = now.year - (now < start(now.year))
        young = now < start(current) + _UNDER_WAY
        newest = current + (coming and now >= start(current + 1) - _FIXTURES_APPEAR)
        return [
            Season(
                year,
                season_name(year, crosses_new_year=month != 1),
                start(year + 1),
                current=year == current,
                optional=year != current or young,
            )
            for year in range(newest, current - SEASONS_SEEN - young, -1)
        ]


def after(moments: Iterable[datetime], minutes: Sequence[int]) -> list[datetime]:
    return [moment + timedelta(minutes=later) for moment in moments for later in minutes]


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

    def joined(self, others: Iterable["FeedFile"], join: Callable[[list[Feed]], list[Feed]]) -> "FeedFile":
        """Makes one document of this reply and those that add to its matches."""
        parts = [self, *others]
        return replace(
            self,
            digest="".join(part.digest for part in parts),
            feeds=lambda: join([feed for part in parts for feed in part.feeds()]),
            error=next((part.error for part in parts if part.error), None),
            next_chance=min((part.next_chance for part in parts if part.next_chance), default=None),
        )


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


@dataclass(frozen=True)
class Provider:
    credit: Credit
    results_rank: int  # where sources disagree, the lowest is believed; a user's own file has 0
    fixtures_rank: int
    documents: Callable[[Source, Agenda, Fetch], Iterable[FeedFile]]
    read_bytes: Reader[bytes] | None = None
    read_json: Reader[Any] | None = None
    read_table: Callable[[TextTable], list[Feed] | None] | None = None
    read_text: Reader[str] | None = None  # text that is neither JSON nor a table
    link_to: Callable[[str], str] = str  # gives the address of one of its articles
    open_terms: bool = False  # they allow publishing
    key: ApiKey | None = None
    per_minute: int | None = None  # requests, across all competitions
    per_minute_with_contact: int | None = None  # for an operator who says how to reach them
    meter: Meter | None = None
    hours_late: int | None = None  # with results, at worst; None when it has none
    reach: timedelta | None = None  # how long it lists a result, if not for good
    marks_extra_time: bool = True
