from dataclasses import replace
from datetime import timedelta
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchcast.domain.inputs import Baseline
from pitchcast.domain.rules import Deduction
from pitchcast.models.posterior import Drift
from pitchcast.simulate.endings import simulate
from pitchcast.simulate.goals import Pick
from pitchcast.simulate.outlook import whole
from pitchcast.simulate.outlook.movement import before_last_round, chances_then, inputs_then
from pitchcast.simulate.outlook.whole import what_if
from pitchcast.simulate.plan import plan_of
from pitchcast.simulate.prover.claims import Prover
from tests.support.exact import outcome_chances, score_grid
from tests.support.leagues import OPENING_DAY, inputs_of, league_after, made_up_posterior, written


def outlook_of(inputs, posterior=None, seed=1):
    posterior = posterior or made_up_posterior(inputs.season_clubs)
    return whole.outlook_of(inputs, posterior, np.random.default_rng(seed))


def scores_of(matches, posterior, seasons, **rules):
    return simulate(
        plan_of(inputs_of(matches, **rules)), posterior, seasons, np.random.default_rng(1)
    ).scores[0]


def rows_of(inputs, posterior=None):
    return {row.team: row for row in outlook_of(inputs, posterior).season}


@pytest.fixture(scope="module")
def midseason():
    return outlook_of(inputs_of(league_after(12)))


def test_a_small_league_agrees_with_exact_enumeration():
    matches = written("A B 1-0, B C 2-1, C A 1-0, B A, C B, A C")
    posterior = made_up_posterior("ABC", draws=2, doubt=0.3, rho=-0.1)
    exact, expected_points = np.zeros((3, 3)), np.zeros(3)
    grids = [
        [score_grid(posterior, draw, m.home, m.away, goals=9).ravel() for m in matches[3:]] for draw in (0, 1)
    ]
    chance = sum(np.einsum("i,j,k->ijk", *grid).ravel() for grid in grids) / 2
    goals = np.indices((9,) * 6).reshape(3, 2, -1)
    merit, points = np.zeros((2, 3, chance.size))
    for match, (home, away) in zip(matches, [*(match.score for match in matches[:3]), *goals], strict=True):
        for club, scored, conceded in ((match.home, home, away), (match.away, away, home)):
            points["ABC".index(club)] += 3 * (scored > conceded) + (scored == conceded)
            merit["ABC".index(club)] += 100 * (scored - conceded) + scored
    merit += 100_000 * points
    for club, place in product(range(3), repeat=2):
        ahead, level = (merit > merit[club]).sum(axis=0), (merit == merit[club]).sum(axis=0)
        exact[club, place] = chance @ (((ahead <= place) & (place < ahead + level)) / level)
        expected_points[club] = chance @ points[club]

    rows = rows_of(inputs_of(matches), posterior)
    found = np.array([rows[club].rank_probabilities for club in "ABC"])
    assert (np.abs(found - exact) < 4 * np.sqrt(exact * (1 - exact) / 100_000)).all()
    assert [rows[club].expected_points for club in "ABC"] == pytest.approx(expected_points, abs=0.025)


@pytest.mark.parametrize(("spread", "rho"), [(0.2, 0), (0.2, -0.13), (0.2, 0.1), (1.2, 0)])
def test_simulated_scores_have_the_models_chances(spread, rho):
    posterior = made_up_posterior("AB", draws=1, spread=spread, seed=4, rho=rho)
    scores = scores_of(written("A B"), posterior, 400_000, meetings=1)
    exact = score_grid(posterior, 0, "A", "B", goals=40)
    found = np.zeros_like(exact)
    np.add.at(found, (scores.home[0], scores.away[0]), 1 / 400_000)
    assert np.abs(found - exact).max() < 0.002
    assert outcome_chances(found) == pytest.approx(outcome_chances(exact), abs=0.003)


def test_a_clubs_matches_share_one_draw_of_its_strength():
    inputs = inputs_of(league_after(0, clubs=6))
    posterior = made_up_posterior(inputs.season_clubs, draws=2, spread=0, doubt=0)
    posterior.attack[:, 0] = posterior.defence[:, 0] = (1.2, -1.2)
    places = rows_of(inputs, posterior)[inputs.season_clubs[0]].rank_probabilities
    # Averaged match chances would put this club in mid-table.
    assert (places[0], places[-1]) == pytest.approx((0.5, 0.5), abs=0.01)


