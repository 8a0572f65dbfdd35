import csv
import io
import re
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from pitchcast.domain.errors import InputError
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.report.terminal.forecast import as_table
from tests.support.feed_files import main_league_csv, own_csv
from tests.support.forecasts import cup_forecast, league_forecast, simulate_cup
from tests.support.predict import predicted, printed

CASES = Path(__file__).parents[1] / "sources/cases"

CLUBS = ("=1+1", "Bodø/Glimt", *INVENTED_CLUBS[:4])
SEASONS = simulate_league(date(2021, 4, 3), clubs=CLUBS, seasons=2)


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.fixture
def league(tmp_path):
    """Two seasons, long ago, with the last round unplayed."""
    return saved(
        tmp_path, "league.csv", own_csv([*SEASONS[:-3], *(each.as_fixture() for each in SEASONS[-3:])])
    )


def run(*arguments):
    command = [sys.executable, "-m", "pitchcast", "predict", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.slow
def test_takes_the_latest_season_however_old_and_stores_nothing(league, monkeypatch):
    monkeypatch.chdir(league.parent)
    forecast = predicted(league)
    assert (forecast.model, forecast.season_name, len(forecast.fixtures)) == ("form", "2022", 3)
    assert list(league.parent.iterdir()) == [league]


@pytest.mark.slow
def test_without_now_no_result_is_hidden(tmp_path):
    future = saved(tmp_path, "future.csv", own_csv(simulate_league(date(2061, 4, 2), clubs=CLUBS)))
    assert predicted(future, "--model", "classic").matches_fitted == 30


@pytest.mark.slow
def test_now_hides_later_results(league):
    forecast = predicted(league, "--model", "classic", "--now", "2021-04-12", "--seed", "7")
    assert (forecast.season_name, forecast.matches_fitted, len(forecast.fixtures)) == ("2021", 6, 24)
    assert (forecast.as_of.date(), forecast.provenance.seed) == (date(2021, 4, 12), 7)


@pytest.mark.slow
def test_pairings_in_any_spelling_as_safe_csv(league):
    text = printed(
        league, "--match", "bodo glimt", "=1+1", "--match", "=1+1", "BODØ/GLIMT", "--format", "csv"
    )
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [(row["home"], row["away"]) for row in rows] == [("Bodø/Glimt", "'=1+1"), ("'=1+1", "Bodø/Glimt")]
    assert sum(float(rows[0][name]) for name in ("p_home", "p_draw", "p_away")) == pytest.approx(1)


@pytest.mark.slow
def test_a_cup_among_leagues_is_forecast_with_the_joint_model(tmp_path):
    league = saved(
        tmp_path, "league.csv", own_csv(simulate_league(date(2025, 1, 4), clubs=INVENTED_CLUBS[:8]))
    )
    cup = saved(tmp_path, "cup.csv", own_csv(simulate_cup(INVENTED_CLUBS[:16])))
    forecast = predicted(league, cup, "--now", "2025-05-05")
    assert (forecast.kind, forecast.model, forecast.matches_fitted) == ("cup", "joint", 56 + 8)
    classic = predicted(league, cup, "--model", "classic")
    assert (classic.kind, classic.matches_fitted) == ("league", 56)


def test_several_leagues_are_refused(tmp_path):
    files = [saved(tmp_path, f"{code}.csv", main_league_csv(SEASONS[:30], code)) for code in ("E0", "D1")]
    with pytest.raises(InputError, match=r"several competitions \(.*Premier League.*\)"):
        printed(*files)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--match", "Ashcome Rovers", "=1+1"], "has no club 'Ashcome Rovers'.*Ashcombe Rovers"),
        (["--match", "=1+1", "=1+1"], "two different clubs"),
        (["missing.csv"], "missing.csv"),
        (["--preset", "eliteseren"], "eliteserien"),
        (["--now", "yesterday"], "not an ISO date"),
        (["--seed", "-1"], "--seed"),
    ],
)
def test_mistakes_get_a_message_and_status_2(league, arguments, message):
    result = run(league, *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert re.search(message, result.stderr)
    assert "Traceback" not in result.stderr


@pytest.mark.slow
def test_the_table_of_a_league():
    text = as_table(league_forecast(), "Europe/Oslo", {})
    matches = [line for line in text.splitlines() if " v " in line]
    assert len(matches) == 12
    assert matches[0].startswith("Sat 12 Jul 17:00")
    assert all(sum(map(int, re.findall(r"(\d+)%", line))) == 100 for line in matches)
    assert "...and 36 more" in text
    assert re.search(r"Club +Played +Points +Exp\. points +Strength +Title +Europe +Relegation\n 1  ", text)


@pytest.mark.slow
def test_the_table_of_a_cup():
    text = as_table(cup_forecast(), "UTC", {})
    assert "Host goes on" in text
    clubs = text.split("\n\n")[2].splitlines()
    assert clubs[0].split() == ["Club", "Strength", "Semi-finals", "Final", "Wins"]
    assert sum(int(line.split()[-1].rstrip("%")) for line in clubs[1:]) == 100


@pytest.mark.slow
def test_clubs_yet_to_enter_a_cup_have_a_row_and_their_share(tmp_path):
    ties = "home,away,home_goals,away_goals\nA,B,1,0\nC,D,2,0\nE,F,0,1\n"
    clubs = printed(saved(tmp_path, "cup.csv", ties)).split("\n\n")[2].splitlines()[1:]
    shares = [int(line.split()[-1].rstrip("%")) for line in clubs]
    assert clubs[0].startswith("Clubs yet to enter")
    assert (len(shares), sum(shares)) == (4, 100)
    assert 10 < shares[0] < 35


@pytest.mark.slow
def test_a_league_that_splits_in_a_way_not_known_still_shows_its_table(tmp_path):
    matches = simulate_league(date(2024, 8, 3), clubs=INVENTED_CLUBS[:6])
    text = printed(saved(tmp_path, "G1.csv", main_league_csv(matches, "G1")), "--model", "classic")
    assert "the league splits" in text
    rows = re.findall(r"^ (\d)  \D+ 10 +\d+-\d+ +(\d+) ", text, re.MULTILINE)
    points = [int(row[1]) for row in rows]
    assert (len(points), points) == (6, sorted(points, reverse=True))
    assert sum(points) == sum(2 if match.score.outcome == 1 else 3 for match in matches)


@pytest.mark.slow
def test_it_says_how_often_it_takes_clubs_to_meet_and_can_be_told(tmp_path, caplog):
    one_lap = saved(tmp_path, "lap.csv", own_csv(SEASONS[:15]))
    assert max(row.rank_probabilities[0] for row in predicted(one_lap, "--model", "classic").season) < 1
    assert "meet twice, which adds 15" in caplog.text
    caplog.clear()
    over = predicted(one_lap, "--model", "classic", "--meetings", "1")
    assert all(row.expected_points == row.points for row in over.season)
    assert "--meetings" not in caplog.text


@pytest.mark.slow
def test_a_drawn_tie_with_no_winner_is_pointed_out(tmp_path, caplog):
    printed(saved(tmp_path, "cup.csv", "home,away,score\nA,B,1-1\nC,D,2-0\nA,C,0-0\n"))
    (note,) = [line for line in caplog.messages if "ended level" in line]
    assert note.startswith("A v C")


@pytest.mark.slow
def test_groups_and_a_knockout_that_nothing_names_are_a_tournament():
    forecast = predicted(CASES / "groups-then-knockout.csv")
    assert (forecast.fixtures, forecast.cup[0].team, forecast.cup[0].win) == ((), "Brindle", 1)
    assert [(row.group, row.points) for row in forecast.season[:5]] == [
        *(("Group A", points) for points in (9, 6, 3, 0)),
        ("Group B", 9),
    ]


@pytest.mark.slow
def test_a_league_needs_no_dates():
    forecast = predicted(CASES / "league-without-dates.csv")
    points = [(row.team, row.points) for row in forecast.season]
    assert points == [("Brindle", 12), ("Corvale", 6), ("Ashwick", 6), ("Dunlow", 0)]
    assert (len(forecast.fixtures), forecast.cup) == (4, ())


@pytest.mark.slow
@pytest.mark.parametrize("with_fixtures", [True, False])
def test_clubs_that_never_meet_are_not_put_in_one_table(tmp_path, with_fixtures):
    halves, today = (INVENTED_CLUBS[:6], INVENTED_CLUBS[6:12]), date(2024, 9, 20)
    every = [match for clubs in halves for match in simulate_league(date(2024, 8, 3), clubs=clubs)]
    fixtures = [match.as_fixture() for match in every if match.day > today and with_fixtures]
    file = saved(tmp_path, "two.csv", own_csv([*(match for match in every if match.day < today), *fixtures]))

    forecast = predicted(file, "--model", "classic")

    groups = {row.group for row in forecast.standings}
    tables = {frozenset(row.team for row in forecast.standings if row.group == name) for name in groups}
    assert tables == set(map(frozenset, halves))
    assert (forecast.kind, {row.played for row in forecast.standings}) == ("league", {7})
