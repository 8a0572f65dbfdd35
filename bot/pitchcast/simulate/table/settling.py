"""The results that are enough to put a club on one side of a line in the table, whatever happens after."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from pitchcast.domain.match import Match
from pitchcast.domain.verdicts import Need, Verdict
from pitchcast.simulate.table.bounds import MARGINS, POINT
from pitchcast.simulate.table.league import League

Way = tuple[Need, ...]

_RESULTS = "WDL"
_REVERSED = str.maketrans("WL", "LW")
_MOST_FAVOURS = 3  # results of other clubs in one way
_MOST_ALIKE = 3  # ways with the same result of its own; of more, none is worth singling out
_MOST_WAYS = 4


class Settling:
    """Clubs that are level go against the claim, unless goal difference parts them in the last round."""

    def __init__(self, league: League, coming: Sequence[Match]) -> None:
        """No club is in two of the `coming` matches."""
        table, worth = league.table, league.rules.points
        self._next = {club: match for match in coming for club in match.pairing}
        self.left = Counter(club for match in league.remaining for club in match.pairing)
        self._worth = dict(zip(_RESULTS, (worth.win, worth.draw, 0), strict=True))
        self._points = dict(zip(league.clubs, table.points[:, 0].tolist(), strict=True))
        self._difference = dict(zip(league.clubs, table.total("goal_difference")[:, 0].tolist(), strict=True))
        by_goals = table.rules.tie_breaks[:1] == ("goal_difference",) and not table.rules.play_offs
        self._goals_count = by_goals and len(coming) == len(league.remaining)
        self._shootout = worth.shootout
        played = dict(zip(league.clubs, table.total("played")[:, 0].tolist(), strict=True))
        self._games = {
            club: max(played[club] + self.left[club], 1) if worth.per_game else 1 for club in played
        }
        sections = (([league.clubs[club] for club in clubs], first) for clubs, first in table.sections)
        self._sections = {club: (clubs, first) for clubs, first in sections for club in clubs}

    def ways(self, club: str, verdict: Verdict) -> tuple[Way, ...]:
        """The shortest. Those that begin with the club's own result come first."""
        own, order = self._next.get(club), _RESULTS if verdict.above else _RESULTS[::-1]
        found: list[Way] = []
        for count in (3, 2, 1) if own else (3,):
            results = "".join(sorted(order[:count], key=_RESULTS.index))
            start = (Need(match=own.key, club=club, results=results),) if own and count < 3 else ()
            new = list(
                islice(self._ways_after(club, verdict, order[count - 1], start, found), _MOST_ALIKE + 1)
            )
            found += new if len(new) <= _MOST_ALIKE else []
        shortest = sorted(found, key=lambda way: (len(way), -found.index(way)))[:_MOST_WAYS]
        return tuple(sorted(filter(None, shortest), key=lambda way: way[0].club != club))

    def enough(self, club: str, verdict: Verdict) -> int | None:
        """The further points that too few rivals can match, if the club can take that many."""
        rivals, allowed = self._rivals(club, verdict)
        if not (verdict.above and 0 <= allowed < len(rivals)):
            return None
        (win, draw, _), left = self._worth.values(), self.left[club]
        most = ((self._points[rival] + win * self.left[rival]) / self._games[rival] for rival in rivals)
        bar = sorted(most, reverse=True)[allowed]
        totals = (win * wins + draw * draws for wins in range(left + 1) for draws in range(left + 1 - wins))
        return min(
            (total for total in totals if (self._points[club] + total) / self._games[club] > bar),
            default=None,
        )

    def _ways_after(
        self, club: str, verdict: Verdict, result: str, start: Way, found: list[Way]
    ) -> Iterator[Way]:
        """With this result of its own. None asks more than one that is `found` does."""
        rivals, allowed = self._rivals(club, verdict)
        own, mark = self._next.get(club), self._standing(club, result, best=not verdict.above)

        def threatens(rival: str, theirs: str) -> bool:
            lead = self._standing(rival, theirs, best=verdict.above) - mark
            return rival in rivals and (lead >= 0 if verdict.above else lead <= 0)

        fixed = (rival for rival in rivals if self._next.get(rival, own) is own)
        excess = sum(threatens(rival, result.translate(_REVERSED)) for rival in fixed) - allowed
        favours = []  # each with the number of threats that it removes
        for match in dict.fromkeys(self._next[r] for r in rivals if self._next.get(r, own) is not own):
            home_matters = threatens(match.home, "W") != threatens(match.home, "L")
            one, other = match.pairing if home_matters else match.pairing[::-1]
            threats = {r: threatens(one, r) + threatens(other, r.translate(_REVERSED)) for r in _RESULTS}
            excess += (most := max(threats.values()))
            for fewer in sorted(set(threats.values()) - {most}, reverse=True):
                results = "".join(r for r in _RESULTS if threats[r] <= fewer)
                favours.append((most - fewer, Need(match=match.key, club=one, results=results)))
        known = list(found)
        for size in range(_MOST_FAVOURS + 1 if excess <= 2 * _MOST_FAVOURS else 0):
            for chosen in combinations(favours, size):
                if sum(gain for gain, _ in chosen) >= excess and len({n.match for _, n in chosen}) == size:
                    way = (*start, *(need for _, need in chosen))
                    if not any(_implies(way, other) for other in known):
                        known.append(way)
                        yield way

    def _rivals(self, club: str, verdict: Verdict) -> tuple[list[str], int]:
        """And how many of them may end on the wrong side of the club."""
        clubs, first = self._sections[club]
        places = verdict.place - first if verdict.above else len(clubs) - (verdict.place - first)
        return [rival for rival in clubs if rival != club], places - 1

    def _standing(self, club: str, result: str, best: bool) -> int:
        """Points and goals as one number at the end, if all else goes as well or as badly as it can."""
        plays = club in self._next
        points = (
            self._points[club] + (self._worth[result] + self._shootout * (best and result == "D")) * plays
        )
        points += self._worth["W"] * (self.left[club] - plays) * best
        margin = MARGINS[_RESULTS.index(result)][best]
        return int(
            points * POINT // self._games[club]
            + (self._difference[club] + margin * plays) * self._goals_count
        )


def _implies(way: Way, other: Way) -> bool:
    return all(
        any(need.match == weaker.match and _as_seen_by(need, weaker) <= set(weaker.results) for need in way)
        for weaker in other
    )


def _as_seen_by(need: Need, other: Need) -> set[str]:
    return set(need.results if need.club == other.club else need.results.translate(_REVERSED))
