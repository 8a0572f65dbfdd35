from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchcast.domain.format import TieBreak
from pitchcast.domain.rules import Rules
from pitchcast.models.tally import sides
from pitchcast.simulate.table.ranking import LeagueTable
from pitchcast.simulate.table.scores import MatchScores
from tests.support.leagues import written


def whole(clubs):
    """No deductions, and one group."""
    return np.zeros((clubs, 1), int), [(np.arange(clubs), 0)]


def table_of(text, **rules):
    matches = written(text)
    clubs = sorted({club for match in matches for club in (match.home, match.away)})
    results = MatchScores.of([match for match in matches if match.decided], clubs)
    unplayed = sides([match for match in matches if match.pending], clubs)[:2]
    return clubs, LeagueTable(Rules(**rules), [results], *whole(len(clubs)), unplayed)


def places(text, **rules):
    clubs, table = table_of(text, **rules)
    return dict(zip(clubs, (table.places()[:, 0] + 1).tolist(), strict=True))


# In each, A and B are level on points, and the rule puts B ahead.
DECIDES = {
    "goal_difference": "A X 3-2, B X 2-0",
    "goals": "A X 2-0, B X 3-2",
    "wins": "A X 0-0, A Y 0-0, A Z 0-0, B X 1-0",
    "away_wins": "A X 5-0, X B 0-1",
    "away_goals": "A X 5-0, X B 0-1",
    "fewest_played": "A X 9-0, A Y 0-1, B X 1-0, Y X 0-0",
    "head_to_head_points": "B A 1-0, A X 9-0",
    "head_to_head_goal_difference": "A B 1-0, B A 2-0, A X 9-0, B X 1-0",
    "head_to_head_goals": "A B 1-0, B A 3-1, A X 9-0, B X 1-0",
    "head_to_head_away_goals": "A B 2-1, B A 1-0, X A 0-9, X B 0-1",
    "opponents_points": "A X 1-0, B Y 1-0, Y Z 0-0",
    "opponents_goal_difference": "A X 2-0, B Y 1-0",
    "opponents_goals": "A X 1-0, B Y 2-1",
}


OF_A_SPLIT = {"rounding", "place_at_split"}
PLAIN = [name for name in get_args(TieBreak) if name not in OF_A_SPLIT]


@pytest.mark.parametrize("tie_break", PLAIN)
def test_each_tie_break_decides(tie_break):
    without, decided = (places(DECIDES[tie_break], tie_breaks=rules) for rules in ((), (tie_break,)))
    assert without["A"] == without["B"]
    assert (decided["B"], decided["A"]) == (without["A"], without["A"] + 1)


def test_a_mini_table_waits_for_its_last_match():
    rules = {"tie_breaks": ("head_to_head_points", "goal_difference")}
    assert places("B A 1-0, A X 9-0, A B", **rules)["A"] == 1
    assert places("B A 1-0, A X 9-0, X B", **rules)["B"] == 1


def test_regrouping_starts_a_new_mini_table_among_those_still_level():
    # All on six. C trails in the mini-table; A did better against C, and B against A.
    text = "A B 1-0, B A 2-0, A C 9-0, B C 1-0, C X 1-0, C Y 1-0"
    tie_breaks = ("head_to_head_points", "head_to_head_goal_difference")
    assert places(text, tie_breaks=tie_breaks)["A"] == 1
    assert places(text, tie_breaks=tie_breaks, regroup=True)["B"] == 1


def test_a_play_off_overrides_the_tie_breaks_only_at_its_place():
    text = "A X 3-0, B X 2-0, C X 1-0"
    assert places(text, play_offs=(1,)) == {"A": 1, "B": 1, "C": 3, "X": 4}
    assert places(text, play_offs=(3,)) == {"A": 1, "B": 2, "C": 3, "X": 4}


def test_points_can_be_set():
    text = "A X 1-0, B X 0-0, B Y 0-0, B Z 0-0"
    assert places(text)["A"] == 1
    assert places(text, points={"win": 2})["B"] == 1


def test_lots_fall_evenly():
    goalless = np.zeros((3, 30_000), np.uint8)
    scores = MatchScores(3, np.array([0, 1, 2]), np.array([1, 2, 0]), goalless, goalless)
    drawn = LeagueTable(Rules(), [scores], *whole(3)).places(np.random.default_rng(1))
    assert (np.sort(drawn, axis=0).T == [0, 1, 2]).all()
    assert (drawn == 0).mean(axis=1) == pytest.approx(1 / 3, abs=0.01)


def plain_places(results, clubs, tie_breaks):
    """One season's places, by the book."""

    def merit(club, rule, group):
        mine = [(a, x, y, False) for h, a, x, y in results if h == club]
        mine += [(h, y, x, True) for h, a, x, y in results if a == club]
        if rule.startswith("head_to_head_"):
            mine = [match for match in mine if match[0] in group]
        return sum(
            {
                "points": 3 * (scored > conceded) + (scored == conceded),
                "goal_difference": scored - conceded,
                "goals": scored,
                "wins": scored > conceded,
                "away_wins": away and scored > conceded,
                "away_goals": away * scored,
                "fewest_played": -1,
            }[rule.removeprefix("head_to_head_")]
            for _, scored, conceded, away in mine
        )

    keys, groups, previous = dict.fromkeys(clubs, ()), {}, ""
    for rule in ("points", *tie_breaks):
        if not previous.startswith("head_to_head_"):
            groups = {club: [other for other in clubs if keys[other] == keys[club]] for club in clubs}
        keys = {club: (*keys[club], merit(club, rule, groups[club])) for club in clubs}
        previous = rule
    return [sum(keys[other] > keys[club] for other in clubs) for club in clubs]


@given(
    st.lists(st.sampled_from([name for name in PLAIN if "opponents" not in name]), unique=True, max_size=5),
    st.integers(0, 1000),
)
def test_many_seasons_at_once_rank_as_each_would_alone(tie_breaks, seed):
    hosts, visitors = np.nonzero(~np.eye(5, dtype=bool))
    home, away = np.random.default_rng(seed).integers(0, 3, (2, 20, 25), dtype=np.uint8)
    home[:8], away[:8] = home[:8, :1], away[:8, :1]
    real = MatchScores(5, hosts[:8], visitors[:8], home[:8, :1], away[:8, :1])
    simulated = MatchScores(5, hosts[8:], visitors[8:], home[8:], away[8:])
    found = LeagueTable(Rules(tie_breaks=tie_breaks), [real, simulated], *whole(5)).places()
    for season in range(25):
        results = np.array([hosts, visitors, home[:, season], away[:, season]]).T.tolist()
        assert found[:, season].tolist() == plain_places(results, range(5), tie_breaks)
