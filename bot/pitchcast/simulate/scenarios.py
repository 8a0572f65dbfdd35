"""Gives the strengths that simulated matches are played with.

A scenario is one posterior draw with its own path of drift. Season `n` is played under scenario `n %
SCENARIOS`, so a club's matches share their uncertainty.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pitchcast.domain.match import Match, Status
from pitchcast.models.chances import MatchChances, mean_scores
from pitchcast.models.posterior import Floats, Indices, Posterior
from pitchcast.simulate.goals import Counts, Pick, Picks, compact
from pitchcast.simulate.plan import Plan

SCENARIOS = 4_000
_NO_DATE = (Status.POSTPONED, Status.AWARDED)
_ALIKE = 3  # the clubs at one end of a league that stand for a guest from the division beyond it


def scenarios_of(
    posterior: Posterior, clubs: Sequence[str], division: Sequence[int], rng: np.random.Generator
) -> Posterior:
    """Returns SCENARIOS draws, with a column for each of the clubs.

    A club that the posterior lacks is like the league's weakest if its `division` is -1 (the one below), and
    like its strongest if it is 1. Otherwise it plays as a random known club in each scenario.
    """
    drawn = posterior.thinned(SCENARIOS)
    place = {club: index for index, club in enumerate(posterior.clubs)}
    strength = (drawn.attack + drawn.defence).mean(axis=0)
    members = sorted(
        (place[club] for club, end in zip(clubs, division, strict=True) if club in place and not end),
        key=strength.__getitem__,
    )
    ends = {-1: members[:_ALIKE], 1: members[-_ALIKE:]}
    effects = np.array([drawn.attack.T, drawn.defence.T, drawn.home.T], np.float32)
    columns = []
    for club, end in zip(clubs, division, strict=True):
        if club in place:
            columns.append(effects[:, place[club]])
        elif end:
            column = effects[:, ends[end]].mean(axis=1)
            if club in posterior.guests:
                column[:2] += (posterior.guests[club] - strength[ends[end]].mean()) / 2
            columns.append(column)
        else:
            columns.append(effects[:, rng.choice(members or len(place), SCENARIOS), np.arange(SCENARIOS)])
    attack, defence, home = (effect.T for effect in np.stack(columns, axis=1))
    drift = drawn.drift.of([place.get(club) for club in clubs])
    return replace(
        drawn,
        clubs=tuple(clubs),
        intercept=compact(drawn.intercept),
        attack=attack,
        defence=defence,
        home=home,
        drift=drift,
    )


def lined_up(scenarios: Posterior, lineup: Counts) -> Posterior:
    """Returns a draw for each season, whose columns are the clubs in that season's column of `lineup`."""
    repeats = lineup.shape[1] // SCENARIOS
    cells = lineup.astype(np.intp) * SCENARIOS + np.tile(np.arange(SCENARIOS), repeats)
    attack, defence, home = (
        effect.T.take(cells).T for effect in (scenarios.attack, scenarios.defence, scenarios.home)
    )
    return replace(
        scenarios, intercept=np.tile(scenarios.intercept, repeats), attack=attack, defence=defence, home=home
    )


def rates(
    scenarios: Posterior, host: int, visitor: int, neutral: bool, key: str = ""
) -> tuple[Floats, Floats]:
    home, away = scenarios.rates(np.array([host]), np.array([visitor]), neutral, [key])
    return home[:, 0], away[:, 0]


def upcoming(remaining: Sequence[Match], decided: Sequence[Match]) -> list[Match]:
    """Returns the fixtures whose dates can be believed: not postponed, nor overtaken by later results."""
    latest = max((match.day for match in decided if match.day), default=None)
    return [
        match
        for match in remaining
        if match.day and match.day >= (latest or match.day) and match.status not in _NO_DATE
    ]


def weeks_ahead(
    remaining: Sequence[Match], decided: Sequence[Match], clubs: int, rng: np.random.Generator
) -> Indices:
    """Returns each match's whole weeks from the next one. Undated matches come last, at a round a week."""
    days = {match.key: match.day.toordinal() for match in upcoming(remaining, decided) if match.day}
    start = min(days.values(), default=0)
    weeks = np.array([(days.get(match.key, start) - start) // 7 for match in remaining], dtype=np.intp)
    undated = np.flatnonzero([match.key not in days for match in remaining])
    weeks[undated] = weeks.max(initial=0) + bool(days) + rng.permutation(undated.size) // max(clubs // 2, 1)
    return weeks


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
    """Returns the mean that a user's model adds to half the gap between a match's log rates, and to both."""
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
