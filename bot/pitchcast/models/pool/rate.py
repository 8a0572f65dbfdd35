"""From a pool's matches to Ratings that have passed the gate.

The filter reads every match with a normal prior on the levels. Taking that prior out again leaves their
likelihood, which Stan samples under the real one. Given the levels, the clubs are as the filter has them.
"""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from typing import NamedTuple

import numpy as np

from pitchcast.domain.fingerprint import fingerprint
from pitchcast.domain.inputs import ALL_SIGNALS, DEFAULT_SEED, Division, Signal
from pitchcast.domain.ratings import Ratings, pool_name
from pitchcast.domain.sampling import Sampling
from pitchcast.domain.sense import SenseCheck
from pitchcast.models import departures, sense
from pitchcast.models.attempts import Attempts
from pitchcast.models.form.walk import forget_walks
from pitchcast.models.gate import traces_of
from pitchcast.models.pool.design import DEPARTURE, Design
from pitchcast.models.pool.filter import Tie, read, ties_of
from pitchcast.models.pool.settings import tuned
from pitchcast.models.pool.summary import Summary
from pitchcast.models.posterior import Floats

_TRACED = 3
_WIDEST = 3.0  # times the usual, for the prior of the levels


class _Levels(NamedTuple):
    club_effects: dict[str, Floats]
    shared: dict[str, Floats]


def rate_pool(members: Sequence[Division], seed: int = DEFAULT_SEED) -> Ratings:
    """By itself, with every signal and the usual sampling."""
    attempts = Attempts(pool_name([each.name for each in members]), "joint", Sampling(), seed)
    try:
        return rate(members, ALL_SIGNALS, attempts)
    finally:
        forget_walks()


def rate(members: Sequence[Division], signals: tuple[Signal, ...], attempts: Attempts) -> Ratings:
    """Raises GateRefused."""
    played = [match for member in members for match in member.matches if match.played]
    last_result = max((match.day for match in played if match.day), default=None)
    day = (last_result or date.min).toordinal() + 1
    with attempts.timed("prepare_seconds"):
        design, ties = Design(tuned(), members, signals), ties_of(members, day - 1)
        summary = Summary(design, members, ties, day)
        filtered, paces, forecasts = read(design, ties, day)
        on_the_day, checks = _by_cup(ties, forecasts)
        # A cup whose scores make no sense is refused by itself, and the others are rated without them.
        if refused := {key: each for key, found in checks.items() for each in found if each.refuses}:
            sound = [
                tie for tie in ties if not (tie.cup.key in refused and tie.match.season == tie.cup.season)
            ]
            filtered, paces, _ = read(design, sound, day)

    names, places = map(list, zip(*sorted(design.edges.places(DEPARTURE).items()), strict=True))
    sd, expected, doubt = (
        filtered.sd[places],
        filtered.mean[places],
        filtered.covariance[np.ix_(places, places)],
    )
    precision = np.linalg.inv(doubt)
    sampled, diagnostics, effort = attempts.sample(
        departures.stan_data(precision - np.diag(sd**-2.0), precision @ expected, sd, _WIDEST),
        departures.EFFORT,
        lambda draws: _Levels({"levels": draws["departure"] * sd}, {"oddness": draws["width"]}),
    )
    levels, edges = sampled.club_effects["levels"], filtered.copy()
    carried = edges.covariance[:, places] @ precision
    edges.mean += carried @ (levels.mean(axis=0) - expected)
    edges.covariance += carried @ (np.atleast_2d(np.cov(levels.T)) - doubt) @ carried.T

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
        traces=traces_of(sampled.shared | dict(zip(names[:_TRACED], levels.T, strict=False))),
        sense=(jumps,),
        left_out=(*design.leagues.left_out, *left_out),
        settings={
            "leagues": ", ".join(member.name for member in members if member.is_league),
            "signals": ",".join(signals),
            "tuning": fingerprint(tuned().model_dump_json(), 8),
            **asdict(effort),
        },
    )


def _by_cup(
    ties: Sequence[Tie], forecasts: Floats
) -> tuple[dict[str, dict[str, Floats]], dict[str, list[SenseCheck]]]:
    """What was expected of each match of each cup's current season, and how its scores bear that out."""
    expected, checks = {}, {}
    for key, cup in {tie.cup.key: tie.cup for tie in ties}.items():
        if own := [at for at, tie in enumerate(ties) if tie.cup is cup and tie.match.season == cup.season]:
            expected[key] = {ties[at].match.key: forecasts[:, at] for at in own}
            goals = np.array([ties[at].match.score for at in own], float)
            # A new outsider's edge is little more than a guess, and so says little of its score.
            edges = forecasts[0, own] / (1 + 2 * forecasts[1, own])
            checks[key] = [
                sense.scores_against_play(edges, goals, 0 * goals, cup.name),
                sense.errors(forecasts[:, own], goals, cup.name),
            ]
    return expected, checks
