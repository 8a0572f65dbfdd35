"""The Odds API, version 4: coming matches, their prices, and the scores of the last three days."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from pitchcast.domain.match import Match, Odds, Status
from pitchcast.domain.source import Feed, Source
from pitchcast.sources import scores
from pitchcast.sources.dates import utc_time
from pitchcast.sources.http.address import Address, ApiKey, Cadence, Meter, base_of, code_of
from pitchcast.sources.provider import Agenda, Credit, FeedFile, Fetch, Provider, after
from pitchcast.sources.providers import Record, is_list_with, optional, text
from pitchcast.sources.reading import About, FileReading, refusal
from pitchcast.sources.tables.prices import average_odds

NAME = "the-odds-api"

_BASE_URL = "https://api.the-odds-api.com"
_ERRORS: dict[str, About] = {"OUT_OF_USAGE_CREDITS": "quota", "EXCEEDED_FREQ_LIMIT": "pace"}
_MISNAMED = {"Sarpsborg FK": "Sarpsborg 08"}  # another club has that name, so no list can hold it
_REACH = timedelta(days=3)
_SURELY_LISTED = timedelta(hours=4)  # after its kick-off, if it was played
_BEFORE_KICKOFF = timedelta(minutes=15)  # so that a `run` every quarter of an hour gets them too
# Each look at the scores costs two credits. These are minutes after a match should have ended.
_SPARINGLY = (30, 3 * 60, 20 * 60, 64 * 60)
_PROMPTLY = (*range(0, 70, 14), *range(70, 260, 28), 8 * 60, 20 * 60, 64 * 60)
_FOR_FREE = range(0, 3 * 24 * 60, 14)
_IN_ANY_CASE = timedelta(hours=56)  # for corrected scores, and matches that we never heard of


def documents(source: Source, agenda: Agenda, fetch: Fetch) -> Iterator[FeedFile]:
    code = "soccer_" + code_of(source, "soccer_epl").lower().removeprefix("soccer_")
    url = f"{base_of(source, _BASE_URL).removesuffix('/v4')}/v4/sports/{code}/events"
    schedule = Cadence(timedelta(hours=1), after(_last_whistles(agenda)[0], _FOR_FREE))
    events = fetch(address := Address(url, schedule, code, rolling=True))
    yield events.joined(_paid_for(address, events, agenda, fetch), _joined)


def _last_whistles(agenda: Agenda) -> tuple[set[datetime], set[datetime]]:
    """Returns when the rounds and the match days end, for the results that this provider can give."""
    awaited = {match for match, ends in agenda.recent.items() if match.awaited and agenda.now - ends < _REACH}
    return agenda.last_whistles({match for match in awaited if match.in_table})


def _paid_for(address: Address, events: FeedFile, agenda: Agenda, fetch: Fetch) -> Iterator[FeedFile]:
    sport, now = address.url.removesuffix("/events"), agenda.now
    rounds, days = _last_whistles(agenda)
    sparingly = Cadence(_IN_ANY_CASE, after(rounds, _SPARINGLY))
    # A match leaves the free list once it is complete, which tells of a late result between paid looks.
    hint = [now] if events.changed and any(ends <= now for ends in rounds) else []
    prompt = Cadence(_IN_ANY_CASE, [*after(rounds, _PROMPTLY), *after(days - rounds, _SPARINGLY), *hint])
    results = fetch(
        replace(address, url=f"{sport}/scores?daysFrom=3", schedule=prompt, sparingly=sparingly, cost=2)
    )
    # The same reply, later, says more: that a match is still not in it.
    digest = results.digest and f"{results.digest}{results.fetched_at}"
    yield replace(results, digest=digest, feeds=partial(_with_their_span, results, now))

    starts = [m.starts for feed in events.feeds() for m in feed.matches if m.starts and m.starts > now]
    if starts:
        # The prices of a day or two before stand in, should no cycle run in the last minutes.
        every = timedelta(days=1 if min(starts) - now < timedelta(days=1) else 4)
        closing = Cadence(every, [kickoff - _BEFORE_KICKOFF for kickoff in starts])
        url = f"{sport}/odds?regions=eu&markets=h2h"
        yield fetch(replace(address, url=url, schedule=closing, cost=1))


def _with_their_span(results: FeedFile, now: datetime) -> list[Feed]:
    """A reply without any result vouches for no time, as it may be of a competition that has no scores."""
    feeds = results.feeds() or [Feed(NAME, results.name, ())]
    first, last = now - _REACH + _SURELY_LISTED, (results.fetched_at or now) - _SURELY_LISTED
    scored = any(match.decided for feed in feeds for match in feed.matches)
    return [replace(feed, whole_between=(first, last if scored else first)) for feed in feeds]


def _joined(feeds: list[Feed]) -> list[Feed]:
    """The free list of events is the newest, so it has the last word on what is still to come."""
    scored, span = next((feed, feed.whole_between) for feed in feeds if feed.whole_between)
    first, last = span
    listed = (match for feed in feeds if feed.origin.endswith("/events") for match in feed.matches)
    matches = {m.source_id: m for m in scored.matches if m.status is Status.LIVE or (m.starts or last) < last}
    matches |= {m.source_id: m for m in listed if (m.starts or first) > first}
    matches |= {m.source_id: m for m in scored.matches if m.decided}
    prices = {match.source_id: match.odds for feed in feeds for match in feed.matches if match.odds}
    joined = tuple(_on_time(match)._replace(odds=prices.get(id_)) for id_, match in matches.items())
    return [replace(feed, matches=joined, whole_between=span) for feed in feeds if feed.matches][:1]


def _on_time(match: Match) -> Match:
    """A kick-off is put right to the second as the match begins, which is no news."""
    at = match.kickoff
    return match._replace(kickoff=at and at.replace(minute=at.minute // 5 * 5, second=0))


def read(document: Any, reading: FileReading) -> list[Feed] | None:
    if isinstance(document, dict):
        if code := text(document, "error_code"):
            about = _ERRORS.get(code, "key" if code.endswith("_KEY") else "")
            raise refusal(reading.origin, document.get("message") or code, about)
        document = document.get("data", document)  # as past prices come
    events = [document] if isinstance(document, dict) else document
    if not (events and is_list_with("sport_key", events)):
        return None
    return reading.feeds(NAME, reading.each(events, _coded_match), rolling=True)


def _coded_match(event: Record) -> tuple[str, Match] | None:
    if not (code := text(event, "sport_key")).startswith("soccer_"):
        return None
    kickoff = _time(event["commence_time"])
    home, away = text(event, "home_team"), text(event, "away_team")
    goals = {side["name"]: side["score"] for side in event.get("scores") or ()}
    score = scores.pair(goals.get(event.get("home_team")), goals.get(event.get("away_team")))
    return code, Match(
        _MISNAMED.get(home, home),
        _MISNAMED.get(away, away),
        kickoff.date(),
        kickoff,
        **scores.settle(Status.LIVE if score and not event.get("completed") else None, score)._asdict(),
        odds=optional(partial(_odds, event, kickoff)),
        neutral=code in ("soccer_fifa_world_cup", "soccer_uefa_european_championship"),
        source_id=text(event, "id"),
    )


def _odds(event: Record, kickoff: datetime) -> Odds | None:
    """In-play prices are not marked. Only the time of their update gives them away."""
    books: dict[str, list[list[object]]] = {"h2h": [], "totals": []}
    outcomes = {"h2h": (event["home_team"], "Draw", event["away_team"]), "totals": ("Over", "Under")}
    ages = []
    for bookmaker in event.get("bookmakers") or ():
        for market in bookmaker["markets"]:
            updated = market.get("last_update") or bookmaker.get("last_update")
            if market["key"] in books and updated and _time(updated) < kickoff:
                price = {o["name"]: o.get("price") for o in market["outcomes"] if o.get("point", 2.5) == 2.5}
                books[market["key"]].append(_decimal([price.get(name) for name in outcomes[market["key"]]]))
                ages.append(kickoff - _time(updated))
    return average_odds(books["h2h"], books["totals"], min(ages, default=_REACH))


def _decimal(prices: list[Any]) -> list[object]:
    """A saved reply may have American prices: what 100 wins, or minus the stake that wins 100."""
    if not all(isinstance(price, int) and abs(price) >= 100 for price in prices):
        return prices
    return [1 + (price / 100 if price > 0 else 100 / -price) for price in prices]


def _time(stamp: str | int) -> datetime:
    return utc_time(stamp) if isinstance(stamp, str) else datetime.fromtimestamp(stamp, UTC)


PROVIDER = Provider(
    Credit(
        "The Odds API",
        "https://the-odds-api.com/",
        "Fixtures, results and odds from The Odds API",
        "Needs a key in THE_ODDS_API_KEY; the free one has 500 credits a month, enough for three leagues. "
        "Its data may be stored and shown, also commercially, but not offered as a feed, an API or files.",
        "Results come minutes after a round ends, and reach back three days. It settles no knockout match.",
    ),
    results_rank=48,
    fixtures_rank=15,
    open_terms=True,
    documents=documents,
    read_json=read,
    key=ApiKey("THE_ODDS_API_KEY", "apiKey", in_query=True),
    meter=Meter("credits", "month", "x-requests-remaining", ("x-requests-remaining", "x-requests-used")),
    hours_late=0,
    reach=_REACH,
    marks_extra_time=False,
)
