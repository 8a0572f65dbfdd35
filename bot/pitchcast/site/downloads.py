"""The files that are offered for download beside the Forecast: its JSON Schema, and CSV tables."""

import json

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.report import addresses
from pitchcast.report.tables.exports import downloads, rows_as_csv
from pitchcast.store.competition import StoredCompetition


def schema(settings: Settings) -> str:
    address = addresses.absolute(addresses.SCHEMA, settings.site.base_url)
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | ({"$id": address} if address else {})
    return json.dumps(head | Forecast.model_json_schema(mode="serialization"), indent=2)


def json_file(forecast: Forecast, sealed: bool) -> str:
    """As on the pages, a forecast that the real clock did not seal is reconstructed, also in a rehearsal."""
    return forecast.model_copy(update={"reconstructed": not sealed}).model_dump_json()


def csv_file(stored: StoredCompetition, name: str) -> bytes:
    _, rows = downloads(stored.forecast, stored.history, stored.calls)[name]
    # Without the byte order mark, Excel garbles every accent.
    return rows_as_csv(rows).encode("utf-8-sig")
