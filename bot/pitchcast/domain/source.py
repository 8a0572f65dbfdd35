"""A source says where a competition's matches come from, and a feed is what one file or reply holds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import Literal, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import field_validator, model_validator

from pitchcast.domain.frozen import Frozen
from pitchcast.domain.match import Match

SEASONS_SEEN = 5  # fetched on a first run, and enough for a model that has odds

# A provider is one line here, and the module of the same name in `sources/providers`.
SourceType = Literal[
    "file",
    "url",
    "football-data-co-uk",
    "openfootball",
    "football-data-org",
    "openligadb",
    "icalendar",
    "international-results",
    "the-odds-api",
    "api-football",
    "wikipedia",
]
DateOrder = Literal["day-first", "month-first", "year-first"]


class FileLayout(Frozen):
    """A layout is what a user declares about a file, in place of what would be worked out from it."""

    code: str | None = None  # how the file or the provider names the competition
    columns: dict[str, str] = {}  # the heading of each, such as {"home": "Host"}
    values: dict[str, dict[str, str]] = {}  # what a column's values mean: {"Played": {"no": "scheduled"}}
    ignore: tuple[str, ...] = ()  # the headings of columns that do not matter
    dates: DateOrder | None = None
    skip_bad_rows: bool = False


class Source(FileLayout):
    type: SourceType
    path: Path | None = None  # any type is read from this file if it is given
    url: str | None = None
    base_url: str | None = None
    rolling: bool = False  # it only ever lists some days, so a row that rolls out of it is not taken back
    prices: bool = True  # False leaves out its bookmakers' odds

    @field_validator("url", "base_url")
    @classmethod
    def _is_web_address(cls, address: str | None) -> str | None:
        if address is None:
            return None
        address = address.strip().replace("webcal://", "https://", 1)
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("must be an address that starts with https:// or http://")
        return address

    @model_validator(mode="after")
    def _says_where(self) -> Self:
        if self.type == "file" and self.path is None:
            raise ValueError("a file source needs a path")
        if self.type == "url" and self.url is None:
            raise ValueError("a url source needs a url")
        return self


class TableLine(NamedTuple):
    """This is a club's line in a provider's own table."""

    season: str
    club: str
    played: int
    wins: int
    draws: int
    scored: int
    conceded: int
    points: int | None = None  # None where the provider gives its adjustments instead


class Adjustment(NamedTuple):
    """A provider's table adds these points to a club's total. A deduction is negative."""

    season: str
    club: str
    points: int
    known_by: date | None = None  # the day on which it was first seen


class Change(NamedTuple):
    """A change is an edit to an article that has not yet stood for long enough to count."""

    key: str  # "home|away|meeting" for a match, "table|club" for a line, "points|club" for an adjustment
    value: str  # what it now says; empty if it was removed
    since: datetime
    absent_at: datetime  # the last look that lacked it


@dataclass(frozen=True)
class Feed:
    """A feed is one provider's matches for one competition. A file may give several feeds."""

    provider: str  # its source type, or "own" for a user's table
    origin: str  # the file or address, for messages
    matches: tuple[Match, ...]  # a kick-off without a time zone is naive until the competition is known
    code: str = ""  # the provider's name for it: E0, Norway/Eliteserien, PL, bl1, English Premier League
    warnings: tuple[str, ...] = ()
    cut_short: bool = False  # the file stops mid-row; the matches before that are sound
    rolling: bool = False  # it only ever lists some days, and so is silent about the rest
    whole_between: tuple[datetime, datetime] | None = None  # it lists every match that began then
    details: tuple[Match, ...] = ()  # prices or statistics, for another reply's matches of these source ids
    details_roll: bool = False  # its prices and statistics are only ever given for some days
    standings: tuple[TableLine, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()  # to apply, where `standings` are only to compare with
    waiting: tuple[Change, ...] = ()
    articles: tuple[str, ...] = ()  # the titles of the pages that it was read from, each of which is credited
    left_out: tuple[str, ...] = ()  # parts of its file that are no fault, such as "the column Referee"

    def renamed(self, names: Mapping[str, str]) -> "Feed":
        """Returns the feed with its clubs under other names, wherever it names them."""

        def name(club: str) -> str:
            return names.get(club, club)

        return replace(
            self,
            matches=tuple(match.renamed(names) for match in self.matches),
            standings=tuple(line._replace(club=name(line.club)) for line in self.standings),
            adjustments=tuple(each._replace(club=name(each.club)) for each in self.adjustments),
            waiting=tuple(c._replace(key="|".join(map(name, c.key.split("|")))) for c in self.waiting),
        )

    def without_prices(self) -> "Feed":
        matches, details = (
            tuple(m._replace(odds=None) for m in each) for each in (self.matches, self.details)
        )
        return replace(self, matches=matches, details=details)
