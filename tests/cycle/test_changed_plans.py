"""Kick-offs that move, and configs and stores that change, after a round has been announced."""

from datetime import timedelta
from unittest.mock import patch

import pytest

from pitchcast.domain.errors import ClubDoubt, InputError
from pitchcast.domain.match import Status
from pitchcast.publish.approval import decide, open_posts
from pitchcast.store import archive, problems
from tests.support.fake_telegram import CHANNEL
from tests.support.operator import MATCHES, at

ROUND_5 = [match for match in MATCHES if match.round == "Round 5"]


def moved(matches, **by):
    by = timedelta(**by)
    return [
        m._replace(kickoff=m.kickoff + by, day=(m.kickoff + by).date()) if m in matches else m
        for m in MATCHES
    ]


def with_status(matches, status):
    return [m._replace(status=status, score=None) if m in matches else m for m in MATCHES]


def kinds(alerts):
    return [alert.split(":")[0] for alert in alerts]


@pytest.fixture
def waiting(operator):
    """Round 5's preview is queued, and waits for the end of Friday's quiet hours."""
    operator.cycle("2025-03-28T02:00")
    assert operator.posts() == []
    return operator


@pytest.mark.slow
@pytest.mark.parametrize("competition", ["", "sampling: {draws: 10}"], ids=["refitted", "refused"])
def test_a_queued_preview_is_given_up_when_a_match_is_brought_forward_past_it(waiting, competition):
    waiting.configure(competition=competition)
    waiting.write_results(moved(ROUND_5[:1], hours=-26))
    waiting.cycle("2025-03-28T13:30")
    assert waiting.posts() == []
    assert "Too late" in waiting.alerts()[-1]


@pytest.mark.slow
def test_a_queued_preview_follows_its_round_to_a_later_kick_off(waiting):
    waiting.write_results(moved(ROUND_5, hours=25))
    waiting.cycle("2025-03-29T16:00")
    (preview,) = waiting.posts()
    assert "Saturday" not in preview and f"18:00 {ROUND_5[0].home}" in preview


@pytest.mark.slow
def test_a_round_that_is_called_off_gets_its_preview_only_once_it_is_on_again(waiting):
    waiting.write_results(with_status(ROUND_5, Status.POSTPONED))
    waiting.cycle("2025-03-28T08:00")
    assert waiting.posts() == []
    waiting.write_results(MATCHES)
    waiting.cycle("2025-03-28T09:00")
    (preview,) = waiting.telegram.chats[CHANNEL]
    assert preview.photo and "postponed" not in preview.text


@pytest.mark.slow
def test_a_preview_that_is_out_is_neither_edited_nor_repeated_when_a_match_moves(operator):
    operator.cycle("2025-03-28T12:00")
    operator.write_results(moved(ROUND_5[:1], hours=2))
    operator.cycle("2025-03-28T13:00")
    (preview,) = operator.telegram.chats[CHANNEL]
    assert not preview.earlier and operator.alerts() == []


@pytest.mark.slow
def test_matches_announced_on_both_sides_of_a_round_do_not_review_it_again(operator):
    friday, saturday, sunday = matches = [m for m in moved(ROUND_5[:1], days=-1) if m.round == "Round 5"]
    operator.write_results([*MATCHES[:12], saturday])
    operator.cycle("2025-03-27T16:00")
    operator.write_results([*MATCHES[:12], *matches])
    operator.cycle("2025-03-27T17:00")
    operator.cycle("2025-03-31T12:00")
    with operator.store() as db:
        reviewed = [[m.key for m in round_.matches] for round_ in archive.load_rounds(db, "league")]
    assert reviewed == [[friday.key, sunday.key], [saturday.key]]


@pytest.mark.slow
def test_a_feed_of_only_the_next_few_days_is_reported_once_and_not_every_week(operator):
    operator.configure(competition="rules: {meetings: 2}")
    for known, moment in ((12, "03-25"), (15, "03-28"), (15, "03-31"), (18, "04-04")):
        operator.write_results(MATCHES[:known])
        operator.cycle(f"2025-{moment}T12:00")
    assert kinds(operator.alerts()) == ["Problem", "Cleared"]
    operator.write_results(MATCHES[:21])
    operator.cycle("2025-04-14T12:00")
    assert "coming kick-off" in operator.alerts()[2]


