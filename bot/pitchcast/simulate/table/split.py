"""Describes a league's split: the parts that it makes, and the points that they start from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from pitchcast.domain.format import SplitPart, Stage
from pitchcast.domain.match import Score
from pitchcast.simulate.goals import Counts
from pitchcast.simulate.table.ranking import Places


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
