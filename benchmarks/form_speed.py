"""The form model's speed, as ratios to the plain fit. A refit counts the filter, sampling and the gate."""

import argparse
from collections.abc import Callable
from datetime import UTC, datetime
from statistics import median
from time import perf_counter

from benchmarks.plain_fit import plain_fit
from benchmarks.real_leagues import BIG_FIVE, REPORTED_DAYS, league, league_files
from pitchcast.api.files import results_from_files
from pitchcast.domain.results import Results
from pitchcast.forecasting.backtest.refits import Trial
from pitchcast.forecasting.backtest.summary import summarise
from pitchcast.forecasting.backtest.walk import walk_forward
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.models.fit import fit
from pitchcast.models.form import evidence

_NOW = datetime(2026, 4, 17, tzinfo=UTC)
_REPEATS = 7
_CORES = 2  # as the plain fit


def seconds(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def refit_seconds(results: Results) -> float:
    evidence._season.cache_clear()  # as in a new process
    return seconds(lambda: fit(inputs_at(results, _NOW), cores=_CORES))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backtest", action="store_true", help="also time the whole big-five backtest")
    options = parser.parse_args()
    files = league_files("E0")
    [four], [every] = results_from_files(files[-4:]), results_from_files(files)
    refit_seconds(four)  # compiles
    plain = median(plain_fit(seed).seconds for seed in range(3))
    times = [(refit_seconds(four), refit_seconds(every)) for _ in range(_REPEATS)]
    on_four, on_every = map(median, zip(*times, strict=True))
    print(f"The plain fit: {plain:.2f} s")
    print(f"A refit on four seasons: {on_four:.2f} s, {on_four / plain:.2f} of the plain fit (target: 0.5)")
    print(f"On all {len(files)} seasons: {on_every:.2f} s, {on_every / on_four:.2f} of that (target: 1.2)")
    if options.backtest:
        started = perf_counter()
        trials = [Trial(league(code)) for code in BIG_FIVE]
        backtest = walk_forward(trials, *REPORTED_DAYS, jobs=_CORES, resume=False)
        whole = perf_counter() - started
        print(f"The big-five backtest: {whole:.0f} s, {whole / plain:.0f} plain fits (target: 500)")
        score = summarise(backtest.matches)
        print(f"It forecast {score['matches']:,} matches, with a gap of {score['gap']:.5f}")


if __name__ == "__main__":
    main()
