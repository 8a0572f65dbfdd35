"""The Kalman filter that carries a league's history forward."""

from copy import copy
from typing import NamedTuple

import numpy as np

from pitchcast.models.form.belief import Belief, State
from pitchcast.models.form.evidence import COUNTS, Season, Step
from pitchcast.models.form.settings import FormSettings
from pitchcast.models.form.stakes import Race, idleness, slack
from pitchcast.models.kalman import shares, totals
from pitchcast.models.posterior import Floats


class Note(NamedTuple):
    """What the filter made of a step. Each pair of rows is of means, then of variances."""

    edge: Floats  # (2, matches), as forecast before the step
    pace: Floats
    # Of each reading of an edge, the prices' before the counts': what was expected, the miss, its variance.
    readings: Floats
    price_errors: Floats  # how far each priced edge was from the forecast, in standard deviations
    after: State


class Filter:
    """A league at the end of the matches that it has read. It is never changed, so it can be shared."""

    def __init__(self, settings: FormSettings) -> None:
        self.settings, self.belief = settings, Belief(settings, ("",))
        self.season: Season | None = None
        self.notes: list[Note] = []  # one for each step of that season
        self._day: float | None = None
        counts = [settings.counts[name] for name in COUNTS]
        self._slopes, self._weights, self._beside_xg, self._total_weights = np.array(
            [(count.slope, count.weight, count.beside_xg, count.total_weight) for count in counts]
        ).T

    def through(self, season: Season) -> "Filter":
        later = copy(self)
        later.notes = []
        for step in season.steps:
            idle = later._move(step.day, season, step.race, step.early, step.late)
            later.notes.append(later._learn(step, idle))
        return later

    def on(self, day: float, season: Season) -> Belief:
        """The belief on a later day, of the last season read or of the next."""
        later = copy(self)
        later.belief = self.belief.copy()
        early, late = (season.steps[-1].early, season.steps[-1].late) if season.steps else (0, 0)
        later._move(day, season, season.race, early, late if season.race else 0)
        return later.belief

    def _move(self, day: float, season: Season, race: Race | None, early: float, late: float) -> Floats:
        """Returns how idle each club is."""
        stakes = self.settings.stakes
        idle = idleness(race, stakes) if race else np.zeros(len(season.clubs))
        if self._day is None:
            self.belief = Belief(self.settings, season.clubs)
        elif season is self.season:
            self.belief.age(max(day - self._day, 0), early, late + stakes.wander * idle)
        else:
            self.belief = self.belief.after_summer(max(day - self._day, 0), season.clubs, season.arrivals)
        self._day, self.season = day, season
        return idle

    def _learn(self, step: Step, idle: Floats) -> Note:
        belief, settings, priced = self.belief, self.settings, step.priced
        effects, hosts, visitors = belief.effects, step.hosts, step.visitors
        at_home = step.at_home[:, None] * (effects.home + effects.ground[hosts])
        edge = effects.strength[hosts] - effects.strength[visitors] + at_home
        rows = np.array([edge, effects.level + (effects.style[hosts] + effects.style[visitors]) / 2])
        weaker, wilder = slack(idle, belief.strengths(), settings.stakes)
        eased = np.array([weaker[hosts] - weaker[visitors], (wilder[hosts] + wilder[visitors]) / 2])
        forecast = np.array(belief.moments(rows * belief.worth))
        forecast[0] += settings.stakes.worth * eased
        rows[:, :, -1] += eased

        observed = []
        if priced.any():
            belief.hand_to_market(np.concatenate([hosts[priced], visitors[priced]]))
            market = step.market[:, priced] * [[settings.odds_scale], [1]]
            seen = rows[:, priced] * belief.priced
            expected = seen @ belief.mean
            noise = self._market_noise(step, market, expected)
            observed = [(np.concatenate(seen), (market - expected).ravel(), noise.ravel())]
            # Prices know the line-ups, so a priced match is played at the market's value plus its error.
            rows[:, priced] *= 1 - belief.priced
            rows[:, priced, -1] = market
        rows, misses, noise = map(np.concatenate, zip(*observed, *self._counts(step, rows), strict=True))
        readings = np.array([rows @ belief.mean, misses, belief.learn(rows, misses, noise)])
        count = int(priced.sum())
        _, miss, variance = readings[:, :count]
        return Note(
            forecast[:, 0],
            forecast[:, 1],
            np.concatenate([readings[:, :count], readings[:, 2 * count : -len(priced)]], axis=1),
            np.abs(miss) / np.sqrt(variance - settings.noise.tail * miss**2),
            belief.state(),
        )

    def _counts(self, step: Step, rows: Floats) -> list[tuple[Floats, Floats, Floats]]:
        """A Poisson total, shared out binomially, as readings near what the rows now expect."""
        (edge, pace), both = rows @ self.belief.mean, step.counts.sum(axis=2)
        weights = self._weights * np.where(step.counted[:, [COUNTS.index("xg")]], self._beside_xg, 1)
        # At the same pace, a lopsided match has more goals.
        goals = rows[1] + np.tanh(edge / 2)[:, None] / 2 * rows[0]
        return [
            (rows[0], *shares(step.counts[:, :, 0] * weights, both * weights, self._slopes, edge)),
            (goals, *totals(both @ self._total_weights, step.counted @ self._total_weights, edge, pace)),
        ]

    def _market_noise(self, step: Step, market: Floats, expected: Floats) -> Floats:
        noise = self.settings.noise
        edge = noise.edge_sd**2 * (1 + noise.lopsided * expected[0] ** 2)
        pace = np.where(step.has_total[step.priced], noise.pace_sd, noise.pace_sd_from_draw) ** 2
        ends = 1 + noise.early * step.early + noise.late * step.late
        # Prices far from what was expected tell more of a rested team than of its strength.
        return np.asarray(np.array([edge, pace]) * ends + noise.tail * (market - expected) ** 2)
