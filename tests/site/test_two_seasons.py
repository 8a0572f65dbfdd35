"""No address dies: a league is rehearsed through a postponement, a late result and into its next season."""

import re
from datetime import date
from types import SimpleNamespace

import pytest

from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Score, Status
from pitchcast.report import addresses
from tests.support.browser import PHONE, flaws, served, watched_page
from tests.support.documents import Document, broken_links, documents
from tests.support.fake_telegram import CHANNEL, TOKEN, FakeTelegram
from tests.support.operator import MATCHES, Operator

pytestmark = pytest.mark.slow

BASE = "https://example.org/forecasts"
DOWN, UP = INVENTED_CLUBS[5], INVENTED_CLUBS[6]
FIRST = [
    match._replace(score=Score(0, 3) if match.home == DOWN else Score(3, 0))
    if DOWN in match.pairing
    else match
    for match in MATCHES
]
SECOND = simulate_league(date(2026, 2, 28), clubs=(*INVENTED_CLUBS[:5], UP))
POSTPONED, LATE, _ = FIRST[6:9]  # of 15 March
CANCELLED = FIRST[-1] if DOWN not in FIRST[-1].pairing else FIRST[-2]
RULES = "model: classic\n    rules: {zones: {Title: 1, Relegation: 6}}"


def page_of(match):
    return addresses.match_page("league", match.key)


@pytest.fixture(scope="module")
def rehearsal(tmp_path_factory):
    held_up = {POSTPONED: POSTPONED.as_fixture()._replace(status=Status.POSTPONED), LATE: LATE.as_fixture()}
    ended = [m.as_fixture()._replace(status=Status.CANCELLED) if m == CANCELLED else m for m in FIRST]
    steps = {
        "2025-03-14T12:00": FIRST,
        "2025-03-17T12:00": [held_up.get(match, match) for match in FIRST],
        "2025-05-02T12:00": FIRST,
        "2025-05-10T12:00": ended,
        "2026-02-27T12:00": ended + SECOND,
    }
    with pytest.MonkeyPatch.context() as patch, FakeTelegram() as telegram:
        patch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
        operator, published, texts = Operator(tmp_path_factory.mktemp("seasons"), telegram), set(), {}
        operator.configure(f"site: {{base_url: '{BASE}'}}\nfocus_club: Ashcomb Rovers", RULES)
        for moment, matches in steps.items():
            operator.write_results(matches, known_at=moment)
            assert operator.cycle(moment) == []
            published |= {file.relative_to(operator.site).as_posix() for file in operator.site.rglob("*.*")}
            if moment.startswith("2025-03-17"):
                texts = {path: Document(operator.site / path).text for path in published if ".html" in path}
        posted = set(
            re.findall(rf"{BASE}/([\w/.-]+)", "".join(each.html for each in telegram.chats[CHANNEL]))
        )
        return SimpleNamespace(
            site=operator.site, published=published, posted=posted, in_march=texts, alerts=operator.alerts()
        )


def test_every_address_ever_published_or_posted_has_a_useful_page(rehearsal):
    site = rehearsal.site
    assert len(rehearsal.posted) > 2 and rehearsal.posted <= rehearsal.published
    assert [path for path in rehearsal.published if not (site / path).is_file()] == []
    for file, page in documents(site).items():
        assert "h1" in dict(page.elements) and "refresh" not in page.values("http-equiv"), file
        assert "Our sources no longer list" not in page.text, file
    assert list(broken_links(site)) == []


def test_last_seasons_figures_do_not_pass_for_todays(rehearsal):
    assert (rehearsal.site / "league/movement.csv").read_text("utf-8-sig").splitlines()[1:] == []
    assert "nothing to draw" in (rehearsal.site / addresses.figure("league", "race-1")).read_text()


def test_a_match_that_is_postponed_or_late_says_so_on_its_page_and_its_clubs(rehearsal):
    texts = rehearsal.in_march
    assert "Postponed. It was due on Sat 15 Mar 16:00 CET." in texts[page_of(POSTPONED)]
    assert "No result yet. It was due on Sat 15 Mar 16:00 CET." in texts[page_of(LATE)]
    assert "Postponed" in texts[addresses.club_page("league", POSTPONED.home)]
    assert "No result yet" in texts[addresses.club_page("league", LATE.home)]


def test_next_season_a_match_and_a_relegated_club_say_what_happened(rehearsal):
    played, cancelled, club = (
        Document(rehearsal.site / path).text
        for path in (page_of(LATE), page_of(CANCELLED), addresses.club_page("league", DOWN))
    )
    assert f"{LATE.home} {LATE.score.home}–{LATE.score.away} {LATE.away}" in played
    assert "We gave" in played and "15 March 2025" in played
    assert "The match was cancelled." in cancelled
    assert "are not in League this season. They finished 6th in 2025, and were relegated." in club


def test_a_mistyped_focus_club_is_reported_once(rehearsal):
    (alert,) = (alert for alert in rehearsal.alerts if "focus_club" in alert)
    assert "Ashcomb Rovers" in alert and "Nearest: Ashcombe Rovers" in alert


def test_the_pages_of_what_is_gone_are_sound(rehearsal, browser):
    with served(rehearsal.site) as root, watched_page(browser, root, PHONE) as (page, faults):
        for path in (page_of(LATE), page_of(CANCELLED), addresses.club_page("league", DOWN)):
            page.goto(root + path)
            assert flaws(page) + faults == [], path
