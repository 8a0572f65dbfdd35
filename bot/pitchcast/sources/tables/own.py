"""A user's own tables of results, which may be laid out in many ways."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise, takewhile

from pitchcast.domain.errors import InputError
from pitchcast.domain.round_names import ROUND_WORD, read_round
from pitchcast.domain.source import Feed
from pitchcast.sources import values
from pitchcast.sources.dates import day_and_time
from pitchcast.sources.reading import FileReading, listed, option
from pitchcast.sources.tables.columns import LIKE_A_DATE, UNUSED, known_columns
from pitchcast.sources.tables.match_table import read_matches, scored_lines, with_extras
from pitchcast.sources.tables.questions import CAPTION, DOUBTED, SHEET, Listing, ask_what_matters
from pitchcast.sources.tables.table import TextTable

PROVIDER = "own"

_FAR_FROM_ALL = timedelta(days=120)
_MATCHES_FOR_EACH_STRAY = 10
_MOST_WORDS_IN_A_ROUND = 3


def read(tables: Sequence[TextTable], reading: FileReading) -> list[Feed]:
    for at, table in enumerate(tables):
        if at and tables[at - 1].sheet == table.sheet:
            table.title = tables[at - 1].title  # a caption above a repeated header ends that table
        _find_columns(table)
    scored = any(table.has_scores for table in tables)
    entries = [entry for table in tables if _is_usable(table, scored) for entry in _entries(table)]
    ask_what_matters(entries, reading)
    return reading.feeds(PROVIDER, ((entry.code, entry.match) for entry in entries))


def _entries(table: TextTable) -> list[Listing]:
    reading, layout = table.reading, table.reading.layout
    _fill_dates_down(table)
    matches = read_matches(table)
    _warn_of_stray_dates(table, [match.day for match in matches])

    if named := listed(table.unused.values()):
        reading.left_out.append(f"the column{'s' * (', ' in named)} {named}")
    headings, ignored = table.headings, set(map(values.simplify, layout.ignore))
    understood = {at for name, at in table.columns.items() if name not in DOUBTED}
    doubted = [
        at
        for at, heading in enumerate(headings)
        if at not in understood and values.simplify(heading) not in ignored and any(table.at(at))
    ]
    in_use = {name: layout.columns.get(name, headings[at]) for name, at in table.columns.items()}
    sheet = table.sheet if values.simplify(table.sheet) == values.simplify(layout.code or "") else ""
    matches = with_extras(table, matches, lambda heading: values.simplify(heading) not in ignored)
    codes = table.read(_competition, "league", optional=True)
    return [
        Listing(code or sheet, match, {headings[at]: row[at].strip() for at in doubted}, in_use)
        for match, code, row in zip(matches, codes, table.rows.values(), strict=True)
    ]


def _find_columns(table: TextTable) -> None:
    """Adds the columns that captions, the sheet and the user give, and finds dates under any heading."""
    reading, declared = table.reading, table.reading.layout.columns
    if table.is_narrow and (proposal := table.proposal()):
        raise InputError(f"{reading.origin}: the rows are wider than the header. {proposal}.")
    _take_captions(table)
    table.add(SHEET, [table.sheet] * len(table.rows))
    table.apply_layout()
    table.require("home", "away")
    for column, heading in declared.items():
        if column in known_columns() and heading.casefold() != UNUSED and column not in table.columns:
            reading.warnings.append(table.lack_of(column))
    taken = set(table.columns.values()) - {table.columns.get("played")}  # which may head the dates
    for place in range(table.width) if "date" not in (*table.columns, *declared) else ():
        dates = sum(bool(LIKE_A_DATE.search(cell)) for cell in table.at(place))
        if place not in taken and 2 * dates > len(table.rows):
            table.columns = {"date": place} | {n: at for n, at in table.columns.items() if at != place}


def _is_usable(table: TextTable, file_has_scores: bool) -> bool:
    """A table with no scores is a list of fixtures, which is of use only with its dates."""
    reading, dated = table.reading, "date" in table.columns
    if table.has_scores:
        return True
    lack = f"{table.lack_of('score')} Goals in two columns are home_goals and away_goals."
    if table.proposal() and "score" not in reading.layout.columns:
        raise InputError(f"{lack} If it has only fixtures, use {option(columns={'score': UNUSED})}.")
    if not (file_has_scores or dated):
        raise InputError(lack)
    if not file_has_scores:
        reading.warnings.append(f"{lack} Without them, every row is read as a fixture.")
    elif not dated:
        table.warn(min(table.rows, default=1), "this list has neither scores nor dates, and is left out")
    return dated


def _competition(text: str) -> str:
    return "" if values.is_nothing(text) else values.label(text).removesuffix(".0")


def _take_captions(table: TextTable) -> None:
    """A row with one cell speaks of the rows below it. It gives their round or date, or is their caption."""
    said, taken = {CAPTION: table.title, "round": "", "date": ""}, {}
    columns: dict[str, list[str]] = {name: [] for name in said}
    # A remark may hold a date too, so captions give dates only if one comes before the first match.
    opening = takewhile(lambda row: sum(map(bool, row)) == 1, table.rows.values())
    dated_by_captions = "date" not in table.columns and any(_is_date("".join(row)) for row in opening)
    for line, row in table.rows.items():
        if len(filled := list(filter(None, row))) == 1:
            if "round" not in table.columns and _is_round(filled[0]):
                said["round"], taken[line] = filled[0], ""
            elif dated_by_captions and _is_date(filled[0]):
                said["date"], taken[line] = filled[0], ""
            elif not LIKE_A_DATE.search(filled[0]):
                said[CAPTION] = filled[0]
        for name, cells in columns.items():
            cells.append(said[name])
    table.title = said[CAPTION]
    table.add(CAPTION, columns.pop(CAPTION))
    table.columns |= {name: table.add("", cells) for name, cells in columns.items() if said[name]}
    table.leave_out(taken)


def _is_date(caption: str) -> bool:
    try:
        return bool(LIKE_A_DATE.search(caption) and day_and_time(caption, "day-first"))
    except ValueError:
        return False


def _is_round(caption: str) -> bool:
    name, brief = read_round(caption), len(caption.split()) <= _MOST_WORDS_IN_A_ROUND
    numbered = re.match(rf"{ROUND_WORD} ?\d", caption, re.I) or (name.number and not caption.isdigit())
    return bool(name.title or numbered or (brief and (name.clubs or name.play_off or name.group_phase)))


def _fill_dates_down(table: TextTable) -> None:
    place, days = table.columns.get("date"), table.cells("date")
    if place is None or all(days) or not _gives_each_date_once(table):
        return
    captions = [line for line, row in table.rows.items() if row[place] == "".join(row[: table.width])]
    for above, row in pairwise(table.rows.values()):
        row[place] = row[place] or above[place]
    table.leave_out(dict.fromkeys(captions, ""))


def _gives_each_date_once(table: TextTable) -> bool:
    """Tells whether a date holds for the rows below. Results show it best: a fixture may lack one."""
    homes, aways, days = map(table.cells, ("home", "away", "date"))
    if any(day and day == below for day, below in pairwise(days)):
        return False
    matches = {
        line: day for line, day, *clubs in zip(table.rows, days, homes, aways, strict=True) if all(clubs)
    }
    last = max((line for line, day in zip(table.rows, days, strict=True) if day), default=0)
    telling = (matches.keys() & scored_lines(table)) or {line for line in matches if line < last}
    return sum(not matches[line] for line in telling) >= max(2, len(telling) / 3)


def _warn_of_stray_dates(table: TextTable, days: list[date | None]) -> None:
    """A mistyped year would otherwise move a match to a season of its own, unseen."""
    known = sorted(set(filter(None, days)))
    gaps = [timedelta.max, *(later - day for day, later in pairwise(known)), timedelta.max]
    strays = {day for day, around in zip(known, pairwise(gaps), strict=False) if min(around) > _FAR_FROM_ALL}
    lines = {line: day for line, day in zip(table.rows, days, strict=True) if day in strays}
    if len(lines) * _MATCHES_FOR_EACH_STRAY <= len(days):
        for line, day in lines.items():
            table.warn(line, f"{day} is months from every other date; check its year")
