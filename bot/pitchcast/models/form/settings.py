"""The model's settings. Their values are in `tuned.json`, which `benchmarks/tune_form.py` writes."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from pitchcast.domain.frozen import Frozen
from pitchcast.domain.inputs import Arrival

TUNED_FILE = Path(__file__).with_name("tuned.json")

# Each club has a strength, a style and a ground; the league has a home advantage and a level of goals.
# Its intake says how its newcomers differ from other leagues'.
Effect = Literal["strength", "style", "ground", "home", "level", "intake"]


class Term(Frozen):
    """One part of an effect: a number that wanders, and is pulled back toward zero."""

    effect: Effect
    sd: float  # before anything is known
    memory: float  # days in which it fades to 1/e
    summer: float = 0.0  # further days that it ages between seasons
    newcomer_sd: float | None = None  # None: as `sd`
    early: float = 0.0  # how much faster it wanders as a season opens
    late: float = 0.0  # and as it closes
    priced: bool = True  # False for what the market has not learnt
    rated: bool = True  # False for what moves a club's next matches, but says nothing of how good it is
    becomes: str | None = None  # the term that takes it over once the market has had time to learn it
    worth: float = 1.0  # what it counts for in a forecast; the market makes too little of its own news


class Newcomer(Frozen):
    """Where a club new to a league starts, against last season's average."""

    start: float
    by_spread: float  # and how far from that, for each unit of spread in last season's strengths
    highest: float = 0.0
    carried: float = 0.0  # the share of its strength in its old division that it brings
    returning: float  # the share that it brings back of its standing when it was last in this league
    doubt: float = 1.0  # multiplies each term's `newcomer_sd`
    intake: str = "intake"  # the term that holds how this league's newcomers of the kind differ from others'


class Count(Frozen):
    """What a tally of both sides says. A weight is its worth as evidence, a Poisson count's being 1."""

    slope: float  # the log ratio of the two tallies, for each unit of edge
    weight: float  # of how it is shared
    beside_xg: float = 1.0  # the share of that weight left where there is xG, which says much the same
    total_weight: float = 0.0  # of its sum, which must be in goals


class Noise(Frozen):
    """What one match's prices hold besides the clubs' strengths and styles."""

    edge_sd: float
    pace_sd: float
    pace_sd_from_draw: float  # with no over/under price
    early: float  # how much the variances grow as a season opens
    late: float  # and as it closes
    lopsided: float  # and with the square of the edge
    tail: float  # and with the square of the surprise


class Stakes(Frozen):
    lines: dict[str, float]  # how much each kind of line in the table is worth fighting over
    reach: float  # points from a line at which a club with one match left begins to lose interest
    reach_power: float  # of the matches left, by which that distance grows
    fade: float  # matches before the last in which the whole effect fades to 1/e
    loss: float  # of strength, with nothing to play for
    loss_by_strength: float  # and the share of its lead over the average club that goes too
    openness: float  # the style that it gains
    worth: float = 1.0  # what these count for in a forecast
    wander: float  # how much nearer the season's close is then


class Trait(Frozen):
    """A way in which a league may differ from those of the tuning. Stan learns by how much."""

    sd: float  # between professional leagues
    step: float  # by which the filter is moved, to see what depends on it
    unusual: float = 0.0  # what to expect of a league that is nothing like them


class FormSettings(Frozen):
    home: float  # the edge at home in a typical league
    level: float  # and its pace
    rho: float  # and its low-score correction
    rho_shift: float  # puts back the draws that are lost in averaging over uncertain strengths
    tilt: float  # the style that comes with a unit of strength: clubs differ more in attack than in defence
    newcomers: dict[str, Newcomer]  # by `Arrival.route`, or "unknown"
    by_goals: float  # the share of a strength that is believed when only goals show it
    break_rate: float  # what a day of a long break counts for
    odds_scale: float  # prices average over the market's own doubt, so true edges are a little wider
    terms: dict[str, Term]
    counts: dict[str, Count]
    noise: Noise
    stakes: Stakes
    traits: dict[str, Trait]
    level_sd: float  # between professional leagues

    def start(self, arrival: Arrival | None, spread: float) -> float:
        """The strength of a club from another division, in a league whose strengths have this sd."""
        kind = self.newcomers[arrival.route if arrival else "unknown"]
        start = kind.start + kind.by_spread * spread
        if not (arrival and arrival.route == "relegated"):
            start = min(start, kind.highest)
        if arrival:
            by_goals = self.by_goals * arrival.by_goals
            start += kind.carried * (by_goals if arrival.by_prices is None else arrival.by_prices)
        return start

    def moved(self, by: Mapping[str, float]) -> "FormSettings":
        """By so much of each trait. `spread` and `change` are logs, and `easing_off` adds a share."""
        spread, change = (math.exp(by.get(name, 0)) for name in ("spread", "change"))
        found = self.model_dump()
        found["home"] += by.get("home", 0)
        for name in ("loss", "loss_by_strength", "openness"):
            found["stakes"][name] *= max(1 + by.get("easing_off", 0), 0)
        for name in ("season", "form", "unpriced"):
            found["terms"][name]["sd"] *= change
        standing = found["terms"]["standing"]
        standing["sd"] *= spread
        standing["newcomer_sd"] *= spread
        standing["memory"] *= (spread / change) ** 2  # so that how fast it moves depends on `change` alone
        return FormSettings.model_validate(found)


@cache
def tuned() -> FormSettings:
    return FormSettings.model_validate_json(TUNED_FILE.read_bytes())
