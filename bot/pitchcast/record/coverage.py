"""Works out for which times the sources have listed every match.

A provider that lists whole seasons covers them as far as its list goes. A rolling list, which only ever has
some days, covers those that it was seen to list. An operator's file covers its first match to its last.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby, pairwise

from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.record import Coverage, Record, TimeSpan
from pitchcast.domain.source import Feed

FROM_THE_START, _TO_THE_END = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
# A rolling list may name one match far ahead, without the rounds that come before it.
_LONGEST_BREAK = timedelta(days=16)
_REMEMBERED_FOR = timedelta(days=730)


def coverage_of(record: Record, feeds: Sequence[Feed], retired: Collection[str]) -> Coverage:
    """Returns what the feeds show by themselves. `retired` names those that are no longer sources."""
    fetched = {source.type for source in record.competition.sources if not source.path}
    lasting = [feed for feed in feeds if not feed.rolling]
    current = [feed for feed in lasting if feed.origin not in retired]
    provided = {feed.origin for feed in current if feed.provider in fetched or feed.articles}
    # A provider's list of coming fixtures only adds to the seasons that it supplies itself.
    suppliers = {feed.provider for feed in current} - {"own"}
    rolling = [
        feed
        for feed in feeds
        if feed.rolling and (feed.provider not in suppliers or any(match.decided for match in feed.matches))
    ]
    partial = {}
    for season in sorted({match.season for feed in rolling for match in feed.matches}):
        listed = _of_season(season, rolling)
        in_table = any(match.season == season and match.in_table for match in record.matches)
        if not in_table and all(match.round for match in listed):
            continue  # a knockout needs no earlier rounds, if its source says which round it has reached
        spans = [
            span for f in lasting if f.origin not in provided for span in _filed_spans(f, record, season)
        ]
        if whole := _of_season(season, [feed for feed in lasting if feed.origin in provided]):
            # A result that is ahead of a late provider's list may follow a round that no source has.
            until, newest = _last_day(whole), _last_day(match for match in listed if match.decided)
            if newest <= until:
                continue
            spans += TimeSpan(FROM_THE_START, _end_of(until)), TimeSpan(_midnight(newest), _TO_THE_END)
        partial[season] = tuple(spans)
    return Coverage(partial, joined(span for feed in rolling for span in listed_spans(feed)))


def remembered(earlier: Record, record: Record, now: datetime) -> Coverage:
    """Returns the coverage of a new record, with what only the earlier records could show."""
    old, keys = earlier.coverage, {match.key for match in record.matches}
    seasons = sorted({match.season for match in record.matches})[-2:]
    gone = (m.as_fixture() for m in earlier.matches if m.decided and m.ended_by(now) and m.key not in keys)
    return record.coverage._replace(
        # Until this record has been remembered once, its rolling lists are all that tells of the past.
        watched=old.watched if old.listed_meetings else joined(old.watched + record.coverage.watched),
        listed_meetings={
            season: listed_meetings(
                [match for match in record.matches if match.season == season and match.in_table],
                now,
                old.listed_meetings.get(season),
            )
            for season in seasons
        },
        taken_back=tuple(m for m in dict.fromkeys((*old.taken_back, *gone)) if m.season in seasons),
    )


def watching(coverage: Coverage, spans: Iterable[TimeSpan], now: datetime) -> Coverage:
    """Returns the coverage with these spans watched too, and without those of long ago."""
    recent = (span for span in coverage.watched if now - span.last < _REMEMBERED_FOR)
    return coverage._replace(watched=joined((*recent, *spans)))


def listed_meetings(table: Sequence[Match], now: datetime, before: int | None = None) -> int:
    """Returns how often each pair meets in a full fixture list, or 0 if the matches are not such a list.

    Results alone never are, since another lap may follow. Nor is a list that has grown round by round:
    `before` is the answer for the season's previous record, if there was one.
    """
    met, clubs = Counter(frozenset(match.pairing) for match in table), len(clubs_of(table))
    most = max(met.values(), default=0)
    if before and most <= before:
        return before
    to_come = sum(match.pending or (match.ends or now) > now for match in table)
    is_even = most > 1 and 2 * len(table) == most * clubs * (clubs - 1)
    return most if is_even and to_come > (0 if before is None else clubs) else 0


def listed_spans(reply: Feed, *read_at: datetime) -> Iterator[TimeSpan]:
    """Yields the spans between the kick-offs of a rolling list and the time at which it was read."""
    kickoffs = (at.replace(tzinfo=at.tzinfo or UTC) for match in reply.matches if (at := match.starts))
    times = sorted((*kickoffs, *read_at))
    for first, last in pairwise(times):
        if last - first <= _LONGEST_BREAK:
            yield TimeSpan(first, last)


def joined(spans: Iterable[TimeSpan]) -> tuple[TimeSpan, ...]:
    """Returns the spans in order, with those that overlap made one."""
    found: list[TimeSpan] = []
    for span in sorted(spans):
        if found and span.first <= found[-1].last:
            found[-1] = TimeSpan(found[-1].first, max(found[-1].last, span.last))
        else:
            found.append(span)
    return tuple(found)


def _filed_spans(file: Feed, record: Record, season: str) -> Iterator[TimeSpan]:
    """Yields the runs of match days that a file has. A day of results that it lacks ends a run."""
    own = {match.day for match in file.matches if match.season == season}
    if None in own:  # a file without dates can only be meant as the season so far
        yield TimeSpan(FROM_THE_START, _TO_THE_END)
        return
    known = (m.day for m in record.matches if m.season == season and (m.decided or m.day in own))
    first_day = min((m.day for m in record.matches if m.season == season and m.day), default=None)
    for is_own, days in groupby(sorted(set(filter(None, known))), own.__contains__):
        if is_own and (run := list(days)):
            first = FROM_THE_START if run[0] == first_day else _midnight(run[0])
            yield TimeSpan(first, _end_of(run[-1]))


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)


def _end_of(day: date) -> datetime:
    return _midnight(day + timedelta(days=1))


def _of_season(season: str, feeds: Iterable[Feed]) -> list[Match]:
    return [match for feed in feeds for match in feed.matches if match.season == season]


def _last_day(matches: Iterable[Match]) -> date:
    days = (match.played_between[1].date() if match.played_between else match.day for match in matches)
    return max(filter(None, days), default=date.min)
