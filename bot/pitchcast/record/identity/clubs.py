"""Groups the spellings in a competition's feeds into clubs, and chooses the name that each is shown under.

Spellings are joined by the operator's aliases and each country's list of clubs, and then by likeness. A club
is listed if it is in either, and only then has `aliases`. It is `abroad` in an international competition.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pitchcast.config.presets.catalog import club_names, country_code, country_name, listed_countries
from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match
from pitchcast.domain.record import Club, untagged
from pitchcast.domain.source import Feed
from pitchcast.domain.text import fold
from pitchcast.record.identity.likeness import ClubIndex, Likeness

_PLAYS_IN = {"MCO": "FRA"}  # Monaco plays in the French league


def with_countries(feed: Feed) -> Feed:
    """Adds each club's country to its name, as in PSV (NED), so that namesakes stay apart."""

    def tagged(name: str, country: str) -> str:
        return f"{untagged(name)} ({country})" if country else name

    if not any(match.home_country or match.away_country for match in feed.matches):
        return feed
    matches = (
        m._replace(home=tagged(m.home, m.home_country), away=tagged(m.away, m.away_country))
        for m in feed.matches
    )
    return replace(feed, matches=tuple(matches))


class ClubGroups:
    """Keeps spellings in disjoint sets, each of which is a club.

    One spelling, the head, stands for a set. `head` maps each spelling to it, and `groups` it to its club.
    """

    def __init__(self, feeds: Sequence[Feed], competition: Competition) -> None:
        self._competition = competition
        self._rows: dict[str, list[tuple[Feed, Match]]] = defaultdict(list)
        for feed in feeds:
            for match in feed.matches:
                self._rows[match.home].append((feed, match))
                self._rows[match.away].append((feed, match))
        self.head = {spelling: spelling for spelling in sorted(self._rows)}
        self.unconfirmed: set[str] = set()  # joined by fixtures alone, so never the shown name
        self.misprints: set[str] = set()  # these are left out of the club's spellings
        nations = () if competition.country else self.head.keys() & club_names("nations").keys()
        self.national = 2 * len(nations) > len(self.head)
        self.groups = {spelling: self._spelt(spelling) for spelling in self.head}
        self._join_listed()
        self._join_alike()

    def providers(self, head: str) -> set[str]:
        return {feed.provider for feed, _ in self._matches_of(head)}

    def set_apart(self, first: str, second: str) -> bool:
        """Says whether two heads are surely two clubs: by the lists, by their countries, or as they meet."""
        one, other = self.groups[first], self.groups[second]
        listed = one.aliases and other.aliases and set(one.aliases).isdisjoint(other.aliases)
        countries = one.country and other.country and one.country != other.country
        return bool(listed or countries) or second in self._rivals(first).values()

    def could_be_one(self, first: str, second: str) -> bool:
        """Says whether two heads may be one club. A source must not give them different rivals on one day."""
        if first == second or self.set_apart(first, second):
            return False
        ones, others = (
            {(origin, m.day): rival for (origin, m), rival in self._rivals(head).items() if m.day and m.score}
            for head in (first, second)
        )
        return all(fold(ones[when]) == fold(others[when]) for when in ones.keys() & others.keys())

    def join(self, first: str, second: str) -> None:
        one, other = self.groups[first], self.groups.pop(second)
        own_entry = one.aliases and (one.name in self._competition.aliases or not other.aliases)
        self.groups[first] = one._replace(
            name=one.name if own_entry else other.name,
            country=one.country or other.country,
            spellings=tuple(sorted(one.spellings + other.spellings)),
            aliases=tuple(dict.fromkeys(one.aliases + other.aliases)),
            abroad=one.abroad or other.abroad,
        )
        self.head |= dict.fromkeys(other.spellings, first)

    def join_all(self, pairs: Iterable[tuple[str, str]]) -> bool:
        """Joins each two spellings that could be one club, and says whether any were."""
        before = len(self.groups)
        for one, other in pairs:
            if self.could_be_one(self.head[one], self.head[other]):
                self.join(self.head[one], self.head[other])
        return len(self.groups) < before

    def shown(self, established: Sequence[str] = ()) -> dict[str, str]:
        """Chooses a distinct name for each head. `established` are the names shown so far, oldest first."""
        age = {name: place for place, name in enumerate(reversed(established), 1)}
        names = {head: self._best_name(club, age) for head, club in self.groups.items()}
        namesakes = Counter(map(fold, names.values()))
        return {
            head: name if namesakes[fold(name)] == 1 or name in self._competition.aliases else head
            for head, name in names.items()
        }

    def named(self, names: dict[str, str]) -> dict[str, Club]:
        """Returns the clubs by their shown names, given the name for each head."""
        clubs = (
            club._replace(
                name=names[head], spellings=tuple(s for s in club.spellings if s not in self.misprints)
            )
            for head, club in self.groups.items()
        )
        return dict(sorted((club.name, club) for club in clubs))

    def _best_name(self, club: Club, age: dict[str, int]) -> str:
        """Prefers an alias, then the name shown so far, a listed name, and the operator's own spelling."""
        if club.aliases and club.name in self._competition.aliases:
            return club.name
        uses: dict[str, list[tuple[Feed, Match]]] = {club.name: []} if club.aliases else {}
        for spelling in set(club.spellings) - self.unconfirmed:
            uses[untagged(spelling) if club.abroad else spelling] = self._rows[spelling]
        return max(
            uses,
            key=lambda name: (
                age.get(name, 0),
                bool(club.aliases) and name == club.name,
                any(feed.provider == "own" for feed, _ in uses[name]),
                not (name.isupper() or name.islower()),  # the rest favour the most careful spelling
                not name.isascii(),
                len({match.pairing for _, match in uses[name]}),
                -len(name),
                name,
            ),
        )

    def _matches_of(self, head: str) -> Iterator[tuple[Feed, Match]]:
        return (row for spelling in self.groups[head].spellings for row in self._rows[spelling])

    def _rivals(self, head: str) -> dict[tuple[str, Match], str]:
        """Returns the head of the opponent in each of a club's rows, by the row's feed and match."""
        return {
            (feed.origin, m): self.head[m.away if self.head[m.home] == head else m.home]
            for feed, m in self._matches_of(head)
        }

    def _spelt(self, spelling: str) -> Club:
        """Makes a club of one spelling, in the country of its tag, as in PSV (NED), or the competition's."""
        feed, match = self._rows[spelling][0]
        tagged = match.home_country or match.away_country or feed.provider == "openfootball"
        code = spelling.removeprefix(untagged(spelling)).strip(" ()") if tagged else ""
        country = _PLAYS_IN.get(code, code) or self._competition.country
        country = country_name(country_code(country)) or country
        return Club(spelling, spelling, country, (spelling,), abroad=bool(code) or self.national)

    def _entries(self) -> Iterator[Club]:
        """Yields the clubs in the competition's aliases, and then those in its clubs' countries' lists."""
        competition, clubs = self._competition, self.groups.values()
        lists = [("", competition.aliases)]
        if self.national:
            lists.append(("", club_names("nations")))
        elif not competition.country:
            unknown = competition.division and not all(club.abroad for club in clubs)
            countries = listed_countries() if unknown else sorted({club.country for club in clubs} - {""})
            lists += [(country, club_names(country)) for country in countries]
        for country, names in lists:
            for name, others in names.items():
                yield Club(f"{country}/{name}", name, country, aliases=(name, *others))

    def _join_listed(self) -> None:
        """Gives each listed club to the spelling most like it, and joins its other spellings to that."""
        entries = list(self._entries())
        own = entries[: len(self._competition.aliases)]
        exact = {name: entry for entry in own for name in entry.aliases}
        index = ClubIndex(entries if self.groups.keys() - exact.keys() else ())
        found = {
            spelling: (Likeness.SAME + 1, [exact[spelling]]) if spelling in exact else index.find(club)
            for spelling, club in self.groups.items()
        }
        holders: dict[str, str] = {}  # the head of each listed club
        for spelling in sorted(found, key=lambda spelling: -found[spelling][0]):
            for entry in found[spelling][1][:1]:
                holder, club = holders.setdefault(entry.id, spelling), self.groups[spelling]
                if holder == spelling:
                    club = club._replace(country=club.country or entry.country)
                    self.groups[spelling] = club._replace(name=entry.name, aliases=entry.aliases)
                elif spelling in exact and self.set_apart(holder, spelling):
                    raise InputError(
                        f"{holder} and {spelling} play each other, but `aliases` "
                        f"has both as {entry.name}. Correct the alias, or the name in the file.",
                        self._competition.name,
                    )
                elif spelling in exact or self.could_be_one(holder, spelling):
                    self.join(holder, spelling)

    def _join_alike(self) -> None:
        """Joins names that are alike. One provider spells a club one way, except in international cups."""
        index = ClubIndex()
        for head, club in sorted(self.groups.items(), key=lambda group: not group[1].country):
            level, alike = index.find(club)
            sure = level is Likeness.SAME or club.abroad
            others = (o.id for o in alike if sure or self.providers(head).isdisjoint(self.providers(o.id)))
            if same := next((other for other in others if self.could_be_one(other, head)), None):
                self.join(same, head)
            else:
                index.add(club)
