"""What the archive holds, without opening it, and its reports one at a time."""

from datetime import date
from typing import NamedTuple

from pitchcast.domain.rounds import Round
from pitchcast.domain.weeks import Week
from pitchcast.store.database import Database


class ListedRound(NamedTuple):
    competition: str
    season: str
    id: str
    revision: int
    preview_forecast: int


class ListedWeek(NamedTuple):
    monday: date
    revision: int
    competitions: list[str]


def list_rounds(db: Database) -> list[ListedRound]:
    """Lists the rounds of every competition, newest first."""
    rows = db.execute(
        """SELECT competition, season, id,
                  json_extract(document, '$.revision'), json_extract(document, '$.preview_forecast')
           FROM rounds ORDER BY id DESC, competition"""
    )
    return [ListedRound(*row) for row in rows]


def list_weeks(db: Database) -> list[ListedWeek]:
    """Lists the weekly reports, newest first."""
    rows = db.execute(
        """SELECT monday, json_extract(document, '$.revision'),
                  group_concat(json_extract(value, '$.competition'), '/')
           FROM weeks LEFT JOIN json_each(document, '$.parts') GROUP BY monday ORDER BY monday DESC"""
    )
    return [
        ListedWeek(date.fromisoformat(monday), revision, keys.split("/") if keys else [])
        for monday, revision, keys in rows
    ]


def load_round(db: Database, listed: ListedRound) -> Round:
    query = "SELECT document FROM rounds WHERE competition = ? AND id = ?"
    return Round.model_validate_json(db.execute(query, (listed.competition, listed.id)).fetchone()[0])


def load_week(db: Database, listed: ListedWeek) -> Week:
    query = "SELECT document FROM weeks WHERE monday = ?"
    return Week.model_validate_json(db.execute(query, (listed.monday.isoformat(),)).fetchone()[0])
