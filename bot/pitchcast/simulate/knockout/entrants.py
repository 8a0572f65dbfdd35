"""Works out which club leaves a table with which seat in a knockout.

A seat is a place in a group, or one of the slots T1, T2 and so on for the best third-placed clubs.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pitchcast.domain.format import Best, Seat
from pitchcast.simulate.goals import Counts
from pitchcast.simulate.table.league import League
from pitchcast.simulate.table.ranking import LeagueTable, Places

_LOTS_TRIED = 1024  # enough that every way in which a few level clubs can fall comes up


@dataclass(frozen=True)
class Entrants:
    """Finds the club that takes each seat, in the final tables of many simulated seasons."""

    league: League
    table: LeagueTable
    places: Places  # after lots
    rng: np.random.Generator

    @cached_property
    def _across_groups(self) -> NDArray[np.int64]:
        return np.broadcast_to(self.table.merit(), self.places.shape)

    def merit(self, clubs: Counts) -> NDArray[np.int64]:
        """Returns how well placed each of (rows, seasons) clubs is, with more for better."""
        if len(self.league.groups) > 1:
            return np.take_along_axis(self._across_groups, clubs, axis=0)
        return -np.take_along_axis(self.places, clubs, axis=0).astype(np.int64)

    def placed(self, place: int, group: int) -> Counts:
        """Returns the club in a place of a group, for each season."""
        clubs = list(self.league.groups.values())[group]
        found: Counts = (clubs.astype(np.uint8)[:, None] * (self.places[clubs] == place)).sum(0, np.uint8)
        return found

    def best(self, rules: Best, count: int) -> Counts:
        """Returns the clubs in the slots T1, T2 and so on, shaped (count, seasons)."""
        groups = len(self.league.groups)
        clubs = np.array([self.placed(rules.place - 1, group) for group in range(groups)])
        played_on = np.isin(clubs, list(self.league.implied))
        merit = (2 * self.merit(clubs) + played_on) << 12
        through = np.argsort(-(merit + self.rng.integers(1 << 12, size=merit.shape, dtype=np.uint16)).T)[
            :, :count
        ]
        if rules.slots:
            slots = np.zeros((1 << groups, count), np.uint8)
            for chosen, row in slots_of(rules).items():
                slots[chosen] = row
            through = slots[(1 << through).sum(axis=1)]
        return np.take_along_axis(clubs, through.T, axis=0)


def slots_of(rules: Best) -> dict[int, list[int]]:
    """Maps each set of groups whose thirds go through, as a bit for each, to the groups of T1, T2 and on."""
    letters = sorted(set("".join(rules.slots)))
    rows = ([*map(letters.index, row)] for row in rules.slots.values())
    return {sum(1 << group for group in row): row for row in rows}


def seat_options(league: League, club: int, places: range, rules: Best, count: int) -> set[Seat]:
    """Returns the seats that a club may take from these places. `count` go through as the best thirds."""
    group = next(at for at, clubs in enumerate(league.groups.values()) if club in clubs)
    seats, third = {Seat("place", place, group) for place in places}, Seat("place", rules.place - 1, group)
    if not (count and third in seats):
        return seats
    if not league.is_over:
        return seats | {Seat("best", slot) for slot in range(count)}
    rng = np.random.default_rng(0)
    entrants = Entrants(league, league.table, league.table.places(rng, _LOTS_TRIED), rng)
    taken = entrants.best(rules, count) == club
    if taken.any(axis=0)[entrants.places[club] == third.number].all():
        seats.remove(third)
    return seats | {Seat("best", slot) for slot in range(count) if taken[slot].any()}
