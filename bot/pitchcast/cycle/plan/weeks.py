"""The Monday reports: each competition's parts, and the weeks that they make together."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from pitchcast.cycle.plan.timeline import Timeline
from pitchcast.domain.match import Match, Status, rescored
from pitchcast.domain.moment import Entry
from pitchcast.domain.rounds import Week, WeekPart, latest_report_day, weekly_report_time

_WEEK = timedelta(weeks=1)
OPEN_TO_CHANGE = 2 * _WEEK  # before the latest Monday
_LONGEST_CATCH_UP = 104  # weeks


class DuePart(NamedTuple):
    monday: date
    part: WeekPart
    is_news: bool  # a first start later in the week writes the report, but does not post it


def week_parts(
    visible: Sequence[Match],
    stored: Mapping[date, Week | None],
    first: Entry,
    timeline: Timeline,
    zone: ZoneInfo,
    now: datetime,
) -> Iterator[DuePart]:
    """Yields a competition's part of each Monday's report. `stored` has None for one too old to change."""
    latest, since = latest_report_day(now, zone), first.made_at
    monday = max(latest_report_day(since, zone), latest - _LONGEST_CATCH_UP * _WEEK) - _WEEK
    while (monday := monday + _WEEK) <= latest:
        if monday in stored and not stored[monday]:
            continue
        due = weekly_report_time(monday, zone)
        near = [m for m in visible if m.day and monday - _WEEK <= m.day < monday + _WEEK]
        near = [m for m in near if m.when or (m.decided and not m.came_before(since))]
        results = tuple(m.without_statistics() for m in near if m.decided and m.day and m.day < monday)
        ahead = [m for m in near if m.when and m.day and m.day >= monday and m.status is not Status.CANCELLED]
        if not (results or ahead):
            continue
        season, is_news = (results or ahead)[-1].season, since.astimezone(zone).date() <= monday
        week = stored.get(monday)
        parts = {part.competition: part for part in week.parts} if week else {}
        old = parts.get(first.competition)
        if week and not old and due < since and week.made_at < now:  # it was added, or renamed, since
            continue
        entry = timeline.as_of(season, due, urgent=since <= due, kept=old.forecast if old else None)
        earlier, kept = weekly_report_time(monday - _WEEK, zone), old.forecast_before if old else None
        before = timeline.as_of(season, earlier, True, kept) if results and since <= earlier else None
        if entry:
            before = before or timeline.find(season, earlier, kept)
            has_moved = results or (before and before.known != entry.known)  # as by a deduction
            part = WeekPart(
                competition=first.competition,
                forecast=entry.id,
                forecast_before=before.id if before and has_moved else None,
                results=results,
                ahead=old.ahead if old else tuple(match.key for match in ahead),
            )
            yield DuePart(monday, part, is_news)


def changed_weeks(
    due: Collection[DuePart], stored: Iterable[Week], now: datetime
) -> Iterator[tuple[Week, bool]]:
    """Yields each report to store, and whether it is to be posted too."""
    weeks = {week.monday: week for week in stored}
    for monday in sorted({each.monday for each in due}):
        new = {each.part.competition: each.part for each in due if each.monday == monday}
        is_news = any(each.is_news for each in due if each.monday == monday)
        if not (week := weeks.get(monday)):
            yield Week(monday=monday, made_at=now, parts=tuple(new.values())), is_news
            continue
        old = {part.competition: part for part in week.parts}
        if any(_gist(part) != _gist(old.get(key)) for key, part in new.items()):
            corrected = any(rescored(old[key].results, new[key].results) for key in old.keys() & new.keys())
            update = {
                "parts": tuple((old | new).values()),
                "corrected": week.corrected or corrected,
                "revised_at": now,
                "revision": week.revision + 1,
            }
            yield week.model_copy(update=update), is_news


def _gist(part: WeekPart | None) -> object:
    return part and (part.forecast, part.forecast_before, [match.result for match in part.results])
