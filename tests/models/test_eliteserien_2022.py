"""The classic model on the 232 matches before the last round, against a long run of the plain program."""

import json

import numpy as np
import pytest

from tests.support.predict import predicted

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def forecast(data):
    return predicted(data / "football-data-co-uk/new/NOR.csv", "--model", "classic", "--now", "2022-11-13")


@pytest.fixture(scope="module")
def reference(data):
    path = data.parent / "reference/classic_eliteserien_2022.json"
    if not path.exists():
        pytest.skip("needs the reference figures beside the provider files")
    return json.loads(path.read_bytes())


@pytest.fixture(scope="module")
def teams(forecast):
    return {name: team for team in forecast.teams for name in team.source_names}


def test_fits_the_league_matches_at_the_first_attempt(forecast):
    assert (forecast.matches_fitted, len(forecast.teams), len(forecast.fixtures)) == (232, 16, 8)
    assert forecast.diagnostics.attempts == 1


def test_the_eight_forecasts(forecast, reference, teams):
    ours = {(fixture.home, fixture.away): fixture.chances for fixture in forecast.fixtures}
    for match in reference["forecasts"]:
        expected = match["p_home"], match["p_draw"], match["p_away"]
        assert ours[teams[match["home"]].name, teams[match["away"]].name] == pytest.approx(expected, abs=0.01)


def test_every_effect(forecast, reference, teams):
    for name, effects in reference["teams"].items():
        for effect, expected in effects.items():
            found = getattr(teams[name], effect)
            assert (found.mean, found.sd) == pytest.approx(expected, abs=0.012)
    intercept = forecast.parameters["intercept"]
    assert (intercept.mean, intercept.sd) == pytest.approx(reference["intercept"], abs=0.005)
    spreads = [forecast.parameters[f"{name}_spread"].mean for name in ("attack", "defence", "home")]
    assert spreads == pytest.approx(reference["sigma"], abs=0.005)


def test_molde_are_strongest_and_lose_to_jerv_one_time_in_ten(forecast):
    assert forecast.teams[0].name == "Molde"
    assert forecast.head_to_head.between("Jerv", "Molde").p_home == pytest.approx(0.11, abs=0.01)
    assert forecast.head_to_head.between("Molde", "Jerv").p_away == pytest.approx(0.085, abs=0.01)


def test_across_clubs_all_three_effects_go_together(forecast):
    means = [(team.attack.mean, team.defence.mean, team.home.mean) for team in forecast.teams]
    assert np.corrcoef(means, rowvar=False).min() > 0.3


def test_within_a_club_attack_and_defence_go_together_and_each_against_home(forecast):
    pairs = ("attack_defence", "attack_home", "defence_home")
    found = [np.mean([team.correlations[pair] for team in forecast.teams]) for pair in pairs]
    assert found == pytest.approx([0.27, -0.23, -0.26], abs=0.03)
