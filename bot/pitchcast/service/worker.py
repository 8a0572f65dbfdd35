"""Each cycle runs in a process of its own, so the service stays small and can always stop it."""

import asyncio
import logging
import multiprocessing
import os
import signal
import tempfile
from collections.abc import Callable
from contextlib import nullcontext, suppress
from multiprocessing.connection import Connection
from multiprocessing.context import ForkContext, SpawnContext
from multiprocessing.process import BaseProcess
from pathlib import Path

from pitchcast.config.secrets import redact
from pitchcast.domain.errors import PitchcastError, explained
from pitchcast.processes import collect_garbage_seldom, end_with_parent, kill_tree, scratch_folder

log = logging.getLogger(__name__)

_LONGEST_CYCLE = 3600
_LONGEST_CAUSE = 1000  # it must fit in the pipe, which is read only afterwards
_GRACE = 5  # seconds in which a post that is on its way can still be recorded as sent


Task = Callable[[], list[PitchcastError]]  # returns the failures that it has reported itself


class Worker:
    def __init__(
        self, start_logging: Callable[[], None], processes: SpawnContext | ForkContext | None = None
    ) -> None:
        self._start_logging = start_logging
        self._processes = processes or multiprocessing.get_context("spawn")

    async def run(self, task: Task, *, with_scratch: bool = True) -> str | None:
        """Runs a task in a new process. Returns why it did not run to its end, or None if it did."""
        try:
            # A killed process cannot remove its temporary files, so they go in a folder of ours.
            with scratch_folder() if with_scratch else nullcontext() as scratch:
                cause = await self._run_in(scratch, task)
        except OSError as error:
            cause = f"It could not be started. {explained(error)}"
        if cause:
            log.error("A cycle stopped before its end. %s", cause)
        return cause

    async def _run_in(self, scratch: Path | None, task: Task) -> str | None:
        last_words, writer = self._processes.Pipe(duplex=False)
        with last_words, writer:
            process = self._processes.Process(target=_work, args=(task, self._start_logging, scratch, writer))
            process.start()
            assert process.pid
            try:
                in_time = await _ended(process, _LONGEST_CYCLE)
            except asyncio.CancelledError:
                await _ended(process, _GRACE)
                raise
            finally:
                kill_tree(process.pid)
                process.join()
            if last_words.poll():
                return str(last_words.recv())
        if not in_time:
            return "It was still running after an hour."
        if process.exitcode == -signal.SIGKILL:
            return "It was killed, as happens when memory runs out."
        return f"It ended with status {process.exitcode}." if process.exitcode else None


async def _ended(process: BaseProcess, seconds: float) -> bool:
    ended, loop = asyncio.Event(), asyncio.get_running_loop()
    loop.add_reader(process.sentinel, ended.set)
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(ended.wait(), seconds)
    finally:
        loop.remove_reader(process.sentinel)
    return ended.is_set()


def _work(
    task: Task, start_logging: Callable[[], None], scratch: Path | None, last_words: Connection
) -> None:
    os.setsid()
    tempfile.tempdir = str(scratch) if scratch else None
    end_with_parent()
    collect_garbage_seldom()
    start_logging()
    try:
        for error in task():
            log.error("%s", error)
    except Exception as caught:
        last_words.send(redact(str(explained(caught)))[:_LONGEST_CAUSE])
