"""Printing posts in place of sending them: for dry runs, rehearsals and the demo."""

import re
from datetime import datetime

import click

from pitchcast.config.settings import Settings
from pitchcast.domain.post import Message, State
from pitchcast.publish.expiry import ready_messages
from pitchcast.publish.messages import plain_text
from pitchcast.store import outbox
from pitchcast.store.database import Database

_WIDTH = 78
_LANES = {"admin": "the admin chat", "channel": "the channel"}


def print_posts(db: Database, settings: Settings, now: datetime, *, waiting_too: bool = False) -> int:
    """What is printed counts as sent. `waiting_too` also shows what approval or quiet hours hold back."""
    ready = ready_messages(db, settings, now)
    for message in ready:
        _print(message, settings, "edit" if message.state is State.SENT else "")
        outbox.mark(db, message, State.SENT, message_id=message.message_id)
        outbox.mark_edited(db, message)
    waiting = outbox.unfinished(db) if waiting_too else []
    for message in waiting:
        _print(message, settings, "once approved" if message.state is State.HELD else "later")
    return len(ready) + len(waiting)


def as_printed(message: Message) -> str:
    """As a terminal can show it: bold stays bold, and links are spelt out."""
    text = re.sub(r'<a href="([^"]*)">(.*?)</a>', r"\2: \1", message.html)
    text = re.sub(r"<b>(.*?)</b>", lambda bold: click.style(bold[1], bold=True), text)
    return ("[picture]\n" if message.picture else "") + plain_text(text)


def _print(message: Message, settings: Settings, note: str) -> None:
    lane = outbox.lane_of(message, settings)
    about = [f"To {_LANES.get(lane, lane)}: {message.title}"]
    about += filter(None, [f"part {message.part + 1}" if message.part else "", note])
    click.secho(f"── {', '.join(about)} ".ljust(_WIDTH, "─"), dim=True)
    click.echo(as_printed(message) + "\n")
