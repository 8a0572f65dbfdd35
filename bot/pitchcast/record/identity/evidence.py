"""Joins spellings that the fixtures prove to be one club, and asks the operator about the doubtful ones.

Two names are one club if two sources give them the same fixtures, if one starts to play just as the other
stops, or if one is a misprint that fills the only gap in the other's fixtures. Each find is a `Suspicion`,
which is proven if no other club could be meant. A club goes by its head, which is the one spelling that
stands for all those joined so far.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, combinations, permutations
from shlex import quote
from statistics import median
from typing import NamedTuple

import yaml

from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import ClubDoubt
from pitchcast.domain.models import Kind
from pitchcast.domain.rules import Rules
from pitchcast.domain.source import Feed
from pitchcast.domain.stages import QUALIFYING, early_pairings
from pitchcast.domain.text import fold
from pitchcast.record.identity.clubs import ClubGroups
from pitchcast.record.identity.likeness import mistyped, resemble
from pitchcast.record.matching.undated import grid_spellings
from pitchcast.record.matching.versions import MatchRow, renamed, rows_of, twins

# These count the rounds that a name has missed. Real clubs often start a round or two late, or miss as many.
_ODD, _SUSPECT, _PROOF = 1.5, 2.5, 4
_UNDER_WAY = 3  # opponents that the usual club has met
_LARGEST_LEAGUE = 40  # clubs
_ANOTHER_LAP = 28  # days
_Listings = list[tuple[str, list[MatchRow]]]  # each feed's provider and rows


class Suspicion(NamedTuple):
    """This is the suspicion that `name` is another name for `club`."""

    club: str
    name: str
    proven: bool = False
    misprint: bool = False  # or else it is a new name


class _Appearances:
    """Records when, and against whom, each name plays in one season. Time is counted in rounds."""

    def __init__(self, rows: Sequence[MatchRow], rules: Rules) -> None:
        self.days: dict[str, set[int]] = defaultdict(set)
        self.slots: dict[str, set[tuple[str, bool]]] = defaultdict(set)  # each rival, at home or away
        met: dict[tuple[str, str], set[int]] = defaultdict(set)
        for place, row in enumerate(rows):
            met[row.pairing].add(row.day or place)
            for club, rival in permutations(row.pairing):
                self.days[club].add(row.day or place)
                self.slots[club].add((rival, club == row.home))
        self.size, self.rules = len(self.days), rules
        # Pairings repeat if hosts often receive a visitor again after some weeks.
        self.repeats = 2 * sum(max(days) - min(days) > _ANOTHER_LAP for days in met.values()) >= self.size
        played = sorted(day for days in met.values() for day in (days if self.repeats else [min(days)]))
        # The rounds before each name's first match, and since its last.
        self.late = {club: 2 * bisect_left(played, min(days)) / self.size for club, days in self.days.items()}
        rounds = 2 * len(played) / self.size
        self.gone = {c: rounds - 2 * bisect_right(played, max(d)) / self.size for c, d in self.days.items()}
        self.most = max(map(len, self.slots.values()))  # like `usual`, it counts the slots of one name
        counts = [len(self.slots[club]) for club in self.days if self.late[club] < _SUSPECT]
        self.usual = median(counts)
        # Without a likeness of names there is a case only in an even league that may have a club too many.
        even = sum(count >= 0.75 * self.usual for count in counts) >= 0.7 * len(counts)
        self.open = even and self.size != rules.clubs

    def is_guest(self, club: str) -> bool:
        """Says whether a club turns up only for a play-off, when most of the others have finished."""
        active = sum(max(days) >= min(self.days[club]) for days in self.days.values())
        members = min(self.rules.clubs or self.size, self.size - 1)
        season = members * (members - 1) * min(self.rules.meetings or 2, 2) / self.size
        return 2 * active <= self.size + 1 and self.late[club] >= 0.9 * season

    def suspicion(self, club: str, name: str, clubs: ClubGroups) -> Suspicion | None:
        """Weighs whether `name` is a new name for `club`, or else a misprint of it."""
        own, other = self.slots[club], self.slots[name]
        in_two_ties = {rival for rival, _ in own}.isdisjoint(rival for rival, _ in other)
        if in_two_ties and self.is_guest(club) and self.is_guest(name) and not mistyped(club, name):
            return None
        alike, crowded = resemble(club, name), self.size > (self.rules.clubs or self.size)
        # Taken as one club, the two names would not clash (`fits`), would have no more opponents than
        # others have (`fills`), and would have just as many as a whole round robin gives (`completes`).
        fits = self.days[club].isdisjoint(self.days[name]) and (self.repeats or own.isdisjoint(other))
        fills = fits and len(own) + len(other) <= self.most and self.usual >= _UNDER_WAY
        completes = fills and len(own | other) == self.usual and self.usual % (self.size - 2) == 0
        if fits and max(self.days[club]) < min(self.days[name]):  # the name starts after the club stops
            apart = max(self.late[name], self.gone[club])
            proven = crowded or completes or (apart >= _SUSPECT if alike else self.gone[club] >= _PROOF)
            suspect = apart >= _ODD or crowded if alike else self.open and (proven or apart >= _SUSPECT)
            if suspect and clubs.could_be_one(club, name):
                return Suspicion(club, name, proven, misprint=len(other) == 1 and mistyped(club, name))
        rare = _UNDER_WAY * len(other) <= min(self.usual, len(own) + 1)
        suspect = completes or (alike and (fills or rare or crowded))
        if suspect and len(other) <= len(own) and not clubs.set_apart(club, name):
            return Suspicion(club, name, fills and clubs.could_be_one(club, name), misprint=rare)
        return None


def _league_suspicions(rows: Sequence[MatchRow], rules: Rules, clubs: ClubGroups) -> Iterator[Suspicion]:
    """Yields the likeliest club for each name that starts late or has too few opponents."""
    league = _Appearances(rows, rules)
    if league.size > _LARGEST_LEAGUE:
        return
    odd = [n for n in league.days if len(league.slots[n]) < league.most or league.late[n] >= _ODD]
    # A misprint in the first round looks like a club that is renamed after it, so the rarest name goes first.
    for name in sorted(odd, key=lambda name: (len(league.slots[name]) > 1, -league.late[name], name)):
        found = [
            s for club in sorted(set(league.days) - {name}) if (s := league.suspicion(club, name, clubs))
        ]
        if found := [s for s in found if resemble(s.club, name)] or ([] if league.is_guest(name) else found):
            likeliest = max(found, key=lambda suspicion: league.gone[suspicion.club])
            yield likeliest._replace(proven=likeliest.proven and len(found) == 1)


def _cup_suspicions(rows: Sequence[MatchRow], rules: Rules, clubs: ClubGroups) -> Iterator[Suspicion]:
    """Looks for one name too many in a cup's table, and for a winner that comes back misprinted."""
    early = set(list(dict.fromkeys(row.pairing for row in rows))[: early_pairings(rules)])
    if len(set().union(*early)) - 1 == rules.clubs:
        yield from _league_suspicions([row for row in rows if row.pairing in early], rules, clubs)
    first = {club: place for place, row in reversed(list(enumerate(rows))) for club in row.pairing}
    for club, place in {club: place for place, row in enumerate(rows) for club in row.pairing}.items():
        row = rows[place]
        if row.score and row.score.outcome == 2 * (club == row.away) and "own" in clubs.providers(club):
            twins = (name for name in first if first[name] > place and mistyped(club, name))
            yield from (Suspicion(club, name) for name in twins if clubs.could_be_one(club, name))


