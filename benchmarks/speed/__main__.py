"""Time, memory and size. Times are in cycles of release 0.1.0, measured in the same run."""

import argparse
import os
import tempfile
import time
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path
from statistics import median

import pitchcast
from benchmarks.process import Cost, timed
from benchmarks.real_leagues import BIG_FIVE, data_folder
from benchmarks.speed import thirty
from benchmarks.speed.installation import FRIDAY, WEEK, premier_league, premier_league_files
from benchmarks.speed.release import released_command
from benchmarks.speed.store_growth import season_growth
from pitchcast.domain.invented_league import simulate_league
from pitchcast.models.programs import compile_all
from tests.support.fake_telegram import FakeTelegram
from tests.support.feed_files import own_csv

PARTS = ("cycle", "pool", "store", "python", "growth", "commands")
_WEEKS, _REPEATS, _WEEKENDS = 5, 3, 2
_SINCE_MONDAY = timedelta(days=4, hours=2)
_SEASONS = ("2223", "2324", "2425", "2526")


class Bench:
    def __init__(self, folder, telegram_url, released, by_cpu):
        self._folder, self._telegram_url, self._released = folder, telegram_url, released
        self._seconds = (lambda cost: cost.cpu_seconds) if by_cpu else (lambda cost: cost.seconds)

    def heading(self, with_ours):
        """The two versions take turns, so that a change in the machine's speed meets both."""
        old = premier_league(self._folder / "old", self._telegram_url, self._released or released_command())
        versions = [old, self._league] if with_ours else [old]
        weeks = [[each.cycle(FRIDAY + week * WEEK) for each in versions] for week in range(_WEEKS + 1)]
        self._theirs, *self._ours = zip(*weeks[1:], strict=True)
        self._unit = median(map(self._seconds, self._theirs))
        print(f"Release 0.1.0's cycle takes {_spread(map(self._seconds, self._theirs))} s.\n")
        print("| | Measured | Must reach | Aim | Memory, MB |\n|---|--:|--:|--:|--:|")

    def cycle(self):
        self._row("A cycle after a Premier League round", self._ours[0], 1.15, 0.6)
        live, costs = premier_league(self._folder / "live", self._telegram_url), []
        for friday in (FRIDAY + week * WEEK for week in (1, 3, 4)):  # the weeks with no midweek round
            live.cycle(friday - _SINCE_MONDAY)
            costs.append(live.cycle(friday))
        self._row("The same, when Monday's cycle has run", costs)

    def pool(self):
        pool, weekends = self._pool
        later = thirty.AFTER_THE_WEEKEND + timedelta(hours=1)
        idle = [pool.run(later) for _ in range(_WEEKS)]
        results = []
        for code in thirty.PLAYED_ON_TUESDAY:
            thirty.write_league(pool.folder, code, thirty.TUESDAY_NIGHT)
            results.append(pool.run(thirty.TUESDAY_NIGHT))
        self._row("Thirty competitions, after one league's result", results, 2, 1)
        self._row("The same, after a weekend in all of them", weekends, 20, 8)
        self._row("The same, with nothing new", idle, 0.5, 0.2)
        _line("Its peak memory, MB", f"{max(each.megabytes for each in (*weekends, *results)):.0f}", 700, 400)

    def store(self):
        size, forecasts = season_growth(self._folder)
        _line(f"The store's growth in a season of {forecasts} Forecasts, MB", f"{size / 1e6:.1f}", 15, 5)

    def python(self):
        paths = premier_league_files(*_SEASONS)
        results = pitchcast.load(paths)
        first = pitchcast.forecast(results, now=FRIDAY)
        weeks = (FRIDAY + week * WEEK for week in range(1, _WEEKS + 1))
        seconds = [_call(pitchcast.forecast, results, now=now) for now in weeks]
        self._row("A second `forecast` in one process", seconds, 0.4, 0.15)
        self._row("`load`, four seasons", [_call(pitchcast.load, paths) for _ in range(_REPEATS)])
        pairings = zip(first.fixtures.home[:_REPEATS], first.fixtures.away, strict=False)
        self._row("`what_if`", [_call(first.what_if, {pairing: "home"}) for pairing in pairings])

    def growth(self):
        """Each must stay under ten times, in time and in memory."""
        few = thirty.three(self._folder / "three", self._telegram_url)
        few.cycle(thirty.BEFORE_THE_WEEKEND)
        self._grown("competitions", few.cycle(thirty.AFTER_THE_WEEKEND), self._pool[1][0])
        usual = self._predict(clubs=20, seasons=4)
        self._grown("seasons", usual, self._predict(clubs=20, seasons=40))
        self._grown("matches in a season", usual, self._predict(clubs=62, seasons=4))

    def commands(self):
        seasons, shared = premier_league_files(*_SEASONS), data_folder()
        europe = [
            *(
                shared / f"football-data-co-uk/mmz4281/{s}/{code}.csv"
                for s in _SEASONS[:3]
                for code in BIG_FIVE
            ),
            *sorted(shared.glob("openfootball/txt/champions-league/202[234]-*/cl.txt")),
        ]
        last = FRIDAY + _WEEKS * WEEK
        self._league.cycle(last)
        for name, arguments in {
            "A cycle with nothing new": ("run", "--now", last.isoformat()),
            "`predict`, four seasons": ("predict", *seasons, "--now", "2026-01-01"),
            "`ratings`, five leagues and a cup": ("ratings", *europe, "--now", "2025-01-01"),
            "`status`": ("status",),
            "`--help`": ("--help",),
        }.items():
            self._row(name, [timed(*arguments, cwd=self._league.folder) for _ in range(_REPEATS)])
        days = "--from", "2024-08-01", "--to", "2025-06-30"
        self._row("`backtest`, one season", [timed("backtest", *seasons[:3], *days, "--no-resume")])

    @cached_property
    def _league(self):
        return premier_league(self._folder / "new", self._telegram_url)

    @cached_property
    def _pool(self):
        """As it is after the weekend, and what that cost."""
        pool = thirty.thirty(self._folder / "thirty", self._telegram_url)
        pool.cycle(thirty.BEFORE_THE_WEEKEND)
        return pool, list(pool.cycles_from_here(thirty.AFTER_THE_WEEKEND, _WEEKENDS))

    def _predict(self, clubs, seasons):
        """Half-way through a simulated league's last season."""
        names = [f"Club {number}" for number in range(clubs)]
        matches, day = [], date(2025 - seasons, 1, 4)
        # However many rounds there are, they fit into the same months.
        for index, match in enumerate(simulate_league(day, clubs=names, seasons=seasons)):
            year, place = divmod(index, clubs * (clubs - 1))
            when = date(day.year + year, 2, 1) + timedelta(days=place // (clubs // 2) * 133 // (clubs - 1))
            matches.append(match._replace(day=when, kickoff=None, season=str(when.year), round=""))
        (path := self._folder / f"{clubs}-clubs-{seasons}-seasons.csv").write_bytes(own_csv(matches))
        return timed("predict", path, "--now", "2024-06-15")

    def _row(self, name, costs, *targets):
        cycles = _spread(self._seconds(cost) / self._unit for cost in costs)
        peak = max(cost.megabytes for cost in costs)
        _line(name, cycles, *(targets or ("", "")), f"{peak:.0f}" if peak else "")

    def _grown(self, what, usual, large):
        times = self._seconds(large) / self._seconds(usual)
        _line(
            f"Ten times the {what}",
            f"{times:.1f} times",
            10,
            "",
            f"{large.megabytes / usual.megabytes:.1f} times",
        )


def _call(function, *arguments, **options):
    started, before = time.perf_counter(), sum(os.times()[:4])
    function(*arguments, **options)
    return Cost(time.perf_counter() - started, sum(os.times()[:4]) - before, 0)


def _spread(values):
    values = sorted(values)
    digits = 2 if values[0] < 10 else 1
    middle = f"{median(values):.{digits}f}"
    return f"{middle} ({values[0]:.{digits}f}–{values[-1]:.{digits}f})" if values[1:] else middle


def _line(name, measured, must="", aim="", memory=""):
    print(f"| {name} | {measured} | {must} | {aim} | {memory} |", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="these rows alone")
    parser.add_argument("--release", type=Path, help="0.1.0's command, in place of installing it")
    parser.add_argument("--cpu", action="store_true", help="go by processor time, as on a busy machine")
    options = parser.parse_args()
    data_folder()
    compile_all()
    with tempfile.TemporaryDirectory() as scratch, FakeTelegram() as telegram:
        bench = Bench(Path(scratch), telegram.base_url, options.release, options.cpu)
        bench.heading(with_ours="cycle" in options.only)
        for part in options.only:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
