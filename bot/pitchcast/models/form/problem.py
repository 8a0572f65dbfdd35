"""The form model as a problem for the sampler.

The filter reads the league once with the tuned settings, and once more with each trait moved a step. The
differences say how every match's forecast depends on the traits, which gives Stan their likelihood, and how
the clubs' effects do.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from statistics import NormalDist

import numpy as np

from pitchcast.domain.fingerprint import fingerprint
from pitchcast.domain.forecast import StrengthPoint
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.sense import SenseCheck
from pitchcast.models import departures, sense
from pitchcast.models.form.ahead import drift_of, next_match_day
from pitchcast.models.form.belief import Belief
from pitchcast.models.form.evidence import gather, league_rho
from pitchcast.models.form.filter import Filter
from pitchcast.models.form.settings import tuned
from pitchcast.models.form.walk import Walked, walk, walk_with
from pitchcast.models.posterior import Floats, Posterior, mirrored
from pitchcast.models.problem import Draws, Problem
from pitchcast.models.tally import forecast_clubs

_SEASONS_OF_HISTORY = 2
_WIDEST = 8.0  # times the usual, for the prior of the traits
_Z_95 = NormalDist().inv_cdf(0.95)
_JITTER = 1e-10  # effects against the average club sum to zero, which leaves their covariance singular


def prepare(inputs: Inputs) -> Problem:
    settings, clubs = tuned(), forecast_clubs(inputs)
    current = inputs.season, sorted(clubs)
    walked = walk(gather(inputs.matches, inputs.signals, inputs.arrivals, current, inputs.rules))
    seasons = [each.season for each in walked]
    steps = [step for season in seasons for step in season.steps]
    played = [match for step in steps for match in step.matches]
    day = next_match_day(inputs, played)
    base, varied = [each.after for each in walked], [walk_with(name, seasons) for name in settings.traits]
    belief, *others = (filters[-1].on(day, seasons[-1]) for filters in (base, *varied))
    step_sizes = np.array([trait.step for trait in settings.traits.values()])
    # Strongest first, so that no club's draws depend on its name.
    strengths = dict(zip(belief.clubs, belief.strengths().round(8), strict=True))
    clubs = tuple(sorted(clubs, key=lambda club: -strengths[club]))
    rows = _rows(belief, clubs)
    mean, variance = belief.moments(rows)
    changes = np.array([other.moments(_rows(other, clubs)) for other in others])
    data, sd = _stan_data(base, varied, belief)
    rho = league_rho(steps, settings.rho) + settings.rho_shift

    def read(draws: Draws) -> Posterior:
        traits = (draws["departure"] * sd)[:, :-1]
        moved = traits / step_sizes
        typical = moved.mean(axis=0)
        root = np.linalg.cholesky(rows @ belief.covariance @ rows.T + _JITTER * np.eye(len(rows)))
        doubt = mirrored(np.random.default_rng(inputs.seed), len(moved), len(rows)) @ root.T
        widening = np.exp(typical @ np.log((changes[:, 1] + _JITTER) / (variance + _JITTER)) / 2)
        found = _posterior(clubs, mean + moved @ (changes[:, 0] - mean) + widening * doubt)
        multiples = dict(zip(settings.traits, traits.T, strict=True))
        own = {name: float(values.mean()) for name, values in multiples.items()}
        return replace(
            found,
            rho=rho,
            drift=drift_of(belief, own, seasons[-1].race, inputs.season_matches, day, clubs),
            history=_history(walked, found),
            guests={
                club: settings.start(arrival, float(belief.strengths().std()))
                for club, arrival in seasons[-1].arrivals.items()
                if club not in clubs
            },
            parameters={
                "spread": np.exp(multiples["spread"]),
                "change": np.exp(multiples["change"]),
                "home": found.home.mean(axis=1),
                "easing_off": 1 + multiples["easing_off"],
                "oddness": draws["width"],
            },
            on_the_day=_on_the_day(walked[-1], [filters[-1] for filters in varied], typical),
        )

    def prior(rng: np.random.Generator, count: int) -> Posterior:
        fresh = Belief(settings, clubs)
        states = fresh.mean + fresh.sd * rng.standard_normal((count, len(fresh.sd)))
        return _posterior(clubs, states @ _rows(fresh, clubs).T)

    def checks(posterior: Posterior) -> list[SenseCheck]:
        latest = next((each for each in reversed(walked) if each.season.steps), walked[-1])
        prices = sense.worst(check for each in walked for check in each.prices)
        strengths = dict(
            zip(posterior.clubs, (posterior.attack + posterior.defence).mean(axis=0), strict=True)
        )
        # A league that has prices is a professional one, however odd a fault makes it look.
        oddness = 1 if prices else posterior.parameters["oddness"].mean()
        jumps = walked[-1].jumps_to(day, strengths, oddness)
        return [*prices, *latest.score_checks, jumps]

    provenance = {"signals": ",".join(inputs.signals), "tuning": fingerprint(settings.model_dump_json(), 8)}
    return Problem(data, played, read, prior, departures.EFFORT, provenance, checks)


def _rows(belief: Belief, clubs: Sequence[str]) -> Floats:
    shown, order = belief.shown, [belief.clubs.index(club) for club in clubs]
    return np.vstack(
        [shown.strength[order], shown.style[order], shown.home + shown.ground[order], shown.level]
    )


def _posterior(clubs: tuple[str, ...], values: Floats) -> Posterior:
    strength, style, home_edge = np.split(values[:, :-1], 3, axis=1)
    attack, defence = (strength + style) / 2, (strength - style) / 2
    return Posterior(clubs, values[:, -1], attack, defence, home_edge / 2, club_home=True)


def _stan_data(
    base: Sequence[Filter], varied: Sequence[Sequence[Filter]], belief: Belief
) -> tuple[dict[str, Floats], Floats]:
    """And each departure's usual size. The last is the level of goals, which only tells how odd it is."""

    def readings(filters: Sequence[Filter]) -> Floats:
        return np.hstack([np.empty((3, 0)), *(note.readings for each in filters for note in each.notes)])

    settings = tuned()
    steps, sd, unusual = np.array([(t.step, t.sd, t.unusual) for t in settings.traits.values()]).T
    expected, misses, variances = readings(base)
    slopes = np.array([readings(filters)[0] - expected for filters in varied]) / steps[:, None]
    # The filter's belief about the level, less the prior that it started from.
    [level], [doubt] = belief.moments(belief.shown.level)
    weight = max(1 / doubt - 1 / settings.terms["level"].sd ** 2, 0)
    information = np.diag(np.append(0 * sd, weight))
    information[:-1, :-1] = slopes / variances @ slopes.T
    score = np.append(slopes @ (misses / variances), (level - settings.level) / doubt if weight else 0)
    sd = np.append(sd, settings.level_sd)
    return departures.stan_data(information, score, sd, _WIDEST, np.append(unusual, 0)), sd


