"""Plays what is left of a table in many seasons at once, week by week as the strengths drift.

The scenarios are the posterior draws that seasons are played under. A phase is the matches before a split, or
those after it.
"""

import numpy as np

from pitchcast.models.posterior import Posterior
from pitchcast.models.tally import sides
from pitchcast.simulate.goals import Picks, play, play_pick
from pitchcast.simulate.scenarios import SCENARIOS, lined_up, rates, weeks_ahead
from pitchcast.simulate.table.league import League
from pitchcast.simulate.table.ranking import LeagueTable, Places
from pitchcast.simulate.table.scores import MatchScores
from pitchcast.simulate.table.split import Split


def play_remaining(
    league: League, scenarios: Posterior, seasons: int, rng: np.random.Generator, picks: Picks
) -> tuple[list[MatchScores], Posterior]:
    """Returns the scores of each phase's remaining matches, and the scenarios as they are by the end."""
    matches, repeats = league.remaining, seasons // SCENARIOS
    hosts, visitors, neutral = sides(matches, league.clubs)
    order = np.lexsort((visitors, hosts))
    weeks = weeks_ahead([matches[row] for row in order], league.decided, len(league.clubs), rng)
    home, away = np.empty((2, len(matches), repeats, SCENARIOS), np.uint8)
    this_week = 0
    for week in np.unique(weeks):
        scenarios, this_week = scenarios.later(week - this_week, rng), week
        rows = order[weeks == week]
        both = scenarios.eased().rates(
            hosts[rows], visitors[rows], neutral[rows], (matches[row].key for row in rows)
        )
        home_rates, away_rates = (np.ascontiguousarray(each.T, np.float32) for each in both)
        for row, home_rate, away_rate in zip(rows, home_rates, away_rates, strict=True):
            pick = picks.get(matches[row].key)
            home[row], away[row] = play_pick(pick, home_rate, away_rate, scenarios.rho, repeats, rng)
    scores = MatchScores(
        len(league.clubs), hosts, visitors, home.reshape(-1, seasons), away.reshape(-1, seasons)
    )
    scores, opening = scores.with_shootouts(league.rules.points, rng), len(league.phases[0].remaining)
    return [scores.only(slice(opening)), scores.only(slice(opening, None))][: len(league.phases)], scenarios


def final_table(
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
