"""Writes a competition as JSON for the browser's simulator, in `templates/site/js/what-if`.

All that can be worked out beforehand is, so that the browser has only to play and to rank. Clubs, matches and
seats (the sides of knockout ties) go by number.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from pitchcast.domain.bracket import KnockoutTie
from pitchcast.domain.format import Draw, RoundRules, Seat
from pitchcast.domain.outlook import CUP_WIN
from pitchcast.models.posterior import Floats, Posterior
from pitchcast.simulate.knockout.after_table import slots_of
from pitchcast.simulate.knockout.bracket import Knockout
from pitchcast.simulate.knockout.play import Game, aggregates_of
from pitchcast.simulate.plan import Plan
from pitchcast.simulate.prover.proofs import Proofs
from pitchcast.simulate.scenarios import NODES, WEIGHTS, effects_of, mean_shift, open_matches, scenarios_of
from pitchcast.simulate.table.league import League
from pitchcast.simulate.table.ranking import tie_break_steps

Json = dict[str, Any]

_MOST_CLUBS = 160  # still to play: the data and the time grow with its square
_UNIT = 0.0005
_RADII = 20  # a divisor of SCENARIOS


def playable(plan: Plan, posterior: Posterior, rng: np.random.Generator) -> str | None:
    """Returns the JSON, or None when no match can be picked or too many clubs are left."""
    league, clubs, matches, playing = plan.league, plan.roster.clubs, open_matches(plan), _playing(plan)
    if not matches or len(playing) > _MOST_CLUBS:
        return None
    phases = {
        match.key: at for at, phase in enumerate(league.phases if league else ()) for match in phase.remaining
    }
    numbers = {match.key: number for number, (match, _) in enumerate(matches)}
    aims = dict(plan.aims)
    if "champion" in plan.deciding:
        rounds = plan.knockouts[plan.deciding["champion"]].rounds
        aims |= {f"reach {each.rules.name}": plan.reaching(depth) for depth, each in enumerate(rounds)}
        aims[CUP_WIN] = plan.reaching(len(rounds))
    game = {
        "verdicts": [verdict.model_dump() for verdict in plan.verdicts],
        "clubs": clubs,
        "tiers": plan.tiers,
        "seeding": plan.seeding,
        "withdrawn": plan.withdrawn,
        "matches": [
            {"key": m.key, "host": clubs.index(m.home), "visitor": clubs.index(m.away), "neutral": m.neutral}
            | {"week": week, "phase": phases.get(m.key)}
            | ({"shift": mean_shift(posterior, m)} if m.key in posterior.shifts else {})
            for m, week in matches
        ],
        "strengths": _strengths(scenarios_of(posterior, clubs, plan.roster.division, rng), playing),
        "league": league and _league(league),
        "knockouts": [_knockout(each, len(clubs), numbers) for each in plan.knockouts],
        "aims": {key: aim._asdict() for key, aim in aims.items()},
    }
    return json.dumps(game, separators=(",", ":"), default=lambda array: array.tolist())


def _playing(plan: Plan) -> list[int]:
    """Returns the clubs whose strength still matters."""
    if plan.league and not plan.league.is_over:
        return list(range(len(plan.roster.clubs)))
    proofs = Proofs(plan)
    return [
        club
        for club in range(len(plan.roster.clubs))
        if any(len(set(proofs.span(club, number))) > 1 for number in range(len(plan.knockouts)))
    ]


def _strengths(scenarios: Posterior, playing: list[int]) -> Json:
    """Sums up the draws as an elliptical distribution: a mean, a Cholesky factor and a set of radii.

    `rows` gives each effect's row in the mean and the factor, whose entries are multiples of `unit`.
    """
    effects, clubs, drift = effects_of(scenarios), len(scenarios.clubs), scenarios.drift
    wanted = np.array([*(kind * clubs + club for kind in range(3) for club in playing), 3 * clubs])
    # Effects that clubs share, such as one home edge, are given once.
    _, distinct, places = np.unique(effects[wanted, :8], axis=0, return_index=True, return_inverse=True)
    rows, effects = np.zeros(len(effects), int), effects[wanted[distinct]]
    rows[wanted] = places.ravel()
    factor = np.linalg.cholesky(np.atleast_2d(np.cov(effects)) + 1e-9 * np.eye(len(effects)))
    # While little is known, the clubs are close in some draws and far apart in others, as in no normal.
    squares = 1e-9 + np.square(np.linalg.solve(factor, effects - effects.mean(axis=1)[:, None])).sum(axis=0)
    radii = np.sqrt(np.sort(squares).reshape(_RADII, -1).mean(axis=1) / squares.mean() * len(effects))
    return {
        "radii": radii.round(2),
        "unit": _UNIT,
        "rows": rows,
        "mean": _whole(effects.mean(axis=1)),
        "factor": [row[: at + 1] for at, row in enumerate(_whole(factor))],
        "course": _whole(drift.course.reshape(len(drift.course), -1)),
        "easing": _whole(drift.easing.reshape(len(drift.easing), -1)),
        "variance": drift.variance.round(7),
        "rho": scenarios.rho,
        "nodes": NODES,
        "weights": WEIGHTS,
    }


def _whole(values: Floats) -> np.typing.NDArray[np.int64]:
    return np.rint(values / _UNIT).astype(np.int64)


def _league(league: League) -> Json:
    rules, split, clubs = league.rules, league.split, len(league.clubs)
    implied = [round(2 * league.implied[club]) if club in league.implied else None for club in range(clubs)]
    return {
        "clubs": clubs,
        "groups": list(league.groups.values()),
        "win": rules.points.win,
        "draw": rules.points.draw,
        "shootout": rules.points.shootout,
        "perGame": rules.points.per_game,
        "tieBreaks": tie_break_steps(rules.tie_breaks, rules.regroup),
        "merit": league.table.merit_steps,
        "playOffs": rules.play_offs,
        "implied": implied if league.implied else None,
        "vague": league.vague,
        "phases": [
            {"results": phase.results.rows(), "deducted": phase.deducted[:, 0]} for phase in league.phases
        ],
        "floor": None if league.part_start is None else league.part_start[:, 0],
        "split": split
        and {
            "floor": split.part_start,
            "parts": [
                part._asdict() | {"mostMadeUp": split.most_made_up(part, rules.points.win)}
                for part in split.parts
            ],
            "fixtures": split.fixtures,
            "weeks": split.weeks,
            "halved": split.halves(np.arange(clubs)),
            "roundsUp": split.stage.rounding == "up",
            "tieBreaks": tie_break_steps(split.stage.tie_breaks or rules.tie_breaks, rules.regroup),
        },
    }


def _knockout(knockout: Knockout, clubs: int, matches: Mapping[str, int]) -> Json:
    seats = {Seat("club", club): club for club in range(clubs)}

    def numbered(seat: Seat) -> int:
        return seats.setdefault(seat, len(seats))

    best = knockout.stage.best
    return {
        "rounds": [
            {
                "draws": [
                    _draw(draw, first, numbered) | _tie(knockout.ties.get(first), each.rules, matches)
                    for first, draw in each.draws.items()
                ],
                "aggregates": _aggregates(None, each.rules, matches),
                "legs": each.rules.legs,
                "extraTime": each.rules.extra_time,
                "betterGoesThrough": each.rules.better_goes_through,
                "host": each.rules.host_in(knockout.stage),
                "hostsFromTier": each.rules.hosts_from_tier,
            }
            for each in knockout.rounds
        ],
        "places": [(at, seat.number, seat.group) for seat, at in seats.items() if seat.kind == "place"],
        "best": {
            "place": best.place - 1,
            "seats": [numbered(Seat("best", slot)) for slot in range(knockout.best)],
            "slots": slots_of(best),
        },
        "seats": len(seats),
    }


def _draw(draw: Draw, first: int, numbered: Callable[[Seat], int]) -> Json:
    ties = range(first, first + draw.ties)
    return {
        "seats": [*map(numbered, draw.seats)],
        "pots": len(draw.pots),
        "kind": draw.kind,
        "winners": [numbered(Seat("winner", tie)) for tie in ties],
        "losers": [numbered(Seat("loser", tie)) for tie in ties],
    }


def _tie(tie: KnockoutTie | None, rules: RoundRules, matches: Mapping[str, int]) -> Json:
    """Describes a tie. Its `winner` and `better` seed are 1 for its first club, -1 for the other, or 0."""
    if not tie:
        return {"aggregates": None, "winner": 0, "better": 0}
    winner, better = tie.side_of(tie.winner(rules)), tie.side_of(tie.better) * rules.better_goes_through
    return {
        "aggregates": [] if winner else _aggregates(tie, rules, matches),
        "winner": winner,
        "better": better,
    }


def _aggregates(tie: KnockoutTie | None, rules: RoundRules, matches: Mapping[str, int]) -> list[Json]:
    def game(each: Game) -> Json:
        return {"side": each.side, "neutral": each.neutral, "match": matches.get(each.key, len(matches))}

    return [
        {
            "games": [*map(game, aggregate.games)],
            "lead": aggregate.lead,
            "replay": aggregate.replay and game(aggregate.replay),
        }
        for aggregate in aggregates_of(tie, rules)
    ]
