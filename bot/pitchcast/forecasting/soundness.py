"""Keeps a Forecast sound: only a proof gives 0 or 1, and sums or seasons that cannot be are refused."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import comb
from typing import TypeVar

import numpy as np

from pitchcast.domain.errors import GateRefused, InputError
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Phase, clubs_of
from pitchcast.domain.outlook import SeasonRow, unproved
from pitchcast.models.posterior import Floats
from pitchcast.sources.competitions import losers_are_gone

_Key = TypeVar("_Key")
_TOLERANCE = 1e-5
_CHANCE_DIGITS = 6
_SMALLEST_CHANCE = 10.0**-_CHANCE_DIGITS
_NEARLY_AS_MANY = 0.75


def rounded(values: Floats) -> Floats:
    return np.round(values, 4)


def rounded_chance(chances: Floats) -> Floats:
    return np.asarray(np.clip(chances, _SMALLEST_CHANCE, 1 - _SMALLEST_CHANCE).round(_CHANCE_DIGITS))


def rounded_shares(rows: Floats) -> Floats:
    """Each row keeps its sum: its largest share takes up what rounding adds or loses."""
    shares = rounded_chance(rows)
    shares[np.arange(len(rows)), rows.argmax(axis=1)] += rows.sum(axis=1) - shares.sum(axis=1)
    return np.round(shares, _CHANCE_DIGITS)


def without_false_proofs(forecast: Forecast) -> Forecast:
    """Keeps chances off 0 and 1 where the table proves nothing, so that none is told as settled."""
    if forecast.may_settle:
        return forecast
    rows = tuple(_unproved(row, in_a_cup=bool(forecast.cup)) for row in forecast.season)
    return forecast.model_copy(update={"season": rows, "deciders": ()})


def _unproved(row: SeasonRow, in_a_cup: bool) -> SeasonRow:
    def each(chances: Mapping[_Key, float]) -> dict[_Key, float]:
        return {key: unproved(chance) for key, chance in chances.items()}

    return row.model_copy(
        update={
            "zones": each(row.zones),
            "rank_probabilities": tuple(map(unproved, row.rank_probabilities)),
            "outcomes": row.outcomes if in_a_cup else each(row.outcomes),  # its own results prove a knockout
        }
    )


def check_chances(forecast: Forecast) -> None:
    """Refuses a Forecast unless each chance is within [0, 1], and those that cover every case sum to one."""
    for what, chances, exhaustive in _groups(forecast):
        if not all(0 <= chance <= 1 for chance in chances):
            stray = next(chance for chance in chances if not 0 <= chance <= 1)
            fault = f"include {stray:.6g} (each must lie between 0 and 1)"
        elif exhaustive and not abs(sum(chances) - 1) <= _TOLERANCE:
            fault = f"sum to {sum(chances):.6g} (must be 1)"
        else:
            continue
        raise GateRefused(f"the gate refused the forecast: the chances of {what} {fault}.", forecast.name)


def _groups(forecast: Forecast) -> Iterator[tuple[str, Sequence[float], bool]]:
    for fixture in forecast.fixtures:
        match = f"{fixture.home} v {fixture.away}"
        yield match, fixture.chances, True
        yield f"the scores of {match}", [chance for row in fixture.scores for chance in row], True
        yield match, (fixture.p_over_2_5, fixture.p_both_score, fixture.p_home_advances or 0), False
    table = forecast.head_to_head
    for host, wins, draws in zip(table.clubs, table.p_home, table.p_draw, strict=True):
        yield f"{host} at home", (*wins, *draws, *map(sum, zip(wins, draws, strict=True))), False
    for team in forecast.teams:
        yield f"{team.name} against a typical club", team.against_typical.chances, True
    for row in forecast.season:
        yield f"{row.team}'s final place", row.rank_probabilities, True
        yield f"{row.team}'s zones", list(row.chances.values()), False
    for club in forecast.cup:
        yield f"{club.team}'s rounds", list(club.reach.values()), False
    if forecast.cup:
        unnamed = (each.unnamed_win for each in forecast.cup_rounds)
        yield "winning the cup", [*(club.win for club in forecast.cup), *unnamed], True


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
