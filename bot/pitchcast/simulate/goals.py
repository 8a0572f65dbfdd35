"""Random scores, many times faster than drawing them one by one."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from pitchcast.domain.match import Score
from pitchcast.models.chances import safe_rho
from pitchcast.models.posterior import Floats

Counts = NDArray[np.integer[Any]]
Goals = NDArray[np.uint8]

MOST_PICKED_GOALS = 20
_TOP = np.iinfo(np.uint16).max
_MOST_GOALS = 60
_MOST_REPLAYS = 200
_NARROWEST = (Score(1, 0), Score(1, 1), Score(0, 1))


class Pick(NamedTuple):
    """How a match is to end, in every simulated season."""

    outcome: int  # as `Score.outcome`
    score: Score | None = None
    level: int | None = None  # the outcome of extra time and penalties, should it come to them

    @property
    def shown(self) -> Score:
        return self.score or _NARROWEST[self.outcome]


Picks = Mapping[str, Pick]  # by match key


def compact(draws: Floats) -> Floats:
    """Single precision, with each club's draws side by side: ample for playing matches, and twice as fast."""
    return cast(Floats, np.asfortranarray(draws, np.float32))


def play(home_rate: Floats, away_rate: Floats, rho: float, repeats: int, rng: np.random.Generator) -> Goals:
    """The hosts' and the visitors' goals, (2, repeats, rates).

    Each side holds a 16-bit ticket, and scores once for every step of its Poisson distribution that the
    ticket clears. The steps are worked out once for all the repeats.
    """
    shape = (2, repeats, len(home_rate))
    count = math.prod(shape)
    tickets = rng.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count].reshape(shape)
    goals = np.zeros(shape, np.uint8)
    home, away = goals
    _count_goals(home, home_rate, tickets[0])
    _count_goals(away, away_rate, tickets[1])
    if rho:
        # The low-score correction keeps both margins. Given the host's goals, all it does is
        # move the line between none and one for the visitor.
        safe = safe_rho(rho, home_rate, away_rate)
        blank = np.exp(-away_rate) * _TOP
        low = away <= 1
        for scored, factor in ((0, 1 - safe * home_rate * away_rate), (1, 1 + safe * away_rate)):
            scores = tickets[1] > np.clip(blank * factor, 0, _TOP).astype(np.uint16)
            away ^= (away ^ scores.view(np.uint8)) * (low & (home == scored)).view(np.uint8)
    return goals


def play_pick(
    pick: Pick | None,
    home_rate: Floats,
    away_rate: Floats,
    rho: float,
    repeats: int,
    rng: np.random.Generator,
) -> Goals:
    """As `play`, but a match that does not end as picked is played again until it does."""
    goals = play(home_rate, away_rate, rho, repeats, rng)
    if pick is None:
        return goals
    flat = goals.reshape(2, -1)
    wrong = np.arange(flat.shape[1])
    for _ in range(0 if pick.score else _MOST_REPLAYS):
        wrong = wrong[outcomes(*flat[:, wrong]) != pick.outcome]
        if not wrong.size:
            break
        columns = wrong % len(home_rate)
        flat[:, wrong] = play(home_rate[columns], away_rate[columns], rho, 1, rng)[:, 0]
    # An outcome so unlikely that it never came up is all but sure to be by the narrowest score.
    flat[:, wrong] = np.array(pick.shown)[:, None]
    return goals


def outcomes(home: Counts, away: Counts) -> Goals:
    """As `Score.outcome`."""
    found: Goals = (home <= away).view(np.uint8) + (home < away).view(np.uint8)
    return found


def _count_goals(goals: Goals, rate: Floats, tickets: NDArray[np.uint16]) -> None:
    # Counting stops where about one ticket in ten thousand would go on.
    high = float(rate.mean() + rate.std())
    most = min(math.ceil(high + 4.5 * math.sqrt(high)) + 1, _MOST_GOALS)
    chance = np.exp(-rate) * _TOP
    at_most = chance.copy()
    for count in range(1, most + 1):
        goals += (tickets > at_most.astype(np.uint16)).view(np.uint8)
        chance *= rate
        chance /= count
        at_most += chance
