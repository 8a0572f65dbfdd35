"""Packs long documents that mostly repeat earlier ones.

A Forecast's inputs are cut into pieces, each of which is stored once. Release 0.2.0 also stored most
Forecasts as their differences from a similar one, and those can still be read.
"""

import json
import zlib
from hashlib import blake2s
from sqlite3 import Connection
from typing import Any

_BETWEEN_MATCHES = b"],["
_MATCHES_TO_A_PIECE = 128  # on average
_SCALE = 1_000_000
_NAMES = ("key", "name", "team", "day")  # what tells the items of a list apart, whatever their order


def save_in_pieces(db: Connection, document: bytes) -> str:
    """Returns what `load_pieces` takes. Content decides where to cut, so a change moves no other cut."""
    pieces: list[list[bytes]] = [[]]
    for row in document.split(_BETWEEN_MATCHES):
        if zlib.crc32(row) % _MATCHES_TO_A_PIECE == 0 and pieces[-1]:
            pieces.append([])
        pieces[-1].append(row)
    return json.dumps([_save(db, _BETWEEN_MATCHES.join(rows)) for rows in pieces])


def load_pieces(db: Connection, ids: str) -> bytes:
    query = "SELECT content FROM json_each(?) JOIN pieces ON pieces.id = value ORDER BY key"
    return _BETWEEN_MATCHES.join(zlib.decompress(content) for (content,) in db.execute(query, (ids,)))


def _save(db: Connection, piece: bytes) -> int:
    digest = blake2s(piece, digest_size=16).digest()
    found = db.execute("SELECT id FROM pieces WHERE digest = ?", (digest,)).fetchone()
    insert = "INSERT INTO pieces VALUES (NULL, ?, ?) RETURNING id"
    return int((found or db.execute(insert, (digest, zlib.compress(piece))).fetchone())[0])


def restored(change: Any, old: Any) -> Any:
    """Applies stored differences: the fields that changed, with each decimal as the millionths it moved."""
    if isinstance(change, dict) and isinstance(old, dict):
        return old | {field: restored(value, old.get(field)) for field, value in change.items()}
    if isinstance(change, list) and isinstance(old, list):
        return [restored(*pair) for pair in zip(change, _counterparts(change, old), strict=True)]
    if type(change) is int and isinstance(old, float):
        return (change + round(old * _SCALE)) / _SCALE
    return change


def _counterparts(new: list[Any], old: list[Any]) -> list[Any]:
    name = next((name for name in _NAMES if new and isinstance(new[0], dict) and name in new[0]), None)
    if not name:
        return old[: len(new)] + [None] * (len(new) - len(old))
    by_name = {item.get(name): item for item in old if isinstance(item, dict)}
    return [by_name.get(item.get(name)) for item in new]
