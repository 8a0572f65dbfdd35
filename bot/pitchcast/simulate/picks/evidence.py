"""Updates the clubs' strengths with what picked results say of them.

Weighting the draws by sixty results would leave a handful that count. So the draws are moved instead, as in
an ensemble Kalman filter. A match has two terms: supremacy is half the gap between its log scoring rates, and
level is their mean. Each pick updates both, and every effect follows by its covariance with them.
"""

from dataclasses import replace

import numpy as np

from pitchcast.domain.match import Match
from pitchcast.models.chances import MatchChances, mean_scores
from pitchcast.models.posterior import Floats, Posterior
from pitchcast.simulate.goals import Pick, Picks
from pitchcast.simulate.plan import Plan
from pitchcast.simulate.scenarios import weeks_ahead

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(7)
_LEAST_CHANCE = 1e-300


def open_matches(plan: Plan) -> list[tuple[Match, int]]:
    """Returns the matches that can be picked, the table's first, each with its weeks from the next match."""
    matches: list[tuple[Match, int]] = []
    if league := plan.league:
        weeks = weeks_ahead(league.remaining, league.decided, len(league.clubs), np.random.default_rng(0))
        matches += zip(league.remaining, weeks.tolist(), strict=True)
    for knockout in plan.knockouts:
        ties = (tie for rules, tie in knockout.known.values() if not tie.winner(rules))
        matches += ((match, 0) for tie in ties for match in tie.pending)
    return matches


def effects_of(scenarios: Posterior) -> Floats:
    """Stacks every club's strength, then their styles and home advantages, then the intercept, by draw."""
    attack, defence = scenarios.attack.T, scenarios.defence.T
    return np.vstack([attack + defence, attack - defence, scenarios.home.T, scenarios.intercept], dtype=float)


def mean_shift(posterior: Posterior, match: Match) -> tuple[float, float]:
    """Return the mean that a user's model adds to half the gap between a match's log rates, and to both."""
    home, away = posterior.shifts.get(match.key, np.zeros((1, 2))).mean(axis=0).tolist()
    return round((home - away) / 2, 4), round((home + away) / 2, 4)


def informed(scenarios: Posterior, plan: Plan, picks: Picks) -> Posterior:
    """Returns the scenarios as they would be if the picked results had been seen."""
    effects, clubs = effects_of(scenarios), len(scenarios.clubs)
    strength, style, home = effects[:-1].reshape(3, clubs, -1)
    for match, week in open_matches(plan):
        if not (pick := picks.get(match.key)):
            continue
        host, visitor = map(scenarios.clubs.index, match.pairing)
        drift = scenarios.drift.at(week)
        moved = drift.course + drift.easing
        shift = mean_shift(scenarios, match)
        for term in (0, 1):
            pair = [strength[host] + moved[0, host], strength[visitor] + moved[0, visitor]]
            supremacy = (pair[0] - pair[1]) / 2 + home[host] * (not match.neutral)
            level = effects[-1] + (style[host] + style[visitor] + moved[1, host] + moved[1, visitor]) / 2
            terms = np.array([supremacy + shift[0], level + shift[1]])
            effects += _update(effects, terms, term, drift.variance[term] / 2, pick)
    attack, defence = ((strength + sign * style).T.astype(np.float32) / 2 for sign in (1, -1))
    return replace(
        scenarios,
        attack=attack,
        defence=defence,
        home=home.T.astype(np.float32),
        intercept=effects[-1].astype(np.float32),
    )


def _update(effects: Floats, terms: Floats, term: int, drift: float, pick: Pick) -> Floats:
    """Returns the change in the effects from one of the two `terms`, found by Gauss-Hermite quadrature.

    `drift` is the variance that the term gains before the match, so a match far ahead says less.
    """
    deviations = terms[term] - terms[term].mean()
    variance = float(deviations.var())
    if variance < 1e-10:
        return np.zeros(1)
    total = variance + drift
    points = np.tile(terms.mean(axis=1), (len(NODES), 1))
    points[:, term] += NODES * np.sqrt(total)
    weights = WEIGHTS * [max(_chance(pick, supremacy, level), _LEAST_CHANCE) for supremacy, level in points]
    shift = np.average(NODES, weights=weights)
    spread = min(np.average((NODES - shift) ** 2, weights=weights), 1)
    shrink = 1 - np.sqrt(1 - variance / total * (1 - spread))
    covariance = effects @ deviations / len(deviations)
    return np.outer(covariance, shift / np.sqrt(total) - shrink / variance * deviations)


def _chance(pick: Pick, supremacy: float, level: float) -> float:
    """Returns a pick's likelihood up to a constant. The Dixon-Coles correction adds next to nothing."""
    log_rates = np.array([level + supremacy, level - supremacy])
    if pick.score:
        return float(np.exp(np.dot(pick.score, log_rates) - np.exp(log_rates).sum()))
    return float(MatchChances(mean_scores(np.exp(log_rates)[:, None], 0)[None]).outcomes[0, pick.outcome])
