"""Tunes the form model on seasons up to 2018-19, and rewrites bot/pitchcast/models/form/tuned.json.

Results are noisy, so most settings are tuned toward each match's closing odds instead: if those are
calibrated, the squared distance to them is the expected RPS gap. Each stage goes on from the current values.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from benchmarks.form_replay import Replay
from benchmarks.real_leagues import (
    BIG_FIVE,
    LAST_TUNING_SEASON,
    NORDIC,
    OTHERS,
    SECOND_TIERS,
    arrivals_in,
    league,
    with_xg,
)
from benchmarks.tuning import changed, gauss_newton, rps_terms, save
from pitchcast.domain.inputs import ALL_SIGNALS, Signal
from pitchcast.domain.match import Match
from pitchcast.models.form.settings import TUNED_FILE, FormSettings, tuned
from pitchcast.models.posterior import Floats

LEAGUES = (*BIG_FIVE, *SECOND_TIERS, *NORDIC, *OTHERS)
PRICED: tuple[Signal, ...] = ("goals", "shots", "odds")
_PACE_WEIGHT = 0.1  # the three chances say little about how many goals fall
_ADDITIVE = {
    "rho_shift": 0.05,
    "newcomers.*.start": 0.3,
    "newcomers.*.by_spread": 1.0,
    "returning": 0.5,
    "odds_scale": 0.05,
    "stakes.loss_by_strength": 0.3,
}
# A fit nearly always has history behind it, so a replay's first seasons count for less.
_SEASON_WEIGHTS = np.array([0.3, 0.6, 1.0])
FORECAST_WEIGHTS = [f"{name}.forecast_weight" for name in ("components.form", "components.effort", "stakes")]
# The market is taken to be right about these to within this, unless results show otherwise.
_WEIGHT_PRIOR_SD = 0.3


@dataclass(frozen=True)
class Case:
    league: str
    signals: tuple[Signal, ...]
    weight: float = 1.0
    neighbours: bool = False  # whether it is given the division above or below


@dataclass(frozen=True)
class Stage:
    cases: Sequence[Case]
    free: Sequence[str]  # patterns of settings
    held: Sequence[str] = ()


STAGES = {
    "main": Stage(
        [Case(code, PRICED) for code in LEAGUES] + [Case(code, ("goals",), 0.7) for code in LEAGUES],
        free=[
            *("rho_shift", "odds_scale", "newcomers.unknown.*", "returning", "components.*"),
            *("counts.*target.weight", "counts.goals.slope", "price_noise.*", "stakes.*"),
        ],
        # The tuning seasons hold no sudden change in home advantage, so they would have it never move.
        held=["*.forecast_weight", "components.home.*", "components.level.*", "components.effort.sd"],
    ),
    "arrivals": Stage(
        [
            Case(code, signals, weight, neighbours=True)
            for code in (*BIG_FIVE, *SECOND_TIERS)
            for signals, weight in ((PRICED, 1.0), (("goals",), 0.5))
        ],
        free=["newcomers.*", "by_goals"],
        held=["newcomers.unknown.*"],
    ),
    "xg": Stage(
        [Case(code, ALL_SIGNALS) for code in BIG_FIVE]
        + [Case(code, ("goals", "shots", "xg"), 0.5) for code in BIG_FIVE],
        free=["counts.xg.*weight", "counts.*.beside_xg"],
        held=["counts.xg.beside_xg", "counts.goals.beside_xg"],
    ),
}


@cache
def tuning_matches(code: str) -> list[Match]:
    return [match for match in with_xg(code, league(code)).matches if match.season <= LAST_TUNING_SEASON]


@cache
def replay_of(case: Case) -> Replay:
    arrivals = arrivals_in(case.league, case.signals) if case.neighbours else ()
    return Replay(tuning_matches(case.league), case.signals, arrivals)


def misses_of(cases: Sequence[Case], settings: FormSettings) -> Floats:
    found = []
    for case in cases:
        replay = replay_of(case)
        chances, pace, _ = replay.forecast(settings)
        weights = case.weight * _SEASON_WEIGHTS.take(replay.seasons_before, mode="clip")
        found += [
            rps_terms(weights[:, None] * (chances - replay.market)),
            weights * _PACE_WEIGHT * (pace - replay.market_pace),
        ]
    return np.concatenate(found) / np.sqrt(sum(len(replay_of(case).matches) for case in cases))


def surprises(settings: FormSettings) -> Floats:
    """Return how far each result fell from its forecast."""
    found = []
    for code in LEAGUES:
        replay = replay_of(Case(code, PRICED))
        chances = replay.forecast(settings).chances
        found.append(1 - replay.outcomes - (chances[:, 0] - chances[:, 2]))
    return np.concatenate(found)


def with_forecast_weights(settings: FormSettings) -> FormSettings:
    """Odds cannot teach where they go wrong. So regress what happened on each term, and shrink the answer."""
    for name in FORECAST_WEIGHTS:
        error = surprises(settings)
        slope = error - surprises(changed(settings, {name: 2.0}))
        extra, variance = slope @ error / (slope @ slope), error.var() / (slope @ slope)
        print(f"Results put {name} at {1 + extra:.2f} ± {np.sqrt(variance):.2f}")
        settings = changed(settings, {name: float(1 + extra / (1 + variance / _WEIGHT_PRIOR_SD**2))})
    return settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stages", nargs="*", choices=list(STAGES), default=list(STAGES))
    parser.add_argument("--rounds", type=int, default=2, help="Jacobians in each stage")
    options = parser.parse_args()
    settings = changed(tuned(), dict.fromkeys(FORECAST_WEIGHTS, 1.0))
    for name in options.stages:
        print(f"Stage {name}: ", end="")
        stage = STAGES[name]
        misses = partial(misses_of, stage.cases)
        settings = gauss_newton(
            misses, settings, stage.free, held=stage.held, additive=_ADDITIVE, rounds=options.rounds
        )
    save(with_forecast_weights(settings), TUNED_FILE)


if __name__ == "__main__":
    main()
