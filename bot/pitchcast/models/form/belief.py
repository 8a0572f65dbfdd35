"""A Gaussian belief about a league's state, and how a summer changes it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pitchcast.domain.inputs import Arrival
from pitchcast.models.form.settings import FormSettings
from pitchcast.models.kalman import Gaussian
from pitchcast.models.posterior import Floats, Indices

_USUAL_GAP = 7.0  # days; anything longer is a break
_OF_CLUBS = ("strength", "style", "ground")


class Effects(NamedTuple):
    """Rows that turn the state into effects: one for each club, or one for the league."""

    strength: Floats
    style: Floats
    ground: Floats
    home: Floats
    level: Floats

    def centred(self) -> "Effects":
        """The same matches, with strength and style measured from the average club."""
        strength, style = self.strength.mean(axis=0), self.style.mean(axis=0)
        return self._replace(
            strength=self.strength - strength, style=self.style - style, level=self.level + style
        )


class State(NamedTuple):
    """A belief in short."""

    strength: Floats  # (2, clubs): the means, and the variances
    style: Floats
    home: float
    level: float


class Belief(Gaussian):
    """The state holds each term in turn, and ends with a constant 1 so that a row can carry an offset."""

    def __init__(self, settings: FormSettings, clubs: Sequence[str]) -> None:
        terms = settings.terms.values()
        sizes = [len(clubs) if term.effect in _OF_CLUBS else 1 for term in terms]
        table = [(t.sd, t.memory, t.summer, t.early, t.late, t.priced, t.rated, t.worth) for t in terms]
        constant = (0, np.inf, 0, 0, 0, 1, 1, 1)
        columns = np.repeat([*table, constant], [*sizes, 1], axis=0).T
        super().__init__(*columns[:2])
        self._summer, self._early, self._late, self.priced, self.rated, self.worth = columns[2:]
        self.mean[-1], self.clubs, self._settings = 1, tuple(clubs), settings
        self._places = dict(
            zip(settings.terms, np.split(np.arange(sum(sizes)), np.cumsum(sizes)), strict=False)
        )
        self._club_of = np.concatenate([*map(np.arange, sizes), [0]])
        self._departed: dict[str, float] = {}

        rows = {
            name: np.zeros((len(clubs) if name in _OF_CLUBS else 1, len(self.sd))) for name in Effects._fields
        }
        for term, places in zip(terms, self._places.values(), strict=True):
            if term.effect in rows:
                rows[term.effect][:, places] = np.eye(len(places))
        rows["style"] += settings.tilt * rows["strength"]
        rows["home"][0, -1], rows["level"][0, -1] = settings.home, settings.level
        self.effects = Effects(**rows)
        # As a forecast counts them: at full effort, and against the average club.
        self.shown = Effects(*(each * self.worth * self.rated for each in self.effects.centred()))

    def strengths(self) -> Floats:
        return self.shown.strength @ self.mean

    def state(self) -> State:
        _, style, _, [home], [level] = (rows @ self.mean for rows in self.shown)
        return State(np.array(self.moments(self.shown.strength)), style, home, level)

    def age(self, days: float, early: float, late: Floats) -> None:
        """`late` is each club's nearness to the end of its season."""
        self.wander(self._counted(days), 1 + early * self._early + late[self._club_of] * self._late)

    def _counted(self, days: float) -> float:
        return min(days, _USUAL_GAP) + self._settings.break_rate * max(days - _USUAL_GAP, 0)

    def after_summer(self, days: float, clubs: Sequence[str], arrivals: Mapping[str, Arrival]) -> "Belief":
        """Across the break between two seasons, with the new one's clubs."""
        settings, old, new = self._settings, self.copy(), Belief(self._settings, clubs)
        old.wander(self._counted(days) + self._summer)
        strengths = old.strengths()
        new._departed = self._departed | dict(zip(self.clubs, strengths, strict=True))

        stayed = np.array([club in self.clubs for club in clubs])
        were = [self.clubs.index(club) for club in clubs if club in self.clubs]
        carry, variance = np.zeros((len(new.sd), len(old.sd))), np.zeros(len(new.sd))
        carry[-1, -1] = 1
        for name, term in settings.terms.items():
            here, there = new._places[name], old._places[name]
            if term.effect in _OF_CLUBS:
                carry[here[stayed], there[were]] = 1
                carry[np.ix_(here[~stayed], there)] = 1 / len(there)
                variance[here[~stayed]] = (term.newcomer_sd or term.sd) ** 2
            else:
                carry[here, there] = 1
        for place in np.flatnonzero(~stayed).tolist():
            arrival, row = arrivals.get(clubs[place]), new._places["standing"][place]
            kind = settings.newcomers[arrival.route if arrival else "unknown"]
            start = settings.start(arrival, float(strengths.std()))
            carry[row, -1] = start + kind.returning * (new._departed.get(clubs[place], start) - start)
            carry[row, old._places[kind.intake]] = 1
            variance[new._club_of == place] *= kind.doubt**2
        new.mean, new.covariance = carry @ old.mean, carry @ old.covariance @ carry.T + np.diag(variance)
        return new

    def hand_to_market(self, clubs: Indices) -> None:
        """New prices for these clubs already hold whatever their earlier matches showed."""
        for name, term in self._settings.terms.items():
            if term.becomes:
                learnt = self._places[name][clubs]
                self.mean[self._places[term.becomes][clubs]] += self.mean[learnt]
                self.mean[learnt] = 0
