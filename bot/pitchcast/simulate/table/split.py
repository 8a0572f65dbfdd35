"""Describes a league's split: the parts that it makes, and the points that they start from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pitchcast.domain.format import Stage
from pitchcast.domain.match import Score
from pitchcast.simulate.goals import Counts
from pitchcast.simulate.table.ranking import Places


class Part(NamedTuple):
    """A run of places whose clubs play on among themselves, such as the top six."""

    name: str
    first: int  # 0 for the top of the table
    size: int
    meetings: int  # none in a run of places that the split leaves out

    @property
    def games(self) -> int:
        """The number of matches that each of its clubs plays."""
        return self.meetings * (self.size - 1)


@dataclass(frozen=True)
class Split:
    stage: Stage
    parts: Sequence[Part]
    forfeits: Mapping[int, Score] = field(default_factory=dict)  # each withdrawn club's score at home

    @classmethod
    def of(cls, stage: Stage, clubs: int) -> "Split":
        return cls(stage, [Part(*run, (stage.meetings or 0) if run[0] else 0) for run in stage.runs(clubs)])

    @cached_property
    def part_start(self) -> Places:
        """For each place in the table, the first place of its part."""
        return np.array([part.first for part in self.parts for _ in range(part.size)], np.uint8)

    @cached_property
    def fixtures(self) -> list[tuple[int, int, bool]]:
        """Each match after the split: host and visitor as places, and whether either may be the host."""
        return [
            (*pair[:: 1 if meeting % 2 else -1], meeting == part.meetings and meeting % 2 == 1)  # type: ignore[misc]
            for part in self.parts
            for pair in combinations(range(part.first, part.first + part.size), 2)
            for meeting in range(1, part.meetings + 1)
        ]

    @property
    def weeks(self) -> int:
        """The weeks to the middle of its matches, which are all played with the strengths of that week."""
        return max(part.games for part in self.parts) // 2 + 1

    def part_across(self, line: int) -> Part | None:
        """Returns the part that has places on both sides of the line below the first `line` places."""
        return next((part for part in self.parts if part.first < line < part.first + part.size), None)

    def most_made_up(self, part: Part, win: int) -> int:
        """Returns the largest deficit at the split that a club can still make up within a part."""
        return 2 * win * part.games + 1 if self.halves(np.array(part.first)) else win * part.games

    def halves(self, part_start: Counts) -> np.typing.NDArray[np.bool_]:
        """Whether the points are halved in the parts that start at these places."""
        first, last = self.stage.halved or (0, 0)
        return (part_start >= first - 1) & (part_start < last)

    def carried(self, points: Counts, part_start: Counts) -> Counts:
        """Returns the points that clubs take with them into the parts that start at these places."""
        return np.where(self.halves(part_start), (points + (self.stage.rounding == "up")) >> 1, points)
