"""Faults planted in a simulated league, and what the checks of sense make of them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import pitchcast
from benchmarks import planted_faults as faults
from benchmarks.amateur_leagues import amateur_league
from pitchcast.domain.errors import GateRefused
from pitchcast.domain.match import Score
from pitchcast.models.fit import fit

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def inputs(league):
    return league.inputs(list(league.strengths)[50])


@pytest.fixture(scope="module")
def sound(inputs):
    return fit(inputs)


def strengths(posterior):
    return dict(zip(posterior.clubs, (posterior.attack + posterior.defence).mean(axis=0), strict=True))


def failed(fitted):
    return {check.name for check in fitted.sense if not check.passed}


def test_sound_data_passes_all_six(sound):
    assert len({check.name for check in sound.sense if check.passed}) == 6


def test_swapped_prices_cost_the_prices_and_not_the_forecast(inputs):
    swapped = fit(faults.planted(inputs, faults.prices_swapped))
    unpriced = fit(faults.planted(inputs, lambda season: [match._replace(odds=None) for match in season]))
    assert failed(swapped) == {"price_errors", "prices_against_play"}
    assert strengths(swapped.posterior) == pytest.approx(strengths(unpriced.posterior))


def test_swapped_prices_are_seen_with_no_earlier_season(inputs):
    alone = inputs.model_copy(update={"matches": tuple(faults.prices_swapped(inputs.season_matches))})
    assert "prices_against_play" in failed(fit(alone))


def test_one_round_of_swapped_prices_costs_only_those(inputs):
    def in_one_round(fault):
        return fit(faults.planted(inputs, lambda season: [*season[:80], *fault(season[80:88]), *season[88:]]))

    swapped = in_one_round(faults.prices_swapped)
    assert failed(swapped) == {"price_errors"}
    unpriced = in_one_round(lambda matches: [match._replace(odds=None) for match in matches])
    assert strengths(swapped.posterior) == pytest.approx(strengths(unpriced.posterior))


def test_scores_shifted_a_row_are_refused(inputs):
    with pytest.raises(GateRefused, match=r"as if they stood in the wrong rows \(2022: \d+"):
        fit(faults.planted(inputs, faults.scores_shifted))


def test_two_clubs_exchanged_in_the_file_are_named(inputs, sound):
    best, *_, worst = sound.posterior.clubs
    with pytest.raises(GateRefused, match=f"names were exchanged \\({worst} and {best}"):
        fit(faults.planted(inputs, faults.exchanged(best, worst)))


def test_other_numbers_in_place_of_goals_are_refused(inputs):
    def shots_for_goals(season):
        latest = (m._replace(score=Score(*m.shots)) if m.played else m for m in season[100:])
        return [*season[:100], *latest]

    with pytest.raises(GateRefused, match="much further from the forecasts"):
        fit(faults.planted(inputs, shots_for_goals))


def test_ratings_negated_or_exchanged_are_refused(inputs, sound):
    posterior = sound.posterior
    best, *between, worst = posterior.clubs
    negated = replace(posterior, attack=-posterior.attack, defence=-posterior.defence)
    assert faults.fate_of_ratings(inputs, posterior) == "passed"
    assert faults.fate_of_ratings(inputs, negated) == "refused"
    assert faults.fate_of_ratings(inputs, replace(posterior, clubs=(worst, *between, best))) == "refused"
    assert not faults.sense.against_table(negated, inputs.season_matches).passed


def test_one_club_may_really_collapse(inputs, sound):
    best = sound.posterior.clubs[0]

    def routed(match):
        if not (match.played and best in match.pairing):
            return match
        return match.without_statistics()._replace(score=Score(0, 5) if match.home == best else Score(5, 0))

    fitted = fit(faults.planted(inputs, lambda season: [*season[:100], *map(routed, season[100:])]))
    assert strengths(fitted.posterior)[best] < strengths(sound.posterior)[best] - 0.3


def test_a_league_of_equal_clubs_makes_sense(inputs):
    rng = np.random.default_rng(1)
    by_chance = tuple(
        m.without_statistics()._replace(score=m.score and Score(*rng.poisson(1.4, 2).tolist()))
        for m in inputs.matches
    )
    assert not failed(fit(inputs.model_copy(update={"matches": by_chance})))


@pytest.mark.parametrize("now", ["2026-03-29", "2026-04-26", "2026-05-31", "2026-07-01"])
def test_an_amateur_league_whose_best_squad_moved_is_forecast_all_season(now):
    forecast = pitchcast.forecast(Path(__file__).with_name("squad-moved.csv"), now)
    assert forecast.document.provenance.settings["carry_over"] < 1
    rated = forecast.teams.set_index("name").strength
    assert rated["Ashcombe Rovers"] > rated["Juniper Hill United"] + 0.5  # last season's worst, and its best


def test_a_league_that_is_redrawn_every_year_opens_with_equal_clubs_and_a_steady_one_does_not():
    def spread_on_the_eve(inputs):
        unplayed = faults.planted(inputs, lambda season: [match.as_fixture() for match in season])
        return np.std(list(strengths(fit(unplayed).posterior).values()))

    assert spread_on_the_eve(amateur_league(5, redrawn=True)) < 0.01
    assert spread_on_the_eve(amateur_league(5, redrawn=False)) > 0.4
