"""What the readers of JSON and calendar records share."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from statistics import fmean
from typing import Any, TypeVar

from pitchcast.domain.match import Match, Odds
from pitchcast.domain.source import Feed
from pitchcast.sources import values
from pitchcast.sources.reading import MAX_MATCHES, FileReading, check_count
from pitchcast.sources.tables.prices import sound_prices

Record = dict[str, Any]
T = TypeVar("T")

_CLOSING = timedelta(hours=1)  # before kick-off, when the line-ups are known


def is_list_with(key: str, records: object) -> bool:
    """Tells whether this is a list of records that have this key, or an empty list."""
    return isinstance(records, list) and (not records or (isinstance(records[0], dict) and key in records[0]))


def read_each(records: Sequence[Any], read: Callable[[Any], T], reading: FileReading) -> list[T]:
    """A record of the wrong shape is refused by its number."""
    check_count(len(records), MAX_MATCHES, "matches", reading.origin)
    results = []
    for number, record in enumerate(records, 1):
        try:
            results.append(read(record))
        except KeyError as missing:
            reading.refuse(f"match {number}", f"has no {missing}")
        except (ValueError, OverflowError) as cause:
            reading.refuse(f"match {number}", str(cause))
        except (TypeError, AttributeError, IndexError):
            reading.refuse(f"match {number}", "is not in the provider's format")
    return results


def optional(read: Callable[[], T]) -> T | None:
    """A detail that cannot be read is no reason to lose its match."""
    try:
        return read()
    except (ValueError, TypeError, LookupError, AttributeError):
        return None


def text(record: Record | None, key: str) -> str:
    """Reads a field as text. A field that is null or missing is empty."""
    value = (record or {}).get(key)
    return "" if value is None else values.club(str(value))


def utc_time(stamp: str) -> datetime:
    try:
        moment = datetime.fromisoformat(stamp)
    except ValueError:
        raise ValueError(f"{values.quoted(stamp)} is not a date and time like 2024-03-31T18:00:00Z") from None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def average_odds(
    results: Iterable[Sequence[object]], totals: Iterable[Sequence[object]], ahead: timedelta
) -> Odds | None:
    """Averages the bookmakers' prices on the result and on 2.5 goals, taken `ahead` of kick-off."""
    books, total_books = (list(filter(None, map(sound_prices, sets))) for sets in (results, totals))
    if not books:
        return None
    home, draw, away = (round(fmean(prices), 3) for prices in zip(*books, strict=True))
    over, under = [round(fmean(prices), 3) for prices in zip(*total_books, strict=True)] or (None, None)
    return Odds(home, draw, away, over, under, closing=ahead <= _CLOSING, market_average=len(books) > 1)


def drawn_feeds(
    provider: str, reading: FileReading, coded: Sequence[tuple[str, Match]], *, rolling: bool = False
) -> list[Feed]:
    """Makes feeds of the matches whose clubs are known, and warns of any result that is left out."""
    for day in dict.fromkeys(match.day for _, match in coded if match.score and not is_drawn(match)):
        reading.warn(str(day), "a result does not name both clubs, and is left out")
    return reading.feeds(provider, (pair for pair in coded if is_drawn(pair[1])), rolling=rolling)


def is_drawn(match: Match) -> bool:
    """A tie is no fixture until both its clubs are known. Placeholders often share one name."""
    return bool(match.home and match.away) and match.home != match.away
