"""Plays the rest of a competition many times over: the table, any split, and then the knockouts.

Clubs go by number, and arrays have a column for each simulated season. The scenarios are the posterior draws
that seasons are played under. A phase is a table's matches before a split, or those after it. An aim is
something that a club may achieve or suffer, such as the title. Its depth in a knockout is its last round.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pitchcast.domain.bracket import KnockoutTie
from pitchcast.domain.match import Match
from pitchcast.models.posterior import Posterior
from pitchcast.models.tally import sides
from pitchcast.simulate.goals import Counts, Picks, play, play_pick
from pitchcast.simulate.knockout.after_table import Entrants
from pitchcast.simulate.knockout.play import KnockoutRun
from pitchcast.simulate.plan import Aim, Plan
from pitchcast.simulate.prover.proofs import Proofs
from pitchcast.simulate.scenarios import SCENARIOS, informed, lined_up, rates, scenarios_of, weeks_ahead
from pitchcast.simulate.table.league import League, Split
from pitchcast.simulate.table.ranking import LeagueTable, Places
from pitchcast.simulate.table.scores import MatchScores


@dataclass(frozen=True)
class Endings:
    """This holds how each of many simulated seasons ended."""

    plan: Plan
    seasons: int
    scores: Sequence[MatchScores]  # of the table's remaining matches, by phase
    scenarios: Posterior  # as they are after those matches
    points: Counts  # (the table's clubs, seasons)
    places: Places  # within the club's group
    picks: Picks
    depths: list[NDArray[np.int8]] = field(default_factory=list)  # for each knockout, (clubs, seasons)
    advances: dict[KnockoutTie, float] = field(default_factory=dict)  # how often its first club wins

    @cached_property
    def proofs(self) -> Proofs:
        return Proofs(self.plan, {key: pick.outcome for key, pick in self.picks.items()})

    def inside(self, club: int | slice, aim: Aim) -> NDArray[np.bool_]:
        """Returns for each season whether the club, or each of a slice of clubs, meets the aim."""
        inside = np.zeros(1, bool)
        if aim.places:
            inside = (self.places[club] >= aim.places[0]) & (self.places[club] <= aim.places[1])
        if aim.knockout is not None:
            depths = self.depths[aim.knockout][club]
            inside = inside | ((depths >= aim.depths[0]) & (depths <= aim.depths[1]))
        return inside

    def chance(self, club: int, aim: Aim) -> float:
        """Returns the share of seasons in which the club meets the aim, which is 0 or 1 only by proof."""
        league, proofs = self.plan.league, self.proofs
        if league and league.is_over and aim.places and aim.knockout is None:
            # Only lots, or a play-off between clubs that are level, can still part them.
            places = proofs.table.places(club)
            return sum(aim.places[0] <= place <= aim.places[1] for place in places) / len(places)
        return proofs.chance(club, aim, np.count_nonzero(self.inside(club, aim)) / self.seasons)


def simulate(
    plan: Plan, posterior: Posterior, seasons: int, rng: np.random.Generator, picks: Picks | None = None
) -> Endings:
    """Plays `seasons` seasons, a multiple of SCENARIOS, in which any picked matches end as picked."""
    scenarios, picks = scenarios_of(posterior, plan.roster.clubs, plan.roster.division, rng), picks or {}
    if picks:
        scenarios = informed(scenarios, plan, picks)
    phases = []
    if league := plan.league:
        scores, scenarios = play_matches(league, league.remaining, scenarios, seasons, rng, picks)
        opening = len(league.phases[0].remaining)
        phases = [[scores.only(slice(opening))], [scores.only(slice(opening, None))]][: len(league.phases)]
    return finish(plan, phases, scenarios, seasons, int(rng.integers(2**63)), picks)


def play_matches(
    league: League,
    matches: Sequence[Match],
    scenarios: Posterior,
    seasons: int,
    rng: np.random.Generator,
    picks: Picks,
) -> tuple[MatchScores, Posterior]:
    """Plays matches of a table week by week. Returns their scores, and the scenarios after their drift."""
    hosts, visitors, neutral = sides(matches, league.clubs)
    order, repeats = np.lexsort((visitors, hosts)), seasons // SCENARIOS
    weeks = weeks_ahead([matches[row] for row in order], league.decided, len(league.clubs), rng)
    goals = np.empty((2, len(matches), repeats, SCENARIOS), np.uint8)
    for week in np.unique(weeks):
        scenarios, rows = scenarios.later(week - scenarios.week, rng), order[weeks == week]
        keys = [matches[row].key for row in rows]
        both = scenarios.eased().rates(hosts[rows], visitors[rows], neutral[rows], keys)
        for row, key, (home, away) in zip(
            rows, keys, np.array(both, np.float32).transpose(2, 0, 1), strict=True
        ):
            goals[:, row] = play_pick(picks.get(key), home, away, scenarios.rho, repeats, rng)
    scores = MatchScores(len(league.clubs), hosts, visitors, *goals.reshape(2, -1, seasons))
    return scores.with_shootouts(league.rules.points, rng), scenarios


def finish(
    plan: Plan, phases: list[list[MatchScores]], scenarios: Posterior, seasons: int, seed: int, picks: Picks
) -> Endings:
    """Ranks the table from each phase's scores, and plays what follows it. The `seed` fixes that luck."""
    points, places, later = np.zeros((0, seasons), np.int16), np.zeros((0, seasons), np.uint8), scenarios
    entrants = None
    if plan.league:
        table, places, later = _final_table(plan.league, phases, scenarios, seasons, seed)
        points = np.broadcast_to(table.points, places.shape)
        entrants = Entrants(plan.league, table, places, np.random.default_rng([seed, 0]))
    endings = Endings(plan, seasons, [parts[0] for parts in phases], scenarios, points, places, picks)
    for number, knockout in enumerate(plan.knockouts, 1):
        run = KnockoutRun(plan, knockout, entrants, seasons, picks, seed + number)
        endings.depths.append(run.depths(later))
        endings.advances.update(run.advances)
    return endings


