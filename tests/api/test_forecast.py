import json
import pickle
from datetime import date

import numpy as np
import pandas as pd
import pytest

import pitchcast
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Odds, without_margin
from tests.support.feed_files import main_fixtures_csv, main_league_csv, own_csv
from tests.support.forecasts import simulate_cup
from tests.support.predict import predicted, printed

pytestmark = pytest.mark.slow

CLUBS = ("Arsenal", "Chelsea", "Man City", "Fulham", "Everton", "Brentford")
LAST_SEASON = simulate_league(date(2023, 8, 12), clubs=(*CLUBS[:-1], "Luton"))
MATCHES = simulate_league(date(2024, 8, 17), clubs=CLUBS)
PLAYED, NEXT = MATCHES[:18], MATCHES[18:21]
PRICES = (1.8, 3.9, 4.4)
NOW = "2024-09-27"


def written(folder, odds):
    """The first of the next matches has `odds`."""
    (folder / "E0.csv").write_bytes(main_league_csv(LAST_SEASON + PLAYED))
    (folder / "fixtures.csv").write_bytes(main_fixtures_csv([NEXT[0]._replace(odds=odds), *NEXT[1:]]))
    return sorted(folder.glob("*.csv"))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return written(tmp_path_factory.mktemp("league"), Odds(*PRICES))


@pytest.fixture(scope="module")
def forecast(files):
    return pitchcast.forecast(pitchcast.load(files), now=NOW)


def test_the_tables_have_the_fields_of_the_json(forecast):
    document = json.loads(forecast.to_json())
    for rows, frame in (
        ("fixtures", forecast.fixtures),
        ("season", forecast.table),
        ("teams", forecast.teams),
    ):
        assert len(frame) == len(document[rows]) > 0
        for field, value in document[rows][0].items():
            if isinstance(value, str | int | float) and field not in ("kickoff", "week"):
                assert frame[field].tolist() == [row[field] for row in document[rows]]
    assert forecast.table.zones_title.tolist() == [row["zones"]["title"] for row in document["season"]]
    assert forecast.teams.strength.tolist() == [team["strength"]["mean"] for team in document["teams"]]
    assert forecast.fixtures.kickoff[0] == NEXT[0].kickoff
    assert forecast.fixtures.kickoff.isna().sum() == 9


def test_the_market_stands_beside_the_forecast_and_never_in_it(forecast, tmp_path):
    market = forecast.fixtures[["market_home", "market_draw", "market_away"]].dropna()
    assert market.to_numpy().tolist() == [without_margin(PRICES)]
    assert "54% 24% 22%" in str(forecast)

    unpriced = pitchcast.forecast(written(tmp_path, None), now=pd.Timestamp(NOW))
    assert "Market" not in str(unpriced)
    assert unpriced.document.model_dump(exclude={"timings"}) == forecast.document.model_dump(
        exclude={"timings"}
    )


def test_any_pairing_is_what_the_command_line_gives(forecast, files):
    fixture, other = (NEXT[0].home, NEXT[0].away), ("man city", "ARSENAL")
    asked = predicted(*files, "--now", NOW, "--match", *fixture, "--match", *other)
    assert (forecast.match(*fixture), forecast.match(*other)) == asked.fixtures
    grid = forecast.scores(*other)
    assert (grid.index.name, grid.columns.name) == ("Manchester City", "Arsenal")
    assert grid.loc[2, 1] == pytest.approx(asked.fixtures[1].scores[2][1], abs=2e-6)
    assert np.tril(grid, -1).sum() == pytest.approx(asked.fixtures[1].p_home, abs=1e-3)


def test_a_club_of_an_earlier_season_can_be_paired(forecast):
    match = forecast.match("Luton", "Arsenal")
    assert (match.home, sum(match.chances)) == ("Luton Town", pytest.approx(1))


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_arviz_finds_the_teams_and_the_gates_figures_in_the_draws(forecast):
    import arviz

    summary = arviz.summary(forecast.draws, round_to=6)
    for team in forecast.teams.itertuples():
        assert summary.loc[f"strength[{team.name}]", "mean"] == pytest.approx(team.strength, abs=1e-4)
    gated = summary.loc[list(forecast.document.diagnostics.sampled)]
    assert gated.r_hat.max() == pytest.approx(forecast.document.diagnostics.max_rhat, abs=1e-3)
    assert gated.ess_bulk.min() == pytest.approx(forecast.document.diagnostics.min_ess_bulk, rel=0.02)


