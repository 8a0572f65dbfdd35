"""Prepares the form model's data for Stan, and turns Stan's draws into a posterior of the clubs.

A Kalman filter follows the clubs. Stan samples only the league's *traits*, the few ways in which it differs
from the leagues of the tuning. The filter reads the league once with the tuned settings, and once more with
each trait raised. The differences say, to first order, how each match's prediction depends on the traits,
which gives Stan a normal likelihood for them. They also say how the clubs' effects depend on the traits, so
that each of Stan's draws can be completed with a draw of the clubs from the filter's normal distribution.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pitchcast.domain.forecast import SenseCheck
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.text import fingerprint
from pitchcast.models import departures, sense
from pitchcast.models.attempts import PreparedModel
from pitchcast.models.form.drift import drift_of
from pitchcast.models.form.filter import LeagueFilter
from pitchcast.models.form.history import TRAIT_STEP, FilteredSeason, filter_seasons, filter_with_trait
from pitchcast.models.form.seasons import league_rho, seasons_of
from pitchcast.models.form.settings import tuned
from pitchcast.models.form.state import LeagueState
from pitchcast.models.posterior import Floats, PastRatings, Posterior, mirrored
from pitchcast.models.sampler import Draws
from pitchcast.models.tally import forecast_clubs, next_match_day

_WIDEST = 8.0  # the prior of the traits can be this many times wider than among professional leagues
_JITTER = 1e-10  # effects against the average club sum to zero, which leaves their covariance singular


def prepare(inputs: Inputs) -> PreparedModel:
    settings, clubs, day = tuned(), forecast_clubs(inputs), next_match_day(inputs)
    current = inputs.season, sorted(clubs)
    filtered = filter_seasons(
        seasons_of(inputs.matches, inputs.signals, inputs.arrivals, current, inputs.rules)
    )
    seasons = [each.season for each in filtered]
    steps = [step for season in seasons for step in season.steps]
    base = [each.after for each in filtered]
    varied = [filter_with_trait(name, seasons) for name in settings.traits]
    state, *others = (filters[-1].state_on(day, seasons[-1]) for filters in (base, *varied))
    # Strongest first, so that no club's draws depend on its name.
    strengths = dict(zip(state.clubs, state.strengths().round(8), strict=True))
    clubs = tuple(sorted(clubs, key=lambda club: -strengths[club]))
    rows = _effect_rows(state, clubs)
    mean, variance = state.moments(rows)
    varied_moments = np.array([other.moments(_effect_rows(other, clubs)) for other in others])
    trait_sd = np.array([trait.sd for trait in settings.traits.values()])

    def read(draws: Draws) -> Posterior:
        in_steps = draws["departure"][:, :-1] / TRAIT_STEP
        typical = in_steps.mean(axis=0)
        root = np.linalg.cholesky(rows @ state.covariance @ rows.T + _JITTER * np.eye(len(rows)))
        noise = mirrored(np.random.default_rng(inputs.seed), len(in_steps), len(rows)) @ root.T
        widening = np.exp(typical @ np.log((varied_moments[:, 1] + _JITTER) / (variance + _JITTER)) / 2)
        found = _posterior(clubs, mean + in_steps @ (varied_moments[:, 0] - mean) + widening * noise)
        traits = dict(zip(settings.traits, (TRAIT_STEP * trait_sd * in_steps).T, strict=True))
        means = {name: float(values.mean()) for name, values in traits.items()}
        sampled = {
            "spread": np.exp(traits["spread"]),
            "change": np.exp(traits["change"]),
            "home_departure": traits["home"] / 2,
            "easing_off": 1 + traits["easing_off"],
            "oddness": draws["width"],
        }
        return replace(
            found,
            rho=league_rho(steps, settings.rho) + settings.rho_shift,
            drift=drift_of(state, means, seasons[-1].projected, inputs.season_matches, day, clubs),
            history=_history(filtered, found),
            guests={
                club: settings.newcomer_strength(arrival, float(state.strengths().std()))
                for club, arrival in seasons[-1].arrivals.items()
                if club not in clubs
            },
            parameters=sampled | {"home": found.home.mean(axis=1)},
            from_stan=sampled,
            on_the_day=_on_the_day(filtered[-1], [filters[-1] for filters in varied], typical),
        )

    def prior(rng: np.random.Generator, count: int) -> Posterior:
        fresh = LeagueState(settings, clubs)
        states = fresh.mean + fresh.sd * rng.standard_normal((count, len(fresh.sd)))
        return _posterior(clubs, states @ _effect_rows(fresh, clubs).T)

    def checks(posterior: Posterior) -> list[SenseCheck]:
        latest = next((each for each in reversed(filtered) if each.season.steps), filtered[-1])
        prices = sense.worst(check for each in filtered for check in each.price_checks)
        means = dict(zip(posterior.clubs, (posterior.attack + posterior.defence).mean(axis=0), strict=True))
        # A league that has prices is a professional one, however odd a fault makes it look.
        oddness = 1 if prices else posterior.parameters["oddness"].mean()
        return [*prices, *latest.score_checks, filtered[-1].jumps_to(day, means, oddness)]

    provenance: dict[str, float | str] = {
        "signals": ",".join(inputs.signals),
        "carry_over": seasons[-1].carry_over,
        "tuning": fingerprint(settings.model_dump_json(), 8),
    }
    played = [match for step in steps for match in step.matches]
    return PreparedModel(
        _stan_data(base, varied, state), played, read, prior, departures.EFFORT, provenance, checks
    )


def _effect_rows(state: LeagueState, clubs: Sequence[str]) -> Floats:
    """Returns the matrix that turns the state into the clubs' strengths, styles, home edges and level."""
    rows, order = state.ratings, [state.clubs.index(club) for club in clubs]
    return np.vstack([rows.strength[order], rows.style[order], rows.home + rows.ground[order], rows.level])


