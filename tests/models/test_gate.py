import math
from dataclasses import replace

import pytest

from pitchcast.domain.competition import Sampling
from pitchcast.domain.errors import GateRefused, InputError
from pitchcast.domain.forecast import Diagnostics
from pitchcast.models.attempts import efforts
from pitchcast.models.fit import fit, prepare
from pitchcast.models.gate import diagnose, failures
from pitchcast.models.programs import executable, program_path
from pitchcast.models.sampler import Effort, sample
from tests.support.forecasts import league_inputs
from tests.support.leagues import inputs_of, written

AT_THE_LIMITS = Diagnostics(
    passed=True,
    max_rhat=1.01,
    min_ess_bulk=400,
    min_ess_tail=400,
    min_ess_teams=400,
    divergences=0,
    max_treedepth_hits=0,
    min_ebfmi=0.3,
    chains=4,
    draws=4000,
    attempts=1,
)


def sampled(**changes):
    problem = prepare(league_inputs())
    effort = replace(problem.effort, **changes)
    run = sample(executable(program_path("classic")), problem.data, effort, seed=1, seconds=120)
    return run, problem.read(run.draws).sampled


def test_the_limits_themselves_pass():
    assert failures(AT_THE_LIMITS) == []


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("max_rhat", 1.0101, "R-hat is 1.0101 (at most 1.01)"),
        ("min_ess_bulk", 399, "bulk ESS is 399.0 (at least 400)"),
        ("min_ess_tail", 399, "tail ESS is 399.0 (at least 400)"),
        ("divergences", 1, "divergences: 1 (none allowed)"),
        ("max_treedepth_hits", 2, "transitions at maximum tree depth: 2 (none allowed)"),
        ("min_ebfmi", 0.29, "E-BFMI is 0.290 (at least 0.3)"),
        ("chains", 3, "chains: 3 (at least 4)"),
    ],
)
def test_each_check_fails_alone_and_says_by_how_much(field, value, message):
    assert failures(AT_THE_LIMITS.model_copy(update={field: value})) == [message]
    assert len(failures(AT_THE_LIMITS.model_copy(update={field: math.nan}))) == 1


@pytest.mark.slow
def test_real_divergences_are_counted():
    found = diagnose(*sampled(warmup=0, draws=50, step_size=20), attempts=1)[0]
    assert found.divergences > 0
    assert not found.passed


@pytest.mark.slow
def test_real_tree_depth_hits_are_counted():
    found = diagnose(*sampled(warmup=0, draws=50, step_size=0.01, max_treedepth=2), attempts=1)[0]
    assert found.max_treedepth_hits == 200
    assert not found.passed


@pytest.mark.slow
def test_every_quantity_that_a_forecast_uses_is_measured():
    run, variables = sampled()
    assert diagnose(run, variables, 1)[0].passed
    assert {"intercept", "attack", "defence", "home"} < set(variables)
    for draws in (each if each.ndim == 1 else each[:, -1] for each in variables.values()):
        first_chain = draws[: len(draws) // 4]
        first_chain += 1
        assert diagnose(run, variables, 1)[0].max_rhat > 1.1
        first_chain -= 1


@pytest.mark.slow
@pytest.mark.parametrize("stuck_at", [0.1, math.nan])
def test_a_quantity_that_never_moves_or_is_not_a_number_fails(stuck_at):
    run, variables = sampled()
    variables["attack"][:, 3] = stuck_at
    assert not diagnose(run, variables, 1)[0].passed


@pytest.mark.slow
def test_a_fit_that_stays_bad_is_refused_after_two_retries():
    with pytest.raises(GateRefused, match=r"after 3 attempts: .*tail ESS is \d+\.\d \(at least 400\)"):
        fit(league_inputs().model_copy(update={"sampling": Sampling(draws=10)}))


@pytest.mark.slow
def test_a_retry_rescues_a_fit_that_was_too_short():
    fitted = fit(league_inputs().model_copy(update={"sampling": Sampling(draws=200)}))
    assert fitted.diagnostics.passed
    assert fitted.diagnostics.attempts > 1
    assert fitted.diagnostics.draws == 4 * fitted.settings["draws"] > 800


def test_each_retry_is_stronger():
    first, second, third = efforts(Effort(adapt_metric=False), Sampling(warmup=0))
    assert first.warmup == 0
    for name in ("warmup", "draws", "adapt_delta", "max_treedepth"):
        assert getattr(first, name) < getattr(second, name) < getattr(third, name)
    assert second.adapt_metric


def test_a_league_of_too_many_clubs_is_refused_before_it_is_sampled():
    matches = written(", ".join(f"Host{number} Guest{number} 1-0" for number in range(51)))
    with pytest.raises(InputError, match="102 clubs in one season, and a league may have 100"):
        fit(inputs_of(matches))
