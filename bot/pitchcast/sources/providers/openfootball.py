"""openfootball's football.json: a file a season, with local kick-off times."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match, Score
from pitchcast.domain.source import Feed, Source
from pitchcast.sources import dates, scores, values
from pitchcast.sources.http.address import Address, base_of, code_of
from pitchcast.sources.provider import Agenda, Credit, FeedFile, Fetch, Provider
from pitchcast.sources.providers import Record, football_txt, is_list_with, optional, text
from pitchcast.sources.reading import FileReading
from pitchcast.sources.scores import read_remark
from pitchcast.sources.stages import is_drawn, mark_playoffs, round_label, staged

NAME = "openfootball"

_GITHUB = "https://raw.githubusercontent.com/openfootball"
_LONGEST_LAG = timedelta(days=60)


def documents(source: Source, agenda: Agenda, fetch: Fetch) -> Iterator[FeedFile]:
    code, polling = code_of(source, "en.1 or england/facup.txt"), agenda.polling(timedelta(hours=1))
    if code.count("/") > 1 and "{season}" not in code:
        yield fetch(Address(_url(source, code, ""), polling))
        return
    for season in agenda.seasons():
        address = season.address(_url(source, code, season.name), polling)
        may_lack = season.optional or code.endswith(".txt")  # a cup may start late in its season
        yield fetch(replace(address, final_after=season.ends + _LONGEST_LAG, optional=may_lack))


def _url(source: Source, code: str, season: str) -> str:
    """A code is a file of football.json, or a Football.TXT repository and a file in it."""
    repository, _, file = code.partition("/")
    if not file:
        base = base_of(source, f"{_GITHUB}/football.json/master")
        return f"{base}/{season}/{code.removesuffix('.json')}.json"
    branch = "" if source.base_url else "/master"
    path = file.replace("{season}", season) if "/" in file or "{season}" in file else f"{season}/{file}"
    return f"{base_of(source, _GITHUB)}/{repository}{branch}/{path}"


def read_json(document: Any, reading: FileReading) -> list[Feed] | None:
    records: Any = document.get("matches") if isinstance(document, dict) else None
    if isinstance(document, dict) and is_list_with("matches", rounds := document.get("rounds")):
        records = optional(partial(_under_rounds, rounds))
    if not is_list_with("team1", records) or "resultSet" in document:
        return None
    code, season = values.split_title(str(document.get("name") or "")[:100])
    return _feeds(reading, {code: reading.each(records, lambda record: _match(record, season))})


def read_text(content: str, reading: FileReading) -> list[Feed] | None:
    if not football_txt.recognises(content):
        return None
    titled = football_txt.read(content, reading)
    if not titled and not reading.cut_short:
        raise InputError(f"{reading.origin}: has no line like 'Home v Away 2-1', so it holds no matches")
    return _feeds(reading, titled)


def _under_rounds(rounds: Any) -> list[Record]:
    """Older files list their matches round by round."""
    return [{"round": each.get("name")} | record for each in rounds for record in each["matches"]]


def _feeds(reading: FileReading, titled: dict[str, list[Match]]) -> list[Feed]:
    coded = [
        (code, match)
        for code, matches in titled.items()
        for match in mark_playoffs([match for match in matches if match.score or is_drawn(match)])
    ]
    return reading.feeds(NAME, coded)


def _match(record: Record, season: str) -> Match:
    day, clock = dates.day_and_time(str(record["date"]))
    if day is None:
        raise KeyError("date")
    clock = optional(lambda: dates.time_of_day(f"{text(record, 'time')} {text(record, 'timezone')}")) or clock
    score = record.get("score") or {
        part: [record.get(f"score{side}{ending}") for side in "12"]
        for part, ending in (("ft", ""), ("et", "et"), ("p", "p"))
    }
    if isinstance(score, list):
        score = {"ft": score}
    extra_time, shootout = (optional(partial(_score, score.get(part))) for part in ("et", "p"))
    status = read_remark(text(record, "status")).status
    stage = text(record, "stage")
    return Match(
        _club(record["team1"]),
        _club(record["team2"]),
        day,
        dates.kickoff_at(day, clock),
        season,
        **scores.settle(status, _score(score.get("ft")), extra_time, shootout)._asdict(),
        **staged(round_label(stage, text(record, "round")), stage, text(record, "group")),
    )


def _club(team: Any) -> str:
    return text(team, "name") if isinstance(team, dict) else values.club(team or "")


def _score(goals: Any) -> Score | None:
    return scores.pair(*goals) if goals else None


PROVIDER = Provider(
    Credit(
        "openfootball",
        "https://github.com/openfootball",
        "Fixtures and results from openfootball (CC0)",
        "Public domain (CC0).",
        "Weekly at best, and sometimes months late. Far-off dates are placeholders.",
    ),
    results_rank=30,
    fixtures_rank=50,
    open_terms=True,
    hours_late=60 * 24,
    documents=documents,
    read_json=read_json,
    read_text=read_text,
)
