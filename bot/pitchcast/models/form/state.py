"""Holds a league's state in the Kalman filter, and passes it from one season to the next.

The state holds each component of the settings in turn, with one element for each club or one for the league.
It ends with a constant 1, so that a linear function of it can carry an offset.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pitchcast.domain.inputs import Arrival
from pitchcast.models.form.settings import FormSettings
from pitchcast.models.kalman import GaussianState
from pitchcast.models.posterior import Floats, Indices

_OF_CLUBS = ("strength", "style", "ground")


class EffectRows(NamedTuple):
    """These matrices turn the state into effects. Each has a row for every club, or one for the league."""

    strength: Floats  # attack + defence
    style: Floats  # attack - defence
    ground: Floats  # a club's own extra home edge
    home: Floats
    level: Floats  # the log goal rate of an average side

    def centred(self) -> "EffectRows":
        """Measures strength and style from the average club, which changes no match's goal rates."""
        strength, style = self.strength.mean(axis=0), self.style.mean(axis=0)
        return self._replace(
            strength=self.strength - strength, style=self.style - style, level=self.level + style
        )


class Estimates(NamedTuple):
    """These are a league's effects at one moment, without their covariances."""

    strength: Floats  # (2, clubs): the means, then the variances
    style: Floats
    home: float
    level: float


class LeagueState(GaussianState):
    def __init__(self, settings: FormSettings, clubs: Sequence[str]) -> None:
        parts = settings.components.values()
        sizes = [len(clubs) if part.effect in _OF_CLUBS else 1 for part in parts]
        table = [(c.sd, c.memory, c.late, not c.absorbed_by, c.rated, c.forecast_weight) for c in parts]
        columns = np.repeat([*table, (0, np.inf, 0, 1, 1, 1)], [*sizes, 1], axis=0).T
        super().__init__(*columns[:2])
        self._late, self.priced, self.rated, self.forecast_weight = columns[2:]
        self.mean[-1], self.clubs, self._settings = 1, tuple(clubs), settings
        places = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
        self._places = dict(zip(settings.components, places, strict=True))
        self._departed: dict[str, float] = {}  # each club's strength when it was last in the league

        rows = {
            name: np.zeros((len(clubs) if name in _OF_CLUBS else 1, len(self.sd)))
            for name in EffectRows._fields
        }
        for part, own in zip(parts, places, strict=True):
            if part.effect in rows:
                rows[part.effect][:, own] = np.eye(len(own))
        rows["home"][0, -1], rows["level"][0, -1] = settings.home, settings.level
        self.effects = EffectRows(**rows)
        # The published ratings are of each club at full effort, against the average club.
        self.ratings = EffectRows(*(r * self.forecast_weight * self.rated for r in self.effects.centred()))

    def strengths(self) -> Floats:
        return self.ratings.strength @ self.mean

    def estimates(self) -> Estimates:
        _, style, _, [home], [level] = (rows @ self.mean for rows in self.ratings)
        return Estimates(np.array(self.moments(self.ratings.strength)), style, home, level)

    def predict_in_season(self, days: float, lateness: float) -> None:
        """Moves the state on. `lateness` goes from 0 to 1 as a season ends, when effort changes faster."""
        self.predict(days, 1 + lateness * self._late)

    def next_season(
        self, days: float, clubs: Sequence[str], arrivals: Mapping[str, Arrival], carry_over: float = 1.0
    ) -> "LeagueState":
        """Returns the state after a summer of so many days, with the new season's clubs.

        `carry_over` is the share of the clubs' effects that is kept, beyond their usual ageing.
        """
        settings, old, new = self._settings, self.copy(), LeagueState(self._settings, clubs)
        kept, of_clubs = np.ones(len(old.sd)), np.ones(len(new.sd))
        for name, part in settings.components.items():
            kept[old._places[name]] = 0 if part.resets else np.exp(-(days + part.summer) / part.memory)
            of_clubs[new._places[name]] = carry_over if part.effect in _OF_CLUBS else 1
        old.decay(kept)
        strengths = old.strengths()
        new._departed = self._departed | dict(zip(self.clubs, strengths, strict=True))

        stayed = np.array([club in self.clubs for club in clubs])
        were = [self.clubs.index(club) for club in clubs if club in self.clubs]
        transition, noise = np.zeros((len(new.sd), len(old.sd))), np.zeros(len(new.sd))
        transition[-1, -1] = 1
        for name, part in settings.components.items():
            here, there = new._places[name], old._places[name]
            if part.effect in _OF_CLUBS:
                transition[here[stayed], there[were]] = 1
                transition[np.ix_(here[~stayed], there)] = 1 / len(there)  # a newcomer starts as the average
                noise[here[~stayed]] = (part.newcomer_sd or part.sd) ** 2
            else:
                transition[here, there] = 1
        for place in np.flatnonzero(~stayed).tolist():
            arrival, row = arrivals.get(clubs[place]), new._places["standing"][place]
            start = settings.newcomer_strength(arrival, float(strengths.std()))
            before = new._departed.get(clubs[place], start)
            transition[row, -1] = start + settings.returning * (before - start)
            transition[row, old._places["intake"]] = 1
        new.mean = transition @ old.mean
        new.covariance = transition @ old.covariance @ transition.T + np.diag(noise)
        new.decay(of_clubs)
        return new

    def absorb_into_prices(self, clubs: Indices) -> None:
        """Counts what these clubs' earlier matches showed as priced, since new prices already hold it."""
        for name, part in self._settings.components.items():
            if part.absorbed_by:
                unpriced = self._places[name][clubs]
                self.mean[self._places[part.absorbed_by][clubs]] += self.mean[unpriced]
                self.mean[unpriced] = 0
