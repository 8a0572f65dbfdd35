"""An installation whose results files grow as live ones do."""

import csv
import io
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import yaml

from benchmarks.process import PITCHCAST, timed
from benchmarks.real_leagues import data_folder
from tests.support.fake_telegram import CHANNEL
from tests.support.operator import rows_before

FRIDAY = datetime(2024, 2, 9, 12, tzinfo=UTC)
WEEK = timedelta(weeks=1)


@dataclass
class Installation:
    folder: Path
    telegram_url: str
    competitions: list  # as in the config
    write_results: Callable[[Path, datetime], None] = lambda *_: None  # before each cycle
    command: Path = PITCHCAST
    history: bool = False  # only the first cycle fills it in

    def __post_init__(self):
        self.folder.mkdir(exist_ok=True)
        config = {
            "site": {"base_url": "https://example.org"},
            "telegram": {"chat_id": CHANNEL, "base_url": self.telegram_url},
            "competitions": self.competitions,
            "history": self.history,
        }
        (self.folder / "config.yaml").write_text(yaml.safe_dump(config))

    def cycle(self, now):
        self.write_results(self.folder, now)
        return self.run(now)

    def run(self, now):
        """A cycle on the files as they are."""
        return timed("run", "--now", now.isoformat(), cwd=self.folder, command=self.command)


def files(*paths):
    return [{"type": "file", "path": str(path)} for path in paths]


def as_it_stood(path, now, listed_until=date.max):
    """A football-data.co.uk file, with the matches that had not ended as fixtures."""
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    day, goals = header.index("Date"), header.index("HG" if "HG" in header else "FTHG")
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(header)
    for row in rows:
        starts = datetime.strptime(f"{row[day]} {row[day + 1]}Z", "%d/%m/%Y %H:%M%z")
        if starts + timedelta(hours=1) < now:  # the file's times are British
            table.writerow(row)
        elif starts.date() <= listed_until:
            table.writerow(row[:goals] + [""] * (len(header) - goals))
    return text.getvalue()


def premier_league(folder, telegram_url, command=PITCHCAST, history=False, **settings):
    """Each Friday's cycle reads a round's results, refits, draws the site, and posts twice."""
    seasons = ("2021", "2122", "2223", "2324")
    *past, current = (data_folder() / f"football-data-co-uk/mmz4281/{each}/E0.csv" for each in seasons)

    def write_results(into, now):
        (into / "E0.csv").write_bytes(rows_before(current, now.date()))
        shutil.copy(data_folder() / "openfootball/json/2023-24/en.1.json", into / "fixtures.json")

    league = {"preset": "premier-league", "sources": files(*past, "E0.csv", "fixtures.json"), **settings}
    return Installation(folder, telegram_url, [league], write_results, command, history)
