"""A league's seasons through the filter, without the prices that make no sense."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import accumulate

import numpy as np

from pitchcast.domain.sense import SenseCheck
from pitchcast.models import sense
from pitchcast.models.form.belief import State
from pitchcast.models.form.evidence import SEASONS_REMEMBERED, Season, Step
from pitchcast.models.form.filter import Filter, Note
from pitchcast.models.form.settings import tuned
from pitchcast.models.posterior import Floats

_FEWEST_PRICES = 3  # in a step, for their median to say anything
_MOST_ODD_STEPS = 3  # with more, none of the season's prices is believed


@dataclass(frozen=True)
class Walked:
    season: Season  # as it was read
    before: Filter
    after: Filter
    prices: tuple[SenseCheck, ...]  # how its prices fared as they were given

    @property
    def steps(self) -> Iterator[tuple[Step, Note]]:
        return zip(self.season.steps, self.after.notes, strict=True)

    @cached_property
    def forecasts(self) -> Floats:
        """Each match's edge, its variance and its pace, as they stood before it."""
        return np.hstack([np.empty((3, 0)), *(np.vstack([n.edge, n.pace[0]]) for n in self.after.notes)])

    @cached_property
    def states(self) -> list[State]:
        """On the season's eve, and after each step."""
        day = self.season.steps[0].day if self.season.steps else 0
        eve = self.before.on(day, replace(self.season, steps=(), race=None))
        return [eve.state(), *(note.after for note in self.after.notes)]

    def jumps_to(self, day: float, strengths: Mapping[str, float], oddness: float = 1.0) -> SenseCheck:
        """From the season's eve, through each of its steps, to these. An odd league's clubs move further."""
        days = [*(step.day for step in self.season.steps), day]
        path = np.array([state.strength for state in self.states])
        means = np.vstack([path[:, 0], [strengths[club] for club in self.season.clubs]])
        return sense.jumps(np.array([days[0], *days]), means / oddness, path[:, 1], self.season.clubs)

    @cached_property
    def jumps(self) -> SenseCheck:
        last = dict(zip(self.season.clubs, self.after.belief.strengths(), strict=True))
        return self.jumps_to(self.season.steps[-1].day, last)

    @cached_property
    def score_checks(self) -> list[SenseCheck]:
        if not self.season.steps:
            return []
        priced, edges, goals, shots = _signals(self.season)
        # Forecasts learn from the scores under test, so half of what is asked of them is last season's word.
        strengths = self.states[0].strength[0]
        earlier = [
            strengths[step.hosts] - strengths[step.visitors] + tuned().home for step in self.season.steps
        ]
        expected = np.where(priced, edges, (self.forecasts[0] + np.concatenate(earlier)) / 2)
        return [
            sense.scores_against_play(expected, goals, shots, self.season.name),
            sense.errors(self.forecasts, goals, self.season.name),
        ]


def walk(seasons: Sequence[Season]) -> list[Walked]:
    """With the tuned settings."""
    walked: list[Walked] = []
    for season in seasons:
        walked.append(_screened(walked[-1].after if walked else _start(""), season))
    return walked


def walk_with(trait: str, seasons: Sequence[Season]) -> list[Filter]:
    """After each season, with the settings moved one step in a trait."""
    return list(accumulate(seasons, _through, initial=_start(trait)))[1:]


def forget_walks() -> None:
    """A large pool's take a hundred megabytes, which only pays if it will be rated again."""
    _screened.cache_clear()


@cache
def _start(trait: str) -> Filter:
    return Filter(tuned().moved({trait: tuned().traits[trait].step} if trait else {}))


_through = lru_cache(maxsize=48)(Filter.through)  # one league's seasons and traits, at half a megabyte each


@lru_cache(maxsize=SEASONS_REMEMBERED)
def _screened(before: Filter, season: Season) -> Walked:
    found = Walked(season, before, before.through(season), ())
    if not any(step.priced.any() for step in season.steps):
        return found
    checks = (_price_errors(found)[1], _against_play(season))
    for left in reversed(range(_MOST_ODD_STEPS + 1)):
        odd, _ = _price_errors(found)
        if not odd and _against_play(found.season).passed:
            break
        # Only the first odd step is left out, since it may be what makes the next ones look odd.
        season = season.without_prices(odd[:1] if odd and left else season.steps)
        found = Walked(season, before, before.through(season), ())
    return replace(found, prices=checks)


def _price_errors(walked: Walked) -> tuple[list[Step], SenseCheck]:
    """The steps that fail, and the first of them or else the worst."""
    checks = {
        step: sense.check("price_errors", float(np.median(note.price_errors)), str(step.last_day))
        for step, note in walked.steps
        if len(note.price_errors) >= _FEWEST_PRICES
    }
    odd = [step for step, check in checks.items() if not check.passed]
    worst = max(checks.values(), key=lambda check: check.value, default=sense.check("price_errors", 0))
    return odd, checks[odd[0]] if odd else worst


def _against_play(season: Season) -> SenseCheck:
    priced, edges, goals, shots = _signals(season)
    return sense.prices_against_play(priced * edges, goals, shots, season.name)


def _signals(season: Season) -> list[Floats]:
    """Whether each match is priced, the prices' edge, the goals and the shots on target."""
    parts = ((step.priced, step.market[0], step.counts[:, 0], step.counts[:, 1]) for step in season.steps)
    return list(map(np.concatenate, zip(*parts, strict=True)))
