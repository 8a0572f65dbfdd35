"""Decides whether a season's record is whole, has known holes, or is of unknown extent.

A hole shows in one of four ways: a listed match has no result, the format calls for a match that nobody
lists, no source covers some days, or a source's own table contradicts its results.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import combinations, pairwise

from pitchcast.domain.format import Stage
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.record import Coverage, MissingMatch, Record, TimeSpan, Wholeness
from pitchcast.domain.stages import Stages, divide, linked_clubs
from pitchcast.record.coverage import FROM_THE_START, joined, listed_meetings

RESULTS_OVERDUE = timedelta(days=5)  # the slowest feed that we rely on updates twice a week
LONGEST_BREAK = timedelta(days=180)
_PLAY_OFFS_OVERDUE = timedelta(days=28)
_REST = timedelta(days=2)  # that clubs have between two rounds, at the least


def with_wholeness(inputs: Inputs, record: Record, now: datetime) -> Inputs:
    """Returns the inputs with what their season's record lacks at `now`."""
    coverage, matches = record.coverage, inputs.season_matches
    stages = divide(inputs.rules, inputs.kind, matches)
    newest = max((match.ends for match in matches if match.decided and match.ends), default=now)
    silence = timedelta(0) if any(match.pending for match in matches) else now - newest
    meetings = listed_meetings(stages.opening, now, coverage.listed_meetings.get(inputs.season))
    assumed = False
    if stages.table and not (stages.table.meetings or stages.table.matches):
        assumed = not (meetings or silence > LONGEST_BREAK or _next_has_begun(inputs.season, record, now))
        stages = stages._replace(table=stages.table.model_copy(update={"meetings": meetings or None}))
    complete = list(_complete_lists(inputs, stages, bool(meetings), silence))
    uncovered = _uncovered(inputs, stages, coverage, assumed, [stage for stage, _ in complete], now)
    if uncovered is None:
        return inputs.model_copy(update={"late_start": True, "wholeness": Wholeness(record="unknown")})

    dropped = list(_taken_back(inputs, stages.table, coverage, now))
    missing, short = [*_overdue(inputs, now), *dropped], set[str]()
    for stage, listed in complete:
        lacking = _lacking(stage, listed, inputs)
        is_meant_whole = _is_under_a_round(lacking, listed, _skipped_rounds(listed))
        if is_meant_whole and stage.matches:
            short |= lacking.keys() - clubs_of(dropped)
        elif is_meant_whole:
            missing += _unlisted(stage, listed + dropped, lacking)
    contradicted = record.contradicted.get(inputs.season, ())
    wholeness = Wholeness(
        record="holes" if missing or uncovered or short or contradicted else "whole",
        missing=tuple(
            MissingMatch(key=m.id, day=m.day, round=m.round, home=m.home, away=m.away) for m in missing
        ),
        uncovered=tuple(uncovered),
        short_clubs=tuple(sorted(short)),
        contradicted=contradicted,
        format_assumed=bool(assumed),
    )
    play_offs_overdue = inputs.kind == "league" and silence > _PLAY_OFFS_OVERDUE
    return inputs.model_copy(update={"wholeness": wholeness, "play_offs_overdue": play_offs_overdue})


def _next_has_begun(season: str, record: Record, now: datetime) -> bool:
    return any(m.season > season and m.decided and m.ended_by(now) for m in record.matches)


def _is_under_a_round(lacking: Counter[str], listed: Sequence[Match], skipped: int = 0) -> bool:
    """Tells whether a list lacks so few matches, beyond its `skipped` rounds, that it means to have all."""
    return lacking.total() < (1 + skipped) * (len(clubs_of(listed)) - 1)


def _skipped_rounds(listed: Sequence[Match]) -> int:
    """Counts the rounds that a numbered list leaves out, between its first round and the latest played."""
    numbers = {match.round_number for match in listed}
    latest = max(match.round_number for match in listed if match.decided)
    return 0 if 0 in numbers else len(set(range(min(numbers), latest)) - numbers)


def _overdue(inputs: Inputs, now: datetime) -> Iterator[Match]:
    """Yields the listed matches that should have ended, and that nobody has called off."""
    last_day = inputs.rules.abandoned_after or date.max
    for match in inputs.season_matches:
        if match.awaited and match.when and match.ended_by(now) and (match.day or last_day) <= last_day:
            yield match


