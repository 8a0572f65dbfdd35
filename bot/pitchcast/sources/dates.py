"""Dates and times as people and spreadsheets write them. A ValueError says what is wrong with the text."""

import re
from collections.abc import Callable, Collection
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache, partial
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from pitchcast.domain.source import DateOrder
from pitchcast.sources.reading import option
from pitchcast.sources.values import full_year, is_nothing, measure, plain, quoted

_ZONES = {
    "Europe/Berlin": "CET CEST MEZ MESZ",
    "Europe/London": "BST UK WET WEST",
    "Europe/Athens": "EET EEST",
    "America/New_York": "ET EST EDT",
    "America/Los_Angeles": "PT PST PDT",
}
_ZONE_NAMES = {name: zone for zone, names in _ZONES.items() for name in names.split()}
ZONE = rf"\b(?:(?:UTC|GMT)(?: ?[+-]\d\d?(?::?\d\d)?)?|{'|'.join(_ZONE_NAMES)})\b"
_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "nb", "sv", "da", "fi", "pl", "tr"]
_WORD = r"[^\W\d_]+"
_WEEKDAY = rf"(?:\(?{_WORD}[.,)]*\s+)?"  # in any language
_AFTER = rf"(?:,?\s*\(\w+\.?\))?(?:(?:T|,?\s+(?:(?:-|{_WORD}\.?)\s+)?)(?P<clock>\d\d?[:.]\d\d.*))?"
# Dates in figures are matched here. dateparser reads 03/31/2024 in a day-first column without a word, and
# takes 170 times as long; dateutil and pandas also make dates of '2-1' and '18:30'.
_YEAR_LAST = re.compile(rf"{_WEEKDAY}(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{{4}}|\d\d)\.?{_AFTER}", re.IGNORECASE)
_YEAR_FIRST = re.compile(
    rf"{_WEEKDAY}(\d{{4}})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d)){_AFTER}", re.IGNORECASE
)
_IN_WORDS = re.compile(rf"(\D*\d\d?\D+(\d{{4}}|\d\d)){_AFTER}", re.IGNORECASE)
_TIME = re.compile(
    r"(?:kl\.? ?)?(\d\d?)(?:[:.h]?(\d\d)(?::\d\d(?:\.\d+)?)?)?\s*(?:([ap])\.?m\.?|uhr|h)?"
    rf"\s*\(?(z|[+-]\d\d(?::?\d\d)?|{ZONE})?\)?(?: \(\d\d:\d\d\))?",
    re.IGNORECASE,
)
_FROM_WORKBOOK = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
_SPREADSHEET_EPOCH = datetime.combine(date(1899, 12, 30), time.min)
_SPREADSHEET_DAYS = range(10_000, 80_000)
_FEWEST_FOR_A_PATTERN = 3
_YEARS = range(1850, 2200)
_HOW_TO_SAY = f"{option(dates='day-first')} or --dates month-first."


DayAndTime = tuple[date | None, time | None]


def reader_of(
    column: Collection[str], declared: DateOrder | None, usual: DateOrder | None
) -> Callable[[str], DayAndTime]:
    """Reads a column's dates in the order that is declared, or else in the one that the column shows."""
    typed = [found for text in column if (found := _YEAR_LAST.fullmatch(text.strip()))]
    converted = [text for text in column if _FROM_WORKBOOK.fullmatch(text)]
    # A spreadsheet set to the other order turns 03/04 into the wrong date, and leaves 13/04 as text.
    swapped = min(len(converted), len(typed)) >= _FEWEST_FOR_A_PATTERN and (
        max(int(text[8:10]) for text in converted) <= 12 < min(max(int(f[1]), int(f[3])) for f in typed)
    )
    if swapped and not declared:
        raise ValueError(
            "the spreadsheet has kept some dates as text, and seems to have swapped day and month in the "
            f"others. To swap them back, say how they were typed: {_HOW_TO_SAY}"
        )
    read = partial(day_and_time, order=declared or _order_shown(typed, usual))
    return partial(_swapped_back, read) if swapped else read


def _swapped_back(read: Callable[[str], DayAndTime], text: str) -> DayAndTime:
    return read(f"{text[:4]}-{text[8:10]}-{text[5:7]}{text[10:]}" if _FROM_WORKBOOK.fullmatch(text) else text)


def _order_shown(typed: list[re.Match[str]], usual: DateOrder | None) -> DateOrder | None:
    short = [found for found in typed if len(found[4]) == 2 and not usual]
    firsts, seconds, thirds = ({int(found[part]) for found in short} for part in (1, 3, 4))
    ends_vary = len(thirds) > len(firsts) and len(thirds) >= _FEWEST_FOR_A_PATTERN
    if ends_vary and max(seconds) <= 12 and max(thirds) <= 31:
        example, way = quoted(min(found[0] for found in short)), option(dates="year-first")
        raise ValueError(f"dates such as {example} seem to start with the year. If they do, use {way}.")
    votes = [(int(found[1]) > 12) - (int(found[3]) > 12) for found in typed]
    if any(votes):
        return "day-first" if sum(votes) >= 0 else "month-first"
    doubtful = [found[0] for found in typed if found[2] != "." and int(found[1]) != int(found[3])]
    if doubtful and not usual:
        raise ValueError(f"{quoted(min(doubtful))} may be day first or month first. Say which: {_HOW_TO_SAY}")
    return usual or "day-first"


