"""One season's articles as a Feed: the matches of their grids and dated boxes, and what their tables say."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from time import strptime
from typing import NamedTuple

from pitchcast.domain.match import Match, Score, Status, clubs_of
from pitchcast.domain.round_names import mentions_a_round, read_round
from pitchcast.domain.seasons import SUMMER, crosses_new_year, season_span, with_meetings
from pitchcast.domain.source import Feed
from pitchcast.sources import dates, scores, values
from pitchcast.sources.providers.wikipedia.grids import (
    AWARDED,
    clubs_in,
    has_cells,
    read_grids,
    read_tables,
    scores_in,
)
from pitchcast.sources.providers.wikipedia.markup import Block, Link, blocks, club_link, expanded, plain
from pitchcast.sources.scores import read_remark
from pitchcast.sources.stages import is_drawn, mark_playoffs, staged

NAME = "wikipedia"
# What a page's title or a heading may end in, as "2026 FIFA World Cup Group A" does.
_PART = re.compile(
    r"\b(?:group(?: [A-L]\b| stage)?|league phase|knockout(?: stage| phase)?|round of \d+|final|table)$", re.I
)
# A zone that follows a second time, as in "21:00 (22:00 UTC+3)", is not that of the first.
_TIME = re.compile(rf"(\d\d?:\d\d ?(?:[ap]\.?m\.?)?).*?(?:({dates.ZONE})|\d:\d|$)", re.I)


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
    return _PART.sub("", name).strip() or name, season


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
    boxes = [_read_box(block, season, name_of) for block in found if block.kind == "box"]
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
    feed = Feed(NAME, origin, tuple(matches), code, tuple(warnings))
    return replace(feed, standings=tuple(lines), adjustments=tuple(adjustments))


def _with_spans(cells: list[Match], play_offs: list[Match], written_by: datetime) -> list[Match]:
    """All that a grid tells of a result's date is that it fell in the season, and before any play-off."""
    if not cells[0].season:
        return cells
    opens, closes = season_span(cells[0].season)
    eves = (datetime.combine(m.day - timedelta(days=1), closes.time(), UTC) for m in play_offs if m.day)
    closes = min(closes, written_by, *eves)
    return [m._replace(played_between=(min(opens, closes), closes)) if m.decided else m for m in cells]


def _read_box(box: Block, season: str, name_of: Callable[[Link], str]) -> Match:
    """Reads the one match of a `{{Football box|date=...|score=...}}`."""

    def field(name: str) -> str:
        return plain(box.fields.get(name, ""))

    home, away = (club_link(box.fields.get(side, "")) for side in ("team1", "team2"))
    day, said = _day(field("date"), season), field("score")
    score, shootout = (next(iter(scores_in(text)), None) for text in (said, field("penaltyscore")))
    status = read_remark(re.sub(r"^\d+\W+\d+", "", said)).status
    if score and AWARDED.search(box.fields["score"]):
        result = scores.settle(Status.AWARDED, score)
    elif score and field("aet").lower() not in ("", "no", "n"):
        result = scores.settle(status, _after_90_minutes(box, score), score, shootout)
    else:
        result = scores.settle(status, score, None, shootout)
    return Match(
        name_of(home),
        name_of(away),
        day,
        dates.kickoff_at(day, _time(field("time"))),
        season,
        **result._asdict(),
        **staged(_round(box.headings)),
        home_country=home.country,
        away_country=away.country,
    )


def _round(headings: tuple[str, ...]) -> str:
    """Names a box's round by the innermost heading that names one. The first heading is the page's title."""
    titled = [found[0].capitalize() for title in headings[:1] if (found := _PART.search(title))]
    named = [
        heading.removesuffix(" proper")
        for heading in (*titled, *headings[1:])
        if mentions_a_round(heading) or read_round(heading).title or read_round(heading).group_phase
        if not re.search(r" vs?\.? ", heading)
    ]
    if named[1:] and read_round(named[-1]).matchday and read_round(named[-2]).group_phase:
        return ", ".join(named[-2:])
    return re.sub(r"(?<=^Group )[a-l]$", lambda letter: letter[0].upper(), named[-1]) if named else ""


def _day(text: str, season: str) -> date | None:
    """Reads a date. One without a year is in the season, and "7/8 March" is no date yet."""
    text = text.replace(",", "")
    for form in ("%Y %m %d", "%Y-%m-%d", "%d %B %Y", "%B %d %Y", "%d %b %Y"):
        with suppress(ValueError):
            return date(*strptime(text, form)[:3])
        with suppress(ValueError):
            day = date(*strptime(f"{text} 2000", form)[:3])  # a leap year
            return day.replace(year=int(season[:4]) + (crosses_new_year(season) and day.month < SUMMER))
    return None


def _time(text: str) -> time | None:
    with suppress(ValueError):
        if found := _TIME.match(text.replace("−", "-")):
            return dates.time_of_day(f"{found[1]} {found[2] or ''}")
    return None


def _after_90_minutes(box: Block, final: Score) -> Score | None:
    """Counts the scorers' minutes, if they account for every goal. A second leg need not have been level."""
    minutes = [
        [int(minute) for minute in re.findall(r"[|\s](\d{1,3})(?:\+\d+)?(?=[|}']|\s*\}\})", scorers)]
        for scorers in (re.sub(r"\[\[.*?\]\]", "", box.fields.get(side, "")) for side in ("goals1", "goals2"))
    ]
    if tuple(map(len, minutes)) != final:
        return None
    return Score(*(sum(minute <= 90 for minute in side) for side in minutes))
