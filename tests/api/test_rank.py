"""`pitchcast ratings`, and `predict` and `backtest` on several competitions."""

import json
from datetime import date
from io import StringIO

import pandas as pd
import pytest

import pitchcast
from pitchcast.config.presets.catalog import load_preset
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from tests.support import feed_files
from tests.support.operator import pitchcast as command

TOP, SECOND = (list(load_preset("premier-league").aliases)[part] for part in (slice(6), slice(6, 12)))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("england")
    for code, clubs in (("E0", TOP), ("E1", SECOND)):
        (folder / f"{code}.csv").write_bytes(
            feed_files.main_league_csv(simulate_league(date(2024, 8, 3), clubs=clubs), code)
        )
    for name, day in (("FA Cup", "Sat Sep/7"), ("EFL Cup", "Tue Sep/10")):
        ties = (f"  {low} v {high}  0-2" for low, high in zip(SECOND[:4], TOP, strict=False))
        (folder / f"{name}.txt").write_text(
            "\n".join([f"= English {name} 2024/25", "» Round 3", f"{day} 2024", *ties, ""])
        )
    return sorted(folder.iterdir())


@pytest.mark.slow
def test_the_command_and_python_give_one_ranking(files):
    ranking = pitchcast.rank(files, now="2024-12-01")
    rows = pd.read_csv(StringIO(command("ratings", *files, "--now", "2024-12-01", "--format", "csv").stdout))
    assert rows[["name", "strength"]].equals(ranking.clubs[["name", "strength"]])
    assert sorted(rows.name) == sorted(TOP + SECOND)
    assert rows.strength.is_monotonic_decreasing
    assert ((rows.low < rows.strength) & (rows.strength < rows.high)).all()
    assert list(ranking.leagues.name) == ["Premier League", "Championship"]
    assert json.loads(ranking.to_json())["clubs"][0]["name"] == rows.name[0]
    assert rows.name[0] in str(ranking).splitlines()[3]
    assert ranking.notes == []


@pytest.mark.slow
def test_what_cannot_be_ranked_is_said(files):
    with pytest.raises(pitchcast.InputError, match="no result to rate"):
        pitchcast.rank(files, now="2024-08-01")
    rows = [
        (m.day, m.home, m.away, *m.score) for m in simulate_league(date(2024, 8, 3), clubs=INVENTED_CLUBS[:6])
    ]
    park = pd.DataFrame(rows, columns=["date", "home", "away", "home_goals", "away_goals"]).assign(
        league="Park"
    )
    assert "the gaps between them are guesses" in pitchcast.rank([*files, park]).notes[0]


@pytest.mark.slow
def test_a_preset_picks_among_competitions_and_the_rest_inform_it(files):
    with pytest.raises(pitchcast.InputError, match="Pick one with --preset"):
        pitchcast.forecast(files)
    cup = pitchcast.forecast(pitchcast.load(files, preset="fa-cup")).document
    assert (cup.name, cup.model, cup.matches_fitted) == ("FA Cup", "joint", 68)
    league = pitchcast.forecast(pitchcast.load(files, preset="championship"), "2024-09-01").document
    assert (league.name, league.model) == ("Championship", "form")


def test_another_divisions_file_in_place_of_this_seasons_is_refused(files, tmp_path):
    (tmp_path / "next.csv").write_bytes(
        feed_files.main_league_csv(simulate_league(date(2025, 8, 2), clubs=SECOND), "E1")
    )
    with pytest.raises(pitchcast.InputError, match="wrong competition: it holds Championship"):
        pitchcast.load(files[0], tmp_path / "next.csv", preset="premier-league")


@pytest.mark.slow
def test_a_joint_backtest_scores_every_cup(files, own_cache):
    scored = pitchcast.backtest(files, "2024-08-01", "2025-01-01", model="joint", jobs=1).matches
    assert (len(scored), scored.league.nunique()) == (8, 2)
    assert (scored.p_away > scored.p_home).mean() > 0.7


