"""Pages and answers of a tournament, during its groups and during its knockout."""

from datetime import UTC, datetime, time

import pytest
import yaml

from pitchcast.config.settings import Settings, SiteSettings
from pitchcast.domain.competition import Competition
from pitchcast.domain.record import Record
from pitchcast.domain.rules import RuleBook
from pitchcast.publish.telegram.bot.answers import answer_question
from pitchcast.publish.telegram.bot.directory import ClubDirectory
from pitchcast.publish.telegram.bot.replies import Replies
from pitchcast.report import addresses
from pitchcast.report.tables.bracket import bracket
from pitchcast.report.text.wording import wording_in
from pitchcast.store.competition import load_competition
from pitchcast.store.database import open_database
from tests.support.browser import PHONE, flaws, served, watched_page
from tests.support.formats import TOURNAMENT, Edition
from tests.support.leagues import in_format
from tests.support.sites import HOSTILE_CLUBS, forecast_at, write_site

pytestmark = pytest.mark.slow

RULES = RuleBook.model_validate(yaml.safe_load(TOURNAMENT))
EDITION = Edition(RULES.for_season("2024-25"), "cup")
WINNER = EDITION.winners["champion"]
NAMES = {WINNER: HOSTILE_CLUBS[7]}
MATCHES = [
    m._replace(home=NAMES.get(m.home, m.home), away=NAMES.get(m.away, m.away)) for m in EDITION.matches
]


@pytest.fixture(scope="module", params=["groups", "final"])
def stage(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    settings = Settings(site=SiteSettings(dir=folder / "site"))
    day = MATCHES[8].day if request.param == "groups" else MATCHES[-1].day
    now = datetime.combine(day, time.min, UTC)
    with open_database(folder / "store.db") as db:
        cup = Competition(key="cup", name="Cup", kind="cup", rules=RULES)
        forecast_at(db, settings, Record(cup, in_format(MATCHES, EDITION.rules, "cup")), now)
        write_site(db, settings, ["cup"])
        yield request.param, load_competition(db, "cup"), settings, now


def test_the_pages_show_groups_and_a_bracket_and_are_sound(stage, browser):
    _, _, settings, _ = stage
    with served(settings.site.dir) as root, watched_page(browser, root, PHONE) as (page, faults):
        for address in (addresses.club_page("cup", NAMES[WINNER]), "cup/what-if.html", "cup/index.html"):
            assert page.goto(root + address).ok
            assert flaws(page) == []
        assert page.locator(".groups h3").all_inner_texts() == ["Group A", "Group B"]
        assert page.locator(".bracket li").count() == 3
        assert faults == []


def test_each_tie_of_a_bracket_is_joined_to_those_that_lead_to_it(stage):
    name, stored, _, _ = stage
    semi_finals, final = bracket(stored.forecast.cup_rounds, wording_in("nb"))
    assert final.links == [(0.25, 0.5), (0.75, 0.5)]
    if name == "groups":
        assert [line.text for line in semi_finals.ties[0]][1] in ("2., Gruppe B", EDITION.groups[1][1].team)
    else:
        through = [line.text for tie in semi_finals.ties for line in tie if line.state == "through"]
        assert through == [line.text for line in final.ties[0]]


def test_the_bot_answers_for_every_stage(stage):
    name, stored, settings, now = stage
    replies = Replies(ClubDirectory([stored]), settings, now)
    table, team = (
        answer_question(replies, "table").parts[0],
        answer_question(replies, "team", EDITION.groups[0][3].team).parts[0],
    )
    assert "Group A" in table and "Group B" in table and "Trophy" in table
    if name == "final":
        assert "<b>Final</b>" in table and "out (group stage)" in team
    assert "Cup, Group A" in team
