"""Measuring text, and placing labels so that none covers another."""

import math
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from pitchcast.config.presets.catalog import listed_names

Point = tuple[float, float]

TEXT_SIZE = 12  # as in charts.css
LINE_HEIGHT = 13

_BESIDE = 6  # from a point to a label that needs no line to it
_DISTANCES = (_BESIDE, 13, 24, 38, 56, 76, 96)
_SIDES = (0, 180, 270, 90)  # degrees clockwise from the right
_SLANTS = (315, 45, 225, 135, 340, 20, 200, 160, 290, 70, 250, 110)
_DOT_ROOM = 4
_LAST_RESORT = 70  # a line that is longer may pass over other dots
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

    def crosses(self, box: Box) -> bool:
        return self.leader is not None and box.is_crossed_by(*self.leader)

    def clashes(self, other: "Spot") -> bool:
        return self.box.overlaps(other.box) or self.crosses(other.box) or other.crosses(self.box)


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
    brief = brief or room
    kept = {name: name if text_width(name) <= brief else _telling_part(name, names, brief) for name in names}
    return {name: shorten(part, room) for name, part in kept.items()}


def _telling_part(name: str, names: Collection[str], room: float) -> str:
    """Returns a part that the club goes by, such as `Dortmund`, or else a start such as `West Bromwich`."""
    known = (part for part in listed_names().get(name, ()) if part in name and text_width(part) <= room)
    words = name.split()
    starts = (" ".join(words[:count]) for count, word in enumerate(words, 1) if len(word) > _SHORT_WORD)
    unique = (start for start in starts if sum(other.startswith(start) for other in names) == 1)
    return max(known, key=len, default=next(unique, name))


def spread(wanted: Sequence[float], low: float, high: float) -> list[float]:
    """Returns heights for labels that are a line apart, and near to the ascending `wanted`."""
    pushed_down = accumulate(wanted, lambda above, height: max(height, above + LINE_HEIGHT))
    pushed_up = [*accumulate(reversed(wanted), lambda below, height: min(height, below - LINE_HEIGHT))][::-1]
    return [
        min(max((down + up) / 2, low + above * LINE_HEIGHT), high - (len(wanted) - 1 - above) * LINE_HEIGHT)
        for above, (down, up) in enumerate(zip(pushed_down, pushed_up, strict=True))
    ]


def place(labels: Sequence[tuple[str, Point]], dots: Sequence[Point], within: Box) -> list[Spot | None]:
    """Finds a free spot near each label's point, or None. Labels that find none go first in the next try."""
    order, tries = list(range(len(labels))), []
    for _ in range(_TRIES):
        placed: dict[int, Spot] = {}
        for index in order:
            text, point = labels[index]
            spots = _clear_of(dots, point, _spots(text_width(text), point, within))
            if spot := next((each for each in spots if not any(map(each.clashes, placed.values()))), None):
                placed[index] = spot
        tries.append([placed.get(index) for index in range(len(labels))])
        if all(tries[-1]):
            break
        order.sort(key=lambda index: index in placed)
    return min(tries, key=lambda spots: (spots.count(None), [spot is None for spot in spots]))


def _clear_of(dots: Sequence[Point], point: Point, spots: Iterable[Spot]) -> Iterator[Spot]:
    """Yields the spots that cover no dot, and whose line could not seem to come from another."""
    boxes = {(x, y): Box(x - _DOT_ROOM, y - _DOT_ROOM, x + _DOT_ROOM, y + _DOT_ROOM) for x, y in dots}
    others = [box for dot, box in boxes.items() if math.dist(dot, point) > 2 * _DOT_ROOM]
    for spot in (spot for spot in spots if not any(map(spot.box.overlaps, boxes.values()))):
        if not spot.leader or math.dist(*spot.leader) > _LAST_RESORT or not any(map(spot.crosses, others)):
            yield spot


def _spots(width: float, point: Point, within: Box) -> Iterator[Spot]:
    """Yields the spots around a point, the nearest first."""
    for distance in _DISTANCES:
        for angle in map(math.radians, _SIDES if distance == _BESIDE else _SIDES + _SLANTS):
            across, down = round(distance * math.cos(angle)), round(distance * math.sin(angle))
            x, y, side = point[0] + across, point[1] + down, (across > 0) - (across < 0)
            # A label at the end of a flat line sits level with it.
            top = y - TEXT_SIZE * (0.5 if abs(down) < abs(across) / 2 else down < 0)
            left = x + width * (side - 1) / 2
            if within.left <= left <= within.right - width and within.top <= top <= within.bottom - TEXT_SIZE:
                box, leader = Box(left, top, left + width, top + TEXT_SIZE), (point, (x, y))
                yield Spot(box, ("middle", "start", "end")[side], leader if distance > _BESIDE else None)
