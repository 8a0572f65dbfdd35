"""Joins spellings that the fixtures prove to be one club, and asks the operator about the doubtful ones.

Two names are one club when two sources give them the same fixtures, or when one takes over the other's.
A club goes by its head here, which is the one spelling that stands for all those joined so far.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, combinations
from shlex import quote

import yaml

from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import ClubDoubt
from pitchcast.domain.models import Kind
from pitchcast.domain.rules import Rules
from pitchcast.domain.source import Feed
from pitchcast.domain.stages import QUALIFYING
from pitchcast.domain.text import fold
from pitchcast.record.identity.clubs import ClubGroups
from pitchcast.record.identity.likeness import resemble
from pitchcast.record.identity.takeovers import Suspicion, cup_suspicions, league_suspicions
from pitchcast.record.matching.versions import MatchRow, renamed, rows_of, twins

_Listings = list[tuple[str, list[MatchRow]]]  # each feed's provider and rows


def settle_clubs(clubs: ClubGroups, feeds: Sequence[Feed], competition: Competition) -> list[str]:
    """Join what the fixtures prove, and return notices of it. Raise ClubDoubt if a question remains."""
    if all(club.aliases for club in clubs.groups.values()):
        return []
    seasons: dict[str, _Listings] = defaultdict(list)
    for feed in feeds:
        own: dict[str, list[MatchRow]] = defaultdict(list)
        for row in rows_of(match for match in feed.matches if not match.playoff):
            own[row.season].append(row)
        for season, rows in own.items():
            seasons[season].append((feed.provider, rows))
    for listings in seasons.values():
        while _join_twins(clubs, listings):
            pass
    current = max((m.season for feed in feeds for m in feed.matches if m.decided), default="")
    doubts: list[Suspicion] = []
    notices = []
    for season, listings in sorted(seasons.items()):
        suspicions = partial(
            _suspicions, clubs, listings, competition.kind, competition.rules.for_season(season)
        )
        while proven := next((s for s in suspicions() if s.proven), None):
            one_source = clubs.providers(proven.club) & clubs.providers(proven.name)
            if season >= current and one_source:
                advice = _advice(clubs, [proven])
                notices.append(f"By its fixtures, {proven.name!r} is taken to be {proven.club!r}. {advice}")
            spellings = clubs.groups[proven.name].spellings
            clubs.unconfirmed.update(spellings)
            clubs.misprints.update(spellings if proven.misprint and one_source else ())
            clubs.join(proven.club, proven.name)
        doubts += suspicions() if season >= current else ()
    # A club that never got beyond the qualifying rounds is not worth stopping a forecast for.
    proper = {
        clubs.head[c] for feed in feeds for m in feed.matches if m.stage != QUALIFYING for c in m.pairing
    }
    doubts += _strangers(clubs, seasons, competition)
    if doubts := _one_each([doubt for doubt in doubts if {doubt.club, doubt.name} <= proper]):
        questions = ", or ".join(f"{_said(clubs, d.name)} is {_said(clubs, d.club)}" for d in doubts)
        advice = _advice(clubs, doubts)
        raise ClubDoubt(f"the fixtures do not settle whether {questions}.\n{advice}", competition.name)
    return notices


def _join_twins(clubs: ClubGroups, listings: _Listings) -> bool:
    """Join names that two sources give the same fixtures, and say whether there were any."""
    lists = [renamed(rows, clubs.head) for _, rows in listings] if len(listings) > 1 else []
    before = len(clubs.groups)
    for name, twin in (pair for ones, others in combinations(lists, 2) for pair in twins(ones, others)):
        if clubs.could_be_one(clubs.head[name], clubs.head[twin]):
            clubs.join(clubs.head[name], clubs.head[twin])
    return len(clubs.groups) < before


def _suspicions(clubs: ClubGroups, listings: _Listings, kind: Kind, rules: Rules) -> Iterator[Suspicion]:
    if rules.stages or not clubs.national:
        rows = sorted(renamed(chain(*(rows for _, rows in listings)), clubs.head), key=lambda row: row.day)
        yield from (league_suspicions if kind == "league" else cup_suspicions)(rows, rules, clubs)


def _strangers(clubs: ClubGroups, seasons: dict[str, _Listings], competition: Competition) -> list[Suspicion]:
    """Find pairs of names that no provider has both of, and that are alike or overfill a league."""
    pairs: set[tuple[str, str]] = set()
    for season, listings in (*seasons.items(), ("", list(chain(*seasons.values())))):
        named_by: dict[str, set[str]] = defaultdict(set)
        if len({provider for provider, _ in listings}) > 1:
            for provider, rows in listings:
                for spelling in {name for row in rows for name in row.pairing}:
                    named_by[clubs.head[spelling]].add(provider)
        size = competition.rules.for_season(season).clubs or 0
        crowded = season and competition.kind == "league" and len(named_by) > size
        pairs |= {
            (one, other)
            for one, other in combinations(sorted(named_by), 2)
            if named_by[one].isdisjoint(named_by[other]) and (crowded or resemble(one, other))
        }
    ranked = sorted(pairs, key=lambda p: (-SequenceMatcher(None, fold(p[0]), fold(p[1])).ratio(), p))
    return [Suspicion(*pair) for pair in ranked if clubs.could_be_one(*pair)]


def _one_each(doubts: list[Suspicion]) -> list[Suspicion]:
    """Keep only the first question about each club."""
    asked: list[Suspicion] = []
    for doubt in doubts:
        if all({doubt.club, doubt.name}.isdisjoint((other.club, other.name)) for other in asked):
            asked.append(doubt)
    return asked


def _said(clubs: ClubGroups, head: str) -> str:
    return f"{head!r} ({min(clubs.providers(head))})"


def _advice(clubs: ClubGroups, suspicions: list[Suspicion]) -> str:
    """Tell the operator how to say that each two names are one club, or that they are two."""
    shown = clubs.shown()
    pairs = [sorted((s.club, s.name), key=lambda head: not clubs.groups[head].aliases) for s in suspicions]
    same = {shown[club]: [name] for club, name in pairs}
    apart = [head for pair in pairs for head in pair if not clubs.groups[head].aliases]
    options = " ".join("--alias " + quote(f"{club}={name}") for club, (name,) in same.items())
    return (
        f"If so, mend the file, or give {options}, or in a config add this under the competition:\n"
        f"    aliases: {_one_line(same)}\n"
        f"If they are different clubs, give each an entry instead: {_one_line({name: [] for name in apart})}"
    )


def _one_line(aliases: dict[str, list[str]]) -> str:
    return yaml.safe_dump(aliases, default_flow_style=True, allow_unicode=True, width=float("inf")).strip()
