"""A user's own tables of results, which may be laid out in many ways."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise

from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match
from pitchcast.domain.round_names import ROUND_WORD, read_round
from pitchcast.domain.source import Feed, Source
from pitchcast.sources import values
from pitchcast.sources.reading import FileReading, listed, option
from pitchcast.sources.tables.match_table import read_matches, scored_lines
from pitchcast.sources.tables.questions import CAPTION, DOUBTED, SHEET, Listing, ask_what_matters
from pitchcast.sources.tables.table import UNUSED, TextTable, known_columns

PROVIDER = "own"

_LIKE_A_DATE = re.compile(r"\d[-/.]\d\d?[-/.]\d|\d\W+[^\W\d]{3,}\W+\d|[^\W\d]{3}\W+\d\d?\W+\d{4}")
_LIKE_A_SCORE = re.compile(r"\d ?[-–] ?\d\d?|\d ?: ?\d")
_FAR_FROM_ALL = timedelta(days=120)
_MATCHES_FOR_EACH_STRAY = 10
_MOST_WORDS_IN_A_ROUND = 3


def read(tables: Sequence[TextTable], reading: FileReading) -> list[Feed]:
    entries = [entry for at, table in enumerate(tables) for entry in _entries(table, tables[:at])]
    ask_what_matters(entries, reading)
    return reading.feeds(PROVIDER, ((entry.code, entry.match) for entry in entries))


def _entries(table: TextTable, earlier: Sequence[TextTable]) -> list[Listing]:
    reading, layout = table.reading, table.reading.layout
    if earlier and earlier[-1].sheet == table.sheet:
        table.title = earlier[-1].title  # a caption above a repeated header ends the table before it
    _take_captions(table)
    table.add(SHEET, [table.sheet] * len(table.rows))
    table.apply_layout()
    _check_columns(table)
    _fill_dates_down(table)
    matches = read_matches(table)
    _warn_of_stray_dates(table, [match.day for match in matches])

    headings, used = table.headings, {name: at for name, at in table.columns.items() if name in DOUBTED}
    ignored = {values.simplify(heading) for heading in layout.ignore}
    unused = [at for at in range(len(headings)) if at not in table.columns.values() and any(table.at(at))]
    if named := listed(headings[at] for at in unused if at < table.width):
        reading.left_out.append(f"the column{'s' * (', ' in named)} {named}")
    doubted = [at for at in (*unused, *used.values()) if values.simplify(headings[at]) not in ignored]
    kept = [at for at in unused if at in doubted and at < table.width and not headings[at].isdigit()]
    in_use = {name: layout.columns.get(name, headings[at]) for name, at in table.columns.items()}
    sheet = table.sheet if values.simplify(table.sheet) == values.simplify(layout.code or "") else ""
    return [
        Listing(
            code or sheet,
            with_extra(match, {headings[at]: row[at] for at in kept}, not isinstance(layout, Source)),
            {headings[at]: row[at].strip() for at in doubted},
            in_use,
        )
        for match, code, row in zip(
            matches, table.read(_competition, "league", optional=True), table.rows.values(), strict=True
        )
    ]


def with_extra(match: Match, cells: dict[str, str], keep_text: bool) -> Match:
    """The service keeps only numbers, which a model may use. Text may be private, and it stores matches."""
    extra: list[tuple[str, float | str]] = []
    for heading, cell in cells.items():
        if re.fullmatch(r"-?\d{1,12}(?:[.,]\d+)?(?:e-\d+)?", cell.strip()):
            extra.append((heading, float(cell.replace(",", "."))))
        elif keep_text and not values.is_nothing(cell):
            extra.append((heading, cell.strip()))
    return match._replace(extra=tuple(extra)) if extra else match


def _check_columns(table: TextTable) -> None:
    """Finds dates by their look, whatever their heading, and asks about any other column that is lacking."""
    reading, declared = table.reading, table.reading.layout.columns
    _check_header_fits(table)
    table.require("home", "away")
    for column, heading in declared.items():
        if column in known_columns() and heading.casefold() != UNUSED and column not in table.columns:
            reading.warnings.append(table.lack_of(column))
    taken = set(table.columns.values()) - {table.columns.get("played")}  # which may head the dates
    free = [at for at in range(table.width) if at not in taken]
    for place in free if "date" not in table.columns and "date" not in declared else ():
        if 2 * sum(bool(_LIKE_A_DATE.search(cell)) for cell in table.at(place)) > len(table.rows):
            table.columns = {"date": place} | {n: at for n, at in table.columns.items() if at != place}
    if table.columns.keys().isdisjoint(("home_goals", "away_goals", "score")):
        for place in free if "score" not in declared else ():
            if any(_LIKE_A_SCORE.fullmatch(cell.strip()) for cell in table.at(place)):
                way = option(columns={"score": table.headings[place]})
                raise InputError(
                    f"{reading.origin}: has no score column. If it is column {place + 1}, use {way}."
                )
        lack = f"{table.lack_of('score')} Goals in two columns are home_goals and away_goals."
        if "date" not in table.columns:
            raise InputError(lack)
        reading.warnings.append(f"{lack} Without them, every row is read as a fixture.")


def _check_header_fits(table: TextTable) -> None:
    """A table that is pasted from a web page may have cells with no heading, which push the others along."""
    for row in table.too_wide.values() if 2 * len(table.too_wide) > len(table.rows) else ():
        score = next((at for at, cell in enumerate(row) if _LIKE_A_SCORE.fullmatch(cell.strip())), None)
        unscored = table.columns.keys().isdisjoint(("home_goals", "score"))
        if (
            score
            and score != table.columns.get("score")
            and score < (len(row) - 1 if unscored else table.width)
        ):
            places = {"home": score - 1, "score": score, "away": score + 1}
            places |= next(({"date": at} for at, cell in enumerate(row) if _LIKE_A_DATE.search(cell)), {})
            cells = ", ".join(f"{number} {values.quoted(cell)}" for number, cell in enumerate(row, 1))
            raise InputError(
                f"{table.reading.origin}: the rows are wider than the header, which cannot be used. "
                f"One row has {cells}. Give the columns by number, as in "
                f"{option(columns={name: str(place + 1) for name, place in places.items()})}."
            )


def _competition(text: str) -> str:
    return "" if values.is_nothing(text) else values.label(text).removesuffix(".0")


def _take_captions(table: TextTable) -> None:
    """A row with one cell speaks of the rows below it. It names their round, or is kept as their caption."""
    round_, rounds, captions, taken = "", [], [], {}
    for line, row in table.rows.items():
        if len(filled := list(filter(None, row))) == 1:
            if "round" not in table.columns and _is_round(filled[0]):
                round_, taken[line] = filled[0], ""
            elif not _LIKE_A_DATE.search(filled[0]):
                table.title = filled[0]
        rounds.append(round_)
        captions.append(table.title)
    table.add(CAPTION, captions)
    if taken:
        table.columns["round"] = table.add("", rounds)
        table.leave_out(taken)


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
