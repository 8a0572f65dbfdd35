"""Lists what each club can have settled in the run-in, and by which results of the next round.

A verdict is something to settle, such as staying up. A way is a set of results that is proved to settle it,
and a decider holds one club's ways to one verdict.
"""

from collections import Counter

from pitchcast.domain.outlook import Decider, Need, Verdict
from pitchcast.simulate.proofs import Proofs
from pitchcast.simulate.prover.claims import Claim
from pitchcast.simulate.prover.search import Way
from pitchcast.simulate.scenarios import upcoming
from pitchcast.simulate.table.league import League

_RUN_IN = 6  # matches left
_MOST_FAVOURS = 3  # results of other clubs in one way
_MOST_ALIKE = 3  # ways with the same result of the club's own; of more, none is worth singling out
_MOST_WAYS = 4


def deciders(proofs: Proofs) -> tuple[Decider, ...]:
    """Returns the deciders for each verdict from the top of the table down, with clubs in table order."""
    league, found = proofs.plan.league, []
    if not league:
        return ()
    prover, coming = proofs.table, _next_round(league)
    left = Counter(club for match in league.remaining for club in match.pairing)
    for verdict in proofs.plan.verdicts:
        for club in league.table.shared.argsort(kind="stable").tolist():
            name, claim = league.clubs[club], Claim(club, verdict.place, verdict.above)
            if left[name] <= _RUN_IN and verdict.place in prover.places(club)[1:]:
                ways, margins = (
                    _worth_telling([_needs(way, league, name, verdict) for way in each], name)
                    for each in prover.ways(claim, coming, _MOST_ALIKE + 1)
                )
                if verdict.place in league.rules.play_offs:
                    margins = ()  # a play-off parts clubs that are level there, and not their goals
                if (enough := prover.points_enough(claim)) or ways or margins:
                    found.append(
                        Decider(team=name, verdict=verdict, ways=ways, enough=enough, margins=margins)
                    )
    return tuple(found)


def _next_round(league: League) -> frozenset[int]:
    """Returns each club's next match, if it is its opponent's next too, by position in `league.remaining`."""
    coming: dict[str, int] = {}
    for match in sorted(upcoming(league.remaining, league.decided), key=lambda match: str(match.starts)):
        if coming.keys().isdisjoint(match.pairing):
            coming |= dict.fromkeys(match.pairing, league.remaining.index(match))
    return frozenset(coming.values())


def _needs(way: Way, league: League, team: str, verdict: Verdict) -> tuple[Need, ...]:
    """Words each result from the side of the club itself, or of the rival that must slip or catch up."""
    needs = []
    for number, outcomes in sorted(way.items()):
        match, leaning = league.remaining[number], sum(outcome.side for outcome in outcomes)
        rival = match.away if leaning == (1 if verdict.above else -1) else match.home
        club = team if team in match.pairing else rival
        sides = sorted((each.side if club == match.home else -each.side for each in outcomes), reverse=True)
        results = "".join("WDL"[1 - side] for side in sides)
        needs.append(Need(match=match.key, club=club, results=results))
    return tuple(sorted(needs, key=lambda need: need.club != team))


def _worth_telling(ways: list[tuple[Need, ...]], team: str) -> tuple[tuple[Need, ...], ...]:
    """Returns the shortest few ways, with those that begin with the club's own result first."""
    own = {way: way[0].results if way[0].club == team else "" for way in ways if way}
    short = [way for way in own if len(way) - bool(own[way]) <= _MOST_FAVOURS]
    alike = Counter(own[way] for way in short)
    told = [way for way in short if alike[own[way]] <= _MOST_ALIKE][:_MOST_WAYS]
    return tuple(sorted(told, key=lambda way: (not own[way], len(way), own[way])))
