"""Finding the real ties in a knockout that follows a table. No feed need say which round a match is of."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations, product
from statistics import mean

from pitchcast.domain.draws import Draw, Seat, best_wanted
from pitchcast.domain.format import RoundRules, Stage
from pitchcast.domain.ties import KnockoutTie
from pitchcast.simulate.knockout.bracket import Knockout, Roster, Round


@dataclass
class Seating:
    stage: Stage
    roster: Roster
    options: Mapping[str, set[Seat]]  # for each club of the table, the seats that it may leave it with
    unseated: list[KnockoutTie]  # in playing order; those that find a seat are taken out
    hosts: Collection[str] = ()  # at home even in a round on neutral ground
    told: dict[str, float] = field(default_factory=dict)  # the mean of the places that a club's tie allows it
    _entered: set[str] = field(default_factory=set)
    _open: list[Seat] = field(default_factory=list)
    _origins: list[tuple[RoundRules, Draw | KnockoutTie]] = field(default_factory=list)  # by tie number

    def knockout(self, declared: list[list[Draw]]) -> Knockout:
        like = {"promoted": 1, "relegated": -1}.get(self.stage.decides or "", 0)
        rounds = []
        for rules, draws in zip(self.stage.rounds, declared, strict=True):
            resolved, unnamed = {}, []
            for draw in draws:
                for tie in list(self.unseated):
                    if seats := next(self._ways_to_seat(tie, draw), None):
                        clubs = tuple((self.roster.seat(club, like),) for club in tie.clubs)
                        resolved[len(self._origins)] = Draw(clubs)
                        self._seat(tie, seats, rules, draws)
                        draw = draw.with_seats(dict.fromkeys(seats.values()))
                if draw.seats:
                    guests = {seat: self.roster.seat("", like) for seat in draw.seats if seat.kind == "guest"}
                    unnamed += [seat.number for seat in guests.values()]
                    resolved[len(self._origins)] = draw.with_seats(guests)
                    self._open += [seat for seat in draw.seats if seat not in guests]
                    self._origins += [(rules, draw)] * draw.ties
            rounds.append(Round(rules, resolved, unnamed))
        ties = {number: tie for number, (_, tie) in enumerate(self._origins) if isinstance(tie, KnockoutTie)}
        taken = [seat for draws in declared for draw in draws for seat in draw.seats]
        places = [seat.place(self.stage) for seat in taken if seat.kind in ("place", "best")]
        return Knockout(self.stage, rounds, ties, best_wanted(declared), max(places, default=0))

    def awaits(self, club: str) -> bool:
        """Whether the knockout still has a tie to come for it."""
        return any(self._may_hold(club, seat) for seat in self._open)

    def _ways_to_seat(self, tie: KnockoutTie, draw: Draw) -> Iterator[dict[str, Seat]]:
        for clubs, seats in product(permutations(tie.clubs), product(draw.pots[0], draw.pots[-1])):
            way = dict(zip(clubs, seats, strict=True))
            doubtful = [club for club in clubs if not self._may_hold(club, way[club])]
            if (
                seats[0] != seats[1]
                and len(doubtful) < 2
                and all(self._stands_in(c, way[c]) for c in doubtful)
            ):
                yield way

    def _seat(
        self, tie: KnockoutTie, seats: dict[str, Seat], rules: RoundRules, draws: Sequence[Draw]
    ) -> None:
        ways = [way for draw in draws for way in self._ways_to_seat(tie, draw)]
        for club, seat in seats.items():
            if places := {way[club].place(self.stage) for way in ways if way[club].kind in ("place", "best")}:
                self.told[club] = mean(places)
            if seat.kind in ("winner", "loser") and isinstance(
                earlier := self._origins[seat.number][1], KnockoutTie
            ):
                (winner,) = {club} if seat.kind == "winner" else set(earlier.clubs) - {club}
                earlier.after = {winner: tie}
        if rules.neutral:
            tie.matches = [m._replace(neutral=m.neutral or m.home not in self.hosts) for m in tie.matches]
        for club, rival in permutations(tie.clubs):
            own, theirs = (
                self.options.get(each, {Seat("place", len(self.options))}) for each in (club, rival)
            )
            if max(own).number < min(theirs).number and not any(seat.group for seat in own | theirs):
                tie.better = club
        self.unseated.remove(tie)
        self._entered.update(seats)
        self._origins.append((rules, tie))

    def _may_hold(self, club: str, seat: Seat) -> bool:
        if seat.kind not in ("winner", "loser"):
            may_enter = (
                club not in self.options if seat.kind == "guest" else seat in self.options.get(club, ())
            )
            return may_enter and club not in self._entered
        rules, origin = self._origins[seat.number]
        if isinstance(origin, Draw):  # a bye, or a tie that the feeds lack
            return any(self._may_hold(club, earlier) for earlier in origin.seats)
        winner = origin.winner(rules)
        return club in origin.clubs and (winner is None or (club == winner) == (seat.kind == "winner"))

    def _stands_in(self, club: str, seat: Seat) -> bool:
        """Whether a beaten club plays on while its conqueror does not, as after an expulsion."""
        origin = self._origins[seat.number][1] if seat.kind == "winner" else None
        if not isinstance(origin, KnockoutTie) or club not in origin.clubs:
            return False
        (conqueror,) = set(origin.clubs) - {club}
        return all(conqueror not in tie.clubs for tie in self.unseated) and not origin.after
