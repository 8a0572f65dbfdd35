"""Makes a Forecast from its inputs, and lets it out only if it passes the gate."""

import logging
import platform
from datetime import datetime
from importlib.metadata import version
from time import perf_counter

import numpy as np

from pitchcast import __version__
from pitchcast.domain.errors import GateRefused
from pitchcast.domain.forecast import Forecast, Provenance
from pitchcast.domain.inputs import Baseline, Inputs
from pitchcast.domain.text import fingerprint
from pitchcast.forecasting.fixtures import forecast_fixtures, head_to_head
from pitchcast.forecasting.soundness import check_chances, refuse_misreading, without_false_proofs
from pitchcast.forecasting.summaries import model_checks, summarise_shared, summarise_teams
from pitchcast.models.attempts import Attempts
from pitchcast.models.cmdstan import cmdstan_version
from pitchcast.models.fit import Fit, fit
from pitchcast.models.joint import ratings_for
from pitchcast.models.programs import program_text
from pitchcast.record.wholeness import marked
from pitchcast.simulate.outlook.movement import before_last_round, chances_then, inputs_then
from pitchcast.simulate.outlook.whole import outlook_of

_CUP_CLUBS_COMPARED = 32

log = logging.getLogger(__name__)


def rated(inputs: Inputs) -> Inputs:
    """Returns a cup's inputs with its pool's ratings in place of the matches, or raises GateRefused."""
    ratings = ratings_for(inputs, Attempts.of(inputs))
    return inputs.model_copy(update={"ratings": ratings, "divisions": ()})


def build_forecast(inputs: Inputs, now: datetime) -> Forecast:
    """Fits and simulates, or raises GateRefused. `now` only dates the Forecast, and changes no number."""
    return forecast_and_fit(inputs, now)[0]


def forecast_and_fit(inputs: Inputs, now: datetime) -> tuple[Forecast, Fit]:
    refuse_misreading(inputs)
    started = perf_counter()
    log.info("%s: fitting the %s model.", inputs.name, inputs.model)
    fitted = fit(inputs)
    posterior = fitted.posterior
    # A stream each, so that no part's numbers depend on how much another has drawn.
    for_outlook, for_baseline, for_fixtures, for_checks = np.random.default_rng(inputs.seed).spawn(4)

    with_baseline = inputs.model_copy(update={"baseline": _baseline(inputs, for_baseline)})
    outlook = outlook_of(with_baseline, posterior, for_outlook)
    teams = summarise_teams(inputs, posterior)
    compared = [team.name for team in teams]
    if inputs.kind == "cup" and not outlook.season:
        out = {row.team for row in outlook.cup if row.out}
        compared = sorted(compared, key=out.__contains__)[:_CUP_CLUBS_COMPARED]

    forecast = Forecast(
        **dict(inputs.wholeness),
        competition=inputs.competition,
        name=inputs.name,
        kind=inputs.kind,
        national=inputs.national,
        season_name=inputs.season,
        as_of=now,
        last_result=max((match.day for match in inputs.matches if match.decided and match.day), default=None),
        model=inputs.model,
        matches_fitted=fitted.matches_fitted,
        diagnostics=fitted.diagnostics,
        provenance=_provenance(inputs, fitted),
        parameters=summarise_shared(posterior),
        teams=teams,
        fixtures=forecast_fixtures(inputs, posterior, for_fixtures, outlook.ahead),
        head_to_head=head_to_head(posterior, compared),
        checks=model_checks(inputs, fitted, for_checks),
        timings={
            name: round(seconds, 4)
            for name, seconds in (fitted.timings | {"total_seconds": perf_counter() - started}).items()
        },
        **{name: part for name, part in vars(outlook).items() if name != "ahead"},
    )
    forecast = marked(without_false_proofs(forecast), inputs)
    check_chances(forecast)
    return forecast, fitted


def _baseline(inputs: Inputs, rng: np.random.Generator) -> Baseline | None:
    """With no earlier Forecast to compare with, what has moved is measured from a fit of the round before."""
    # A user's model may take minutes to sample, and is not run twice for this alone.
    baseline = inputs.baseline or (None if inputs.stan_file else before_last_round(inputs))
    if not baseline or baseline.zones:
        return baseline
    if not (earlier := inputs_then(inputs, baseline)):
        return None
    try:
        return baseline.model_copy(update={"zones": chances_then(earlier, fit(earlier).posterior, rng)})
    except GateRefused:
        log.info(
            "%s: what moved in the last round is left out: the gate refused the fit before it.", inputs.name
        )
        return None


def _provenance(inputs: Inputs, fitted: Fit) -> Provenance:
    return Provenance(
        data_hash=inputs.data_hash(),
        model_hash=fingerprint(program_text(inputs.stan_file or inputs.model), 8),
        program=inputs.stan_file.source if inputs.stan_file else None,
        seed=inputs.seed,
        settings=fitted.settings,
        versions={
            "pitchcast": __version__,
            "cmdstan": cmdstan_version(),
            "cmdstanpy": version("cmdstanpy"),
            "numpy": np.__version__,
            "python": platform.python_version(),
        },
    )
