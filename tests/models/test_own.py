"""A user's own Stan file as a league's model."""

import json
from datetime import date
from pathlib import Path

import arviz
import numpy as np
import pandas as pd
import pytest

import pitchcast
from pitchcast.config.load import chosen_model
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.models.programs import declarations
from pitchcast.resources import STAN_DIR
from tests.support.operator import Operator

EXAMPLES, PROBE = STAN_DIR / "examples", Path(__file__).with_name("probe.stan")
EFFECT = 0.3


def results(played, clubs=8, seasons=1, **columns):
    """A league whose last season has so many results, and then fixtures."""
    matches = simulate_league(date(2023, 3, 4), clubs=INVENTED_CLUBS[:clubs], seasons=seasons)
    rows = pd.DataFrame(
        [(m.day, m.home, m.away, *m.score) for m in matches],
        columns=["date", "home", "away", "home_goals", "away_goals"],
    ).astype({"home_goals": float, "away_goals": float})
    rows.loc[(seasons - 1) * clubs * (clubs - 1) + played :, ["home_goals", "away_goals"]] = np.nan
    return rows.assign(**columns)


def with_planted_rest():
    """Equal clubs. One of them is three days fresher than its opponent in every match that is left."""
    rng, rows = np.random.default_rng(1), results(100, clubs=12)
    played, fresh = rows.home_goals.notna(), INVENTED_CLUBS[0]
    rest = np.where(
        played, rng.integers(-2, 3, len(rows)), 3 * (rows.home == fresh) - 3 * (rows.away == fresh)
    )
    goals = rng.poisson(np.exp(0.3 + EFFECT * np.array([rest, -rest]))).T
    rows.loc[played, ["home_goals", "away_goals"]] = goals[played]
    return rows.assign(rest=rest)


@pytest.mark.slow
def test_the_first_example_is_classic():
    ours, theirs = (pitchcast.forecast(results(40), model=m) for m in ("classic", EXAMPLES / "league.stan"))
    assert theirs.document.model == "league.stan"
    chances = ["p_home", "p_draw", "p_away"]
    assert theirs.fixtures[chances].to_numpy() == pytest.approx(ours.fixtures[chances].to_numpy(), abs=0.012)
    one, other = (
        each.teams.set_index("name").sort_index().filter(regex="_(mean|sd)$") for each in (ours, theirs)
    )
    assert other.to_numpy() == pytest.approx(one.to_numpy(), abs=0.015)
    assert arviz.loo(theirs.to_arviz()).elpd_loo == pytest.approx(
        arviz.loo(ours.to_arviz()).elpd_loo, abs=0.7
    )
    assert theirs.draws.z.shape == (4, 1000, 8, 3)
    assert {"spread", "correlation", "z", "attack"} < set(theirs.document.diagnostics.sampled)


