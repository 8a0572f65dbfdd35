"""Every report tells its own time. Round n is on the Saturday and Sunday n - 1 weeks after 1 March."""

import csv
import json
import re
from datetime import date, timedelta
from itertools import pairwise
from unittest.mock import patch

import pytest
import time_machine

from pitchcast.domain.errors import GateRefused
from pitchcast.domain.match import Score, Status
from pitchcast.forecasting.build import build_forecast
from pitchcast.store import archive, calls, forecasts
from pitchcast.store.competition import load_competition
from tests.support.cups import played_cup
from tests.support.operator import MATCHES, Operator, at
from tests.support.site_links import broken_pages

pytestmark = pytest.mark.slow

ZONES = "rules: {zones: {Title: 1, Top three: 1-3}}"
# The first club wins all its matches, and is champion well before the end.
LEADER = MATCHES[0].home
RUNAWAY = [
    m._replace(score=Score(3 * (m.home == LEADER), 3 * (m.away == LEADER)))
    if m.day.month > 3 or LEADER in m[:2]
    else m
    for m in MATCHES
]


def played_in_reports(operator):
    """For each round's report, the matches played by each club in its table."""
    tables = {}
    for path in sorted((operator.site / "league/rounds").glob("*.md")):
        after = path.read_text().partition("## After the round")[2]
        tables[path.stem] = sorted(map(int, re.findall(r"^\| \d+\.[^|]+\| (\d+) \|", after, re.M)[:6]))
    return tables


def saturday(round_number):
    return str(date(2025, 3, 1) + timedelta(weeks=round_number - 1))


def moves_on_page(operator, club):
    """By race, newest first: the day, the three causes, and the chances before and after."""
    page = (operator.site / f"league/clubs/{club.lower().replace(' ', '-')}.html").read_text()
    races = {}
    for row in re.findall(
        r"<tr><th scope=\"row\">.*?</tr>", page.partition("Why the chances moved")[2], re.S
    ):
        if "→" in row:
            name, *_, day, own, others, strengths, before, after = filter(
                str.strip, re.split(r"<[^>]+>| ?→ ", row)
            )
            causes = [float(cause.replace("−", "-")) for cause in (own, others, strengths)]
            races.setdefault(name.strip(), []).append((day, causes, before, after))
    return races


@pytest.fixture(scope="module")
def after_an_outage(tmp_path_factory):
    """No cycle from after round 2 until the second Monday after the season."""
    operator = Operator(tmp_path_factory.mktemp("outage"), matches=RUNAWAY)
    operator.configure(competition=ZONES)
    for moment in ("03-07T12", "03-10T12", "07-21T12"):
        assert operator.cycle(f"2025-{moment}:00") == []
    return operator


def test_every_missed_round_gets_its_own_table_and_date(after_an_outage):
    assert played_in_reports(after_an_outage) == {saturday(n): [n] * 6 for n in range(2, 11)}
    report = (after_an_outage.site / f"league/rounds/{saturday(6)}.md").read_text()
    assert re.search(r"only what was known on 30 March", report)
    assert re.search(r"after the round were reconstructed, from what was known on 6 April", report)
    assert broken_pages(after_an_outage.site) == []


def test_every_missed_week_has_its_own_moves_and_a_break_has_no_report(after_an_outage):
    with after_an_outage.store() as db:
        weeks = archive.load_weeks(db)
        seen = [
            [forecasts.find_entry(db, id_).last_result for id_ in (part.forecast_before, part.forecast)]
            for week in weeks[2:]
            for part in week.parts
        ]
    assert [str(week.monday) for week in (weeks[0], weeks[-1])] == ["2025-03-03", "2025-05-05"]
    assert seen == [[week.monday - timedelta(days=8), week.monday - timedelta(days=1)] for week in weeks[2:]]
    assert len(weeks) == 10 and "2025-05-12" not in (after_an_outage.site / "feed.xml").read_text()


