"""A competition's format is data: a table or groups, then perhaps a split, then any knockouts.

A knockout's declared ties, such as "3 v 6", are read here into seats and draws.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, count, pairwise
from string import ascii_uppercase
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from pitchcast.domain.frozen import Frozen

TieBreak = Literal[
    "goal_difference",
    "goals",
    "wins",
    "away_wins",
    "away_goals",
    "fewest_played",
    "head_to_head_points",
    "head_to_head_goal_difference",
    "head_to_head_goals",
    "head_to_head_away_goals",
    "opponents_points",
    "opponents_goal_difference",
    "opponents_goals",
    "rounding",
    "place_at_split",
]
Outcome = Literal["champion", "promoted", "relegated"]
DrawKind = Literal["open", "fixed", "seeded", "reseeded"]
StageKind = Literal["table", "split", "knockout"]
MOST_CUP_CLUBS = 1024
MOST_GROUPS = len(ascii_uppercase)

_KEYS: dict[StageKind, set[str]] = {
    "table": {"groups", "meetings", "matches", "neutral", "hosts"},
    "split": {"split", "meetings", "halved", "rounding", "tie_breaks"},
    "knockout": {"rounds", "decides", "draw", "best"},
}
_TERM = re.compile(r"([WLT]?)(\d+(?: ?[-–] ?\d+)?) ?(.*)")


def read_places(written: object) -> tuple[int, int]:
    """Reads a place or a run of places, such as 1 or 18-20, as its first and its last."""
    text = "-".join(map(str, written)) if isinstance(written, list | tuple) else str(written).strip()
    found = re.fullmatch(r"(\d{1,3})(?:\s*[-–]\s*(\d{1,3}))?", text)
    first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if not 1 <= first <= last:
        raise ValueError("needs a place or a run of places, such as 1 or 18-20")
    return first, last


def _read_groups(written: object) -> object:
    counted = str(written) in map(str, range(1, MOST_GROUPS + 1))
    if counted or (isinstance(written, dict) and all(isinstance(c, list | tuple) for c in written.values())):
        return written
    raise ValueError(f"needs a number up to {MOST_GROUPS}, or who is in each: {{East: [A, B], West: [C, D]}}")


Places = Annotated[tuple[int, int], BeforeValidator(read_places)]
Groups = Annotated[int | dict[str, tuple[str, ...]], BeforeValidator(_read_groups)]
# A config gives its numbers as text, which a Literal does not read.
Games = Annotated[Literal[1, 3], BeforeValidator(lambda games: int(games) if games in ("1", "3") else games)]


class RoundRules(Frozen):
    """These are the rules of one round of a knockout."""

    name: str
    ties: tuple[str, ...] = ()  # such as "3 v 6"; without them, the winners so far and the `entrants`
    entrants: int = Field(default=0, ge=0, le=MOST_CUP_CLUBS)  # clubs that start in this round
    clubs: tuple[str, ...] = ()  # those of them that are known by name
    tiers: tuple[int, ...] = ()  # the divisions whose clubs are among them
    draw: DrawKind | None = None  # None: as the knockout's
    legs: int = Field(default=1, ge=1, le=2)
    best_of: Games = 1
    replay: bool = False
    extra_time: bool = True
    better_goes_through: bool = False  # of a level tie, in place of extra time and penalties
    neutral: bool = False
    # Of the only or the last match. None: the better placed after a table, and otherwise drawn.
    host: Literal["drawn", "first", "better"] | None = None
    hosts_from_tier: int | None = None  # a club of this tier or below hosts one from a higher tier

    def host_in(self, stage: "Stage") -> str:
        """Returns who hosts the last match of a tie in this knockout: "drawn", "first" or "better"."""
        return self.host or ("better" if stage.from_table and not self.neutral else "drawn")

    @model_validator(mode="after")
    def _one_way_to_win(self) -> Self:
        if self.best_of > 1 and (self.legs > 1 or self.replay):
            raise ValueError(f"{self.name} is a best of three, so it has no `legs` and no `replay`")
        return self


class Best(Frozen):
    """This says how the clubs in one place of every group, such as the thirds, fill a knockout's seats."""

    place: int = Field(default=3, ge=1)
    # From the groups whose clubs go through to the groups of T1, T2... Without it, T1 is the best.
    slots: dict[str, str] = {}

    def check(self, groups: list[str], count: int) -> None:
        if count > len(groups):
            raise ValueError(f"T{count} needs {count} groups")
        wanted = map("".join, combinations(groups, count)) if self.slots else ()
        if lacking := next((key for key in wanted if sorted(self.slots.get(key, "")) != sorted(key)), None):
            raise ValueError(f"`slots` needs an entry for {lacking}, with the same letters in any order")


