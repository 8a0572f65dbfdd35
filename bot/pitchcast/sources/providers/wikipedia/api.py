"""Fetching a competition's articles from the MediaWiki API, in as few requests as will do."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

from pitchcast.domain.errors import InputError, SourceUnavailable
from pitchcast.domain.source import Feed, Source
from pitchcast.sources.http.address import Address, Cadence, base_of, code_of
from pitchcast.sources.provider import Agenda, FeedFile, Fetch, Look, Season
from pitchcast.sources.providers.wikipedia.article import WikiPage, blocks_of, read_season, split_title
from pitchcast.sources.providers.wikipedia.markup import MOST_NESTED, transcluded
from pitchcast.sources.reading import refusal

SITE = "https://en.wikipedia.org"
_QUERY = {"action": "query", "prop": "revisions", "rvslots": "main", "redirects": 1, "maxlag": 5}
_MOST_TITLES = 50  # in one request
_NEVER = Cadence(timedelta(days=36_500))
_OFTEN, _SELDOM = timedelta(minutes=10), timedelta(minutes=30)
_SETTLING = timedelta(hours=3)


def link_to(title: str, site: str = SITE) -> str:
    return f"{site}/wiki/{title.replace(' ', '_').replace('?', '%3F')}"


def pages_in(body: bytes, origin: str) -> dict[str, WikiPage]:
    """Gives a reply's pages by title, and also by each title that led to one. An absent page is left out."""
    try:
        reply = json.loads(body)
        if error := reply.get("error"):
            raise refusal(origin, error["info"], "pace" if error["code"] in ("maxlag", "ratelimited") else "")
        query, pages = reply["query"], {}
        for page in query["pages"]:
            for revision in page.get("revisions", ())[:1]:
                text = revision["slots"]["main"].get("content", "") if "slots" in revision else ""
                edited_at = datetime.fromisoformat(revision["timestamp"]) if "timestamp" in revision else None
                pages[page["title"]] = WikiPage(page["title"], text, edited_at, revision["revid"])
        for step in reversed([*query.get("normalized", ()), *query.get("redirects", ())]):
            pages |= {step["from"]: pages[step["to"]]} if step["to"] in pages else {}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{origin}: is not a whole reply of Wikipedia's API, with formatversion=2") from None
    return pages


@dataclass
class PageReader:
    """Reads pages and those that they take in, and remembers the replies that they came in."""

    source: Source
    agenda: Agenda
    fetch: Fetch
    watching: bool = False  # for changes; otherwise the first copy is kept for good
    replies: list[FeedFile] = field(default_factory=list)

    def is_settling(self, pages: Iterable[WikiPage]) -> bool:
        """Tells whether a score may be about to count, as after a recent edit or final whistle."""
        whistles = (ends + _SETTLING for match, ends in self.agenda.recent.items() if match.kickoff)
        events = [*whistles, *(page.edited_at for page in pages if page.edited_at)]
        return self.watching and any(self.agenda.now - event < _SETTLING for event in events)

    def read(self, titles: Sequence[str]) -> dict[str, WikiPage]:
        pages: dict[str, WikiPage] = {}
        for _ in range(MOST_NESTED + 1):
            for start in range(0, len(titles), _MOST_TITLES):
                pages |= self._current(titles[start : start + _MOST_TITLES])
            taken_in = {name for title in titles if title in pages for name in transcluded(pages[title].text)}
            titles = sorted(taken_in - pages.keys())
        return pages

    def as_it_stood(self, page: WikiPage, at: datetime) -> WikiPage:
        """Fetches the revision that was current at an earlier time, unless that is the one in hand."""
        if page.edited_at and page.edited_at <= at:
            return page
        moment = f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        reply, pages = self._ask([page.title], _NEVER, rvstart=moment, rvlimit=1)
        if reply.error:
            raise SourceUnavailable(reply.error)
        earlier = pages.get(page.title)
        return earlier if earlier and earlier.edited_at and earlier.edited_at <= at else WikiPage(page.title)

    def _current(self, titles: Sequence[str]) -> dict[str, WikiPage]:
        """Asks for the text again only when the cheap list of revision numbers shows a change."""
        reply, pages = self._ask(titles, _NEVER)
        if not reply.digest:
            reply, pages = self._ask(titles, Cadence())
        elif self.watching and not reply.changed:
            schedule = Cadence(_OFTEN if self.is_settling(pages.values()) else _SELDOM)
            look, latest = self._ask(titles, schedule, rvprop="ids")
            is_later = look.fetched_at and reply.fetched_at and look.fetched_at > reply.fetched_at
            if is_later and _revisions(latest) != _revisions(pages):
                reply, pages = self._ask(titles, Cadence(timedelta(seconds=1)))
            if is_later and not reply.error:
                before = look.fetched_before or reply.fetched_before or reply.fetched_at
                reply = replace(look, fetched_before=before)
            reply = replace(reply, error=reply.error or look.error)
        self.replies.append(reply)
        return pages

    def _ask(
        self, titles: Sequence[str], schedule: Cadence, **more: object
    ) -> tuple[FeedFile, dict[str, WikiPage]]:
        query = _QUERY | {"rvprop": "ids|timestamp|content", "format": "json", "formatversion": 2} | more
        url = f"{base_of(self.source, SITE)}/w/api.php?{urlencode(query | {'titles': '|'.join(titles)})}"
        reply = self.fetch(Address(url, schedule, optional=True, check=pages_in))
        return reply, pages_in(reply.body(), reply.name) if reply.digest else {}


