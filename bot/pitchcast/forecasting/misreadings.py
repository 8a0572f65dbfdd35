"""Checking a user's league against itself. A season that cannot be one table is refused, not forecast."""

from collections import Counter
from math import comb

from pitchcast.domain.errors import InputError
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Phase, clubs_of
from pitchcast.sources.competitions import losers_are_gone

_NEARLY_AS_MANY = 0.75


def refuse_misreading(inputs: Inputs) -> None:
    rules = inputs.rules
    if inputs.from_provider or inputs.kind != "league" or rules.stages or rules.splits:
        return
    table = [match for match in inputs.season_matches if match.in_table]
    clubs, beyond = len(clubs_of(table)), sum(m.phase is Phase.UNPLACED for m in inputs.season_matches)
    if rules.meetings and beyond > max(clubs, _NEARLY_AS_MANY * len(table)):
        often = min(round(rules.meetings * (1 + beyond / len(table))), 6)
        raise InputError(
            f"{inputs.season} has {len(table) + beyond} matches, but {clubs} clubs play {len(table)} when "
            f"`meetings` is {rules.meetings}. If they meet more often, {_say_meetings(often)}. "
            "If these are two seasons or competitions, tell them apart in a column headed season or league.",
            inputs.name,
        )
    met, pairs, whole = Counter[frozenset[str]](), comb(clubs, 2), 0
    for count, match in enumerate(() if rules.meetings else table, 1):
        met[frozenset(match.pairing)] += 1
        if count % pairs == 0 and len(met) == pairs and len(set(met.values())) == 1:
            whole = count
    if whole and table[whole:] and losers_are_gone(table[whole:]):
        raise InputError(
            f"every pair of clubs has met equally often, and a knockout seems to follow, from "
            f"{' v '.join(table[whole].pairing)}. To keep it out of the table, "
            f"{_say_meetings(whole // pairs)}. If the league goes on, give a higher number.",
            inputs.name,
        )


def _say_meetings(count: int) -> str:
    return f"use --meetings {count} (in a config, `meetings: {count}` under `rules`)"
