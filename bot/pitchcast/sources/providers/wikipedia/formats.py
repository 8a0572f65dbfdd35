"""What an article suggests about a league's format, for `init` to write into a config."""

import re
from collections.abc import Sequence
from itertools import groupby, permutations
from math import comb
from typing import Any

from pitchcast.sources.providers.wikipedia.grids import NO_MATCH, clubs_in, has_cells, legs_of
from pitchcast.sources.providers.wikipedia.markup import Block, plain

_SPLIT = re.compile(r"\b(?:championship|champions'|relegation|europe|qualification) (?:round|group)\b", re.I)
_CONTINENTAL = re.compile(r"(?:Champions|Europa|Conference) League|Copa \w+")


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
    zones = _zones(table, len(clubs))
    if parts := {name: places for name, places in zones.items() if _SPLIT.fullmatch(name)}:
        rules["stages"] = [{"split": parts, "meetings": 2}]
        zones, above = {}, 0
        for later, members in tables[1 : len(parts) + 1]:
            zones, above = _zones(later, len(members), above) | zones, above + len(members)
    elif cut := next((int(name[5:]) for name in table.fields if re.fullmatch(r"split\d+", name)), 0):
        rules["stages"] = [{"split": {"Top": f"1-{cut}", "Bottom": f"{cut + 1}-{len(clubs)}"}, "meetings": 1}]
    in_order = sorted(zones.items(), key=lambda zone: int(str(zone[1]).split("-")[0]))
    return rules | {"zones": {"Title": 1} | dict(in_order)}


def _zones(table: Block, size: int, above: int = 0) -> dict[str, int | str]:
    """Finds each zone's first run of places. A later run is one that a cup's winner has earned."""
    texts = [plain(table.fields.get(f"text_{table.fields.get(f'result{n + 1}')}", "")) for n in range(size)]
    zones: dict[str, int | str] = {}
    for name, run in groupby(range(size), lambda place: _zone_name(texts[place])):
        first, *rest = (above + place + 1 for place in run)
        if name == "Play-off":
            name = "Relegation play-off" if 2 * first > above + size else "Play-offs"
        if name:
            zones.setdefault(name, f"{first}-{rest[-1]}" if rest else first)
    return zones


def _zone_name(text: str) -> str:
    if found := _CONTINENTAL.search(text) or _SPLIT.search(text):
        return found[0][0].upper() + found[0][1:]
    word = re.search("relegation|promotion", text, re.I)
    name = f"{word[0] if word else ''} {'play-off' if re.search('play-?off', text, re.I) else ''}"
    return name.strip().capitalize()
