"""The checks of each chat for `pitchcast doctor`."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from pitchcast.config.platforms import PlatformSettings
from pitchcast.config.settings import Settings
from pitchcast.domain.errors import InputError, PitchcastError, explained
from pitchcast.domain.post import ADMIN, READERS
from pitchcast.publish.adapter import adapter_for
from pitchcast.publish.queueing import Post
from pitchcast.store.database import Database
from pitchcast.store.state import current_chat

_TEST_NOTE = "🧪 <b>A test from pitchcast doctor. The league is invented.</b>"
_EDITED_NOTE = "✅ <b>A test from pitchcast doctor, sent and then edited. The league is invented.</b>"
_ROLES = {READERS: "channel", ADMIN: "admin chat"}


class Finding(NamedTuple):
    subject: str
    ok: bool
    detail: str


def checked(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, check())
    except Exception as caught:
        return Finding(subject, False, str(explained(caught)))


def check_chats(db: Database, settings: Settings) -> Iterator[Finding]:
    """Finds out whether each chat can be posted to, without posting anything."""
    for platform in settings.platforms:
        try:
            with (adapter := adapter_for(platform)).connect():
                for audience, chat in platform.routes.items():
                    if chat:
                        subject = f"{platform.name} {_ROLES.get(audience, f'chat of {audience}')}"
                        yield checked(subject, partial(adapter.check, current_chat(db, chat)))
        except PitchcastError as error:
            yield Finding(platform.name, False, str(error))
    if not settings.platforms:
        yield Finding("Chats", True, "The config names none, so posts go only to the site's share pages.")
    elif not settings.alerted:
        yield Finding("Admin chat", True, "None is set, so no alert will reach you.")


def send_test_posts(db: Database, settings: Settings, post: Post) -> list[Finding]:
    """Sends the post to each platform's admin chat, and edits it as a correction would."""
    found = [checked(f"{on.name} test post", partial(_send_test, db, on, post)) for on in settings.platforms]
    return found or [Finding("Test post", False, "The config names no chat to send it to.")]


def _send_test(db: Database, platform: PlatformSettings, post: Post) -> str:
    if not platform.admin_chat:
        raise InputError(f"It goes only to an admin chat. Set {platform.ADMIN_SETTING}.")
    chat, adapter, text = current_chat(db, platform.admin_chat), adapter_for(platform), post.write(None)

    def under(note: str) -> str:
        noted = text._replace(full=f"{note}\n\n{text.full}", brief=f"{note}\n\n{text.brief}")
        return noted.split(adapter.fits, captioned=True)[0]

    with adapter.connect():
        message_id = adapter.send(chat, under(_TEST_NOTE), post.picture)
        adapter.edit(chat, message_id, under(_EDITED_NOTE), post.picture, captioned=True)
    return "It was sent to the admin chat with its picture, and then edited."
