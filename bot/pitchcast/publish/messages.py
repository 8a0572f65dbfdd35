"""Splitting a post, written in the templates' subset of HTML, into a chat's messages.

A line is a row. One that starts with `INDENT` belongs to the row above. `<hr>` marks where a caption
should end if the whole post does not fit under its picture.
"""

import html
import re
import textwrap
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pitchcast.domain.post import TAG, Scores, plain_text

INDENT = "\N{EM SPACE}"

Fits = Callable[[str, bool], bool]  # whether one message holds a text, and with True, as a picture's caption

_LONGEST_PIECE = 500  # half of the shortest caption, since a character may count twice


class PostText(NamedTuple):
    """What a post says, before it is split for any chat."""

    full: str
    brief: str  # a shorter version, for when the full one overfills a caption
    scores: Scores = {}  # the results that it tells; a post that is out is edited when these change
    most: int | None = None  # messages that it should take

    def split(self, fits: Fits, *, captioned: bool = False) -> list[str]:
        """The brief version is used if it saves a second message, or if only one is allowed."""
        text = self.full
        if captioned and self.most in (None, 1) and not fits(whole(text), True):
            text = self.brief if self.most or fits(whole(self.brief), True) else text
        return split_post(text, fits, captioned=captioned, most=self.most)


def utf16_length(text: str) -> int:
    """Chats count an emoji as two characters."""
    return len(text.encode("utf-16-le")) // 2


def whole(post: str) -> str:
    """Returns the post as one text, without a template's indentation or the gaps that absent parts leave."""
    lines = (line.strip(" \t\r") for line in post.replace("<hr>", "").split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


def split_text(text: str, fits: Fits) -> list[str]:
    """Turns plain text into messages. Its indentation and line breaks stay."""
    return _messages(html.escape(text.strip("\n"), quote=False), fits)


def split_post(post: str, fits: Fits, *, captioned: bool = False, most: int | None = None) -> list[str]:
    """Returns as few messages as will do, parted between paragraphs where possible and else between rows.

    If that is more than `most`, paragraphs between `<hr>` and the last one are left out, from the end.
    """
    opening, mark, rest = post.partition("<hr>")
    *optional, last = whole(rest).split("\n\n")
    shorter = (
        opening + mark + "\n\n".join(["", *optional[:kept], last]) for kept in reversed(range(len(optional)))
    )
    for version in (post, *shorter) if most else ():
        if len(parts := _split(version, fits, captioned)) <= (most or 0):
            return parts
    return _split(post, fits, captioned)


def _split(post: str, fits: Fits, captioned: bool) -> list[str]:
    opening, _, rest = post.partition("<hr>")
    if captioned and not fits(whole(post), True) and fits(whole(opening), True):
        return [whole(opening), *_messages(whole(rest), fits)]
    return _messages(whole(post), fits, captioned)


def _messages(post: str, fits: Fits, captioned: bool = False) -> list[str]:
    messages, current = [], ""
    for piece in _pieces(post, fits, captioned):
        if current and not fits(_closed(current + piece), captioned):
            messages.append(_closed(current))
            captioned, piece = False, piece.lstrip("\n")
            current = "".join(tag[0] for tag in _left_open(current))
        current += piece
    return [message for message in (*messages, current) if plain_text(message).strip()]


def _pieces(post: str, fits: Fits, captioned: bool) -> Iterator[str]:
    """Yields paragraphs, or the rows of one that is too long, each with the line breaks before it."""
    for paragraph in re.split(r"(?=\n\n)", post):
        too_long = not fits(paragraph, captioned)
        for row in re.split(rf"(?<!\n)(?=\n(?!{INDENT}))", paragraph) if too_long else [paragraph]:
            if fits(row, captioned):
                yield row
            else:  # a row too long for any message loses its formatting, but none of its words
                yield from (f"\n{html.escape(w)}" for w in textwrap.wrap(plain_text(row), _LONGEST_PIECE))


def _closed(markup: str) -> str:
    return markup + "".join(f"</{tag[2]}>" for tag in reversed(_left_open(markup)))


def _left_open(markup: str) -> list[re.Match[str]]:
    tags: list[re.Match[str]] = []
    for tag in TAG.finditer(markup):
        tags = tags[:-1] if tag[1] else [*tags, tag]
    return tags
