"""The digits that a Forecast keeps. No modelled chance is rounded to 0 or 1."""

import numpy as np

from pitchcast.models.posterior import Floats

_CHANCE_DIGITS = 6
_SMALLEST_CHANCE = 10.0**-_CHANCE_DIGITS


def rounded(values: Floats) -> Floats:
    return np.round(values, 4)


def rounded_chance(chances: Floats) -> Floats:
    return np.asarray(np.clip(chances, _SMALLEST_CHANCE, 1 - _SMALLEST_CHANCE).round(_CHANCE_DIGITS))


def rounded_shares(rows: Floats) -> Floats:
    """Each row keeps its sum: its largest share takes up what rounding adds or loses."""
    shares = rounded_chance(rows)
    shares[np.arange(len(rows)), rows.argmax(axis=1)] += rows.sum(axis=1) - shares.sum(axis=1)
    return np.round(shares, _CHANCE_DIGITS)
