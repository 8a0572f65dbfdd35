"""Holds the scores of some matches in many seasons at once, and adds them up for each club."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pitchcast.domain.match import Match
from pitchcast.domain.rules import Points
from pitchcast.models.posterior import Indices
from pitchcast.models.tally import sides
from pitchcast.simulate.goals import Counts

# What follows a level score: nothing, a shoot-out that the host or the visitor wins, or a loss for both.
DRAWN, HOST_ON_PENALTIES, VISITOR_ON_PENALTIES, BOTH_FORFEIT = range(4)
_BY_WINNER = {"": DRAWN, "home": HOST_ON_PENALTIES, "away": VISITOR_ON_PENALTIES, "neither": BOTH_FORFEIT}


def earned(scoring: Points, measure: str, side: int, home: Any, away: Any, if_level: Any) -> Any:
    """Returns what a score adds to a measure of the host (side 0) or the visitor (side 1).

    The goals, and what followed them `if_level`, may be numbers or arrays.
    """
    scored, conceded = (away, home) if side else (home, away)
    if measure == "points":
        on_penalties = scoring.shootout * (if_level == HOST_ON_PENALTIES + side)
        for_a_draw = scoring.draw * (if_level != BOTH_FORFEIT) + on_penalties
        return scoring.win * (scored > conceded) + for_a_draw * (scored == conceded)
    return {
        "goal_difference": scored - conceded,
        "goals": scored,
        "away_goals": scored * side,
        "wins": scored > conceded,
        "away_wins": (scored > conceded) * side,
        "fewest_played": -1,
    }.get(measure, 0)


class Totals(NamedTuple):
    """These are each club's totals, shaped (clubs, seasons), or (clubs, 1) where every season agrees."""

    played: Counts
    wins: Counts
    draws: Counts
    away_wins: Counts
    goals: Counts
    away_goals: Counts
    goal_difference: Counts
    shootout_wins: Counts


@dataclass(frozen=True)
class MatchScores:
    """These are real or simulated scores, with a row for each match and clubs by number."""

    clubs: int
    hosts: Indices
    visitors: Indices
    home: Counts  # (matches, seasons); real results have one column, which stands for every season
    away: Counts
    # Where pairings differ between seasons, hosts and visitors are rows of this: (clubs, seasons).
    lineup: Counts | None = None
    # Shaped like `home`, or empty when every level score is a plain draw.
    if_level: Counts = field(default_factory=lambda: np.zeros((0, 0), np.uint8))

    @classmethod
    def of(cls, decided: Sequence[Match], clubs: Sequence[str]) -> "MatchScores":
        goals = np.array([match.score for match in decided], dtype=np.int16).reshape(-1, 2)
        winners = (("home", "", "away")[m.shootout.outcome] if m.shootout else m.winner for m in decided)
        if_level = np.array([_BY_WINNER[winner] for winner in winners], np.uint8)[:, None]
        return cls(len(clubs), *sides(decided, clubs)[:2], goals[:, :1], goals[:, 1:], if_level=if_level)

    def with_shootouts(self, scoring: Points, rng: np.random.Generator) -> "MatchScores":
        """Gives each simulated match a shoot-out at even chances, where the rules reward one."""
        if not scoring.shootout:
            return self
        return replace(
            self, if_level=rng.integers(HOST_ON_PENALTIES, BOTH_FORFEIT, self.home.shape, np.uint8)
        )

    def rows(self) -> Counts:
        """Returns real results as rows of host, visitor, their goals, and what followed a level score."""
        return np.column_stack([self.hosts, self.visitors, self.home, self.away, self.if_level])

    def only(self, matches: slice, seasons: int | None = None) -> "MatchScores":
        """Returns the scores of some matches, in the first so many seasons."""
        scores = {name: getattr(self, name)[matches, :seasons] for name in ("home", "away", "if_level")}
        return replace(self, hosts=self.hosts[matches], visitors=self.visitors[matches], **scores)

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
        shootout_wins = np.zeros((self.clubs, shape[1] if self.if_level.size else 1), np.int16)
        if self.if_level.any():
            ending = self.if_level * (self.home == self.away)
            for side, won in ((self.hosts, HOST_ON_PENALTIES), (self.visitors, VISITOR_ON_PENALTIES)):
                for club, endings in zip(side, ending, strict=True):
                    shootout_wins[club] += endings == won
                    losses[club] += endings == BOTH_FORFEIT
        games = played.astype(np.int16)[:, None]
        wins = (home_wins + away_wins).astype(np.int16)
        goals += away_goals
        difference += goals
        totals = Totals(
            games, wins, games - wins - losses, away_wins, goals, away_goals, difference, shootout_wins
        )
        if self.lineup is None:
            return totals
        by_club = np.empty((len(totals), *shape), np.int16)
        cells = self.lineup.astype(np.intp) * shape[1] + np.arange(shape[1])
        for theirs, total in zip(by_club, totals, strict=True):
            theirs.ravel()[cells] = total
        return Totals(*by_club)
