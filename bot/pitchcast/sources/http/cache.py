"""The last good copy of each file and a log of requests, in one SQLite file, so a kill cannot tear them."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from pitchcast.sources.http.address import Quota
from pitchcast.sources.http.history import Attempt, Outcome

_ATTEMPTS_KEPT = 60  # for each address: over a week of retries
_UNUSED_SECONDS = 400 * 86_400  # after which an address is forgotten
_MINUTE = 61  # in seconds, and one to spare
_SCHEMA = """
CREATE TABLE IF NOT EXISTS copies (
    name TEXT PRIMARY KEY, digest TEXT, etag TEXT, modified TEXT, body BLOB
);
CREATE TABLE IF NOT EXISTS attempts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, site TEXT, name TEXT, at REAL, real_at REAL,
    outcome TEXT, error TEXT, spent INTEGER, pause REAL
);
CREATE TABLE IF NOT EXISTS quotas (
    site TEXT PRIMARY KEY, at REAL, remaining REAL, size REAL, per_minute INTEGER, short INTEGER
);
"""


class Copy(NamedTuple):
    digest: str = ""  # empty when there is no copy
    etag: str = ""
    modified: str = ""


@dataclass(frozen=True)
class Cache:
    """Attempts are logged by the given clock and the real one, so a pretended time misleads no later run."""

    database: sqlite3.Connection

    def copy(self, name: str) -> Copy:
        query = "SELECT digest, etag, modified FROM copies WHERE name = ?"
        return Copy(*self.database.execute(query, (name,)).fetchone() or ())

    def body(self, name: str) -> bytes:
        row = self.database.execute("SELECT body FROM copies WHERE name = ?", (name,)).fetchone()
        return bytes(row[0]) if row else b""

    def keep(self, name: str, copy: Copy, body: bytes) -> None:
        self.database.execute("REPLACE INTO copies VALUES (?, ?, ?, ?, ?)", (name, *copy, body))
        self.database.execute("DELETE FROM attempts WHERE real_at < ?", (time.time() - _UNUSED_SECONDS,))
        self.database.execute("DELETE FROM copies WHERE name NOT IN (SELECT name FROM attempts)")

    def quota(self, site: str) -> Quota | None:
        row = self.database.execute("SELECT * FROM quotas WHERE site = ?", (site,)).fetchone()
        return Quota(datetime.fromtimestamp(row[1], UTC), *row[2:]) if row else None

    def keep_quota(self, site: str, quota: Quota) -> None:
        row = site, quota.at.timestamp(), *quota[1:]
        self.database.execute("REPLACE INTO quotas VALUES (?, ?, ?, ?, ?, ?)", row)

    def attempts(self, site: str, name: str, *, by_real_clock: bool) -> list[Attempt]:
        rows = self.database.execute(
            "SELECT name, CASE WHEN ? THEN real_at ELSE at END, outcome, error, spent, pause "
            "FROM attempts WHERE site = ? AND (name = ? OR pause) ORDER BY id DESC",
            (by_real_clock, site, name),
        )
        return [
            Attempt(name, datetime.fromtimestamp(at, UTC), Outcome(how), error, spent, timedelta(0, pause))
            for name, at, how, error, spent, pause in rows
        ]

    def seconds_to_wait(self, site: str, per_minute: int, now: datetime, *, by_real_clock: bool) -> float:
        """Works out how long a rate limit holds up the next request. A stand-in goes by the given clock."""
        row = self.database.execute(
            "SELECT real_at FROM attempts WHERE site = ? AND (? OR at > ?) ORDER BY id DESC LIMIT 1 OFFSET ?",
            (site, by_real_clock, now.timestamp() - _MINUTE, per_minute - 1),
        ).fetchone()
        return min(max(float(row[0]) + _MINUTE - time.time(), 0), _MINUTE) if row else 0

    def forget_after(self, site: str, now: datetime, *, by_real_clock: bool) -> None:
        """Attempts in the future were made by a clock that was fast, and would hold back all until then."""
        self.database.execute(
            "DELETE FROM attempts WHERE site = ? AND CASE WHEN ? THEN real_at ELSE at END > ?",
            (site, by_real_clock, now.timestamp()),
        )

    def log(self, site: str, attempt: Attempt, replacing: int | None = None) -> int | None:
        name, at, outcome, error, spent, pause = attempt
        row = replacing, site, name, at.timestamp(), time.time(), outcome, error, spent, pause.total_seconds()
        logged = self.database.execute("REPLACE INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        self.database.execute(
            "DELETE FROM attempts WHERE id IN "
            "(SELECT id FROM attempts WHERE name = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            (name, _ATTEMPTS_KEPT),
        )
        return logged.lastrowid


@contextmanager
def open_cache(folder: Path) -> Iterator[Cache]:
    """Opens the cache for one transaction, which other processes wait for."""
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "downloads.sqlite", timeout=30)) as database, database:
        database.executescript(f"{_SCHEMA} BEGIN IMMEDIATE;")
        yield Cache(database)
