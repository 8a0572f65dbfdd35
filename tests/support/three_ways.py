"""One season through the cycle, as three feeds and services of different habits would bring it."""

from datetime import timedelta
from itertools import pairwise

import pytest

from pitchcast.domain.rounds import cluster_rounds
from pitchcast.report.facts.clubs import latest_moves
from pitchcast.report.text.percentages import points_between
from pitchcast.store import forecasts
from pitchcast.store.competition import load_competition
from tests.support.operator import Operator
from tests.support.replay.feeds import last_update

_NOISE = 0.015  # five standard errors of a baseline that was simulated by itself


def schedules(season):
    """For each way, the times of its cycles and the time up to which each has results."""
    rounds = cluster_rounds(season)
    opening, ends = season[0].starts - timedelta(days=1), [max(m.ends for m in each) for each in rounds]
    at_once = [(moment, moment) for moment in (opening, *ends)]
    days = (opening + timedelta(days=day) for day in range((ends[-1] - opening).days + 12))
    updates = sorted({last_update(day) for day in days})
    late = [(opening, opening)] + [(at, at - timedelta(days=2)) for at in updates if at > opening]
    fifth = len(at_once) // 5
    awake = [*at_once[:2], *at_once[2 * fifth :][:2], *at_once[4 * fifth :][:1], at_once[-1]]
    return {"at once": at_once, "twice a week and late": late, "three long outages": awake}


def play(folder, matches, schedule):
    """Returns each round with the Forecast after it, and checks every club's explanations."""
    folder.mkdir()
    operator = Operator(folder)
    operator.configure(competition="rules: {zones: {Title: 1, Top four: 1-4, Relegation: 15-16}}")
    for now, known in schedule:
        operator.write_results(matches, known_at=known.isoformat())
        assert operator.cycle(now.isoformat()) == []
    with operator.store() as db:
        stored = load_competition(db, "league")
        reviews = [(round_, forecasts.load_forecast(db, round_.review_forecast)) for round_ in stored.rounds]
        for row in stored.forecast.season:
            for zone in stored.forecast.zones:
                moves = latest_moves(stored.history, row.team, [zone])[::-1]
                assert all(
                    first.chance == second.movement.before or first.until < second.since - timedelta(1)
                    for first, second in pairwise(moves)
                )
                assert not moves or not points_between(moves[-1].chance, row.zones[zone.key])
    for (_, earlier), (round_, later) in pairwise(reviews):
        chances = {row.team: row.zones for row in earlier.season}
        for row in later.season:
            before = {zone: row.movement[zone].before for zone in row.zones}
            assert before == pytest.approx(chances[row.team], abs=_NOISE), (round_.id, row.team)
    return reviews


def assert_alike(season, ways):
    """Each round's table is also worked out here, from the results alone."""
    first, *others = ways
    assert sorted(m.key for round_, _ in first for m in round_.matches if m.decided) == sorted(
        m.key for m in season
    )
    for round_, forecast in first:
        so_far = [match for match in season if match.day <= round_.last_day]
        for row in forecast.season:
            points = [(3, 1, 0)[m.score.outcome] for m in so_far if m.home == row.team]
            points += [(0, 1, 3)[m.score.outcome] for m in so_far if m.away == row.team]
            assert (row.played, row.points) == (len(points), sum(points)), (round_.id, row.team)
    for way in others:
        assert [r.id for r, _ in way] == [r.id for r, _ in first], [r.id for r, _ in way]
        assert [set(r.matches) for r, _ in way] == [set(r.matches) for r, _ in first]
        for (_, ours), (_, theirs) in zip(first, way, strict=True):
            for row, other in zip(ours.season, theirs.season, strict=True):
                assert (row.team, row.played, row.points) == (other.team, other.played, other.points)
                assert row.zones == pytest.approx(other.zones, abs=0.005)
