"""API-Football, version 3: whole seasons of fixtures, to which other replies add prices and statistics."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from pitchcast.config.presets.catalog import division_key, load_division
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match, Pair, Score, Status
from pitchcast.domain.round_names import read_round
from pitchcast.domain.seasons import season_name
from pitchcast.domain.source import Feed, Source, TableLine
from pitchcast.domain.stages import QUALIFYING
from pitchcast.sources import scores, values
from pitchcast.sources.dates import utc_time
from pitchcast.sources.details import detailed, with_details
from pitchcast.sources.http.address import Address, ApiKey, Cadence, Meter, base_of, code_of
from pitchcast.sources.provider import Agenda, Credit, FeedFile, Fetch, Provider, after
from pitchcast.sources.providers import Record, optional, text
from pitchcast.sources.reading import About, FileReading, refusal
from pitchcast.sources.scores import STATUSES, Side
from pitchcast.sources.stages import round_label, staged
from pitchcast.sources.tables.prices import average_odds

NAME = "api-football"

_BASE_URL = "https://v3.football.api-sports.io"
_DAY = timedelta(days=1)
_DAILY = Cadence(_DAY)
# Minutes after a match should have ended. Without live coverage, its result may take two days.
_PROMPTLY = (*range(0, 60, 5), *range(60, 240, 14), *range(240, 2 * 24 * 60, 28))
_SPARINGLY = (10, 40, 3 * 60, 12 * 60)
_MOST_PAGES, _MOST_STATISTICS = 20, 30
_PAGES = re.compile(rb'"paging"[^}]*"total":\s*(\d+)')  # a page of prices is megabytes to parse

_ERRORS: dict[str, About] = {
    "token": "key",
    "access": "key",
    "requests": "quota",
    "rateLimit": "pace",
    "plan": "plan",
}
_STATUSES = STATUSES | dict.fromkeys(("et", "bt", "p", "susp", "int"), Status.LIVE)
_ROUNDS = {
    "32nd Finals": "Round of 64",
    "16th Finals": "Round of 32",
    "8th Finals": "Round of 16",
    "3rd Place Final": "Third place",
}
_STATISTICS = {"shots": "Total Shots", "shots_on_target": "Shots on Goal", "xg": "expected_goals"}
_JULY, _AUGUST = 7, 8
_ON_NEUTRAL_GROUND = ("1", "4")


def documents(source: Source, agenda: Agenda, fetch: Fetch) -> Iterator[FeedFile]:
    code, dated = code_of(source, "39"), bool(agenda.competition.season_starts)
    awaited = {match: ends for match, ends in agenda.recent.items() if match.awaited}
    prompt = agenda.polling(timedelta(hours=1))._replace(at=after(set(awaited.values()), _PROMPTLY))
    sparingly = Cadence(at=after(agenda.last_whistles(awaited)[0], _SPARINGLY))
    found = []
    # With no calendar, a season that began last year may still be under way.
    for season in agenda.seasons(None if dated else 1):
        ends = season.ends + (not dated) * 365 * _DAY
        under_way = season.current or season.ends <= agenda.now < ends
        address = Address(
            f"{base_of(source, _BASE_URL)}/fixtures?league={code}&season={season.year}",
            prompt if under_way else Cadence(),
            known_code(code),
            season=season.name if dated else "",
            final_after=ends,
            optional=season.optional or not dated,
            cost=1,
            sparingly=sparingly if under_way else Cadence(),
        )
        found.append((address, fetch(address)))
    for address, fixtures in found:  # every season's results come before anything that adds to them
        yield fixtures.joined(_details(address, fixtures, agenda, fetch), _joined)


def _details(address: Address, fixtures: FeedFile, agenda: Agenda, fetch: Fetch) -> Iterator[FeedFile]:
    """Fetches prices, standings and statistics. Prices last a week, so they can wait for the result."""
    if not fixtures.digest or agenda.now > (address.final_after or agenda.now):
        return
    base, _, query = address.url.rpartition("/fixtures?")

    extra = replace(address, code=None, optional=True, rolling=True, sparingly=None)

    def ask(path: str, schedule: Cadence = _DAILY, final: datetime | None = None) -> FeedFile:
        return fetch(replace(extra, url=f"{base}/{path}", schedule=schedule, final_after=final))

    with_results = Cadence(_DAY, set(agenda.recent.values()))
    yield (first := ask(f"odds?{query}&page=1", with_results))
    pages = _PAGES.search(first.body())
    for page in range(2, min(int(pages[1]) if pages else 0, _MOST_PAGES) + 1):
        yield ask(f"odds?{query}&page={page}", with_results)
    if agenda.competition.kind == "league":
        yield ask(f"standings?{query}")
    if agenda.recent or fixtures.changed:
        played = (
            (m.ends, m.source_id) for feed in fixtures.feeds() for m in feed.matches if m.played and m.ends
        )
        for ends, fixture in sorted(played, reverse=True)[:_MOST_STATISTICS]:
            # Expected goals may be added later.
            yield ask(f"fixtures/statistics?fixture={fixture}", final=ends + _DAY)


def _joined(feeds: list[Feed]) -> list[Feed]:
    """Qualifying rounds are left out: the FA Cup's are 700 ties between clubs of which nothing is known."""
    proper = (replace(f, matches=tuple(m for m in f.matches if m.stage != QUALIFYING)) for f in feeds)
    return with_details(list(proper))


