"""Resolves the knockouts that take their clubs from a table, and finds the real ties in them.

The format gives each tie as two seats, such as third place against the winner of tie 1. A real tie is seated
where the table and the earlier ties allow both its clubs, so no feed need say which round it is of.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations, product
from statistics import mean

import numpy as np
from numpy.typing import NDArray

from pitchcast.domain.bracket import KnockoutTie, linked
from pitchcast.domain.format import Best, Draw, RoundRules, Seat, Stage, best_wanted, draws_of, places_wanted
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, Phase, clubs_of
from pitchcast.domain.outlook import Assumption, Misfit
from pitchcast.domain.stages import Stages
from pitchcast.simulate.goals import Counts
from pitchcast.simulate.knockout.bracket import Knockout, KnockoutRound, Roster
from pitchcast.simulate.prover.claims import Prover
from pitchcast.simulate.table.league import League
from pitchcast.simulate.table.ranking import LeagueTable, Places
from pitchcast.sources.competitions import losers_are_gone


def after_table(
    inputs: Inputs, stages: Stages, league: League, roster: Roster, later: list[Match]
) -> tuple[League, list[Knockout], list[Match]]:
    """Returns the league, its knockouts, and those of its clubs' `later` matches that fit none of them.

    Where cards or lots parted level clubs, the league gains the places that their ties imply.
    """
    assert stages.table
    ties = [replace(tie, before={}, after={}) for tie in linked(later, inputs.forfeits)]
    knockouts, seatings, prover = [], [], Prover(league)
    for stage in stages.knockouts:
        # A league that is smaller than its rules say has none of their play-offs.
        if stage.from_table and league.rules.clubs in (None, len(league.clubs)):
            draws = draws_of(stage, stages.table.group_names, inputs.rules.draw)
            best = best_wanted(draws)
            options = {
                name: seat_options(league, club, prover.places(club), stage.best, best)
                for club, name in enumerate(league.clubs if ties else ())
            }
            seatings.append(Seating(stage, roster, options, ties, stages.table.hosts))
            knockouts.append(seatings[-1].knockout(draws))
            if knockouts[-1].last_place >= min(map(len, league.groups.values())):
                raise Misfit(f"their table has no place {knockouts[-1].last_place + 1}")
    if Assumption.GROUP_LETTERS in league.assumed and len(ties) > 1:
        return league, [], later  # the letters were a wrong guess, so only the matches can show the bracket
    unseated = {frozenset(tie.clubs) for tie in ties if set(tie.clubs) <= set(league.clubs)}
    strays = [match for match in later if frozenset(match.pairing) in unseated]
    _check_strays(strays, stages, len(league.clubs))
    if league.is_over:
        for tie in ties:
            if any(seating.stage.decides and any(map(seating.awaits, tie.clubs)) for seating in seatings):
                raise Misfit(f"by the table, {tie.home} v {tie.away} is no tie of the play-offs")
        implied = {
            league.clubs.index(club): at for seating in seatings for club, at in seating.implied.items()
        }
        league = replace(league, implied=implied)
    return league, knockouts, strays


def _check_strays(strays: list[Match], stages: Stages, clubs: int) -> None:
    """Raises Misfit unless the matches that fit no stage are few enough to be undeclared play-offs."""
    unmarked = [match for match in strays if match.phase is Phase.UNPLACED]
    by_matches = any(stage.decides and not stage.from_table for stage in stages.knockouts)
    too_many = 2 * len(clubs_of(unmarked)) > clubs and not (by_matches or losers_are_gone(unmarked))
    for match in unmarked:
        theirs = (other.day for other in stages.table_matches if other.day and other.home in match.pairing)
        if too_many or (match.day and any(day > match.day for day in theirs)):
            raise Misfit(f"no stage has room for {match.home} v {match.away}")


@dataclass
class Seating:
    """Matches the real ties to the seats of one knockout."""

    stage: Stage
    roster: Roster
    options: Mapping[str, set[Seat]]  # for each club of the table, the seats that it may leave it with
    unseated: list[KnockoutTie]  # in playing order; those that find a seat are taken out
    hosts: Collection[str] = ()  # at home even in a round on neutral ground
    implied: dict[str, float] = field(default_factory=dict)  # the mean place that a club's tie allows
    _entered: set[str] = field(default_factory=set)
    _open: list[Seat] = field(default_factory=list)
    _origins: list[tuple[RoundRules, Draw | KnockoutTie]] = field(default_factory=list)  # by tie number

    def knockout(self, declared: list[list[Draw]]) -> Knockout:
        """Returns the knockout, with a real tie in place of each declared pairing that has one."""
        division = {"promoted": 1, "relegated": -1}.get(self.stage.decides or "", 0)
        rounds = []
        for rules, draws in zip(self.stage.rounds, declared, strict=True):
            resolved, unnamed = {}, []
            for draw in draws:
                for tie in list(self.unseated):
                    if seats := next(self._ways_to_seat(tie, draw), None):
                        clubs = tuple((self.roster.seat(club, division),) for club in tie.clubs)
                        resolved[len(self._origins)] = Draw(clubs)
                        self._seat(tie, seats, rules, draws)
                        draw = draw.with_seats(dict.fromkeys(seats.values()))
                if draw.seats:
                    guests = {
                        seat: self.roster.seat("", division) for seat in draw.seats if seat.kind == "guest"
                    }
                    unnamed += [seat.number for seat in guests.values()]
                    resolved[len(self._origins)] = draw.with_seats(guests)
                    self._open += [seat for seat in draw.seats if seat not in guests]
                    self._origins += [(rules, draw)] * draw.ties
            rounds.append(KnockoutRound(rules, resolved, unnamed))
        ties = {number: tie for number, (_, tie) in enumerate(self._origins) if isinstance(tie, KnockoutTie)}
        last_place = max(places_wanted(self.stage, declared) - 1, 0)
        return Knockout(self.stage, rounds, ties, best_wanted(declared), last_place)

    def awaits(self, club: str) -> bool:
        """Tells whether the knockout still has a tie to come for the club."""
        return any(self._may_hold(club, seat) for seat in self._open)

    def _ways_to_seat(self, tie: KnockoutTie, draw: Draw) -> Iterator[dict[str, Seat]]:
        """Yields each way in which the tie's two clubs can hold two seats of the draw."""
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
                self.implied[club] = mean(places)
            earlier = self._origins[seat.number][1] if seat.kind in ("winner", "loser") else None
            if isinstance(earlier, KnockoutTie):
                (winner,) = {club} if seat.kind == "winner" else set(earlier.clubs) - {club}
                earlier.after = {winner: tie}
        if rules.neutral:
            tie.matches = [m._replace(neutral=m.neutral or m.home not in self.hosts) for m in tie.matches]
        below_all = {Seat("place", len(self.options))}  # for a guest from another division
        for club, rival in permutations(tie.clubs):
            own, theirs = (self.options.get(each, below_all) for each in (club, rival))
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
        """Tells whether a beaten club plays on while its conqueror does not, as after an expulsion."""
        origin = self._origins[seat.number][1] if seat.kind == "winner" else None
        if not isinstance(origin, KnockoutTie) or club not in origin.clubs:
            return False
        (conqueror,) = set(origin.clubs) - {club}
        return all(conqueror not in tie.clubs for tie in self.unseated) and not origin.after


