"""The providers that `SourceType` lists, each declared by the module of the same name."""

from collections.abc import Iterable
from datetime import timedelta
from importlib import import_module
from typing import get_args

from pitchcast.domain.source import SourceType
from pitchcast.sources.provider import Credit, Provider

PROVIDERS: dict[str, Provider] = {
    name: import_module(f"pitchcast.sources.providers.{name.replace('-', '_')}").PROVIDER
    for name in get_args(SourceType)
    if name not in ("file", "url")
}
KEY_VARIABLES = tuple(provider.key.variable for provider in PROVIDERS.values() if provider.key)


def results_rank(provider: str) -> int:
    return PROVIDERS[provider].results_rank if provider in PROVIDERS else 0


def fixtures_rank(provider: str) -> int:
    return PROVIDERS[provider].fixtures_rank if provider in PROVIDERS else 0


def marks_extra_time(provider: str) -> bool:
    return provider not in PROVIDERS or PROVIDERS[provider].marks_extra_time


def reach_of(providers: Iterable[str]) -> timedelta | None:
    """Returns how far back results go, if one of these providers has only the last few days'."""
    return next(filter(None, (PROVIDERS[name].reach for name in providers if name in PROVIDERS)), None)


def credits_for(providers: Iterable[str]) -> list[Credit]:
    """Gives each provider's credit once, with a link for each article named as in `wikipedia:TITLE`."""
    used, credits = sorted(set(providers), reverse=True), []
    for name, provider in PROVIDERS.items():
        titles = [each.removeprefix(f"{name}:") for each in used if each.startswith(f"{name}:")]
        links = (*provider.credit.links, *((title, provider.link_to(title)) for title in titles))
        credits += [provider.credit._replace(links=links)] if name in used else []
    return credits
