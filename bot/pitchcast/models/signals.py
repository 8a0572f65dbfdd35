"""Reads the goals, shots, xG and prices of played matches as observations for a Kalman filter.

Leagues and cups are both read by this module. What is observed of a match is its *edge*, the log of the
host's goal rate over the visitor's, and its *pace*, the mean of the two log rates.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pitchcast.domain.frozen import Frozen
from pitchcast.domain.inputs import Signal
from pitchcast.domain.match import Match
from pitchcast.models.posterior import Floats
from pitchcast.models.prices import implied_rates

COUNTS = ("goals", "on_target", "off_target", "xg")
_GOALS, _ON_TARGET, _XG = map(COUNTS.index, ("goals", "on_target", "xg"))
_NO_INFORMATION = 1e-9
_LARGEST_INNOVATION = 3.0  # in log goals; keeps one Newton step from overshooting after a freak score


class CountSettings(Frozen):
    """These say how one kind of count is read. A weight is the power to which its likelihood is raised."""

    slope: float  # the log of the host's count over the visitor's, for each unit of edge
    weight: float  # of the binomial likelihood of how the count is shared
    beside_xg: float = 1.0  # multiplies that weight in a match with xG, which says much the same
    total_weight: float = 0.0  # of the Poisson likelihood of its total, which must be measured in goals


class PriceNoise(Frozen):
    """This says how far the edge and pace that a match's prices imply lie from the clubs' ratings."""

    edge_sd: float
    pace_sd: float
    late: float  # the variances grow by this multiple as a season closes
    lopsided: float  # the edge's variance grows by this multiple of the squared edge
    tail: float  # this share of a squared innovation is added to its variance, which discounts outliers

    def variances(self, predicted: Floats, innovations: Floats, lateness: float = 0.0) -> Floats:
        """Returns the prices' error variances. Each array has a row of edges and a row of paces."""
        edge = self.edge_sd**2 * (1 + self.lopsided * predicted[0] ** 2)
        usual = np.array([edge, np.full_like(edge, self.pace_sd**2)])
        return np.asarray(usual * (1 + self.late * lateness) + self.tail * innovations**2)


class Observation(NamedTuple):
    """This has, for each match, what was observed less what was predicted, and the error's variance."""

    innovations: Floats
    noise: Floats


class Signals(NamedTuple):
    """This is what is known of some played matches. Every array has one row for each match."""

    counts: Floats  # (matches, COUNTS, host and visitor); zero where a count is missing
    counted: NDArray[np.bool_]  # (matches, COUNTS)
    priced: NDArray[np.bool_]
    market: Floats  # (matches, 2): the edge and pace that the prices imply; zero where there are none
    market_rho: Floats  # the Dixon-Coles correction that they imply; NaN without an over/under price

    @classmethod
    def of(cls, played: Sequence[Match], used: Collection[Signal], usual_rho: float) -> "Signals":
        """Reads the matches' signals. One that is not among those `used` is treated as missing."""

        def pairs(signal: Signal, read: Callable[[Match], Sequence[float] | None]) -> Floats:
            found = np.zeros((len(played), 2))
            if signal in used and (known := {row: p for row, p in enumerate(map(read, played)) if p}):
                found[list(known)] = [tuple(pair) for pair in known.values()]
            return found

        on_target = pairs("shots", lambda match: match.shots_on_target)
        off_target = np.maximum(pairs("shots", lambda match: match.shots) - on_target, 0)
        goals, xg = pairs("goals", lambda match: match.score), pairs("xg", lambda match: match.xg)
        counts = np.stack([goals, on_target, off_target, xg], axis=1)
        counted = counts.sum(axis=2) > 0
        counted[:, _GOALS] = "goals" in used

        prices = [match.odds if "odds" in used else None for match in played]
        priced = np.array([odds is not None for odds in prices], bool)
        has_total = np.array([bool(odds and odds.over and odds.under) for odds in prices], bool)
        market = np.zeros((len(played), 3))
        market[priced] = implied_rates([odds for odds in prices if odds], usual_rho).T
        return cls(counts, counted, priced, market[:, :2], np.where(has_total, market[:, 2], np.nan))

    @classmethod
    def joined(cls, parts: Sequence["Signals"]) -> "Signals":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def goals(self) -> Floats:
        return self.counts[:, _GOALS]

    @property
    def shots_on_target(self) -> Floats:
        return self.counts[:, _ON_TARGET]

    @property
    def goals_alone(self) -> bool:
        """This says whether none of the matches has prices, shots or xG."""
        return not (self.priced.any() or self.counted[:, _GOALS + 1 :].any())

    def part(self, matches: slice | Sequence[int]) -> "Signals":
        return Signals._make(array[matches] for array in self)

    def without_prices(self, of: NDArray[np.bool_] | bool = True) -> "Signals":
        """Forgets the prices of the matches that are marked, or of all."""
        kept = self.priced & np.logical_not(of)
        return self._replace(priced=kept, market_rho=np.where(kept, self.market_rho, np.nan))

    def count_observations(
        self, settings: Mapping[str, CountSettings], edge: Floats, pace: Floats, slope_scale: float = 1.0
    ) -> tuple[Observation, Observation]:
        """Approximates the counts' likelihood by normal observations, with a Newton step from these values.

        The first observation is of the edge, from how each count was shared between the sides. The second is
        of the log of the two sides' expected goals together, from the totals.
        """
        slopes, weights, beside_xg, total_weights = np.array(
            [(c.slope, c.weight, c.beside_xg, c.total_weight) for c in map(settings.__getitem__, COUNTS)]
        ).T
        slopes, totals = slope_scale * slopes, self.counts.sum(axis=2)
        weights = weights * np.where(self.counted[:, [_XG]], beside_xg, 1)
        share = (1 + np.tanh(edge[:, None] * slopes / 2)) / 2
        information = (weights * totals * share * (1 - share)) @ slopes**2 + _NO_INFORMATION
        score = (weights * (self.counts[:, :, 0] - totals * share)) @ slopes
        expected = 2 * np.exp(pace) * np.cosh(edge / 2) * (self.counted @ total_weights) + _NO_INFORMATION
        excess = np.minimum(totals @ total_weights / expected - 1, _LARGEST_INNOVATION)
        return Observation(score / information, 1 / information), Observation(excess, 1 / expected)
