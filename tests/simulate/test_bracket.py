from datetime import UTC, datetime, time, timedelta
from functools import cache
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchcast.domain.inputs import Division
from pitchcast.domain.match import Score, visible_at
from pitchcast.simulate.hindsight import as_known
from pitchcast.simulate.outlook import whole
from tests.support.cups import played_cup, stages_of
from tests.support.exact import outcome_chances, score_grid
from tests.support.leagues import inputs_of, league_after, made_up_posterior, written

ERROR = 0.009  # four standard errors of an even chance
POSTERIOR = made_up_posterior("ABCDEFGH", draws=2, spread=0.25, doubt=0.2, home=0.3, rho=-0.08)


def cup_of(matches, **rules):
    return inputs_of(written(matches) if isinstance(matches, str) else matches, "cup", **rules)


def outlook_of(inputs, posterior=POSTERIOR):
    return whole.outlook_of(inputs, posterior, np.random.default_rng(1))


def rows_of(inputs, posterior=POSTERIOR):
    return {row.team: row for row in outlook_of(inputs, posterior).cup}


def named(text, *names):
    return [match._replace(round=name) for match, name in zip(written(text), names, strict=True)]


def at(matches, day):
    return visible_at(matches, datetime.combine(day, time.min, UTC))


def after_level(draw, home, away, neutral=False):
    """Extra time, then a shoot-out."""
    return outcome_chances(score_grid(POSTERIOR, draw, home, away, neutral, length=1 / 3)) @ [1, 0.5, 0]


@cache
def goes_through(draw, home, away, neutral=False):
    chances = outcome_chances(score_grid(POSTERIOR, draw, home, away, neutral))
    return chances @ [1, after_level(draw, home, away, neutral), 0]


def exact_winners(draw, field, open_draw, hosts_known=False):
    """Each club's chance of winning from a round whose neighbours meet."""
    if len(field) == 1:
        return {field[0]: 1.0}
    branches = [((), 1.0)]
    for one, other in zip(field[::2], field[1::2], strict=True):
        chance = goes_through(draw, one, other, len(field) == 2)
        if not hosts_known:
            chance = (chance + 1 - goes_through(draw, other, one, len(field) == 2)) / 2
        branches = [
            ((*won, club), p * q) for won, p in branches for club, q in ((one, chance), (other, 1 - chance))
        ]
    total = dict.fromkeys(field, 0.0)
    for won, p in branches:
        orders = list(permutations(won)) if open_draw else [won]
        for order in orders:
            for club, q in exact_winners(draw, order, open_draw).items():
                total[club] += p * q / len(orders)
    return total


@pytest.mark.parametrize("kind", ["open", "fixed"])
def test_a_small_bracket_agrees_with_exact_enumeration(kind):
    rows = rows_of(cup_of("A B, C D, E F, G H", draw=kind))
    exact = [exact_winners(draw, "ABCDEFGH", kind == "open", hosts_known=True) for draw in (0, 1)]
    for club, row in rows.items():
        chance = (exact[0][club] + exact[1][club]) / 2
        assert abs(row.win - chance) < 4 * np.sqrt(chance * (1 - chance) / 50_000)
    assert list(rows["A"].reach) == ["Quarter-finals", "Semi-finals", "Final"]
    assert rows["A"].reach["Semi-finals"] == pytest.approx(
        np.mean([goes_through(d, "A", "B") for d in (0, 1)]), abs=ERROR
    )


def test_a_fixed_bracket_keeps_its_halves_apart():
    posterior = made_up_posterior("ABCDEFGH", draws=1)
    posterior.attack[:, [0, 2]] = posterior.defence[:, [0, 2]] = 2

    def finalists(**rules):
        rows = rows_of(cup_of("A B, C D, E F, G H", **rules), posterior)
        return rows["A"].reach["Final"] + rows["C"].reach["Final"]

    assert finalists(draw="fixed") == pytest.approx(1, abs=0.01)
    assert finalists(draw="fixed", bracket=tuple("ABEFCDGH")) == pytest.approx(2, abs=0.01)
    assert finalists() == pytest.approx(5 / 3, abs=0.01)


