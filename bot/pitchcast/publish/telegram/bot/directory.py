"""The competitions and clubs that readers can ask about, by what they type or press."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from pitchcast.config.presets.catalog import load_preset, name_in, nicknames, preset_keys
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.record import current_names
from pitchcast.domain.text import Spellings, words
from pitchcast.publish.telegram.bot.commands import LANGUAGES, handle
from pitchcast.report.facts.clubs import club_spellings
from pitchcast.store.competition import StoredCompetition
from pitchcast.store.followers import FollowedClub, Followers
from pitchcast.store.results import load_clubs

_CLOSE_ENOUGH = 0.75
_PRESETS = frozenset(preset_keys())


class Entrant(NamedTuple):
    """A club in one competition."""

    stored: StoredCompetition
    name: str  # in its Forecast
    spellings: tuple[str, ...]


class Found(NamedTuple):
    fit: float  # from 0 to 1
    keys: list[str]  # all that fit so well


class ClubDirectory:
    """Holds every club of the configured competitions, by its id."""

    def __init__(self, competitions: Sequence[StoredCompetition]) -> None:
        self.competitions = competitions
        self._found: dict[str, Found] = {}
        self.entrants: dict[str, list[Entrant]] = {}  # a league first, since it says most about a club
        self.ids: dict[str, dict[str, str]] = {}  # by competition, and any name that a club has had in it
        for stored in sorted(competitions, key=lambda stored: stored.forecast.kind != "league"):
            record = load_clubs(stored.db, stored.key)
            clubs = {old: record[name] for old, name in current_names(record).items()}
            ids = {team.name: team.id or team.name for team in stored.forecast.teams}
            self.ids[stored.key] = ids = ids | {name: club.id for name, club in clubs.items() if club.id}
            for name, spellings in club_spellings(stored.forecast).items():
                others = (*clubs[name].names, *clubs[name].former_names) if name in clubs else ()
                self.entrants.setdefault(ids[name], []).append(Entrant(stored, name, (*spellings, *others)))

    def id_of(self, stored: StoredCompetition, name: str) -> str:
        return self.ids[stored.key].get(name, name)

    def at_home(self, club: str) -> Entrant:
        """Returns the club's entry in its league, or in a cup if no league of its is configured."""
        return self.entrants[club][0]

    def as_followed(self, club: str) -> FollowedClub:
        stored, name, _ = self.at_home(club)
        return FollowedClub(club, stored.key, name)

    def carry_over(self, followers: Followers) -> None:
        """Follows go with a club that is renamed, or that takes the id of one that it is joined with."""
        for old in followers.clubs():
            ids = self.ids.get(old.competition, {})
            club = old.id if old.id in ids.values() else ids.get(old.name, old.id)
            if club in self.entrants and self.as_followed(club) != old:
                followers.move(old.id, self.as_followed(club))

    def find_clubs(self, typed: str) -> Found:
        if typed not in self._found:
            self._found[typed] = find(typed, self.spellings)
        return self._found[typed]

    def find_subject(self, typed: str) -> tuple[str | None, StoredCompetition | None]:
        """Returns the one club or else the competition that was typed. Both are None if neither fits."""
        spellings = {
            stored.key: (stored.key, *(forecast_in(language, stored).name for language in LANGUAGES))
            for stored in self.competitions
        }
        fit, keys = find(typed, spellings)
        club_fit, clubs = self.find_clubs(typed)
        if keys and (fit > club_fit or (fit == club_fit and len(clubs) != 1)):
            return None, next(stored for stored in self.competitions if stored.key in keys)
        return clubs[0] if len(clubs) == 1 else None, None

    @cached_property
    def spellings(self) -> dict[str, tuple[str, ...]]:
        written = {
            club: {name for entrant in entrants for name in entrant.spellings}
            for club, entrants in self.entrants.items()
        }
        return {club: tuple(names.union(*map(nicknames, names))) for club, names in written.items()}


def find(typed: str, spellings: Spellings) -> Found:
    """Finds what was typed among the spellings. A button's handle or a link's id must match exactly."""
    if typed.startswith("#"):
        return Found(1, [key for key in spellings if handle(key) == typed])
    fits = {
        key: max(_likeness(words(typed), words(name)) for name in names) for key, names in spellings.items()
    }
    best = max(fits.values(), default=0)
    if best < 1 and typed in spellings:
        return Found(1, [typed])
    return Found(best, [key for key, fit in fits.items() if fit == best > 0])


def _likeness(typed: list[str], name: list[str]) -> float:
    """A whole spelling beats the beginnings of some of its words, which beat a slip of the finger."""
    if not typed:
        return 0
    if "".join(typed) == "".join(name):
        return 1
    if all(word in name or (len(word) > 2 and any(part.startswith(word) for part in name)) for word in typed):
        return 0.9
    whole, parts = "".join(typed), {"".join(name), *name}
    # Comparing is slow, and lengths alone rule most out.
    near = (p for p in parts if 2 * min(len(p), len(whole)) >= _CLOSE_ENOUGH * (len(p) + len(whole)))
    ratio = max((SequenceMatcher(None, whole, part).ratio() for part in near), default=0)
    return 0.89 * ratio if ratio >= _CLOSE_ENOUGH else 0


def forecast_in(language: str, stored: StoredCompetition) -> Forecast:
    """Returns the Forecast under its name in the reader's language, unless the operator has named it."""
    names = {each: name_in(each, load_preset(stored.key)) for each in LANGUAGES if stored.key in _PRESETS}
    if stored.forecast.name not in names.values():
        return stored.forecast
    return stored.forecast.model_copy(update={"name": names[language]})
