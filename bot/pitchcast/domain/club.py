"""A club: an id that lasts, and what it is called in one competition."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pitchcast.domain.text import fingerprint, words

_COUNTRY_TAG = re.compile(r" \([A-Z]{3}\)$")
_READABLE_ID = re.compile(r"[a-z0-9-]{1,44}")


class Club(NamedTuple):
    id: str  # the same in every competition
    name: str
    country: str = ""  # empty when it is not known, and for a national team
    spellings: tuple[str, ...] = ()  # as the sources write it
    former_names: tuple[str, ...] = ()  # that it has been shown under, oldest first
    aliases: tuple[str, ...] = ()  # all its names in the config or its country's list, if it is in one
    abroad: bool = False  # a source gives its country, as in an international cup
    league_seasons: tuple[str, ...] = ()  # in which this competition is its league

    @property
    def names(self) -> set[str]:
        """These are all the names that the club has today, without its country's code."""
        names = {self.name, *self.spellings, *self.aliases}
        return set(map(untagged, names)) if self.abroad else names


def untagged(name: str) -> str:
    """Remove the country's code from a name such as PSV (NED)."""
    return _COUNTRY_TAG.sub("", name)


def first_id(country: str, name: str) -> str:
    """Return the id that a new club gets, unless another club has it."""
    text = "-".join(words(f"{country} {name}"))
    return text if _READABLE_ID.fullmatch(text) else fingerprint(f"{country} {name}", 6)


def renamed_nations(clubs: Iterable[Club]) -> dict[str, str]:
    """Map each name that a national team was once shown under, as in another language, to today's."""
    nations = [club for club in clubs if club.abroad and not club.country]
    today = {club.name for club in nations}
    return {old: club.name for club in nations for old in club.former_names if old not in today}


def current_names(clubs: Mapping[str, Club]) -> dict[str, str]:
    """Map every name that an older document may have for a club to the club's name today."""
    others = {old: name for name, club in clubs.items() for old in (*club.former_names, *club.spellings)}
    return others | {name: name for name in clubs}
