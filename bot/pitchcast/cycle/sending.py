"""Emptying the outbox."""

from collections.abc import Sequence
from datetime import timedelta

from pitchcast.config.platforms import PlatformSettings
from pitchcast.cycle.alerts import report_troubles
from pitchcast.cycle.context import Context
from pitchcast.domain.errors import InputError, PitchcastError, Trouble
from pitchcast.domain.post import State
from pitchcast.publish.approval import open_posts, troubles
from pitchcast.publish.delivery import Delivery, lift_pauses
from pitchcast.publish.printing import Printer
from pitchcast.store import outbox
from pitchcast.store.receipts import Receipts
from pitchcast.store.state import load_state


def send_posts(
    cycle: Context, platforms: Sequence[PlatformSettings], held_back: timedelta | None = None
) -> list[PitchcastError]:
    """Sends what is due, then any alert about how that went. Returns the posts that were not taken."""
    db, settings = cycle.db, cycle.settings
    faults = {f"{each.key}/secret": each.secret_fault for each in platforms if each.secret_fault}
    platforms = [platform for platform in platforms if not platform.secret_fault]

    def deliver() -> None:
        for platform in platforms:
            Delivery(db, platform, settings, cycle.clock, cycle.live, held_back).run()

    receipts = Receipts(db, settings.data_dir)
    receipts.apply(settings, cycle.clock())
    receipts.keep(cycle.clock())
    unsent = {message.post for message in outbox.messages_in(db, State.HELD, State.WAITING)}
    lift_pauses(db, platforms, settings, cycle.clock())
    deliver()
    report_troubles(cycle, ":outbox", {key: Trouble(text) for key, text in (troubles(db) | faults).items()})
    deliver()
    stuck = (post for post in open_posts(db, cycle.clock()) if post.state in (State.UNKNOWN, State.FAILED))
    return [PitchcastError(post.description) for post in stuck if post.id in unsent]


def why_posts_wait(cycle: Context, platform: PlatformSettings) -> list[PitchcastError]:
    if platform.secret_fault:
        return [InputError(platform.secret_fault)]
    lanes = {outbox.lane_of(m, platform) for m in outbox.unfinished(cycle.db, platform.key) if not m.is_alert}
    told = {pause.trouble for lane, pause in load_state(cycle.db).pauses.items() if lane in lanes}
    passing = f"{platform.name} did not take every post. The next cycle tries again."
    return [PitchcastError(trouble or passing) for trouble in sorted(told)]


def print_posts(cycle: Context, platforms: Sequence[PlatformSettings], *, dry: bool) -> None:
    """A dry run also saves the pictures, and with no chat it prints the posts of the share pages."""
    printer = Printer(cycle.db, cycle.settings, cycle.settings.site.dir / "post-pictures" if dry else None)
    for platform in platforms:
        Receipts(cycle.db, cycle.settings.data_dir).apply(cycle.settings, cycle.clock())
        printer.print_due(platform, cycle.now, waiting_too=dry)
    for competition in cycle.competitions if dry and not platforms else ():
        printer.print_shared(competition)
