"""Tables that do not have a match in each row, rearranged so that they do."""

import re
from itertools import product

from pitchcast.domain.errors import InputError
from pitchcast.domain.text import fold
from pitchcast.sources import values
from pitchcast.sources.reading import MAX_COLUMNS, FileReading, by_column, listed, option
from pitchcast.sources.scores import pairing_in
from pitchcast.sources.tables.columns import find_columns
from pitchcast.sources.tables.table import LINES_ABOVE_HEADER, Rows, TextTable, split_tables

SIDE_COLUMNS = {name: [*map(values.simplify, h)] for name, h in values.vocabulary("side_headings").items()}

_SCORE = re.compile(r"\d\d? ?[-–—:] ?\d\d?(?![\d:-])")
_SEVERAL = re.compile(rf"{_SCORE.pattern}(?:[\s/,;]+{_SCORE.pattern})+")
_SIDES = values.meanings("sides")
_AWAY = {word for word, meaning in (values.CELLS | _SIDES).items() if meaning in ("away", "no")}
_FEWEST_CLUBS, _COLUMNS_SEARCHED = 3, 8


def from_grid(rows: Rows, reading: FileReading, prefix: str) -> list[TextTable]:
    """Reads a grid with a host in each row and a visitor in each column. No club has a score with itself."""
    lines = list(rows)
    for top, left in product(range(min(len(lines), LINES_ABOVE_HEADER)), range(3)):
        first, second = rows[lines[top]], rows[lines[min(top + 1, len(lines) - 1)]]
        has_corner = len(first) != len(second) - 1  # a pasted grid may lack it
        header = first[left + has_corner : MAX_COLUMNS]
        below = (rows[line] + [""] * (left + 1) for line in lines[top + 1 :][: sum(map(bool, header))])
        hosts = [row[left].strip() for row in below if not _SCORE.search(row[left])]
        if len(hosts) < _FEWEST_CLUBS or not all(re.search(r"[^\W\d]", host) for host in hosts):
            continue
        names = {fold(host): host for host in hosts}
        visitors = [names.get(fold(heading), "") for heading in header[: len(hosts)]]
        # Columns that are headed by initials or numbers are in the order of the rows.
        visitors = visitors if all(visitors) else hosts
        cells = {
            (line, host, visitor): cell.strip()
            for line, host in zip(lines[top + 1 :], hosts, strict=False)
            for visitor, cell in zip(visitors, rows[line][left + 1 :], strict=False)
        }
        scored = [host == visitor for (_, host, visitor), cell in cells.items() if _SCORE.match(cell)]
        written = sum(bool(re.search(r"\w\w", cell)) and not _SCORE.match(cell) for cell in cells.values())
        square = len(names) == len(hosts) and all(header[: len(hosts)])
        if square and len(scored) > written / 4 and not any(scored):
            if others := listed(map(str, lines[:top] + lines[top + 1 + len(hosts) :])):
                reading.warn(f"{prefix} {others}", "this is outside the grid, and is left out")
            reading.left_out += (f"the column {heading}" for heading in header[len(hosts) :] if heading)
            return [TextTable(reading, ["home", "away", "score"], _grid_matches(cells, hosts), prefix)]
    return []


def _grid_matches(cells: dict[tuple[float, str, str], str], clubs: list[str]) -> Rows:
    """An empty cell may never be played, so it is a fixture only for a club that has no other match."""
    filled = {key: cell for key, cell in cells.items() if key[1] != key[2] and not values.is_nothing(cell)}
    playing = {club for _, *pairing in filled for club in pairing}
    filled |= {key: "" for key in cells if key[1] != key[2] and not playing.issuperset(key[1:])}
    matches = Rows()
    # The order of play is unknown. Going along the diagonals spreads each club's matches evenly.
    for key in sorted(filled, key=lambda key: (clubs.index(key[2]) - clubs.index(key[1])) % len(clubs)):
        line, host, visitor = key
        for score in _SCORE.findall(filled[key]) if _SEVERAL.fullmatch(filled[key]) else [filled[key]]:
            matches[line + len(matches) / 1e7] = [host, visitor, score]
    return matches


