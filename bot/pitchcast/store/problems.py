"""What is wrong right now. A problem is stored from when it is first seen until it clears."""

from datetime import datetime
from typing import NamedTuple

from pitchcast.store.database import Database


class OpenProblem(NamedTuple):
    scope: str
    key: str
    message: str
    since: datetime
    outdates: bool
    told: bool = False


def load_problems(db: Database, scope: str | None = None) -> list[OpenProblem]:
    rows = db.execute(
        "SELECT * FROM problems WHERE :scope IS NULL OR scope = :scope ORDER BY since, key", {"scope": scope}
    )
    return [
        OpenProblem(scope, key, message, datetime.fromisoformat(since), bool(outdates), bool(told))
        for scope, key, message, since, outdates, told in rows
    ]


def save_problem(db: Database, problem: OpenProblem) -> None:
    row = (*problem[:3], problem.since.isoformat(), *problem[4:])
    db.execute("INSERT OR REPLACE INTO problems VALUES (?, ?, ?, ?, ?, ?)", row)


def delete_problem(db: Database, problem: OpenProblem) -> None:
    db.execute("DELETE FROM problems WHERE scope = ? AND key = ?", (problem.scope, problem.key))


def is_out_of_date(db: Database, competition: str) -> bool:
    return any(problem.outdates for problem in load_problems(db, competition))
