"""Fits in a process that runs for months, or is killed."""

import gc
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from pitchcast.domain.competition import Sampling
from pitchcast.domain.errors import PitchcastError
from pitchcast.models.fit import fit, prepare
from pitchcast.models.programs import executable, program_path
from pitchcast.models.sampler import sample
from pitchcast.processes import usable_cores
from tests.support.forecasts import league_inputs

pytestmark = pytest.mark.slow

LONG_FIT = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it as ignored
from pitchcast.domain.competition import Sampling
from pitchcast.models.fit import fit
from tests.support.forecasts import league_inputs
fit(league_inputs().model_copy(update={"sampling": Sampling(warmup=100_000)}), cores=1)
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    executable(program_path("classic"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return tmp_path


def eventually(found):
    for _ in range(3000):
        if result := found():
            return result
        time.sleep(0.02)
    pytest.fail("it never happened")


def running_chains(parent):
    chains = []
    for child in psutil.Process(parent).children():
        try:
            chains += [child] if "method=sample" in child.cmdline() else []
        except psutil.Error:
            continue
    return chains


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_fifty_fits_leave_disk_memory_and_processes_flat(scratch):
    problem, me = prepare(league_inputs()), psutil.Process()
    compiled, effort = executable(program_path("classic")), replace(problem.effort, warmup=5, draws=150)

    def held_after(fits):
        for seed in range(fits):
            problem.read(sample(compiled, problem.data, effort, seed, seconds=120).draws)
        gc.collect()
        return me.memory_info().rss, (me.num_fds(), threading.active_count(), len(me.children()))

    (memory_before, handles_before), (memory, handles) = held_after(5), held_after(45)
    assert list(scratch.iterdir()) == []
    assert all(now <= before for now, before in zip(handles, handles_before, strict=True))
    assert memory - memory_before < 5e6  # the draws of 45 fits would be twice this


def test_a_fit_that_hangs_is_stopped_at_its_time_limit(scratch):
    frozen = []

    def freeze():
        frozen.extend(eventually(lambda: running_chains(os.getpid())))
        frozen[0].suspend()

    freezer = threading.Thread(target=freeze)
    freezer.start()
    with pytest.raises(PitchcastError, match="time limit of 2 seconds"):
        fit(league_inputs().model_copy(update={"sampling": Sampling(warmup=100_000, time_limit=2)}), cores=1)
    freezer.join()
    assert gone(frozen[0])
    assert running_chains(os.getpid()) == []
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("kill", "sent"),
    [
        (os.kill, signal.SIGKILL),
        (os.kill, signal.SIGTERM),
        (os.kill, signal.SIGINT),
        (os.killpg, signal.SIGKILL),
    ],
)
def test_a_process_ended_mid_fit_leaves_nothing_behind(scratch, kill, sent):
    root = Path(__file__).parents[2]
    with subprocess.Popen(
        [sys.executable, "-c", LONG_FIT], cwd=root, start_new_session=True, stderr=subprocess.DEVNULL
    ) as owner:
        try:
            [chain] = eventually(lambda: running_chains(owner.pid))
            chain.suspend()  # or it would soon die by itself, of a broken pipe
            helpers = psutil.Process(owner.pid).children()
            kill(owner.pid, sent)
            eventually(lambda: owner.poll() is not None and all(map(gone, helpers)))
        finally:
            owner.kill()
    assert list(scratch.iterdir()) == []


def test_the_draws_depend_on_the_seed_and_not_on_the_cores():
    inputs = league_inputs()
    one, two = (fit(inputs, cores=cores).posterior.attack for cores in (1, 2))
    assert np.array_equal(one, two)
    assert not np.array_equal(one, fit(inputs.model_copy(update={"seed": 2})).posterior.attack)


@pytest.mark.parametrize(
    ("files", "limited"),
    [
        ({"cpu.max": "50000 100000\n"}, True),
        ({"cpu.max": "max 100000\n"}, False),
        ({"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"}, True),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, False),
    ],
)
def test_cores_follow_a_containers_quota(tmp_path, files, limited):
    unlimited = usable_cores(tmp_path)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_cores(tmp_path) == (1 if limited else unlimited)
