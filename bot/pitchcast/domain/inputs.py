"""Inputs are all that a Forecast is computed from. They are stored with it, so that it can be replayed."""

import hashlib
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple, Self

from pitchcast.domain.competition import Sampling
from pitchcast.domain.frozen import Frozen
from pitchcast.domain.match import Match, Score, clubs_of
from pitchcast.domain.models import Kind, ModelSpec, StanFile, spec_of
from pitchcast.domain.ratings import Ratings
from pitchcast.domain.record import Club, Wholeness, first_id
from pitchcast.domain.rules import Rules

Signal = Literal["goals", "shots", "xg", "odds"]
ALL_SIGNALS: tuple[Signal, ...] = ("goals", "shots", "xg", "odds")
DEFAULT_SEED = 1
# A club that was not in the division above is `from_below`, when nothing more is known of it.
Route = Literal["promoted", "relegated", "from_below"]
_CONTENTS = 4  # counts up when a Forecast gains something that pages need, so that an upgrade refits


class Arrival(NamedTuple):
    """An arrival is a club new to a league, with its strength against its old division's average."""

    season: str
    club: str
    route: Route
    by_goals: float
    by_prices: float | None


class Division(Frozen):
    """A division is a league or a cup, as a member of a pool of ratings."""

    name: str
    tier: int
    matches: tuple[Match, ...]  # its latest season is the one that counts as current
    kind: Kind = "league"
    key: str = ""
    country: str = ""
    abroad: bool = False  # a cup between countries
    national: bool = False  # of national teams
    clubs: dict[str, Club] = {}  # by name
    rules: Rules = Rules()  # of its current season
    arrivals: tuple[Arrival, ...] = ()
    asked: tuple[str, ...] = ()  # clubs to rate, even if they are not in its current season

    @cached_property
    def season(self) -> str:
        return max(match.season for match in self.matches)

    @property
    def is_league(self) -> bool:
        return self.kind == "league" and not self.national

    def club(self, name: str) -> Club:
        return self.clubs.get(name) or Club(first_id(self.country, name), name, self.country)


class Baseline(Frozen):
    """The baseline holds the chances from before the last round, to explain what has moved since."""

    since: date
    decided: tuple[str, ...]  # keys of the season's matches that had a result then
    zones: dict[str, dict[str, float]]  # by club, as `SeasonRow.chances`; empty: to be worked out by a refit


class Inputs(Frozen):
    """The same inputs give the same numbers on any day, since nothing later reads a clock."""

    competition: str
    name: str
    kind: Kind
    model: str  # a name in the registry, or that of `stan_file`
    season: str
    matches: tuple[Match, ...]  # this season and a few before, in playing order; only this one has play-offs
    rules: Rules = Rules()
    forfeits: dict[str, Score] = {}  # by club that has withdrawn: its score in each match left, at home
    from_provider: bool = False  # so its format is not taken for granted, as that of a user's own file is
    source_names: dict[str, tuple[str, ...]] = {}
    # A cup has either its whole pool, or what it needs of the ratings that were made of that.
    divisions: tuple[Division, ...] = ()
    ratings: Ratings | None = None
    arrivals: tuple[Arrival, ...] = ()
    national: bool = False  # its teams are nations
    late_start: bool = False  # the record is of unknown extent, so there are match forecasts only
    wholeness: Wholeness = Wholeness()
    play_offs_overdue: bool = False  # the last result is so old that any play-off should have followed
    signals: tuple[Signal, ...] = ALL_SIGNALS
    seed: int = DEFAULT_SEED
    sampling: Sampling = Sampling()
    pairings: tuple[tuple[str, str], ...] = ()  # forecast these in place of the fixtures
    baseline: Baseline | None = None
    weeks_shown: int | None = None  # forecast only so many weeks' fixtures, though the whole season is played
    stan_file: StanFile | None = None
    today: date | None = None  # given only to a user's model, for its `days_ago`; it never calls for a refit

    @property
    def spec(self) -> ModelSpec:
        return spec_of(self.model)

    @property
    def season_matches(self) -> list[Match]:
        return [match for match in self.matches if match.season == self.season]

    @property
    def season_clubs(self) -> list[str]:
        """These are the season's clubs, without the guests from other divisions in a league's play-offs."""
        return sorted(clubs_of(match for match in self.season_matches if not match.playoff))

    def without_guests(self) -> Self:
        clubs = set(self.season_clubs)
        matches = tuple(
            match for match in self.matches if not match.playoff or clubs.issuperset(match.pairing)
        )
        return self.model_copy(update={"matches": matches})

    def data_hash(self) -> str:
        """Returns a hash that changes exactly when a refit is called for."""
        unread = {"baseline", "today", "source_names", "wholeness", "play_offs_overdue"}
        proves_nothing = self.wholeness.format_assumed or bool(self.wholeness.contradicted)
        document = str(_CONTENTS) + self.model_dump_json(exclude=unread) + "?" * proves_nothing
        return hashlib.sha256(document.encode()).hexdigest()[:16]
