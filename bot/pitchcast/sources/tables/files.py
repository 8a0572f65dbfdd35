"""The tables in a file: delimited text, an xlsx workbook, or a JSON list of rows."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any
from zipfile import ZipFile

from pitchcast.domain.errors import InputError
from pitchcast.domain.text import fold
from pitchcast.sources.reading import MAX_COLUMNS, FileReading, check_size
from pitchcast.sources.tables.shapes import from_grid, from_sides, from_titles
from pitchcast.sources.tables.table import (
    LINES_ABOVE_HEADER,
    Row,
    Rows,
    TextTable,
    bare_table,
    is_header,
    split_tables,
)
from pitchcast.sources.values import plain

WORKBOOK, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # their first bytes

_SEPARATORS = ",;\t|，"
_SEARCHED_FOR_HEADER = 20_000  # characters
_SHEET = re.compile(rb"<(?:\w+:)?sheet\s")
_CELLS_IN_AN_EMPTY_ROW = 15  # as it is counted: a sheet may be gone through to its last row, but only one


def _filled(numbered: Iterable[tuple[int, Row]], reading: FileReading) -> Rows:
    rows = Rows()
    for line, cells in numbered:
        if text := "".join(cells).strip():
            reading.limit(len(rows), "rows")
            rows[line] = cells if text.isascii() else list(map(plain, cells))
    return rows


def _tables(sheets: dict[str, Rows], reading: FileReading, unit: str = "line") -> list[TextTable]:
    """Finds the matches in each sheet. The other sheets, such as one of standings, are named as left out."""
    prefixes = {name: f"sheet {name}, {unit}" if name else unit for name in sheets}
    headed = {name: split_tables(rows, reading, prefixes[name]) for name, rows in sheets.items()}
    found = {name: tables for name, tables in headed.items() if any(table.has_clubs for table in tables)}
    for rearrange in (from_grid, from_sides, from_titles):
        if not found:
            tried = {name: rearrange(rows, reading, prefixes[name]) for name, rows in sheets.items()}
            found = {name: tables for name, tables in tried.items() if tables}
    if not found:  # these lack a club, and are kept only to ask which columns hold what
        found = {name: headed[name] or bare_table(sheets[name], reading, prefixes[name]) for name in sheets}
    reading.left_out += (f"the sheet {name}" for name in sheets if name not in found)
    for name, tables in found.items():
        for table in tables:
            table.sheet = name
    return [table for tables in found.values() for table in tables]


def csv_tables(text: str, reading: FileReading, *, headed: bool) -> list[TextTable]:
    """With `headed`, there are no tables unless a line is a header of matches. That rules out prose."""
    start = text[:_SEARCHED_FOR_HEADER]
    lines = start.splitlines()[:LINES_ABOVE_HEADER]
    splits = ((mark, line.split(mark)) for line in lines for mark in _SEPARATORS if mark in line)
    separator = next((mark for mark, cells in splits if is_header(cells, reading.layout)), None)
    if headed and separator is None:
        return []
    reading.limit(max(text.count("\n"), text.count("\r")), "lines")
    if (separator := separator or max(_SEPARATORS, key=start.count)) not in start:
        text, separator = re.sub(r"(?<=\S)  +", "\t", text), "\t"  # columns that are lined up with spaces
    rows = _filled(_rows(text, separator, reading), reading)
    tables = _tables({"": rows}, reading)
    if tables and not text.rstrip(" \t").endswith(("\n", "\r")):
        table, last = tables[-1], max(rows)
        table.unended = True
        as_typed = [rows[line] for line in table.rows if line in rows]
        if last in table.rows and table.header in rows.values() and _is_cut(table, *as_typed):
            table.leave_out({last: "the file stops in the middle of this line, which is left out"})
            reading.cut_short = True
    return tables


def _rows(text: str, separator: str, reading: FileReading) -> Iterator[tuple[int, Row]]:
    """`pandas.read_csv` would give no line numbers, and refuses the ragged rows of real files."""
    lines, done = io.StringIO(text, newline=None).readlines(), 0
    while done < len(lines):
        skipped, rest = done, map(lines.__getitem__, range(done, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
        try:
            for row in reader:
                if skipped + reader.line_num > done + 1 and any(_holds_rows(cell, separator) for cell in row):
                    raise csv.Error
                yield done + 1, row
                done = skipped + reader.line_num
        except csv.Error:
            reading.refuse(f"line {(done := done + 1)}", "a quote is never closed; close it or take it out")


def _holds_rows(cell: str, separator: str) -> bool:
    return cell.partition("\n")[2].count(separator) >= 3


def _is_cut(table: TextTable, *rows: Row) -> bool:
    """Tells a file that stops mid-row from one that merely lacks its last line end."""
    *above, row = rows
    place, cell = len(row) - 1, row[-1].strip()
    short = place < max(place for heading, place in table.places.items() if heading)
    if place in map(table.columns.get, ("home", "away")):
        known = {name.strip() for side in ("home", "away") for name in table.cells(side)[:-1]}
        starts_another = any(name != cell and name.startswith(cell) for name in known)
        return (starts_another or cell not in known) if short else (starts_another and cell not in known)
    if short:
        return not above or len(row) < len(above[-1])
    if place in map(table.columns.get, ("date", "time")):
        return len(cell) < min((len(other[place].strip()) for other in above if other[place:]), default=0)
    return False


def json_tables(document: Any, reading: FileReading) -> list[TextTable]:
    """Each list of objects is a sheet, in which `{"score": {"home": 2}}` gives the column `score home`."""
    sheets = {}
    for name, records in _leaves(document):
        if isinstance(records, list) and records:
            rows = [dict(_leaves(record)) for record in records]
            header = list(dict.fromkeys(heading for row in rows for heading in row))
            reading.limit(len(header) * len(rows), "cells")
            cells = ([_as_cell(row.get(heading, "")) for heading in header] for row in rows)
            sheets[name] = _filled(enumerate([header, *cells]), reading)
    return _tables(sheets, reading, "item")


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Yields each value that is not an object, with the keys that lead to it."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path} {key}".strip())
    elif value is not None:
        yield path, value


def _as_cell(value: Any) -> str:
    return "-".join(map(str, value)) if isinstance(value, list) else str(value)


def workbook_tables(content: bytes, reading: FileReading) -> list[TextTable]:
    """Reads the sheet that the user has picked, or else every visible one."""
    origin, code = reading.origin, reading.layout.code
    if content.startswith(OLD_WORKBOOK):
        raise InputError(f"{origin}: an old or password-protected workbook; save it as plain xlsx or CSV")
    seen = 0

    def rows(sheet: Any) -> Iterator[tuple[int, Row]]:
        """openpyxl fills in every empty row and cell before one that holds something."""
        nonlocal seen
        sheet.reset_dimensions()  # some programs state them wrongly
        for line, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            seen += len(cells) or _CELLS_IN_AN_EMPTY_ROW
            reading.limit(seen, "cells", "take out any that lie far from the others")
            if cells:
                yield line, ["" if cell is None else str(cell) for cell in cells[:MAX_COLUMNS]]

    try:
        _check_before_opening(content, reading)
        from openpyxl import load_workbook

        with warnings.catch_warnings(action="ignore"):
            every = load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
            picked = [sheet for sheet in every if code and fold(sheet.title) == fold(code)]
            chosen = picked or [sheet for sheet in every if sheet.sheet_state == "visible"]
            sheets = {sheet.title: _filled(rows(sheet), reading) for sheet in chosen}
    except InputError:
        raise
    except Exception:  # openpyxl has no one error for a damaged file
        raise InputError(f"{origin}: a damaged workbook, or not xlsx; save it again as xlsx or CSV") from None
    reading.left_out += (f"the sheet {sheet.title}" for sheet in every if sheet.title not in sheets)
    return _tables(sheets, reading)


def _check_before_opening(content: bytes, reading: FileReading) -> None:
    """Merely opening a workbook parses every sheet that does not state its size."""
    with ZipFile(io.BytesIO(content)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), f"{reading.origin}, unpacked")
        sheets = rows = 0
        for part in map(archive.read, archive.infolist()):
            sheets, rows = sheets + len(_SHEET.findall(part)), rows + part.count(b"row>")
    reading.limit(sheets, "sheets")
    reading.limit(rows, "rows")
