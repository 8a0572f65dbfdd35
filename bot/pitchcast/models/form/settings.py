"""Declares the form model's settings. `benchmarks/tune_form.py` writes their values to `tuned.json`.

A club's *strength* is its attack plus its defence, and its *style* is its attack less its defence. A match's
*edge* is the log of the host's goal rate over the visitor's, and its *pace* is the mean of the two log rates.
"""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from pitchcast.domain.frozen import Frozen
from pitchcast.domain.inputs import Arrival
from pitchcast.models.signals import CountSettings, PriceNoise

TUNED_FILE = Path(__file__).with_name("tuned.json")


class Component(Frozen):
    """A component is one part of the state: an Ornstein-Uhlenbeck process that adds to an effect.

    Each club has a strength, a style and a ground, which is its own extra home edge. The league has a home
    edge, a level of goals, and an intake, which is how its newcomers differ from those of other leagues.
    """

    effect: Literal["strength", "style", "ground", "home", "level", "intake"]
    sd: float  # the stationary standard deviation
    memory: float = math.inf  # the days in which it reverts toward zero by a factor of e
    summer: float = 0.0  # the further days by which it ages between seasons
    resets: bool = False  # whether each season starts it afresh
    newcomer_sd: float | None = None  # for a club that is new to the league; by default `sd`
    late: float = 0.0  # its process noise grows by this multiple as a season closes
    # A component that the market has not learnt is no part of the prices. Once a club has new prices, they
    # hold what was learnt of it, so its mean is moved to the component that is named here.
    absorbed_by: str | None = None
    rated: bool = True  # False if it moves a club's next matches, but says nothing of how good the club is
    forecast_weight: float = 1.0  # multiplies it in a forecast, since the market underrates its own news


class Newcomer(Frozen):
    """This gives the prior mean strength of a club that is new to a league, against last season's average."""

    start: float
    by_spread: float = 0.0  # added for each unit of standard deviation in last season's strengths
    carried: float = 0.0  # the share of its strength in its old division that it brings


class StakesSettings(Frozen):
    """These say how much weaker a club is late in a season, when it has little left to play for."""

    lines: dict[str, float]  # how much each kind of line in the table is worth fighting over
    reach: float  # the points from a line at which a club with one match left begins to lose interest
    fade: float  # the effect is smaller by a factor of e for every so many matches left
    loss: float  # the strength that a club loses in its last match, with nothing to play for
    loss_by_strength: float  # the share of its lead over the average club that it also loses
    forecast_weight: float = 1.0  # multiplies the loss in a forecast, since the market underrates it


class Trait(Frozen):
    """A trait is one way in which a league may differ from those of the tuning. This is its prior."""

    sd: float  # between professional leagues
    unusual: float = 0.0  # the mean for a league that is nothing like them


class FormSettings(Frozen):
    home: float  # the home edge of a typical league
    level: float  # the pace of a typical league
    level_sd: float  # of that pace, between professional leagues
    rho: float  # the Dixon-Coles correction of a typical league
    rho_shift: float  # puts back the draws that are lost in averaging over uncertain strengths
    odds_scale: float  # prices average over the market's own uncertainty, so true edges are a little wider
    newcomers: dict[str, Newcomer]  # by `Arrival.route`, or "unknown"
    returning: float  # the weight of a newcomer's strength when it was last in this league
    by_goals: float  # the share of a strength in another division that is believed when only goals show it
    components: dict[str, Component]
    counts: dict[str, CountSettings]
    price_noise: PriceNoise
    stakes: StakesSettings
    traits: dict[str, Trait]

    def newcomer_strength(self, arrival: Arrival | None, spread: float) -> float:
        """Returns a newcomer's prior mean, in a league whose strengths have this standard deviation."""
        kind = self.newcomers[arrival.route if arrival else "unknown"]
        start = kind.start + kind.by_spread * spread
        if not (arrival and arrival.route == "relegated"):
            start = min(start, 0.0)
        if arrival:
            by_goals = self.by_goals * arrival.by_goals
            start += kind.carried * (by_goals if arrival.by_prices is None else arrival.by_prices)
        return start

    def with_traits(self, traits: Mapping[str, float]) -> "FormSettings":
        """Returns the settings of a league with these traits, each of which is zero in a typical league.

        `spread` and `change` are the logs of multiples, `home` is added, and `easing_off` adds a share.
        """
        spread, change = (math.exp(traits.get(name, 0)) for name in ("spread", "change"))
        found = self.model_dump()
        found["home"] += traits.get("home", 0)
        for name in ("loss", "loss_by_strength"):
            found["stakes"][name] *= max(1 + traits.get("easing_off", 0), 0)
        for name in ("form", "unpriced"):
            found["components"][name]["sd"] *= change
        standing = found["components"]["standing"]
        standing["sd"] *= spread
        standing["newcomer_sd"] *= spread
        standing["memory"] *= (spread / change) ** 2  # so that how fast it moves depends on `change` alone
        return FormSettings.model_validate(found)


@cache
def tuned() -> FormSettings:
    return FormSettings.model_validate_json(TUNED_FILE.read_bytes())
