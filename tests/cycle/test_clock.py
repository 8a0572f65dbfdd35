"""The machine's clock goes wrong, and is set right again."""

from datetime import timedelta

import pytest
import time_machine

from pitchcast.domain.errors import PitchcastError
from pitchcast.domain.match import Status, visible_at
from pitchcast.store import archive
from tests.support.operator import MATCHES, at, files_in
from tests.support.site_links import broken_pages

pytestmark = pytest.mark.slow


def cycle(operator, moment):
    with time_machine.travel(at(moment)):
        return operator.cycle()


def test_a_clock_that_is_behind_known_results_changes_nothing(operator):
    cycle(operator, "2025-03-31T12:00")
    site = files_in(operator.site)
    with pytest.raises(PitchcastError, match="clock is behind"):
        cycle(operator, "2025-03-28T12:00")
    assert (files_in(operator.site), operator.posts()) == (site, [])
    assert cycle(operator, "2025-03-31T13:00") == []


def test_a_clock_that_was_ahead_costs_no_round_and_no_week(operator):
    operator.configure(telegram="weekly: true")
    operator.write_results(MATCHES, known_at="2025-03-26T12:00")
    for moment in ("2025-03-26T12:00", "2025-04-17T12:00", "2025-03-26T13:00", "2025-03-28T12:00"):
        cycle(operator, moment)
    assert broken_pages(operator.site) == []
    assert "Round 5" in operator.posts()[-1]

    operator.write_results(MATCHES, known_at="2025-03-31T12:00")
    before = len(operator.posts())
    cycle(operator, "2025-03-31T12:00")
    assert len(operator.posts()) == before + 2 and "Round 5: how it went" in operator.posts()[-2]
    with operator.store() as db:
        assert archive.load_weeks(db)[-1].monday == at("2025-03-31").date()


def with_a_result_a_month_late(operator, status):
    first, *others = visible_at(MATCHES, at("2025-03-26T12:00"))
    late = timedelta(days=31)
    operator.write_results(
        [first._replace(day=first.day + late, kickoff=first.kickoff + late, status=status), *others]
    )
    for moment in ("2025-03-26T12:00", "2025-03-26T13:00", "2025-04-17T12:00"):
        assert cycle(operator, moment) == []
    return first


def test_a_mistyped_date_that_makes_a_right_clock_look_wrong_is_named_and_can_be_mended(operator):
    mistyped = with_a_result_a_month_late(operator, Status.FINISHED)
    with pytest.raises(PitchcastError, match=f"{mistyped.home} v {mistyped.away} on 2025-04-01"):
        cycle(operator, "2025-03-26T14:00")
    operator.write_results(MATCHES, known_at="2025-03-26T12:00")
    assert cycle(operator, "2025-03-26T15:00") == []


def test_a_match_awarded_ahead_of_its_day_says_nothing_of_the_clock(operator):
    with_a_result_a_month_late(operator, Status.AWARDED)
    assert cycle(operator, "2025-03-26T14:00") == []
