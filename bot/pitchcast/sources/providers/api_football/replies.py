"""Reading API-Football's replies: fixtures, prices, statistics and standings."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from pitchcast.config.presets.catalog import division_key, load_division
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match, Pair, Score, Status
from pitchcast.domain.round_names import read_round
from pitchcast.domain.seasons import season_name
from pitchcast.domain.source import Feed, TableLine
from pitchcast.domain.stages import QUALIFYING
from pitchcast.sources import scores, values
from pitchcast.sources.details import detailed
from pitchcast.sources.providers.records import (
    Record,
    average_odds,
    drawn_feeds,
    optional,
    read_each,
    text,
    utc_time,
)
from pitchcast.sources.reading import About, FileReading, refusal
from pitchcast.sources.remarks import STATUSES, Side
from pitchcast.sources.stages import round_label, staged

NAME = "api-football"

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
        return [
            replace(feed, details=tuple(filter(None, (optional(partial(_prices, r)) for r in records or ()))))
        ]
    if route == "fixtures/statistics":
        found = optional(lambda: _statistics(records, document["parameters"]["fixture"]))
        return [replace(feed, details=(found,) if found else ())]
    if route == "standings":
        league = optional(lambda: records[0]["league"]) or {}
        return [replace(feed, code=_code(league), standings=optional(lambda: tuple(_tallies(league))) or ())]
    raise InputError(f"{reading.origin}: is API-Football's reply to /{route}, which holds no matches")


def _fixtures(records: list[Record], reading: FileReading, *, rolling: bool) -> list[Feed]:
    seasons = defaultdict(list)
    for code, match in read_each(records, lambda record: (_code(record["league"]), _match(record)), reading):
        seasons[code, int(match.season)].append(match)
    coded = [
        (code, m) for (code, year), matches in seasons.items() for m in _of_a_season(code, year, matches)
    ]
    return [replace(feed, details_roll=True) for feed in drawn_feeds(NAME, reading, coded, rolling=rolling)]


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
