"""`pitchcast approve`: release a held post, or settle one whose fate is unknown."""

from datetime import UTC, datetime

import click

from pitchcast.cli.options import now_option, with_config
from pitchcast.config.load import Config
from pitchcast.domain.errors import InputError
from pitchcast.publish.approval import Decision, decide, open_posts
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
            click.echo(
                decide(db, post, next((name for name in decisions if flags[name]), "approve"), now, link)
            )