def test_a_replay_is_at_the_other_ground():
    rounds = [{"name": "Final", "entrants": 2, "replay": True}]
    exact = [
        outcome_chances(score_grid(POSTERIOR, d, "A", "B")) @ [1, 1 - goes_through(d, "B", "A"), 0]
        for d in (0, 1)
    ]
    assert rows_of(cup_of("A B", rounds=rounds))["A"].win == pytest.approx(np.mean(exact), abs=ERROR)
    replay = np.mean([goes_through(d, "B", "A") for d in (0, 1)])
    for matches in ("A B 1-1", "A B 1-1, B A"):
        assert rows_of(cup_of(matches, rounds=rounds))["B"].win == pytest.approx(replay, abs=ERROR)


@pytest.mark.parametrize("matches", ["A B 1-0", "A B 1-0, B A"])
def test_a_second_leg_starts_from_the_first(matches):
    exact = []
    for draw in (0, 1):
        grid = score_grid(POSTERIOR, draw, "B", "A")
        exact.append(np.tril(grid, -2).sum() + np.trace(grid, -1) * after_level(draw, "B", "A"))
    outlook = outlook_of(cup_of(matches, rounds=[{"name": "Final", "entrants": 2, "legs": 2}]))
    win = next(row.win for row in outlook.cup if row.team == "B")
    assert win == pytest.approx(np.mean(exact), abs=ERROR)
    assert list(outlook.ahead.advances.values()) == pytest.approx([win] * matches.count(","))


def test_without_extra_time_a_draw_goes_straight_to_penalties():
    rounds = [{"name": "Final", "entrants": 2, "extra_time": False}]
    exact = np.mean([outcome_chances(score_grid(POSTERIOR, d, "A", "H")) @ [1, 0.5, 0] for d in (0, 1)])
    assert rows_of(cup_of("A H", rounds=rounds))["A"].win == pytest.approx(exact, abs=ERROR)


def test_extra_time_and_shoot_outs_name_the_winner():
    first, second = written("A B 1-1, C D 0-0")
    matches = [first._replace(extra_time=Score(1, 2)), second._replace(shootout=Score(4, 3))]
    assert {club: row.reach["Final"] for club, row in rows_of(cup_of(matches)).items()} == {
        "A": 0,
        "B": 1,
        "C": 1,
        "D": 0,
    }


def test_playing_on_outranks_the_score():
    rows = rows_of(cup_of("A B 3-0, C D 2-2, B D 1-0"))
    assert [(club, row.win, row.reached, row.out) for club, row in rows.items()][:2] == [
        ("B", 1, "Final", False),
        ("D", 0, "Final", True),
    ]
    assert rows["A"].reach == rows["C"].reach == {"Semi-finals": 1, "Final": 0}


def test_a_drawn_tie_with_no_more_to_go_by_is_even():
    assert rows_of(cup_of("A B 1-0, C D 1-0, A C 2-2"))["A"].win == pytest.approx(0.5, abs=ERROR)


def test_a_match_for_third_place_is_no_part_of_the_bracket():
    rows = rows_of(cup_of("A B 1-0, C D 1-0, B D 1-0, A C 0-1"))
    assert (rows["C"].win, rows["B"].reach["Final"]) == (1, 0)


@given(st.sampled_from([(16,), (8, 4), (16, 0, 12), (20, 0, 11), (80, 0, 44)]), st.integers(0, 999))
def test_rounds_follow_from_who_plays_again(entrants, seed):
    matches, rounds = played_cup(entrants, seed, dated=False)
    stages = stages_of(cup_of(matches))
    assert [[tie.clubs for tie in stage.ties] for stage in stages] == [
        [m.pairing for m in each] for each in rounds
    ]


@pytest.mark.parametrize("seed", range(12))
def test_late_entrants_are_placed_in_a_round_that_is_only_drawn(seed):
    _, rounds = played_cup((80, 0, 44), seed, dated=False)
    stages = stages_of(cup_of(rounds[0] + rounds[1] + [match.as_fixture() for match in rounds[2]]))
    assert [len(stage.ties) for stage in stages] == [40, 20, 32, 0, 0, 0, 0, 0]


