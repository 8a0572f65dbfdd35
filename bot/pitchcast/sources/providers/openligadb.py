"""OpenLigaDB. Volunteers enter its results, and each has their own way with extra time."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from pitchcast.domain.match import Match, Score, Status
from pitchcast.domain.round_names import read_round
from pitchcast.domain.source import Feed, Source
from pitchcast.sources import scores, values
from pitchcast.sources.dates import utc_time
from pitchcast.sources.http.address import base_of, code_of
from pitchcast.sources.provider import Agenda, Credit, FeedFile, Fetch, Provider
from pitchcast.sources.providers import Record, is_list_with, text
from pitchcast.sources.reading import FileReading
from pitchcast.sources.stages import staged

NAME = "openligadb"

_KIND_BY_NAME = {"elfmeter": "shootout", "verläng": "extra", "halbzeit": "half", "ende": "final"}
_KIND_BY_TYPE = {1: "half", 2: "final", 3: "extra", 4: "shootout", 5: "shootout"}
_LAST_STOPPAGE_MINUTE = 100
_EARLIEST_YEAR = 1971  # an unknown date is given as 1970 or as the year 1
_BASE_URL = "https://api.openligadb.de"


def documents(source: Source, agenda: Agenda, fetch: Fetch) -> Iterator[FeedFile]:
    code, polling = code_of(source, "bl1"), agenda.polling(timedelta(minutes=10))
    for season in agenda.seasons():
        yield fetch(
            season.address(f"{base_of(source, _BASE_URL)}/getmatchdata/{code}/{season.year}", polling, code)
        )


def read(records: Any, reading: FileReading) -> list[Feed] | None:
    if not is_list_with("matchID", records):
        return None
    return reading.feeds(NAME, reading.each(records, _coded_match))


def _coded_match(record: Record) -> tuple[str, Match] | None:
    stamp = text(record, "matchDateTimeUTC")
    if not stamp or (kickoff := utc_time(stamp)).year < _EARLIEST_YEAR:
        return None
    stage = text(record.get("group"), "groupName")
    return text(record, "leagueShortcut").lower(), Match(
        text(record["team1"], "teamName"),
        text(record["team2"], "teamName"),
        kickoff.date(),
        kickoff,
        values.split_title(text(record, "leagueName"))[1],
        **_result(record, in_league=read_round(stage).matchday)._asdict(),
        **staged(stage),
        playoff="relegation" in stage.lower(),
        source_id=text(record, "matchID"),
    )


def _result(record: Record, *, in_league: bool) -> scores.Result:
    listed = {
        _kind(result): scores.pair(result["pointsTeam1"], result["pointsTeam2"])
        for result in record.get("matchResults") or ()
    }
    if not record["matchIsFinished"]:
        return scores.Result(Status.LIVE if listed else Status.SCHEDULED)
    final, extra, total = listed.get("final"), listed.get("extra"), listed.get("shootout")
    goals = [goal for goal in record.get("goals") or () if goal.get("matchMinute") is not None]
    total = total if scores.leader(total) else None
    if final and extra and not total and not scores.follows(extra, final):
        # The final score counts a shoot-out if the goals stop at the other. If not, the other is a stray.
        level = not scores.leader(extra) and max(map(_running_score, goals), default=None) == extra
        extra, total = (extra, final) if level else (None, None)
    if in_league or final is None or not (extra or total or _settled_in_extra_time(goals)):
        return scores.settle(None, final)
    if extra is None and total and final.outcome != 1:
        extra = _last_level(
            [goal for goal in goals if goal["matchMinute"] < 120 or not goal["isPenalty"]], final
        )
    extra = extra or final
    regular = _last_level(list(filter(_in_normal_time, goals)), extra) if goals else None
    return scores.settle(None, regular, extra, total and _shootout(total, extra))


def _kind(result: Record) -> str | None:
    name, type_id = text(result, "resultName").lower(), result.get("resultTypeID")
    named = next((kind for word, kind in _KIND_BY_NAME.items() if word in name), None)
    # Types 1 and 2 are dependable. Old seasons carry 0, and 3 to 5 vary by competition.
    return _KIND_BY_TYPE[type_id] if type_id in (1, 2) else named or _KIND_BY_TYPE.get(type_id or 0)


def _in_normal_time(goal: Record) -> bool:
    return bool(goal["matchMinute"] <= (104 if goal.get("isOvertime") else _LAST_STOPPAGE_MINUTE))


def _settled_in_extra_time(goals: list[Record]) -> bool:
    normal = max(map(_running_score, filter(_in_normal_time, goals)), default=Score(0, 0))
    return normal.outcome == 1 and not all(map(_in_normal_time, goals))


def _last_level(goals: list[Record], ceiling: Score) -> Score:
    running = map(_running_score, goals)
    return max((s for s in running if s.home == s.away <= min(ceiling)), default=Score(0, 0))


def _running_score(goal: Record) -> Score:
    return scores.pair(goal["scoreTeam1"], goal["scoreTeam2"]) or Score(0, 0)


def _shootout(total: Score, extra: Score) -> Score:
    """The result after a shoot-out counts the goals before it too."""
    kicks = Score(total.home - extra.home, total.away - extra.away)
    return kicks if min(kicks) >= 0 else total


PROVIDER = Provider(
    Credit(
        "OpenLigaDB",
        "https://www.openligadb.de/",
        "Fixtures and results from OpenLigaDB (ODbL)",
        "Open Database Licence: give credit, and share derived data alike.",
        "Volunteers enter results, and may change them for six days.",
    ),
    results_rank=40,
    fixtures_rank=30,
    open_terms=True,
    hours_late=6,
    documents=documents,
    read_json=read,
    per_minute=60,
)
