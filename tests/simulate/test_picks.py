from itertools import product

import numpy as np
import pytest

from pitchcast.domain.match import Score
from pitchcast.models.posterior import Drift
from pitchcast.simulate.goals import Pick
from pitchcast.simulate.outlook import whole as module
from pitchcast.simulate.plan import plan_of
from pitchcast.simulate.scenarios import informed, scenarios_of
from tests.simulate.test_formats import FOUR, given, play_off
from tests.support.leagues import inputs_of, league_after, made_up_posterior, written


@pytest.fixture(autouse=True)
def few_seasons(monkeypatch):
    monkeypatch.setattr(module, "SEASONS", 4000)


def exact(home, away, level=None):
    return Pick(Score(home, away).outcome, Score(home, away), level)


def rows_after(inputs, *picks):
    """The picks are for the pending matches, in their order."""
    pending = (match.key for match in inputs.matches if match.pending)
    picked = {key: pick for key, pick in zip(pending, picks, strict=False) if pick}
    clubs = inputs.season_clubs
    return {row.team: row for row in module.what_if(inputs, made_up_posterior(clubs), picked, clubs).season}


def strengths_after(inputs, picks, **settings):
    plan = plan_of(inputs)
    posterior = made_up_posterior(plan.roster.clubs, doubt=0.15, **settings)
    before = scenarios_of(posterior, plan.roster.clubs, plan.roster.division, np.random.default_rng(1))
    after = informed(before, plan, picks)
    return before, before.attack + before.defence, after.attack + after.defence


def test_the_evidence_is_what_weighting_each_draw_by_the_picks_gives():
    matches = written("A B, C A, A D, B C, D B, C D")
    picks = dict(zip((m.key for m in matches), (Pick(0), exact(0, 3), Pick(0), Pick(1)), strict=False))
    scenarios, before, after = strengths_after(inputs_of(matches, meetings=1), picks)
    weights = np.ones(len(before))
    for match, pick in zip(matches, picks.values(), strict=False):
        home, away = (r[:, 0] for r in scenarios.rates(*([["ABCD".index(c)] for c in match.pairing])))
        scores = [pick.score] if pick.score else product(range(12), repeat=2)
        factorial = np.cumprod([1, *range(1, 12)])
        terms = (
            home**x * away**y / factorial[x] / factorial[y]
            for x, y in scores
            if Score(x, y).outcome == pick.outcome
        )
        weights *= sum(terms) * np.exp(-home - away)
    mean = np.average(before, axis=0, weights=weights)

    assert mean[0] - before[:, 0].mean() > 0.08
    assert after.mean(axis=0) == pytest.approx(mean, abs=0.006)
    assert after.var(axis=0) == pytest.approx(np.average((before - mean) ** 2, 0, weights), rel=0.05)


def test_a_pick_far_ahead_says_less_of_todays_strength():
    matches = league_after(0, clubs=6)
    first, last = matches[0], matches[-1]
    gains = []
    for match in (first, last):
        club = sorted({m.home for m in matches}).index(match.home)
        _, before, after = strengths_after(
            inputs_of(matches), {match.key: exact(5, 0)}, spread=0, drift=Drift.steady(0.4, 0.4)
        )
        gains.append((after - before)[:, club].mean())
    assert 0 < gains[1] < 0.7 * gains[0]


def test_a_whole_season_of_freak_scores_leaves_sound_strengths():
    matches = league_after(0, clubs=6)
    _, _, after = strengths_after(inputs_of(matches), {match.key: exact(20, 0) for match in matches})
    assert np.isfinite(after).all()


def test_the_table_moves_and_a_win_that_makes_a_club_safe_is_settled():
    inputs = inputs_of(written("A B 1-0, A C 1-0, B D 1-0, C D 0-0, C B, D A"), meetings=1, zones={"Down": 4})
    assert 0 < rows_after(inputs)["C"].zones["down"] < 1
    rows = rows_after(inputs, Pick(0))
    assert (rows["C"].zones["down"], rows["C"].points, rows["C"].played, rows["C"].goals_for) == (0, 4, 3, 1)
    assert list(rows) == ["A", "C", "B", "D"]


def test_goal_difference_settles_only_what_no_margin_could_turn():
    inputs = inputs_of(
        written("A B 0-0, A C 1-0, B D 2-0, C D 0-0, A D, B C"), meetings=1, zones={"Title": 1}
    )
    assert 0.1 < rows_after(inputs, Pick(0), Pick(0))["A"].zones["title"] < 0.9
    assert rows_after(inputs, exact(1, 0), Pick(0))["B"].zones["title"] == 1
    assert rows_after(inputs, Pick(1), Pick(1))["B"].zones["title"] == 1
    rows = rows_after(inputs, exact(4, 0), exact(1, 0))
    assert [row.rank_probabilities.index(1) for row in rows.values()] == [0, 1, 2, 3]
    assert (list(rows)[:2], rows["A"].expected_points) == (["A", "B"], 7)


@pytest.mark.parametrize(
    ("way", "games", "picks", "winner"),
    [
        ("legs: 1", "A B", [Pick(2)], "B"),
        ("legs: 1", "A B", [Pick(1)], None),
        ("legs: 1", "A B", [Pick(1, level=2)], "B"),
        ("legs: 2", "B A, A B", [Pick(0), Pick(0)], None),
        ("legs: 2", "B A, A B", [Pick(0), Pick(1)], "B"),
        ("legs: 2", "B A, A B", [exact(1, 0), Pick(0, level=0)], "A"),
        ("legs: 2, better_goes_through: true", "B A, A B", [Pick(1), Pick(1)], "A"),
        ("best_of: 3", "A B, B A", [Pick(0)], None),
        ("best_of: 3", "A B, B A", [Pick(0), Pick(1, level=2)], "A"),
    ],
)
def test_a_tie_is_settled_when_no_margin_could_turn_it(way, games, picks, winner):
    inputs = given(f"{FOUR}, {games}", play_off(f"[{{name: Final, ties: [1 v 2], {way}}}]"))
    rows = rows_after(inputs, *picks)
    assert [team for team, row in rows.items() if 1 in row.outcomes.values() and team in "AB"] == [
        *(winner or "")
    ]
