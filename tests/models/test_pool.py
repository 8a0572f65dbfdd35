"""The pool and the joint model, on simulated countries."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import product

import numpy as np
import pytest

from benchmarks.planted_faults import prices_swapped, scores_shifted
from pitchcast.domain.competition import Sampling
from pitchcast.domain.inputs import ALL_SIGNALS, Inputs
from pitchcast.domain.match import Match, Odds, Pair, Score
from pitchcast.domain.rules import RoundRules, RuleBook, Rules
from pitchcast.forecasting.backtest.scoring import log_loss
from pitchcast.forecasting.build import build_forecast
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.forecasting.pools import members_at, pools
from pitchcast.models.attempts import Attempts
from pitchcast.models.chances import NO_WEEK, match_chances
from pitchcast.models.fit import fit
from pitchcast.models.pool.easing import easing
from pitchcast.models.pool.filter import cup_results
from pitchcast.models.pool.rate import rate, rate_pool
from pitchcast.models.prices import outcome_chances
from tests.support.classic_calibration import play
from tests.support.countries import (
    ABROAD,
    AMATEURS,
    CLUBS,
    CUP,
    LEAGUES,
    NOW,
    SECOND,
    STRENGTH,
    TOP,
    TRUTH,
    league,
    record,
    ties,
)
from tests.support.leagues import in_format, written

SOUTH = league("South", 1, ABROAD, country="Southland")


def inputs(cup=CUP, leagues=LEAGUES, model=None):
    return inputs_at(cup, NOW, model=model, leagues=leagues)


def rated(*records, now=NOW):
    return rate_pool(members_at(records, now))


def levels(ratings):
    return {level.name: level.strength for level in ratings.levels}


def strengths(ratings):
    return {club.name: club.strength.mean for club in ratings.clubs}


def between_countries(*years):
    pairs = list(product(TOP[:6], ABROAD[:6]))
    matches = [match for year in years for match in ties(pairs, date(year, 8, 20))]
    return record("Continental", matches, "", kind="cup")


@pytest.fixture(scope="module")
def joint():
    return fit(inputs())


def test_is_the_default_unless_one_season_of_the_cup_is_all_that_there_is():
    two_seasons = record("Cup", [*ties([TOP[:2]], date(2024, 8, 1)), *CUP.matches], kind="cup")
    assert inputs().model == inputs(two_seasons, ()).model == "joint"
    assert inputs(leagues=()).model == inputs(leagues=[SOUTH]).model == "cup"


def test_competitions_that_share_a_club_or_a_country_are_one_pool():
    assert pools([*LEAGUES, SOUTH, CUP]) == [[SOUTH], [*LEAGUES, CUP]]
    assert len(pools([*LEAGUES, SOUTH, CUP, between_countries(2025)])) == 1


@pytest.mark.slow
def test_tells_home_advantage_from_the_weaker_club_hosting(joint):
    assert sum(match.score.outcome == 2 for match in CUP.matches) > 12
    found = {name: draws.mean() for name, draws in joint.posterior.parameters.items()}
    amateurs = found["level of other clubs from Round 1 of Cup"]
    assert found["home"] == pytest.approx(0.15, abs=0.07)
    assert found["level of Top"] > found["level of Second"] > amateurs
    assert found["level of Top"] - amateurs == pytest.approx(1.8, abs=0.5)


@pytest.mark.slow
def test_forecasts_later_ties_better_than_the_cup_alone(joint):
    rng = np.random.default_rng(2)
    later = play([Match(*rng.choice(CLUBS[:48], 2, replace=False)) for _ in range(300)], TRUTH, rng)
    with_leagues, alone = (
        log_loss(match_chances(each.posterior, later).outcomes, [tie.score.outcome for tie in later]).mean()
        for each in (joint, fit(inputs(model="cup")))
    )
    assert with_leagues < alone - 0.05


@pytest.mark.slow
def test_stored_ratings_give_what_the_pools_matches_do(joint):
    stored = inputs().model_copy(update={"divisions": (), "ratings": rated(CUP, *LEAGUES).for_cup("cup")})
    again = fit(Inputs.model_validate_json(stored.model_dump_json()))
    assert np.array_equal(again.posterior.attack, joint.posterior.attack)


@pytest.mark.slow
def test_runs_with_no_league_at_all():
    assert fit(inputs(leagues=(), model="joint")).matches_fitted == 24


@pytest.mark.slow
def test_a_cup_between_countries_measures_the_gap_between_their_leagues():
    def gap(*cups):
        found = levels(rated(LEAGUES[0], SOUTH, *cups))
        return found["Top"].mean - found["South"].mean, found["Top"].sd

    (guess, unlinked), (measured, linked) = gap(), gap(between_countries(2024, 2025))
    assert guess == pytest.approx(0, abs=0.05)
    assert measured == pytest.approx(STRENGTH[:12].mean() - STRENGTH[48:].mean(), abs=0.35)
    assert linked < unlinked / 2


@pytest.mark.slow
def test_a_club_in_no_league_carries_its_history_and_its_countrys_level():
    *earlier, last = between_countries(2023, 2024, 2025).matches[:73]
    debut = Match(TOP[0], ABROAD[-1], last.day, season="2025")
    found = rated(
        league("Top", 1, TOP, TOP, TOP),
        record("Continental", [*earlier, last.as_fixture(), debut], "", kind="cup"),
    )
    by_name = {club.name: club for club in found.clubs}
    veteran, newcomer = by_name[last.away], by_name[debut.away]
    assert (veteran.known, newcomer.known) == (True, False)
    assert veteran.strength.sd < newcomer.strength.sd
    assert newcomer.strength.mean == pytest.approx(-1.1, abs=0.4)


@pytest.mark.slow
def test_promotions_measure_the_step_between_divisions():
    up, down = TOP[3:] + SECOND[:3], TOP[:3] + SECOND[3:]
    moved = levels(rated(league("Top", 1, TOP, up, TOP), league("Second", 2, SECOND, down, SECOND)))
    assert moved["Top"].sd < 0.7 * levels(rated(*LEAGUES))["Top"].sd
    assert moved["Top"].mean - moved["Second"].mean == pytest.approx(0.7, abs=0.25)


def test_a_league_takes_only_last_seasons_standing_of_its_newcomers_from_the_next_division():
    top, second = (
        league("Top", 1, TOP, TOP[1:] + SECOND[:1]),
        league("Second", 2, SECOND, TOP[:1] + SECOND[1:]),
    )
    [promoted], [relegated] = (inputs_at(each, NOW, leagues=[top, second]).arrivals for each in (top, second))
    assert (promoted.club, promoted.route, relegated.club, relegated.route) == (
        (SECOND[0], "promoted", TOP[0], "relegated")
    )
    a_result_short = replace(second, matches=second.matches[:-1])
    assert inputs_at(top, NOW, leagues=[a_result_short]) == inputs_at(top, NOW, leagues=[second, CUP])


@pytest.mark.slow
def test_past_odds_of_league_matches_count():
    def priced(match):
        prices = (1.3, 6, 10) if match.home == TOP[0] else (7, 5, 1.4) if match.away == TOP[0] else None
        return match._replace(odds=prices and Odds(*prices))

    fancied = replace(LEAGUES[0], matches=tuple(map(priced, LEAGUES[0].matches)))
    assert strengths(rated(fancied))[TOP[0]] > strengths(rated(LEAGUES[0]))[TOP[0]] + 0.3


@pytest.mark.slow
def test_outsiders_are_rated_by_the_tier_that_enters_in_their_round():
    rounds = (RoundRules(name="Round 1", entrants=24), RoundRules(name="Round 2", entrants=24, tiers=(1, 2)))
    first = ties(zip(AMATEURS[::2], AMATEURS[1::2], strict=True), date(2025, 8, 1))
    second = [tie.as_fixture() for tie in ties(zip(SECOND, TOP, strict=True), date(2025, 9, 9), "Round 2")]
    later = tuple(RoundRules(name=f"Round {number}") for number in range(3, 8))
    cup = record("Cup", first + second, kind="cup", rules=RuleBook(rounds=rounds + later))
    found = levels(rated(cup, LEAGUES[0]))
    assert found["Top"].mean - found["other clubs from Round 2 of Cup"].mean == pytest.approx(0.75, abs=0.05)
    assert found["other clubs from Round 1 of Cup"].mean < found["other clubs from Round 2 of Cup"].mean


@pytest.mark.slow
def test_two_unknown_clubs_have_no_favourite_and_no_rank():
    pairs = [AMATEURS[:2], (AMATEURS[2], TOP[0]), (TOP[1], SECOND[0]), AMATEURS[3:5]]
    cup = record("Cup", [tie.as_fixture() for tie in ties(pairs, date(2025, 9, 9))], kind="cup")
    forecast = build_forecast(inputs(cup), NOW)
    assert [fixture.no_favourite for fixture in forecast.fixtures] == [True, False, False, True]
    assert [team.known for team in forecast.teams] == [True] * 3 + [False] * 5
    assert not {club.name for club in rated(cup, *LEAGUES).ranked} & set(AMATEURS)


def eased(matches):
    return [(matches.index(match), club, round(loss, 2)) for match, club, loss in easing(matches)]


@pytest.mark.slow
def test_a_club_eases_off_with_a_lead_from_the_first_leg():
    listed = written("A B 0-2, C D 1-1, B A, D C")
    legs = in_format([match._replace(round="Semi-finals") for match in listed], Rules(), "cup")
    assert eased(legs) == [(2, "B", -0.36)]
    assert eased(listed) == []

    first = legs[0]._replace(home=TOP[0], away=TOP[1], day=date(2025, 8, 26), season="2025")
    second = first.as_fixture()._replace(home=TOP[1], away=TOP[0], day=date(2025, 9, 2), leg=2)
    posterior = fit(inputs(record("Cup", [first, second], kind="cup"))).posterior
    with_lead, level = (match_chances(posterior, [second], [week]).outcomes[0, 0] for week in (0, NO_WEEK))
    assert with_lead < level - 0.05


def test_a_club_eases_off_in_its_last_match_once_it_has_won_its_group():
    group = [m._replace(group="Group A") for m in written("A B 1-0, C D 0-0, A C 1-0, B D 0-0, D A, B C")]
    assert eased(group) == [(4, "A", -0.4)]
    assert eased([group[0]._replace(score=Score(0, 0)), *group[1:]]) == []
    assert eased([*group[:3], group[3].as_fixture(), *group[4:]]) == []


@pytest.mark.slow
def test_nothing_later_than_its_moment_reaches_the_ratings():
    moment = datetime(2025, 5, 1, tzinfo=UTC)

    def rewritten(each):
        later = (m._replace(score=Score(9, 0)) if m.day >= moment.date() else m for m in each.matches)
        return replace(each, matches=tuple(later))

    records = [*LEAGUES, between_countries(2024, 2025)]
    assert rated(*map(rewritten, records), now=moment) == rated(*records, now=moment)


@pytest.mark.slow
def test_a_league_whose_scores_make_no_sense_is_left_out_and_stops_nothing():
    from tests.support.drifting import drifting_league

    broken = record("Broken", scores_shifted(drifting_league(3, seasons=1).matches), "Eastland")
    found = rated(SOUTH, broken)
    assert [sentence[:44] for sentence in found.left_out] == ["Broken: 2021 is left out of the ratings, sin"]
    assert {club.name for club in found.ranked} == set(ABROAD)


def test_a_tournaments_match_counts_once_with_its_own_score_and_the_lists_ground():
    [final] = ties([TOP[:2]])
    listed = final._replace(day=final.day + timedelta(days=1), score=Score(9, 8), neutral=True)
    records = [
        record("Finals", [final._replace(round="Group A")], "", kind="cup", national=True),
        record("All", [listed, *ties([TOP[2:4]])], "", kind="cup", national=True),
    ]
    found = [each.match for each in cup_results(members_at(records, NOW), 0) if each.match.home == final.home]
    assert [(match.score, match.neutral) for match in found] == [(final.score, True)]


def with_signal(name, match):
    """The match with prices, shots or xG that follow from the true strengths."""
    edge = STRENGTH[CLUBS.index(match.home)] - STRENGTH[CLUBS.index(match.away)] + 0.3
    rates = np.exp(0.25 + np.array([edge, -edge]) / 2)
    if name == "odds":
        return match._replace(
            odds=Odds(*outcome_chances(np.array([edge]), np.array([0.25]), 0)[:, 0] ** -0.95)
        )
    return match._replace(**{name: Pair(*(rates if name == "xg" else (4 * rates**0.67).round()))})


@pytest.mark.slow
@pytest.mark.parametrize(("signal", "at_most"), [("odds", 0.5), ("xg", 0.95), ("shots_on_target", 0.95)])
def test_a_cup_matchs_prices_shots_and_xg_bring_its_clubs_nearer_the_truth(signal, at_most):
    def error(cup):
        found = strengths(rated(cup))
        return np.std([found[club] - STRENGTH[CLUBS.index(club)] for club in found])

    cup = between_countries(2025)
    informed = replace(cup, matches=tuple(with_signal(signal, match) for match in cup.matches))
    assert error(informed) < at_most * error(cup)


@pytest.mark.slow
def test_a_cups_swapped_prices_are_left_out():
    cup = between_countries(2025)
    priced = [with_signal("odds", match) for match in cup.matches]
    swapped = rated(replace(cup, matches=tuple(prices_swapped(priced))))
    assert swapped.left_out[0].startswith("Continental 2025: prices are left out")
    assert strengths(swapped) == pytest.approx(strengths(rated(cup)), abs=0.002)


@pytest.mark.slow
def test_going_on_from_an_earlier_rating_changes_no_number():
    def ratings(cup, now):
        attempts = Attempts("Pool", "joint", Sampling(), 1)
        return rate(members_at([cup, SOUTH], now), ALL_SIGNALS, attempts)

    cup = between_countries(2022, 2023, 2024, 2025)
    corrected = replace(cup, matches=(cup.matches[0]._replace(score=Score(0, 7)), *cup.matches[1:]))
    for later in (cup, corrected):
        ratings(cup, NOW.replace(year=2024))
        assert ratings(later, NOW).clubs == rated(later, SOUTH).clubs == rated(later, SOUTH).clubs
