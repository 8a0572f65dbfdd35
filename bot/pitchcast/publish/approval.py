"""The operator's side of the outbox: what needs attention, and the decisions that only they can make."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import Literal, NamedTuple

from pitchcast.domain.errors import InputError
from pitchcast.domain.post import RESTORED, Message, State
from pitchcast.publish.adapter import adapter_class
from pitchcast.store import outbox
from pitchcast.store.database import Database, transaction
from pitchcast.store.state import changing_state, load_state

Decision = Literal["approve", "sent", "resend", "drop"]

OPEN_STATES = tuple(state for state in State if state not in (State.SENT, State.DROPPED))
_EXPIRED_LISTED = timedelta(days=14)
_RESENT_KEEPS = timedelta(days=1)
# The states that each decision applies to, and the state that it leads to.
_DECISIONS: dict[Decision, tuple[set[State], State]] = {
    "approve": ({State.HELD}, State.WAITING),
    "sent": ({State.UNKNOWN}, State.SENT),
    "resend": ({State.UNKNOWN, State.FAILED, State.EXPIRED}, State.WAITING),
    "drop": ({State.UNKNOWN, State.FAILED, State.EXPIRED, State.HELD, State.WAITING}, State.DROPPED),
}
_WORDS: dict[str, Decision] = {"": "approve", "release": "approve", **{each: each for each in _DECISIONS}}
_IN_WORDS = re.compile(
    r"\s*#?(?P<post>\d{1,9})\b\W*(?P<word>\w*?)(?:\W*link)?\s*(?P<link>(?<!\S)\S+/\S+)?\s*"
)


class OpenPost(NamedTuple):
    id: int
    key: str
    state: State
    description: str  # whole sentences, ending in what can be done


def open_posts(db: Database, now: datetime) -> list[OpenPost]:
    """Returns the posts that have not gone out, oldest first. An expired one is listed for two weeks."""
    messages = outbox.messages_in(db, *OPEN_STATES)
    since = now - _EXPIRED_LISTED
    return _posts([m for m in messages if m.state is not State.EXPIRED or m.expires_at > since])


def troubles(db: Database) -> dict[str, str]:
    """Returns what stays wrong until someone acts. Held and expired posts are told of once, as they occur."""
    stuck = _posts(outbox.messages_in(db, State.UNKNOWN, State.FAILED))
    blocked = {pause.trouble: lane for lane, pause in sorted(load_state(db).pauses.items())}
    return {lane: trouble for trouble, lane in blocked.items() if trouble} | {
        f"post/{post.id}": post.description for post in stuck
    }


def decide(db: Database, post: int, decision: Decision, now: datetime, link: str | None = None) -> str:
    """Returns a sentence that confirms it. With "sent", `link` says where the post is."""
    with transaction(db):
        messages = outbox.messages_of(db, post)
        if not messages or messages[0].is_alert:
            raise InputError(f"There is no post {post}. `pitchcast approve` lists those that are open.")
        affected, outcome = _affected(messages, decision, link), _DECISIONS[decision][1]
        if outcome is State.WAITING:
            if messages[0].looks_ahead and messages[0].expires_at <= now:
                raise InputError(f"Post {post} is a preview, and its round has kicked off. Use --drop.")
            if not messages[0].looks_ahead:
                outbox.set_expiry(db, post, max(messages[0].expires_at, now + _RESENT_KEEPS))
        if link:
            _locate(db, affected[0], link)
        for message in () if link else affected:
            outbox.mark(db, message, outcome)
        with changing_state(db) as state:
            state.next_cycle = now  # which clears the problem
        in_doubt = [message for message in outbox.messages_of(db, post) if message.state is State.UNKNOWN]
    done = {State.WAITING: "goes out at the next chance", State.SENT: "is recorded as sent"}
    confirmation = f"{affected[0].label}, {done.get(outcome, 'is dropped')}."
    return "\n".join([confirmation, *map(_describe, in_doubt[:1])])


def decide_in_words(db: Database, written: str, now: datetime) -> str:
    """Carries out what follows /approve in the admin chat, and returns the reply, whatever came of it."""
    found = _IN_WORDS.fullmatch(written)
    word = found and (found["word"].lower() or ("sent" if found["link"] else ""))
    if not found or word not in _WORDS or (found["link"] and word != "sent"):
        return "Write /approve and the post's number, and if you mean so: resend, drop, or sent LINK."
    try:
        return decide(db, int(found["post"]), _WORDS[word], now, found["link"])
    except InputError as error:
        return str(error)


def _affected(messages: Sequence[Message], decision: Decision, link: str | None) -> list[Message]:
    in_doubt = [message for message in messages if message.state is State.UNKNOWN]
    if in_doubt and decision in ("sent", "resend"):
        return in_doubt[:1]  # one part may have arrived and another not
    unlocated = [message for message in messages if message.state is State.SENT and not message.message_id]
    if link and unlocated:
        return unlocated[:1]
    if affected := [message for message in messages if message.state in _DECISIONS[decision][0]]:
        return affected
    raise InputError(f"Nothing was changed. {_posts(messages)[0].description}")


def _locate(db: Database, message: Message, link: str) -> None:
    message_id = adapter_class(message.platform).linked_message(link, message.chat or "")
    if outbox.is_known(db, message.chat or "", message_id):
        raise InputError(f"That link leads to another post of pitchcast's, not to post {message.post}.")
    # A correction may have been given up, or a lost copy of the store may have posted another text.
    stale = not message.looks_ahead and (message.state is State.SENT or message.reason == RESTORED)
    outbox.mark(db, message._replace(outdated=stale or message.outdated), State.SENT, message_id=message_id)
    if stale:
        outbox.mark_outdated(db, message)


def _posts(messages: Sequence[Message]) -> list[OpenPost]:
    for_channel = (message for message in messages if not message.is_alert)
    most_pressing = (
        min(parts, key=lambda part: list(State).index(part.state))
        for _, parts in groupby(for_channel, key=lambda message: message.post)
    )
    return [OpenPost(each.post, each.key, each.state, _describe(each)) for each in most_pressing]


def _describe(message: Message) -> str:
    command = f"pitchcast approve {message.post}"
    editable = not message.looks_ahead
    fates = {
        State.UNKNOWN: f"may or may not have arrived ({message.reason}). Look in the channel, then run "
        f"`{command} --sent` if it is there, or `{command} --resend` if it is not."
        + " With `--sent`, add `--link` and the post's link, so that a score in it can be corrected."
        * editable,
        State.FAILED: f"was refused by {message.platform.title()} ({message.reason}). "
        f"Run `{command} --resend` or `{command} --drop`.",
        State.HELD: f"waits for approval. Release it with `{command}`.",
        State.EXPIRED: f"expired before it could be posted{message.caveat}."
        + f" `{command} --resend` still sends it." * editable,
        State.SENDING: "is being sent.",
        State.WAITING: "goes out at the next chance outside quiet hours.",
        State.SENT: "has been sent.",
        State.DROPPED: "has been dropped.",
    }
    return f"{message.label}, {fates[message.state]}"
