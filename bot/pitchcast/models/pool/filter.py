"""This Kalman filter reads a pool's cup matches, and its clubs' moves between divisions.

It keeps two states. One explains each match's *edge*, the log of the host's goal rate over the visitor's. The
other explains its *pace*, the mean of the two log rates. Terms join a state when a match first needs them.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pitchcast.domain.inputs import Division
from pitchcast.domain.match import Match, clubs_of
from pitchcast.models.form.settings import tuned as tuned_form
from pitchcast.models.kalman import GaussianState
from pitchcast.models.pool.design import Design
from pitchcast.models.pool.leagues import LeagueStanding
from pitchcast.models.pool.settings import Football
from pitchcast.models.pool.terms import Row, Terms, WeightedRows, new_state, total
from pitchcast.models.posterior import Floats
from pitchcast.models.signals import Observation, Signals
from pitchcast.record.matching.versions import MatchRow, listed_in_both, rows_of

_MOST_MATCHES_IN_A_STEP = 64
_DAYS_IN_A_STEP = 30  # the pool's terms are slow, and leagues' standings are taken on each match's own day
_NEWTON_STEPS = 3
_PACE_VARIANCE = 0.05  # of a match's pace, which blurs what its total of goals says of its edge
# Line-ups vary more in a cup than in a league, so its prices lie this much further from the ratings.
_LINE_UP_SD = np.array([[0.12], [0.05]])  # of the edge, and of the pace


class CupResult(NamedTuple):
    day: int
    cup: Division
    match: Match


class PoolStep(NamedTuple):
    """A step is up to a month of a pool's matches, with the promotions and relegations known by then."""

    day: int
    moves: list[tuple[Row, float]]  # the gap between two divisions, and what one club's move showed of it
    rows: list[tuple[WeightedRows, WeightedRows]]  # each match's edge and pace
    weights: list[float]  # of each match's counts
    signals: Signals

    def repeats(self, other: "PoolStep") -> bool:
        same_arrays = (a.tobytes() == b.tobytes() for a, b in zip(self.signals, other.signals, strict=True))
        return self[:-1] == other[:-1] and all(same_arrays)


class FilteredPool(NamedTuple):
    edges: GaussianState
    paces: GaussianState
    predictions: Floats  # rows of each match's edge, the edge's variance and the pace, as predicted before it
    steps: Sequence[PoolStep]  # those that have been read

    def copy(self) -> "FilteredPool":
        return self._replace(edges=self.edges.copy(), paces=self.paces.copy())


# A backtest rates a pool again and again, with a few more matches each time. So the filter goes on from the
# last complete step of its last run, if all that led there is unchanged. The numbers are the same either way.
checkpoints: list[tuple[object, FilteredPool]] = []


def cup_results(members: Sequence[Division], undated: int) -> list[CupResult]:
    """Lists the cups' results in playing order. One that two competitions both list counts once."""
    found: list[CupResult] = []
    rows: list[MatchRow] = []
    for cup in sorted((each for each in members if not each.is_league), key=lambda cup: len(cup.matches)):
        played = [match for match in cup.matches if match.played]
        own = rows_of(played, {name: cup.club(name).id for name in clubs_of(played)}.__getitem__)
        twins = listed_in_both(rows, own)
        for place, (match, row) in enumerate(zip(played, own, strict=True)):
            if place in twins:  # the longer list knows the ground, and the tournament the 90-minute score
                first = found[twins[place]]
                found[twins[place]] = first._replace(match=first.match._replace(neutral=match.neutral))
            else:
                found.append(CupResult(row.day or undated, cup, match))
                rows.append(row)
    return sorted(found, key=lambda result: result.day)


