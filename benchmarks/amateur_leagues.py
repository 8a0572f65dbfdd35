"""How often the gate refuses an honest amateur league whose clubs changed over the winter.

Each league has 8 to 14 clubs, goals alone, and one to three earlier seasons. In half of them the best and the
worst club change places, as when a squad moves. In the other half the teams are drawn afresh every year.
Each is fitted once, at a random round of its last season.
"""

import argparse
from collections import Counter
from datetime import UTC, date, datetime, time
from itertools import groupby

import numpy as np

from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import GateRefused
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Score
from pitchcast.domain.record import Record
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.models.fit import fit
from pitchcast.models.tally import sides


def amateur_league(seed: int, redrawn: bool) -> Inputs:
    rng = np.random.default_rng(seed)
    clubs, seasons = INVENTED_CLUBS[: 2 * rng.integers(4, 8)], int(rng.integers(2, 5))
    spread, pace = rng.uniform(0.5, 1.2), rng.uniform(0.4, 1.1)
    strength, matches = rng.normal(0, spread, len(clubs)), []
    schedule = simulate_league(date(2021, 3, 6), clubs=clubs, seasons=seasons)
    for year, (_, group) in enumerate(groupby(schedule, lambda match: match.season), 1):
        if redrawn:
            strength = rng.normal(0, spread, len(clubs))
        elif year == seasons:
            best, worst = strength.argmax(), strength.argmin()
            strength[[best, worst]] = strength[[worst, best]]
        strength, season = strength + rng.normal(0, 0.15, len(clubs)), list(group)
        hosts, visitors, _ = sides(season, clubs)
        edge = strength[hosts] - strength[visitors] + 0.05
        goals = rng.poisson(np.exp([pace + edge / 2, pace - edge / 2])).T.tolist()
        matches += [match._replace(score=Score(*score)) for match, score in zip(season, goals, strict=True)]
    now = datetime.combine(season[rng.integers(len(season))].day, time.max, UTC)
    return inputs_at(Record(Competition(key="park", name="Park"), tuple(matches)), now)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leagues", type=int, default=300)
    parser.add_argument("--first-seed", type=int, default=0)
    options, found = parser.parse_args(), Counter()
    for seed in range(options.first_seed, options.first_seed + options.leagues):
        kind = "redrawn" if seed % 2 else "a squad moved"
        try:
            fitted = fit(amateur_league(seed, redrawn=kind == "redrawn"), cores=1)
            found[kind, f"passed, with carry-over {fitted.settings['carry_over']}"] += 1
        except GateRefused as refusal:
            found[kind, "refused"] += 1
            print(seed, refusal, flush=True)
    print(*sorted(found.items()), sep="\n")


if __name__ == "__main__":
    main()