def _taken_back(inputs: Inputs, table: Stage | None, coverage: Coverage, now: datetime) -> Iterator[Match]:
    """Yields the results that a source has dropped, unless they were mistakes that have been put right."""
    matches, clubs = inputs.season_matches, set(inputs.season_clubs)
    pairs = len(clubs) * (len(clubs) - 1) // 2 or 1
    meetings = 1 if not table or table.matches else table.meetings or max(2, len(matches) // pairs + 1)
    for old in (m for m in coverage.taken_back if m.season == inputs.season and m.ended_by(now)):
        has_left = len(matches) > len(clubs) and not (clubs - inputs.forfeits.keys()) >= set(old.pairing)
        is_replaced = any(m.day == old.day and {*m.pairing} & {*old.pairing} for m in matches if m.when)
        met = [match.pairing for match in matches if {*match.pairing} == {*old.pairing}]
        if len(met) < meetings and 2 * met.count(old.pairing) < meetings and not (has_left or is_replaced):
            yield old


def _complete_lists(
    inputs: Inputs, stages: Stages, given_in_advance: bool, silence: timedelta
) -> Iterator[tuple[Stage, list[Match]]]:
    """Yields each table stage whose matches should all be listed by now, with those that are."""
    if inputs.forfeits or inputs.rules.abandoned_after:
        return
    for stage, listed, after in (
        (stages.table, stages.opening, stages.after_split + stages.later),
        (stages.split, stages.after_split, stages.later),
    ):
        if stage and (stage.meetings or stage.matches) and any(match.decided for match in listed):
            lists_ahead = sum(match.pending for match in listed) > len(clubs_of(listed))
            has_moved_on = silence > RESULTS_OVERDUE or any(match.decided for match in after)
            if lists_ahead or has_moved_on or given_in_advance or (stage.matches and not stage.meetings):
                yield stage, listed


def _lacking(stage: Stage, listed: Sequence[Match], inputs: Inputs) -> Counter[str]:
    """Counts how many matches each club has in a table stage beyond those that are listed."""
    meetings, groups = stage.meetings or 2, linked_clubs(match.pairing for match in listed)
    if stage.split:
        least = meetings * min(last - first for first, last in stage.split.values())
        due = {club: max(meetings * (len(group) - 1), least) for group in groups for club in group}
    else:
        size = max(len(clubs_of(listed)), inputs.rules.clubs or 0)
        due = dict.fromkeys(clubs_of(listed), stage.matches_each(size, meetings))
    return Counter(due) - Counter(club for match in listed for club in match.pairing)


def _unlisted(stage: Stage, listed: Sequence[Match], short: Counter[str]) -> Iterator[Match]:
    """Yields the meetings that a round robin lacks, each at the ground where the two have met less."""
    hosted, groups = Counter(match.pairing for match in listed), linked_clubs(m.pairing for m in listed)
    for pair in (pair for group in groups for pair in combinations(sorted(group & short.keys()), 2)):
        if hosted[pair] + hosted[pair[::-1]] < (stage.meetings or 0):
            yield Match(*min(pair, pair[::-1], key=hosted.__getitem__))


def _start_is_known(inputs: Inputs, coverage: Coverage, now: datetime) -> bool:
    """Tells whether the first known match of a season that rests on a rolling list is its opening match.

    It is if the operator's file has it, if its round is numbered 1, or if the list has been watched since
    the season before. The time of year proves nothing, since seasons move and have breaks.
    """
    matches = inputs.season_matches
    if any(span.first == FROM_THE_START for span in coverage.partial[inputs.season]):
        return True
    if 2 * sum(match.round_number == 1 for match in matches) >= len(inputs.season_clubs) - 1:
        return True
    last = max((m.starts for m in inputs.matches if m.starts and m.season < inputs.season), default=None)
    first = min(matches[0].starts or now, now - _REST)
    return last is not None and any(span.first <= last and first <= span.last for span in coverage.watched)


def _uncovered(
    inputs: Inputs, stages: Stages, coverage: Coverage, assumed: bool, complete: list[Stage], now: datetime
) -> list[tuple[date, date]] | None:
    """Returns the first and last days of each stretch that no source has listed, or None if the start is one.

    A table whose matches are all listed needs no such days. Nor does a `complete` one that lacks only a few,
    since those can be named.
    """
    if not stages.table or inputs.season not in coverage.partial:
        return []
    lacking = _lacking(stages.table, stages.opening, inputs)
    is_listed = not assumed and _is_under_a_round(lacking, stages.opening)
    if not (is_listed or _start_is_known(inputs, coverage, now)):
        return None
    since = inputs.season_matches[0].starts or now
    if is_listed and (not lacking or stages.table in complete):
        if not stages.split or (
            stages.after_split and not _lacking(stages.split, stages.after_split, inputs)
        ):
            return []
        since = stages.opening[-1].starts or now
    filed, found = coverage.partial[inputs.season], []
    for before, after in pairwise(joined((*filed, *coverage.watched, TimeSpan(now, now)))):
        # An operator who gives the results so far has left no round out if there is no room for one.
        room = _REST if any(span.last == before.last for span in filed) else timedelta(0)
        if since < after.first and before.last < now and before.last + room < after.first:
            found.append((before.last.date(), (after.first - timedelta(seconds=1)).date()))
    return found
