import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import time_machine

from pitchcast.domain.errors import InputError
from pitchcast.store.database import open_database
from pitchcast.store.state import changing_state
from tests.support.fake_telegram import CHANNEL, TOKEN, FakeTelegram
from tests.support.operator import Operator, at, files_in, pitchcast
from tests.support.site_links import broken_pages


@pytest.mark.slow
def test_the_demo_prints_its_posts_and_builds_a_whole_site(tmp_path):
    done = pitchcast("demo", "--dir", tmp_path)
    assert done.returncode == 0, done.stderr
    (tmp_path / "site/CNAME").write_text("mine")
    assert pitchcast("demo", "--dir", tmp_path).stdout == done.stdout
    assert (tmp_path / "results.csv").read_text("utf-8").count(",,\n") == 6 * 6  # six rounds to play
    assert (tmp_path / "site/CNAME").read_text() == "mine"
    assert all(words in done.stdout for words in ("Preview of", "Review of", "simulated", "index.html"))
    assert broken_pages(tmp_path / "site") == []


def test_the_demo_never_replaces_an_operators_files(tmp_path):
    Operator(tmp_path)
    before = files_in(tmp_path)
    assert pitchcast("demo", "--dir", tmp_path).returncode == 2
    assert files_in(tmp_path) == before


def test_the_demo_never_replaces_a_store_that_has_gone_live(tmp_path):
    (tmp_path / "config.yaml").write_text("# Written by `pitchcast demo`, and then made my own.")
    with open_database(tmp_path / "data/pitchcast.sqlite") as db, changing_state(db) as state:
        state.mode = "live"
    before = files_in(tmp_path)
    assert pitchcast("demo", "--dir", tmp_path).returncode == 2
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("command", ["run --dry-run", "backup"])
def test_a_damaged_store_is_named(tmp_path, command):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/pitchcast.sqlite").write_text("not a database " * 100)
    done = Operator(tmp_path).command(*command.split())
    assert done.returncode == 2 and "Restore it" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
def test_a_store_that_is_damaged_inside_is_not_backed_up(tmp_path):
    operator = Operator(tmp_path)
    operator.cycle("2025-03-28")
    with (tmp_path / "data/pitchcast.sqlite").open("r+b") as store:
        store.seek(4 * 4096)
        store.write(b"\xff" * 4096)
    done = operator.command("backup", "copies/")
    assert done.returncode == 2 and "Restore it" in done.stderr
    assert not any((tmp_path / "copies").iterdir())


@pytest.mark.slow
def test_a_backup_goes_into_a_new_folder_but_never_into_the_site(tmp_path):
    operator = Operator(tmp_path)
    operator.cycle("2025-03-28")
    assert operator.command("backup", "copies/").returncode == 0
    assert len(list(tmp_path.glob("copies/pitchcast-*.sqlite"))) == 1
    assert operator.command("backup", "site").returncode == 2


@pytest.mark.slow
def test_two_runs_at_once_post_once(tmp_path):
    with FakeTelegram() as telegram, ThreadPoolExecutor(2) as pool:
        operator = Operator(tmp_path, telegram)
        runs = list(pool.map(lambda _: operator.command("run", "--now", "2025-03-28T12:00"), range(2)))
    assert ([run.returncode for run in runs], len(operator.posts())) == ([0, 0], 1)


@pytest.mark.slow
def test_status_says_when_cycles_have_stopped(tmp_path):
    operator = Operator(tmp_path)
    with time_machine.travel(at("2025-03-28")):
        operator.cycle()
    assert "overdue" in operator.command("status").stdout


@pytest.mark.slow
def test_doctor_names_what_is_wrong_and_posts_nothing(tmp_path):
    with FakeTelegram() as telegram:
        operator = Operator(tmp_path, telegram)
        assert operator.command("doctor").returncode == 0
        telegram.kicked.add(CHANNEL)
        (tmp_path / "results.csv").unlink()
        done = operator.command("doctor")
        assert operator.posts() == []
    failed = [line.split(":")[0] for line in done.stdout.splitlines() if line.startswith("FAILED")]
    assert (done.returncode, failed) == (1, ["FAILED League", "FAILED Telegram channel"])


@pytest.mark.slow
def test_the_token_is_nowhere_when_telegram_answers_401_under_verbose_logging(tmp_path):
    with FakeTelegram() as telegram:
        telegram.token = "another"
        done = Operator(tmp_path, telegram).command("--verbose", "run", "--now", "2025-03-28T12:00")
    secret = TOKEN.partition(":")[2]
    assert done.returncode == 1 and "<secret>" in done.stderr
    assert secret not in done.stdout + done.stderr
    assert not any(secret.encode() in content for content in files_in(tmp_path).values())


@pytest.mark.slow
def test_replay_says_when_the_numbers_differ(tmp_path):
    operator = Operator(tmp_path)
    operator.cycle("2025-03-21")
    operator.cycle("2025-03-28")
    with operator.store() as db:
        db.execute("UPDATE forecasts SET inputs = (SELECT inputs FROM forecasts WHERE id = 1)")
    done = operator.command("replay")
    assert done.returncode == 1 and "provenance.data_hash" in done.stdout


@pytest.mark.slow
def test_a_cycle_with_nothing_new_loads_no_heavy_library(tmp_path):
    Operator(tmp_path).cycle("2025-03-28")
    command = [sys.executable, "-X", "importtime", "-m", "pitchcast", "run", "--now", "2025-03-28"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "pydantic" in imported
    assert not imported & {"numpy", "pandas", "jinja2", "babel", "httpx", "telegram", "cmdstanpy"}


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 999", "newer pitchcast"),
        ("PRAGMA application_id = 1", "not a pitchcast database"),
    ],
)
def test_a_newer_or_foreign_database_is_refused(tmp_path, statement, message):
    with open_database(tmp_path / "store"):
        pass
    with closing(sqlite3.connect(tmp_path / "store")) as db:
        db.execute(statement)
    with pytest.raises(InputError, match=message), open_database(tmp_path / "store"):
        pass
