"""`pitchcast run`: one cycle."""

import signal
from datetime import datetime

import click

from pitchcast.cli.options import now_option, with_config
from pitchcast.config.load import Config
from pitchcast.cycle import run as cycle
from pitchcast.cycle.admission import for_public_store
from pitchcast.domain.errors import raise_together


@click.command()
@with_config
@now_option
@click.option("--dry-run", is_flag=True, help="Show the posts and pages, and change nothing.")
@click.option("--public-store", is_flag=True, help="Keep prices, chats and keyed feeds out of the store.")
def run(config: Config, now: datetime | None, dry_run: bool, public_store: bool) -> None:
    """Fetch results, refit if anything changed, check the fit, and publish what is due."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Ctrl-C, so that no upload is left running
    if public_store:
        config = for_public_store(config)
    if dry_run:
        site, errors = cycle.dry_run(config, now)
    else:
        site, errors = config.settings.site.dir, cycle.run_cycle(config, now)
    if (site / "index.html").exists():
        click.echo(f"{'Pages of this dry run' if dry_run else 'Site'}: {site / 'index.html'}")
    raise_together(errors)
