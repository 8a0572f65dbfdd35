"""Measuring text, and placing labels so that none covers another."""

import math
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from typing import NamedTuple

Point = tuple[float, float]

TEXT_SIZE = 12  # as in charts.css
LINE_HEIGHT = 13

_BESIDE = 6  # from a point to a label that needs no line to it
_DOT_ROOM = 4
_SIDES = (0, 180, 270, 90)  # degrees clockwise from the right
_SLANTS = (315, 45, 225, 135, 340, 20, 200, 160, 290, 70, 250, 110)
_LAST_RESORT = 76  # from this distance on, a line may pass over other dots
_OFFSETS = {
    distance: [
        (
            round(distance * math.cos(math.radians(angle)), 1),
            round(distance * math.sin(math.radians(angle)), 1),
        )
        for angle in _SIDES + (_SLANTS if distance > _BESIDE else ())
    ]
    for distance in (_BESIDE, 13, 24, 38, 56, 76, 96)
}
_TRIES = 10
_SHORT_WORD = 4


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def holds(self, other: "Box") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )

    def is_crossed_by(self, start: Point, end: Point) -> bool:
        (x, y), (end_x, end_y) = start, end
        if not self.overlaps(Box(min(x, end_x), min(y, end_y), max(x, end_x), max(y, end_y))):
            return False
        sides = {
            (corner_x - x) * (end_y - y) > (corner_y - y) * (end_x - x)
            for corner_x in (self.left, self.right)
            for corner_y in (self.top, self.bottom)
        }
        return len(sides) == 2


class Spot(NamedTuple):
    """A Spot is where a label goes."""

    box: Box
    anchor: str  # the side that faces its point, as SVG's text-anchor
    leader: tuple[Point, Point] | None  # the line from its point, unless it is right beside it

    def clashes(self, other: "Spot") -> bool:
        return (
            self.box.overlaps(other.box)
            or (self.leader is not None and other.box.is_crossed_by(*self.leader))
            or (other.leader is not None and self.box.is_crossed_by(*other.leader))
        )


def text_width(text: str, size: float = TEXT_SIZE) -> float:
    """Estimates a text's width on the wide side, since the reader's own sans-serif draws it."""
    return size * sum(map(_letter_width, text))


@cache
def _letter_width(letter: str) -> float:
    if letter in "iíjlı.,:;'’|! ":
        return 0.3
    if letter in "frtI/-()":
        return 0.39
    if letter in "mwæMW%@Æ" or unicodedata.east_asian_width(letter) in "WF":
        return 0.95
    return 0.7 if letter.isupper() or letter == "&" else 0.6


def shorten(text: str, room: float, size: float = TEXT_SIZE) -> str:
    """Cuts the text short with an ellipsis if it does not fit."""
    if text_width(text, size) <= room:
        return text
    left = room - size
    for count, letter in enumerate(text):
        left -= size * _letter_width(letter)
        if left < 0:
            return text[:count].rstrip() + "…"
    return text


def short_names(names: Collection[str], room: float, brief: float | None = None) -> dict[str, str]:
    """Fits each name in the room. One wider than `brief` keeps only the words that tell it apart."""
    return {
        name: shorten(name if text_width(name) <= (brief or room) else _telling_start(name, names), room)
        for name in names
    }


def _telling_start(name: str, names: Collection[str]) -> str:
    """Returns `Tottenham` for Tottenham Hotspur, and `West Bromwich` rather than `West`."""
    words = name.split()
    starts = (" ".join(words[:count]) for count, word in enumerate(words, 1) if len(word) > _SHORT_WORD)
    return next((start for start in starts if sum(other.startswith(start) for other in names) == 1), name)


