"""Who is in which group or conference."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from pitchcast.domain.format import Stage
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.stages import linked_clubs
from pitchcast.simulate.certainty import Misfit, NoOutlook


def groups_of(table: Stage, matches: Sequence[Match]) -> tuple[dict[str, set[str]], bool]:
    """By name, in the stage's order, and whether the names are more than a guess.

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
