"""Our own processes. None outlives the work that it was started for."""

import atexit
import gc
import math
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Executor

# A killed process cannot tidy up, but its pipes close. This waits on one, and tidies up if no line came.
_WATCHER = ("/bin/sh", "-c", 'read -r _ || exec "$@"', "pitchcast-watcher", sys.executable, "-P", __file__)


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """Counts the cores that this process may run on, up to its container's quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        if (cgroup / names[0]).exists():
            quota, period = " ".join((cgroup / name).read_text() for name in names).split()
            if quota.isdigit():
                return min(allowed, math.ceil(int(quota) / int(period)))
    return allowed


def collect_garbage_seldom() -> None:
    """Suits a process that lives for seconds, and makes many objects but little garbage."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # or every object would be searched once more on the way out


def kill_tree(pid: int) -> None:
    """Kills a process, its descendants and any group that it leads, but never the caller."""
    import psutil

    below = []
    with suppress(psutil.NoSuchProcess):
        below = [child.pid for child in psutil.Process(pid).children(recursive=True)]
    _kill(below if pid == os.getpid() else [pid, *below, -pid])


def kill_users_of(folder: Path) -> None:
    """Kills the processes whose command line names a file in this scratch folder."""
    import psutil

    _kill(
        process.pid
        for process in psutil.process_iter(["cmdline"])
        if any(f"{folder}{os.sep}" in argument for argument in process.info["cmdline"] or ())
    )


def end_with_parent() -> None:
    """Makes this `multiprocessing` child, and any group that it leads, end when its parent does."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            while os.getppid() == parent.pid:  # loky's children have no pipe from their parent to wait on
                time.sleep(0.1)
            _kill([-os.getpid(), os.getpid()])

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Gives a temporary folder. It goes, with every process that works in it, however its owner ends."""
    folder = Path(tempfile.mkdtemp(prefix="pitchcast-"))
    watcher = subprocess.Popen(
        [*_WATCHER, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # so that it outlives a signal to its owner's whole group
    )
    try:
        yield folder
    except BaseException:
        _abandon(folder)
        raise
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        watcher.communicate(b"\n")


@contextmanager
def local_workers(count: int) -> "Iterator[Executor]":
    """Unlike the standard pool, loky's does not run the caller's script again in each worker."""
    from loky import ProcessPoolExecutor

    # Every core has a process of its own, and the linear algebra's threads would only fight over them.
    with scratch_folder() as scratch:  # a worker that is killed cannot remove its temporary files
        variables = {"OPENBLAS_NUM_THREADS": "1", "TMPDIR": str(scratch)}
        pool = ProcessPoolExecutor(count, initializer=_follow_parent, env=variables)
        try:
            yield pool
        finally:
            pool.shutdown(kill_workers=True)


def _follow_parent() -> None:
    """Leaves Ctrl-C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()


def _abandon(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)  # first, so that a chain still waiting for a core cannot start
    kill_users_of(folder)
    shutil.rmtree(folder, ignore_errors=True)


def _kill(pids: Iterable[int]) -> None:
    """A negative number names a process group."""
    for pid in pids:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)


if __name__ == "__main__":
    _abandon(Path(sys.argv[1]))
