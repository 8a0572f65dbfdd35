"""API-Football, version 3: whole seasons of fixtures, to which other replies add prices and statistics."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from pitchcast.domain.source import Feed, Source
from pitchcast.domain.stages import QUALIFYING
from pitchcast.sources.agenda import Agenda, after
from pitchcast.sources.details import with_details
from pitchcast.sources.document import FeedFile
from pitchcast.sources.http.address import Address, ApiKey, Cadence, base_of, code_of, has_code
from pitchcast.sources.http.quota import Meter
from pitchcast.sources.provider import Companions, Credit, Fetch, Provider
from pitchcast.sources.providers.api_football.replies import known_code, read

_BASE_URL = "https://v3.football.api-sports.io"
_DAY = timedelta(days=1)
_DAILY = Cadence(_DAY)
# Minutes after a match should have ended. Without live coverage, its result may take two days.
_PROMPTLY = (*range(0, 60, 5), *range(60, 240, 14), *range(240, 2 * 24 * 60, 28))
_SPARINGLY = (10, 40, 3 * 60, 12 * 60)
_MOST_PAGES, _MOST_STATISTICS = 20, 30
_PAGES = re.compile(rb'"paging"[^}]*"total":\s*(\d+)')  # a page of prices is megabytes to parse


def addresses(source: Source, agenda: Agenda) -> list[Address]:
    code, dated = code_of(source, "39"), bool(agenda.competition.season_starts)
    awaited = {match: ends for match, ends in agenda.recent.items() if match.awaited}
    prompt = agenda.polling(timedelta(hours=1))._replace(at=after(set(awaited.values()), _PROMPTLY))
    sparingly = Cadence(at=after(agenda.last_whistles(awaited)[0], _SPARINGLY))
    found = []
    # With no calendar, a season that began last year may still be under way.
    for season in agenda.seasons(None if dated else 1):
        ends = season.ends + (not dated) * 365 * _DAY
        under_way = season.current or season.ends <= agenda.now < ends
        found += [
            Address(
                f"{base_of(source, _BASE_URL)}/fixtures?league={code}&season={season.year}",
                prompt if under_way else Cadence(),
                has_code(known_code(code)),
                season=season.name if dated else "",
                final_after=ends,
                optional=season.optional or not dated,
                cost=1,
                sparingly=sparingly if under_way else Cadence(),
            )
        ]
    return found


def _details(address: Address, fixtures: FeedFile, agenda: Agenda, fetch: Fetch) -> Iterator[FeedFile]:
    """Fetches prices, standings and statistics. Prices last a week, so they can wait for the result."""
    if not fixtures.digest or agenda.now > (address.final_after or agenda.now):
        return
    base, _, query = address.url.rpartition("/fixtures?")

    extra = replace(address, wants=has_code(None), optional=True, rolling=True, sparingly=None)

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
    addresses=addresses,
    read_json=read,
    companions=Companions(_details, _joined),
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
