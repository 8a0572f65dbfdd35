"""Options that several commands share."""

from functools import partial
from pathlib import Path

import click

from pitchcast.api.arguments import instant
from pitchcast.config.load import load_config

now_option = click.option(
    "--now",
    type=instant,
    metavar="TIME",
    help="Act as if it were this ISO date or time (UTC unless it has an offset).",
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
