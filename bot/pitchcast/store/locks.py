"""One cycle at a time, and one service, on each data folder. A lock dies with its process."""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from pitchcast.domain.errors import InputError

log = logging.getLogger(__name__)


@contextmanager
def cycle_lock(data_dir: Path) -> Iterator[None]:
    """Waits its turn. Every step of a cycle has a time limit, so the wait has one too."""
    with _open(data_dir / "cycle.lock") as file:
        if not _take(file):
            log.info("Another cycle is running in %s. Waiting for it to end.", data_dir)
            fcntl.lockf(file, fcntl.LOCK_EX)
        yield


@contextmanager
def service_lock(data_dir: Path, advice: str = "") -> Iterator[None]:
    with _open(data_dir / "service.lock") as file:
        if not _take(file):
            raise InputError(f"pitchcast is already serving {data_dir}. {advice}".strip())
        yield


def _open(path: Path) -> TextIO:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("a")


def _take(file: TextIO) -> bool:
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