def settle_clubs(clubs: ClubGroups, feeds: Sequence[Feed], competition: Competition) -> list[str]:
    """Joins what the fixtures prove, and returns notices of it. Raises ClubDoubt if a question remains."""
    clubs.join_all(list(grid_spellings(feeds, clubs.head)))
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
        while len(listings) > 1 and clubs.join_all(_twins(clubs, listings)):
            pass
    current = max((m.season for feed in feeds for m in feed.matches if m.decided), default="")
    doubts: list[Suspicion] = []
    notices = []
    for season, listings in sorted(seasons.items()):
        rules = competition.rules.for_season(season)
        suspicions = partial(_suspicions, clubs, listings, competition.kind, rules)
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


def _twins(clubs: ClubGroups, listings: _Listings) -> list[tuple[str, str]]:
    """Finds the names that two sources give the same fixtures."""
    lists = [renamed(rows, clubs.head) for _, rows in listings]
    return [pair for ones, others in combinations(lists, 2) for pair in twins(ones, others)]


def _suspicions(clubs: ClubGroups, listings: _Listings, kind: Kind, rules: Rules) -> Iterator[Suspicion]:
    if rules.stages or not clubs.national:
        rows = sorted(renamed(chain(*(rows for _, rows in listings)), clubs.head), key=lambda row: row.day)
        yield from (_league_suspicions if kind == "league" else _cup_suspicions)(rows, rules, clubs)


def _strangers(clubs: ClubGroups, seasons: dict[str, _Listings], competition: Competition) -> list[Suspicion]:
    """Finds pairs of names that no provider has both of, and that are alike or overfill a league."""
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
    """Keeps only the first question about each club."""
    asked: list[Suspicion] = []
    for doubt in doubts:
        if all({doubt.club, doubt.name}.isdisjoint((other.club, other.name)) for other in asked):
            asked.append(doubt)
    return asked


def _said(clubs: ClubGroups, head: str) -> str:
    return f"{head!r} ({min(clubs.providers(head))})"


def _advice(clubs: ClubGroups, suspicions: list[Suspicion]) -> str:
    """Tells the operator how to say that each two names are one club, or that they are two."""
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
