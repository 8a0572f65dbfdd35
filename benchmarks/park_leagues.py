"""Simulated amateur leagues, unlike those that `form` was tuned on: how far it is from the true chances.

Twelve clubs play one double round robin, a round a week, with no earlier seasons. Strength starts from
Normal(0, 0.9) and walks 0.03 a week; style is Normal(0, 0.2). The home edge is 0.05, the pace is 0.85, goals
are Poisson, and nobody eases off. The second half of each season is scored.
"""

import argparse
import tempfile
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import skellam

from benchmarks.form_replay import laplace_chances
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Match, Score
from pitchcast.forecasting.backtest.summary import columns_of
from pitchcast.models.form.history import filter_seasons
from pitchcast.models.form.seasons import seasons_of
from pitchcast.models.form.settings import tuned
from pitchcast.models.posterior import Floats
from pitchcast.models.tally import sides

CLUBS = INVENTED_CLUBS[:12]
OPENING = date(2024, 4, 6)


def park_league(seed: int) -> tuple[list[Match], Floats]:
    """The matches, and the true chances of each."""
    rng = np.random.default_rng(seed)
    strength, style = rng.normal(0, 0.9, len(CLUBS)), rng.normal(0, 0.2, len(CLUBS))
    matches, truth = [], []
    for week, (_, group) in enumerate(groupby(simulate_league(OPENING, clubs=CLUBS), lambda m: m.round)):
        fixtures, day = list(group), OPENING + timedelta(weeks=week)
        hosts, visitors, _ = sides(fixtures, CLUBS)
        edge, pace = strength[hosts] - strength[visitors] + 0.05, 0.85 + (style[hosts] + style[visitors]) / 2
        rates = np.exp([pace + edge / 2, pace - edge / 2])
        goals = rng.poisson(rates).T.tolist()
        matches += [
            match.without_statistics()._replace(day=day, kickoff=None, score=Score(*score))
            for match, score in zip(fixtures, goals, strict=True)
        ]
        truth.append(np.c_[skellam.sf(0, *rates), skellam.pmf(0, *rates), skellam.cdf(-1, *rates)])
        strength = strength + rng.normal(0, 0.03, len(CLUBS))
    return matches, np.vstack(truth)


def filter_alone(matches: list[Match], truth: Floats) -> float:
    [season] = filter_seasons(seasons_of(matches, ("goals",)))
    misses = laplace_chances(*season.predictions, tuned().rho + tuned().rho_shift) - truth
    return float(np.mean(misses[len(matches) // 2 :, ::2] ** 2))


def main() -> None:
    from benchmarks.accuracy import backtest

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leagues", type=int, default=8)
    leagues = {f"Park {seed}": park_league(seed) for seed in range(parser.parse_args().leagues)}
    rows = pd.DataFrame(
        (name, match.day, match.home, match.away, *match.score, *true)
        for name, league in leagues.items()
        for match, true in zip(*league, strict=True)
    )
    rows.columns = ["league", "date", "home", "away", "home_goals", "away_goals", *columns_of("true")]
    with tempfile.TemporaryDirectory() as folder:
        rows.iloc[:, :6].to_csv(file := Path(folder) / "parks.csv", index=False)
        days = OPENING + timedelta(weeks=len(CLUBS) - 1), rows.date.max()
        scored = backtest([file], days, "--model", "form,classic")
    scored = scored.merge(rows, on=["league", "home", "away"])
    squares = (scored.p_home - scored.true_home) ** 2 + (scored.p_away - scored.true_away) ** 2
    found = (squares / 2).groupby(scored.model).mean()
    found["the filter alone"] = np.mean([filter_alone(*league) for league in leagues.values()])
    print(pd.DataFrame({"distance": found, "against classic": found / found.classic}).round(4))


if __name__ == "__main__":
    main()
