"""Ranks a table by points and tie-breaks, in many seasons at once. The real table is one such season.

Arrays are shaped (clubs, seasons), or (clubs, 1) where all seasons agree. Merit is any measure on which more
is better.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pitchcast.domain.rules import Rules
from pitchcast.models.posterior import Indices
from pitchcast.simulate.goals import Counts
from pitchcast.simulate.table.scores import DRAWN, MatchScores, earned

Places = NDArray[np.uint8]  # (clubs, seasons), 0 for first
Section = tuple[Indices, int]  # clubs that are ranked together, and the first of their places

_MATCHES_AT_ONCE = 32
_SEASONS_AT_ONCE = 8192
_MERIT_BITS, _MERIT_STEPS = 10, 4
_PER_GAME = 4096  # whole units of a point per game, which are fine enough to part any two clubs


@dataclass(frozen=True)
class LeagueTable:
    """Adds up real and simulated scores, and ranks the clubs under a league's rules."""

    rules: Rules
    parts: Sequence[MatchScores]
    deducted: Counts  # (clubs, seasons or 1): points lost to deductions and to halving
    sections: Sequence[Section]
    unplayed: tuple[Indices, Indices] | None = None  # hosts and visitors, while the season is under way
    # The best place that a split leaves each club, where seasons differ in it.
    part_start: Places | None = None
    measures: dict[str, Counts] = field(default_factory=dict)  # by tie-break; the more, the better
    # The places that later matches show clubs to have taken. They part those that cards or lots did.
    implied: Mapping[int, float] = field(default_factory=dict)

    def total(self, name: str) -> Counts:
        """Returns a club's total, such as its wins, over all the scores, or one of the given `measures`."""
        if name not in self.measures:
            none = np.zeros((self.parts[0].clubs, 1), np.int16)
            columns = sorted((getattr(part.totals, name, none) for part in self.parts), key=np.size)
            self.measures[name] = sum(columns, none)
        return self.measures[name]

    @cached_property
    def points(self) -> Counts:
        scoring = self.rules.points
        points: Counts = scoring.win * self.total("wins") + scoring.draw * self.total("draws") - self.deducted
        return points + scoring.shootout * self.total("shootout_wins") if scoring.shootout else points

    @cached_property
    def standing(self) -> Counts:
        """This is what the table goes by: points, or points per game."""
        return self.as_standing(self.points, self.total("played"))

    def as_standing(self, points: Counts, games: Counts) -> Counts:
        return points * np.int32(_PER_GAME) // np.maximum(games, 1) if self.rules.points.per_game else points

    @cached_property
    def shared(self) -> Indices:
        """These are the real table's places, in which clubs that only lots can part share the higher one."""
        return self.places()[:, 0].astype(np.intp)

    def places(self, lots: np.random.Generator | None = None, seasons: int = 1) -> Places:
        """Returns each club's place. Without `lots`, clubs that nothing parts share the higher one."""
        places = np.empty((len(self.points), max(self.points.shape[1], seasons)), np.uint8)
        for clubs, first in self.sections:
            ranked = self._ranked(clubs)
            for place in self.rules.play_offs:
                _share_play_off(ranked, self.standing[clubs], place - first)
            if self.implied:
                ranked = self._as_implied(ranked, clubs, first)
            if lots:
                ranked = np.broadcast_to(ranked, (len(clubs), places.shape[1])).copy()
                tied = np.flatnonzero(_has_ties(ranked))
                tickets = np.broadcast_to(
                    np.arange(len(clubs), dtype=np.int16)[:, None], (len(clubs), tied.size)
                )
                ranked[:, tied] = _refine(ranked.take(tied, axis=1), lots.permuted(tickets, axis=0))
            places[clubs] = ranked + first
        return places

    def without_play_offs(self) -> "LeagueTable":
        return replace(self, rules=self.rules.model_copy(update={"play_offs": ()}))

    @property
    def merit_steps(self) -> Sequence[str]:
        steps = tie_break_steps(self.rules.tie_breaks, self.rules.regroup)
        return [measure for scope, measure, _ in steps if scope == "own"][:_MERIT_STEPS]

    def merit(self) -> NDArray[np.int64]:
        """Returns points and the first tie-breaks as one number, to compare clubs of different groups."""
        merit = self.standing.astype(np.int64)
        for name in self.merit_steps:
            merit <<= _MERIT_BITS
            merit += self.own(name)
        return merit

    def _ranked(self, clubs: Indices) -> Places:
        steps = tie_break_steps(self.rules.tie_breaks, self.rules.regroup)
        if self.part_start is not None:
            places = _refine(self.part_start, self.points)
        elif steps and steps[0][0] == "own":  # nearly every season needs it, so it goes in with the points
            places = _refine(-self.standing[clubs], self.own(steps.pop(0)[1])[clubs])
        else:
            places = _places(self.standing[clubs])
        level, tied = places, np.arange(places.shape[1])
        for scope, measure, regroups in steps:
            tied = tied[_has_ties(places.take(tied, axis=1))]
            if not tied.size:
                break
            if scope == "head_to_head":
                level = places.copy() if regroups else level
                merit = self._mini_table(measure, clubs, level, tied)
            elif scope == "opponents":
                merit = self._of_opponents(measure, tied)[clubs]
            else:
                merit = _in_seasons(self.own(measure)[clubs], tied)
            places[:, tied] = _refine(places.take(tied, axis=1), merit)
        return places

    def own(self, name: str) -> Counts:
        """Returns a measure that depends on no other club, with more for better."""
        if name == "fewest_played":
            return -self.total("played")
        return self.points if name == "points" else self.total(name)

    def _of_opponents(self, name: str, seasons: Indices) -> Counts:
        met = np.zeros((len(self.points),) * 2, np.float32)
        for part in self.parts:
            np.add.at(met, (part.hosts, part.visitors), 1)
        theirs: Counts = ((met + met.T) @ _in_seasons(self.own(name), seasons)).astype(np.int16)
        return theirs

    def _mini_table(self, measure: str, clubs: Indices, level: Places, seasons: Indices) -> Counts:
        """Returns each club's `measure` in its matches against those that it is level with."""
        groups = np.zeros((len(self.points), seasons.size), np.uint8)
        groups[clubs] = level.take(seasons, axis=1)
        merit = np.zeros(groups.size, np.int16)
        for hosts, visitors, column, *score in self._meetings(clubs, groups, seasons):
            for side, playing in enumerate((hosts, visitors)):
                gained = earned(self.rules.points, measure, side, *score).astype(np.int16)
                np.add.at(merit, playing * seasons.size + column, gained)
        table = merit.reshape(groups.shape)
        if self.unplayed is not None:
            # A mini-table counts only once all of its matches are played.
            within = np.isin(self.unplayed, clubs).all(axis=0)
            hosts, visitors = (groups[side[within]] for side in self.unplayed)
            table[np.isin(groups, hosts[hosts == visitors])] = 0
        return table[clubs]

    def _meetings(self, clubs: Indices, groups: Places, seasons: Indices) -> Iterator[tuple[Counts, ...]]:
        """Yields batches of matches between level clubs: sides, season, goals and what followed a draw."""
        for part in self.parts:
            lineup = None if part.lineup is None else part.lineup.take(seasons, axis=1).astype(np.intp)
            by_row = groups if lineup is None else np.take_along_axis(groups, lineup, axis=0)
            within = np.flatnonzero(np.isin(part.hosts, clubs) & np.isin(part.visitors, clubs))
            for start in range(0, within.size, _MATCHES_AT_ONCE):
                batch = within[start : start + _MATCHES_AT_ONCE]
                level = by_row[part.hosts[batch]] == by_row[part.visitors[batch]]
                row, column = np.divmod(np.flatnonzero(level), seasons.size)
                match, season = batch[row], seasons[column] if part.home.shape[1] > 1 else 0
                sides = (
                    side[match] if lineup is None else lineup[side[match], column]
                    for side in (part.hosts, part.visitors)
                )
                goals = (goals[match, season].astype(np.int16) for goals in (part.home, part.away))
                endings = np.broadcast_to(part.if_level if part.if_level.size else DRAWN, part.home.shape)
                if_level = endings[match, season]
                yield *sides, column, *goals, if_level

    def _as_implied(self, places: Places, clubs: Indices, first: int) -> Places:
        """Parts level clubs by their implied places. One that has none counts as in the middle."""
        doubled = 2 * places.astype(np.int16) + (places[:, None] == places).sum(axis=1, dtype=np.int16) - 1
        for row, club in enumerate(clubs.tolist()):
            if club in self.implied:
                doubled[row] = round(2 * (self.implied[club] - first))
        return _refine(places, -doubled)