def test_strengths_drift_with_the_root_of_the_weeks():
    posterior = made_up_posterior("AB", draws=1, spread=0, doubt=0, home=0, drift=Drift.steady(strength=0.04))
    days = [OPENING_DAY + timedelta(weeks=week) for week in (0, 9, 36) for _ in range(40)]
    matches = [written("A B")[0]._replace(day=day, meeting=count) for count, day in enumerate(days)]
    scores = scores_of(matches, posterior, 40_000)
    margins = (scores.home.astype(int) - scores.away).reshape(3, 2, -1, 4000).mean(axis=2)
    shared_variance = [np.cov(halves)[0, 1] for halves in margins]
    per_week = 2 * (0.04 * np.exp(0.3)) ** 2
    assert shared_variance == pytest.approx([0, 9 * per_week, 36 * per_week], rel=0.15, abs=0.002)


def test_chances_add_up(midseason):
    places = np.array([row.rank_probabilities for row in midseason.season])
    assert places.sum(axis=0) == pytest.approx(1)
    assert places.sum(axis=1) == pytest.approx(1)
    assert sum(row.zones["top_three"] for row in midseason.season) == pytest.approx(3)
    assert [row.points for row in midseason.season] == sorted(
        (row.points for row in midseason.season), reverse=True
    )
    for row in midseason.season:
        assert row.points == 3 * row.won + row.drawn <= row.points_q10 < row.expected_points < row.points_q90


def test_the_same_seed_gives_the_same_outlook(midseason):
    assert outlook_of(inputs_of(league_after(12))) == midseason


def test_a_chance_that_never_came_up_is_not_zero():
    inputs = inputs_of(league_after(0, clubs=6))
    posterior = made_up_posterior(inputs.season_clubs)
    posterior.attack[:, 0] = posterior.defence[:, 0] = 2
    row = rows_of(inputs, posterior)[inputs.season_clubs[0]]
    assert 0.99999 < row.zones["title"] < 1
    assert 0 < row.rank_probabilities[-1] < 0.00001


def test_rivals_who_meet_cannot_both_catch_up():
    # B and C are two behind A, and only their own meeting is left.
    inputs = inputs_of(
        written("A B 0-0, A C 0-0, A D 1-0, D B 0-0, D C 0-0, B C"), meetings=1, zones={"Top two": "1-2"}
    )
    assert rows_of(inputs)["A"].zones == {"top_two": 1}


def test_a_result_that_would_settle_the_title_shows_as_certain():
    inputs = inputs_of(written("A C 1-0, B C 1-0, A B"), meetings=1)
    (stakes,) = outlook_of(inputs).ahead.stakes.values()
    swing = next(swing for swing in stakes.swings if (swing.team, swing.zone) == ("A", "title"))
    assert (swing.if_home, swing.if_away) == (1, 0)
    assert swing.if_draw == pytest.approx(0.5, abs=0.02)


@given(st.integers(0, 10), st.integers(0, 500))
def test_no_way_of_finishing_breaks_a_proof(rounds, seed):
    plan = plan_of(inputs_of(league_after(rounds, clubs=6, seed=seed)))
    wild = made_up_posterior(plan.league.clubs, draws=500, doubt=1)
    places, proved = simulate(plan, wild, 4000, np.random.default_rng(seed)).places, Prover(plan.league)
    assert all(set(seen.tolist()) <= set(proved.places(club)) for club, seen in enumerate(places))


def test_a_chance_that_results_settle_owes_nothing_to_the_strengths():
    inputs = inputs_of(written("A B 1-0, A C 1-0, B C 1-0"), meetings=1)
    hopes = {club: {"title": chance} for club, chance in zip("ABC", (0.2, 0.1, 0.7), strict=True)}
    baseline = Baseline(since=OPENING_DAY, decided=(inputs.matches[0].key,), zones=hopes)

    rows = outlook_of(inputs.model_copy(update={"baseline": baseline})).season

    moves = {row.team: row.movement["title"] for row in rows}
    assert [move.strengths for move in moves.values()] == [0, 0, 0]
    assert (moves["A"].own_results, moves["C"].own_results) == pytest.approx((0.8, -0.7))


