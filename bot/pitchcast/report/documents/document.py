"""The parts of a report. All their text is plain; the templates escape it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from pitchcast.report import addresses
from pitchcast.report.charts.chart import Chart
from pitchcast.report.facts.lines import MatchLine
from pitchcast.report.tables.table import Table
from pitchcast.report.templating import environment
from pitchcast.report.text.wording import Wording
from pitchcast.sources.registry import credits_for


class Text(NamedTuple):
    text: str
    kind: str


Paragraph = partial(Text, kind="paragraph")
Heading = partial(Text, kind="heading")


class Bullets(NamedTuple):
    items: Sequence[str]
    kind: str = "bullets"


class Matches(NamedTuple):
    lines: Sequence[MatchLine]
    kind: str = "matches"


class Figure(NamedTuple):
    chart: Chart
    address: str  # of its SVG file
    kind: str = "figure"


Block = Text | Bullets | Table | Matches | Figure


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]  # with none, the section is left out


class Document(NamedTuple):
    kicker: str
    title: str
    summary: str
    notices: Sequence[str]
    sections: Sequence[Section]
    links: dict[str, str]  # by address
    providers: Sequence[str] = ()  # to credit
    focus: Collection[str | None] = ()  # the operator's club, under each name that it has here
    neighbours: Mapping[str, str] = {}  # the reports before and after it, like `links`
    notes: Sequence[str] = ()  # the operator's own words
    national: bool = False  # it is about nations only
    home: str | None = None  # the address of its competition

    def markdown(self, path: str, words: Wording) -> str:
        template = environment(words.about(self.national)).get_template("reports/report.md")
        return template.render(
            document=self, path=path, link=partial(addresses.relative, start=path), credits_for=credits_for
        )


def noted(table: Table, *notes: str) -> list[Block]:
    """Returns the table with more notes under it, or no block if it has no rows."""
    return [table._replace(notes=[*table.notes, *filter(None, notes)])] if table.rows else []


def bullets(items: Iterable[str]) -> list[Block]:
    return [Bullets(listed)] if (listed := list(filter(None, items))) else []


def headed(title: str, blocks: Sequence[Block]) -> list[Block]:
    return [Heading(title), *blocks] if blocks else []
