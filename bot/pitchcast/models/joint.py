"""The joint model takes a cup's clubs as their pool rates them.

A *pool* is all the competitions that share clubs. Its ratings are normal distributions of each club's
strength (attack + defence) and style (attack - defence), from which the cup's posterior is drawn.
"""

import numpy as np

from pitchcast.domain.inputs import Division, Inputs
from pitchcast.domain.ratings import Normal, Ratings
from pitchcast.models.attempts import Attempts
from pitchcast.models.pool.easing import easing
from pitchcast.models.pool.rate import rate
from pitchcast.models.pool.settings import tuned
from pitchcast.models.posterior import WEEKS_AHEAD, Drift, Floats, Posterior, mirrored
from pitchcast.models.tally import forecast_clubs, next_match_day

_PRIOR_SD = 0.5  # of a club's strength, over its division's level and its standing there


def ratings_for(inputs: Inputs, attempts: Attempts) -> Ratings:
    """Returns the ratings that the inputs hold, or else rates the pool whose matches they hold."""
    if inputs.ratings:
        return inputs.ratings
    others = [member for member in inputs.divisions if member.key != inputs.competition]
    alone = Division(name=inputs.name, tier=1, matches=inputs.matches, kind="cup", key=inputs.competition)
    cup = next((member for member in inputs.divisions if member.key == inputs.competition), alone)
    # A baseline hides the latest results of the inputs.
    hidden = {match.key for match in inputs.season_matches if match.pending}
    matches = tuple(match.as_fixture() if match.key in hidden else match for match in cup.matches)
    cup = cup.model_copy(update={"matches": matches, "asked": forecast_clubs(inputs)})
    return rate([*others, cup], inputs.signals, attempts).for_cup(inputs.competition)


def posterior(inputs: Inputs, ratings: Ratings) -> Posterior:
    """Draws the clubs' effects against the cup's average club. A division's clubs share its level's error."""
    terms, by_id = ratings.cups[inputs.competition], {club.id: club for club in ratings.clubs}
    # Stored ratings may be older than a club's entry.
    stranger = ratings.clubs[-1]._replace(known=False)
    rated = {name: by_id.get(terms.clubs.get(name, ""), stranger) for name in forecast_clubs(inputs)}
    names = tuple(sorted(rated, key=lambda name: -rated[name].strength.mean))
    clubs, rng = [rated[name] for name in names], np.random.default_rng(inputs.seed)

    def draws(moments: list[Normal], units: Floats | None = None) -> Floats:
        mean, sd = np.reshape(moments, (-1, 2)).T
        return np.asarray(mean + sd * (unit(len(moments)) if units is None else units))

    def unit(count: int) -> Floats:
        return mirrored(rng, ratings.diagnostics.draws, count)

    groups = [level.name for level in ratings.levels]
    of_groups, tied = unit(len(groups) + 1), np.array([club.with_group for club in clubs])
    shared = of_groups[:, [groups.index(club.group) if club.group in groups else -1 for club in clubs]]
    strength = draws(
        [club.strength for club in clubs], tied * shared + np.sqrt(1 - tied**2) * unit(len(clubs))
    )
    style, ground = draws([club.style for club in clubs]), draws([club.ground for club in clubs])
    home, pace = draws([terms.home, terms.pace]).T
    typical, usual_style = strength.mean(axis=1, keepdims=True), style.mean(axis=1, keepdims=True)
    strength, style = terms.gaps * (strength - typical), style - usual_style
    levels = terms.gaps * (draws([level.strength for level in ratings.levels], of_groups[:, :-1]) - typical)
    return Posterior(
        names,
        pace + usual_style[:, 0],
        (strength + style) / 2,
        (strength - style) / 2,
        (home[:, None] + ground) / 2,
        rho=ratings.rho,
        drift=Drift.steady(*ratings.weekly_drift)._replace(easing=_easing(inputs, names)),
        club_home=bool(ground.any()),
        parameters={"home": home / 2} | {f"level of {name}": levels[:, at] for at, name in enumerate(groups)},
        on_the_day={key: np.array(found) for key, found in terms.on_the_day.items()},
        unknown={name: club.group for name, club in rated.items() if not club.known},
    )


def _easing(inputs: Inputs, clubs: tuple[str, ...]) -> Floats:
    """Returns the strength that clubs lose by easing off in their next match, as (weeks, 2, clubs)."""
    found = np.zeros((WEEKS_AHEAD, 2, len(clubs)))
    today = next_match_day(inputs)
    for match, club, loss in easing(inputs.season_matches):
        if match.pending and match.day:
            found[: max(match.day.toordinal() - today, 0) // 7 + 1, 0, clubs.index(club)] = loss
    return found


def prior(clubs: tuple[str, ...], national: bool, rng: np.random.Generator, count: int) -> Posterior:
    football, shape = tuned().nations if national else tuned().clubs, (count, len(clubs))
    strength = rng.normal(0, max(football.outsider.sd, _PRIOR_SD), shape)
    style = rng.normal(0, football.style.sd, shape)
    pace, home = (rng.normal(term.mean, term.sd, count) for term in (football.level, football.home))
    attack, defence = (strength + style) / 2, (strength - style) / 2
    return Posterior(clubs, pace, attack, defence, np.broadcast_to(home[:, None] / 2, shape))
