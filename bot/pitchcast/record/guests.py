"""Clubs of another division, whose play-offs a league's file lists without saying so."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from itertools import chain

_MOST_PAIRINGS_OF_A_GUEST = 4
_NEARLY_ALL = 0.9


def find_guests(pairings: Mapping[tuple[str, str], date], league_size: int | None, *, over: bool) -> set[str]:
    """They turn up only when their opponents have finished the season. `pairings` has each one's first day.

    `over` says that a later season is known, so the file may have begun in the middle of this one.
    """
    counts = Counter(chain.from_iterable(pairings))
    most = min(_MOST_PAIRINGS_OF_A_GUEST, max(counts.values()) // 3)
    rare = {club for club, count in counts.items() if count <= most}
    if not rare:
        return set()
    league = {pairing: day for pairing, day in pairings.items() if rare.isdisjoint(pairing)}
    members = len(counts) - len(rare)
    began_earlier = over and members == league_size
    if not league or not (began_earlier or len(league) >= _NEARLY_ALL * members * (members - 1)):
        return set()
    last_day = max(league.values())

    def has_finished(club: str, on: date) -> bool:
        if on > last_day or club in rare:
            return on > last_day
        return sum(day < on for pairing, day in league.items() if club in pairing) >= 2 * (members - 1)

    early = set()
    for home, away in pairings.keys() - league.keys():
        day = pairings[home, away]
        early |= {club for club, rival in ((home, away), (away, home)) if not has_finished(rival, day)}
    return rare - early
