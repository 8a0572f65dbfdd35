"""Waking the cycle. The store says when one is due, so nothing is lost when the service was down."""

import asyncio
from datetime import UTC, datetime, timedelta
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from pitchcast.config.load import Config
from pitchcast.cycle.run import report_crashes, run_cycle
from pitchcast.domain.errors import back_off
from pitchcast.service.worker import Worker
from pitchcast.store import outbox
from pitchcast.store.database import STORE_FAILURES, open_database
from pitchcast.store.state import load_state

_TICK_SECONDS = 20
_SHORTEST_REST = timedelta(minutes=1)
_LONGEST_BACK_OFF = timedelta(hours=1)
_CRASHES_TO_ALERT = 3


class Schedule:
    def __init__(self, config: Config, worker: Worker) -> None:
        self._config = config
        self._worker = worker
        self._finished: datetime | None = None
        self._cycle: asyncio.Task[None] | None = None
        self._unheard = True
        self.cycles = 0
        self.crashes = 0  # in a row
        # A short tick in UTC is not upset by clock changes or a suspended host, as a long sleep would be.
        self.scheduler = AsyncIOScheduler(
            timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True}
        )

    def start(self) -> None:
        self.scheduler.add_job(self._tick, "interval", seconds=_TICK_SECONDS, next_run_time=datetime.now(UTC))
        self.scheduler.start()

    async def stop(self) -> None:
        self.scheduler.shutdown(wait=False)
        if self._cycle:
            self._cycle.cancel()
            await asyncio.wait([self._cycle])

    @property
    def busy(self) -> bool:
        return bool(self._cycle and not self._cycle.done())

    def next_cycle(self) -> datetime:
        now = datetime.now(UTC)
        if self._finished is None or self._finished > now:
            return now
        if self.crashes:
            return self._finished + back_off(self.crashes, _SHORTEST_REST, _LONGEST_BACK_OFF)
        try:
            with open_database(self._config.database) as db:
                planned = load_state(db).next_cycle or now
                post = outbox.next_due(db, self._config.settings, now)
        except STORE_FAILURES:
            return now  # the cycle will fail alike, and so the operator hears of it
        return max(min(planned, post or planned), self._finished + _SHORTEST_REST)

    async def _tick(self) -> None:
        if not self.busy and self.next_cycle() <= datetime.now(UTC):
            self._cycle = asyncio.create_task(self._run())

    async def _run(self) -> None:
        cause = await self._worker.run(partial(run_cycle, self._config))
        self.cycles += 1
        self.crashes = self.crashes + 1 if cause else 0
        self._finished = datetime.now(UTC)
        if self.crashes < _CRASHES_TO_ALERT:
            self._unheard = True
            return
        message = f"Cycles keep stopping before their end, so nothing is updated. {cause}"
        report = partial(report_crashes, self._config, message, self._unheard)
        if not await self._worker.run(report, with_scratch=False):  # the lack of one may be the cause
            self._unheard = False
