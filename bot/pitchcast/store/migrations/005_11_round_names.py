"""Earlier releases kept a round's name as its source wrote it, and read it anew for every page."""

import sqlite3

from pitchcast.domain.round_names import read_round


def migrate(db: sqlite3.Connection) -> None:
    db.create_function("shown", 1, lambda name: read_round(name or "").shown)
    for table, column, path in (("calls", "fixture", "$.round"), ("rounds", "document", "$.name")):
        db.execute(
            f"UPDATE {table} SET {column} = json_set({column}, ?1, shown(json_extract({column}, ?1)))",
            (path,),
        )
    # Matches now carry their structure, so each competition's record is made again at its next cycle.
    db.execute("UPDATE merges SET summary = json_replace(CAST(summary AS TEXT), '$[0]', '')")