def _final_table(
    league: League, phases: list[list[MatchScores]], scenarios: Posterior, seasons: int, seed: int
) -> tuple[LeagueTable, Places, Posterior]:
    """Returns each season's final table and places, and the scenarios as they are by the end.

    A split that is still to come is made from each season's own table, and then played.
    """
    at_split, after_split, at_end = np.random.default_rng(seed).spawn(3)
    opening, *rest = ([part for part in parts if part.hosts.size] for parts in phases)
    table = league.opening_table(opening)
    if split := league.split_to_come:
        places = table.places(at_split, seasons)
        scenarios = scenarios.later(split.weeks, after_split)
        scores = _play_split(split, places, scenarios, after_split)
        table = league.split_table(table, places, [scores.with_shootouts(league.rules.points, after_split)])
    elif rest:
        table = league.split_table(table, table.places(), rest[0])
    return table, table.places(at_end, seasons), scenarios


def _play_split(split: Split, places: Places, scenarios: Posterior, rng: np.random.Generator) -> MatchScores:
    lineup = np.empty_like(places)
    np.put_along_axis(lineup, places, np.arange(len(places), dtype=np.uint8)[:, None], axis=0)
    by_place = lined_up(scenarios, lineup)
    home, away = np.empty((2, len(split.fixtures), places.shape[1]), np.uint8)
    for row, fixture in enumerate(split.fixtures):
        home[row], away[row] = play(*rates(by_place, *fixture), scenarios.rho, 1, rng)[:, 0]
    hosts, visitors, _ = np.array(split.fixtures, np.intp).T
    for club, (scored, conceded) in split.forfeits.items():
        for side, own, rivals in ((hosts, home, away), (visitors, away, home)):
            absent = lineup[side] == club
            own[absent], rivals[absent] = scored, conceded
    return MatchScores(len(places), hosts, visitors, home, away, lineup)
