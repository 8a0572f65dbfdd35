"""Telling who is who by the fixtures. What they cannot prove, the operator is asked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, combinations
from shlex import quote

import yaml

from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import ClubDoubt
from pitchcast.domain.feed import Feed
from pitchcast.domain.models import Kind
from pitchcast.domain.rules import Rules
from pitchcast.domain.spelling import fold
from pitchcast.domain.stages import QUALIFYING
from pitchcast.record.clubs import Clubs
from pitchcast.record.likeness import resemble
from pitchcast.record.rows import Row, renamed, rows_of, twins
from pitchcast.record.takeovers import Suspicion, cup_suspicions, league_suspicions

_Season = list[tuple[str, list[Row]]]  # each feed's provider and rows


def settle_clubs(clubs: Clubs, feeds: Sequence[Feed], competition: Competition) -> list[str]:
    """Joins what the fixtures prove, and gives notices of it. Raises ClubDoubt on the rest."""
    if all(club.aliases for club in clubs.groups.values()):
        return []
    seasons: dict[str, _Season] = defaultdict(list)
    for feed in feeds:
        own: dict[str, list[Row]] = defaultdict(list)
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
            clubs.slips.update(spellings if proven.slip and one_source else ())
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


def _join_twins(clubs: Clubs, listings: _Season) -> bool:
    lists = [renamed(rows, clubs.head) for _, rows in listings] if len(listings) > 1 else []
    before = len(clubs.groups)
    for name, twin in (pair for ones, others in combinations(lists, 2) for pair in twins(ones, others)):
        if clubs.could_be_one(clubs.head[name], clubs.head[twin]):
            clubs.join(clubs.head[name], clubs.head[twin])
    return len(clubs.groups) < before


def _suspicions(clubs: Clubs, listings: _Season, kind: Kind, rules: Rules) -> Iterator[Suspicion]:
    if rules.stages or not clubs.national:
        rows = sorted(renamed(chain(*(rows for _, rows in listings)), clubs.head), key=lambda row: row.day)
        yield from (league_suspicions if kind == "league" else cup_suspicions)(rows, rules, clubs)


def _strangers(clubs: Clubs, seasons: dict[str, _Season], competition: Competition) -> list[Suspicion]:
    """Names that no provider has both of, and that are alike or would overfill a league."""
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
    """No club is in two questions."""
    asked: list[Suspicion] = []
    for doubt in doubts:
        if all({doubt.club, doubt.name}.isdisjoint((other.club, other.name)) for other in asked):
            asked.append(doubt)
    return asked


def _said(clubs: Clubs, head: str) -> str:
    return f"{head!r} ({min(clubs.providers(head))})"


def _advice(clubs: Clubs, suspicions: list[Suspicion]) -> str:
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
