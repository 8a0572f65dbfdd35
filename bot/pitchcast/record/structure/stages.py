"""Gives each match its phase and its round: qualifying, the table, the parts of a split, or a knockout.

Most sources name no stages, so matches are counted off in playing order until a declared stage is full.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby
from math import ceil

from pitchcast.domain.competition import Competition
from pitchcast.domain.format import Stage
from pitchcast.domain.match import Match, Phase, Status, clubs_of
from pitchcast.domain.models import Kind
from pitchcast.domain.round_names import read_round
from pitchcast.domain.rounds import cluster_rounds
from pitchcast.domain.rules import Rules
from pitchcast.domain.seasons import editions_of
from pitchcast.domain.stages import MOST_MISSING, QUALIFYING, declared_stages, opening_groups
from pitchcast.record.structure.knockout import with_ties

_ROUNDS_AROUND = timedelta(days=10)


def with_structure(competition: Competition, matches: Sequence[Match]) -> tuple[Match, ...]:
    """Return a competition's matches, given in playing order, with their phases, rounds, ties and legs."""
    placed = {
        match.key: match
        for _, season in groupby(matches, lambda match: match.season)
        for edition, own in editions_of(competition, list(season))
        for match in structured(own, competition.rules.for_season(edition), competition.kind)
    }
    return tuple(placed[match.key] for match in matches)


def structured(matches: Sequence[Match], rules: Rules, kind: Kind) -> list[Match]:
    """Return the matches of one edition, given in playing order, with their places in its format."""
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
    in_ties = with_ties(later, stages._replace(opening=opening + after_split), rules)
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
    """Pick the matches of the opening table. One that its source puts in a knockout is never among them."""
    unmarked = [match for match in matches if not (match.playoff or read_round(match.round).knockout)]
    clubs = max(len(clubs_of(unmarked)), rules.clubs or 0)
    listed = table.groups.values() if isinstance(table.groups, dict) else ()
    opening = _count_off(unmarked, table, max([ceil(clubs / len(table.group_names)), *map(len, listed)]))
    if len(table.group_names) > 1 or not (split or knockouts):
        return opening
    room = (split.meetings or 2) if split else len(matches)
    return _without(opening, _in_place_of_missing(opening, _without(unmarked, opening), room))


def _after_split(later: list[Match], members: set[str], split: Stage) -> list[Match]:
    """Pick the matches of a split's parts. Sources may call them play-offs, but never semi-finals."""
    within = [match for match in later if members >= set(match.pairing) and not read_round(match.round).clubs]
    return _count_off(within, split, max(last - first + 1 for first, last in split.split.values()))


def _group_phase(matches: list[Match]) -> list[Match]:
    """Pick a cup's matches up to the end of any group phase that its rules do not declare."""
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
    """Leave out the knockout rounds that some sources list ahead of a group phase."""
    start = next((index for index, match in enumerate(matches) if read_round(match.round).group_phase), 0)
    before = ((match, read_round(match.round)) for match in matches[:start])
    of_table = [match for match, name in before if name.number or name.matchday or not match.round]
    return of_table + matches[start:]


def _count_off(matches: list[Match], stage: Stage, largest_group: int) -> list[Match]:
    """Pick each club's first matches, or each pair's first meetings, that the stage has room for."""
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
    """Find matches of the next stage that were `counted` into a table of which the sources lack some.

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
