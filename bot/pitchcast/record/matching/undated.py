"""Laying a grid of results, which has no dates, over the matches that other sources give.

A pairing's cells are in the order of its meetings, and a result comes with the span in which it was played.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from itertools import combinations, product

from pitchcast.domain.match import Match, Status, clubs_of
from pitchcast.domain.seasons import with_meetings
from pitchcast.domain.source import Feed
from pitchcast.record.identity.likeness import resemble

_GRID_MAY_LAG = timedelta(days=7)
_GRID_MAY_LEAD = timedelta(hours=1)  # an editor may put in 0-0 before kick-off


def is_cell(match: Match) -> bool:
    return match.source_id.startswith("grid ")


def without_needless(feeds: Sequence[Feed]) -> list[Feed]:
    """Leaves out an article of an old season for which another source has as many results."""
    recent = sorted({m.season for feed in feeds for m in feed.matches if m.decided})[-2:]
    results = Counter(
        (feed.origin, m.season) for feed in feeds for m in feed.matches if m.decided and not m.playoff
    )
    others = [feed.origin for feed in feeds if not feed.articles]

    def is_needless(article: Feed, season: str) -> bool:
        return season < min(recent, default="") and any(
            results[each, season] >= results[article.origin, season] for each in others
        )

    return [feed for feed in feeds if not (feed.articles and is_needless(feed, feed.matches[0].season))]


def with_grid(
    matches: Sequence[Match], cells: Sequence[Match], own: Collection[object], repeats: bool
) -> tuple[list[Match], list[tuple[Match, Match]]]:
    """Adds one season's cells to the matches, and lists each cell whose score differs from its match's.

    `own` has the pairing and score of each of the operator's own results, which nothing overrules.
    `repeats` says that a host may receive a visitor more than once.
    """
    season, grid, listed = cells[0].season, defaultdict(list), defaultdict(list)
    for cell in cells:
        grid[cell.pairing].append(cell)
    for match in (match for match in matches if match.season == season and not match.playoff):
        listed[match.pairing].append(match)
    # Otherwise a date that does not fit a cell is that of another meeting, or of a play-off.
    play_offs_due = all(cell.decided for cell in cells) and len(listed) < len(grid)
    one_meeting = not (repeats or len(grid) < len(cells) or play_offs_due)
    pairs = {
        cell: match
        for pairing, meetings in grid.items()
        for cell, match in _paired(meetings, listed[pairing])
        if _fit(cell, match) or one_meeting or _is_earlier(match, cell)
    }
    changed = {m: _combined(cell, m, (m.pairing, m.score) in own) for cell, m in pairs.items()}
    # What is left of the first grid was played before the split, which the grids of fewer clubs follow.
    first = cells[0].source_id.partition(".")[0]
    later = [
        m.starts for c, m in pairs.items() if m.starts and c.decided and not c.source_id.startswith(first)
    ]
    eve = min(later) - timedelta(days=1) if later else None
    added = [_undated(c, eve if c.source_id.startswith(first) else None) for c in cells if c not in pairs]
    merged = [*(changed.get(match, match) for match in matches), *added]
    merged.sort(key=lambda m: (m.season, not (m.day or m.decided), m.day or date.min))
    disputes = [(c, m) for c, m in pairs.items() if c.decided and m.decided and c.score != m.score]
    return with_meetings(merged), disputes


def _paired(cells: Sequence[Match], matches: Sequence[Match]) -> list[tuple[Match, Match]]:
    """Finds the pairs that fit best while both lists keep their order."""
    size = min(len(cells), len(matches))
    ways = product(combinations(cells, size), combinations(matches, size))
    return max((list(zip(*way, strict=True)) for way in ways), key=lambda pairs: sum(_fit(*p) for p in pairs))


def _fit(cell: Match, match: Match) -> int:
    """Rates how well a cell fits a match, from 0 for not at all to 3 for the same score at the right time."""
    if cell.decided and match.decided:
        return 2 + _is_in_span(cell, match) if cell.score == match.score else 0
    return 2 * _is_in_span(cell, match) if cell.played_between else 1


def _is_in_span(cell: Match, match: Match) -> bool:
    if not (cell.played_between and match.starts):
        return True
    return cell.played_between[0] - _GRID_MAY_LAG <= match.starts <= cell.played_between[1] + _GRID_MAY_LEAD


def _is_earlier(match: Match, cell: Match) -> bool:
    """Tells whether a match is dated before the cell had its score, so it was put off or entered late."""
    return bool(match.starts and cell.ends and match.starts < cell.ends)


def _combined(cell: Match, match: Match, is_own: bool) -> Match:
    """Any other source's result comes first, though only the grid may know that a match was later awarded."""
    if not cell.decided or match.status is Status.CANCELLED:
        return match
    if match.decided and (is_own or cell.status is not Status.AWARDED):
        return match
    result = match._replace(status=cell.status, score=cell.score)
    if match.decided or (match.day and match.awaited and _is_in_span(cell, match)):
        return result
    return _undated(result._replace(played_between=cell.played_between, odds=None))


def _undated(cell: Match, by: datetime | None = None) -> Match:
    """Gives a cell the last day of its span, which ends no later than `by`."""
    if not cell.played_between:
        return cell._replace(day=None, kickoff=None)
    first, last = (min(moment, by or moment) for moment in cell.played_between)
    return cell._replace(day=last.date(), kickoff=None, played_between=(first, last))


def grid_spellings(feeds: Sequence[Feed], club_of: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yields each name in a grid together with another source's name for that club.

    A grid has every club of its season, so a name that it lacks is one of those that the other source lacks.
    """

    def named(matches: Iterable[Match]) -> list[Match]:
        return [m._replace(home=club_of[m.home], away=club_of[m.away]) for m in matches if not m.playoff]

    for grid in (feed for feed in feeds if is_cell(feed.matches[0])):
        for other in (feed for feed in feeds if feed.provider != grid.provider):
            ours = named(grid.matches)
            theirs = named(m for m in other.matches if m.season == grid.matches[0].season)
            found = namesakes(ours, theirs)
            left = clubs_of(ours) - clubs_of(theirs) - found.keys()
            strangers = clubs_of(theirs) - clubs_of(ours) - set(found.values())
            alike = [
                (a, b) for a, b in product(left, strangers) if resemble(a, b) or len(left | strangers) == 2
            ]
            counts = Counter(name for pair in alike for name in pair)
            yield from found.items()
            yield from sorted(pair for pair in alike if counts[pair[0]] == counts[pair[1]] == 1)


def namesakes(ones: Sequence[Match], others: Sequence[Match]) -> dict[str, str]:
    """Finds, for names that only the first list of a season's matches has, the club's name in the second.

    Such a name has mostly the same scores as its namesake against the clubs that both lists know.
    """

    def results(name: str, matches: Sequence[Match]) -> set[object]:
        own = (m if m.home == name else m.turned() for m in matches if name in m.pairing and m.decided)
        return {(m.away, m.score) for m in own if m.away in shared}

    shared = clubs_of(ones) & clubs_of(others)
    theirs = {name: results(name, others) for name in sorted(clubs_of(others) - shared)}
    found: dict[str, str] = {}
    for name in sorted(clubs_of(ones) - shared) if theirs else ():
        ours = results(name, ones)
        alike = [each for each, its in theirs.items() if 4 * len(ours & its) > 3 * min(len(ours), len(its))]
        found |= {name: alike[0]} if len(alike) == 1 else {}
    return {name: other for name, other in found.items() if list(found.values()).count(other) == 1}
