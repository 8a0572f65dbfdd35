"""What one file or reply holds, in its provider's own spelling."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import NamedTuple

from pitchcast.domain.match import Match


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

    key: str  # names the match, the line of the table or the adjustment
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

    def without_prices(self) -> "Feed":
        matches, details = (
            tuple(m._replace(odds=None) for m in each) for each in (self.matches, self.details)
        )
        return replace(self, matches=matches, details=details)
