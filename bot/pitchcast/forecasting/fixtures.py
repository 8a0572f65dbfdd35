"""The Forecast's matches: fixtures, pairings asked for, and every club against every other."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from pitchcast.domain.forecast import Fixture, HeadToHead, LikelyScore
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, clubs_of
from pitchcast.forecasting.soundness import rounded, rounded_chance, rounded_shares
from pitchcast.models.chances import NO_WEEK, match_chances
from pitchcast.models.posterior import Floats, Indices, Posterior
from pitchcast.simulate.outlook.whole import Ahead
from pitchcast.simulate.scenarios import scenarios_of, weeks_ahead

_MOST_GOALS_SHOWN = 6
_LIKELIEST_SHOWN = 5


def forecast_fixtures(
    inputs: Inputs, posterior: Posterior, rng: np.random.Generator, ahead: Ahead, neutral: bool | None = None
) -> tuple[Fixture, ...]:
    """Forecasts the matches to come, or the pairings that the inputs ask for, whose ground `neutral` sets."""
    matches = [ahead.ties.get(match.key, match) for match in inputs.season_matches if match.pending]
    unlisted = {match.key: match for match in ahead.unlisted}
    decided = [match for match in inputs.season_matches if match.decided]
    weeks = weeks_ahead(matches, decided, len(inputs.season_clubs), rng)
    if inputs.pairings:
        # A pairing that is also a fixture keeps its date and ground, and is played with today's strengths.
        # Only in this week's fixtures is it known what the clubs have to play for.
        this_week = {match.key for match, week in zip(matches, weeks, strict=True) if week == 0}
        listed = {match.pairing: match for match in reversed(matches)}
        matches = [listed.get(pairing) or Match(*pairing, meeting=0) for pairing in inputs.pairings]
        matches = [match if neutral is None else match._replace(neutral=bool(neutral)) for match in matches]
        weeks = np.array([0 if match.key in this_week else NO_WEEK for match in matches])
    elif inputs.weeks_shown and matches:
        soon = np.flatnonzero(weeks < weeks.min() + inputs.weeks_shown)
        matches, weeks = [matches[row] for row in soon], weeks[soon]
    else:
        weeks = np.pad(weeks, (0, len(unlisted)), constant_values=NO_WEEK)
        matches += unlisted.values()
    if guests := sorted(clubs_of(matches) - set(posterior.clubs)):
        like = [*(0 for _ in posterior.clubs), *(ahead.guests.get(guest, -1) for guest in guests)]
        posterior = scenarios_of(posterior, [*posterior.clubs, *guests], like, rng)

    # An empty cell of a grid announces no match, whereas a file with no dates at all gives the playing order.
    by_dates = inputs.kind == "league" and (inputs.from_provider or any(m.day for m in inputs.matches))
    chances = match_chances(posterior, matches, weeks)
    outcomes, goals = rounded_shares(chances.outcomes).tolist(), rounded(chances.expected_goals).tolist()
    over, both = rounded_chance(chances.over_2_5).tolist(), rounded_chance(chances.both_score).tolist()
    side = _MOST_GOALS_SHOWN + 1
    grids = rounded_shares(chances.capped(_MOST_GOALS_SHOWN).reshape(-1, side**2)).reshape(-1, side, side)
    return tuple(
        Fixture(
            key=match.key,
            kickoff=match.when,
            unlisted=match.key in unlisted or (by_dates and not match.when and not inputs.pairings),
            round=match.round,
            home=match.home,
            away=match.away,
            neutral=match.neutral,
            p_home=outcomes[row][0],
            p_draw=outcomes[row][1],
            p_away=outcomes[row][2],
            expected_home_goals=goals[row][0],
            expected_away_goals=goals[row][1],
            p_over_2_5=over[row],
            p_both_score=both[row],
            scores=grids[row].tolist(),
            likeliest_scores=_likeliest(chances.grid[row]),
            week=None if weeks[row] == NO_WEEK else int(weeks[row]),
            no_favourite=posterior.unknown.get(match.home, 0) == posterior.unknown.get(match.away, 1),
            p_home_advances=ahead.advances.get(match.key),
            stakes=ahead.stakes.get(match.key),
        )
        for row, match in enumerate(matches)
    )


def matches_of(fixtures: Sequence[Fixture]) -> tuple[list[Match], Indices]:
    """Returns the matches and the weeks that these fixtures were forecast for."""
    matches = [Match(each.home, each.away, neutral=each.neutral, id=each.key) for each in fixtures]
    return matches, np.array([NO_WEEK if each.week is None else each.week for each in fixtures], np.intp)


def head_to_head(posterior: Posterior, clubs: Sequence[str]) -> HeadToHead:
    """A club cannot meet itself, so the diagonal only holds even chances to fill its place."""
    meet = ~np.eye(len(clubs), dtype=bool)
    chances = match_chances(posterior, [Match(host, visitor) for host, visitor in permutations(clubs, 2)])
    table, goals = np.full((*meet.shape, 3), 1 / 3), np.zeros((*meet.shape, 2))
    table[meet], goals[meet] = chances.outcomes, chances.expected_goals.round(1)
    table = rounded_shares(table.reshape(-1, 3)).reshape(table.shape)
    scores = np.full(meet.shape, "", object)
    scores[meet] = [" ".join(f"{h}-{a}" for h, a in _likeliest_cells(grid, 3)) for grid in chances.grid]
    return HeadToHead(
        clubs=tuple(clubs),
        p_home=table[..., 0].tolist(),
        p_draw=table[..., 1].tolist(),
        expected_home_goals=goals[..., 0].tolist(),
        expected_away_goals=goals[..., 1].tolist(),
        likeliest_scores=scores.tolist(),
    )


def _likeliest(grid: Floats) -> tuple[LikelyScore, ...]:
    cells = _likeliest_cells(grid, _LIKELIEST_SHOWN)
    chances = rounded_chance(np.array([grid[cell] for cell in cells])).tolist()
    return tuple(LikelyScore(home=h, away=a, p=p) for (h, a), p in zip(cells, chances, strict=True))


def _likeliest_cells(grid: Floats, count: int) -> list[tuple[int, int]]:
    chances = grid.ravel()
    best = np.argpartition(-chances, count)[:count]
    return [divmod(cell, len(grid)) for cell in best[np.argsort(-chances[best])].tolist()]
