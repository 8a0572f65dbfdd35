"""Divides a league's matches into seasons and half-week steps, which the Kalman filter reads in turn."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from pitchcast.domain.errors import InputError
from pitchcast.domain.inputs import Arrival, Signal
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.rounds import half_week_start
from pitchcast.domain.rules import Rules
from pitchcast.domain.seasons import with_estimated_days
from pitchcast.models.form.course import Course, course_of
from pitchcast.models.form.settings import tuned
from pitchcast.models.form.stakes import ProjectedTable, projected_table
from pitchcast.models.posterior import Floats, Indices
from pitchcast.models.signals import Signals
from pitchcast.models.tally import sides

SEASONS_CACHED = 300  # from one refit to the next, only the latest season of each league changes
_STEPS_FOR_RHO = 20
_MATCHES_FOR_USUAL_RHO = 10
_MOST_MATCHES_IN_A_STEP = 48  # the cost of a step grows with the cube of its matches
_CLOSING_ROUNDS = 3.0  # lateness falls by a factor of e for every so many rounds before the last


@dataclass(frozen=True, eq=False)
class FilterStep:
    """A step is the matches played from a Tuesday to a Thursday, or from a Friday to a Monday."""

    matches: Sequence[Match]
    day: float  # the mean of their days, as ordinals
    lateness: float  # rises from 0 to 1 as the season closes
    projected: ProjectedTable | None  # the table before these matches, if the season's end is near
    hosts: Indices
    visitors: Indices
    at_home: Floats  # 1, or 0 on neutral ground
    signals: Signals

    @property
    def last_day(self) -> date:
        return day_of(self.matches[-1])


@dataclass(frozen=True, eq=False)
class SeasonSteps:
    name: str
    clubs: tuple[str, ...]
    arrivals: Mapping[str, Arrival]  # by club: what is known of newcomers from the next division
    steps: tuple[FilterStep, ...]
    projected: ProjectedTable | None  # the table after the last step, if the season's end is near
    carry_over: float = 1.0  # the share of last season's ratings that still holds as this one opens

    @cached_property
    def signals(self) -> Signals:
        """These are the signals of all the season's matches, in playing order."""
        return Signals.joined([step.signals for step in self.steps] or [Signals.of((), (), 0)])

    def without_prices(self, of: Collection[FilterStep]) -> "SeasonSteps":
        steps = (replace(s, signals=s.signals.without_prices()) if s in of else s for s in self.steps)
        return replace(self, steps=tuple(steps))


def seasons_of(
    matches: Sequence[Match],
    signals: tuple[Signal, ...],
    arrivals: Sequence[Arrival] = (),
    current: tuple[str, Sequence[str]] | None = None,
    rules: Rules | None = None,
) -> list[SeasonSteps]:
    """Divides the matches into seasons of steps, oldest first.

    `current` names a season and the clubs that it must hold, even if none of its matches does.
    """
    by_season: dict[str, list[Match]] = {current[0]: []} if current else {}
    for match in with_estimated_days(matches):
        if not match.playoff:
            by_season.setdefault(match.season, []).append(match)
    seasons = []
    length_before: dict[int, int] = {}
    for name, listed in sorted(by_season.items()):
        clubs = sorted(clubs_of(listed))
        course = course_of(listed, rules or Rules(), length_before.get(len(clubs), 0))
        length_before = {len(clubs): len(listed)}
        if current and name == current[0]:
            clubs = list(current[1])
        # A withdrawn club's remaining matches are awarded, and have no date.
        decided = tuple(sorted((m for m in listed if m.played or (m.decided and m.day)), key=day_of))
        arrived = tuple(arrival for arrival in arrivals if arrival.season == name)
        seasons.append(_season(name, decided, tuple(clubs), arrived, course, signals))
    return seasons


@lru_cache(maxsize=SEASONS_CACHED)
def _season(
    name: str,
    decided: Sequence[Match],
    clubs: tuple[str, ...],
    arrivals: Sequence[Arrival],
    course: Course,
    signals: Collection[Signal],
) -> SeasonSteps:
    steps, by_club = _steps(decided, clubs, course, signals), {each.club: each for each in arrivals}
    return SeasonSteps(name, clubs, by_club, steps, projected_table(decided, clubs, course))


def league_rho(steps: Sequence[FilterStep], usual: float) -> float:
    """Returns the Dixon-Coles correction that a league's recent prices imply, shrunk toward the usual one."""
    recent = [step.signals.market_rho for step in steps[-_STEPS_FOR_RHO:]]
    return float(np.nanmedian(np.concatenate([*recent, np.full(_MATCHES_FOR_USUAL_RHO, usual)])))


def day_of(match: Match) -> date:
    if match.day is None:
        raise InputError(
            f"{match.home} v {match.away} has no date, and the form model needs one for every result. "
            "Add a date column, or choose --model classic or --model cup."
        )
    return match.day


def _steps(
    decided: Sequence[Match], clubs: Sequence[str], course: Course, used: Collection[Signal]
) -> tuple[FilterStep, ...]:
    played = [match for match in decided if match.played]
    if not played:
        return ()
    hosts, visitors, neutral = sides(played, clubs)
    days = np.array([day_of(match).toordinal() for match in played])
    signals, closing_matches = Signals.of(played, used, tuned().rho), _CLOSING_ROUNDS * len(clubs) / 2
    half_weeks = [half_week_start(day_of(match)).toordinal() for match in played]
    bounds = [*np.unique(half_weeks, return_index=True)[1], len(played)]
    cuts = [cut for start, stop in pairwise(bounds) for cut in range(start, stop, _MOST_MATCHES_IN_A_STEP)]
    return tuple(
        FilterStep(
            matches=played[part],
            day=float(days[part].mean()),
            lateness=np.exp(min(part.stop - course.length, 0) / closing_matches),
            projected=projected_table(
                decided[: bisect_left(decided, day_of(played[part.start]), key=day_of)], clubs, course
            ),
            hosts=hosts[part],
            visitors=visitors[part],
            at_home=np.where(neutral[part], 0.0, 1.0),
            signals=signals.part(part),
        )
        for part in map(slice, cuts, [*cuts[1:], len(played)])
    )