@pytest.mark.slow
def test_a_covariate_is_recovered_and_reaches_the_fixtures_the_season_and_the_what_if():
    rows, fresh = with_planted_rest(), INVENTED_CLUBS[0]
    forecast = pitchcast.forecast(rows, model=EXAMPLES / "covariate.stan")
    found = forecast.document.parameters["rest_effect"]
    assert found.q05 < EFFECT < found.q95 < found.q05 + 0.2

    left = forecast.fixtures.query("home == @fresh or away == @fresh")
    wins = np.where(left.home == fresh, left.p_home, left.p_away)
    assert wins.min() > 0.7
    other = left[left.home == fresh].away.iloc[0]
    assert forecast.document.head_to_head.between(fresh, other).p_home < 0.6  # which is no listed match
    row = forecast.table.set_index("team").loc[fresh]
    expected = row.points + 3 * wins.sum() + left.p_draw.sum()
    assert row.expected_points == pytest.approx(expected, abs=0.1)
    match = next(m for m in json.loads(forecast.document.playable)["matches"] if m["key"] == left.key.iloc[0])
    assert np.abs(match["shift"]) == pytest.approx([3 * found.mean, 0], abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("played", [0, 30])
def test_a_season_may_have_no_results_yet_or_no_fixtures_left(played):
    forecast = pitchcast.forecast(results(played, clubs=6, rest=1), model=EXAMPLES / "covariate.stan")
    assert len(forecast.fixtures) == 30 - played
    assert forecast.to_arviz().observed_data.sizes["match"] == played


@pytest.mark.slow
def test_the_program_is_given_the_seasons_asked_for_and_its_constants_pass_the_gate():
    rows = results(20, seasons=3, mode=0, neutral=[False] * 167 + [True]).replace(INVENTED_CLUBS[0], "Old")
    rows.loc[112:] = rows.loc[112:].replace("Old", "New")
    forecast = pitchcast.forecast(rows, "2025-04-04", model=PROBE, seasons=2)
    given = {name: effect.mean for name, effect in forecast.document.parameters.items()}
    seen = rows[56:132]
    expected = {"clubs": 9, "matches": 76, "seasons": 2, "fixtures": 36, "first_season": 1, "last_season": 2}
    expected |= {"least_days": 5, "lead": (seen.home_goals - seen.away_goals).sum(), "neutrals": 1}
    assert {name: given[name] for name in expected} == expected
    assert "Old" not in set(forecast.teams.name)
    assert forecast.document.diagnostics.sampled == ("x", "y")

    rate, fixture = np.exp(0.25), forecast.document.fixtures[0]
    assert fixture.p_home == pytest.approx(fixture.p_away, abs=1e-5)  # with no `home`
    assert fixture.scores[0][0] == pytest.approx(np.exp(-2 * rate) * (1 + 0.1 * rate**2), abs=1e-4)


@pytest.mark.slow
def test_no_name_or_type_of_a_variable_spoils_the_draws():
    forecast = pitchcast.forecast(results(20, mode=0), model=PROBE)
    from_stan = forecast._fit.run.draws  # added to here, since another program would have to be compiled
    from_stan |= {"draw": from_stan["x"], "strength": from_stan["x"], "pair": from_stan["x"].astype(object)}
    draws = forecast.draws
    assert draws.draw_.equals(draws.x)
    assert draws.strength_.equals(draws.x)
    assert draws.strength.equals(draws.attack + draws.defence)
    assert "pair" not in draws


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "error", "message"),
    [
        (1, pitchcast.GateRefused, r"refused the probe.stan fit after 3 attempts: R-hat is .* `x`"),
        (2, pitchcast.InputError, r"`attack` must be vector\[n_clubs\], .* \[8\], but its shape is \[9\]"),
        (3, pitchcast.GateRefused, "mixed worst is `defence`"),
        (4, pitchcast.PitchcastError, r"(?s)out of range.*'probe.stan', line 25"),
        (5, pitchcast.GateRefused, "R-hat is nan.*`y`"),
        (
            0.5,
            pitchcast.InputError,
            r"Rovers v .* \(2023-03-04\) needs a whole number under `mode`, but has 0.5",
        ),
    ],
)
def test_a_model_that_misbehaves_is_refused_with_the_cause(mode, error, message):
    with pytest.raises(error, match=message):
        pitchcast.forecast(results(20, mode=mode), model=PROBE)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("real rest_effect;", "real rest_effect", r"(?s)mine.stan is not a valid.*line 1[67]"),
        ("defence", "defense", r"gives no `defence`. Declare `vector\[n_clubs\] defence`"),
        ("rest", "rain", "declares the data `rain`, but the results have no such column.*days_ago, rest"),
    ],
)
def test_a_mistake_is_named_before_anything_is_compiled(tmp_path, old, new, message):
    (tmp_path / "mine.stan").write_text((EXAMPLES / "covariate.stan").read_text().replace(old, new))
    with pytest.raises(pitchcast.InputError, match=message):
        pitchcast.forecast(results(20, rest=1), model=tmp_path / "mine.stan")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "absent.stan"}, "absent.stan cannot be read.*examples"),
        ({"model": "form", "seasons": 2}, "--seasons is for a --model that is a Stan file"),
    ],
)
def test_a_wrong_choice_of_model_is_explained(options, message):
    with pytest.raises(pitchcast.InputError, match=message):
        pitchcast.forecast(results(20), **options)


@pytest.mark.slow
def test_the_drifting_example_is_a_valid_program():
    assert "days_ago" in declarations(chosen_model(str(EXAMPLES / "drift.stan"))).data


@pytest.mark.slow
def test_a_season_is_rehearsed_and_replayed_and_an_edit_of_the_file_refits(tmp_path):
    operator, program = Operator(tmp_path), (EXAMPLES / "league.stan").read_text()
    (tmp_path / "league.stan").write_text(program)
    operator.configure(competition="model: league.stan")
    for moment in ("2025-02-28T12:00", "2025-03-04T12:00"):
        assert not operator.cycle(moment)
    page = (operator.site / "league" / "model.html").read_text()
    assert "own model, league.stan" in page
    assert "Kalman" not in page
    assert [path.read_text() for path in operator.site.rglob("*.stan*")] == [program]

    (tmp_path / "league.stan").write_text("no longer a program")
    assert "is reproduced exactly" in operator.command("replay").stdout
    assert "league.stan is not a valid Stan program" in str(operator.cycle("2025-03-04T13:00"))
