"""The Forecast is the one document that every page, post and export is drawn from.

Chances are fractions. One that is exactly 0 or 1 has been proved by arithmetic, never just simulated.
"""

from datetime import date, datetime
from itertools import groupby
from typing import Literal

from pydantic import Field

from pitchcast.domain.frozen import Frozen
from pitchcast.domain.models import Kind, ModelSpec, spec_of
from pitchcast.domain.outlook import (
    Assumption,
    CupRound,
    CupRow,
    Decider,
    Disagreement,
    PlayOff,
    PointsNeeded,
    SeasonRow,
    Stakes,
    Standing,
    Tie,
)
from pitchcast.domain.record import Wholeness
from pitchcast.domain.rules import ZONE_OF, Zone

SenseName = Literal["price_errors", "prices_against_play", "scores_against_play", "errors", "jumps", "table"]
_FAULTS: dict[SenseName, str] = {
    "price_errors": "a round's prices are too far from what earlier matches suggest",
    "prices_against_play": "the prices favour the side that plays worse, as if home and away were swapped",
    "scores_against_play": "the scores do not fit the prices, the shots or earlier results, "
    "as if they stood in the wrong rows",
    "errors": "the scores are much further from the forecasts than they should be",
    "jumps": "one club's rating has leapt and another's has plunged, as if their names were exchanged",
    "table": "the ratings contradict the results",
}
FORMAT_VERSION = 1


class SenseCheck(Frozen):
    """A failed check of sense refuses the fit, unless it is of prices, which are then left out."""

    name: SenseName
    value: float
    limit: float  # the most that passes
    passed: bool
    where: str = ""  # the season, the day or the clubs that fared worst

    @property
    def refuses(self) -> bool:
        return not (self.passed or self.name.startswith("price"))

    @property
    def fault(self) -> str:
        """This tells the operator what failed."""
        where = f"{self.where}: " if self.where else ""
        return f"{_FAULTS[self.name]} ({where}{self.value:g}, where {self.limit:g} passes)"


class Effect(Frozen):
    """An effect is the summary of one posterior, on the scale of log goals."""

    mean: float
    sd: float
    q05: float
    q25: float
    q50: float
    q75: float
    q95: float


class Chances(Frozen):
    p_home: float
    p_draw: float
    p_away: float

    @property
    def chances(self) -> tuple[float, float, float]:
        """These are the chances of a home win, a draw and an away win."""
        return self.p_home, self.p_draw, self.p_away


class StrengthPoint(Frozen):
    day: date
    mean: float
    q05: float
    q95: float


class Team(Frozen):
    name: str
    id: str = ""  # lasts, and is the same in every competition
    source_names: tuple[str, ...]
    attack: Effect
    defence: Effect
    strength: Effect  # attack + defence
    home: Effect | None = None
    correlations: dict[str, float] = {}  # attack_defence, and attack_home and defence_home with `home`
    against_typical: Chances  # on neutral ground, with this club as "home"
    history: tuple[StrengthPoint, ...] = ()
    known: bool = True  # False when no match of its own is known: it then has no rank, and comes last
    easing: float = 0.0  # what having little to play for adds to its strength in its next match


class LikelyScore(Frozen):
    home: int
    away: int
    p: float


class Fixture(Chances):
    key: str
    kickoff: datetime | date | None  # a date when the time is unknown; None when the day is too
    unlisted: bool = False  # the league's rules call for it, but no source has announced it
    round: str = ""
    home: str
    away: str
    neutral: bool = False
    expected_home_goals: float
    expected_away_goals: float
    p_over_2_5: float
    p_both_score: float
    scores: tuple[tuple[float, ...], ...]  # [home goals][away goals]; the last of each means "or more"
    likeliest_scores: tuple[LikelyScore, ...]
    p_home_advances: float | None = None  # in a knockout
    stakes: Stakes | None = None  # for the next matches of a table
    no_favourite: bool = False  # nothing is known of either club
    week: int | None = None  # counted from the next match; None if it is forecast from today's strengths


class HeadToHead(Frozen):
    """Every pairing's chances are held as [host][visitor], in the order of `clubs`."""

    clubs: tuple[str, ...]
    p_home: tuple[tuple[float, ...], ...]
    p_draw: tuple[tuple[float, ...], ...]
    expected_home_goals: tuple[tuple[float, ...], ...] = ()  # to one decimal
    expected_away_goals: tuple[tuple[float, ...], ...] = ()
    likeliest_scores: tuple[tuple[str, ...], ...] = ()  # three, as "1-1 1-0 2-1"

    def between(self, home: str, away: str) -> Chances:
        host, visitor = self.clubs.index(home), self.clubs.index(away)
        p_home, p_draw = self.p_home[host][visitor], self.p_draw[host][visitor]
        return Chances(p_home=p_home, p_draw=p_draw, p_away=1 - p_home - p_draw)


class Diagnostics(Frozen):
    """The gate takes these measures of Stan's chains, for the variables in `sampled` and no others."""

    passed: bool
    max_rhat: float
    min_ess_bulk: float
    min_ess_tail: float
    min_ess_teams: float  # of the clubs' effects; if a filter gave those, of what they follow from
    divergences: int
    max_treedepth_hits: int
    min_ebfmi: float
    chains: int
    draws: int
    attempts: int
    sampled: tuple[str, ...] = ()
    filtered: tuple[str, ...] = ()  # what a Kalman filter gave: its draws are normal, and were never a chain


