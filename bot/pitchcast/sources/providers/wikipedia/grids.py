"""A league's grid of results and its table, written with club codes, and the format that they suggest."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, permutations
from math import comb
from typing import Any

from pitchcast.domain.match import Match, Score, Status
from pitchcast.domain.source import Adjustment, TableLine
from pitchcast.sources.providers.wikipedia.markup import Block, Link, club_link, plain

AWARDED = re.compile(r"\b(?:awarded|awd|forfeit|walkover|technical (?:victory|defeat|win|loss))", re.I)
NO_MATCH = ("null", "—", "×", "x")
_SCORES = re.compile(
    r"(?:\d\d? ?[-‐‑–—−] ?\d\d?\b(?! ?(?:Jan|Feb|Ma|Apr|Ju|Aug|Sep|Oct|Nov|Dec))[ ,/]*){0,4}"
)
_TOTALS = ("win", "draw", "loss", "gf", "ga")

Clubs = dict[str, str]  # names by code
_SPLIT = re.compile(r"(?i)\b(?:champion\S+|relegation|europe|qualification) (?:round|group|play-?o\w+)\b")
_CONTINENTAL = re.compile(r"(?:Champions|Europa|Conference) League|Copa \w+")


def scores_in(text: str) -> list[Score]:
    """Reads the scores that plain text begins with. Old grids have both of a pairing's in one cell."""
    opening = _SCORES.match(text)
    pairs = re.findall(r"(\d+)\D+(\d+)", opening[0] if opening else "")
    return [Score(int(home), int(away)) for home, away in pairs]


def clubs_in(block: Block, name_of: Callable[[Link], str]) -> Clubs:
    """Finds a grid's or table's clubs. Names may be left from last season, so a listed order decides."""
    fields = block.fields
    listed = [value for name, value in fields.items() if re.fullmatch(r"team\d+", name)]
    listed += re.split(r"\s*[,;]\s*", fields.get("team_order", ""))
    codes = list(filter(None, listed)) or [name[5:] for name in fields if name.startswith("name_")]
    return {code: name for code in codes if (name := name_of(club_link(fields.get(f"name_{code}", code))))}


def has_cells(block: Block) -> bool:
    return block.kind == "results" or any(re.match(r"match\d?_.+_", name) for name in block.fields)


def legs_of(grid: Block) -> list[str]:
    """Lists how the names of the cells begin: `match_`, or `match1_` and `match2_` where a grid is double."""
    return sorted({found[0] for name in grid.fields if (found := re.match(r"match\d?_", name))}) or ["match_"]


def read_grids(grids: Iterable[tuple[Block, Clubs]], season: str) -> Iterator[Match]:
    """Yields every grid's matches. An empty cell is a fixture only where it cannot mean "no such match"."""
    meetings, sizes = Counter[tuple[str, str]](), Counter[frozenset[str]]()
    for number, (grid, clubs) in enumerate(grids):
        sizes[members := frozenset(clubs.values())] += 1
        for leg, prefix in enumerate(legs_of(grid)):
            cells = {pair: prefix + "_".join(pair) for pair in permutations(clubs, 2)}
            texts = {pair: plain(grid.fields.get(cell, "")) for pair, cell in cells.items()}
            marks_gaps = any(text.lower() in NO_MATCH for text in texts.values())
            lists_fixtures = grid.fields.get("update") != "complete" and (marks_gaps or number == leg == 0)
            for (home, away), cell in cells.items():
                fixture = lists_fixtures and texts[home, away].lower() not in NO_MATCH
                status = Status.AWARDED if _was_awarded(grid, cell) else Status.FINISHED
                found: list[Score | None] = [*scores_in(texts[home, away])]
                for place, score in enumerate(found or [None] * fixture):
                    meetings[pairing := (clubs[home], clubs[away])] += 1
                    yield Match(
                        *pairing,
                        season=season,
                        status=status if score else Status.SCHEDULED,
                        score=score,
                        meeting=meetings[pairing],
                        source_id=f"grid {len(members)}.{sizes[members]}.{leg}.{place}",
                    )


def _was_awarded(grid: Block, cell: str) -> bool:
    """Only the prose of a note tells. A note may name another cell, whose note it then shares."""
    note = grid.fields.get(f"{cell}_note", "")
    return bool(AWARDED.search(grid.fields.get(cell, "") + grid.fields.get(f"match_{note}_note", note)))


