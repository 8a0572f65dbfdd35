"""`pitchcast note`: the operator's own words, at the top of a post and of its report."""

from datetime import UTC, datetime
from pathlib import Path

import click

from pitchcast.cli.options import config_option, now_option
from pitchcast.config.load import load_config
from pitchcast.publish.notes import write_note
from pitchcast.store.database import open_database


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option(
    "--for", "target", default="", metavar="POST", help="preview, review, week, or a held post's ID."
)
@click.option("--competition", default="", metavar="KEY", help="Only for this one's preview or review.")
@click.option("--clear", is_flag=True, help="Remove the notes that have not gone out.")
@config_option
@now_option
def note(
    words: tuple[str, ...],
    target: str,
    competition: str,
    clear: bool,
    config_path: Path,
    now: datetime | None,
) -> None:
    """Put your own words at the top of the next preview, review or weekly report.

    A post that is held for approval counts as the next. Without TEXT, list the notes that have not gone out.
    """
    config = load_config(config_path)
    keys = [each.key for each in config.competitions]
    if competition and (competition not in keys or target == "week"):
        raise click.UsageError(f"--competition is one of {', '.join(keys)}, and does not go with --for week.")
    if clear and words:
        raise click.UsageError("Give a TEXT or --clear, and not both.")
    with open_database(config.database) as db:
        text = None if clear else " ".join(words).strip()
        click.echo(write_note(db, config.settings, now or datetime.now(UTC), text, target, competition))
