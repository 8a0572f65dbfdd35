"""Options that several commands share."""

import logging
import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

import pitchcast
from pitchcast.api.arguments import instant
from pitchcast.config.load import load_config
from pitchcast.domain.errors import InputError
from pitchcast.domain.inputs import DEFAULT_SEED
from pitchcast.domain.models import MODELS, Kind, is_stan_file, spec_of
from pitchcast.domain.source import DateOrder

if TYPE_CHECKING:
    from pitchcast.api.results import Results

log = logging.getLogger(__name__)

OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)

now_option = click.option(
    "--now",
    type=instant,
    metavar="TIME",
    help="Act as if it were this ISO date or time (UTC unless it has an offset).",
)

seasons_option = click.option(
    "--seasons",
    type=int,
    metavar="N",
    help="How many seasons a Stan file is given. Default: the current one.",
)
seed_option = click.option(
    "--seed",
    default=DEFAULT_SEED,
    show_default=True,
    metavar="N",
    help="The same data and seed give the same numbers.",
)

_config = partial(
    click.option,
    "-c",
    "--config",
    type=click.Path(path_type=Path),
    default="config.yaml",
    envvar="PITCHCAST_CONFIG",
    show_default=True,
    help="The configuration file.",
)
config_option = _config("config_path")
with_config = _config("config", callback=lambda context, option, path: load_config(path))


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
    for note in results.notes:
        log.warning("%s", note)
    return results


def check_outputs(inputs: Iterable[str], chart: Path | None, *tables: Path | None) -> None:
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
