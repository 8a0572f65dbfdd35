from datetime import date, timedelta

import pytest

from pitchcast.domain.competition import Competition
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.record import Record
from pitchcast.report import addresses
from pitchcast.report.text.percentages import percents
from pitchcast.store.competition import load_competition
from tests.support.browser import DESKTOP, PHONE, flaws, served, watched_page
from tests.support.sites import HOSTILE_CLUBS, LATEST, forecast_at, write_site

pytestmark = pytest.mark.slow

VIEWS = {"phone": (PHONE, "nb", "dark"), "desktop": (DESKTOP, "en", "light")}
KINDS = {
    "front": "index.html",
    "ranking": "ranking.html",
    "clubs": "clubs.html",
    "not found": "404.html",
    "league": "league/index.html",
    "matches": "league/matches.html",
    "coming match": "league/matches/*-{coming}.html",
    "played match": "league/matches/*-{played}.html",
    "club": addresses.club_page("league", HOSTILE_CLUBS[0]),
    "ratings": "league/ratings.html",
    "what if": "league/what-if.html",
    "record": "league/record.html",
    "model": "league/model.html",
    "cup": "cup/index.html",
    "cup what if": "cup/what-if.html",
    "cup club": addresses.club_page("cup", HOSTILE_CLUBS[1]),
    "archive": "archive.html",
    "round": "league/rounds/*.html",
    "week": "weeks/*-*.html",
}


@pytest.fixture(scope="module")
def kinds(store, sites):
    stored = load_competition(store, "league")
    coming, played = (
        addresses.match_id(each.key) for each in (stored.forecast.fixtures[0], stored.calls[-1])
    )
    files = {
        kind: min(sites["en"].glob(name.format(coming=coming, played=played))) for kind, name in KINDS.items()
    }
    rounds = [f"league/rounds/{file.name}" for file in sites["en"].glob(KINDS["round"])]
    return {kind: file.relative_to(sites["en"]).as_posix() for kind, file in files.items()} | {
        "rounds": rounds
    }


@pytest.fixture(scope="module", params=VIEWS)
def view(request, browser, sites):
    width, language, theme = VIEWS[request.param]
    with served(sites[language]) as root, watched_page(browser, root, width, color_scheme=theme) as watched:
        yield root, *watched


@pytest.fixture
def from_file(browser, sites):
    root = sites["en"].as_uri() + "/"
    with watched_page(browser, root) as (page, faults):
        yield root, page
        assert faults == []


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_page_is_sound(view, kinds, kind):
    root, page, faults = view
    faults.clear()

    assert page.goto(root + kinds[kind]).ok

    assert flaws(page) == []
    assert faults == []


def test_a_table_sorts_from_the_keyboard(view):
    root, page, _ = view
    page.goto(root + "league/index.html")
    table = page.locator(".standings")

    def last_column():
        return table.locator("tbody td:last-child").evaluate_all("all => all.map(td => +td.dataset.value)")

    unsorted = last_column()
    table.locator("thead button").last.press("Enter")
    assert last_column() == sorted(unsorted, reverse=True) != unsorted
    table.locator("thead button").last.press("Enter")
    assert last_column() == sorted(unsorted)
    assert table.locator("[aria-sort]").get_attribute("aria-sort") == "ascending"


def test_the_what_if_answers_a_pick(view):
    root, page, faults = view
    faults.clear()
    page.goto(root + "league/what-if.html")
    before = page.locator("#outlook").inner_text()

    page.locator(".pick button").first.click()
    page.locator("#outlook:not([aria-busy])").wait_for()

    assert page.locator("#outlook").inner_text() != before
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert faults == []


@pytest.mark.parametrize("competition", ["league", "cup"])
def test_a_competition_page_loads_in_under_300_kb(browser, sites, competition):
    with served(sites["en"]) as root, watched_page(browser, root) as (page, _):
        page.goto(root + addresses.competition_page(competition))
        sizes = page.evaluate("performance.getEntries().map(entry => entry.decodedBodySize || 0)")

    assert 20_000 < sum(sizes) < 300_000


def test_a_pairing_can_be_linked_to(from_file):
    root, page = from_file
    page.goto(root + "league/ratings.html")
    page.select_option("[name=one]", label=HOSTILE_CLUBS[0])
    page.select_option("[name=other]", label=HOSTILE_CLUBS[7])
    address, shown = page.url, page.locator("#pairing-result").inner_text()
    assert page.locator("#pairing-link").evaluate("link => link.href") == address

    page.goto(root + "index.html")
    page.goto(address)

    assert page.locator("#pairing-result").inner_text() == shown
    assert not page.locator("#no-pairing").is_visible()
    page.goto(root + "league/ratings.html#club=Gone&opponent=Malmo")
    page.locator("#no-pairing").wait_for()


def test_a_club_is_found_by_the_start_of_any_word_in_any_accents(from_file):
    root, page = from_file
    page.goto(root + "index.html")
    page.get_by_role("searchbox").fill("MALMØ")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.locator("#clubs li:visible").count() == 2

    page.get_by_role("searchbox").fill("zzz")
    assert page.locator("#no-club").is_visible()
    page.get_by_role("searchbox").fill("hove bri")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.url == root + addresses.club_page("league", HOSTILE_CLUBS[0])
    page.get_by_role("link", name="in the ranking").click()
    assert HOSTILE_CLUBS[0] in page.locator("tr:target").inner_text()
    page.get_by_role("searchbox").fill("brigh")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.locator("#clubs li:visible").count() == 1