def tie_break_steps(tie_breaks: Sequence[str], regroup: bool) -> list[tuple[str, str, bool]]:
    """Returns each tie-break's scope and measure, and whether it starts a new head-to-head mini-table."""
    steps, run = [], list[str]()
    for name in tie_breaks:
        scope = next((scope for scope in ("head_to_head", "opponents") if name.startswith(scope)), "own")
        if scope != "head_to_head" or name in run or regroup:
            run = []
        steps.append((scope, name.removeprefix(f"{scope}_"), scope == "head_to_head" and not run))
        run += [name] * (scope == "head_to_head")
    return steps


def _in_seasons(merit: Counts, seasons: Indices) -> Counts:
    return merit.take(seasons, axis=1) if merit.shape[1] > 1 else merit


def _share_play_off(places: Places, points: Counts, place: int) -> None:
    """Makes the clubs in this place and the next share it, in the seasons where they are level on points."""
    holder, chaser = places == place - 1, places == place
    level = (points * holder).sum(0, np.int16) == (points * chaser).sum(0, np.int16)
    places -= chaser & (level & holder.any(0) & (chaser.sum(0, np.uint8) == 1))


def _places(merit: Counts) -> Places:
    """Counts the clubs that are ahead of each. Comparing whole rows is faster than sorting each season."""
    places = np.zeros(merit.shape, np.uint8)
    for start in range(0, merit.shape[1], _SEASONS_AT_ONCE):
        batch = np.ascontiguousarray(merit[:, start : start + _SEASONS_AT_ONCE])
        ahead = np.zeros(batch.shape, np.uint8)
        for rival in batch:
            ahead += (rival > batch).view(np.uint8)
        places[:, start : start + _SEASONS_AT_ONCE] = ahead
    return places


def _refine(places: Counts, merit: Counts) -> Places:
    """Ranks by `places`, of which only the order counts, and parts the clubs that share one by merit."""
    return _places(merit - (places.astype(np.int32) << 16))


def _has_ties(places: Places) -> NDArray[np.bool_]:
    clubs = len(places)
    tied: NDArray[np.bool_] = places.sum(axis=0, dtype=np.uint16) < clubs * (clubs - 1) // 2
    return tied
