"""A first start in the last round of the Premier League 2024-25, in usual cycles, by processor time.

`--three-ways` plays that season at once, late and with outages, and compares the archives.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import psutil

from benchmarks.process import PITCHCAST
from benchmarks.real_leagues import data_folder
from pitchcast.api.files import results_from_files
from pitchcast.models.programs import compile_all
from tests.support import three_ways
from tests.support.fake_telegram import TOKEN, FakeTelegram
from tests.support.operator import Operator, at

SEASONS = ("2021", "2122", "2223", "2324", "2425")


def main():
    compile_all()
    os.environ["TELEGRAM_BOT_TOKEN"] = TOKEN
    paths = [data_folder() / f"football-data-co-uk/mmz4281/{season}/E0.csv" for season in SEASONS]
    season = list(results_from_files(paths[-1:])[0].matches)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if "--three-ways" in sys.argv:
            schedules = three_ways.schedules(season).items()
            three_ways.assert_alike(
                season, [three_ways.play(folder / way, season, at) for way, at in schedules]
            )
            print("Every round's table, results and chances agree, and every explanation chains.")
        else:
            first_start(folder, paths)


def install(folder, paths, telegram, history):
    folder.mkdir()
    operator = Operator(folder, telegram)
    operator.configure(history=history)
    sources = ", ".join(f"{{type: file, path: '{path}'}}" for path in paths)
    text = operator.config_path.read_text().replace("name: League", "preset: premier-league")
    operator.config_path.write_text(text.replace("{type: file, path: results.csv}", sources))
    return operator


def first_start(folder, paths):
    with FakeTelegram() as telegram:
        usual = install(folder / "usual", paths, telegram, history=False)
        cycles = [run(usual, at("2025-04-11T18:00") + timedelta(weeks=week))[1] for week in range(6)]
    cycle = statistics.median(cycles[1:])
    with FakeTelegram() as telegram:
        posted, whole = run(install(folder / "new", paths, telegram, history=True), at("2025-05-24T12:00"))
    reports = len(list((folder / "new/site/premier-league/rounds").glob("*.html")))
    print(f"A usual cycle takes {cycle:.1f} s of processor time.")
    print(f"Current pages and posts: {posted / cycle:.2f} cycles (limit 2)")
    print(f"History, with {reports} rounds' reports: {whole / cycle:.1f} cycles (limit 20)")


def run(operator, now):
    """Processor seconds until the last post arrived, and until the end."""
    command = [PITCHCAST, "run", "--now", now.isoformat()]
    posted, before = [0.0], sum(os.times()[2:4])
    with subprocess.Popen(
        command, cwd=operator.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as child:

        def note_the_post():
            with suppress(psutil.Error):
                posted.append(sum(psutil.Process(child.pid).cpu_times()[:4]))

        operator.telegram.on_accept = note_the_post
        log = child.stderr.read().decode()
    if child.returncode:
        sys.exit(log)
    return posted[-1], sum(os.times()[2:4]) - before


if __name__ == "__main__":
    main()
