"""Sending what is due. The intent is on disk before each request, so nothing is ever sent twice."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from textwrap import shorten
from time import sleep

from pitchcast.config.platforms import PlatformSettings
from pitchcast.config.settings import Settings
from pitchcast.domain.errors import back_off
from pitchcast.domain.post import RESTORED, Message, Pause, State, plain_text
from pitchcast.domain.text import fingerprint
from pitchcast.publish.adapter import ChatClosed, ChatError, ChatMoved, MessageRefused, NotSent, adapter_for
from pitchcast.publish.notices import tell_operator
from pitchcast.store import outbox
from pitchcast.store.database import Database, transaction
from pitchcast.store.receipts import Receipts
from pitchcast.store.state import changing_state, current_chat, load_state

log = logging.getLogger(__name__)

_FIRST_RETRY = timedelta(minutes=1)
_LONGEST_RETRY = timedelta(minutes=30)
_SHORT_WAIT = timedelta(seconds=5)  # when a platform asks for no more, it is sat out
_FAILURES_BEFORE_TELLING = 5
_TRIES_AT_ONCE = 3
_ALERT_LOGGED = 100  # characters
_POINTER = "alert/doubt/"  # begins the key of the alert that says that another may have been lost


@dataclass
class Delivery:
    """One pass over one platform's outbox. Trouble in one of its chats holds up no other."""

    db: Database
    platform: PlatformSettings
    settings: Settings
    clock: Callable[[], datetime]
    paced: bool = True  # which makes sense only on a clock that runs
    held_back: timedelta | None = None  # a post that could still go out this much later is left for then

    def __post_init__(self) -> None:
        self.receipts = Receipts(self.db, self.settings.data_dir)
        self.stopped: set[str] = set()
        self.tries: Counter[tuple[int, int]] = Counter()
        self.sent_at: dict[str, list[datetime]] = defaultdict(list)

    def run(self) -> int:
        """Returns how many messages were sent or edited."""
        if self.db.in_transaction:
            raise RuntimeError("Inside a transaction, the intent to send would not be on disk.")
        if not self.ready():
            return 0
        self.adapter = adapter_for(self.platform)
        try:
            with self.adapter.connect():
                while message := self._next():
                    self.tries[message.post, message.part] += 1
                    chat = current_chat(self.db, self.platform.chat_of(message.audience) or "")
                    (self._edit if message.state is State.SENT else self._send)(message, chat)
                    self.receipts.keep(self.clock())
        except ChatError as error:
            for lane in set(map(self._lane, self.ready())):
                self._pause(lane, error)
        return sum(map(len, self.sent_at.values()))

    def ready(self) -> list[Message]:
        """Returns the messages to send or edit now.

        Edits come last. They never expire, so one that keeps failing must not stand before new posts.
        """
        now = self.clock()
        with transaction(self.db):
            self._settle_without_sending(now)
            due = outbox.due_messages(self.db, self.platform, self.settings, now)
        if self.held_back and self.settings.after_quiet_hours(later := now + self.held_back) <= later:
            due = [message for message in due if message.is_alert or message.expires_at <= later]
        unstopped = (message for message in due if self._lane(message) not in self.stopped)
        return sorted(unstopped, key=lambda message: message.state is State.SENT)

    def _settle_without_sending(self, now: datetime) -> None:
        """Deals with the messages that a crash has left in doubt, that have expired or that have no chat."""
        db, expired, restored_at = self.db, [], load_state(self.db).restored_at
        for message in outbox.due_messages(db, self.platform, self.settings, now):
            if message.state is State.SENDING:
                self._mark_unknown(message, "pitchcast stopped while sending it")
            elif not self.platform.chat_of(message.competition) and message.state is not State.SENT:
                outbox.mark(db, message, State.DROPPED)
            elif message.expires_at <= now and message.state is not State.SENT:
                reason = RESTORED if restored_at and message.expires_at <= restored_at else ""
                outbox.mark(db, message, State.EXPIRED, reason)
                expired.append(message._replace(reason=reason))
            elif message.state is State.HELD:  # approval has since been turned off
                outbox.mark(db, message, State.WAITING)
        if lost := {m.post: f"Post {m.post}: {m.title}{m.caveat}" for m in expired if not m.is_alert}:
            text = "\n".join(["Too late to be of use, so not posted:", *lost.values()])
            tell_operator(db, self.settings, f"expired/{min(lost)}/{now.isoformat()}", text, now)
        # Lost alerts share one pointer, or a long outage would end in a flood of them.
        alerts = [message for message in expired if message.is_alert]
        if alerts and not any(m.key.startswith(_POINTER) for m in outbox.unfinished(db, self.platform.key)):
            self._point_to_status(alerts[0])

    def _lane(self, message: Message) -> str:
        return self.platform.lane_of(message.audience)

    def _next(self) -> Message | None:
        """The outbox is read afresh after every wait, in which a match may have kicked off."""
        ready = self.ready()
        if ready and self.paced:
            times, now = self.sent_at[self._lane(ready[0])], self.clock()
            turns = [times[-count] + period for count, period in self.adapter.RATES if len(times) >= count]
            sleep((max([now, *turns]) - now).total_seconds())
            ready = self.ready()
        return ready[0] if ready else None

    def _send(self, message: Message, chat: str) -> None:
        if not outbox.claim(self.db, message, chat):
            return
        try:
            self.receipts.keep(self.clock())
        except OSError:
            outbox.mark(self.db, message, State.WAITING)
            raise
        try:
            message_id = self.adapter.send(chat, message.html, message.picture, silent=message.part > 0)
        except MessageRefused as error:
            self._fail(message, error)
        except NotSent as error:
            outbox.mark(self.db, message, State.WAITING)
            self._try_later(message, error)
        except ChatError as error:
            self._mark_unknown(message, error.reason)
            self._pause(self._lane(message), error)
        else:
            outbox.mark(self.db, message._replace(outdated=False), State.SENT, message_id=message_id)
            self._succeeded(message, "Posted")

    def _edit(self, message: Message, chat: str) -> None:
        """An edit can do no harm twice, so it is repeated until it is confirmed."""
        if message.chat != chat:
            return self._cannot_edit(message, f"it went to {message.chat}, which is no longer the channel")
        if message.message_id is None:
            remedy = f"Run `pitchcast approve {message.post} --link` with the post's link, and it is edited."
            return self._cannot_edit(message, "it was settled without its link", remedy)
        try:
            self.adapter.edit(chat, message.message_id, message.html, message.picture, message.captioned)
        except MessageRefused as error:
            return self._cannot_edit(message, error.reason)
        except ChatError as error:
            return self._try_later(message, error)
        outbox.mark_edited(self.db, message)
        return self._succeeded(message, "Edited")

    def _succeeded(self, message: Message, verb: str) -> None:
        with changing_state(self.db) as state:
            state.pauses.pop(self._lane(message), None)
        self.sent_at[self._lane(message)].append(self.clock())
        if message.is_alert:
            log.info("To the admin chat: %s", shorten(plain_text(message.html), _ALERT_LOGGED))
        else:
            log.info("%s: %s%s.", verb, message.title, f", part {message.part + 1}" if message.part else "")

    def _mark_unknown(self, message: Message, reason: str) -> None:
        log.warning("%s, may or may not have arrived: %s.", message.label, reason)
        with transaction(self.db):
            outbox.mark(self.db, message, State.UNKNOWN, reason)
            # An alert is not repeated either. One pointer follows it, and nothing follows the pointer.
            if message.is_alert and not message.key.startswith(_POINTER):
                self._point_to_status(message)

    def _point_to_status(self, lost: Message) -> None:
        text = "An alert may not have reached you. `pitchcast status` shows whatever needs attention."
        if self.platform.admin_chat:
            tell_operator(self.db, self.settings, f"doubt/{lost.post}", text, self.clock(), [self.platform])

    def _fail(self, message: Message, error: ChatError) -> None:
        """The parts that follow a refused one fail too, since they would make no sense by themselves."""
        log.warning("%s: %s", message.label, error)
        with transaction(self.db):
            for part in outbox.messages_of(self.db, message.post)[message.part :]:
                if part.state in (State.SENDING, State.WAITING):
                    outbox.mark(self.db, part, State.FAILED, error.reason)

    def _cannot_edit(self, message: Message, reason: str, remedy: str = "") -> None:
        """The operator is told once for each new text."""
        remedy = remedy or f"`pitchcast approve {message.post} --show` prints what it should now say."
        text = f"{message.label}, has a changed result but cannot be edited: {reason}. {remedy}"
        key = f"unedited/{message.post}/{fingerprint(text + message.html, 6)}"
        with transaction(self.db):
            outbox.mark_edited(self.db, message)
            tell_operator(self.db, self.settings, key, text, self.clock())

    def _try_later(self, message: Message, error: ChatError) -> None:
        """A chat that has moved is followed, and a short wait sat out, since a `run` has no later chance."""
        early = self.tries[message.post, message.part] < _TRIES_AT_ONCE
        if early and isinstance(error, ChatMoved):
            with changing_state(self.db) as state:
                state.moved_chats[self.platform.chat_of(message.audience) or ""] = error.reason
        elif early and error.wait and error.wait <= _SHORT_WAIT:
            sleep(error.wait.total_seconds())
        else:
            self._pause(self._lane(message), error)

    def _pause(self, lane: str, error: ChatError) -> None:
        log.warning("%s", error)
        self.stopped.add(lane)
        with changing_state(self.db) as state:
            last = state.pauses.get(lane)
            failures = last.failures + 1 if last else 1
            retry_at = self.clock() + (error.wait or back_off(failures, _FIRST_RETRY, _LONGEST_RETRY))
            needs_the_operator = isinstance(error, ChatClosed) or failures >= _FAILURES_BEFORE_TELLING
            trouble = str(error) if needs_the_operator else last.trouble if last else ""
            state.pauses[lane] = Pause(failures, retry_at, bool(error.wait), trouble)


def lift_pauses(
    db: Database, platforms: Sequence[PlatformSettings], settings: Settings, now: datetime
) -> None:
    """Ends the pause of a chat that is no longer configured, or that is idle and turns out to be open."""
    lanes = {on.lane_of(each): (on, chat) for on in platforms for each, chat in on.routes.items() if chat}
    for lane, pause in load_state(db).pauses.items():
        if lane in lanes:
            platform, chat = lanes[lane]
            due = (m for m in outbox.due_messages(db, platform, settings, now) if m.expires_at > now)
            if now < pause.retry_at or any(platform.lane_of(message.audience) == lane for message in due):
                continue
            try:
                with (adapter := adapter_for(platform)).connect():
                    adapter.check(current_chat(db, chat))
            except ChatError as error:
                with changing_state(db) as state:
                    state.pauses[lane] = pause._replace(retry_at=now + (error.wait or timedelta()))
                continue
        with changing_state(db) as state:
            del state.pauses[lane]
