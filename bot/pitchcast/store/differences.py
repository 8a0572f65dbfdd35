"""A JSON document as its differences from a similar one. Chances that moved a little take few digits."""

from typing import Any

_SCALE = 1_000_000
_NAMES = ("key", "name", "team", "day")  # what tells the items of a list apart, whatever their order


def difference(new: Any, old: Any) -> Any:
    """Returns the fields of `new` that differ, with each decimal as the millionths that it has moved."""
    if isinstance(new, dict) and isinstance(old, dict):
        changed = (field for field in new if field in _NAMES or field not in old or new[field] != old[field])
        return {field: difference(new[field], old.get(field)) for field in changed}
    if isinstance(new, list) and isinstance(old, list):
        return [difference(*pair) for pair in zip(new, _counterparts(new, old), strict=True)]
    if isinstance(new, float) and isinstance(old, float) and round(new * _SCALE) / _SCALE == new:
        return round(new * _SCALE) - round(old * _SCALE)
    return new


def restored(change: Any, old: Any) -> Any:
    """Undoes `difference`. It is wrong where a field was removed or changed its type, so check it first."""
    if isinstance(change, dict) and isinstance(old, dict):
        return old | {field: restored(value, old.get(field)) for field, value in change.items()}
    if isinstance(change, list) and isinstance(old, list):
        return [restored(*pair) for pair in zip(change, _counterparts(change, old), strict=True)]
    if type(change) is int and isinstance(old, float):
        return (change + round(old * _SCALE)) / _SCALE
    return change


def _counterparts(new: list[Any], old: list[Any]) -> list[Any]:
    name = next((name for name in _NAMES if new and isinstance(new[0], dict) and name in new[0]), None)
    if not name:
        return old[: len(new)] + [None] * (len(new) - len(old))
    by_name = {item.get(name): item for item in old if isinstance(item, dict)}
    return [by_name.get(item.get(name)) for item in new]
