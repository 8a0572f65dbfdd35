"""One season's articles as a Feed: the matches of their grids and boxes, and what their tables say."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.seasons import season_span, with_meetings
from pitchcast.domain.source import Feed
from pitchcast.sources import values
from pitchcast.sources.providers.wikipedia.boxes import PART, read_box
from pitchcast.sources.providers.wikipedia.grids import clubs_in, has_cells, read_grids, read_tables
from pitchcast.sources.providers.wikipedia.markup import Block, Link, blocks, expanded
from pitchcast.sources.stages import is_drawn, mark_playoffs

NAME = "wikipedia"


class WikiPage(NamedTuple):
    title: str
    text: str = ""
    edited_at: datetime | None = None
    revision: int = 0


class _Names:
    """Gives a club one name throughout an article, which may vary either its name or its link."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}

    def __call__(self, link: Link) -> str:
        name = self._known.get(link.article) or self._known.get(link.name) or values.club(link.name[:80])
        self._known |= dict.fromkeys(filter(None, (link.name, link.article)), name)
        return name


def split_title(title: str) -> tuple[str, str]:
    """Gives the competition and the season: FIFA World Cup and 2026, for "2026 FIFA World Cup Group A"."""
    name, season = values.split_title(title)
    return PART.sub("", name).strip() or name, season


def blocks_of(pages: Sequence[WikiPage], text_of: Callable[[str], str]) -> list[Block]:
    """Lists each block once, though one may be transcluded into several places."""
    found = (block for page in pages for block in blocks(f"={page.title}=\n{expanded(page.text, text_of)}"))
    unique: dict[str, Block] = {}
    for block in found:
        unique.setdefault(repr(block.fields), block)
    return list(unique.values())


def read_season(found: Sequence[Block], title: str, origin: str, written_by: datetime) -> Feed:
    """Reads the blocks of the season that `title` names, whose results were all in by `written_by`."""
    (code, season), name_of = split_title(title), _Names()
    listed = [(block, clubs_in(block, name_of)) for block in found if block.kind != "box"]
    boxes = [read_box(block, season, name_of) for block in found if block.kind == "box"]
    drawn = {(box.pairing, box.day or box.round): box for box in boxes if is_drawn(box)}
    boxes = with_meetings(sorted(drawn.values(), key=lambda match: (not match.day, match.day)))
    grids = [(block, clubs) for block, clubs in listed if has_cells(block)]
    league = set(grids[0][1].values()) if grids else set()
    cells = list(read_grids((grid for grid in grids if league.issuperset(grid[1].values())), season))
    warnings = []
    if 2 * len(boxes) >= len(cells):  # then a grid only repeats the boxes
        matches = mark_playoffs(boxes)
    else:
        play_offs = [box._replace(playoff=True) for box in boxes if league.intersection(box.pairing)]
        matches = [*_with_spans(cells, play_offs, written_by), *play_offs]
        warnings = [
            f"{origin}: the grid under {block.headings[-1]!r} has other clubs, and is left out."
            for block, clubs in grids
            if not league.issuperset(clubs.values())
        ]
    playing = clubs_of(match for match in matches if not match.playoff)
    tables = [
        (block, clubs)
        for block, clubs in listed
        if block.kind == "table" and 2 * len(playing.intersection(clubs.values())) > len(clubs)
    ]
    lines, adjustments = read_tables(tables, season)
    return Feed(
        NAME,
        origin,
        tuple(matches),
        code,
        tuple(warnings),
        standings=tuple(lines),
        adjustments=tuple(adjustments),
    )


def _with_spans(cells: list[Match], play_offs: list[Match], written_by: datetime) -> list[Match]:
    """All that a grid tells of a result's date is that it fell in the season, and before any play-off."""
    if not cells[0].season:
        return cells
    opens, closes = season_span(cells[0].season)
    eves = (datetime.combine(m.day - timedelta(days=1), closes.time(), UTC) for m in play_offs if m.day)
    closes = min(closes, written_by, *eves)
    return [m._replace(played_between=(min(opens, closes), closes)) if m.decided else m for m in cells]
