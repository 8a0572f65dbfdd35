"""Which posts a cycle sends, and when. Round 5 is on 29 and 30 March, the night when the clocks change."""

from datetime import timedelta
from unittest.mock import Mock, patch

import pytest
import time_machine

from pitchcast.config.load import load_config
from pitchcast.cycle.refit import Refit
from pitchcast.domain.match import Score, Status
from pitchcast.service.status import status_text
from pitchcast.store import archive, calls, forecasts
from tests.support.fake_telegram import CHANNEL
from tests.support.operator import MATCHES, at

pytestmark = pytest.mark.slow

ROUND_5 = [match for match in MATCHES if match.round == "Round 5"]


def headlines(operator):
    return [post.splitlines()[0].partition("· ")[2] for post in operator.posts()]


def changed(match, **fields):
    return [other._replace(**fields) if other == match else other for other in MATCHES]


def test_a_round_gets_one_preview_from_48_hours_before_and_one_review(operator):
    operator.cycle("2025-03-27T14:59")
    assert headlines(operator) == []
    for moment in ("2025-03-27T15:00", "2025-03-28T12:00", "2025-03-30T16:59"):
        assert operator.cycle(moment) == []
    assert headlines(operator) == ["Round 5"]
    operator.cycle("2025-03-30T17:00")
    operator.cycle("2025-03-31T12:00")
    assert headlines(operator) == ["Round 5", "Round 5: how it went"]
    assert operator.alerts() == []


def test_a_post_that_falls_due_at_night_waits_for_seven_by_the_new_clock(operator):
    operator.configure("preview_hours: 160")  # round 6 falls due at 23:00 UTC on the 29th
    operator.cycle("2025-03-29T23:30")
    operator.cycle("2025-03-30T04:59")
    assert headlines(operator) == []
    operator.cycle("2025-03-30T05:00")
    assert headlines(operator) == ["Round 6"]


def test_after_downtime_a_preview_is_late_but_never_after_kick_off(operator):
    operator.cycle("2025-03-26T12:00")
    operator.cycle("2025-03-29T14:55")
    assert headlines(operator) == ["Round 5"]
    operator.cycle("2025-04-05T15:01")
    assert headlines(operator) == ["Round 5", "Round 5: how it went"]
    assert "Round 6" in operator.alerts()[0]


def test_weeks_of_downtime_fill_the_archive_but_not_the_channel(operator):
    operator.cycle("2025-03-04T12:00")
    operator.cycle("2025-04-04T12:00")
    assert headlines(operator) == ["Round 5: how it went", "Round 6"]
    assert len(operator.alerts()) == 1
    with operator.store() as db:
        assert [round_.name for round_ in archive.load_rounds(db, "league")] == [
            f"Round {n}" for n in range(2, 7)
        ]
        assert len(archive.load_weeks(db)) == 5


def test_a_first_start_in_the_middle_of_a_round_posts_only_its_review(operator):
    operator.cycle("2025-03-29T20:00")
    operator.cycle("2025-03-30T20:00")
    assert headlines(operator) == ["Round 5: how it went"]
    assert operator.alerts() == []


MOVED = {"day": ROUND_5[0].day + timedelta(days=60), "kickoff": ROUND_5[0].kickoff + timedelta(days=60)}


@pytest.mark.parametrize("arrives", [True, False])
def test_a_result_that_is_later_than_the_next_days_is_waited_for(operator, arrives):
    operator.write_results(changed(ROUND_5[0], score=None, status=Status.SCHEDULED))
    for moment in ("2025-03-28T12:00", "2025-03-30T18:00", "2025-04-01T18:00"):
        operator.cycle(moment)
    assert headlines(operator) == ["Round 5"]
    if arrives:
        operator.write_results(MATCHES)
    operator.cycle("2025-04-01T19:00" if arrives else "2025-04-02T18:00")
    assert headlines(operator) == ["Round 5", "Round 5: how it went"]
    assert ("no result yet" in operator.posts()[1]) != arrives


@pytest.mark.parametrize("change", [{"status": Status.POSTPONED}, MOVED], ids=["marked", "moved"])
def test_a_postponed_match_does_not_hold_the_review_back(operator, change):
    operator.write_results(MATCHES, known_at="2025-03-28T12:00")
    operator.cycle("2025-03-28T12:00")
    unplayed = {"score": None, "status": Status.SCHEDULED} | change
    operator.write_results(changed(ROUND_5[0], **unplayed), known_at="2025-03-30T18:00")
    operator.cycle("2025-03-30T18:00")
    assert headlines(operator) == ["Round 5", "Round 5: how it went"]
    assert f"⏸ {ROUND_5[0].home} – {ROUND_5[0].away}" in operator.posts()[1]


