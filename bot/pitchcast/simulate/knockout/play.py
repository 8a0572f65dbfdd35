"""Playing what is left of a knockout, once in each simulated season."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pitchcast.domain.draws import Draw, Seat
from pitchcast.domain.format import RoundRules
from pitchcast.domain.ties import KnockoutTie
from pitchcast.models.posterior import Posterior
from pitchcast.simulate.goals import Counts, Picks
from pitchcast.simulate.knockout.bracket import Knockout
from pitchcast.simulate.knockout.contest import Contest, Flags
from pitchcast.simulate.scenarios import lined_up

_WEEKS_A_ROUND = 2
_CLUB_BITS = (1 << 12) - 1


@dataclass
class Run:
    """One knockout in many seasons. The clubs of a seat are one for each season."""

    knockout: Knockout
    seasons: int
    seats: dict[Seat, Counts]  # the table's, and then each tie's winner and loser
    merit: Callable[[Counts], Counts]  # of the clubs in (rows, seasons): the more, the better placed
    tiers: Counts  # (clubs,)
    withdrawn: list[int]
    picks: Picks
    seed: int
    advances: dict[KnockoutTie, float] = field(default_factory=dict)  # the share that its `home` club wins

    def depths(self, scenarios: Posterior) -> NDArray[np.int8]:
        """(clubs, seasons), as `Knockout` counts depth; -1 for a club that takes no part."""
        knockout, every = self.knockout, np.arange(self.seasons)
        depths = np.full((len(self.tiers), self.seasons), -1, np.int8)
        for depth, each in enumerate(knockout.rounds):
            for first, draw in each.draws.items():
                # A stream for each draw, so that a change in one tie leaves the luck of the others alone.
                rng = np.random.default_rng([self.seed, first])
                tie = knockout.ties.get(first)
                lines = np.array([self._clubs(seat) for seat in draw.seats], np.int16)
                for seat, clubs in zip(draw.seats, lines, strict=True):
                    if seat.kind == "club":
                        depths[seat.number] = depth
                    else:
                        depths.ravel()[clubs * np.intp(self.seasons) + every] = depth
                for number, pair in enumerate([lines] if tie else self._drawn(lines, draw, rng), first):
                    if len(pair) == 2 and not tie:
                        pair = self._first_host_first(pair, each.rules, rng)
                    won = self._first_wins(pair, tie, each.rules, scenarios, rng)
                    winner, loser = _swapped_unless(won, pair)
                    self.seats |= {Seat("winner", number): winner, Seat("loser", number): loser}
            if not all(
                first in knockout.ties and knockout.ties[first].winner(each.rules) for first in each.draws
            ):
                scenarios = scenarios.later(_WEEKS_A_ROUND, np.random.default_rng([self.seed, depth, 0]))
        depths[self.seats[Seat("winner", number)], every] = len(knockout.rounds)
        return depths

    def _clubs(self, seat: Seat) -> Counts:
        return np.full(self.seasons, seat.number, np.int16) if seat.kind == "club" else self.seats[seat]

    def _drawn(self, lines: Counts, draw: Draw, rng: np.random.Generator) -> list[Counts]:
        """Pairs, (2, seasons), and one club alone if it has a bye."""
        half, bye = divmod(len(lines), 2)
        if len(draw.pots) == 1 and draw.kind == "open":
            lines = _shuffled(lines, rng)
        elif len(draw.pots) == 1:
            lines = np.take_along_axis(lines, np.argsort(-self.merit(lines), axis=0, kind="stable"), axis=0)
        seeds, rest = lines[bye : bye + half], lines[bye + half :]
        if draw.kind == "reseeded":
            rest = rest[::-1]
        elif half > 1 and (len(draw.pots) == 2 or draw.kind == "seeded"):
            rest = _shuffled(rest, rng)
        return [*np.stack([seeds, rest], axis=1), *[lines[:1]] * bye]

    def _first_host_first(self, pair: Counts, rules: RoundRules, rng: np.random.Generator) -> Counts:
        host = rules.host_in(self.knockout.stage)
        favoured = (
            np.ones(self.seasons, bool)
            if host == "first"
            else rng.integers(2, size=self.seasons, dtype=np.bool_)
        )
        if host == "better":
            one, other = self.merit(pair)
            favoured = np.where(one == other, favoured, one > other)
        if rules.hosts_from_tier:
            one, other = self.tiers[pair]
            by_rule = (np.maximum(one, other) >= rules.hosts_from_tier) & (one != other)
            favoured = np.where(by_rule, one > other, favoured)
        return _swapped_unless(favoured == (rules.legs == 1), pair)

    def _first_wins(
        self,
        pair: Counts,
        tie: KnockoutTie | None,
        rules: RoundRules,
        scenarios: Posterior,
        rng: np.random.Generator,
    ) -> Flags:
        winner = tie and tie.winner(rules)
        if len(pair) == 1 or winner:
            return np.full(self.seasons, not tie or winner == tie.home)
        favoured = np.greater_equal(*self.merit(pair)) if rules.better_goes_through else None
        scenarios = scenarios.eased() if tie else scenarios  # as in the forecast of its next match
        won = Contest(lined_up(scenarios, pair), rules, rng, favoured, self.picks).first_wins(tie)
        if self.withdrawn:
            first_gone, other_gone = np.isin(pair, self.withdrawn)
            won = np.where(first_gone == other_gone, won, other_gone)
        if tie:
            self.advances[tie] = float(won.mean())
        return won


def _swapped_unless(kept: Flags, pair: Counts) -> Counts:
    """By arithmetic, which is several times faster than choosing."""
    change = (pair[0] ^ pair[-1]) * ~kept
    return np.array([pair[0] ^ change, pair[-1] ^ change])


def _shuffled(lines: Counts, rng: np.random.Generator) -> Counts:
    """Each season's own. Sorting by random numbers beats `permuted`, and the clubs ride in their low bits."""
    tickets = rng.integers(1 << 32, size=lines.shape[::-1], dtype=np.uint32)
    tickets = (tickets & ~np.uint32(_CLUB_BITS)) | lines.T.astype(np.uint32)
    tickets.sort(axis=1)
    return np.ascontiguousarray((tickets & _CLUB_BITS).astype(np.int16).T)
