"""Combines all the sources' reports of one match into one entry, and notes where they disagree.

A report is one row of one source. Sources sort in their order of trust, and a retired one has left the
config. `notes` collects what the operator will be told about each match.
"""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from pitchcast.domain.competition import Competition
from pitchcast.domain.match import Match, Status
from pitchcast.record.matching.meetings import find_meetings, frequencies
from pitchcast.record.matching.reports import Notes, Pairings, Report
from pitchcast.sources.registry import fixtures_rank, marks_extra_time

_SAME_DAY_SLACK = timedelta(days=1)  # sources in different time zones may differ by this
_NO_KICKOFF = datetime.max.replace(tzinfo=UTC)


def combine_all(
    seasons: dict[str, Pairings], competition: Competition, notes: Notes
) -> tuple[list[Match], set[str]]:
    """Returns the matches in playing order, and the keys of those whose scores may include extra time."""
    placed, unmarked = [], set()
    for season, known in frequencies(seasons, competition):
        days = (r.match.day for reports in seasons[season].values() for r in reports if r.match.score)
        last_result = max(filter(None, days), default=date.min)
        for reports, number, playoff in find_meetings(seasons[season], known):
            day, source, row, match = reports[0]
            match, note = _combine(reports, last_result) if reports[1:] else (match, "")
            if number > 1 or playoff:
                match = match._replace(playoff=playoff or match.playoff, meeting=number)
                if known.once_by_rule and not match.playoff:
                    note += f" {source.origin} has this host and visitor twice in {season}. Both count."
            if note:
                notes[match] = note.strip()
            if match.score and not any(
                r.match.score and marks_extra_time(r.source.provider) for r in reports
            ):
                unmarked.add(match.fresh_key)
            # Matches that begin together fall in the order of their hosts' names.
            order = match.day or day, match.kickoff or _NO_KICKOFF, () if match.day else (source, row)
            placed.append((season, order, match))
    return [match for *_, match in sorted(placed)], unmarked


def _combine(reports: Sequence[Report], last_result: date) -> tuple[Match, str]:
    """Returns the match and any note on it. Its score, date and details may come from different reports.

    `last_result` is the day of the season's latest result. A fixture that is dated before it is stale.
    """
    ranked = sorted(reports, key=lambda report: (report.source, -report.row))
    decided = [report for report in ranked if report.match.score]
    if longer := next((r.match for r in decided if r.match.extra_time or r.match.shootout), None):
        decided = [report for report in decided if not _counts_extra_time(report, longer)] or decided
    results = [report for report in decided if not report.source.retired] or decided
    if results:
        winner, note = _settle_score(results)
        near = [report for report in ranked if abs(report.day - winner.day) <= _SAME_DAY_SLACK]
        agreeing = [r.match for r in (winner, *results) if r.match.score == winner.match.score]
        status = Status.AWARDED if any(m.status is Status.AWARDED for m in agreeing) else Status.FINISHED
    else:
        winner = _standing_fixture(ranked, last_result)
        near = [report for report in ranked if report.day == winner.day]
        # Many feeds can say no more than "scheduled", so any other status is news.
        news = (report.match.status for report in near if report.match.status is not Status.SCHEDULED)
        agreeing, status, note = [winner.match], next(news, winner.match.status), ""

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
    return combined, note


def _counts_extra_time(report: Report, longer: Match) -> bool:
    """Says whether a report's score may be the one after extra time, which the `longer` match went to."""
    unmarked = not report.match.extra_time and report.match.score == longer.extra_time != longer.score
    return unmarked or not marks_extra_time(report.source.provider)


def _first_given(matches: Sequence[Match], *fields: str) -> dict[str, Any]:
    """Returns, for each of the fields, the value in the first of the matches that has one."""
    return {name: value for match in reversed(matches) for name in fields if (value := getattr(match, name))}


def _settle_score(results: list[Report]) -> tuple[Report, str]:
    """Chooses the report whose score stands, among results in order of trust, and notes any disagreement."""
    first = results[0]
    if all(report.match.score == first.match.score for report in results):
        other = next((r for r in results if r.match.day and abs(r.day - first.day) > _SAME_DAY_SLACK), None)
        return first, f"{other.source.origin} dates it {other.day}. Using {first.day}." if other else ""
    winner, reason = _most_credible(results)
    claims = ", ".join(dict.fromkeys(f"{r.source.origin} says {r.match.score}" for r in results))
    advice = "If that is wrong, add it to `corrections`."
    return winner, f"{claims}. Using {winner.match.score}, because {reason}. {advice}"


def _most_credible(results: list[Report]) -> tuple[Report, str]:
    """Chooses among results that differ, given in order of trust, and gives the reason."""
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


def _standing_fixture(ranked: list[Report], last_result: date) -> Report:
    """Chooses the report that dates a fixture. A date that is called off or overtaken gives way."""
    called_off = {report.day for report in ranked if not report.match.awaited}
    standing = [report for report in ranked if report.day not in called_off and report.day >= last_result]
    if standing:
        return min(
            standing, key=lambda report: (not report.match.day, _fixture_rank(report), date.max - report.day)
        )
    return max(ranked, key=lambda report: report.match.day or date.min)


def _fixture_rank(report: Report) -> tuple[bool, int]:
    return report.source.retired, fixtures_rank(report.source.provider)


def without_unmarked_ties(matches: Sequence[Match], unmarked: set[str], notes: Notes) -> tuple[Match, ...]:
    """Takes back knockout results whose only source cannot mark extra time. `unmarked` has their keys."""
    ties = {match for match in matches if not match.in_table and match.fresh_key in unmarked}
    for tie in ties:
        notes[tie] = (
            f"its only source says {tie.score}, but not whether that was after extra time, so it is not "
            "counted. Add the score to `corrections`, or add a source such as api-football."
        )
    return tuple(m.as_fixture()._replace(odds=m.odds) if ties and m in ties else m for m in matches)
