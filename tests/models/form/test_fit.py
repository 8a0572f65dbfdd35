"""The form model through CmdStan and the gate."""

from datetime import UTC, date, datetime
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from benchmarks.form_replay import laplace_chances
from benchmarks.park_leagues import park_league
from pitchcast.domain.competition import Competition
from pitchcast.domain.inputs import ALL_SIGNALS
from pitchcast.domain.invented_league import simulate_league
from pitchcast.domain.match import Match, Odds, Score
from pitchcast.domain.record import Record
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.forecasting.summaries import summarise_teams
from pitchcast.models.chances import match_chances
from pitchcast.models.fit import fit
from pitchcast.models.form.history import filter_seasons
from pitchcast.models.form.seasons import seasons_of
from tests.support.drifting import CLUBS, coverage
from tests.support.leagues import OPENING_DAY, inputs_of, league_after, written


def fitted(matches):
    found = fit(inputs_of(matches).model_copy(update={"model": "form"}))
    assert found.diagnostics.attempts == 1
    return found.posterior


def strength(posterior):
    return dict(zip(posterior.clubs, (posterior.attack + posterior.defence).T, strict=True))


@pytest.fixture(scope="module")
def midseason(league):
    day = list(league.strengths)[44]
    inputs = league.inputs(day)
    return day, inputs, fit(inputs)


@pytest.mark.slow
def test_form_is_the_default_and_learns_from_earlier_seasons(midseason):
    _, inputs, found = midseason
    assert (inputs.model, found.matches_fitted) == ("form", 44 * 8)


@pytest.mark.parametrize(
    ("odds", "signals", "seasons"),
    [(Odds(2.2, 3.5, 3.4), ALL_SIGNALS, 5), (Odds(2.2, 3.5, 3.4), ("goals",), 10), (None, ALL_SIGNALS, 10)],
)
def test_it_looks_further_back_when_it_has_no_odds(odds, signals, seasons):
    matches = simulate_league(date(2010, 4, 3), clubs=CLUBS[:4], seasons=12)
    results = Record(Competition(key="old", name="Old"), tuple(m._replace(odds=odds) for m in matches))
    inputs = inputs_at(results, datetime(2024, 1, 1, tzinfo=UTC), signals=signals)
    assert (
        sorted({match.season for match in inputs.matches}) == sorted({m.season for m in matches})[-seasons:]
    )


@pytest.mark.slow
def test_a_usual_league_keeps_the_tuned_settings_and_the_filters_ratings(midseason):
    day, inputs, found = midseason
    filtered = filter_seasons(seasons_of(inputs.matches, ALL_SIGNALS))[-1]
    state = filtered.after.state_on(day.toordinal(), filtered.season)
    mean, variance = state.moments(state.ratings.strength)
    draws = np.column_stack([strength(found.posterior)[club] for club in state.clubs])
    assert (np.abs(draws.mean(axis=0) - mean) < 0.3 * np.sqrt(variance)).all()
    assert draws.var(axis=0) == pytest.approx(variance, rel=0.4)
    assert found.posterior.parameters["oddness"].mean() < 1.6


@pytest.mark.slow
def test_stan_learns_how_a_park_league_differs():
    found, filter_alone, with_stan = [], [], []
    for seed in range(3):
        matches, truth = park_league(seed)
        known = matches[:114] + [match.as_fixture() for match in matches[114:]]
        posterior = fitted(known)
        found.append({name: draws.mean() for name, draws in posterior.parameters.items()})
        forecasts = filter_seasons(seasons_of(matches, ALL_SIGNALS))[0].predictions[:, 114:120]
        filter_alone.append(laplace_chances(*forecasts, posterior.rho) - truth[114:120])
        with_stan.append(match_chances(posterior, known[114:120], np.zeros(6, int)).outcomes - truth[114:120])
    mean = pd.DataFrame(found).mean()
    assert mean.spread > 1.3
    assert mean.home < 0.09
    assert mean.easing_off < 0.4
    assert np.square(with_stan).mean() < np.square(filter_alone).mean()


@pytest.mark.slow
def test_a_clubs_name_moves_no_chance():
    matches = league_after(5, clubs=6)
    names = {min(match.home for match in matches): "Zetland Town"}
    renamed = [m._replace(home=names.get(m.home, m.home), away=names.get(m.away, m.away)) for m in matches]
    before, after = (match_chances(fitted(each), each[15:]).outcomes for each in (matches, renamed))
    assert after == pytest.approx(before, abs=0.001)


@pytest.mark.slow
def test_strength_moves_in_the_simulator_as_it_does_in_the_filter(midseason):
    day, inputs, found = midseason
    filtered = filter_seasons(seasons_of(inputs.matches, ALL_SIGNALS))[-1]
    state = filtered.after.state_on(day.toordinal(), filtered.season)
    today = state.moments(state.ratings.strength)
    state.predict(70)
    mean, variance = np.subtract(state.moments(state.ratings.strength), today)

    rng, before = np.random.default_rng(1), strength(found.posterior)
    after = strength(found.posterior.later(4, rng).later(6, rng))
    changes = np.column_stack([after[club] - before[club] for club in state.clubs])
    assert changes.mean(axis=0) == pytest.approx(mean, abs=0.005)
    assert np.abs(mean).max() > 0.02
    assert changes.var(axis=0).mean() == pytest.approx(variance.mean(), rel=0.5)