_LOTS_TRIED = 1024  # enough that every way in which a few level clubs can fall comes up


@dataclass(frozen=True)
class Entrants:
    """Finds the club that takes each seat, in the final tables of many simulated seasons."""

    league: League
    table: LeagueTable
    places: Places  # after lots
    rng: np.random.Generator

    def merit(self, clubs: Counts) -> NDArray[np.int64]:
        """Returns how well placed each of (rows, seasons) clubs is, with more for better. Guests are last."""
        guest = clubs >= len(self.places)
        return np.where(guest, np.int64(-(2**62)), np.take_along_axis(self._merit, clubs * ~guest, axis=0))

    @cached_property
    def _merit(self) -> Counts:
        if len(self.league.groups) == 1:
            return -self.places.astype(np.int16)
        return np.broadcast_to(self.table.merit(), self.places.shape)

    def seats(self, knockout: Knockout) -> dict[Seat, Counts]:
        """Returns the club in each seat that the table fills, for each season."""
        best = self.best(knockout.stage.best, knockout.best) if knockout.best else ()
        seats = {
            seat: self._placed(seat.number, seat.group) for seat in knockout.spans if seat.kind == "place"
        }
        return seats | {Seat("best", slot): clubs for slot, clubs in enumerate(best)}

    def _placed(self, place: int, group: int) -> Counts:
        """Returns the club in a place of a group, for each season."""
        clubs = list(self.league.groups.values())[group]
        found: Counts = (clubs.astype(np.uint8)[:, None] * (self.places[clubs] == place)).sum(0, np.uint8)
        return found

    def best(self, rules: Best, count: int) -> Counts:
        """Returns the clubs in the slots T1, T2 and so on, shaped (count, seasons)."""
        groups = len(self.league.groups)
        clubs = np.array([self._placed(rules.place - 1, group) for group in range(groups)])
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
