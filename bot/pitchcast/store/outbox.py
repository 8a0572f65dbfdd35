"""The outbox has every message from before it is sent, and afterwards what became of it."""

import json
from datetime import UTC, datetime
from typing import NamedTuple

from pitchcast.config.platforms import PlatformSettings
from pitchcast.config.secrets import redact
from pitchcast.config.settings import Settings
from pitchcast.domain.post import RESTORED, Draft, Kind, Message, Scores, State
from pitchcast.store.database import Database, from_row, transaction
from pitchcast.store.state import load_state

_MESSAGES = """SELECT post, part, platform, key, kind, title, html, picture, state, outdated, chat,
                      message_id, reason, expires_at, competition, tries, captioned AND part = 0
               FROM messages JOIN posts ON posts.id = messages.post"""


class Queued(NamedTuple):
    id: int
    scores: Scores
    messages: list[Message]

    @property
    def may_have_arrived(self) -> bool:
        return any(message.state.may_have_arrived for message in self.messages)


def copies_of(db: Database, key: str) -> dict[str, Queued]:
    """Returns each platform's copy of a post."""
    rows = db.execute("SELECT platform, id, scores FROM posts WHERE key = ?", (key,)).fetchall()
    return {name: Queued(post, json.loads(scores), messages_of(db, post)) for name, post, scores in rows}


def find_post(db: Database, platform: str, key: str) -> Queued | None:
    return copies_of(db, key).get(platform)


def is_withheld(db: Database, key: str, settings: Settings) -> bool:
    """Says whether a post needs approval on some platform, and has not had it."""
    copies = (find_post(db, platform.key, key) for platform in settings.platforms if platform.approval)
    unreleased = (State.HELD, State.EXPIRED, State.DROPPED)
    return any(
        m.state in unreleased or m.reason == RESTORED for copy in copies if copy for m in copy.messages
    )


def competitions_with(db: Database, kind: Kind, expires_at: datetime) -> list[str]:
    query = "SELECT competition FROM posts WHERE kind = ? AND expires_at = ?"
    return [competition for (competition,) in db.execute(query, (kind, _stamp(expires_at)))]


def save_post(db: Database, draft: Draft, state: State, now: datetime) -> int:
    """Adds or revises a post. New messages get `state`, and one whose text changes is marked for editing."""
    fields = draft._asdict() | {"scores": json.dumps(draft.scores), "expires_at": _stamp(draft.expires_at)}
    with transaction(db):
        (post,) = db.execute(
            """INSERT INTO posts VALUES (NULL, :platform, :key, :kind, :title, :scores, :now, :expires_at,
                                         :competition, :captioned)
               ON CONFLICT DO UPDATE SET scores = :scores, expires_at = :expires_at,
                                         competition = :competition, captioned = :captioned RETURNING id""",
            fields | {"now": _stamp(now), "captioned": bool(draft.picture)},
        ).fetchone()
        db.execute("DELETE FROM messages WHERE post = ? AND part >= ?", (post, len(draft.parts)))
        db.executemany(
            """INSERT INTO messages (post, part, html, picture, state) VALUES (?1, ?2, ?3, ?4, ?5)
               ON CONFLICT DO UPDATE SET html = ?3, picture = ?4, outdated = outdated OR html != ?3""",
            [(post, n, html, None if n else draft.picture, state) for n, html in enumerate(draft.parts)],
        )
    return int(post)


def forget_unsent(db: Database, key: str) -> bool:
    """Lets a post be queued afresh. A copy that may have arrived stays, and then False is returned."""
    with transaction(db):
        copies = copies_of(db, key).values()
        for post in (copy for copy in copies if not copy.may_have_arrived):
            db.execute("DELETE FROM messages WHERE post = ?", (post.id,))
            db.execute("DELETE FROM posts WHERE id = ?", (post.id,))
    return not any(copy.may_have_arrived for copy in copies)


def set_expiry(db: Database, post: int, until: datetime) -> None:
    db.execute("UPDATE posts SET expires_at = ? WHERE id = ?", (_stamp(until), post))


def messages_of(db: Database, post: int) -> list[Message]:
    return _select(db, "post = ?", post)


def messages_in(db: Database, *states: State) -> list[Message]:
    return _select(db, "state IN (SELECT value FROM json_each(?))", json.dumps(states))


