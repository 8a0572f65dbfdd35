"""A competition is a preset, with whatever the operator has overridden."""

import re
from datetime import date
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from pitchcast.domain.frozen import Frozen
from pitchcast.domain.match import Score
from pitchcast.domain.models import Kind, ModelChoice
from pitchcast.domain.rules import RuleBook, Ruling
from pitchcast.domain.source import Source

CorrectedStatus = Literal["finished", "awarded", "double_forfeit", "postponed", "abandoned", "cancelled"]
Month = Annotated[int, Field(ge=1, le=12)]


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone; use a name such as Europe/Oslo") from None
    return name


TimeZoneName = Annotated[str, AfterValidator(_known_zone)]


class Sampling(Frozen):
    """The operator may set the counts per chain for the first attempt. They default to the model's own."""

    warmup: int | None = Field(default=None, ge=0, le=100_000)
    draws: int | None = Field(default=None, ge=10, le=10_000)
    time_limit: float = Field(default=300, gt=0, le=86_400)  # seconds, for all attempts together


def _score(written: object) -> object:
    if isinstance(written, list | tuple):
        return written
    if found := re.fullmatch(r"(\d\d?)\s*[-–:]\s*(\d\d?)", str(written).strip()):
        return Score(int(found[1]), int(found[2]))
    raise ValueError(f'{written!r} is not a score; write it like "2-0"')


class Correction(Frozen):
    """The operator's correction of one match outranks every source."""

    home: str
    away: str
    date: date
    score: Annotated[Score, BeforeValidator(_score)] | None = None
    status: CorrectedStatus | None = None
    extra_time: Annotated[Score, BeforeValidator(_score)] | None = None  # the whole score after 120 minutes
    shootout: Annotated[Score, BeforeValidator(_score)] | None = None
    match: str = ""  # its id, by which it is found even if its date changes

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if not (self.score or self.status):
            raise ValueError("a correction needs a `score` or a `status`")
        if self.score and self.status not in (None, "finished", "awarded"):
            raise ValueError(f"a match that is {self.status} has no `score`")
        return self


class Withdrawal(Ruling):
    matches: Literal["struck", "awarded"]  # all of them are struck out, or those that remain are awarded
    score: Annotated[Score, BeforeValidator(_score)] = Score(3, 0)  # of an awarded match


class Competition(Frozen):
    key: str  # safe in a file name; names the competition in the store and on the site
    name: str
    kind: Kind = "league"
    model: ModelChoice | None = None  # None: the default for its kind
    division: str = ""  # which known competition this is; a file that names another is refused
    country: str = ""
    tier: int = 1  # 2 for a country's second division, and for a continent's second cup
    national: bool = False  # of national teams
    timezone: TimeZoneName = "UTC"  # of kick-off times that a file gives without one
    season_starts: Month | None = None  # the month; 1 when a season is a calendar year
    calendar_changes: date | None = None  # from this day on, seasons open in its month instead
    sources: tuple[Source, ...] = ()
    aliases: dict[str, tuple[str, ...]] = {}  # the name shown, and its other spellings
    translations: dict[str, str] = {}  # what national teams are called in the config's language
    rules: RuleBook = RuleBook()
    corrections: tuple[Correction, ...] = ()
    withdrawals: tuple[Withdrawal, ...] = ()
    ratings_from: tuple[str | dict[str, Any], ...] = ()  # competitions that a cup brings in, as in the config
    sampling: Sampling = Sampling()

    def withdrawn(self, season: str, today: date) -> list[Withdrawal]:
        return [each for each in self.withdrawals if each.counts_in(season) and each.date <= today]
