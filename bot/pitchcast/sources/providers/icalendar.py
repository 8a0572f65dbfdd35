"""A league's iCalendar feed. A source of this type gives only fixtures. A file or url gives scores too."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, NamedTuple

from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match, Status
from pitchcast.domain.round_names import ROUND_WORD
from pitchcast.domain.source import Feed, Source
from pitchcast.domain.text import decode
from pitchcast.sources import scores, values
from pitchcast.sources.http.address import Address, Cadence, given_url
from pitchcast.sources.provider import Agenda, Credit, FeedFile, Fetch, Provider
from pitchcast.sources.reading import FileReading
from pitchcast.sources.scores import pairing_in, read_remark
from pitchcast.sources.stages import is_drawn

NAME = "icalendar"

_OPENING = re.compile(rb"\W*BEGIN:VCALENDAR", re.IGNORECASE)
_FOLD = re.compile(rb"\r?\n[ \t]")  # the format lets a line fold in the middle of a character
_LONGEST_MOVE = timedelta(days=90)
_SCORE_ALONE = re.compile(r"\W*1?\d ?[-–:] ?1?\d\W*")
_ENDS = (
    re.compile(r"(?P<rest>.+)(?P<end> [-–—|·] .+|, .+| [(\[][^()\[\]]+[)\]])"),
    re.compile(r"(?P<end>\[.+?\] ?|[^\w\s]+ ?)(?P<rest>.+)"),
    re.compile(r"(?P<end>.+?(?::| [-–—|·]) )(?P<rest>.+)"),
    re.compile(r"(?P<rest>.+?)(?P<end> ?[^\w\s.)\]]+)"),
)
_REMARK = re.compile(r"^\w+: | [(\[]\w+[)\]]$")
_CALLED_OFF = (Status.POSTPONED, Status.CANCELLED)
_ROUND = re.compile(rf"\b{ROUND_WORD} (\d+)", re.IGNORECASE)
_COMPETITION = re.compile(rf"\s*([^\n(]{{1,60}})\({_ROUND.pattern}\)", re.IGNORECASE)


class _Event(NamedTuple):
    match: Match
    code: str
    standing: tuple[bool, int, str]  # of two events for one match, the higher stands


def documents(source: Source, agenda: Agenda, fetch: Fetch) -> Iterator[FeedFile]:
    yield fetch(Address(given_url(source), Cadence(), rolling=True))


def read(content: bytes, reading: FileReading) -> list[Feed] | None:
    if not _OPENING.match(content[:100].replace(b"\0", b"")):
        return None
    from icalendar import Calendar

    origin = reading.origin
    text = decode(_FOLD.sub(b"", content), origin)
    try:
        if "END:VCALENDAR" not in text[-200:].upper():
            raise ValueError("it stops before its end")
        calendars = Calendar.from_ical(
            "\r\n".join(map(str.rstrip, text.strip().splitlines())).encode(), multiple=True
        )
    except ValueError as cause:
        raise InputError(f"{origin}: a broken calendar: {str(cause)[:100]}") from None
    components = [component for calendar in calendars for component in calendar.walk("VEVENT")]
    titles = _without_shared_ends([values.plain(str(each.get("SUMMARY", ""))[:300]) for each in components])
    events = reading.each([*zip(components, titles, strict=True)], partial(_event, reading))
    if components and not events:
        raise InputError(f"{origin}: no event in this calendar has a title like 'Home - Away'")
    codes = Counter(event.code for event in events if event.code)
    usual = max(codes, key=codes.__getitem__, default="")
    coded = ((event.code or usual, event.match) for event in _once_each(events))
    return reading.feeds(NAME, coded, rolling=True)


def _without_shared_ends(titles: list[str]) -> list[str]:
    """A head or a tail that most titles have, as in `A vs B - Harbour League`, is no part of a name."""
    titles = [" ".join(title.split()) for title in titles]
    for end in _ENDS:
        found = {
            title: parts for title in titles if (parts := end.fullmatch(title)) and pairing_in(parts["rest"])
        }
        found = {title: parts for title, parts in found.items() if not _SCORE_ALONE.fullmatch(parts["end"])}
        shapes = Counter(re.sub(r"\d+", "", parts["end"]) for parts in found.values())
        if 2 * max(shapes.values(), default=0) > len(set(filter(pairing_in, titles))):
            titles = [found[title]["rest"] if title in found else title for title in titles]
    return titles


def _event(reading: FileReading, titled: tuple[Any, str]) -> _Event | None:
    event, title = titled
    said = _REMARK.search(title)
    status = read_remark(said[0].strip(": ")).status if said else None
    clubs = pairing_in(_REMARK.sub("", title) if status else title)
    home, away = (values.scoreless(values.club(clubs[side])) if clubs else "" for side in ("home", "away"))
    if not (clubs and is_drawn(Match(home, away)) and "DTSTART" in event):
        reading.warn(f"the event {values.quoted(title)}", "this is not a dated match, and is left out")
        return None
    with_scores = not (isinstance(reading.layout, Source) and reading.layout.type == NAME)
    if clubs["score"] and not with_scores:
        reading.left_out.append("the scores in a calendar's titles")
    start, description = event.decoded("DTSTART"), str(event.get("DESCRIPTION", ""))[:1000]
    kickoff = start if isinstance(start, datetime) else None
    # A calendar cancels the appointment, and the match is nearly always played on another day.
    called_off = str(event.get("STATUS", "")).upper() == "CANCELLED" or status in _CALLED_OFF
    number, competition = _ROUND.search(description), _COMPETITION.match(description)
    match = Match(
        home,
        away,
        kickoff.date() if kickoff else start,
        kickoff.astimezone(UTC) if kickoff and kickoff.tzinfo else kickoff,
        status=Status.POSTPONED if called_off else Status.SCHEDULED,
        round=f"Round {number[1]}" if number else "",
        source_id=str(event.get("UID", "")),
        ground=" ".join(values.plain(str(event.get("LOCATION", ""))).split())[: values.MAX_NAME_LENGTH],
    )
    if clubs["score"] and with_scores and not called_off:
        match = match._replace(**scores.from_notation(clubs["score"])._asdict())
    changed = event.decoded("LAST-MODIFIED", None) or event.decoded("DTSTAMP", "")
    standing = (not called_off, int(event.get("SEQUENCE", 0)), str(changed))
    return _Event(match, values.label(competition[1]) if competition else "", standing)


def _once_each(events: list[_Event]) -> list[_Event]:
    """A moved match may be listed again under a new id. Its round, or else its day, gives it away."""
    standing: dict[tuple[object, ...], _Event] = {}
    for event in events:
        match = event.match
        key: tuple[object, ...] = (event.code, match.home, match.away, match.round or match.day)
        if key in standing and _seasons_apart(match, standing[key].match):
            key = (*key, match.day)
        if key not in standing or _rank(event) > _rank(standing[key]):
            standing[key] = event
    return list(standing.values())


def _seasons_apart(one: Match, other: Match) -> bool:
    """Next season's fixtures can repeat both the pairing and the round."""
    return bool(
        one.day and other.day and one.day.year != other.day.year and abs(one.day - other.day) > _LONGEST_MOVE
    )


def _rank(event: _Event) -> tuple[object, ...]:
    return (*event.standing, event.match.day, str(event.match.kickoff or ""))


PROVIDER = Provider(
    Credit(
        "League calendar",
        "",
        "Fixtures from the league's calendar",
        "Published for calendar programs; the league's own terms apply.",
        "Fixtures only. Rounds not yet scheduled may be missing.",
    ),
    results_rank=50,
    fixtures_rank=10,
    open_terms=True,
    documents=documents,
    read_bytes=read,
)