def test_a_corrected_score_edits_the_review_and_the_old_forecast_still_replays(operator):
    operator.cycle("2025-03-28T12:00")
    operator.cycle("2025-03-31T12:00")
    operator.write_results(changed(ROUND_5[0], score=Score(9, 0)))
    operator.cycle("2025-03-31T13:00")

    _, review = operator.telegram.chats[CHANNEL]
    assert len(review.earlier) == 1
    assert f"Corrected: {ROUND_5[0].home} 9–0" in review.text
    with operator.store() as db:
        assert Score(9, 0) in [call.score for call in calls.load_calls(db, "league")]
        assert forecasts.load_forecast(db, 2).season != forecasts.load_forecast(db, 3).season
    assert "<updated>2025-03-31T13:00:00+00:00</updated>" in (operator.site / "feed.xml").read_text()
    assert "score changed from" in status_text(load_config(operator.config_path))
    replayed = operator.command("replay", "2")
    assert (replayed.returncode, "reproduced exactly" in replayed.stdout) == (0, True)


def test_a_club_that_is_renamed_mid_round_keeps_its_place_in_the_review(operator):
    operator.cycle("2025-03-21T12:00")
    operator.cycle("2025-03-28T12:00")
    operator.configure(competition=f"aliases: {{Renamed: [{ROUND_5[0].home}]}}")
    operator.cycle("2025-03-31T12:00")
    assert headlines(operator) == ["Round 4", "Round 4: how it went", "Round 5", "Round 5: how it went"]
    assert "⏸" not in operator.posts()[3]
    assert not operator.telegram.chats[CHANNEL][1].earlier
    with operator.store() as db:
        assert sum("Renamed" in (call.home, call.away) for call in calls.load_calls(db, "league")) == 2


def test_only_a_forecast_stored_before_kick_off_by_the_real_clock_is_sealed(operator):
    for moment in ("2025-03-28T12:00", "2025-03-29T18:00", "2025-03-31T12:00"):
        with time_machine.travel(at(moment)):
            operator.cycle()
    with operator.store() as db:
        made = [(call.day.day, call.forecast_id, call.sealed) for call in calls.load_calls(db, "league")]
    assert made == [(29, 1, True), (29, 1, True), (30, 2, True)]


def test_forecasts_made_with_now_are_reconstructed(operator):
    operator.cycle("2025-03-28T12:00")
    operator.cycle("2025-03-31T12:00")
    with operator.store() as db:
        assert [call.sealed for call in calls.load_calls(db, "league")] == [False] * 3


def test_the_weekly_report_is_posted_once_when_asked_for(operator):
    operator.configure(telegram="weekly: true")
    for moment in ("2025-03-26T12:00", "2025-03-31T06:59"):
        operator.cycle(moment)
    before = len(operator.posts())
    for moment in ("2025-03-31T07:00", "2025-04-01T12:00"):
        operator.cycle(moment)
    assert len(operator.posts()) == before + 1
    assert (operator.site / "weeks/2025-03-31.md").is_file()


def test_a_refused_fit_keeps_its_competition_out_of_the_weekly_report_until_it_passes(operator):
    other = "  - {name: Other, sources: [{type: file, path: results.csv}]}\n"
    included = []
    for moment, sampling in (("03-26T12", ""), ("03-31T12", "sampling: {draws: 10}"), ("03-31T13", "")):
        operator.configure(competition=f"{sampling}\n{other}")
        operator.cycle(f"2025-{moment}:00")
        with operator.store() as db:
            included.append([part.competition for part in archive.load_weeks(db)[-1].parts])
    assert included == [["league", "other"], ["other"], ["other", "league"]]


@pytest.mark.parametrize(
    ("begins", "posted"),
    [("2025-03-27T14:58", ["Round 5"]), ("2025-03-29T14:58", [])],
    ids=["due", "kick-off"],
)
def test_a_fit_that_runs_across_a_posting_time_makes_the_preview_late_or_stops_it(operator, begins, posted):
    with time_machine.travel(at(begins), tick=False) as clock:

        def long_fit(*arguments):
            clock.shift(timedelta(minutes=4))
            return Refit(*arguments)

        with (
            patch("pitchcast.cycle.competition.Refit", long_fit),
            patch("pitchcast.publish.delivery.sleep", Mock()),
        ):
            for _ in range(3):
                operator.cycle()
    assert headlines(operator) == posted
