"""The classic model fits one league season, and gives each club an attack, a defence and a home advantage."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from pitchcast.domain.inputs import Inputs
from pitchcast.models.attempts import PreparedModel
from pitchcast.models.posterior import Floats, Posterior
from pitchcast.models.sampler import Draws, Effort
from pitchcast.models.tally import MatchArrays, forecast_clubs

_EFFECTS = ("home", "attack", "defence")  # in the Stan program's order
_INTERCEPT_PRIOR, _SPREAD_PRIOR = (0.4, 0.1), (0.15, 0.05)
# The program's coordinates have about unit scale. For a league of the usual size that leaves nothing to
# adapt: seven steps of this size cross the posterior. Smaller and larger ones need shorter steps.
_USUAL_SIZES = range(10, 27)
_QUICK = Effort(warmup=30, draws=1200, adapt_delta=0, step_size=0.52, adapt_metric=False, init_radius=1.5)
_CAREFUL = replace(_QUICK, warmup=150, adapt_delta=0.9)


def prepare(inputs: Inputs) -> PreparedModel:
    clubs = forecast_clubs(inputs)
    played = [match for match in inputs.season_matches if match.played]
    data = _stan_data(MatchArrays.of(played, clubs))
    return PreparedModel(
        data,
        played,
        read=lambda draws: _read(draws, data, clubs),
        prior=lambda rng, count: _prior(rng, count, clubs),
        effort=_QUICK if len(clubs) in _USUAL_SIZES else _CAREFUL,
    )


def _stan_data(tally: MatchArrays) -> dict[str, Any]:
    """Returns the season's goal totals, and a normal approximation to the posterior.

    The likelihood needs only each club's totals and a table of who has hosted whom. `stan/classic.stan`
    samples in coordinates in which the approximation is a standard normal, which changes only its speed.
    """
    count, at_home = tally.clubs, ~tally.neutral
    meetings = np.zeros((2, count, count))
    np.add.at(meetings, (tally.neutral.astype(int), tally.hosts, tally.visitors), 1)
    hosts_scored, hosts_conceded = (
        tally.by_club(goals * at_home, 0) for goals in (tally.host_goals, tally.visitor_goals)
    )
    scored = tally.by_club(tally.host_goals, tally.visitor_goals)
    conceded = tally.by_club(tally.visitor_goals, tally.host_goals)
    contrasts = np.linalg.qr(np.ones((count, 1)), mode="complete").Q[:, 1:]

    # The approximation compares each club's totals with those of an average club. A goal is added to
    # every count, which keeps it finite before the first match.
    def excess(totals: Floats, matches: Floats) -> Floats:
        usual = matches * totals.sum() / max(matches.sum(), 1) + 1
        return np.asarray(usual * np.log((totals + 1) / usual))

    hosted, appearances = tally.by_club(at_home, 0), tally.by_club(1, 1)
    home_excess = excess(hosts_scored, hosted) - excess(hosts_conceded, hosted)
    pull = np.column_stack([home_excess, excess(scored, appearances), -excess(conceded, appearances)])
    goals, host_goals, visitor_goals = scored.sum(), hosts_scored.sum(), hosts_conceded.sum()
    information = np.array(
        [
            [host_goals + visitor_goals, host_goals, visitor_goals],
            [host_goals, goals, 0],
            [visitor_goals, 0, goals],
        ]
    )
    prior_level, prior_goals = _INTERCEPT_PRIOR[0], _INTERCEPT_PRIOR[1] ** -2
    return {
        "n_clubs": count,
        "meetings": meetings[0],
        "neutral_meetings": meetings[1] + meetings[1].T,
        "goals": goals,
        "goal_totals": np.column_stack([hosts_scored - hosts_conceded, scored, -conceded]),
        "contrasts": contrasts,
        "information": (information + np.eye(3)) / count,
        "pull": contrasts.T @ pull,
        "home_pull": host_goals - visitor_goals,
        "level_guess": math.log(
            (goals + prior_goals) / (appearances.sum() + prior_goals / math.exp(prior_level))
        ),
        "level_sd": (goals + prior_goals) ** -0.5,
    }


def _read(draws: Draws, data: dict[str, Any], clubs: tuple[str, ...]) -> Posterior:
    """Undoes the program's change of coordinates. Having Stan write out the effects would cost far more."""
    spread = draws["spread"]
    root = spread[:, :, None] * draws["corr_root"]
    home_sd = spread[:, 0] / math.sqrt(len(clubs))
    narrowing = (1 + data["goals"] * home_sd**2) ** -0.5
    unit_average = draws["free_average"].copy()
    unit_average[:, 0] = narrowing * (unit_average[:, 0] + narrowing * home_sd * data["home_pull"])
    average = np.einsum("dij,dj->di", root, unit_average) / math.sqrt(len(clubs))

    scale = np.linalg.solve(np.linalg.cholesky(np.eye(3) + root.mT @ data["information"] @ root), root.mT)
    apart = data["contrasts"] @ ((draws["free_contrast"] + data["pull"] @ scale.mT) @ scale)
    return _posterior(clubs, draws["level"] - average[:, 1] + average[:, 2], spread, average[:, None] + apart)


def _prior(rng: np.random.Generator, count: int, clubs: tuple[str, ...]) -> Posterior:
    candidates = rng.normal(*_SPREAD_PRIOR, 6 * count + 20)
    spread = candidates[candidates > 0][: 3 * count].reshape(count, 3)
    # The inner products of three random directions in four dimensions are LKJ(1).
    directions = rng.normal(size=(count, 3, 4))
    root = spread[:, :, None] * directions / np.linalg.norm(directions, axis=2, keepdims=True)
    effects = rng.normal(size=(count, len(clubs), 4)) @ root.mT
    return _posterior(clubs, rng.normal(*_INTERCEPT_PRIOR, count), spread, effects)


def _posterior(clubs: tuple[str, ...], intercept: Floats, spread: Floats, effects: Floats) -> Posterior:
    home, attack, defence = np.moveaxis(effects, 2, 0).copy()
    spreads = {f"{name}_spread": spread[:, place] for place, name in enumerate(_EFFECTS)}
    return Posterior(clubs, intercept, attack, defence, home, club_home=True, parameters=spreads)
