"""Emptying the outbox."""

from datetime import timedelta

from pitchcast.cycle.alerts import report_troubles
from pitchcast.cycle.context import Context
from pitchcast.domain.errors import PitchcastError, Trouble
from pitchcast.domain.post import State
from pitchcast.publish.approval import open_posts, troubles
from pitchcast.store import outbox
from pitchcast.store.receipts import Receipts
from pitchcast.store.state import changing_state, load_state


def send_posts(cycle: Context, held_back: timedelta | None = None) -> list[PitchcastError]:
    """Sends what is due, then any alert about how that went. Returns the posts that Telegram did not take."""
    db = cycle.db
    _stop_repeats(cycle).keep(cycle.clock())
    _lift_pauses(cycle)
    unsent = {message.post for message in outbox.messages_in(db, State.HELD, State.WAITING)}
    _deliver(cycle, held_back)
    report_troubles(cycle, ":outbox", {key: Trouble(message) for key, message in troubles(db).items()})
    _deliver(cycle, held_back)
    stuck = (post for post in open_posts(db, cycle.clock()) if post.state in (State.UNKNOWN, State.FAILED))
    return [PitchcastError(post.description) for post in stuck if post.id in unsent]


def why_posts_wait(cycle: Context) -> list[PitchcastError]:
    lanes = {outbox.lane_of(message, cycle.settings) for message in outbox.unfinished(cycle.db)} - {"admin"}
    told = {pause.trouble for lane, pause in load_state(cycle.db).pauses.items() if lane in lanes}
    passing = "Telegram did not take every post. The next cycle tries again."
    return [PitchcastError(trouble or passing) for trouble in sorted(told)]


def _stop_repeats(cycle: Context) -> Receipts:
    receipts = Receipts(cycle.db, cycle.settings.data_dir)
    if telegram := cycle.settings.telegram:
        receipts.apply(telegram.chat_of, cycle.clock())
    return receipts


def _deliver(cycle: Context, held_back: timedelta | None) -> None:
    if cycle.settings.telegram and outbox.due_messages(cycle.db, cycle.settings, cycle.clock(), held_back):
        from pitchcast.publish.delivery import deliver  # python-telegram-bot is slow to import

        deliver(cycle.db, cycle.settings, cycle.clock, paced=cycle.live, held_back=held_back)


def _lift_pauses(cycle: Context) -> None:
    """With nothing to send to a chat, only asking Telegram can show that the way is clear again."""
    now = cycle.clock()
    due = outbox.due_messages(cycle.db, cycle.settings, now)
    busy = {outbox.lane_of(message, cycle.settings) for message in due if message.expires_at > now}
    for lane, pause in load_state(cycle.db).pauses.items():
        if lane not in busy and pause.retry_at <= now:
            from pitchcast.publish.telegram.checks import may_post

            if may_post(cycle.db, cycle.settings, lane):
                with changing_state(cycle.db) as state:
                    del state.pauses[lane]


def print_posts(cycle: Context, *, waiting_too: bool) -> None:
    _stop_repeats(cycle)
    if outbox.unfinished(cycle.db):
        from pitchcast.publish import printing

        printing.print_posts(cycle.db, cycle.settings, cycle.now, waiting_too=waiting_too)
