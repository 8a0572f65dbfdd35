"""Combines all the sources' reports of one match into one entry, and notes where they disagree.

A report is one row of one source. Sources sort in their order of trust, and a retired one has left the
config. `notes` collects, for each match, the sentences that the operator will be told about it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cache, partial
from typing import Any

from pitchcast.domain.competition import Competition
from pitchcast.domain.match import Match, Status
from pitchcast.record.matching.meetings import find_meetings, hosts_once
from pitchcast.record.matching.reports import Pairings, Report
from pitchcast.sources.registry import fixtures_rank, marks_extra_time

_SAME_DAY_SLACK = timedelta(days=1)  # sources in different time zones may differ by this
_NO_KICKOFF = datetime.max.replace(tzinfo=UTC)


def combine_all(
    seasons: dict[str, Pairings], competition: Competition, notes: dict[Match, list[str]]
) -> tuple[tuple[Match, ...], set[str]]:
    """Return the matches in playing order, and the keys of those whose scores may include extra time."""
    last_result = cache(lambda season: _last_result(seasons[season]))
    hosts_once_in = cache(partial(hosts_once, competition))
    placed, unmarked = defaultdict(list), set()
    for reports, number, playoff in find_meetings(seasons, competition):
        day, source, row, match = reports[0]
        if len(reports) > 1:
            match, disagreements = _combine(reports, last_result(match.season))
            if disagreements:
                notes[match] = disagreements
        if number > 1 or playoff:
            match = match._replace(playoff=playoff or match.playoff, meeting=number)
            if not match.playoff and hosts_once_in(match.season):
                notes[match] = [
                    f"{source.origin} has this host and visitor twice in {match.season}. Both count."
                ]
        if match.score and not any(r.match.score and marks_extra_time(r.source.provider) for r in reports):
            unmarked.add(match.fresh_key)
        # Matches that begin together fall in the order of their hosts' names.
        placed[match.season].append(
            (match.day or day, match.kickoff or _NO_KICKOFF, () if match.day else (source, row), match)
        )
    matches = [entry[-1] for season in sorted(placed) for entry in sorted(placed[season])]
    return tuple(matches), unmarked


def _last_result(pairings: Pairings) -> date:
    days = (report.match.day for reports in pairings.values() for report in reports if report.match.score)
    return max(filter(None, days), default=date.min)


def _combine(reports: Sequence[Report], last_result: date) -> tuple[Match, list[str]]:
    """Return the match and notes on it. The score, the date and the details may come from different reports.

    `last_result` is the day of the season's latest result. A fixture that is dated before it is stale.
    """
    ranked = sorted(reports, key=lambda report: (report.source, -report.row))
    decided = [report for report in ranked if report.match.score]
    if longer := next((r.match for r in decided if r.match.extra_time or r.match.shootout), None):
        decided = [report for report in decided if not _counts_extra_time(report, longer)] or decided
    results = [report for report in decided if not report.source.retired] or decided
    if results:
        winner, reason = _settle_score(results)
        near = [report for report in ranked if abs(report.day - winner.day) <= _SAME_DAY_SLACK]
        agreeing = [r.match for r in (winner, *results) if r.match.score == winner.match.score]
        status = Status.AWARDED if any(m.status is Status.AWARDED for m in agreeing) else Status.FINISHED
        notes = list(_disagreements(winner, results, reason))
    else:
        winner = _standing_fixture(ranked, last_result)
        near = [report for report in ranked if report.day == winner.day]
        agreeing, status, notes = [winner.match], _unplayed_status(winner, near), []

    when = min(
        near, key=lambda report: (not report.match.kickoff, not report.match.score, _fixture_rank(report))
    )
    matches = [report.match for report in decided + [report for report in ranked if not report.match.score]]
    prices = [match.odds for match in matches if match.odds]
    best_for_fixtures = [report.match for report in sorted(ranked, key=_fixture_rank)]
    combined = winner.match._replace(
        day=when.match.day or reports[0].match.day,
        kickoff=when.match.kickoff,
        status=status,
        odds=max(prices, key=lambda odds: (odds.closing, odds.market_average, bool(odds.over)), default=None),
        **_first_given(agreeing, "extra_time", "shootout", "winner"),
        **_first_given(best_for_fixtures, "round", "stage", "group", "ground"),
        **_first_given(matches, "neutral", "playoff", "shots", "shots_on_target", "xg", "tournament"),
        **_first_given([report.match for report in ranked], "source_id", "extra"),
    )
    return combined, notes


def _counts_extra_time(report: Report, longer: Match) -> bool:
    """Say whether a report's score may be the one after extra time, which the `longer` match went to."""
    unmarked = not report.match.extra_time and report.match.score == longer.extra_time != longer.score
    return unmarked or not marks_extra_time(report.source.provider)


