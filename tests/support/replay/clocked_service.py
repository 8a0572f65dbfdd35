"""The real service under a fake clock, which a driver moves by writing lines to standard input.

Each line is {"now": ISO time, "file_size_limit": bytes or null}. Once the scheduler has had its turn and
any cycle has ended, the reply is {"next": ISO time, "cycles": count}.
"""

import asyncio
import json
import multiprocessing
import resource
import sys
from datetime import datetime
from functools import partial
from pathlib import Path

import time_machine
from apscheduler.events import EVENT_JOB_ERROR, EVENT_JOB_EXECUTED

from pitchcast.cli.main import start_logging
from pitchcast.config.load import load_config
from pitchcast.service.main import run_service
from pitchcast.service.waking import Schedule
from pitchcast.service.worker import Worker


def obey(order, clock):
    limit = order["file_size_limit"]
    # To the program this is a full disk: a write that would grow a file fails.
    resource.setrlimit(
        resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY if limit is None else limit, resource.RLIM_INFINITY)
    )
    clock.move_to(datetime.fromisoformat(order["now"]))


async def main(config_path, clock):
    config = load_config(config_path)
    logging_set_up = partial(start_logging, False, timestamps=True)
    logging_set_up()
    # A forked cycle inherits the fake clock.
    schedule = Schedule(config, Worker(logging_set_up, multiprocessing.get_context("fork")))
    ticked = asyncio.Event()
    schedule.scheduler.add_listener(lambda event: ticked.set(), EVENT_JOB_EXECUTED | EVENT_JOB_ERROR)
    service = asyncio.create_task(run_service(config, schedule, ("127.0.0.1", 0)))
    orders = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(orders), sys.stdin
    )
    while True:
        await asyncio.wait([service, asyncio.create_task(ticked.wait())], return_when=asyncio.FIRST_COMPLETED)
        if service.done():
            return await service
        while schedule.busy:
            await asyncio.sleep(0.005)
        obey({"now": datetime.now().astimezone().isoformat(), "file_size_limit": None}, clock)
        print(json.dumps({"next": schedule.next_cycle().isoformat(), "cycles": schedule.cycles}), flush=True)
        if not (line := await orders.readline()):
            return None
        ticked.clear()
        obey(json.loads(line), clock)
        schedule.scheduler.wakeup()


if __name__ == "__main__":
    with time_machine.travel(datetime.fromisoformat(sys.argv[2])) as fake_clock:
        asyncio.run(main(Path(sys.argv[1]), fake_clock))
