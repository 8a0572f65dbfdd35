from collections import Counter
from datetime import date

import pytest

from pitchcast.domain.match import Status
from pitchcast.domain.outlook import NoOutlook
from pitchcast.simulate.plan import plan_of
from tests.support.leagues import inputs_of, league_after

WHOLE = league_after(10, clubs=6)
TOP_HALF = sorted({match.home for match in WHOLE})[:3]
SPLIT = WHOLE + [
    match._replace(meeting=2) for match in WHOLE if (match.home in TOP_HALF) == (match.away in TOP_HALF)
]


def remaining_matches(inputs):
    return plan_of(inputs).league.remaining


def last_year(matches):
    return [match._replace(season="2023-24") for match in matches]


def test_unplayed_pairings_follow_from_the_club_list():
    remaining = remaining_matches(inputs_of(WHOLE[:12]))
    assert sorted(match.key for match in remaining) == sorted(match.key for match in WHOLE[12:])


def test_three_meetings_leave_the_host_of_the_odd_one_open():
    season = WHOLE[:3] + remaining_matches(inputs_of(WHOLE[:3], meetings=3))
    assert set(Counter(frozenset((match.home, match.away)) for match in season).values()) == {3}
    assert set(Counter(match.home for match in season if not match.neutral).values()) == {5}


def test_last_season_tells_how_often_clubs_meet():
    twice_over = WHOLE + [match._replace(meeting=2) for match in WHOLE]
    assert len(remaining_matches(inputs_of(last_year(twice_over) + WHOLE[:9]))) == 51


def test_a_last_season_cut_short_does_not_change_the_format():
    assert len(remaining_matches(inputs_of(last_year(WHOLE[:21]) + WHOLE[:9]))) == 21


def test_the_rules_outrank_last_season():
    assert len(remaining_matches(inputs_of(last_year(SPLIT) + WHOLE[:9], meetings=2))) == 21


def cancelled(match):
    return match.as_fixture()._replace(status=Status.CANCELLED)


def test_a_club_that_withdraws_does_not_end_the_season():
    season = [cancelled(match) if TOP_HALF[0] in (match.home, match.away) else match for match in WHOLE]
    assert remaining_matches(inputs_of(season)) == []


@pytest.mark.parametrize(
    ("matches", "rules", "reason"),
    [
        (SPLIT, {}, "splits"),
        (
            WHOLE[:15] + [m._replace(home=m.home + " B", away=m.away + " B") for m in WHOLE[:15]],
            {},
            "equally",
        ),
        (last_year(SPLIT) + WHOLE[:9], {}, "splits"),
        (WHOLE[:9], {"splits": True}, "splits"),
        (WHOLE[:18], {"abandoned_after": WHOLE[17].day}, "abandoned"),
        (WHOLE[:18] + [cancelled(match) for match in WHOLE[18:]], {}, "abandoned"),
        (WHOLE[:2], {"clubs": 6}, "only 4 of the 6 clubs"),
        (last_year(WHOLE) + WHOLE[:2], {}, "only 4 of the 6 clubs"),
        (WHOLE, {"clubs": 4}, "name 6 clubs and the rules 4"),
        ([*WHOLE[:-1], WHOLE[-1]._replace(home="Ashcomb")], {}, "Ashcomb has far fewer matches"),
        (league_after(1, clubs=40), {}, "more than 1,500 matches"),
    ],
)
def test_a_season_that_the_rules_cannot_express_gets_a_sentence(matches, rules, reason):
    with pytest.raises(NoOutlook, match=reason):
        remaining_matches(inputs_of(matches, **rules))


def test_a_season_is_forecast_until_the_day_it_was_abandoned():
    assert remaining_matches(inputs_of(WHOLE[:9], abandoned_after=date(2025, 3, 8)))


def test_a_league_that_has_shrunk_is_forecast_once_that_is_plain():
    assert len(remaining_matches(inputs_of(WHOLE[:9], clubs=8))) == 21
