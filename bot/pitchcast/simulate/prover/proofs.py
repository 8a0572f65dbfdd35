"""Proves which chances are exactly 0 or 1, from the places that a club can take and the knockouts after.

A seat is one side of a knockout tie, such as third place or the winner of tie 2. A span is the least and the
most depth that can be reached from it, where depth is the last round that a club is in.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pitchcast.domain.format import Seat
from pitchcast.domain.outlook import unproved
from pitchcast.simulate.knockout.after_table import seat_options
from pitchcast.simulate.knockout.bracket import ABSENT, Knockout, Span
from pitchcast.simulate.plan import Aim, Plan
from pitchcast.simulate.prover.claims import Prover


@dataclass(frozen=True)
class Proofs:
    """Works out what is settled in a competition, whatever happens in the matches that are left."""

    plan: Plan
    given: Mapping[str, int] = field(default_factory=dict)  # outcomes to take as known, by match key
    _seats: dict[tuple[int, int], set[Seat]] = field(default_factory=dict)

    @cached_property
    def table(self) -> Prover:
        assert self.plan.league
        return Prover(self.plan.league, self.given)

    def proved(self, club: int, aim: Aim) -> float | None:
        """Returns 1 if the club must meet the aim, 0 if it cannot, and otherwise None."""
        ways = set()
        for place, (least, most) in self._fates(club, aim.knockout):
            if aim.places and aim.places[0] <= place <= aim.places[1]:
                ways.add(True)
            else:
                ways |= {aim.depths[0] <= depth <= aim.depths[1] for depth in range(least, most + 1)}
        return float(ways.pop()) if len(ways) == 1 else None

    def chance(self, club: int, aim: Aim, simulated: float) -> float:
        """Returns a simulated chance, which stays 0 or 1 only if that is proved."""
        proved = self.proved(club, aim) if simulated in (0, 1) else None
        return unproved(simulated) if proved is None else proved

    def span(self, club: int, knockout: int) -> Span:
        spans = [span for _, span in self._fates(club, knockout)]
        return min(spans)[0], max(most for _, most in spans)

    def holder(self, knockout: int, seat: Seat) -> int | None:
        """Returns the club that is certain to take a seat, if there is one."""
        each, clubs = self.plan.knockouts[knockout], self.plan.roster.clubs
        if seat.kind in ("place", "best"):
            members = range(len(self.plan.league.clubs) if self.plan.league else 0)
            return next((club for club in members if self._options(club, knockout) == {seat}), None)
        if seat.kind == "winner" and seat.number in each.known:
            rules, tie = each.known[seat.number]
            winner = tie.winner(rules)
            return clubs.index(winner) if winner else None
        return seat.number if seat.kind == "club" else None

    def _fates(self, club: int, knockout: int | None) -> list[tuple[int, Span]]:
        """Returns each place that the club may take, with the span of depths that it may then reach."""
        spans = {} if knockout is None else self._spans(club, self.plan.knockouts[knockout])
        seated = spans.get(Seat("club", club))
        if not self.plan.league or club >= len(self.plan.league.clubs):
            return [(-1, seated or ABSENT)]
        if knockout is None:
            return [(place, ABSENT) for place in self.table.places(club)]
        stage = self.plan.knockouts[knockout].stage
        return [
            (seat.place(stage), seated or spans.get(seat, ABSENT)) for seat in self._options(club, knockout)
        ]

    def _spans(self, club: int, knockout: Knockout) -> dict[Seat, Span]:
        """Returns the spans by seat. A withdrawn club wins no tie, unless another club has withdrawn too."""
        return knockout.spans_without_winning if self.plan.withdrawn == [club] else knockout.spans

    def _options(self, club: int, knockout: int) -> set[Seat]:
        league, each = self.plan.league, self.plan.knockouts[knockout]
        assert league
        if (club, knockout) not in self._seats:
            places = self.table.places(club)
            self._seats[club, knockout] = seat_options(league, club, places, each.stage.best, each.best)
        return self._seats[club, knockout]
