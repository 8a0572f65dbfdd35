"""From a configured source to its documents."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from pitchcast.config.secrets import read_secret
from pitchcast.domain.errors import InputError, SourceUnavailable
from pitchcast.domain.source import Feed, Source
from pitchcast.sources.competitions import picked
from pitchcast.sources.http.address import Address, digest_of, given_url
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.sources.provider import Agenda, FeedFile, Fetch
from pitchcast.sources.providers.international_results import SHOOTOUTS_FILE
from pitchcast.sources.read import file_content, read_file
from pitchcast.sources.registry import PROVIDERS

_URL_POLLING = timedelta(minutes=5), timedelta(minutes=30)


def collect(
    source: Source, agenda: Agenda, fetcher: Fetcher, unsettled: Collection[str] = ()
) -> list[FeedFile]:
    """Gathers a source's documents, oldest season first. A failure is reported in them, not raised.

    Those named in `unsettled` are held or cut, so they are asked for again although their season is over.
    """
    try:
        if source.path:
            documents: Iterable[FeedFile] = [_saved(source.path, source)]
        else:
            list_them = PROVIDERS[source.type].documents if source.type in PROVIDERS else _at_its_url
            documents = list_them(source, agenda, fetch_for(source, fetcher, agenda.now, unsettled))
        found = [document for document in documents if document.digest or document.error or document.missing]
    except (InputError, SourceUnavailable) as error:
        return [FeedFile(str(source.path or source.type), "", list, str(error))]
    found.sort(key=lambda document: (not document.season, document.season))
    return [replace(document, feeds=partial(_picked, document, source)) for document in found]


def fetch_for(source: Source, fetcher: Fetcher, now: datetime, unsettled: Collection[str] = ()) -> Fetch:
    """Returns a function that fetches one of the source's addresses, with its provider's key and limits."""
    terms: dict[str, Any] = {"provider": source.type, "layout": source}
    if provider := PROVIDERS.get(source.type):
        official = bool(provider.credit.link) and not source.base_url
        secret = provider.key and read_secret(provider.key.variable)
        if provider.key and official and not secret:
            raise InputError(f"{source.type} needs a key in {provider.key.variable}, which is not set.")
        terms |= {
            "official": official,
            "per_minute": (fetcher.contact and provider.per_minute_with_contact) or provider.per_minute,
            "meter": provider.meter,
            "key": provider.key,
            "secret": secret or "",
        }

    def fetch(address: Address) -> FeedFile:
        address = replace(address, **terms)
        return fetcher.fetch(
            replace(address, final_after=None) if address.name in unsettled else address, now
        )

    return fetch


def _at_its_url(source: Source, agenda: Agenda, fetch: Fetch) -> Iterable[FeedFile]:
    yield fetch(Address(given_url(source), agenda.polling(*_URL_POLLING), rolling=True))


def _saved(path: Path, source: Source) -> FeedFile:
    content, beside = file_content(path), path.parent / SHOOTOUTS_FILE
    digest = digest_of(content + (file_content(beside) if beside.is_file() else b""))
    return FeedFile(str(path), digest, lambda: read_file(path, source, content))


def _picked(document: FeedFile, source: Source) -> list[Feed]:
    """Keeps the competition that `code` names, unless the provider's address has picked it already."""
    feeds = document.feeds()
    has_all = source.type not in PROVIDERS or any(m.tournament for feed in feeds for m in feed.matches)
    feeds = picked([feeds], source.code)[0] if has_all else feeds
    return feeds if source.prices else [feed.without_prices() for feed in feeds]
