"""Prices, statistics and standings that come in replies of their own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match, Pair
from pitchcast.domain.source import Feed

_MEASURES = ("shots", "shots_on_target", "xg")


def detailed(match: Match, other: Match | None) -> Match:
    """Adds another report's statistics and prices. Closing and average prices are preferred."""
    if not other or not (other.odds or other.shots or other.shots_on_target or other.xg):
        return match
    turned = match.home == other.away or match.away == other.home
    theirs: dict[str, Any] = {
        name: Pair(*pair[::-1]) if turned else pair for name in _MEASURES if (pair := getattr(other, name))
    }
    prices = filter(None, (match.odds, None if turned else other.odds))
    odds = max(prices, key=lambda odds: (odds.closing, odds.market_average), default=None)
    return match._replace(odds=odds, **{name: theirs[name] for name in theirs if not getattr(match, name)})


def with_details(feeds: Sequence[Feed]) -> list[Feed]:
    return [_completed(feed, feeds) for feed in feeds if feed.matches]


def with_saved_details(files: list[list[Feed]]) -> list[list[Feed]]:
    extras = [
        feed for file in files for feed in file if (feed.details or feed.standings) and not feed.matches
    ]
    whole = [file for file in files if file and file[0] not in extras]
    for extra in extras:
        if not any(feed.provider == extra.provider for file in whole for feed in file):
            raise InputError(f"{extra.origin}: lists no matches by itself. Give its /fixtures reply with it.")
    return [[_completed(feed, extras) for feed in file] for file in whole]


def _completed(feed: Feed, others: Sequence[Feed]) -> Feed:
    extras = [other for other in others if other.provider == feed.provider and not other.matches]
    matches = list(feed.matches)
    places = {match.source_id: place for place, match in enumerate(matches)} if extras else {}
    for detail in (detail for extra in extras for detail in extra.details if detail.source_id in places):
        matches[places[detail.source_id]] = detailed(matches[places[detail.source_id]], detail)
    standings = tuple(row for extra in extras if extra.code == feed.code for row in extra.standings)
    return replace(feed, matches=tuple(matches), standings=feed.standings + standings)
