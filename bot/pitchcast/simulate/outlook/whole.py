"""Makes all that a Forecast says beyond single matches, under any format, from one simulation."""

from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np

from pitchcast.domain import outlook as parts
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.outlook import Assumption, Decider, PlayOff, Stakes, Standing
from pitchcast.domain.rules import Zone
from pitchcast.domain.stages import divide
from pitchcast.models.posterior import Posterior
from pitchcast.simulate.certainty import Misfit, NoOutlook, unproved
from pitchcast.simulate.endings import Endings, simulate
from pitchcast.simulate.known import as_known
from pitchcast.simulate.outlook.cup import cup_rounds, cup_rows, disagreements, median_strengths
from pitchcast.simulate.outlook.deciders import deciders
from pitchcast.simulate.outlook.movement import movements
from pitchcast.simulate.outlook.season import outcome_zones, season_rows, standings
from pitchcast.simulate.outlook.stakes import match_stakes, points_needed
from pitchcast.simulate.picks.playable import playable
from pitchcast.simulate.plan import Plan, plan_of
from pitchcast.simulate.table.reading import listed_league

SEASONS, CUPS = 100_000, 52_000  # multiples of SCENARIOS


@dataclass(frozen=True)
class Ahead:
    """This holds what the format and the simulation say of the matches to come, mostly by match key."""

    unlisted: tuple[Match, ...] = ()  # that no feed has yet
    ties: dict[str, Match] = field(default_factory=dict)  # with their rounds' names and neutral grounds
    stakes: dict[str, Stakes] = field(default_factory=dict)
    advances: dict[str, float] = field(default_factory=dict)  # that the host goes through
    guests: dict[str, int] = field(default_factory=dict)  # by name: -1 from the division below, 1 from above


@dataclass(frozen=True)
class Outlook:
    """These are a Forecast's fields that come from the simulation. `ahead` has what its fixtures need."""

    season: tuple[parts.SeasonRow, ...] = ()
    standings: tuple[Standing, ...] = ()
    zones: tuple[Zone, ...] = ()
    outcome_zones: tuple[Zone, ...] = ()
    points_needed: tuple[parts.PointsNeeded, ...] = ()
    deciders: tuple[Decider, ...] = ()
    moved_since: date | None = None
    playable: str | None = None
    cup: tuple[parts.CupRow, ...] = ()
    cup_rounds: tuple[parts.CupRound, ...] = ()
    disagreements: tuple[parts.Disagreement, ...] = ()
    play_offs: tuple[PlayOff, ...] = ()
    simulations: int = 0
    assumptions: tuple[str, ...] = ()
    no_outlook_reason: str | None = None
    misfit: bool = False
    ahead: Ahead = field(default_factory=Ahead)


def outlook_of(inputs: Inputs, posterior: Posterior, rng: np.random.Generator) -> Outlook:
    """Simulates the competition and sums it up. If it cannot be simulated, the Outlook says why."""
    inputs = as_known(inputs)
    try:
        plan = plan_of(inputs, posterior.clubs)
    except NoOutlook as reason:
        return Outlook(
            standings=table_so_far(inputs), no_outlook_reason=str(reason), misfit=isinstance(reason, Misfit)
        )
    league = plan.league
    endings = simulate(plan, posterior, SEASONS if league else CUPS, rng)
    outlook = Outlook(
        play_offs=tuple(
            PlayOff(name=each.stage.name, decides=each.stage.decides, rounds=cup_rounds(endings, number))
            for number, each in enumerate(plan.knockouts)
            if each.stage.decides != "champion"
        ),
        simulations=endings.seasons,
        assumptions=_assumptions(plan, posterior),
        ahead=_ahead(endings),
        playable=playable(plan, posterior, np.random.default_rng(inputs.seed)),
    )
    if league:
        moved = movements(inputs, endings, posterior, rng)
        outlook = replace(
            outlook,
            season=season_rows(league, endings, posterior, moved, endings.points.mean(axis=1)),
            zones=league.zones,
            outcome_zones=outcome_zones(plan),
            points_needed=() if league.is_over else points_needed(league, endings),
            deciders=deciders(endings.proofs),
            moved_since=inputs.baseline.since if inputs.baseline and any(moved) else None,
        )
    if "champion" in plan.deciding:
        strength = median_strengths(posterior)
        rows, rounds = cup_rows(endings, strength), cup_rounds(endings, plan.deciding["champion"])
        outlook = replace(
            outlook, cup=tuple(rows), cup_rounds=rounds, disagreements=disagreements(rows, rounds, strength)
        )
    return outlook


def table_so_far(inputs: Inputs) -> tuple[Standing, ...]:
    """Returns the table of a competition that has no season forecast. It is empty before the first result."""
    stages = divide(inputs.rules, inputs.kind, inputs.season_matches)
    if inputs.late_start or not any(match.decided for match in stages.opening):
        return ()
    return tuple(standings(listed_league(inputs, stages, sorted(clubs_of(stages.opening)))).values())


def _ahead(endings: Endings) -> Ahead:
    plan, league = endings.plan, endings.plan.league
    # A pairing whose opponents or whose ground had to be made up is no fixture.
    certain = plan.unlisted if league and Assumption.OPPONENTS not in league.assumed else []
    on_neutral_ground = bool(plan.stages.table and plan.stages.table.neutral)
    return Ahead(
        unlisted=tuple(m for m in certain if on_neutral_ground or not m.neutral),
        ties={
            match.key: match._replace(round=rules.name if knockout.stage.name else match.round or rules.name)
            for knockout in plan.knockouts
            for rules, tie in knockout.known.values()
            for match in tie.pending
        },
        stakes=match_stakes(league, endings) if league else {},
        advances={
            match.key: unproved(chance if match.home == tie.home else 1 - chance)
            for tie, chance in endings.advances.items()
            for match in tie.pending
        },
        guests={
            club: division
            for club, division in zip(plan.roster.clubs, plan.roster.division, strict=True)
            if club and division
        },
    )


def _assumptions(plan: Plan, posterior: Posterior) -> tuple[str, ...]:
    assumed = set(plan.league.assumed if plan.league else ())
    rated = {*posterior.clubs, *posterior.guests}
    for knockout in plan.knockouts:
        for seat, (least, most) in knockout.spans.items():
            division = plan.roster.division[seat.number] if seat.kind == "club" else 0
            if division and least < most and plan.roster.clubs[seat.number] not in rated:
                assumed.add(Assumption.GUEST_FROM_ABOVE if division > 0 else Assumption.GUEST_FROM_BELOW)
    return tuple(each.value for each in Assumption if each in assumed)
