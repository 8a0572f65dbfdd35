from dataclasses import replace
from datetime import date

import cmdstanpy
import numpy as np
import pytest

from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Score, Status
from pitchcast.models.chances import match_chances
from pitchcast.models.fit import fit, prepare
from pitchcast.models.programs import executable, program_path
from pitchcast.models.tally import MatchArrays, forecast_clubs
from tests.support.classic_calibration import calibrated, play, ranks
from tests.support.leagues import inputs_of, league_after, written
from tests.support.plain_fit import plain_data

BELOW_DIAGONAL = np.tril_indices(3, -1)


def stan_values(free):
    """The program's parameters and transformed parameters, from one flat vector."""
    level, free_spread, free_corr, free_average, free_contrast = np.split(free, [1, 4, 7, 10])
    a, b, c = np.tanh(0.6 * free_corr)
    rest = np.sqrt(1 - b**2)
    parameters = {
        "level": level[0],
        "free_spread": free_spread,
        "free_corr": free_corr,
        "free_average": free_average,
        "free_contrast": free_contrast.reshape(-1, 3),
    }
    corr_root = np.array([[1, 0, 0], [a, np.sqrt(1 - a**2), 0], [b, c * rest, np.sqrt(1 - c**2) * rest]])
    return parameters, {"spread": 0.05 * np.logaddexp(0, 3 + free_spread), "corr_root": corr_root}


def read_one(problem, free):
    parameters, transformed = stan_values(free)
    return problem.read({name: np.array([value]) for name, value in (parameters | transformed).items()})


def plain_values(problem, free):
    """The same point in the plain program, whose effects are ordered attack, defence, home."""
    posterior, (_, transformed) = read_one(problem, free), stan_values(free)
    order = [1, 2, 0]
    corr_root = np.linalg.cholesky(
        (transformed["corr_root"] @ transformed["corr_root"].T)[np.ix_(order, order)]
    )
    spread = transformed["spread"][order]
    effects = np.vstack([posterior.attack, posterior.defence, posterior.home])
    unit_effect = np.linalg.solve(spread[:, None] * corr_root, effects).T
    return {
        "base": posterior.intercept[0],
        "spread": spread,
        "corr_root": corr_root,
        "unit_effect": unit_effect,
    }


def log_jacobian(problem, free):
    def flat(point):
        base, spread, corr_root, unit_effect = plain_values(problem, point).values()
        return np.concatenate([[base], spread, corr_root[BELOW_DIAGONAL], unit_effect.ravel()])

    slopes = [(flat(free + step) - flat(free - step)) / 2e-5 for step in 1e-5 * np.eye(len(free))]
    return np.linalg.slogdet(slopes).logabsdet


def log_density(model, values, data, **options):
    return model.log_prob(values, data, sig_figs=14, **options)["lp__"][0]


@pytest.fixture(scope="module")
def tuned_model():
    return cmdstanpy.CmdStanModel(exe_file=executable(program_path("classic")))


@pytest.mark.slow
@pytest.mark.parametrize("rounds", [0, 3, 10])
def test_log_density_is_the_plain_programs_up_to_a_constant(tuned_model, plain_model, rounds):
    inputs = inputs_of(league_after(rounds, clubs=6))
    problem = prepare(inputs)
    ours, gaps = [], []
    for free in np.random.default_rng(rounds).normal(size=(5, 7 + 3 * 6)):
        ours.append(log_density(tuned_model, stan_values(free)[0], problem.data))
        plain = log_density(plain_model, plain_values(problem, free), plain_data(inputs), jacobian=False)
        gaps.append(ours[-1] - plain - log_jacobian(problem, free))
    assert np.ptp(ours) > 10
    assert np.ptp(gaps) < 1e-5