def spread(wanted: Sequence[float], low: float, high: float) -> list[float]:
    """Returns heights for labels that are a line apart, and as near as can be to the ascending `wanted`."""
    runs: list[list[float]] = []  # labels that touch, each by where it would have the run start

    def start(run: list[float]) -> float:
        return max(low, min(sum(run) / len(run), high - (len(run) - 1) * LINE_HEIGHT))

    for height in wanted:
        runs.append([height])
        while len(runs) > 1 and start(runs[-2]) + len(runs[-2]) * LINE_HEIGHT > start(runs[-1]):
            below = runs.pop()
            offset = len(runs[-1]) * LINE_HEIGHT
            runs[-1] += [value - offset for value in below]
    return [start(run) + line * LINE_HEIGHT for run in runs for line in range(len(run))]


def place(labels: Sequence[tuple[str, Point]], dots: Sequence[Point], within: Box) -> list[Spot | None]:
    """Finds a free spot near each label's point, or None. Labels that find none go first in the next try."""
    options = [_Options(text, point, dots, within) for text, point in labels]
    first: list[int] = []
    tries = []
    for _ in range(_TRIES):
        tries.append(_settle(options, first))
        missed = [index for index, spot in enumerate(tries[-1]) if spot is None]
        if not missed:
            break
        first = list(dict.fromkeys(missed + first))
    return min(tries, key=lambda spots: (spots.count(None), [spot is None for spot in spots]))


class _Options:
    """Finds one label's spots that are clear of every dot, when they are first needed."""

    def __init__(self, text: str, point: Point, dots: Sequence[Point], within: Box) -> None:
        self._width = text_width(text)
        self._point = point
        self._dots = [dot for dot in dots if dot != point]
        self._within = within
        self._spots: dict[int, list[Spot]] = {}

    def at(self, distance: int) -> list[Spot]:
        if distance not in self._spots:
            spots = (self._spot(*offset, distance > _BESIDE) for offset in _OFFSETS[distance])
            self._spots[distance] = [spot for spot in spots if self._is_clear(spot, distance)]
        return self._spots[distance]

    def _spot(self, across: float, down: float, far: bool) -> Spot:
        x, y = self._point[0] + across, self._point[1] + down
        side = (across > 0) - (across < 0)
        # A label at the end of a flat line sits level with it.
        level = abs(down) < abs(across) / 2
        left = x + self._width * (side - 1) / 2
        top = y - TEXT_SIZE * (0.5 if level else down < 0)
        box = Box(left, top, left + self._width, top + TEXT_SIZE)
        return Spot(box, ("middle", "start", "end")[side], (self._point, (x, y)) if far else None)

    def _is_clear(self, spot: Spot, distance: int) -> bool:
        left, top, right, bottom = spot.box
        if not self._within.holds(spot.box) or any(
            top - _DOT_ROOM < y < bottom + _DOT_ROOM and left - _DOT_ROOM < x < right + _DOT_ROOM
            for x, y in self._dots
        ):
            return False
        if spot.leader is None or distance >= _LAST_RESORT:
            return True
        return not any(dot.is_crossed_by(*spot.leader) for dot in self._in_the_way)

    @cached_property
    def _in_the_way(self) -> list[Box]:
        """Returns the dots that a line could seem to come from. Those touching this one cannot be avoided."""
        near = (dot for dot in self._dots if 2 * _DOT_ROOM < math.dist(dot, self._point) < _LAST_RESORT)
        return [Box(x - 2, y - 2, x + 2, y + 2) for x, y in near]


def _settle(options: Sequence[_Options], first: Sequence[int]) -> list[Spot | None]:
    """After those that go first, every label gets a try at the nearest spots before any goes further."""
    turns = [(index, distance) for index in first for distance in _OFFSETS]
    turns += [(index, distance) for distance in _OFFSETS for index in range(len(options))]
    placed: dict[int, Spot] = {}
    for index, distance in turns:
        if index not in placed:
            free = (
                spot for spot in options[index].at(distance) if not any(map(spot.clashes, placed.values()))
            )
            if spot := next(free, None):
                placed[index] = spot
    return [placed.get(index) for index in range(len(options))]
