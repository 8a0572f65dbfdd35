"""Places matches in time: in seasons, and within a season where no source dates them.

Seasons are named "2022" or "2022-23", so that they sort as text. Of an undated result the record keeps only
the span in which it was played.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import count
from operator import attrgetter
from zlib import crc32

from pitchcast.domain.competition import Competition
from pitchcast.domain.match import Match

SUMMER = 7  # the month from which a season that crosses the new year is counted
UNDATED = "undated"  # the one season of a cup file that gives only the playing order
# A fixture this far overdue has been abandoned by its feed, and no longer keeps its season open.
_FORGOTTEN_AFTER = timedelta(days=21)
_DRAWN_BEFORE = timedelta(days=300)  # a file of many World Cups lists the next one years before its draw
_USUAL_REST = {True: timedelta(days=38), False: timedelta(days=55)}  # at each end of a season's twelve months


def season_name(first_year: int, *, crosses_new_year: bool) -> str:
    return f"{first_year}-{(first_year + 1) % 100:02}" if crosses_new_year else str(first_year)


def crosses_new_year(season: str) -> bool:
    return "-" in season


def calendar_season(day: date, season_starts: int) -> str:
    """Returns the season of a day, in a competition whose seasons open in the month `season_starts`."""
    return season_name(day.year - (day.month < season_starts), crosses_new_year=season_starts > 1)


def editions_of(competition: Competition, matches: list[Match]) -> list[tuple[str, list[Match]]]:
    """Splits one season's matches into its tournaments, each with the name that the rules know it by.

    There are two where the rules have `restarts`, and the first then goes by the year alone.
    """
    season = matches[0].season
    opened = min((match.day for match in matches if match.day), default=None)
    if opened and (restart := restart_day(competition, season)):
        first = [match for match in matches if (match.day or date.min) < restart]
        return [(season[:4], first), (season, [m for m in matches if m.day and m.day >= restart])]
    if opened and opened.month >= SUMMER and competition.kind == "cup" and not competition.season_starts:
        return [(calendar_season(opened, SUMMER), matches)]
    return [(season, matches)]


def restart_day(competition: Competition, season: str) -> date | None:
    month = competition.rules.for_season(season).restarts
    return date(int(season[:4]) + crosses_new_year(season), month, 1) if month else None


def current_season(matches: Sequence[Match], now: datetime) -> str:
    """Returns the season under way. Between seasons it is the next if that has fixtures, or else the last."""
    begun = max((match.season for match in matches if (match.starts or now) <= now), default=None)
    if begun is None:
        return min(match.season for match in matches)
    unfinished = any(
        match.season == begun and match.pending and (match.starts or now) > now - _FORGOTTEN_AFTER
        for match in matches
    )
    later = (m.season for m in matches if m.season > begun and (m.starts or now) < now + _DRAWN_BEFORE)
    return begun if unfinished else min(later, default=begun)


def last_seasons(matches: Sequence[Match], last: str, count: int) -> tuple[Match, ...]:
    seasons = set(sorted({match.season for match in matches if match.season <= last})[-count:])
    return tuple(match for match in matches if match.season in seasons)


def season_span(season: str) -> tuple[datetime, datetime]:
    """Gives the first and the last day of the twelve months that a season's name stands for."""
    opens = datetime(int(season[:4]), SUMMER if crosses_new_year(season) else 1, 1, tzinfo=UTC)
    return opens, opens.replace(year=opens.year + 1) - timedelta(days=1)


def with_meetings(matches: Iterable[Match]) -> list[Match]:
    """Numbers the meetings of each host and visitor in a season, in the order given."""
    met, numbered = Counter[object](), []
    for match in matches:
        met[match.season, match.pairing] += 1
        numbered.append(match._replace(meeting=met[match.season, match.pairing]))
    return numbered


def without_pending_spans(matches: list[Match]) -> list[Match]:
    """Makes a match whose score has yet to count like any other without a date, so it causes no refit."""
    if not any(match.played_between for match in matches):
        return matches
    left = [m._replace(day=None, played_between=None) for m in matches if not (m.when or m.decided)]
    return sorted(
        [m for m in matches if m.when or m.decided] + sorted(left, key=attrgetter("meeting", "key")),
        key=attrgetter("season"),
    )


def with_estimated_days(matches: Sequence[Match]) -> list[Match]:
    """Spreads each batch of undated results over its span, as rounds in which no club plays twice.

    A model needs that to weigh results by their age. The days are guesses, so they are never to be shown.
    """
    batches = defaultdict(list)
    for match in matches:
        if match.played_between and match.decided:
            batches[match.season, match.played_between].append(match)
    days: dict[Match, date] = {}
    for (season, (first, last)), batch in batches.items():
        (opens, closes), rest = season_span(season), _USUAL_REST[crosses_new_year(season)]
        first = min(max(first, opens + rest), last)
        last = max(min(last, closes - rest), first)
        busy: dict[str, set[int]] = defaultdict(set)
        rounds = {}
        # A grid lists a club's home matches together, so its own order would be a poor guess.
        for match in sorted(batch, key=lambda m: (m.meeting, crc32(m.key.encode()))):
            rounds[match] = next(
                n for n in count() if n not in busy[match.home] and n not in busy[match.away]
            )
            for club in match.pairing:
                busy[club].add(rounds[match])
        step = (last - first) / (max(rounds.values()) + 1)
        days |= {match: (first + step * (number + 1)).date() for match, number in rounds.items()}
    dated = [
        m._replace(day=days[m], played_between=None) if m.played_between and m in days else m for m in matches
    ]
    return sorted(dated, key=lambda m: (m.season, not m.day, m.day)) if days else dated
