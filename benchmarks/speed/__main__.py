"""Time and memory, as ratios to release 0.2.0 in the same run."""

import argparse
import shutil
import tempfile
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from benchmarks.process import PITCHCAST, timed
from benchmarks.real_leagues import data_folder
from benchmarks.speed import thirty
from benchmarks.speed.installation import FRIDAY, WEEK, premier_league
from benchmarks.speed.release import released_command
from pitchcast.domain.invented_league import simulate_league
from pitchcast.models.programs import compile_all
from pitchcast.resources import STAN_DIR
from pitchcast.store import forecasts
from pitchcast.store.database import open_database
from tests.support.fake_telegram import FakeTelegram
from tests.support.feed_files import own_csv
from tests.support.wikipedia import league_article

PARTS = ("start", "own", "thirty", "growth", "nations")
_WEEKS = 5


class Bench:
    def __init__(self, folder, telegram_url, released, by_cpu):
        self._folder, self._telegram_url = folder, telegram_url
        self._commands = {"old": released or released_command(), "new": PITCHCAST}
        self._seconds = (lambda cost: cost.cpu_seconds) if by_cpu else (lambda cost: cost.seconds)

    def cycles(self):
        """The two releases take turns, so that a change in the machine's speed meets both."""
        leagues = self._leagues("cycle")
        fridays = [FRIDAY + week * WEEK for week in range(_WEEKS + 1)]
        _, *weeks = ([each.cycle(friday) for each in leagues] for friday in fridays)
        self._cycle = median(self._seconds(old) for old, _ in weeks)
        print(f"A cycle of release 0.2.0 takes {self._cycle:.2f} s.\n")
        print("| | Measured | Must reach | Aim | Memory, MB |\n|---|--:|--:|--:|--:|")
        self._compare("A cycle after a Premier League round", weeks, 0.9, 0.5)
        idle = [[each.run(fridays[-1]) for each in leagues] for _ in range(2 * _WEEKS)]
        self._compare("A cycle with nothing new", idle, 1.1, 1.0)

    def start(self):
        starts = [each.cycle(FRIDAY) for each in self._leagues("start", history=True)]
        self._compare("A first start in mid-season, with its history", [starts], 0.8, 0.4)

    def nations(self):
        days = "--from", "2019-01-01", "--to", "2023-06-30"
        arguments = "backtest", data_folder() / "international/results.csv", *days, "--no-resume"
        costs = [timed(*arguments, command=command) for command in self._commands.values()]
        self._compare("The backtest of national teams, 2019 to June 2023", [costs], 0.5, 0.2)

    def own(self):
        """The first cycle compiles the model, and is not timed."""
        model = shutil.copy(STAN_DIR / "examples/league.stan", self._folder)
        league = premier_league(self._folder / "own", self._telegram_url, model=str(model))
        league.cycle(FRIDAY)
        before = _seconds_sampling(league)
        cost = league.cycle(FRIDAY + WEEK)
        beyond = (cost.seconds - _seconds_sampling(league) + before) / self._cycle
        _line("A cycle with your own model, beyond its sampling", f"{beyond:.2f}", 1, 0.5, cost)

    def thirty(self):
        costs = {}
        for name, install in {"three": thirty.three, "thirty": thirty.thirty}.items():
            pool = install(self._folder / name, self._telegram_url)
            pool.cycle(thirty.BEFORE_THE_WEEKEND)
            costs[name] = pool.cycle(thirty.AFTER_THE_WEEKEND)
        idle = pool.run(thirty.AFTER_THE_WEEKEND + timedelta(hours=1))
        thirty.write_league(pool.folder, "E0", thirty.TUESDAY_NIGHT)
        for name, cost in {
            "Thirty competitions, after a weekend in all of them": costs["thirty"],
            "The same, after one league's result": pool.run(thirty.TUESDAY_NIGHT),
            "The same, with nothing new": idle,
        }.items():
            _line(name, f"{self._seconds(cost) / self._cycle:.2f}", "", "", cost)
        self._grown("competitions", costs["three"], costs["thirty"])

    def growth(self):
        usual = self._predict(clubs=20, seasons=4)
        self._grown("seasons in a file", usual, self._predict(clubs=20, seasons=40))
        self._grown("matches in a season", usual, self._predict(clubs=62, seasons=4))
        small, large = (self._predict(clubs, seasons=1, article=True) for clubs in (10, 30))
        self._grown("results in a Wikipedia article", small, large)

    def _leagues(self, name, **settings):
        return [
            premier_league(self._folder / f"{name}-{age}", self._telegram_url, command, **settings)
            for age, command in self._commands.items()
        ]

    def _predict(self, clubs, seasons, article=False):
        """Half-way through a simulated league's last season."""
        names = [f"Club {number}" for number in range(clubs)]
        matches, day = [], date(2025 - seasons, 1, 4)
        # However many rounds there are, they fit into the same months.
        for index, match in enumerate(simulate_league(day, clubs=names, seasons=seasons)):
            year, place = divmod(index, clubs * (clubs - 1))
            when = date(day.year + year, 2, 1) + timedelta(days=place // (clubs // 2) * 133 // (clubs - 1))
            match = match._replace(day=when, kickoff=None, season=str(when.year), round="")
            matches.append(match if when < date(2024, 6, 15) else match.as_fixture())
        path = self._folder / f"{clubs}-clubs-{seasons}-seasons-2024.{'wikitext' if article else 'csv'}"
        path.write_bytes(league_article(matches).encode() if article else own_csv(matches))
        return timed("predict", path, "--now", "2024-06-15")

    def _compare(self, name, pairs, must, aim):
        ratios = sorted(self._seconds(new) / self._seconds(old) for old, new in pairs)
        spread = f" ({ratios[0]:.2f}–{ratios[-1]:.2f})" if ratios[1:] else ""
        _line(name, f"{median(ratios):.2f}{spread}", must, aim, pairs[-1][1])

    def _grown(self, what, usual, large):
        _line(
            f"Ten times the {what}", f"{self._seconds(large) / self._seconds(usual):.1f} times", "", "", large
        )


def _seconds_sampling(league):
    with open_database(league.folder / "data/pitchcast.sqlite") as db:
        ids = [id_ for (id_,) in db.execute("SELECT id FROM forecasts")]
        return sum(forecasts.load_forecast(db, id_).timings["fit_seconds"] for id_ in ids)


def _line(name, measured, must, aim, cost):
    print(f"| {name} | {measured} | {must} | {aim} | {cost.megabytes:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS, help="these, after the cycles")
    parser.add_argument("--release", type=Path, help="0.2.0's command, in place of installing it")
    parser.add_argument("--cpu", action="store_true", help="go by processor time, as on a busy machine")
    options = parser.parse_args()
    data_folder()
    compile_all()
    with tempfile.TemporaryDirectory() as scratch, FakeTelegram() as telegram:
        bench = Bench(Path(scratch), telegram.base_url, options.release, options.cpu)
        for part in ("cycles", *options.only):
            getattr(bench, part)()


if __name__ == "__main__":
    main()
