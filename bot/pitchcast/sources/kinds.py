"""Whether a feed of no known competition holds a league or a cup, which chooses the model."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import accumulate, pairwise
from math import comb
from pathlib import PurePath

from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.round_names import read_round
from pitchcast.domain.source import Feed
from pitchcast.domain.stages import opening_groups

_CUP_TITLE = re.compile(r"(cup|cupen|pokal|copa|coppa|coupe)(?![a-z])", re.IGNORECASE)
_BETWEEN_EDITIONS = timedelta(days=200)
_FEWEST_TIES = 3
_FIRST_OF_TWO_ROUNDS = 0.6  # its share of their ties
_MOST_TIES_A_CLUB = 1.6  # one loser a tie, with room for replays and some second legs
_MOST_WITH_GROUPS = 6  # a league in regional groups has more
_LEAST_CLUBS_GONE = 0.8
_MOST_PAIRS_A_CLUB = 1.1  # in a knockout, with room for a few lucky losers


def is_cup(feed: Feed) -> bool:
    """A feed is a cup if its name or rounds say so, if a knockout follows groups, or if losers go out."""
    matches = sorted(feed.matches, key=lambda match: match.day or date.min)
    if not matches:
        return False
    # A tournament's file may list many editions with no seasons, but there are long breaks between them.
    breaks = (bool(a.day and b.day and b.day - a.day > _BETWEEN_EDITIONS) for a, b in pairwise(matches))
    editions = zip(matches, accumulate(breaks, initial=0), strict=True)
    matches = [match if match.season else match._replace(season=str(number)) for match, number in editions]
    appearances = len({(match.season, club) for match in matches for club in match.pairing})
    rounds = {read_round(match.round) for match in matches if not match.playoff}
    speaks_of_a_cup = (
        any(map(_CUP_TITLE.search, (feed.code, PurePath(feed.origin).stem)))
        or any(name.clubs for name in rounds)
        or any(not match.playoff for match in matches if match.shootout or match.extra_time)
    )
    latest = [match for match in matches if match.season == matches[-1].season]
    grouped = opening_groups(latest)
    after = latest[grouped:]
    has_groups = (
        any(name.group_phase for name in rounds)
        and (speaks_of_a_cup or _pairs(matches) < comb(len(clubs_of(matches)), 2))
    ) or (grouped > 0 and (speaks_of_a_cup or 0 < _pairs(after) <= len(clubs_of(after))))
    if (has_groups or speaks_of_a_cup) and len(matches) <= (
        _MOST_WITH_GROUPS if has_groups else _MOST_TIES_A_CLUB
    ) * appearances:
        return True
    if last_day := matches[-1].day:
        return losers_are_gone([m for m in matches if m.day and m.day > last_day - timedelta(days=365)])
    # A season's stray results, such as `pitchcast missing` lists, show no knockout.
    strays = bool(feed.matches[0].season) and not losers_are_gone(latest)
    return _pairs(latest) <= _MOST_PAIRS_A_CLUB * len(clubs_of(latest)) and not strays


def _pairs(matches: Sequence[Match]) -> int:
    return len({frozenset(match.pairing) for match in matches})


def losers_are_gone(ties: Sequence[Match]) -> bool:
    last_tie = {club: match for match in ties for club in match.pairing}
    gone = stayed = 0
    for match in ties:
        if match.score and match.score.outcome != 1:
            winner, loser = match.pairing if match.score.outcome == 0 else (match.away, match.home)
            if last_tie[winner] is not match or last_tie[loser] is not match:
                out = set(last_tie[loser].pairing) == {winner, loser}
                gone, stayed = gone + out, stayed + (not out)
    decisive = sum(match.score.outcome != 1 for match in ties if match.score)
    enough = gone >= max(_FEWEST_TIES, _FIRST_OF_TWO_ROUNDS * decisive) or gone == len(ties) - 1 > 1
    return enough and gone >= _LEAST_CLUBS_GONE * (gone + stayed) and len(ties) <= 2 * len(last_tie)
