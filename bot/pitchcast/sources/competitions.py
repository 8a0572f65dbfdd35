"""Which competition a feed holds, whether that is a league or a cup, and picking one among several."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import accumulate, pairwise
from math import comb
from pathlib import PurePath
from typing import Any

from pitchcast.config.presets.catalog import (
    club_names,
    division_key,
    format_of,
    listed_countries,
    load_division,
    with_names_of,
)
from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.round_names import read_round
from pitchcast.domain.rules import RuleBook
from pitchcast.domain.source import Feed
from pitchcast.domain.stages import opening_groups
from pitchcast.domain.text import fold
from pitchcast.sources.reading import by_column, listed, option
from pitchcast.sources.values import simplify

_FREE_TEXT_CODES = ("own", "icalendar")
_LEARNT_FIELDS = ("division", "kind", "country", "tier", "timezone", "season_starts")
_LEAST_CLUBS_KNOWN = {"league": 0.5, "cup": 0.1}
_CUP_TITLE = re.compile(r"(cup|cupen|pokal|copa|coppa|coupe)(?![a-z])", re.IGNORECASE)
_BETWEEN_EDITIONS = timedelta(days=200)
_FEWEST_TIES = 3
_FIRST_OF_TWO_ROUNDS = 0.6  # its share of their ties
_MOST_TIES_A_CLUB = 1.6  # one loser a tie, with room for replays and some second legs
_MOST_WITH_GROUPS = 6  # a league in regional groups has more
_LEAST_CLUBS_GONE = 0.8
_MOST_PAIRS_A_CLUB = 1.1  # in a knockout, with room for a few lucky losers


def known_division(feed: Feed) -> str | None:
    """Finds the competition that a feed names. Many countries have a "Premier League", so clubs count."""
    key = _division_by_code(feed)
    if key and feed.provider in _FREE_TEXT_CODES and not _has_clubs_of(load_division(key), feed):
        return None
    return key


def _division_by_code(feed: Feed) -> str | None:
    return division_key(f"{feed.provider}/{feed.code}") or division_key(feed.code)


def named_by(feed: Feed) -> str:
    """Gives a key for the competition that a feed says it holds, or nothing if it does not say."""
    return known_division(feed) or ("" if feed.provider in _FREE_TEXT_CODES else fold(feed.code))


def feeds_for(competition: Competition, feeds: Sequence[Feed]) -> list[Feed]:
    """Picks this competition's feeds among one file's. A file of another competition is refused."""
    feeds = [feed for feed in feeds if feed.matches]
    if named := [feed for feed in feeds if _holds(feed, competition)]:
        return named
    if len(feeds) == 1 and not is_foreign(feeds[0], competition):
        return feeds
    # A provider's list of coming fixtures covers many leagues, and at times leaves one out.
    if all(feed.provider == "football-data-co-uk" and not has_results(feed) for feed in feeds):
        return []
    held = ", ".join(_title(feed) for feed in feeds[:8])
    if competition.division:
        raise InputError(
            f"{feeds[0].origin}: wrong competition: it holds {held}, not {competition.name}. "
            "Change the preset (--preset), or leave it out."
        )
    raise InputError(
        f"{feeds[0].origin}: holds several competitions ({held}). Pick one with {option(code='NAME')}."
    )


def is_foreign(feed: Feed, competition: Competition) -> bool:
    """Tells whether a feed is of another competition. If its title is unknown, its clubs decide."""
    if not competition.division or not named_by(feed):
        return False
    if key := known_division(feed):
        return key != competition.division
    return not _has_clubs_of(competition, feed) or (competition.kind == "league" and is_cup(feed))


def has_results(feed: Feed) -> bool:
    return any(match.decided for match in feed.matches)


def _holds(feed: Feed, competition: Competition) -> bool:
    if competition.division:
        return _division_by_code(feed) == competition.division
    return fold(feed.code) == fold(competition.name)


def _has_clubs_of(competition: Competition, feed: Feed) -> bool:
    """Tells whether enough of a feed's clubs are in the competition's list, if there is a list."""
    lists = [competition.aliases]
    if not competition.country:
        lists += map(club_names, ["nations"] if competition.national else listed_countries())
    known = {fold(name) for names in lists for club, others in names.items() for name in (club, *others)}
    clubs = set(map(fold, clubs_of(feed.matches)))
    return len(clubs & known) >= _LEAST_CLUBS_KNOWN[competition.kind] * len(clubs) or not known


def _title(feed: Feed) -> str:
    key = known_division(feed)
    return f"{load_division(key).name} ({feed.code})" if key else feed.code or "matches with no competition"


def learn_from(feeds: Sequence[Feed]) -> dict[str, Any]:
    """Works out a competition's fields from the first feed that names one, preferring results."""
    results_first = sorted(feeds, key=has_results, reverse=True)
    if key := next(filter(None, map(known_division, results_first)), None):
        return load_division(key).model_dump(include=set(_LEARNT_FIELDS))
    return {"kind": "cup"} if feeds and all(map(is_cup, feeds)) else {}


