"""A plan as picks leave it, so that its proofs show what they settle."""

from dataclasses import replace

from pitchcast.domain.format import RoundRules
from pitchcast.domain.match import Status
from pitchcast.domain.ties import KnockoutTie
from pitchcast.simulate.goals import Pick, Picks
from pitchcast.simulate.knockout.bracket import Knockout
from pitchcast.simulate.knockout.contest import Heat, heats_of
from pitchcast.simulate.plan import Plan
from pitchcast.simulate.table.league import Lap, League

_MARGINS = ((1, 1000), (0, 0), (-1000, -1))  # the host's least and most, by outcome


def settled(plan: Plan, picks: Picks) -> Plan:
    """A pick without a score settles only what every margin would."""
    league = plan.league
    if league:
        shootouts = league.rules.points.shootout  # which leave a picked draw's points open
        exact = {
            key: pick for key, pick in picks.items() if pick.score and not (shootouts and pick.outcome == 1)
        }
        league = with_results(league, exact)
    return replace(plan, league=league, knockouts=[_with_winners(each, picks) for each in plan.knockouts])


def with_results(league: League, picks: Picks) -> League:
    laps = []
    for lap in league.laps:
        matches = [
            match._replace(status=Status.FINISHED, score=pick.shown)
            if (pick := picks.get(match.key))
            else match
            for match in lap.remaining
        ]
        laps.append(Lap.of(lap.decided + matches, league.clubs, lap.deducted))
    return replace(league, laps=tuple(laps))


def _with_winners(knockout: Knockout, picks: Picks) -> Knockout:
    ties = dict(knockout.ties)
    for number, (rules, tie) in knockout.known.items():
        if winner := tie.winner(rules) or _winner(tie, rules, picks):
            ties[number] = replace(tie, after={winner: tie})
    return replace(knockout, ties=ties)


def _winner(tie: KnockoutTie, rules: RoundRules, picks: Picks) -> str | None:
    heats = heats_of(tie, rules)
    level = tie.side_of(tie.better) * rules.better_goes_through
    sides = [_sure_side(heat, picks, level) for heat in heats]
    won = (club for club, side in zip(tie.clubs, (1, -1), strict=True) if 2 * sides.count(side) > len(heats))
    return next(won, None)


def _sure_side(heat: Heat, picks: Picks, level: int) -> int:
    """1 or -1 for the club that must win it, as `level` is for the one that wins if they end level."""
    least = most = heat.lead
    for game in heat.games:
        low, high = sorted(game.side * margin for margin in _margins(picks.get(game.key)))
        least, most = least + low, most + high
    level = heat.picked_if_level(picks) or level
    return int(2 * least + level > 0) - int(2 * most + level < 0)


def _margins(pick: Pick | None) -> tuple[int, int]:
    if pick and pick.score:
        return (pick.score.home - pick.score.away,) * 2
    return _MARGINS[pick.outcome] if pick else (_MARGINS[2][0], _MARGINS[0][1])