def test_a_title_won_during_an_outage_is_explained_round_by_round(after_an_outage):
    moves = moves_on_page(after_an_outage, LEADER)["Title"]
    assert moves[0][3] == "100%" and len(moves) > 2
    assert all(newer[2] == older[3] for newer, older in pairwise(moves))
    crowned = next(
        n
        for n in range(2, 11)
        if "champions!" in (after_an_outage.site / f"league/rounds/{saturday(n)}.md").read_text()
    )
    assert moves[0][0].split()[0] == str(date.fromisoformat(saturday(crowned)).day + 1)
    assert all(strengths > -3 for _, (_, _, strengths), *_ in moves)


def test_late_results_do_not_bring_the_next_round_into_a_report_or_break_a_chain(operator):
    operator.configure(competition=ZONES)
    cuts = {"03-21T12": "03-21T12", "03-27T12": "03-23T12", "03-29T20": "03-29T20", "03-31T07": "03-31T07"}
    for now, known in (cuts | {"04-05T20": "04-05T20"}).items():
        operator.write_results(MATCHES, known_at=f"2025-{known}:00")
        operator.cycle(f"2025-{now}:00")
    assert played_in_reports(operator) == {saturday(4): [4] * 6, saturday(5): [5] * 6, saturday(6): []}
    rows = json.loads((operator.site / "league/forecast.json").read_bytes())["season"]
    chains = [
        (row, race, moves) for row in rows for race, moves in moves_on_page(operator, row["team"]).items()
    ]
    assert sum(len(moves) > 1 for *_, moves in chains) > 3
    for row, race, moves in chains:
        today = row["zones"][race.lower().replace(" ", "_")]
        assert float(moves[0][3].strip("<>%&lgt;")) == pytest.approx(100 * today, abs=1)
        assert all(newer[2] == older[3] and newer[0] != older[0] for newer, older in pairwise(moves))


def test_no_report_of_a_cup_gives_away_a_later_round(operator):
    matches, rounds = played_cup([8])
    operator.configure(competition="kind: cup")
    operator.write_results(matches)
    operator.cycle(f"{rounds[0][0].day - timedelta(days=1)}T12:00")
    assert operator.cycle(f"{matches[-1].day + timedelta(days=90)}T12:00") == []
    reports = [path.read_text() for path in sorted((operator.site / "league/rounds").glob("*.md"))]
    assert ["win the cup!" in report for report in reports] == [False, False, True]
    # In the first round nothing was known of any club, so none was the favourite.
    assert "Club 005" in reports[0] and "we gave" not in reports[0].partition("## Results")[0]


def test_a_preview_waits_for_missing_results(operator):
    operator.write_results(MATCHES, known_at="2025-03-21T12:00")
    operator.cycle("2025-03-27T15:00")
    assert operator.posts() == []
    operator.write_results(MATCHES)
    operator.cycle("2025-03-28T12:00")
    (preview,) = operator.posts()
    assert "Round 5" in preview and "missing" not in preview


def test_a_preview_that_can_wait_no_longer_says_what_it_lacks(operator):
    operator.write_results(MATCHES, known_at="2025-03-14T12:00")
    operator.cycle("2025-03-29T08:30")
    assert operator.posts() == [] and "Next cycle: Sat 2025-03-29 10:00" in operator.command("status").stdout
    operator.cycle("2025-03-29T09:00")
    for text in (*operator.posts(), (operator.site / "league/rounds/2025-03-29.md").read_text()):
        assert "Missing results: " in text and " and 4 more." in text
    assert len(operator.posts()) == 1


def test_one_match_that_was_never_played_holds_no_preview_back(operator):
    operator.write_results(
        [m._replace(score=None, status=Status.SCHEDULED) if m == MATCHES[11] else m for m in MATCHES]
    )
    operator.cycle("2025-03-28T12:00")
    assert len(operator.posts()) == 1 and "missing" not in operator.posts()[0]


