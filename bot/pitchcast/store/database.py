"""Opens the SQLite file, brings its schema up to date, and locks its data folder.

The locks allow one cycle at a time, and one service. A lock dies with its process.
"""

import fcntl
import logging
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TextIO, TypeVar, cast

from pydantic import TypeAdapter

from pitchcast.domain.errors import InputError
from pitchcast.store.migrations import SCHEMA, run_steps

Database = sqlite3.Connection
Fields = TypeVar("Fields", bound=tuple[object, ...])
adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)  # each is built when it is first needed
STORE_FAILURES = (InputError, OSError, sqlite3.Error)  # of one that is damaged, full or out of reach

_APPLICATION_ID = 0x50434153  # "PCAS"
log = logging.getLogger(__name__)


@contextmanager
def open_database(path: Path) -> Iterator[Database]:
    """Opens and upgrades the store. Each statement commits by itself, unless it is inside `transaction`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, isolation_level=None, timeout=30)) as db:
        db.row_factory = sqlite3.Row
        with _naming_damage(path):
            _migrate(db, path)
        db.execute("PRAGMA foreign_keys = ON")
        yield db


@contextmanager
def open_copy(path: Path) -> Iterator[Database]:
    """Opens a throwaway copy of the store, or an empty store if there is none."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / path.name
        if path.exists():
            copy_database(path, copy)
        with open_database(copy) as db:
            yield db


def open_to_read(path: Path) -> AbstractContextManager[Database]:
    """A store of an older release is read through a copy, so that the older release can still use it."""
    with _naming_damage(path), closing(sqlite3.connect(path)) as db:
        return open_copy(path) if _schema(db) < SCHEMA else open_database(path)


def from_row(shape: type[Fields], row: Iterable[object]) -> Fields:
    """Reads a row into a named tuple, whose types say which values are dates, flags or enums."""
    return cast(Fields, adapter(shape).validate_python(tuple(row)))


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Commits all of a block or none of it. A transaction that is opened inside another joins it."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def copy_database(source: Path, target: Path) -> None:
    """Makes a consistent copy, also while another process is writing. A damaged file is refused."""
    with (
        _naming_damage(source),
        closing(sqlite3.connect(source)) as db,
        closing(sqlite3.connect(target)) as copy,
    ):
        db.backup(copy)
        (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(" ".join(verdict.split()))


def is_sound_store(path: Path) -> bool:
    """Says whether the file is an undamaged store that this release can open."""
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as db:
        ours = db.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID and _schema(db) <= SCHEMA
        return ours and db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
    return False


def keep_only_results(db: Database) -> None:
    """Makes a throwaway copy of the store forget all that has been forecast and published."""
    forecast = ("calls", "playables", "forecasts", "ratings")
    for table in (*forecast, "rounds", "weeks", "messages", "posts", "shared_posts", "problems"):
        db.execute(f"DELETE FROM {table}")
    db.execute("UPDATE state SET document = json_object('identity', 'copy')")


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} cannot be read ({error}). Restore it from a backup.") from error


def _migrate(db: Database, path: Path) -> None:
    (owner,) = db.execute("PRAGMA application_id").fetchone()
    if owner != _APPLICATION_ID and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise InputError(f"{path} is not a pitchcast database. Choose another data_dir.")
    if _schema(db) > SCHEMA:
        raise InputError(f"{path} was written by a newer pitchcast. Upgrade, or restore a backup.")
    if _schema(db) < SCHEMA:
        db.execute("PRAGMA journal_mode = WAL")
        with transaction(db):
            run_steps(db, after=_schema(db))  # another process may have got there first
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {SCHEMA}")


def _schema(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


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
