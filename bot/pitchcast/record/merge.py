"""Makes a competition's record from its feeds, in whatever order, and lists what has changed since the last.

Spellings become clubs, rows become matches, ids carry over from the earlier record, the operator's
corrections are applied, and each match gets its place in the format. Names are translated last.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime

from pitchcast.domain.competition import Competition
from pitchcast.domain.match import Match, Status, clubs_of
from pitchcast.domain.record import Club, Record, Revision
from pitchcast.domain.source import Feed
from pitchcast.record.combining import combine_all, without_unmarked_ties
from pitchcast.record.corrections import apply_corrections, open_questions
from pitchcast.record.coverage import coverage_of
from pitchcast.record.identity.clubs import ClubGroups, with_countries
from pitchcast.record.identity.evidence import settle_clubs
from pitchcast.record.identity.ids import carry_over
from pitchcast.record.matching.reports import Notes, gather
from pitchcast.record.matching.undated import with_grids, without_needless
from pitchcast.record.provider_tables import against_standings, contradicted, table_deductions
from pitchcast.record.structure.seasons import with_seasons
from pitchcast.record.structure.stages import with_structure

_MOST_NOTES = 10


def merge_feeds(
    competition: Competition,
    feeds: Iterable[Feed],
    *,
    retired: Collection[str] = (),
    earlier: Record | None = None,
    above: Sequence[Club] = (),
    below: Sequence[Club] = (),
) -> Record:
    """Returns the record, or raises InputError with a question for the operator.

    `retired` names the feeds whose sources have left the config. `above` and `below` are the clubs of the
    competitions that rank higher and lower, which share their ids with this one's.
    """
    earlier = earlier or Record(competition, ())
    ordered = [with_countries(f) for f in sorted(feeds, key=lambda f: (f.origin, f.code)) if f.matches]

    # Spellings become clubs. `head` maps each spelling to the one that stands for its club.
    clubs = ClubGroups(ordered, competition)
    ordered = without_needless(with_seasons(ordered, competition, clubs.head))
    about_names = settle_clubs(clubs, ordered, competition)
    names = clubs.shown([name for club in earlier.clubs.values() for name in (*club.former_names, club.name)])
    shown = {spelling: names[head] for spelling, head in clubs.head.items()}
    ordered = [feed.renamed(shown) for feed in ordered]

    # Rows become matches.
    notes: Notes = {}
    matches, unmarked = combine_all(gather(ordered, retired, competition, notes), competition, notes)
    matches = with_grids(competition, matches, ordered, notes)
    playing = clubs_of(matches)
    named = {name: club for name, club in clubs.named(names).items() if name in playing}
    articles = {f"{feed.provider}:{title}" for feed in ordered for title in feed.articles}
    providers = tuple(sorted({feed.provider for feed in ordered} | articles))

    # Ids, corrections and structure follow. A tie is not counted if its score may include extra time.
    record = carry_over(earlier, Record(competition, tuple(matches), named, (), providers), above, below)
    record, corrected = apply_corrections(record)
    unmarked -= {match.fresh_key for match in corrected}
    placed = with_structure(competition, record.matches)
    record = replace(record, matches=without_unmarked_ties(placed, unmarked, notes))

    # What remains is to tell the operator, and to note what the record is known to lack.
    warnings = (warning for feed in ordered for warning in feed.warnings)
    told = (*about_names, *_newest_notes(notes, corrected), *warnings, *record.disagreements)
    record = replace(
        record,
        disagreements=(*told, *open_questions(record), *against_standings(record, ordered)),
        contradicted=contradicted(record, ordered, corrected),
        coverage=coverage_of(record, ordered, retired),
    )
    return _translated(record.with_deductions(tuple(table_deductions(record, ordered))))


def _translated(record: Record) -> Record:
    """Puts national teams under their names in the config's language, now that everything else is decided."""
    if not (names := record.competition.translations):
        return record
    clubs = (club._replace(name=names.get(name, name)) for name, club in record.clubs.items())
    return replace(
        record,
        matches=tuple(match.renamed(names) for match in record.matches),
        clubs={club.name: club for club in clubs},
        contradicted={key: tuple(names.get(c, c) for c in own) for key, own in record.contradicted.items()},
    )


def _newest_notes(notes: Notes, corrected: Collection[Match]) -> list[str]:
    """Returns the newest notes on uncorrected matches, since a broken feed may give a hundred alike."""
    settled = set(map(_described, corrected))
    newest_first = sorted(notes, key=lambda match: (match.day or date.min, match.pairing), reverse=True)
    told = [f"{name}: {notes[m]}" for m in newest_first if (name := _described(m)) not in settled]
    if len(told) > _MOST_NOTES:
        told[_MOST_NOTES - 1 :] = ["The sources disagree on more matches than these, which are the newest."]
    return told


def revisions(before: Sequence[Match], after: Mapping[str, Match], now: datetime) -> Iterator[Revision]:
    """Yields each change to a score, host, date or id. To learn one for the first time is no revision."""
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


def lost_results(earlier: Record, after: Mapping[str, Match], now: datetime) -> Iterator[tuple[str, str]]:
    """Yields the key and a description of each result that has gone because its club has left the record."""
    members = {(match.season, club) for match in after.values() for club in (match.home_id, match.away_id)}
    for old in (match for match in earlier.matches if match.decided and match.ended_by(now)):
        if old.key not in after and not members >= {(old.season, old.home_id), (old.season, old.away_id)}:
            yield old.key, f"{_described(old)} ({_result(old)})"


def _described(match: Match) -> str:
    return f"{match.home} v {match.away}" + (f" on {match.day}" if match.when else "")


def _result(match: Match) -> str:
    parts = {"": match.score, "after extra time ": match.extra_time, "on penalties ": match.shootout}
    scores = [f"{label}{score}" for label, score in parts.items() if score]
    return ", ".join(scores if match.status is Status.FINISHED else [*scores, match.status])


def _when(match: Match) -> str:
    return f"{match.kickoff:%Y-%m-%d %H:%M} UTC" if match.kickoff else str(match.day or "no date")
