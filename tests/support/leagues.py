"""Small leagues and made-up posteriors, for tests that need no fit."""

from datetime import date, timedelta
from itertools import groupby

import numpy as np

from pitchcast.domain.inputs import Inputs
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Match, Score, Status
from pitchcast.domain.rules import Rules
from pitchcast.models.posterior import Posterior
from pitchcast.record.structure.stages import structured

OPENING_DAY = date(2024, 8, 3)
SEASON = "2024-25"


def written(text, season=SEASON):
    """Matches from 'A B 2-1, B A', a day apart. One without a score is a fixture."""
    matches, met = [], []
    for index, entry in enumerate(text.split(",")):
        home, away, *goals = entry.split()
        met.append((home, away))
        score = Score(*map(int, goals[0].split("-"))) if goals else None
        status = Status.FINISHED if score else Status.SCHEDULED
        day = OPENING_DAY + timedelta(days=index)
        matches.append(Match(home, away, day, None, season, status, score, meeting=met.count((home, away))))
    return matches


def league_after(rounds, clubs=12, seed=1):
    """A simulated season with its later rounds still to play."""
    matches = simulate_league(OPENING_DAY, clubs=INVENTED_CLUBS[:clubs], seed=seed)
    played = rounds * clubs // 2
    return matches[:played] + [match.as_fixture() for match in matches[played:]]


def in_format(matches, rules, kind="league"):
    """The matches with the structure that the record would give them."""
    seasons = (list(own) for _, own in groupby(matches, lambda match: match.season))
    return tuple(match for own in seasons for match in structured(own, rules, kind))


def inputs_of(matches, kind="league", **rules):
    return Inputs(
        competition="test",
        name="Test",
        kind=kind,
        model="classic" if kind == "league" else "cup",
        season=matches[-1].season,
        matches=in_format(matches, Rules(**rules), kind),
        rules=Rules(**rules),
    )


def made_up_posterior(clubs, draws=4000, spread=0.2, doubt=0.08, home=0.12, seed=1, **settings):
    """Clubs that differ by `spread`, each known to within `doubt`."""
    rng = np.random.default_rng(seed)
    quality = rng.normal(0, spread, len(clubs))
    attack, defence = quality + rng.normal(0, doubt, (2, draws, len(clubs)))
    return Posterior(
        tuple(clubs), np.full(draws, 0.3), attack, defence, np.full_like(attack, home), **settings
    )
