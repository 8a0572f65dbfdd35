"""Measures what each coming match would do to the chances, and the points that each zone will take.

A race is one club's chance of one zone. A match's effect on it is read off the simulated seasons in which the
match had each outcome.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from pitchcast.domain.outlook import Decider, Need, PointsNeeded, Stakes, Swing, Verdict
from pitchcast.domain.rounds import cluster_rounds
from pitchcast.models.posterior import Floats
from pitchcast.simulate.endings import Endings
from pitchcast.simulate.goals import Goals, outcomes
from pitchcast.simulate.prover.claims import Claim
from pitchcast.simulate.prover.proofs import Proofs
from pitchcast.simulate.prover.search import Way
from pitchcast.simulate.scenarios import upcoming
from pitchcast.simulate.table.league import League

_ROUNDS = 2
_MOST_SWINGS = 8
_SMALLEST_SWING = 0.005
_NOISE = 4.0  # standard errors: a smaller shift is taken for the luck of the simulation


def _coming_outcomes(league: League, endings: Endings) -> tuple[list[int], Goals]:
    """Returns the positions of the next rounds' matches among those left, and their outcomes by season."""
    soon = sorted(upcoming(league.remaining, league.decided), key=lambda match: match.day or 0)
    # Counting matches, not clusters, keeps a lone rearranged match from standing for a round.
    keys: set[str] = set()
    for matches in cluster_rounds(soon[: (_ROUNDS + 2) * len(league.clubs)]):
        if len(keys) < (_ROUNDS - 0.5) * (len(league.clubs) // 2):
            keys |= {match.key for match in matches}
    rows = [row for row, match in enumerate(league.remaining) if match.key in keys]
    goals = [pair for phase in endings.scores for pair in zip(phase.home, phase.away, strict=True)]
    return rows, np.array([outcomes(*goals[row]) for row in rows])


def match_stakes(league: League, endings: Endings) -> dict[str, Stakes]:
    """Returns the stakes of each match of the next two rounds, by its key."""
    plan, (rows, results) = endings.plan, _coming_outcomes(league, endings)
    races = [
        (club, key)
        for key, aim in plan.followed.items()
        for club in range(len(league.clubs))
        if 1e-4 < endings.chance(club, aim) < 1 - 1e-4
    ]
    if not races:
        return {league.remaining[row].key: Stakes(importance=0, swings=()) for row in rows}
    inside = np.array([endings.inside(club, plan.aims[key]) for club, key in races])
    overall = inside.mean(axis=1)
    packed = _packed(inside)
    stakes = {}
    for row, result in zip(rows, results, strict=True):
        happened = _packed(result == np.arange(3, dtype=np.uint8)[:, None])
        seasons = np.bitwise_count(happened).sum(axis=1)[:, None]
        hits = np.bitwise_count(happened[:, None] & packed).sum(axis=2)
        given = np.where(seasons > 0, hits / np.maximum(seasons, 1), overall)  # (outcomes, races)
        shift = np.abs(given - overall)
        real = (shift * np.sqrt(seasons) > _NOISE * np.sqrt(overall * (1 - overall))).any(axis=0)
        spread = np.ptp(given, axis=0) * real
        by_spread: list[int] = np.argsort(-spread).tolist()
        largest = [race for race in by_spread if spread[race] >= _SMALLEST_SWING]
        after = [Proofs(plan, {league.remaining[row].key: outcome}) for outcome in range(3)]
        of_zones = [race for race in largest if races[race][1] in plan.zones]
        zones, others = (
            tuple(_swing(after, *races[race], given[:, race].tolist()) for race in some[:_MOST_SWINGS])
            for some in (of_zones, [race for race in largest if race not in of_zones])
        )
        importance = float((shift * seasons * real).sum() / result.size)
        stakes[league.remaining[row].key] = Stakes(
            importance=round(importance, 6), swings=zones, outcome_swings=others
        )
    return stakes


def _swing(after: Sequence[Proofs], club: int, key: str, simulated: list[float]) -> Swing:
    """Returns a club's chance after a home win, a draw and an away win, given the proofs for each."""
    plan = after[0].plan
    home, draw, away = (
        each.chance(club, plan.aims[key], p) for each, p in zip(after, simulated, strict=True)
    )
    return Swing(team=plan.roster.clubs[club], zone=key, if_home=home, if_draw=draw, if_away=away)


def points_needed(league: League, endings: Endings) -> tuple[PointsNeeded, ...]:
    """Returns the points that each open zone is likely to take, by the split if the split decides it."""
    split, clubs, needed = league.split_to_come, range(len(league.clubs)), []

    @cache
    def finishes(at_split: bool) -> tuple[int, Floats]:
        """Returns the lowest total, and how often each total from there up ends in each place."""
        played = [scores for scores in endings.scores if scores.hosts.size]
        totals = league.opening_table(played).points if at_split else endings.points
        lowest = int(totals.min())
        counts = np.zeros((int(totals.max()) - lowest + 1, len(clubs)))
        for points, places in zip(totals, endings.places, strict=True):
            cells = (points - lowest).astype(np.intp) * len(clubs) + places
            counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)
        return lowest, counts

    for zone in league.zones:
        if any(endings.proofs.proved(club, endings.plan.zones[zone.key]) is None for club in clubs):
            line = zone.first - 1 if zone.bottom else zone.last
            at_split = bool(split and not split.part_across(line))
            lowest, counts = finishes(at_split)
            enough = counts[:, :line].sum(axis=1)
            likely, safe = (lowest + _fewest(enough, counts.sum(axis=1), share) for share in (0.5, 0.9))
            needed.append(PointsNeeded(zone=zone.key, likely=likely, safe=safe, at_split=at_split))
    return tuple(needed)


def _fewest(enough: Floats, finishes: Floats, share: float) -> int:
    """Returns the lowest total that occurs above all those that are enough less often than `share`."""
    above = int(np.flatnonzero(enough < share * finishes).max(initial=-1)) + 1
    return above + int(np.argmax(np.append(finishes[above:], 1) > 0))


def _packed(flags: np.typing.NDArray[np.bool_]) -> np.typing.NDArray[np.uint32]:
    """Packs thirty-two seasons into a word, so that counting those that two events share is quick."""
    return np.packbits(flags, axis=1).view(np.uint32)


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
    for number, enough in sorted(way.items()):
        match, leaning = league.remaining[number], sum(outcome.side for outcome in enough)
        rival = match.away if leaning == (1 if verdict.above else -1) else match.home
        club = team if team in match.pairing else rival
        sides = sorted((each.side if club == match.home else -each.side for each in enough), reverse=True)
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
