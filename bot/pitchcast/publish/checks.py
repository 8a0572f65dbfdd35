"""The checks of each chat for `pitchcast doctor`."""

from collections.abc import Iterator
from typing import NamedTuple

from pitchcast.config.platforms import PlatformSettings
from pitchcast.config.settings import Settings
from pitchcast.domain.errors import PitchcastError
from pitchcast.publish.adapter import Adapter, adapter_for
from pitchcast.publish.queueing import Post
from pitchcast.store.database import Database
from pitchcast.store.state import current_chat

_TEST_NOTE = "🧪 <b>A test from pitchcast doctor. The league is invented.</b>"
_EDITED_NOTE = "✅ <b>A test from pitchcast doctor, sent and then edited. The league is invented.</b>"


class Finding(NamedTuple):
    subject: str
    ok: bool
    detail: str


def check_chats(db: Database, settings: Settings) -> Iterator[Finding]:
    """Finds out whether each chat can be posted to, without posting anything."""
    for platform in settings.platforms:
        chats = {"channel": platform.main_chat, "admin chat": platform.admin_chat}
        chats |= {f"chat of {key}": chat for key, chat in platform.own_chats.items()}
        try:
            with (adapter := adapter_for(platform)).connect():
                for role, chat in chats.items():
                    if chat:
                        yield _check(adapter, f"{platform.name} {role}", current_chat(db, chat))
        except PitchcastError as error:
            yield Finding(platform.name, False, str(error))
    if not settings.platforms:
        yield Finding("Chats", True, "The config names none, so posts go only to the site's share pages.")
    elif not settings.alerted:
        yield Finding("Admin chat", True, "None is set, so no alert will reach you.")


def send_test_posts(db: Database, settings: Settings, post: Post) -> list[Finding]:
    """Sends the post to each platform's admin chat, and edits it as a correction would."""
    findings = [_send_test(db, platform, post) for platform in settings.platforms]
    return findings or [Finding("Test post", False, "The config names no chat to send it to.")]


def _send_test(db: Database, platform: PlatformSettings, post: Post) -> Finding:
    subject, text, picture = f"{platform.name} test post", post.write(None), post.picture
    if not platform.admin_chat:
        return Finding(subject, False, f"It goes only to an admin chat. Set {platform.ADMIN_SETTING}.")
    chat, adapter = current_chat(db, platform.admin_chat), adapter_for(platform)
    sent, edited = (
        text._replace(full=f"{note}\n\n{text.full}", brief=f"{note}\n\n{text.brief}").split(
            adapter.fits, captioned=True
        )[0]
        for note in (_TEST_NOTE, _EDITED_NOTE)
    )
    try:
        with adapter.connect():
            adapter.edit(chat, adapter.send(chat, sent, picture), edited, picture, captioned=True)
    except PitchcastError as error:
        return Finding(subject, False, str(error))
    return Finding(subject, True, "It was sent to the admin chat with its picture, and then edited.")


def _check(adapter: Adapter, subject: str, chat: str) -> Finding:
    try:
        return Finding(subject, True, adapter.check(chat))
    except PitchcastError as error:
        return Finding(subject, False, str(error))
