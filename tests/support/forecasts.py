"""Real Forecasts of simulated competitions. Each is fitted once in a process."""

from datetime import UTC, date, datetime, timedelta
from functools import cache

import numpy as np

from pitchcast.domain.competition import Competition
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Match, Score, Status
from pitchcast.domain.record import Record
from pitchcast.domain.rules import RuleBook, Rules, Zone
from pitchcast.forecasting.build import build_forecast
from pitchcast.forecasting.inputs import inputs_at
from tests.support.leagues import in_format

MID_SEASON = datetime(2025, 7, 10, 12, tzinfo=UTC)  # fourteen of 22 rounds are played
MID_CUP = datetime(2025, 5, 15, 12, tzinfo=UTC)  # the quarter-finals are next
ZONES = (
    Zone(key="title", name="Title", first=1, last=1, kind="title"),
    Zone(key="europe", name="Europe", first=1, last=3),
    Zone(key="relegation", name="Relegation", first=11, last=12, kind="relegation"),
)


@cache
def league_results():
    """Twelve invented clubs, in 2024 and 2025."""
    competition = Competition(key="demo", name="Demo League", rules=RuleBook(clubs=12, zones=ZONES))
    return Record(competition, tuple(simulate_league(date(2024, 4, 6), seasons=2)))


def league_inputs(now=MID_SEASON, model="classic"):
    return inputs_at(league_results(), now, model=model)


@cache
def league_forecast(now=MID_SEASON, model="classic"):
    return build_forecast(league_inputs(now, model), now)


@cache
def cup_results():
    """Thirty-two invented clubs, with a round each week from 3 May 2025."""
    return Record(
        Competition(key="demo-cup", name="Demo Cup", kind="cup"), in_format(simulate_cup(), Rules(), "cup")
    )


def cup_inputs(now=MID_CUP):
    return inputs_at(cup_results(), now)


@cache
def cup_forecast(now=MID_CUP):
    return build_forecast(cup_inputs(now), now)


def simulate_cup(clubs=INVENTED_CLUBS[:32], seed=1):
    """A whole knockout, in which a drawn match goes to a shoot-out."""
    rng = np.random.default_rng(seed)
    quality = dict(zip(clubs, rng.normal(0, 0.25, len(clubs)), strict=True))
    left, matches, kickoff = list(clubs), [], datetime(2025, 5, 3, 15, tzinfo=UTC)
    while len(left) > 1:
        ties, left = list(zip(left[::2], left[1::2], strict=True)), []
        for home, away in ties:
            edge = quality[home] - quality[away]
            score = Score(*rng.poisson(np.exp([0.4 + edge, 0.4 - edge])).tolist())
            shootout = Score(*rng.permutation([5, 4]).tolist()) if score.outcome == 1 else None
            matches.append(
                Match(home, away, kickoff.date(), kickoff, "2025", Status.FINISHED, score, shootout=shootout)
            )
            left.append(home if (shootout or score).outcome == 0 else away)
        kickoff += timedelta(weeks=1)
    return matches
