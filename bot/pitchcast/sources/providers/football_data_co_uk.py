"""football-data.co.uk: a file a season for the main leagues, and one for all seasons of each other league."""

import re
from calendar import FRIDAY, TUESDAY
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match
from pitchcast.domain.seasons import season_name
from pitchcast.domain.source import Feed, Source
from pitchcast.sources import values
from pitchcast.sources.http.address import USUAL_FIRST_MONTH, Address, Cadence, base_of, code_of
from pitchcast.sources.provider import Agenda, Credit, FeedFile, Fetch, Provider
from pitchcast.sources.tables.match_table import read_matches, with_extras
from pitchcast.sources.tables.table import TextTable

NAME = "football-data-co-uk"
UK = ZoneInfo("Europe/London")

_DIVISION_CODES = "E0 E1 E2 E3 EC SC0 SC1 SC2 SC3 D1 D2 I1 I2 SP1 SP2 F1 F2 N1 B1 P1 T1 G1"
DIVISIONS = frozenset(_DIVISION_CODES.split())
COUNTRIES = {
    "ARG": "Argentina", "AUT": "Austria", "BRA": "Brazil", "CHN": "China", "DNK": "Denmark",
    "FIN": "Finland", "IRL": "Ireland", "JPN": "Japan", "MEX": "Mexico", "NOR": "Norway",
    "POL": "Poland", "ROU": "Romania", "RUS": "Russia", "SWE": "Sweden", "SWZ": "Switzerland", "USA": "USA",
}  # fmt: skip

_BASE_URL = "https://football-data.co.uk"
_DOWNLOADS_A_WEEK = 2
# These headings are of the outcome, which the goals give, and of a hundred columns of prices.
_NOT_KEPT = re.compile(r"\d+|FTR|Res|([A-Z\d]{2,}|P|(Avg|Max)[ACH]*)[HDA]|Bb[A-Z1].*|.*[<>]2\.5|AHC?h")
# Results are promised on Sunday and Wednesday nights, but were there by Monday morning on 2 of 11 weekends.
# Noon is still in time for that evening's preview.
_RESULTS = (TUESDAY, time(12)), (FRIDAY, time(12))
_FIXTURES = (TUESDAY, time(14)), (FRIDAY, time(18))


def documents(source: Source, agenda: Agenda, fetch: Fetch) -> Iterator[FeedFile]:
    base, code = base_of(source, _BASE_URL), code_of(source, "E0 or NOR").upper()
    results, fixtures = _weekly(_RESULTS, agenda.now), _weekly(_FIXTURES, agenda.now)
    address = partial(Address, per_week=_DOWNLOADS_A_WEEK)
    if code in COUNTRIES:
        held, coming = f"{COUNTRIES[code]}/", "new_league_fixtures.csv"
        yield fetch(address(f"{base}/new/{code}.csv", results, held))
    elif code in DIVISIONS:
        held, coming = code, "fixtures.csv"
        for season in agenda.seasons(USUAL_FIRST_MONTH, coming=False):
            url = f"{base}/mmz4281/{season.name[2:].replace('-', '')}/{code}.csv"
            file = address(url, results, code, season.name, season.ends, season.optional)
            # Its server offers similar names in place of a missing file.
            yield fetch(replace(file, absent_statuses=(300, 404)))
    else:
        known = ", ".join([*_DIVISION_CODES.split(), *COUNTRIES])
        raise InputError(f"{NAME} has no league with the code {source.code}. It has {known}.")
    yield fetch(address(f"{base}/{coming}", fixtures, held, optional=True, rolling=True, shared=True))


def _weekly(updates: tuple[tuple[int, time], ...], now: datetime) -> Cadence:
    """`updates` are weekdays, each with the UK time by which the file is new."""
    today = now.astimezone(UK).date()
    monday = today - timedelta(days=today.weekday())
    times = [
        datetime.combine(monday + timedelta(days=weekday, weeks=weeks), at, UK).astimezone(UTC)
        for weekday, at in updates
        for weeks in (-1, 0, 1)
    ]
    return Cadence(timedelta(weeks=1), times)


def _recognises(table: TextTable) -> bool:
    names = table.places.keys()
    if "div" in names and not names.isdisjoint(("hometeam", "ht", "fthg")):
        return not table.rows or any(
            code.strip().upper() in DIVISIONS for code in table.at(table.places["div"])
        )
    return names >= {"country", "league", "home"} and not names.isdisjoint(("hg", "avgh", "maxh"))


def read(table: TextTable) -> list[Feed] | None:
    if not _recognises(table):
        return None
    if table.unended and not table.reading.cut_short:
        _forget_cut_price(table)
    table.apply_layout()
    matches = read_matches(table, "day-first", UK)
    if getattr(table.reading.layout, "type", None) != NAME:  # it is the user's copy, and may feed their model
        matches = with_extras(table, matches, lambda heading: not _NOT_KEPT.fullmatch(heading))
    if "div" in table.places:
        codes = table.read(lambda text: values.label(text).upper(), "league", optional=True)
        matches = _with_seasons(matches, codes)
    else:
        codes = table.read(_league_code, "country", "league", optional=True)
    lists_fixtures = "home_goals" not in table.columns or not any(match.decided for match in matches)
    return table.reading.feeds(NAME, zip(codes, matches, strict=True), rolling=lists_fixtures)


def _forget_cut_price(table: TextTable) -> None:
    """The site ends every line, so a last price with no line end and under two decimals may be cut."""
    if table.rows and values.simplify(table.header[-1]).endswith(("ca", "avga", "<25")):
        last = table.rows[max(table.rows)]
        if len(last[-1].replace(",", ".").partition(".")[2]) < 2:
            last[-1] = ""


def _league_code(country: str, league: str) -> str:
    known = (name for name in COUNTRIES.values() if values.simplify(name) == values.simplify(country))
    return f"{next(known, values.label(country))}/{values.label(league)}"


def _with_seasons(matches: list[Match], codes: list[str]) -> list[Match]:
    """Main leagues run from July to June, except that those resumed in 2020 played on into August."""
    days = {(code, match.day) for code, match in zip(codes, matches, strict=True) if match.day}
    resumed = {code for code, day in days if (day.year, day.month) == (2020, 7)}
    seasons: dict[tuple[str, date | None], str] = {}
    for code, day in days:
        opening = date(2020, 8, 15) if day.year == 2020 and code in resumed else date(day.year, 7, 1)
        seasons[code, day] = season_name(day.year - (day < opening), crosses_new_year=True)
    return [
        match._replace(season=match.season or seasons.get((code, match.day), ""))
        for code, match in zip(codes, matches, strict=True)
    ]


PROVIDER = Provider(
    Credit(
        "Football-Data.co.uk",
        "https://www.football-data.co.uk/",
        "Results and odds from Football-Data.co.uk",
        "For private individuals' own betting or research, with two downloads of a file a week. Not for "
        "commercial or data-training products that use bots, scrapers or AI, and not to be redistributed. "
        "Ask before you publish from it.",
        "Results are fetched at noon on Tuesday and Friday, so they are up to four days late, at times more.",
    ),
    results_rank=10,
    fixtures_rank=40,
    hours_late=4 * 24,
    documents=documents,
    read_table=read,
)
