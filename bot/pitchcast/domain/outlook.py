"""These parts of a Forecast say what the matches add up to: the final table, its verdicts, or the cup."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from enum import StrEnum
from itertools import groupby
from typing import Literal

from pitchcast.domain.format import Outcome
from pitchcast.domain.frozen import Frozen
from pitchcast.domain.rules import ZONE_OF, Zone

QUALIFIES, CUP_WIN = "qualifies", "win"  # the keys of reaching the knockout and of winning it
Fate = Literal["champions", "promoted", "top", "missed", "safe", "clear", "relegated", "bottom"]
_NEVER_QUITE = 1e-9
MISFIT_ADVICE = (
    "Look for a club that is spelled in two ways and needs an alias, or for a result or a deduction that is "
    "missing. If the format itself has changed, declare it under `rules`."
)


def unproved(chance: float) -> float:
    """Keeps a simulated chance off 0 and 1, which are reserved for what has been proved."""
    return min(max(round(float(chance), 9), _NEVER_QUITE), 1 - _NEVER_QUITE)


class NoOutlook(Exception):
    """The competition cannot be simulated. The message is a sentence for readers."""


class Misfit(NoOutlook):
    """The matches contradict the declared format, which the operator should hear of."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"There is no season forecast, because the matches do not fit the format: {cause}.")


class Assumption(StrEnum):
    """Each sentence tells readers of something that the simulation had to take for granted."""

    GUEST_FROM_BELOW = (
        "The play-off opponent from the division below is taken to be as strong as "
        "the average of this league's three weakest clubs."
    )
    GUEST_FROM_ABOVE = (
        "The play-off opponent from the division above is taken to be as strong as "
        "the average of this league's three strongest clubs."
    )
    OPPONENTS = "The remaining fixtures are not all known, so the simulation chooses some of the opponents."
    GROUP_LETTERS = (
        "The results do not name the groups, so they are lettered in the order of their first matches."
    )
    MISSING_MATCH = "A match of the table is missing from the results, and is not counted."
    SPLIT = "The league splits. Who meets whom after that follows from each simulated table."
    HALVED = "Points are halved when the league splits, and the expected final points allow for that."


class Swing(Frozen):
    """A swing is one club's chance of one zone, after each result of a match."""

    team: str
    zone: str
    if_home: float
    if_draw: float
    if_away: float


class Stakes(Frozen):
    """The stakes are what one match would do to the season's chances."""

    importance: float  # how far the result is expected to move the season's chances, summed
    swings: tuple[Swing, ...]  # largest first
    outcome_swings: tuple[Swing, ...] = ()  # of the chances that count a knockout

    @property
    def every_swing(self) -> list[Swing]:
        return sorted(
            self.outcome_swings + self.swings, key=lambda swing: -abs(swing.if_home - swing.if_away)
        )


class Movement(Frozen):
    """A movement says why a chance has changed. `before` and the three causes add up to today's chance."""

    before: float
    own_results: float
    other_results: float
    strengths: float

    @property
    def change(self) -> float:
        return self.own_results + self.other_results + self.strengths


class Standing(Frozen):
    """A standing is one club's row in a table as it stands."""

    team: str
    group: str | None = None  # its conference, its group, or its part of a league that has split
    played: int
    won: int
    drawn: int
    lost: int
    goals_for: int
    goals_against: int
    deduction: int
    points: int
    points_per_game: float | None = None  # where the table goes by it


class SeasonRow(Standing):
    """This is one club's row in a table, with the forecast of how its season ends."""

    expected_points: float
    points_q10: int
    points_q90: int
    rank_probabilities: tuple[float, ...]  # first place first
    zones: dict[str, float]  # by zone key
    outcomes: dict[Outcome, float] = {}  # those that apply, with play-offs counted
    qualifies: float | None = None  # for the knockout that decides the title
    remaining_opponents: float | None  # their mean strength; None when there are none
    movement: dict[str, Movement] = {}  # by zone key
    outcome_movement: dict[str, Movement] = {}  # of outcomes that are more than a zone, and of qualifying

    @property
    def expected_place(self) -> float:
        return sum(place * chance for place, chance in enumerate(self.rank_probabilities, 1))

    @property
    def movements(self) -> dict[str, Movement]:
        """This says why each of the club's chances has changed, under the same keys as `chances`."""
        return self.outcome_movement | self.movement

    @property
    def chances(self) -> dict[str, float]:
        """This has the club's chance of every zone and outcome, by key."""
        cup = (
            {} if self.qualifies is None else {QUALIFIES: self.qualifies, CUP_WIN: self.outcomes["champion"]}
        )
        return {str(key): chance for key, chance in self.outcomes.items()} | cup | self.zones


class PointsNeeded(Frozen):
    """These points reach a zone (or escape one at the bottom) half the time, and nine times in ten."""

    zone: str
    likely: int
    safe: int
    at_split: bool = False  # the split decides the zone, so these are the points by then


