"""The season and the cup, with some results picked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pitchcast.domain.inputs import Inputs
from pitchcast.models.posterior import Posterior
from pitchcast.simulate.endings import simulate
from pitchcast.simulate.goals import Picks
from pitchcast.simulate.known import as_known
from pitchcast.simulate.outlook.cup import cup_rows, median_strengths
from pitchcast.simulate.outlook.season import season_rows
from pitchcast.simulate.outlook.whole import CUPS, SEASONS, Outlook
from pitchcast.simulate.picks.settled import settled, with_results
from pitchcast.simulate.plan import plan_of


def what_if(inputs: Inputs, posterior: Posterior, picks: Picks, order: Sequence[str]) -> Outlook:
    """Its `season` and `cup`. Clubs that nothing parts keep today's `order`. Raises NoOutlook."""
    plan = plan_of(as_known(inputs), posterior.clubs)
    (rng,) = np.random.default_rng(inputs.seed).spawn(1)  # the Forecast's own luck
    endings = simulate(plan, posterior, SEASONS if plan.league else CUPS, rng, picks)
    endings, outlook = replace(endings, plan=settled(plan, picks)), Outlook()
    if plan.league:
        ahead = -np.array([order.index(club) for club in plan.league.clubs], float)
        outlook = Outlook(season=season_rows(with_results(plan.league, picks), endings, posterior, (), ahead))
    if "champion" in plan.deciding:
        outlook = replace(outlook, cup=tuple(cup_rows(endings, median_strengths(posterior))))
    return outlook