def adopt(competition: Competition, learnt: Mapping[str, Any]) -> Competition:
    """A competition without a preset takes from its feeds what the operator has not said."""
    if competition.division:
        return competition
    settled = competition.model or competition.rules.points.shootout  # shoot-outs would suggest a cup
    unset = {
        name: value
        for name, value in learnt.items()
        if name not in competition.model_fields_set and not (name == "kind" and settled)
    }
    if key := unset.get("division"):
        own = competition.rules.model_dump(exclude_unset=True)
        unset["rules"] = RuleBook.model_validate(format_of(key).overridden(own))
    competition = competition.model_copy(update=unset)
    return with_names_of(competition.country, competition)


def picked(files: Sequence[Sequence[Feed]], code: str | None) -> list[list[Feed]]:
    """Keeps what each file has of the competition. A file that names none goes with those that do."""
    if not code:
        return [list(feeds) for feeds in files]
    kept = [[part for feed in feeds if (part := part_of(feed, code))] for feeds in files]
    held = [feed for feeds in files for feed in feeds if feed.matches]
    if held and not any(kept):
        raise InputError(f"{held[0].origin}: has no competition {code!r}. {_how_to_pick(held)}")
    unnamed = [[] if any(feed.code for feed in feeds) else feeds for feeds in files]
    return [[*named, *others] for named, others in zip(kept, unnamed, strict=True)]


def _how_to_pick(feeds: Sequence[Feed]) -> str:
    latest_first = (match.tournament or feed.code for feed in feeds for match in reversed(feed.matches))
    if names := listed(map(repr, filter(None, latest_first))):
        return f"Pick one of {names} with {option(code='NAME')}."
    return f"Name the column that says which with {by_column('league')}."


def part_of(feed: Feed, code: str) -> Feed | None:
    wanted, known = simplify(code), division_key(code)
    if simplify(feed.code) == wanted or (known and known == division_key(feed.code)):
        return feed
    names = {name for name in {match.tournament for match in feed.matches} if simplify(name) == wanted}
    matches = tuple(match for match in feed.matches if match.tournament in names)
    return replace(feed, code=matches[0].tournament, matches=matches) if matches else None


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
        is_called_a_cup(feed)
        or any(name.clubs for name in rounds)
        or any(not match.playoff for match in matches if match.shootout or match.extra_time)
    )
    latest = [match for match in matches if match.season == matches[-1].season]
    grouped = opening_groups(latest)
    after = latest[grouped:]
    # Clubs that only meet their own group again are on its second lap.
    knockout_follows = _pairs(latest[:grouped]) < _pairs(latest) and _pairs(after) <= len(clubs_of(after))
    has_groups = (
        any(name.group_phase for name in rounds)
        and (speaks_of_a_cup or _pairs(matches) < comb(len(clubs_of(matches)), 2))
    ) or (grouped > 0 and (speaks_of_a_cup or knockout_follows))
    most_a_club = _MOST_WITH_GROUPS if has_groups else _MOST_TIES_A_CLUB
    if (has_groups or speaks_of_a_cup) and len(matches) <= most_a_club * appearances:
        return True
    if last_day := matches[-1].day:
        return losers_are_gone([m for m in matches if m.day and m.day > last_day - timedelta(days=365)])
    # A season's stray results, such as `pitchcast missing` lists, show no knockout.
    strays = bool(feed.matches[0].season) and not losers_are_gone(latest)
    return _pairs(latest) <= _MOST_PAIRS_A_CLUB * len(clubs_of(latest)) and not strays


def is_called_a_cup(feed: Feed) -> bool:
    return any(map(_CUP_TITLE.search, (feed.code, PurePath(feed.origin).stem)))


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
