"""English Wikipedia, whose season articles have the results of nearly every league and cup."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import PurePath

from pitchcast.config.presets.catalog import division_key
from pitchcast.domain.errors import InputError
from pitchcast.domain.source import Feed
from pitchcast.domain.text import decode
from pitchcast.sources import values
from pitchcast.sources.provider import Credit, Provider
from pitchcast.sources.providers.wikipedia import api
from pitchcast.sources.providers.wikipedia.article import WikiPage, blocks_of, read_season, split_title
from pitchcast.sources.providers.wikipedia.markup import BLOCK, Block, plain, transcluded
from pitchcast.sources.reading import FileReading


def read_saved(content: bytes, reading: FileReading) -> list[Feed] | None:
    """Reads a saved article or a saved reply of the API. Nothing is fetched, so nothing else is taken in."""
    origin = reading.origin
    if re.match(rb'\W*\{\s*"(?:batchcomplete|continue|query|warnings)"', content):
        pages = api.pages_in(content, origin)
    elif origin.endswith(".wikitext") or BLOCK.search(content.decode("latin-1")):
        text = decode(content, origin)
        pages = {"": WikiPage(_title_of(text, PurePath(origin).stem), text)}
    else:
        return None
    taken_in = {title for page in pages.values() for title in transcluded(page.text)}
    articles = [page for title, page in pages.items() if title not in taken_in]
    if not any(BLOCK.search(page.text) for page in pages.values()):
        raise InputError(f"{origin}: has no matches, since it has neither a grid of results nor match boxes")
    return [_read_page(page, pages, origin) for page in dict.fromkeys(articles)]


def _read_page(page: WikiPage, pages: dict[str, WikiPage], origin: str) -> Feed:
    found = blocks_of([page], lambda title: pages.get(title, WikiPage(title)).text)
    feed = read_season(found, page.title, origin, page.edited_at or _last_update(found))
    if feed.adjustments and not feed.adjustments[0].season:
        raise InputError(f"{origin}: has deductions, but no season. Put one such as 2025-26 in its name.")
    if absent := ", ".join(title for title in transcluded(page.text) if title not in pages):
        warning = f"{origin}: what it takes in from other pages is not in this file: {absent}."
        feed = replace(feed, warnings=(*feed.warnings, warning))
    return replace(feed, articles=(page.title,)) if page.revision else feed


def _last_update(found: list[Block]) -> datetime:
    """Gives the day up to which the grids and tables say that they go, or else the present."""
    days = []
    for block in found:
        with suppress(ValueError):
            days.append(datetime.strptime(block.fields.get("update", ""), "%d %B %Y").replace(tzinfo=UTC))
    return max(days, default=datetime.now(UTC))


def _title_of(text: str, file_name: str) -> str:
    """Wikitext lacks its own title, so this looks in the infobox, the file's name and the scores' links."""
    name = re.sub(r"_|(?<=\D)-|-(?=\D)", " ", file_name)
    infobox = dict(reversed(re.findall(r"(?m)^\|\s*(season|competition)\s*=(.*)", text)))
    titles = [
        plain(f"{infobox.get('season', '')} {infobox.get('competition', '')}"),
        name.title() if name.islower() else name,
        *re.findall(r"\{\{score link\|([^#|]+)", text),
    ]
    title = next((title for title in titles if division_key(split_title(title)[0])), titles[1])
    season = next(filter(None, (split_title(each)[1] for each in titles)), "")
    return f"{season} {values.split_title(title)[0]}".strip()


PROVIDER = Provider(
    Credit(
        "Wikipedia",
        "https://en.wikipedia.org/",
        "Results adapted from Wikipedia, by its contributors",
        "CC BY-SA 4.0: give credit, and share derived data alike.",
        "Volunteers enter results, mostly on the day. A score counts once it has stood for two hours.",
        (("CC BY-SA 4.0", "https://creativecommons.org/licenses/by-sa/4.0/"),),
    ),
    results_rank=60,
    fixtures_rank=55,
    open_terms=True,
    hours_late=12,
    per_minute=10,
    per_minute_with_contact=200,
    link_to=api.link_to,
    documents=api.documents,
    read_bytes=read_saved,
)
