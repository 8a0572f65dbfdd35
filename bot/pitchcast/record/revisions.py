"""From one record to the next: ids are carried over, and what has changed is a revision."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from pitchcast.domain.club import Club, current_names
from pitchcast.domain.match import Match, Status
from pitchcast.domain.results import Results, Revision
from pitchcast.record.likeness import resemble
from pitchcast.record.register import with_ids
from pitchcast.record.rows import pair_up, renamed, rows_of, twins
from pitchcast.record.verdict import describe

_MORE_THAN_A_PLAY_OFF = 5  # matches
_MORE_THAN_A_REDRAWN_TIE = 3


def carry_over(earlier: Results, results: Results, above: Sequence[Club], below: Sequence[Club]) -> Results:
    """The results with their ids. `above` and `below` are the clubs of other competitions, by `rank_of`."""
    names, rows = _names_now(earlier, results), rows_of(results.matches if earlier.matches else ())
    was = {names[old]: earlier.clubs[old] for old in sorted(names, key=lambda old: names[old] == old)}
    in_league = results.matches if results.competition.kind == "league" else ()
    played = Counter((club, m.season) for m in in_league if not m.playoff for club in m.pairing)
    members = sorted(member for member, matches in played.items() if matches >= _MORE_THAN_A_PLAY_OFF)
    clubs = {
        name: club._replace(
            former_names=_former_names(
                results.competition.translations.get(name, name),
                [earlier.clubs[old] for old in names if names[old] == name],
            ),
            league_seasons=tuple(season for member, season in members if member == name and not club.abroad),
        )
        for name, club in results.clubs.items()
    }
    clubs = with_ids(clubs, was, above, below)
    pairs = pair_up(renamed(rows_of(earlier.matches), names), rows)
    ids = {now: earlier.matches[before].key for before, now in pairs.items()}
    taken = set(ids.values())
    matches = []
    for place, match in enumerate(results.matches):
        key, meeting = ids.get(place, match.fresh_key), match.meeting
        while place not in ids and key in taken:
            meeting += 1
            key = match._replace(meeting=meeting).fresh_key
        taken.add(key)
        matches.append(match._replace(id=key, home_id=clubs[match.home].id, away_id=clubs[match.away].id))
    return replace(results, matches=tuple(matches), clubs=clubs)


def _names_now(earlier: Results, results: Results) -> dict[str, str]:
    """Each earlier club's name today: by a spelling that is still in use, or else by its fixtures."""
    listed = {name: club.name for club in results.clubs.values() for name in club.aliases}
    today = listed | current_names(results.clubs)
    names = {
        old: name
        for old, club in earlier.clubs.items()
        if (name := next((today[spelling] for spelling in (old, *club.spellings) if spelling in today), None))
    }
    if gone := earlier.clubs.keys() - names.keys():
        before, after = renamed(rows_of(earlier.matches), names), rows_of(results.matches)
        for (old, name), fixtures in twins(before, after).items():
            shown = fixtures >= _MORE_THAN_A_REDRAWN_TIE or resemble(old, name)
            if shown and old in gone and not (earlier.clubs[old].aliases and name in listed):
                names.setdefault(old, name)
    return names


def _former_names(name: str, earlier: Sequence[Club]) -> tuple[str, ...]:
    names = dict.fromkeys(old for club in earlier for old in (*club.former_names, club.name))
    return tuple(old for old in names if old != name)


def revisions(before: Sequence[Match], after: Mapping[str, Match], now: datetime) -> Iterator[Revision]:
    """`after` is by key. Learning a score, a time or an id is no revision. Changing one is."""
    for old in (match for match in before if after.get(match.key) != match):
        new = after.get(old.key)
        names = (new or old).season, *(new or old).pairing
        if new is None:
            yield Revision(*names, "match", f"{_when(old)}, {_result(old)}", "", now)
            continue
        if old.decided and _result(old) != _result(new):
            yield Revision(*names, "score", _result(old), _result(new), now)
        if old.away == new.home or old.home == new.away:
            yield Revision(*names, "host", old.home, new.home, now)
        if (old.day and old.day != new.day) or (old.kickoff and old.kickoff != new.kickoff):
            yield Revision(*names, "date", _when(old), _when(new), now)
        if old.source_id and new.source_id and old.source_id != new.source_id:
            yield Revision(*names, "id", old.source_id, new.source_id, now)


def lost_results(earlier: Results, after: Mapping[str, Match], now: datetime) -> Iterator[tuple[str, str]]:
    """The key and description of each result that counted and is gone. One called off is not lost."""
    for old in (match for match in earlier.matches if match.decided and (match.ends or now) <= now):
        if old.key not in after or after[old.key].status is Status.SCHEDULED:
            yield old.key, f"{describe(old)} ({_result(old)})"


def _result(match: Match) -> str:
    parts = {"": match.score, "after extra time ": match.extra_time, "on penalties ": match.shootout}
    scores = [f"{label}{score.home}-{score.away}" for label, score in parts.items() if score]
    return ", ".join(scores if match.status is Status.FINISHED else [*scores, match.status])


def _when(match: Match) -> str:
    return f"{match.kickoff:%Y-%m-%d %H:%M} UTC" if match.kickoff else str(match.day or "no date")
