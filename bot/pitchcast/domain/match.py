"""Defines a match, what may be known about it at a given time, and what its prices say."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from operator import mul
from typing import Any, Literal, NamedTuple

MATCH_LENGTH = timedelta(hours=2)
MARKET_COLUMNS = ("market_home", "market_draw", "market_away", "market_over_2_5")

_NEWTON_STEPS = 50
_TOLERANCE = 1e-12


class Status(StrEnum):
    SCHEDULED = "scheduled"
    LIVE = "live"
    FINISHED = "finished"
    POSTPONED = "postponed"
    ABANDONED = "abandoned"
    CANCELLED = "cancelled"
    AWARDED = "awarded"


class Phase(StrEnum):
    """A phase is the part of a competition's format that a match belongs to."""

    UNASSIGNED = ""  # it is not in the record yet
    QUALIFYING = "qualifying"
    TABLE = "table"  # a league's table, or a cup's groups or league phase
    SPLIT = "split"
    KNOCKOUT = "knockout"
    UNPLACED = "unplaced"  # the tables have no room for it, and nothing says that it is a knockout tie


class Score(NamedTuple):
    home: int
    away: int

    def __str__(self) -> str:
        return f"{self.home}-{self.away}"

    @property
    def outcome(self) -> int:
        """The outcome is 0 for a home win, 1 for a draw and 2 for an away win."""
        return 0 if self.home > self.away else 1 if self.home == self.away else 2


class Pair(NamedTuple):
    home: float
    away: float


class Odds(NamedTuple):
    """These are decimal prices with the margin still in. `over` and `under` are for 2.5 goals."""

    home: float
    draw: float
    away: float
    over: float | None = None
    under: float | None = None
    closing: bool = True
    market_average: bool = True


class Match(NamedTuple):
    """A match is stored as an array of its fields, so a new field goes last."""

    home: str
    away: str
    day: date | None = None  # None only in a cup file that gives just the playing order
    kickoff: datetime | None = None  # UTC; None when only the day is known
    season: str = ""  # "2022" or "2022-23"; empty until known
    status: Status = Status.SCHEDULED
    score: Score | None = None  # after 90 minutes; set only when finished or awarded
    extra_time: Score | None = None  # the whole score after 120 minutes
    shootout: Score | None = None
    round: str = ""  # as the feed names it; in the record, as pitchcast or the format does
    neutral: bool = False
    playoff: bool = False  # listed with a league, but not one of its matches
    meeting: int = 1  # counts up when the same host and visitor meet again in a season
    shots: Pair | None = None
    shots_on_target: Pair | None = None
    xg: Pair | None = None
    odds: Odds | None = None
    source_id: str = ""
    id: str = ""  # given by the merge, like the next two; read it as `key`
    home_id: str = ""
    away_id: str = ""
    stage: str = ""  # as the feed words it; empty for the regular season
    group: str = ""
    home_country: str = ""  # a FIFA code, where the feed gives one with the name
    away_country: str = ""
    # Of a level match, when no shoot-out score says so. "neither" is a double forfeit, awarded as 0-0.
    winner: Literal["", "home", "away", "neither"] = ""
    tournament: str = ""  # in a feed of all international matches
    extra: tuple[tuple[str, float | str], ...] = ()  # the other columns of a user's table, by heading
    # Set where no source dates a result. `day` is then only the day by which it had been played.
    played_between: tuple[datetime, datetime] | None = None
    # The record assigns these once, in `record/structure`.
    phase: Phase = Phase.UNASSIGNED
    round_number: int = 0  # 0 if its round has none
    tie: int = 0  # shared by the matches of one knockout tie in a season; 0 outside the bracket
    leg: int = 0  # its number within its tie, so a replay is leg 2 of 1
    legs: int = 0  # 2 for a tie at home and away, and 3 for a best of three
    ground: str = ""

    @property
    def in_table(self) -> bool:
        """A match in a table is played for points, and so ends after 90 minutes."""
        return self.phase in (Phase.UNASSIGNED, Phase.TABLE, Phase.SPLIT)

    @property
    def key(self) -> str:
        """The key is the match's id in its competition, which outlasts a new date, ground or club name."""
        return self.id or self.fresh_key

    @property
    def fresh_key(self) -> str:
        """This is the id that the match would get if it were first seen today."""
        return f"{self.season}|{self.home}|{self.away}|{self.meeting}"

    @property
    def pairing(self) -> tuple[str, str]:
        return self.home, self.away

    @property
    def played(self) -> bool:
        """A played match was decided on the pitch, so a model may learn from it."""
        return self.status is Status.FINISHED

    @property
    def decided(self) -> bool:
        """A decided match was played or awarded, so it counts in the table."""
        return self.score is not None

    @property
    def pending(self) -> bool:
        """A pending match is still to be played. A walkover is not, even while nobody says who won it."""
        return self.score is None and self.status not in (Status.CANCELLED, Status.AWARDED)

    @property
    def undecided(self) -> bool:
        """An undecided match is still to be played, or is a walkover with no known winner."""
        return self.score is None and self.status is not Status.CANCELLED

    @property
    def awaited(self) -> bool:
        """An awaited match has not been called off, so a result should follow."""
        return self.status in (Status.SCHEDULED, Status.LIVE)

    @property
    def result(self) -> tuple[Status, Score | None, Score | None, Score | None]:
        return self.status, self.score, self.extra_time, self.shootout

    @property
    def when(self) -> datetime | date | None:
        """This is the kick-off or else the day, to show to readers, or None if no source gives either."""
        return None if self.played_between else self.kickoff or self.day

    @property
    def starts(self) -> datetime | None:
        """A match starts at its kick-off, or else at the earliest possible time, such as 00:00 UTC."""
        if self.played_between:
            return self.played_between[0]
        return self.kickoff or (datetime.combine(self.day, time.min, UTC) if self.day else None)

    @property
    def ends(self) -> datetime | None:
        """A result may be used from this time: two hours after kick-off, or else the next day."""
        if self.played_between:
            return self.played_between[1]
        starts = self.starts
        return starts and starts + (MATCH_LENGTH if self.kickoff else timedelta(days=1))

    def ended_by(self, moment: datetime) -> bool:
        """Tells whether it should be over by then. One without a date is taken to be."""
        return (self.ends or moment) <= moment

    def came_before(self, moment: datetime) -> bool:
        """Tells whether it has no date and was already known by then, so that it is of no known round."""
        return bool(self.played_between and self.played_between[1] <= moment)

    def turned(self) -> "Match":
        """Returns the same match with the other club named first."""
        pairs = ("score", "extra_time", "shootout", "shots", "shots_on_target", "xg")
        fields: dict[str, Any] = {
            name: pair._make(pair[::-1]) for name in pairs if (pair := getattr(self, name))
        }
        for end in ("", "_id", "_country"):
            fields |= {f"home{end}": getattr(self, f"away{end}"), f"away{end}": getattr(self, f"home{end}")}
        odds = self.odds and self.odds._replace(home=self.odds.away, away=self.odds.home)
        fields["winner"] = {"home": "away", "away": "home"}.get(self.winner, self.winner)
        return self._replace(odds=odds, **fields)

    def renamed(self, names: Mapping[str, str]) -> "Match":
        return self._replace(home=names.get(self.home, self.home), away=names.get(self.away, self.away))

    def forfeited(self, forfeits: Mapping[str, Score]) -> "Match | None":
        """Awards an undecided match against a withdrawn club. `forfeits` has such clubs' scores at home."""
        if not self.undecided or forfeits.keys().isdisjoint(self.pairing):
            return None
        score = forfeits.get(self.home) or Score(*forfeits[self.away][::-1])
        return self._replace(status=Status.AWARDED, score=score)

    def as_fixture(self) -> "Match":
        """Returns the match without anything that playing it revealed."""
        called_off = self.status is Status.POSTPONED or not (self.pending or self.decided)
        status = self.status if called_off else Status.SCHEDULED
        unplayed = self._replace(status=status, score=None, extra_time=None, shootout=None, winner="")
        return unplayed.without_statistics()

    def without_statistics(self) -> "Match":
        return self._replace(shots=None, shots_on_target=None, xg=None, odds=None, source_id="")


