"""Describes a knockout as it stands: the ties that are known, and the draws that are still to be made.

A seat is one side of a tie: a club, a place in the table, or an earlier tie's winner or loser. Ties are
numbered on through the rounds. A club's depth is the last round that it is in, from 0, and the winner's is
one more than the final's.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pitchcast.domain.bracket import BracketRound, KnockoutTie, bracket_of, linked
from pitchcast.domain.format import MOST_CUP_CLUBS, Draw, DrawKind, RoundRules, Seat, Stage, one_pot
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.outlook import NoOutlook
from pitchcast.domain.rounds import SIZE_BY_TITLE

Span = tuple[int, int]  # the least and the most depth
ABSENT: Span = (-1, -1)
_AFTER_THE_GROUPS = (
    "There is no cup forecast until the group phase is over and the knockout rounds are drawn."
)


@dataclass
class Roster:
    """Numbers every club of the simulation, the table's first. A club that is not yet known has no name."""

    clubs: list[str]
    division: list[int] = field(default_factory=list)  # -1 for a guest from below, 1 from above, else 0

    def __post_init__(self) -> None:
        self.division = [0] * len(self.clubs)

    def seat(self, club: str = "", division: int = 0) -> Seat:
        """Returns a club's own seat, and adds the club if it is new or has no name."""
        if club and club in self.clubs:
            return Seat("club", self.clubs.index(club))
        self.clubs.append(club)
        self.division.append(division)
        return Seat("club", len(self.clubs) - 1)


class KnockoutRound(NamedTuple):
    rules: RoundRules
    draws: dict[int, Draw]  # by the number of their first tie
    unnamed: list[int]  # the clubs without names that start here


@dataclass(frozen=True)
class Knockout:
    """A knockout has its rounds of draws, and the ties among them whose clubs are known."""

    stage: Stage
    rounds: list[KnockoutRound]
    ties: dict[int, KnockoutTie]  # the known ones, by number; each is a draw of its two clubs
    best: int = 0  # how many go through as the best of one place in the groups
    last_place: int = 0  # the lowest in a table that leads to it, from 0

    @cached_property
    def known(self) -> dict[int, tuple[RoundRules, KnockoutTie]]:
        """These are the known ties by number, round by round, each with its round's rules."""
        return {
            number: (each.rules, tie)
            for each in self.rounds
            for number, tie in self.ties.items()
            if number in each.draws
        }

    @cached_property
    def spans(self) -> dict[Seat, Span]:
        """This gives, for each seat, the least and the most depth that its holder can reach."""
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


def from_bracket(
    stage: Stage, bracket: Sequence[BracketRound], default: DrawKind, order: Sequence[str], roster: Roster
) -> Knockout:
    """Builds a knockout from the rounds that its matches show. `order` lists a fixed draw from the top."""
    lines = {roster.seat(club): line for line, club in enumerate(order)}
    rounds, ties, number = [], dict[int, KnockoutTie](), 0
    going_on: list[Seat] = []
    for each in bracket:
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
        rounds.append(KnockoutRound(each.rules, draws, [seat.number for seat in unnamed]))
    return Knockout(stage, rounds, ties)


def bracket_so_far(
    knockout: Sequence[Match], groups: Sequence[Match], rules: Sequence[RoundRules], inputs: Inputs
) -> list[BracketRound]:
    """Returns the rounds that a cup's matches show after its `groups`, or raises NoOutlook."""
    if not knockout or any(match.pending for match in groups):
        raise NoOutlook(_AFTER_THE_GROUPS if groups else "There is no cup forecast until a round is drawn.")
    if len(clubs_of(knockout)) > MOST_CUP_CLUBS:
        raise NoOutlook(f"There is no cup forecast for more than {MOST_CUP_CLUBS:,} clubs.")
    bracket = bracket_of(linked(knockout, inputs.forfeits), rules, tiers_of(inputs))
    if not bracket:
        raise NoOutlook(
            "There is no cup forecast, because clubs play on after losing: this is not a knockout."
        )
    one_round = not any(each.ties for each in bracket[1:])
    if groups and not rules and one_round and bracket[0].ties[0].round not in SIZE_BY_TITLE:
        raise NoOutlook(_AFTER_THE_GROUPS)  # the round may be listed only in part
    return bracket


def tiers_of(inputs: Inputs) -> dict[str, int]:
    """Returns the tier of each club that plays in one of the leagues this season."""
    if inputs.ratings:
        by_group = {level.name: level.tier for level in inputs.ratings.levels if level.tier}
        by_id = {club.id: by_group[club.group] for club in inputs.ratings.clubs if club.group in by_group}
        return {
            name: by_id[id_]
            for name, id_ in inputs.ratings.cups[inputs.competition].clubs.items()
            if id_ in by_id
        }
    return {
        club: division.tier
        for division in inputs.divisions
        if division.is_league
        for match in division.matches
        if match.season[:4] == inputs.season[:4]
        for club in match.pairing
    }
