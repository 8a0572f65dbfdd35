"""Double forfeits, a point for a shoot-out, and tables that go by points per game."""

from itertools import product

import numpy as np
import pytest

from pitchcast.domain.match import Score, Status
from pitchcast.simulate.endings import simulate
from pitchcast.simulate.outlook.season import standings
from pitchcast.simulate.plan import plan_of
from pitchcast.simulate.prover.claims import Prover
from tests.support.leagues import inputs_of, league_after, made_up_posterior, written
from tests.support.operator import MATCHES, Operator


def table(matches, **rules):
    return list(standings(plan_of(inputs_of(matches, **rules)).league).values())


def cancelled(match):
    return match.as_fixture()._replace(status=Status.CANCELLED)


def test_a_double_forfeit_is_a_loss_for_both():
    first, second = written("A B 0-0, B A 1-1")
    rows = table([first._replace(status=Status.AWARDED, winner="neither"), second])
    assert {(row.played, row.drawn, row.lost, row.points) for row in rows} == {(2, 1, 1, 1)}


@pytest.mark.parametrize(("extra", "expected"), [(1, [("B", 3), ("A", 2)]), (0, [("A", 2), ("B", 2)])])
def test_a_shootout_earns_what_the_rules_say(extra, expected):
    first, second = written("A B 0-0, B A 1-1")
    rows = table([first._replace(shootout=Score(3, 4)), second], points={"shootout": extra})
    assert [(row.team, row.points) for row in rows] == expected


def test_each_side_wins_half_of_the_shootouts_to_come():
    def points(extra):
        plan = plan_of(inputs_of(written("A B, B A"), points={"shootout": extra}))
        return simulate(plan, made_up_posterior("AB"), 20_000, np.random.default_rng(1)).points

    plain, with_extra = points(0), points(1)
    draws = 6 - plain.sum(axis=0).mean()
    assert (with_extra.sum(axis=0) == 6).all()
    assert (with_extra - plain).mean(axis=1) == pytest.approx([draws / 2] * 2, abs=0.015)


def test_a_table_may_go_by_points_per_game():
    matches = written("A B 1-0, B C 1-0, C B 0-1, B A 0-0, A C, C A")
    matches[4:] = map(cancelled, matches[4:])
    assert [row.team for row in table(matches)] == ["B", "A", "C"]
    rows = table(matches, points={"per_game": True})
    assert [(row.team, row.points_per_game) for row in rows] == [("A", 2), ("B", 1.75), ("C", 0)]


@pytest.mark.parametrize(("seed", "extra", "per_game"), list(product(range(3), (0, 1), (False, True))))
def test_no_simulated_season_ends_outside_what_is_proved(seed, extra, per_game):
    matches = league_after(9, 6, seed)
    matches[:4] = map(cancelled, matches[:4])
    plan = plan_of(inputs_of(matches, points={"shootout": extra, "per_game": per_game}))
    places = simulate(plan, made_up_posterior(plan.league.clubs), 4000, np.random.default_rng(1)).places
    proved = [Prover(plan.league).places(club) for club in range(6)]
    assert all(set(seen.tolist()) <= set(own) for seen, own in zip(places, proved, strict=True))
    assert min(map(len, proved)) < 4


@pytest.mark.slow
def test_a_table_by_points_per_game_shows_them(tmp_path):
    operator = Operator(tmp_path)
    first = MATCHES[0]
    forfeit = f"{{home: {first.home}, away: {first.away}, date: {first.day}, status: double_forfeit}}"
    operator.configure(competition=f"rules: {{points: {{per_game: true}}}}\n    corrections: [{forfeit}]")
    assert operator.cycle("2025-03-10") == []
    page = (operator.site / "league/index.html").read_text()
    assert "goes by points per game" in page and "3 (1.50)" in page
    assert "oth sides forfeited" in (operator.site / "league/matches.html").read_text()
