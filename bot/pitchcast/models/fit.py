"""Fits the model that some inputs name, and returns a posterior that has passed the gate."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from importlib import import_module
from itertools import islice

from pitchcast.domain.errors import InputError
from pitchcast.domain.forecast import Diagnostics, SenseCheck, Trace
from pitchcast.domain.format import MOST_CUP_CLUBS
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, clubs_of
from pitchcast.models import joint, sense
from pitchcast.models.attempts import Attempts, PreparedModel, Prior
from pitchcast.models.gate import traces_of
from pitchcast.models.posterior import Posterior
from pitchcast.models.sampler import StanRun

_MOST_CLUBS = {"league": 100, "cup": MOST_CUP_CLUBS}
_MOST_TRACES = 9


@dataclass(frozen=True)
class Fit:
    posterior: Posterior  # its draws are one chain after another
    prior: Prior | None
    matches_fitted: int
    diagnostics: Diagnostics
    traces: tuple[Trace, ...]
    sense: tuple[SenseCheck, ...]
    settings: dict[str, float | int | str]
    timings: dict[str, float]
    run: StanRun | None  # None for a cup that was given its ratings
    matches: Sequence[Match]  # the competition's own, of those that were fitted


def prepare(inputs: Inputs) -> PreparedModel:
    family = import_module(f"pitchcast.models.{inputs.spec.family}")
    prepared: PreparedModel = family.prepare(inputs.without_guests())
    return prepared


def fit(inputs: Inputs, *, cores: int | None = None) -> Fit:
    """Fits the model that the inputs name. Raises GateRefused. The numbers do not depend on `cores`."""
    clubs, most = len(inputs.season_clubs), _MOST_CLUBS["cup" if inputs.spec.pooled else inputs.kind]
    if clubs > most:
        hint = " If it is a cup, choose the cup model." if inputs.kind == "league" else ""
        raise InputError(
            f"it has {clubs:,} clubs in one season, and a {inputs.kind} may have {most:,}.{hint}", inputs.name
        )
    attempts = Attempts.of(inputs, cores)
    fitted = _from_pool(inputs, attempts) if inputs.spec.pooled else _sampled(inputs, attempts)
    sense.insist(inputs.name, fitted.sense)
    if inputs.spec.filtered:
        filtered = {"filtered": ("intercept", *fitted.posterior.club_effects)}
        return replace(fitted, diagnostics=fitted.diagnostics.model_copy(update=filtered))
    return fitted


def _sampled(inputs: Inputs, attempts: Attempts) -> Fit:
    with attempts.timed("prepare_seconds"):
        prepared = prepare(inputs)
    posterior, diagnostics, effort = attempts.sample(prepared.data, prepared.effort, prepared.read)
    # After a season, even of a club that is new to the league it is known how such clubs fare.
    if all(match.season == inputs.season for match in prepared.matches):
        unknown = set(posterior.clubs) - clubs_of(prepared.matches)
        posterior = replace(posterior, unknown=dict.fromkeys(unknown, ""))
    best = int((posterior.attack + posterior.defence).mean(axis=0).argmax())
    effects = {} if inputs.spec.filtered else posterior.club_effects
    of_best = {name: draws[:, best] for name, draws in effects.items()}
    scalars = {name: draws for name, draws in posterior.sampled.items() if draws.ndim == 1}
    return Fit(
        posterior,
        prepared.prior,
        len(prepared.matches),
        diagnostics,
        traces_of(dict(islice(scalars.items(), _MOST_TRACES))) + traces_of(of_best, posterior.clubs[best]),
        (*prepared.checks(posterior), sense.against_table(posterior, inputs.season_matches)),
        {**prepared.settings, **asdict(effort)},
        attempts.timings,
        attempts.run,
        prepared.matches,
    )


def _from_pool(inputs: Inputs, attempts: Attempts) -> Fit:
    ratings = joint.ratings_for(inputs, attempts)
    posterior = joint.posterior(inputs, ratings)
    return Fit(
        posterior,
        lambda rng, count: joint.prior(posterior.clubs, ratings.national, rng, count),
        ratings.matches_fitted,
        ratings.diagnostics,
        ratings.traces,
        (
            *ratings.cups[inputs.competition].sense,
            *ratings.sense,
            sense.against_table(posterior, inputs.season_matches),
        ),
        ratings.settings,
        attempts.timings,
        attempts.run,
        [match for match in inputs.season_matches if match.played],
    )
