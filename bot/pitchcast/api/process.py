"""Working in the caller's process as the command line does in its own, and leaving it as it was."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_SET_BY_LIBRARIES = ("KMP_DUPLICATE_LIB_OK",)  # by threadpoolctl


@contextmanager
def borrowed_process() -> Iterator[None]:
    before = {name: os.environ[name] for name in _SET_BY_LIBRARIES if name in os.environ}
    try:
        # With several threads, linear algebra on matrices this small is slower, and its last digits differ.
        with _thread_pools().limit(limits=1):
            yield
    finally:
        for name in _SET_BY_LIBRARIES:
            os.environ.pop(name, None)
        os.environ.update(before)


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
