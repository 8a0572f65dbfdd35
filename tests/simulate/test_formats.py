"""Each kind of stage, on small competitions."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime, time

import numpy as np
import pytest
import yaml
from pydantic import ValidationError

from pitchcast.config.presets.catalog import load_preset, preset_keys
from pitchcast.domain.competition import Competition
from pitchcast.domain.match import Score, visible_at
from pitchcast.domain.moment import CUP_WIN
from pitchcast.domain.record import Record
from pitchcast.domain.rules import RuleBook
from pitchcast.domain.seasons import current_season
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.forecasting.pools import arrivals
from pitchcast.simulate.endings import simulate
from pitchcast.simulate.goals import Pick
from pitchcast.simulate.hindsight import as_known
from pitchcast.simulate.outlook import whole
from pitchcast.simulate.outlook.movement import before_last_round, chances_then, inputs_then
from pitchcast.simulate.plan import plan_of
from tests.support.exact import outcome_chances, score_grid
from tests.support.formats import Edition, edition_of
from tests.support.leagues import in_format, inputs_of, league_after, made_up_posterior, written

FOUR = "A B 1-0, A C 1-0, A D 1-0, B C 1-0, B D 1-0, C D 1-0"
EQUAL = made_up_posterior("ABCDEF", draws=1, spread=0, doubt=0, home=0)


@pytest.fixture(autouse=True)
def fewer_seasons(monkeypatch):
    monkeypatch.setattr(whole, "SEASONS", 20_000)


def rules_of(text):
    return RuleBook.model_validate(yaml.safe_load(text)).for_season("2024-25")


def given(matches, rules, kind="league"):
    inputs = inputs_of(written(matches) if isinstance(matches, str) else matches, kind)
    rules = rules_of(rules)
    return inputs.model_copy(
        update={"rules": rules, "matches": in_format(inputs.matches, rules, inputs.kind)}
    )


def outlook_of(inputs, posterior=None):
    posterior = posterior or made_up_posterior(inputs.season_clubs, draws=100)
    return whole.outlook_of(inputs, posterior, np.random.default_rng(1))


def rows_of(matches, rules, posterior=EQUAL):
    return {row.team: row for row in outlook_of(given(matches, rules), posterior).season}


def play_off(rounds, decides="champion"):
    stage = f"{{decides: {decides}, rounds: {rounds}}}"
    return f"{{meetings: 1, zones: {{Promotion play-off: 2-3}}, stages: [{stage}]}}"


def split(more=""):
    return f"{{meetings: 1, stages: [{{split: {{Upper: 1-2, Lower: 3-4}}, meetings: 1, {more}}}]}}"


def test_no_club_leaves_its_half_whatever_its_points():
    rows = rows_of("A B 1-0, A C 1-0, A D 1-0, B C 0-0, B D 2-0, C D 1-0, B A 0-1, D C 0-1", split())
    assert [(row.team, row.group, row.points) for row in rows.values()] == [
        ("A", "Upper", 12),
        ("B", "Upper", 4),
        ("C", "Lower", 7),
        ("D", "Lower", 0),
    ]


@pytest.mark.parametrize(("rounding", "points"), [("up", [5, 3, 3, 0]), ("down", [4, 3, 3, 0])])
def test_points_are_halved_with_either_rounding(rounding, points):
    assert [
        row.points for row in rows_of(FOUR, split(f"halved: 1-2, rounding: {rounding}")).values()
    ] == points


@pytest.mark.parametrize(
    ("rounding", "matches", "champion"),
    [
        ("up", "A B 9-0, A C 0-0, A D 0-0, B C 1-0, B D 1-0, C D 0-0, B A 0-0", "B"),  # 5 and 6, both to 3
        ("down", "A B 1-0, A C 1-0, A D 0-0, B C 9-0, B D 1-0, C D 0-0, B A 0-0", "A"),  # 7 and 6, both to 3
    ],
)
def test_the_club_that_rounding_did_less_for_wins_a_tie(rounding, matches, champion):
    rules = split(f"halved: 1-2, rounding: {rounding}, tie_breaks: [rounding, goal_difference]")
    first, second, *_ = rows_of(matches, rules).values()
    assert (first.team, first.points, first.outcomes["champion"]) == (champion, second.points, 1)


@pytest.mark.parametrize(("day", "points"), [("2024-08-04", 7 // 2 + 1), ("2024-08-20", 9 // 2 + 1 - 2)])
def test_only_a_deduction_from_before_the_split_is_halved(day, points):
    rules = (
        split("halved: 1-2, rounding: down")[:-1] + f", deductions: [{{club: A, points: 2, date: {day}}}]}}"
    )
    assert rows_of(f"{FOUR}, B A 0-0", rules)["A"].points == points


def test_the_pairings_after_a_split_follow_from_each_simulated_table():
    # B and C play for second place, and so for whether they meet A, who always wins, or D, who never does.
    posterior = made_up_posterior("ABCD", draws=1, spread=0, doubt=0, home=0)
    posterior.attack[0] = posterior.defence[0] = [3, 0, 0, -3]
    inputs = given("A B 1-0, A C 1-0, A D 1-0, B D 1-0, C D 1-0, B C", split())
    endings = simulate(plan_of(inputs), posterior, 4000, np.random.default_rng(1))
    second = endings.places[1] == 1
    assert second.mean() == pytest.approx(0.5, abs=0.03)
    assert set(endings.points[1][second]) == {6, 4} and set(endings.points[1][~second]) == {6, 7}


def test_later_matches_tell_what_cards_or_lots_decided():
    level = "A B 1-0, A C 1-0, A D 1-0, B C 0-0, B D 1-0, C D 1-0"
    assert sum(rows_of(level, split())["C"].rank_probabilities[:2]) == pytest.approx(0.5, abs=0.015)
    assert rows_of(f"{level}, A C", split())["C"].group == "Upper"
    final = play_off("[{name: Final, ties: [1 v 2]}]")
    assert rows_of(level, final)["C"].rank_probabilities == (0, 0.5, 0.5, 0)
    assert rows_of(f"{level}, A C", final)["C"].rank_probabilities == (0, 1, 0, 0)


def test_a_best_of_three_agrees_with_exact_chances():
    posterior = made_up_posterior("ABCD", draws=1, spread=0.3, doubt=0, home=0.3)
    home = outcome_chances(score_grid(posterior, 0, "A", "B")) @ [1, 0.5, 0]
    away = outcome_chances(score_grid(posterior, 0, "B", "A")) @ [0, 0.5, 1]
    rules = play_off("[{name: Final, ties: [1 v 2], best_of: 3, extra_time: false}]")
    exact = {
        "": home * away + (home * (1 - away) + (1 - home) * away) * home,
        ", A B 0-5": away * home,
        ", A B 1-1, B A 0-1, A B": home,
        ", A B 1-0, B A 0-1": 1,
    }
    for games, chance in exact.items():
        assert rows_of(FOUR + games, rules, posterior)["A"].outcomes["champion"] == pytest.approx(
            chance, abs=0.014
        )


@pytest.mark.parametrize(
    ("draw", "meet"),
    [("ties: [1-4], draw: reseeded", 0), ("ties: [1-4], draw: seeded", 0), ("ties: [1-4]", 1 / 3)],
)
def test_the_draw_decides_whether_the_best_two_can_meet_early(draw, meet):
    posterior = made_up_posterior("ABCD", draws=1, spread=0, doubt=0)
    posterior.attack[0] = posterior.defence[0] = [2, 2, 0, 0]
    outlook = outlook_of(given(FOUR, play_off(f"[{{name: Semi, {draw}}}, {{name: Final}}]")), posterior)
    assert sum(row.reach["Final"] for row in outlook.cup[:2]) == pytest.approx(2 - meet, abs=0.015)


@pytest.mark.parametrize(("draw", "chance"), [("reseeded", 1), ("seeded", 0.5)])
def test_reseeding_gives_the_best_the_worst(draw, chance):
    posterior = made_up_posterior("ABCD", draws=1, spread=0, doubt=0)
    posterior.attack[0] = posterior.defence[0] = [0, 0, 3, -3]
    rules = play_off(f"[{{name: Semi, ties: [1-4], draw: {draw}}}, {{name: Final}}]")
    reach = {row.team: row.reach["Final"] for row in outlook_of(given(FOUR, rules), posterior).cup}
    assert reach["A"] == pytest.approx(chance, abs=0.015)


def test_the_better_placed_club_hosts():
    posterior = made_up_posterior("ABCD", draws=1, spread=0, doubt=0, home=0.5)
    rows = rows_of(FOUR, play_off("[{name: Final, ties: [3 v 2]}]"), posterior)
    assert rows["B"].outcomes["champion"] > 0.75


def test_a_guest_is_as_strong_as_the_three_strongest_and_readers_are_told():
    posterior = made_up_posterior("ABCD", draws=1, spread=0, doubt=0, home=0)
    posterior.attack[0] = posterior.defence[0] = [0.5, 0.2, -0.1, -2]
    rules = play_off("[{name: Play-off, ties: [2 v guest], legs: 2}]", "promoted")
    outlook = outlook_of(given(FOUR, rules), posterior)
    assert outlook.season[1].outcomes["promoted"] == pytest.approx(0.5, abs=0.015)
    assert "division above" in outlook.assumptions[0] and not outlook.cup


def test_a_beaten_club_that_plays_on_takes_the_place_of_one_expelled():
    rules = play_off("[{name: Semi, ties: [1 v 4, 2 v 3]}, {name: Final}]")
    assert rows_of(f"{FOUR}, A D 1-0, B C 1-0, A C 0-1", rules)["C"].outcomes["champion"] == 1


def test_a_winner_column_decides_a_level_tie():
    *table, final = written(f"{FOUR}, A B 1-1")
    rows = rows_of([*table, final._replace(winner="away")], play_off("[{name: Final, ties: [1 v 2]}]"))
    assert rows["B"].outcomes["champion"] == 1


@pytest.mark.parametrize(
    ("matches", "rules", "cause"),
    [
        (f"{FOUR}, A C 1-0", split(), "A and C do not meet after the split"),
        (f"{FOUR}, A D", play_off("[{name: Final, ties: [1 v 2]}]"), "A v D is no tie of the play-offs"),
        (f"{FOUR}, B A, D C", "meetings: 1", "no stage has room for B v A"),
        (FOUR, "{clubs: 6, meetings: 1, stages: [split: {Upper: 1-3}]}", "they name 4 clubs and the rules 6"),
        (
            FOUR,
            "{meetings: 1, stages: [{decides: champion, rounds: [{name: F, ties: [1 v 5]}]}]}",
            "no place 5",
        ),
    ],
)
def test_matches_that_do_not_fit_the_format_get_a_table_and_the_cause(matches, rules, cause):
    outlook = outlook_of(given(matches, rules))
    assert (outlook.misfit, outlook.season, len(outlook.standings)) == (True, (), 4)
    assert cause in outlook.no_outlook_reason


def test_a_providers_league_needs_the_operator_or_its_earlier_seasons_to_confirm_the_format():
    season = [match._replace(season="2024-25") for match in league_after(4, clubs=6)[:12]]
    earlier = [match._replace(season="2023-24") for match in league_after(10, clubs=6)]

    def outlook(matches, **rules):
        competition = Competition(key="x", name="X", rules=RuleBook(**rules))
        results = Record(competition, tuple(matches), providers=("openfootball",))
        return outlook_of(inputs_at(results, datetime(2025, 1, 1, tzinfo=UTC), season="2024-25"))

    alone = outlook(season)
    assert (alone.season, len(alone.standings), alone.ahead.unlisted, alone.misfit) == ((), 6, (), False)
    assert outlook(season, meetings=2).season and outlook(earlier + season).season


def test_a_league_phase_needs_its_whole_list_of_matches():
    edition = edition_of(load_preset("conference-league"))
    assert "all the fixtures" in outlook_of(edition.inputs(edition.matches[:72])).no_outlook_reason


def test_later_stages_do_not_give_away_the_table():
    edition = edition_of(load_preset("scottish-premiership"))
    _, split_day, play_off_day = edition.stage_starts

    def known(day):
        return len(
            as_known(
                edition.inputs(visible_at(edition.matches, datetime.combine(day, time.min, UTC)))
            ).matches
        )

    assert [known(day) for day in (date(2026, 1, 1), split_day, play_off_day)] == [198, 228, 230]


@pytest.mark.parametrize("key", [key for key in preset_keys() if load_preset(key).rules.stages])
def test_a_preset_follows_matches_that_name_no_stage_to_their_end(key, monkeypatch):
    monkeypatch.setattr(whole, "SEASONS", 4000)
    edition = edition_of(load_preset(key))
    outlook = outlook_of(edition.inputs())
    rows = {row.team: row for row in outlook.season}
    assert list(rows) == [row.team for group in edition.groups for row in group] or outlook.cup
    for decides, winner in edition.winners.items():
        assert winner not in rows or rows[winner].outcomes[decides] == (decides != "relegated")
    assert all(chance in (0, 1) for row in outlook.season for chance in row.outcomes.values())


def test_picks_are_played_in_a_table_and_in_a_knockout():
    inputs = given("A B, A C, A D 1-0, B C 1-0, B D 1-0, C D 1-0", "meetings: 1")
    first, second = (match.key for match in inputs.matches[:2])
    picks = {first: Pick(2), second: Pick(1, Score(2, 2))}
    endings = simulate(plan_of(inputs), EQUAL, 4000, np.random.default_rng(1), picks)
    assert endings.points.min(axis=1).tolist() == endings.points.max(axis=1).tolist() == [4, 9, 4, 0]
    assert len(Counter(endings.scores[0].away[0])) > 3

    inputs = given(f"{FOUR}, A B", play_off("[{name: Final, ties: [1 v 2]}]"))
    for pick, share in ((Pick(2), 0), (Pick(1), 0.5), (Pick(1, level=0), 1)):
        endings = simulate(
            plan_of(inputs), EQUAL, 4000, np.random.default_rng(1), {inputs.matches[-1].key: pick}
        )
        assert list(endings.advances.values()) == pytest.approx([share], abs=0.03 * (share == 0.5))


def test_results_explain_what_moved_in_a_knockout_and_at_a_split():
    final = "{decides: champion, rounds: [{name: Semi, ties: [1 v 4, 2 v 3]}, {name: Final}]}"
    edition = Edition(
        rules_of(f"{{clubs: 8, zones: {{Upper: 1-4}}, stages: [{{split: {{U: 1-4, L: 5-8}}}}, {final}]}}")
    )
    posterior = made_up_posterior(edition.inputs().season_clubs, draws=1, spread=0.1)
    for day in (edition.stage_starts[1], edition.stage_starts[3]):
        inputs = as_known(edition.inputs(visible_at(edition.matches, datetime.combine(day, time.min, UTC))))
        baseline = before_last_round(inputs)
        zones = chances_then(inputs_then(inputs, baseline), posterior, np.random.default_rng(2))
        outlook = outlook_of(
            inputs.model_copy(update={"baseline": baseline.model_copy(update={"zones": zones})}), posterior
        )
        moves = [move for row in outlook.season for move in row.movements.values()]
        assert (
            max(abs(move.strengths) for move in moves) < 0.035 < max(abs(move.own_results) for move in moves)
        )


def test_a_shoot_out_that_only_the_next_round_tells_of_is_a_clubs_own_result():
    rounds = "[{name: Semi, ties: [1 v 4, 2 v 3]}, {name: Final}]"
    matches = written(f"{FOUR}, A D 1-1, B C 1-1, D B")
    days = [*range(1, 7), 14, 14, 28]
    inputs = given(
        [m._replace(day=date(2025, 3, day)) for m, day in zip(matches, days, strict=True)], play_off(rounds)
    )
    baseline = before_last_round(inputs)
    zones = chances_then(inputs_then(inputs, baseline), EQUAL, np.random.default_rng(2))
    inputs = inputs.model_copy(update={"baseline": baseline.model_copy(update={"zones": zones})})
    move = outlook_of(inputs, EQUAL).season[0].outcome_movement[CUP_WIN]
    assert (move.own_results, move.strengths) == pytest.approx((-0.25, 0), abs=0.03)


@pytest.mark.parametrize(
    ("stages", "message"),
    [
        ("[{rounds: [{name: F, ties: [1 v 2]}]}, {split: {Top: 1-2}}]", "a table, then at most one split"),
        ("[{split: {Top: 1-4, Rest: 4-8}}]", "the same place"),
        ("[{split: {Top: 1-4}, halved: 1-3}]", "whole parts"),
        ("[{split: {Top: 1-4}, groups: 2}]", "a split has no `groups`"),
        ("[{split: {Top: 1-9}}]", "place 9, but `clubs` is 8"),
        ("[{rounds: [{name: F, ties: [1 v first]}]}]", "'first' is no side of a tie"),
        ("[{rounds: [{name: F, ties: [1 v 2-3]}]}]", "two sides of the same size"),
        ("[{rounds: [{name: F, ties: [1 v W1]}]}]", "not among the 0 before it"),
        ("[{rounds: [{name: S, ties: [1 v 2, 2 v 3]}, {name: F}]}]", "twice"),
        ("[{rounds: [{name: S, ties: [1 v 4, 2 v 3]}]}]", "leave 2 clubs"),
        ("[{groups: 2}, {rounds: [{name: F, ties: [1A v 1C]}]}]", "'1C' is no side"),
        ("[{groups: 2}, {best: {slots: {A: A}}, rounds: [{name: F, ties: [1A v T1]}]}]", "an entry for B"),
    ],
)
def test_a_mistake_in_the_stages_is_explained(stages, message):
    with pytest.raises(ValidationError, match=message):
        rules_of(f"{{clubs: 8, stages: {stages}}}")


def test_an_operator_who_changes_a_presets_size_or_zones_keeps_no_play_off_that_contradicts_them():
    book = load_preset("eliteserien").rules
    assert RuleBook.model_validate(book.overridden({"clubs": 10})).stages == ()
    rules = RuleBook.model_validate(book.overridden({"zones": {"Europe": "1-4"}})).for_season("2025")
    inputs = inputs_of(league_after(3, clubs=16)).model_copy(update={"rules": rules})
    assert list(plan_of(inputs).outcomes) == ["champion"]


@pytest.mark.parametrize(
    ("opened", "season", "entrants"),
    [
        ((2025, 4, 12), "2025", 128),
        ((2025, 8, 13), "2025", 64),
        ((2025, 8, 13), "2025-26", 64),
        ((2025, 8, 13), "2026", 64),
    ],
)
def test_the_two_norwegian_cups_that_began_in_2025_are_told_apart(opened, season, entrants):
    ties = [
        m._replace(day=date(*opened))
        for m in written(", ".join(f"H{n} V{n}" for n in range(entrants // 2)), season)
    ]
    inputs = inputs_at(Record(load_preset("norwegian-cup"), tuple(ties)), datetime(2025, 4, 1, tzinfo=UTC))
    assert (inputs.rules.rounds[0].name, inputs.rules.rounds[0].entrants) == ("Round 1", entrants)


def test_the_fa_cup_of_2021_22_had_replays_in_two_rounds():
    rounds = load_preset("fa-cup").rules.for_season("2021-22").rounds
    assert [each.name for each in rounds if each.replay] == ["Round 1", "Round 2"]


def test_a_guest_whose_division_is_known_plays_as_it_did_there():
    stage = "{decides: relegated, rounds: [{name: Final, ties: [4 v guest]}]}"
    rules = f"{{meetings: 1, zones: {{Relegation play-off: 4}}, stages: [{stage}]}}"
    *table, tie = written(f"{FOUR}, D G")
    inputs = given([*table, tie._replace(playoff=True, away_id="g")], rules)
    below = [
        match._replace(home_id="g") for match in written(", ".join(f"G {club} 2-0" for club in "STUVWXYZ"))
    ]
    (arrival,) = arrivals(inputs.matches, [], below)
    assert (arrival.club, arrival.route, arrival.by_goals > 0) == ("G", "promoted", True)

    assumed, rated = (outlook_of(inputs, replace(EQUAL, guests=guests)) for guests in ({}, {"G": 1.0}))
    assert assumed.season[-1].outcomes["relegated"] == pytest.approx(0.5, abs=0.02)
    assert rated.season[-1].outcomes["relegated"] > 0.75
    assert (len(assumed.assumptions), rated.assumptions) == (1, ())


@pytest.mark.parametrize(("key", "table", "clubs"), [("world-cup", 72, 32), ("champions-league", 144, 24)])
def test_a_file_that_begins_after_the_table_is_a_cup(key, table, clubs):
    edition = edition_of(load_preset(key), marked=True)
    knockout = edition.matches[table:]
    over = outlook_of(edition.inputs(knockout))
    assert (over.season, len(over.cup)) == ((), clubs)
    assert [row.team for row in over.cup if row.win] == [edition.winners["champion"]]
    begun = outlook_of(edition.inputs(knockout[:24]))
    assert sum(row.win for row in begun.cup) + sum(r.unnamed_win for r in begun.cup_rounds) == pytest.approx(
        1
    )
    assert [each.name for each in begun.cup_rounds] == [each.name for each in over.cup_rounds]


def test_a_finished_tournament_is_not_replaced_by_one_that_is_years_away():
    played, coming = (
        match._replace(season=str(year), day=date(year, 7, 1), kickoff=None)
        for year, match in zip((2022, 2026), written("A B 1-0, A B"), strict=True)
    )
    seasons = [current_season([played, coming], datetime(y, 12, 1, tzinfo=UTC)) for y in (2022, 2025)]
    assert seasons == ["2022", "2026"]