def test_nothing_that_the_filter_gave_is_passed_off_as_a_chain(forecast):
    found, traces = forecast.document.diagnostics, forecast.document.checks.traces
    assert found.filtered == ("intercept", "attack", "defence", "home")
    assert [trace.parameter for trace in traces] == list(found.sampled)
    assert not set(found.sampled) & set(found.filtered)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_arviz_gets_the_sampler_the_goals_and_the_rates_behind_every_fixture(forecast):
    import arviz
    from scipy.stats import poisson

    data = forecast.to_arviz()
    assert arviz.bfmi(data).min() == pytest.approx(forecast.document.diagnostics.min_ebfmi, abs=0.01)
    assert data.observed_data.home_goals.values.tolist() == [match.score.home for match in PLAYED]
    assert arviz.plot_ppc(data, num_pp_samples=2).size == 2
    assert "log_likelihood" not in data  # the filter's draws are of today, and not of the matches' days
    for fixture in forecast.document.fixtures:
        rates = np.exp(data.predictions.log_rate.sel(fixture=fixture.key).values.reshape(-1, 2))
        one_all = poisson.pmf(1, rates).prod(axis=1).mean() * (1 - data.posterior.rho)
        assert one_all == pytest.approx(fixture.scores[1][1], abs=1e-4)


def test_a_wider_grid_gives_any_goal_line_or_handicap(forecast):
    pair, match = ("Arsenal", "Fulham"), forecast.match("Arsenal", "Fulham")
    grid = forecast.scores(*pair, max_goals=12)
    assert grid.shape == (13, 13)
    assert grid.loc[6:, 0].sum() == pytest.approx(match.scores[6][0], abs=1e-5)
    assert forecast.over(*pair, 2.5).tolist() == pytest.approx(
        [match.p_over_2_5, 0, 1 - match.p_over_2_5], abs=1e-5
    )
    assert forecast.over(*pair, 1).push == pytest.approx(grid.loc[1, 0] + grid.loc[0, 1])
    assert forecast.handicap(*pair, 0).tolist() == pytest.approx(match.chances, abs=1e-5)
    quarter = [match.p_home, match.p_draw / 2, match.p_away + match.p_draw / 2]
    assert forecast.handicap(*pair, -0.25).tolist() == pytest.approx(quarter, abs=1e-5)
    with pytest.raises(pitchcast.InputError, match="quarter goals"):
        forecast.over(*pair, 2.4)


def test_on_neutral_ground_it_does_not_matter_who_is_named_first(forecast):
    one, other = (forecast.match(*pair, neutral=True) for pair in (CLUBS[:2], CLUBS[1::-1]))
    assert one.p_home == pytest.approx(other.p_away, abs=0.003)
    assert one.p_home < forecast.match(*CLUBS[:2]).p_home - 0.03


def test_the_history_runs_over_both_seasons_and_ends_at_the_ratings(forecast, files):
    last = forecast.history.groupby("club").last()
    assert last.season["Luton Town"] == "2023-24"
    for team in forecast.teams.itertuples():
        assert last.loc[team.name, ["attack", "defence"]].tolist() == pytest.approx(
            [team.attack, team.defence], abs=1e-4
        )
    goals_alone = pitchcast.forecast(files, NOW, signals="goals")
    assert goals_alone.document.provenance.settings["signals"] == "goals"


def test_charts_show_in_a_notebook_and_are_saved(forecast, files, tmp_path):
    assert all(chart._repr_svg_().startswith("<svg") for chart in forecast.charts.values())
    chart, leader = forecast.charts["chances"], forecast.table.nlargest(1, "zones_title").iloc[0]
    assert f"Title: {leader.team} {leader.zones_title:.0%}" in chart.description
    chart.save(tmp_path / "ours.svg")
    assert printed(*files, "--now", NOW, "--chart", tmp_path / "theirs.PNG") == f"{forecast}\n"
    assert (tmp_path / "ours.svg").read_text("utf-8") == chart._repr_svg_()
    assert (tmp_path / "theirs.PNG").read_bytes() == chart._repr_png_()
    with pytest.raises(pitchcast.InputError, match=r"must end in \.svg or \.png"):
        chart.save(tmp_path / "chart.pdf")


