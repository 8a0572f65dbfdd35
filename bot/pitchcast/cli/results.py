"""`missing` and `accept`, with which the operator mends the record of results."""

import logging
from datetime import UTC, datetime

import click

from pitchcast.cli.options import now_option, with_config
from pitchcast.config.load import Config
from pitchcast.cycle.ingest import ingest
from pitchcast.domain.errors import raise_together
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.record.wholeness import marked
from pitchcast.report.tables.exports import rows_as_csv
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.store.database import open_copy, open_database, open_to_read
from pitchcast.store.forecasts import latest_entry, load_forecast
from pitchcast.store.results import load_readings, save_readings

log = logging.getLogger(__name__)

_COLUMNS = ("league", "season", "round", "date", "home", "away", "score")


@click.command()
@click.argument("key", required=False)
@with_config
@now_option
def missing(key: str | None, config: Config, now: datetime | None) -> None:
    """Write a CSV of the matches that lack a result, in the competition with this KEY or in all.

    Type in the scores, and any date that is empty. Then list the file under the competition's sources.
    """
    now = now or datetime.now(UTC)
    keys = [each.key for each in config.competitions]
    fetcher, rows = Fetcher(config.downloads, contact=config.settings.contact), list[dict[str, object]]()
    with open_copy(config.database) as db:
        for competition in config.chosen(key):
            ingested = ingest(db, competition, fetcher, now, keys)
            if not ingested.results.matches:
                raise_together(list(ingested.failures.values()))
            for failure in ingested.failures.values():
                log.warning("%s", failure)
            inputs = inputs_at(ingested.results, now)
            lacks = inputs.wholeness
            if inputs.play_offs_overdue and (entry := latest_entry(db, competition.key)):
                lacks = marked(load_forecast(db, entry.id), inputs)  # only a Forecast knows the ties
            shared = {"league": competition.name, "season": inputs.season}
            rows += (
                shared | {"round": m.round, "date": m.day, "home": m.home, "away": m.away}
                for m in lacks.missing
            )
            if lacks.record == "unknown" or lacks.uncovered or lacks.short_clubs or lacks.contradicted:
                log.warning(
                    "%s lacks results that cannot be listed. `pitchcast doctor` says more.", competition.name
                )
    several = len({row["league"] for row in rows}) > 1
    click.echo(rows_as_csv(rows, _COLUMNS[not several :]).encode("utf-8-sig"), nl=False)
    advice = "Fill in the file, and add {type: file, path: FILE} to `sources`, beside the others."
    log.info("%s", f"Results missing: {len(rows)}. {advice}" if rows else "No listed match lacks a result.")


@click.command()
@click.argument("competition", required=False)
@click.option(
    "--source", default="", metavar="TEXT", help="Only the file or address that has this in its name."
)
@with_config
def accept(competition: str | None, source: str, config: Config) -> None:
    """Believe a source's reply that is held, or that ends early, in the COMPETITION with this key.

    It takes effect in the next cycle. Without a COMPETITION, list the replies that wait.
    """
    keys = [each.key for each in config.chosen(competition)]
    lines = []
    with (open_database if competition else open_to_read)(config.existing_database()) as db:
        for key in keys:
            for name, reading in load_readings(db, key).items():
                if reading.standing in ("held", "cut") and source in name:
                    if competition:
                        save_readings(db, key, {name: reading._replace(standing="accepted")})
                    waiting = f"{key}: {reading.refusal or f'{name}: ends early.'}"
                    lines.append(f"The next cycle takes {name} as it stands." if competition else waiting)
    click.echo("\n".join(lines) or "No reply is waiting.")
