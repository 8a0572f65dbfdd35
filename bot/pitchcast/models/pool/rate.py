"""Rates a pool, which is all the competitions that share clubs, on one scale.

A Kalman filter reads every match, with a normal prior on the levels of countries and divisions. Taking that
prior out again leaves their likelihood, which Stan samples under a prior with heavy tails. The clubs' ratings
are then moved by their regression on the levels.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from typing import NamedTuple

import numpy as np

from pitchcast.domain.competition import Sampling
from pitchcast.domain.forecast import SenseCheck
from pitchcast.domain.inputs import ALL_SIGNALS, DEFAULT_SEED, Division, Signal
from pitchcast.domain.models import POOL_MODEL
from pitchcast.domain.ratings import Ratings, pool_name
from pitchcast.domain.text import fingerprint
from pitchcast.models import departures, sense
from pitchcast.models.attempts import Attempts
from pitchcast.models.form.history import clear_cache
from pitchcast.models.form.settings import tuned as tuned_form
from pitchcast.models.gate import traces_of
from pitchcast.models.pool.design import DEPARTURE, Design
from pitchcast.models.pool.filter import CupResult, checkpoints, cup_results, filter_pool, steps_of
from pitchcast.models.pool.settings import tuned
from pitchcast.models.pool.summary import PoolSummary
from pitchcast.models.posterior import Floats
from pitchcast.models.signals import Signals

_TRACED = 3
_WIDEST = 3.0  # times the usual, for the prior of the levels


class _SampledLevels(NamedTuple):
    sampled: dict[str, Floats]


def rate_pool(members: Sequence[Division], seed: int = DEFAULT_SEED) -> Ratings:
    """Rates a pool once, with every signal and the usual sampling. Raises GateRefused."""
    attempts = Attempts(pool_name([each.name for each in members]), POOL_MODEL, Sampling(), seed)
    try:
        return rate(members, ALL_SIGNALS, attempts)
    finally:
        clear_cache()
        checkpoints.clear()


def rate(members: Sequence[Division], signals: tuple[Signal, ...], attempts: Attempts) -> Ratings:
    """Returns the ratings of the competitions' clubs. Raises GateRefused."""
    played = [match for member in members for match in member.matches if match.played]
    last_result = max((match.day for match in played if match.day), default=None)
    day = (last_result or date.min).toordinal() + 1
    with attempts.timed("prepare_seconds"):
        design, results = Design(tuned(), members, signals), cup_results(members, day - 1)
        observed, prices_left_out = screened_signals(results, signals)
        steps = steps_of(design, results, observed, day)
        summary = PoolSummary(design, members, results, day)
        filtered, paces, predictions, _ = filter_pool(design, steps)
        on_the_day, checks = _by_cup(results, predictions)
        # A cup whose scores make no sense is refused by itself, and the others are rated without them.
        if refused := {key: each for key, found in checks.items() for each in found if each.refuses}:
            unsound = [cup.key in refused and match.season == cup.season for _, cup, match in results]
            sound = [at for at in range(len(results)) if not unsound[at]]
            steps = steps_of(design, [results[at] for at in sound], observed.part(sound), day)
            filtered, paces, _, _ = filter_pool(design, steps)

    names, places = map(list, zip(*sorted(design.edges.places(DEPARTURE).items()), strict=True))
    sd, expected = filtered.sd[places], filtered.mean[places]
    covariance = filtered.covariance[np.ix_(places, places)]
    precision = np.linalg.inv(covariance)
    (sampled,), diagnostics, effort = attempts.sample(
        departures.stan_data(precision - np.diag(sd**-2.0), precision @ expected, sd, _WIDEST),
        departures.EFFORT,
        lambda draws: _SampledLevels({"levels": draws["departure"] * sd, "oddness": draws["width"]}),
    )
    levels, edges = sampled["levels"], filtered.copy()
    regression = edges.covariance[:, places] @ precision
    edges.mean += regression @ (levels.mean(axis=0) - expected)
    edges.covariance += regression @ (np.atleast_2d(np.cov(levels.T)) - covariance) @ regression.T

    jumps = summary.jumps(filtered, edges)
    sense.insist(attempts.name, [jumps])
    left_out = (
        f"{check.where}: this season is left out of the ratings, since {check.fault}."
        for check in refused.values()
    )
    return Ratings(
        national=design.national,
        competitions=tuple(member.name for member in members),
        last_result=last_result,
        matches_fitted=len(played),
        clubs=summary.clubs(edges, paces),
        levels=summary.levels(edges),
        cups=summary.cups(edges, paces, on_the_day, checks),
        rho=design.football.rho,
        weekly_drift=design.weekly_drift(),
        diagnostics=diagnostics,
        traces=traces_of(
            {"oddness": sampled["oddness"]} | dict(zip(names[:_TRACED], levels.T, strict=False))
        ),
        sense=(jumps,),
        left_out=(*design.leagues.left_out, *prices_left_out, *left_out),
        settings={
            "leagues": ", ".join(member.name for member in members if member.is_league),
            "signals": ",".join(signals),
            "tuning": fingerprint(tuned().model_dump_json(), 8),
            **asdict(effort),
        },
    )


def screened_signals(results: Sequence[CupResult], used: Sequence[Signal]) -> tuple[Signals, list[str]]:
    """Returns the results' signals without any cup season's senseless prices, and names those seasons."""
    signals = Signals.of([result.match for result in results], ("goals", *used), tuned_form().rho)
    left_out = []
    priced: dict[str, list[int]] = defaultdict(list)
    for at in np.flatnonzero(signals.priced).tolist():
        priced[f"{results[at].cup.name} {results[at].match.season}"].append(at)
    for where, own in priced.items():
        if not (check := sense.prices_against_play(signals.part(own), where)).passed:
            signals = signals.without_prices(np.isin(np.arange(len(results)), own))
            left_out.append(f"{where}: prices are left out of the ratings, since {check.fault}.")
    return signals, left_out


def _by_cup(
    results: Sequence[CupResult], predictions: Floats
) -> tuple[dict[str, dict[str, Floats]], dict[str, list[SenseCheck]]]:
    """Returns, by cup, the prediction of each match of its current season, and the checks of its scores."""
    expected, checks = {}, {}
    for key, cup in {result.cup.key: result.cup for result in results}.items():
        own = [at for at, each in enumerate(results) if each.cup is cup and each.match.season == cup.season]
        if own:
            expected[key] = {results[at].match.key: predictions[:, at] for at in own}
            goals = np.array([results[at].match.score for at in own], float)
            # A new outsider's edge is little more than a guess, and so says little of its score.
            edges = predictions[0, own] / (1 + 2 * predictions[1, own])
            checks[key] = [
                sense.scores_against_play(edges, goals, 0 * goals, cup.name),
                sense.errors(predictions[:, own], goals, cup.name),
            ]
    return expected, checks
