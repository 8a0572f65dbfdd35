"""Plays what is left of a knockout, once in each of many simulated seasons.

A tie has one leg or two, perhaps a replay, or is a best of three. A seat is one side of a tie, such as a
place in the table or an earlier tie's winner, and has a club for each season.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pitchcast.domain.bracket import KnockoutTie
from pitchcast.domain.format import Draw, RoundRules, Seat
from pitchcast.models.posterior import Indices, Posterior
from pitchcast.simulate.goals import Counts, Picks, play_pick
from pitchcast.simulate.knockout.after_table import Entrants
from pitchcast.simulate.knockout.bracket import Knockout
from pitchcast.simulate.plan import Plan
from pitchcast.simulate.scenarios import lined_up, rates

_WEEKS_A_ROUND = 2
_CLUB_BITS = (1 << 12) - 1
_EXTRA_TIME = 1 / 3  # of a match

Flags = NDArray[np.bool_]  # one for each season


class Game(NamedTuple):
    """A game is one match of a tie that is still to play."""

    side: int  # 1 when the tie's first club is named as the host, and -1 when the other is
    neutral: bool
    key: str = ""  # of a listed match


class Aggregate(NamedTuple):
    """An aggregate is games whose goals are added up: a whole tie, or one game of a series."""

    games: list[Game]
    lead: int = 0  # the first club's, so far
    replay: Game | None = None

    def picked_if_level(self, picks: Picks) -> int:
        """Returns 1 if the first club is picked to win when level, -1 for the other, else 0."""
        pick = picks.get(self.games[-1].key) if self.games and not self.replay else None
        return self.games[-1].side * (1 - pick.level) if pick and pick.level is not None else 0


def aggregates_of(tie: KnockoutTie | None, rules: RoundRules) -> list[Aggregate]:
    """Returns a tie's aggregates as they stand. The club that wins most of them goes through."""
    listed = tie.matches if tie else []
    games = [Game(tie.side(m), m.neutral, m.key) for m in listed if m.undecided] if tie else []
    games += [Game(side, rules.neutral) for side in (1, -1, 1)[len(listed) : max(rules.legs, rules.best_of)]]
    if rules.best_of == 1:
        replay = Game(-1, rules.neutral) if rules.replay and rules.legs == 1 and len(listed) < 2 else None
        return [Aggregate(games, tie.lead if tie else 0, replay)]
    leads = [tie.side_of(tie.won_by(m)) for m in listed if m.decided] if tie else []
    series = [*(Aggregate([], lead) for lead in leads), *(Aggregate([game]) for game in games)]
    # A third game is listed after the second only when those two were shared.
    return series[2:] if len(listed) == 3 and len(leads) >= 2 else series


