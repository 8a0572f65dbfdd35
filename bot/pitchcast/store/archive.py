"""Stores the announced rounds and the weekly reports."""

import json
from datetime import date
from operator import attrgetter
from typing import Any

from pitchcast.domain.match import Match
from pitchcast.domain.record import Record, renamed_nations
from pitchcast.domain.rounds import Round, Week, round_name
from pitchcast.store.database import Database

_STRUCTURE = ("round", "phase", "round_number", "tie", "leg", "legs")


def save_round(db: Database, round_: Round) -> None:
    row = (round_.competition, round_.id, round_.season, round_.model_dump_json())
    db.execute("REPLACE INTO rounds VALUES (?, ?, ?, ?)", row)


def delete_round(db: Database, round_: Round) -> None:
    db.execute("DELETE FROM rounds WHERE competition = ? AND id = ?", (round_.competition, round_.id))


def load_rounds(
    db: Database, competition: str, season: str | None = None, since: date = date.min
) -> list[Round]:
    """Returns the announced rounds of one season or of all, oldest first."""
    condition = "competition = ? AND id >= ? AND season = ifnull(?, season) ORDER BY id"
    return _rounds(db, condition, competition, since.isoformat(), season)


def all_rounds(db: Database) -> list[Round]:
    """Returns the rounds of every competition, newest first."""
    return _rounds(db, "TRUE ORDER BY id DESC, competition")


def latest_round(db: Database, competition: str) -> Round | None:
    return next(iter(_rounds(db, "competition = ? ORDER BY id DESC LIMIT 1", competition)), None)


def _rounds(db: Database, condition: str, *values: object) -> list[Round]:
    rows = db.execute(f"SELECT document FROM rounds WHERE {condition}", values)
    return [Round.model_validate_json(document) for (document,) in rows]


def round_as_json(db: Database, competition: str, round_id: str) -> dict[str, Any] | None:
    query = "SELECT document FROM rounds WHERE competition = ? AND id = ?"
    return next((json.loads(row[0]) for row in db.execute(query, (competition, round_id))), None)


def archived_competitions(db: Database) -> list[str]:
    """Lists the competitions with reports, also those that are no longer configured."""
    return [row[0] for row in db.execute("SELECT DISTINCT competition FROM rounds ORDER BY 1")]


def save_week(db: Database, week: Week) -> None:
    db.execute("REPLACE INTO weeks VALUES (?, ?)", (week.monday.isoformat(), week.model_dump_json()))


def delete_week(db: Database, week: Week) -> None:
    db.execute("DELETE FROM weeks WHERE monday = ?", (week.monday.isoformat(),))


def load_weeks(db: Database, since: date = date.min) -> list[Week]:
    """Returns the weekly reports, oldest first."""
    rows = db.execute("SELECT document FROM weeks WHERE monday >= ? ORDER BY monday", (since.isoformat(),))
    return [Week.model_validate_json(row["document"]) for row in rows]


def reported_mondays(db: Database) -> list[date]:
    return [date.fromisoformat(monday) for (monday,) in db.execute("SELECT monday FROM weeks")]


def follow_record(db: Database, before: Record, after: Record) -> None:
    """Gives archived matches the rounds and legs that the record now has, and nations their new names."""
    key, names = after.competition.key, renamed_nations(after.clubs.values())
    earlier, today = ({match.key: match for match in side.matches} for side in (before, after))

    def follow(match: Match) -> Match:
        recorded = today.get(match.key, match)
        return match.renamed(names)._replace(**{name: getattr(recorded, name) for name in _STRUCTURE})

    place = attrgetter(*_STRUCTURE)
    moved = any(place(earlier[each]) != place(today[each]) for each in earlier.keys() & today.keys())
    if not moved and names.keys().isdisjoint(before.clubs):
        return
    for round_ in load_rounds(db, key):
        if (matches := tuple(map(follow, round_.matches))) != round_.matches:
            update = {"matches": matches, "name": round_name(matches), "revision": round_.revision + 1}
            save_round(db, round_.model_copy(update=update))
    for week in load_weeks(db):
        parts = tuple(
            part.model_copy(update={"results": tuple(map(follow, part.results))})
            if part.competition == key
            else part
            for part in week.parts
        )
        if parts != week.parts:
            save_week(db, week.model_copy(update={"parts": parts, "revision": week.revision + 1}))


def archive_revision(db: Database) -> int:
    """Returns a number that grows whenever a round or a week is added or changed."""
    (revision,) = db.execute(
        """SELECT total(json_extract(document, '$.revision'))
           FROM (SELECT document FROM rounds UNION ALL SELECT document FROM weeks)"""
    ).fetchone()
    return int(revision)
