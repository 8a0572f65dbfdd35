from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import poisson, skellam

from pitchcast.domain.match import Match
from pitchcast.forecasting.soundness import rounded_shares
from pitchcast.models.chances import match_chances
from pitchcast.models.posterior import Drift, Posterior
from tests.support.leagues import made_up_posterior

POSTERIOR = replace(
    made_up_posterior("ABC", draws=300, doubt=0.2), home=np.random.default_rng(1).normal(0.15, 0.1, (300, 3))
)


def rates(host, visitor, neutral=False):
    p, advantage = POSTERIOR, 0 if neutral else POSTERIOR.home[:, host]
    return (
        np.exp(p.intercept + p.attack[:, host] - p.defence[:, visitor] + advantage),
        np.exp(p.intercept + p.attack[:, visitor] - p.defence[:, host] - advantage),
    )


def certain(home_rate, away_rate, rho):
    attack = np.log([[home_rate, away_rate]])
    return Posterior(("A", "B"), np.zeros(1), attack, np.zeros((1, 2)), np.zeros((1, 2)), rho=rho)


@pytest.mark.parametrize("neutral", [False, True])
def test_agrees_with_an_independent_calculation(neutral):
    home, away = rates(2, 0, neutral)
    found = match_chances(POSTERIOR, [Match("C", "A", neutral=neutral)])
    outcomes = skellam.sf(0, home, away), skellam.pmf(0, home, away), skellam.cdf(-1, home, away)
    assert found.outcomes[0] == pytest.approx(np.mean(outcomes, axis=1), abs=1e-5)
    assert found.expected_goals[0] == pytest.approx([home.mean(), away.mean()], abs=1e-4)
    assert found.over_2_5[0] == pytest.approx(poisson.sf(2, home + away).mean(), abs=1e-5)
    assert found.both_score[0] == pytest.approx(np.mean(poisson.sf(0, home) * poisson.sf(0, away)), abs=1e-5)
    assert found.capped(3)[0, 3, 1] == pytest.approx(
        np.mean(poisson.sf(2, home) * poisson.pmf(1, away)), abs=1e-5
    )


def test_the_low_score_correction_is_dixon_and_coles():
    rho, (home, away) = -0.1, rates(0, 1)
    factors = {(0, 0): 1 - home * away * rho, (0, 1): 1 + home * rho, (1, 0): 1 + away * rho, (1, 1): 1 - rho}
    grid = match_chances(replace(POSTERIOR, rho=rho), [Match("A", "B")]).grid[0]
    for score in np.ndindex(3, 3):
        expected = poisson.pmf(score[0], home) * poisson.pmf(score[1], away) * factors.get(score, 1)
        assert grid[score] == pytest.approx(expected.mean(), abs=1e-5)


@given(st.floats(1e-3, 500), st.floats(1e-3, 500), st.floats(-0.9, 0.9))
def test_no_score_has_a_negative_chance_however_lopsided_the_match(home_rate, away_rate, rho):
    found = match_chances(certain(home_rate, away_rate, rho), [Match("A", "B")])
    assert found.grid.min() >= 0
    shown = rounded_shares(found.outcomes)
    assert shown.sum() == pytest.approx(1, abs=1e-9)
    assert 0 < shown.min() <= shown.max() < 1


def test_the_correction_keeps_the_expected_goals_of_a_mismatch():
    found = match_chances(certain(12, 0.1, rho=-0.15), [Match("A", "B")])
    assert found.expected_goals[0] == pytest.approx([12, 0.1], rel=1e-3)


def test_drift_is_that_of_two_clubs_wandering():
    drift, weeks = Drift.steady(strength=0.1, style=0.05), 25
    still = certain(2.5, 0.8, rho=0).thinned(40_000)
    rng = np.random.default_rng(1)
    strength, style = (rng.normal(0, 5 * sd, (40_000, 2)) for sd in (0.1, 0.05))
    moved = replace(still, attack=still.attack + (strength + style) / 2, defence=(strength - style) / 2)
    match = [Match("A", "B")]
    found = match_chances(replace(still, drift=drift), match, np.array([weeks])).outcomes[0]
    assert found == pytest.approx(match_chances(moved, match).outcomes[0], abs=0.005)
    assert found[0] < match_chances(still, match).outcomes[0, 0] - 0.02


def test_a_match_does_not_depend_on_the_others_asked_for():
    together = match_chances(POSTERIOR, [Match("A", "B"), Match("B", "C")]).grid
    assert np.array_equal(together[1], match_chances(POSTERIOR, [Match("B", "C")]).grid[0])
