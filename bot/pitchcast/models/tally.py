"""Gives the models their clubs in a fixed order, and their matches as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match
from pitchcast.models.posterior import Floats, Indices

_DAYS_TO_AN_UNKNOWN_FIXTURE = 7


def next_match_day(inputs: Inputs) -> int:
    """Returns the day of the next fixture, as an ordinal. Strengths that move are given for that day."""
    last = max((match.day.toordinal() for match in inputs.matches if match.played and match.day), default=0)
    days = (match.day.toordinal() for match in inputs.season_matches if match.day and match.pending)
    return min((day for day in days if day >= last), default=last + _DAYS_TO_AN_UNKNOWN_FIXTURE)


def forecast_clubs(inputs: Inputs) -> tuple[str, ...]:
    """Lists the clubs that a Posterior must hold: the season's, a cup's later entrants, any asked about.

    They are in the order of their results, so that a new name does not change a club's draws.
    """
    groups = (inputs.season_clubs, *(each.clubs for each in inputs.rules.rounds), *inputs.pairings)
    records: dict[str, list[tuple[object, ...]]] = {club: [] for group in groups for club in group}
    for match in inputs.season_matches:
        for side, club in enumerate((match.home, match.away)):
            records.get(club, []).append((str(match.day), side, match.score or ()))
    return tuple(sorted(records, key=lambda club: (sorted(records[club]), club)))


def sides(matches: Sequence[Match], clubs: Sequence[str]) -> tuple[Indices, Indices, NDArray[np.bool_]]:
    """Returns each match's host and visitor as places in `clubs`, and whether its ground is neutral."""
    place = {club: index for index, club in enumerate(clubs)}
    return (
        np.array([place[match.home] for match in matches], np.intp),
        np.array([place[match.away] for match in matches], np.intp),
        np.array([match.neutral for match in matches], bool),
    )


@dataclass(frozen=True)
class MatchArrays:
    clubs: int
    hosts: Indices
    visitors: Indices
    neutral: NDArray[np.bool_]
    host_goals: Floats
    visitor_goals: Floats

    @classmethod
    def of(cls, played: Sequence[Match], clubs: Sequence[str]) -> Self:
        goals = np.array([match.score for match in played], float).reshape(-1, 2)
        return cls(len(clubs), *sides(played, clubs), goals[:, 0], goals[:, 1])

    def rows(self) -> dict[str, Any]:
        """Returns Stan data with a row for each side of each match, the hosts' first."""
        return {
            "n_clubs": self.clubs,
            "n_rows": 2 * len(self.hosts),
            "scorer": np.concatenate([self.hosts, self.visitors]) + 1,
            "conceder": np.concatenate([self.visitors, self.hosts]) + 1,
            "goals": np.concatenate([self.host_goals, self.visitor_goals]),
        }

    def by_club(self, as_host: ArrayLike, as_visitor: ArrayLike) -> Floats:
        """Adds up, for each club, a value that each match gives to its host and to its visitor."""
        totals = np.zeros(self.clubs)
        np.add.at(totals, self.hosts, as_host)
        np.add.at(totals, self.visitors, as_visitor)
        return totals
