"""The limits on a store that anyone can read, such as one on a branch of a public repository."""

from dataclasses import replace

from pitchcast.config.load import Config
from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError
from pitchcast.sources.registry import PROVIDERS


def for_public_store(config: Config) -> Config:
    """Leaves every source's prices out. Refuses chats, and feeds that have a key or private terms."""
    if config.settings.platforms:
        raise InputError("A public store is for the site only. Take the chats out of the config.")
    for source in config.own_sources:
        provider = PROVIDERS.get(source.type)
        if provider and (provider.key or not provider.open_terms):
            reason = "needs a key" if provider.key else "is for private use"
            raise InputError(
                f"{source.type} {reason}, so it cannot feed a public store. "
                "List the competition's other `sources` without it."
            )
    return replace(
        config,
        competitions=tuple(map(_without_prices, config.competitions)),
        for_ratings=tuple(map(_without_prices, config.for_ratings)),
        own_sources=tuple(source.model_copy(update={"prices": False}) for source in config.own_sources),
    )


def _without_prices(competition: Competition) -> Competition:
    sources = tuple(source.model_copy(update={"prices": False}) for source in competition.sources)
    return competition.model_copy(update={"sources": sources})