@dataclass(frozen=True)
class Contest:
    """Plays one tie in every season."""

    pair: Posterior  # two clubs, with a draw for each season
    rules: RoundRules
    rng: np.random.Generator
    favoured: Flags | None  # where the first club goes through if they end level
    picks: Picks

    def first_wins(self, tie: KnockoutTie | None) -> Flags:
        aggregates = aggregates_of(tie, self.rules)
        won = sum(self._settle(aggregate).view(np.uint8) for aggregate in aggregates)
        return np.greater(won, len(aggregates) // 2)

    def _settle(self, aggregate: Aggregate) -> Flags:
        seasons = len(self.pair.intercept)
        coins = self.rng.integers(2, size=seasons, dtype=np.bool_)
        lead = np.full(seasons, aggregate.lead, np.int16)
        for game in aggregate.games:
            lead += self._margin(game)
        last = aggregate.replay or (aggregate.games[-1] if aggregate.games else None)
        if aggregate.replay:
            level = np.flatnonzero(lead == 0)
            lead[level] = self._margin(aggregate.replay, level)
        if side := aggregate.picked_if_level(self.picks):
            lead[lead == 0] = side
        if last and self.rules.extra_time and self.favoured is None:
            level = np.flatnonzero(lead == 0)
            lead[level] = self._margin(last._replace(key=""), level, _EXTRA_TIME)
        won: Flags = 2 * lead + (coins if self.favoured is None else self.favoured) > 0
        return won

    def _margin(self, game: Game, seasons: Indices | slice = slice(None), length: float = 1) -> Counts:
        """Returns the first club's goals less the other's, in a game of this `length`."""
        host = int(game.side < 0)
        host_rate, visitor_rate = (
            rate[seasons] * length for rate in rates(self.pair, host, 1 - host, game.neutral, game.key)
        )
        if not host_rate.size:
            return np.zeros(0, np.int16)
        rho = self.pair.rho if length == 1 else 0
        pick = self.picks.get(game.key)
        scored, conceded = play_pick(pick, host_rate, visitor_rate, rho, 1, self.rng)[:, 0].astype(np.int16)
        margin: Counts = game.side * (scored - conceded)
        return margin


@dataclass
class KnockoutRun:
    """Makes the draws of one knockout and plays its rounds, in every season."""

    plan: Plan
    knockout: Knockout
    entrants: Entrants | None  # of the table that comes first
    seasons: int
    picks: Picks
    seed: int
    advances: dict[KnockoutTie, float] = field(default_factory=dict)  # the share that its `home` club wins

    def depths(self, scenarios: Posterior) -> NDArray[np.int8]:
        """Returns the last round that each club is in, shaped (clubs, seasons).

        The first round is 0, the winner has one more than the final, and a club that takes no part has -1.
        """
        knockout, every = self.knockout, np.arange(self.seasons)
        depths = np.full((len(self.plan.tiers), self.seasons), -1, np.int8)
        seats = self.entrants.seats(knockout) if self.entrants else {}
        for depth, each in enumerate(knockout.rounds):
            for first, draw in each.draws.items():
                # A stream for each draw, so that a change in one tie leaves the luck of the others alone.
                rng = np.random.default_rng([self.seed, first])
                tie = knockout.ties.get(first)
                lines = np.empty((len(draw.seats), self.seasons), np.int16)
                for seat, clubs in zip(draw.seats, lines, strict=True):
                    if seat.kind == "club":
                        clubs[:], depths[seat.number] = seat.number, depth
                    else:
                        clubs[:] = seats[seat]
                        depths.ravel()[clubs * np.intp(self.seasons) + every] = depth
                for number, pair in enumerate([lines] if tie else self._drawn(lines, draw, rng), first):
                    if len(pair) == 2 and not tie:
                        pair = self._first_host_first(pair, each.rules, rng)
                    won = self._first_wins(pair, tie, each.rules, scenarios, rng)
                    winner, loser = _swapped_unless(won, pair)
                    seats |= {Seat("winner", number): winner, Seat("loser", number): loser}
            if not all(at in knockout.ties and knockout.ties[at].winner(each.rules) for at in each.draws):
                scenarios = scenarios.later(_WEEKS_A_ROUND, np.random.default_rng([self.seed, depth, 0]))
        depths[seats[Seat("winner", number)], every] = len(knockout.rounds)
        return depths

    def _merit(self, clubs: Counts) -> Counts:
        """Returns how well placed or seeded each of (rows, seasons) clubs is, with more for better."""
        return self.entrants.merit(clubs) if self.entrants else -np.array(self.plan.seeding)[clubs]

    def _drawn(self, lines: Counts, draw: Draw, rng: np.random.Generator) -> list[Counts]:
        """Returns the pairs that a draw makes, each (2, seasons), and one club alone if it has a bye."""
        half, bye = divmod(len(lines), 2)
        if len(draw.pots) == 1 and draw.kind == "open":
            lines = _shuffled(lines, rng)
        elif len(draw.pots) == 1:
            lines = np.take_along_axis(lines, np.argsort(-self._merit(lines), axis=0, kind="stable"), axis=0)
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
            one, other = self._merit(pair)
            favoured = np.where(one == other, favoured, one > other)
        if rules.hosts_from_tier:
            one, other = np.array(self.plan.tiers)[pair]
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
        favoured = np.greater_equal(*self._merit(pair)) if rules.better_goes_through else None
        scenarios = scenarios.eased() if tie else scenarios  # as in the forecast of its next match
        won = Contest(lined_up(scenarios, pair), rules, rng, favoured, self.picks).first_wins(tie)
        if self.plan.withdrawn:
            first_gone, other_gone = np.isin(pair, self.plan.withdrawn)
            won = np.where(first_gone == other_gone, won, other_gone)
        if tie:
            self.advances[tie] = float(won.mean())
        return won


def _swapped_unless(kept: Flags, pair: Counts) -> Counts:
    """Swaps a pair's rows in the seasons that are not `kept`. Exclusive or is faster than `where`."""
    change = (pair[0] ^ pair[-1]) * ~kept
    return np.array([pair[0] ^ change, pair[-1] ^ change])


def _shuffled(lines: Counts, rng: np.random.Generator) -> Counts:
    """Shuffles each season's column, by sorting random numbers that carry the clubs in their low bits."""
    tickets = rng.integers(1 << 32, size=lines.shape[::-1], dtype=np.uint32)
    tickets = (tickets & ~np.uint32(_CLUB_BITS)) | lines.T.astype(np.uint32)
    tickets.sort(axis=1)
    return np.ascontiguousarray((tickets & _CLUB_BITS).astype(np.int16).T)
