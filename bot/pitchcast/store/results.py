"""Stores each document's snapshot, the record that is merged from the snapshots, and its revisions."""

import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any, Literal, NamedTuple

from pitchcast.domain.match import Match
from pitchcast.domain.record import Club, Coverage, Record, Revision
from pitchcast.domain.rules import Deduction
from pitchcast.domain.source import Feed
from pitchcast.domain.text import fingerprint
from pitchcast.store.database import Database, adapter, from_row


class Reading(NamedTuple):
    """A reading notes how a document was when it was last read."""

    source: str
    digest: str
    refusal: str | None = None
    standing: Literal["", "held", "cut", "accepted"] = ""  # the operator may accept one that is held or cut


class Snapshot(NamedTuple):
    """A snapshot has the rows that a source is currently taken to hold."""

    feed: Feed
    states: tuple[tuple[int, str], ...] = ()  # the last few, to know a reply that brings one back


class Summary(NamedTuple):
    """A summary has what the last merge gave besides the matches and the clubs."""

    settings: str = ""  # a hash of what it rested on besides the sources
    learnt: Mapping[str, Any] = {}  # fields of the competition that its feeds told
    disagreements: tuple[str, ...] = ()
    providers: tuple[str, ...] = ()
    stamp: str = ""
    lost: Mapping[str, tuple[str, datetime]] = {}  # results lately taken back, by key: which, and when
    contradicted: Mapping[str, tuple[str, ...]] = {}
    deductions: tuple[Deduction, ...] = ()
    coverage: Coverage = Coverage()


def load_matches(db: Database, competition: str, latest: int = -1) -> list[Match]:
    """Returns the matches of every season, or of so many of the latest, in playing order."""
    query = "SELECT matches FROM seasons WHERE competition = ? ORDER BY season DESC LIMIT ?"
    rows = db.execute(query, (competition, latest)).fetchall()
    return [match for (matches,) in reversed(rows) for match in adapter(list[Match]).validate_json(matches)]


def load_clubs(db: Database, competition: str) -> dict[str, Club]:
    return {club.name: club for _, clubs in ranked_clubs(db, [competition]) for club in clubs}


def ranked_clubs(db: Database, competitions: Collection[str]) -> list[tuple[str, list[Club]]]:
    rows = db.execute("SELECT competition, rank, clubs FROM clubs ORDER BY rank")
    return [
        (rank, adapter(list[Club]).validate_json(clubs)) for key, rank, clubs in rows if key in competitions
    ]


def clubs_above(db: Database, competition: str, among: Collection[str]) -> str:
    """Returns a digest of the leagues' clubs for a cup, so that a resting cup notices when they change."""
    rows = db.execute(
        """SELECT other.competition, other.digest FROM clubs AS other, clubs AS own
           WHERE own.competition = ? AND own.rank >= '1' AND other.rank < '1' ORDER BY other.rank""",
        (competition,),
    )
    return "".join(digest for key, digest in rows if key in among)


def save_record(db: Database, earlier: Record, record: Record, rank: str) -> str:
    """Writes the clubs, and the seasons that have changed. Returns a digest of the whole."""
    key = record.competition.key
    old, new = (
        {season: list(matches) for season, matches in groupby(side.matches, lambda match: match.season)}
        for side in (earlier, record)
    )
    for season in (season for season in old.keys() | new.keys() if old.get(season) != new.get(season)):
        db.execute("DELETE FROM seasons WHERE competition = ? AND season = ?", (key, season))
        if season in new:
            document = adapter(list[Match]).dump_json(new[season])
            db.execute("INSERT INTO seasons VALUES (?, ?, ?)", (key, season, document))
    clubs = adapter(list[Club]).dump_json(list(record.clubs.values())).decode()
    db.execute("REPLACE INTO clubs VALUES (?, ?, ?, ?)", (key, rank, fingerprint(clubs, 8), clubs))
    seasons = db.execute("SELECT matches FROM seasons WHERE competition = ? ORDER BY season", (key,))
    whole = b"".join(matches for (matches,) in seasons).decode()
    return fingerprint(f"{record.competition.model_dump_json()}{clubs}{whole}{record.contradicted or ''}", 8)


def load_readings(db: Database, competition: str) -> dict[str, Reading]:
    query = "SELECT name, source, digest, refusal, standing FROM documents WHERE competition = ?"
    return {name: Reading(*reading) for name, *reading in db.execute(query, (competition,))}


def save_readings(db: Database, competition: str, readings: Mapping[str, Reading]) -> None:
    rows = [(competition, name, *reading) for name, reading in readings.items()]
    db.executemany("REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)", rows)


def load_snapshots(db: Database, competition: str) -> dict[str, Snapshot]:
    rows = db.execute("SELECT document, word FROM words WHERE competition = ?", (competition,))
    return {name: adapter(Snapshot).validate_json(zlib.decompress(snapshot)) for name, snapshot in rows}


def save_snapshots(db: Database, competition: str, snapshots: Mapping[str, Snapshot | None]) -> None:
    """Saves what each document holds. None deletes a document that has moved."""
    for name, snapshot in snapshots.items():
        if snapshot:
            packed = zlib.compress(adapter(Snapshot).dump_json(snapshot), 3)
            db.execute("REPLACE INTO words VALUES (?, ?, ?)", (competition, name, packed))
        else:
            db.execute("DELETE FROM words WHERE competition = ? AND document = ?", (competition, name))
            db.execute("DELETE FROM documents WHERE competition = ? AND name = ?", (competition, name))


def load_summary(db: Database, competition: str) -> Summary:
    row = db.execute("SELECT summary FROM merges WHERE competition = ?", (competition,)).fetchone()
    return adapter(Summary).validate_json(row["summary"]) if row else Summary()


def save_summary(db: Database, competition: str, summary: Summary) -> None:
    db.execute("REPLACE INTO merges VALUES (?, ?)", (competition, adapter(Summary).dump_json(summary)))


def save_revisions(db: Database, competition: str, revisions: Iterable[Revision]) -> None:
    rows = [(competition, *each[:-1], each.seen_at.astimezone(UTC).isoformat()) for each in revisions]
    db.executemany("INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def load_revisions(db: Database, competition: str, limit: int = 10) -> Sequence[Revision]:
    """Returns the latest changes to the record, newest first."""
    rows = db.execute(
        """SELECT season, home, away, field, before, after, seen_at FROM revisions
           WHERE competition = ? ORDER BY id DESC LIMIT ?""",
        (competition, limit),
    )
    return [from_row(Revision, row) for row in rows]