def test_a_round_under_way_does_not_take_ties_from_the_one_before():
    first_round = ", ".join(f"W{tie} L{tie} 1-0" for tie in range(8))
    stages = stages_of(cup_of(f"{first_round}, W0 W1 1-0, W2 W3 1-0, W4 W5 1-0"))
    assert [(len(stage.ties), stage.waiting) for stage in stages[:2]] == [(8, []), (3, ["W6", "W7"])]


def test_a_postponed_tie_stays_in_its_round():
    stages = stages_of(cup_of("A B 1-0, C D 1-0, E F 1-0, A C 1-0, G H 1-0, E G 1-0, A E"))
    assert [len(stage.ties) for stage in stages] == [4, 2, 1]


def test_later_draws_do_not_give_away_earlier_winners():
    one, other = (played_cup((8, 4), seed=1)[0] for _ in range(2))
    first_day = one[0].day
    # The same first round, won by the other side of each tie.
    swap = {club: rival for match in one[:4] for club, rival in permutations((match.home, match.away))}
    other[4:] = [m._replace(home=swap.get(m.home, m.home), away=swap.get(m.away, m.away)) for m in other[4:]]
    known = as_known(cup_of(at(one, first_day)))
    assert known == as_known(cup_of(at(other, first_day)))
    assert [match.round for match in known.matches] == ["Round 1"] * 4
    assert [len(stage.entrants) for stage in stages_of(known)[:2]] == [8, 4]
    assert len(as_known(cup_of(at(one, first_day + timedelta(days=1)))).matches) == 8


EIGHT = "A B 1-0, C D 1-0, E F 1-0, G H 1-0, A C 1-0, E G 1-0, A E 1-0"


def fixtures_known(matches, **rules):
    return [match.home + match.away for match in as_known(cup_of(matches, **rules)).matches if match.pending]


def test_an_open_draw_is_not_known_until_the_round_before_is_over():
    matches = written(EIGHT)
    assert fixtures_known(at(matches, matches[3].day)) == ["GH"]
    assert fixtures_known(at(matches, matches[4].day)) == ["AC", "EG"]
    assert fixtures_known(at(matches, matches[3].day), draw="fixed") == ["GH", "AC"]


def test_a_draw_that_a_live_file_lists_early_is_known():
    assert fixtures_known("A B 1-0, C D 1-0, E F 1-0, G H, A C") == ["GH", "AC"]


def test_a_tie_put_off_into_the_next_round_does_not_hold_up_its_draw():
    matches = written("A B 1-0, C D 1-0, E F 1-0, A C 1-0, G H 1-0, E G 1-0, A E 1-0")
    assert fixtures_known(at(matches, matches[3].day)) == ["AC", "GH"]


def test_a_walkover_without_a_score_does_not_hold_up_the_draw():
    assert fixtures_known("A B 1-0, C D, E F 1-0, G H 1-0, A C, E G") == ["CD", "AC", "EG"]


def test_a_listed_replay_does_not_give_away_a_draw():
    matches = written("A B 1-1, C D 1-0, B A 2-0, B C 1-0")
    assert len(as_known(cup_of(at(matches, matches[0].day))).matches) == 2
    assert len(as_known(cup_of(at(matches, matches[2].day))).matches) == 3
    assert as_known(cup_of(matches)).matches[-1].neutral


LATE = [
    {"name": "Round 1", "entrants": 4},
    {"name": "Semi-finals", "entrants": 2, "tiers": [1]},
    {"name": "Final"},
]


def test_late_entrants_come_from_the_leagues():
    league = Division(name="Top", tier=1, matches=tuple(written("G H 1-0")))
    rows = rows_of(cup_of("A B, C D", rounds=LATE).model_copy(update={"divisions": (league,)}))
    assert (rows["G"].reach["Round 1"], rows["G"].reach["Semi-finals"], rows["G"].reached) == (
        1,
        1,
        "Semi-finals",
    )
    assert sum(row.win for row in rows.values()) == pytest.approx(1)