def test_a_forecast_can_be_pickled(forecast):
    assert pickle.loads(pickle.dumps(forecast)).match("Fulham", "Everton") == forecast.match(
        "Fulham", "Everton"
    )


def test_a_cup_model_makes_a_cup_of_matches_that_do_not_say(tmp_path):
    (tmp_path / "ties.csv").write_bytes(own_csv([tie._replace(shootout=None) for tie in simulate_cup()[:3]]))
    results = pitchcast.load(tmp_path / "ties.csv")
    assert results.records[0].competition.kind == "league"
    cup = pitchcast.forecast(results, model="cup")
    assert cup.table.win.tolist() == [row.win for row in cup.document.cup] != []
    assert cup.fixtures.empty and "p_home" in cup.fixtures


def test_what_was_assumed_is_noted_and_not_logged(caplog):
    lap = simulate_league(date(2024, 8, 17), clubs=INVENTED_CLUBS[:4])[:6]
    rows = [(match.day, match.home, match.away, *match.score) for match in lap]
    forecast = pitchcast.forecast(pd.DataFrame(rows, columns=["date", "home", "away", "hg", "ag"]))
    assert "meet twice, which adds 6" in forecast.notes[0]
    assert forecast.notes[0] in repr(forecast)
    assert not caplog.records


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"now": "10/01/2025"}, "not an ISO date"),
        ({"now": pd.NaT}, "not an ISO date"),
        ({"model": "elo"}, "'elo' is not a model. Choose from form,classic"),
        ({"seed": 1.5}, "whole number of 0 or more"),
        ({"meetings": 0}, "from 1 to 6"),
        ({"pairings": [("Arsenl", "Chelsea")]}, "no club 'Arsenl'. Nearest: Arsenal"),
        ({"pairings": ("Arsenal", "Chelsea")}, "'Arsenal' is not a host and a visitor"),
    ],
)
def test_a_wrong_argument_is_named(files, options, message):
    with pytest.raises(pitchcast.InputError, match=message):
        pitchcast.forecast(files, **options)


def test_a_what_if_plays_the_picks_in_any_spelling(forecast):
    one, other = NEXT[:2]
    before = forecast.table.set_index("team")

    picks = {(one.home.upper(), one.away): "home", other.pairing: (0, 2.0)}
    answer = forecast.what_if(picks)
    after = answer.table.set_index("team")

    assert (after.points - before.points)[[*one.pairing, *other.pairing]].tolist() == [3, 0, 0, 3]
    assert after.goals_for[other.away] == before.goals_for[other.away] + 2
    assert after.expected_points[one.home] > before.expected_points[one.home]
    assert after.points.is_monotonic_decreasing
    assert repr(answer).split()[:4] == ["team", "played", "points", "zones_title"]
    assert "..." not in repr(answer)
    unpicked = forecast.what_if({}).table
    pd.testing.assert_frame_equal(unpicked, forecast.table[unpicked.columns])


@pytest.mark.parametrize(("meetings", "settled"), [(None, False), (2, True)])
def test_a_what_if_settles_nothing_on_a_format_that_is_only_assumed(tmp_path, meetings, settled):
    (tmp_path / "league.csv").write_bytes(own_csv(MATCHES[:-3]))
    forecast = pitchcast.forecast(
        tmp_path / "league.csv", MATCHES[-3].day, model="classic", meetings=meetings
    )

    title = forecast.what_if({match.pairing: (1, 0) for match in MATCHES[-3:]}).table.zones_title

    assert title.max() > 0.999
    assert title.isin([0, 1]).tolist() == [settled] * len(CLUBS)


@pytest.mark.parametrize(
    ("picks", "message"),
    [
        ({PLAYED[0].pairing: "home"}, "not among the fixtures"),
        ({("Arsnal", "Chelsea"): "home"}, "no club 'Arsnal'"),
        ({"Arsenal": "home"}, "is no match"),
        ([NEXT[0].pairing], "as a dict"),
        ({NEXT[0].pairing: "home", (NEXT[0].home.lower(), NEXT[0].away): "away"}, "picked twice"),
        *(
            ({NEXT[0].pairing: bad}, "is no result")
            for bad in ("win", 1, (1, -1), (1.5, 0), ("draw", "home"))
        ),
    ],
)
def test_a_pick_that_makes_no_sense_is_refused(forecast, picks, message):
    with pytest.raises(pitchcast.InputError, match=message):
        forecast.what_if(picks)
