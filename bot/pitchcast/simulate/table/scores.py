"""The scores of some matches in many seasons at once, and what they add up to for each club."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pitchcast.domain.match import Match
from pitchcast.models.posterior import Indices
from pitchcast.models.tally import sides
from pitchcast.simulate.goals import Counts


class Totals(NamedTuple):
    """Each is (clubs, seasons), or (clubs, 1) where every season agrees."""

    played: Counts
    wins: Counts
    draws: Counts
    away_wins: Counts
    goals: Counts
    away_goals: Counts
    goal_difference: Counts


@dataclass(frozen=True)
class Scores:
    clubs: int
    hosts: Indices
    visitors: Indices
    home: Counts  # (matches, seasons); real results have one column, which stands for every season
    away: Counts
    # Where pairings differ between seasons, hosts and visitors are rows of this: (clubs, seasons).
    lineup: Counts | None = None

    @classmethod
    def of(cls, decided: Sequence[Match], clubs: Sequence[str]) -> "Scores":
        goals = np.array([match.score for match in decided], dtype=np.int16).reshape(-1, 2)
        return cls(len(clubs), *sides(decided, clubs)[:2], goals[:, :1], goals[:, 1:])

    def only(self, matches: Indices | slice) -> "Scores":
        hosts, visitors = self.hosts[matches], self.visitors[matches]
        return replace(self, hosts=hosts, visitors=visitors, home=self.home[matches], away=self.away[matches])

    @cached_property
    def totals(self) -> Totals:
        played = np.bincount(np.concatenate([self.hosts, self.visitors]), minlength=self.clubs)
        shape = (self.clubs, self.home.shape[1])
        # The narrowest types that hold the sums: adding rows of bytes is what makes this fast.
        home_wins, away_wins, losses = np.zeros((3, *shape), np.min_scalar_type(played.max()))
        goals, away_goals, difference = np.zeros((3, *shape), np.int16)
        for host, visitor, home, away in zip(self.hosts, self.visitors, self.home, self.away, strict=True):
            won, lost = (home > away).view(np.uint8), (home < away).view(np.uint8)
            home_wins[host] += won
            losses[visitor] += won
            away_wins[visitor] += lost
            losses[host] += lost
            home, away = home.astype(np.int16), away.astype(np.int16)
            goals[host] += home
            difference[visitor] -= home
            away_goals[visitor] += away
            difference[host] -= away
        games = played.astype(np.int16)[:, None]
        wins = (home_wins + away_wins).astype(np.int16)
        goals += away_goals
        difference += goals
        totals = Totals(games, wins, games - wins - losses, away_wins, goals, away_goals, difference)
        if self.lineup is None:
            return totals
        by_club = np.empty((len(totals), *shape), np.int16)
        cells = self.lineup.astype(np.intp) * shape[1] + np.arange(shape[1])
        for theirs, total in zip(by_club, totals, strict=True):
            theirs.ravel()[cells] = total
        return Totals(*by_club)