def clubs_of(matches: Iterable[Match]) -> set[str]:
    return {club for match in matches for club in (match.home, match.away)}


def last_end(matches: Iterable[Match]) -> datetime | None:
    """Returns the time by which all the matches that have a result had ended."""
    return max((match.ends for match in matches if match.decided and match.ends), default=None)


def matches_of(club: str, matches: Iterable[Match]) -> list[Match]:
    """Returns a club's matches, each turned so that the club is named first."""
    return [match if match.home == club else match.turned() for match in matches if club in match.pairing]


def club_ids(matches: Iterable[Match]) -> dict[str, str]:
    """Maps the name of each club in these matches to its id."""
    return {name: id_ for m in matches for name, id_ in ((m.home, m.home_id), (m.away, m.away_id))}


def visible_at(matches: Iterable[Match], now: datetime) -> list[Match]:
    """Returns the matches as they could be known at `now`. One without a result carries no prices."""
    return [match if match.decided and match.ended_by(now) else match.as_fixture() for match in matches]


def rescored(before: Iterable[Match], after: Iterable[Match]) -> bool:
    """Says whether any result that was known has since become another."""
    known = {match.key: match for match in before if match.decided}
    pairs = ((known[match.key], match) for match in after if match.key in known)
    return any((old.turned() if old.home == new.away else old).result != new.result for old, new in pairs)


def without_margin(prices: Sequence[float]) -> list[float]:
    """Removes the margin by the power method, which raises each 1 / price to the power that sums to one.

    It takes most of the margin from the long shots, which is where bookmakers put it.
    """
    logs = [-math.log(price) for price in prices]
    power = 1.0
    for _ in range(_NEWTON_STEPS):
        chances = [math.exp(power * log) for log in logs]
        total = sum(chances)
        if abs(total - 1) < _TOLERANCE:
            break
        power -= (total - 1) / sum(map(mul, chances, logs))
    return [chance / total for chance in chances]


def fair_chances(odds: Odds) -> tuple[float, float, float]:
    """Returns the market's chances of a home win, a draw and an away win."""
    home, draw, away = without_margin(odds[:3])
    return home, draw, away


def closing_chances(odds: Odds | None) -> tuple[float, float, float] | None:
    """Returns the market's average chances at kick-off, which are the yardstick for forecasts."""
    return fair_chances(odds) if odds and odds.closing and odds.market_average else None


def market_chances(odds: Odds | None) -> dict[str, float]:
    """Returns the market's chances by the names of their columns, with NaN where there is no price."""
    results = fair_chances(odds) if odds else [math.nan] * 3
    over = without_margin((odds.over, odds.under))[0] if odds and odds.over and odds.under else math.nan
    return dict(zip(MARKET_COLUMNS, (*results, over), strict=True))
