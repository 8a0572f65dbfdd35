"""Gives the matches that belong to no table their ties, legs and rounds.

The rounds of a cup, and of the play-offs for a title, are found by their place in the format, whatever a
source calls them. Other play-offs keep the source's names, since only the final table says which is which.
"""

from pitchcast.domain.bracket import KnockoutTie, bracket_of, linked
from pitchcast.domain.format import MOST_CUP_CLUBS, RoundRules, Stage, draws_of
from pitchcast.domain.match import Match, Phase, Status, clubs_of
from pitchcast.domain.round_names import read_round
from pitchcast.domain.rounds import SIZE_BY_TITLE, THIRD_PLACE
from pitchcast.domain.rules import Rules
from pitchcast.domain.stages import Stages, without_table

_MOST_TIES_A_CLUB = 1.1  # each tie puts one club out, but for a few lucky losers

Placed = list[tuple[KnockoutTie, RoundRules]]


def with_ties(later: list[Match], stages: Stages, rules: Rules) -> list[Match]:
    """Return each of the `later` matches in its place. `stages.opening` has the matches of the tables."""
    title, *others = stages.knockouts or (Stage(),)
    for_title = title.decides == "champion" and not others
    declared = {read_round(each.name).in_bracket: each.name for each in title.rounds}
    numbers: dict[frozenset[str], int] = {}
    matches = {}
    for match in later:
        name, cancelled = read_round(match.round), match.status is Status.CANCELLED
        is_knockout = match.playoff or name.knockout or not (stages.table or stages.opening)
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
    """Find an unnamed match between the losers of the semi-finals, whether or not the final is listed."""

    def beaten(tie: KnockoutTie) -> int:
        return sum(semi.winner_by_scores() not in (club, None) for club, semi in tie.before.items())

    if len(ties) > _MOST_TIES_A_CLUB * len(clubs_of(tie.matches[0] for tie in ties)):
        return None  # this is no knockout
    last = [tie for tie in ties[-2:] if len(tie.before) == 2]
    if len(last) == 2 and set(last[0].before.values()) == set(last[1].before.values()):
        return max(last, key=beaten)
    return next((tie for tie in last if beaten(tie) == 2 and {*tie.before.values()} == {*ties[-3:-1]}), None)


def _placed(ties: list[KnockoutTie], title: Stage, stages: Stages, rules: Rules) -> Placed:
    """Find the round of each tie in the knockout for the title. A tie that fits none is left out."""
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
    """Put each tie in the first declared round that has room for it and follows its clubs' earlier ties."""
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
