"""Rows of cells under a header, and finding such tables among a sheet's rows."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import TypeVar

from pitchcast.domain.errors import InputError
from pitchcast.domain.source import FileLayout
from pitchcast.sources.reading import MAX_COLUMNS, FileReading, by_column, listed, option
from pitchcast.sources.tables.columns import (
    UNUSED,
    columns_by_look,
    find_columns,
    holds_a_figure,
    numbered,
    places_in,
)
from pitchcast.sources.values import CELLS, is_nothing, quoted, simplify

T = TypeVar("T")
Row = list[str]
Rows = dict[float, Row]  # by line; where a line holds several matches, each has a fraction added

LINES_ABOVE_HEADER = 50
MEANT = "meant"  # the column of statuses that the user has given to values in columns of their own
_HOLDS_A_SCORE = re.compile(r"(?<![\d/.-])\d\d? ?[-–] ?\d\d?(?![\d/.-])")


class TextTable:
    """The header and every row have one length. `columns` has the place of each column that is in use."""

    def __init__(self, reading: FileReading, header: Row, rows: Rows, prefix: str = "line") -> None:
        self.width = width = len(header)  # in the file; columns may be added after it
        reading.limit(width, "columns")
        reading.limit(width * len(rows), "cells")
        self.reading, self.header, self.prefix, self.typed = reading, list(header), prefix, rows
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

    @property
    def unused(self) -> dict[int, str]:
        """Gives the heading at each place in the file that holds something and is not read."""
        headings = enumerate(self.headings[: self.width])
        return {at: name for at, name in headings if at not in self.columns.values() and any(self.at(at))}

    @property
    def has_clubs(self) -> bool:
        return self.columns.keys() >= {"home", "away"}

    @property
    def has_scores(self) -> bool:
        return not self.columns.keys().isdisjoint(("home_goals", "away_goals", "score"))

    @property
    def is_narrow(self) -> bool:
        """A table that is pasted from a web page may have cells with no heading, which push others along."""
        return 2 * len(self.too_wide) > len(self.typed)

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
        advice = self._other_column(name) if 2 * len(faults) > len(parsed) > 1 else ""
        for line, fault in faults.items():
            cell = self.rows[line][self.columns[name]].strip()
            if advice:
                fault += f". {advice}"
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

    def proposal(self) -> str:
        """Names the option that reads the columns as their cells suggest, unless they are read so now."""
        places = columns_by_look(self.typed.values(), self.columns)
        changed = {name: at for name, at in places.items() if at != self.columns.get(name)}
        if not changed:
            return ""
        shown = [places[n] for n in ("home", "score", "home_goals", "away_goals", "away") if n in places]
        full = {line: row for line, row in self.typed.items() if row[max(shown) :] and holds_a_figure(row)}
        line = max(full, key=lambda line: sum(bool(full[line][at]) for at in shown), default=None)
        if line is None:
            return ""
        home, *goals, away = (full[line][at].strip() for at in shown)
        # A header that is narrower than its rows cannot say what is where.
        if self.is_narrow:
            columns = {name: str(at + 1) for name, at in places.items()}
        else:
            headings = self.headings[: self.width]
            columns = {name: "".join(headings[at : at + 1]) or str(at + 1) for name, at in changed.items()}
        match = quoted(f"{home[:40]} {'-'.join(goals) or 'v'} {away[:40]}", 100)
        return f"If {self.prefix} {line:.0f} is {match}, with the host first, use {option(columns=columns)}"

    def _other_column(self, name: str) -> str:
        if name in ("date", "score", "home_goals", "home", "away") and (proposal := self.proposal()):
            return proposal
        if name == "date":
            return f"Or, if the rows are in playing order, do without: {option(columns={name: UNUSED})}"
        return f"If this is the wrong column, name another with {by_column(name)}"

    def lack_of(self, *columns: str) -> str:
        """Says that the first of these columns is missing, and how to name them."""
        heading = self.reading.layout.columns.get(columns[0], columns[0])
        way = self.proposal() or f"Name it, or give its number, with {by_column(*columns)}"
        headings = listed(map(quoted, self.headings[: self.width]))
        return f"{self.reading.origin}: has no column headed {heading!r}. {way}. It has {headings}."

    def require(self, *columns: str) -> None:
        if lacking := [column for column in columns if column not in self.columns]:
            raise InputError(self.lack_of(*lacking))


def is_header(row: Row, layout: FileLayout) -> bool:
    """Tells whether a row names both clubs, or is plainly a header, so a message can say what it lacks."""
    found = find_columns(row[:MAX_COLUMNS], layout).keys()
    return found >= {"home", "away"} or (len(found) >= 3 and not holds_a_figure(row))


def _heads_standings(row: Row) -> bool:
    return not holds_a_figure(row) and sum(CELLS.get(simplify(cell)) == "standings" for cell in row) >= 3


def split_tables(rows: Rows, reading: FileReading, prefix: str) -> list[TextTable]:
    """Finds each header and the rows under it. Files that were joined end to end have a header each."""
    if all(reading.layout.columns.get(side, "").isdigit() for side in ("home", "away")):
        return bare_table(rows, reading, prefix, find_columns([""] * MAX_COLUMNS, reading.layout))
    parts: list[tuple[Row, Rows]] = []
    above, standings, openers = Rows(), Rows(), set[str]()
    body = above
    for line, row in rows.items():
        opener = next(filter(None, row), "")
        if (opener in openers if parts else line <= LINES_ABOVE_HEADER) and is_header(row, reading.layout):
            reading.limit(len(parts), "header rows")
            parts.append((row, body := {}))
            openers = {opener, "Div", "Country"}
        else:
            body = standings if _heads_standings(row) else body
            body[line] = row
    if parts and standings:
        reading.left_out.append(f"the standings ({prefix} {listed(f'{line:.0f}' for line in standings)})")
    return _below(above, [TextTable(reading, header, body, prefix) for header, body in parts])


def bare_table(
    rows: Rows, reading: FileReading, prefix: str, places: Mapping[str, int] | None = None
) -> list[TextTable]:
    """Finds matches that have no known header. The row above the first is theirs, if it is wide enough."""
    if not (places := places or columns_by_look(rows.values(), {})).keys() >= {"home", "away"}:
        return []
    home, away = places["home"], places["away"]
    wide = {line: row for line, row in rows.items() if row[max(home, away) :] and row[home] != row[away]}
    visitors = {row[away] for row in wide.values()} - {""}
    matches = (n for n, row in wide.items() if row[home] in visitors or (row[away] and holds_a_figure(row)))
    if (first := next(matches, None)) is None:
        return []
    above, body = ({n: row for n, row in rows.items() if (n < first) == side} for side in (True, False))
    fits = above and len(above[max(above)]) >= len(rows[first])
    header = above.pop(max(above)) if fits else [""] * max(map(len, body.values()))
    return _below(above, [TextTable(reading, header, body, prefix)])


def _below(above: Rows, tables: list[TextTable]) -> list[TextTable]:
    """Accounts for the lines above the first table, the last of which is its title."""
    for table in tables[:1] if above else ():
        for line, row in above.items():
            if _HOLDS_A_SCORE.search(" ".join(row)) or sum(cell.strip().isdigit() for cell in row) > 1:
                table.warn(line, "this line is above the header, and is left out")
            table.title = next((cell for cell in row if not is_nothing(cell)), "")
        lines = listed(f"{line:.0f}" for line in above)
        table.reading.left_out.append(f"what is above the header ({table.prefix} {lines})")
    return tables
