"""Stores the operator's notes. Each waits until a post takes it, and then stays with that post's report."""

from pitchcast.store.database import Database


def add_note(db: Database, text: str, kind: str, competition: str, post: str | None = None) -> None:
    db.execute("INSERT INTO operator_notes VALUES (NULL, ?, ?, ?, ?)", (text, kind, competition, post))


def notes_of(db: Database, post: str | None) -> list[str]:
    """Returns the notes of the post with this key or, with no key, those that are waiting."""
    return [
        row[0] for row in db.execute("SELECT text FROM operator_notes WHERE post IS ? ORDER BY id", (post,))
    ]


def take_notes(db: Database, post: str, competition: str, *kinds: str) -> None:
    """Gives a post the waiting notes that were written for one of these kinds of post."""
    query = "UPDATE operator_notes SET post = ? WHERE post IS NULL AND competition IN ('', ?) AND kind = ?"
    db.executemany(query, [(post, competition, kind) for kind in kinds])


def clear_notes(db: Database, post: str | None) -> int:
    return db.execute("DELETE FROM operator_notes WHERE post IS ?", (post,)).rowcount
