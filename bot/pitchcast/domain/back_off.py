"""How long to wait after failures in a row."""

from datetime import timedelta

_MOST_DOUBLINGS = 20  # far past any longest wait, and short of an overflow


def back_off(failures: int, first: timedelta, longest: timedelta) -> timedelta:
    """Return `first` after one failure, and twice as long after each further one, up to `longest`."""
    return min(first * (1 << min(failures - 1, _MOST_DOUBLINGS)), longest)
