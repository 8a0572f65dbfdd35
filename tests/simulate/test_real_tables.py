"""Published final tables, and real cups, from the providers' own files."""

from datetime import UTC, datetime, time
from functools import cache

import numpy as np
import pytest

from pitchcast.api.files import results_from_files
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.simulate.hindsight import as_known
from pitchcast.simulate.outlook import whole
from tests.support.cups import stages_of
from tests.support.leagues import made_up_posterior

LATER = datetime(2026, 12, 1, tzinfo=UTC)


@cache
def outlook_of(data, name, now=LATER):
    (results,) = results_from_files([data / "football-data-co-uk" / name])
    inputs = inputs_at(results, now)
    return whole.outlook_of(
        inputs, made_up_posterior(inputs.season_clubs, draws=10), np.random.default_rng(1)
    )


def row_of(outlook, club):
    return next((place, row) for place, row in enumerate(outlook.season, start=1) if row.team == club)


@pytest.mark.parametrize(
    ("name", "club", "earned", "deducted", "place"),
    [
        ("2324/E0", "Everton", 48, 8, 15),
        ("2324/E0", "Nottingham Forest", 36, 4, 17),
        ("2223/E1", "Reading", 50, 6, 22),
        ("2223/E1", "Wigan Athletic", 45, 3, 24),
        ("2425/E1", "Leeds United", 100, 0, 1),
        ("2425/E1", "Burnley", 100, 0, 2),
        ("2425/E1", "Sheffield United", 92, 2, 3),
        ("2223/I1", "Juventus", 72, 10, 7),
        ("2223/D1", "Bayern München", 71, 0, 1),
        ("2223/D1", "Borussia Dortmund", 71, 0, 2),
        ("2324/F1", "Montpellier", 42, 1, 12),
        ("2324/F1", "Metz", 29, 0, 16),
        ("2324/F1", "Lorient", 29, 0, 17),
        ("2223/SP1", "Girona", 49, 0, 10),
        ("2223/SP1", "Rayo Vallecano", 49, 0, 11),
        ("2223/SP1", "Sevilla", 49, 0, 12),
        ("1920/E1", "Wigan Athletic", 59, 12, 23),
        ("2021/E1", "Sheffield Wednesday", 47, 6, 24),
        ("2122/E1", "Derby County", 55, 21, 23),
        ("2122/F1", "Nice", 67, 1, 5),
    ],
)
def test_final_tables(data, name, club, earned, deducted, place):
    found, row = row_of(outlook_of(data, f"mmz4281/{name}.csv"), club)
    assert (found, row.points, row.deduction) == (place, earned - deducted, deducted)
    assert row.rank_probabilities[place - 1] == 1


def test_the_table_alone_does_not_part_spezia_and_verona(data):
    rows = outlook_of(data, "mmz4281/2223/I1.csv").season[16:18]
    assert rows[0].team == "Spezia" and "Verona" in rows[1].team
    for row in rows:
        assert (row.points, row.rank_probabilities[16:18], row.zones["relegation"]) == (31, (0.5, 0.5), 0.5)


@pytest.mark.parametrize(("day", "deducted"), [((2023, 11, 1), 0), ((2024, 1, 1), 10), ((2024, 3, 1), 6)])
def test_a_deduction_counts_from_its_date(data, day, deducted):
    outlook = outlook_of(data, "mmz4281/2324/E0.csv", datetime(*day, tzinfo=UTC))
    assert row_of(outlook, "Everton")[1].deduction == deducted


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("mmz4281/1920/F1.csv", "abandoned"),
        ("mmz4281/1920/SC0.csv", "abandoned"),
        ("mmz4281/1819/B1.csv", "splits"),
    ],
)
def test_no_simulation_under_rules_that_do_not_apply(data, name, reason):
    outlook = outlook_of(data, name)
    assert outlook.season == ()
    assert reason in outlook.no_outlook_reason


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("england/2023-24/facup.txt", [80, 40, 64, 32, 16, 8, 4, 2]),
        ("england/2024-25/facup.txt", [80, 40, 64, 32, 16, 8, 4, 2]),
        ("deutschland/2025-26/cup.txt", [64, 32, 16, 8, 4, 2]),
        ("europe/norway/2025_nocup.txt", [128, 64, 32, 16, 8, 4, 2]),
    ],
)
def test_a_real_cup_keeps_its_shape_from_day_to_day(data, name, sizes):
    (results,) = results_from_files([data / "openfootball/txt" / name], kind="cup")
    for day in {match.day for match in results.matches}:
        known = as_known(inputs_at(results, datetime.combine(day, time.min, UTC)))
        assert as_known(known).matches == known.matches
        assert [2 * len(stage.ties) + stage.undrawn for stage in stages_of(known)] == sizes
