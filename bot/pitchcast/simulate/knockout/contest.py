"""Playing one tie many times over: one leg or two, a replay, or a best of three."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pitchcast.domain.format import RoundRules
from pitchcast.domain.ties import KnockoutTie
from pitchcast.models.posterior import Indices, Posterior
from pitchcast.simulate.goals import Counts, Picks, play_pick
from pitchcast.simulate.scenarios import rates

Flags = NDArray[np.bool_]

_EXTRA_TIME = 1 / 3  # of a match


class Game(NamedTuple):
    side: int  # 1 when the tie's first club is named as the host, and -1 when the other is
    neutral: bool
    key: str = ""  # of a listed match


class Heat(NamedTuple):
    """Games whose goals are added up: a whole tie, or one game of a series."""

    games: list[Game]
    lead: int = 0  # the first club's, so far
    replay: Game | None = None

    def picked_if_level(self, picks: Picks) -> int:
        """1 or -1, as `Game.side`, for the club that is picked to go through. Otherwise 0."""
        pick = picks.get(self.games[-1].key) if self.games and not self.replay else None
        return self.games[-1].side * (1 - pick.level) if pick and pick.level is not None else 0


def heats_of(tie: KnockoutTie | None, rules: RoundRules) -> list[Heat]:
    """From whatever of the tie has been played. It is won by winning most of them."""
    listed = tie.matches if tie else []
    games = [Game(tie.side(m), m.neutral, m.key) for m in listed if m.undecided] if tie else []
    games += [Game(side, rules.neutral) for side in (1, -1, 1)[len(listed) : max(rules.legs, rules.best_of)]]
    if rules.best_of == 1:
        replay = Game(-1, rules.neutral) if rules.replay and rules.legs == 1 and len(listed) < 2 else None
        return [Heat(games, tie.lead if tie else 0, replay)]
    leads = [tie.side_of(tie.won_by(m)) for m in listed if m.decided] if tie else []
    series = [*(Heat([], lead) for lead in leads), *(Heat([game]) for game in games)]
    # A third game is listed after the second only when those two were shared.
    return series[2:] if len(listed) == 3 and len(leads) >= 2 else series


@dataclass(frozen=True)
class Contest:
    pair: Posterior  # two clubs, with a draw for each season
    rules: RoundRules
    rng: np.random.Generator
    favoured: Flags | None  # where the first club goes through if they end level
    picks: Picks

    def first_wins(self, tie: KnockoutTie | None) -> Flags:
        heats = heats_of(tie, self.rules)
        return np.greater(sum(self._settle(heat).view(np.uint8) for heat in heats), len(heats) // 2)

    def _settle(self, heat: Heat) -> Flags:
        seasons = len(self.pair.intercept)
        coins = self.rng.integers(2, size=seasons, dtype=np.bool_)
        lead = np.full(seasons, heat.lead, np.int16)
        for game in heat.games:
            lead += self._margin(game)
        last = heat.replay or (heat.games[-1] if heat.games else None)
        if heat.replay:
            level = np.flatnonzero(lead == 0)
            lead[level] = self._margin(heat.replay, level)
        if side := heat.picked_if_level(self.picks):
            lead[lead == 0] = side
        if last and self.rules.extra_time and self.favoured is None:
            level = np.flatnonzero(lead == 0)
            lead[level] = self._margin(last._replace(key=""), level, _EXTRA_TIME)
        won: Flags = 2 * lead + (coins if self.favoured is None else self.favoured) > 0
        return won

    def _margin(self, game: Game, seasons: Indices | slice = slice(None), length: float = 1) -> Counts:
        """The first club's goals less the other's."""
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