@pytest.mark.slow
def test_neutral_matches_count_without_home_advantage(tuned_model):
    matches = [
        match._replace(neutral=index % 3 == 0) for index, match in enumerate(league_after(10, clubs=6))
    ]
    problem = prepare(inputs_of(matches))
    tally = MatchArrays.of(matches, forecast_clubs(inputs_of(matches)))
    counts = ("meetings", "neutral_meetings", "goal_totals")
    # `goals` also shapes the coordinates, so its part of the likelihood is in both densities.
    without_matches = problem.data | {name: np.zeros_like(problem.data[name]) for name in counts}
    for free in np.random.default_rng(1).normal(size=(3, 25)):
        values, _ = stan_values(free)
        home, away = read_one(problem, free).rates(tally.hosts, tally.visitors, tally.neutral)
        expected = np.log(home) @ tally.host_goals + np.log(away) @ tally.visitor_goals - np.sum(home + away)
        found = log_density(tuned_model, values, problem.data) - log_density(
            tuned_model, values, without_matches
        )
        assert found + problem.data["goals"] * values["level"] == pytest.approx(expected[0], abs=1e-6)


@pytest.mark.slow
def test_recovers_the_strengths_that_made_a_season():
    rng = np.random.default_rng(1)
    schedule = simulate_league(date(2024, 8, 3), clubs=INVENTED_CLUBS[:20])
    covered, correlations = [], []
    for _ in range(3):
        truth = prepare(inputs_of(schedule)).prior(rng, 1)
        quality = rng.normal(0, 0.17, (1, 20))
        attack, defence = quality + rng.normal(0, 0.08, (2, 1, 20))
        truth = replace(truth, attack=attack, defence=defence)
        posterior = fit(inputs_of(play(schedule, truth, rng))).posterior
        true, drawn = ((each.attack + each.defence)[:, np.argsort(each.clubs)] for each in (truth, posterior))
        true, drawn = true[0] - true.mean(), drawn - drawn.mean(axis=1, keepdims=True)
        low, high = np.quantile(drawn, [0.05, 0.95], axis=0)
        covered += list((low < true) & (true < high))
        correlations.append(np.corrcoef(true, drawn.mean(axis=0))[0, 1])
    assert np.mean(correlations) > 0.8
    assert 0.78 <= np.mean(covered) < 1


@pytest.mark.slow
def test_simulation_based_calibration():
    assert calibrated(ranks(seasons=60, clubs=10))


@pytest.mark.slow
def test_calibration_fails_when_the_seasons_come_from_another_model():
    assert not calibrated(ranks(seasons=15, clubs=10, stretch=4))


def test_sees_only_the_matches_played_this_season():
    matches = simulate_league(date(2023, 8, 3), clubs=INVENTED_CLUBS[:4], seasons=2)
    matches[-1] = matches[-1].as_fixture()
    matches[-2] = matches[-2]._replace(status=Status.AWARDED)
    assert [m.key for m in prepare(inputs_of(matches)).matches] == [m.key for m in matches[12:-2]]


def extremes():
    """Round three, with one club yet to score and one yet to concede."""
    matches = league_after(3)
    blunt, tight = matches[0].home, matches[1].home
    for index, match in enumerate(matches[:18]):
        home = 0 if match.home == blunt or match.away == tight else match.score.home + 1
        away = 0 if match.away == blunt or match.home == tight else match.score.away + 1
        matches[index] = match._replace(score=Score(home, away))
    return matches


@pytest.mark.slow
@pytest.mark.parametrize(
    "matches",
    [
        pytest.param(league_after(0), id="no match played"),
        pytest.param(extremes(), id="yet to score, yet to concede"),
        pytest.param(written("A B 1-0, C D 2-2, B C 0-1, New A"), id="a club never seen"),
        pytest.param(written("A B 12-0, C D 1-1, B A, A C"), id="12-0"),
        pytest.param(written("A B 0-0, B A"), id="two clubs and no goals"),
    ],
)
def test_hard_cases_pass_the_gate_with_sensible_chances(matches):
    fitted = fit(inputs_of(matches))
    chances = match_chances(fitted.posterior, [match for match in matches if match.pending])
    assert fitted.diagnostics.attempts == 1
    assert chances.outcomes.min() > 0.02
    assert 0.4 < chances.expected_goals.min() <= chances.expected_goals.max() < 4.5
