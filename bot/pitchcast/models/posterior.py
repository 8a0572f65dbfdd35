"""Holds what every model hands to the forecasts, which is draws of the same few effects."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

WEEKS_AHEAD = 53


class Drift(NamedTuple):
    """This says how the clubs change, by weeks from the next match. The last row holds from then on.

    The second axis is strength (attack + defence), then style (attack - defence).
    """

    course: Floats = np.zeros((1, 2, 1))  # (weeks, 2, clubs): the expected change, as form fades
    variance: Floats = np.zeros((1, 2))  # (weeks, 2): of the change so far, whose steps are independent
    easing: Floats = np.zeros((1, 2, 1))  # what having little to play for adds in that week's match

    @classmethod
    def steady(cls, strength: float = 0.0, style: float = 0.0) -> "Drift":
        """Returns the drift of a random walk with these weekly standard deviations."""
        return cls(variance=np.outer(np.arange(WEEKS_AHEAD), [strength**2, style**2]))

    def of(self, clubs: Sequence[int | None]) -> "Drift":
        """Selects clubs by their columns. None stands for another club, of which no change is expected."""
        known, columns = [club is not None for club in clubs], [club or 0 for club in clubs]
        course, easing = (
            table.take(columns, axis=2, mode="clip") * known for table in (self.course, self.easing)
        )
        return Drift(course, self.variance, easing)

    def at(self, week: int) -> "Drift":
        """Returns the row of each table for that week."""
        return Drift(*(table[min(week, len(table) - 1)] for table in self))


class PastRatings(NamedTuple):
    """These are a league's ratings after one day's matches, from the results up to then."""

    day: date
    season: str
    clubs: Sequence[str]
    strength: Floats  # attack + defence
    strength_sd: Floats
    style: Floats  # attack - defence


@dataclass(frozen=True)
class Posterior:
    """These are draws of the clubs' effects, at full effort and on the day of the next match."""

    clubs: tuple[str, ...]
    intercept: Floats  # (draws,)
    attack: Floats  # (draws, clubs)
    defence: Floats  # (draws, clubs)
    home: Floats  # (draws, clubs); added to the host's log rate and taken from the visitor's
    rho: float = 0.0  # the Dixon-Coles low-score correction
    drift: Drift = field(default_factory=Drift)
    history: Sequence[PastRatings] = ()  # oldest first; empty if the model has no past to show
    club_home: bool = False  # whether clubs differ in `home`; if they share one, name it in `parameters`
    parameters: dict[str, Floats] = field(default_factory=dict)  # those of no club, each (draws,)
    # By match key, what was expected before each of the season's results: edge, its variance and pace.
    on_the_day: dict[str, Floats] = field(default_factory=dict)
    unknown: dict[str, str] = field(default_factory=dict)  # clubs with no known match, and the group of each
    guests: dict[str, float] = field(default_factory=dict)  # strengths of play-off clubs from other divisions
    # By match key, draws of what a user's model adds to a listed match's two log rates: (draws, 2).
    shifts: dict[str, Floats] = field(default_factory=dict)
    from_stan: dict[str, Floats] = field(default_factory=dict)  # what Stan sampled, if not just the above
    week: int = 0  # how many weeks it has been moved on

    @property
    def sampled(self) -> dict[str, Floats]:
        """These variables came from Stan's chains, and are those that the gate measures."""
        return self.from_stan or self.shared | self.club_effects

    @property
    def club_effects(self) -> dict[str, Floats]:
        return {"attack": self.attack, "defence": self.defence} | (
            {"home": self.home} if self.club_home else {}
        )

    @property
    def shared(self) -> dict[str, Floats]:
        """These are the draws of every parameter that belongs to no club."""
        return {"intercept": self.intercept} | self.parameters

    def later(self, weeks: int, rng: np.random.Generator) -> Self:
        """Moves the draws on by so many weeks, each along a random path of drift."""
        now, then = self.drift.at(self.week), self.drift.at(self.week + weeks)
        change, sd = (then.course - now.course)[:, :, None], np.sqrt(then.variance - now.variance)
        if sd.any():
            draws, clubs = self.attack.shape
            half = rng.standard_normal((2, clubs, (draws + 1) // 2), np.float32) * sd[:, None, None].astype(
                "f"
            )
            # Half of the paths mirror the rest, so that no club gains from the luck of the draw.
            change = change.astype("f") + np.concatenate([half, -half], axis=2)[:, :, :draws]
        return replace(self._moved(*change), week=self.week + weeks)

    def eased(self) -> Self:
        """Returns the draws for this week's match, in which clubs with little to play for are weaker."""
        easing = self.drift.at(self.week).easing
        return self._moved(*easing[:, :, None]) if easing.any() else self

    def _moved(self, strength: Floats, style: Floats) -> Self:
        attack, defence = (((strength + sign * style) / 2).astype(self.attack.dtype).T for sign in (1, -1))
        return replace(self, attack=self.attack + attack, defence=self.defence + defence)

    def thinned(self, count: int) -> Self:
        """Keeps so many evenly spaced draws, repeating them if there are too few."""
        kept = np.arange(count) * len(self.intercept) // count
        return replace(
            self,
            intercept=self.intercept[kept],
            attack=self.attack[kept],
            defence=self.defence[kept],
            home=self.home[kept],
            parameters={name: draws[kept] for name, draws in self.parameters.items()},
            shifts={key: draws[kept] for key, draws in self.shifts.items()},
        )

    def rates(
        self,
        hosts: Indices,
        visitors: Indices,
        neutral: NDArray[np.bool_] | bool = False,
        keys: Iterable[str] = (),
    ) -> tuple[Floats, Floats]:
        """Returns the hosts' and the visitors' goal rates, each (draws, matches).

        `keys` are those of the matches, if they are listed ones, which may have shifts.
        """
        base = self.intercept[:, None]
        advantage = np.where(neutral, 0.0, self.home[:, hosts])
        home = base + self.attack[:, hosts] - self.defence[:, visitors] + advantage
        away = base + self.attack[:, visitors] - self.defence[:, hosts] - advantage
        for column, key in enumerate(keys):
            if key in self.shifts:  # the simulator repeats the draws, and so the shifts are repeated
                home[:, column] += np.resize(self.shifts[key][:, 0], len(base))
                away[:, column] += np.resize(self.shifts[key][:, 1], len(base))
        return np.exp(home), np.exp(away)


def mirrored(rng: np.random.Generator, draws: int, count: int) -> Floats:
    """Returns standard normal draws in antithetic pairs, so that no club gains from their luck."""
    half = rng.standard_normal(((draws + 1) // 2, count))
    return rng.permutation(np.vstack([half, -half])[:draws])
