"""Putting the operator's own words at the top of a preview, a review or a weekly report."""

import re
from datetime import datetime

from pitchcast.config.settings import Settings
from pitchcast.domain.errors import InputError
from pitchcast.domain.post import Message, State
from pitchcast.publish import channel
from pitchcast.store import archive, notes, outbox
from pitchcast.store.database import Database, transaction

_KINDS = {"": "post", "preview": "preview", "review": "review", "week": "weekly report"}
_LONGEST = 500  # characters, which is half of a picture's caption
_ADDRESSED = re.compile(r"(preview|review|week(?:ly)?|post \d{1,9}|#\d{1,9}):(.*)", re.IGNORECASE | re.DOTALL)


def write_note(
    db: Database, settings: Settings, now: datetime, text: str | None, target: str = "", competition: str = ""
) -> str:
    """Adds a note, lists the notes if `text` is empty, or removes them if it is None. Returns the reply.

    `target` is a kind of post, or the number of one that is held. A held post counts as the next.
    """
    if len(text or "") > _LONGEST:
        raise InputError(f"A note can have {_LONGEST} characters, and this has {len(text or '')}.")
    with transaction(db):
        held = _held_post(db, target, competition, now)
        key = held and re.sub(r"^(week/[^/]+).*", r"\1", held.key)  # each chat's weekly post has its own key
        if text == "":
            waiting = notes.notes_of(db, key) + (notes.notes_of(db, None) if key else [])
            return "\n\n".join(waiting) or "No note is waiting."
        if text is None:
            reply = f"Notes removed: {notes.clear_notes(db, key) + notes.clear_notes(db, None)}."
        else:
            notes.add_note(db, text, target, competition, key)
            reply = f"The note goes at the top of the next {_KINDS.get(target)}."
        if held and key:
            _write_again(db, key, held.competition, settings, now)
            if text:
                reply = f"{held.label}, now starts with the note, and still waits for approval."
    return reply


def note_in_words(db: Database, settings: Settings, now: datetime, written: str) -> str:
    """Acts on what follows /note in the admin chat, and returns the reply."""
    target, text = found.groups() if (found := _ADDRESSED.fullmatch(written.strip())) else ("", written)
    target, text = re.sub("post |#|ly", "", target.lower()), text.strip()
    try:
        return write_note(db, settings, now, None if text.lower() == "clear" else text, target)
    except InputError as error:
        return str(error)


def _held_post(db: Database, target: str, competition: str, now: datetime) -> Message | None:
    for message in outbox.messages_in(db, State.HELD):
        is_named = target in ("", message.kind, str(message.post))
        takes_notes = message.kind in _KINDS and now < message.expires_at
        if is_named and takes_notes and competition in ("", message.competition):
            return message
    if target not in _KINDS:
        raise InputError(
            f"No held post is {target}. A note is for a preview, a review, the week, or a held post's ID."
        )
    return None


def _write_again(db: Database, key: str, competition: str, settings: Settings, now: datetime) -> None:
    """Renders a held post anew, and gives its report a new revision so that the site draws that again."""
    for week in (week for week in archive.load_weeks(db) if week.post_key == key):
        archive.save_week(db, week.model_copy(update={"revision": week.revision + 1}))
        channel.queue_week(db, week, settings, now)
    for round_ in archive.load_rounds(db, competition):
        for kind, queue in (("preview", channel.queue_preview), ("review", channel.queue_review)):
            if round_.post_key(kind) == key:
                archive.save_round(db, round_.model_copy(update={"revision": round_.revision + 1}))
                queue(db, round_, settings, now)
