"""`approve` and `note`, with which the operator has a say in what is posted."""

from datetime import UTC, datetime

import click

from pitchcast.cli.options import now_option, with_config
from pitchcast.config.load import Config
from pitchcast.domain.errors import InputError
from pitchcast.publish.approval import Decision, decide, open_posts
from pitchcast.publish.notes import write_note
from pitchcast.publish.printing import as_printed
from pitchcast.store import outbox
from pitchcast.store.database import open_database, open_to_read


@click.command()
@click.argument("post", type=click.IntRange(1, 2**62), required=False, metavar="[ID]")
@click.option("--sent", is_flag=True, help="It is in the channel: record that, and send nothing.")
@click.option("--link", metavar="URL", help="As --sent, and here it is, so that a correction can edit it.")
@click.option("--resend", is_flag=True, help="It is not in the channel: send it.")
@click.option("--drop", is_flag=True, help="Never send it.")
@click.option("--show", is_flag=True, help="Print it, and change nothing.")
@with_config
@now_option
def approve(post: int | None, link: str | None, config: Config, now: datetime | None, **flags: bool) -> None:
    """Release a held post, or settle one whose fate is unknown. Without an ID, list the open posts.

    A released post is sent by the running service, or else by the next `pitchcast run`.
    """
    flags["sent"] |= link is not None
    chosen = [name for name, given in flags.items() if given]
    if len(chosen) > 1:
        raise click.UsageError("Give only one of --sent, --resend, --drop and --show.")
    if chosen and post is None:
        raise click.UsageError(f"--{chosen[0]} needs a post's ID. `pitchcast approve` lists them.")
    database = config.existing_database()
    now = now or datetime.now(UTC)
    with (open_to_read if post is None or flags["show"] else open_database)(database) as db:
        if post is None:
            click.echo("\n".join(entry.description for entry in open_posts(db, now)) or "No post is open.")
        elif flags["show"]:
            if not (messages := outbox.messages_of(db, post)):
                raise InputError(f"There is no post {post}.")
            click.echo("\n\n".join(as_printed(message.html) for message in messages))
        else:
            decisions: tuple[Decision, ...] = ("sent", "resend", "drop")
            decision: Decision = next((name for name in decisions if flags[name]), "approve")
            click.echo(decide(db, post, decision, now, link))


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option(
    "--for", "target", default="", metavar="POST", help="preview, review, week, or a held post's ID."
)
@click.option("--competition", default="", metavar="KEY", help="Only for this one's preview or review.")
@click.option("--clear", is_flag=True, help="Remove the notes that have not gone out.")
@with_config
@now_option
def note(
    words: tuple[str, ...], target: str, competition: str, clear: bool, config: Config, now: datetime | None
) -> None:
    """Put your own words at the top of the next preview, review or weekly report.

    A post that is held for approval counts as the next. Without TEXT, list the notes that have not gone out.
    """
    keys = [each.key for each in config.competitions]
    if competition and (competition not in keys or target == "week"):
        raise click.UsageError(f"--competition is one of {', '.join(keys)}, and does not go with --for week.")
    if clear and words:
        raise click.UsageError("Give a TEXT or --clear, and not both.")
    with open_database(config.database) as db:
        text = None if clear else " ".join(words).strip()
        click.echo(write_note(db, config.settings, now or datetime.now(UTC), text, target, competition))
