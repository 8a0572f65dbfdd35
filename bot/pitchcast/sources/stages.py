"""What a file's own words say of a match's stage, group and round."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import comb
from typing import Any

from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.round_names import is_named_knockout, mentions_a_round, read_round

_REGULAR_STAGE = re.compile(r"^regular(?: season)?(?:, |$)", re.IGNORECASE)
_GROUP = re.compile(r"\b(?:group|gruppe|grupp|grupo|groupe|gruppo|pool)[ _]([a-z]\d?|\d\d?)\b", re.IGNORECASE)
_LEG = re.compile(r"\b(?:leg|replays?|hinspiele?|rückspiele?)\b", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"[WL]\d+|[123][A-L](?:/?[A-L])*")  # the winner of match 74; second in group A
_LEAST_LEAGUE_MATCHES_PER_CLUB = 3


def round_label(*parts: str) -> str:
    return _REGULAR_STAGE.sub("", ", ".join(filter(None, parts)))


def names_a_round(text: str) -> bool:
    return bool(mentions_a_round(text) or read_round(text).title or _GROUP.search(text) or _LEG.search(text))


@lru_cache(maxsize=4096)
def staged(label: str, stage: str = "", group: str = "") -> dict[str, Any]:
    """Gives a Match's `round`, `stage` and `group`. A label such as `Apertura, Final` holds two."""
    prefix, _, rest = label.partition(", ")
    two_parts = rest and not _GROUP.fullmatch(prefix) and (mentions_a_round(rest) or not _LEG.search(rest))
    if two_parts and not stage:
        stage = prefix
    if found := _GROUP.search(f"Group {group}" if 0 < len(group) <= 2 else group or f"{stage} {label}"):
        group = f"Group {found[1].upper()}"
    return {"round": label, "stage": round_label(stage), "group": group}


def is_drawn(match: Match) -> bool:
    """A tie is no fixture until both its clubs are known. Placeholders often share one name."""
    return bool(match.home and match.away) and match.home != match.away


def without_placeholders(matches: Sequence[Match]) -> list[Match]:
    """A name such as `2A` is a club only if it has a result, or a match outside the knockout."""
    unknown = set(filter(_PLACEHOLDER.fullmatch, clubs_of(matches)))
    if unknown:
        real = (m for m in matches if m.decided or not (is_named_knockout(m) or read_round(m.round).title))
        unknown -= clubs_of(real)
    return [match for match in matches if unknown.isdisjoint(match.pairing)]


def mark_playoffs(matches: list[Match]) -> list[Match]:
    """Marks knockout rounds that follow a league season, so that its file does not look like a cup."""
    seasons = defaultdict(list)
    for match in matches:
        seasons[match.season].append(match)
    leagues = {season for season, held in seasons.items() if _is_league(held)}
    return [m._replace(playoff=True) if m.season in leagues and is_named_knockout(m) else m for m in matches]


def _is_league(matches: list[Match]) -> bool:
    table = [match for match in matches if not is_named_knockout(match)]
    labels = {label for match in table for label in (match.round, match.stage, match.group)}
    if 2 * len(table) <= len(matches) or any(read_round(label).group_phase for label in labels):
        return False
    clubs, pairs = len(clubs_of(table)), len({frozenset(match.pairing) for match in table})
    # The rounds of a cup over many years may be as many, which is why a season is asked for.
    long_season = bool(table[0].season) and len(table) >= _LEAST_LEAGUE_MATCHES_PER_CLUB * clubs
    return long_season or (pairs >= clubs and 2 * pairs > comb(clubs, 2))
