"""Checks of sense catch what sound sampling cannot: wrong data, and ratings that do not fit it.

*Evidence* is a log likelihood ratio, so sound data gather x of it against themselves about once in exp(x)
tries. The limits lie well beyond anything in nineteen leagues' seasons up to 2018-19. Counts have a column
for the hosts and one for the visitors. A match's *edge* is the log of the host's goal rate over the
visitor's, and its *pace* is the mean of the two log rates.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from pitchcast.domain.errors import GateRefused
from pitchcast.domain.forecast import SenseCheck, SenseName
from pitchcast.domain.match import Match
from pitchcast.models.posterior import Floats, Posterior
from pitchcast.models.signals import Signals
from pitchcast.models.tally import MatchArrays

_LIMITS: dict[SenseName, float] = {
    "price_errors": 4.5,
    "prices_against_play": 16.0,
    "scores_against_play": 12.0,
    "errors": 2.5,
    "jumps": 3.0,
    "table": 9.0,
}
_WINNER_BY_EDGE = 1.6  # the log odds that the host has more goals, or shots on target, for a unit of edge
_GOALS_BY_EDGE, _BESIDE_SHOTS = 0.45, 0.15  # a side's log rate, for a unit of edge
_USUAL_GOALS = 1.5  # of a side; where there are more, each tells less
_MOST_FROM_ONE_MATCH = 3.0
_MATCHES_FOR_ERRORS = 60
_WEEKLY_VARIANCE = 0.002  # of a club's strength


def check(name: SenseName, value: float, where: str = "") -> SenseCheck:
    limit = _LIMITS[name]
    return SenseCheck(name=name, value=round(value, 2), limit=limit, passed=value <= limit, where=where)


def worst(checks: Iterable[SenseCheck]) -> list[SenseCheck]:
    """Returns the check with the highest value of each kind."""
    found = {check.name: check for check in sorted(checks, key=lambda check: (check.value, check.where))}
    return [found[name] for name in _LIMITS if name in found]


def insist(name: str, checks: Sequence[SenseCheck]) -> None:
    """Raises GateRefused if any of the checks refuses the fit."""
    if faults := [check.fault for check in checks if check.refuses]:
        raise GateRefused(
            f"the gate refused the ratings, as they make no sense: {'; '.join(faults)}. Check the "
            "results. If they are right, choose the classic or the cup model, which assume less.",
            name,
        )


def _winners_favour(instead: Floats, claimed: Floats, margins: Floats) -> Floats:
    """Returns each match's evidence that the edges `instead` explain its winner better than `claimed`."""
    won = _WINNER_BY_EDGE * np.sign(margins)
    favour = np.logaddexp(0, -won * claimed) - np.logaddexp(0, -won * instead)
    return np.asarray(np.minimum(favour, _MOST_FROM_ONE_MATCH))


def _worst_run(evidence: Floats) -> float:
    """Returns the most evidence that any run of consecutive matches gathers."""
    total = np.cumsum(np.append(0, np.minimum(evidence, _MOST_FROM_ONE_MATCH)))
    return float(np.max(total - np.minimum.accumulate(total)))


def prices_against_play(signals: Signals, where: str) -> SenseCheck:
    """Measures the evidence, from goals and shots on target, that home and away prices are swapped."""
    edges, counts = signals.priced * signals.market[:, 0], (signals.goals, signals.shots_on_target)
    evidence = sum(_winners_favour(-edges, edges, each[:, 0] - each[:, 1]) for each in counts)
    return check("prices_against_play", _worst_run(np.asarray(evidence)), where)


def scores_against_play(edges: Floats, goals: Floats, shots: Floats, where: str) -> SenseCheck:
    """Measures the evidence that the scores belong to the row above, the row below, or any match at all.

    `shots` are those on target, and are zero where they are not known.
    """
    counted = shots.any(axis=1, keepdims=True)
    chances = np.where(counted, (shots + 1) * (counted.sum() + 1) / (shots + counted + 1e-9).sum(axis=0), 1)
    rates = chances * np.exp(np.where(counted, _BESIDE_SHOTS, _GOALS_BY_EDGE) * np.outer(edges, [1, -1]))
    usual = (goals.sum(axis=0) + _USUAL_GOALS) / (len(goals) + 1)
    rates *= usual / rates.mean(axis=0)
    runs = (
        _worst_run(
            (goals * np.log(instead / rates) - instead + rates).sum(axis=1)
            / max(usual.mean() / _USUAL_GOALS, 1)
        )
        for instead in (usual, np.roll(rates, 1, axis=0), np.roll(rates, -1, axis=0))
    )
    return check("scores_against_play", max(runs), where)


def errors(forecasts: Floats, goals: Floats, where: str) -> SenseCheck:
    """Measures the latest goal margins' errors in standard deviations, where 1 is expected.

    `forecasts` has rows of each match's predicted edge, the edge's variance and the pace.
    """
    (edge, variance, pace), (home, away) = forecasts[:, -_MATCHES_FOR_ERRORS:], goals[-_MATCHES_FOR_ERRORS:].T
    margin, total = 2 * np.exp(pace) * [np.sinh(edge / 2), np.cosh(edge / 2)]
    squares = (home - away - margin) ** 2 / (total + variance * (total / 2) ** 2)
    # Until there are enough, the missing matches count as usual ones. One freak score proves nothing.
    return check(
        "errors", float(np.sqrt(1 + np.sum(np.minimum(squares, 25) - 1) / _MATCHES_FOR_ERRORS)), where
    )


def jumps(days: Floats, means: Floats, variances: Floats, clubs: Sequence[str]) -> SenseCheck:
    """Measures the evidence that two clubs were exchanged: one's rise beside another's fall.

    It is the lesser of the two, in standard deviations, between any two days, since one club alone can really
    collapse. `means` and `variances` are of strengths, as (days, clubs).
    """
    before, after = np.triu_indices(len(days), 1)
    weeks = np.abs(days[after] - days[before])[:, None] / 7
    moves = (means[after] - means[before]) / np.sqrt(variances[before] + _WEEKLY_VARIANCE * (weeks + 1))
    sizes = np.minimum(moves.max(axis=1), -moves.min(axis=1))
    worst = moves[sizes.argmax()]
    return check("jumps", float(sizes.max()), f"{clubs[worst.argmax()]} and {clubs[worst.argmin()]}")


def against_table(posterior: Posterior, matches: Sequence[Match]) -> SenseCheck:
    """Measures the evidence that the ratings say nothing of the season's results, or of one club's."""
    rated = set(posterior.clubs)
    tally = MatchArrays.of(
        [match for match in matches if match.played and {*match.pairing} <= rated], posterior.clubs
    )
    strength, home = (posterior.attack + posterior.defence).mean(axis=0), posterior.home.mean(axis=0)
    at_home = np.where(tally.neutral, 0, 2 * home[tally.hosts])
    edges = strength[tally.hosts] - strength[tally.visitors] + at_home
    evidence = _winners_favour(at_home, edges, tally.host_goals - tally.visitor_goals)
    return check("table", float(np.max([0, evidence.sum(), *tally.by_club(evidence, evidence)])))
