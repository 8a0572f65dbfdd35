"""Getting what is stored out: the site, its upload, and the posts."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from pitchcast.config.platforms import PlatformSettings
from pitchcast.cycle.alerts import contained, report_troubles
from pitchcast.cycle.context import Context
from pitchcast.cycle.site import publish_site
from pitchcast.domain.errors import InputError, PitchcastError, Trouble
from pitchcast.domain.post import State
from pitchcast.domain.text import fingerprint
from pitchcast.publish.approval import open_posts, troubles
from pitchcast.publish.delivery import Delivery, lift_pauses
from pitchcast.publish.printing import Printer
from pitchcast.site.folder import run_upload
from pitchcast.store import outbox
from pitchcast.store.receipts import Receipts
from pitchcast.store.state import changing_state, load_state

log = logging.getLogger(__name__)

_LOOK_SECONDS = 2
_LAST_CHANCE = timedelta(minutes=5)  # a post waits for the page that it links to until it has only this left


@dataclass
class Publisher:
    cycle: Context
    providers: Callable[[], Mapping[str, tuple[str, ...]]]  # for every configured competition
    sent_to: Sequence[PlatformSettings]  # the posts of the other platforms are printed
    dry: bool
    _upload_tried: str | None = None
    _errors: dict[str, list[PitchcastError]] = field(default_factory=dict)  # of each part's last try
    _posts_lost: list[PitchcastError] = field(default_factory=list)

    @property
    def errors(self) -> list[PitchcastError]:
        waiting = [error for platform in self.sent_to for error in _why_posts_wait(self.cycle, platform)]
        return [error for errors in (*self._errors.values(), self._posts_lost, waiting) for error in errors]

    def publish(self) -> None:
        """Draws and uploads the site before it sends the posts that link to it. Link previews come last."""
        finish = None
        with self._contained("site", "The site could not be drawn"):
            finish = publish_site(self.cycle, self.providers(), self._is_a_post_due())
        self._upload()
        self._post()
        if finish:
            with self._contained("site", "The site could not be drawn"):
                finish()
            if not self._errors.get("upload"):
                self._upload()

    def publish_during(self, slow_fit: Future[Any]) -> None:
        """Publishes what is ready, and waits for a slow fit."""
        if not self.dry:  # a dry run would print its posts again at the end
            self.publish()
        self._wait_for(slow_fit)

    def _wait_for(self, job: Future[Any], held_back: timedelta | None = None) -> None:
        while wait([job], _LOOK_SECONDS).not_done:  # meanwhile quiet hours may end, or a post be approved
            self.send_what_is_due(held_back)

    def send_what_is_due(self, held_back: timedelta | None = None) -> None:
        """Sends the posts that are due now, unless their chat is paused after a failure."""
        if self._is_a_post_due():
            self._post(held_back)

    def _is_a_post_due(self) -> bool:
        now = self.cycle.clock()
        return bool(self.sent_to) and outbox.next_due(self.cycle.db, self.cycle.settings, now) == now

    def _upload(self) -> None:
        """Tries each version of the site once in a cycle, and waits, so that the folder stays as it is."""
        db, site = self.cycle.db, self.cycle.settings.site
        state = load_state(db)
        version = fingerprint(f"{state.drawn}{site.upload}")  # a new command may mean a new host
        if (
            not (site.upload and state.drawn and self.cycle.live and not self.dry)
            or self._errors["site"]
            or version in (self._upload_tried, state.uploaded)
        ):
            return
        self._upload_tried = version
        with self._contained("upload", "The site was not uploaded"):
            with changing_state(db) as state:
                state.uploaded = ""  # if this fails halfway, the host has no version whole
            job = self.cycle.jobs.start(lambda: run_upload(site.upload, site.dir))
            self._wait_for(job, held_back=_LAST_CHANCE if site.base_url else None)
            job.result()
            with changing_state(db) as state:
                state.uploaded = version
            log.info("Site: uploaded.")

    def _post(self, held_back: timedelta | None = None) -> None:
        with self._contained("posts", "Posts could not be sent"):
            if self.sent_to:
                self._posts_lost += send_posts(self.cycle, self.sent_to, held_back)
            self._print()

    def _print(self) -> None:
        """A dry run also saves the pictures, and with no chat it prints the posts of the share pages."""
        cycle, settings = self.cycle, self.cycle.settings
        printer = Printer(cycle.db, settings, settings.site.dir / "post-pictures" if self.dry else None)
        for platform in (each for each in settings.platforms if each not in self.sent_to):
            Receipts(cycle.db, settings.data_dir).apply(settings, cycle.clock())
            printer.print_due(platform, cycle.now, waiting_too=self.dry)
        for competition in cycle.competitions if self.dry and not settings.platforms else ():
            printer.print_shared(competition)

    @contextmanager
    def _contained(self, part: str, failure: str) -> Iterator[None]:
        self._errors[part] = []
        with contained(self.cycle, part, failure, self._errors[part]):
            yield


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


def _why_posts_wait(cycle: Context, platform: PlatformSettings) -> list[PitchcastError]:
    if platform.secret_fault:
        return [InputError(platform.secret_fault)]
    posts = (message for message in outbox.unfinished(cycle.db, platform.key) if not message.is_alert)
    lanes = {platform.lane_of(message.audience) for message in posts}
    told = {pause.trouble for lane, pause in load_state(cycle.db).pauses.items() if lane in lanes}
    passing = f"{platform.name} did not take every post. The next cycle tries again."
    return [PitchcastError(trouble or passing) for trouble in sorted(told)]
