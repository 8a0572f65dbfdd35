"""A cycle that learns one round of a 20-club league: with no archive, with 100 rounds, and in a tenth season.

The timed cycle is a whole `pitchcast run`, and so is the one before it. Earlier rounds are announced,
reviewed and graded as usual, but from copies of one Forecast, which saves hundreds of fits.
"""

import resource
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

from pitchcast.config.load import load_config
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.record import Record
from pitchcast.forecasting.build import build_forecast
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.store.database import open_database
from tests.support.feed_files import own_csv
from tests.support.sites import forecast_at

_MATCHES = simulate_league(date(2015, 8, 8), clubs=INVENTED_CLUBS[:20], seasons=10)
_FRIDAYS = [
    datetime.combine(match.day, datetime.min.time(), UTC) - timedelta(hours=12) for match in _MATCHES[::10]
]
_NOW = len(_FRIDAYS) - 14  # 24 rounds into the last season
_ARCHIVES = {"no archive": 0, "100 rounds": 100, "tenth season": _NOW - 1}
_CONFIG = "competitions:\n  - {name: League, sources: [{type: file, path: results.csv}]}\n"
_REPEATS = 5


def _run(folder, now):
    """Its wall and CPU seconds."""
    command = [
        sys.executable,
        "-m",
        "pitchcast",
        "run",
        "-c",
        folder / "config.yaml",
        "--now",
        now.isoformat(),
    ]
    started, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu


def _prepare(folder, rounds):
    folder.mkdir()
    (folder / "config.yaml").write_text(_CONFIG, encoding="utf-8")
    (folder / "results.csv").write_bytes(own_csv(_MATCHES))
    config = load_config(folder / "config.yaml")
    results = Record(config.competitions[0], tuple(_MATCHES))
    real = build_forecast(inputs_at(results, _FRIDAYS[_NOW]), _FRIDAYS[_NOW])

    def copied(inputs, now):
        last = max((match.day for match in inputs.matches if match.decided), default=None)
        changes = {"season_name": inputs.season, "as_of": now, "last_result": last, "playable": None}
        return real.model_copy(update=changes)

    with open_database(config.database) as db, patch("pitchcast.forecasting.build.build_forecast", copied):
        for friday in _FRIDAYS[_NOW - 1 - rounds : _NOW - 1]:
            forecast_at(db, config.settings, results, friday)
    _run(folder, _FRIDAYS[_NOW - 1])


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: Path(scratch) / str(rounds) for name, rounds in _ARCHIVES.items()}
        for name, folder in folders.items():
            _prepare(folder, _ARCHIVES[name])
        times = {name: [] for name in folders}
        for _ in range(_REPEATS):
            for name, folder in folders.items():
                # In place, since a site that has been moved is drawn again whole.
                before = shutil.copytree(folder, Path(scratch) / "before")
                times[name].append(_run(folder, _FRIDAYS[_NOW]))
                shutil.rmtree(folder)
                before.rename(folder)
        bare_wall, bare_cpu = map(min, zip(*times["no archive"], strict=True))
        for name, folder in folders.items():
            wall, cpu = map(min, zip(*times[name], strict=True))
            rounds, weeks = (len(list(folder.glob(f"site/{where}/*.md"))) for where in ("*/rounds", "weeks"))
            print(
                f"{name} ({rounds} rounds, {weeks} weeks): {wall:.2f} s, {wall / bare_wall:.2f} times; "
                f"CPU {cpu:.2f} s, {cpu / bare_cpu:.2f} times"
            )


if __name__ == "__main__":
    main()
