"""The browser's simulator against Python's, on random formats."""

import json
import random
from datetime import UTC, datetime, time, timedelta
from typing import get_args

import numpy as np
import pytest

from pitchcast.config.presets.catalog import load_preset
from pitchcast.domain.format import TieBreak
from pitchcast.domain.match import Score, Status, visible_at
from pitchcast.domain.rules import RuleBook
from pitchcast.simulate.hindsight import as_known
from pitchcast.simulate.outlook import whole as reference
from pitchcast.simulate.outlook.playable import playable
from pitchcast.simulate.plan import plan_of
from pitchcast.simulate.prover.claims import Prover
from tests.simulate.test_any_format import random_league, random_tournament
from tests.support.cups import played_cup
from tests.support.enumeration import BruteForce, as_outcomes, claims_of, covered, small_league
from tests.support.formats import Edition, edition_of
from tests.support.leagues import inputs_of, league_after, made_up_posterior
from tests.support.what_if import (
    browser_ways,
    chances_of,
    game_of,
    random_picks,
    standard_errors,
    table_of,
    with_script,
    written,
)

SEASONS = 8000
_RUN = """([game, written]) => {
    const picks = game.matches.map(({ key }) => readPick(written[key]));
    const steps = simulate(game, picks, Object.keys(game.aims));
    for (;;) {
        const { done, value } = steps.next();
        if (!done) continue;
        const { table, ...rest } = value;
        const columns = table && [table.totals[PLAYED], table.totals[DIFFERENCE], table.points];
        const rows = table && range(game.league.clubs)
            .sort((a, b) => table.places[a] - table.places[b] || table.unbroken[a] - table.unbroken[b])
            .map((club) => [game.clubs[club], ...columns.map((column) => column[club])]);
        return { ...rest, rows };
    }
}"""


@pytest.fixture(scope="module")
def script(browser):
    return with_script(browser)


@pytest.fixture
def run(script):
    def answer(game, picks):
        return script.evaluate(_RUN, [game, {key: written(pick) for key, pick in picks.items()}])

    return answer


def in_a_table(make):
    def inputs(rng, seed):
        kind, rules = make(rng)
        rules |= {"tie_breaks": rng.sample(get_args(TieBreak)[:13], 4), "regroup": rng.random() < 0.5}
        rules |= {"play_offs": [1] * (kind == "league" and rng.random() < 0.3)}
        edition = Edition(RuleBook.model_validate(rules).for_season("2024-25"), kind, seed=seed, marked=True)
        eve = rng.choice(edition.stage_starts[1:]) - timedelta(rng.choice([0, 0, 7, 14]))
        return edition.inputs(visible_at(edition.matches, datetime.combine(eve, time.min, UTC)))

    return inputs


def before_the_best_thirds(rng, seed):
    edition = edition_of(load_preset("euro"), marked=True)
    eve = datetime.combine(edition.stage_starts[1] - timedelta(7), time.min, UTC)
    return edition.inputs(visible_at(edition.matches, eve))


def after_a_withdrawal(rng, seed):
    inputs = in_a_cup(rng, seed) if seed % 2 else before_the_best_thirds(rng, seed)
    club = next(match.home for match in inputs.matches if match.pending)
    return inputs.model_copy(update={"forfeits": {club: Score(0, 3)}})


def in_a_cup(rng, seed):
    matches, rounds = played_cup([12, 2], seed)
    now = datetime.combine(rng.choice(rounds[:3])[0].day, time.min, UTC)
    return inputs_of(visible_at(matches, now), "cup", draw=rng.choice(["open", "fixed", "seeded"]))


def in_a_league(rng, seed):
    zones = {"Title": 1, "Europe": "2-3", "Relegation": "7-8"}
    return inputs_of(league_after((13, 0, 12, 8)[seed % 4], 8, seed), zones=zones)


