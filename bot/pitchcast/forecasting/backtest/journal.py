"""Keeps finished refits in the cache, so that an interrupted backtest can go on."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

import pitchcast
from pitchcast.domain.errors import PitchcastError
from pitchcast.forecasting.backtest.refits import RefitResult, Trial
from pitchcast.models.cmdstan import cache_dir, cmdstan_version
from pitchcast.resources import STAN_DIR

_SET_UP = """
    CREATE TABLE IF NOT EXISTS answers (
        trial TEXT, refit TEXT, answer TEXT, day TEXT DEFAULT CURRENT_DATE, PRIMARY KEY (trial, refit)
    );
    DELETE FROM answers WHERE day < date('now', '-30 days');
"""


def trial_key(trial: Trial) -> str:
    """Returns a key that changes with the data, the options and the code, so no stale result is found."""
    return hashlib.sha256(f"{trial!r}{code_hash()}{cmdstan_version()}".encode()).hexdigest()


@cache
def code_hash() -> str:
    package = Path(pitchcast.__file__).parent
    folders = [*(package / name for name in ("domain", "models", "simulate", "forecasting")), STAN_DIR]
    files = [path for folder in folders for path in sorted(folder.rglob("*"))]
    sources = [path.read_bytes() for path in files if path.suffix in (".py", ".json", ".stan")]
    return hashlib.sha256(b"".join(sources)).hexdigest()


class Journal(sqlite3.Connection):
    def answers(self, trial: str) -> dict[str, RefitResult]:
        rows = self.execute("SELECT refit, answer FROM answers WHERE trial = ?", (trial,))
        return {refit: RefitResult(*json.loads(answer)) for refit, answer in rows}

    def add(self, trial: str, answers: Mapping[str, RefitResult]) -> None:
        with self:
            self.executemany(
                "INSERT OR REPLACE INTO answers (trial, refit, answer) VALUES (?, ?, ?)",
                [(trial, refit, json.dumps(answer)) for refit, answer in answers.items()],
            )


@contextmanager
def open_journal() -> Iterator[Journal]:
    path = cache_dir() / "backtests.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60, factory=Journal)) as journal:
            journal.executescript(_SET_UP)
            yield journal
    except (sqlite3.Error, PermissionError) as error:
        raise PitchcastError(
            f"The backtest cannot keep its progress in {path}: {error}. "
            "Delete that file, or set PITCHCAST_CACHE_DIR to a folder that you can write to."
        ) from error
