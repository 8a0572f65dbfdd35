"""A finished chart, and its three forms: markup for a page, an SVG file and a PNG."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Literal, NamedTuple

from pitchcast.domain.errors import InputError
from pitchcast.report.charts.labels import Box, shorten, text_width
from pitchcast.report.charts.panel import WIDTH, Panel
from pitchcast.report.charts.raster import rasterise, well_formed
from pitchcast.report.templating import environment
from pitchcast.report.text.wording import Wording

SERIES = 8  # the colours that charts.css keeps apart

_MARGIN = 14
_KEY_HEIGHT = 18
_SWATCH_HEIGHT = 12
_ZOOM = 1.5


class Key(NamedTuple):
    """A Key is one entry of a legend."""

    label: str
    style: str
    mark: Literal["dot", "line", "block"] = "dot"

    @property
    def swatch_width(self) -> int:
        return 20 if self.mark == "line" else _SWATCH_HEIGHT

    @property
    def swatch(self) -> Panel:
        swatch = Panel(_SWATCH_HEIGHT)
        middle = _SWATCH_HEIGHT / 2
        if self.mark == "dot":
            swatch.dot((middle, middle), self.style, radius=4.5)
        elif self.mark == "line":
            swatch.line([(0, middle), (self.swatch_width, middle)], self.style)
        else:
            swatch.rectangle(Box(0, 0, self.swatch_width, _SWATCH_HEIGHT), self.style)
        return swatch


@dataclass(frozen=True)
class Chart:
    words: Wording
    title: str
    caption: str  # how to read it
    drawing: Iterable[Panel]  # a generator is not run until the chart is shown
    keys: Sequence[Key] = ()
    unlabelled: Sequence[str] = ()  # the tips of lines that have no room for a name; a page lists them

    @cached_property
    def panels(self) -> list[Panel]:
        return list(self.drawing)

    @property
    def description(self) -> str:
        """Says what the chart shows, for those who cannot see it."""
        return " ".join(panel.description for panel in self.panels) or self.title

    def __html__(self) -> str:
        """Returns the legend and the panels. The page adds the title and the caption."""
        return environment(self.words).get_template("charts/inline.html").render(chart=self, width=WIDTH)

    def svg(self) -> str:
        """Returns the chart as a file of its own, with its title and its colours, on white."""
        env = environment(self.words)
        columns = 3 if len(self.panels) in (3, 6, 9) else 2 if len(self.panels) > 1 else 1
        inner = columns * WIDTH + (columns - 1) * _MARGIN
        placed, top = self._heading(inner)
        for start in range(0, len(self.panels), columns):
            row = self.panels[start : start + columns]
            placed += [(_MARGIN + index * (WIDTH + _MARGIN), top, panel) for index, panel in enumerate(row)]
            top += max(panel.height for panel in row) + _MARGIN
        styles = _without_variables(env.get_template("site/charts.css").render())
        return well_formed(
            env.get_template("charts/standalone.svg").render(
                chart=self, placed=placed, width=inner + 2 * _MARGIN, height=top, zoom=_ZOOM, styles=styles
            )
        )

    def png(self) -> bytes:
        return rasterise(self.svg())

    _repr_svg_, _repr_png_ = svg, png  # how a notebook shows it

    def __repr__(self) -> str:
        return f"<Chart: {self.title}>"

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the chart as SVG or PNG, according to the end of the file's name."""
        file = Path(path).expanduser()
        file.write_bytes(self.png() if picture_format(file) == "png" else self.svg().encode())

    def _heading(self, width: float) -> tuple[list[tuple[float, float, Panel]], float]:
        """Returns the title and the legend, each at its position, and the height at which they end."""
        title = Panel(0)
        title.text(0, 8, shorten(self.title, width, 15), style="heading")
        placed: list[tuple[float, float, Panel]] = [(_MARGIN, _MARGIN, title)]
        left, top = width, _MARGIN + 8.0
        for key in self.keys:
            room = key.swatch_width + 5 + text_width(key.label)
            if left + room > width:
                left, top = 0, top + _KEY_HEIGHT
            entry = key.swatch
            entry.text(key.swatch_width + 5, _SWATCH_HEIGHT / 2, key.label)
            placed.append((_MARGIN + left, top, entry))
            left += room + 10
        return placed, top + _KEY_HEIGHT + 4


def empty_chart(words: Wording) -> Chart:
    return Chart(words, words.gettext("There is nothing to draw at present."), "", [])


def series_colour(index: int) -> str:
    return f"series-{index % SERIES + 1}"


def picture_format(path: Path) -> str:
    if path.suffix.lower() not in (".svg", ".png"):
        raise InputError(f"{path}: the name of a chart must end in .svg or .png.")
    return path.suffix.lower()[1:]


def _without_variables(styles: str) -> str:
    """Returns the chart's rules with their fallback colours, since few programs but browsers know var()."""
    rules = "\n".join(line for line in styles.splitlines() if line.startswith(".chart "))
    return re.sub(r"var\(--[\w-]+, ([^)]+)\)", r"\1", rules)
