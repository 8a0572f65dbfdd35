"""A table as a picture, with as many of its chances as a phone has room for."""

from collections.abc import Sequence

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.outlook import CUP_WIN, QUALIFIES
from pitchcast.domain.rules import Zone
from pitchcast.report.facts.races import races, tells_clubs_apart
from pitchcast.report.pictures.sheet import Sheet
from pitchcast.report.tables.table import Row, Table

_MOST_ROWS = 26  # a longer table is set in two halves
_MOST_ZONES = 3


def main_chances(forecast: Forecast) -> list[str]:
    """Returns the keys of the columns of chances that matter most. An open zone beats a settled one."""
    headlines = [race.zone for race in races(forecast) if race.headline]

    def rank(zone: Zone) -> tuple[bool, bool, bool, bool, int]:
        is_open = any(0 < row.chances[zone.key] < 1 for row in forecast.season)
        return (
            is_open,
            zone.key == QUALIFIES,
            zone in headlines or zone.key == CUP_WIN,
            not zone.bottom,
            zone.last,
        )

    zones = forecast.followed if forecast.season and tells_clubs_apart(forecast) else []
    chosen = sorted(zones, key=rank, reverse=True)[
        : 1 if QUALIFIES in forecast.zones_by_key and forecast.table[0].group else _MOST_ZONES
    ]
    return [f"p_{zone.key}" for zone in zones if zone in chosen]


def table_picture(sheet: Sheet, table: Table, note: str = "") -> bytes:
    lines: list[Row | str] = []  # each group's name, and then its clubs
    for group, rows in table.groups.items():
        lines += [*[group] * bool(group), *rows]
    halves = [(lines, table)]
    if len(lines) > _MOST_ROWS:
        starts = [at for at, line in enumerate(lines) if at and isinstance(line, str)] or range(len(lines))
        cut = min(reversed(starts), key=lambda at: abs(at - len(lines) / 2))
        halves = [(half, _narrowed(table, half)) for half in (lines[:cut], lines[cut:])]
    return sheet.draw("table", halves=halves, note=note, moved=table.has_moves)


def _narrowed(table: Table, lines: Sequence[Row | str]) -> Table:
    """Keeps the points, and the chance that is most in doubt among these clubs."""

    def doubt(key: str) -> float:
        return sum(
            min(row.cells[key].value, 1 - row.cells[key].value) for row in lines if isinstance(row, Row)
        )

    counts = [column.key for column in table.columns if not column.kind]
    return table.only(*counts[-1:], *sorted(table.chances, key=doubt)[-1:])
