"""Stores the latest Ratings of each pool."""

import json
import zlib
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from pydantic_core import to_json

from pitchcast.domain.ratings import Ratings
from pitchcast.store.database import Database, from_row, transaction


class Seen(NamedTuple):
    """This is the state of one competition when its pool was rated."""

    stamp: str  # of its record and its config
    known: str  # of what could be known of that at the time
    until: datetime  # when more could be
    providers: tuple[str, ...]


class StoredPool(NamedTuple):
    id: int
    made_at: datetime
    members: dict[str, Seen]

    @property
    def providers(self) -> tuple[str, ...]:
        return tuple(sorted({provider for seen in self.members.values() for provider in seen.providers}))


def load_pools(db: Database, competitions: Collection[str]) -> list[StoredPool]:
    """Returns the pools that hold any of the competitions."""
    rows = db.execute("SELECT id, made_at, members FROM ratings ORDER BY id")
    pools = (from_row(StoredPool, (id_, at, json.loads(members))) for id_, at, members in rows)
    return [pool for pool in pools if not pool.members.keys().isdisjoint(competitions)]


def load_ratings(db: Database, pool: StoredPool) -> Ratings:
    [document] = db.execute("SELECT document FROM ratings WHERE id = ?", (pool.id,)).fetchone()
    return Ratings.model_validate_json(zlib.decompress(document))


def save_ratings(db: Database, members: Mapping[str, Seen], ratings: Ratings, made_at: datetime) -> None:
    seen, document = to_json(dict(members)), zlib.compress(ratings.model_dump_json().encode())
    with transaction(db):
        forget_pools(db, members)
        db.execute("INSERT INTO ratings VALUES (NULL, ?, ?, ?)", (made_at.isoformat(), seen, document))


def forget_pools(db: Database, competitions: Collection[str]) -> None:
    db.executemany("DELETE FROM ratings WHERE id = ?", [(pool.id,) for pool in load_pools(db, competitions)])
