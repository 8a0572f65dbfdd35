"""What arithmetic has settled. Only this may make a chance exactly 0 or 1."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pitchcast.domain.draws import Seat
from pitchcast.simulate.certainty import unproved
from pitchcast.simulate.knockout.bracket import ABSENT, Knockout, Span
from pitchcast.simulate.knockout.entrants import seat_options
from pitchcast.simulate.plan import Aim, Plan
from pitchcast.simulate.prover.claims import Prover


@dataclass(frozen=True)
class Proofs:
    plan: Plan
    given: Mapping[str, int] = field(default_factory=dict)  # outcomes to take as known, by match key
    _seats: dict[tuple[int, int], set[Seat]] = field(default_factory=dict)

    @cached_property
    def table(self) -> Prover:
        assert self.plan.league
        return self.plan.league.prover(self.given)

    def proved(self, club: int, aim: Aim) -> float | None:
        """The chance, if it is the same however the rest is played."""
        ways = set()
        for place, (least, most) in self._fates(club, aim.knockout):
            if aim.places and aim.places[0] <= place <= aim.places[1]:
                ways.add(True)
            else:
                ways |= {aim.depths[0] <= depth <= aim.depths[1] for depth in range(least, most + 1)}
        return float(ways.pop()) if len(ways) == 1 else None

    def chance(self, club: int, aim: Aim, simulated: float) -> float:
        proved = self.proved(club, aim) if simulated in (0, 1) else None
        return unproved(simulated) if proved is None else proved

    def span(self, club: int, knockout: int) -> Span:
        spans = [span for _, span in self._fates(club, knockout)]
        return min(spans)[0], max(most for _, most in spans)

    def holder(self, knockout: int, seat: Seat) -> int | None:
        """The club that is certain to take a seat."""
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
        """Each place that the club may take, with how far it may then get."""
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
        """Two clubs that have withdrawn might meet, and one of them would then go on."""
        return knockout.spans_without_winning if self.plan.withdrawn == [club] else knockout.spans

    def _options(self, club: int, knockout: int) -> set[Seat]:
        league, each = self.plan.league, self.plan.knockouts[knockout]
        assert league
        if (club, knockout) not in self._seats:
            places = self.table.places(club)
            self._seats[club, knockout] = seat_options(league, club, places, each.stage.best, each.best)
        return self._seats[club, knockout]
