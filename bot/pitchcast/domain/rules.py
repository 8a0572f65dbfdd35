"""The rules of a competition are data: points, tie-breaks, zones and stages, season by season."""

import re
from collections.abc import Iterable
from datetime import date
from math import ceil
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_serializer, model_validator

from pitchcast.domain.format import DrawKind, RoundRules, Stage, TieBreak, best_wanted, draws_of, read_places
from pitchcast.domain.frozen import Frozen
from pitchcast.domain.text import Spellings, look_up

ZoneKind = Literal["title", "top", "playoff", "relegation"]
ZONE_OF = {"promoted": "promotion", "relegated": "relegation"}  # the key of each outcome's own zone
_SEASON_TURNS = 7  # the month in which a season such as 2024-25 takes over from the last
_FEWEST_CLUBS_FOR_THREES = 8


def _season_name(written: object) -> str:
    found = re.fullmatch(r"(\d{4})(?:\s*[-/–]\s*(?:\d\d)?(\d\d))?", str(written).strip())
    if not found:
        raise ValueError(f"{written!r} is not a season; write 2025 or 2025-26")
    return "-".join(filter(None, found.groups()))


SeasonName = Annotated[str, BeforeValidator(_season_name)]


class Zone(Frozen):
    """A zone is a run of finishing places that means something, such as relegation."""

    key: str
    name: str
    first: int
    last: int
    kind: ZoneKind = "top"
    bottom: bool = False  # a zone to escape, not to reach
    play_off: bool = False  # a knockout leads to it too; if nothing else does, `first` and `last` are 0


def _zone(name: str, places: object) -> Zone:
    try:
        first, last = read_places(places)
    except ValueError as fault:
        raise ValueError(f"the zone {name!r} {fault}") from None
    key = "_".join(re.findall(r"[^\W_]+", name.lower())).replace("play_off", "playoff")
    if not key:
        raise ValueError(f"the zone at {places} needs a name")
    kind: ZoneKind = (
        "title" if last == 1 else "playoff" if "playoff" in key else "relegation" if "releg" in key else "top"
    )
    return Zone(key=key, name=name[0].upper() + name[1:], first=first, last=last, kind=kind)


def _zones_by_name(written: object) -> object:
    if isinstance(written, dict):
        return [_zone(str(name), places) for name, places in written.items()]
    if isinstance(written, list | tuple) and all(
        isinstance(zone, Zone) or (isinstance(zone, dict) and "key" in zone) for zone in written
    ):
        return written
    raise ValueError("write each zone as a name and its places, such as {Title: 1, Relegation: 18-20}")


def _distinct(zones: tuple[Zone, ...]) -> tuple[Zone, ...]:
    if len({zone.key for zone in zones}) < len(zones):
        raise ValueError("two zones have the same name")
    return zones


class Ruling(Frozen):
    """A ruling is a decision about one club, which holds in one season from its date."""

    club: str
    date: date
    reason: str = ""
    season: SeasonName | None = None  # needed only when the date falls outside it

    def counts_in(self, season: str) -> bool:
        if self.season:
            return self.season[:4] == season[:4]
        began_last_year = "-" in season and self.date.month < _SEASON_TURNS
        return str(self.date.year - began_last_year) == season[:4]


class Deduction(Ruling):
    points: Annotated[int, Field(ge=-200, le=200), AfterValidator(abs)]  # 3 and -3 both take three away
    restored: bool = False  # the points are given back, as after an appeal

    @property
    def taken(self) -> int:
        return -self.points if self.restored else self.points


class Points(Frozen):
    win: int = Field(default=3, ge=1, le=10)
    draw: int = Field(default=1, ge=0)
    shootout: int = Field(default=0, ge=0)  # on top of the draw's, for winning the shoot-out that follows it
    per_game: bool = False  # the table goes by points divided by matches played

    @model_validator(mode="after")
    def _win_is_best(self) -> Self:
        if self.draw >= self.win:
            raise ValueError("a win must give more points than a draw")
        if self.draw + self.shootout > self.win:
            raise ValueError("a draw and its shoot-out cannot give more points than a win")
        return self


