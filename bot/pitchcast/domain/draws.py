"""Turns a knockout's declared ties, such as "3 v 6", into seats and draws."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Literal, NamedTuple

from pitchcast.domain.format import DrawKind, RoundRules, Stage, read_places

_TERM = re.compile(r"([WLT]?)(\d+(?: ?[-–] ?\d+)?) ?(.*)")


class Seat(NamedTuple):
    """A seat is one side of a tie. Places, the best of a place, and ties are numbered from 0."""

    kind: Literal["club", "place", "best", "winner", "loser", "guest"]
    number: int
    group: int = 0

    def place(self, stage: Stage) -> int:
        """Return the place in its group from which this seat is filled."""
        return stage.best.place - 1 if self.kind == "best" else self.number


class Draw(NamedTuple):
    """A draw puts each seat of one pot against one of the other, or pairs a single pot as `kind` says."""

    pots: tuple[tuple[Seat, ...], ...]
    kind: DrawKind = "open"

    @property
    def seats(self) -> list[Seat]:
        return [seat for pot in self.pots for seat in pot]

    @property
    def ties(self) -> int:
        """This is the number of ties that the draw makes, where a bye counts as one."""
        return (len(self.seats) + 1) // 2

    def with_seats(self, changes: Mapping[Seat, Seat | None]) -> "Draw":
        """Return the draw with some seats replaced. A seat that changes to None is taken out."""
        pots = (tuple(filter(None, (changes.get(seat, seat) for seat in pot))) for pot in self.pots)
        return self._replace(pots=tuple(pots))


def best_wanted(rounds: list[list[Draw]]) -> int:
    seats = (seat for draws in rounds for draw in draws for seat in draw.seats)
    return max((seat.number + 1 for seat in seats if seat.kind == "best"), default=0)


def one_pot(seats: Sequence[Seat], kind: DrawKind) -> list[Draw]:
    if kind != "fixed":
        return [Draw((tuple(seats),), kind)] if seats else []
    return [Draw(tuple((seat,) for seat in seats[start : start + 2])) for start in range(0, len(seats), 2)]


def draws_of(stage: Stage, groups: list[str], default: DrawKind) -> list[list[Draw]]:
    """Return each round's draws, with the ties numbered on through the rounds, or raise ValueError."""
    if len({each.name for each in stage.rounds}) < len(stage.rounds):
        raise ValueError("two rounds have the same name")
    rounds, guests, ties = [], count(), 0
    winners: list[Seat] = []
    for each in stage.rounds:
        kind = each.draw or stage.draw or default
        draws = [draw for text in each.ties for draw in _read(text, groups, kind, guests)]
        if not each.ties:
            draws = one_pot([*winners, *(Seat("guest", next(guests)) for _ in range(each.entrants))], kind)
        seats = [seat for draw in draws for seat in draw.seats]
        _check_round(each, seats, ties)
        new = sum(draw.ties for draw in draws)
        winners = [*sorted(set(winners) - set(seats)), *(Seat("winner", ties + tie) for tie in range(new))]
        ties += new
        rounds.append(draws)
    if len(winners) > 1:
        raise ValueError(
            f"these rounds leave {len(winners)} clubs after the last; list every round to the final"
        )
    used = Counter(seat for draws in rounds for draw in draws for seat in draw.seats)
    if used.total() > len(used):
        raise ValueError("the `ties` have the same place, winner or loser twice")
    return rounds


def _check_round(each: RoundRules, seats: list[Seat], earlier_ties: int) -> None:
    if len(seats) < 2:
        raise ValueError(
            f"{each.name} has fewer than two clubs; say how many start with `entrants`, or give `ties`"
        )
    if any(seat.kind in ("winner", "loser") and seat.number >= earlier_ties for seat in seats):
        raise ValueError(f"{each.name} names a tie that is not among the {earlier_ties} before it")


def _read(text: str, groups: list[str], kind: DrawKind, guests: Iterator[int]) -> list[Draw]:
    sides = [side.strip() for side in re.split(r"(?i)\s+vs?\.?\s+|(?<=\d)v(?=\d)", text)]
    named = [_pot(side, groups) for side in sides if side.casefold() not in ("guest", "guests")]
    if len(sides) == len(named) == 1:
        return one_pot(named[0], kind)
    if len(sides) != 2 or not named or len(named[0]) != len(named[-1]):
        raise ValueError(f"the tie {text!r} needs two sides of the same size, as in '3 v 6' or '1-4 v 5-8'")
    pots = named if len(named) == 2 else [named[0], tuple(Seat("guest", next(guests)) for _ in named[0])]
    return [Draw(tuple(pots[::-1] if sides[0].isalpha() else pots))]


def _pot(side: str, groups: list[str]) -> tuple[Seat, ...]:
    seats = []
    for term in map(str.strip, side.split("+")):
        found = _TERM.fullmatch(term)
        if not found or (found[3] and (found[1] or found[3] not in groups)):
            raise ValueError(
                f"{term!r} is no side of a tie; write a place (3), a place in a group (1A), a tie's "
                "winner or loser (W1, L1), one of the best thirds (T1), or guest"
            )
        first, last = read_places(found[2])
        for number in range(first - 1, last):
            if found[1]:
                seats.append(
                    Seat("winner" if found[1] == "W" else "loser" if found[1] == "L" else "best", number)
                )
            else:
                seats += [
                    Seat("place", number, at) for at, name in enumerate(groups) if found[3] in ("", name)
                ]
    return tuple(seats)