def _on_the_day(season: Walked, varied: Sequence[Filter], moved: Floats) -> dict[str, Floats]:
    changes = [replace(season, after=after).forecasts - season.forecasts for after in varied]
    forecasts = season.forecasts + np.tensordot(moved, changes, 1) * [[1], [0], [1]]
    return dict(zip((m.key for step in season.season.steps for m in step.matches), forecasts.T, strict=True))


def _history(walked: Sequence[Walked], posterior: Posterior) -> dict[str, tuple[StrengthPoint, ...]]:
    """Each club's strength week by week, as the filter judged it at the time. It ends at the posterior."""
    weeks: dict[str, dict[tuple[int, int], tuple[date, float, float]]] = {c: {} for c in posterior.clubs}

    def add(day: date, clubs: Sequence[str], moments: Floats) -> None:
        week = (day - timedelta(days=1)).isocalendar()[:2]  # a Monday's match belongs to the weekend
        for club, mean, variance in zip(clubs, *moments.tolist(), strict=True):
            weeks.get(club, {})[week] = day, mean, _Z_95 * variance**0.5

    for each in walked[-_SEASONS_OF_HISTORY:]:
        for step, note in each.steps:
            add(step.last_day, each.season.clubs, note.after.strength)
    if steps := walked[-1].season.steps:
        strength = posterior.attack + posterior.defence
        add(steps[-1].last_day, posterior.clubs, np.array([strength.mean(axis=0), strength.var(axis=0)]))
    return {
        club: tuple(
            StrengthPoint(day=day, mean=round(mid, 4), q05=round(mid - by, 4), q95=round(mid + by, 4))
            for day, mid, by in points.values()
        )
        for club, points in weeks.items()
    }
