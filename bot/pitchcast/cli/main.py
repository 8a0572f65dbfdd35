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

COMMANDS = {
    "demo": "Run the whole job on a simulated league.",
    "init": "Write a starting config.yaml.",
    "run": "Run one cycle: fetch, refit, check, publish.",
    "serve": "Run the service.",
    "predict": "Forecast straight from results files.",
    "ratings": "Rank clubs and leagues on one scale, from results files.",
    "backtest": "Score a model on past seasons.",
    "status": "Show what has happened and what is next.",
    "doctor": "Check the config, CmdStan, the feeds and the chats.",
    "approve": "Release a held post, or settle one whose fate is unknown.",
    "note": "Put your own words at the top of the next post.",
    "missing": "Write a CSV of the matches that lack a result.",
    "accept": "Believe a source's reply that is held.",
    "replay": "Recompute a stored Forecast and compare.",
    "backup": "Copy the store, also while the service runs.",
    "restore": "Put a backup back, without repeating a post.",
}
_MODULES = {  # of the commands that do not have one of their own name
    **dict.fromkeys(("predict", "ratings", "backtest"), "files"),
    **dict.fromkeys(("approve", "note"), "posts"),
    **dict.fromkeys(("missing", "accept"), "results"),
    **dict.fromkeys(("backup", "restore"), "backups"),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"pitchcast.cli.{_MODULES.get(cmd_name, cmd_name)}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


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