@pytest.mark.slow
def test_a_channel_that_is_added_later_gets_the_preview_and_the_open_problems(operator):
    deduction = "deductions: [{club: Nobody, points: 3, date: 2025-03-10}]"
    telegram, operator.telegram = operator.telegram, None
    operator.configure(competition=deduction)
    operator.cycle("2025-03-28T12:00")
    operator.telegram = telegram
    operator.configure(competition=deduction)
    operator.cycle("2025-03-28T13:00")
    operator.cycle("2025-03-28T14:00")
    (alert,) = operator.alerts()
    assert len(operator.posts()) == 1 and "Nobody" in alert


def rename(operator):
    operator.config_path.write_text(operator.config_path.read_text().replace("name: League", "name: Serien"))


@pytest.mark.slow
def test_a_renamed_competition_repeats_no_preview_and_leaves_no_problem_behind(operator):
    operator.write_results(MATCHES[:15])
    operator.cycle("2025-03-28T12:00")
    with operator.store() as db:
        problems.save_problem(
            db, problems.OpenProblem("league", "source/x", "Down.", at("2025-03-28"), False)
        )
    rename(operator)
    operator.cycle("2025-03-28T13:00")
    assert len(operator.posts()) == 1
    with operator.store() as db:
        assert problems.load_problems(db) == []


@pytest.mark.slow
def test_a_renamed_competitions_queued_preview_gives_way_to_the_new_one(waiting):
    rename(waiting)
    waiting.cycle("2025-03-28T12:00")
    (preview,) = waiting.posts()
    assert "Serien" in preview


@pytest.mark.slow
def test_a_competition_that_gets_its_name_back_repeats_no_review(operator):
    operator.cycle("2025-03-28T12:00")
    rename(operator)
    operator.cycle("2025-03-28T13:00")
    operator.cycle("2025-03-31T12:00")
    operator.configure()
    operator.cycle("2025-03-31T13:00")
    assert [post[0] for post in operator.posts()] == ["⚽", "🏁"]


@pytest.mark.slow
def test_a_competition_that_is_put_back_gets_the_preview_that_was_queued(waiting):
    rename(waiting)
    waiting.cycle("2025-03-28T03:00")
    waiting.configure()
    waiting.cycle("2025-03-28T12:00")
    (preview,) = waiting.posts()
    assert "League" in preview


def test_a_second_mistake_in_the_config_is_told_though_the_first_was_of_its_kind(operator):
    for error in ("Is A also B?", "Is A also B?", "Is C also D?"):
        with patch("pitchcast.cycle.competition.ingest", side_effect=ClubDoubt(error)):
            operator.cycle("2025-03-28T12:00")
    assert kinds(operator.alerts()) == ["Problem", "Problem", "Cleared"]


@pytest.mark.slow
def test_a_new_upload_command_runs_though_the_site_is_unchanged(operator):
    for host in ("old", "new"):
        operator.configure(f"site: {{upload: [touch, ../{host}]}}")
        assert operator.cycle() == []
    assert (operator.folder / "new").exists()


@pytest.mark.slow
def test_a_held_preview_cannot_be_approved_after_an_earlier_kick_off(operator):
    operator.configure(telegram="approval: true")
    operator.cycle("2025-03-28T10:00")
    operator.write_results(moved(ROUND_5[:1], hours=-3))
    operator.cycle("2025-03-28T11:00")
    with operator.store() as db, pytest.raises(InputError, match="kicked off"):
        decide(db, open_posts(db, at("2025-03-29T13:00"))[0].id, "approve", at("2025-03-29T13:00"))


@pytest.mark.slow
def test_a_round_postponed_after_its_preview_is_previewed_again_and_reviewed_once_when_played(operator):
    operator.write_results([*MATCHES[:12], *ROUND_5])
    operator.cycle("2025-03-28T12:00")
    operator.write_results(moved(ROUND_5, weeks=1)[:15])
    for moment in ("03-29T10", "03-31T12", "04-04T12", "04-07T12"):
        operator.cycle(f"2025-{moment}:00")
    assert [post[0] for post in operator.posts()] == ["⚽", "⚽", "🏁"]
    assert "5 April" in operator.posts()[1] and "⏸" not in operator.posts()[2]


@pytest.mark.slow
def test_a_source_of_results_alone_gets_reviews_and_one_alert(operator):
    operator.configure(competition="rules: {meetings: 2}")
    for known, moment in ((12, "03-25"), (15, "03-31"), (18, "04-07")):
        operator.write_results(MATCHES[:known])
        operator.cycle(f"2025-{moment}T12:00")
    assert [(post[0], post.count("✅ ") + post.count("❌ ")) for post in operator.posts()] == [("🏁", 4)] * 2
    assert kinds(operator.alerts()) == ["Problem"]
