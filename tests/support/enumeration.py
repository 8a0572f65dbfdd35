"""Brute force for the prover: scores are played out and ranked by the simulator's own table."""

import random
from itertools import product
from typing import get_args

import numpy as np

from pitchcast.domain.format import TieBreak
from pitchcast.domain.match import Score
from pitchcast.models.tally import sides
from pitchcast.simulate.prover.claims import Claim
from pitchcast.simulate.prover.run_in import OUTCOMES
from pitchcast.simulate.table.scores import MatchScores
from tests.support.leagues import inputs_of, league_after


def scores_by(margins):
    """Every margin either way, once with no goals to spare and once with very many."""
    leads = [0, *margins, *(-margin for margin in margins)]
    return [Score(goals + max(lead, 0), goals + max(-lead, 0)) for lead in leads for goals in (0, 100)]


SCORES = scores_by([1, 2, 3, 4, 5, 6, 7, 40])


def small_league(seed, rounds_left=1, **more):
    """Six clubs with low scores, so that many end level, under random tie-breaks."""
    rng = random.Random(seed)
    matches = league_after(5, 6, seed)[:15]
    scored = [m._replace(score=Score(rng.choice((0, 1, 1, 2)), rng.choice((0, 1, 1)))) for m in matches]
    played = 15 - 3 * rounds_left
    rules = {
        "tie_breaks": rng.sample(get_args(TieBreak)[:13], rng.randint(1, 4)),
        "regroup": rng.random() < 0.3,
        "play_offs": [rng.randint(1, 5)] * (rng.random() < 0.2),
    }
    return inputs_of(scored[:played] + [m.as_fixture() for m in matches[played:]], meetings=1, **rules | more)


def places_after(league, goals):
    """Each club's best and worst place, as lots and play-offs may fall, after (matches, 2, endings) goals."""
    hosts, visitors, _ = sides(league.remaining, league.clubs)
    scores = MatchScores(len(league.clubs), hosts, visitors, *goals.astype(np.int16).transpose(1, 0, 2))
    scores = scores.with_shootouts(league.rules.points, np.random.default_rng(1))
    table = league.opening_table([scores] if league.part_start is None else [])
    if league.part_start is not None:
        table = league.split_table(table, table.places(), [scores])
    best = table.without_play_offs().places()
    worst = best.copy()
    for clubs, _ in table.sections:
        worst[clubs] += (best[clubs, None] == best[clubs]).sum(axis=1, dtype=np.uint8) - 1
    for line in table.rules.play_offs:
        level = (table.standing[:, None] == table.standing) & ~np.eye(len(best), dtype=bool)[..., None]
        falls = (worst == line - 1) & (level & (worst >= line)).any(axis=1)
        rises = (best == line) & (level & (best < line)).any(axis=1)
        best, worst = best - rises, worst + falls
    return best, worst


class BruteForce:
    """The best and worst place of each club for every combination of outcomes in a few matches."""

    def __init__(self, league, scores=SCORES, sample=None):
        """It plays every combination of the scores, or a `sample` of them."""
        count, clubs = len(league.remaining), len(league.clubs)
        if sample:
            chosen = np.random.default_rng(1).integers(len(scores), size=(count, sample))
        else:
            chosen = np.indices((len(scores),) * count).reshape(count, -1)
        best, worst = places_after(league, np.array(scores)[chosen].transpose(0, 2, 1))
        outcomes = tuple(np.array([score.outcome for score in scores])[chosen])
        self.best, self.worst = np.full((clubs, *(3,) * count), clubs), np.full((clubs, *(3,) * count), -1)
        for club in range(clubs):
            np.minimum.at(self.best[club], outcomes, best[club].astype(int))
            np.maximum.at(self.worst[club], outcomes, worst[club].astype(int))

    def sure(self, claim):
        """For each combination of outcomes, whether the claim holds by every score."""
        return self.worst[claim.club] < claim.line if claim.above else self.best[claim.club] >= claim.line


def covered(ways, matches):
    """For each combination of outcomes, whether it is in one of the ways, given as outcomes by match."""
    found = np.zeros((3,) * matches, bool)
    for way in ways:
        found[np.ix_(*(way.get(match, range(3)) for match in range(matches)))] = True
    return found


def as_outcomes(ways):
    return [{match: [*map(OUTCOMES.index, margins)] for match, margins in way.items()} for way in ways]


def claims_of(league):
    clubs = range(len(league.clubs))
    return [Claim(*claim) for claim in product(clubs, clubs[1:], (True, False))]
