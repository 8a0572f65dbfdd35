"""`pitchcast status`: what has happened and what is next."""

import click

from pitchcast.cli.options import with_config
from pitchcast.config.load import Config
from pitchcast.service.status import status_text


@click.command()
@with_config
def status(config: Config) -> None:
    """Show the latest forecasts, what is due next, open problems and posts that have not gone out."""
    if config.database.exists():
        click.echo(status_text(config))
    else:
        click.echo(f"No cycle has run in {config.settings.data_dir} yet. `pitchcast run` starts one.")
