"""football-data.org, version 4 of its API."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import time, timedelta
from functools import partial
from typing import Any

from pitchcast.domain.match import Match, Score, Status
from pitchcast.domain.round_names import read_round
from pitchcast.domain.seasons import season_name
from pitchcast.domain.source import Feed, Source
from pitchcast.sources import scores, values
from pitchcast.sources.dates import utc_time
from pitchcast.sources.http.address import ApiKey, base_of, code_of
from pitchcast.sources.provider import Agenda, Credit, FeedFile, Fetch, Provider
from pitchcast.sources.providers import Record, is_list_with, optional, text
from pitchcast.sources.reading import FileReading
from pitchcast.sources.scores import STATUSES, Side
from pitchcast.sources.stages import staged

NAME = "football-data-org"

_ON_NEUTRAL_GROUND = ("WC", "EC")
_CUP_PHASES = ("GROUP_STAGE", "LEAGUE_STAGE")
_NARROWING = {"dateFrom", "dateTo", "status", "matchday", "stage", "group"}
_WINNERS: dict[str, Side] = {"HOME_TEAM": "home", "AWAY_TEAM": "away"}
_PARTS = ("regularTime", "extraTime", "penalties")
_BASE_URL = "https://api.football-data.org"


def documents(source: Source, agenda: Agenda, fetch: Fetch) -> Iterator[FeedFile]:
    code, polling = code_of(source, "PL").upper(), agenda.polling(timedelta(minutes=10))
    url = f"{base_of(source, _BASE_URL).removesuffix('/v4')}/v4/competitions/{code}/matches"
    for season in agenda.seasons():
        address = season.address(f"{url}?season={season.year}", polling, None if code.isdigit() else code)
        # The free plan refuses older seasons. A refusal of the current one means a bad key.
        yield fetch(replace(address, absent_statuses=(404,) if season.current else (400, 403, 404)))


def read(document: Any, reading: FileReading) -> list[Feed] | None:
    records: Any = document.get("matches") if isinstance(document, dict) else None
    if not is_list_with("utcDate", records):
        return None
    coded = reading.each(records, lambda record: _coded_match(record, document))
    filters = document.get("filters")
    narrowed = isinstance(filters, dict) and not _NARROWING.isdisjoint(filters)
    return reading.feeds(NAME, coded, rolling=narrowed)


def _coded_match(record: Record, document: Record) -> tuple[str, Match]:
    competition = record.get("competition") or document.get("competition")
    code, stage = text(competition, "code"), text(record, "stage")
    kickoff = utc_time(record["utcDate"])
    # Until a match is TIMED, midnight stands in for its kick-off.
    untimed = record["status"] in ("SCHEDULED", "POSTPONED") and kickoff.time() == time.min
    knockout = read_round(stage).knockout
    matchday = "" if knockout else text(record, "matchday")
    return code, Match(
        text(record["homeTeam"], "name"),
        text(record["awayTeam"], "name"),
        kickoff.date(),
        None if untimed else kickoff,
        _season(record.get("season")),
        **_result(record)._asdict(),
        **staged(_round(stage, matchday), "" if knockout else _round(stage, ""), text(record, "group")),
        neutral=code in _ON_NEUTRAL_GROUND,
        playoff=knockout and text(competition, "type") == "LEAGUE",
        source_id=text(record, "id"),
    )


def _round(stage: str, matchday: str) -> str:
    """A cup's early stage stays in the name, for it tells the cup from a league."""
    name = "" if stage == "REGULAR_SEASON" else stage.replace("_", " ").capitalize()
    if not matchday:
        return name
    return f"{name}, Matchday {matchday}" if stage in _CUP_PHASES else f"Matchday {matchday}"


def _season(season: Record | None) -> str:
    first, last = (text(season, key) and utc_time(text(season, key)).year for key in ("startDate", "endDate"))
    return season_name(int(first), crosses_new_year=first != last) if first and last else ""


def _result(record: Record) -> scores.Result:
    status = STATUSES.get(values.simplify(text(record, "status")), Status.SCHEDULED)
    score = record.get("score") or {}
    winner, full = _WINNERS.get(text(score, "winner"), ""), _goals(score, "fullTime")
    if (duration := score.get("duration") or "REGULAR") == "REGULAR":
        return scores.settle(status, full, winner=winner if status is Status.AWARDED else "")
    # `fullTime` goes on to count extra time and the shoot-out, and its parts do not always add up to it.
    regular, added, kicks = (optional(partial(_goals, score, part)) for part in _PARTS)
    final = Score(regular.home + added.home, regular.away + added.away) if regular and added else None
    if duration == "EXTRA_TIME":
        fitting = full if full and scores.follows(full, regular or full) else None
        return scores.settle(status, regular, _agreed(winner, final, fitting) or final or fitting)
    regular = regular or scores.less(full, kicks)
    shootout = _agreed(winner, kicks, scores.less(full, final or regular))
    return scores.settle(status, regular, final, shootout, winner)


def _agreed(winner: Side, *versions: Score | None) -> Score | None:
    """Picks the first version of a score whose winner is the one that most fields give."""
    votes = Counter(filter(None, (winner, *map(scores.leader, versions))))
    side = max(votes, key=votes.__getitem__, default=None)
    return next((score for score in versions if scores.leader(score) == side), None)


def _goals(score: Record, part: str) -> Score | None:
    goals = score.get(part) or {}
    return scores.pair(goals.get("home"), goals.get("away"))


PROVIDER = Provider(
    Credit(
        "football-data.org",
        "https://www.football-data.org/",
        "Football data provided by the Football-Data.org API",
        "Needs a free key in FOOTBALL_DATA_ORG_TOKEN, which must stay private, and its credit line. "
        "Ten requests a minute. Crests are not licensed.",
        "Scores are delayed on the free plan.",
    ),
    results_rank=20,  # a live feed can call a match finished before its score is final
    fixtures_rank=20,
    hours_late=3,
    documents=documents,
    read_json=read,
    key=ApiKey("FOOTBALL_DATA_ORG_TOKEN", "X-Auth-Token"),
    per_minute=10,
)
