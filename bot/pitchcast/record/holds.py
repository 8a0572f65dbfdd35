"""Decides whether to hold back a reply that rewrites many past results at once.

A source's snapshot is the rows that it is currently taken to hold. A reply that would change much of it is
held, unless it restores an earlier state of that snapshot or another source agrees with it.
"""

from collections.abc import Iterable, Sequence
from datetime import date

from pitchcast.domain.text import fingerprint
from pitchcast.record.matching.versions import MatchRow
from pitchcast.record.snapshots import SnapshotChange

State = tuple[int, str]  # the day of a snapshot's last result, and a digest of its results

_FEW_RESULTS, _SHARE_OF_RESULTS = 4, 0.1


def state_of(rows: Iterable[MatchRow]) -> State:
    """Return what a snapshot is known by, should a later reply bring it back."""
    results = sorted(_results(rows))
    return max((row.day for row in results), default=0), fingerprint(repr(results), 8)


def why_held(
    change: SnapshotChange, states: Sequence[State], witnesses: Iterable[Sequence[MatchRow]]
) -> str | None:
    """Return the reason to hold a reply, if there is one.

    `states` are the snapshot's earlier states, and `witnesses` the rows of each other source.
    """
    if change.goes_back:
        return "it is of an earlier season than the last one was"
    rewritten = change.rewritten
    if not rewritten or state_of(change.after) in states:
        return None
    for day, digest in states:  # the reply may restore an earlier state, and add the results since
        if state_of(row for row in change.after if row.day <= day) == (day, digest):
            rewritten = [row for row in rewritten if row.day > day]
    seasons = {row.season for row in rewritten}
    past = sum(row.season in seasons for row in change.before if row.score)
    listed_from = min((row.day for row in change.after if row.season in seasons), default=0)
    rolls = len(rewritten) > 1 and all(row.day < listed_from for row in rewritten)
    if len(rewritten) <= max(_FEW_RESULTS, _SHARE_OF_RESULTS * past) and not rolls:
        return None
    if _withdraws_a_club(change) or any(_agrees(change, rows) for rows in witnesses):
        return None
    if rolls:
        advice = "for a list of recent days, set `rolling: true`"
        return f"it has lost its first {len(rewritten)} results ({advice})"
    example = f"{rewritten[-1].home} v {rewritten[-1].away} on {date.fromordinal(rewritten[-1].day)}"
    return f"it changes or drops {len(rewritten)} of {past} results, such as {example}"


def _results(rows: Iterable[MatchRow]) -> set[MatchRow]:
    return {row._replace(season="") for row in rows if row.score}


def _withdraws_a_club(change: SnapshotChange) -> bool:
    """Say whether the operator has deleted all of one club's rows, and no others."""
    season = change.rewritten[0].season
    named = {club for row in change.after if row.season == season for club in row.pairing}
    in_each = set.intersection(*(set(row.pairing) for row in change.rewritten))
    return change.feed.provider == "own" and bool(in_each - named)


def _agrees(change: SnapshotChange, witness: Sequence[MatchRow]) -> bool:
    """Say whether another source is much nearer the reply than the old rows, on the days that it has."""
    theirs, old, new = _results(witness), _results(change.before), _results(change.after)
    first = min((row.day for row in theirs), default=0)
    last = min(max((row.day for row in rows), default=0) for rows in (theirs, old))
    against_old, against_new = (sum(first <= row.day <= last for row in theirs ^ rows) for rows in (old, new))
    return 2 * (against_old - against_new) > len(change.rewritten)
