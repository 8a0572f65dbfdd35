"""`run`, `serve` and `status`: one cycle, cycles for ever, and how they have gone."""

import signal
from datetime import datetime
from functools import partial

import click

from pitchcast.cli.main import start_logging
from pitchcast.cli.options import now_option, with_config
from pitchcast.config.load import Config
from pitchcast.cycle import run as cycle
from pitchcast.cycle.admission import for_public_store
from pitchcast.domain.errors import raise_together
from pitchcast.service.status import status_text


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


@click.command()
@with_config
@click.option("--host", envvar="PITCHCAST_HOST", help="Listen here, in place of `server.host`.")
@click.option("--port", envvar="PITCHCAST_PORT", type=click.IntRange(0, 65535), help="For `server.port`.")
@click.pass_context
def serve(context: click.Context, config: Config, host: str | None, port: int | None) -> None:
    """Run cycles when they are due, and serve the site, /healthz and /metrics."""
    from pitchcast.service.main import serve_until_stopped  # the web server would slow every `run`

    logging_set_up = partial(start_logging, context.find_root().params["verbose"], timestamps=True)
    logging_set_up()
    server = config.settings.server
    serve_until_stopped(config, logging_set_up, (host or server.host, server.port if port is None else port))


@click.command()
@with_config
def status(config: Config) -> None:
    """Show the latest forecasts, what is due next, open problems and posts that have not gone out."""
    click.echo(status_text(config))