def test_entrants_without_names_still_take_their_share():
    equal = made_up_posterior("ABCD", spread=0, doubt=0, home=0)
    outlook = outlook_of(cup_of("A B, C D", rounds=LATE), equal)
    assert [row.win for row in outlook.cup] == pytest.approx([1 / 8] * 4, abs=ERROR)
    assert [each.unnamed for each in outlook.cup_rounds] == [0, 2, 0]
    assert outlook.cup_rounds[1].unnamed_win + sum(row.win for row in outlook.cup) == pytest.approx(1)


def test_an_odd_club_gets_a_bye():
    equal = made_up_posterior("ABCDEF", spread=0, doubt=0, home=0)
    rounds = [{"name": "First", "entrants": 6}, {"name": "Second"}, {"name": "Final"}]
    rows = rows_of(cup_of("A B 1-0, C D 1-0, E F 1-0", rounds=rounds), equal)
    assert rows["A"].reach["Final"] == pytest.approx(2 / 3, abs=ERROR)
    rows = rows_of(cup_of("E F 1-0, A B 1-0, C D 1-0, A C 1-0, E A"), equal)
    assert rows["E"].reach == {"Quarter-finals": 1, "Semi-finals": 1, "Final": 1}
    assert rows["F"].reached == "Quarter-finals"


def test_the_smaller_club_hosts_where_the_rules_say_so():
    posterior = made_up_posterior("ABCD", spread=0, doubt=0, home=0.5)
    rounds = [{"name": "Semi-finals", "entrants": 4}, {"name": "Final", "hosts_from_tier": 2}]
    league = Division(name="Top", tier=1, matches=tuple(written("A B")))
    inputs = cup_of("A B 1-0, C D 1-0", rounds=rounds).model_copy(update={"divisions": (league,)})
    assert rows_of(inputs, posterior)["C"].win > 0.75


def test_a_file_may_start_after_the_first_round_of_the_rules():
    stages = stages_of(cup_of(named("A B, C D", "Halbfinale", "Halbfinale"), rounds=LATE))
    assert [stage.rules.name for stage in stages] == ["Semi-finals", "Final"]


def test_a_winner_whose_place_another_took_is_out():
    rows = rows_of(cup_of("A B 1-0, C D 1-0, E F 1-0, G H 1-0, A C, G Ee"))
    assert rows["E"].out
    assert sum(row.win for row in rows.values()) == pytest.approx(1)


def test_a_group_phase_gets_a_sentence_until_the_knockout_rounds():
    matches = named("A B 1-0, B C 1-0, C A 1-0, A B 2-0", *["Group A"] * 3, "Final")
    during = cup_of(at(matches, matches[2].day))
    assert "group phase" in outlook_of(during).no_outlook_reason
    assert len(as_known(during).matches) == 3
    after = outlook_of(cup_of(at(matches, matches[3].day)))
    assert {row.team: row.out for row in after.cup} == {"A": False, "B": False, "C": True}
    assert [row.points for row in after.season] == [3, 3, 3]


def test_a_league_is_not_a_knockout():
    assert "not a knockout" in outlook_of(cup_of(league_after(3))).no_outlook_reason


def test_disagreements_are_the_clubs_furthest_from_where_the_bracket_has_them():
    posterior = made_up_posterior("ABCDEFGH", draws=1, spread=0, doubt=0)
    posterior.attack[0] = [0.7, 0.8, 0.4, 0.3, -0.9, 0.2, 0.5, 0.1]
    outlook = outlook_of(cup_of("A B 3-2, C D 1-0, E F 1-0, G H 1-0, A C 1-0, E G 1-0, A E 5-0"), posterior)
    found = [
        (each.team, each.model_rank, each.bracket_rank, len(each.matches)) for each in outlook.disagreements
    ]
    assert found[:2] == [("E", 8, 2, 3), ("B", 1, 5, 1)]
