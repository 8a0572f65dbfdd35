"""The share page: the latest posts, for passing on by hand."""

import re

import pytest

from pitchcast.domain.match import Score
from pitchcast.publish.approval import decide, open_posts
from tests.support.browser import PHONE, flaws, served, watched_page
from tests.support.operator import MATCHES, Operator, at

pytestmark = pytest.mark.slow

CLUB = "<i>Rovers</i> & *Co*"
PREVIEWED, REVIEWED = "2025-03-28T12:00", "2025-03-31T12:00"
SHARE_SHEET = """
navigator.canShare = () => true;
navigator.share = async ({ text, files }) => { window.shared = [text, files[0].type, files[0].size] };
"""


def test_with_no_chat_a_phone_can_share_or_copy_each_post(tmp_path, browser):
    club = MATCHES[12].home
    renamed = [m._replace(**{s: CLUB for s in ("home", "away") if getattr(m, s) == club}) for m in MATCHES]
    operator = Operator(tmp_path, matches=renamed)
    operator.configure("site: {base_url: https://example.org}")
    for moment in (PREVIEWED, REVIEWED):
        assert operator.cycle(moment) == []

    clipboard = {"permissions": ["clipboard-read", "clipboard-write"]}
    with served(operator.site) as root, watched_page(browser, root, PHONE, **clipboard) as (page, faults):
        page.add_init_script(SHARE_SHEET)
        page.goto(f"{root}league/index.html")
        page.get_by_text("Share the latest").click()
        review, preview = page.locator(".post").all()
        review.get_by_role("button", name="Share").click()
        text, kind, size = page.evaluate("shared")
        assert "how it went" in text and CLUB in text and "https://example.org/league/rounds/" in text
        assert kind == "image/png" and size > 10_000

        preview.get_by_text("Copy the text").click()
        preview.get_by_text("is copied").wait_for()
        assert page.evaluate("navigator.clipboard.readText()").startswith("⚽ League · Round 5")
        assert CLUB in preview.inner_text() and (flaws(page), faults) == ([], [])


def test_a_held_post_appears_once_it_is_released_and_follows_a_correction(tmp_path):
    operator = Operator(tmp_path)
    operator.configure('telegram: {chat_id: "@forecasts", approval: true}')
    page, pictures = operator.site / "league/share.html", operator.site / "league/posts"
    for moment in (PREVIEWED, REVIEWED):  # the preview expires without approval
        operator.cycle(moment)
        assert "Round 5" not in page.read_text() and not list(pictures.glob("*"))

    with operator.store() as db:
        decide(db, open_posts(db, at(REVIEWED))[-1].id, "approve", at(REVIEWED))
    operator.cycle("2025-03-31T12:10")
    (picture,) = pictures.glob("*")
    assert "how it went" in page.read_text() and "⚽" not in page.read_text()
    (link,), drawn = set(re.findall(rf"{picture.name}\?v=\w+", page.read_text())), picture.read_bytes()

    operator.write_results([m._replace(score=Score(9, 0)) if m == MATCHES[12] else m for m in MATCHES])
    operator.cycle("2025-03-31T12:20")
    assert "9–0" in page.read_text() and link not in page.read_text() and picture.name in page.read_text()
    assert list(pictures.glob("*")) == [picture] and picture.read_bytes() != drawn
