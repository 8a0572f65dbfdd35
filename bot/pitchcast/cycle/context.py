"""What every step of one cycle shares: the store, the settings, the time, and one executor.

The executor is for work that may hang, such as a fit or an upload. That work runs in a thread and never
touches the store, so the cycle can go on while it waits.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from pitchcast.config.settings import Settings
from pitchcast.processes import kill_tree
from pitchcast.store.database import Database

PATIENCE_SECONDS = 15  # several times what a healthy fit takes
_FITS_AT_ONCE = 2  # on a slow machine, more would crowd each other past their time limits

_Result = TypeVar("_Result")


class Jobs:
    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(_FITS_AT_ONCE + 1)  # the last thread is for an upload
        self._started: list[Future[Any]] = []
        self._steps: deque[Callable[[], None]] = deque()
        self._meanwhile: Callable[[Future[Any]], None] = lambda job: None

    def take_steps(
        self, steps: Iterable[Callable[[], None]], meanwhile: Callable[[Future[Any]], None]
    ) -> None:
        """Calls the steps in order. `meanwhile` is given a slow fit when no other step can be taken."""
        self._steps, self._meanwhile = deque(steps), meanwhile
        while self._steps:
            self._steps.popleft()()

    def fit(self, work: Callable[[], _Result]) -> _Result:
        """Runs a step's fit and returns its result. If the fit is slow, the later steps go first."""
        job = self.start(work)
        wait([job], PATIENCE_SECONDS)
        while not job.done() and self._steps and len(self._running()) < _FITS_AT_ONCE:
            self._steps.popleft()()
        if not job.done():
            self._meanwhile(job)
        return job.result()

    def start(self, work: Callable[[], _Result]) -> Future[_Result]:
        job = self._executor.submit(work)
        self._started = [*self._running(), job]
        return job

    def close(self) -> None:
        """Ends what an interrupted cycle has left. A thread cannot be stopped, but its programs can."""
        while wait(self._running(), 0.05).not_done:  # chains that waited for a core start as the others end
            kill_tree(os.getpid())
        self._executor.shutdown()

    def _running(self) -> list[Future[Any]]:
        return [job for job in self._started if not job.done()]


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
