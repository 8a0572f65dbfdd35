"""A knockout as it stands: the ties that are known, and the draws that are still to be made."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pitchcast.domain.bracket import BracketRound
from pitchcast.domain.draws import Draw, Seat, one_pot
from pitchcast.domain.format import DrawKind, RoundRules, Stage
from pitchcast.domain.ties import KnockoutTie

Span = tuple[int, int]  # the least and the most depth
ABSENT: Span = (-1, -1)


@dataclass
class Roster:
    """Every club of the simulation, the table's first. One that nothing names yet has no name."""

    clubs: list[str]
    like: list[int] = field(default_factory=list)  # as `scenarios_of` takes it

    def __post_init__(self) -> None:
        self.like = [0] * len(self.clubs)

    def seat(self, club: str = "", like: int = 0) -> Seat:
        if club and club in self.clubs:
            return Seat("club", self.clubs.index(club))
        self.clubs.append(club)
        self.like.append(like)
        return Seat("club", len(self.clubs) - 1)


class Round(NamedTuple):
    rules: RoundRules
    draws: dict[int, Draw]  # by the number of their first tie
    unnamed: list[int]  # the clubs without names that start here


@dataclass(frozen=True)
class Knockout:
    """A club's depth is the last round that it is in, from 0. The winner's is one beyond the final."""

    stage: Stage
    rounds: list[Round]
    ties: dict[int, KnockoutTie]  # the known ones, by number; each is a draw of its two clubs
    best: int = 0  # how many go through as the best of one place in the groups
    last_place: int = 0  # the lowest in a table that leads to it, from 0

    @cached_property
    def known(self) -> dict[int, tuple[RoundRules, KnockoutTie]]:
        """The `ties`, round by round, each with its round's rules."""
        return {
            number: (each.rules, tie)
            for each in self.rounds
            for number, tie in self.ties.items()
            if number in each.draws
        }

    @cached_property
    def spans(self) -> dict[Seat, Span]:
        """How far whoever holds a seat can get."""
        return self._spans(can_win=True)

    @cached_property
    def spans_without_winning(self) -> dict[Seat, Span]:
        return self._spans(can_win=False)

    def _spans(self, *, can_win: bool) -> dict[Seat, Span]:
        spans: dict[Seat, Span] = {}
        for depth, each in reversed(list(enumerate(self.rounds))):
            for first, draw in each.draws.items():
                numbers = range(first, first + draw.ties)
                won = [spans.get(Seat("winner", number), (depth + 1, depth + 1)) for number in numbers]
                lost = [spans.get(Seat("loser", number), (depth, depth)) for number in numbers]
                tie = self.ties.get(first)
                winner = tie and tie.winner(each.rules)
                has_bye = len(draw.seats) % 2 == 1
                for side, seat in enumerate(draw.seats):
                    ends = won * (can_win or has_bye) + lost * (len(draw.seats) > 1)
                    if tie and winner:
                        ends = won if tie.clubs[side] == winner else lost
                    spans.setdefault(seat, (min(ends)[0], max(most for _, most in ends)))
        return spans


def from_fields(
    stage: Stage, fields: Sequence[BracketRound], default: DrawKind, order: Sequence[str], roster: Roster
) -> Knockout:
    """`order` has the clubs from the top of a fixed bracket to its bottom."""
    lines = {roster.seat(club): line for line, club in enumerate(order)}
    rounds, ties, number = [], dict[int, KnockoutTie](), 0
    going_on: list[Seat] = []
    for each in fields:
        unnamed = [roster.seat() for _ in range(each.unnamed)]
        undrawn = [] if each.closed else [*going_on, *sorted(map(roster.seat, each.waiting)), *unnamed]
        kind = each.rules.draw or stage.draw or default
        if kind == "fixed":
            undrawn.sort(key=lambda seat: lines.get(seat, len(order)))
        known = {Draw(tuple((roster.seat(club),) for club in tie.clubs)): tie for tie in each.ties}
        draws, going_on = {}, []
        for draw in [*sorted(known), *one_pot(undrawn, kind)]:
            draws[number] = draw
            winners = [Seat("winner", number + tie) for tie in range(draw.ties)]
            lines |= dict.fromkeys(winners, min(lines.get(seat, len(order)) for seat in draw.seats))
            tie = known.get(draw)
            if not (tie and (tie.after or each.winner(tie))):
                going_on += winners
            number += draw.ties
        numbers = {draw: first for first, draw in draws.items()}
        ties |= {numbers[draw]: tie for draw, tie in known.items()}
        rounds.append(Round(each.rules, draws, [seat.number for seat in unnamed]))
    return Knockout(stage, rounds, ties)
