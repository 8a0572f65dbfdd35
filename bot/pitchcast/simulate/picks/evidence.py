"""What picks say of the clubs' strengths.

Weighting the draws by sixty results would leave a handful that count. So the draws are moved instead: each
pick shifts and narrows its match's edge, and then its pace, and every effect follows by its covariance.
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
    """The table's and then the knockouts', each with its weeks from the next match."""
    matches: list[tuple[Match, int]] = []
    if league := plan.league:
        weeks = weeks_ahead(league.remaining, league.decided, len(league.clubs), np.random.default_rng(0))
        matches += zip(league.remaining, weeks.tolist(), strict=True)
    for knockout in plan.knockouts:
        ties = (tie for rules, tie in knockout.known.values() if not tie.winner(rules))
        matches += ((match, 0) for tie in ties for match in tie.pending)
    return matches


def effects_of(scenarios: Posterior) -> Floats:
    """(effects, draws): every club's strength, then their styles, their home edges, and the intercept."""
    attack, defence = scenarios.attack.T, scenarios.defence.T
    return np.vstack([attack + defence, attack - defence, scenarios.home.T, scenarios.intercept], dtype=float)


def mean_shift(posterior: Posterior, match: Match) -> tuple[float, float]:
    """Return the mean that a user's model adds to half the gap between a match's log rates, and to both."""
    home, away = posterior.shifts.get(match.key, np.zeros((1, 2))).mean(axis=0).tolist()
    return round((home - away) / 2, 4), round((home + away) / 2, 4)


def informed(scenarios: Posterior, plan: Plan, picks: Picks) -> Posterior:
    """The scenarios, had these results been seen."""
    effects, clubs = effects_of(scenarios), len(scenarios.clubs)
    strength, style, home = effects[:-1].reshape(3, clubs, -1)
    for match, week in open_matches(plan):
        if not (pick := picks.get(match.key)):
            continue
        host, visitor = map(scenarios.clubs.index, match.pairing)
        drift = scenarios.drift.at(week)
        moved = drift.course + drift.easing
        shift = mean_shift(scenarios, match)
        for kind in (0, 1):
            pair = [strength[host] + moved[0, host], strength[visitor] + moved[0, visitor]]
            edge = (pair[0] - pair[1]) / 2 + home[host] * (not match.neutral)
            pace = effects[-1] + (style[host] + style[visitor] + moved[1, host] + moved[1, visitor]) / 2
            effects += _update(
                effects, np.array([edge + shift[0], pace + shift[1]]), kind, drift.variance[kind] / 2, pick
            )
    attack, defence = ((strength + sign * style).T.astype(np.float32) / 2 for sign in (1, -1))
    return replace(
        scenarios,
        attack=attack,
        defence=defence,
        home=home.T.astype(np.float32),
        intercept=effects[-1].astype(np.float32),
    )


def _update(effects: Floats, terms: Floats, kind: int, drift: float, pick: Pick) -> Floats:
    """`terms` are the edge and the pace. A match far ahead says less, by the variance of the `drift`."""
    deviations = terms[kind] - terms[kind].mean()
    variance = float(deviations.var())
    if variance < 1e-10:
        return np.zeros(1)
    total = variance + drift
    points = np.tile(terms.mean(axis=1), (len(NODES), 1))
    points[:, kind] += NODES * np.sqrt(total)
    weights = WEIGHTS * [max(_chance(pick, edge, pace), _LEAST_CHANCE) for edge, pace in points]
    shift = np.average(NODES, weights=weights)
    spread = min(np.average((NODES - shift) ** 2, weights=weights), 1)
    shrink = 1 - np.sqrt(1 - variance / total * (1 - spread))
    covariance = effects @ deviations / len(deviations)
    return np.outer(covariance, shift / np.sqrt(total) - shrink / variance * deviations)


def _chance(pick: Pick, edge: float, pace: float) -> float:
    """But for a constant factor, and without the low-score correction, which says next to nothing."""
    log_rates = np.array([pace + edge, pace - edge])
    if pick.score:
        return float(np.exp(np.dot(pick.score, log_rates) - np.exp(log_rates).sum()))
    return float(MatchChances(mean_scores(np.exp(log_rates)[:, None], 0)[None]).outcomes[0, pick.outcome])