@pytest.mark.slow
def test_history_is_weekly_over_two_seasons_and_ends_at_the_posterior(midseason):
    _, inputs, found = midseason
    for team in summarise_teams(inputs, found.posterior):
        points, draws = team.history, strength(found.posterior)[team.name]
        assert len(points) == 44
        assert all(before.day < after.day for before, after in pairwise(points))
        assert points[-1].mean == pytest.approx(draws.mean(), abs=1e-4)
        assert (points[-1].q05, points[-1].q95) == pytest.approx(np.quantile(draws, [0.05, 0.95]), abs=0.03)


@pytest.mark.slow
def test_the_prior_has_about_the_goals_of_football(midseason):
    prior = midseason[2].prior(np.random.default_rng(1), 500)
    [[home, away]] = match_chances(prior, [Match(*CLUBS[:2])]).expected_goals
    assert 0.9 < away < home < 2


@pytest.mark.slow
def test_a_new_season_keeps_old_strengths_and_starts_a_promoted_club_low(league):
    gone = CLUBS[0]
    fixtures = [
        match.as_fixture()._replace(
            home=match.home.replace(gone, "New"), away=match.away.replace(gone, "New")
        )
        for match in league.matches[240:]
    ]
    found = strength(fitted(league.matches[:240] + fixtures))
    new = found.pop("New")
    assert sorted(found) == list(CLUBS[1:])
    assert -0.6 < new.mean() < -0.15
    assert new.std() > 1.3 * max(draws.std() for draws in found.values())
    truth = list(league.strengths.values())[30][1:]
    assert np.corrcoef([found[club].mean() for club in CLUBS[1:]], truth)[0, 1] > 0.8


@pytest.mark.slow
def test_a_new_season_may_be_known_by_one_fixture(league):
    opener = league.matches[240].as_fixture()
    posterior = fitted([*league.matches[:240], opener])
    whole = fitted(league.matches[:240] + [match.as_fixture() for match in league.matches[240:]])
    assert match_chances(posterior, [opener]).outcomes == pytest.approx(
        match_chances(whole, [opener]).outcomes, abs=0.015
    )


@pytest.mark.slow
def test_a_champion_with_nothing_to_play_for_loses_chances_but_not_strength():
    season = league_after(21)
    last_match = season[-1]
    champion = last_match.home

    def result(match):
        return match._replace(score=Score(1 + (match.home == champion), 1 + (match.away == champion)))

    posterior = fitted([result(match) if match.played else match for match in season])
    shown = strength(posterior)
    assert max(shown, key=lambda club: shown[club].mean()) == champion
    assert posterior.history[-1].strength.max() == pytest.approx(shown[champion].mean())
    playing, trying = (match_chances(p, [last_match]).outcomes[0, 0] for p in (posterior.eased(), posterior))
    assert playing < trying - 0.05
    assert match_chances(posterior, [last_match], [0]).outcomes[0, 0] == pytest.approx(playing, abs=1e-6)
    assert not posterior.drift.easing[1:].any()  # it has no more matches


@pytest.mark.slow
def test_easing_off_is_expected_to_grow_as_the_season_ends():
    easing = fitted(league_after(12)).drift.easing[:, 0].mean(axis=1)
    assert easing[9] < 2 * easing[0] < 0


@pytest.mark.slow
def test_odd_prices_in_the_last_rounds_move_chances_far_more_than_ratings(league):
    *earlier, last = league.matches[:232]
    club, ahead = last.home, [match.as_fixture() for match in league.matches[232:240]]
    keen, resting = (
        fitted([*earlier, last._replace(odds=Odds(*prices)), *ahead])
        for prices in ((2.0, 3.6, 3.8), (3.8, 3.6, 2.0))
    )
    playing = strength(keen.eased())[club].mean() - strength(resting.eased())[club].mean()
    rated = strength(keen)[club].mean() - strength(resting)[club].mean()
    assert playing > max(3 * abs(rated), 0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    "matches",
    [
        pytest.param(league_after(0), id="no match played"),
        pytest.param(league_after(15), id="one season of bare scores"),
        pytest.param(written("A B 3-0, C D 1-1, A C 2-0, D B 1-0, A D 1-0, B C 0-2, B A"), id="yet to score"),
        pytest.param(written("A B 12-0, C D 0-0, B E"), id="12-0, and a club never seen"),
        pytest.param(written("A B 0-0, B A"), id="no goal at all"),
        pytest.param(
            [m._replace(score=m.score and Score(9, 8)) for m in league_after(6)], id="17 goals a match"
        ),
        pytest.param([m._replace(odds=Odds(1.01, 40, 90)) for m in league_after(1)], id="absurd prices"),
        pytest.param([m._replace(day=OPENING_DAY) for m in league_after(20)], id="all on one day"),
    ],
)
def test_hard_cases_pass_the_gate_with_sensible_chances(matches):
    chances = match_chances(fitted(matches), matches[-1:]).outcomes
    assert chances.sum() == pytest.approx(1)
    assert chances.min() > 0.0005


@pytest.mark.slow
@pytest.mark.parametrize("signals", [("goals",), ALL_SIGNALS])
def test_intervals_cover_strengths_that_drift(signals):
    assert 0.85 <= coverage(10, signals) <= 0.95
