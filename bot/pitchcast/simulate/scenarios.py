"""Gives the strengths that simulated matches are played with.

A scenario is one posterior draw with its own path of drift. Season `n` is played under scenario `n %
SCENARIOS`, so a club's matches share their uncertainty.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pitchcast.domain.match import Match, Status
from pitchcast.models.posterior import Floats, Indices, Posterior
from pitchcast.simulate.goals import Counts, compact

SCENARIOS = 4_000
_NO_DATE = (Status.POSTPONED, Status.AWARDED)
_ALIKE = 3  # the clubs at one end of a league that stand for a guest from the division beyond it


def scenarios_of(
    posterior: Posterior, clubs: Sequence[str], division: Sequence[int], rng: np.random.Generator
) -> Posterior:
    """Returns SCENARIOS draws, with a column for each of the clubs.

    A club that the posterior lacks is like the league's weakest if its `division` is -1 (the one below), and
    like its strongest if it is 1. Otherwise it plays as a random known club in each scenario.
    """
    drawn = posterior.thinned(SCENARIOS)
    place = {club: index for index, club in enumerate(posterior.clubs)}
    strength = (drawn.attack + drawn.defence).mean(axis=0)
    members = sorted(
        (place[club] for club, end in zip(clubs, division, strict=True) if club in place and not end),
        key=strength.__getitem__,
    )
    ends = {-1: members[:_ALIKE], 1: members[-_ALIKE:]}
    effects = np.array([drawn.attack.T, drawn.defence.T, drawn.home.T], np.float32)
    columns = []
    for club, end in zip(clubs, division, strict=True):
        if club in place:
            columns.append(effects[:, place[club]])
        elif end:
            column = effects[:, ends[end]].mean(axis=1)
            if club in posterior.guests:
                column[:2] += (posterior.guests[club] - strength[ends[end]].mean()) / 2
            columns.append(column)
        else:
            columns.append(effects[:, rng.choice(members or len(place), SCENARIOS), np.arange(SCENARIOS)])
    attack, defence, home = (effect.T for effect in np.stack(columns, axis=1))
    drift = drawn.drift.of([place.get(club) for club in clubs])
    return replace(
        drawn,
        clubs=tuple(clubs),
        intercept=compact(drawn.intercept),
        attack=attack,
        defence=defence,
        home=home,
        drift=drift,
    )


def lined_up(scenarios: Posterior, lineup: Counts) -> Posterior:
    """Returns a draw for each season, whose columns are the clubs in that season's column of `lineup`."""
    repeats = lineup.shape[1] // SCENARIOS
    cells = lineup.astype(np.intp) * SCENARIOS + np.tile(np.arange(SCENARIOS), repeats)
    attack, defence, home = (
        effect.T.take(cells).T for effect in (scenarios.attack, scenarios.defence, scenarios.home)
    )
    return replace(
        scenarios, intercept=np.tile(scenarios.intercept, repeats), attack=attack, defence=defence, home=home
    )


def rates(
    scenarios: Posterior, host: int, visitor: int, neutral: bool, key: str = ""
) -> tuple[Floats, Floats]:
    home, away = scenarios.rates(np.array([host]), np.array([visitor]), neutral, [key])
    return home[:, 0], away[:, 0]


def upcoming(remaining: Sequence[Match], decided: Sequence[Match]) -> list[Match]:
    """Returns the fixtures whose dates can be believed: not postponed, nor overtaken by later results."""
    latest = max((match.day for match in decided if match.day), default=None)
    return [
        match
        for match in remaining
        if match.day and match.day >= (latest or match.day) and match.status not in _NO_DATE
    ]


def weeks_ahead(
    remaining: Sequence[Match], decided: Sequence[Match], clubs: int, rng: np.random.Generator
) -> Indices:
    """Returns each match's whole weeks from the next one. Undated matches come last, at a round a week."""
    days = {match.key: match.day.toordinal() for match in upcoming(remaining, decided) if match.day}
    start = min(days.values(), default=0)
    weeks = np.array([(days.get(match.key, start) - start) // 7 for match in remaining], dtype=np.intp)
    undated = np.flatnonzero([match.key not in days for match in remaining])
    weeks[undated] = weeks.max(initial=0) + bool(days) + rng.permutation(undated.size) // max(clubs // 2, 1)
    return weeks