def read_tables(
    tables: Iterable[tuple[Block, Clubs]], season: str
) -> tuple[list[TableLine], list[Adjustment]]:
    """Gives each club's line for the whole season, and the points that the format does not explain.

    Where most clubs' points are adjusted, they were halved or carried over at a split. Points that were
    carried over mean that the table starts afresh, so it adds to the one before.
    """
    lines: dict[str, TableLine] = {}
    adjustments: dict[str, Adjustment] = {}
    for table, clubs in tables:
        adjusted = {
            code: _number(table, f"adjust_points_{code}") or _number(table, f"startpoints_{code}")
            for code in clubs
        }
        by_format = 2 * sum(map(bool, adjusted.values())) > len(clubs)
        afresh = by_format and sum(adjusted.values()) > 0
        for code, club in clubs.items():
            wins, draws, losses, scored, conceded = (_number(table, f"{total}_{code}") for total in _TOTALS)
            totals = [wins + draws + losses, wins, draws, scored, conceded]
            if afresh and club in lines:
                totals = [sum(pair) for pair in zip(totals, lines[club][2:7], strict=True)]
            if totals[0] > (lines[club].played if club in lines else 0):
                lines[club] = TableLine(season, club, *totals)
            if adjusted[code] and not by_format:
                adjustments[club] = Adjustment(season, club, adjusted[code])
    return list(lines.values()), list(adjustments.values())


def _number(table: Block, name: str) -> int:
    found = re.match(r"[-+]?\d{1,3}\b", re.sub("[–−]", "-", plain(table.fields.get(name, ""))))
    return int(found[0]) if found else 0


def proposed_rules(blocks: Sequence[Block]) -> dict[str, Any]:
    """Gives the size, meetings, zones and any split, as a config's `rules` has them. A cup gets none."""
    listed = [(block, clubs_in(block, lambda link: link.name)) for block in blocks if block.kind != "box"]
    tables = [(block, clubs) for block, clubs in listed if block.kind == "table" and len(clubs) > 1]
    if not (tables and any(has_cells(block) for block, _ in listed)):
        return {}
    table, clubs = tables[0]
    cells = sum(
        plain(grid.fields.get(leg + "_".join(pair), "")).lower() not in NO_MATCH
        for grid, codes in listed
        if has_cells(grid) and len(codes) == len(clubs)
        for leg in legs_of(grid)
        for pair in permutations(codes, 2)
    )
    rules: dict[str, Any] = {"clubs": len(clubs), "meetings": round(cells / comb(len(clubs), 2)) or 2}
    zones, parts = _zones(table, len(clubs), _zone_name), _zones(table, len(clubs), _part_name)
    if len(parts) > 1 and all(_part_name(_text_of(table, place)) for place in (1, len(clubs))):
        rules["stages"] = [{"split": parts, "meetings": 2}]
        zones, above = {}, 0
        for later, members in tables[1 : len(parts) + 1]:
            zones, above = _zones(later, len(members), _zone_name, above) | zones, above + len(members)
    elif cut := next((int(name[5:]) for name in table.fields if re.fullmatch(r"split\d+", name)), 0):
        rules["stages"] = [{"split": {"Top": f"1-{cut}", "Bottom": f"{cut + 1}-{len(clubs)}"}, "meetings": 1}]
    in_order = sorted(zones.items(), key=lambda zone: int(str(zone[1]).split("-")[0]))
    return rules | {"zones": {"Title": 1} | dict(in_order)}


def _zones(table: Block, size: int, name_of: Callable[[str], str], above: int = 0) -> dict[str, int | str]:
    """Finds each zone's first run of places. A later run is one that a cup's winner has earned."""
    zones: dict[str, int | str] = {}
    for name, run in groupby(range(size), lambda place: name_of(_text_of(table, place + 1))):
        first, *rest = (above + place + 1 for place in run)
        if name == "Play-off":
            name = "Relegation play-off" if 2 * first > above + size else "Play-offs"
        if name:
            zones.setdefault(name, f"{first}-{rest[-1]}" if rest else first)
    return zones


def _text_of(table: Block, place: int) -> str:
    return plain(table.fields.get(f"text_{table.fields.get(f'result{place}')}", ""))


def _part_name(text: str) -> str:
    return found[0].capitalize() if (found := _SPLIT.search(text)) else ""


def _zone_name(text: str) -> str:
    if found := _CONTINENTAL.search(text):
        return found[0]
    word = re.search("relegation|promotion", text, re.I)
    name = f"{word[0] if word else ''} {'play-off' if re.search('play-?off', text, re.I) else ''}"
    return name.strip().capitalize()
