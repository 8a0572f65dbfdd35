import math
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest

from pitchcast.domain.competition import Sampling
from pitchcast.domain.errors import GateRefused
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.format import RoundRules
from pitchcast.domain.inputs import Inputs
from pitchcast.forecasting.build import build_forecast
from pitchcast.forecasting.soundness import check_chances
from pitchcast.forecasting.summaries import summarise, summarise_teams
from pitchcast.models.posterior import Drift
from tests.support.forecasts import MID_SEASON, cup_forecast, league_forecast, league_inputs
from tests.support.leagues import inputs_of, made_up_posterior, written


@pytest.mark.slow
def test_stored_inputs_give_the_same_numbers_on_another_day():
    stored = Inputs.model_validate_json(league_inputs().model_dump_json())
    again = build_forecast(stored, MID_SEASON + timedelta(days=400))
    apart = {"as_of", "timings"}
    assert again.model_dump(exclude=apart) == league_forecast().model_dump(exclude=apart)


@pytest.mark.slow
@pytest.mark.parametrize("made", [league_forecast, cup_forecast])
def test_survives_json(made):
    assert Forecast.model_validate_json(made().model_dump_json()).model_dump() == made().model_dump()


@pytest.mark.slow
def test_every_unplayed_match_is_forecast_and_its_numbers_agree():
    forecast = league_forecast()
    assert (forecast.matches_fitted, len(forecast.fixtures)) == (84, 48)
    for fixture in forecast.fixtures:
        grid = np.array(fixture.scores)
        assert sum(fixture.chances) == pytest.approx(1, abs=1e-9)
        assert np.tril(grid, -1).sum() == pytest.approx(fixture.p_home, abs=1e-3)
        assert grid[1:, 1:].sum() == pytest.approx(fixture.p_both_score, abs=1e-4)
        listed = [score.p for score in fixture.likeliest_scores]
        assert listed == pytest.approx(np.sort(grid[:-1, :-1].ravel())[:-6:-1], abs=1e-4)
        assert forecast.head_to_head.between(fixture.home, fixture.away).chances == pytest.approx(
            fixture.chances
        )


@pytest.mark.slow
def test_teams_are_strongest_first_and_do_better_against_a_typical_club():
    teams = league_forecast().teams
    assert [team.strength.mean for team in teams] == sorted(
        (team.strength.mean for team in teams), reverse=True
    )
    assert teams[0].against_typical.p_home > teams[0].against_typical.p_away
    assert teams[-1].against_typical.p_home < teams[-1].against_typical.p_away


def test_a_summary_of_known_draws():
    [effect] = summarise(np.linspace(0, 1, 1001)[:, None])
    assert list(effect.model_dump().values()) == pytest.approx([0.5, 0.2891, 0.05, 0.25, 0.5, 0.75, 0.95])


@pytest.mark.slow
def test_movement_comes_from_a_fit_of_the_round_before():
    forecast = league_forecast()
    assert forecast.moved_since == forecast.last_result - timedelta(days=2)
    assert all(row.movement for row in forecast.season)
    assert forecast.fixtures[0].stakes


@pytest.mark.slow
def test_the_posterior_expects_the_goals_more_closely_than_the_prior():
    checks = league_forecast().checks
    prior, posterior = (np.subtract(each.q95, each.q05).sum() for each in (checks.prior, checks.posterior))
    assert posterior < prior
    assert sum(checks.prior.observed) == pytest.approx(1, abs=1e-3)
    assert {len(trace.chains) for trace in checks.traces} == {4}
    assert {trace.club for trace in checks.traces} == {None, league_forecast().teams[0].name}


@pytest.mark.slow
def test_before_the_first_match():
    forecast = league_forecast(datetime(2025, 4, 1, tzinfo=UTC))
    assert (forecast.matches_fitted, len(forecast.fixtures), forecast.moved_since) == (0, 132, None)
    assert forecast.checks.prior.observed is None
    assert all(0.3 < fixture.p_home < 0.45 for fixture in forecast.fixtures)


@pytest.mark.slow
def test_matches_that_no_source_lists_are_fixtures_with_todays_strengths():
    inputs = league_inputs(model="form")
    known = [match for match in inputs.matches if match.decided or match.day < date(2025, 7, 15)]

    forecast = build_forecast(inputs.model_copy(update={"matches": tuple(known)}), MID_SEASON)

    assert [fixture.unlisted for fixture in forecast.fixtures] == [False] * 6 + [True] * 42
    assert {each.key for each in forecast.fixtures} == {m.key for m in inputs.season_matches if m.pending}
    for fixture in forecast.fixtures[6:]:
        assert fixture.kickoff is None and fixture.key not in forecast.listed_fixtures
        today = forecast.head_to_head.between(fixture.home, fixture.away)
        assert fixture.chances == pytest.approx(today.chances, abs=1e-9)


@pytest.mark.slow
def test_a_cup_shows_the_next_round_and_who_goes_on():
    forecast = cup_forecast()
    assert len(forecast.fixtures) == 4
    assert all(each.p_home < each.p_home_advances < 1 - each.p_away for each in forecast.fixtures)
    assert set(forecast.head_to_head.clubs[:8]) == {row.team for row in forecast.cup if not row.out}


@pytest.mark.slow
def test_a_bad_fit_makes_no_forecast():
    with pytest.raises(GateRefused):
        build_forecast(league_inputs().model_copy(update={"sampling": Sampling(draws=10)}), MID_SEASON)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("made", "part", "change", "message"),
    [
        (league_forecast, "fixtures", {"p_home": math.nan}, "include nan"),
        (league_forecast, "fixtures", {"p_draw": 0.9}, r"sum to 1\.\d+ \(must be 1\)"),
        (league_forecast, "fixtures", {"scores": ((1.1, -0.1),)}, "the scores of .* include 1.1"),
        (league_forecast, "fixtures", {"p_over_2_5": -0.1}, "include -0.1"),
        (league_forecast, "season", {"rank_probabilities": (0.5, 0.4)}, "final place sum to 0.9"),
        (league_forecast, "season", {"zones": {"title": math.inf}}, "zones include inf"),
        (cup_forecast, "cup", {"win": 1.0}, "winning the cup sum to"),
    ],
)
def test_the_gate_refuses_chances_that_are_not_chances(made, part, change, message):
    first, *rest = getattr(made(), part)
    with pytest.raises(GateRefused, match=message):
        check_chances(made().model_copy(update={part: (first.model_copy(update=change), *rest)}))


@pytest.mark.slow
def test_a_cup_whose_later_entrants_have_no_names_yet_passes_the_gate():
    rounds = [
        RoundRules(name="First", entrants=4),
        RoundRules(name="Second", entrants=2),
        RoundRules(name="Final"),
    ]
    forecast = build_forecast(inputs_of(written("A B 1-0, C D"), kind="cup", rounds=rounds), MID_SEASON)
    assert 0.2 < sum(row.win for row in forecast.cup) < 0.8


def test_a_club_with_nothing_to_play_for_keeps_its_shown_strength():
    trying = made_up_posterior("AB", draws=200)
    slack = replace(trying, drift=Drift(easing=np.array([[[-0.375, 0], [0.125, 0]]])))
    assert (slack.eased().attack[:, 0] < trying.attack[:, 0]).all()
    inputs = inputs_of(written("A B"))
    shown, true = ([team.strength for team in summarise_teams(inputs, each)] for each in (slack, trying))
    assert shown == true
    assert {team.name: team.easing for team in summarise_teams(inputs, slack)} == {"A": -0.375, "B": 0}
