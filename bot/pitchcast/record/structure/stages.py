"""Gives each match its phase (qualifying, table, split or knockout), and its round, tie and leg.

Most sources name no stages, so matches are counted off in playing order until a declared stage is full. The
rounds of a cup, and of the play-offs for a title, are found by their place in the format, whatever a source
calls them. Other play-offs keep the source's names, since only the final table says which is which.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby
from math import ceil

from pitchcast.domain.bracket import KnockoutTie, bracket_of, linked
from pitchcast.domain.competition import Competition
from pitchcast.domain.format import MOST_CUP_CLUBS, RoundRules, Stage, draws_of
from pitchcast.domain.match import Match, Phase, Status, clubs_of
from pitchcast.domain.models import Kind
from pitchcast.domain.round_names import is_named_knockout, read_round
from pitchcast.domain.rounds import SIZE_BY_TITLE, THIRD_PLACE, cluster_rounds
from pitchcast.domain.rules import Rules
from pitchcast.domain.seasons import editions_of
from pitchcast.domain.stages import (
    MOST_MISSING,
    QUALIFYING,
    Stages,
    declared_stages,
    opening_groups,
    without_table,
)

_ROUNDS_AROUND = timedelta(days=10)
_MOST_TIES_A_CLUB = 1.1  # each tie puts one club out, but for a few lucky losers

Placed = list[tuple[KnockoutTie, RoundRules]]


def with_structure(competition: Competition, matches: Sequence[Match]) -> tuple[Match, ...]:
    """Returns a competition's matches, given in playing order, with their phases, rounds, ties and legs."""
    placed = {
        match.key: match
        for _, season in groupby(matches, lambda match: match.season)
        for edition, own in editions_of(competition, list(season))
        for match in structured(own, competition.rules.for_season(edition), competition.kind)
    }
    return tuple(placed[match.key] for match in matches)


def structured(matches: Sequence[Match], rules: Rules, kind: Kind) -> list[Match]:
    """Returns the matches of one edition, given in playing order, with their places in its format."""
    if len({match.tournament for match in matches} - {""}) > 1:  # a list of all internationals has no format
        return [match._replace(phase=Phase.UNPLACED) for match in matches]
    stages = declared_stages(rules, kind)
    proper = [match for match in matches if match.stage != QUALIFYING]
    if stages.table:
        proper = _without_qualifiers(proper)
        opening = _table(proper, stages.table, rules, stages.split, bool(stages.knockouts))
    else:
        opening = _group_phase(proper)
    later = _without(proper, opening)
    after_split = _after_split(later, clubs_of(opening), stages.split) if stages.split else []
    later = _without(later, after_split)
    in_ties = _with_ties(later, stages._replace(opening=opening + after_split), rules)
    placed = {match.key: match for match in in_ties}
    placed |= {match.key: _in_table(match, Phase.TABLE) for match in opening}
    placed |= {match.key: _in_table(match, Phase.SPLIT) for match in after_split}
    return [placed.get(match.key) or match._replace(phase=Phase.QUALIFYING) for match in matches]


def _in_table(match: Match, phase: Phase) -> Match:
    name = read_round(match.round)
    return match._replace(
        phase=phase, round=name.shown, round_number=name.round_number, group=match.group or name.group
    )


def _table(
    matches: list[Match], table: Stage, rules: Rules, split: Stage | None, knockouts: bool
) -> list[Match]:
    """Picks the matches of the opening table. One that its source puts in a knockout is never among them."""
    unmarked = [match for match in matches if not is_named_knockout(match)]
    clubs = max(len(clubs_of(unmarked)), rules.clubs or 0)
    listed = table.groups.values() if isinstance(table.groups, dict) else ()
    opening = _count_off(unmarked, table, max([ceil(clubs / len(table.group_names)), *map(len, listed)]))
    if len(table.group_names) > 1 or not (split or knockouts):
        return opening
    room = (split.meetings or 2) if split else len(matches)
    return _without(opening, _in_place_of_missing(opening, _without(unmarked, opening), room))


