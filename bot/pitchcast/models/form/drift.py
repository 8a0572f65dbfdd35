"""Forecasts how a league's clubs will change in the weeks ahead, by the Kalman filter's own dynamics."""

from collections.abc import Mapping, Sequence

import numpy as np

from pitchcast.domain.match import Match
from pitchcast.models.form.settings import tuned
from pitchcast.models.form.stakes import ProjectedTable, easing_off
from pitchcast.models.form.state import LeagueState
from pitchcast.models.posterior import WEEKS_AHEAD, Drift, Floats


def drift_of(
    state: LeagueState,
    traits: Mapping[str, float],
    projected: ProjectedTable | None,
    season: Sequence[Match],
    day: int,
    clubs: Sequence[str],
) -> Drift:
    """Returns the expected change in each club, its variance, and the easing off, for each week from `day`.

    `state` is the league's on that day, and `traits` are the posterior means of how it differs from others.
    """
    stakes, days = tuned().with_traits(traits).stakes, 7 * np.arange(WEEKS_AHEAD, dtype=float)
    forecasts = (state.forecast(rows, days) for rows in (state.ratings.strength, state.ratings.style))
    course, variance = (np.stack(each, axis=1) for each in zip(*forecasts, strict=True))

    easing = np.zeros_like(course)
    if projected:
        # The last rounds' prices show which clubs have eased off, and the table suggests which will.
        effort, _ = state.forecast(state.effects.strength * state.forecast_weight * (1 - state.rated), days)
        for week, played in enumerate(_played_by(season, day, state.clubs)):
            by_table = stakes.forecast_weight * easing_off(projected, state.strengths(), stakes, played)
            easing[week, 0] = (effort[week] + by_table) * (played < projected.left)
    order = [state.clubs.index(club) for club in clubs]
    growth = np.exp(2 * traits["change"]) * np.maximum.accumulate(variance - variance[0])
    return Drift((course - course[0])[:, :, order], growth, easing[:, :, order])


def _played_by(season: Sequence[Match], day: int, clubs: Sequence[str]) -> Floats:
    """Counts each club's further matches before each week, as (weeks, clubs). Unlisted ones come weekly."""
    counts, last = np.zeros((WEEKS_AHEAD + 1, len(clubs))), -1
    for match in season:
        if match.pending and match.day and not match.playoff and match.day.toordinal() >= day:
            week = min((match.day.toordinal() - day) // 7, WEEKS_AHEAD - 1)
            counts[week + 1, [clubs.index(match.home), clubs.index(match.away)]] += 1
            last = max(last, week)
    counts[last + 2 :] += 1
    return counts.cumsum(axis=0)[:-1]
