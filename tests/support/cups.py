"""Cups with known winners, for tests."""

import random
from datetime import timedelta

from pitchcast.domain.match import Match, Score, Status
from pitchcast.domain.stages import divide
from pitchcast.simulate.knockout.bracket import bracket_so_far
from tests.support.leagues import OPENING_DAY, SEASON


def played_cup(entrants, seed=1, dated=True):
    """A cup with an open draw and no round names, and the matches of each round.

    `entrants` says how many clubs start in each round. A drawn tie shows no shoot-out, except in the final.
    """
    rng = random.Random(seed)
    clubs = (f"Club {number:03}" for number in range(sum(entrants)))
    left, rounds = [], []
    while len(rounds) < len(entrants) or len(left) > 1:
        left += [next(clubs) for _ in range(entrants[len(rounds)] if len(rounds) < len(entrants) else 0)]
        rng.shuffle(left)
        day = OPENING_DAY + timedelta(weeks=3 * len(rounds)) if dated else None
        matches, through = [], left[len(left) // 2 * 2 :]
        for home, away in zip(left[::2], left[1::2], strict=False):
            score = Score(rng.randrange(4), rng.randrange(4)) if len(left) > 2 else Score(2, 1)
            matches.append(Match(home, away, day, None, SEASON, Status.FINISHED, score))
            through.append([home, rng.choice([home, away]), away][score.outcome])
        rounds.append(matches)
        left = through
    return [match for matches in rounds for match in matches], rounds


def stages_of(inputs):
    """The rounds of a cup, as its matches show them."""
    stages = divide(inputs.rules, inputs.kind, inputs.season_matches)
    return bracket_so_far(stages.later, stages.opening, stages.knockouts[0].rounds, inputs)
