"""Who has nothing to play for, under each kind of format."""

from datetime import date

import numpy as np
import pytest
import yaml

from pitchcast.domain.match import Score, clubs_of
from pitchcast.domain.rules import RuleBook
from pitchcast.models.form.course import course_of
from pitchcast.models.form.stakes import projected_table
from tests.support.formats import NAMES, Edition
from tests.support.leagues import in_format

ORDER = NAMES[:12]
SPLIT = "stages: [{split: {Top: 1-6, Rest: 7-12}, meetings: 1, halved: 1-12}]"


def race_of(rules, to_play):
    """The clubs of ORDER each beat all after them."""
    rules = RuleBook.model_validate(yaml.safe_load(f"{{clubs: 12, {rules}}}")).for_season("2024-25")

    class InOrder(Edition):
        def _play(self, home, away, later=0, **marks):
            wins = ORDER.index(home) < ORDER.index(away)
            match = super()._play(home, away, later, **marks)
            self.matches[-1] = match._replace(score=Score(int(wins), int(not wins)))
            return self.matches[-1]

    matches = in_format(InOrder(rules).matches, rules)
    course = course_of(matches, rules)
    assert clubs_of(matches) == set(ORDER)
    return projected_table(matches[: course.length - to_play], ORDER, course)


def gaps(found, club, kind):
    return [
        gap for gap, each in zip(found.gaps[club], found.kinds, strict=True) if each == kind and gap < np.inf
    ]


def test_a_lead_is_worth_the_same_in_wins_whatever_a_win_gives():
    assert race_of("points: {win: 2}", 6).gaps == pytest.approx(race_of("points: {win: 3}", 6).gaps)


def test_a_deduction_counts_from_its_day():
    def lead(day):
        deduction = f"deductions: [{{club: {ORDER[0]}, points: 4, date: {day}}}]"
        return gaps(race_of(deduction, 6), 0, "title")[0]

    assert lead(date(2025, 6, 1)) - lead(date(2024, 9, 1)) == pytest.approx(4)


def test_a_zone_draws_its_own_line():
    plain, four_down = race_of("zones: {Title: 1}", 6), race_of("zones: {Relegation: 9-12}", 6)
    assert len(gaps(four_down, 7, "bottom")) == len(gaps(plain, 7, "bottom")) + 1


def test_after_a_split_a_club_races_its_own_half_on_halved_points():
    halved, kept = race_of(SPLIT, 6), race_of(SPLIT.replace(", halved: 1-12", ""), 6)
    assert halved.left.tolist() == [1] * 12
    assert gaps(kept, 0, "title")[0] - gaps(halved, 0, "title")[0] == pytest.approx(3)
    assert not gaps(halved, 6, "title")


def test_before_a_split_its_matches_are_left_too_and_its_edge_is_a_line():
    before, after = race_of(SPLIT, 36), race_of(SPLIT, 30)
    assert (before.left.tolist(), after.left.tolist()) == ([6] * 12, [5] * 12)
    assert len(before.kinds) == len(after.kinds) + 1


def test_each_conference_has_its_own_race_and_nobody_goes_down():
    groups = f"{{East: {ORDER[:6]}, West: {ORDER[6:]}}}"
    final = "{decides: champion, rounds: [{name: Final, ties: [1 East v 1 West]}]}"
    found = race_of(f"stages: [{{groups: {groups}, meetings: 2}}, {final}]", 6)
    assert found.left.tolist() == [1] * 12
    assert found.gaps[:6] == pytest.approx(found.gaps[6:])
    assert gaps(found, 5, "bottom")[0] < -20  # the only such line is the one that leads to the final
