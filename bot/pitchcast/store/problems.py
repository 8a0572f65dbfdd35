"""Stores what is wrong right now. A problem is kept from when it is first seen until it clears."""

from datetime import datetime
from typing import NamedTuple

from pitchcast.store.database import Database, from_row


class OpenProblem(NamedTuple):
    scope: str
    key: str
    message: str
    since: datetime
    outdates: bool
    told: bool = False


def load_problems(db: Database, scope: str | None = None) -> list[OpenProblem]:
    rows = db.execute("SELECT * FROM problems WHERE scope = ifnull(?, scope) ORDER BY since, key", (scope,))
    return [from_row(OpenProblem, row) for row in rows]


def save_problem(db: Database, problem: OpenProblem) -> None:
    row = (*problem[:3], problem.since.isoformat(), *problem[4:])
    db.execute("INSERT OR REPLACE INTO problems VALUES (?, ?, ?, ?, ?, ?)", row)


def delete_problem(db: Database, problem: OpenProblem) -> None:
    db.execute("DELETE FROM problems WHERE scope = ? AND key = ?", (problem.scope, problem.key))


def is_out_of_date(db: Database, competition: str) -> bool:
    return any(problem.outdates for problem in load_problems(db, competition))
