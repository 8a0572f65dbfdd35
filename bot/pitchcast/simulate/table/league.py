"""A table stage as it stands, with the split that may follow it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pitchcast.domain.match import Match
from pitchcast.domain.outlook import Assumption
from pitchcast.domain.rules import Deduction, Rules, Zone
from pitchcast.models.posterior import Indices
from pitchcast.models.tally import sides
from pitchcast.simulate.goals import Counts
from pitchcast.simulate.prover.claims import Prover
from pitchcast.simulate.table.ranking import Places, Table
from pitchcast.simulate.table.scores import Scores
from pitchcast.simulate.table.split import Split


@dataclass(frozen=True)
class Lap:
    """The matches before a split, or those after it."""

    decided: list[Match]
    remaining: list[Match]  # the listed, with any walkover that has no winner; then the unlisted
    results: Scores
    deducted: Counts  # (clubs, 1)

    @classmethod
    def of(cls, matches: Sequence[Match], clubs: Sequence[str], deducted: Counts) -> "Lap":
        decided = [match for match in matches if match.decided]
        return cls(
            decided, [match for match in matches if match.undecided], Scores.of(decided, clubs), deducted
        )


@dataclass(frozen=True)
class League:
    rules: Rules
    clubs: list[str]
    groups: dict[str, Indices]  # a single table is one group, with no name
    laps: tuple[Lap, ...]  # the second once the split is known
    split: Split | None = None
    floor: Places | None = None  # (clubs, 1): the first place of each one's part, once the split is known
    told: Mapping[int, float] = field(default_factory=dict)  # as in `Table`
    assumed: frozenset[Assumption] = frozenset()

    @cached_property
    def decided(self) -> list[Match]:
        return [match for lap in self.laps for match in lap.decided]

    @cached_property
    def remaining(self) -> list[Match]:
        """Without those of a split that is still to come."""
        return [match for lap in self.laps for match in lap.remaining]

    @property
    def split_to_come(self) -> Split | None:
        return self.split if self.floor is None else None

    @property
    def is_over(self) -> bool:
        return not (self.remaining or self.split_to_come)

    @cached_property
    def zones(self) -> tuple[Zone, ...]:
        return self.rules.zones_for(max(map(len, self.groups.values())), len(self.clubs))

    @cached_property
    def table(self) -> Table:
        """Of the results so far."""
        unplayed = sides(self.remaining, self.clubs)[:2]
        opening = replace(self.opening_table([]), unplayed=unplayed)
        if self.floor is None:
            return opening
        return replace(self.split_table(opening, opening.places(), []), unplayed=unplayed)

    def opening_table(self, simulated: Sequence[Scores]) -> Table:
        sections = [(clubs, 0) for clubs in self.groups.values()]
        table = Table(self.rules, [self.laps[0].results, *simulated], self.laps[0].deducted, sections)
        return table.without_play_offs() if self.split else replace(table, told=self.told)

    def split_table(self, opening: Table, places: Places, simulated: Sequence[Scores]) -> Table:
        """The whole season's, from the `opening` one and the `places` that it ended with."""
        assert self.split
        floor = self.split.floor[places] if self.floor is None else self.floor
        carried = self.split.carried(opening.points, floor)
        parts = [(np.flatnonzero(floor[:, 0] == part.first), part.first) for part in self.split.parts]
        return Table(
            self.rules.model_copy(
                update={"tie_breaks": self.split.stage.tie_breaks or self.rules.tie_breaks}
            ),
            [*opening.parts, *(lap.results for lap in self.laps[1:]), *simulated],
            sum(lap.deducted for lap in self.laps) + opening.points - carried,
            opening.sections if self.floor is None else parts,
            floor=floor if self.floor is None else None,
            measures={
                "rounding": (opening.points - 2 * carried) * self.split.halves(floor),
                "place_at_split": -places.astype(np.int16),
            },
            told=self.told,
        )

    @cached_property
    def vague(self) -> list[int]:
        """The remaining matches that may count for half, or whose opponents the simulation made up."""
        before_split = len(self.laps[0].remaining) if len(self.laps) > 1 else 0
        made_up = Assumption.OPPONENTS in self.assumed
        return [
            at for at, match in enumerate(self.remaining) if at < before_split or (made_up and not match.day)
        ]

    def prover(self, given: Mapping[str, int]) -> Prover:
        """Returns the table's prover, with some outcomes `given` by match key."""
        outcomes = {at: given[match.key] for at, match in enumerate(self.remaining) if match.key in given}
        return Prover(self.table, self.split_to_come, self.vague, outcomes)


def points_deducted(deductions: Iterable[Deduction], clubs: Sequence[str]) -> Counts:
    points = np.zeros((len(clubs), 1), np.int16)
    for deduction in deductions:
        if deduction.club in clubs:
            points[clubs.index(deduction.club)] += deduction.taken
    return points
