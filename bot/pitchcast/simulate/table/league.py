"""Describes a table stage as it stands, with the split that may follow it. Clubs go by number."""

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
from pitchcast.simulate.table.ranking import LeagueTable, Places
from pitchcast.simulate.table.scores import MatchScores
from pitchcast.simulate.table.split import Split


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

    def prover(self, given: Mapping[str, int]) -> Prover:
        """Returns the table's prover, with some outcomes `given` by match key."""
        outcomes = {at: given[match.key] for at, match in enumerate(self.remaining) if match.key in given}
        return Prover(self.table, self.split_to_come, self.vague, outcomes)


def points_deducted(deductions: Iterable[Deduction], clubs: Sequence[str]) -> Counts:
    """Returns the points that the deductions take from each club, shaped (clubs, 1)."""
    points = np.zeros((len(clubs), 1), np.int16)
    for deduction in deductions:
        if deduction.club in clubs:
            points[clubs.index(deduction.club)] += deduction.taken
    return points
