"""Bytes in, matches out: recognises a file's format by its content."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path

from pitchcast.domain.errors import InputError
from pitchcast.domain.match import clubs_of
from pitchcast.domain.source import Feed, FileLayout
from pitchcast.domain.text import decode
from pitchcast.sources.decoration import undecorated
from pitchcast.sources.providers import international_results as internationals
from pitchcast.sources.reading import MAX_BYTES, FileReading, by_column, check_size
from pitchcast.sources.registry import PROVIDERS
from pitchcast.sources.stages import without_placeholders
from pitchcast.sources.tables import own
from pitchcast.sources.tables.columns import known_columns
from pitchcast.sources.tables.files import OLD_WORKBOOK, WORKBOOK, csv_tables, json_tables, workbook_tables
from pitchcast.sources.tables.shapes import SIDE_COLUMNS
from pitchcast.sources.tables.table import TextTable

SHARE_THE_SHEET = 'Share the sheet with "Anyone with the link".'

_GOALLESS = 6  # so many goalless draws in a row are fillers
_JSON_START = re.compile(r"\{|\[\s*(?:[{\]]|$)")


def read_file(path: Path | str, layout: FileLayout | None = None, content: bytes = b"") -> list[Feed]:
    """Internationals are read with the shoot-outs beside them. `content` saves reading the file again."""
    feeds = read_feeds(content or file_content(Path(path)), str(path), layout)
    if feeds[0].provider != internationals.NAME:
        return feeds
    beside = Path(path).with_name(internationals.SHOOTOUTS_FILE)
    added = read_feeds(file_content(beside), str(beside)) if beside.is_file() else []
    return internationals.with_shootouts(feeds + added)


def file_content(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, str(path))
        with path.open("rb") as file:
            return file.read() if path.is_file() else file.read(MAX_BYTES + 1)  # a pipe states no size
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def read_feeds(content: bytes, origin: str, layout: FileLayout | None = None) -> list[Feed]:
    """Gives one feed for each competition in the content. `origin` names it in messages."""
    check_size(len(content), origin)
    layout = layout or FileLayout()
    reading, known = FileReading(origin, layout), [*known_columns(), *SIDE_COLUMNS] if layout.columns else []
    for name in layout.columns.keys() - known:
        raise InputError(f"{origin}: there is no column {name!r} to name. There are {', '.join(known)}.")
    if not (feeds := _joined(_read_content(content, reading))):
        raise InputError(
            f"{origin}: not results in any known format. Save it as a table with one match in each row, "
            "under a header such as date,home,away,score."
        )
    return [_finished(feed, reading) for feed in feeds]


def _read_content(content: bytes, reading: FileReading) -> list[Feed]:
    if content.startswith((WORKBOOK, OLD_WORKBOOK)):
        return _read_tables(workbook_tables(content, reading), reading)
    if feeds := _first_reading((p.read_bytes for p in PROVIDERS.values()), content, reading):
        return feeds
    text = decode(content, reading.origin)
    start = text.lstrip()[:100]
    if not start:
        raise InputError(f"{reading.origin}: is empty")
    if start.startswith("<"):
        hint = f". {SHARE_THE_SHEET}" if "/spreadsheets/" in reading.origin else ""
        raise InputError(f"{reading.origin}: is a web page (HTML), not results{hint}")
    if _JSON_START.match(start):
        return _read_json(text, reading)
    return (
        _read_tables(csv_tables(text, reading, headed=True), reading)
        or _first_reading((p.read_text for p in PROVIDERS.values()), text, reading)
        or _read_tables(csv_tables(text, reading, headed=False), reading)
    )


def _first_reading(readers: Iterable[Callable[..., list[Feed] | None] | None], *given: object) -> list[Feed]:
    return next((feeds for read in readers if read and (feeds := read(*given))), [])


def _read_json(text: str, reading: FileReading) -> list[Feed]:
    origin = reading.origin
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{origin}, line {error.lineno}: broken or cut-off JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise InputError(f"{origin}: JSON that is nested too deeply or has too long a number") from None
    feeds = _first_reading((p.read_json for p in PROVIDERS.values()), document, reading)
    if feeds := feeds or _read_tables(json_tables(document, reading), reading):
        return feeds
    known = ", ".join(provider.credit.name for provider in PROVIDERS.values() if provider.read_json)
    raise InputError(
        f"{origin}: JSON, but not matches from {known}, nor one list with the keys home, away and score."
    )


def _read_tables(tables: list[TextTable], reading: FileReading) -> list[Feed]:
    readers = [provider.read_table for provider in PROVIDERS.values()]
    read = [(table, _first_reading(readers, table)) for table in tables]
    users = [table for table, feeds in read if not feeds]
    return [feed for _, feeds in read for feed in feeds] + (own.read(users, reading) if users else [])


def _joined(feeds: list[Feed]) -> list[Feed]:
    joined: dict[tuple[str, str], Feed] = {}
    for feed in [feed for feed in feeds if feed.matches] or feeds[:1]:
        key = feed.provider, feed.code
        joined[key] = replace(feed, matches=joined[key].matches + feed.matches) if key in joined else feed
    return list(joined.values())


def _finished(feed: Feed, reading: FileReading) -> Feed:
    reading.limit(len(feed.matches), "matches")
    matches = undecorated(without_placeholders(feed.matches))
    way = f"split it, or name the column that tells its competitions apart with {by_column('league')}"
    reading.limit(len(clubs_of(matches)), "clubs in one competition", way)
    last = sorted((match for match in matches if match.played), key=lambda m: m.day or date.min)[-_GOALLESS:]
    if [match.score for match in last] == [(0, 0)] * _GOALLESS and feed.provider in ("own", "icalendar"):
        reading.warn(feed.code or "at its end", "every result is 0-0. A match to come must have no score")
    undrawn = ["the ties that are not yet drawn"] * (len(matches) < len(feed.matches))
    left_out = tuple(dict.fromkeys([*feed.left_out, *reading.left_out, *undrawn]))
    warnings = tuple(dict.fromkeys((*feed.warnings, *reading.all_warnings())))
    return replace(feed, matches=matches, warnings=warnings, left_out=left_out)