def test_a_first_start_posts_first_and_then_fills_in_the_season_so_far(operator):
    operator.configure(history=True, competition=ZONES)
    pages_at_the_post = []
    operator.telegram.on_accept = lambda: pages_at_the_post.append(played_in_reports(operator))
    with time_machine.travel(at("2025-03-28T12:00")):
        assert operator.cycle() == []
        with patch("pitchcast.cycle.competition.Refit", side_effect=AssertionError):
            assert operator.cycle() == []

    assert pages_at_the_post == [{saturday(5): []}] and len(operator.posts()) == 1
    assert played_in_reports(operator) == {saturday(n): [n] * 6 * (n < 5) for n in range(1, 6)}
    with operator.store() as db:
        record = calls.load_calls(db, "league")
        assert load_competition(db, "league").entry.sealed
    assert [call.sealed for call in record] == [False] * 12
    assert all(call.made_at <= match.starts for call, match in zip(record, MATCHES, strict=False))
    with (operator.site / "league/chances-over-time.csv").open(encoding="utf-8-sig") as file:
        points = {row["last_result"]: row["reconstructed"].lower() for row in csv.DictReader(file)}
    assert list(points.values()) == ["true"] * 4 + ["false"]
    assert "reconstructed afterwards" in (operator.site / "league/index.html").read_text()
    assert (operator.site / "feed.xml").read_text().count("/rounds/") == 1
    assert broken_pages(operator.site) == []

    operator.write_results([m._replace(score=Score(9, 0)) if m == MATCHES[9] else m for m in MATCHES])
    with time_machine.travel(at("2025-03-28T13:00")):
        assert operator.cycle() == []
    assert "9–0" in (operator.site / f"league/rounds/{saturday(4)}.md").read_text()
    assert len(operator.posts()) == 1 and operator.alerts() == []


def test_history_can_be_turned_off(operator):
    operator.cycle("2025-03-28T12:00")
    with operator.store() as db:
        assert (len(forecasts.season_entries(db, "league", "2025")), calls.load_calls(db, "league")) == (
            1,
            [],
        )


def test_a_reconstruction_that_the_gate_refuses_is_left_out_and_told_once(operator, monkeypatch):
    refusals = []

    def build(inputs, now):
        if now == at("2025-03-23T17:00"):
            refusals.append(now)
            raise GateRefused("No.")
        return build_forecast(inputs, now)

    monkeypatch.setattr("pitchcast.forecasting.build.build_forecast", build)
    for moment in ("03-21T12", "03-31T12", "04-04T12"):
        assert operator.cycle(f"2025-{moment}:00") == []
    assert played_in_reports(operator) == {saturday(4): [], saturday(5): [5] * 6, saturday(6): []}
    report = (operator.site / f"league/rounds/{saturday(4)}.md").read_text()
    assert "none passed our checks" in report and "Results beside" in report
    assert len(refusals) == sum("go without" in alert for alert in operator.alerts()) == 1


def test_a_service_that_dies_with_no_fixture_listed_shows_as_out_of_date_within_weeks(operator):
    limits = []
    for moment in ("2025-06-01", "2025-08-01"):
        with time_machine.travel(at(moment)):
            operator.cycle()
        limits.append(
            re.search(r'"overdueAt":"([\d-]+)', (operator.site / "league/status.js").read_text())[1]
        )
    assert limits == ["2025-06-16", "2025-08-18"]


def test_an_old_report_that_was_stored_with_a_later_forecast_is_put_right(operator):
    for moment in ("2025-03-21T12:00", "2025-03-31T12:00"):
        operator.cycle(moment)
    with operator.store() as db:
        fourth, fifth = archive.load_rounds(db, "league")
        archive.save_round(db, fourth.model_copy(update={"review_forecast": fifth.review_forecast}))
    operator.cycle("2025-07-01T12:00")
    with operator.store() as db:
        assert archive.load_rounds(db, "league")[0].review_forecast == fourth.review_forecast