def unfinished(db: Database, platform: str) -> list[Message]:
    """Returns the platform's messages that have yet to be sent or edited, oldest first."""
    to_do = "state IN ('held', 'waiting', 'sending') OR (state = 'sent' AND outdated = 1)"
    return _select(db, f"({to_do}) AND platform = ?", platform)


def is_known(db: Database, chat: str, message_id: int) -> bool:
    return bool(_select(db, "chat = ? AND message_id = ?", chat, message_id))


def tried_since(db: Database, expiring_after: datetime) -> list[Message]:
    return _select(db, "kind != 'alert' AND tries > 0 AND expires_at > ?", _stamp(expiring_after))


def claim(db: Database, message: Message, chat: str) -> bool:
    """Records the intent to send, or returns False if the message has changed since it was read."""
    claimed = db.execute(
        """UPDATE messages SET state = 'sending', chat = ?, outdated = 0, tries = tries + 1
           WHERE post = ? AND part = ? AND state = 'waiting' AND html = ?""",
        (chat, message.post, message.part, message.html),
    )
    return claimed.rowcount == 1


def mark(
    db: Database, message: Message, state: State, reason: str = "", message_id: int | None = None
) -> None:
    """Records a message's state. Its picture is kept while it may yet be sent, or replace an earlier one."""
    done = state in (State.SENT, State.DROPPED) or (state is State.EXPIRED and message.looks_ahead)
    db.execute(
        """UPDATE messages SET state = ?, reason = ?, message_id = ?, picture = iif(?, NULL, picture)
           WHERE post = ? AND part = ?""",
        (state, redact(reason), message_id, done and not message.outdated, message.post, message.part),
    )


def mark_arrived(db: Database, message: Message, chat: str, message_id: int | None, tries: int = 1) -> None:
    """Records a message that a lost copy of this store may have sent. Without an id, its fate is unknown."""
    fate = (State.SENT, "") if message_id else (State.UNKNOWN, RESTORED)
    db.execute(
        """UPDATE messages SET state = ?, reason = ?, message_id = ?, chat = ?, tries = max(tries, ?),
           outdated = 0 WHERE post = ? AND part = ?""",
        (*fate, message_id, chat, tries, message.post, message.part),
    )


def mark_outdated(db: Database, message: Message) -> None:
    db.execute("UPDATE messages SET outdated = 1 WHERE post = ? AND part = ?", (message.post, message.part))


def mark_edited(db: Database, message: Message) -> None:
    db.execute(
        "UPDATE messages SET outdated = 0, picture = NULL WHERE post = ? AND part = ? AND html = ?",
        (message.post, message.part, message.html),
    )


def due_messages(
    db: Database, platform: PlatformSettings, settings: Settings, now: datetime
) -> list[Message]:
    """Returns the messages to act on now. After a failure every cycle tries again, unless told to wait."""
    pauses = {lane: pause.retry_at for lane, pause in load_state(db).pauses.items() if pause.binding}
    return [m for m in unfinished(db, platform.key) if _turn(m, platform, settings, now, pauses) <= now]


def next_due(db: Database, settings: Settings, now: datetime) -> datetime | None:
    """Returns when it is next worth waking up for the outbox, which is never before `now`."""
    pauses = {lane: pause.retry_at for lane, pause in load_state(db).pauses.items()}
    usable = (platform for platform in settings.platforms if not platform.secret_fault)
    turns = (_turn(m, on, settings, now, pauses) for on in usable for m in unfinished(db, on.key))
    return min((max(turn, now) for turn in turns), default=None)


def _turn(
    message: Message,
    platform: PlatformSettings,
    settings: Settings,
    now: datetime,
    pauses: dict[str, datetime],
) -> datetime:
    """Returns when the message can be sent or edited, or else has to be given up."""
    earliest = max(now, pauses.get(platform.lane_of(message.audience), now))
    if message.state is State.SENDING:
        return datetime.min.replace(tzinfo=UTC)
    if message.is_alert:
        return min(earliest, message.expires_at) if platform.admin_chat else message.expires_at
    if message.state is State.HELD and platform.approval:
        return message.expires_at
    turn = settings.after_quiet_hours(earliest)
    return turn if message.state is State.SENT else min(turn, message.expires_at)


def _select(db: Database, condition: str, *values: object) -> list[Message]:
    rows = db.execute(f"{_MESSAGES} WHERE {condition} ORDER BY post, part", values)
    return [from_row(Message, row) for row in rows]


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat()