def known_code(league: str) -> str | None:
    return code if division_key(code := f"{NAME}/{league}") else None


def read(document: Any, reading: FileReading) -> list[Feed] | None:
    if not (isinstance(document, dict) and "response" in document and document.keys() & {"get", "errors"}):
        return None
    if errors := document.get("errors"):
        kind, said = next(iter(errors.items())) if isinstance(errors, dict) else ("", errors)
        raise refusal(reading.origin, said, _ERRORS.get(kind, ""))
    route, records = text(document, "get").strip("/"), document["response"]
    feed = Feed(NAME, reading.origin, ())
    if route in ("fixtures", "fixtures/headtohead") and isinstance(records, list):
        asked = document.get("parameters") or ()
        return _fixtures(records, reading, rolling=not {"league", "season", "timezone"}.issuperset(asked))
    if route == "odds":
        prices = (optional(partial(_prices, record)) for record in records or ())
        return [replace(feed, details=tuple(filter(None, prices)))]
    if route == "fixtures/statistics":
        found = optional(lambda: _statistics(records, document["parameters"]["fixture"]))
        return [replace(feed, details=(found,) if found else ())]
    if route == "standings":
        league = optional(lambda: records[0]["league"]) or {}
        return [replace(feed, code=_code(league), standings=optional(lambda: tuple(_tallies(league))) or ())]
    raise InputError(f"{reading.origin}: is API-Football's reply to /{route}, which holds no matches")


def _fixtures(records: list[Record], reading: FileReading, *, rolling: bool) -> list[Feed]:
    seasons = defaultdict(list)
    for code, match in reading.each(records, lambda record: (_code(record["league"]), _match(record))):
        seasons[code, int(match.season)].append(match)
    coded = [
        (code, m) for (code, year), matches in seasons.items() for m in _of_a_season(code, year, matches)
    ]
    return [replace(feed, details_roll=True) for feed in reading.feeds(NAME, coded, rolling=rolling)]


def _code(league: Record) -> str:
    """Many countries have a Premier League, so a name goes with its country."""
    country = text(league, "country").replace("-", " ").replace("World", "")
    return known_code(text(league, "id")) or f"{country}/{text(league, 'name')}".lstrip("/")


def _of_a_season(code: str, year: int, matches: list[Match]) -> Iterator[Match]:
    """A season goes by the year in which it starts. In a league, what is no matchday is a play-off."""
    known = load_division(key) if (key := division_key(code)) else None
    days = [match.day for match in matches if match.day]
    if known and known.season_starts:
        season = season_name(year, crosses_new_year=known.season_starts > 1)
    else:
        year = min(year, min(days).year)
        season = season_name(year, crosses_new_year=max(days).year > year or min(days).month >= _JULY)
    names = {read_round(match.round) for match in matches}
    league = (
        known.kind == "league" if known else any(name.matchday and not name.group_phase for name in names)
    )
    for match in matches:
        playoff = league and bool(match.round) and not read_round(match.round).matchday
        yield match._replace(season=season, playoff=playoff)


def _match(record: Record) -> Match:
    fixture, league = record["fixture"], record["league"]
    kickoff, status = utc_time(fixture["date"]), str(fixture["status"]["short"]).lower()
    match = Match(
        text(record["teams"]["home"], "name"),
        text(record["teams"]["away"], "name"),
        kickoff.date(),
        None if status == "tbd" else kickoff,
        str(int(league["season"])),
        **_result(record, status)._asdict(),
        **_round(text(league, "round"), kickoff.month),
        neutral=text(league, "id") in _ON_NEUTRAL_GROUND,
        source_id=text(fixture, "id"),
    )
    return detailed(match, optional(lambda: _statistics(record["statistics"], "")))


