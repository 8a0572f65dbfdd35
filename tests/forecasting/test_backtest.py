import csv
import logging
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pandas as pd
import psutil
import pytest
from click.testing import CliRunner

import pitchcast
from pitchcast.api.files import results_from_files
from pitchcast.cli.files import backtest
from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import GateRefused, InputError, PitchcastError
from pitchcast.domain.match import Match, Odds, Pair, Score, Status, without_margin
from pitchcast.domain.record import Record
from pitchcast.forecasting.backtest import refits, walk
from pitchcast.forecasting.backtest.journal import open_journal, trial_key
from pitchcast.forecasting.backtest.refits import Trial
from pitchcast.forecasting.backtest.scoring import rps
from tests.support.drifting import drifting_league
from tests.support.predict import predicted

pytestmark = pytest.mark.usefixtures("own_cache")

MATCHES = drifting_league(seed=5, seasons=2).matches[:360]
NOW = date(2022, 6, 24)  # a Friday, with three rounds to come
PERIOD = ("--from", NOW, "--to", "2022-07-31")
OUTCOMES = ("home", "draw", "away")


def results_file(path, matches=MATCHES):
    header = "date season home away home_goals away_goals hs as hst ast hxg axg odds_home odds_draw odds_away"
    rows = [
        [m.day, m.season, m.home, m.away, *m.score, *m.shots, *m.shots_on_target, *m.xg, *m.odds[:3]]
        for m in matches
    ]
    pd.DataFrame(rows, columns=header.split()).to_csv(path, index=False)
    return path


