"""Stores Forecasts, each with the inputs that reproduce it. None is ever changed."""

import bz2
import json
import re
import zlib
from datetime import datetime
from functools import lru_cache
from itertools import groupby

from pydantic_core import from_json, to_json

from pitchcast.domain.errors import GateRefused, InputError
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.moment import Entry as Entry
from pitchcast.domain.moment import Moment
from pitchcast.domain.record import Club, renamed_nations
from pitchcast.store.database import Database, adapter, from_row, transaction
from pitchcast.store.pieces import load_pieces, restored, save_in_pieces

_parsed = lru_cache(maxsize=6)(Forecast.model_validate_json)  # a round's are read several times running
_parsed_inputs = lru_cache(maxsize=4)(Inputs.model_validate_json)
_STRINGS = re.compile(rb'"source_names":\[[^]]*]|"(?:[^"\\]|\\.)*"')  # the sources' spellings are passed over
_ENTRIES = f"SELECT {', '.join(Entry._fields)} FROM forecasts"


def save_forecast(
    db: Database, forecast: Forecast, inputs: Inputs, known: str, made_at: datetime, live: bool
) -> Entry:
    # Everything published is read from this table, so this is the one door that the gate must guard.
    if not forecast.diagnostics.passed:
        raise GateRefused("a Forecast that has not passed the gate cannot be stored.", forecast.name)
    last_fixture = max((match.day for match in inputs.season_matches if match.day), default=None)
    sealed = live and not forecast.reconstructed
    with transaction(db):
        (forecast_id,) = db.execute(
            "INSERT INTO forecasts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?) RETURNING id",
            (
                *(forecast.competition, forecast.season_name, made_at.isoformat()),
                *(sealed, forecast.reconstructed, forecast.provenance.data_hash, known),
                *(day and day.isoformat() for day in (forecast.last_result, last_fixture)),
                save_in_pieces(db, inputs.model_dump_json().encode()),
                zlib.compress(Moment.of(forecast).model_dump_json().encode()),
                bz2.compress(forecast.model_dump_json().encode()),
            ),
        ).fetchone()
        if forecast.playable and not forecast.reconstructed:
            db.execute(
                "INSERT OR REPLACE INTO playables VALUES (?, ?, ?)",
                (forecast.competition, forecast_id, zlib.compress(forecast.playable.encode())),
            )
    return find_entry(db, forecast_id)


def find_entry(db: Database, forecast_id: int) -> Entry:
    if entry := _first(db, "id = ?", forecast_id):
        return entry
    raise InputError(f"There is no stored forecast {forecast_id}. `pitchcast status` lists the latest.")


def first_entry(db: Database, competition: str) -> Entry | None:
    return _first(db, "competition = ? AND reconstructed = 0 ORDER BY id", competition)


def latest_entry(db: Database, competition: str, before: datetime | None = None) -> Entry | None:
    """Finds the last Forecast made live. If none was made `before`, it finds a reconstruction as of then."""
    moment = before.isoformat() if before else "9999"
    live = "competition = ? AND reconstructed = 0 AND made_at < ? ORDER BY id DESC"
    past = "competition = ? AND reconstructed = 1 AND made_at <= ? ORDER BY made_at DESC, id DESC"
    return _first(db, live, competition, moment) or _first(db, past, competition, moment if before else "")


def season_entries(db: Database, competition: str, *seasons: str) -> list[Entry]:
    query = f"{_ENTRIES} WHERE competition = ? AND season IN (SELECT value FROM json_each(?)) ORDER BY id"
    return [from_row(Entry, row) for row in db.execute(query, (competition, json.dumps(seasons)))]


def load_forecast(db: Database, forecast_id: int) -> Forecast:
    """Returns a Forecast without its what-if data, which `load_playable` reads."""
    forecast = _parsed(in_todays_language(db, forecast_id, _document(db, forecast_id)))
    if forecast.kind == "league" and not forecast.season and "standings" not in forecast.model_fields_set:
        from pitchcast.simulate.outlook.whole import table_so_far  # release 0.1.0 did not store it

        return forecast.model_copy(update={"standings": table_so_far(load_inputs(db, forecast_id))})
    return forecast


def load_inputs(db: Database, forecast_id: int) -> Inputs:
    (inputs,) = db.execute("SELECT inputs FROM forecasts WHERE id = ?", (forecast_id,)).fetchone()
    stored = _parsed_inputs(in_todays_language(db, forecast_id, load_pieces(db, inputs)))
    if all(match.phase for match in stored.matches):
        return stored
    from pitchcast.record.structure.stages import structured  # releases up to 0.2.0 stored no structure

    seasons = (list(own) for _, own in groupby(stored.matches, lambda match: match.season))
    matches = tuple(match for own in seasons for match in structured(own, stored.rules, stored.kind))
    return stored.model_copy(update={"matches": matches})


def load_playable(db: Database, forecast_id: int) -> str | None:
    row = db.execute("SELECT document FROM playables WHERE forecast = ?", (forecast_id,)).fetchone()
    return in_todays_language(db, forecast_id, zlib.decompress(row["document"])).decode() if row else None


def load_moment(db: Database, forecast_id: int) -> Moment:
    (moment,) = db.execute("SELECT moment FROM forecasts WHERE id = ?", (forecast_id,)).fetchone()
    return Moment.model_validate_json(in_todays_language(db, forecast_id, zlib.decompress(moment)))


def in_todays_language(db: Database, forecast_id: int, document: bytes) -> bytes:
    """Puts the national teams in a Forecast's JSON under today's names, wherever a whole string is one."""
    query = "SELECT clubs FROM clubs JOIN forecasts USING (competition) WHERE forecasts.id = ?"
    row = db.execute(query, (forecast_id,)).fetchone()
    if not (row and (names := _renamed_nations(row["clubs"]))):
        return document
    return _STRINGS.sub(lambda found: names.get(found[0], found[0]), document)


@lru_cache(maxsize=32)
def _renamed_nations(clubs: str) -> dict[bytes, bytes]:
    names = renamed_nations(adapter(list[Club]).validate_json(clubs))
    return {to_json(old): to_json(new) for old, new in names.items()}


def _document(db: Database, forecast_id: int) -> bytes:
    query = """SELECT own.document, base.document
               FROM forecasts AS own LEFT JOIN forecasts AS base ON base.id = own.base WHERE own.id = ?"""
    return _unpacked(*db.execute(query, (forecast_id,)).fetchone())


@lru_cache(maxsize=64)  # a cycle reads a few Forecasts again and again, for posts, pages and grades
def _unpacked(packed: bytes, base: bytes | None) -> bytes:
    document = bz2.decompress(packed)
    return to_json(restored(from_json(document), from_json(_unpacked(base, None)))) if base else document


def _first(db: Database, condition: str, *values: object) -> Entry | None:
    row = db.execute(f"{_ENTRIES} WHERE {condition} LIMIT 1", values).fetchone()
    return from_row(Entry, row) if row else None