def _round(name: str, month: int) -> dict[str, Any]:
    """Reads names such as `Regular Season - 4`, `Group A - 1` and `Promotion Play-offs - Final`."""
    stage, _, last = name.rpartition(" - ")
    if last.isdigit():
        return staged(
            round_label(stage, f"Matchday {last}"), "" if re.fullmatch(r"Group \w", stage) else stage
        )
    early = re.search("qualif|preliminary", name, re.IGNORECASE) or (name == "Play-offs" and month == _AUGUST)
    return staged(round_label(stage, _ROUNDS.get(last, last)), QUALIFYING if early else stage)


def _result(record: Record, status: str) -> scores.Result:
    parts = {"goals": record.get("goals")} | (record.get("score") or {})
    total, regular, added, kicks = (
        optional(partial(_goals, parts.get(part) or {}))
        for part in ("goals", "fulltime", "extratime", "penalty")
    )
    total = total or regular
    sides: tuple[Side, ...] = ("home", "away")
    winner: Side = next((side for side in sides if record["teams"][side].get("winner")), "")
    if status in ("awd", "wo"):
        return scores.settle(Status.AWARDED, total, winner=winner)
    extra = status == "aet" or (added and (status == "pen" or any(added)))
    if not extra:
        regular = regular or total
    elif regular == total and added and any(added):
        regular = scores.less(total, added)
    elif regular == total and status == "aet" and scores.leader(total):
        regular = None  # in qualifying rounds, `fulltime` counts the extra time
    undecided = status == "pen" or (status == "aet" and not scores.leader(total))
    state = _STATUSES.get(status, Status.SCHEDULED)
    return scores.settle(state, regular, total if extra else None, kicks, winner if undecided else "")


def _goals(goals: Record) -> Score | None:
    return scores.pair(goals["home"], goals["away"])


def _prices(record: Record) -> Match:
    bets = [
        (bet["id"], {each["value"]: each["odd"] for each in bet["values"]})
        for bookmaker in record["bookmakers"]
        for bet in bookmaker["bets"]
    ]
    odds = average_odds(
        ([price.get(name) for name in ("Home", "Draw", "Away")] for bet, price in bets if bet == 1),
        ([price.get(name) for name in ("Over 2.5", "Under 2.5")] for bet, price in bets if bet == 5),
        utc_time(record["fixture"]["date"]) - utc_time(record["update"]),
    )
    return Match("", "", odds=odds, source_id=text(record["fixture"], "id"))


def _statistics(teams: list[Record], fixture: object) -> Match:
    sides = [
        {each["type"]: values.measure(str(each["value"])) for each in team["statistics"]} for team in teams
    ]
    measures: dict[str, Any] = {
        name: [side.get(kind) for side in sides] for name, kind in _STATISTICS.items()
    }
    home, away = (text(team["team"], "name") for team in teams)
    pairs: dict[str, Any] = {name: Pair(*pair) for name, pair in measures.items() if None not in pair}
    return Match(home, away, **pairs, source_id=str(fixture))


def _tallies(league: Record) -> Iterator[TableLine]:
    for row in (row for table in league["standings"] for row in table):
        games, goals = row["all"], row["all"]["goals"]
        counts = games["played"], games["win"], games["draw"], goals["for"], goals["against"], row["points"]
        yield TableLine(
            text(league, "season"), text(row["team"], "name"), *(int(count or 0) for count in counts)
        )


PROVIDER = Provider(
    Credit(
        "API-Football",
        "https://www.api-football.com/",
        "Fixtures, results, statistics and odds from API-Football",
        "Needs a paid key in API_FOOTBALL_KEY, since the free one has no current season. No resale. "
        "It grants no right to publish: that must come from the competition's rights holders.",
        "Results come within minutes, or up to two days where it has no live coverage.",
    ),
    results_rank=25,  # it keeps the score of a match that is later awarded
    fixtures_rank=18,
    documents=documents,
    read_json=read,
    key=ApiKey("API_FOOTBALL_KEY", "x-apisports-key"),
    meter=Meter(
        "requests",
        "day",
        "x-ratelimit-requests-remaining",
        ("x-ratelimit-requests-limit",),
        "x-ratelimit-limit",
    ),
    hours_late=0,
)
