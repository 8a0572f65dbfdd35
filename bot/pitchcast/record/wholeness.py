"""Decides whether a season's record is whole, has known holes, or is of unknown extent.

A hole shows in one of four ways: a listed match has no result, the format calls for a match that nobody
lists, no source covers some days, or a source's own table contradicts its results. A season is `partial` in
the record's coverage if it rests on a rolling list, which only ever has some days.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import combinations, pairwise

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.format import Stage
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, Phase, Status, clubs_of, last_end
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
    silence = timedelta(0) if any(match.pending for match in matches) else now - (last_end(matches) or now)
    meetings = listed_meetings(stages.opening, now, coverage.listed_meetings.get(inputs.season))
    assumed = False
    if stages.table and not (stages.table.meetings or stages.table.matches):
        assumed = not (meetings or silence > LONGEST_BREAK or _next_has_begun(inputs.season, record, now))
        stages = stages._replace(table=stages.table.model_copy(update={"meetings": meetings or None}))
    complete = list(_complete_lists(inputs, stages, bool(meetings), silence))
    uncovered = _uncovered(inputs, stages, coverage, assumed, [stage for stage, *_ in complete], now)
    if uncovered is None:
        return inputs.model_copy(update={"late_start": True, "wholeness": Wholeness(record="unknown")})

    dropped = list(_taken_back(inputs, stages.table, coverage, now))
    missing, short = [*_overdue(inputs, now), *dropped], set[str]()
    for stage, listed, lacking in complete:
        if stage.matches:
            short |= lacking.keys() - clubs_of(dropped)
        else:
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
        format_assumed=assumed,
    )
    play_offs_overdue = inputs.kind == "league" and silence > _PLAY_OFFS_OVERDUE
    return inputs.model_copy(update={"wholeness": wholeness, "play_offs_overdue": play_offs_overdue})


def marked(forecast: Forecast, inputs: Inputs) -> Forecast:
    """Returns the Forecast with the wholeness of these inputs. Its numbers stay as they are."""
    fields = dict(inputs.wholeness)
    if inputs.play_offs_overdue and not forecast.fixtures and (ties := tuple(_open_play_offs(forecast))):
        fields |= {"record": "holes", "missing": inputs.wholeness.missing + ties}
    return forecast.model_copy(update=fields)


def _open_play_offs(forecast: Forecast) -> Iterator[MissingMatch]:
    """Yields the ties of each undecided play-off's first round that has no winner."""
    title = [] if any(row.win == 1 for row in forecast.cup) else [forecast.cup_rounds]
    for rounds in (*title, *(each.rounds for each in forecast.open_play_offs)):
        for each in rounds:
            pairs = [(tie.home, tie.away) for tie in each.ties if not tie.winner]
            for sides in each.undrawn:
                home, away = (side.clubs[0] if len(side.clubs) == 1 else "" for side in sides)
                pairs.append((home, away))
            yield from (MissingMatch(round=each.name, home=home, away=away) for home, away in pairs)
            if pairs:
                break


def lacks_fixtures(inputs: Inputs) -> bool:
    """Tells whether the table or the split that is under way has more matches than are listed."""
    stages = divide(inputs.rules, inputs.kind, inputs.season_matches)
    stage, listed = (
        (stages.split, stages.after_split) if stages.after_split else (stages.table, stages.opening)
    )
    on = [match for match in listed if match.status is not Status.POSTPONED]
    return bool(stage and not stages.later and _lacking(stage, on))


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
) -> Iterator[tuple[Stage, list[Match], Counter[str]]]:
    """Yields each table stage whose list is meant to be whole by now, that list, and what each club lacks."""
    if inputs.forfeits or inputs.rules.abandoned_after:
        return
    for stage, listed, after in (
        (stages.table, stages.opening, stages.after_split + stages.later),
        (stages.split, stages.after_split, stages.later),
    ):
        if not (stage and (stage.meetings or stage.matches) and any(match.decided for match in listed)):
            continue
        lacking = _lacking(stage, listed, inputs.rules.clubs)
        lists_ahead = given_in_advance or sum(match.pending for match in listed) > len(clubs_of(listed))
        is_over = any(match.decided and match.phase is not Phase.UNPLACED for match in after)
        # A match that is lacking cannot be of the last round, if its clubs have another in that round.
        last_day = listed[-1].day or date.max
        is_earlier = lacking.keys() <= clubs_of(m for m in listed if m.day and last_day - m.day < _REST)
        is_due = lists_ahead or is_over or is_earlier or silence > RESULTS_OVERDUE or not stage.meetings
        if is_due and _is_under_a_round(lacking, listed, max(_skipped_rounds(listed), is_over)):
            yield stage, listed, lacking


def _lacking(stage: Stage, listed: Sequence[Match], clubs: int | None = None) -> Counter[str]:
    """Counts how many matches each club has in a table stage beyond those that are listed."""
    meetings, groups = stage.meetings or 2, linked_clubs(match.pairing for match in listed)
    if stage.split:
        least = meetings * min(last - first for first, last in stage.split.values())
        due = {club: max(meetings * (len(group) - 1), least) for group in groups for club in group}
    else:
        size = max(len(clubs_of(listed)), clubs or 0)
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
    if (
        2 * sum(match.in_table and match.round_number == 1 for match in matches)
        >= len(inputs.season_clubs) - 1
    ):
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
    if inputs.season not in coverage.partial:
        return []
    dated = [match for match in stages.opening if match.when or match.decided]  # not a grid's empty cells
    lacking = _lacking(stages.table or Stage(), dated, inputs.rules.clubs)
    is_listed = bool(stages.table) and not assumed and _is_under_a_round(lacking, dated)
    if not (is_listed or _start_is_known(inputs, coverage, now)):
        return None
    since = inputs.season_matches[0].starts or now
    if is_listed and (not lacking or stages.table in complete):
        if not stages.split or (stages.after_split and not _lacking(stages.split, stages.after_split)):
            return []
        since = stages.opening[-1].starts or now
    filed, found = coverage.partial[inputs.season], []
    for before, after in pairwise(joined((*filed, *coverage.watched, TimeSpan(now, now)))):
        # An operator who gives the results so far has left no round out if there is no room for one.
        room = _REST if any(span.last == before.last for span in filed) else timedelta(0)
        if since < after.first and before.last < now and before.last + room < after.first:
            found.append((before.last.date(), (after.first - timedelta(seconds=1)).date()))
    return found
