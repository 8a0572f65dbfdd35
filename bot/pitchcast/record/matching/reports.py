"""Files every source's rows as reports, by season, host and visitor.

Where sources disagree on who played whom on a day, or on who was at home, the more trusted one stands.
"""

from bisect import insort
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, date
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from pitchcast.domain.competition import Competition
from pitchcast.domain.format import Stage
from pitchcast.domain.match import Match
from pitchcast.domain.round_names import is_named_knockout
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


def gather(
    feeds: Sequence[Feed], retired: Collection[str], shown: Mapping[str, str], competition: Competition
) -> dict[str, Pairings]:
    """Return each season's reports, with clubs under their `shown` names and kick-offs in UTC."""
    seasons: dict[str, Pairings] = defaultdict(dict)
    zone = ZoneInfo(competition.timezone)
    table_of = cache(lambda season: _neutral_table(competition, season))
    for number, feed in enumerate(feeds):
        rank = results_rank(feed.provider)
        source = RankedSource(feed.origin in retired, rank, number, feed.provider, feed.origin)
        for row, match in enumerate(
            match for match in feed.matches if not is_cell(match)
        ):  # grids come later
            kickoff = match.kickoff
            if kickoff and not kickoff.tzinfo:
                kickoff = kickoff.replace(tzinfo=zone).astimezone(UTC)
            match = match._replace(home=shown[match.home], away=shown[match.away], kickoff=kickoff)
            match = _host_first(match, table_of(match.season))
            reports = seasons[match.season].setdefault(match.pairing, [])
            insort(reports, Report(match.day or date.max, source, row, match))
    return dict(seasons)


def _neutral_table(competition: Competition, season: str) -> Stage | None:
    """Return a tournament's group stage. Its sources need not agree on which side is named first."""
    rules = competition.rules.for_season(season).under_names(competition.aliases)
    return next((stage for stage in rules.stages if stage.neutral), None)


def _host_first(match: Match, table: Stage | None) -> Match:
    """Name a tournament's host first, unless it is one of several, which may play its ties abroad."""
    if not table or match.neutral or match.home in table.hosts or match.away not in table.hosts:
        return match
    return match if len(table.hosts) > 1 and is_named_knockout(match) else match.turned()


def settle_clashes(
    pairings: Pairings, competition: Competition, season: str
) -> Iterator[tuple[Match, list[str]]]:
    """Remove the less trusted report where two put a club in different matches on one day, and note it."""
    neutral = _neutral_table(competition, season)
    claims: dict[tuple[str, int], Report] = {}
    dated = [report for reports in pairings.values() for report in reports if report.match.day]
    for report in sorted(dated, key=lambda report: (not report.match.decided, report.source)):
        match, day = report.match, report.day.toordinal()
        places = [(match.home, day), (match.away, day), (match.home, day - 1), (match.home, day + 1)]
        rivals = (claims[place] for place in places if place in claims and _clash(report, claims[place]))
        sources = {other.source for other in pairings[match.pairing] if other.day == report.day}
        if claim := next((rival for rival in rivals if rival.source not in sources), None):
            pairings[match.pairing].remove(report)
            if not pairings[match.pairing]:
                del pairings[match.pairing]
            note = f"{report.source.origin} has {match.home} at home to {match.away}. That is left out."
            other_order = neutral and match.pairing == claim.match.pairing[::-1]
            yield claim.match, [] if report.source.retired or other_order else [note]
        else:
            claims.setdefault(places[0], report)
            claims.setdefault(places[1], report)


def _clash(report: Report, claim: Report) -> bool:
    """Say whether two reports clash. Results on one day do, but a fixture only over which club is host."""
    if report.match.pairing == claim.match.pairing:
        return False
    both_played = report.match.decided and report.day == claim.day
    two_sources = report.source.provider != claim.source.provider or report.source.retired
    return report.match.pairing == claim.match.pairing[::-1] or (both_played and two_sources)