def run(*arguments):
    result = CliRunner().invoke(backtest, [*map(str, arguments), "--jobs", "1"], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def chances_in(path, kind="p"):
    return np.array([[float(row[f"{kind}_{outcome}"]) for outcome in OUTCOMES] for row in rows_of(path)])


def rewritten(match):
    return match._replace(
        score=Score(0, 5),
        shots=Pair(1, 40),
        shots_on_target=Pair(0, 20),
        xg=Pair(0.1, 7),
        odds=Odds(30, 12, 1.05),
    )


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backtest")
    outputs = (
        "--out",
        folder / "out.csv",
        "--summary",
        folder / "summary.csv",
        "--chart",
        folder / "chart.svg",
    )
    (folder / "printed.txt").write_text(run(results_file(folder / "league.csv"), *PERIOD, *outputs), "utf-8")
    return folder


@pytest.mark.slow
def test_every_match_of_the_period_is_forecast_by_the_refit_before_it(first_run):
    rows = rows_of(first_run / "out.csv")
    assert ",".join(rows[0]).startswith("league,date,home,away,home_goals,away_goals,p_home,p_draw,p_away")
    assert sorted((row["date"], row["home"], int(row["away_goals"])) for row in rows) == sorted(
        (str(match.day), match.home, match.score.away) for match in MATCHES if match.day >= NOW
    )
    assert sorted({row["refit"] for row in rows}) == ["2022-06-24", "2022-07-01", "2022-07-08"]


@pytest.mark.slow
def test_anyones_forecasts_are_scored_on_the_same_matches(first_run, caplog):
    ours = pd.read_csv(first_run / "out.csv")
    theirs = ours[["date", "home", "away"]].assign(p_home=50.0, p_draw=25.5, p_away=24.5)[:10]
    theirs = theirs.assign(home=theirs.home.str.upper(), away=[*theirs.away[:9], "Nobody"])
    theirs.to_csv(file := first_run / "theirs.csv", sep=";", decimal=",", index=False)
    assert "Their RPS" in run(first_run / "league.csv", *PERIOD, "--against", file)
    assert "match no result are left out (1)" in caplog.text

    def summary(against):
        return pitchcast.backtest(first_run / "league.csv", NOW, "2022-07-31", against=against).summary.iloc[
            0
        ]

    found, outcomes = summary(theirs), 1 - np.sign(ours.home_goals - ours.away_goals)[:9]
    gaps = rps(ours.filter(regex="^p_(home|draw|away)")[:9], outcomes) - rps(
        [[0.5, 0.255, 0.245]] * 9, outcomes
    )
    assert (found.against_matches, found.matches) == (9, len(ours))
    assert (found.against_gap, found.against_gap_se) == pytest.approx((gaps.mean(), gaps.std(ddof=1) / 3))
    assert summary(pd.concat([theirs.assign(p_home=25.5, p_draw=50), theirs])).equals(found)
    assert summary(first_run / "out.csv").against_gap == pytest.approx(0, abs=1e-9)
    for wrong, message in [
        (theirs.assign(p_home=70), "must be chances that sum to 1"),
        (theirs.rename(columns={"p_home": "a", "p_draw": "b", "p_away": "c"}), "It needs the columns"),
    ]:
        with pytest.raises(InputError, match=message):
            summary(wrong)


@pytest.mark.slow
def test_leagues_with_the_same_fixtures_keep_their_names(first_run):
    rows = pd.read_csv(first_run / "league.csv").tail(16).filter(regex="^date|^home|^away")
    both = pd.concat([rows.assign(league="Firsts"), rows.assign(league="Reserves")])
    found = pitchcast.backtest(both, "2022-07-08", "2022-07-31", jobs=1).matches
    assert found.league.value_counts().to_dict() == {"Firsts": 8, "Reserves": 8}


@pytest.mark.slow
def test_the_scores_follow_from_the_forecasts(first_run):
    rows, [summary] = rows_of(first_run / "out.csv"), rows_of(first_run / "summary.csv")
    margins = np.array([int(row["home_goals"]) - int(row["away_goals"]) for row in rows])

    def rps(kind):
        chances = chances_in(first_run / "out.csv", kind)
        return ((chances[:, 0] - (margins > 0)) ** 2 + (chances[:, 2] - (margins < 0)) ** 2) / 2

    gaps = rps("p") - rps("market")
    expected = {"rps": rps("p").mean(), "base_rps": rps("base").mean(), "gap": gaps.mean()}
    expected["gap_se"] = gaps.std(ddof=1) / np.sqrt(len(gaps))
    assert {name: float(summary[name]) for name in expected} == pytest.approx(expected, abs=1e-5)
    printed = (first_run / "printed.txt").read_text("utf-8")
    assert f"{expected['gap']:+.4f} ±{expected['gap_se']:.4f}" in printed
    assert "Fits: 3. Passed the gate at the first attempt: 3" in printed
    assert "<svg" in (first_run / "chart.svg").read_text("utf-8")


@pytest.mark.slow
def test_models_are_compared_on_the_same_matches(first_run, tmp_path):
    outputs = ("--out", tmp_path / "out.csv", "--summary", tmp_path / "summary.csv")
    printed = run(first_run / "league.csv", *PERIOD, "--model", "form,classic", *outputs)
    rows, summary = (
        pd.read_csv(tmp_path / "out.csv"),
        pd.read_csv(tmp_path / "summary.csv", index_col="model"),
    )
    form, classic = (rows[rows.model == name].reset_index(drop=True) for name in ("form", "classic"))
    assert form.equals(pd.read_csv(first_run / "out.csv"))
    assert classic[["date", "home", "away"]].equals(form[["date", "home", "away"]])

    def rps(rows):
        margins = rows.home_goals - rows.away_goals
        return ((rows.p_home - (margins > 0)) ** 2 + (rows.p_away - (margins < 0)) ** 2) / 2

    gaps = rps(classic) - rps(form)
    assert [*summary.loc["classic", ["model_gap", "model_gap_se"]]] == pytest.approx(
        [gaps.mean(), gaps.sem()], abs=1e-6
    )
    assert np.isnan(summary.model_gap["form"])
    assert f"classic  {gaps.mean():+.4f} ±{gaps.sem():.4f}" in printed


@pytest.mark.slow
def test_goals_are_scored_against_the_market_where_it_has_a_price(first_run):
    matches = pitchcast.load(first_run / "league.csv").matches
    matches.loc[matches.index[-10:], ["odds_over", "odds_under"]] = 1.7, 2.2
    matches.loc[matches.index[-2:], "odds_closing"] = False
    done = pitchcast.backtest(matches, "2022-07-08", date(2022, 7, 31), jobs=1)
    rows, summary = done.matches, done.summary.iloc[0]

    fixtures = pitchcast.forecast(matches, now="2022-07-08").fixtures
    for name in ("expected_home_goals", "expected_away_goals", "p_over_2_5", "p_both_score"):
        assert rows[name].tolist() == pytest.approx(fixtures[name][:8].tolist(), abs=1e-4)
    over, both = rows.home_goals + rows.away_goals > 2, (rows.home_goals > 0) & (rows.away_goals > 0)
    ours, market = (rows.p_over_2_5 - over) ** 2, (without_margin([1.7, 2.2])[0] - over[:6]) ** 2
    errors = [*(rows.expected_home_goals - rows.home_goals), *(rows.expected_away_goals - rows.away_goals)]
    expected = {
        "goals_rmse": np.sqrt(np.mean(np.square(errors))),
        "both_score_brier": ((rows.p_both_score - both) ** 2).mean(),
        "over_2_5_brier": ours.mean(),
        "odds_over_2_5_matches": 6,
        "odds_over_2_5_brier": market.mean(),
        "over_2_5_gap": (ours[:6] - market).mean(),
        "over_2_5_gap_se": (ours[:6] - market).sem(),
    }
    assert summary[list(expected)].to_dict() == pytest.approx(expected)


@pytest.mark.slow
def test_no_forecast_moves_when_everything_from_now_on_is_rewritten(first_run, tmp_path):
    altered = results_file(tmp_path / "league.csv", [rewritten(m) if m.day >= NOW else m for m in MATCHES])
    honest, tampered = (predicted(path, "--now", NOW) for path in (first_run / "league.csv", altered))
    assert honest.model_dump(exclude={"timings"}) == tampered.model_dump(exclude={"timings"})

    run(altered, *PERIOD, "--out", tmp_path / "out.csv")
    before, after = chances_in(first_run / "out.csv"), chances_in(tmp_path / "out.csv")
    assert (before[:8] == after[:8]).all()
    assert (before[8:] != after[8:]).all()  # later refits do see the change, so none came from the journal

    published = {(fixture.home, fixture.away): fixture.chances for fixture in honest.fixtures}
    first_round = rows_of(first_run / "out.csv")[:8]
    assert before[:8] == pytest.approx(
        np.array([published[r["home"], r["away"]] for r in first_round]), abs=1e-4
    )


@pytest.mark.slow
def test_a_match_is_hidden_from_its_own_refit_in_any_time_zone():
    kickoff = datetime(2024, 5, 6, 21, tzinfo=UTC)  # Tuesday morning in Auckland
    match = Match("A", "B", date(2024, 5, 7), kickoff, "2024", Status.FINISHED, Score(1, 0))
    trial = Trial(Record(Competition(key="east", name="East"), (match,)))
    [refit] = trial.refits(match.day, match.day)
    assert trial.inputs(refit).matches == (match.as_fixture(),)


@pytest.mark.slow
def test_stored_answers_are_for_the_same_data_and_options_only(first_run):
    trial = Trial(*results_from_files([first_run / "league.csv"]))
    corrected = replace(
        trial.results, matches=(rewritten(trial.results.matches[0]), *trial.results.matches[1:])
    )
    changes = [{}, {"seed": 2}, {"signals": ("goals",)}, {"model": "joint"}, {"results": corrected}]
    with open_journal() as journal:
        assert [len(journal.answers(trial_key(replace(trial, **change)))) for change in changes] == [
            3,
            0,
            0,
            0,
            0,
        ]


@pytest.mark.slow
def test_a_killed_backtest_leaves_no_worker_and_resumes(first_run, tmp_path, caplog):
    path = results_file(tmp_path / "killed.csv")
    period = ("--from", "2022-06-01", "--to", "2022-07-31")
    key = trial_key(Trial(*results_from_files([path])))
    process = subprocess.Popen([sys.executable, "-m", "pitchcast", "backtest", path, *period, "--jobs", "1"])
    with open_journal() as journal:
        while not journal.answers(key):
            assert process.poll() is None
            time.sleep(0.05)
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    while any(map(is_working, children)):
        time.sleep(0.05)

    with caplog.at_level(logging.INFO, "pitchcast"):
        run(path, *period, "--out", tmp_path / "out.csv")
    assert "Resuming: " in caplog.text
    assert "Resuming: 6 of" not in caplog.text
    assert (chances_in(tmp_path / "out.csv")[-24:] == chances_in(first_run / "out.csv")).all()


def is_working(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_numbers(first_run, tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as local:
        options = ("--scheduler", local.scheduler_address, "--no-resume", "--out", tmp_path / "out.csv")
        run(first_run / "league.csv", *PERIOD, *options)
        assert local.scheduler.n_tasks >= 3
    assert rows_of(tmp_path / "out.csv") == rows_of(first_run / "out.csv")


@pytest.mark.slow
def test_a_missing_scheduler_is_named(first_run, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(walk, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(PitchcastError, match=f"No Dask scheduler answers at {address}"):
            run(first_run / "league.csv", *PERIOD, "--scheduler", address, "--no-resume")


@pytest.mark.slow
def test_several_leagues_are_scored_apart_and_together(tmp_path):
    path = tmp_path / "two.csv"
    rows = [[league, m.day, m.home, m.away, *m.score] for league in ("North", "=South") for m in MATCHES[:24]]
    path.write_text(
        "\n".join(["league,date,home,away,home_goals,away_goals", *(",".join(map(str, row)) for row in rows)])
    )
    day = MATCHES[16].day
    printed = run(
        path, "--from", day, "--to", day + timedelta(2), "--model", "classic", "--summary", tmp_path / "s.csv"
    )
    assert sorted((row["league"], row["matches"], row["gap"]) for row in rows_of(tmp_path / "s.csv")) == [
        ("'=South", "8", ""),
        ("North", "8", ""),
        ("all", "16", ""),
    ]
    assert "No match has closing odds" in printed


@pytest.mark.slow
def test_a_refused_fit_is_reported_and_its_matches_are_not_scored(first_run, tmp_path, monkeypatch):
    def refusing(inputs, cores, fit=refits.fit):
        if inputs.model == "form" and sum(match.played for match in inputs.matches) == 344:
            raise GateRefused("R-hat is 1.2")
        return fit(inputs, cores=cores)

    monkeypatch.setattr(refits, "fit", refusing)
    monkeypatch.setattr(walk, "local_workers", ThreadPoolExecutor)
    with pytest.raises(GateRefused, match=r"2022-07-01: R-hat is 1\.2"):
        run(first_run / "league.csv", *PERIOD, "--seed", 7, "--out", tmp_path / "out.csv")
    assert len(rows_of(tmp_path / "out.csv")) == 16

    arguments = first_run / "league.csv", NOW, "2022-07-31"
    with pytest.raises(GateRefused, match=r"2022-07-01: R-hat is 1\.2"):
        pitchcast.backtest(*arguments, seed=7)
    done = pitchcast.backtest(*arguments, seed=7, model="classic,form", skip_refused=True)
    assert (done.summary.matches.tolist(), len(done.refusals)) == ([16, 16], 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--from", "2030-01-01", "--to", "2030-02-01"), "The results run from 2021-04-03 to 2022-07-10"),
        (("--from", "2022-02-01", "--to", "2022-01-01"), "2022-02-01, is after the last"),
        ((*PERIOD, "--out", "league.csv"), "would destroy"),
        ((*PERIOD, "--out", "nowhere/out.csv"), "cannot be written"),
        ((*PERIOD, "--chart", "chart.pdf"), "must end in .svg or .png"),
        (("--from", "last May", "--to", "2022-01-01"), "'last May' is not an ISO date"),
        ((*PERIOD, "--signals", "goals,corners"), "Choose from goals,shots,xg,odds"),
        ((*PERIOD, "--model", "form,clasic"), "'clasic' is not a model"),
        ((*PERIOD, "--model", "form,cup"), "score different matches"),
    ],
)
def test_bad_options_are_refused_before_any_work(first_run, monkeypatch, options, message):
    monkeypatch.chdir(first_run)
    with pytest.raises(InputError, match=message):
        run("league.csv", *options)


@pytest.mark.slow
def test_real_rows_are_spelt_as_in_the_file(data, tmp_path):
    path = data / "football-data-co-uk/new/NOR.csv"
    run(path, "--from", "2022-11-13", "--to", "2022-12-31", "--out", tmp_path / "out.csv")
    with path.open(encoding="utf-8-sig") as file:
        listed = {(row["Home"], row["Away"]) for row in csv.DictReader(file) if row["Date"] == "13/11/2022"}
    assert {(row["home"], row["away"]) for row in rows_of(tmp_path / "out.csv")} == listed
