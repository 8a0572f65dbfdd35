"""`predict`, `ratings` and `backtest`, which work straight from files, with no config and nothing stored."""

import logging
import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

import pitchcast
from pitchcast.cli.options import now_option
from pitchcast.domain.errors import InputError
from pitchcast.domain.inputs import ALL_SIGNALS, DEFAULT_SEED
from pitchcast.domain.models import MODELS, Kind, is_stan_file, spec_of
from pitchcast.domain.source import DateOrder
from pitchcast.report.tables.exports import FIXTURE_COLUMNS, fixtures, rows_as_csv, safe_csv

if TYPE_CHECKING:
    from pitchcast.api.results import Results

log = logging.getLogger(__name__)

_DIGITS = 6

_files_argument = click.argument("files", metavar="FILE...", nargs=-1, required=True)
_output_option = partial(click.option, type=click.Path(dir_okay=False, writable=True, path_type=Path))
_format_option = partial(
    click.option, "--format", "output", type=click.Choice(["table", "json", "csv"]), default="table"
)
_seasons_option = click.option(
    "--seasons", type=int, metavar="N", help="How many seasons a Stan file is given. Default: 1."
)
_seed_option = click.option(
    "--seed", default=DEFAULT_SEED, show_default=True, help="The same data and seed give the same numbers."
)


def _columns(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in each for each in given):
        raise click.BadParameter("write it like --column home=Host")
    return {name.strip().lower(): heading for name, _, heading in (each.partition("=") for each in given)}


