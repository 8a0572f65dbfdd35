"""Cycles that cannot finish, and so cannot report themselves."""

import asyncio
import os
import shutil
import signal
from functools import partial
from unittest.mock import patch

import pytest

from pitchcast.cli.main import start_logging
from pitchcast.config.load import load_config
from pitchcast.service.waking import Schedule
from pitchcast.service.worker import Worker
from pitchcast.store.state import changing_state
from tests.support.fake_telegram import TOKEN, FakeTelegram
from tests.support.operator import Operator

pytestmark = pytest.mark.slow

WORKER = Worker(partial(start_logging, False))


@pytest.fixture
def operator(tmp_path, monkeypatch):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
    with FakeTelegram() as telegram:
        operator = Operator(tmp_path, telegram)
        operator.cycle()
        telegram.chats.clear()
        yield operator


def run_cycles(schedule, count):
    for _ in range(count):
        asyncio.run(schedule._run())


def set_mode(operator, mode):
    with operator.store() as db, changing_state(db) as state:
        state.mode = mode


def test_the_alert_gives_the_cause_once_and_clears(operator):
    schedule = Schedule(load_config(operator.config_path), WORKER)
    set_mode(operator, "rehearsal")
    run_cycles(schedule, 4)
    (alert,) = operator.alerts()
    assert "holds a rehearsal" in alert

    set_mode(operator, "live")
    shutil.rmtree(operator.site)
    with patch("pitchcast.cycle.publisher.publish_site", side_effect=SystemExit), pytest.raises(SystemExit):
        operator.cycle()
    with operator.store() as db:
        assert db.execute("SELECT 1 FROM problems WHERE key = 'crashing'").fetchone()

    run_cycles(schedule, 1)
    assert operator.alerts()[1].startswith("Cleared") and (operator.site / "index.html").exists()


def test_a_store_that_is_damaged_while_the_service_rests_is_told_once(operator):
    schedule = Schedule(load_config(operator.config_path), WORKER)
    run_cycles(schedule, 1)
    planned = schedule.next_cycle()
    (operator.folder / "data/pitchcast.sqlite").write_text("not a database " * 100)
    assert schedule.next_cycle() < planned

    run_cycles(schedule, 4)
    (alert,) = operator.alerts()
    assert "Restore it from a backup" in alert


def test_a_cycle_that_cannot_start_for_want_of_a_temporary_folder_is_told(operator, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(operator.folder / "gone"))
    run_cycles(Schedule(load_config(operator.config_path), WORKER), 3)
    assert "could not be started" in operator.alerts()[0]


def test_a_cycle_that_is_killed_is_named_as_such():
    assert "killed" in asyncio.run(WORKER.run(partial(signal.raise_signal, signal.SIGKILL)))
    assert "status 3" in asyncio.run(WORKER.run(partial(os._exit, 3)))
