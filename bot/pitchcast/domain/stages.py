"""Divides a season's format into its stages, each with the matches that the record has assigned to it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pitchcast.domain.format import Stage, draws_of
from pitchcast.domain.match import Match, Phase, clubs_of
from pitchcast.domain.models import Kind
from pitchcast.domain.rounds import SIZE_BY_TITLE
from pitchcast.domain.rules import Rules

QUALIFYING = "Qualifying"  # the stage that a reader gives the rounds which lead up to a competition
MOST_MISSING = 2  # matches of a group, once the next stage has begun
_MOST_OF_A_TABLE = 0.9  # leaves room for matches that are missing or put off


class Stages(NamedTuple):
    """These are a season's stages, with its matches shared out among them."""

    table: Stage | None
    split: Stage | None
    knockouts: tuple[Stage, ...]
    opening: list[Match]  # of the table
    after_split: list[Match]
    later: list[Match]  # the knockouts', and any that fit no stage

    @property
    def table_matches(self) -> list[Match]:
        return self.opening + self.after_split


def declared_stages(rules: Rules, kind: Kind) -> Stages:
    """Returns the stages that the rules declare or imply, with their defaults filled in and no matches."""
    table, split = (
        next((each for each in rules.stages if each.kind == own), None) for own in ("table", "split")
    )
    knockouts = tuple(stage for stage in rules.stages if stage.kind == "knockout")
    if not (table or kind == "league" or split or any(stage.from_table for stage in knockouts)):
        cup = knockouts[0] if knockouts else Stage(rounds=rules.rounds)
        return Stages(None, None, (cup.model_copy(update={"decides": "champion"}),), [], [], [])
    table = table or Stage()
    if not (table.meetings or table.matches or rules.splits):
        table = table.model_copy(update={"meetings": rules.meetings or (2 if rules.stages else None)})
    return Stages(
        table, split and split.model_copy(update={"meetings": split.meetings or 2}), knockouts, [], [], []
    )


def divide(rules: Rules, kind: Kind, matches: Sequence[Match]) -> Stages:
    """Shares out one season's matches, given in playing order, by the phases that the record gave them."""
    stages = declared_stages(rules, kind)._replace(
        opening=[match for match in matches if match.in_table and match.phase is not Phase.SPLIT],
        after_split=[match for match in matches if match.phase is Phase.SPLIT],
        later=[match for match in matches if match.phase in (Phase.KNOCKOUT, Phase.UNPLACED)],
    )
    title = next((stage for stage in stages.knockouts if stage.decides == "champion"), None)
    begins_late = not stages.opening and any(match.round in SIZE_BY_TITLE for match in stages.later)
    if kind == "cup" and stages.table and title and begins_late:
        return stages._replace(table=None, split=None, knockouts=(without_table(title, stages.table),))
    return stages


def without_table(knockout: Stage, table: Stage) -> Stage:
    """Returns a knockout as a cup of its own, for a file that begins after the table. Each round is drawn."""
    rounds = []
    for each, draws in zip(knockout.rounds, draws_of(knockout, table.group_names, "open"), strict=True):
        entrants = sum(seat.kind not in ("winner", "loser") for draw in draws for seat in draw.seats)
        rounds.append(each.model_copy(update={"ties": (), "entrants": entrants, "draw": None, "host": None}))
    return Stage(decides="champion", draw="open", rounds=tuple(rounds))


def early_pairings(rules: Rules) -> int:
    """Counts the pairings of host and visitor that surely fall in a declared table, or 0 if there is none."""
    first = rules.stages[0] if rules.stages else None
    if not (first and rules.clubs) or first.kind == "knockout":
        return 0
    table = first if first.kind == "table" else Stage()
    each = table.matches_each(rules.clubs, min(table.meetings or rules.meetings or 2, 2))
    return int(_MOST_OF_A_TABLE * rules.clubs * each / 2)


def linked_clubs(pairs: Iterable[Iterable[str]]) -> list[set[str]]:
    """Returns the sets of clubs that chains of these pairs join, in the order in which they first play."""
    sets: list[set[str]] = []
    for pair in map(set, pairs):
        first, *others = [clubs for clubs in sets if clubs & pair] or [pair]
        first.update(pair, *others)
        sets = [clubs for clubs in sets if clubs not in others] + [first] * (first is pair)
    return sets


def opening_groups(matches: Sequence[Match]) -> int:
    """Counts the first matches that make two or more groups in which all have met equally often."""
    clubs, end = len(clubs_of(matches)), 0
    met: Counter[frozenset[str]] = Counter()
    for index, match in enumerate(matches, 1):
        met[frozenset(match.pairing)] += 1
        if len(met) >= clubs and index % len(met) == 0 and len(set(met.values())) == 1:
            sizes = [len(group) for group in linked_clubs(met)]
            if len(sizes) == 1:
                break
            if sum(sizes) == clubs and len(met) == sum(size * (size - 1) // 2 for size in sizes):
                end = index
    return end
