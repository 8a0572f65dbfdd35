"""Upgrading a store is all or nothing, and keeps what the folder remembered."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pitchcast.store import migrations
from pitchcast.store.database import open_database
from pitchcast.store.state import load_state
from tests.support.operator import at


@pytest.fixture
def released(tmp_path):
    return Path(shutil.copy(Path(__file__).parents[1] / "released/0.1.0/store/pitchcast.sqlite", tmp_path))


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump()), db.execute("PRAGMA user_version").fetchone()


def test_every_kind_of_note_becomes_state(released):
    notes = {
        "short_notice/league": "yes",
        "chat/-5": "-1005",
        "updates/42": "7",
        "next_preview/cup": "",
        "uploaded": "abc",
        "receipts_lost": "2025-03-01T00:00:00+00:00",
    }
    with closing(sqlite3.connect(released)) as db, db:
        db.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?)", notes.items())
        db.execute("INSERT INTO setbacks VALUES ('channel', 2, '2025-03-01T00:00:00+00:00', 1, 'Down.')")
    with open_database(released) as db:
        state = load_state(db)
    assert (state.identity, state.mode) == ("c7fa3b12d96e4cb7af164d5795d92706", "rehearsal")
    assert (state.last_cycle, state.restored_at) == (at("2025-03-28T12:00"), at("2025-03-01"))
    assert state.next_previews == {"league": at("2025-04-03T15:00")}
    assert (state.short_notice, state.uploaded, state.has_receipts) == ({"league"}, "abc", True)
    assert state.pauses == {}  # so the next cycle tries the chat at once
    assert state.moved_chats == {"-5": "-1005"}


def test_a_python_step_that_fails_leaves_the_store_as_it_was(released, tmp_path, monkeypatch):
    step = tmp_path / "004_99_failing.py"
    step.write_text("def migrate(db):\n    db.execute('DELETE FROM weeks')\n    1 / 0\n")
    monkeypatch.setattr(migrations, "__path__", [*migrations.__path__, str(tmp_path)])
    monkeypatch.setattr(migrations, "_STEPS", [*migrations._STEPS, step])
    before = dump(released)
    with pytest.raises(ZeroDivisionError), open_database(released):
        pass
    assert dump(released) == before
