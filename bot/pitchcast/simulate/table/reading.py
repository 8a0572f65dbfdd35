"""Resolves a season's matches into a League: its groups, the matches that it has left, and its split."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain

import numpy as np

from pitchcast.domain.format import MOST_GROUPS, Stage
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.outlook import Assumption, Misfit, NoOutlook
from pitchcast.domain.stages import MOST_MISSING, Stages, linked_clubs
from pitchcast.models.tally import sides
from pitchcast.simulate.prover.claims import Prover
from pitchcast.simulate.table.league import League, LeaguePhase, Split, points_deducted
from pitchcast.simulate.table.ranking import Places
from pitchcast.simulate.table.schedule import checked_meetings, filled_up, has_undeclared_groups, unlisted


def _as_listed(
    inputs: Inputs, matches: Sequence[Match], groups: dict[str, set[str]], clubs: list[str]
) -> League:
    members = {name: np.flatnonzero([club in group for club in clubs]) for name, group in groups.items()}
    phase = LeaguePhase.of(matches, clubs, points_deducted(inputs.rules.deductions, clubs))
    return League(inputs.rules, clubs, members, (phase,))


def listed_league(inputs: Inputs, stages: Stages, clubs: Sequence[str]) -> League:
    """Returns a league with only the listed matches left. In an unknown format, all results count."""
    listed = stages.opening
    if stages.table:
        listed = listed + [
            match for match in stages.after_split + stages.later if not (match.playoff or stages.knockouts)
        ]
    linked = len(linked_clubs(match.pairing for match in listed))
    declared = None if has_undeclared_groups(inputs, stages) else stages.table
    table = declared or Stage(groups=linked if linked <= MOST_GROUPS else 1)
    try:
        groups = groups_of(table, listed)[0]
    except NoOutlook:
        groups = {"": clubs_of(listed)}
    return _as_listed(inputs, listed, groups, list(clubs))


def league_of(inputs: Inputs, stages: Stages, clubs: list[str]) -> League:
    """Returns the league with every match that its format calls for, listed or not.

    It raises NoOutlook where the format is not known, or the matches do not fit it.
    """
    meetings = checked_meetings(inputs, stages)
    table, listed = stages.table, stages.opening
    assert table
    groups, named = groups_of(table, listed)
    assumed = set() if named else {Assumption.GROUP_LETTERS}
    members = [[club for club in clubs if club in group] for group in groups.values()]
    listed, wanted = _with_forfeits(inputs, listed, [unlisted(group, meetings, listed) for group in members])
    if table.matches:
        chosen = filled_up(clubs, table.matches, listed, list(chain(*wanted)))
        members, wanted = [clubs], [[match for match in chosen if not match.forfeited(inputs.forfeits)]]
    ahead, missing = _still_to_come(
        members, wanted, stages.after_split + stages.later, declared=bool(table.meetings or table.matches)
    )
    if ahead and table.matches:
        if not meetings:
            raise NoOutlook("There is no season forecast until all the fixtures of the table are known.")
        assumed.add(Assumption.OPPONENTS)
    ahead = [match._replace(neutral=True) for match in ahead] if table.neutral else ahead
    league = replace(_as_listed(inputs, listed + ahead, groups, clubs), assumed=frozenset(assumed | missing))
    return _with_split(league, inputs, stages) if stages.split else league


def _with_forfeits(
    inputs: Inputs, listed: list[Match], wanted: list[list[Match]]
) -> tuple[list[Match], list[list[Match]]]:
    """Moves a withdrawn club's unlisted matches from each group's `wanted` to the listed, as awarded."""
    awarded = filter(None, (match.forfeited(inputs.forfeits) for match in chain(*wanted)))
    return [*listed, *awarded], [[m for m in each if not m.forfeited(inputs.forfeits)] for each in wanted]


def _still_to_come(
    groups: Iterable[Sequence[str]], wanted: Iterable[list[Match]], later: Sequence[Match], *, declared: bool
) -> tuple[list[Match], set[Assumption]]:
    """Returns the wanted matches that will be played, and whether any is assumed to be missing.

    A group is over once one of its clubs has played in a later stage, whatever the feeds lack of it.
    """
    moved_on = clubs_of(match for match in later if match.decided)
    ahead, missing = [], set()
    for group, matches in zip(groups, wanted, strict=True):
        if moved_on.isdisjoint(group):
            ahead += matches
        elif declared and len(matches) > MOST_MISSING:
            extra = next(
                match for match in later if match.decided and not set(group).isdisjoint(match.pairing)
            )
            raise Misfit(
                f"{extra.home} v {extra.away} was played while the table lacks {len(matches)} matches"
            )
        elif declared and matches:
            missing.add(Assumption.MISSING_MATCH)
    return ahead, missing


def _with_split(league: League, inputs: Inputs, stages: Stages) -> League:
    assert stages.split
    clubs, listed = league.clubs, stages.after_split
    # The rules have fewer clubs than the split has places only after a withdrawal.
    if max(last for _, last in stages.split.split.values()) > len(clubs) != inputs.rules.clubs:
        raise Misfit(f"the split has more places than their {len(clubs)} clubs")
    forfeits = {at: inputs.forfeits[club] for at, club in enumerate(clubs) if club in inputs.forfeits}
    split = Split(stages.split, stages.split.parts(len(clubs)), forfeits)
    began = min((match.day for match in listed if match.day), default=date.max)
    since = points_deducted((each for each in inputs.rules.deductions if each.date >= began), clubs)
    opening = replace(league.phases[0], deducted=league.phases[0].deducted - since)
    part_start = _parts(replace(league, phases=(opening,), split=split), listed)
    if part_start is None:
        if any(match.decided for match in listed):
            raise NoOutlook(
                "There is no season forecast until it is known which clubs are in each part of the split."
            )
        assumed = {Assumption.SPLIT, Assumption.HALVED} if split.stage.halved else {Assumption.SPLIT}
        return replace(league, split=split, assumed=league.assumed | assumed)
    members = [
        [club for club, at in zip(clubs, part_start, strict=True) if at == part.first] for part in split.parts
    ]
    wanted = [
        unlisted(group, part.meetings, listed, stages.opening)
        for group, part in zip(members, split.parts, strict=True)
    ]
    listed, wanted = _with_forfeits(inputs, listed, wanted)
    ahead, missing = _still_to_come(members, wanted, stages.later, declared=True)
    phases = (opening, LeaguePhase.of(listed + ahead, clubs, since))
    return replace(
        league, phases=phases, split=split, part_start=part_start, assumed=league.assumed | missing
    )


def _parts(league: League, listed: Sequence[Match]) -> Places | None:
    """Returns the first place of each club's part of the split, or None while that is open.

    Where the table leaves a club's part open, its `listed` opponents after the split tell.
    """
    assert league.split
    if league.remaining and not listed:
        return None
    prover, part_start = Prover(league), league.split.part_start
    options = [set(part_start[prover.places(club)].tolist()) for club in range(len(league.clubs))]
    playing = {part.first for part in league.split.parts if part.meetings}
    for host, visitor in 2 * list(zip(*sides(listed, league.clubs)[:2], strict=True)):
        options[host] = options[visitor] = options[host] & options[visitor] & playing
        if not options[host]:
            raise Misfit(
                f"by the table, {league.clubs[host]} and {league.clubs[visitor]} do not meet after the split"
            )
    for part in league.split.parts:
        if options.count({part.first}) == part.size:
            options = [each - {part.first} or each for each in options]
    found = np.array([[min(each)] for each in options], np.uint8)
    return found if max(map(len, options)) == 1 and sorted(found[:, 0]) == list(part_start) else None


def groups_of(table: Stage, matches: Sequence[Match]) -> tuple[dict[str, set[str]], bool]:
    """Returns the clubs of each group by its name, and whether the names are more than a guess.

    The stage's own lists come first, then what the feed says, then who plays whom.
    """
    names, clubs = table.group_names, clubs_of(matches)
    if len(names) == 1:
        return {names[0]: clubs}, True
    listed = table.groups if isinstance(table.groups, dict) else {}
    if not listed and len(given := {*map(_group_in, matches)} - {""}) == len(names):
        names = sorted(given)
    declared = {name: clubs & set(members) for name, members in listed.items()}
    stated = {name: clubs_of(match for match in matches if _group_in(match) == name) for name in names}
    for groups in (declared, stated):
        if all(groups.values()) and sorted(chain(*groups.values())) == sorted(clubs):
            return groups, True

    # Conferences play each other too, but less often than they play among themselves.
    met = Counter(frozenset(match.pairing) for match in matches)
    found = linked_clubs(
        pair for pair, count in met.items() if not table.matches or count >= (table.meetings or 2)
    )
    if len(found) != len(names) or set().union(*found) != clubs:
        strangers = sorted(clubs.difference(*declared.values()))
        if 0 < 2 * len(strangers) < len(clubs):
            raise Misfit(f"{strangers[0]} is in none of its groups")
        if len(found) < len(names) and not table.matches:
            raise Misfit(f"they make {len(found)} groups, not {len(names)}")
        raise NoOutlook("There is no season forecast until the groups are known.")
    known = {
        name: group
        for name in names
        for group in found
        if 2 * len(group & (declared.get(name, set()) | stated[name])) > len(group)
    }
    unnamed = (group for group in found if group not in known.values())
    return {name: known.get(name) or next(unnamed) for name in names}, len(known) >= len(names) - 1


def _group_in(match: Match) -> str:
    return match.group.removeprefix("Group ")
