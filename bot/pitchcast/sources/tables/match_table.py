"""A table with one match in each row."""

import re
from collections.abc import Callable
from datetime import date, datetime, tzinfo
from typing import Any

from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match, Pair
from pitchcast.domain.source import DateOrder, Source
from pitchcast.sources import dates, values
from pitchcast.sources.stages import mark_playoffs, staged
from pitchcast.sources.tables.prices import read_odds
from pitchcast.sources.tables.results import read_results
from pitchcast.sources.tables.table import TextTable


def read_matches(
    table: TextTable, usual_order: DateOrder | None = None, zone: tzinfo | None = None
) -> list[Match]:
    """Gives one match for each row that the table still has afterwards."""
    table.require("home", "away")
    _leave_out_other_rows(table)
    days, kickoffs = _days_and_kickoffs(table, usual_order, zone)
    columns: dict[str, list[Any]] = {
        "home": table.read(_club, "home"),
        "away": table.read(_club, "away"),
        "day": days,
        "kickoff": kickoffs,
        "season": table.read(values.season, "season", optional=True),
        "neutral": table.read(values.flag, "neutral", optional=True),
        "playoff": table.read(values.flag, "playoff", optional=True),
        "shots": table.read(_statistic, "home_shots", "away_shots"),
        "shots_on_target": table.read(_statistic, "home_shots_on_target", "away_shots_on_target"),
        "xg": table.read(_statistic, "home_xg", "away_xg"),
        "ground": table.read(_ground, "ground", optional=True),
        "odds": read_odds(table),
    }
    rounds = table.read(_staged, "round", "stage", "group", optional=True)
    matches = {
        line: Match(**dict(zip(columns, cells, strict=True)), **result._asdict(), **labels)
        for line, result, labels, *cells in zip(
            table.rows, read_results(table), rounds, *columns.values(), strict=True
        )
    }
    complete = _complete(table, matches)
    return complete if "playoff" in table.columns else mark_playoffs(complete)


def with_extras(table: TextTable, matches: list[Match], wanted: Callable[[str], bool]) -> list[Match]:
    """Adds the cells of the unused columns whose headings are wanted.

    The service keeps only numbers, which a model may use. Text may be private, and it stores matches.
    """
    keeps_text = not isinstance(table.reading.layout, Source)

    def value(cell: str) -> float | str | None:
        if re.fullmatch(r"-?\d{1,12}(?:[.,]\d+)?(?:e-\d+)?", cell):
            return float(cell.replace(",", "."))
        return cell if keeps_text and not values.is_nothing(cell) else None

    kept = {at: name for at, name in table.unused.items() if wanted(name) and not name.isdigit()}
    rows = (((name, value(row[at].strip())) for at, name in kept.items()) for row in table.rows.values())
    return [
        match._replace(extra=tuple((name, cell) for name, cell in row if cell is not None))
        for match, row in zip(matches, rows, strict=True)
    ]


def _leave_out_other_rows(table: TextTable) -> None:
    """Takes out the byes, totals and notes that stand between the matches."""
    homes, aways, days = map(table.cells, ("home", "away", "date"))
    meaning = {cell: values.CELLS.get(values.simplify(cell)) for cell in {*homes, *aways, *days}}
    named = {cell for cell in {*homes, *aways} if cell.strip() and meaning[cell] not in ("bye", "total")}
    playing = {
        club for pairing in zip(homes, aways, strict=True) if named.issuperset(pairing) for club in pairing
    }
    dated, scored, others = any(map(str.strip, days)), scored_lines(table), {}
    for (line, row), home, away, day in zip(table.rows.items(), homes, aways, days, strict=True):
        clubs, is_total = named & {home, away}, "total" in (meaning[home], meaning[away], meaning[day])
        if named >= {home, away} and not is_total:
            continue
        filled = [cell for cell in row[: table.width] if cell.strip()]
        if any(map(values.is_bye, (home, away) if line in scored else filled)):
            unseen = [values.quoted(club) for club in clubs - playing]
            others[line] = f"{unseen[0]} has a bye, and is left out until it is in a match" if unseen else ""
            table.reading.left_out.append("the byes")
        elif len(filled) <= 1 or not clubs or is_total or (dated and not re.search(r"\d", day)):
            others[line] = (
                f"{values.quoted(' '.join(filled))} is not a match, and is left out" if filled else ""
            )
    table.leave_out(others, "no match")


def scored_lines(table: TextTable) -> set[float]:
    cells = table.cells("home_goals" if "home_goals" in table.columns else "score")
    return {line for line, cell in zip(table.rows, cells, strict=True) if re.search(r"\d", cell)}


def _club(text: str) -> str:
    return values.scoreless(values.club(text))


def _ground(text: str) -> str:
    """A column headed `Venue` may only say that the match is at home, or on neutral ground."""
    said = values.is_nothing(text) or values.simplify(text) in ("home", "away", "neutral", "h", "a", "n")
    return "" if said else values.label(text)


def _complete(table: TextTable, matches: dict[float, Match]) -> list[Match]:
    """A fixture may lack its date or a club for now, but a result may not."""
    dated = any(match.day for match in matches.values())
    unsettled = {}
    for line, match in matches.items():
        if not (match.home and match.away and (match.day or not dated)):
            lacks = "date" if match.home and match.away else "away club" if match.home else "home club"
            if match.decided:
                table.refuse(line, f"this result has no {lacks}")
            unsettled[line] = f"this fixture has no {lacks} yet, and is left out"
        elif match.home == match.away:
            table.refuse(line, f"{match.home} cannot play itself")
    unsettled |= dict.fromkeys(table.refused, "")
    table.leave_out(unsettled)
    for line in filter(table.rows.__contains__, table.too_wide):
        beyond = values.quoted(" ".join(table.too_wide[line][table.width :]))
        table.warn(line, f"this row is wider than the header, and {beyond} is left out", "wide")
    return [match for line, match in matches.items() if line not in unsettled]


def _days_and_kickoffs(
    table: TextTable, usual_order: DateOrder | None, zone: tzinfo | None
) -> tuple[list[date | None], list[datetime | None]]:
    try:
        read_day = dates.reader_of(set(table.cells("date")), table.reading.layout.dates, usual_order)
    except ValueError as cause:
        raise InputError(f"{table.reading.origin}: {cause}") from None
    headings = " ".join(
        table.header[table.columns[name]] for name in ("time", "date") if name in table.columns
    )
    zone = dates.zone_in(headings) or zone
    days, times = table.read(read_day, "date"), table.read(dates.stamped_time, "time", optional=True)
    return [day for day, _ in days], [
        dates.kickoff_at(kickoff_day or day, kickoff_time or clock, zone)
        for (day, clock), (kickoff_day, kickoff_time) in zip(days, times, strict=True)
    ]


def _staged(*cells: str) -> dict[str, Any]:
    label, stage, group = ("" if values.is_nothing(cell) else values.label(cell) for cell in cells)
    if not label and values.measure(stage) is not None:
        label, stage = stage, ""
    number = values.measure(label)
    return staged(label or stage if number is None else f"Round {number:g}", stage, group.removesuffix(".0"))


def _statistic(home: str, away: str) -> Pair | None:
    home_value, away_value = values.measure(home), values.measure(away)
    return None if home_value is None or away_value is None else Pair(home_value, away_value)
