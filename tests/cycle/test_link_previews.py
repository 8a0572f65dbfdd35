"""Pictures for link previews, and the front page's news, through whole cycles."""

import re

import pytest

from pitchcast.report.pictures.cards import Card
from tests.support.operator import MATCHES


@pytest.mark.slow
def test_no_post_waits_for_a_link_preview_and_only_those_that_change_are_drawn(operator, monkeypatch):
    drawn, draw = [], Card.draw

    def watched(card, settings):
        drawn.append((card.title, len(operator.posts())))
        return draw(card, settings)

    monkeypatch.setattr(Card, "draw", watched)
    operator.configure("site: {base_url: 'https://example.org'}", "rules: {zones: {Title: 1}}")
    assert operator.cycle("2025-03-28T12:00") == []

    folder = operator.site / "league"
    coming = [f"{match.home} – {match.away}" for match in MATCHES[12:15]]
    assert {title for title, _ in drawn} == {
        "League 2025",
        *coming,
        *(club for m in MATCHES for club in m.pairing),
    }
    assert {posts for _, posts in drawn} == {len(operator.posts())} != {0}
    pages = [
        *folder.glob("clubs/*.html"),
        *(path.with_suffix(".html") for path in folder.glob("matches/*.png")),
    ]
    shown = {re.search(r'og:image" content="https://example.org/(.*?)"', p.read_text())[1] for p in pages}
    assert len({(operator.site / path).read_bytes() for path in shown}) == len(pages) == 9

    drawn.clear()
    (operator.site / "index.html").unlink()  # which has the site looked through again
    assert operator.cycle("2025-03-28T13:00") == [] and drawn == []

    assert operator.cycle("2025-03-30T09:00") == []
    assert re.search(
        r'class="standfirst">[^<]*\b(top|leaders|beat|won|lost|drew|give)\b',
        (operator.site / "index.html").read_text(),
    )
