"""Simulation-based calibration of the classic model.

Each season is played with effects drawn from the prior, and then fitted. If the sampler is right,
the rank of each true value among the draws is uniform.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

import numpy as np
from scipy.stats import kstest

from pitchcast.domain.inputs import Inputs
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Match, Score
from pitchcast.models.fit import prepare
from pitchcast.models.posterior import Floats, Posterior
from pitchcast.models.programs import executable, program_path
from pitchcast.models.sampler import sample
from pitchcast.models.tally import MatchArrays, sides

LEVEL = 0.01  # for all the quantities together
_DRAWS, _RANKED_AMONG = 100, 99


def ranks(seasons: int, clubs: int = 16, seed: int = 1, stretch: float = 1.0) -> dict[str, Floats]:
    """As shares from 0 to 1. `stretch` scales the true attacks: other than 1, calibration should fail."""
    rng = np.random.default_rng(seed)
    schedule = simulate_league(date(2024, 4, 6), clubs=INVENTED_CLUBS[:clubs])
    blank = Inputs(competition="x", name="X", kind="league", model="classic", season="2024", matches=schedule)
    compiled = executable(program_path("classic"))
    found: dict[str, list[float]] = {}
    for season in range(seasons):
        truth = prepare(blank).prior(rng, 1)
        truth = replace(truth, attack=truth.attack * stretch)
        stage = int(rng.integers(clubs // 2, len(schedule) + 1))
        played = play(schedule[:stage], truth, rng)
        matches = (*played, *(match.as_fixture() for match in schedule[stage:]))
        problem = prepare(blank.model_copy(update={"matches": matches}))
        run = sample(compiled, problem.data, replace(problem.effort, draws=_DRAWS), season + 1, seconds=60)
        drawn = dict(_quantities(problem.read(run.draws).thinned(_RANKED_AMONG), played))
        for name, true in _quantities(truth, played):
            found.setdefault(name, []).append(
                (np.sum(drawn[name] < true) + rng.random()) / (_RANKED_AMONG + 1)
            )
    return {name: np.array(shares) for name, shares in found.items()}


def p_values(found: dict[str, Floats]) -> dict[str, float]:
    """Kolmogorov-Smirnov tests of the ranks, for bias, and of their distance from the middle, for width."""
    return {
        name: min(1, 2 * min(kstest(each, "uniform").pvalue for each in (shares, np.abs(2 * shares - 1))))
        for name, shares in found.items()
    }


def calibrated(found: dict[str, Floats]) -> bool:
    return min(p_values(found).values()) > LEVEL / len(found)


def play(schedule: list[Match], truth: Posterior, rng: np.random.Generator) -> list[Match]:
    """The matches with new scores, under the first draw of `truth`."""
    goals = rng.poisson(np.array(truth.rates(*sides(schedule, truth.clubs)))[:, 0]).T.tolist()
    return [match._replace(score=Score(*score)) for match, score in zip(schedule, goals, strict=True)]


def _quantities(draws: Posterior, played: list[Match]) -> Iterator[tuple[str, Floats]]:
    yield from draws.shared.items()
    for name, effect in draws.club_effects.items():
        yield f"one club's {name}", effect[:, 0]
        yield f"average {name}", effect.mean(axis=1)
        yield f"sd of {name}", effect.std(axis=1)
    yield "attack times defence", np.mean(draws.attack * draws.defence, axis=1)
    # A sampler that ignored the matches would get every other rank right.
    tally = MatchArrays.of(played, draws.clubs)
    home, away = draws.rates(tally.hosts, tally.visitors)
    yield (
        "log likelihood",
        np.log(home) @ tally.host_goals + np.log(away) @ tally.visitor_goals - (home + away).sum(axis=1),
    )