def steps_of(
    design: Design, results: Sequence[CupResult], signals: Signals, day: int, step_days: int = _DAYS_IN_A_STEP
) -> list[PoolStep]:
    """Divides the results into steps. The last step has no matches, and brings the state to `day`."""
    moves, steps, moved = sorted(design.leagues.moves(), key=lambda move: move[1].day), [], 0
    for part in [*_slices(results, step_days), slice(0, 0)]:
        own = results[part]
        known = bisect_left(moves, own[0].day, key=lambda move: move[1].day) if own else len(moves)
        gaps = [_gap(design, old, new) for old, new in moves[moved:known]]
        rows = [design.match(cup, match, when) for when, cup, match in own]
        weights = [design.football.friendly_weight if t.match.tournament == "Friendly" else 1 for t in own]
        steps.append(
            PoolStep(own[len(own) // 2].day if own else day, gaps, rows, weights, signals.part(part))
        )
        moved = known
    return steps


def filter_pool(design: Design, steps: Sequence[PoolStep]) -> FilteredPool:
    """Returns the states after the last step, with every term that the design has been asked for."""

    def settings_behind(pool: FilteredPool) -> object:
        priors = design.edges.priors[: len(pool.edges.mean)], design.paces.priors[: len(pool.paces.mean)]
        return design.football, design.levels, priors

    empty = new_state(design.edges.priors[:1])
    pool = FilteredPool(empty, empty.copy(), np.empty((3, 0)), ())
    for settings, saved in checkpoints[:]:
        begins_alike = len(saved.steps) < len(steps) and all(map(PoolStep.repeats, saved.steps, steps))
        if begins_alike and settings == settings_behind(saved):
            pool = saved.copy()
    for step in steps[len(pool.steps) :]:
        if len(pool.steps) == len(steps) - 2:
            checkpoints[:] = [(settings_behind(pool), pool.copy())]
        pool = _after_step(design, pool, step)
    edges, paces = new_state(design.edges.priors, pool.edges), new_state(design.paces.priors, pool.paces)
    return pool._replace(edges=edges, paces=paces)


def _gap(design: Design, old: LeagueStanding, new: LeagueStanding) -> tuple[Row, float]:
    """Returns the row of the gap between two divisions, and what a club's move from one showed of it."""
    return total((1, design.level(new.league)), (-1, design.level(old.league))), old.strength - new.strength


def _slices(results: Sequence[CupResult], days: int) -> Iterator[slice]:
    start = 0
    for stop, result in enumerate(results):
        if stop - start == _MOST_MATCHES_IN_A_STEP or result.day - results[start].day >= days:
            yield slice(start, stop)
            start = stop
    if results:
        yield slice(start, len(results))


def _after_step(design: Design, pool: FilteredPool, step: PoolStep) -> FilteredPool:
    for state in (pool.edges, pool.paces):
        state.predict(max(step.day - pool.steps[-1].day, 0) if pool.steps else 0)
    gaps = [gap for gap, _ in step.moves]
    edges, rows = _holding(pool.edges, design.edges, gaps + [total(*edge) for edge, _ in step.rows])
    paces, pace_rows = _holding(pool.paces, design.paces, [total(*pace) for _, pace in step.rows])
    gap_rows, edge_rows, predictions = rows[: len(gaps)], rows[len(gaps) :], np.empty((3, 0))
    if gaps:
        innovations = [shown for _, shown in step.moves] - gap_rows @ edges.mean
        edges.update(gap_rows, innovations, np.full(len(gaps), design.levels.move_sd**2))
    if step.rows:
        used = np.flatnonzero(edge_rows.any(axis=0))
        covariance = edge_rows[:, used] @ edges.covariance[np.ix_(used, used)] @ edge_rows[:, used].T
        edge, pace = edge_rows @ edges.mean, pace_rows @ paces.mean
        of_edge, of_pace = _observations(step, edge, covariance, pace, design.football)
        edges.update(edge_rows, *of_edge)
        paces.update(pace_rows, *of_pace)
        predictions = np.array([edge, covariance.diagonal(), pace])
    return FilteredPool(edges, paces, np.hstack([pool.predictions, predictions]), (*pool.steps, step))


def _holding(state: GaussianState, terms: Terms, rows: Sequence[Row]) -> tuple[GaussianState, Floats]:
    """Returns the state, extended to every term that the rows use, and the rows as a matrix."""
    size = max([len(state.mean), *(max(row, default=0) + 1 for row in rows)])
    return new_state(terms.priors[:size], state), terms.dense(rows, size)


def _observations(
    step: PoolStep, edge: Floats, covariance: Floats, pace: Floats, football: Football
) -> tuple[Observation, Observation]:
    """Sums up each match's counts and prices as one observation of its edge, and one of its pace."""
    form, signals, weights = tuned_form(), step.signals, np.array(step.weights)
    predicted = np.array([edge, pace])
    by_prices = signals.market.T * [[form.odds_scale], [1]] - predicted
    price_precision = signals.priced / (form.price_noise.variances(predicted, by_prices) + _LINE_UP_SD**2)
    near, slope_scale = edge, football.slope / form.counts["goals"].slope
    # Of a new team next to nothing is known, so the likelihood is linearised again nearer the answer.
    for _ in range(_NEWTON_STEPS):
        shares, totals = signals.count_observations(form.counts, near, pace, slope_scale)
        # At the same pace a lopsided match has more goals, so its total tells of its edge too.
        tilt, share_precision = np.tanh(near / 2) / 2, weights / shares.noise
        total_gain = tilt / (totals.noise / weights + _PACE_VARIANCE)
        count_precision = share_precision + total_gain * tilt
        score = share_precision * shares.innovations + total_gain * totals.innovations
        noise = 1 / (count_precision + price_precision[0])
        innovations = noise * (score + count_precision * (near - edge) + price_precision[0] * by_prices[0])
        near = edge + covariance @ np.linalg.solve(covariance + np.diag(noise), innovations)
    _, totals = signals.count_observations(form.counts, near, pace, slope_scale)
    pace_noise = 1 / (weights / totals.noise + price_precision[1])
    pace_score = weights * totals.innovations / totals.noise + price_precision[1] * by_prices[1]
    return Observation(innovations, noise), Observation(pace_noise * pace_score, pace_noise)
