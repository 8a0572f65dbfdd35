"""Matches as the filter reads them: seasons, each a list of half-week steps."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pitchcast.domain.errors import InputError
from pitchcast.domain.half_weeks import half_week_start
from pitchcast.domain.inputs import Arrival, Signal
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.rules import Rules
from pitchcast.models.form.course import Course, course_of
from pitchcast.models.form.implied import implied_rates
from pitchcast.models.form.settings import tuned
from pitchcast.models.form.stakes import Race, race
from pitchcast.models.posterior import Floats, Indices
from pitchcast.models.tally import sides

COUNTS = ("goals", "on_target", "off_target", "xg")
SEASONS_REMEMBERED = 300  # from one refit to the next, only the latest season of each league changes
_STEPS_FOR_RHO = 20
_MATCHES_FOR_USUAL_RHO = 10
_MOST_MATCHES_IN_A_STEP = 48  # its cost grows with their cube
_NOTHING = (0.0, 0.0)
_ROUNDS_OF_AN_END = 3.0  # the opening and the close of a season fade by 1/e in this many rounds


@dataclass(frozen=True, eq=False)
class Step:
    """The matches played from a Tuesday to a Thursday, or from a Friday to a Monday."""

    matches: Sequence[Match]
    day: float  # their mean ordinal
    early: float  # 1 as the season opens, fading to 0
    late: float  # 1 as it closes
    race: Race | None  # before these matches
    hosts: Indices
    visitors: Indices
    at_home: Floats  # 0 on neutral ground
    counts: Floats  # (matches, COUNTS, 2); zero where the signal is missing
    counted: NDArray[np.bool_]  # (matches, COUNTS)
    priced: NDArray[np.bool_]
    has_total: NDArray[np.bool_]
    market: Floats  # (2, matches): edge and pace; zero where not priced
    market_rho: Floats  # of the matches with an over/under price

    @property
    def last_day(self) -> date:
        return day_of(self.matches[-1])


@dataclass(frozen=True, eq=False)
class Season:
    name: str
    clubs: tuple[str, ...]
    arrivals: Mapping[str, Arrival]
    steps: tuple[Step, ...]
    race: Race | None  # after the last step

    def without_prices(self, of: Collection[Step]) -> "Season":
        steps = (
            replace(step, priced=np.zeros_like(step.priced), market_rho=np.empty(0)) if step in of else step
            for step in self.steps
        )
        return replace(self, steps=tuple(steps))


def gather(
    matches: Sequence[Match],
    signals: tuple[Signal, ...],
    arrivals: Sequence[Arrival] = (),
    current: tuple[str, Sequence[str]] | None = None,
    rules: Rules | None = None,
) -> list[Season]:
    """`current` names a season and clubs that it must hold, even if none of its matches does."""
    by_season: dict[str, list[Match]] = {current[0]: []} if current else {}
    for match in matches:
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


@lru_cache(maxsize=SEASONS_REMEMBERED)
def _season(
    name: str,
    decided: Sequence[Match],
    clubs: tuple[str, ...],
    arrivals: Sequence[Arrival],
    course: Course,
    signals: Collection[Signal],
) -> Season:
    steps = _steps(decided, clubs, course, signals)
    return Season(name, clubs, {each.club: each for each in arrivals}, steps, race(decided, clubs, course))


def league_rho(steps: Sequence[Step], usual: float) -> float:
    """Some leagues draw more often than their goals explain, and the market knows which."""
    recent = [step.market_rho for step in steps[-_STEPS_FOR_RHO:]]
    return float(np.median(np.concatenate([*recent, np.full(_MATCHES_FOR_USUAL_RHO, usual)])))


def day_of(match: Match) -> date:
    if match.day is None:
        raise InputError(
            f"{match.home} v {match.away} has no date, and the form model needs one for every result. "
            "Add a date column, or choose --model classic or --model cup."
        )
    return match.day


def _steps(
    decided: Sequence[Match], clubs: Sequence[str], course: Course, signals: Collection[Signal]
) -> tuple[Step, ...]:
    played = [match for match in decided if match.played]
    if not played:
        return ()
    hosts, visitors, neutral = sides(played, clubs)
    days = np.array([day_of(match).toordinal() for match in played])
    counts = _counts(played, signals)
    counted = counts.sum(axis=2) > 0
    counted[:, COUNTS.index("goals")] = "goals" in signals
    prices = [match.odds if "odds" in signals else None for match in played]
    priced = np.array([odds is not None for odds in prices])
    has_total = np.array([bool(odds and odds.over and odds.under) for odds in prices])
    market = np.zeros((3, len(played)))
    market[:, priced] = implied_rates([odds for odds in prices if odds], tuned().rho)

    end_length = _ROUNDS_OF_AN_END * len(clubs) / 2
    half_weeks = [half_week_start(day_of(match)).toordinal() for match in played]
    bounds = [*np.unique(half_weeks, return_index=True)[1], len(played)]
    cuts = [cut for start, stop in pairwise(bounds) for cut in range(start, stop, _MOST_MATCHES_IN_A_STEP)]
    return tuple(
        Step(
            matches=played[part],
            day=float(days[part].mean()),
            early=np.exp(-part.start / end_length),
            late=np.exp(min(part.stop - course.length, 0) / end_length),
            race=race(decided[: bisect_left(decided, day_of(played[part.start]), key=day_of)], clubs, course),
            hosts=hosts[part],
            visitors=visitors[part],
            at_home=np.where(neutral[part], 0.0, 1.0),
            counts=counts[part],
            counted=counted[part],
            priced=priced[part],
            has_total=has_total[part],
            market=market[:2, part],
            market_rho=market[2, part][has_total[part]],
        )
        for part in map(slice, cuts, [*cuts[1:], len(played)])
    )


def _counts(played: Sequence[Match], signals: Collection[Signal]) -> Floats:
    def tallies(signal: Signal, read: Callable[[Match], Sequence[float] | None]) -> Floats:
        if signal not in signals:
            return np.zeros((len(played), 2))
        return np.array([tuple(read(match) or _NOTHING) for match in played], float)

    on_target = tallies("shots", lambda match: match.shots_on_target)
    off_target = np.maximum(tallies("shots", lambda match: match.shots) - on_target, 0)
    goals, xg = tallies("goals", lambda match: match.score), tallies("xg", lambda match: match.xg)
    return np.stack([goals, on_target, off_target, xg], axis=1)
