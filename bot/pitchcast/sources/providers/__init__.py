"""One module for each provider. Here are the helpers that their readers of JSON share."""

from collections.abc import Callable
from typing import Any, TypeVar

from pitchcast.sources import values

Record = dict[str, Any]
T = TypeVar("T")


def is_list_with(key: str, records: object) -> bool:
    """Tells whether this is a list of records that have this key, or an empty list."""
    return isinstance(records, list) and (not records or (isinstance(records[0], dict) and key in records[0]))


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
