"""Finding a results table's columns by their headings, which are listed in words.yaml."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from pitchcast.domain.source import FileLayout
from pitchcast.sources.dates import ZONE
from pitchcast.sources.values import simplify, vocabulary

UNUSED = "none"  # declared in place of a heading

_ABOUT_THE_CLOCK = re.compile(rf"\(.*\)|\[.*\]|{ZONE}|^utc|(?:utc|gmt)$|\blocal\b", re.IGNORECASE)


@cache
def known_columns() -> dict[str, list[str]]:
    """Lists the simplified headings of each column, with the preferred one first."""
    columns: dict[str, list[str]] = {}
    for side in ("home", "away"):
        names = [simplify(name) for name in vocabulary("sides")[side] if len(name) > 1]
        for ending, measures in vocabulary("per_side").items():
            pairs = [(name, measure) for measure in map(simplify, measures) for name in names]
            columns[side + ending] = ["".join(order) for pair in pairs for order in (pair, pair[::-1])]
    for name, headings in vocabulary("headings").items():
        columns.setdefault(name, []).extend(map(simplify, headings))
    return columns


def numbered(header: Sequence[str]) -> list[str]:
    """Repeated headings are told apart by number, which makes `Team`, `Team` the host and the visitor."""
    simple = [simplify(heading) for heading in header]
    counts, seen = Counter(simple), Counter[str]()
    names = []
    for heading, name in zip(header, simple, strict=True):
        seen[name] += 1
        names.append(f"{heading.strip()} {seen[name]}" if name and counts[name] > 1 else heading.strip())
    return names


def places_in(header: Sequence[str]) -> dict[str, int]:
    """Maps each column's number, and its simplified heading, to its place."""
    headed = {simplify(heading): place for place, heading in enumerate(numbered(header))}
    return {str(place + 1): place for place in range(len(header))} | headed


def find_columns(
    header: Sequence[str], layout: FileLayout, wanted: Mapping[str, Sequence[str]] | None = None
) -> dict[str, int]:
    """Finds the place of each column that the header has. What the user declares comes first."""
    places, declared = places_in(header), layout.columns
    found = {name: places[simplify(given)] for name, given in declared.items() if simplify(given) in places}
    ignored = {places.get(simplify(heading)) for heading in layout.ignore}
    clocks = {simplify(_ABOUT_THE_CLOCK.sub("", h[:100].replace("_", " "))): n for n, h in enumerate(header)}
    firsts = {simplify(heading): place for place, heading in reversed(list(enumerate(header)))}
    unused = {name for name, heading in declared.items() if heading.casefold() == UNUSED}
    if "score" in found:
        unused |= {"home_goals", "away_goals"}
    for name, headings in (wanted or known_columns()).items():
        # A repeated club or score is no one column, and is left for the user to name.
        known = places if name.startswith(("home", "away", "score")) else places | firsts
        known = clocks | known if name in ("date", "time") else known
        free = (known[h] for h in headings if h in known and known[h] not in (*found.values(), *ignored))
        if name not in unused and (place := found.get(name, next(free, None))) is not None:
            found[name] = place
    for home, away in (("home_goals", "away_goals"), ("home_xg", "away_xg")):
        by_order = home in found and away in found and header[found[home]] == header[found[away]]
        if by_order and home not in declared and found.get("away", 0) < found.get("home", 0):
            found[home], found[away] = found[away], found[home]
    return found
