"""Posts, pictures and reports of a league with no result yet, and of one that splits."""

import bz2
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from pitchcast.config.settings import Settings
from pitchcast.domain.competition import Competition
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.record import Record
from pitchcast.domain.rules import RuleBook
from pitchcast.publish import posts
from pitchcast.report import addresses
from pitchcast.store import forecasts
from pitchcast.store.competition import load_competition
from pitchcast.store.database import open_database
from pitchcast.store.stories import load_round_story
from tests.support.channel import messages
from tests.support.pictures import preview_picture
from tests.support.reports import report_pages
from tests.support.sites import forecast_at

pytestmark = pytest.mark.slow

CLUBS, EVE = INVENTED_CLUBS[:6], datetime(2025, 4, 4, 12, tzinfo=UTC)
LEAGUE = Record(
    Competition(key="league", name="League", model="classic"),
    tuple(simulate_league(date(2025, 4, 5), clubs=CLUBS)),
)


def report(db, round_):
    return report_pages(db, ["league"])[addresses.round_report("league", round_.id, "md")].draw()


def test_with_nothing_fitted_no_club_and_no_match_is_singled_out(tmp_path, monkeypatch):
    monkeypatch.setattr("pitchcast.report.pictures.cards.rasterise", str.strip)
    with open_database(tmp_path / "store.db") as db:
        forecast_at(db, Settings(), LEAGUE, EVE)
        stored = load_competition(db, "league")
        (post,) = messages(posts.preview(load_round_story(db, stored.rounds[0], Settings()), Settings()))
        picture, text = preview_picture(stored.forecast, Settings()), report(db, stored.rounds[0])

    assert all("rates every club alike" in each for each in (post, picture, text))
    assert not any(club in picture for club in CLUBS)
    assert [post.count(club) for club in CLUBS] == [1] * 6
    assert "match to watch" not in text and "Title" not in text


def test_reports_of_a_league_that_splits_have_the_table_of_their_own_time(tmp_path):
    splitting = LEAGUE.competition.model_copy(update={"rules": RuleBook(splits=True)})
    with open_database(tmp_path / "store.db") as db:
        for week in (2, 3, 4):
            forecast_at(db, Settings(), replace(LEAGUE, competition=splitting), EVE + timedelta(weeks=week))
        reports = [report(db, round_) for round_ in load_competition(db, "league").rounds]

    def played(text):
        return [line.split(" | ")[1] for line in text.splitlines() if ".\N{NO-BREAK SPACE}" in line]

    # Two reviews, and the preview of the fifth round.
    assert [played(text) for text in reports] == [["3"] * 6, ["4"] * 6, ["4"] * 6]


def test_a_forecast_that_was_stored_without_its_table_is_read_with_it(tmp_path):
    splitting = LEAGUE.competition.model_copy(update={"rules": RuleBook(splits=True)})
    with open_database(tmp_path / "store.db") as db:
        forecast_at(db, Settings(), replace(LEAGUE, competition=splitting), EVE + timedelta(weeks=2))
        stored = load_competition(db, "league")
        released = stored.forecast.model_dump_json(exclude={"standings"})
        db.execute("UPDATE forecasts SET base = NULL, document = ?", (bz2.compress(released.encode()),))

        table = forecasts.load_forecast(db, stored.entry.id).table

    assert table == stored.forecast.table and [row.played for row in table] == [2] * 6
