"""Files every source's rows as reports, by season, host and visitor.

Where sources disagree on who played whom on a day, or on who was at home, the more trusted one stands.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, date
from typing import NamedTuple
from zoneinfo import ZoneInfo

from pitchcast.domain.competition import Competition
from pitchcast.domain.format import Stage
from pitchcast.domain.match import Match
from pitchcast.domain.round_names import is_named_knockout
from pitchcast.domain.rules import Rules
from pitchcast.domain.source import Feed
from pitchcast.record.matching.undated import is_cell
from pitchcast.sources.registry import results_rank


class RankedSource(NamedTuple):
    """This is a feed with its place in the order of trust. The most trusted for results sorts first."""

    retired: bool  # its source is no longer in the config
    rank: int
    number: int
    provider: str
    origin: str


class Report(NamedTuple):
    """A report is one row of one feed. Reports sort by day, and then by trust."""

    day: date  # date.max when there is none
    source: RankedSource
    row: int
    match: Match


Pairings = dict[tuple[str, str], list[Report]]  # a season's reports by host and visitor, in order of day
Notes = dict[Match, str]  # what the operator will be told about a match


def gather(
    feeds: Sequence[Feed], retired: Collection[str], competition: Competition, notes: Notes
) -> dict[str, Pairings]:
    """Returns each season's reports, with kick-offs in UTC. The undated cells of a grid are left out."""
    seasons, zone = defaultdict(list), ZoneInfo(competition.timezone)
    for number, feed in enumerate(feeds):
        rank = results_rank(feed.provider)
        source = RankedSource(feed.origin in retired, rank, number, feed.provider, feed.origin)
        for row, match in enumerate(match for match in feed.matches if not is_cell(match)):
            if match.kickoff and not match.kickoff.tzinfo:
                match = match._replace(kickoff=match.kickoff.replace(tzinfo=zone).astimezone(UTC))
            seasons[match.season].append(Report(match.day or date.max, source, row, match))
    rules = {
        season: competition.rules.for_season(season).under_names(competition.aliases) for season in seasons
    }
    return {season: _by_pairing(reports, rules[season], notes) for season, reports in seasons.items()}


def _by_pairing(reports: list[Report], rules: Rules, notes: Notes) -> Pairings:
    """Files one season's reports. Of two that put a club in different matches on one day, one is left out."""
    # In a tournament, the sources need not agree on which side is named first.
    if neutral := next((stage for stage in rules.stages if stage.neutral), None):
        reports = [report._replace(match=_host_first(report.match, neutral)) for report in reports]
    listed = {(report.source, report.match.pairing, report.day) for report in reports}
    claims: dict[tuple[str, int], Report] = {}
    pairings = defaultdict(list)
    for report in sorted(reports, key=lambda report: (not report.match.decided, report.source)):
        match, day = report.match, report.day.toordinal()
        places = [(match.home, day), (match.away, day), (match.home, day - 1), (match.home, day + 1)]
        rivals = (claims[place] for place in places if place in claims and _clash(report, claims[place]))
        if not (
            claim := next((r for r in rivals if (r.source, match.pairing, report.day) not in listed), None)
        ):
            pairings[match.pairing].append(report)
            claims |= {place: report for place in places[:2] if match.day and place not in claims}
        elif not (report.source.retired or (neutral and match.pairing == claim.match.pairing[::-1])):
            note = f"{report.source.origin} has {match.home} at home to {match.away}. That is left out."
            notes[claim.match] = note
    return {pairing: sorted(own) for pairing, own in pairings.items()}


def _host_first(match: Match, table: Stage) -> Match:
    """Names a tournament's host first, unless it is one of several, which may play its ties abroad."""
    if match.neutral or match.home in table.hosts or match.away not in table.hosts:
        return match
    return match if len(table.hosts) > 1 and is_named_knockout(match) else match.turned()


def _clash(report: Report, claim: Report) -> bool:
    """Says whether two reports clash. Results on one day do, but a fixture only over which club is host."""
    if report.match.pairing == claim.match.pairing:
        return False
    both_played = report.match.decided and report.day == claim.day
    two_sources = report.source.provider != claim.source.provider or report.source.retired
    return report.match.pairing == claim.match.pairing[::-1] or (both_played and two_sources)
