from datetime import date, timedelta

import pytest

from pitchcast.api.files import results_from_files
from pitchcast.config.settings import Settings
from pitchcast.cycle.plan.calendar import as_it_stands, new_round, unannounced_rounds
from pitchcast.cycle.plan.times import next_look, preview_time
from pitchcast.domain.match import Match, Phase, Score, Status
from pitchcast.domain.rounds import Round, cluster_rounds
from tests.support.operator import MATCHES, at

FRIDAY = date(2025, 1, 3)


def full_round(*days_after_friday, shift=0):
    return [
        Match(
            f"Host {n}",
            f"Visitor {(n + shift) % 10}",
            FRIDAY + timedelta(days=days_after_friday[n % len(days_after_friday)]),
        )
        for n in range(10)
    ]


def sizes(rounds):
    return [len(cluster) for cluster in rounds]


def test_a_long_weekend_is_parted_from_the_midweek_round_that_follows_at_once():
    matches = full_round(0, 1, 2, 3) + full_round(4, 5, shift=1) + full_round(8, 9, shift=2)
    assert sizes(cluster_rounds(matches)) == [10, 10, 10]


def test_one_rearranged_match_rides_along_and_once_played_does_not_cost_the_preview():
    matches = [Match("Host 0", "Visitor 5", FRIDAY - timedelta(days=2)), *full_round(1, 2)]
    (cluster,) = unannounced_rounds(matches, [])
    opened = [new_round("", cluster, at(day), since=at("2024-12-01")) for day in ("2024-12-30", "2025-01-03")]
    assert [round_.starts for round_ in opened] == [at("2025-01-01"), at("2025-01-04")]


def test_a_midweek_straggler_does_not_delay_the_weekends_review():
    straggler = Match("Host 0", "Visitor 5", FRIDAY + timedelta(days=5))
    assert sizes(cluster_rounds([*full_round(1, 2), straggler, *full_round(8, 9, shift=1)])) == [10, 11]


@pytest.mark.parametrize(
    ("name", "phase", "late", "expected"),
    [
        ("Round 3", Phase.KNOCKOUT, Match("A", "B", FRIDAY + timedelta(days=6)), [11]),
        ("Round of 32", Phase.KNOCKOUT, Match("A", "B", FRIDAY + timedelta(days=6)), [11]),
        ("Round 3", Phase.KNOCKOUT, Match("A", "B", FRIDAY + timedelta(days=20)), [10, 1]),
        ("Round 3", Phase.KNOCKOUT, Match("Visitor 0", "Host 0", FRIDAY + timedelta(days=6)), [10, 1]),
        ("Round 3", Phase.TABLE, Match("A", "B", FRIDAY + timedelta(days=6)), [10, 1]),
    ],
    ids=["a cup", "a knockout after a table", "weeks later", "a replay", "a league"],
)
def test_only_a_knockout_round_waits_for_a_tie_that_is_a_few_days_late(name, phase, late, expected):
    matches = [match._replace(round=name, phase=phase) for match in (*full_round(0), late)]
    assert sizes(unannounced_rounds(matches, [])) == expected


def test_clusters_follow_the_premier_leagues_own_rounds_without_being_told_them(data):
    (results,) = results_from_files([data / "openfootball/json/2024-25/en.1.json"])
    named = {match.key: match.round for match in results.matches}
    rounds = cluster_rounds(match._replace(round="") for match in results.matches)
    assert 38 <= len(rounds) <= 41
    assert sum(len({named[match.key] for match in cluster}) == 1 for cluster in rounds) >= 32


@pytest.mark.parametrize(("starts", "due"), [("01-04T15:00", "01-04T12:00"), ("01-04T03:00", "01-03T22:00")])
def test_a_preview_falls_due_before_quiet_hours_that_would_outlast_it(starts, due):
    assert preview_time(at(f"2025-{starts}"), Settings(), hours=3) == at(f"2025-{due}")


def test_a_match_played_in_place_of_another_is_not_taken_for_it():
    announced = Match("Host", "Visitor", FRIDAY)
    days = {"first_day": FRIDAY, "last_day": FRIDAY, "previewed_at": at("2025-01-01")}
    round_ = Round(competition="", season="", name="", matches=(announced,), preview_forecast=1, **days)
    instead = announced._replace(away="Other", status=Status.FINISHED, score=Score(2, 0))
    later = announced._replace(day=FRIDAY + timedelta(weeks=9))
    assert as_it_stands(round_, [instead, later], [round_]) == (
        announced._replace(status=Status.POSTPONED),
        instead,
    )


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ("2025-02-20T00:00", "2025-02-20T12:00"),
        ("2025-03-01T16:00", "2025-03-01T17:00"),
        ("2025-03-01T17:00", "2025-03-01T17:20"),
        ("2025-03-01T19:00", "2025-03-01T21:00"),
        ("2025-03-04T00:00", "2025-03-04T06:00"),
    ],
)
def test_results_are_looked_for_when_matches_end_and_ever_less_often_after(now, expected):
    assert next_look([match.as_fixture() for match in MATCHES], at(now)) == at(expected)
