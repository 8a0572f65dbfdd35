"""A record holds a competition's clubs and matches once its sources are merged, and knows what it lacks."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property
from typing import Literal, NamedTuple

from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError
from pitchcast.domain.frozen import Frozen
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.rules import Deduction
from pitchcast.domain.text import Spellings, fingerprint, look_up, nearest, words

_COUNTRY_TAG = re.compile(r" \([A-Z]{3}\)$")
_READABLE_ID = re.compile(r"[a-z0-9-]{1,44}")


class Club(NamedTuple):
    id: str  # the same in every competition
    name: str
    country: str = ""  # empty when it is not known, and for a national team
    spellings: tuple[str, ...] = ()  # as the sources write it
    former_names: tuple[str, ...] = ()  # that it has been shown under, oldest first
    aliases: tuple[str, ...] = ()  # all its names in the config or its country's list, if it is in one
    abroad: bool = False  # a source gives its country, as in an international cup
    league_seasons: tuple[str, ...] = ()  # in which this competition is its league

    @property
    def names(self) -> set[str]:
        """These are all the names that the club has today, without its country's code."""
        names = {self.name, *self.spellings, *self.aliases}
        return set(map(untagged, names)) if self.abroad else names


def untagged(name: str) -> str:
    """Removes the country's code from a name such as PSV (NED)."""
    return _COUNTRY_TAG.sub("", name)


def first_id(country: str, name: str) -> str:
    """Returns the id that a new club gets, unless another club has it."""
    text = "-".join(words(f"{country} {name}"))
    return text if _READABLE_ID.fullmatch(text) else fingerprint(f"{country} {name}", 6)


def renamed_nations(clubs: Iterable[Club]) -> dict[str, str]:
    """Maps each name that a national team was once shown under, as in another language, to today's."""
    nations = [club for club in clubs if club.abroad and not club.country]
    today = {club.name for club in nations}
    return {old: club.name for club in nations for old in club.former_names if old not in today}


def current_names(clubs: Mapping[str, Club]) -> dict[str, str]:
    """Maps every name that an older document may have for a club to the club's name today."""
    others = {old: name for name, club in clubs.items() for old in (*club.former_names, *club.spellings)}
    return others | {name: name for name in clubs}


class TimeSpan(NamedTuple):
    first: datetime
    last: datetime


class Coverage(NamedTuple):
    """Coverage is what the sources are known to have listed. By default they list every season whole."""

    # The seasons that rest on a rolling list, each with the spans for which the operator's files vouch.
    partial: Mapping[str, tuple[TimeSpan, ...]] = {}
    watched: tuple[TimeSpan, ...] = ()  # every match that began in these spans was seen in a rolling list
    # By season, how often each pair meets in a fixture list that a source gave in advance, or else 0.
    listed_meetings: Mapping[str, int] = {}
    taken_back: tuple[Match, ...] = ()  # results that their source no longer lists


class MissingMatch(Frozen):
    key: str = ""  # empty if no source has listed the match
    day: date | None = None
    round: str = ""
    home: str  # empty, like `away`, where only a play-off is known and not who plays in it
    away: str


class Wholeness(Frozen):
    """With `holes`, whatever shows a table says what it lacks. With `unknown` there is no table."""

    record: Literal["whole", "holes", "unknown"] = "whole"
    missing: tuple[MissingMatch, ...] = ()  # matches that should have a result by now, and have none
    uncovered: tuple[tuple[date, date], ...] = ()  # first and last days of stretches that no source covers
    short_clubs: tuple[str, ...] = ()  # each lacks a match, against an opponent that is not known
    contradicted: tuple[str, ...] = ()  # clubs whose results differ from a source's own table
    # No preset, config or full fixture list says how often the clubs meet, so nothing is settled.
    format_assumed: bool = False


@dataclass(frozen=True)
class Record:
    competition: Competition
    matches: tuple[Match, ...]  # one per match, in playing order, each with its season and shown names
    clubs: dict[str, Club] = field(default_factory=dict)  # by name
    disagreements: tuple[str, ...] = ()  # sentences for the operator
    # Whose matches are in it, as `Feed.provider` names them, and each article, as in `wikipedia:TITLE`.
    providers: tuple[str, ...] = ()
    # By season, the clubs whose results differ from a source's own table, with no other source to settle it.
    contradicted: dict[str, tuple[str, ...]] = field(default_factory=dict)
    coverage: Coverage = field(default_factory=Coverage)
    deductions: tuple[Deduction, ...] = ()  # those of the competition's that a source's table gave

    def with_deductions(self, deductions: tuple[Deduction, ...]) -> "Record":
        rules = self.competition.rules
        rules = rules.model_copy(update={"deductions": rules.deductions + deductions})
        competition = self.competition.model_copy(update={"rules": rules}) if deductions else self.competition
        return replace(self, competition=competition, deductions=deductions)

    @cached_property
    def spellings(self) -> Spellings:
        """This has every name that someone may type for each club."""
        known = {name: (*club.aliases, *club.spellings) for name, club in self.clubs.items()}
        return {club: known.get(club, ()) for club in sorted(clubs_of(self.matches))}

    def find_club(self, name: str) -> str:
        """Returns the shown name of the club with this spelling, in any case and with or without accents."""
        if club := look_up(name, self.spellings):
            return club
        raise InputError(f"{self.competition.name} has no club {name!r}. {nearest(name, self.spellings)}")

    @property
    def source_names(self) -> dict[str, tuple[str, ...]]:
        return {name: club.spellings for name, club in self.clubs.items()}


class Revision(NamedTuple):
    """A revision is a change to a match that was already stored."""

    season: str
    home: str
    away: str
    field: Literal["score", "host", "date", "id", "match"]
    before: str
    after: str
    seen_at: datetime

    def __str__(self) -> str:
        if self.field == "match":
            return f"{self.home} v {self.away} ({self.before}) was taken back"
        return f"{self.home} v {self.away}: {self.field} changed from {self.before} to {self.after}"
