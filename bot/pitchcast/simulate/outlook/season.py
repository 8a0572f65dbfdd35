"""Makes the rows of a table, with or without the simulation's forecast of how it will end."""

from collections.abc import Sequence

import numpy as np

from pitchcast.domain.outlook import CUP_WIN, QUALIFIES, Movement, SeasonRow, Standing
from pitchcast.domain.rules import Zone, ZoneKind
from pitchcast.models.posterior import Floats, Posterior
from pitchcast.simulate.endings import Endings
from pitchcast.simulate.goals import Counts
from pitchcast.simulate.plan import Aim, Plan
from pitchcast.simulate.table.league import League

_AS_ZONES: dict[str, tuple[str, ZoneKind]] = {
    "promoted": ("Promotion", "top"),
    "relegated": ("Relegation", "relegation"),
    QUALIFIES: ("Through", "playoff"),
    CUP_WIN: ("Trophy", "title"),
}


def outcome_zones(plan: Plan) -> tuple[Zone, ...]:
    """Describes as zones the chances that count a knockout, such as promotion with its play-offs."""
    zones = []
    for key, aim in plan.followed.items():
        if key not in plan.zones:
            name, kind = _AS_ZONES[key]
            first, last = (place + 1 for place in aim.places or (-1, -1))
            bottom = kind == "relegation"
            zones.append(
                Zone(key=key, name=name, first=first, last=last, kind=kind, bottom=bottom, play_off=True)
            )
    return tuple(zones)


def standings(league: League, prospects: Floats | None = None) -> dict[int, Standing]:
    """Returns rows by club number, in official order. Level clubs go by `prospects`, and then by name."""
    table = league.table
    group = {club: (at, name) for at, (name, clubs) in enumerate(league.groups.items()) for club in clubs}
    if league.split and league.part_start is not None:
        names = {part.first: part.name for part in league.split.parts}
        group = {club: (0, names[first]) for club, first in enumerate(league.part_start[:, 0])}
    # Clubs that will play off for a place stand in the order of the tie-breaks until they do.
    unbroken = table.without_play_offs().shared
    ahead = np.zeros(len(league.clubs)) if prospects is None else prospects
    played, won, drawn, scored, difference = (
        table.total(name)[:, 0].tolist() for name in ("played", "wins", "draws", "goals", "goal_difference")
    )

    def official(club: int) -> tuple[int, int, int, float, str]:
        return group[club][0], table.shared[club], unbroken[club], -ahead[club], league.clubs[club]

    return {
        club: Standing(
            team=league.clubs[club],
            group=f"Group {name}" if 0 < len(name := group[club][1]) <= 2 else name or None,
            played=played[club],
            won=won[club],
            drawn=drawn[club],
            lost=played[club] - won[club] - drawn[club],
            goals_for=scored[club],
            goals_against=scored[club] - difference[club],
            deduction=sum(int(phase.deducted[club, 0]) for phase in league.phases),
            points=(points := int(table.points[club, 0])),
            points_per_game=points / max(played[club], 1) if league.rules.points.per_game else None,
        )
        for club in sorted(map(int, group), key=official)
    }


def season_rows(
    league: League,
    endings: Endings,
    posterior: Posterior,
    moved: Sequence[dict[str, Movement]],
    prospects: Floats,
) -> tuple[SeasonRow, ...]:
    """Returns the league's standings, each with the club's simulated points, places and chances."""
    plan = endings.plan
    strength = dict(zip(posterior.clubs, (posterior.attack + posterior.defence).mean(axis=0), strict=True))
    sizes = {club: len(clubs) for clubs in league.groups.values() for club in clubs}
    rows, to_play = [], [match for match in league.remaining if match.pending]
    for club, standing in standings(league, prospects).items():
        name, points, moves = standing.team, endings.points[club], moved[club] if moved else {}
        opponents = [strength[m.away if m.home == name else m.home] for m in to_play if name in m.pairing]
        chances = {key: endings.chance(club, aim) for key, aim in plan.aims.items()}
        q10, q90 = _interval(points)
        rows.append(
            SeasonRow(
                **dict(standing),
                expected_points=float(points.mean()),
                points_q10=q10,
                points_q90=q90,
                rank_probabilities=tuple(endings.chance(club, Aim((at, at))) for at in range(sizes[club])),
                zones={key: chances[key] for key in plan.zones},
                outcomes={key: endings.chance(club, aim) for key, aim in plan.outcomes.items()},  # type: ignore[misc]
                qualifies=chances.get(QUALIFIES),
                remaining_opponents=float(np.mean(opponents)) if opponents else None,
                movement={key: each for key, each in moves.items() if key in plan.zones},
                outcome_movement={key: each for key, each in moves.items() if key not in plan.zones},
            )
        )
    return tuple(rows)


def _interval(points: Counts) -> tuple[int, int]:
    """Returns the middle 80% of the points, ends included. Plain quantiles would hold more than that."""
    lowest = int(points.min())
    shares = np.bincount(points - lowest) / points.size
    totals = np.flatnonzero(shares)
    middles = (shares.cumsum() - shares / 2)[totals]
    mean = points.mean() - lowest
    inside = [
        *totals[(middles >= 0.1) & (middles <= 0.9)],
        totals[totals <= mean][-1],
        totals[totals >= mean][0],
    ]
    return lowest + int(min(inside)), lowest + int(max(inside))
