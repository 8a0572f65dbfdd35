"""Axes, and the surfaces to draw on. Shapes and text carry only classes; charts.css says how they look."""

import math
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import NamedTuple

from pitchcast.report.charts.labels import LINE_HEIGHT, TEXT_SIZE, Box, Point, place, spread, text_width
from pitchcast.report.text.wording import Wording

_MOST_DATE_TICKS = 5
ELLIPSE_RADIUS = math.sqrt(2 * math.log(2))  # in standard deviations: it holds half of a bivariate normal
WIDTH = 380  # about a phone's, so that text is never scaled below reading size


class Axis(NamedTuple):
    low: float
    high: float
    ticks: dict[float, str]
    title: str = ""

    def share(self, value: float) -> float:
        """Returns how far along the axis the value lies, from 0 to 1."""
        return (value - self.low) / (self.high - self.low)


def number_axis(
    values: Iterable[float], label: Callable[[float, int], str], title: str = "", ticks: int = 6
) -> Axis:
    """Returns an axis that holds the values. `label` is given a tick and the decimals that it needs."""
    ordered = sorted(values)
    low, high = ordered[0], ordered[-1]
    margin = (high - low) * 0.04 or 0.5
    low, high = (low and low - margin), high + margin  # an axis that starts at zero stays there
    rough = (high - low) / ticks
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    marks = [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return Axis(low, high, {mark: label(mark, decimals) for mark in marks}, title)


def chance_axis(highest: float, words: Wording, title: str = "") -> Axis:
    """Returns an axis from zero to a round percentage."""
    step = next((step for step in (1, 2, 5, 10) if highest * 100 <= step * 5), 25)
    marks = range(0, max(math.ceil(highest * 100 / step), 1) * step + 1, step)
    return Axis(0, marks[-1] / 100, {mark / 100: words.percent(mark / 100) for mark in marks}, title)


def date_axis(days: Iterable[date], words: Wording) -> Axis:
    """Returns an axis that holds these days, on which a position is a day's ordinal."""
    ordered = sorted(days)
    first, last = ordered[0], ordered[-1]
    low, high = first.toordinal(), max(last.toordinal(), first.toordinal() + 1)
    # Counted from January of the year 0: those whose first day is on the axis.
    months = range(first.year * 12 + first.month - (first.day == 1), last.year * 12 + last.month)
    if len(months) < 2:
        marks = range(low, high + 1, math.ceil((high - low) / 3))
        return Axis(low, high, {mark: words.short_date(date.fromordinal(mark)) for mark in marks})
    steps = (1, 2, 3, 6, 12, 24)
    step = next((step for step in steps if len(months) <= step * _MOST_DATE_TICKS), 60)
    starts = [date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0]
    ticks = {day.toordinal(): str(day.year) if day.month == 1 else words.month(day) for day in starts}
    return Axis(low, high, {float(mark): label for mark, label in ticks.items()})


def ellipse(mean: Point, sd: Point, correlation: float) -> list[Point]:
    """Returns the outline that holds half of a bivariate normal. The correlation puts x and y out of step."""
    lag, (across, up) = math.acos(correlation), (ELLIPSE_RADIUS * each for each in sd)
    turns = map(math.radians, range(0, 360, 10))
    return [(mean[0] + across * math.cos(turn), mean[1] + up * math.cos(turn + lag)) for turn in turns]


class Shape(NamedTuple):
    path: str
    style: str
    tip: str = ""


class ChartText(NamedTuple):
    x: float
    y: float
    text: str
    anchor: str
    style: str


class Panel:
    """A Panel collects shapes and text. Positions count from its top left corner."""

    def __init__(self, height: float) -> None:
        self.height = height
        self.description = ""  # for those who cannot see it
        self.backdrop: list[Shape] = []  # seen only inside a plot's frame
        self.shapes: list[Shape] = []
        self.texts: list[ChartText] = []

    def describe(self, sentence: str) -> str:
        """Adds a sentence to the description, and returns it for use as a tip."""
        self.description = f"{self.description} {sentence}".lstrip()
        return sentence

    def line(self, points: Iterable[Point], style: str, tip: str = "") -> None:
        self.shapes.append(Shape(_path(points), f"stroke {style}", tip))

    def area(self, points: Iterable[Point], style: str, tip: str = "") -> None:
        self.shapes.append(Shape(f"{_path(points)}z", style, tip))

    def rectangle(self, box: Box, style: str, tip: str = "") -> None:
        left, top, right, bottom = box
        self.area([(left, top), (right, top), (right, bottom), (left, bottom)], style, tip)

    def dot(self, centre: Point, style: str, tip: str = "", radius: float = 3.5) -> None:
        start, half = _path([(centre[0] - radius, centre[1])]), "a1 1 0 0 0 "  # SVG scales an arc to reach
        self.shapes.append(Shape(f"{start}{half}{2 * radius} 0{half}{-2 * radius} 0", f"dot {style}", tip))

    def text(self, x: float, middle: float, text: str, anchor: str = "start", style: str = "") -> None:
        self.texts.append(ChartText(round(x, 1), round(middle + TEXT_SIZE * 0.35, 1), text, anchor, style))


class Plot(Panel):
    """A Plot is a panel with two axes. `at` turns data into positions."""

    def __init__(self, x: Axis, y: Axis, height: float, right: float = 14) -> None:
        super().__init__(height)
        self.x, self.y = x, y
        left = max(map(text_width, y.ticks.values()), default=0) + 8
        top = 24 if y.title else 8
        self.frame = Box(left, top, WIDTH - right, height - (38 if x.title else 22 if x.ticks else 6))
        self._draw_axes()

    def at(self, x: float, y: float) -> Point:
        left, top, right, bottom = self.frame
        return left + self.x.share(x) * (right - left), bottom - self.y.share(y) * (bottom - top)

    def curve(self, xs: Iterable[float], ys: Iterable[float], style: str, tip: str = "") -> None:
        self.line(map(self.at, xs, ys), style, tip)

    def band(self, xs: Sequence[float], lows: Sequence[float], highs: Sequence[float], style: str) -> None:
        self.area(map(self.at, [*xs, *xs[::-1]], [*lows, *highs[::-1]]), f"band {style}")

    def cloud(self, outline: Iterable[Point], style: str, tip: str) -> None:
        self.backdrop.append(Shape(_path(self.at(x, y) for x, y in outline) + "z", f"cloud {style}", tip))

    def label_points(self, labels: Sequence[tuple[str, Point, str]], dots: Sequence[Point]) -> None:
        """Each label is a text, its point and its style. One that finds no room is left out."""
        spots = place([(text, point) for text, point, _ in labels], dots, self.frame._replace(right=WIDTH))
        for (text, _, style), spot in zip(labels, spots, strict=True):
            if spot is None:
                continue
            if spot.leader:
                self.line(spot.leader, "leader")
            left, top, right, bottom = spot.box
            x = {"start": left + 1, "middle": (left + right) / 2, "end": right - 1}[spot.anchor]
            self.text(x, (top + bottom) / 2, text, spot.anchor, f"halo {style}")

    def label_ends(self, ends: Iterable[tuple[float, str, str]]) -> None:
        """Names the curves in the right margin. Each end is a last value, a text and a colour."""
        ordered = sorted(ends, key=lambda end: -end[0])
        points = [self.at(self.x.high, value) for value, _, _ in ordered]
        heights = spread([y for _, y in points], LINE_HEIGHT / 2, self.frame.bottom)
        for (_, text, colour), (x, y), height in zip(ordered, points, heights, strict=True):
            self.line([(x, y), (x + 8, height), (x + 13, height)], colour)
            self.dot((x, y), colour, radius=3)
            self.text(x + 16, height, text)

    def _draw_axes(self) -> None:
        left, top, right, bottom = self.frame
        for value, label in self.x.ticks.items():
            x, _ = self.at(value, self.y.low)
            self.line([(x, top), (x, bottom)], "grid" if value else "zero")
            self.text(x, bottom + 12, label, "middle", "muted")
        for value, label in self.y.ticks.items():
            _, y = self.at(self.x.low, value)
            self.line([(left, y), (right, y)], "grid" if value else "zero")
            self.text(left - 6, y, label, "end", "muted")
        if self.x.title:
            self.text((left + right) / 2, bottom + 29, self.x.title, "middle", "strong")
        if self.y.title:
            self.text(0, 8, self.y.title, style="strong")


def _path(points: Iterable[Point]) -> str:
    return "M" + " ".join([f"{x:.1f} {y:.1f}" for x, y in points])