class CupRow(Frozen):
    """These are one club's chances in the knockout for the title."""

    team: str
    reach: dict[str, float]  # by round name, in playing order; 1 for rounds before the club enters
    win: float
    reached: str  # the furthest round it is known to be in
    out: bool


class CupMatch(Frozen):
    key: str
    day: date | None
    round: str
    home: str
    away: str
    score: tuple[int, int] | None
    extra_time: tuple[int, int] | None = None
    shootout: tuple[int, int] | None = None


class Tie(Frozen):
    home: str
    away: str
    matches: tuple[CupMatch, ...]  # more than one with two legs or a replay
    winner: str | None


class Side(Frozen):
    """This is what is known of one side of a tie that is still to come."""

    clubs: tuple[str, ...] = ()  # it is one of these
    places: tuple[int, ...] = ()  # or else the club in one of these places
    group: str = ""
    after: int | None = None  # or the winner of this tie of the round before: its `ties`, then `undrawn`


class CupRound(Frozen):
    name: str
    ties: tuple[Tie, ...]  # empty until the round is drawn
    legs: int = 1
    best_of: int = 1
    undrawn: tuple[tuple[Side, Side], ...] = ()
    unnamed: int = 0  # clubs that will enter here, and have no row because nothing names them yet
    unnamed_win: float = 0.0  # the chance that one of them wins the cup


class PlayOff(Frozen):
    """A play-off is a knockout that is not for the title."""

    name: str
    decides: Outcome | None
    rounds: tuple[CupRound, ...]


class Disagreement(Frozen):
    """The model ranks this club far from where the bracket does. Rank 1 is best."""

    team: str
    model_rank: int
    bracket_rank: int
    matches: tuple[CupMatch, ...]


class Verdict(Frozen):
    """A verdict claims that a club ends in the first `place` places, or else that it ends below them."""

    kind: Fate
    zone: str  # its key
    place: int
    play_off: int | None = None  # the places below `place`, down to this one, play off for the same prize

    @property
    def above(self) -> bool:
        return self.kind not in ("missed", "relegated", "bottom")


class Need(Frozen):
    """A need has the results that will do in one match. A way is a set of needs that settle a verdict."""

    match: str  # its key
    club: str
    results: str  # any of these will do: W, D or L, from the club's side


class Decider(Frozen):
    """These results are proved to be enough for a verdict. Others may bring it about too."""

    team: str
    verdict: Verdict
    ways: tuple[tuple[Need, ...], ...]  # any one will do; each club's next match is all that they look at
    enough: int | None = None  # further points that do it, whatever the others do
    margins: tuple[tuple[Need, ...], ...] = ()  # in a last round, with any one of these the goals may decide

    @property
    def choices(self) -> list[tuple[tuple[Need, ...], list[Need]]]:
        """Joins ways that differ only in their last need, as: all of these needs, and any one of those."""
        alike = groupby(self.ways, lambda way: way[:-1] if len(way) > 1 else way[0])
        grouped = (list(ways) for _, ways in alike)
        return [(ways[0][:-1], [way[-1] for way in ways]) for ways in grouped]


def verdicts(
    zones: Sequence[Zone], crowns: bool, play_offs: Mapping[str, tuple[int, int]]
) -> Iterator[Verdict]:
    """Yields what a table can settle, from the top down. It `crowns` its winner unless a knockout does.

    `play_offs` has the first and last place that play off to be "promoted", or not to be "relegated".
    """
    by_key = {zone.key: (zone.first, zone.last) for zone in zones}
    up, down = (play_offs.get(outcome) or by_key.get(f"{key}_playoff") for outcome, key in ZONE_OF.items())
    upper = sorted((zone for zone in zones if not zone.bottom), key=lambda zone: zone.last)
    for zone in upper:
        if (zone.key, zone.first) == ("promotion", 1):
            yield Verdict(kind="promoted", zone=zone.key, place=zone.last, play_off=up and up[1])
        else:
            yield Verdict(
                kind="champions" if crowns and zone.last == 1 else "top", zone=zone.key, place=zone.last
            )
    if upper and not crowns:
        yield Verdict(kind="missed", zone=upper[-1].key, place=upper[-1].last)
    lower = sorted((zone for zone in zones if zone.bottom), key=lambda zone: zone.first)
    danger = next((zone for zone in lower if zone.key in ("relegation", "relegation_playoff")), None)
    for zone in lower:
        line = safe = zone.first - 1
        if zone is danger:
            safe = min(line, down[0] - 1) if down else line
            yield Verdict(kind="safe", zone=zone.key, place=safe, play_off=down and down[1])
        if zone is not danger or safe < line:
            yield Verdict(kind="clear", zone=zone.key, place=line)
        if zone.key == "relegation" or not danger:
            yield Verdict(kind="relegated" if danger else "bottom", zone=zone.key, place=line)
