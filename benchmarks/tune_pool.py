"""Tunes the pool on matches before July 2019, or before 2019 for nations, and rewrites its tuned.json.

It is least squares on the filter's forecasts, with a cost on leaving the current values, since results are
noisy. The Champions League is replayed three times: with all leagues, with the big five, and with none.
"""

import argparse
from collections.abc import Sequence
from datetime import UTC, date, datetime

import numpy as np

from benchmarks.form_replay import laplace_chances
from benchmarks.real_leagues import BIG_FIVE, data_folder, europe_files, league
from benchmarks.tuning import gauss_newton, rps_terms, save
from pitchcast.api.files import results_from_files
from pitchcast.domain.inputs import ALL_SIGNALS, Division
from pitchcast.forecasting.pools import members_at
from pitchcast.models.pool.design import Design
from pitchcast.models.pool.filter import cup_results, filter_pool, steps_of
from pitchcast.models.pool.rate import screened_signals
from pitchcast.models.pool.settings import TUNED_FILE, PoolSettings, tuned
from pitchcast.models.posterior import Floats

_GOALS_WEIGHT = 0.1
_ADDITIVE = {"*.rho": 0.1, "*.mean": 0.3, "*_carried": 1.0, "*.by_coefficient": 0.4}
# No domestic cup and no second European cup of those years is in the files, so these are set by judgement.
# The coefficients know the tuning's own results, which would make countries seem not to change.
_HELD = ["*.home.sd", "*.level.sd", "*.country_form.*", "*.home.memory", "*.level.memory", "*.ground.memory"]


class PoolReplay:
    """A pool's cup matches forecast in one pass of the filter, with no sampling."""

    def __init__(self, members: Sequence[Division], first: date, step_days: int = 3) -> None:
        self._members, self._step_days, results = members, step_days, cup_results(members, 0)
        self._results = results
        self._scored = np.array([result.day >= first.toordinal() for result in results])
        self._signals, _ = screened_signals(results, ALL_SIGNALS)
        self.matches = [result.match for result in results if result.day >= first.toordinal()]
        self.outcomes = np.array([match.score.outcome for match in self.matches if match.score])
        self._goals_sd = np.sqrt(self.forecast(tuned())[1])

    def forecast(self, settings: PoolSettings) -> tuple[Floats, Floats]:
        """Each match's chances, and the goals expected of both sides."""
        design = Design(settings, self._members, ALL_SIGNALS)
        steps = steps_of(design, self._results, self._signals, self._results[-1].day, self._step_days)
        edge, variance, pace = filter_pool(design, steps).predictions[:, self._scored]
        goals = 2 * np.exp(pace + variance / 8) * np.cosh(edge / 2)
        return laplace_chances(edge, variance, pace, design.football.rho), goals

    def misses(self, settings: PoolSettings) -> Floats:
        (chances, goals), scored = (
            self.forecast(settings),
            np.array([m.score for m in self.matches]).sum(axis=1),
        )
        of_goals = _GOALS_WEIGHT * (scored - goals) / self._goals_sd
        return np.append(rps_terms(chances - np.eye(3)[self.outcomes]), of_goals) / np.sqrt(len(scored))


def tune_clubs(settings: PoolSettings, rounds: int) -> PoolSettings:
    members = members_at(results_from_files(europe_files()), datetime(2019, 6, 15, tzinfo=UTC))
    cups, big_five = (
        [m for m in members if not m.is_league],
        {league(code).competition.key for code in BIG_FIVE},
    )
    pools = {0.7: members, 0.5: [*cups, *(m for m in members if m.key in big_five)], 0.49: cups}
    replays = [(weight, PoolReplay(pool, date(2012, 7, 1))) for weight, pool in pools.items()]
    free = [
        "clubs.*",
        "levels.*by_coefficient",
        "levels.country.sd",
        "levels.entrant.mean",
        "levels.member.*",
    ]
    return gauss_newton(
        lambda tried: np.concatenate([weight * replay.misses(tried) for weight, replay in replays]),
        settings,
        [*free, "levels.carried.mean", "levels.style_carried", "levels.level_carried"],
        held=[*_HELD, "clubs.friendly_weight", "clubs.*_form.*"],
        additive=_ADDITIVE,
        rounds=rounds,
        caution=6e-4,
    )


def tune_nations(settings: PoolSettings, rounds: int) -> PoolSettings:
    records = results_from_files([data_folder() / "international" / "results.csv"])
    replay = PoolReplay(members_at(records, datetime(2018, 12, 31, tzinfo=UTC)), date(2009, 1, 1), 30)
    return gauss_newton(
        replay.misses, settings, ["nations.*"], held=_HELD, additive=_ADDITIVE, rounds=rounds, caution=6e-5
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1, help="Jacobians for each kind of pool")
    rounds = parser.parse_args().rounds
    save(tune_nations(tune_clubs(tuned(), rounds), rounds), TUNED_FILE)


if __name__ == "__main__":
    main()