def _values(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    values: dict[str, dict[str, str]] = {}
    for each in given:
        if not (parts := re.fullmatch(r"(.+?):(.*)=(.*)", each)):
            raise click.BadParameter("write it like --value Played:no=scheduled")
        values.setdefault(parts[1], {})[parts[2]] = parts[3]
    return values


def _aliases(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
    aliases: dict[str, list[str]] = {}
    for club, _, spelling in (each.partition("=") for each in given):
        aliases.setdefault(club.strip(), []).extend(filter(None, [spelling.strip()]))
    return aliases


_FILE_OPTIONS = {
    "preset": click.option("--preset", metavar="NAME", help="Use this competition's rules and club names."),
    "competition": click.option(
        "--competition", metavar="NAME", help="The one to pick from files that hold several, or a sheet."
    ),
    "kind": click.option("--kind", type=click.Choice(get_args(Kind)), help="Default: as the files suggest."),
    "columns": click.option(
        "--column",
        "columns",
        multiple=True,
        callback=_columns,
        metavar="NAME=HEADING",
        help="Name a column, as in home=Host or home_goals=HG. May be repeated.",
    ),
    "values": click.option(
        "--value",
        "values",
        multiple=True,
        callback=_values,
        metavar="HEADING:VALUE=MEANING",
        help="Say what a value in a column means, as in Played:no=scheduled. May be repeated.",
    ),
    "ignore": click.option(
        "--ignore", multiple=True, metavar="HEADING", help="A column that does not matter."
    ),
    "aliases": click.option(
        "--alias",
        "aliases",
        multiple=True,
        callback=_aliases,
        metavar="CLUB[=SPELLING]",
        help="Another spelling of a club, or alone a club that is no other. May be repeated.",
    ),
    "dates": click.option("--dates", type=click.Choice(get_args(DateOrder)), help="How to read 03/04/25."),
    "skip_bad_rows": click.option(
        "--skip-bad-rows", is_flag=True, help="Leave out rows that cannot be read."
    ),
}


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that `load_files` takes to a command."""
    for option in reversed(_FILE_OPTIONS.values()):
        command = option(command)
    return command


def load_files(files: Iterable[str], options: dict[str, Any]) -> "Results":
    """Takes the options that are about files out of a command's."""
    taken = {name: options.pop(name) for name in _FILE_OPTIONS}
    model = options.get("model") and options["model"].partition(",")[0]
    kind = spec_of(model).kind if model and (model in MODELS or is_stan_file(model)) else None
    if kind and taken["kind"] not in (None, kind):
        raise InputError(f"The model {model} is for a {kind}. Leave out --model or --kind.")
    results = pitchcast.load(files, kind=taken.pop("kind") or kind, **taken)
    for line in results.summary:
        log.info("%s", line)
    _warn(results.notes)
    return results


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        log.warning("%s", note)


def _check_outputs(inputs: Iterable[str], chart: Path | None, *tables: Path | None) -> None:
    """Refuses a file that cannot be written, before any long work has been done."""
    taken = {Path(path).resolve() for path in inputs}
    for path in filter(None, (*tables, chart)):
        if path.resolve() in taken:
            raise InputError(f"{path} is given twice, and writing to it would destroy the other.")
        if not (path.exists() or (path.parent.is_dir() and os.access(path.parent, os.W_OK))):
            raise InputError(
                f"{path} cannot be written: {path.parent} is not a folder that you can write to."
            )
        taken.add(path.resolve())
    if chart:
        from pitchcast.report.charts.chart import picture_format

        picture_format(chart)


@click.command()
@_files_argument
@click.option(
    "--model",
    metavar="|".join([*MODELS, "FILE.stan"]),
    help="Default: form for a league, joint for a cup, and cup for one season of a cup alone.",
)
@_seasons_option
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
@_seed_option
@_format_option(help="json is the whole Forecast; csv has a row for each match. Default: table.")
@_output_option("--chart", metavar="FILE", help="Save a picture of the chances: .svg or .png.")
def predict(files: tuple[str, ...], output: str, chart: Path | None, **options: Any) -> None:
    """Forecast matches, and the season or the cup, from results files in any supported format.

    A FILE may be a web address, such as a link to a Google Sheet.

    Give any seasons of any competitions. The cup among them is forecast, or else the league, and the rest
    inform it. Where that leaves a choice, --preset makes it.
    """
    _check_outputs(files, chart)
    results = load_files(files, options)
    forecast = pitchcast.forecast(results, **options)
    _warn(forecast.notes)
    if output == "json":
        click.echo(forecast.to_json().encode())
    elif output == "csv":
        click.echo(rows_as_csv(fixtures(forecast.document), FIXTURE_COLUMNS).encode(), nl=False)
    else:
        click.echo(forecast)
    if chart:
        next(iter(forecast.charts.values())).save(chart)


@click.command()
@_files_argument
@now_option
@file_options
@_seed_option
@_format_option(help="csv has a row for each club; json has the leagues and the checks too. Default: table.")
def ratings(files: tuple[str, ...], output: str, **options: Any) -> None:
    """Rank every club in the files on one scale, strongest first.

    Give any seasons of any leagues and cups. Cup matches, promotions and relegations link the leagues.
    """
    ranking = pitchcast.rank(load_files(files, options), **options)
    _warn(ranking.notes)
    if output == "table":
        click.echo(str(ranking))
    else:
        click.echo((ranking.to_csv() if output == "csv" else f"{ranking.to_json()}\n").encode(), nl=False)


@click.command()
@_files_argument
@click.option("--from", "start", required=True, metavar="DATE", help="The first day to score.")
@click.option("--to", "end", required=True, metavar="DATE", help="The last day to score.")
@click.option(
    "--model", metavar="LIST", help="As in `predict`. Several, such as form,mine.stan, are compared."
)
@click.option(
    "--signals",
    default=",".join(ALL_SIGNALS),
    show_default=True,
    metavar="LIST",
    help="What the form model may learn from.",
)
@_seasons_option
@click.option(
    "--against", metavar="FILE", help="Score these forecasts too: date,home,away,p_home,p_draw,p_away."
)
@file_options
@_seed_option
@_output_option("--out", metavar="CSV", help="Write every match's forecast here.")
@_output_option("--summary", metavar="CSV", help="Write the table of scores here.")
@_output_option("--chart", metavar="FILE", help="Write the calibration chart here: .svg or .png.")
@click.option("--jobs", type=int, help="Refits at a time. Default: one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the refits on this Dask cluster.")
@click.option("--resume/--no-resume", default=True, help="Reuse the refits of an earlier, identical run.")
def backtest(
    files: tuple[str, ...], out: Path | None, summary: Path | None, chart: Path | None, **options: Any
) -> None:
    """Score a model on past seasons.

    It is refitted every Tuesday and Friday on the matches before that day, and forecasts those up to the
    next refit. Give a few seasons before --from too, for it to learn from.
    """
    _check_outputs((*files, options["against"] or ""), chart, out, summary)
    results = load_files(files, options)
    done = pitchcast.backtest(results, skip_refused=True, **options)
    click.echo(done)
    if out:
        yardsticks = done.matches.filter(regex="^(base|market)_")
        out.write_text(safe_csv(done.matches.round(dict.fromkeys(yardsticks, _DIGITS))), "utf-8")
    if summary:
        summary.write_text(safe_csv(done.summary.round(_DIGITS)), "utf-8")
    if chart and done.charts:
        done.charts["calibration"].save(chart)
    elif chart:
        log.warning("%s was not written: there are too few matches for a calibration chart.", chart)
    done.raise_refusals()
