"""The pool's settings. Their values are in `tuned.json`, which `benchmarks/tune_pool.py` writes."""

from functools import cache
from pathlib import Path

from pitchcast.domain.frozen import Frozen

TUNED_FILE = Path(__file__).with_name("tuned.json")


class Term(Frozen):
    """A number that lies within about `sd` of `mean`. With a `memory`, in days, it wanders."""

    mean: float = 0.0
    sd: float = 0.0
    memory: float = float("inf")


class Football(Frozen):
    """What differs between clubs and national teams."""

    slope: float  # the log ratio of the two sides' goals, for each unit of edge
    friendly_weight: float = 1.0  # what a friendly is worth as evidence
    rho: float
    home: Term  # a cup's home edge
    level: Term  # and its pace
    outsider: Term  # the strength of a club in no known league
    outsider_form: Term = Term()
    style: Term  # and its style
    ground: Term = Term()  # its own home edge


class Levels(Frozen):
    """Of countries and divisions, and how a league's own figures carry over to a cup."""

    by_coefficient: float  # a country's level for each unit of the log of its UEFA coefficient
    country: Term  # about that
    country_form: Term
    other_country: Term  # with no coefficient
    step: Term  # down one division
    move_sd: float  # of the step that one promoted or relegated club shows
    entrant: Term  # an international cup's outsider, above its country's average club
    entrant_by_tier: float  # less for each tier that the cup lies below the first
    tiers_below: float  # where a country's cup's outsiders stand, under its lowest known division
    tier_sd: float  # of a round's outsiders' level when their tier is known, and
    guess_sd: float  # when it is not
    # These widen the spread of outsiders: for each point of their country's coefficient, and at home.
    spread_by_coefficient: float
    spread_in_tier: float
    spread_of_amateurs: float
    seeded: Term  # how far visiting outsiders stand above hosting ones, where the lower division hosts
    gaps_at_home: float  # the share of a gap that shows in a country's own cup, where the strong rest players
    level_at_home: Term  # that cup's pace
    carried: Term  # the share of a standing in a league that holds in a cup
    member: Term  # what a league's club is in the cups, beyond that
    stale_days: float  # in which a league's last word on a club fades to 1/e
    style_carried: float
    level_carried: float  # of its league's level of goals


class PoolSettings(Frozen):
    clubs: Football
    nations: Football
    levels: Levels


@cache
def tuned() -> PoolSettings:
    return PoolSettings.model_validate_json(TUNED_FILE.read_bytes())
