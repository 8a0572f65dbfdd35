"""The command line and its log. A command's module is imported only when it runs, for a quick start."""

import io
import logging
import os
import sys
from importlib import import_module

import click

from pitchcast import __version__
from pitchcast.config.secrets import redact
from pitchcast.domain.errors import explained
from pitchcast.processes import collect_garbage_seldom

_COMMANDS = {  # each one's module, and its line in the help
    "demo": ("demo", "Run the whole job on a simulated league."),
    "init": ("init", "Write a starting config.yaml."),
    "run": ("service", "Run one cycle: fetch, refit, check, publish."),
    "serve": ("service", "Run the service."),
    "predict": ("files", "Forecast straight from results files."),
    "ratings": ("files", "Rank clubs and leagues on one scale, from results files."),
    "backtest": ("files", "Score a model on past seasons."),
    "status": ("service", "Show what has happened and what is next."),
    "doctor": ("doctor", "Check the config, CmdStan, the feeds and the chats."),
    "approve": ("posts", "Release a held post, or settle one whose fate is unknown."),
    "note": ("posts", "Put your own words at the top of the next post."),
    "missing": ("results", "Write a CSV of the matches that lack a result."),
    "accept": ("results", "Believe a source's reply that is held."),
    "replay": ("replay", "Recompute a stored Forecast and compare."),
    "backup": ("backups", "Copy the store, also while the service runs."),
    "restore": ("backups", "Put a backup back, without repeating a post."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"pitchcast.cli.{_COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pitchcast")
@click.option("-v", "--verbose", is_flag=True, envvar="PITCHCAST_VERBOSE", help="Log every detail.")
def pitchcast(verbose: bool) -> None:
    """Bayesian football forecasts for Telegram, Discord and a static site."""
    start_logging(verbose)


def main() -> None:
    # The matrices are small, so a pool of threads only costs time, and it competes with the samplers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal's encoding may lack a letter of a club's name
    try:
        pitchcast(prog_name="pitchcast")
    except Exception as caught:
        error = explained(caught)
        click.echo(redact(f"Error: {error}"), err=True)
        sys.exit(error.exit_status)


class _Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


def start_logging(verbose: bool, *, timestamps: bool = False) -> None:
    """Sends progress and logs to standard error, with secrets taken out."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting("%(asctime)s %(levelname)s %(message)s" if timestamps else "%(message)s"))
    logging.basicConfig(level=logging.DEBUG if verbose else logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("pitchcast").setLevel(logging.DEBUG if verbose else logging.INFO)
    # These log whole addresses, and a published spreadsheet's address is itself a key.
    for name in ("httpx", "httpcore"):
        logging.getLogger(name).setLevel(logging.WARNING)
