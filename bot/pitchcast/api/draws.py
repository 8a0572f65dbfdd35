"""A fit's draws as xarray objects, laid out as ArviZ expects them."""

from collections.abc import Mapping, Sequence

import numpy as np
import xarray

from pitchcast.domain.forecast import Fixture
from pitchcast.domain.inputs import Inputs
from pitchcast.forecasting.fixtures import matches_of
from pitchcast.forecasting.summaries import replicated_goals
from pitchcast.models.chances import log_rate_shifts
from pitchcast.models.fit import Fit
from pitchcast.models.posterior import Floats, Posterior
from pitchcast.models.tally import sides

_SIDES = ["home", "away"]
_ARVIZ_NAMES = {
    "lp__": "lp",
    "accept_stat__": "acceptance_rate",
    "stepsize__": "step_size",
    "energy__": "energy",
    "treedepth__": "tree_depth",
    "n_leapfrog__": "n_steps",
    "divergent__": "diverging",
}


def posterior(fit: Fit, inputs: Inputs) -> xarray.Dataset:
    """Returns the model's parameters. `attrs` says which Stan sampled, and which a Kalman filter gave."""
    found = fit.posterior
    own = fit.run.draws if fit.run and inputs.stan_file else {}
    named = found.club_effects | {"intercept": found.intercept} if own else found.shared | found.club_effects
    draws = _dataset(fit, named | {"strength": found.attack + found.defence}, club=found.clubs)
    for name, each in own.items():
        if name not in (*named, "log_lik") and each.dtype == float:  # ArviZ fails on a Stan tuple
            label = f"{name}_" if name in ("chain", "draw", "club", "strength") else name
            axes = {f"{label}_dim_{axis}": range(size) for axis, size in enumerate(each.shape[1:])}
            draws = draws.merge(_dataset(fit, {label: each}, **axes))
    return draws.assign_attrs(
        sampled=[*fit.diagnostics.sampled], filtered=[*fit.diagnostics.filtered], rho=found.rho
    )


def groups(fit: Fit, fixtures: Sequence[Fixture], inputs: Inputs) -> dict[str, xarray.Dataset]:
    """Returns the groups of an InferenceData. The observations are the results that the fit can replay."""
    found, rng = fit.posterior, np.random.default_rng(inputs.seed)
    log_lik = fit.run.draws.get("log_lik") if fit.run else None
    matches = [m for m in fit.matches if m.key in found.on_the_day] if found.on_the_day else fit.matches
    rated = [match for match in matches if set(match.pairing) <= set(found.clubs)]
    goals, keys = np.array([match.score for match in rated], int).reshape(-1, 2), [m.key for m in rated]
    replicated = replicated_goals(found, rated, rng) if rated else np.empty((2, len(found.intercept), 0))
    by_side = {f"{side}_goals": at for at, side in enumerate(_SIDES)}
    listed = [fixture for fixture in fixtures if {fixture.home, fixture.away} <= set(found.clubs)]
    made = {
        "posterior": posterior(fit, inputs),
        "observed_data": xarray.Dataset(
            {n: ("match", goals[:, at]) for n, at in by_side.items()}, {"match": keys}
        ),
        "posterior_predictive": _dataset(fit, {n: replicated[at] for n, at in by_side.items()}, match=keys),
        "predictions": _dataset(
            fit, {"log_rate": _log_rates(found, listed)}, fixture=[each.key for each in listed], side=_SIDES
        ),
    }
    if fit.run:
        statistics = {_ARVIZ_NAMES[name]: values.ravel() for name, values in fit.run.statistics.items()}
        made["sample_stats"] = _dataset(fit, statistics | {"diverging": statistics["diverging"] > 0})
    if log_lik is not None:
        made["log_likelihood"] = _dataset(fit, {"goals": log_lik}, match=[m.key for m in fit.matches])
    elif not (inputs.stan_file or inputs.spec.filtered):  # a shipped model whose strengths hold all season
        rates = np.stack(found.rates(*sides(rated, found.clubs)), axis=2)
        log_factorials = np.cumsum(np.log(np.arange(goals.max(initial=0) + 1).clip(1)))[goals]
        poisson = (goals * np.log(rates) - rates - log_factorials).sum(axis=2)
        made["log_likelihood"] = _dataset(fit, {"goals": poisson}, match=keys)
    return made


def _log_rates(found: Posterior, fixtures: Sequence[Fixture]) -> Floats:
    """Returns the log goal rates that the fixtures' chances were averaged over, as (draw, fixture, side)."""
    matches, weeks = matches_of(fixtures)
    log_rates = np.log(np.stack(found.rates(*sides(matches, found.clubs)), axis=2))
    for at, (match, week) in enumerate(zip(matches, weeks, strict=True)):
        log_rates[:, at] += log_rate_shifts(found, match, week).T
    return log_rates


def _dataset(fit: Fit, named: Mapping[str, np.ndarray], **labels: Sequence[object]) -> xarray.Dataset:
    """Each array has the draws first, one chain after another, and then the axes that `labels` names."""
    shape = fit.diagnostics.chains, fit.diagnostics.draws // fit.diagnostics.chains
    axes = {"chain": range(shape[0]), "draw": range(shape[1])} | {k: list(v) for k, v in labels.items()}
    by_chain = {name: each.reshape(*shape, *each.shape[1:]).copy() for name, each in named.items()}
    return xarray.Dataset({name: (tuple(axes)[: each.ndim], each) for name, each in by_chain.items()}, axes)
