"""Answers what a table has settled for a club, and which results would settle more.

Clubs and remaining matches go by number. A way is a set of outcomes, in some matches, that settles a claim.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from pitchcast.simulate.prover.run_in import OUTCOMES, RunIn
from pitchcast.simulate.prover.search import Search, Way
from pitchcast.simulate.table.league import League


class Claim(NamedTuple):
    """This claims that a club ends in the first `line` places of its group, or else below them."""

    club: int
    line: int
    above: bool = True


class Prover:
    """Proves claims about a table. It is never wrong, but before a last round a proof may come late."""

    def __init__(self, league: League, given: Mapping[str, int] | None = None) -> None:
        """Takes the league, and any outcomes that are `given`, by match key."""
        table = league.table
        self._table, self._split = table, league.split_to_come
        self._run_in = RunIn(table, use_tie_breaks=not league.vague)
        # Of a vague match, such as one whose points may be halved, it relies only on a win being the most.
        self._fixtures = frozenset(range(len(league.remaining))).difference(league.vague)
        self._start = self._run_in.anything
        for match in self._fixtures:
            if given and (key := league.remaining[match].key) in given:
                self._start = self._run_in.limited(self._start, match, (OUTCOMES[given[key]],))
        sections = [(clubs.tolist(), first) for clubs, first in table.sections]
        self._section = {club: (clubs, first) for clubs, first in sections for club in clubs}
        self.places = cache(self._places)

    def is_sure(self, claim: Claim) -> bool:
        club, line, above = claim
        clubs, _ = self._section[club]
        if self._split and (part := self._split.part_across(line)):
            if self.is_sure(claim._replace(line=part.first if above else part.first + part.size)):
                return True
        elif not any(self._run_in.matches_of[each] for each in clubs):
            places = self._table.shared[clubs]
            best = int(self._table.shared[club])
            return best + int((places == best).sum()) <= line if above else best >= line
        return self._search(claim).always(True, self._start)

    def ways(self, claim: Claim, matches: frozenset[int], most: int) -> tuple[list[Way], list[Way]]:
        """Returns the ways in these matches that settle an open claim, and those that leave it to margins.

        The second list is only for a last round. Each has at most `most` ways for each result of the club's
        own.
        """
        chosen, search = matches & self._fixtures, self._search(claim)
        sure = search.ways(chosen, most)
        if not (search.is_last_round and search.allowance is None and chosen == self._fixtures):
            return sure, []
        alive = self._search(claim._replace(above=not claim.above)).ways(chosen, most, holds=False)
        return sure, list(filter(None, map(search.unsure_part, alive)))

    def _search(self, claim: Claim) -> Search:
        club, line, above = claim
        clubs, first = self._section[club]
        split, rules = self._split, self._table.rules
        part = split and split.part_across(line)
        return Search(
            self._run_in,
            self._start,
            self._fixtures,
            club,
            above,
            rivals=[rival for rival in clubs if rival != club],
            too_many=line - first if above else first + len(clubs) - line,
            play_off=line in rules.play_offs,
            allowance=split.most_made_up(part, rules.points.win) if split and part else None,
        )

    def points_enough(self, claim: Claim) -> int | None:
        """Returns the fewest further points that too few rivals can match, if the club can take so many."""
        search, scoring, start = self._search(claim), self._table.rules.points, self._start
        is_plain = search.allowance is None and self._fixtures.issuperset(self._run_in.matches_of[claim.club])
        if not (claim.above and is_plain) or scoring.per_game:
            return None
        bar = sorted((start.most[rival] for rival in search.rivals), reverse=True)[search.too_many - 1]
        left = len(self._run_in.matches_of[claim.club])
        totals = (
            scoring.win * wins + scoring.draw * draws
            for wins in range(left + 1)
            for draws in range(left + 1 - wins)
        )
        return min((total for total in totals if start.fewest[claim.club] + total > bar), default=None)

    def _places(self, club: int) -> range:
        """Returns the places that the club is not proved to miss, from 0 for first."""
        clubs, best = self._section[club]
        end = best + len(clubs)
        while end - best > 1 and self.is_sure(Claim(club, end - 1)):
            end -= 1
        while end - best > 1 and self.is_sure(Claim(club, best + 1, above=False)):
            best += 1
        return range(best, end)
