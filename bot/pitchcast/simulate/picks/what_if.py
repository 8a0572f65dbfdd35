"""Forecasts the season and the cup with some results picked, and proves what the picks settle."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pitchcast.domain.bracket import KnockoutTie
from pitchcast.domain.format import RoundRules
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Status
from pitchcast.models.posterior import Posterior
from pitchcast.simulate.endings import simulate
from pitchcast.simulate.goals import Pick, Picks
from pitchcast.simulate.knockout.bracket import Knockout
from pitchcast.simulate.knockout.play import Aggregate, aggregates_of
from pitchcast.simulate.known import as_known
from pitchcast.simulate.outlook.cup import cup_rows, median_strengths
from pitchcast.simulate.outlook.season import season_rows
from pitchcast.simulate.outlook.whole import CUPS, SEASONS, Outlook
from pitchcast.simulate.plan import Plan, plan_of
from pitchcast.simulate.table.league import League, LeaguePhase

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