def _after_split(later: list[Match], members: set[str], split: Stage) -> list[Match]:
    """Picks the matches of a split's parts. Sources may call them play-offs, but never semi-finals."""
    within = [match for match in later if members >= set(match.pairing) and not read_round(match.round).clubs]
    return _count_off(within, split, max(last - first + 1 for first, last in split.split.values()))


def _group_phase(matches: list[Match]) -> list[Match]:
    """Picks a cup's matches up to the end of any group phase that its rules do not declare."""
    listed = [match for match in matches if match.status is not Status.CANCELLED]
    names = (read_round(match.round) for match in listed)
    grouped = (name.group_phase or (name.matchday and not name.play_off) for name in names)
    end = max((at for at, flag in enumerate(grouped, 1) if flag or listed[at - 1].group), default=0)
    pairs = {frozenset(match.pairing) for match in listed[:end]}
    # Whatever its rounds are called, a knockout has fewer ties than clubs.
    if not end or len(pairs) < len(set().union(*pairs)):
        end = opening_groups(listed)
    return listed[:end]


def _without_qualifiers(matches: list[Match]) -> list[Match]:
    """Leaves out the knockout rounds that some sources list ahead of a group phase."""
    start = next((index for index, match in enumerate(matches) if read_round(match.round).group_phase), 0)
    before = ((match, read_round(match.round)) for match in matches[:start])
    of_table = [match for match, name in before if name.number or name.matchday or not match.round]
    return of_table + matches[start:]


def _count_off(matches: list[Match], stage: Stage, largest_group: int) -> list[Match]:
    """Picks each club's first matches, or each pair's first meetings, that the stage has room for."""
    taken = []
    counts: Counter[str | frozenset[str]] = Counter()
    group_of: dict[str, frozenset[str]] = {}
    for match in matches:
        home, away, pair = match.home, match.away, frozenset(match.pairing)
        joined = group_of.get(home, pair) | group_of.get(away, pair)
        if stage.matches:
            fits = max(counts[home], counts[away]) < stage.matches
        else:
            fits = counts[pair] < (stage.meetings or len(matches)) and len(joined) <= largest_group
        if fits:
            taken.append(match)
            counts.update([home, away, pair])
            group_of |= dict.fromkeys(joined, joined)
    return taken


def _in_place_of_missing(counted: list[Match], beyond: list[Match], room: int) -> list[Match]:
    """Finds matches of the next stage that were `counted` into a table of which the sources lack some.

    The date gives such a match away: it is its clubs' only match in a round of those `beyond` the table,
    whereas a postponed match is an extra one. The next stage has `room` for so many meetings of a pair.
    """
    found = []
    for match in counted[-MOST_MISSING:] if beyond else ():
        pair = set(match.pairing)
        if not match.day or sum(set(other.pairing) == pair for other in beyond) >= room:
            continue
        near = (m for m in (*counted, *beyond) if abs((m.day or date.min) - match.day) <= _ROUNDS_AROUND)
        others = [m for each in cluster_rounds(near) if match in each for m in each if m is not match]
        alike = sum(other in beyond and other.round == match.round for other in others)
        if alike and pair.isdisjoint(clubs_of(others)) and len(_without(others, beyond)) < MOST_MISSING:
            found.append(match)
    return found


def _without(matches: list[Match], others: list[Match]) -> list[Match]:
    keys = {match.key for match in others}
    return [match for match in matches if match.key not in keys]


