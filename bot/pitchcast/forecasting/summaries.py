"""Summarises a fit: each club's effects, and the scores that the prior and the posterior expect."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import combinations

import numpy as np

from pitchcast.domain.forecast import Checks, Effect, PredictiveCheck, StrengthPoint, Team
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, club_ids
from pitchcast.domain.ratings import Z_95
from pitchcast.forecasting.soundness import rounded, rounded_shares
from pitchcast.models.chances import match_chances
from pitchcast.models.fit import Fit
from pitchcast.models.posterior import Floats, Indices, Posterior
from pitchcast.models.tally import sides
from pitchcast.simulate.goals import play

_QUANTILES = {"q05": 0.05, "q25": 0.25, "q50": 0.5, "q75": 0.75, "q95": 0.95}
_SEASONS_OF_HISTORY = 2
_NO_SPREAD = 1e-8  # a user's model may hold an effect constant, and then its correlations are 0
_TYPICAL = ""  # a name that no real club can have
_REPLICATIONS = 400
_TOTALS, _MARGINS = range(11), range(-4, 5)


def summarise(draws: Floats) -> list[Effect]:
    """Summarises each column of `draws`."""
    ordered = np.sort(draws.T)
    quantiles = np.quantile(ordered, list(_QUANTILES.values()), axis=1)
    rows = rounded(np.vstack([ordered.mean(axis=1), ordered.std(axis=1, ddof=1), quantiles])).T
    return [Effect(**dict(zip(("mean", "sd", *_QUANTILES), row, strict=True))) for row in rows.tolist()]


def summarise_shared(posterior: Posterior) -> dict[str, Effect]:
    shared = posterior.shared
    return dict(zip(shared, summarise(np.column_stack(list(shared.values()))), strict=True))


def summarise_teams(inputs: Inputs, posterior: Posterior) -> tuple[Team, ...]:
    """Summarises each club, with the strongest first and those of which nothing is known last."""
    easing = np.broadcast_to(posterior.drift.easing[0, 0], len(posterior.clubs))
    draws = posterior.club_effects
    effects = {name: summarise(effect) for name, effect in draws.items()}
    strengths = summarise(posterior.attack + posterior.defence)
    correlations = {
        f"{one}_{other}": _correlations(draws[one], draws[other]) for one, other in combinations(draws, 2)
    }
    against_typical = _against_typical(posterior)
    ids, history = club_ids(inputs.matches), _weekly_history(posterior, inputs.matches)
    teams = [
        Team.model_validate(
            {
                "id": ids.get(club, ""),
                "name": club,
                "source_names": inputs.source_names.get(club, (club,)),
                "strength": strengths[place],
                "correlations": {pair: values[place] for pair, values in correlations.items()},
                "against_typical": dict(
                    zip(("p_home", "p_draw", "p_away"), against_typical[place], strict=True)
                ),
                "history": history.get(club, ()),
                "known": club not in posterior.unknown,
                "easing": round(easing[place], 3),
                **{name: summaries[place] for name, summaries in effects.items()},
            }
        )
        for place, club in enumerate(posterior.clubs)
    ]
    return tuple(sorted(teams, key=lambda team: -team.strength.mean if team.known else math.inf))


def _weekly_history(posterior: Posterior, matches: Sequence[Match]) -> dict[str, tuple[StrengthPoint, ...]]:
    """Returns each club's last strength in every week of the latest seasons."""
    seasons = sorted({past.season for past in posterior.history})[-_SEASONS_OF_HISTORY:]
    # A Monday's match belongs to the weekend.
    weeks = {(past.day - timedelta(days=1)).isocalendar()[:2]: past for past in posterior.history}
    # The model has only guessed the days within the span of a batch of undated results.
    spans = {(span[0].date(), span[1].date()) for m in matches if (span := m.played_between)}
    weeks = {week: past for week, past in weeks.items() if not any(a < past.day < b for a, b in spans)}
    points: dict[str, list[StrengthPoint]] = {club: [] for club in posterior.clubs}
    for past in (past for past in weeks.values() if past.season in seasons):
        bands = (past.strength + np.outer([0, -Z_95, Z_95], past.strength_sd)).round(4)
        for club, mean, low, high in zip(past.clubs, *bands.tolist(), strict=True):
            points.get(club, []).append(StrengthPoint(day=past.day, mean=mean, q05=low, q95=high))
    return {club: tuple(each) for club, each in points.items()}


def _correlations(one: Floats, other: Floats) -> Floats:
    covariance = np.mean(one * other, axis=0) - one.mean(axis=0) * other.mean(axis=0)
    return rounded(covariance / np.maximum(one.std(axis=0) * other.std(axis=0), _NO_SPREAD))


def _against_typical(posterior: Posterior) -> Floats:
    """Returns each club's chances on neutral ground against a club whose attack and defence are zero."""
    attack, defence, home = (
        np.asfortranarray(np.pad(effect, ((0, 0), (0, 1))))
        for effect in (posterior.attack, posterior.defence, posterior.home)
    )
    widened = replace(
        posterior, clubs=(*posterior.clubs, _TYPICAL), attack=attack, defence=defence, home=home
    )
    meetings = [Match(club, _TYPICAL, neutral=True) for club in posterior.clubs]
    return rounded_shares(match_chances(widened, meetings).outcomes)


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
    """Plays the matches once under each draw, and returns the goals as (side, draw, match).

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
    """Compares replicated counts with those observed. Each array has the shape (replications, matches)."""

    def shares(counts: Indices) -> Floats:
        capped = np.clip(counts, values[0], values[-1])
        return np.column_stack([np.mean(capped == value, axis=1) for value in values])

    q05, q50, q95 = rounded(np.quantile(shares(replayed), (0.05, 0.5, 0.95), axis=0)).tolist()
    seen = rounded(shares(observed))[0].tolist() if observed.size else None
    return PredictiveCheck(goals=tuple(values), q05=q05, q50=q50, q95=q95, observed=seen)
