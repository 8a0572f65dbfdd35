"""Finds what concerns one club: its names, whether it is the operator's, and how its chances moved."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from pitchcast.config.presets.catalog import load_preset, preset_keys
from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.moment import Moment
from pitchcast.domain.outlook import Movement
from pitchcast.domain.rules import Zone
from pitchcast.domain.text import Spellings, look_up
from pitchcast.report.text.percentages import points_between

_ROWS_SHOWN = 6
_SMALLEST_CAUSE = 0.01


def club_spellings(forecast: Forecast) -> Spellings:
    """Returns each club's name, what the feeds call it, and what its preset knows it as."""
    aliases = load_preset(forecast.competition).aliases if forecast.competition in preset_keys() else {}
    return {
        team.name: (team.name, *team.source_names, *aliases.get(team.name, ())) for team in forecast.teams
    }


def focus_club(forecast: Forecast, settings: Settings) -> str | None:
    """Finds the operator's club without guessing, since it is absent from most competitions."""
    return look_up(settings.focus_club, club_spellings(forecast)) if settings.focus_club else None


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