class SplitPart(NamedTuple):
    """A part is a run of places whose clubs play on among themselves after a split, such as the top six."""

    name: str  # empty for places that the split leaves out, whose clubs play no more
    first: int  # 0 for the top of the table
    size: int
    meetings: int
    halved: bool  # its clubs' points

    @property
    def games(self) -> int:
        """This is the number of matches that each of its clubs plays."""
        return self.meetings * (self.size - 1)


class Stage(Frozen):
    """A stage is a knockout if it has `rounds`, a split if it has `split`, and otherwise a table."""

    name: str = ""

    groups: Groups = 1  # how many, or who is in each
    meetings: int | None = Field(default=None, ge=1, le=6)  # of each pair in a group
    matches: int | None = Field(default=None, ge=1, le=100)  # of each club, where a list says against whom
    neutral: bool = False
    hosts: tuple[str, ...] = ()  # at home, though the grounds are neutral for the rest

    split: dict[str, Places] = {}  # each part's name, and the places that go to it
    halved: Places | None = None  # the places whose points are halved
    rounding: Literal["up", "down"] = "up"
    tie_breaks: tuple[TieBreak, ...] | None = None  # None: as before the split

    rounds: tuple[RoundRules, ...] = ()
    decides: Outcome | None = None  # its winner is champion or promoted, or its losers are relegated
    draw: DrawKind | None = None  # None: as the rules' `draw`
    best: Best = Best()

    @property
    def kind(self) -> StageKind:
        return "knockout" if self.rounds or self.decides else "split" if self.split else "table"

    @property
    def group_names(self) -> list[str]:
        if isinstance(self.groups, dict):
            return list(self.groups)
        return list(ascii_uppercase[: self.groups]) if self.groups > 1 else [""]

    def matches_each(self, clubs: int, meetings: int) -> int:
        """Returns how many matches each club plays, in a table with this many clubs in all its groups."""
        return self.matches or meetings * (clubs // len(self.group_names) - 1)

    def parts(self, clubs: int) -> list[SplitPart]:
        """Lists a split's parts from the top, so that they cover a table of so many clubs."""
        names = {first - 1: name for name, (first, _) in self.split.items()}
        edges = {min(at, clubs) for at in (0, clubs, *names, *(last for _, last in self.split.values()))}
        meetings, (first, last) = self.meetings or 0, self.halved or (0, 0)
        return [
            SplitPart(
                names.get(at, ""), at, end - at, meetings if names.get(at) else 0, first <= at + 1 <= last
            )
            for at, end in pairwise(sorted(edges))
        ]

    @property
    def from_table(self) -> bool:
        """This says whether a knockout declares which places play in it, or leaves that to its matches."""
        return any(each.ties for each in self.rounds)

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        for key, field in Stage.model_fields.items():
            if key not in {"name", *_KEYS[self.kind]} and getattr(self, key) != field.default:
                raise ValueError(f"a {self.kind} has no `{key}`; give that to a stage of its own")
        parts = sorted(self.split.values())
        if any(first <= last for (_, last), (first, _) in pairwise(parts)):
            raise ValueError("two parts of the split have the same place")
        if self.halved and not all(end in {edge for part in parts for edge in part} for end in self.halved):
            raise ValueError("`halved` must cover whole parts of the split")
        return self


class Seat(NamedTuple):
    """A seat is one side of a tie. Places, the best of a place, and ties are numbered from 0."""

    kind: Literal["club", "place", "best", "winner", "loser", "guest"]
    number: int
    group: int = 0

    def place(self, stage: Stage) -> int:
        """Returns the place in its group from which this seat is filled."""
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
        """Returns the draw with some seats replaced. A seat that changes to None is taken out."""
        pots = (tuple(filter(None, (changes.get(seat, seat) for seat in pot))) for pot in self.pots)
        return self._replace(pots=tuple(pots))


def best_wanted(rounds: list[list[Draw]]) -> int:
    seats = (seat for draws in rounds for draw in draws for seat in draw.seats)
    return max((seat.number + 1 for seat in seats if seat.kind == "best"), default=0)


def places_wanted(stage: Stage, rounds: list[list[Draw]]) -> int:
    """Returns the lowest place of a table or a group that leads to these draws, from 1, or else 0."""
    seats = (seat for draws in rounds for draw in draws for seat in draw.seats)
    return max((seat.place(stage) + 1 for seat in seats if seat.kind in ("place", "best")), default=0)


def one_pot(seats: Sequence[Seat], kind: DrawKind) -> list[Draw]:
    if kind != "fixed":
        return [Draw((tuple(seats),), kind)] if seats else []
    return [Draw(tuple((seat,) for seat in seats[start : start + 2])) for start in range(0, len(seats), 2)]


def draws_of(stage: Stage, groups: list[str], default: DrawKind) -> list[list[Draw]]:
    """Returns each round's draws, with the ties numbered on through the rounds, or raises ValueError."""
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
