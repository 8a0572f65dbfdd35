"""What every step of one cycle shares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from pitchcast.config.settings import Settings
from pitchcast.cycle.jobs import Jobs
from pitchcast.store.database import Database


@dataclass(frozen=True)
class Context:
    db: Database
    settings: Settings
    now: datetime  # when the cycle began; what is due is decided by it
    clock: Callable[[], datetime]  # for what must be stamped or checked at the very moment
    live: bool  # the clock is the real one
    competitions: tuple[str, ...] = ()  # the keys of the configured competitions
    followed: tuple[str, ...] = ()  # those keys, and the keys of competitions fetched only for their ratings
    jobs: Jobs = field(default_factory=Jobs)
