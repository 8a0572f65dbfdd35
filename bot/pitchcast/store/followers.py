"""Stores who follows which club, and how far each private message has got.

Followers have a small file of their own, which can be rewritten whole to erase a person. Restoring the store
then neither brings anyone back nor repeats a message.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pitchcast.store.database import Database, copy_database, transaction

FILE_NAME = "followers.sqlite"

_SCHEMA = """
BEGIN IMMEDIATE;
-- Numbers are never used again, so a dispatch need only remember the last that it has reached.
CREATE TABLE IF NOT EXISTS followers (
    number INTEGER PRIMARY KEY AUTOINCREMENT, chat INTEGER NOT NULL UNIQUE, language TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS follows (
    follower INTEGER REFERENCES followers ON DELETE CASCADE, club TEXT, PRIMARY KEY (follower, club)
) WITHOUT ROWID;
-- Where each club was last seen, to find it again if it is joined with another.
CREATE TABLE IF NOT EXISTS clubs (id TEXT PRIMARY KEY, competition TEXT NOT NULL, name TEXT NOT NULL);
-- `earliest` is the first time at which it can have gone out.
CREATE TABLE IF NOT EXISTS dispatches (
    key TEXT PRIMARY KEY, earliest REAL NOT NULL, reached INTEGER NOT NULL, last INTEGER NOT NULL
);
-- One row, in Unix time: until when a lost copy of this file may have sent.
CREATE TABLE IF NOT EXISTS sending AS SELECT 0 AS in_doubt_until;
-- The competitions of which `dispatches` has all that was ever sent.
CREATE TABLE IF NOT EXISTS watched (competition TEXT PRIMARY KEY);
-- The scoreline that a dispatch tells, and any other that it told before.
CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, score TEXT NOT NULL, was TEXT NOT NULL DEFAULT '');
-- When the latest Forecast was made, of those that corrections have been taken from.
CREATE TABLE IF NOT EXISTS forecasts (competition TEXT PRIMARY KEY, made_at REAL NOT NULL);
PRAGMA user_version = 3;
COMMIT;
"""


class FollowedClub(NamedTuple):
    id: str
    competition: str
    name: str


class Recipient(NamedTuple):
    number: int
    chat: int
    language: str
    clubs: frozenset[str]  # those of the match that they follow


@contextmanager
def open_followers(data_dir: Path, create: bool = True) -> Iterator["Followers"]:
    """Without `create`, a file that is missing counts as empty and stays missing."""
    file = data_dir / FILE_NAME if create or (data_dir / FILE_NAME).exists() else ":memory:"
    with closing(sqlite3.connect(file, isolation_level=None, timeout=30)) as db:
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
        if db.execute("PRAGMA user_version").fetchone()[0] < 3:
            db.executescript(_SCHEMA)
        yield Followers(db)


def count_followers(data_dir: Path) -> int:
    """Leaves the file as it is, whichever release wrote it."""
    with closing(sqlite3.connect(data_dir / FILE_NAME, timeout=30)) as db:
        return int(db.execute("SELECT count(DISTINCT follower) FROM follows").fetchone()[0])


def copy_followers(data_dir: Path, target: Path) -> None:
    """Makes a backup which, once put back, sends nothing that is due then, since that may have gone out."""
    copy_database(data_dir / FILE_NAME, target)
    with closing(sqlite3.connect(target, isolation_level=None)) as copy:
        copy.execute("DELETE FROM watched")


@dataclass(frozen=True)
class Followers:
    db: Database

    def language_of(self, chat: int) -> str | None:
        row = self.db.execute("SELECT language FROM followers WHERE chat = ?", (chat,)).fetchone()
        return row[0] if row else None

    def set_language(self, chat: int, language: str) -> None:
        query = "INSERT INTO followers VALUES (NULL, ?1, ?2) ON CONFLICT DO UPDATE SET language = ?2"
        self.db.execute(query, (chat, language))

    def clubs_of(self, chat: int) -> dict[str, str]:
        """Returns the names of the clubs that a chat follows, by id."""
        query = """SELECT id, name FROM followers JOIN follows ON follower = number JOIN clubs ON id = club
                   WHERE chat = ? ORDER BY name"""
        return dict(self.db.execute(query, (chat,)))

    def follow(self, chat: int, language: str, club: FollowedClub) -> None:
        with transaction(self.db):
            self.set_language(chat, language)
            self.db.execute("REPLACE INTO clubs VALUES (?, ?, ?)", club)
            self.db.execute(
                "REPLACE INTO follows SELECT number, ? FROM followers WHERE chat = ?", (club.id, chat)
            )

    def unfollow(self, chat: int, club: str) -> None:
        """A follower who drops their last club is forgotten altogether."""
        follower = "SELECT number FROM followers WHERE chat = ?"
        self.db.execute(f"DELETE FROM follows WHERE club = ? AND follower = ({follower})", (club, chat))
        if not self.clubs_of(chat):
            self.forget(chat)

    def forget(self, chat: int) -> None:
        if self.db.execute("DELETE FROM followers WHERE chat = ?", (chat,)).rowcount:
            self.db.execute("VACUUM")  # a page that was once split may still hold a copy of the row

    def clubs(self) -> list[FollowedClub]:
        return [FollowedClub(*row) for row in self.db.execute("SELECT id, competition, name FROM clubs")]

    def move(self, old: str, club: FollowedClub) -> None:
        """Carries a club's followers over to its new name or id."""
        with transaction(self.db):
            self.db.execute("UPDATE OR REPLACE follows SET club = ? WHERE club = ?", (club.id, old))
            self.db.execute("DELETE FROM clubs WHERE id = ?", (old,))
            self.db.execute("REPLACE INTO clubs VALUES (?, ?, ?)", club)

    def begin(self, competition: str, earliest: Mapping[str, datetime]) -> None:
        """Opens each new dispatch, by key, for today's followers.

        At first sight of a competition they are for nobody, since they may have gone out under another key.
        """
        query = "INSERT OR IGNORE INTO dispatches SELECT ?, ?, 0, ifnull(max(number), 0) FROM followers"
        with transaction(self.db):
            if self.db.execute("INSERT OR IGNORE INTO watched VALUES (?)", (competition,)).rowcount:
                query = "REPLACE INTO dispatches VALUES (?, ?, 0, 0)"
            self.db.executemany(query, [(key, time.timestamp()) for key, time in earliest.items()])

    def is_latest(self, competition: str, made_at: datetime) -> bool:
        """Says whether no later Forecast has been seen. One has, if the store was put back from a backup."""
        query = """INSERT INTO forecasts VALUES (?1, ?2)
                   ON CONFLICT DO UPDATE SET made_at = max(made_at, ?2) RETURNING made_at = ?2"""
        return bool(self.db.execute(query, (competition, made_at.timestamp())).fetchall()[0][0])

    def follow_result(self, key: str, score: str) -> str | None:
        """Starts a dispatch again if its scoreline has changed, and returns the one that it corrects.

        That is empty if nobody was told another, and None if there is no such dispatch.
        """
        query = "SELECT reached, score, was FROM dispatches LEFT JOIN results USING (key) WHERE key = ?"
        if not (row := self.db.execute(query, (key,)).fetchone()):
            return None
        reached, told, was = row
        if told != score:
            was = (told if reached else was) or ""
            with transaction(self.db):
                self.db.execute("REPLACE INTO results VALUES (?, ?, ?)", (key, score, was))
                self.db.execute(
                    "UPDATE dispatches SET reached = 0 WHERE key = ? AND ?", (key, told is not None)
                )
        return "" if was == score else str(was)

    def doubt_until(self, restored_at: datetime) -> None:
        """Drops every message that was due by then, since a lost copy of this file may have sent it."""
        self.db.execute("UPDATE sending SET in_doubt_until = ?", (restored_at.timestamp(),))

    def next_recipient(self, key: str, clubs: tuple[str, str]) -> Recipient | None:
        """Returns who is next. With nobody left, the dispatch is closed to later followers too."""
        query = """SELECT iif(earliest > in_doubt_until, reached, last), last
                   FROM dispatches, sending WHERE key = ?"""
        reached, last = self.db.execute(query, (key,)).fetchone()
        row = self.db.execute(
            """SELECT number, chat, language, group_concat(club, char(10))
               FROM followers JOIN follows ON follower = number
               WHERE number > ? AND number <= ? AND club IN (?, ?) GROUP BY number ORDER BY number LIMIT 1""",
            (reached, last, *clubs),
        ).fetchone()
        if not row and reached < last:
            self.db.execute("UPDATE dispatches SET reached = last WHERE key = ?", (key,))
        return Recipient(row[0], row[1], row[2], frozenset(row[3].split("\n"))) if row else None

    def claim(self, key: str, clubs: tuple[str, str]) -> Recipient | None:
        """Returns the next recipient, who from now on counts as told."""
        with transaction(self.db):
            if recipient := self.next_recipient(key, clubs):
                self.db.execute("UPDATE dispatches SET reached = ? WHERE key = ?", (recipient.number, key))
        return recipient