def from_sides(rows: Rows, reading: FileReading, prefix: str) -> list[TextTable]:
    """Reads a table with a row for each side. A row names the opponent, or else the rows come in pairs."""
    for top in list(rows)[:LINES_ABOVE_HEADER]:
        found = find_columns(rows[top][:MAX_COLUMNS], reading.layout, SIDE_COLUMNS)
        if found.keys() >= {"team", "goals_for"}:
            break
    else:
        return []
    table = TextTable(reading, rows[top], {line: row for line, row in rows.items() if line > top}, prefix)
    for place in set(range(table.width)) - set(found.values()):
        if {"home", "away"} <= {_SIDES.get(values.simplify(cell)) for cell in table.at(place)}:
            found["side"] = place
    if not (found.keys() >= {"opponent", "side"} or "team" in reading.layout.columns):
        way = option(columns={"team": table.headings[found["team"]]})
        raise InputError(
            f"{reading.origin}: has one club in each row. If the host's row of each match comes before the "
            f"visitor's, use {way}. Otherwise, add a column of Home and Away."
        )
    table.columns = found | {name: at for name, at in table.columns.items() if at not in found.values()}
    # `2|1|3` is each half's goals, and then their sum.
    goals = [cell.rpartition("|")[2] for cell in table.cells("goals_for")]
    sides = list(
        zip(table.rows, table.cells("team"), goals, table.cells("side"), table.cells("date"), strict=True)
    )
    if "opponent" in found:
        if "goals_against" not in found:
            raise InputError(
                f"{reading.origin}: has a row for each club, which needs its goals and the opponent's in a "
                f"column each. Name them with {by_column('goals_for', 'goals_against')}."
            )
        table.require("date")
        others = list(zip(table.cells("opponent"), table.cells("goals_against"), strict=True))
    else:
        pairs = list(zip(sides[::2], [*sides[1::2], (0, "", "", "", "")], strict=False))
        for (line, *_, day), (_, other, _, _, other_day) in pairs:
            if other_day not in ("", day) or not other:
                raise InputError(f"{reading.origin}, {prefix} {line}: the other side's row is not below it")
        sides, others = sides[::2], [second[1:3] for _, second in pairs]
    kept = [place for place in range(table.width) if place not in found.values()]
    matches, seen = Rows(), set()
    for (line, club, scored, side, day), (opponent, conceded) in zip(sides, others, strict=True):
        visiting = values.simplify(side) in _AWAY
        match = [opponent, club, conceded, scored] if visiting else [club, opponent, scored, conceded]
        if (key := (day or line, *sorted([(club, scored), (opponent, conceded)]))) not in seen:
            seen.add(key)
            matches[line] = match + [table.rows[line][place] for place in kept]
    header = ["home team", "away team", "home goals", "away goals", *(table.header[at] for at in kept)]
    return [TextTable(reading, header, matches, prefix)]


def from_titles(rows: Rows, reading: FileReading, prefix: str) -> list[TextTable]:
    """Reads a table or a plain list that has both clubs in one cell, as in `Ash v Bor` or `Ash 2-1 Bor`."""
    for at in range(_COLUMNS_SEARCHED):
        cells = {line: row[at].strip()[:250] for line, row in rows.items() if row[at:]}
        titles = {line: title for line, cell in cells.items() if (title := pairing_in(cell))}
        hosts, visitors = ({title[side] for title in titles.values()} for side in ("home", "away"))
        if 3 * len(titles) > len(rows) and 2 * len(hosts & visitors) >= len(hosts):
            break
    else:
        return []
    parts = ["home", "away", *["score"] * any(title["score"] for title in titles.values())]
    top = max((line for line in cells if line < min(titles) and sum(map(bool, rows[line])) > 1), default=0)
    divided = Rows()
    for line, row in (rows if top else {0: [""] * len(rows[min(titles)])} | rows).items():
        if line in titles:
            new = [titles[line][part] or "" for part in parts]
        else:
            new = parts if line == top else [cells.get(line, ""), *[""] * len(parts[1:])]
        divided[line] = [*row[:at], *new, *row[at + 1 :]]
    return split_tables(divided, reading, prefix)
