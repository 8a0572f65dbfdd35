"""From a configured source to its documents."""

from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from pitchcast.config.secrets import read_secret
from pitchcast.domain.errors import InputError, SourceUnavailable
from pitchcast.domain.source import Feed, Source
from pitchcast.sources.competitions import picked
from pitchcast.sources.http.address import Address, digest_of, given_url
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.sources.provider import Agenda, FeedFile, Fetch
from pitchcast.sources.read import file_content, read_file
from pitchcast.sources.registry import PROVIDERS

_URL_POLLING = timedelta(minutes=5), timedelta(minutes=30)


def collect(
    source: Source, agenda: Agenda, fetcher: Fetcher, unsettled: Collection[str] = ()
) -> list[FeedFile]:
    """Gathers a source's documents, oldest season first. A failure is reported in them, not raised.

    Those named in `unsettled` are held or cut, so they are asked for again although their season is over.
    """
    if source.path is not None:
        return [_file_document(source.path, source)]
    try:
        documents = _fetched(source, agenda, fetcher, unsettled)
    except (InputError, SourceUnavailable) as error:
        return [FeedFile(source.type, "", list, str(error))]
    found = [document for document in documents if document.digest or document.error or document.missing]
    return sorted(found, key=lambda document: (not document.season, document.season))


def _fetched(source: Source, agenda: Agenda, fetcher: Fetcher, unsettled: Collection[str]) -> list[FeedFile]:
    fetch = partial(fetcher.fetch, now=agenda.now)
    if source.type == "url":
        addresses = [Address(given_url(source), agenda.polling(*_URL_POLLING), rolling=True, layout=source)]
    else:
        provider = PROVIDERS[source.type]
        if provider.documents:
            return list(provider.documents(source, agenda, fetch_for(source, fetcher, agenda.now)))
        addresses = list(map(_terms_of(source, fetcher.contact), provider.addresses(source, agenda)))
    addresses = [replace(a, final_after=None) if a.name in unsettled else a for a in addresses]
    firsts = list(map(fetch, addresses))  # results, before anything that adds to them
    return [_whole(*pair, source, agenda, fetch) for pair in zip(addresses, firsts, strict=True)]


def fetch_for(source: Source, fetcher: Fetcher, now: datetime) -> Fetch:
    on_terms = _terms_of(source, fetcher.contact)
    return lambda address: fetcher.fetch(on_terms(address), now)


def _terms_of(source: Source, contact: str | None) -> Callable[[Address], Address]:
    """Returns a function that puts the provider's key and limits on one of its addresses."""
    provider = PROVIDERS[source.type]
    official = bool(provider.credit.link) and not source.base_url
    secret = provider.key and read_secret(provider.key.variable)
    if provider.key and official and not secret:
        raise InputError(f"{source.type} needs a key in {provider.key.variable}, which is not set.")
    return lambda address: replace(
        address,
        provider=source.type,
        official=official,
        per_minute=(provider.per_minute_with_contact if contact else None) or provider.per_minute,
        meter=provider.meter,
        key=provider.key,
        secret=secret or "",
        layout=source,
    )


def _whole(address: Address, first: FeedFile, source: Source, agenda: Agenda, fetch: Fetch) -> FeedFile:
    """Joins an address's reply and those of its companions into one document."""
    companions = PROVIDERS[source.type].companions if source.type in PROVIDERS else None
    parts = [first, *(companions.fetch(address, first, agenda, fetch) if companions else ())]
    join = companions.join if companions else list
    return replace(
        first,
        digest="".join(part.digest for part in parts),
        feeds=lambda: _picked(join([feed for part in parts for feed in part.feeds()]), source),
        error=next((part.error for part in parts if part.error), None),
        next_chance=min((part.next_chance for part in parts if part.next_chance), default=None),
    )


def _file_document(path: Path, source: Source) -> FeedFile:
    companions = (path.parent / p.companions.file_name for p in PROVIDERS.values() if p.companions)
    try:
        contents = [file_content(file) for file in (path, *filter(Path.is_file, companions))]
    except InputError as error:
        return FeedFile(str(path), "", list, str(error))
    digest = digest_of(b"".join(contents))
    return FeedFile(str(path), digest, lambda: _picked(read_file(path, source, contents[0]), source))


def _picked(feeds: list[Feed], source: Source) -> list[Feed]:
    """Keeps the competition that `code` names, unless the provider's address has picked it already."""
    has_all = source.type not in PROVIDERS or any(m.tournament for feed in feeds for m in feed.matches)
    feeds = picked([feeds], source.code)[0] if has_all else feeds
    return feeds if source.prices else [feed.without_prices() for feed in feeds]
