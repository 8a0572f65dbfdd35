"""`pitchcast predict`: a forecast straight from files, with no config and nothing stored."""

import logging
from pathlib import Path
from typing import Any

import click

import pitchcast
from pitchcast.cli.options import (
    OUTPUT,
    check_outputs,
    file_options,
    load_files,
    now_option,
    seasons_option,
    seed_option,
)
from pitchcast.domain.models import MODELS

log = logging.getLogger(__name__)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--model",
    metavar="|".join([*MODELS, "FILE.stan"]),
    help="Default: form for a league, joint for a cup, and cup for one season of a cup alone.",
)
@seasons_option
@now_option
@click.option(
    "--match",
    "pairings",
    nargs=2,
    multiple=True,
    metavar="HOME AWAY",
    help="Forecast this pairing in place of the fixtures. May be repeated.",
)
@file_options
@click.option(
    "--meetings",
    type=int,
    metavar="N",
    help="How often each pair of a league's clubs meets in a season. Default: as the files suggest.",
)
@seed_option
@click.option(
    "--format",
    "output",
    type=click.Choice(["table", "json", "csv"]),
    default="table",
    show_default=True,
    help="json is the whole Forecast; csv has a row for each match.",
)
@click.option("--chart", type=OUTPUT, metavar="FILE", help="Save a picture of the chances: .svg or .png.")
def predict(files: tuple[str, ...], output: str, chart: Path | None, **options: Any) -> None:
    """Forecast matches, and the season or the cup, from results files in any supported format.

    A FILE may be a web address, such as a link to a Google Sheet.

    Give any seasons of any competitions. The cup among them is forecast, or else the league, and the rest
    inform it. Where that leaves a choice, --preset makes it.
    """
    check_outputs(files, chart)
    results = load_files(files, options)
    forecast = pitchcast.forecast(results, **options)
    for note in forecast.notes:
        log.warning("%s", note)
    if output == "json":
        click.echo(forecast.to_json().encode())
    elif output == "csv":
        from pitchcast.report.tables.exports import FIXTURE_COLUMNS, fixtures, rows_as_csv

        click.echo(rows_as_csv(fixtures(forecast.document), FIXTURE_COLUMNS).encode(), nl=False)
    else:
        click.echo(forecast)
    if chart:
        next(iter(forecast.charts.values())).save(chart)
