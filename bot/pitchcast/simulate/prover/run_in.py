"""Works out whether one club can still end level with or ahead of another, tie-breaks included.

Within a win, a draw or a loss, every tie-break is linear in the goals of a match. So a club's largest lead
over another comes from extreme scores, and can be added up match by match.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import product, takewhile
from typing import NamedTuple

from pitchcast.simulate.table.ranking import LeagueTable, tie_break_steps
from pitchcast.simulate.table.scores import DRAWN, HOST_ON_PENALTIES, VISITOR_ON_PENALTIES, earned

Result = tuple[int, int, int, int, int]  # host, visitor, their goals, and what followed a level score

_ROUT = 1000  # more goals than part any two clubs
_STEP = 10**8  # one unit of a tie-break outweighs any lead on the next


class Scorelines(NamedTuple):
    """These are the scores of one outcome whose margin, and whose lower number of goals, lie in ranges."""

    side: int  # 1 for a home win, 0 for a draw and -1 for an away win
    margins: range
    goals: range = range(_ROUT)


OUTCOMES = (Scorelines(1, range(1, _ROUT)), Scorelines(0, range(1)), Scorelines(-1, range(1, _ROUT)))


class Possibilities(NamedTuple):
    """This says how each remaining match may end, and the fewest and most points that each club can have."""

    outcomes: list[tuple[Scorelines, ...]]
    fewest: list[int]
    most: list[int]


class Criterion(NamedTuple):
    """A criterion is one step of the ranking: points, or a tie-break."""

    scope: str  # "own", "head_to_head" or "opponents"
    measure: str
    clubs: frozenset[int] = frozenset()  # the members of a head-to-head mini-table


class RunIn:
    """A run-in is a table and the matches that it has left. Clubs and matches go by number."""

    def __init__(self, table: LeagueTable, *, use_tie_breaks: bool) -> None:
        assert table.unplayed is not None
        self._table, self._scoring, clubs = table, table.rules.points, range(len(table.points))
        self._tie_breaks = tie_break_steps(table.rules.tie_breaks * use_tie_breaks, table.rules.regroup)
        # After goals scored, which one more match can always turn, other clubs' results hardly bear on a tie.
        early = takewhile(lambda step: step[:2] != ("own", "goals"), self._tie_breaks)
        self.counts_opponents = any(scope == "opponents" for scope, *_ in early)
        self.matches: list[tuple[int, int]] = [*zip(*(side.tolist() for side in table.unplayed), strict=True)]
        self.matches_of: list[list[int]] = [[] for _ in clubs]
        for match, side in product(range(len(self.matches)), (0, 1)):
            self.matches_of[self.matches[match][side]].append(match)
        games = [len(self.matches_of[club]) + int(table.total("played")[club, 0]) for club in clubs]
        self.divisors = [max(count, 1) if self._scoring.per_game else 1 for count in games]
        points = table.points[:, 0].tolist()
        most = [points[club] + self._scoring.win * len(self.matches_of[club]) for club in clubs]
        self.anything = Possibilities([OUTCOMES] * len(self.matches), points, most)
        self.points_range, self._results = cache(self._points_range), cache(self._results_so_far)
        self._weights, self._head_start = cache(self._weights_of), cache(self._lead_so_far)
        self._gain = cache(self._largest_gain)

    def matches_among(self, clubs: Iterable[int]) -> list[int]:
        """Returns the remaining matches in which any of these clubs plays."""
        return sorted({match for club in clubs for match in self.matches_of[club]})

    def limited(self, before: Possibilities, match: int, outcomes: tuple[Scorelines, ...]) -> Possibilities:
        """Returns the possibilities with other outcomes for one match."""
        after = Possibilities(*map(list.copy, before))  # type: ignore[arg-type]
        after.outcomes[match] = outcomes
        for side, club in enumerate(self.matches[match]):
            old, new = self.points_range(before.outcomes[match], side), self.points_range(outcomes, side)
            after.fewest[club] += new[0] - old[0]
            after.most[club] += new[1] - old[1]
        return after

    def wins_tie(self, one: int, other: int, state: Possibilities, chosen: Collection[int] = ()) -> bool:
        """Tells whether a club that can at best draw level on points with the other can finish above it.

        Everything goes its way, lots too, except the outcomes of the `chosen` matches, which go against it.
        """
        criteria: tuple[Criterion, ...] = (Criterion("own", "points"),)
        for scope, measure, regroups in self._tie_breaks:
            clubs = self._level_with(one, other, state, criteria) if regroups else criteria[-1].clubs
            if clubs is None:
                return not chosen
            criteria += (Criterion(scope, measure, clubs),)
            if lead := self._lead(one, other, state, criteria, chosen):
                return lead > 0
        return True

    def _level_with(
        self, one: int, other: int, state: Possibilities, criteria: tuple[Criterion, ...]
    ) -> frozenset[int] | None:
        """Returns the mini-table of two clubs that the criteria leave level, or None while that is open."""
        level = {one, other}
        for club in set(next(clubs for clubs, _ in self._table.sections if one in clubs).tolist()) - level:
            pairs = ((club, one), (one, club), (club, other), (other, club))
            if all(state.most[a] * self.divisors[b] >= state.fewest[b] * self.divisors[a] for a, b in pairs):
                leads = [self._lead(a, b, state, criteria) for a, b in pairs]
                if leads[:2] == [0, 0] or leads[2:] == [0, 0]:
                    level.add(club)
                elif min(leads) >= 0:
                    return None
        return frozenset(level)

    def _lead(
        self,
        one: int,
        other: int,
        state: Possibilities,
        criteria: tuple[Criterion, ...],
        chosen: Collection[int] = (),
    ) -> int:
        """Returns the largest lead of one club over the other, as a number with a digit per criterion."""
        everyone = any(criterion.scope == "opponents" for criterion in criteria)
        lead = self._head_start(one, other, criteria)
        for match in range(len(self.matches)) if everyone else self.matches_among((one, other)):
            gains = [self._gain(one, other, criteria, match, outcome) for outcome in state.outcomes[match]]
            lead += min(gains) if match in chosen else max(gains)
        return lead

    def _lead_so_far(self, one: int, other: int, criteria: tuple[Criterion, ...]) -> int:
        lead = 0
        for criterion in criteria:
            if criterion.scope == "head_to_head":
                gap = sum(self._value(one, other, criterion, result) for result in self._results())
            else:
                totals, weights = self._table.own(criterion.measure), self._weights(one, other, criterion)
                gap = sum(weight * int(totals[club, 0]) for club, weight in weights.items())
            lead = lead * _STEP + gap
        return lead

    def _largest_gain(
        self, one: int, other: int, criteria: tuple[Criterion, ...], match: int, outcome: Scorelines
    ) -> int:
        gains = []
        for score in self._extreme_scores(outcome):
            gain = 0
            for criterion in criteria:
                gain = gain * _STEP + self._value(one, other, criterion, (*self.matches[match], *score))
            gains.append(gain)
        return max(gains)

    def _value(self, one: int, other: int, criterion: Criterion, result: Result) -> int:
        """Returns what a result adds to the lead of one club over the other, on one criterion."""
        if criterion.scope == "head_to_head" and not criterion.clubs.issuperset(result[:2]):
            return 0
        weights = self._weights(one, other, criterion)
        return sum(
            weights[result[side]] * earned(self._scoring, criterion.measure, side, *result[2:])
            for side in (0, 1)
        )

    def _weights_of(self, one: int, other: int, criterion: Criterion) -> Counter[int]:
        """Returns how often each club's measure counts towards the lead of one club over the other."""
        weights = Counter({one: 1, other: -1})
        if criterion == Criterion("own", "points"):
            return Counter({one: self.divisors[other], other: -self.divisors[one]})
        if criterion.scope != "opponents":
            return weights
        opponents = Counter[int]()
        for host, visitor, *_ in (*self._results(), *self.matches):
            opponents[host] += weights[visitor]
            opponents[visitor] += weights[host]
        return opponents

    def _extreme_scores(self, outcome: Scorelines) -> Iterator[tuple[int, int, int]]:
        endings = (HOST_ON_PENALTIES, VISITOR_ON_PENALTIES) if self._scoring.shootout else (DRAWN,)
        side, *ranges = outcome
        for margin, goals, if_level in product(*({each[0], each[-1]} for each in ranges), endings):
            yield goals + margin * (side > 0), goals + margin * (side < 0), if_level

    def _points_range(self, outcomes: tuple[Scorelines, ...], side: int) -> tuple[int, int]:
        points = [
            earned(self._scoring, "points", side, *score)
            for each in outcomes
            for score in self._extreme_scores(each)
        ]
        return min(points), max(points)

    def _results_so_far(self) -> list[Result]:
        return [result for part in self._table.parts for result in part.rows().tolist()]
