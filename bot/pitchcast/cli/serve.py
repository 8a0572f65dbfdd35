"""`pitchcast serve`: the long-running service."""

import asyncio
from functools import partial

import click

from pitchcast.cli.main import start_logging
from pitchcast.cli.options import with_config
from pitchcast.config.load import Config
from pitchcast.service.main import run_service
from pitchcast.service.waking import Schedule
from pitchcast.service.worker import Worker


@click.command()
@with_config
@click.option("--host", envvar="PITCHCAST_HOST", help="Listen here, in place of `server.host`.")
@click.option(
    "--port", envvar="PITCHCAST_PORT", type=click.IntRange(0, 65535), help="In place of `server.port`."
)
@click.pass_context
def serve(context: click.Context, config: Config, host: str | None, port: int | None) -> None:
    """Run cycles when they are due, and serve the site, /healthz and /metrics."""
    logging_set_up = partial(start_logging, context.find_root().params["verbose"], timestamps=True)
    logging_set_up()
    server = config.settings.server
    address = (host or server.host, server.port if port is None else port)
    asyncio.run(run_service(config, Schedule(config, Worker(logging_set_up)), address))
