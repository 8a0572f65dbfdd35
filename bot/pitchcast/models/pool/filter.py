"""The Kalman filter that reads a pool's cup matches, and its clubs' moves between divisions."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pitchcast.domain.inputs import Division
from pitchcast.domain.match import Match
from pitchcast.models.kalman import Gaussian, shares, totals
from pitchcast.models.pool.design import Design
from pitchcast.models.pool.settings import Football
from pitchcast.models.pool.terms import total
from pitchcast.models.posterior import Floats

_MOST_MATCHES_IN_A_STEP = 64
_DAYS_IN_A_STEP = 30  # the pool's terms are slow, and leagues' standings are taken on each match's own day
_NEWTON_STEPS = 3
_SHARE_WEIGHT = 1.09  # the sides' shares of the goals vary a little less than a binomial's
_PACE_VARIANCE = 0.05


class Tie(NamedTuple):
    day: int
    cup: Division
    match: Match


def ties_of(members: Sequence[Division], undated: int) -> list[Tie]:
    """The cups' results in playing order. A tournament's match is also in the list of all internationals."""
    found: dict[object, Tie] = {}
    for cup in sorted((each for each in members if not each.is_league), key=lambda cup: len(cup.matches)):
        for match in cup.matches:
            if match.played:
                day = match.day.toordinal() if match.day else undated
                pair = frozenset(cup.club(name).id for name in (match.home, match.away))
                near = [(pair, day + by) for by in (-1, 0, 1)]
                if twin := next((key for key in near if key in found and found[key].cup is not cup), None):
                    # That list knows the grounds, and the tournament the score after 90 minutes.
                    listed = found[twin]
                    found[twin] = listed._replace(match=listed.match._replace(neutral=match.neutral))
                else:
                    found[pair, day if match.day else match.key] = Tie(day, cup, match)
    return sorted(found.values(), key=lambda tie: tie.day)


def read(
    design: Design, ties: Sequence[Tie], day: int, step_days: int = _DAYS_IN_A_STEP
) -> tuple[Gaussian, Gaussian, Floats]:
    """The beliefs about edges and about paces on that day; and what was expected before each tie.

    That is its edge, the edge's variance and its pace. Ask the design for any other rows first.
    """
    rows = [design.match(cup, match, when) for when, cup, match in ties]
    moves = sorted(design.leagues.moves(), key=lambda move: move[1].day)
    gaps = [total((1, design.level(new.league)), (-1, design.level(old.league))) for old, new in moves]
    edges, paces, forecasts = design.edges.belief(), design.paces.belief(), [np.empty((3, 0))]
    today, moved = ties[0].day if ties else day, 0
    for part in [*_steps(ties, step_days), None]:
        when = ties[(part.start + part.stop) // 2].day if part else day
        for belief in (edges, paces):
            belief.wander(max(when - today, 0))
        known = bisect_left(moves, ties[part.start].day, key=lambda move: move[1].day) if part else len(moves)
        if shown := [old.strength - new.strength for old, new in moves[moved:known]]:
            steps = design.edges.dense(gaps[moved:known])
            edges.learn(steps, shown - steps @ edges.mean, np.full(len(shown), design.levels.move_sd**2))
        today, moved = when, known
        if part:
            edge, pace = zip(*rows[part], strict=True)
            matches = [tie.match for tie in ties[part]]
            both = (edges, design.edges.dense(edge)), (paces, design.paces.dense(pace))
            forecasts.append(_learn(*both, matches, design.football))
    return edges, paces, np.hstack(forecasts)


def _steps(ties: Sequence[Tie], days: int) -> Iterator[slice]:
    start = 0
    for stop, tie in enumerate(ties):
        if stop - start == _MOST_MATCHES_IN_A_STEP or tie.day - ties[start].day >= days:
            yield slice(start, stop)
            start = stop
    if ties:
        yield slice(start, len(ties))


def _learn(
    of_edges: tuple[Gaussian, Floats],
    of_paces: tuple[Gaussian, Floats],
    matches: Sequence[Match],
    football: Football,
) -> Floats:
    (edges, edge_rows), (paces, pace_rows) = of_edges, of_paces
    goals = np.array([match.score for match in matches], float)
    worth = np.array([football.friendly_weight if m.tournament == "Friendly" else 1 for m in matches])
    host, both = _SHARE_WEIGHT * worth[:, None] * [goals[:, :1], goals.sum(axis=1, keepdims=True)]
    used = np.flatnonzero(edge_rows.any(axis=0))
    doubt = edge_rows[:, used] @ edges.covariance[np.ix_(used, used)] @ edge_rows[:, used].T
    edge, pace = edge_rows @ edges.mean, pace_rows @ paces.mean
    near, scored = edge, worth * goals.sum(axis=1)
    # Of a new team next to nothing is known, so the likelihood is linearised again nearer the answer.
    for _ in range(_NEWTON_STEPS):
        by_share, share_noise = shares(host, both, np.array([football.slope]), near)
        # At the same pace a lopsided match has more goals, so its total tells of its edge too.
        (by_total, total_noise), tilt = totals(scored, worth, near, pace), np.tanh(near / 2) / 2
        weight = tilt / (total_noise + _PACE_VARIANCE)
        noise = 1 / (1 / share_noise + weight * tilt)
        misses = noise * (by_share / share_noise + weight * by_total) + near - edge
        near = edge + doubt @ np.linalg.solve(doubt + np.diag(noise), misses)
    edges.learn(edge_rows, misses, noise)
    paces.learn(pace_rows, *totals(scored, worth, near, pace))
    return np.array([edge, doubt.diagonal(), pace])