class Trace(Frozen):
    """A trace holds one parameter's draws, thinned, chain by chain."""

    parameter: str
    club: str | None = None
    chains: tuple[tuple[float, ...], ...]


class PredictiveCheck(Frozen):
    """This compares the shares of matches with 0, 1, 2... goals that the model expects with those seen."""

    goals: tuple[int, ...]  # the last means "or more"
    q05: tuple[float, ...]
    q50: tuple[float, ...]
    q95: tuple[float, ...]
    observed: tuple[float, ...] | None  # None before the first match


class Checks(Frozen):
    traces: tuple[Trace, ...]
    prior: PredictiveCheck | None  # None for a user's model, whose prior cannot be drawn from alone
    posterior: PredictiveCheck
    margins: PredictiveCheck | None = None  # of the posterior: `goals` is the host's lead, and 0 a draw
    sense: tuple[SenseCheck, ...] = ()


class Provenance(Frozen):
    data_hash: str
    model_hash: str
    seed: int
    settings: dict[str, float | int | str]
    versions: dict[str, str]
    program: str | None = None  # the text of a user's Stan file


class Forecast(Wholeness):
    format_version: int = FORMAT_VERSION
    competition: str
    name: str
    kind: Kind
    national: bool = False  # its teams are nations
    season_name: str
    as_of: datetime
    reconstructed: bool = False  # made afterwards, from what was known at `as_of`
    last_result: date | None
    model: str  # its name, or the name of a user's Stan file
    matches_fitted: int
    timings: dict[str, float]
    diagnostics: Diagnostics
    provenance: Provenance
    parameters: dict[str, Effect]  # those that belong to no club, such as the intercept
    teams: tuple[Team, ...]  # strongest first
    fixtures: tuple[Fixture, ...]  # in playing order, with the unlisted ones last
    head_to_head: HeadToHead
    checks: Checks

    season: tuple[SeasonRow, ...] = ()  # group by group, in table order
    standings: tuple[Standing, ...] = ()  # the table of a league that has no `season`
    zones: tuple[Zone, ...] = ()
    outcome_zones: tuple[Zone, ...] = ()  # outcomes that are more than a zone, and qualifying, as zones
    points_needed: tuple[PointsNeeded, ...] = ()
    deciders: tuple[Decider, ...] = ()
    moved_since: date | None = None
    simulations: int = 0
    no_outlook_reason: str | None = None  # a sentence, when there is neither `season` nor `cup`
    misfit: bool = False  # that reason is matches which do not fit the declared format
    assumptions: tuple[str, ...] = ()  # sentences
    # JSON that only the what-if page has a use for, so the store keeps it apart from the document.
    playable: str | None = Field(default=None, exclude=True)

    cup: tuple[CupRow, ...] = ()  # the knockout for the title; those who got furthest first
    cup_rounds: tuple[CupRound, ...] = ()
    disagreements: tuple[Disagreement, ...] = ()
    play_offs: tuple[PlayOff, ...] = ()

    @property
    def spec(self) -> ModelSpec:
        return spec_of(self.model)

    @property
    def table(self) -> tuple[Standing, ...]:
        """This is a league's table, whether or not its season could be forecast."""
        return self.season or self.standings

    @property
    def places(self) -> dict[str, int]:
        """This gives each club's place. Groups count from 1 each, and the parts of a split run on."""
        if self.season and len(self.season[0].rank_probabilities) == len(self.season):
            return {row.team: place for place, row in enumerate(self.season, 1)}
        groups = groupby(self.table, lambda row: row.group)
        return {row.team: place for _, rows in groups for place, row in enumerate(rows, 1)}

    @property
    def followed(self) -> list[Zone]:
        """These are the zones shown to readers. One that counts a play-off replaces the zone without it."""
        instead = {ZONE_OF.get(zone.key, zone.key): zone for zone in self.outcome_zones}
        return [*(instead.pop(zone.key, zone) for zone in self.zones), *instead.values()]

    @property
    def zones_by_key(self) -> dict[str, Zone]:
        """This has every zone. One that a play-off replaces gets a name such as Automatic promotion."""
        followed = {zone.key: zone for zone in self.followed}
        direct = (zone for zone in self.zones if zone.key not in followed)
        return followed | {
            zone.key: zone.model_copy(update={"name": f"Automatic {zone.key}"}) for zone in direct
        }

    @property
    def may_settle(self) -> bool:
        """Says whether the table can prove anything. A match that only lacks its result counts as open."""
        return not (self.format_assumed or self.contradicted or Assumption.MISSING_MATCH in self.assumptions)

    @property
    def open_play_offs(self) -> list[PlayOff]:
        """These are the play-offs whose promotion or relegation is not yet certain for every club."""
        in_doubt = {key for row in self.season for key, chance in row.outcomes.items() if 0 < chance < 1}
        return [each for each in self.play_offs if each.decides in in_doubt]

    @property
    def every_round(self) -> list[CupRound]:
        return [*self.cup_rounds, *(each for play_off in self.play_offs for each in play_off.rounds)]

    @property
    def ties(self) -> list[Tie]:
        return [tie for each in self.every_round for tie in each.ties]

    @property
    def unnamed_win(self) -> float:
        """This is the chance that the cup goes to a club that has yet to enter."""
        return sum(each.unnamed_win for each in self.cup_rounds)

    @property
    def listed_fixtures(self) -> dict[str, Fixture]:
        """These are the fixtures that a source has announced, by key."""
        return {fixture.key: fixture for fixture in self.fixtures if not fixture.unlisted}
