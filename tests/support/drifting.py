"""Simulated leagues whose strengths drift, and how often the form model's 90% intervals hold the truth.

The leagues are not drawn from the model: each attack and defence is one plain autoregression, and the market
is a simple learner that sees the goals and some news of its own.
"""

from datetime import UTC, date, datetime, timedelta
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pitchcast.domain.competition import Competition
from pitchcast.domain.inputs import ALL_SIGNALS, Inputs, Signal
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Match, Odds, Pair, Score
from pitchcast.domain.record import Record
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.models.fit import fit
from pitchcast.models.posterior import Floats
from pitchcast.models.prices import outcome_chances
from pitchcast.models.tally import sides

CLUBS = tuple(sorted(INVENTED_CLUBS[:16]))
_SPREAD = 0.25  # of attack, and of defence
_WEEKLY_DRIFT = 0.02
_SUMMER_DRIFT = 0.06
_LOG_RATES = np.array([[0.37], [0.07]])  # of an average host and visitor
# The noise of the market's weekly glimpse of each effect. With this, a goal moves it about as far as a
# goal moves real prices.
REAL_MARKET = 0.6
_MARGIN_POWER = 0.95


class DriftingLeague(NamedTuple):
    matches: list[Match]
    strengths: dict[date, Floats]  # by each round's first day, against the average club

    def inputs(self, day: date, signals: tuple[Signal, ...] = ALL_SIGNALS) -> Inputs:
        results = Record(Competition(key="drifting", name="Drifting league"), tuple(self.matches))
        now = datetime(day.year, day.month, day.day, tzinfo=UTC)
        return inputs_at(results, now, signals=signals)


def drifting_league(seed: int, seasons: int = 3, news_sd: float = REAL_MARKET) -> DriftingLeague:
    """With goals, shots, xG and odds for every match."""
    rng = np.random.default_rng(seed)
    truth = rng.normal(0, _SPREAD, (2, len(CLUBS)))
    # The variance at which a Kalman filter settles, which is also its gain.
    doubt = _WEEKLY_DRIFT / np.sqrt(news_sd**-2 + np.exp(_LOG_RATES).mean())
    market = truth + rng.normal(0, np.sqrt(doubt), truth.shape)
    league, last_day = DriftingLeague([], {}), date.min
    for _, group in groupby(
        simulate_league(date(2021, 4, 3), clubs=CLUBS, seasons=seasons), lambda m: m.round
    ):
        fixtures = list(group)
        day = fixtures[0].day or date.min
        drift = _SUMMER_DRIFT if day - last_day > timedelta(weeks=2) else _WEEKLY_DRIFT
        truth = truth * np.sqrt(1 - (drift / _SPREAD) ** 2) + rng.normal(0, drift, truth.shape)
        market += doubt / news_sd**2 * (rng.normal(truth, news_sd) - market)
        league.strengths[day], last_day = truth.sum(axis=0) - truth.sum(axis=0).mean(), day

        playing = np.array(sides(fixtures, CLUBS)[:2])
        rates, believed = (
            np.exp(_LOG_RATES + attack[playing] - defence[playing[::-1]])
            for attack, defence in (truth, market)
        )
        goals = rng.poisson(rates)
        market[0, playing] += doubt * (goals - believed)
        market[1, playing[::-1]] -= doubt * (goals - believed)
        league.matches.extend(_reported(fixtures, goals, rates, believed, rng))
    return league


def _reported(
    fixtures: list[Match], goals: Floats, rates: Floats, believed: Floats, rng: np.random.Generator
) -> list[Match]:
    def tally(usual: float, slope: float, shape: float) -> Floats:
        return rng.poisson(usual * rates**slope * rng.gamma(shape, 1 / shape, rates.shape))

    on_target = goals + tally(2.5, 0.5, 8)
    shots, xg = on_target + tally(7, 0.5, 6), (goals + rng.gamma(3 * rates**0.75)) / 4
    prices = (
        outcome_chances(np.log(believed[0] / believed[1]), np.log(believed).mean(axis=0), 0) ** -_MARGIN_POWER
    )
    return [
        match._replace(
            score=Score(*goals[:, place].tolist()),
            shots=Pair(*shots[:, place].tolist()),
            shots_on_target=Pair(*on_target[:, place].tolist()),
            xg=Pair(*xg[:, place].round(2).tolist()),
            odds=Odds(*prices[:, place].round(3).tolist()),
        )
        for place, match in enumerate(fixtures)
    ]


def coverage(leagues: int, signals: tuple[Signal, ...], news_sd: float = REAL_MARKET) -> float:
    """Each league is fitted once, on the eve of a round of its second or third season."""
    inside = []
    for seed in range(leagues):
        league = drifting_league(seed, news_sd=news_sd)
        days = list(league.strengths)
        day = days[np.random.default_rng(seed).integers(len(days) // 3, len(days))]
        posterior = fit(league.inputs(day, signals), cores=1).posterior
        low, high = np.quantile(posterior.attack + posterior.defence, [0.05, 0.95], axis=0)[
            :, np.argsort(posterior.clubs)
        ]
        inside.append((low <= league.strengths[day]) & (league.strengths[day] <= high))
    return float(np.mean(inside))
