from datetime import date, timedelta
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchcast.report.charts.labels import LINE_HEIGHT, Box, place, short_names, shorten, spread, text_width
from pitchcast.report.charts.panel import chance_axis, date_axis, ellipse, number_axis
from pitchcast.report.text.wording import wording_in

WORDS = wording_in("en")
FRAME = Box(0, 0, 380, 400)


@given(st.lists(st.integers(-5000, 5000).map(lambda value: value / 1000), min_size=1))
def test_a_number_axis_holds_its_values_and_has_distinct_ticks(values):
    axis = number_axis(values, WORDS.signed)

    assert all(0 <= axis.share(value) <= 1 for value in [*values, *axis.ticks])
    assert 2 <= len(set(axis.ticks.values())) == len(axis.ticks) <= 7


@given(st.floats(0, 1))
def test_a_chance_axis_ends_on_a_tick_no_higher_than_certainty(highest):
    axis = chance_axis(highest, WORDS)

    assert highest - 1e-9 <= axis.high <= 1
    assert axis.high in axis.ticks


@given(st.dates(date(2020, 1, 1), date(2030, 1, 1)), st.integers(0, 4000))
def test_a_date_axis_has_a_few_ticks_whatever_its_length(first, days):
    axis = date_axis([first, first + timedelta(days=days)], WORDS)

    assert 2 <= len(axis.ticks) <= 6
    assert all(0 <= axis.share(tick) <= 1 for tick in axis.ticks)


@pytest.mark.parametrize("correlation", [-0.8, 0, 0.5])
def test_an_ellipse_holds_its_share_of_the_draws(correlation):
    covariance = [[4, 2 * correlation], [2 * correlation, 1]]
    x, y = np.random.default_rng(1).multivariate_normal([0, 0], covariance, 40_000).T

    outline = ellipse((0, 0), (2, 1), correlation)

    edges = pairwise([*outline, outline[0]])
    sides = np.array([(x2 - x1) * (y - y1) > (y2 - y1) * (x - x1) for (x1, y1), (x2, y2) in edges])
    assert np.mean(sides.all(axis=0) | ~sides.any(axis=0)) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_a_league_of_labels_finds_room_without_covering_anything(seed):
    cloud = np.random.default_rng(seed).multivariate_normal([190, 200], [[3600, -2500], [-2500, 4900]], 20)
    dots = [(x, y) for x, y in cloud.clip(10, 370).tolist()]

    spots = [spot for spot in place([("Real Betis", dot) for dot in dots], dots, FRAME) if spot]

    assert len(spots) >= 19
    assert all(min(box) >= 0 and box.right <= FRAME.right and box.bottom <= FRAME.bottom for box, *_ in spots)
    assert not any(one.box.overlaps(other.box) for one, other in combinations(spots, 2))
    assert not any(spot.box.overlaps(Box(*dot, *dot)) for spot in spots for dot in dots)


def test_a_label_with_no_room_is_left_out():
    assert place([("A very long name", (20, 20))], [(20, 20)], Box(0, 0, 40, 40)) == [None]


@given(st.lists(st.floats(0, 200), min_size=1, max_size=8))
def test_a_column_of_labels_keeps_its_order_and_its_distance(wanted):
    heights = spread(sorted(wanted), 0, 200)

    assert all(below - above > LINE_HEIGHT - 1e-6 for above, below in pairwise(heights))
    assert heights[0] >= 0 and heights[-1] <= 200 + 1e-6


def test_labels_that_have_room_stay_where_they_are():
    assert spread([10, 100, 100, 190], 0, 200) == [10, 100 - LINE_HEIGHT / 2, 100 + LINE_HEIGHT / 2, 190]


@given(st.text(max_size=60), st.integers(20, 200))
def test_shortened_text_fits(text, room):
    assert text_width(shorten(text, room)) <= room


def test_long_names_lose_whole_words_unless_two_clubs_would_be_confused():
    names = ["Wolverhampton Wanderers", "Borussia Dortmund", "Netherfield Wednesday", "Netherfield City"]

    short = list(short_names(names, 105).values())

    assert short[:2] == ["Wolverhampton", "Dortmund"]
    assert short[2].startswith("Netherfield W") and short[2].endswith("…")
    assert short[3] == "Netherfield City"
