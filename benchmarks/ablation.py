"""What each term and signal of the form model gains on the tuning seasons, by the filter alone.

Each is switched off in turn, with no retuning. A league's first two seasons are not scored.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from benchmarks.real_leagues import BIG_FIVE, SECOND_TIERS
from benchmarks.tune_form import LEAGUES, PRICED, Case, replay_of
from benchmarks.tuning import changed
from pitchcast.domain.inputs import Signal
from pitchcast.forecasting.backtest.scoring import paired_gap, rps
from pitchcast.models.form.settings import tuned
from pitchcast.models.posterior import Floats

GOALS: tuple[Signal, ...] = ("goals",)
SHOTS: tuple[Signal, ...] = ("goals", "shots")
_NONE = 1e-6  # a standard deviation of zero would make the covariance singular
TERMS: dict[str, Mapping[str, float]] = {
    "Easing off": {"stakes.loss": 0, "stakes.loss_by_strength": 0},
    "Its growth with strength": {"stakes.loss_by_strength": 0},
    "unpriced": {"components.unpriced.sd": _NONE},
    "effort": {"components.effort.sd": _NONE},
    "form": {"components.form.sd": _NONE},
    "ground": {"components.ground.sd": _NONE},
    "Both styles": {"components.style.sd": _NONE, "components.unpriced_style.sd": _NONE},
    "intake": {"components.intake.sd": _NONE},
    "A newcomer's start": {"newcomers.unknown.start": 0, "newcomers.unknown.by_spread": 0},
    "A returning club's past": {"returning": 0},
    "Forecast weights": {
        f"{n}.forecast_weight": 1 for n in ("components.form", "components.effort", "stakes")
    },
    "rho_shift": {"rho_shift": 0},
    "odds_scale": {"odds_scale": 1},
    "The shape of price noise": {f"price_noise.{name}": 0 for name in ("late", "lopsided", "tail")},
}


def scores(cases: Sequence[Case], changes: Mapping[str, float] | None = None) -> Floats:
    settings, replays = changed(tuned(), changes or {}), map(replay_of, cases)
    return np.concatenate(
        [rps(r.forecast(settings).chances, r.outcomes)[r.seasons_before > 1] for r in replays]
    )


def cases_of(signals: tuple[Signal, ...], leagues: Sequence[str] = LEAGUES, **options: bool) -> list[Case]:
    return [Case(code, signals, **options) for code in leagues]


def gain(without: Floats, given: Floats) -> str:
    return "{:.0f} ± {:.0f}".format(*1e5 * np.array(paired_gap(without, given)))


def main() -> None:
    full = {signals: scores(cases_of(signals)) for signals in (PRICED, GOALS)}
    print(
        f"Gains in units of 0.00001 of RPS, on {len(full[GOALS]):,} matches: with prices | from goals alone"
    )
    for name, changes in TERMS.items():
        gains = (gain(scores(cases_of(signals), changes), full[signals]) for signals in full)
        print(name, *gains, sep=" | ", flush=True)
    print(
        "Odds |",
        gain(scores(cases_of(SHOTS)), full[PRICED]),
        "|",
        gain(full[GOALS], scores(cases_of(("goals", "odds")))),
    )
    print(
        "Shots |",
        gain(scores(cases_of(("goals", "odds"))), full[PRICED]),
        "|",
        gain(full[GOALS], scores(cases_of(SHOTS))),
    )
    with_xg = (gain(scores(cases_of(s, BIG_FIVE)), scores(cases_of((*s, "xg"), BIG_FIVE))) for s in full)
    print("xG, in the big five", *with_xg, sep=" | ")
    both = (*BIG_FIVE, *SECOND_TIERS)
    next_door = (gain(scores(cases_of(s, both)), scores(cases_of(s, both, neighbours=True))) for s in full)
    print("The division next door, in ten leagues", *next_door, sep=" | ")


if __name__ == "__main__":
    main()
