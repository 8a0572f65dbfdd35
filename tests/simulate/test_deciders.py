"""The prover against brute force, and what the posts are handed."""

from datetime import UTC, datetime

import numpy as np
import pytest

from pitchcast.api.files import results_from_files
from pitchcast.config.presets.catalog import load_preset
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.simulate.endings import simulate
from pitchcast.simulate.hindsight import as_known
from pitchcast.simulate.outlook.stakes import deciders, points_needed
from pitchcast.simulate.plan import plan_of
from pitchcast.simulate.prover.claims import Prover
from pitchcast.simulate.prover.proofs import Proofs
from tests.support import enumeration
from tests.support.enumeration import BruteForce, as_outcomes, claims_of, covered, small_league
from tests.support.formats import edition_of
from tests.support.leagues import inputs_of, league_after, made_up_posterior, written


def in_words(ways):
    return [" + ".join(f"{need.club} {need.results}" for need in way) for way in ways]


def decider_of(inputs, club, kind):
    found = deciders(Proofs(plan_of(as_known(inputs))))
    return next((each for each in found if (each.team, each.verdict.kind) == (club, kind)), None)


def told(matches, club, **rules):
    """Its ways to the title, the points that are enough, and the ways that leave it to the margins."""
    decider = decider_of(inputs_of(written(matches), meetings=1, **rules), club, "champions")
    return decider and (in_words(decider.ways), decider.enough, in_words(decider.margins))


def test_a_lead_of_one_point_with_the_worse_goal_difference():
    """B not winning is not enough: if A lose, B or C may be level on points and ahead on goals."""
    matches = "A B 1-1, A C 1-0, B D 9-0, C D 0-0, A D, B C"
    rules = {"deductions": [{"club": "B", "points": 1, "date": "2024-08-01"}]}

    assert told(matches, "A", **rules) == (["A W", "A WD + B DL"], 3, ["B L"])
    assert told(matches, "B", **rules)[:2] == (["B W + A DL"], None)


def test_a_head_to_head_that_is_decided_counts_before_the_last_round_too():
    matches = (
        "A B 1-0, B A 0-0, A C 1-0, C A 0-1, B C 9-0, C B 1-0, A D 0-1, D A 0-1, C D 0-0, D C 0-0, B D, D B"
    )

    def places(*tie_breaks):
        deduction = {"club": "A", "points": 3, "date": "2024-08-01"}
        league = plan_of(inputs_of(written(matches), tie_breaks=tie_breaks, deductions=[deduction])).league
        return Prover(league, {league.remaining[1].key: 2}).places(league.clubs.index("A"))

    assert places("goal_difference") == range(2)
    assert places("head_to_head_points") == range(1)


def test_what_is_settled_or_far_off_has_no_decider():
    assert told("A B 1-0, A C 1-0, B D 0-0, C D 0-0, A D, B C", "A") is None
    assert deciders(Proofs(plan_of(inputs_of(league_after(10))))) == ()


@pytest.mark.parametrize("seed", [*range(20), 25, 38, 54, 56])
def test_in_a_last_round_the_ways_are_exactly_what_is_enough(seed):
    league = plan_of(small_league(seed)).league
    truth, prover = BruteForce(league), Prover(league)
    for claim in claims_of(league):
        ways, margins = (
            covered(as_outcomes(each), 3) for each in prover.ways(claim, frozenset(range(3)), 30)
        )
        sure, lost = truth.sure(claim), truth.sure(claim._replace(above=not claim.above))
        assert prover.is_sure(claim) == sure.all()
        assert (ways == sure).all()
        assert not (margins & lost).any()


@pytest.mark.parametrize("points", [{}, {"win": 2}, {"shootout": 1}, {"per_game": True}])
def test_earlier_no_proof_is_wrong(points):
    claims = 0
    for seed in range(3):
        league = plan_of(small_league(seed, rounds_left=2, points=points)).league
        truth, prover = BruteForce(league, enumeration.scores_by([1, 9]), sample=40_000), Prover(league)
        for claim in claims_of(league):
            ways = as_outcomes(prover.ways(claim, frozenset(range(6)), 1)[0])
            claims += len(ways)
            assert truth.sure(claim)[covered(ways, 6)].all()
    assert claims > 150


@pytest.mark.parametrize("preset", ["euro", "danish-superliga", "belgian-pro-league"])
def test_groups_and_a_table_before_its_split_end_within_what_is_proved(preset):
    edition = edition_of(load_preset(preset))
    opening = plan_of(edition.inputs()).stages.opening
    last = {match.key for match in opening[-(edition.rules.clubs // 2) :]}
    plan = plan_of(edition.inputs(m.as_fixture() if m.key in last else m for m in opening))
    endings = simulate(plan, made_up_posterior(plan.league.clubs, doubt=1), 8000, np.random.default_rng(1))

    proved = [endings.proofs.table.places(club) for club in range(len(plan.league.clubs))]
    assert all(set(seen.tolist()) <= set(places) for seen, places in zip(endings.places, proved, strict=True))
    assert min(map(len, proved)) <= len(proved) / 2


def on(data, file, day):
    (results,) = results_from_files([data / file])
    return inputs_at(results, datetime.fromisoformat(day).replace(tzinfo=UTC))


@pytest.mark.parametrize(
    ("file", "day", "club", "kind", "first"),
    [
        ("json/2024-25/en.2.json", "2025-05-02", "Hull City", "safe", "Hull City W"),
        ("json/2024-25/es.1.json", "2025-05-22", "Leganés", "safe", "Leganés W + Espanyol DL"),
        ("txt/champions-league/2024-25/cl.txt", "2025-01-24", "Manchester City", "top", "Manchester City W"),
    ],
)
def test_real_last_rounds(data, file, day, club, kind, first):
    assert in_words(decider_of(on(data, f"openfootball/{file}", day), club, kind).ways)[0] == first


def test_a_play_off_place_is_not_safety(data):
    decider = decider_of(on(data, "openfootball/json/2024-25/de.1.json", "2025-05-16"), "Heidenheim", "safe")

    assert (decider.verdict.place, decider.verdict.play_off, decider.ways) == (15, 16, ())
    assert "Heidenheim W + Hoffenheim L" in in_words(decider.margins)


def test_the_points_for_a_top_six_that_splits_off_are_those_at_the_split(data):
    plan = plan_of(as_known(on(data, "football-data-co-uk/mmz4281/2425/SC0.csv", "2025-03-20")))
    endings = simulate(plan, made_up_posterior(plan.league.clubs, spread=0), 4000, np.random.default_rng(1))

    needed = {each.zone: each for each in points_needed(plan.league, endings)}

    assert needed["top_six"].at_split and not needed["top_three"].at_split
    assert 40 <= needed["top_six"].likely <= needed["top_six"].safe <= 45
