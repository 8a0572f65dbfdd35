"""When a preview falls due, and when the next cycle does."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, time, timedelta

from pitchcast.config.settings import Settings
from pitchcast.domain.match import Match
from pitchcast.domain.record import Record
from pitchcast.domain.rounds import latest_report_day, weekly_report_time

_TIME_TO_POST = timedelta(minutes=30)
_SOONEST_LOOK = timedelta(minutes=20)
_LATEST_LOOK = timedelta(hours=6)
_LONGEST_REST = timedelta(hours=12)
_STOP_LOOKING = timedelta(days=7)
_LONGEST_AWAITED = timedelta(days=22)  # after which a missing result no longer keeps its season open
_RETRY_AFTER_FAILURE = timedelta(hours=1)


def preview_time(starts: datetime, settings: Settings, hours: float) -> datetime:
    """Returns when a preview is due, which is earlier than `hours` ahead if quiet hours would block it."""
    due = starts - timedelta(hours=hours)
    while settings.after_quiet_hours(due + _TIME_TO_POST) >= starts:
        due -= _TIME_TO_POST
    return due


def next_look(matches: Iterable[Match], now: datetime) -> datetime:
    """Returns when to look for results: as a match ends, then ever less often, or else twice a day."""
    looks = [now + _LONGEST_REST]
    for match in matches:
        if match.awaited and (ends := match.ends):
            if ends > now:
                looks.append(ends)
            elif now - ends < _STOP_LOOKING:
                looks.append(now + min(max(now - ends, _SOONEST_LOOK), _LATEST_LOOK))
    return min(looks)


def settled_until(
    results: Record, visible: Sequence[Match], preview: datetime | None, now: datetime, settings: Settings
) -> datetime:
    """Returns until when a competition has nothing to do, unless its record or the config changes."""
    ends = [match.ends for match in visible if match.awaited and match.ends]
    if any(now - _LONGEST_AWAITED < end <= now for end in ends):
        return now
    rulings = (*results.competition.rules.deductions, *results.competition.withdrawals)
    dated = (datetime.combine(each.date, time.min, UTC) for each in rulings)
    return min(at for at in (*ends, *dated, preview, _next_monday(now, settings)) if at and at > now)


def _next_monday(now: datetime, settings: Settings) -> datetime:
    return weekly_report_time(latest_report_day(now, settings.zone) + timedelta(weeks=1), settings.zone)


def next_cycle(
    wanted: Iterable[datetime | None], failed: bool, now: datetime, settings: Settings
) -> datetime:
    retry = now + _RETRY_AFTER_FAILURE if failed else None
    return min(filter(None, (*wanted, retry, now + _LONGEST_REST, _next_monday(now, settings))))
