"""Each Stan function by itself, against SciPy or the sum that it abridges."""

import re
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import cmdstanpy
import numpy as np
import pytest
from scipy import special, stats

from pitchcast.models.programs import executable
from pitchcast.resources import STAN_DIR

PROGRAM = Path(__file__).with_name("functions.stan")
rng = np.random.default_rng(1)
given = SimpleNamespace(
    n=3,
    counts=np.array([0, 2, 5]),
    trials=np.array([4, 2, 9]),
    x=rng.normal(0, 0.5, 3),
    y=rng.normal(0, 0.5, 3),
    z=rng.normal(0, 0.5, 3),
    meetings=np.array([[0, 1, 2], [1, 0, 0], [0, 3, 0]]),
    neutral_meetings=np.array([[0, 0, 1], [0, 0, 0], [1, 0, 0]]),
    information_root=np.triu(rng.random((3, 3))),
    root=np.tril(rng.random((3, 3))),
)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    run = cmdstanpy.CmdStanModel(exe_file=executable(PROGRAM)).sample(
        vars(given),
        chains=1,
        iter_sampling=1,
        fixed_param=True,
        sig_figs=15,
        output_dir=tmp_path_factory.mktemp("stan"),
        show_progress=False,
    )
    return SimpleNamespace(**{name: draws[0] for name, draws in run.stan_variables().items()})


def test_every_function_is_documented_and_called_here():
    sources = "".join(path.read_text() for path in (STAN_DIR / "functions").glob("*.stan"))
    functions = re.findall(r"(\*/)?\n  (?:real|vector|matrix|tuple\(.*\)) (\w+)\(", sources)
    assert functions
    assert [name for documented, name in functions if not documented or name not in PROGRAM.read_text()] == []


@pytest.mark.slow
def test_goals_are_poisson(found):
    constant = special.gammaln(given.counts + 1)
    assert found.goals == pytest.approx(sum(stats.poisson.logpmf(given.counts, np.exp(given.x)) + constant))


@pytest.mark.slow
def test_the_priors_centre_moves_toward_the_unusual_as_it_widens(found):
    assert found.centre == pytest.approx(0.75 * given.y)


@pytest.mark.slow
def test_the_matches_are_a_normal_likelihood(found):
    peak = stats.norm(given.y / given.trials, given.trials**-0.5)
    assert found.matches == pytest.approx(sum(peak.logpdf(given.x) - peak.logpdf(0)))


@pytest.mark.slow
def test_a_seasons_expected_goals_are_the_sum_over_its_matches(found):
    home, attack, defence, total = given.x, given.y, given.z, 0
    for host, visitor in product(range(3), repeat=2):
        scored, conceded = attack[host] - defence[visitor], attack[visitor] - defence[host]
        total += given.meetings[host, visitor] * (np.exp(scored + home[host]) + np.exp(conceded - home[host]))
        total += given.neutral_meetings[host, visitor] * np.exp(scored)
    assert found.expected == pytest.approx(total)


@pytest.mark.slow
def test_shrinkage_is_a_root_of_the_posterior_covariance(found):
    seen = given.information_root @ given.root
    assert found.shrink.T @ found.shrink == pytest.approx(np.linalg.inv(np.eye(3) + seen.T @ seen))
