"""Draws random scores from Poisson rates, many times faster than one by one."""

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
_USUAL_GOALS, _MOST_GOALS = 6, 60
_TOO_RARE = 1e-4  # the share of scores that may be cut short
_MOST_REPLAYS = 200
_NARROWEST = (Score(1, 0), Score(1, 1), Score(0, 1))


class Pick(NamedTuple):
    """A pick is a reader's choice of how a match ends, which holds in every simulated season."""

    outcome: int  # 0 for a home win, 1 for a draw and 2 for an away win
    score: Score | None = None
    level: int | None = None  # the outcome of extra time and penalties, should it come to them

    @property
    def shown(self) -> Score:
        return self.score or _NARROWEST[self.outcome]


Picks = Mapping[str, Pick]  # by match key


def compact(draws: Floats) -> Floats:
    """Returns draws in single precision, with each club's side by side, which makes playing twice as fast."""
    return cast(Floats, np.asfortranarray(draws, np.float32))


def play(home_rate: Floats, away_rate: Floats, rho: float, repeats: int, rng: np.random.Generator) -> Goals:
    """Returns the hosts' and the visitors' goals, shaped (2, repeats, rates).

    It samples by inversion: a side scores once for every step of its cumulative distribution that a random
    16-bit ticket clears. The steps are worked out once for all the repeats. `rho` is the Dixon-Coles term.
    """
    shape = (2, repeats, len(home_rate))
    count = math.prod(shape)
    tickets = rng.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count].reshape(shape)
    goals, rates = np.zeros(shape, np.uint8), np.array([home_rate, away_rate])[:, None]
    chance = np.exp(-rates) * _TOP
    at_most, blank = chance.copy(), chance[1].copy()
    for scored in range(1, _MOST_GOALS + 1):
        goals += (tickets > at_most.astype(np.uint16)).view(np.uint8)
        chance *= rates
        chance /= scored
        at_most += chance
        if scored > _USUAL_GOALS and at_most.mean() > _TOP * (1 - _TOO_RARE):
            break
    if rho:
        # The low-score correction keeps both margins. Given the host's goals, all it does is
        # move the line between none and one for the visitor.
        safe = safe_rho(rho, home_rate, away_rate)
        home, away = goals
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
    """Returns goals as `play` does, but plays a picked match again until it ends as picked."""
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
    """Returns 0 for each home win, 1 for each draw and 2 for each away win."""
    found: Goals = (home <= away).view(np.uint8) + (home < away).view(np.uint8)
    return found
