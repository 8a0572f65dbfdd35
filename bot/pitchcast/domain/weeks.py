"""Defines the football week: its two halves, its report, and when that falls due."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pitchcast.domain.frozen import Frozen
from pitchcast.domain.match import Match

_WEEKLY_REPORT_AT = time(9)
_DAYS_INTO_HALF = (3, 0, 1, 2, 0, 1, 2)  # from Monday


class WeekPart(Frozen):
    """This is one competition's share of a weekly report."""

    competition: str
    forecast: int
    forecast_before: int | None  # a week earlier, in the same season
    results: tuple[Match, ...]
    ahead: tuple[str, ...]  # keys of the week's fixtures


class Week(Frozen):
    monday: date
    made_at: datetime
    parts: tuple[WeekPart, ...]
    corrected: bool = False
    revised_at: datetime | None = None
    revision: int = 1

    @property
    def post_key(self) -> str:
        return f"week/{self.monday}"


def weekly_report_time(monday: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(monday, _WEEKLY_REPORT_AT, zone).astimezone(UTC)


def latest_report_day(now: datetime, zone: ZoneInfo) -> date:
    """Return the last Monday whose weekly report has fallen due."""
    today = now.astimezone(zone).date()
    monday = today - timedelta(days=today.weekday())
    return monday if weekly_report_time(monday, zone) <= now else monday - timedelta(weeks=1)


def half_week_start(day: date) -> date:
    """Return the last Tuesday or Friday on or before the day. They open the two halves of a football week."""
    return day - timedelta(days=_DAYS_INTO_HALF[day.weekday()])
