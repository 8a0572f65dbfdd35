"""Running refits on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib import import_module

from pitchcast.domain.errors import InputError, PitchcastError
from pitchcast.forecasting.backtest.journal import code_hash

_CONNECT_SECONDS = 10


@contextmanager
def dask_workers(scheduler: str) -> Iterator[Executor]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'pitchcast[dask]'") from None
    try:
        distributed.comm.get_address_host_port(scheduler)  # a client that fails on this is slow to close
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{scheduler} is not a Dask address such as tcp://host:8786: {error}") from None
    except OSError as error:
        raise PitchcastError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        if strangers := [worker for worker, code in client.run(code_hash).items() if code != code_hash()]:
            raise PitchcastError(
                f"These Dask workers run another version of pitchcast: {', '.join(strangers)}"
            )
        yield client.get_executor(pure=False)
