"""Describes a table stage as it stands, with the split that may follow it. Clubs go by number."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from pitchcast.domain.format import SplitPart, Stage
from pitchcast.domain.match import Match, Score
from pitchcast.domain.outlook import Assumption
from pitchcast.domain.rules import Deduction, Rules, Zone
from pitchcast.models.posterior import Indices
from pitchcast.models.tally import sides
from pitchcast.simulate.goals import Counts
from pitchcast.simulate.table.ranking import LeagueTable, Places
from pitchcast.simulate.table.scores import MatchScores


@dataclass(frozen=True)
class Split:
    """A split divides a league's table into parts. Places count from 0 for the top."""

    stage: Stage
    parts: Sequence[SplitPart]
    forfeits: Mapping[int, Score]  # each withdrawn club's score at home, by its number

    @cached_property
    def part_start(self) -> Places:
        """This gives, for each place in the table, the first place of its part."""
        return np.array([part.first for part in self.parts for _ in range(part.size)], np.uint8)

    @cached_property
    def fixtures(self) -> list[tuple[int, int, bool]]:
        """This lists the matches after it, as the host's place, the visitor's, and whether it is neutral.

        A pair's last meeting is taken as neutral if they meet an odd number of times, as either may host it.
        """
        return [
            (*pair[:: 1 if meeting % 2 else -1], meeting == part.meetings and meeting % 2 == 1)  # type: ignore[misc]
            for part in self.parts
            for pair in combinations(range(part.first, part.first + part.size), 2)
            for meeting in range(1, part.meetings + 1)
        ]

    @property
    def weeks(self) -> int:
        """Its matches are all played with the strengths of their middle week, which is this far ahead."""
        return max(part.games for part in self.parts) // 2 + 1

    def part_across(self, line: int) -> SplitPart | None:
        """Returns the part that has places on both sides of the line below the first `line` places."""
        return next((part for part in self.parts if part.first < line < part.first + part.size), None)

    def most_made_up(self, part: SplitPart, win: int) -> int:
        """Returns the largest deficit at the split that a club can still make up within a part."""
        return 2 * win * part.games + 1 if part.halved else win * part.games

    def halves(self, part_start: Counts) -> np.typing.NDArray[np.bool_]:
        """Tells whether the points are halved in the parts that start at these places."""
        return np.array([part.halved for part in self.parts for _ in range(part.size)])[part_start]

    def carried(self, points: Counts, part_start: Counts) -> Counts:
        """Returns the points that clubs take with them into the parts that start at these places."""
        return np.where(self.halves(part_start), (points + (self.stage.rounding == "up")) >> 1, points)


@dataclass(frozen=True)
class LeaguePhase:
    """A phase is the matches before a split, or those after it. A league that does not split has one."""

    decided: list[Match]
    remaining: list[Match]  # the listed, with any walkover that has no winner; then the unlisted
    results: MatchScores
    deducted: Counts  # (clubs, 1)

    @classmethod
    def of(cls, matches: Sequence[Match], clubs: Sequence[str], deducted: Counts) -> "LeaguePhase":
        decided = [match for match in matches if match.decided]
        return cls(
            decided, [match for match in matches if match.undecided], MatchScores.of(decided, clubs), deducted
        )


@dataclass(frozen=True)
class League:
    """A league is a table or a set of groups, with its results and the matches that it has left."""

    rules: Rules
    clubs: list[str]
    groups: dict[str, Indices]  # a single table is one group, with no name
    phases: tuple[LeaguePhase, ...]  # the second once the split is known
    split: Split | None = None
    # Once the split is known, the first place of each club's part, shaped (clubs, 1).
    part_start: Places | None = None
    implied: Mapping[int, float] = field(default_factory=dict)  # places that later ties reveal
    assumed: frozenset[Assumption] = frozenset()

    @cached_property
    def decided(self) -> list[Match]:
        return [match for phase in self.phases for match in phase.decided]

    @cached_property
    def remaining(self) -> list[Match]:
        """These are the matches left, without those of a split that is still to come."""
        return [match for phase in self.phases for match in phase.remaining]

    @property
    def split_to_come(self) -> Split | None:
        return self.split if self.part_start is None else None

    @property
    def is_over(self) -> bool:
        return not (self.remaining or self.split_to_come)

    @cached_property
    def zones(self) -> tuple[Zone, ...]:
        return self.rules.zones_for(max(map(len, self.groups.values())), len(self.clubs))

    @cached_property
    def table(self) -> LeagueTable:
        """This is the table of the results so far."""
        unplayed = sides(self.remaining, self.clubs)[:2]
        opening = replace(self.opening_table([]), unplayed=unplayed)
        if self.part_start is None:
            return opening
        return replace(self.split_table(opening, opening.places(), []), unplayed=unplayed)

    def opening_table(self, simulated: Sequence[MatchScores]) -> LeagueTable:
        """Returns the table before any split, with simulated scores added to the real ones."""
        sections = [(clubs, 0) for clubs in self.groups.values()]
        table = LeagueTable(
            self.rules, [self.phases[0].results, *simulated], self.phases[0].deducted, sections
        )
        return table.without_play_offs() if self.split else replace(table, implied=self.implied)

    def split_table(
        self, opening: LeagueTable, places: Places, simulated: Sequence[MatchScores]
    ) -> LeagueTable:
        """Returns the table after the split, from the `opening` one and the `places` that it ended with."""
        assert self.split
        part_start = self.split.part_start[places] if self.part_start is None else self.part_start
        carried = self.split.carried(opening.points, part_start)
        parts = [(np.flatnonzero(part_start[:, 0] == part.first), part.first) for part in self.split.parts]
        return LeagueTable(
            self.rules.model_copy(
                update={"tie_breaks": self.split.stage.tie_breaks or self.rules.tie_breaks}
            ),
            [*opening.parts, *(phase.results for phase in self.phases[1:]), *simulated],
            sum(phase.deducted for phase in self.phases) + opening.points - carried,
            opening.sections if self.part_start is None else parts,
            part_start=part_start if self.part_start is None else None,
            measures={
                "rounding": (opening.points - 2 * carried) * self.split.halves(part_start),
                "place_at_split": -places.astype(np.int16),
            },
            implied=self.implied,
        )

    @cached_property
    def vague(self) -> list[int]:
        """These are the positions in `remaining` of matches that may count for half, or were made up."""
        before_split = len(self.phases[0].remaining) if len(self.phases) > 1 else 0
        made_up = Assumption.OPPONENTS in self.assumed
        return [
            at for at, match in enumerate(self.remaining) if at < before_split or (made_up and not match.day)
        ]


def points_deducted(deductions: Iterable[Deduction], clubs: Sequence[str]) -> Counts:
    """Returns the points that the deductions take from each club, shaped (clubs, 1)."""
    points = np.zeros((len(clubs), 1), np.int16)
    for deduction in deductions:
        if deduction.club in clubs:
            points[clubs.index(deduction.club)] += deduction.taken
    return points
