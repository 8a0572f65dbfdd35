"""Mart Jürisoo's list of every men's international since 1872. Its scores include extra time."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from pitchcast.domain.source import Feed, Source
from pitchcast.sources import values
from pitchcast.sources.http.address import Address, base_of
from pitchcast.sources.provider import Agenda, Credit, FeedFile, Fetch, Provider
from pitchcast.sources.tables.match_table import read_matches
from pitchcast.sources.tables.table import TextTable

NAME = "international-results"

_BASE_URL = "https://raw.githubusercontent.com/martj42/international_results/master"
_MATCHES = {"date", "hometeam", "awayteam", "homescore", "awayscore", "tournament", "city", "neutral"}
_SHOOTOUTS = {"date", "hometeam", "awayteam", "winner", "firstshooter"}
_SHOOTOUTS_CODE, SHOOTOUTS_FILE = "Shoot-outs", "shootouts.csv"


def documents(source: Source, agenda: Agenda, fetch: Fetch) -> Iterator[FeedFile]:
    base, polling = base_of(source, _BASE_URL), agenda.polling(timedelta(hours=1))
    results = fetch(Address(f"{base}/results.csv", polling))
    added = [fetch(Address(f"{base}/{SHOOTOUTS_FILE}", polling, optional=True))] if results.digest else []
    yield results.joined(added, with_shootouts)


def read(table: TextTable) -> list[Feed] | None:
    if table.places.keys() == _SHOOTOUTS:
        matches = read_matches(table)
        winners = zip(matches, table.read(values.club, "winner"), strict=True)
        won = (
            m._replace(winner="home" if name == m.home else "away")
            for m, name in winners
            if name in m.pairing
        )
        return table.reading.feeds(NAME, ((_SHOOTOUTS_CODE, match) for match in won))
    if not table.places.keys() >= _MATCHES:
        return None
    matches = [
        match._replace(season=str(match.day.year) if match.day else "", tournament=tournament)
        for match, tournament in zip(read_matches(table), table.read(values.label, "league"), strict=True)
    ]
    return table.reading.feeds(NAME, (("International", match) for match in matches))


def with_shootouts(feeds: list[Feed]) -> list[Feed]:
    shootouts = (match for feed in feeds if feed.code == _SHOOTOUTS_CODE for match in feed.matches)
    winners = {(match.day, match.pairing): match.winner for match in shootouts}
    return [
        replace(
            feed, matches=tuple(m._replace(winner=winners.get((m.day, m.pairing), "")) for m in feed.matches)
        )
        for feed in feeds
        if feed.code != _SHOOTOUTS_CODE
    ]


PROVIDER = Provider(
    Credit(
        "International football results",
        "https://github.com/martj42/international_results",
        "International results from Mart Jürisoo (CC0)",
        "Public domain (CC0).",
        "Kept by hand, so days or weeks late. No kick-off times, and scores include extra time.",
    ),
    results_rank=45,
    fixtures_rank=60,
    open_terms=True,
    hours_late=21 * 24,
    documents=documents,
    read_table=read,
)
