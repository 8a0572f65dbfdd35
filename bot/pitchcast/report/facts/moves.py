"""Lists the latest changes in a club's chances, each just as one stored Forecast explained it."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from pitchcast.domain.moment import Moment
from pitchcast.domain.outlook import Movement
from pitchcast.domain.rules import Zone
from pitchcast.report.text.percentages import points_between

_ROWS_SHOWN = 6
_SMALLEST_CAUSE = 0.01


class Move(NamedTuple):
    since: date | None  # the day of `movement.before`; releases before 0.3.0 did not keep it
    until: date  # the day of the last result behind it
    zone: Zone
    movement: Movement
    chance: float

    @property
    def is_visible(self) -> bool:
        """A move shows if it changed the percentage, settled the matter, or had a cause of some size."""
        before, *causes = dict(self.movement).values()
        settled = self.chance in (0, 1) and self.chance != before
        return (
            settled or bool(points_between(before, self.chance)) or max(map(abs, causes)) >= _SMALLEST_CAUSE
        )


def latest_moves(history: Sequence[Moment], club: str, zones: Sequence[Zone]) -> list[Move]:
    """Returns the newest first. Of two Forecasts that cover the same days, the later one counts."""
    by_end = {moment.last_result: moment for moment in history}
    by_start = {moment.moved_since or moment.as_of: moment for moment in by_end.values()}
    moves = [
        Move(moment.moved_since, moment.last_result, zone, state.movement[zone.key], state.zones[zone.key])
        for moment in by_start.values()
        if moment.last_result and (state := moment.clubs.get(club))
        for zone in zones
        if zone.key in state.movement
    ]
    moves = sorted((move for move in moves if move.is_visible), key=lambda move: move.until, reverse=True)
    return [move for move in moves if move.until >= moves[:_ROWS_SHOWN][-1].until]
