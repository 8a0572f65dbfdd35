"""Putting a post in the outbox of each platform, and on the share page.

Each call may be repeated, and joins the caller's transaction.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from pitchcast.config.platforms import PlatformSettings
from pitchcast.config.settings import Settings
from pitchcast.domain.post import CLAIMS, LOOKING_AHEAD, RESTORED, Draft, Kind, Scores, State
from pitchcast.publish.adapter import adapter_for
from pitchcast.publish.messages import PostText, whole
from pitchcast.publish.notices import queue_for_admin, tell_operator
from pitchcast.store import outbox
from pitchcast.store.database import Database, transaction
from pitchcast.store.receipts import Receipts, doubt_unsent
from pitchcast.store.shared_posts import save_shared, shared_text
from pitchcast.store.state import load_state

_CONTINUED_ABOVE = "↑"


@dataclass
class Post:
    """Something to tell readers, whichever chat they are in."""

    key: str  # the same for every revision
    kind: Kind
    title: str  # names it to the operator
    competition: str  # whose chat it goes to; empty for the main chat
    due_at: datetime  # the earliest that it can have gone out, which matters after a restore
    expires_at: datetime
    write: Callable[[Scores | None], PostText]  # is given the results that the chat was told before
    draw: Callable[[], bytes | None] | None = None

    @cached_property
    def picture(self) -> bytes | None:
        return self.draw() if self.draw else None


def queue(db: Database, post: Post, settings: Settings, now: datetime) -> None:
    """Queues a new post wherever its competition is told of, or brings an earlier version up to date."""
    with transaction(db):
        for platform in settings.platforms_of(post.competition):
            queue_on(platform, db, post, settings, now)
        shown = shared_text(db, post.key)
        worth_showing = now < post.expires_at or shown
        if post.competition and worth_showing and (text := whole(post.write(None).full)) != shown:
            save_shared(db, post.competition, post.key, text, post.picture, post.due_at)


def queue_on(platform: PlatformSettings, db: Database, post: Post, settings: Settings, now: datetime) -> None:
    old, in_time = outbox.find_post(db, platform.key, post.key), now < post.expires_at
    if old and post.kind in LOOKING_AHEAD:
        outbox.set_expiry(db, old.id, post.expires_at)  # its kick-off may have moved
        # One that is out stays as it is, since the review grades it, unless it called something settled.
        if not (CLAIMS in old.scores if old.may_have_arrived else in_time):
            return
        for message in old.messages:
            if in_time and message.state is State.EXPIRED and message.reason != RESTORED:
                outbox.mark(db, message, State.HELD)  # which releases it, unless it needs approval
    posted = Receipts(db, settings.data_dir).as_posted(platform.key, post.key)
    text = post.write(posted.scores if posted else None)
    if old and old.may_have_arrived and old.scores == text.scores:  # no result and no verdict has changed
        return
    # An edit keeps the post's form. It adds no message that it can do without, and cannot delete one.
    captioned = bool(post.draw) and (not posted or posted.captioned)
    text = text._replace(most=posted.messages) if posted else text
    parts = text.split(adapter_for(platform).fits, captioned=captioned)
    parts += [_CONTINUED_ABOVE] * ((posted.messages if posted else 0) - len(parts))
    picture = post.picture if captioned and (posted or in_time) else None
    title = f"{post.title} on {platform.name}" if len(settings.platforms) > 1 else post.title
    draft = Draft(platform.key, post.key, post.kind, title, parts, post.expires_at)
    draft = draft._replace(picture=picture, scores=text.scores, competition=post.competition)
    if old:
        last = old.messages[-1].state
        outbox.save_post(db, draft, State.WAITING if last.may_have_arrived else last, now)
        return
    restored_at, is_held = load_state(db).restored_at, platform.approval and in_time and not posted
    number = outbox.save_post(db, draft, State.HELD if is_held else State.WAITING, now)
    # A review that is too late to send may still stand in the chat, and need correcting.
    if not posted and (in_time or post.kind == "review") and restored_at and post.due_at <= restored_at:
        doubt_unsent(db, outbox.messages_of(db, number), settings)
    elif is_held:
        _ask_for_approval(platform, db, number, post, settings, now)


def _ask_for_approval(
    platform: PlatformSettings, db: Database, number: int, post: Post, settings: Settings, now: datetime
) -> None:
    """The post is shown in the admin chat of its own platform, or else in those of the others."""
    admins = [platform] if platform.admin_chat else settings.alerted
    for admin in admins:
        parts = post.write(None).split(adapter_for(admin).fits, captioned=bool(post.draw))
        queue_for_admin(db, admin, f"proof/{number}", parts, now, post.picture)
    in_chat = f"`/approve {number}` in the admin chat, or with " * any(admin.listens for admin in admins)
    text = (
        f"Post {number} waits for your approval: {outbox.messages_of(db, number)[0].title}.\n"
        f"Release it with {in_chat}`pitchcast approve {number}`."
    )
    tell_operator(db, settings, f"held/{number}", text, now, admins)