def day_and_time(text: str, order: DateOrder | None = None) -> DayAndTime:
    text = plain(text).strip()
    if is_nothing(text):
        return None, None
    if found := _YEAR_LAST.fullmatch(text):
        first, second, last = found.group(1, 3, 4)
        order = order or _order_shown([found], None)
        orders = {"month-first": (last, first, second), "year-first": (first, second, last)}
        known = _checked(text, *orders.get(order or "", (last, second, first)))
    elif found := _YEAR_FIRST.fullmatch(text):
        known = _checked(text, found[1], found[2] or found[4], found[3] or found[5])
    elif (serial := measure(text)) and int(serial) in _SPREADSHEET_DAYS:
        moment = _from_serial(serial)
        return moment.date(), _known(moment.time())
    elif re.fullmatch(r"1\d{9}(?:000)?", text):  # seconds or milliseconds since 1970, as in JSON
        moment = datetime.fromtimestamp(int(text[:10]), UTC)
        return moment.date(), _known(moment.timetz())
    elif (found := _IN_WORDS.fullmatch(text)) and (worded := _in_words(re.sub("[()]", "", found[1]))):
        known = _checked(text, found[2], worded.month, worded.day)
    else:
        raise ValueError(f"{quoted(text)} is not a date; write it like 2024-03-31")
    return known, _known(time_of_day(found["clock"] or ""))


def stamped_time(text: str) -> DayAndTime:
    """Reads a time, and any date in front of it, which in UTC need not be the day of the match."""
    found = _YEAR_FIRST.fullmatch(text.strip())
    if not (found and found["clock"]):
        return None, _known(time_of_day(text)) if text.count(":") == 2 else time_of_day(text)
    clock = time_of_day(found["clock"])
    # A spreadsheet may put a time on its own first day.
    return (day_and_time(text)[0], clock) if clock and clock.tzinfo else (None, _known(clock))


def zone_in(text: str) -> tzinfo | None:
    """Finds the zone that a heading such as `Time (UTC)`, `utcDate` or `Kick-off (Europe/Oslo)` names."""
    if (place := re.search(r"[A-Z]\w+/\w+", text)) and place[0] in available_timezones():
        return ZoneInfo(place[0])
    if offset := re.search(r"(?:utc|gmt|^) ?([+-])(\d\d?):?(\d\d)?\b", text, re.IGNORECASE):
        hours = int(offset[2]) + int(offset[3] or 0) / 60
        return timezone(timedelta(hours=min(hours, 23) * (1 if offset[1] == "+" else -1)))
    if re.search(r"utc|gmt|^z$", text, re.IGNORECASE):
        return UTC
    named = re.search(ZONE, text.upper().replace("_", " "))
    return ZoneInfo(_ZONE_NAMES[named[0]]) if named else None


def time_of_day(text: str) -> time | None:
    if is_nothing(text):
        return None
    text = text.strip()
    if text.startswith(("0.", "0,")) and (fraction := measure(text)):
        return _from_serial(fraction).time()
    try:
        if not (found := _TIME.fullmatch(text)):
            raise ValueError
        hour, minute, half, zone = int(found[1]), found[2] or "00", found[3], found[4] or ""
        if half:
            hour = hour % 12 + (12 if half in "pP" else 0)
        return time(hour, int(minute), tzinfo=zone_in(zone))
    except ValueError:
        raise ValueError(f"{quoted(text)} is not a time; write it like 18:30") from None


def kickoff_at(day: date | None, clock: time | None, zone: tzinfo | None = None) -> datetime | None:
    """The kick-off is in UTC if the time has a zone or is given one, and otherwise naive."""
    if day is None or clock is None:
        return None
    moment = datetime.combine(day, clock, clock.tzinfo or zone)
    return moment.astimezone(UTC) if moment.tzinfo else moment


def utc_time(stamp: str) -> datetime:
    try:
        moment = datetime.fromisoformat(stamp)
    except ValueError:
        raise ValueError(f"{quoted(stamp)} is not a date and time like 2024-03-31T18:00:00Z") from None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _checked(text: str, year: str, month: str | int, day: str | int) -> date:
    try:
        checked = date(full_year(int(year)), int(month), int(day))
        if checked.year not in _YEARS:
            raise ValueError
    except ValueError:
        raise ValueError(f"{quoted(text)} is not a real date; write it like 2024-03-31") from None
    return checked


@cache
def _in_words(text: str) -> datetime | None:
    import dateparser

    settings: Any = {"STRICT_PARSING": True, "DATE_ORDER": "DMY", "PARSERS": ["absolute-time"]}
    found: datetime | None = dateparser.parse(text, languages=_LANGUAGES, settings=settings)
    return found


def _known(clock: time | None) -> time | None:
    """Spreadsheets add midnight to a date that has no time."""
    return None if clock is None or clock.replace(tzinfo=None) == time.min else clock


def _from_serial(days: float) -> datetime:
    return _SPREADSHEET_EPOCH + timedelta(minutes=round(days * 24 * 60))
