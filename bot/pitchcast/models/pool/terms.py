"""The terms of a pool's state, laid out as they are first asked for."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from pitchcast.models.kalman import Gaussian
from pitchcast.models.pool.settings import Term
from pitchcast.models.posterior import Floats

Row = dict[int, float]  # the weight of each term; term 0 is the constant 1


def total(*parts: tuple[float, Row]) -> Row:
    found: Row = defaultdict(float)
    for weight, row in parts:
        for place, value in row.items():
            found[place] += weight * value
    return found


class Terms:
    def __init__(self) -> None:
        self._terms = [Term()]
        self._places: dict[tuple[str, str], int] = {}

    def __call__(self, kind: str, whose: str, term: Term) -> Row:
        """The state holds how far it lies from its mean."""
        if not term.sd:
            return {0: term.mean}
        if (kind, whose) not in self._places:
            self._places[kind, whose] = len(self._terms)
            self._terms.append(term)
        return {0: term.mean, self._places[kind, whose]: 1}

    def places(self, kind: str) -> dict[str, int]:
        return {whose: place for (of, whose), place in self._places.items() if of == kind}

    def belief(self) -> Gaussian:
        found = Gaussian(*np.array([(term.sd, term.memory) for term in self._terms]).T)
        found.mean[0] = 1
        return found

    def dense(self, rows: Sequence[Row]) -> Floats:
        found = np.zeros((len(rows), len(self._terms)))
        for line, row in zip(found, rows, strict=True):
            line[list(row)] = list(row.values())
        return found
