import subprocess

import numpy as np
import pandas as pd
import pytest

from pitchcast.models.cmdstan import cmdstan_tree
from pitchcast.models.convergence import convergence, ebfmi
from tests.support.leagues import inputs_of, league_after
from tests.support.plain_fit import plain_data


def autoregressive(correlation, seed=1, chains=4, length=2000):
    noise = np.random.default_rng(seed).normal(size=(chains, length))
    for step in range(1, length):
        noise[:, step] += correlation * noise[:, step - 1]
    return noise


@pytest.mark.slow
def test_agrees_with_stansummary(plain_model, tmp_path):
    data = plain_data(inputs_of(league_after(4, clubs=6)))
    fit = plain_model.sample(
        data, seed=1, iter_warmup=200, iter_sampling=801, output_dir=tmp_path, show_progress=False
    )
    summary = tmp_path / "summary.txt"
    program = cmdstan_tree() / "bin" / "stansummary"
    subprocess.run([program, "-s", "8", "-c", summary, *fit.csv_files], check=True, capture_output=True)
    theirs = pd.read_csv(summary, comment="#", index_col=0)
    names = [name for name in fit.column_names if name.startswith(("base", "spread", "effect"))]
    ours = convergence(fit.draws()[:, :, [fit.column_names.index(name) for name in names]].T)

    assert ours.rhat == pytest.approx(theirs.R_hat[names].to_numpy(), abs=2e-4)
    assert ours.ess_bulk == pytest.approx(theirs.ESS_bulk[names].to_numpy(), rel=0.005)
    assert ours.ess_tail == pytest.approx(theirs.ESS_tail[names].to_numpy(), rel=0.02)


@pytest.mark.parametrize("correlation", [-0.3, 0, 0.8])
def test_effective_size_of_a_known_process(correlation):
    found = convergence(autoregressive(correlation)[None])
    assert found.ess_bulk[0] == pytest.approx(8000 * (1 - correlation) / (1 + correlation), rel=0.15)
    assert found.rhat[0] < 1.01


@pytest.mark.parametrize(("shift", "scale"), [(0.5, 1), (0, 2)])
def test_rhat_sees_a_chain_in_another_place_or_of_another_width(shift, scale):
    draws = autoregressive(0)
    draws[0] = draws[0] * scale + shift
    assert convergence(draws[None]).rhat[0] > 1.02


def test_a_stuck_or_broken_quantity_is_nan_and_spoils_no_other():
    good, broken = autoregressive(0), autoregressive(0)
    broken[2, 7] = np.nan
    found = np.array(convergence(np.array([np.ones_like(good), broken, good])))
    assert np.isnan(found[:, :2]).all()
    assert found[:, 2] == pytest.approx(np.ravel(convergence(good[None])))


def test_ebfmi_of_a_known_process():
    assert ebfmi(autoregressive(0.9, length=20_000)) == pytest.approx([0.2] * 4, rel=0.15)
