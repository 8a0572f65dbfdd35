"""The one table that pages, reports, pictures, the terminal and the bot all show, and its plain-text form.

`site/parts/table.html` sets it in HTML, `reports/report.md` in Markdown and `charts/table.svg` as a picture.
"""

import io
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from pitchcast.report.text.percentages import arrow


class Cell(NamedTuple):
    text: str
    value: float = 0  # sorts the column, and shades a chance
    move: int = 0  # the change, in percentage points or in places
    kind: str = ""  # only a chance has one: the kind of zone whose colour it takes

    @property
    def arrow(self) -> str:
        return arrow(self.move)


class Column(NamedTuple):
    title: str
    key: str = ""
    brief: str = ""  # the title where there is little room, if it differs
    minor: bool = False  # a phone can do without it
    numeric: bool = True
    kind: str = ""  # of the zone, in a column of chances


class Row(NamedTuple):
    name: str
    cells: dict[str, Cell]  # by the key of each column
    place: int = 0  # 0 in a table without places
    detail: str = ""  # small print beside the name
    zone_kind: str = ""  # of the narrowest zone that holds this place
    group: str = ""  # in the reader's language
    starred: bool = False  # a note is about it


class Table(NamedTuple):
    title: str
    heading: str  # over the rows' names
    columns: Sequence[Column]
    rows: Sequence[Row]
    notes: Sequence[str] = ()  # what every reader of it must be told
    kind: str = "table"

    @property
    def groups(self) -> dict[str, list[Row]]:
        """Returns the rows by group. A plain table is one group, with no name."""
        return {group: list(rows) for group, rows in groupby(self.rows, lambda row: row.group)}

    @property
    def chances(self) -> list[str]:
        """Returns the keys of the columns that hold chances."""
        return [column.key for column in self.columns if column.kind]

    @property
    def has_places(self) -> bool:
        return any(row.place for row in self.rows)

    @property
    def has_moves(self) -> bool:
        return any(row.cells[column.key].move for row in self.rows for column in self.columns)

    def only(self, *keys: str) -> "Table":
        """Returns the table with those of these columns that it has, in this order."""
        by_key = {column.key: column for column in self.columns}
        return self._replace(columns=[by_key[key] for key in keys if key in by_key])

    def lines(self, brief: bool = False) -> list[str]:
        """Returns the table as plain text, with each group under its name."""
        titles = [(column.brief if brief else "") or column.title for column in self.columns]
        cells = [["", "" if brief else self.heading, *titles]]
        cells += (
            [f"{row.place:>2}", row.name, *(row.cells[column.key].text for column in self.columns)]
            for row in self.rows
        )
        start = 0 if self.has_places else 1
        header, *lines = aligned([row[start:] for row in cells], 2 - start, gap=1 if brief else 2)
        text, remaining = [header], iter(lines)
        for group, rows in self.groups.items():
            text += [*[group] * bool(group), *(next(remaining) for _ in rows)]
        return text


def simple_table(
    title: str, headings: Sequence[str | Column], rows: Iterable[Sequence[Row | Cell | str]]
) -> Table:
    """Builds a table from lists of cells. Each list starts with the row's name, or with an empty Row."""
    heading, *others = (Column(each) if isinstance(each, str) else each for each in headings)
    columns = [column._replace(key=str(at)) for at, column in enumerate(others)]
    built = []
    for name, *cells in rows:
        filled = {
            str(at): cell if isinstance(cell, Cell) else Cell(str(cell)) for at, cell in enumerate(cells)
        }
        built.append(name._replace(cells=filled) if isinstance(name, Row) else Row(str(name), filled))
    return Table(title, heading.title, columns, built)


def aligned(rows: Sequence[Sequence[str]], text_columns: int, gap: int = 2) -> list[str]:
    """Returns lines with the first columns set to the left, and the numbers after them to the right."""
    from rich import console, table  # slow to import, and a cycle needs none of it

    columns = (table.Column(justify="left" if at < text_columns else "right") for at in range(len(rows[0])))
    grid = table.Table.grid(*columns, padding=(0, gap))
    for row in rows:
        grid.add_row(*row)
    # A club's name is only ever text, and a narrow terminal must not cut a number.
    screen = console.Console(file=io.StringIO(), width=sys.maxsize, markup=False, emoji=False)
    return ["".join(piece.text for piece in line).rstrip() for line in screen.render_lines(grid, pad=False)]
