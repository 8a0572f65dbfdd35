"""Works out what a season's format gives its clubs to play for.

A *line* is a boundary in the table that clubs fight over, such as that between staying up and going down.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pitchcast.domain.format import SplitPart, Stage, draws_of, places_wanted
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.rules import Deduction, Points, Rules
from pitchcast.domain.stages import divide, linked_clubs

_UPPER_SHARE = 0.36  # of the table, where promotion and Europe are decided


class Course(NamedTuple):
    """A course says how long a season is, and where the lines of its table lie."""

    length: int  # in matches
    opening: int  # the matches before any split
    lines: tuple[tuple[int, str], ...]  # the places above each, and its kind
    points: Points
    deductions: tuple[Deduction, ...]
    groups: tuple[frozenset[str], ...] = ()  # none for a single table
    parts: tuple[SplitPart, ...] = ()
    after_split: tuple[Match, ...] = ()


def course_of(listed: Sequence[Match], rules: Rules, usual_length: int = 0) -> Course:
    """Works out a season's course from its listed matches, which may be only the first few.

    `rules` may be those of a later season, and are ignored if they are for another number of clubs.
    """
    clubs = clubs_of(listed)
    count, size = len(clubs), len(clubs)
    deductions = tuple(each for each in rules.deductions if listed and each.counts_in(listed[0].season))
    if rules.clubs not in (None, count) and not any(stage.matches for stage in rules.stages):
        rules = Rules(points=rules.points)
    if all(stage.kind == "knockout" for stage in rules.stages):
        length = max(len(listed), usual_length, (rules.meetings or 2) * count * (count - 1) // 2)
        lines = _lines(rules, count, count) | dict.fromkeys((count - 3, count - 2), "bottom")
        return Course(length, length, tuple(sorted(lines.items())), rules.points, deductions)

    stages, groups = divide(rules, "league", listed), []
    table = stages.table or Stage()
    if len(table.group_names) > 1:
        named = (
            [clubs & set(each) for each in table.groups.values()] if isinstance(table.groups, dict) else []
        )
        linked = linked_clubs(match.pairing for match in stages.opening)
        groups = named if sum(map(len, named)) == count else linked
        size = max(map(len, groups), default=count)
    opening = max(len(stages.opening), count * (table.matches or (table.meetings or 2) * (size - 1)) // 2)
    parts = tuple(stages.split.parts(count)) if stages.split else ()
    # To win a part often means a play-off.
    lines = {part.first + 1: "upper" for part in parts} | _lines(rules, size, count)
    return Course(
        length=opening + sum(part.games * part.size for part in parts) // 2,
        opening=opening,
        lines=tuple(sorted(lines.items())),
        points=rules.points,
        deductions=deductions,
        groups=tuple(map(frozenset, groups)),
        parts=parts,
        after_split=tuple(stages.after_split),
    )


def _lines(rules: Rules, size: int, in_all: int) -> dict[int, str]:
    """Returns the kind of each line, by the places above it: the zones' edges, and the usual upper lines."""
    zones = rules.zones_for(size, in_all) if rules.zones and size else ()
    lines = {zone.last: "top" for zone in zones if not zone.bottom}
    lines |= {1: "title", 2: "top", 3: "top", 4: "top"}
    lines |= dict.fromkeys(range(5, round(_UPPER_SHARE * size) + 1), "upper")
    if cut := _places_for_the_title(rules):
        # Each place is a seeding, and to miss the last ends the season, as relegation does.
        lines = dict.fromkeys(range(1, cut), "top") | lines | {cut: "bottom"}
    return lines | {zone.first - 1: "bottom" for zone in zones if zone.bottom}


def _places_for_the_title(rules: Rules) -> int:
    """Counts the clubs of a table or a group that may go on to a knockout for the title."""
    stage = next((stage for stage in rules.stages if stage.decides == "champion"), Stage())
    rounds = draws_of(stage, rules.stages[0].group_names, rules.draw) if stage.from_table else []
    return places_wanted(stage, rounds)
