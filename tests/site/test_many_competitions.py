import re
from datetime import timedelta

import pytest

from pitchcast.report import addresses
from pitchcast.site.folder import SiteFolder
from pitchcast.site.pages import Site
from pitchcast.store import forecasts
from pitchcast.store.competition import load_competition
from tests.support.browser import PHONE, flaws, watched_page
from tests.support.documents import Document
from tests.support.operator import files_in
from tests.support.sites import KEYS, LATEST, forecast_at

pytestmark = pytest.mark.slow


def draw(db, settings, keys=KEYS):
    folder, stored = SiteFolder(settings.site.dir, "test"), [load_competition(db, key) for key in keys]
    folder.write(Site(db, stored, settings, folder.paths).pages(), look="", stamp="")


def test_a_result_redraws_only_its_own_competition(db, settings, league):
    site = settings.site.dir
    draw(db, settings)
    written = {file: file.stat().st_mtime_ns for file in files_in(site / "cup")}
    front = Document(site / addresses.FRONT).text
    forecast_at(db, settings, league, LATEST + timedelta(days=2), live=True)

    draw(db, settings)

    assert {file: file.stat().st_mtime_ns for file in files_in(site / "cup")} == written
    assert front != Document(site / addresses.FRONT).text
    assert "likeliest winners of the cup" in Document(site / addresses.FRONT).text
    (site / "cup/model.html").unlink()
    draw(db, settings)
    assert (site / "cup/model.html").exists()
    draw(db, settings, ["league"])
    assert "We no longer publish" in Document(site / "cup/model.html").text
    assert not (site / "cup/forecast.json").exists()


@pytest.fixture
def thirty(db, settings):
    """The shared pages of a site with thirty copies of the league."""
    entry = load_competition(db, "league").entry
    forecast, inputs = forecasts.load_forecast(db, entry.id), forecasts.load_inputs(db, entry.id)
    small = forecast.model_copy(update={"fixtures": forecast.fixtures[:6]})
    for number in range(30):
        copy = small.model_copy(
            update={"competition": f"c{number}", "name": f"Scottish Premiership {number}"}
        )
        forecasts.save_forecast(db, copy, inputs, entry.known, entry.made_at, live=False)
    site = Site(db, [load_competition(db, f"c{number}") for number in range(30)], settings)
    SiteFolder(settings.site.dir, "test").write(
        (p for p in site.pages() if not re.match(r"c\d+/", p.path)), "", ""
    )
    return settings.site.dir.as_uri() + "/"


def test_thirty_competitions_are_easy_on_a_phone(thirty, browser):
    with watched_page(browser, thirty, PHONE) as (page, _):
        page.goto(thirty + addresses.FRONT)
        assert page.locator(".masthead").bounding_box()["height"] < 100
        assert page.locator(".directory a").count() == 30
        assert page.evaluate("document.documentElement.scrollHeight") < 5 * page.viewport_size["height"]

        page.locator(".menu summary").click()

        last = page.locator(".menu a").last.bounding_box()
        assert (
            page.locator(".menu a:visible").count() == 30 and last["y"] < 1.2 * page.viewport_size["height"]
        )
        assert flaws(page) == []
        page.keyboard.press("Escape")
        assert page.locator(".menu a:visible").count() == 0
