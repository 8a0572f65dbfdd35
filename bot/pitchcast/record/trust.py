"""Believes of an article that anyone can edit only what has stood unchanged for a while.

That keeps out a live score and a vandal's edit. It holds alike for scores, fixtures, the lines of the
table and deductions, which are all called entries here. A `Look` says when the article was read and last
edited, and a `Change` is an edit that is still waiting to count.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeGuard

from pitchcast.domain.errors import SourceUnavailable
from pitchcast.domain.match import MATCH_LENGTH, Match, Status
from pitchcast.domain.record import Record
from pitchcast.domain.source import Adjustment, Change, Feed, TableLine
from pitchcast.domain.text import look_up
from pitchcast.record.matching.undated import namesakes
from pitchcast.sources.provider import Look

_MUST_STAND = timedelta(hours=2)
_AFTER_FULL_TIME = timedelta(minutes=30)
_SOONEST_END, _WITH_PENALTIES = timedelta(minutes=105), timedelta(minutes=165)  # after a tie's kick-off
_NEAR = timedelta(days=3)  # a kick-off further than this from its score may be a stale date

Entry = Match | TableLine | Adjustment


def trusted(counted: Feed | None, reply: Feed, look: Look, record: Record) -> Feed:
    """Updates what has `counted` so far with those entries of the reply that have now stood long enough."""
    if counted is None:
        counted, look = _first_look(reply, look), look._replace(before=look.at - _MUST_STAND)
    respelled = namesakes(reply.matches, counted.matches)  # such clubs keep the names that have counted
    old, new = _entries(counted), _entries(reply.renamed(respelled))
    if not reply.matches or (counted.standings and not reply.standings):  # its table has been moved
        new |= _entries(replace(counted, matches=()))
    earlier = {change.key: change for change in counted.waiting}
    kept, waiting, vanished = [], [], []
    for key in old | new:
        was, now = old.get(key), new.get(key)
        change = earlier.get(key) or Change(key, "?", look.at, look.before or look.edited_at)
        if change.value != _facts(now):
            change = change._replace(value=_facts(now), since=max(look.edited_at, change.absent_at))
        if _facts(was) == _facts(now):
            kept.append(now if isinstance(now, Match) and not now.decided else was)
            continue
        stood = _counts_from(was, now, change.since, record) <= look.at
        if stood and not _has_vanished(was, now):
            kept.append(_with_time(now, was, change))
        else:
            waiting.append(change)
            kept.append(_meanwhile(was, now, change))
            vanished += [was] if stood and isinstance(was, Match) else []
    return replace(
        reply,
        matches=tuple(entry for entry in kept if isinstance(entry, Match)),
        standings=tuple(entry for entry in kept if isinstance(entry, TableLine)),
        adjustments=tuple(entry for entry in kept if isinstance(entry, Adjustment)),
        waiting=tuple(waiting),
        warnings=(*reply.warnings, *_about_vanished(vanished, reply.origin)),
    )


def _first_look(reply: Feed, look: Look) -> Feed:
    """Gives the article as it stood two hours ago, with nothing to go by but the times of its revisions."""
    feed = reply if look.edited_at + _MUST_STAND <= look.at else look.earlier(look.at - _MUST_STAND)[0]
    if not feed.matches and any(match.decided for match in reply.matches):
        raise SourceUnavailable(f"{reply.origin}: its results are under two hours old, so they must wait.")
    seen = min(look.edited_at, look.at - _MUST_STAND).date()
    return replace(feed, adjustments=tuple(each._replace(known_by=seen) for each in feed.adjustments))


def _entries(feed: Feed) -> dict[str, Entry]:
    entries: dict[str, Entry] = {f"{m.home}|{m.away}|{m.source_id or m.meeting}": m for m in feed.matches}
    entries |= {f"table|{line.club}": line for line in feed.standings}
    return entries | {f"points|{each.club}": each for each in feed.adjustments}


def _is_result(entry: Entry | None) -> TypeGuard[Match]:
    return isinstance(entry, Match) and entry.decided


def _facts(entry: Entry | None) -> str:
    """Puts what an article says of an entry into a text that can be compared and stored."""
    if isinstance(entry, Match):
        return repr((*entry.result, str(entry.when), entry.round, entry.playoff))
    return str(entry.points if isinstance(entry, Adjustment) else entry or "")


def _counts_from(was: Entry | None, now: Entry | None, since: datetime, record: Record) -> datetime:
    """Returns when an edit counts. A first score does so soon after full time, if the kick-off is known."""
    if _is_result(now) and not _is_result(was):
        pairing = tuple(look_up(club, record.spellings) for club in now.pairing)
        for match in (match for match in record.matches if match.pairing == pairing):
            if (kickoff := match.kickoff) and abs(kickoff - since) < _NEAR:
                is_level = now.score and now.score.outcome == 1 and not (now.shootout or now.extra_time)
                may_go_on = not match.in_table and (is_level or since < kickoff + _SOONEST_END)
                full_time = kickoff + (_WITH_PENALTIES if may_go_on else MATCH_LENGTH)
                return max(since, full_time) + _AFTER_FULL_TIME
    return since + _MUST_STAND


def _has_vanished(was: Entry | None, now: Entry | None) -> bool:
    """Tells whether a result is no longer there. It still counts, since a section may only have moved."""
    silent = now is None or (isinstance(now, Match) and now.status is Status.SCHEDULED)
    return silent and _is_result(was)


def _with_time(now: Entry | None, was: Entry | None, change: Change) -> Entry | None:
    """Notes when an entry that now counts came to be. A corrected score keeps the time of the first."""
    if isinstance(now, Adjustment):
        return now._replace(known_by=change.since.date())
    if _is_result(now) and not now.day:
        span = was.played_between if _is_result(was) else None
        return now._replace(played_between=span or (change.absent_at, change.since))
    return now


def _meanwhile(was: Entry | None, now: Entry | None, change: Change) -> Entry | None:
    """Returns what stands while an edit waits. An undated match is marked as just played, with no score."""
    played = _with_time(now, was, change)
    if _is_result(played) and played.played_between and not _is_result(was):
        return played._replace(status=Status.SCHEDULED, score=None)
    return was


def _about_vanished(matches: list[Match], origin: str) -> Iterator[str]:
    if matches:
        more = f" and {len(matches) - 1} more" if matches[1:] else ""
        yield (
            f"{origin}: the result of {matches[0].home} v {matches[0].away}{more} is no longer there, "
            "and still counts. If a match was not played, add a correction."
        )