class Rules(Frozen):
    """These are the rules of one season."""

    clubs: int | None = Field(default=None, ge=2)
    meetings: int | None = Field(default=None, ge=1, le=6)  # of each pair; None: as the matches suggest
    stages: tuple[Stage, ...] = ()  # without them, one table or one cup
    splits: bool = False  # in a way that no stage declares
    restarts: int | None = Field(default=None, ge=1, le=12)  # the month in which a second tournament begins
    abandoned_after: date | None = None  # the day of its last match
    points: Points = Points()
    tie_breaks: tuple[TieBreak, ...] = ("goal_difference", "goals")
    regroup: bool = False  # each head-to-head step looks only at the clubs still level
    # A club in one of these places plays an extra match for it, if the next club is level on points.
    play_offs: tuple[Annotated[int, Field(ge=1)], ...] = ()
    zones: Annotated[tuple[Zone, ...], BeforeValidator(_zones_by_name), AfterValidator(_distinct)] = ()
    deductions: tuple[Deduction, ...] = ()

    rounds: tuple[RoundRules, ...] = ()  # of a cup, ending with the final
    draw: DrawKind = "open"
    bracket: tuple[str, ...] = ()  # a fixed draw from top to bottom; without it, the playing order

    @property
    def repeats(self) -> bool:
        """This says whether a host may receive a visitor more than once before any play-offs."""
        tables = [stage for stage in self.stages if stage.kind != "knockout"]
        most = max([self.meetings or 0, *(stage.meetings or 0 for stage in tables)])
        return bool(self.splits or self.restarts or most > 2 or any(t.split or t.matches for t in tables))

    def under_names(self, spellings: Spellings) -> Self:
        """Returns the rules with each club that they name under the name that is shown for it."""

        def shown(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(look_up(name, spellings) or name for name in names)

        def rounds(own: Iterable[RoundRules]) -> tuple[RoundRules, ...]:
            return tuple(each.model_copy(update={"clubs": shown(each.clubs)}) for each in own)

        def stage(own: Stage) -> Stage:
            groups = (
                own.groups if isinstance(own.groups, int) else {k: shown(v) for k, v in own.groups.items()}
            )
            return own.model_copy(
                update={"groups": groups, "hosts": shown(own.hosts), "rounds": rounds(own.rounds)}
            )

        changes = {
            "stages": tuple(map(stage, self.stages)),
            "rounds": rounds(self.rounds),
            "bracket": shown(self.bracket),
            "deductions": tuple(d.model_copy(update={"club": shown([d.club])[0]}) for d in self.deductions),
        }
        return self.model_copy(update=changes)

    def check_stages(self) -> None:
        draws_of(Stage(rounds=self.rounds), [], self.draw)
        if any(each.ties for each in self.rounds):
            raise ValueError("rounds with `ties` follow a table, so they belong under `stages`")
        kinds = " ".join(stage.kind for stage in self.stages)
        if not re.fullmatch(r"(table ?)?(split ?)?(knockout ?)*", kinds):
            raise ValueError("the stages must be a table, then at most one split, then the knockouts")
        groups = self.stages[0].group_names if self.stages else [""]
        places = [last for stage in self.stages for _, last in stage.split.values()]
        if places and len(groups) > 1:
            raise ValueError("only a single table can split")
        if places and self.points.per_game:
            raise ValueError("a table that splits cannot go by points per game")
        for stage in self.stages:
            rounds = draws_of(stage, groups, self.draw)
            seats = (seat for draws in rounds for draw in draws for seat in draw.seats)
            places += [seat.number + 1 for seat in seats if seat.kind == "place"]
            stage.best.check(groups, best_wanted(rounds))
        if self.clubs and max(places, default=0) > ceil(self.clubs / len(groups)):
            raise ValueError(f"a stage takes place {max(places)}, but `clubs` is {self.clubs}")
        decided = [stage.decides for stage in self.stages if stage.decides]
        if len(set(decided)) < len(decided):
            raise ValueError("two knockouts decide the same thing")

    def zones_for(self, clubs: int, in_all: int | None = None) -> tuple[Zone, ...]:
        """Returns the zones of a table or a group of this size. The default is the title and the two ends."""
        ends = {"Top three": "1-3", "Bottom three": f"{clubs - 2}-{clubs}"}
        plain = {"Title": "1"} | (ends if clubs >= _FEWEST_CLUBS_FOR_THREES else {"Last place": str(clubs)})
        if in_all not in (None, clubs):
            plain = {"Group winner": "1"}
        elif any(stage.decides == "champion" for stage in self.stages):
            plain = {"Top of the table": "1"}
        zones = []
        written = self.zones if self.clubs in (None, in_all or clubs) else ()
        for zone in written or [_zone(name, places) for name, places in plain.items()]:
            bottom = zone.kind == "relegation" or zone.first > (clubs + 1) / 2
            kind = "relegation" if bottom and zone.kind == "top" else zone.kind
            if zone.first <= clubs:
                changes = {"bottom": bottom, "kind": kind, "last": min(zone.last, clubs)}
                zones.append(zone.model_copy(update=changes))
        return tuple(zones)


class RuleBook(Rules):
    """A rule book has today's rules, and how other seasons differ from them."""

    until: dict[SeasonName, Rules] = {}  # what was different in that season and all before it
    seasons: dict[SeasonName, Rules] = {}  # what was different in that season alone

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        self.check_stages()
        for season in [*self.until, *self.seasons]:
            self.for_season(season).check_stages()
        return self

    @field_serializer("until", "seasons")
    def _only_the_differences(self, changes: dict[str, Rules]) -> dict[str, dict[str, Any]]:
        return {season: rules.model_dump(exclude_unset=True) for season, rules in changes.items()}

    def overridden(self, written: dict[str, Any]) -> dict[str, Any]:
        """Lays an operator's rules over these, ready to validate. What they set holds in every season."""
        fields = self.model_dump(exclude_unset=True)
        if written.get("clubs", self.clubs) != self.clubs or {"splits", "rounds"} & written.keys():
            written = {"stages": ()} | written  # the preset's stages are those of another competition
        for differences in (*fields.get("until", {}).values(), *fields.get("seasons", {}).values()):
            for name in written:
                differences.pop(name, None)
        return fields | written

    def for_season(self, season: str) -> Rules:
        year = season[:4]
        changes = [self.until[last] for last in sorted(self.until, reverse=True) if year and year <= last[:4]]
        # Where two editions begin in one year, each is listed under its own name.
        named = [name for name in self.seasons if name[:4] == year]
        changes += [self.seasons[name] for name in ([season] if season in named else named)]
        fields: dict[str, Any] = {name: getattr(self, name) for name in Rules.model_fields}
        deductions = [deduction for deduction in self.deductions if deduction.counts_in(season)]
        for change in changes:
            fields |= {name: getattr(change, name) for name in change.model_fields_set}
            deductions += [deduction for deduction in change.deductions if deduction.counts_in(season)]
        fields["deductions"] = tuple(deductions)
        return Rules.model_construct(**fields)
