import html

from hypothesis import given
from hypothesis import strategies as st

from pitchcast.publish.messages import INDENT, plain_text, split_post, split_text
from pitchcast.publish.telegram import Telegram
from tests.support.channel import PICTURE


def test_a_table_with_linked_and_bold_cells_is_split_between_rows(station):
    rows = [
        f'<a href="https://example.org/{place}">Club {place}</a> ' + " ".join(f"<b>{n}</b>" for n in range(8))
        for place in range(24)
    ]
    parts = split_post("\n".join(rows), Telegram.fits)
    station.queue(*parts)

    assert station.deliver() == len(parts) == 3
    assert "\n".join(parts).split("\n") == rows


def test_a_tag_that_spans_rows_is_closed_and_opened_again(station):
    parts = split_post(
        "<pre>" + "\n".join(f"row {number:0>60}" for number in range(100)) + "</pre>", Telegram.fits
    )
    station.queue(*parts)

    assert station.deliver() == 2
    assert all(part.startswith("<pre>row") and part.endswith("</pre>") for part in parts)


def test_a_caption_holds_the_whole_post_or_only_its_opening(station):
    def post(matches):
        return "<b>Round 1</b>\n<hr>\n" + f"Home ⚽🔥 – Away\n{INDENT}40% · 30% · 30%\n" * matches

    assert len(split_post(post(10), Telegram.fits, captioned=True)) == 1
    opening, *rest = split_post(post(200), Telegram.fits, captioned=True)
    station.queue(opening, *rest, picture=PICTURE)

    assert station.deliver() == 3
    assert opening == "<b>Round 1</b>"
    assert all(part.startswith("Home") and part.endswith("30%") for part in rest)


@given(st.lists(st.tuples(st.text("a<&🔥 ", max_size=12), st.integers(0, 900)), max_size=8))
def test_any_text_fits_and_loses_nothing(rows):
    text = "\n".join(piece * times for piece, times in rows)

    for parts, first in (
        (split_text(text, Telegram.fits), 4096),
        (split_post(html.escape(text), Telegram.fits, captioned=True), 1024),
    ):
        shown = [plain_text(part) for part in parts]
        sizes = [len(part.encode("utf-16-le")) // 2 for part in shown]
        assert all(part.strip() for part in shown)
        assert max(sizes, default=0) <= 4096 and max(sizes[:1], default=0) <= first
        assert "".join("".join(shown).split()) == "".join(text.split())
