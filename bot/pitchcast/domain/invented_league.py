"""Simulates a league of invented clubs, for the demo, the tests and the benchmarks."""

import math
import random
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

from pitchcast.domain.competition import Competition
from pitchcast.domain.match import Match, Score, Status
from pitchcast.domain.record import Record
from pitchcast.domain.seasons import season_name

_TOWNS = ("Ashcombe", "Brackwater", "Cindervale", "Dunmarrow", "Elderholt", "Fenwick Bay")
_TOWNS_MORE = ("Gullhaven", "Harrowmere", "Ironmoor", "Juniper Hill", "Kestrelby", "Larkmouth")
_SUFFIXES = ("Rovers", "Athletic", "Town", "Wanderers", "United")
INVENTED_CLUBS = tuple(
    f"{town} {_SUFFIXES[(place + lap) % len(_SUFFIXES)]}"
    for lap in range(len(_SUFFIXES))
    for place, town in enumerate(_TOWNS + _TOWNS_MORE)
)


def simulate_league(
    first_day: date, *, clubs: Sequence[str] = INVENTED_CLUBS[:12], seasons: int = 1, seed: int = 1
) -> list[Match]:
    """Plays double round robins of an even number of clubs, with a round each week."""
    rng = random.Random(seed)
    quality = {club: rng.gauss(0, 0.18) for club in clubs}
    attack = {club: quality[club] + rng.gauss(0, 0.08) for club in clubs}
    defence = {club: quality[club] + rng.gauss(0, 0.08) for club in clubs}
    rounds = _round_robin(clubs)
    matches = []
    for year in range(seasons):
        opening = first_day + timedelta(weeks=52 * year)
        crosses_new_year = (first_day + timedelta(weeks=len(rounds))).year > first_day.year
        season = season_name(first_day.year + year, crosses_new_year=crosses_new_year)
        for week, pairings in enumerate(rounds):
            for slot, (home, away) in enumerate(pairings):
                day = opening + timedelta(weeks=week, days=slot * 2 // len(pairings))
                score = Score(
                    _goals(rng, 0.42 + attack[home] - defence[away]),
                    _goals(rng, 0.18 + attack[away] - defence[home]),
                )
                kickoff = datetime.combine(day, time(15), UTC)
                matches.append(
                    Match(home, away, day, kickoff, season, Status.FINISHED, score, round=f"Round {week + 1}")
                )
    return matches


def simulated_results() -> Record:
    """Returns one finished season, for trying a fit."""
    return Record(Competition(key="trial", name="Trial"), tuple(simulate_league(date(2020, 3, 7))))


def _round_robin(clubs: Sequence[str]) -> list[list[tuple[str, str]]]:
    circle = list(clubs)
    half = []
    for week in range(len(circle) - 1):
        pairings = [(circle[i], circle[-1 - i]) for i in range(len(circle) // 2)]
        half.append([pairing[::-1] for pairing in pairings] if week % 2 else pairings)
        circle.insert(1, circle.pop())
    return half + [[(away, home) for home, away in pairings] for pairings in half]


def _goals(rng: random.Random, log_rate: float) -> int:
    goals, clock = 0, rng.expovariate(math.exp(log_rate))
    while clock < 1:
        goals, clock = goals + 1, clock + rng.expovariate(math.exp(log_rate))
    return goals
