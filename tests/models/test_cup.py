"""The cup model, on a constructed cup in a file with only the clubs and the goals."""

import json

import numpy as np
import pytest

from pitchcast.models.fit import fit
from tests.support.leagues import inputs_of, written
from tests.support.predict import predicted

pytestmark = pytest.mark.slow

# Neighbours meet, so the first club plays the second in round one and the fifth in round three.
SEMI_FINALIST, UNLUCKY, LUCKY = "Club 000", "Club 001", "Club 004"


def constructed_cup():
    rng = np.random.default_rng(1)
    left = [f"Club {number:03}" for number in range(128)]
    quality = dict(zip(left, rng.normal(0, 0.35, 128), strict=True))
    scores = {SEMI_FINALIST: [(3, 2), (4, 0), (5, 0), (4, 1), (3, 0), (1, 2)], LUCKY: [(2, 0), (2, 2)]}
    rows = []
    while len(left) > 1:
        ties, left = list(zip(left[::2], left[1::2], strict=True)), []
        for home, away in ties:
            edge = quality[home] - quality[away]
            goals = scores[home].pop(0) if scores.get(home) else rng.poisson(np.exp([0.5 + edge, 0.5 - edge]))
            rows.append((home, away, *map(int, goals)))
            left.append(home if goals[0] >= goals[1] else away)
    return rows


ROWS = constructed_cup()


def matches_of(club):
    return [row for row in ROWS if club in row[:2]]


@pytest.fixture(scope="module")
def forecast(tmp_path_factory):
    path = tmp_path_factory.mktemp("cup") / "cup.csv"
    lines = ["home_name,away_name,home_goals,away_goals", *(",".join(map(str, row)) for row in ROWS)]
    path.write_text("\n".join(lines))
    return predicted(path, "--model", "cup")


@pytest.fixture(scope="module")
def ranking(forecast):
    return [team.name for team in sorted(forecast.teams, key=lambda team: -team.strength.q50)]


def test_a_narrow_loss_to_a_semi_finalist_outranks_many_first_round_winners(ranking):
    assert matches_of(UNLUCKY) == [(SEMI_FINALIST, UNLUCKY, 3, 2)]
    assert len(matches_of(SEMI_FINALIST)) == 6
    below = ranking[ranking.index(UNLUCKY) + 1 :]
    assert sum(len(matches_of(club)) > 1 for club in below) >= 15


def test_a_club_that_scrapes_into_round_three_and_is_thrashed_ranks_low(ranking):
    assert [row[2:] for row in matches_of(LUCKY)] == [(2, 0), (2, 2), (5, 0)]
    as_far = [club for club in ranking if len(matches_of(club)) >= 3]
    assert LUCKY in as_far[-5:]
    assert ranking.index(LUCKY) > 48  # by the bracket it is in the top 32


def test_intervals_narrow_with_matches_played(forecast):
    widths = {}
    for team in forecast.teams:
        widths.setdefault(min(len(matches_of(team.name)), 4), []).append(
            team.strength.q95 - team.strength.q05
        )
    means = [np.mean(widths[played]) for played in (1, 2, 3, 4)]
    assert means == sorted(means, reverse=True)


def test_the_bare_file_gives_all_that_the_cup_figures_need(forecast):
    assert (forecast.kind, forecast.matches_fitted, len(forecast.cup)) == ("cup", 127, 128)
    assert [len(each.ties) for each in forecast.cup_rounds] == [64, 32, 16, 8, 4, 2, 1]
    assert forecast.disagreements
    assert all(team.home is None for team in forecast.teams)
    assert len(forecast.head_to_head.clubs) == 32
    assert forecast.cup[0].team in forecast.head_to_head.clubs


def test_effects_sum_to_zero_and_there_is_no_home_advantage():
    posterior = fit(inputs_of(written("A B 12-0, C D 1-1, A C"), kind="cup")).posterior
    assert np.abs([posterior.attack.sum(axis=1), posterior.defence.sum(axis=1)]).max() < 1e-4
    assert not posterior.home.any()


def test_fa_cup_2024_25(data):
    forecast = predicted(data / "openfootball/txt/england/2024-25/facup.txt", "--model", "cup")
    assert (forecast.matches_fitted, len(forecast.teams)) == (123, 124)
    reference = data.parent / "reference/cup_fa_cup_2024-25.json"
    if not reference.exists():
        pytest.skip("needs the reference figures beside the provider files")
    quantiles = json.loads(reference.read_bytes())["strength_quantiles_5_25_50_75_95"]
    medians = {name: team.strength.q50 for team in forecast.teams for name in team.source_names}
    assert {name: medians[name] for name in quantiles} == pytest.approx(
        {name: values[2] for name, values in quantiles.items()}, abs=0.05
    )
