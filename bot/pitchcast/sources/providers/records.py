"""What the readers of JSON and calendar records share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pitchcast.domain.match import Match
from pitchcast.domain.source import Feed
from pitchcast.sources import values
from pitchcast.sources.reading import FileReading
from pitchcast.sources.stages import is_drawn

Record = dict[str, Any]
T = TypeVar("T")


def is_list_with(key: str, records: object) -> bool:
    """Tells whether this is a list of records that have this key, or an empty list."""
    return isinstance(records, list) and (not records or (isinstance(records[0], dict) and key in records[0]))


def read_each(records: Sequence[Any], read: Callable[[Any], T], reading: FileReading) -> list[T]:
    """A record of the wrong shape is refused by its number."""
    reading.limit(len(records), "matches")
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


def drawn_feeds(
    provider: str, reading: FileReading, coded: Sequence[tuple[str, Match]], *, rolling: bool = False
) -> list[Feed]:
    """Makes feeds of the matches whose clubs are known, and warns of any result that is left out."""
    for day in dict.fromkeys(match.day for _, match in coded if match.score and not is_drawn(match)):
        reading.warn(str(day), "a result does not name both clubs, and is left out")
    return reading.feeds(provider, (pair for pair in coded if is_drawn(pair[1])), rolling=rolling)
