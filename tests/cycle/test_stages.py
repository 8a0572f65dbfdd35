"""Competitions of several stages through the cycle, from files that name no stage."""

from datetime import date, timedelta

import pytest
import yaml

from pitchcast.domain.rules import RuleBook
from pitchcast.simulate.outlook import whole
from tests.support.formats import SPLIT_LEAGUE, TOURNAMENT, Edition
from tests.support.leagues import written
from tests.support.operator import MATCHES
from tests.support.rehearsal import moments, stages_not_posted, stages_played

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def few_seasons(monkeypatch):
    monkeypatch.setattr(whole, "SEASONS", 4000)


@pytest.mark.parametrize(
    ("kind", "rules", "said"),
    [
        ("league", SPLIT_LEAGUE, ["Upper:", "· Play-off, second leg\n", "To go through", "champions!"]),
        (
            "cup",
            TOURNAMENT,
            [
                "through to the knockout",
                " are out.",
                "League · Semi-finals\n",
                "To win the final",
                "take the trophy",
            ],
        ),
    ],
)
def test_every_stage_is_posted_with_no_false_alert(operator, kind, rules, said):
    edition = Edition(RuleBook.model_validate(yaml.safe_load(rules)).for_season("2024-25"), kind)
    model = "classic" if kind == "league" else "cup"
    operator.configure(competition=f"model: {model}\n    rules: {' '.join(rules.split())}")
    operator.write_results(edition.matches)
    stages = stages_played(edition.inputs())
    for moment in moments(stages):
        assert operator.cycle(moment.replace(tzinfo=None).isoformat()) == []
    assert (stages_not_posted(operator, "league", stages), operator.alerts()) == ([], [])
    assert [words for words in said if words not in "".join(operator.posts())] == []


def test_the_games_of_a_series_are_numbered_and_carry_no_goals_over(operator):
    final = "{decides: champion, rounds: [{name: Final, ties: [1 v 2], best_of: 3}]}"
    operator.configure(competition=f"model: classic\n    rules: {{meetings: 1, stages: [{final}]}}")
    *table, one, two, three = written(
        "Aby Bly 1-0, Aby Cay 1-0, Bly Cay 1-0, Aby Bly 2-0, Bly Aby 1-0, Aby Bly 3-0"
    )
    games = [game._replace(day=date(2024, 9, day)) for game, day in ((one, 7), (two, 14), (three, 21))]
    operator.write_results(table + games)
    for game in games:
        assert operator.cycle(f"{game.day - timedelta(1)}T19:00") == []
    previews = [post for post in operator.posts() if post.startswith("⚽")]
    assert [post.splitlines()[0] for post in previews] == [f"⚽ League · Final, game {n}" for n in (1, 2, 3)]
    assert "so far" not in "".join(previews)


def test_matches_that_do_not_fit_the_format_raise_an_alert_that_readers_do_not_see(operator):
    operator.configure(competition="model: classic\n    rules: {meetings: 1}")
    operator.write_results(MATCHES[:21])
    assert operator.cycle("2025-03-28T12:00") == []
    (alert,) = operator.alerts()
    assert "no stage has room for" in alert and "under `rules`" in alert
    page = (operator.site / "league/index.html").read_text()
    assert "do not fit the format" in page and MATCHES[0].home in page and "`rules`" not in page
