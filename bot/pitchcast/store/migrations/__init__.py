"""These steps lead from an empty file to today's schema. They run in the order of their names.

A name begins with the schema's number. A step is SQL, or a module with `migrate(db)`.
"""

import sqlite3
from importlib import import_module
from pathlib import Path

_STEPS = sorted(Path(__file__).parent.glob("[0-9][0-9][0-9]_*"))
SCHEMA = int(_STEPS[-1].name[:3])


def run_steps(db: sqlite3.Connection, after: int) -> None:
    """Runs the steps that follow a schema's number, inside the caller's transaction."""
    for step in _STEPS:
        if int(step.name[:3]) <= after:
            continue
        if step.suffix == ".py":
            import_module(f"{__name__}.{step.stem}").migrate(db)
        else:
            _run_script(db, step.read_text(encoding="utf-8"))


def _run_script(db: sqlite3.Connection, script: str) -> None:
    """`executescript` would commit first."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
