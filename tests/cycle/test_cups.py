"""A cup through the cycle, with no times and no round names, and each round drawn after the last."""

from datetime import timedelta

import pytest

from pitchcast.store import forecasts
from tests.support.cups import played_cup
from tests.support.feed_files import main_league_csv, own_csv
from tests.support.operator import MATCHES as LEAGUE

pytestmark = pytest.mark.slow

MATCHES, ROUNDS = played_cup([8])


def test_each_round_of_a_cup_gets_one_preview_and_one_review_as_it_is_drawn(operator):
    operator.configure(competition="kind: cup")
    for number, matches in enumerate(ROUNDS, start=1):
        operator.write_results([match for drawn in ROUNDS[:number] for match in drawn])
        for days in (-1, 1):
            assert operator.cycle(f"{matches[0].day + timedelta(days=days)}T12:00") == []
    assert [post[0] for post in operator.posts()] == ["⚽", "🏁"] * 3 + ["🎬"]
    assert f"{MATCHES[-1].home} win the cup" in operator.posts()[-2]
    assert operator.alerts() == []


def test_a_cup_without_dates_gets_a_site_and_no_posts(operator):
    operator.configure(competition="kind: cup")
    operator.write_results(played_cup([8], dated=False)[0][:4])
    assert operator.cycle("2025-03-28T12:00") == []
    assert (operator.site / "league/index.html").is_file()
    assert operator.posts() == operator.alerts() == []


def test_a_cup_is_informed_by_its_countrys_leagues_however_typed_and_by_no_stranger(operator):
    (operator.folder / "strangers.csv").write_bytes(own_csv(LEAGUE))
    operator.write_results(ROUNDS[0])
    strangers = "sources: [{type: file, path: strangers.csv}]"
    operator.configure(
        competition="kind: cup\n    country: England\n"
        f"  - {{name: Same country, country: england, {strangers}}}\n"
        f"  - {{name: Abroad, country: Norway, {strangers}}}\n"
        f"  - {{name: Office, {strangers}}}"
    )
    assert operator.cycle("2025-03-28T12:00") == []
    with operator.store() as db:
        inputs = forecasts.load_inputs(db, forecasts.latest_entry(db, "league").id)
    assert (inputs.model, inputs.ratings.competitions) == ("joint", ("League", "Same country"))


def test_a_joint_cup_credits_the_source_of_its_leagues(operator):
    (operator.folder / "E0.csv").write_bytes(main_league_csv(LEAGUE))
    operator.write_results([match._replace(round="Round 1") for match in LEAGUE[:2]])
    operator.configure(competition="kind: cup\n  - {name: Top tier, sources: [{type: file, path: E0.csv}]}")
    assert operator.cycle("2025-03-28T12:00") == []
    assert "Football-Data.co.uk" in (operator.site / "league/report.md").read_text()
