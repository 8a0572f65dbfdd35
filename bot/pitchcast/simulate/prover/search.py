"""Decides a claim about a club's final place, by branch and bound over the remaining matches.

A rival is a threat if it can end on the wrong side of the club. The claim holds when too few rivals are
possible threats, and fails when too many are certain ones. In between, the search fixes the outcome of a
match that bears on a doubtful rival, and looks again. Each rival is given its own best case, so a claim
that is said to hold always does.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import islice
from typing import NamedTuple

from pitchcast.simulate.prover.run_in import OUTCOMES, Possibilities, RunIn, Scorelines

Way = Mapping[int, tuple[Scorelines, ...]]  # the outcomes that will do, by match

# A search gives up after so many steps. Before the last round it is only worth a try if few matches matter.
_STEPS_IN_LAST_ROUND, _STEPS_EARLIER, _FEW_MATCHES = 20_000, 200, 24
_MOST_GOALS = 60


class Threats(NamedTuple):
    """Threats are the rivals that can end on the wrong side of the club."""

    possible: set[int]  # with some outcomes of the matches being chosen
    certain: set[int]  # with any outcomes, if the margins suit them
    level: set[int]  # those that may end level on points, whether or not they are threats
    meetings: set[int]  # matches between two certain threats that are level, where no margin need suit both


@dataclass(frozen=True)
class Search:
    """Searches for proofs of one claim."""

    run_in: RunIn
    start: Possibilities
    fixtures: frozenset[int]  # the matches whose outcome may be supposed
    club: int
    above: bool  # the claim is that the club ends above a line in the table, and otherwise below it
    rivals: Sequence[int]
    too_many: int  # this many threats defeat the claim
    play_off: bool = False  # the clubs on either side of the line play off if they are level on points
    allowance: int | None = None  # the points that a rival can make up after a split

    def always(self, holds: bool, state: Possibilities) -> bool:
        """Tells whether every combination of outcomes makes the claim certain, or if not `holds`, none."""
        if not self._patience:
            return holds and self._are_too_few(self._threats(state, self.fixtures))
        for step, (_, verdict) in enumerate(self._walk(state, self.fixtures, not holds), 1):
            if verdict is (not holds) or (verdict is None and step > self._patience):
                return False
        return True

    def ways(self, chosen: frozenset[int], most: int, holds: bool = True) -> list[Way]:
        """Returns sets of outcomes in the `chosen` matches that make the claim certain, the shortest first.

        None has a need to spare. There are at most `most` new ones for each result of the club's next match.
        If not `holds`, they are the sets that keep the claim from being certain.
        """
        found: list[Way] = []
        own = [match for match in self._open_matches(self.club) if match in chosen]
        for start in self._branches(self.start, own[0], holds, ()) if own else [self.start]:
            walk = islice(self._walk(start, chosen, holds, found), self._patience + 3 * len(chosen))
            for state in islice((state for state, verdict in walk if verdict is holds), most):
                found.append(self._loosened(state, holds))
        return sorted(found, key=len)

    def unsure_part(self, way: Way) -> Way | None:
        """Returns a way without the outcomes that make the claim certain, or None if they all do."""
        for match in way:
            state = reduce(lambda state, need: self.run_in.limited(state, *need), way.items(), self.start)
            states = {each: self.run_in.limited(state, match, (each,)) for each in way[match]}
            unsure = [each for each in states if not self.always(True, states[each])]
            if not unsure:
                return None
            way = {**way, match: tuple(unsure)}
        return way

    @cached_property
    def is_last_round(self) -> bool:
        return all(len(self._open_matches(club)) < 2 for club in (self.club, *self.rivals))

    @cached_property
    def _patience(self) -> int:
        if self.is_last_round:
            return _STEPS_IN_LAST_ROUND
        possible, certain, *_ = self._threats(self.start, self.fixtures)
        return _STEPS_EARLIER * (len(self._open_matches(self.club, *possible - certain)) <= _FEW_MATCHES)

    def _open_matches(self, *clubs: int) -> list[int]:
        return [match for match in self.run_in.matches_among(clubs) if len(self.start.outcomes[match]) > 1]

    def _walk(
        self, start: Possibilities, chosen: frozenset[int], hope: bool, found: Sequence[Way] = ()
    ) -> Iterator[tuple[Possibilities, bool | None]]:
        """Yields each state of a depth-first search, with whether the claim holds or None if it branches.

        It heads first for states with the verdict `hope`, and skips those that a `found` way covers.
        """
        stack = [start]
        while stack:
            state = stack.pop()
            if any(all({*state.outcomes[match]} <= {*way[match]} for match in way) for way in found):
                continue
            threats = self._threats(state, chosen)
            if self._are_too_few(threats) or len(threats.certain) - len(threats.meetings) >= self.too_many:
                yield state, self._are_too_few(threats)
            elif (match := self._next_match(state, chosen, threats)) is None:
                yield state, self._holds_by_any_score(state, threats.level)
            else:
                yield state, None
                nearest = sorted(sorted(threats.possible), key=state.most.__getitem__, reverse=self.above)
                stack += self._branches(state, match, not hope, nearest[self.too_many - 1 :])

    def _threats(self, state: Possibilities, chosen: frozenset[int]) -> Threats:
        run_in, club, allowance = self.run_in, self.club, self.allowance or 0
        fewest, most, divisors = state.fewest, state.most, run_in.divisors
        later = self._points_elsewhere(state, chosen)
        threats = Threats(set(), set(), set(), set())
        for rival in self.rivals:
            one, other = (rival, club) if self.above else (club, rival)
            best = most[one] * divisors[other] - fewest[other] * divisors[one] + allowance
            if best < 0:
                continue
            own, theirs = fewest[one] + later[one], most[other] - later[other]
            if (worst := own * divisors[other] - theirs * divisors[one] + allowance) <= 0:
                threats.level.add(rival)
            if best > 0 or self.allowance is not None or run_in.wins_tie(one, other, state):
                threats.possible.add(rival)
                if worst > 0 or (worst == 0 and run_in.wins_tie(one, other, state, chosen)):
                    threats.certain.add(rival)
        narrowly = threats.certain & threats.level
        meetings = {at for at in run_in.matches_among(narrowly) if narrowly.issuperset(run_in.matches[at])}
        return threats._replace(meetings=meetings)

    def _points_elsewhere(self, state: Possibilities, chosen: frozenset[int]) -> list[int]:
        """Returns the points that each club has at stake outside the `chosen` matches."""
        if len(chosen) == len(state.outcomes):
            return [0] * len(state.most)
        points = [most - fewest for most, fewest in zip(state.most, state.fewest, strict=True)]
        for match in chosen:
            for side, club in enumerate(self.run_in.matches[match]):
                fewest, most = self.run_in.points_range(state.outcomes[match], side)
                points[club] -= most - fewest
        return points

    def _are_too_few(self, threats: Threats) -> bool:
        """Tells whether the threats cannot defeat the claim. A rival that can force a play-off is one."""
        forces_play_off = self.play_off and not threats.level <= threats.possible
        return len(threats.possible) + forces_play_off < self.too_many

    def _next_match(self, state: Possibilities, chosen: frozenset[int], threats: Threats) -> int | None:
        """Returns the match to branch on: the club's own first, then those between two doubtful rivals."""
        doubtful = threats.possible - threats.certain or (threats.level if self.play_off else set())
        urgency = Counter(dict.fromkeys(threats.level if doubtful else (), 1) | dict.fromkeys(doubtful, 3))
        urgency[self.club] = 9
        scores = {
            match: sum(urgency[club] for club in self.run_in.matches[match]) + (match in threats.meetings)
            for match in sorted(chosen)
            if len(state.outcomes[match]) > 1
        }
        match = max(scores, key=scores.__getitem__, default=None)
        return match if match is not None and (scores[match] or self.run_in.counts_opponents) else None

    def _branches(
        self, state: Possibilities, match: int, hope: bool, targets: Collection[int]
    ) -> list[Possibilities]:
        """Returns a state for each outcome of a match, from the likeliest to give the verdict `hope`."""
        pair = self.run_in.matches[match]
        harm = [-9 if club == self.club else 3 if club in targets else 1 for club in pair]
        sign = 1 if hope == self.above else -1

        def cost(outcome: Scorelines) -> int:
            return sign * sum(harm[side] * self.run_in.points_range((outcome,), side)[0] for side in (0, 1))

        outcomes = sorted(state.outcomes[match], key=cost)
        return [self.run_in.limited(state, match, (outcome,)) for outcome in outcomes]

    def _holds_by_any_score(self, state: Possibilities, level: set[int]) -> bool:
        """With the outcomes fixed, rules out the lowest margins and goals for as long as they are harmless.

        This finds the cases in which each of two level rivals could pass the club, but no score suits both.
        """

        def harmless(match: int, scores: Scorelines) -> bool:
            narrower = self.run_in.limited(state, match, (scores,))
            return self._are_too_few(self._threats(narrower, self.fixtures))

        rivals = self.rivals if self.run_in.counts_opponents else level
        theirs = self.run_in.matches_among((self.club, *rivals))
        for match in theirs if len(level) > 1 and self.is_last_round else ():
            for name in ("margins", "goals") if len(state.outcomes[match]) == 1 else ():
                (scores,) = state.outcomes[match]
                for _ in range(_MOST_GOALS):
                    values = getattr(scores, name)
                    if len(values) == 1 or not harmless(match, scores._replace(**{name: values[:1]})):
                        break
                    if harmless(match, scores := scores._replace(**{name: values[1:]})):
                        return True
                state = self.run_in.limited(state, match, (scores,))
        return False

    def _loosened(self, state: Possibilities, holds: bool) -> Way:
        """Drops or widens each need for as long as the verdict stays. The club's own results go last."""
        needs = [at for at, outcomes in enumerate(state.outcomes) if outcomes != self.start.outcomes[at]]
        needs.sort(key=lambda match: self.club in self.run_in.matches[match])
        for widen in (False, True):
            for match in needs:
                now = state.outcomes[match]
                pairs = [tuple(each for each in OUTCOMES if each in (*now, more)) for more in OUTCOMES]
                for outcomes in [pair for pair in pairs if len(pair) > len(now)] if widen else [OUTCOMES]:
                    if self.always(holds, looser := self.run_in.limited(state, match, outcomes)):
                        state = looser
                        break
        return {match: state.outcomes[match] for match in needs if state.outcomes[match] != OUTCOMES}
