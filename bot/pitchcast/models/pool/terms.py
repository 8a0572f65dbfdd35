"""Lays out the elements of a pool's Kalman state, and sparse linear functions of them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from pitchcast.models.kalman import GaussianState
from pitchcast.models.pool.settings import Term
from pitchcast.models.posterior import Floats

Row = dict[int, float]  # a linear function: the weight of each element, where element 0 is the constant 1
WeightedRows = tuple[tuple[float, Row], ...]


def total(*parts: tuple[float, Row]) -> Row:
    """Returns the weighted sum of the rows."""
    found: Row = defaultdict(float)
    for weight, row in parts:
        for place, value in row.items():
            found[place] += weight * value
    return found


class Terms:
    """This is the layout of a state. Each term gets the next free place when it is first asked for."""

    def __init__(self) -> None:
        self.priors = [Term()]
        self._places: dict[tuple[str, str], int] = {}

    def __call__(self, kind: str, whose: str, prior: Term) -> Row:
        """Returns the row of a term. The state holds how far the term lies from its prior mean."""
        if not prior.sd:
            return {0: prior.mean}
        if (kind, whose) not in self._places:
            self._places[kind, whose] = len(self.priors)
            self.priors.append(prior)
        return {0: prior.mean, self._places[kind, whose]: 1}

    def places(self, kind: str) -> dict[str, int]:
        return {whose: place for (of, whose), place in self._places.items() if of == kind}

    def dense(self, rows: Sequence[Row], size: int | None = None) -> Floats:
        """Returns the rows as a matrix, with a column for each of the first `size` terms, or for all."""
        found = np.zeros((len(rows), size or len(self.priors)))
        for line, row in zip(found, rows, strict=True):
            line[list(row)] = list(row.values())
        return found


def new_state(priors: Sequence[Term], known: GaussianState | None = None) -> GaussianState:
    """Returns a state of these terms, each at its prior, apart from the first ones, which are `known`."""
    if known and len(known.mean) == len(priors):
        return known
    found = GaussianState(*np.array([(term.sd, term.memory) for term in priors]).T)
    found.mean[0] = 1
    if known:
        size = len(known.mean)
        found.mean[:size], found.covariance[:size, :size] = known.mean, known.covariance
    return found
