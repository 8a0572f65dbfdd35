"""What a statistician looks at: trace plots, and the scores that the prior and the posterior expect."""

from collections.abc import Sequence

import numpy as np

from pitchcast.domain.forecast import Checks, PredictiveCheck
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match
from pitchcast.forecasting.soundness import rounded
from pitchcast.models.fit import Fit
from pitchcast.models.posterior import Floats, Indices, Posterior
from pitchcast.models.tally import sides
from pitchcast.simulate.goals import play

_REPLICATIONS = 400
_TOTALS, _MARGINS = range(11), range(-4, 5)


def model_checks(inputs: Inputs, fit: Fit, rng: np.random.Generator) -> Checks:
    posterior = fit.posterior
    rated = [match for match in inputs.season_matches if {match.home, match.away} <= {*posterior.clubs}]
    played = [match for match in rated if match.played]
    scores = np.array([match.score for match in played], int).reshape(-1, 2).T[:, None]
    from_prior = None
    if fit.prior:
        prior = fit.prior(rng, _REPLICATIONS)
        imagined = rng.poisson(sum(prior.rates(*sides(played or rated, prior.clubs))))
        from_prior = _predictive(_TOTALS, np.asarray(imagined), scores[0] + scores[1])
    replayed = replicated_goals(posterior.thinned(_REPLICATIONS), played or rated, rng)
    return Checks(
        traces=fit.traces,
        prior=from_prior,
        posterior=_predictive(_TOTALS, replayed[0] + replayed[1], scores[0] + scores[1]),
        margins=_predictive(_MARGINS, replayed[0] - replayed[1], scores[0] - scores[1]),
        sense=fit.sense,
    )


def replicated_goals(draws: Posterior, matches: Sequence[Match], rng: np.random.Generator) -> Indices:
    """Play the matches once under each draw, and return the goals as (side, draw, match).

    If a filter follows the clubs, they have the strengths that it predicted for each match's own day.
    """
    home, away = draws.rates(*sides(matches, draws.clubs))
    for column, match in enumerate(matches):
        if match.key in draws.on_the_day:
            mean, variance, pace = draws.on_the_day[match.key]
            edge = rng.normal(mean, np.sqrt(variance), len(home))
            home[:, column], away[:, column] = np.exp(pace + edge / 2), np.exp(pace - edge / 2)
    return play(home.ravel(), away.ravel(), draws.rho, 1, rng).reshape(2, *home.shape).astype(int)


def _predictive(values: range, replayed: Indices, observed: Indices) -> PredictiveCheck:
    """Compare replicated counts with those observed. Each array has the shape (replications, matches)."""

    def shares(counts: Indices) -> Floats:
        capped = np.clip(counts, values[0], values[-1])
        return np.column_stack([np.mean(capped == value, axis=1) for value in values])

    q05, q50, q95 = rounded(np.quantile(shares(replayed), (0.05, 0.5, 0.95), axis=0)).tolist()
    seen = rounded(shares(observed))[0].tolist() if observed.size else None
    return PredictiveCheck(goals=tuple(values), q05=q05, q50=q50, q95=q95, observed=seen)
