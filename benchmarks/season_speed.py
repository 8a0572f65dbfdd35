"""100,000 seasons of each preset, beside the Premier League's and NumPy drawing its 76 million scores."""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from pitchcast.config.presets.catalog import load_preset, preset_keys
from pitchcast.models.posterior import Drift
from pitchcast.simulate.endings import simulate
from pitchcast.simulate.outlook.whole import SEASONS
from pitchcast.simulate.plan import plan_of
from tests.support.formats import opening_of
from tests.support.leagues import made_up_posterior

_REPEATS = 3


def _seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(_REPEATS):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def _preset_seconds(key: str) -> float:
    inputs = opening_of(load_preset(key))
    posterior = made_up_posterior(inputs.season_clubs, rho=-0.06, drift=Drift.steady(0.03, 0.015))
    rng = np.random.default_rng(1)
    return _seconds(lambda: simulate(plan_of(inputs), posterior, SEASONS, rng))


def main() -> None:
    plain = _preset_seconds("premier-league")
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    numpy = 760 * _seconds(partial(np.random.default_rng(1).poisson, 1.4, SEASONS))
    print(f"{SEASONS:,} seasons: {plain:.2f} s, the process peaking at {megabytes:.0f} MB (limit 500)")
    print(f"Generator.poisson, {760 * SEASONS:,} scores: {numpy:.2f} s")
    print(f"Ratio: {plain / numpy:.2f} (limit 1)\n\nAgainst the Premier League (limit 3):")
    for key in sys.argv[1:] or preset_keys():
        print(f"{key:<24}{_preset_seconds(key) / plain:.1f}")


if __name__ == "__main__":
    main()
