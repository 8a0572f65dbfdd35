"""Fitting a post, written in Telegram's HTML, into Telegram's messages.

A line is a row. One that starts with `INDENT` belongs to the row above. `<hr>` marks where a caption
should end if the whole post does not fit under its picture.
"""

import html
import re
import textwrap
from collections.abc import Iterator

TEXT_LIMIT = 4096
CAPTION_LIMIT = 1024
INDENT = "\N{EM SPACE}"

_ENTITY_LIMIT = 95  # of 100; the rest is for tags that are opened again after a split
_BYTE_LIMIT = 32_768
_TAG = re.compile(r"<(/?)([a-z][a-z-]*)[^>]*>")
_LONGEST_PIECE = 500  # half a caption, since a character may count twice


def plain_text(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup))


def split_text(text: str) -> list[str]:
    """Plain text, as messages in Telegram's HTML. Its indentation and line breaks stay."""
    return list(_messages(html.escape(text.strip("\n"), quote=False), TEXT_LIMIT))


def split_post(post: str, *, captioned: bool = False, most: int | None = None) -> list[str]:
    """As few messages as will do, parted between paragraphs where possible and otherwise between rows.

    If that is more than `most`, paragraphs between `<hr>` and the last one are left out, from the end.
    """
    opening, mark, rest = post.partition("<hr>")
    *optional, last = _tidy(rest).split("\n\n")
    shorter = (
        opening + mark + "\n\n".join(["", *optional[:kept], last]) for kept in reversed(range(len(optional)))
    )
    for version in (post, *shorter) if most else ():
        if len(parts := _split(version, captioned)) <= (most or 0):
            return parts
    return _split(post, captioned)


def fits_a_caption(post: str) -> bool:
    return _fits(_tidy(post.replace("<hr>", "")), CAPTION_LIMIT)


def _split(post: str, captioned: bool) -> list[str]:
    whole = _tidy(post.replace("<hr>", ""))
    if not captioned or fits_a_caption(post):
        return list(_messages(whole, TEXT_LIMIT))
    opening, _, rest = post.partition("<hr>")
    if not fits_a_caption(opening):
        return list(_messages(whole, CAPTION_LIMIT))
    return [_tidy(opening), *_messages(_tidy(rest.replace("<hr>", "")), TEXT_LIMIT)]


def _tidy(post: str) -> str:
    """Templates may be indented, and may leave blank lines where a section is absent."""
    lines = (line.strip(" \t\r") for line in post.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


def _messages(post: str, first_limit: int) -> Iterator[str]:
    limit, current = first_limit, ""
    for piece in _pieces(post, first_limit):
        if current and not _fits(current + piece, limit):
            left_open = _left_open(current)
            yield current + "".join(f"</{tag[2]}>" for tag in reversed(left_open))
            limit, current, piece = TEXT_LIMIT, "".join(tag[0] for tag in left_open), piece.lstrip("\n")
        current += piece
    if current:
        yield current


def _pieces(post: str, limit: int) -> Iterator[str]:
    """Each with the line breaks before it."""
    for paragraph in re.split(r"(?=\n\n)", post):
        if _fits(paragraph, limit):
            yield paragraph
            continue
        for row in re.split(rf"(?<!\n)(?=\n(?!{INDENT}))", paragraph):
            if _fits(row, limit):
                yield row
            else:
                yield from _without_markup(row)


def _without_markup(row: str) -> Iterator[str]:
    """A row too long for any message loses its formatting, but none of its words."""
    return (f"\n{html.escape(words)}" for words in textwrap.wrap(plain_text(row), _LONGEST_PIECE))


def _left_open(markup: str) -> list[re.Match[str]]:
    tags: list[re.Match[str]] = []
    for tag in _TAG.finditer(markup):
        tags = tags[:-1] if tag[1] else [*tags, tag]
    return tags


def _fits(markup: str, limit: int) -> bool:
    entities = sum(not closing for closing, _ in _TAG.findall(markup))
    return (
        len(plain_text(markup).encode("utf-16-le")) // 2 <= limit
        and entities <= _ENTITY_LIMIT
        and len(markup.encode()) < _BYTE_LIMIT
    )
