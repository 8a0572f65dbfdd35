"""What the filter learns from, with no sampling."""

from datetime import date, timedelta
from functools import reduce

import numpy as np
import pytest

from pitchcast.domain.errors import InputError
from pitchcast.domain.inputs import ALL_SIGNALS, Arrival
from pitchcast.domain.match import Match, Odds, Pair, Score, Status
from pitchcast.domain.rules import Rules
from pitchcast.models.form.course import course_of
from pitchcast.models.form.filter import LeagueFilter
from pitchcast.models.form.seasons import league_rho, seasons_of
from pitchcast.models.form.settings import tuned
from pitchcast.models.form.stakes import idleness, projected_table


def filtered(matches, signals=ALL_SIGNALS, arrivals=()):
    """The state a week after the last result."""
    seasons = seasons_of(matches, tuple(signals), arrivals)
    last_result = max(match.day for match in matches if match.played)
    return reduce(LeagueFilter.through, seasons, LeagueFilter(tuned())).state_on(
        last_result.toordinal() + 7, seasons[-1]
    )


def strengths(matches, signals=ALL_SIGNALS, arrivals=()):
    state = filtered(matches, signals, arrivals)
    return dict(zip(state.clubs, state.strengths(), strict=True))


def bare(match):
    return match._replace(shots=None, shots_on_target=None, xg=None, odds=None)


@pytest.mark.parametrize(
    ("signal", "field", "for_host", "for_visitor"),
    [
        ("goals", "score", Score(4, 0), Score(0, 4)),
        ("shots", "shots", Pair(30, 12), Pair(12, 30)),
        ("shots", "shots_on_target", Pair(12, 2), Pair(2, 12)),
        ("xg", "xg", Pair(3.1, 0.4), Pair(0.4, 3.1)),
        ("odds", "odds", Odds(1.5, 4.2, 6.5), Odds(6.5, 4.2, 1.5)),
    ],
)
def test_a_signal_in_a_single_match_counts_unless_it_is_switched_off(
    league, signal, field, for_host, for_visitor
):
    *earlier, last = map(bare, league.matches[:100])
    good, bad = ([*earlier, last._replace(**{field: value})] for value in (for_host, for_visitor))
    assert strengths(good)[last.home] > strengths(bad)[last.home] + 0.02
    others = [other for other in ALL_SIGNALS if other != signal]
    assert strengths(good, others) == strengths(bad, others)


def test_a_missing_signal_is_the_same_as_one_switched_off(league):
    assert strengths(list(map(bare, league.matches))) == strengths(league.matches, ["goals"])


def test_every_signal_brings_the_estimates_nearer_the_truth(league):
    def error(signals):
        days = list(league.strengths)[5::6]
        found = [list(strengths(league.inputs(day).matches, signals).values()) for day in days]
        return np.std(np.array(found) - [league.strengths[day] for day in days])

    assert error(ALL_SIGNALS) < error(["goals", "shots"]) < error(["goals"])


def test_a_recent_win_counts_for_more_than_an_old_one(league):
    draws = [bare(match)._replace(score=Score(1, 1)) for match in league.matches[:360]]
    club = draws[0].home
    first, *_, last = (match for match in draws if match.home == club)

    def after_winning(won):
        return strengths([match._replace(score=Score(4, 0)) if match is won else match for match in draws])[
            club
        ]

    assert after_winning(last) > 2 * after_winning(first) > 0


def test_an_awarded_score_teaches_nothing(league):
    *earlier, last = league.matches[:100]
    awarded = last._replace(status=Status.AWARDED, score=Score(3, 0))
    assert strengths([*earlier, awarded]) == strengths([*earlier, last.as_fixture()])


def test_a_draw_on_neutral_ground_favours_neither_club():
    draw = Match("A", "B", date(2024, 5, 4), None, "2024", Status.FINISHED, Score(2, 2))
    assert strengths([draw._replace(neutral=True)])["A"] == pytest.approx(0, abs=1e-9)
    assert strengths([draw])["A"] < -0.02


def test_home_advantage_follows_the_market_within_weeks(league):
    def home_edge(matches):
        state = filtered(matches, ["odds"])
        return float(state.ratings.home[0] @ state.mean)

    usual = [match._replace(odds=Odds(2.2, 3.5, 3.4)) for match in league.matches[:360]]
    empty_grounds = [match._replace(odds=Odds(2.7, 3.4, 2.7)) for match in usual[-80:]]
    assert home_edge(usual[:-80] + empty_grounds) < home_edge(usual) / 3


def test_a_league_that_the_market_expects_to_draw_gets_a_stronger_correction(league):
    def rho(draw_price):
        matches = [
            match._replace(odds=Odds(2.4, draw_price, 3.2, 2.1, 1.75)) for match in league.matches[:80]
        ]
        return league_rho(seasons_of(matches, ALL_SIGNALS)[0].steps, -0.09)

    assert rho(2.8) < -0.12 < -0.06 < rho(3.6)
    assert league_rho([], -0.09) == -0.09


def test_only_a_club_far_from_every_line_goes_slack(league):
    clubs = sorted({match.home for match in league.matches})

    def result(match):
        """The first club wins every match, the last two lose to all others, and the rest are drawn."""
        home, away = ((club == clubs[0]) - (club in clubs[-2:]) for club in (match.home, match.away))
        return match._replace(score=Score(int(home > away), int(away > home)))

    season = list(map(result, league.matches[:240]))
    course = course_of(season, Rules())
    champion, *pack, _, doomed = idleness(projected_table(season[:-8], clubs, course), tuned().stakes)
    assert min(champion, doomed) > 0.9
    assert max(pack) < 0.1
    assert projected_table(season[:40], clubs, course) is None
    assert projected_table(season, clubs, course) is None


def test_fixtures_further_ahead_change_nothing(league):
    played, later = league.matches[:440], [match.as_fixture() for match in league.matches[440:]]
    assert strengths(played) == strengths(played + later)


def test_a_returning_club_brings_back_part_of_its_standing(league):
    first = league.matches[:240]
    ranked = sorted(strengths(first).items(), key=lambda pair: pair[1])
    worst, best = ranked[0][0], ranked[-1][0]
    renamed = {worst: "Stand-in 1", best: "Stand-in 2"}
    second = [
        match._replace(home=renamed.get(match.home, match.home), away=renamed.get(match.away, match.away))
        for match in league.matches[240:]
    ]
    third = [Match(worst, best, second[-1].day + timedelta(weeks=20), season="2023")]
    found = strengths(first + second + third)
    assert found[best] > found[worst] + 0.1


def test_a_newcomer_starts_from_what_it_did_in_its_old_division(league):
    first = league.matches[:240]
    opener = Match("New", first[0].home, first[-1].day + timedelta(weeks=20), season="2022")
    fixtures = [opener, *(m.as_fixture() for m in league.matches[240:])]

    def start(*arrival):
        return strengths(first + fixtures, arrivals=[Arrival("2022", "New", *arrival)])["New"]

    assert start("relegated", -0.3, -0.3) > start("relegated", -0.9, -0.9) + 0.2
    assert start("relegated", -0.5, -0.5) > start("promoted", 0.5, 0.5) + 0.1
    assert start("promoted", 0.9, 0.9) > start("promoted", 0.3, 0.3) + 0.3
    assert start("promoted", 0.9, None) > start("promoted", 0.3, None) + 0.15


def test_a_result_without_a_date_is_refused():
    with pytest.raises(InputError, match="A v B has no date"):
        seasons_of([Match("A", "B", status=Status.FINISHED, score=Score(1, 0))], ALL_SIGNALS)
