"""Keeps the latest posts of each competition whole, for its share page."""

from datetime import UTC, datetime
from typing import NamedTuple

from pitchcast.config.settings import Settings
from pitchcast.store import outbox
from pitchcast.store.database import Database

_KEPT = 4  # for each competition
_NEWEST_FIRST = "FROM shared_posts WHERE competition = ?1 ORDER BY due_at DESC, rowid DESC"


class SharedPost(NamedTuple):
    key: str
    html: str
    has_picture: bool


def shared_text(db: Database, key: str) -> str | None:
    row = db.execute("SELECT html FROM shared_posts WHERE key = ?", (key,)).fetchone()
    return row["html"] if row else None


def shared_picture(db: Database, key: str) -> bytes:
    return bytes(db.execute("SELECT picture FROM shared_posts WHERE key = ?", (key,)).fetchone()[0] or b"")


def save_shared(
    db: Database, competition: str, key: str, html: str, picture: bytes | None, due_at: datetime
) -> None:
    db.execute(
        """INSERT INTO shared_posts (key, html, picture, competition, due_at) VALUES (?1, ?2, ?3, ?4, ?5)
           ON CONFLICT DO UPDATE SET html = ?2, picture = ?3, competition = ?4""",
        (key, html, picture, competition, due_at.astimezone(UTC).isoformat()),
    )
    older = f"SELECT key {_NEWEST_FIRST} LIMIT -1 OFFSET {_KEPT}"
    db.execute(f"DELETE FROM shared_posts WHERE key IN ({older})", (competition,))


def load_shared(db: Database, competition: str, settings: Settings) -> list[SharedPost]:
    """Returns the posts that anyone may see, newest first."""
    rows = db.execute(f"SELECT key, html, length(picture) > 0 {_NEWEST_FIRST}", (competition,)).fetchall()
    return [SharedPost(*row) for row in rows if not outbox.is_withheld(db, row["key"], settings)]
