"""The record gives each match its phase, round, tie and leg, whatever its source calls them."""

from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from pitchcast.api.files import results_from_files
from pitchcast.config.presets.catalog import load_preset
from pitchcast.cycle.plan.calendar import new_round
from pitchcast.domain.match import Phase
from pitchcast.domain.rounds import cluster_rounds
from pitchcast.forecasting.pools import members_at
from pitchcast.models.pool import leagues
from pitchcast.models.pool.design import Design
from pitchcast.models.pool.settings import tuned
from pitchcast.record.merge import merge_feeds
from pitchcast.report.text.wording import Wording
from tests.support.cups import played_cup
from tests.support.formats import edition_of
from tests.support.leagues import written
from tests.support.merging import CUP, ORG, feed

LATER = datetime(2027, 1, 1, tzinfo=UTC)
NEW_NAMES = ["1/128-finals", "Round of 128", "Round of 64", "Round of 32", "Round of 16"]


def recorded(key, matches):
    return merge_feeds(load_preset(key), [feed(matches, ORG)])


def labels(matches):
    rounds = (new_round("key", each, LATER, LATER) for each in cluster_rounds(matches))
    return list(map(Wording("en").round_label, rounds))


@pytest.mark.parametrize("marked", [False, True])
@pytest.mark.parametrize("key", ["champions-league", "mls", "world-cup"])
def test_a_knockout_for_the_title_has_the_formats_rounds_whether_or_not_the_source_names_them(key, marked):
    preset = load_preset(key)
    named = edition_of(preset, marked=True).matches
    rounds = {each.name for stage in preset.rules.stages for each in stage.rounds}
    matches = recorded(key, edition_of(preset, marked=marked).matches).matches
    found = Counter(match.round for match in matches if match.phase is Phase.KNOCKOUT)
    assert found == Counter(match.round for match in named if match.round in rounds)


def test_the_champions_leagues_play_offs_and_legs_each_have_a_title_of_their_own(data):
    (results,) = results_from_files([data / "openfootball/txt/champions-league/2024-25/cl.txt"])
    two_legged = ("Play-off round", "Round of 16", "Quarter-finals", "Semi-finals")
    assert labels(results.matches) == [
        *(f"Round {number}" for number in range(1, 9)),
        *(f"{name}, {leg} leg" for name in two_legged for leg in ("first", "second")),
        "Final",
    ]


def test_a_first_leg_is_known_as_one_before_the_second_is_listed():
    matches = edition_of(load_preset("champions-league")).matches[: 144 + 8]
    assert labels(recorded("champions-league", matches).matches)[-1] == "Play-off round, first leg"


@pytest.mark.parametrize("with_final", [False, True])
def test_an_unnamed_match_for_third_place_is_no_final(with_final):
    *earlier, one, other, final = edition_of(load_preset("world-cup")).matches
    home, away = {*one.pairing, *other.pairing} - {*final.pairing}
    third = final._replace(home=home, away=away, day=final.day - timedelta(1), kickoff=None, meeting=1)
    matches = recorded("world-cup", [*earlier, one, other, third, *[final] * with_final]).matches
    assert [(m.round, bool(m.tie)) for m in matches[102:]] == [("Third place", False), ("Final", True)][
        : 1 + with_final
    ]


def test_a_replay_is_the_second_leg_of_a_tie_of_one():
    matches = merge_feeds(CUP, [feed(written("A B 1-1, C D 1-0, B A 2-0, B C 1-0"))]).matches
    assert [(m.round, m.tie, m.leg, m.legs) for m in matches] == [
        ("Semi-finals", 1, 1, 1),
        ("Semi-finals", 2, 1, 1),
        ("Semi-finals", 1, 2, 1),
        ("Final", 3, 1, 1),
    ]


def fa_cup(names, first=0):
    rounds = played_cup((80, 0, 44))[1][first : len(names)]
    return recorded(
        "fa-cup",
        [m._replace(round=name) for name, own in zip(names[first:], rounds, strict=True) for m in own],
    )


@pytest.mark.parametrize(("first", "last"), [(0, 1), (0, 3), (0, 5), (1, 3), (2, 3), (2, 4)])
def test_a_declared_round_is_found_by_its_place_and_not_by_its_name(first, last):
    found = dict.fromkeys(match.round for match in fa_cup(NEW_NAMES[:last], first).matches)
    assert list(found) == ["Round 1", "Round 2", "Round 3", "Round 4", "Round of 16"][first:last]


def test_a_round_that_a_source_has_under_two_names_is_one():
    rounds = played_cup((80, 0, 44))[1][:3]
    first, *others = (
        m._replace(round=name) for name, own in zip(NEW_NAMES, rounds, strict=False) for m in own
    )
    matches = recorded("fa-cup", [first._replace(round="1st Round"), *others]).matches
    assert Counter(match.round for match in matches) == {"Round 1": 40, "Round 2": 20, "Round 3": 32}


def test_new_names_for_the_rounds_keep_the_tiers_of_those_who_enter_in_them():
    def levels(names):
        (cup,) = members_at([fa_cup(names)], LATER)
        design = Design(tuned(), [cup], ("goals",))
        return [design.match(cup, match, match.day.toordinal()) for match in cup.matches], design.groups

    rows, groups = levels(NEW_NAMES[:3])
    assert (rows, groups) == levels(["1st Round", "2nd Round", "3rd Round"])
    assert "other clubs from Round 3 of FA Cup" in groups


def test_a_countrys_qualifying_rounds_stay_out_of_the_ratings(data):
    (results,) = results_from_files([data / "api-football/fixtures_fa_cup_2023.json"], "fa-cup")
    (cup,) = members_at([results], LATER)
    assert (len(results.matches), len(cup.matches), cup.matches[0].round) == (879, 149, "Round 1")


@pytest.mark.parametrize(
    ("key", "length", "parts", "groups"), [("mls", 510, 0, 2), ("danish-superliga", 192, 2, 0)]
)
def test_the_pool_works_out_a_leagues_stakes_by_its_own_rules(key, length, parts, groups, monkeypatch):
    seen = []
    monkeypatch.setattr(
        "pitchcast.models.form.seasons.projected_table", lambda *given: seen.append(given[-1])
    )
    results = recorded(key, edition_of(load_preset(key), seed=22).matches[:60])
    leagues.Leagues(members_at([results], LATER), ("goals",))
    assert {(course.length, len(course.parts), len(course.groups)) for course in seen} == {
        (length, parts, groups)
    }
