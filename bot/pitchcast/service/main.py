"""Running the service's three parts until a signal stops it."""

import asyncio
import logging
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import uvicorn

from pitchcast.config.load import Config
from pitchcast.cycle.admission import check_live
from pitchcast.domain.errors import InputError
from pitchcast.publish.adapter import adapter_for
from pitchcast.service.status import status_text
from pitchcast.service.waking import Schedule
from pitchcast.service.web import web_app
from pitchcast.service.worker import Worker
from pitchcast.store.database import service_lock

log = logging.getLogger(__name__)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # signals are the service's to handle, since it has a cycle to stop as well


def serve_until_stopped(config: Config, start_logging: Callable[[], None], address: tuple[str, int]) -> None:
    asyncio.run(run_service(config, Schedule(config, Worker(start_logging)), address))


async def run_service(config: Config, schedule: Schedule, address: tuple[str, int]) -> None:
    stop = asyncio.Event()
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(signal_number, stop.set)
    with service_lock(config.settings.data_dir), _listen(*address) as listener:
        check_live(config)
        options = uvicorn.Config(
            web_app(config, schedule),
            log_config=None,
            access_log=False,
            lifespan="off",
            timeout_graceful_shutdown=2,
        )
        server = _Server(options)
        async with asyncio.TaskGroup() as parts:
            parts.create_task(server.serve([listener]))
            bot = parts.create_task(_run_bot(config))
            schedule.start()
            log.info("Serving on http://%s:%d/", *listener.getsockname()[:2])
            await stop.wait()
            log.info("Stopping.")
            server.should_exit = True
            bot.cancel()
            await schedule.stop()


async def _run_bot(config: Config) -> None:
    """A service that only posts loads no chat's client."""
    listening = (adapter_for(platform) for platform in config.settings.platforms if platform.listens)
    await asyncio.gather(*(adapter.listen(config, partial(status_text, config)) for adapter in listening))


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Set `server.host` or `server.port`."
        ) from None
