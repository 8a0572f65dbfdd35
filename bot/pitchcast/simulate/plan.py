"""Resolves a competition's format and matches into a Plan, which is all that the simulator reads.

Clubs go by their number in the roster. A club's depth in a knockout is the last round that it is in, from 0,
and the winner's is one more than the final's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pitchcast.domain.format import Stage
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, Status, clubs_of
from pitchcast.domain.outlook import CUP_WIN, QUALIFIES, Assumption, NoOutlook, Verdict, verdicts
from pitchcast.domain.rules import ZONE_OF
from pitchcast.domain.stages import Stages, divide
from pitchcast.simulate.knockout.after_table import after_table
from pitchcast.simulate.knockout.bracket import Knockout, Roster, Span, bracket_so_far, from_bracket, tiers_of
from pitchcast.simulate.table.league import League
from pitchcast.simulate.table.reading import league_of, listed_league

_NO_TIER = 99


class Aim(NamedTuple):
    """A club meets an aim, such as relegation, by ending in some places or at some depths of a knockout."""

    places: Span | None = None  # 0 for first
    knockout: int | None = None
    depths: Span = (0, 0)


@dataclass(frozen=True)
class Plan:
    """A plan is a competition as it stands: its table, its knockouts, and what can be won and lost."""

    stages: Stages
    roster: Roster
    league: League | None
    knockouts: list[Knockout]
    tiers: list[int]  # by club
    seeding: list[int]  # by club, 0 for the top seed; after a table, its places seed
    withdrawn: list[int]  # they keep any seat that their results earn, and give a walkover in it

    @cached_property
    def unlisted(self) -> list[Match]:
        """These are the table's matches to come that no feed has yet."""
        listed = {match.key for match in self.stages.table_matches}
        return [match for match in self.league.remaining if match.key not in listed] if self.league else []

    @cached_property
    def deciding(self) -> dict[str, int]:
        """This maps "champion", "promoted" and "relegated" to the number of any knockout that decides it."""
        return {each.stage.decides: at for at, each in enumerate(self.knockouts) if each.stage.decides}

    @cached_property
    def aims(self) -> dict[str, Aim]:
        """These are all the aims that the Forecast gives a chance of, by the key of a zone or an outcome."""
        if "champion" not in self.deciding:
            return self.outcomes | self.zones
        return self.outcomes | {QUALIFIES: self.reaching(0), CUP_WIN: self.outcomes["champion"]} | self.zones

    @cached_property
    def followed(self) -> dict[str, Aim]:
        """Readers follow these aims: the zones, and those that a knockout bears on, such as promotion."""
        aims = {key: aim for key, aim in self.aims.items() if aim.knockout is not None and key != "champion"}
        if QUALIFIES in aims and self.league:
            cup = self.knockouts[self.deciding["champion"]]
            # Where the places alone say who qualifies, one of the zones may be just those.
            if not cup.stage.from_table or (not cup.best and Aim((0, cup.last_place)) in self.zones.values()):
                del aims[QUALIFIES]
        return aims | self.zones

    @cached_property
    def zones(self) -> dict[str, Aim]:
        return (
            {zone.key: Aim((zone.first - 1, zone.last - 1)) for zone in self.league.zones}
            if self.league
            else {}
        )

    @cached_property
    def outcomes(self) -> dict[str, Aim]:
        """These are the title, promotion and relegation, without any whose play-off cannot be simulated."""
        declared, aims = {stage.decides for stage in self.stages.knockouts}, {}
        if "champion" in self.deciding:
            aims["champion"] = self.reaching(len(self.knockouts[self.deciding["champion"]].rounds))
        elif "champion" not in declared and self.league and len(self.league.groups) == 1:
            aims["champion"] = Aim((0, 0))
        for outcome, key in ZONE_OF.items():
            direct, played_for = self.zones.get(key), f"{key}_playoff" in self.zones
            if outcome in self.deciding and (direct or played_for):
                end = len(self.knockouts[self.deciding[outcome]].rounds)
                depths = (end, end) if outcome == "promoted" else (0, end - 1)
                aims[outcome] = Aim(direct and direct.places, self.deciding[outcome], depths)
            elif direct and not played_for and outcome not in declared:
                aims[outcome] = direct
        return aims

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """These say what the table can settle for a club, with the play-offs counted."""
        play_offs = {
            outcome: (min(places), max(places))
            for outcome, number in self.deciding.items()
            if (places := [seat.number + 1 for seat in self.knockouts[number].spans if seat.kind == "place"])
        }
        crowns = self.outcomes.get("champion") == Aim((0, 0))
        return list(verdicts(self.league.zones, crowns, play_offs)) if self.league else []

    def reaching(self, depth: int) -> Aim:
        """Returns the aim of reaching this depth, or a later one, in the knockout for the title."""
        cup = self.deciding["champion"]
        return Aim(None, cup, (depth, len(self.knockouts[cup].rounds)))


def plan_of(inputs: Inputs, order: Sequence[str] = ()) -> Plan:
    """Returns the Plan, or raises NoOutlook. Clubs are numbered in `order`, so names affect no luck."""
    if inputs.late_start:
        raise NoOutlook("There is no season forecast until the season's earlier results are known.")
    stages = divide(inputs.rules, inputs.kind, inputs.season_matches)
    rank = {club: place for place, club in enumerate(order)}
    members = clubs_of(stages.opening or stages.later)
    roster = Roster(sorted(members, key=lambda club: (rank.get(club, len(rank)), club)))
    later = [match for match in stages.later if match.status is not Status.CANCELLED]
    league, knockouts = None, list[Knockout]()
    if stages.table:
        league = league_of(inputs, stages, list(roster.clubs))
        league, knockouts, later = after_table(inputs, stages, league, roster, later)
        if later and not knockouts and Assumption.GROUP_LETTERS in league.assumed:
            stages = stages._replace(knockouts=(Stage(decides="champion"),))
    bracket = inputs.rules.bracket
    for stage in stages.knockouts:
        if not stage.from_table and (later or not league):
            rounds = bracket_so_far(later, [] if league else stages.opening, stage.rounds, inputs)
            entrants = [club for each in rounds for club in each.entrants]
            lines = [club for club in dict.fromkeys([*bracket, *entrants]) if club in set(entrants)]
            league = league or (listed_league(inputs, stages, roster.clubs) if stages.opening else None)
            knockouts.append(from_bracket(stage, rounds, inputs.rules.draw, lines, roster))
            later = []
    divisions = tiers_of(inputs)
    tiers = [divisions.get(club, _NO_TIER) for club in roster.clubs]
    seeding = [
        bracket.index(club) if club in bracket else len(bracket) + tier
        for club, tier in zip(roster.clubs, tiers, strict=True)
    ]
    withdrawn = [number for number, club in enumerate(roster.clubs) if club in inputs.forfeits]
    return Plan(stages, roster, league, knockouts, tiers, seeding, withdrawn)