def with_other_points(rng, seed):
    """The first draw is a double forfeit, the others have shoot-outs, and three matches are cancelled."""
    matches = league_after(12, 8, seed)
    draws = [at for at, match in enumerate(matches) if match.score and match.score.outcome == 1]
    for at in draws:
        matches[at] = matches[at]._replace(
            winner="neither" if at == draws[0] else rng.choice(["home", "away"])
        )
    matches[:3] = [match.as_fixture()._replace(status=Status.CANCELLED) for match in matches[:3]]
    points = {"shootout": seed % 3 != 1, "per_game": seed % 3 > 0}
    return inputs_of(matches, points=points, tie_breaks=["head_to_head_points", "goal_difference"])


def compare(run, inputs, rng):
    """The differences in standard errors, for some picks and then for a score in every match."""
    posterior, game = game_of(inputs)
    keys = [match["key"] for match in game["matches"]]
    for picks in (
        random_picks(rng, keys, rng.randint(0, len(keys))),
        random_picks(rng, keys, len(keys), exact=1),
    ):
        expected, answer = reference.what_if(inputs, posterior, picks, game["clubs"]), run(game, picks)
        assert (answer["rows"] or []) == table_of(expected)
        wanted = chances_of(expected)
        found = {(key, club): answer["chances"][key][game["clubs"].index(club)] for key, club in wanted}
        yield from standard_errors(found, wanted, answer["seasons"], reference.SEASONS)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "seeds"),
    [
        (in_a_table(random_league), 5),
        (in_a_table(random_tournament), 4),
        (in_a_cup, 2),
        (in_a_league, 3),
        (with_other_points, 6),
        (before_the_best_thirds, 2),
        (after_a_withdrawal, 2),
    ],
    ids=[
        "splits and play-offs",
        "tournaments",
        "cups",
        "leagues",
        "other points",
        "best thirds",
        "a withdrawal",
    ],
)
def test_it_agrees_with_python(run, make, seeds, monkeypatch):
    monkeypatch.setattr(reference, "SEASONS", SEASONS)
    monkeypatch.setattr(reference, "CUPS", SEASONS)
    errors = []
    for seed in range(seeds):
        rng = random.Random(seed)
        errors += compare(run, make(rng, seed), rng)
        assert max(errors, default=0) < 5, seed

    assert len(errors) > 20
    assert np.sqrt(np.mean(np.square(errors))) < 1.3  # luck alone makes it 1


def test_it_agrees_when_the_clubs_may_be_close_or_far_apart(run, monkeypatch):
    monkeypatch.setattr(reference, "SEASONS", SEASONS)
    inputs = in_a_league(None, 1)
    clubs = inputs.season_clubs
    doubt = np.where(np.arange(4000) % 10, 0.02, 0.8)[:, None]
    posterior = made_up_posterior(clubs, doubt=doubt)
    game = json.loads(playable(plan_of(as_known(inputs), clubs), posterior, np.random.default_rng(1)))

    expected, answer = chances_of(reference.what_if(inputs, posterior, {}, clubs)), run(game, {})

    found = {(key, club): answer["chances"][key][game["clubs"].index(club)] for key, club in expected}
    assert max(standard_errors(found, expected, answer["seasons"], SEASONS)) < 5


@pytest.mark.parametrize("seed", [*range(100, 116), 25, 38, 54, 56])
def test_in_a_last_round_the_ways_are_exactly_what_is_enough(script, seed):
    inputs = small_league(seed)
    league = plan_of(inputs, inputs.season_clubs).league
    truth, claims = BruteForce(league), claims_of(league)

    for claim, ways in zip(claims, browser_ways(script, game_of(inputs)[1], claims, 30), strict=True):
        assert (covered(ways, 3) == truth.sure(claim)).all()


@pytest.mark.parametrize("points", [{}, {"shootout": 1}, {"per_game": True}])
def test_earlier_it_finds_the_ways_that_python_does(script, points):
    inputs = small_league(len(str(points)), rounds_left=2, points=points)
    league = plan_of(inputs, inputs.season_clubs).league
    prover, claims = Prover(league), claims_of(league)

    expected = [as_outcomes(prover.ways(claim, frozenset(range(6)), 2)[0]) for claim in claims]

    assert browser_ways(script, game_of(inputs)[1], claims, 2) == expected