@pytest.mark.slow
def test_a_club_that_is_respelt_is_written_as_each_seasons_file_has_it(tmp_path, own_cache):
    names = {2023: "Inter (ITA)", 2024: "FC Internazionale Milano (ITA)"}
    for year, name in names.items():
        lines = [f"= UEFA Champions League {year}/{year - 1999}", "» Final", f"Oct/1 {year}"]
        (tmp_path / f"{year}.txt").write_text("\n".join([*lines, f"  {name} v Celtic FC (SCO)  2-0", ""]))
    scored = pitchcast.backtest(sorted(tmp_path.glob("*.txt")), "2023-07-01", "2025-01-01", jobs=1).matches
    assert list(scored.home) == list(names.values())


@pytest.mark.slow
def test_a_final_after_groups_is_scored_on_neutral_ground(tmp_path, own_cache):
    def chances(final):
        lines = ["= UEFA Champions League 2022/23", "» Group A", "Oct/1 2022"]
        lines += ["  Inter (ITA) v Celtic FC (SCO)  2-0", "» Final", "May/27 2023", f"  {final}  1-0", ""]
        (tmp_path / "cl.txt").write_text("\n".join(lines))
        return pitchcast.backtest(tmp_path / "cl.txt", "2023-05-01", "2023-06-01", model="joint").matches

    one_way, other_way = chances("Inter (ITA) v Celtic FC (SCO)"), chances("Celtic FC (SCO) v Inter (ITA)")
    assert one_way.p_home[0] == pytest.approx(other_way.p_away[0], abs=0.005)


@pytest.mark.slow
def test_the_list_of_internationals_rates_a_tournament_and_is_scored_whole(tmp_path, own_cache):
    teams = ["Brazil", "Norway", "Malta", "Andorra"]
    rows = [
        (
            f"{year}-0{month}-1{at}",
            one,
            other,
            2 * (teams.index(one) < teams.index(other)),
            2 * (teams.index(one) > teams.index(other)),
            "Friendly",
        )
        for year in (2024, 2025)
        for month, one in enumerate(teams, 3)
        for at, other in enumerate(teams)
        if one != other
    ] + [("2026-06-12", "Andorra", "Brazil", "NA", "NA", "FIFA World Cup")]
    columns = ["date", "home_team", "away_team", "home_score", "away_score", "tournament"]
    pd.DataFrame(rows, columns=columns).assign(city="", country="", neutral="TRUE").to_csv(
        tmp_path / "results.csv", index=False
    )

    assert list(pitchcast.rank(tmp_path / "results.csv").clubs.name) == teams
    forecast = pitchcast.forecast(pitchcast.load(tmp_path / "results.csv", preset="world-cup"), "2026-06-01")
    assert (forecast.document.name, forecast.fixtures.p_away[0] > 0.8) == ("World Cup", True)
    scored = pitchcast.backtest(
        tmp_path / "results.csv", "2025-06-01", "2025-12-31", model="joint", jobs=1
    ).matches
    assert len(scored) == 3


@pytest.mark.slow
@pytest.mark.parametrize("model", ["form", "classic"])
def test_a_new_name_moves_no_chance(model):
    season = simulate_league(date(2024, 8, 3), clubs=INVENTED_CLUBS[:6])

    def chances(name):
        rows = pd.DataFrame(
            [(m.day, m.home, m.away, *m.score) for m in season],
            columns=["date", "home", "away", "home_goals", "away_goals"],
        )
        forecast = pitchcast.forecast(rows.replace(INVENTED_CLUBS[0], name), "2024-08-27", model=model)
        table = forecast.table.replace(name, "it").set_index("team").sort_index()
        fixtures = forecast.fixtures.replace(name, "it").set_index(["home", "away"]).sort_index()
        return [*table.rank_probabilities.explode(), *fixtures.p_home, *fixtures.p_draw]

    assert chances("Aardvark") == pytest.approx(chances("Zebra"), abs=0.002)
