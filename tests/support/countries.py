"""Simulated countries: two divisions with promotion, amateurs below them, and cups."""

from datetime import UTC, date, datetime

import numpy as np

from pitchcast.domain.competition import Competition
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Match, Status, clubs_of
from pitchcast.domain.record import Club, Record, first_id
from pitchcast.models.posterior import Posterior
from tests.support.classic_calibration import play

TOP, SECOND, AMATEURS = INVENTED_CLUBS[:12], INVENTED_CLUBS[12:24], INVENTED_CLUBS[24:48]
ABROAD = tuple(f"Sporting {letter}" for letter in "ABCDEFGHIJKL")
CLUBS = TOP + SECOND + AMATEURS + ABROAD
NOW = datetime(2025, 9, 1, tzinfo=UTC)
LEVELS = np.repeat([0, -0.8, -1.8, -1.1], [12, 12, 24, 12])
STRENGTH = LEVELS + np.random.default_rng(1).normal(0, 0.3, len(CLUBS))
TRUTH = Posterior(CLUBS, np.array([0.25]), STRENGTH[None] / 2, STRENGTH[None] / 2, np.full((1, 60), 0.15))


def record(name, matches, country="Northland", **fields):
    """With the ids that the merge would give."""
    countries = {club: "Southland" if club in ABROAD else "Northland" for club in clubs_of(matches)}
    clubs = {club: Club(first_id(of, club), club, of) for club, of in countries.items()}
    matches = (m._replace(home_id=clubs[m.home].id, away_id=clubs[m.away].id) for m in matches)
    return Record(Competition(key=name.lower(), name=name, country=country, **fields), tuple(matches), clubs)


def league(name, tier, *clubs_by_season, country="Northland"):
    """Its last season is 2025."""
    matches = []
    for year, clubs in enumerate(clubs_by_season, start=2026 - len(clubs_by_season)):
        matches += play(
            simulate_league(date(year, 2, 1), clubs=clubs), TRUTH, np.random.default_rng([year, tier])
        )
    return record(name, matches, country, tier=tier)


def ties(pairs, day=date(2025, 8, 20), round_="Round 1"):
    listed = [Match(*pair, day, None, str(day.year), Status.FINISHED, round=round_) for pair in pairs]
    return play(listed, TRUTH, np.random.default_rng(day.toordinal()))


LEAGUES = [league("Top", 1, TOP), league("Second", 2, SECOND)]
# The weaker club hosts every tie.
CUP = record("Cup", ties(zip(AMATEURS, TOP + SECOND, strict=True)), kind="cup")
