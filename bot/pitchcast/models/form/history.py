"""Runs a league's seasons through the Kalman filter, one after another.

Two things are decided for each season on the way: which of its prices make no sense and are left out, and,
when there are only goals to go by, how much of last season's ratings still holds.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import accumulate

import numpy as np

from pitchcast.domain.forecast import SenseCheck
from pitchcast.models import sense
from pitchcast.models.form.filter import LeagueFilter, StepResult
from pitchcast.models.form.seasons import SEASONS_CACHED, FilterStep, SeasonSteps
from pitchcast.models.form.settings import tuned
from pitchcast.models.form.state import Estimates
from pitchcast.models.posterior import Floats

TRAIT_STEP = 2.0  # prior standard deviations by which a trait is moved, to see what depends on it
_FEWEST_PRICES = 3  # in a step, for their median to say anything
_MOST_ODD_STEPS = 3  # with more, none of the season's prices is believed
# Amateur squads move between clubs, and teams are redrawn. These are the shares of last season's ratings
# that may hold, and the log odds against a share that differs from the summer before's.
_CARRY_OVERS = (1.0, 0.5, 0.0)
_ODDS_AGAINST_A_CHANGE = 4.0
_SURPRISE_TO_EXPLAIN = 1.5
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(7)


@dataclass(frozen=True)
class FilteredSeason:
    season: SeasonSteps  # as it was read, without the prices that were left out
    before: LeagueFilter
    after: LeagueFilter
    price_checks: tuple[SenseCheck, ...] = ()  # of its prices as they were given

    @property
    def steps(self) -> Iterator[tuple[FilterStep, StepResult]]:
        return zip(self.season.steps, self.after.results, strict=True)

    @cached_property
    def predictions(self) -> Floats:
        """These are rows of each match's edge, the edge's variance and the pace, as predicted before it."""
        by_step = (np.vstack([result.edge, result.pace[0]]) for result in self.after.results)
        return np.hstack([np.empty((3, 0)), *by_step])

    @cached_property
    def estimates(self) -> list[Estimates]:
        """These are the league's effects on the season's eve, and then after each step."""
        day = self.season.steps[0].day if self.season.steps else 0
        eve = self.before.state_on(day, replace(self.season, steps=(), projected=None))
        return [eve.estimates(), *(result.after for result in self.after.results)]

    @cached_property
    def log_likelihood(self) -> float:
        """This is the log predictive density of how each match's goals were shared, up to a constant."""
        (edge, variance, _), goals = self.predictions, self.season.signals.goals
        log_odds = tuned().counts["goals"].slope * (edge + np.outer(_NODES, np.sqrt(variance)))
        binomial = goals[:, 0] * log_odds - goals.sum(axis=1) * np.logaddexp(0, log_odds)
        return float(np.logaddexp.reduce(binomial + np.log(_NODE_WEIGHTS)[:, None]).sum())

    @property
    def club_surprise(self) -> float:
        """This is the mean square of each club's summed standardised innovations, which should be about 1."""
        sums, matches = np.zeros((2, len(self.season.clubs)))
        for step, result in self.steps:
            _, innovations, variances = result.edge_observations[:, -len(step.hosts) :]
            for clubs, sign in ((step.hosts, 1), (step.visitors, -1)):
                np.add.at(sums, clubs, sign * innovations / np.sqrt(variances))
                np.add.at(matches, clubs, 1)
        return float(np.mean(sums**2 / matches.clip(1)))

    def jumps_to(self, day: float, strengths: Mapping[str, float], oddness: float = 1.0) -> SenseCheck:
        """Checks the strengths' path from the season's eve to these. An odd league's may move further."""
        days = [*(step.day for step in self.season.steps), day]
        path = np.array([each.strength for each in self.estimates])
        means = np.vstack([path[:, 0], [strengths[club] for club in self.season.clubs]])
        return sense.jumps(np.array([days[0], *days]), means / oddness, path[:, 1], self.season.clubs)

    @cached_property
    def jumps(self) -> SenseCheck:
        last = dict(zip(self.season.clubs, self.after.state.strengths(), strict=True))
        return self.jumps_to(self.season.steps[-1].day, last)

    @cached_property
    def score_checks(self) -> list[SenseCheck]:
        if not self.season.steps:
            return []
        signals, on_eve = self.season.signals, self.estimates[0].strength[0]
        # Predictions learn from the scores under test, so they are averaged with those of the season's eve.
        earlier = [on_eve[step.hosts] - on_eve[step.visitors] + tuned().home for step in self.season.steps]
        unpriced = (self.predictions[0] + np.concatenate(earlier)) / 2
        edges = np.where(signals.priced, signals.market[:, 0], unpriced)
        return [
            sense.scores_against_play(edges, signals.goals, signals.shots_on_target, self.season.name),
            sense.errors(self.predictions, signals.goals, self.season.name),
        ]


