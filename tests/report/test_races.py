"""Which races a review follows, and how their changes are rounded."""

import pytest

from pitchcast.config.settings import Settings
from pitchcast.publish import posts
from pitchcast.report.facts.races import Contender, races
from pitchcast.report.text.wording import wording_in
from pitchcast.store.competition import load_competition
from pitchcast.store.stories import load_round_story
from tests.support.channel import messages
from tests.support.forecasts import league_forecast
from tests.support.reports import LEAGUE

WORDS = wording_in("en")


def followed(forecast):
    return [race.zone.key for race in races(forecast) if race.headline]


def with_chances(forecast, zone, chance_of_place):
    rows = (
        row.model_copy(update={"zones": row.zones | {zone: chance_of_place(place)}})
        for place, row in enumerate(forecast.season, 1)
    )
    return forecast.model_copy(update={"season": tuple(rows)})


@pytest.mark.slow
def test_the_next_race_is_followed_once_the_title_is_settled():
    forecast = league_forecast()
    assert followed(forecast) == ["title", "relegation"]
    assert "europe" in followed(with_chances(forecast, "title", lambda place: float(place == 1)))


@pytest.mark.slow
def test_promotion_is_always_followed():
    forecast = with_chances(league_forecast(), "promotion", lambda _: 0.25)
    title, europe, _ = forecast.zones
    zones = (title, europe.model_copy(update={"key": "promotion"}))
    assert followed(forecast.model_copy(update={"zones": zones})) == ["title", "promotion"]


@pytest.mark.parametrize(
    ("before", "after", "arrow"), [(0.534, 0.936, "▲41"), (0.504, 0.074, "▼43"), (0.006, 0.004, "")]
)
def test_an_arrow_spans_the_two_chances_as_shown(before, after, arrow):
    assert WORDS.arrow(before, after) == arrow


@pytest.mark.slow
def test_a_review_rounds_relegation_chances_as_the_table_does(db):
    story = load_round_story(db, load_competition(db, LEAGUE).rounds[0], Settings())
    race = story.review.races[-1]
    clubs = tuple(Contender(club, race.zone, p, None) for club, p in (("A", 0.894), ("B", 0.704)))
    vars(story.review)["races"] = (race._replace(contenders=clubs),)

    assert "A 89%\nB 70%" in messages(posts.review(story, Settings()))[0]