def _revisions(pages: dict[str, WikiPage]) -> dict[str, int]:
    return {title: page.revision for title, page in pages.items()}


def documents(source: Source, agenda: Agenda, fetch: Fetch) -> Iterator[FeedFile]:
    """Yields one document for each season. Past seasons are fetched together, and once."""
    competition, now = agenda.competition, agenda.now
    months = [competition.season_starts] if competition.season_starts else [7, 1]
    seasons = [season for month in months for season in agenda.seasons(month)]
    code = code_of(source, '"{season} Eliteserien"').replace("|", "\n")
    if "{season}" not in code:
        seasons = [Season(now.year, split_title(code)[1], now, current=True, optional=False)]
    titles = {
        season: code.replace("{season}", season.name.replace("-", "–")).splitlines() for season in seasons
    }
    for over in (True, False):
        wanted = [season for season in seasons if (season.ends < now) == over]
        reader = PageReader(source, agenda, fetch, watching=not over)
        pages = reader.read([title for season in wanted for title in titles[season]])
        # Without every page, an article would seem to have lost results.
        error = next((reply.error for reply in reader.replies if reply.error), None)
        for season in wanted:
            # The title of a season to come often leads to the competition's general article.
            found = (pages[title] for title in titles[season] if title in pages)
            own = [page for page in found if split_title(page.title)[1] == season.name]
            name = link_to(titles[season][0], base_of(source, SITE))
            if own and not error:
                yield _document(name, own, pages, reader, season)
            else:
                missing = competition.kind == "league" and not (error or season.optional or months[1:])
                yield FeedFile(name, "", list, error, season.name, missing=missing)


def _document(
    name: str, own: list[WikiPage], pages: dict[str, WikiPage], reader: PageReader, season: Season
) -> FeedFile:
    """Makes one file of a season's `own` articles, which is parsed only if it must be."""

    def read(at: datetime | None = None) -> list[Feed]:
        def page_of(title: str) -> WikiPage:
            page = pages.get(title, WikiPage(title))
            return reader.as_it_stood(page, at) if at else page

        found = blocks_of(list(map(page_of, titles)), lambda title: page_of(title).text)
        return [replace(read_season(found, titles[0], name, at or edited_at), articles=titles)]

    titles, used, agenda = tuple(dict.fromkeys(page.title for page in own)), list(own), reader.agenda
    for page in used:
        used += (pages[t] for t in transcluded(page.text) if t in pages and pages[t] not in used)
    looked_at = max((reply.fetched_at for reply in reader.replies if reply.fetched_at), default=agenda.now)
    before = min((reply.fetched_before for reply in reader.replies if reply.fetched_before), default=None)
    edited_at = min(max(page.edited_at or looked_at for page in used), looked_at)
    edited_at = edited_at if reader.watching else min(edited_at, season.ends - _SETTLING)
    settling = reader.is_settling(used)
    left = [match for match in agenda.matches if match.season == season.name and match.pending]
    # With no kick-off to wake for, only looking tells that a match has been played.
    blind = (left or not agenda.matches) and not any(m.kickoff and m.kickoff > agenda.now for m in left)
    wait = _OFTEN if settling else _SELDOM if blind and reader.watching else None
    return FeedFile(
        name,
        # While a score may be about to count, each look is news, though the text is the same.
        " ".join([*(str(page.revision) for page in used), *[str(looked_at)] * settling]),
        read,
        season=season.name,
        next_chance=max(looked_at + wait, agenda.now + _OFTEN / 2) if wait else None,
        look=Look(looked_at, before, edited_at, read),
    )