def test_a_finished_season_is_exact_and_a_play_off_is_even():
    outlook = outlook_of(inputs_of(written("A C 2-0, B C 1-0, A B 0-0"), meetings=1, play_offs=(1,)))
    assert [(row.team, row.rank_probabilities) for row in outlook.season] == [
        ("A", (0.5, 0.5, 0)),
        ("B", (0.5, 0.5, 0)),
        ("C", (0, 0, 1)),
    ]
    assert (outlook.playable, outlook.ahead.stakes, outlook.points_needed) == (None, {}, ())
    assert outlook.season[0].remaining_opponents is None


def test_a_dead_match_has_no_stakes():
    text = "A C 1-0, A D 1-0, B C 1-0, B D 1-0, A B, C D"
    stakes = outlook_of(inputs_of(written(text), meetings=1, zones={"Title": 1})).ahead.stakes
    assert stakes["2024-25|A|B|1"].importance > 0.5
    assert (stakes["2024-25|C|D|1"].importance, stakes["2024-25|C|D|1"].swings) == (0, ())


def test_a_pick_gives_the_same_swing_as_the_stakes(midseason):
    assert len(midseason.ahead.stakes) == 12
    key, stakes = max(midseason.ahead.stakes.items(), key=lambda item: item[1].importance)
    swing, inputs = stakes.swings[0], inputs_of(league_after(12))
    clubs = inputs.season_clubs
    rows = {row.team: row for row in what_if(inputs, made_up_posterior(clubs), {key: Pick(2)}, clubs).season}
    assert rows[swing.team].zones[swing.zone] == pytest.approx(swing.if_away, abs=0.01)


def test_points_needed():
    # Whoever gets to six is champion; on four, A and B are level in everything.
    needed = outlook_of(inputs_of(written("A C 1-0, B C 1-0, A B"), meetings=1)).points_needed
    assert [(each.zone, each.likely, each.safe) for each in needed] == [("title", 4, 6)]


def test_remaining_opponents_are_their_mean_strength():
    posterior = made_up_posterior("ABC", draws=1)
    strength = (posterior.attack + posterior.defence)[0]
    row = rows_of(inputs_of(written("A B 1-0, B C 1-0")), posterior)["A"]
    assert row.remaining_opponents == pytest.approx((strength[1] + 2 * strength[2]) / 3)


def moved(inputs, before, after):
    baseline = before_last_round(inputs)
    zones = chances_then(inputs_then(inputs, baseline), before, np.random.default_rng(2))
    baseline = baseline.model_copy(update={"zones": zones})
    return rows_of(inputs.model_copy(update={"baseline": baseline}), after)


def test_with_the_same_strengths_results_explain_all_movement():
    inputs = inputs_of(league_after(15))
    posterior = made_up_posterior(inputs.season_clubs, doubt=0)
    rows = moved(inputs, posterior, posterior)
    assert len(before_last_round(inputs).decided) == 14 * 6
    for row in rows.values():
        for zone, movement in row.movement.items():
            assert movement.before + movement.change == pytest.approx(row.zones[zone], abs=1e-8)
            assert abs(movement.strengths) < 0.015
    for match in inputs.matches[14 * 6 : 15 * 6]:
        if match.score.outcome != 1:
            winner, loser = (match.home, match.away)[:: 1 - match.score.outcome]
            assert rows[winner].movement["top_three"].own_results >= 0
            assert rows[loser].movement["top_three"].own_results <= 0
    assert max(abs(row.movement["top_three"].own_results) for row in rows.values()) > 0.05


def test_new_strengths_and_deductions_are_told_apart():
    matches = league_after(6)
    first, second = matches[0].home, matches[0].away
    inputs = inputs_of(
        matches, deductions=[Deduction(club=first, points=12, date=matches[35].day + timedelta(1))]
    )
    before = made_up_posterior(inputs.season_clubs, spread=0, doubt=0)
    after = replace(before, defence=before.defence - 0.5 * (np.array(before.clubs) == second))
    rows = moved(inputs, before, after)
    assert rows[first].movement["bottom_three"].own_results > 0.2
    assert rows[second].movement["bottom_three"].strengths > 0.2


def test_a_league_that_splits_gets_a_sentence_and_no_table():
    outlook = outlook_of(inputs_of(league_after(3), splits=True))
    assert outlook.season == ()
    assert "splits" in outlook.no_outlook_reason
