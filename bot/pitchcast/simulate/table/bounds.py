"""Which places each club can still finish in.

The bounds use points and let a tie go either way, so they may be cautious but are never wrong.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pitchcast.domain.rules import Points
from pitchcast.models.posterior import Indices
from pitchcast.simulate.goals import Counts
from pitchcast.simulate.table.ranking import Table
from pitchcast.simulate.table.split import Split

Given = Mapping[int, int]  # outcomes, by the position of a remaining match

_MOST_MATCHES_TO_ENUMERATE = 10
_ANY, POINT = 1000, 1_000_000  # in goals, so that no margin makes up for a point
MARGINS = ((1, _ANY), (0, 0), (-_ANY, -1))  # the host's least and most, by outcome


class Bounds(NamedTuple):
    """Each club's best and worst possible place, 0 for first, and its fewest and most points."""

    best: Counts
    worst: Counts
    fewest: Counts
    most: Counts


def bounds_of(
    table: Table, given: Given | None = None, *, fixtures_known: bool = True, by_goals: bool = False
) -> Bounds:
    """Without `fixtures_known`, only the number of each club's remaining matches is relied on.

    With `by_goals`, goal difference parts level clubs where no margin could turn it. It is then counted
    into the fewest and most points.
    """
    assert table.unplayed is not None
    # What each club has, and what each outcome adds: at the least and at the most, if those differ.
    gains = _shares(table.rules.points)
    starts = np.repeat(table.points.T, len(gains), axis=0)
    if by_goals:
        margins = np.array([MARGINS, MARGINS[::-1]]).transpose(2, 0, 1)
        starts = np.repeat(starts[:1] * np.int64(POINT) + table.total("goal_difference").T, 2, axis=0)
        gains = gains * np.int64(POINT) + margins
    unplayed = np.array(table.unplayed)
    games = table.total("played") + np.bincount(unplayed.ravel(), minlength=len(table.points))[:, None]
    if given:
        for start, gain in zip(starts, gains, strict=True):
            np.add.at(start, unplayed[:, list(given)], gain[:, list(given.values())])
        unplayed = np.delete(unplayed, list(given), axis=1)
    left = np.bincount(unplayed.ravel(), minlength=len(table.points))
    floor, ceiling = starts[0] + gains.min() * left, starts[-1] + gains.max() * left
    best, worst = np.zeros((2, len(left)), np.intp)
    for clubs, first in table.sections:
        if not np.isin(table.unplayed, clubs).any():
            places = table.shared[clubs]
            best[clubs], worst[clubs] = places, places + np.bincount(places)[places] - 1
            continue
        theirs = unplayed[:, np.isin(unplayed, clubs).any(axis=0)]
        ends = [floor[clubs, None], ceiling[clubs, None]]
        if fixtures_known and theirs.shape[1] <= _MOST_MATCHES_TO_ENUMERATE:
            ends = [_every_ending(*each, theirs)[clubs] for each in zip(starts, gains, strict=True)]
        fewest, most = (table.as_standing(end, games[clubs]) for end in (ends[0], ends[-1]))
        for row, club in enumerate(clubs):
            best[club] = first + (fewest > most[row]).sum(axis=0, dtype=np.uint8).min()
            worst[club] = first + (most >= fewest[row]).sum(axis=0, dtype=np.uint8).max() - 1
    return Bounds(best, worst, floor, ceiling)


def across_split(before: Bounds, split: Split, worth: Points) -> Bounds:
    """A club surely ends above another if it can be in no lower part, nor be caught in the same one."""
    highest, lowest = split.floor[before.best], split.floor[before.worst]
    above = (before.fewest[:, None] > before.most) | (lowest[:, None] <= highest)
    for part in split.parts:
        may_be_in = (highest <= part.first) & (part.first <= lowest)
        fewest, most = (
            split.carried(points, np.array(part.first)) for points in (before.fewest, before.most)
        )
        out_of_reach = fewest[:, None] > most + worth.win * part.games
        above &= out_of_reach | ~(may_be_in[:, None] & may_be_in)
    last = np.searchsorted(split.floor, lowest, side="right") - 1
    best, worst = np.maximum(above.sum(axis=0), highest), np.minimum(len(above) - 1 - above.sum(axis=1), last)
    return before._replace(best=best, worst=worst)


def _shares(worth: Points) -> Counts:
    """The host's and the visitor's points for each outcome: the least, then the most if that differs."""
    draws = sorted({worth.draw, worth.draw + worth.shootout})
    return np.array([[[worth.win, draw, 0], [0, draw, worth.win]] for draw in draws], dtype=np.int16)


def _every_ending(points: Counts, shares: Counts, unplayed: Indices) -> Counts:
    endings = points[:, None]
    for pair in unplayed.T:
        gains = np.repeat(shares, endings.shape[1], axis=1)
        endings = np.tile(endings, 3)
        endings[pair] += gains
    return endings
