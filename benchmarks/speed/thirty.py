"""One pool in October 2022: 19 real leagues, UEFA's three cups, and 8 simulated leagues."""

from datetime import UTC, date, datetime
from functools import cache

from benchmarks.real_leagues import data_folder
from benchmarks.speed.installation import Installation, as_it_stood, files
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import visible_at
from tests.support.feed_files import own_csv

BEFORE_THE_WEEKEND = datetime(2022, 10, 14, 12, tzinfo=UTC)
AFTER_THE_WEEKEND = datetime(2022, 10, 18, 8, tzinfo=UTC)
TUESDAY_NIGHT = datetime(2022, 10, 18, 23, tzinfo=UTC)

_PRESETS = {
    "E0": "premier-league",
    "E1": "championship",
    "E2": "league-one",
    "D1": "bundesliga",
    "D2": "2-bundesliga",
    "SP1": "la-liga",
    "I1": "serie-a",
    "F1": "ligue-1",
    "N1": "eredivisie",
    "P1": "primeira-liga",
    "B1": "belgian-pro-league",
    "T1": "super-lig",
    "SC0": "scottish-premiership",
    "DNK": "danish-superliga",
    "NOR": "eliteserien",
    "SWE": "allsvenskan",
}
_SECOND_DIVISIONS = {"SP2": "Spain", "I2": "Italy", "F2": "France"}
_CUPS = {"cl": "champions-league", "el": "europa-league", "conf": "conference-league"}
_SIMULATED = ("Netherlands", "Portugal", "Belgium", "Turkey", "Scotland", "Denmark", "Norway", "Sweden")
_CODES = (*_PRESETS, *_SECOND_DIVISIONS)
_WHOLE_HISTORIES = ("DNK", "NOR", "SWE")  # one file has every season
# Later seasons, and the matches after a split, were not known yet.
_LISTED_UNTIL = dict.fromkeys(_WHOLE_HISTORIES, date(2023, 3, 20)) | {"SC0": date(2023, 4, 24)}
_SEASONS = ("1920", "2021", "2122")


def thirty(folder, telegram_url):
    competitions = [
        *({"preset": preset, "sources": _league_files(code)} for code, preset in _PRESETS.items()),
        *(_below(country, 2, _league_files(code)) for code, country in _SECOND_DIVISIONS.items()),
        *(_below(country, 2, files(f"{country}.csv")) for country in _SIMULATED),
        *(
            {"preset": preset, "sources": _cup_files(name), "ratings_from": []}
            for name, preset in _CUPS.items()
        ),
    ]
    return Installation(folder, telegram_url, competitions, _write_all)


def three(folder, telegram_url):
    """A tenth as many."""
    leagues = [{"preset": _PRESETS[code], "sources": _league_files(code)} for code in ("E0", "D1")]
    cup = {"preset": _CUPS["cl"], "sources": _cup_files("cl"), "ratings_from": []}
    return Installation(folder, telegram_url, [*leagues, cup], _write_all)


def write_league(folder, code, now):
    root = data_folder() / "football-data-co-uk"
    path = root / (f"new/{code}.csv" if code in _WHOLE_HISTORIES else f"mmz4281/2223/{code}.csv")
    (folder / f"{code}.csv").write_text(as_it_stood(path, now, _LISTED_UNTIL.get(code, date.max)), "utf-8")


def _write_all(folder, now):
    for code in _CODES:
        write_league(folder, code, now)
    for country in _SIMULATED:
        (folder / f"{country}.csv").write_bytes(own_csv(visible_at(_simulated(country), now)))


def _below(country, tier, sources):
    return {"name": f"{country} {tier}", "country": country, "tier": tier, "sources": sources}


def _league_files(code):
    past = (data_folder() / f"football-data-co-uk/mmz4281/{season}/{code}.csv" for season in _SEASONS)
    return files(*(path for path in past if path.exists()), f"{code}.csv")


def _cup_files(name):
    paths = (
        data_folder() / f"openfootball/txt/champions-league/{year}-{year - 1999}/{name}.txt"
        for year in range(2019, 2023)
    )
    return files(*(path for path in paths if path.exists()))


@cache
def _simulated(country):
    clubs = [f"{club} {country}" for club in INVENTED_CLUBS[:18]]
    return simulate_league(date(2019, 8, 10), clubs=clubs, seasons=4, seed=_SIMULATED.index(country))
