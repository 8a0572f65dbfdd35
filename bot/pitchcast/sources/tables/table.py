"""Rows of cells under a header, whichever way they were saved."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import TypeVar

from pitchcast.domain.errors import InputError
from pitchcast.domain.source import FileLayout
from pitchcast.sources.reading import (
    MAX_CELLS,
    MAX_COLUMNS,
    FileReading,
    by_column,
    check_count,
    listed,
    option,
)
from pitchcast.sources.tables.headings import find_columns, numbered, places_in
from pitchcast.sources.values import is_nothing, quoted, simplify

T = TypeVar("T")
Row = list[str]
Rows = dict[float, Row]  # by line; where a line holds several matches, each has a fraction added

LINES_ABOVE_HEADER = 50
MEANT = "meant"  # the column of statuses that the user has given to values in columns of their own
_MOST_TABLES = 500
_HOLDS_A_SCORE = re.compile(r"(?<![\d/.-])\d\d? ?[-–] ?\d\d?(?![\d/.-])")


class TextTable:
    """The header and every row have one length. `columns` has the place of each column that is in use."""

    def __init__(self, reading: FileReading, header: Row, rows: Rows, prefix: str = "line") -> None:
        self.width = width = len(header)  # in the file; columns may be added after it
        check_count(width, MAX_COLUMNS, "columns", reading.origin)
        check_count(width * len(rows), MAX_CELLS, "cells", reading.origin)
        self.reading, self.header, self.prefix = reading, list(header), prefix
        self.rows = {line: row[:width] + [""] * (width - len(row)) for line, row in rows.items()}
        self.too_wide = {line: row for line, row in rows.items() if "".join(row[width:]).strip()}
        self.unended = False  # its last line has no line end
        self.sheet = self.title = ""
        self.refused: set[float] = set()
        self.places = {simplify(heading): place for place, heading in enumerate(numbered(header))}
        self.columns = find_columns(header, reading.layout)

    @property
    def headings(self) -> list[str]:
        """A user calls a column by its heading, or by its number if it has none."""
        named = (re.sub(r"^Unnamed: \d+$", "", heading) for heading in numbered(self.header))
        return [heading or str(number) for number, heading in enumerate(named, 1)]

    def at(self, place: int) -> list[str]:
        return [row[place] for row in self.rows.values()]

    def cells(self, column: str) -> list[str]:
        """The cells of a column that the table lacks are empty."""
        return self.at(self.columns[column]) if column in self.columns else [""] * len(self.rows)

    def add(self, heading: str, cells: Iterable[str]) -> int:
        """Adds a column, and returns its place."""
        for row, cell in zip(self.rows.values(), cells, strict=True):
            row.append(cell)
        self.header.append(heading)
        return len(self.header) - 1

    def apply_layout(self) -> None:
        """Joins the columns that the user has declared as `A+B`, and gives values their declared meanings."""
        layout, places = self.reading.layout, places_in(self.header)
        for name, heading in layout.columns.items():
            if (parts := [simplify(part) for part in heading.split("+")]) and places.keys() >= set(parts):
                cells = (" ".join(row[places[part]].strip() for part in parts) for row in self.rows.values())
                self.columns[name] = self.add("", list(cells)) if parts[1:] else places[parts[0]]
                self.columns |= {f"part {part}": places[part] for part in parts}
        for heading, meanings in layout.values.items():
            if (place := places.get(simplify(heading))) is None:
                self.reading.warnings.append(f"{self.reading.origin}: has no column headed {heading!r}.")
                continue
            in_use = place in self.columns.values() and place != self.columns.get("notes")
            if not in_use and MEANT not in self.columns:
                self.columns[MEANT] = self.add("", self.cells(MEANT))
            meant = {" ".join(value.casefold().split()): meaning for value, meaning in meanings.items()}
            for row in self.rows.values():
                if (value := " ".join(row[place].casefold().split())) in meant:
                    row[place if in_use else self.columns[MEANT]] = meant[value]

    def read(self, parse: Callable[..., T], *columns: str, optional: bool = False) -> list[T]:
        """Parses each row's cells in these columns. An optional cell that is refused is read as empty."""
        blank = parse(*[""] * len(columns))
        if self.columns.keys().isdisjoint(columns):
            return [blank] * len(self.rows)
        parse, parsed, faults = cache(parse), [], {}
        for line, *cells in zip(self.rows, *map(self.cells, columns), strict=True):
            try:
                parsed.append(parse(*cells))
            except ValueError as cause:
                parsed.append(blank)
                faults[line] = str(cause)
        name = next(name for name in columns if name in self.columns)
        for line, fault in faults.items():
            cell = self.rows[line][self.columns[name]].strip()
            if 2 * len(faults) > len(parsed) > 1:
                fault += f". If this is the wrong column, name another with {by_column(name)}"
            elif line in self.too_wide:
                fault += ". The row is wider than the header, so a name with a comma may need quotes"
            elif name in ("score", "home_goals", "status", "notes") and re.search(r"[^\W\d]", cell):
                way = option(values={self.headings[self.columns[name]]: {" ".join(cell.split()): "MEANING"}})
                fault += f". Say what it means, such as H-W, A-W, postponed or cancelled, with {way}"
            if optional:
                self.warn(line, f"{fault}. The cell is ignored", name)
            else:
                self.refuse(line, fault)
        return parsed

    def warn(self, line: float, cause: str, kind: str = "") -> None:
        self.reading.warn(f"{self.prefix} {int(line)}", cause, kind)

    def refuse(self, line: float, cause: str) -> None:
        if line not in self.refused:
            self.reading.refuse(f"{self.prefix} {int(line)}", cause)
            self.refused.add(line)

    def leave_out(self, reasons: Mapping[float, str], kind: str = "") -> None:
        """Drops lines, with a warning for each that is given a reason."""
        for line, reason in reasons.items():
            if reason:
                self.warn(line, reason, kind)
            del self.rows[line]

    def lack_of(self, *columns: str) -> str:
        """Says that the first of these columns is missing, and how to name them."""
        heading = self.reading.layout.columns.get(columns[0], columns[0])
        return (
            f"{self.reading.origin}: has no column headed {heading!r}. Name it, or give its number, with "
            f"{by_column(*columns)}. It has {listed(map(quoted, self.headings[: self.width]))}."
        )

    def require(self, *columns: str) -> None:
        if lacking := [column for column in columns if column not in self.columns]:
            raise InputError(self.lack_of(*lacking))


