"""Rows of cells under a header, whose columns are found by the headings that words.yaml lists."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import TypeVar

from pitchcast.domain.errors import InputError
from pitchcast.domain.source import FileLayout
from pitchcast.sources.dates import ZONE
from pitchcast.sources.reading import MAX_COLUMNS, FileReading, by_column, listed, option
from pitchcast.sources.values import is_nothing, quoted, simplify, vocabulary

UNUSED = "none"  # declared in place of a heading

_ABOUT_THE_CLOCK = re.compile(rf"\(.*\)|\[.*\]|{ZONE}|^utc|(?:utc|gmt)$|\blocal\b", re.IGNORECASE)
T = TypeVar("T")
Row = list[str]
Rows = dict[float, Row]  # by line; where a line holds several matches, each has a fraction added

LINES_ABOVE_HEADER = 50
MEANT = "meant"  # the column of statuses that the user has given to values in columns of their own
_HOLDS_A_SCORE = re.compile(r"(?<![\d/.-])\d\d? ?[-–] ?\d\d?(?![\d/.-])")


@cache
def known_columns() -> dict[str, list[str]]:
    """Lists the simplified headings of each column, with the preferred one first."""
    columns: dict[str, list[str]] = {}
    for side in ("home", "away"):
        names = [simplify(name) for name in vocabulary("sides")[side] if len(name) > 1]
        for ending, measures in vocabulary("per_side").items():
            pairs = [(name, measure) for measure in map(simplify, measures) for name in names]
            columns[side + ending] = ["".join(order) for pair in pairs for order in (pair, pair[::-1])]
    for name, headings in vocabulary("headings").items():
        columns.setdefault(name, []).extend(map(simplify, headings))
    return columns


def numbered(header: Sequence[str]) -> list[str]:
    """Repeated headings are told apart by number, which makes `Team`, `Team` the host and the visitor."""
    simple = [simplify(heading) for heading in header]
    counts, seen = Counter(simple), Counter[str]()
    names = []
    for heading, name in zip(header, simple, strict=True):
        seen[name] += 1
        names.append(f"{heading.strip()} {seen[name]}" if name and counts[name] > 1 else heading.strip())
    return names


def places_in(header: Sequence[str]) -> dict[str, int]:
    """Maps each column's number, and its simplified heading, to its place."""
    headed = {simplify(heading): place for place, heading in enumerate(numbered(header))}
    return {str(place + 1): place for place in range(len(header))} | headed


def find_columns(
    header: Sequence[str], layout: FileLayout, wanted: Mapping[str, Sequence[str]] | None = None
) -> dict[str, int]:
    """Finds the place of each column that the header has. What the user declares comes first."""
    places, declared = places_in(header), layout.columns
    found = {name: places[simplify(given)] for name, given in declared.items() if simplify(given) in places}
    ignored = {places.get(simplify(heading)) for heading in layout.ignore}
    clocks = {simplify(_ABOUT_THE_CLOCK.sub("", h[:100].replace("_", " "))): n for n, h in enumerate(header)}
    firsts = {simplify(heading): place for place, heading in reversed(list(enumerate(header)))}
    unused = {name for name, heading in declared.items() if heading.casefold() == UNUSED}
    if "score" in found:
        unused |= {"home_goals", "away_goals"}
    for name, headings in (wanted or known_columns()).items():
        # A repeated club or score is no one column, and is left for the user to name.
        known = places if name.startswith(("home", "away", "score")) else places | firsts
        known = clocks | known if name in ("date", "time") else known
        free = (known[h] for h in headings if h in known and known[h] not in (*found.values(), *ignored))
        if name not in unused and (place := found.get(name, next(free, None))) is not None:
            found[name] = place
    for home, away in (("home_goals", "away_goals"), ("home_xg", "away_xg")):
        by_order = home in found and away in found and header[found[home]] == header[found[away]]
        if by_order and home not in declared and found.get("away", 0) < found.get("home", 0):
            found[home], found[away] = found[away], found[home]
    return found


class TextTable:
    """The header and every row have one length. `columns` has the place of each column that is in use."""

    def __init__(self, reading: FileReading, header: Row, rows: Rows, prefix: str = "line") -> None:
        self.width = width = len(header)  # in the file; columns may be added after it
        reading.limit(width, "columns")
        reading.limit(width * len(rows), "cells")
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

    @property
    def has_clubs(self) -> bool:
        return self.columns.keys() >= {"home", "away"}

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
            reading.limit(len(parts), "header rows")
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
        lines = listed(f"{line:.0f}" for line in above)
        reading.left_out.append(f"what is above the header ({prefix} {lines})")
    return tables
