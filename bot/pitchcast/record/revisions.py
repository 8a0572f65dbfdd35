"""Lists what has changed in the matches from one record to the next, for the operator to see."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from pitchcast.domain.match import Match, Status
from pitchcast.domain.record import Record, Revision
from pitchcast.record.combining import describe


def revisions(before: Sequence[Match], after: Mapping[str, Match], now: datetime) -> Iterator[Revision]:
    """Yield each change to a score, host, date or id. To learn one for the first time is no revision."""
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
    """Yield the key and a description of each result that has gone because its club has left the record."""
    members = {(match.season, club) for match in after.values() for club in (match.home_id, match.away_id)}
    for old in (match for match in earlier.matches if match.decided and match.ended_by(now)):
        if old.key not in after and not members >= {(old.season, old.home_id), (old.season, old.away_id)}:
            yield old.key, f"{describe(old)} ({_result(old)})"


def _result(match: Match) -> str:
    parts = {"": match.score, "after extra time ": match.extra_time, "on penalties ": match.shootout}
    scores = [f"{label}{score}" for label, score in parts.items() if score]
    return ", ".join(scores if match.status is Status.FINISHED else [*scores, match.status])


def _when(match: Match) -> str:
    return f"{match.kickoff:%Y-%m-%d %H:%M} UTC" if match.kickoff else str(match.day or "no date")
