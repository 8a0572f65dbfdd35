"""One id for a club in every competition."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from itertools import count

from pitchcast.domain.club import Club, first_id
from pitchcast.domain.competition import Competition
from pitchcast.domain.spelling import fold
from pitchcast.record.likeness import same_first_words, same_words, telling_words

_ENOUGH_IN_COMMON, _SHARE_IN_COMMON = 8, 0.2


class Likeness(IntEnum):
    NONE = 0
    FIRST_WORDS = 1
    WORDS = 2
    SAME = 3


def likeness(one: Club, other: Club) -> Likeness:
    if one.country and other.country and one.country != other.country:
        return Likeness.NONE
    if not set(map(fold, one.names)).isdisjoint(map(fold, other.names)):
        return Likeness.SAME
    if (one.aliases and other.aliases) or not (one.country or other.country):
        return Likeness.NONE
    if same_words(one.names, other.names):
        return Likeness.WORDS
    loosely = (one.abroad or other.abroad) and one.country == other.country
    return Likeness.FIRST_WORDS if loosely and same_first_words(one.names, other.names) else Likeness.NONE


class Directory:
    """Clubs, to be found under other spellings."""

    def __init__(self, clubs: Iterable[Club] = ()) -> None:
        self._clubs: list[Club] = []
        self._places: dict[str, list[int]] = defaultdict(list)
        for club in clubs:
            self.add(club)

    def add(self, club: Club) -> None:
        for word in _index_words(club):
            self._places[word].append(len(self._clubs))
        self._clubs.append(club)

    def find(self, club: Club) -> tuple[Likeness, list[Club]]:
        """Those most like it, in the order given. None when it could as well be one as another."""
        places = sorted({place for word in _index_words(club) for place in self._places.get(word, ())})
        near = [(likeness(club, self._clubs[place]), self._clubs[place]) for place in places]
        best = max((level for level, _ in near), default=Likeness.NONE)
        found = [other for level, other in near if level == best]
        choices = {other.country if best is Likeness.SAME else other.id for other in found} - {""}
        return (best, found) if best and len(choices) <= 1 else (Likeness.NONE, [])


def _index_words(club: Club) -> set[str]:
    return {word for name in club.names for word in (fold(name), *telling_words(name))}


def rank_of(competition: Competition) -> str:
    """Sorts the competitions that know their clubs best first. A club takes its id from the first."""
    cup, unknown = competition.kind != "league", not competition.division
    return f"{cup:d}{unknown:d}{competition.tier:03}{competition.key}"


def with_ids(
    clubs: Mapping[str, Club], earlier: Mapping[str, Club], above: Sequence[Club], below: Sequence[Club]
) -> dict[str, Club]:
    """`earlier` has each club as last recorded. The others are of competitions that rank above and below."""
    known: dict[str, Club] = {}
    taken: set[str] = set()
    kept = [(name, club) for name, club in earlier.items() if not _set_apart(clubs[name], club, above)]
    for name, same in (*_found(clubs, above), *kept, *_found(clubs, below)):
        if name not in known and same.id and same.id not in taken:
            country = clubs[name].country or ("" if same is earlier.get(name) else same.country)
            known[name] = clubs[name]._replace(id=same.id, country=country)
            taken.add(same.id)
    taken |= {club.id for club in (*above, *below)}
    for name in sorted(clubs.keys() - known.keys()):
        first = first_id(clubs[name].country, name)
        free = next(id_ for n in count(1) if (id_ := f"{first}-{n}" if n > 1 else first) not in taken)
        known[name] = clubs[name]._replace(id=free)
        taken.add(free)
    return {name: known[name] for name in clubs}


def _found(clubs: Mapping[str, Club], others: Sequence[Club]) -> list[tuple[str, Club]]:
    """The surest first. A club plays in one league a season, so its namesake in another is another club."""
    seasons = {(other.id, season) for other in others for season in other.league_seasons}
    directory = Directory(others)
    found = []
    for name, club in clubs.items():
        level, alike = directory.find(club)
        free = (other for other in alike if seasons.isdisjoint((other.id, s) for s in club.league_seasons))
        if same := min(free, key=lambda other: other.country != club.country, default=None):
            found.append((level, name, same, bool(club.country) != bool(same.country)))
    # Where one side has no country, a few names in common are chance: Andorra, or a pub team called Arsenal.
    enough = max(2, min(_ENOUGH_IN_COMMON, _SHARE_IN_COMMON * len(clubs)))
    related = sum(unsure for *_, unsure in found) >= enough
    found.sort(key=lambda entry: -entry[0])
    return [(name, same) for _, name, same, unsure in found if related or not unsure]


def _set_apart(club: Club, earlier: Club, above: Sequence[Club]) -> bool:
    """Whether it has been listed as a club of its own, since it was taken for a listed one."""
    holders = [other for other in above if other.id == earlier.id and other.aliases] if club.aliases else []
    names = club.names.union(club.former_names)
    return bool(holders) and all(names.isdisjoint((*other.names, *other.former_names)) for other in holders)