def _first_given(matches: Sequence[Match], *fields: str) -> dict[str, Any]:
    """Return, for each of the fields, the value in the first of the matches that has one."""
    return {name: value for match in reversed(matches) for name in fields if (value := getattr(match, name))}


def describe(match: Match) -> str:
    return f"{match.home} v {match.away}" + (f" on {match.day}" if match.when else "")


def _settle_score(results: list[Report]) -> tuple[Report, str]:
    """Choose the report whose score stands, among results in order of trust, and give the reason."""
    if all(report.match.score == results[0].match.score for report in results):
        return results[0], "it is the more trusted"
    if len({report.source for report in results}) == 1:
        return results[0], "it is the later word"
    if results[0].source.provider == "own":
        return results[0], "your own file comes first"
    if awarded := [report for report in results if report.match.status is Status.AWARDED]:
        return awarded[0], "it was awarded"

    def backers(report: Report) -> int:
        return len({other.source.provider for other in results if other.match.score == report.match.score})

    winner = max(results, key=backers)
    outvoted = all(backers(r) < backers(winner) for r in results if r.match.score != winner.match.score)
    return winner, "most providers give it" if outvoted else f"{winner.source.provider} is the more trusted"


def _disagreements(winner: Report, results: list[Report], reason: str) -> Iterator[str]:
    if all(report.match.score == winner.match.score for report in results):
        if other := next(
            (r for r in results if r.match.day and abs(r.day - winner.day) > _SAME_DAY_SLACK), None
        ):
            yield f"{other.source.origin} dates it {other.day}. Using {winner.day}."
        return
    claims = dict.fromkeys(f"{report.source.origin} says {report.match.score}" for report in results)
    yield (
        f"{', '.join(claims)}. Using {winner.match.score}, because {reason}. "
        "If that is wrong, add it to `corrections`."
    )


def _standing_fixture(ranked: list[Report], last_result: date) -> Report:
    """Choose the report that dates a fixture. A date that is called off or overtaken gives way."""
    called_off = {report.day for report in ranked if not report.match.awaited}
    standing = [report for report in ranked if report.day not in called_off and report.day >= last_result]
    if standing:
        return min(
            standing, key=lambda report: (not report.match.day, _fixture_rank(report), date.max - report.day)
        )
    return max(ranked, key=lambda report: report.match.day or date.min)


def _unplayed_status(winner: Report, same_day: list[Report]) -> Status:
    """Choose a fixture's status. Many feeds can say no more than "scheduled", so any other is news."""
    statuses = (report.match.status for report in same_day if report.match.status is not Status.SCHEDULED)
    return next(statuses, winner.match.status)


def _fixture_rank(report: Report) -> tuple[bool, int]:
    return report.source.retired, fixtures_rank(report.source.provider)


def without_unmarked_ties(
    matches: Sequence[Match], unmarked: set[str], notes: dict[Match, list[str]]
) -> tuple[Match, ...]:
    """Take back knockout results whose only source cannot mark extra time. `unmarked` has their keys."""
    ties = {match for match in matches if not match.in_table and match.fresh_key in unmarked}
    for tie in ties:
        notes[tie] = [
            f"its only source says {tie.score}, but not whether that was after extra time, so it is not "
            "counted. Add the score to `corrections`, or add a source such as api-football."
        ]
    return tuple(m.as_fixture()._replace(odds=m.odds) if ties and m in ties else m for m in matches)
