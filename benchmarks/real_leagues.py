"""The providers' files, for the accuracy scripts. `PITCHCAST_TEST_DATA` names their folder."""

import csv
import os
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path

from pitchcast.api.files import results_from_files
from pitchcast.domain.inputs import Arrival, Signal
from pitchcast.domain.match import Match, Pair
from pitchcast.domain.record import Record
from pitchcast.forecasting.pools import arrivals

BIG_FIVE = ("E0", "D1", "SP1", "I1", "F1")
SECOND_TIERS = ("E1", "D2", "SP2", "I2", "F2")
NORDIC = ("NOR", "DNK", "SWE")
OTHERS = ("N1", "P1", "B1", "T1", "SC0")
LAST_TUNING_SEASON = "2018-19"
REPORTED_DAYS = date(2019, 7, 1), date(2025, 6, 30)


def data_folder() -> Path:
    if not (folder := os.environ.get("PITCHCAST_TEST_DATA")):
        raise SystemExit("This needs real provider files: set PITCHCAST_TEST_DATA.")
    return Path(folder)


def league_files(code: str) -> list[Path]:
    """Every file of the league, oldest first."""
    folder = data_folder() / "football-data-co-uk"
    if code in NORDIC:
        return [folder / "new" / f"{code}.csv"]
    return sorted(folder.glob(f"mmz4281/*/{code}.csv"), key=lambda path: (path.parent.name < "9", path))


def europe_files() -> list[Path]:
    """Every season of the three UEFA cups, and of the thirteen countries' top divisions."""
    leagues = (path for code in (*BIG_FIVE, *OTHERS, *NORDIC) for path in league_files(code))
    recent = (path for path in leagues if not path.parent.name.startswith(("0", "9")))
    return [*recent, *sorted(data_folder().glob("openfootball/txt/champions-league/*/*.txt"))]


@cache
def league(code: str) -> Record:
    """The unbroken run of seasons from 2012."""
    [results] = results_from_files(league_files(code))
    return replace(results, matches=tuple(match for match in results.matches if match.season >= "2012"))


def arrivals_in(code: str, signals: tuple[Signal, ...]) -> tuple[Arrival, ...]:
    """For one of the big five or of their second tiers, from the other."""
    if code in BIG_FIVE:
        above, below = (), league(SECOND_TIERS[BIG_FIVE.index(code)]).matches
    else:
        above, below = league(BIG_FIVE[SECOND_TIERS.index(code)]).matches, ()
    return tuple(arrivals(league(code).matches, above, below, prices="odds" in signals))


def fivethirtyeight(code: str, results: Record) -> dict[str, dict[str, str]]:
    """FiveThirtyEight's row for each of the league's matches that it forecast, by match key."""
    shown = {spelling: club for club, spellings in results.source_names.items() for spelling in spellings}
    with (data_folder() / "fivethirtyeight" / "forecasts.csv").open(encoding="utf-8") as file:
        rows = {
            (row["date"], shown.get(row["home"]), shown.get(row["away"])): row
            for row in csv.DictReader(file)
            if row["league"] == code
        }
    return {
        match.key: row
        for match in results.matches
        if (row := rows.get((str(match.day), match.home, match.away)))
    }


def with_xg(code: str, results: Record) -> Record:
    rows = fivethirtyeight(code, results)

    def filled(match: Match) -> Match:
        row = rows.get(match.key)
        return (
            match._replace(xg=Pair(float(row["home_xg"]), float(row["away_xg"])))
            if row and row["home_xg"]
            else match
        )

    return replace(results, matches=tuple(map(filled, results.matches)))
