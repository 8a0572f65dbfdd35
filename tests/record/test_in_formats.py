"""Odd rows in a competition that is more than a plain league or a plain cup."""

from datetime import UTC, date, datetime, time, timedelta

import numpy as np
import pytest

from pitchcast.config.presets.catalog import load_preset
from pitchcast.domain.competition import Withdrawal
from pitchcast.domain.errors import ClubDoubt
from pitchcast.domain.match import Match, Odds, clubs_of
from pitchcast.domain.stages import QUALIFYING
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.record.merge import merge_feeds
from pitchcast.simulate.outlook import whole
from tests.support.formats import edition_of
from tests.support.leagues import made_up_posterior
from tests.support.merging import CUP, LEAGUE, OPEN, ORG, feed, moved, respelt, scored, turned


def recorded(key, matches):
    return merge_feeds(load_preset(key), [feed(matches)])


@pytest.mark.parametrize("marked", [False, True])
@pytest.mark.parametrize("key", ["scottish-premiership", "danish-superliga", "champions-league", "euro"])
def test_a_result_repeated_under_another_date_counts_once(key, marked):
    matches = edition_of(load_preset(key), marked=marked).matches
    for listed in (matches[:24], matches):
        results = recorded(key, [*listed, moved(listed[3], 9)])
        assert len(results.matches) == len(listed)
        assert "dates it" in results.disagreements[0]


def test_the_next_stage_may_repeat_the_last_rounds_pairing_and_score():
    table = edition_of(load_preset("danish-superliga")).matches[:132]
    assert len(recorded("danish-superliga", [*table, moved(table[-1], 7)]).matches) == 133


def test_a_best_of_three_may_have_the_same_score_twice():
    table = edition_of(load_preset("mls")).matches[:510]
    game = moved(scored(table[0], 1, 1), (table[-1].day - table[0].day).days + 7)
    assert len(recorded("mls", [*table, game, moved(game, 12)]).matches) == 512


@pytest.mark.parametrize("start", [36, 54, 90])
@pytest.mark.parametrize("name", ["Zenith", "{} Energy"])
def test_a_club_renamed_during_a_league_phase_stays_one_club(name, start):
    matches = edition_of(load_preset("champions-league")).matches
    club = matches[0].home
    renamed = matches[:start] + respelt(matches[start:], {club: name.format(club)})
    assert clubs_of(recorded("champions-league", renamed).matches) == clubs_of(matches)


@pytest.mark.parametrize("declared", [False, True])
def test_without_dates_a_later_lap_may_repeat_a_score(declared):
    preset = load_preset("swiss-super-league")
    matches = [match._replace(day=None, kickoff=None) for match in edition_of(preset).matches[:198]]
    matches[132] = matches[0]
    assert len(merge_feeds(preset if declared else LEAGUE, [feed(matches)]).matches) == 198


def test_the_guests_of_two_play_offs_are_two_clubs_though_their_names_are_alike():
    matches = [match._replace(playoff=False) for match in edition_of(load_preset("obos-ligaen")).matches]
    assert clubs_of(recorded("obos-ligaen", matches).matches) == clubs_of(matches)


def test_a_mistyped_nation_is_not_one_more():
    matches = edition_of(load_preset("euro")).matches[:36]
    slip = respelt(matches[12:24], {"Germany": "Germny"})
    assert clubs_of(recorded("euro", matches[:12] + slip + matches[24:]).matches) == clubs_of(matches)


@pytest.mark.parametrize(
    ("key", "played"),
    [("danish-superliga", 60), ("danish-superliga", 138), ("euro", 12), ("mls", 150), ("bundesliga", 90)],
)
def test_a_withdrawn_club_loses_the_matches_that_no_feed_lists(key, played, monkeypatch):
    monkeypatch.setattr(whole, "SEASONS", 4000)
    matches = edition_of(load_preset(key)).matches[:played]
    club, today = matches[0].home, matches[-1].day + timedelta(1)
    withdrawals = (Withdrawal(club=club, date=today, matches="awarded"),)
    results = merge_feeds(load_preset(key).model_copy(update={"withdrawals": withdrawals}), [feed(matches)])
    inputs = inputs_at(results, datetime.combine(today, time(12), UTC))
    posterior = made_up_posterior(inputs.season_clubs, draws=20)
    outlook = whole.outlook_of(inputs, posterior, np.random.default_rng(1))
    (row,) = (row for row in outlook.season if row.team == club)
    assert row.expected_points == row.points
    assert club not in clubs_of(outlook.ahead.unlisted)


def test_a_tournaments_host_is_at_home_whichever_side_a_source_names_first():
    matches = [m._replace(neutral=False) for m in edition_of(load_preset("euro")).matches[:36]]
    second = next(scored(m, 0, 2)._replace(odds=Odds(5, 4, 1.6)) for m in matches if m.away == "Germany")
    (alone,) = recorded("euro", [second]).matches
    assert (alone.home, alone.score, alone.odds.home) == ("Germany", (2, 0), 1.6)

    both = merge_feeds(load_preset("euro"), [feed(matches, ORG), feed(map(turned, matches), OPEN)])
    assert (len(both.matches), both.disagreements) == (36, ())
    assert sum(match.home == "Germany" for match in both.matches) == 3


def test_a_like_name_in_a_qualifying_round_stops_no_cup():
    earlier = scored(Match("Brindle", "Corvale", date(2023, 9, 2), season="2023-24"), 0, 1)
    later = feed([Match("Brindle Town", "Dunlow", date(2024, 11, 2), season="2024-25")], OPEN)
    assert len(merge_feeds(CUP, [feed([earlier._replace(stage=QUALIFYING)], ORG), later]).matches) == 2
    with pytest.raises(ClubDoubt):
        merge_feeds(CUP, [feed([earlier], ORG), later])


@pytest.mark.parametrize("providers", [(OPEN, ORG), (ORG, OPEN)])
def test_a_tie_that_is_played_again_is_two_matches_though_one_source_lists_only_the_second(providers):
    first = scored(Match("Brindle", "Corvale", date(2023, 11, 4), season="2023-24"), 1, 1)
    again = scored(moved(first, 38), 2, 4)
    results = merge_feeds(CUP, map(feed, ([first, again], [again]), providers))
    assert ([match.score for match in results.matches], results.disagreements) == ([(1, 1), (2, 4)], ())