def filter_seasons(seasons: Sequence[SeasonSteps]) -> list[FilteredSeason]:
    """Runs the filter with the tuned settings."""
    found: list[FilteredSeason] = []
    for season in seasons:
        found.append(_filtered(found[-1].after if found else _start(""), season))
    return found


def filter_with_trait(trait: str, seasons: Sequence[SeasonSteps]) -> list[LeagueFilter]:
    """Returns the filter after each season, in a league that has this trait raised by `TRAIT_STEP`."""
    return list(accumulate(seasons, _through, initial=_start(trait)))[1:]


def clear_cache() -> None:
    """Forgets the filtered seasons, which take a hundred megabytes for a large pool."""
    _filtered.cache_clear()


@cache
def _start(trait: str) -> LeagueFilter:
    return LeagueFilter(tuned().with_traits({trait: TRAIT_STEP * tuned().traits[trait].sd} if trait else {}))


_through = lru_cache(maxsize=48)(LeagueFilter.through)  # a league's seasons and traits, half a megabyte each


@lru_cache(maxsize=SEASONS_CACHED)
def _filtered(before: LeagueFilter, season: SeasonSteps) -> FilteredSeason:
    if before.season and season.signals.goals_alone:
        return _with_likeliest_carry_over(before, season, before.season.carry_over)
    found = _run(before, season)
    return _without_odd_prices(found) if season.signals.priced.any() else found


def _run(before: LeagueFilter, season: SeasonSteps) -> FilteredSeason:
    return FilteredSeason(season, before, before.through(season))


def _with_likeliest_carry_over(before: LeagueFilter, season: SeasonSteps, last: float) -> FilteredSeason:
    """Keeps the likeliest share of last season's ratings. `last` is the share of the summer before."""
    tried = [_run(before, replace(season, carry_over=last))]
    # Most seasons hold no surprise, and are spared the other runs.
    if last < 1 or tried[0].club_surprise > _SURPRISE_TO_EXPLAIN:
        tried += [_run(before, replace(season, carry_over=share)) for share in _CARRY_OVERS if share != last]
    return max(tried, key=lambda f: f.log_likelihood - _ODDS_AGAINST_A_CHANGE * (f.season.carry_over != last))


def _without_odd_prices(found: FilteredSeason) -> FilteredSeason:
    checks = (_price_errors(found)[1], _against_play(found.season))
    for left in reversed(range(_MOST_ODD_STEPS + 1)):
        odd, _ = _price_errors(found)
        if not odd and _against_play(found.season).passed:
            break
        # Only the first odd step is left out, since it may be what makes the next ones look odd.
        season = found.season.without_prices(odd[:1] if odd and left else found.season.steps)
        found = _run(found.before, season)
    return replace(found, price_checks=checks)


def _price_errors(found: FilteredSeason) -> tuple[list[FilterStep], SenseCheck]:
    """Returns the steps whose prices fail, and the check of the first of them, or else the worst check."""
    checks = {
        step: sense.check("price_errors", float(np.median(result.price_errors)), str(step.last_day))
        for step, result in found.steps
        if len(result.price_errors) >= _FEWEST_PRICES
    }
    odd = [step for step, check in checks.items() if not check.passed]
    worst = max(checks.values(), key=lambda check: check.value, default=sense.check("price_errors", 0))
    return odd, checks[odd[0]] if odd else worst


def _against_play(season: SeasonSteps) -> SenseCheck:
    return sense.prices_against_play(season.signals, season.name)