def _with_ties(later: list[Match], stages: Stages, rules: Rules) -> list[Match]:
    """Returns each of the `later` matches in its place. `stages.opening` has the matches of the tables."""
    title, *others = stages.knockouts or (Stage(),)
    for_title = title.decides == "champion" and not others
    declared = {read_round(each.name).in_bracket: each.name for each in title.rounds}
    numbers: dict[frozenset[str], int] = {}
    matches = {}
    for match in later:
        name, cancelled = read_round(match.round), match.status is Status.CANCELLED
        is_knockout = is_named_knockout(match) or not (stages.table or stages.opening)
        in_bracket = not (cancelled or name.shown == THIRD_PLACE)
        matches[match.key] = match._replace(
            phase=Phase.KNOCKOUT if is_knockout else Phase.UNPLACED,
            round=declared.get(name.in_bracket, name.in_bracket) if for_title else name.shown,
            round_number=0 if name.play_off else name.round_number,
            tie=numbers.setdefault(frozenset(match.pairing), len(numbers) + 1) if in_bracket else 0,
        )
    if for_title and (third := _for_third_place(linked(matches.values()))):
        matches |= {m.key: m._replace(phase=Phase.KNOCKOUT, round=THIRD_PLACE, tie=0) for m in third.matches}
    ties = linked(matches.values())
    rounds = dict(_placed(ties, title, stages, rules) if for_title else ())
    for tie in ties:  # one that has no place in the format keeps its name, and counts its own legs
        for leg, match in enumerate(tie.matches, 1):
            matches[match.key] = match = match._replace(leg=leg, legs=min(len(tie.matches), 3))
            if own := rounds.get(tie):
                matches[match.key] = match._replace(
                    phase=Phase.KNOCKOUT,
                    round=own.name,
                    round_number=read_round(own.name).round_number,
                    legs=max(own.legs, own.best_of),
                )
    return list(matches.values())


def _for_third_place(ties: list[KnockoutTie]) -> KnockoutTie | None:
    """Finds an unnamed match between the losers of the semi-finals, whether or not the final is listed."""

    def beaten(tie: KnockoutTie) -> int:
        return sum(semi.winner_by_scores() not in (club, None) for club, semi in tie.before.items())

    if len(ties) > _MOST_TIES_A_CLUB * len(clubs_of(tie.matches[0] for tie in ties)):
        return None  # this is no knockout
    last = [tie for tie in ties[-2:] if len(tie.before) == 2]
    if len(last) == 2 and set(last[0].before.values()) == set(last[1].before.values()):
        return max(last, key=beaten)
    return next((tie for tie in last if beaten(tie) == 2 and {*tie.before.values()} == {*ties[-3:-1]}), None)


def _placed(ties: list[KnockoutTie], title: Stage, stages: Stages, rules: Rules) -> Placed:
    """Finds the round of each tie in the knockout for the title. A tie that fits none is left out."""
    if stages.table and stages.opening:
        last_day = {club: match.day for match in stages.opening if match.day for club in match.pairing}
        early = (
            tie
            for tie in ties
            for club in tie.clubs
            if (day := tie.matches[0].day) and day < last_day.get(club, day)
        )
        if any(tie.matches[0].phase is Phase.UNPLACED for tie in early):
            return []  # it was played during the table, so the format is wrong
        if title.from_table:
            return _counted_off(ties, title, stages.table, rules)
    if len(clubs_of(tie.matches[0] for tie in ties)) > MOST_CUP_CLUBS:
        return []
    declared = (without_table(title, stages.table) if stages.table else title).rounds
    bracket = bracket_of(ties, declared, {})
    one_round = not any(each.ties for each in bracket[1:])
    if stages.opening and not declared and one_round and not any(tie.round in SIZE_BY_TITLE for tie in ties):
        return []  # after groups, a first round that does not say its size may be listed only in part
    return [(tie, each.rules) for each in bracket for tie in each.ties]


def _counted_off(ties: list[KnockoutTie], title: Stage, table: Stage, rules: Rules) -> Placed:
    """Puts each tie in the first declared round that has room for it and follows its clubs' earlier ties."""
    room = [sum(draw.ties for draw in draws) for draws in draws_of(title, table.group_names, rules.draw)]
    names = [each.name for each in title.rounds]
    places: dict[KnockoutTie, int] = {}
    for tie in ties:
        earliest = [places.get(earlier, len(room)) + 1 for earlier in tie.before.values()]
        earliest.append(names.index(tie.round) if tie.round in names else 0)  # a source may lack a round
        if free := [place for place in range(max(earliest), len(room)) if room[place]]:
            places[tie] = free[0]
            room[free[0]] -= 1
    return [(tie, title.rounds[place]) for tie, place in places.items()]
