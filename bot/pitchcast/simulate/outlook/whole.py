"""Makes all that a Forecast says beyond single matches, under any format, from one simulation."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np

from pitchcast.domain import outlook as parts
from pitchcast.domain.bracket import KnockoutTie
from pitchcast.domain.format import RoundRules
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, Status, clubs_of
from pitchcast.domain.outlook import (
    Assumption,
    Decider,
    Misfit,
    NoOutlook,
    PlayOff,
    Stakes,
    Standing,
    unproved,
)
from pitchcast.domain.rules import Zone
from pitchcast.domain.stages import divide
from pitchcast.models.posterior import Posterior
from pitchcast.simulate.endings import Endings, simulate
from pitchcast.simulate.goals import Pick, Picks
from pitchcast.simulate.hindsight import as_known
from pitchcast.simulate.knockout.bracket import Knockout
from pitchcast.simulate.knockout.play import Aggregate, aggregates_of
from pitchcast.simulate.outlook.cup import cup_rounds, cup_rows, disagreements, median_strengths
from pitchcast.simulate.outlook.movement import movements
from pitchcast.simulate.outlook.playable import playable
from pitchcast.simulate.outlook.season import outcome_zones, season_rows, standings
from pitchcast.simulate.outlook.stakes import deciders, match_stakes, points_needed
from pitchcast.simulate.plan import Plan, plan_of
from pitchcast.simulate.table.league import League, LeaguePhase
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


_MARGINS = ((1, 1000), (0, 0), (-1000, -1))  # the host's least and most, by outcome


def what_if(inputs: Inputs, posterior: Posterior, picks: Picks, order: Sequence[str]) -> Outlook:
    """Returns an Outlook with only `season` and `cup`, or raises NoOutlook. Level clubs keep `order`."""
    plan = plan_of(as_known(inputs), posterior.clubs)
    (rng,) = np.random.default_rng(inputs.seed).spawn(1)  # the Forecast's own luck
    endings = simulate(plan, posterior, SEASONS if plan.league else CUPS, rng, picks)
    endings, outlook = replace(endings, plan=settled(plan, picks)), Outlook()
    if plan.league:
        ahead = -np.array([order.index(club) for club in plan.league.clubs], float)
        outlook = Outlook(season=season_rows(with_results(plan.league, picks), endings, posterior, (), ahead))
    if "champion" in plan.deciding:
        outlook = replace(outlook, cup=tuple(cup_rows(endings, median_strengths(posterior))))
    return outlook


def settled(plan: Plan, picks: Picks) -> Plan:
    """Returns the plan with exact scores as results, and with a winner in each tie that the picks settle."""
    league = plan.league
    if league:
        shootouts = league.rules.points.shootout  # which leave a picked draw's points open
        exact = {
            key: pick for key, pick in picks.items() if pick.score and not (shootouts and pick.outcome == 1)
        }
        league = with_results(league, exact)
    return replace(plan, league=league, knockouts=[_with_winners(each, picks) for each in plan.knockouts])


def with_results(league: League, picks: Picks) -> League:
    """Returns the league with the picks as results. A pick without a score counts as 1-0, 1-1 or 0-1."""
    phases = []
    for phase in league.phases:
        matches = [
            match._replace(status=Status.FINISHED, score=pick.shown)
            if (pick := picks.get(match.key))
            else match
            for match in phase.remaining
        ]
        phases.append(LeaguePhase.of(phase.decided + matches, league.clubs, phase.deducted))
    return replace(league, phases=tuple(phases))


def _with_winners(knockout: Knockout, picks: Picks) -> Knockout:
    ties = dict(knockout.ties)
    for number, (rules, tie) in knockout.known.items():
        if winner := tie.winner(rules) or _winner(tie, rules, picks):
            ties[number] = replace(tie, after={winner: tie})
    return replace(knockout, ties=ties)


def _winner(tie: KnockoutTie, rules: RoundRules, picks: Picks) -> str | None:
    aggregates = aggregates_of(tie, rules)
    level = tie.side_of(tie.better) * rules.better_goes_through
    sides = [_sure_side(aggregate, picks, level) for aggregate in aggregates]
    won = (
        club for club, side in zip(tie.clubs, (1, -1), strict=True) if 2 * sides.count(side) > len(aggregates)
    )
    return next(won, None)


def _sure_side(aggregate: Aggregate, picks: Picks, level: int) -> int:
    """Returns 1 if the first club must win, -1 if the other must, or else 0.

    `level` is the same answer for an aggregate that ends level, as when the better seed goes through.
    """
    least = most = aggregate.lead
    for game in aggregate.games:
        low, high = sorted(game.side * margin for margin in _margins(picks.get(game.key)))
        least, most = least + low, most + high
    level = aggregate.picked_if_level(picks) or level
    return int(2 * least + level > 0) - int(2 * most + level < 0)


def _margins(pick: Pick | None) -> tuple[int, int]:
    if pick and pick.score:
        return (pick.score.home - pick.score.away,) * 2
    return _MARGINS[pick.outcome] if pick else (_MARGINS[2][0], _MARGINS[0][1])
