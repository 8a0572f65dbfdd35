"""`pitchcast missing`: the matches that lack a result, as a CSV to fill in."""

import logging
from datetime import UTC, datetime

import click

from pitchcast.cli.options import now_option, with_config
from pitchcast.config.load import Config
from pitchcast.cycle.ingest import ingest
from pitchcast.domain.errors import raise_together
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.report.tables.exports import rows_as_csv
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.store.database import open_copy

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
            rows += (
                dict(
                    zip(
                        _COLUMNS,
                        (competition.name, inputs.season, m.round, m.day, m.home, m.away),
                        strict=False,
                    )
                )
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
