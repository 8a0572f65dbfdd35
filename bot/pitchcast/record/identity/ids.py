"""Gives clubs and matches their ids, and carries them over from one record to the next.

A club has the same id in every competition. It takes it from the one that knows its clubs best, so the
clubs of other competitions come in two lists: those that rank `above` this one, and those `below`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from pitchcast.domain.competition import Competition
from pitchcast.domain.record import Club, Record, current_names, first_id
from pitchcast.record.identity.likeness import ClubIndex, resemble
from pitchcast.record.matching.versions import pair_up, renamed, rows_of, twins

_ENOUGH_IN_COMMON, _SHARE_IN_COMMON = 8, 0.2  # of the clubs in two competitions
_MORE_THAN_A_PLAY_OFF, _MORE_THAN_A_REDRAWN_TIE = 5, 3  # matches


def rank_of(competition: Competition) -> str:
    """Returns a key that sorts leagues before cups, known competitions before others, and then by tier."""
    cup, unknown = competition.kind != "league", not competition.division
    return f"{cup:d}{unknown:d}{competition.tier:03}{competition.key}"


def carry_over(earlier: Record, record: Record, above: Sequence[Club], below: Sequence[Club]) -> Record:
    """Returns the record with ids. A club or a match that the `earlier` record has keeps its own."""
    names, rows = _names_now(earlier, record), rows_of(record.matches if earlier.matches else ())
    was = {names[old]: earlier.clubs[old] for old in sorted(names, key=lambda old: names[old] == old)}
    # A club belongs to a league in each season in which it plays more than a play-off there.
    in_league = record.matches if record.competition.kind == "league" else ()
    played = Counter((club, m.season) for m in in_league if not m.playoff for club in m.pairing)
    members = sorted(member for member, matches in played.items() if matches >= _MORE_THAN_A_PLAY_OFF)
    clubs = {
        name: club._replace(
            former_names=_former_names(
                record.competition.translations.get(name, name),
                [earlier.clubs[old] for old in names if names[old] == name],
            ),
            league_seasons=tuple(season for member, season in members if member == name and not club.abroad),
        )
        for name, club in record.clubs.items()
    }
    clubs = _with_club_ids(clubs, was, above, below)
    pairs = pair_up(renamed(rows_of(earlier.matches), names), rows)
    ids = {now: earlier.matches[before].key for before, now in pairs.items()}
    taken = set(ids.values())
    matches = []
    for place, match in enumerate(record.matches):
        key, meeting = ids.get(place, match.fresh_key), match.meeting
        while place not in ids and key in taken:  # a new match must not take an older one's id
            meeting += 1
            key = match._replace(meeting=meeting).fresh_key
        taken.add(key)
        matches.append(match._replace(id=key, home_id=clubs[match.home].id, away_id=clubs[match.away].id))
    return replace(record, matches=tuple(matches), clubs=clubs)


def _names_now(earlier: Record, record: Record) -> dict[str, str]:
    """Finds each earlier club's name today, by a spelling that is still in use or else by its fixtures."""
    listed = {name: club.name for club in record.clubs.values() for name in club.aliases}
    today = listed | current_names(record.clubs)
    names = {
        old: name
        for old, club in earlier.clubs.items()
        if (name := next((today[spelling] for spelling in (old, *club.spellings) if spelling in today), None))
    }
    if gone := earlier.clubs.keys() - names.keys():
        before, after = renamed(rows_of(earlier.matches), names), rows_of(record.matches)
        for (old, name), fixtures in twins(before, after).items():
            shown = fixtures >= _MORE_THAN_A_REDRAWN_TIE or resemble(old, name)
            if shown and old in gone and not (earlier.clubs[old].aliases and name in listed):
                names.setdefault(old, name)
    return names


def _former_names(name: str, earlier: Sequence[Club]) -> tuple[str, ...]:
    names = dict.fromkeys(old for club in earlier for old in (*club.former_names, club.name))
    return tuple(old for old in names if old != name)


def _with_club_ids(
    clubs: Mapping[str, Club], earlier: Mapping[str, Club], above: Sequence[Club], below: Sequence[Club]
) -> dict[str, Club]:
    """Gives each club an id from above, or else its earlier one, or one from below, or a new one."""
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
    """Finds these clubs among the others, the surest first. No club is in two leagues in one season."""
    seasons = {(other.id, season) for other in others for season in other.league_seasons}
    index = ClubIndex(others)
    found = []
    for name, club in clubs.items():
        level, alike = index.find(club)
        free = (other for other in alike if seasons.isdisjoint((other.id, s) for s in club.league_seasons))
        if same := min(free, key=lambda other: other.country != club.country, default=None):
            found.append((level, name, same, bool(club.country) != bool(same.country)))
    # Where one side has no country, a few names in common are chance: Andorra, or a pub team called Arsenal.
    enough = max(2, min(_ENOUGH_IN_COMMON, _SHARE_IN_COMMON * len(clubs)))
    related = sum(unsure for *_, unsure in found) >= enough
    found.sort(key=lambda entry: -entry[0])
    return [(name, same) for _, name, same, unsure in found if related or not unsure]


def _set_apart(club: Club, earlier: Club, above: Sequence[Club]) -> bool:
    """Says whether the operator has listed a club as its own since it took another listed club's id."""
    holders = [other for other in above if other.id == earlier.id and other.aliases] if club.aliases else []
    names = club.names.union(club.former_names)
    return bool(holders) and all(names.isdisjoint((*other.names, *other.former_names)) for other in holders)