def _posterior(clubs: tuple[str, ...], effects: Floats) -> Posterior:
    """Reads `effects`, whose row for a draw has the clubs' strengths, styles, home edges, and the level."""
    strength, style, home_edge = np.split(effects[:, :-1], 3, axis=1)
    attack, defence = (strength + style) / 2, (strength - style) / 2
    return Posterior(clubs, effects[:, -1], attack, defence, home_edge / 2, club_home=True)


def _stan_data(
    base: Sequence[LeagueFilter], varied: Sequence[Sequence[LeagueFilter]], state: LeagueState
) -> dict[str, Floats]:
    """Returns the normal likelihood of the traits, and last of the league's level of goals.

    The filter already knows that level. Stan is told of it only as evidence of how unusual the league is.
    """

    def observations(filters: Sequence[LeagueFilter]) -> Floats:
        return np.hstack([np.empty((3, 0)), *(r.edge_observations for each in filters for r in each.results)])

    settings = tuned()
    sd, unusual = np.array([(trait.sd, trait.unusual) for trait in settings.traits.values()]).T
    predicted, innovations, variances = observations(base)
    slopes = np.array([observations(each)[0] - predicted for each in varied]) / (TRAIT_STEP * sd[:, None])
    # The filter's posterior of the level, less the prior that it started from, is the level's likelihood.
    [level], [level_variance] = state.moments(state.ratings.level)
    precision = max(1 / level_variance - 1 / settings.components["level"].sd ** 2, 0)
    information = np.diag(np.append(0 * sd, precision))
    information[:-1, :-1] = slopes / variances @ slopes.T
    level_score = (level - settings.level) / level_variance if precision else 0
    score = np.append(slopes @ (innovations / variances), level_score)
    sd, unusual = np.append(sd, settings.level_sd), np.append(unusual, 0)
    return departures.stan_data(information, score, sd, _WIDEST, unusual)


def _on_the_day(
    season: FilteredSeason, varied: Sequence[LeagueFilter], in_steps: Floats
) -> dict[str, Floats]:
    """Returns the edge, its variance and the pace predicted before each match, given the league's traits."""
    changes = [replace(season, after=after).predictions - season.predictions for after in varied]
    found = season.predictions + np.tensordot(in_steps, changes, 1) * [[1], [0], [1]]
    return dict(zip((m.key for step in season.season.steps for m in step.matches), found.T, strict=True))


def _history(filtered: Sequence[FilteredSeason], posterior: Posterior) -> list[PastRatings]:
    """Returns the filter's ratings after every step, with the posterior in place of this season's last."""
    found = []
    for each in filtered:
        for step, result in each.steps:
            (strength, variance), style = result.after.strength, result.after.style
            season = each.season
            found.append(
                PastRatings(step.last_day, season.name, season.clubs, strength, variance**0.5, style)
            )
    if filtered[-1].season.steps:
        strength, style = posterior.attack + posterior.defence, posterior.attack - posterior.defence
        moments = strength.mean(axis=0), strength.std(axis=0), style.mean(axis=0)
        found[-1] = PastRatings(*found[-1][:2], posterior.clubs, *moments)
    return found
