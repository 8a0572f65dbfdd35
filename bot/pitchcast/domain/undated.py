"""Results that no source dates. The record keeps only the span in which each was played."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import count
from operator import attrgetter
from zlib import crc32

from pitchcast.domain.match import Match
from pitchcast.domain.seasons import SUMMER, crosses_new_year

_USUAL_REST = {True: timedelta(days=38), False: timedelta(days=55)}  # at each end of a season's twelve months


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