def test_a_phone_shows_a_clubs_next_match_and_a_reports_neighbours_without_scrolling(view, kinds):
    root, page, _ = view
    page.goto(root + kinds["club"])
    card = page.locator(".fixture").first
    assert card.bounding_box()["y"] < 500 and "17:00 CEST" in card.inner_text()

    page.goto(root + sorted(kinds["rounds"])[1])
    links = page.locator(".lead a")
    assert [each.rpartition("/")[2] for each in links.evaluate_all("all => all.map(a => a.href)")] == [
        "index.html",
        *(each.rpartition("/")[2] for each in sorted(kinds["rounds"])[:3:2]),
    ]
    assert links.last.bounding_box()["y"] < 400


def test_a_match_that_should_be_over_says_so_by_the_readers_clock(from_file, kinds):
    root, page = from_file
    for days_later in (0, 4):
        page.clock.set_fixed_time(LATEST + timedelta(days=days_later))
        page.goto(root + kinds["coming match"])
        assert page.get_by_text("No result yet").is_visible() is bool(days_later)


def test_hostile_names_read_as_they_are_written(from_file):
    root, page = from_file
    page.goto(root + "league/index.html")
    assert set(HOSTILE_CLUBS) <= set(page.locator(".standings tbody th").all_inner_texts())

    for club in HOSTILE_CLUBS:
        page.goto(root + "league/index.html")
        page.locator(".standings").get_by_role("link", name=club, exact=True).click()
        assert page.locator("h1").inner_text() == club
        assert page.title().startswith(club)


def test_any_two_clubs_meet_head_to_head(from_file, store):
    root, page = from_file
    one, other = HOSTILE_CLUBS[0], HOSTILE_CLUBS[7]
    pairings = load_competition(store, "league").forecast.head_to_head
    both_ways = percents(pairings.between(one, other).chances)
    both_ways += percents(pairings.between(other, one).chances)[::-1]
    page.goto(root + "league/ratings.html")

    page.select_option("[name=one]", label=one)
    page.select_option("[name=other]", label=other)
    page.select_option("#opponent", label=other)

    assert page.locator("#pairing-result .bar > span").all_inner_texts() == both_ways
    assert page.locator("#pairing-result h3").last.inner_text() == f"With {other} at home"
    figures = page.locator("#against tr", has_text=one).locator(".bar > span").all_inner_texts()
    assert [f"{figure}%" for figure in figures] == both_ways
    page.select_option("[name=one]", label=other)
    assert page.get_by_text("Choose two different clubs.").is_visible()


@pytest.mark.parametrize(
    ("competition", "days_later", "shown"), [("league", 6, False), ("league", 12, True), ("cup", 400, False)]
)
def test_a_dead_service_shows_by_the_readers_clock(from_file, competition, days_later, shown):
    """The cup's forecast is reconstructed, so it is never overdue."""
    root, page = from_file
    page.clock.set_fixed_time(LATEST + timedelta(days=days_later))

    for path in (addresses.FRONT, addresses.model_page(competition)):
        page.goto(root + path)
        assert page.locator(f"[data-out-of-date={competition}]").is_visible() is shown


def test_pages_read_without_javascript(browser, sites):
    root = sites["en"].as_uri() + "/"
    with watched_page(browser, root, PHONE, java_script_enabled=False) as (page, _):
        page.goto(root + "league/ratings.html")
        assert page.locator("#pairing-result .bar").first.is_visible()
        assert page.locator("svg[role=img]").first.is_visible()
        assert page.locator("select:visible, button:visible").count() == 0
        page.get_by_role("link", name="What if").click()
        assert "Picking results needs JavaScript" in page.locator("main").inner_text()


def test_no_table_of_a_rounds_report_is_cut_off_on_a_phone(browser, sites, kinds):
    root = sites["nb"].as_uri() + "/"
    with watched_page(browser, root, PHONE) as (page, _):
        page.goto(root + kinds["round"])
        # No column can hold the longest hostile name.
        page.locator("tbody th").evaluate_all("all => all.forEach(th => th.textContent = 'Wolverhampton')")
        hidden = page.locator(".scroll").evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)")

    assert set(hidden) == {0}


def test_a_phone_has_room_for_matches_played_beside_five_zones(browser, db, settings):
    zones = {
        "Title": 1,
        "Top four": "1-4",
        "Top six": "1-6",
        "Relegation play-off": 10,
        "Relegation": "11-12",
    }
    competition = Competition(key="zoned", name="Zoned", model="classic", rules={"zones": zones})
    matches = simulate_league(date(2025, 4, 5), clubs=("Mönchengladbach", *INVENTED_CLUBS[:11]))
    forecast_at(db, settings, Record(competition, tuple(matches)), LATEST)
    write_site(db, settings, ["zoned"])
    root = settings.site.dir.as_uri() + "/"
    with watched_page(browser, root, PHONE) as (page, _):
        page.goto(root + "zoned/index.html")
        assert page.locator(".standings th.mid:visible").count() == 5
        assert page.get_by_title("Played").is_visible()
        assert page.locator(".scroll:has(.standings)").evaluate("e => e.scrollWidth - e.clientWidth") == 0
