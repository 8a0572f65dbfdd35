"""Declares the pool's settings. `benchmarks/tune_pool.py` writes their values to `tuned.json`.

A match's *edge* is the log of the host's goal rate over the visitor's, and its *pace* is the mean of the two
log rates.
"""

from functools import cache
from pathlib import Path

from pitchcast.domain.frozen import Frozen

TUNED_FILE = Path(__file__).with_name("tuned.json")
# About UEFA's five-year association coefficients of summer 2019. They give a first guess at each
# country's level, which results soon outweigh.
_COUNTRIES_BY_COEFFICIENT = {
    104: "Spain",
    85: "England",
    73: "Italy, Germany",
    58: "France",
    50: "Russia, Portugal",
    39: "Belgium, Ukraine",
    33: "Turkey, Netherlands, Austria",
    27: "Czech Republic, Greece, Croatia, Denmark, Switzerland",
    22: "Cyprus, Serbia, Scotland, Belarus, Sweden",
    19: "Norway, Kazakhstan, Poland, Azerbaijan, Israel",
    16: "Bulgaria, Romania, Slovakia, Slovenia",
    12: "Liechtenstein, Hungary",
    7: "North Macedonia, Moldova, Albania, Republic of Ireland, Finland, Iceland, Bosnia and Herzegovina",
    5: "Lithuania, Latvia, Luxembourg, Armenia, Malta, Estonia, Georgia",
    4: "Wales, Montenegro, Faroe Islands, Gibraltar, Northern Ireland",
    2: "Kosovo, Andorra, San Marino",
}
COEFFICIENTS = {
    name: points for points, names in _COUNTRIES_BY_COEFFICIENT.items() for name in names.split(", ")
}


class Term(Frozen):
    """A term has a normal prior. With a `memory`, it reverts by a factor of e in so many days."""

    mean: float = 0.0
    sd: float = 0.0
    memory: float = float("inf")


class Football(Frozen):
    """These settings differ between clubs and national teams."""

    slope: float  # the log ratio of the two sides' goals, for each unit of edge
    friendly_weight: float = 1.0  # what a friendly is worth as evidence
    rho: float
    home: Term  # a cup's home edge
    level: Term  # a cup's pace
    outsider: Term  # the strength of a club in no known league
    outsider_form: Term = Term()
    style: Term  # an outsider's style
    ground: Term = Term()  # an outsider's own extra home edge


class Levels(Frozen):
    """These are the priors of countries' and divisions' levels, and of how league ratings hold in a cup."""

    by_coefficient: float  # a country's level for each unit of the log of its UEFA coefficient
    country: Term  # how far a country's level lies from what its coefficient suggests
    country_form: Term
    other_country: Term  # the level of a country with no coefficient
    step: Term  # the gap between one division and the next
    move_sd: float  # of the step that one promoted or relegated club shows
    entrant: Term  # an international cup's outsider, above its country's average club
    entrant_by_tier: float  # less for each tier that the cup lies below the first
    tiers_below: float  # where a country's cup's outsiders stand, under its lowest known division
    tier_sd: float  # of a round's outsiders' level, when their tier is known
    guess_sd: float  # of a round's outsiders' level, when their tier is guessed
    # These widen the spread of outsiders: for each point of their country's coefficient, and at home.
    spread_by_coefficient: float
    spread_in_tier: float
    spread_of_amateurs: float
    seeded: Term  # how far visiting outsiders stand above hosting ones, where the lower division hosts
    gaps_at_home: float  # the share of a gap that shows in a country's own cup, where the strong rest players
    level_at_home: Term  # the pace of a country's own cup
    carried: Term  # the share of a standing in a league that holds in a cup
    member: Term  # what a league's club is in the cups, beyond its standing
    stale_days: float  # in which a club's last standing in a league fades by a factor of e
    style_carried: float
    level_carried: float  # the share of its league's level of goals that a club brings to a cup


class PoolSettings(Frozen):
    clubs: Football
    nations: Football
    levels: Levels


@cache
def tuned() -> PoolSettings:
    return PoolSettings.model_validate_json(TUNED_FILE.read_bytes())
