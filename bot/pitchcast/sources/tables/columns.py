"""Which column holds what: by the headings that words.yaml lists, or else by how the cells look."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations, islice, zip_longest
from operator import eq

from pitchcast.domain.source import FileLayout
from pitchcast.sources.dates import ZONE
from pitchcast.sources.values import simplify, vocabulary

UNUSED = "none"  # declared in place of a heading
LIKE_A_DATE = re.compile(r"\d[-/.]\d\d?[-/.]\d|\d(?:\w\w)?\W+[^\W\d]{3,}\W+\d|[^\W\d]{3}\W+\d\d?\W+\d{4}")

_ABOUT_THE_CLOCK = re.compile(rf"\(.*\)|\[.*\]|{ZONE}|^utc|(?:utc|gmt)$|\blocal\b", re.IGNORECASE)
_LOOKS = {
    "date": LIKE_A_DATE,
    "score": re.compile(r"^\d(?: ?[-–] ?\d\d?| ?: ?\d)(?: \D.*)?$"),
    "goals": re.compile(r"^1?\d$"),
    "name": re.compile(r"[^\W\d]"),
}
_EXPECTED_LOOKS = {"date": "date", "home": "name", "away": "name", "score": "score", "home_goals": "goals"}
_ROWS_LOOKED_AT, _COLUMNS_LOOKED_AT = 200, 30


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


def holds_a_figure(row: Sequence[str]) -> bool:
    return any(cell.strip()[:1].isdigit() for cell in row)


def columns_by_look(rows: Iterable[Sequence[str]], headed: Mapping[str, int]) -> dict[str, int]:
    """Suggests the places of the date, the clubs and the goals, for the user to confirm.

    The places that a header gives are kept, unless the cells there belie it.
    """
    sample = (row[:_COLUMNS_LOOKED_AT] for row in islice(filter(holds_a_figure, rows), _ROWS_LOOKED_AT))
    columns = [[cell.strip()[:100] for cell in cells] for cells in zip_longest(*sample, fillvalue="")]
    looks = {place: _usual_look(cells) for place, cells in enumerate(columns) if any(cells)}
    sound = all(looks.get(headed.get(name, -1), look) == look for name, look in _EXPECTED_LOOKS.items())
    kept = headed if sound else {}

    def free(look: str) -> list[int]:
        return [place for place in looks if looks[place] == look and place not in kept.values()]

    def likeness(pair: tuple[int, int]) -> tuple[int, int]:
        """The clubs' two columns have the same names, but never in one row."""
        hosts, visitors = (columns[place] for place in pair)
        shared = len({*hosts} & {*visitors}) - sum(map(eq, filter(None, hosts), filter(None, visitors)))
        return shared, min(len({*hosts}), len({*visitors}))

    names = sorted([*free("name"), *(kept[side] for side in ("home", "away") if kept.get(side) in looks)])
    if not (clubs := max(combinations(names, 2), key=likeness, default=None)):
        return {}
    order = -1 if clubs == (headed.get("away"), headed.get("home")) else 1
    places = {name: kept[name] for name in (*_EXPECTED_LOOKS, "away_goals") if name in kept}
    places = dict(zip(("date",), free("date"), strict=False)) | places
    places = dict(zip(("home", "away"), clubs[::order], strict=True)) | places
    if places.keys().isdisjoint(("score", "home_goals", "away_goals")):
        goals = [place for place in free("goals") if place > clubs[0]][:2]
        if free("score"):
            places["score"] = free("score")[0]
        elif len(goals) == 2:
            places["home_goals"], places["away_goals"] = goals[::order]
    return places if len(places) > 2 else {}


def _usual_look(cells: Iterable[str]) -> str:
    looks = (next((look for look, form in _LOOKS.items() if form.search(cell)), "") for cell in cells if cell)
    return Counter(looks).most_common(1)[0][0]