def is_header(row: Row, layout: FileLayout) -> bool:
    """Tells whether a row names both clubs, or is plainly a header, so a message can say what it lacks."""
    found = find_columns(row[:MAX_COLUMNS], layout).keys()
    return found >= {"home", "away"} or (len(found) >= 3 and not _holds_a_figure(row))


def _holds_a_figure(row: Row) -> bool:
    return any(cell.strip()[:1].isdigit() for cell in row)


def split_tables(rows: Rows, reading: FileReading, prefix: str) -> list[TextTable]:
    """Finds each header and the rows under it. Files that were joined end to end have a header each."""
    parts: list[tuple[Row, Rows]] = []
    above, openers = Rows(), set[str]()
    by_number = reading.layout.columns.get("home", "").isdigit()
    for line, row in rows.items():
        opener = next(filter(None, row), "")
        may_open = (opener in openers and not by_number) if parts else line <= LINES_ABOVE_HEADER
        if may_open and is_header(row, reading.layout):
            check_count(len(parts), _MOST_TABLES, "header rows", reading.origin)
            parts.append(([""] * len(row), {line: row}) if by_number and _holds_a_figure(row) else (row, {}))
            openers = {opener, "Div", "Country"}
        else:
            (parts[-1][1] if parts else above)[line] = row
    tables = [TextTable(reading, header, body, prefix) for header, body in parts]
    if tables and by_number and 2 * len(tables[0].too_wide) > len(tables[0].rows):
        # A header that is narrower than its rows cannot say what is where.
        tables = [TextTable(reading, [""] * max(map(len, parts[0][1].values())), parts[0][1], prefix)]
    for line, row in above.items() if tables else ():
        if _HOLDS_A_SCORE.search(" ".join(row)) or sum(cell.strip().isdigit() for cell in row) > 1:
            tables[0].warn(line, "this line is above the header, and is left out")
        tables[0].title = next((cell for cell in row if not is_nothing(cell)), "")
    if tables and above:
        reading.left_out.append(
            f"what is above the header ({prefix} {listed(f'{line:.0f}' for line in above)})"
        )
    return tables
