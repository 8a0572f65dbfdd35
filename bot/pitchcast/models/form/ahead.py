"""How a league's clubs are expected to change in the weeks ahead: the filter's own ageing, as tables."""

from collections.abc import Mapping, Sequence

import numpy as np

from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match
from pitchcast.models.form.belief import Belief
from pitchcast.models.form.evidence import day_of
from pitchcast.models.form.settings import tuned
from pitchcast.models.form.stakes import Race, idleness, slack
from pitchcast.models.posterior import WEEKS_AHEAD, Drift, Floats

_DAYS_TO_AN_UNKNOWN_FIXTURE = 7


def next_match_day(inputs: Inputs, played: Sequence[Match]) -> int:
    """Strengths are given for the day of the next fixture."""
    last = day_of(played[-1]).toordinal() if played else 0
    days = (match.day.toordinal() for match in inputs.season_matches if match.day and match.pending)
    return min((day for day in days if day >= last), default=last + _DAYS_TO_AN_UNKNOWN_FIXTURE)


def drift_of(
    belief: Belief,
    traits: Mapping[str, float],
    race: Race | None,
    season: Sequence[Match],
    day: int,
    clubs: Sequence[str],
) -> Drift:
    """`belief` is of `day`, and `traits` are the league's own."""
    settings, days = tuned().moved(traits), 7 * np.arange(WEEKS_AHEAD, dtype=float)
    means, variances = zip(*(belief.ahead(rows, days) for rows in belief.shown[:2]), strict=True)
    course, variance = np.stack(means, axis=1), np.stack(variances, axis=1)

    easing = np.zeros_like(course)
    if race:
        # What the market knows in the last rounds, and what the table suggests.
        known, _ = belief.ahead(belief.effects.strength * belief.worth * (1 - belief.rated), days)
        for week, played in enumerate(_played_by(season, day, belief.clubs)):
            idle = settings.stakes.worth * idleness(race, settings.stakes, played)
            easing[week] = slack(idle, belief.strengths(), settings.stakes)
            easing[week, 0] += known[week]
            easing[week] *= played < race.left
    order = [belief.clubs.index(club) for club in clubs]
    growth = np.exp(2 * traits["change"]) * np.maximum.accumulate(variance - variance[0])
    return Drift((course - course[0])[:, :, order], growth, easing[:, :, order])


def _played_by(season: Sequence[Match], day: int, clubs: Sequence[str]) -> Floats:
    """(weeks, clubs): how many more matches each has played before each week. Unlisted ones come weekly."""
    counts, last = np.zeros((WEEKS_AHEAD + 1, len(clubs))), -1
    for match in season:
        if match.pending and match.day and not match.playoff and match.day.toordinal() >= day:
            week = min((match.day.toordinal() - day) // 7, WEEKS_AHEAD - 1)
            counts[week + 1, [clubs.index(match.home), clubs.index(match.away)]] += 1
            last = max(last, week)
    counts[last + 2 :] += 1
    return counts.cumsum(axis=0)[:-1]
