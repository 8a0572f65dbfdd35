"""Printing posts in place of sending them: for dry runs, rehearsals and the demo."""

import re
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

import click

from pitchcast.config.platforms import PlatformSettings
from pitchcast.config.settings import Settings
from pitchcast.domain.post import Message, State, with_links_spelt_out
from pitchcast.publish.delivery import Delivery
from pitchcast.store import outbox
from pitchcast.store.database import Database
from pitchcast.store.shared_posts import load_shared, shared_picture

_WIDTH = 78


@dataclass
class Printer:
    db: Database
    settings: Settings
    pictures: Path | None = None  # the folder in which to save them

    def print_due(self, platform: PlatformSettings, now: datetime, *, waiting_too: bool = False) -> None:
        """What is printed counts as sent. `waiting_too` also shows what approval or quiet hours hold back."""
        for message in Delivery(self.db, platform, self.settings, lambda: now).ready():
            self._print_message(message, platform, "edit" if message.state is State.SENT else "")
            outbox.mark(self.db, message, State.SENT, message_id=message.message_id)
            outbox.mark_edited(self.db, message)
        for message in outbox.unfinished(self.db, platform.key) if waiting_too else []:
            when = "once approved" if message.state is State.HELD else "later"
            self._print_message(message, platform, when)

    def print_shared(self, competition: str) -> None:
        for post in reversed(load_shared(self.db, competition, self.settings)):
            self._print(f"On the share page of {competition}", post.html, shared_picture(self.db, post.key))

    def _print_message(self, message: Message, platform: PlatformSettings, note: str) -> None:
        own = platform.routes.get(message.competition) if message.competition else None
        chat = "the admin chat" if message.is_alert else own or "the channel"
        about = (f"To {chat}: {message.title}", f"part {message.part + 1}" if message.part else "", note)
        self._print(", ".join(filter(None, about)), message.html, message.picture)

    def _print(self, heading: str, html: str, picture: bytes | None) -> None:
        click.secho(f"── {heading} ".ljust(_WIDTH, "─"), dim=True)
        if picture and self.pictures:
            self.pictures.mkdir(exist_ok=True)
            file = next(file for n in count(1) if not (file := self.pictures / f"{n}.png").exists())
            file.write_bytes(picture)
            click.echo(f"[picture: {file}]")
        elif picture:
            click.echo("[picture]")
        click.echo(as_printed(html) + "\n")


def as_printed(html: str) -> str:
    """Returns a message as a terminal can show it: bold stays bold, and links are spelt out."""
    return with_links_spelt_out(re.sub(r"<b>(.*?)</b>", lambda bold: click.style(bold[1], bold=True), html))
