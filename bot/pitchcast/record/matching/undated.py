"""Lays a Wikipedia article's grid of results, which has no dates, over the matches that other sources give.

A cell of the grid is read as a Match. A pairing's cells are in the order of its meetings, and a result comes
with the span in which it was played. A league that splits has a further grid for each part.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from itertools import combinations, product

from pitchcast.domain.competition import Competition
from pitchcast.domain.match import Match, Status, clubs_of, matches_of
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


def with_grids(
    competition: Competition, matches: list[Match], feeds: Sequence[Feed], notes: dict[Match, str]
) -> list[Match]:
    """Adds every grid to the matches, and notes the scores that they dispute."""
    own = {(m.pairing, m.score) for feed in feeds if feed.provider == "own" for m in feed.matches}
    for feed in (feed for feed in feeds if is_cell(feed.matches[0])):
        cells = list(filter(is_cell, feed.matches))
        pairs = _pairs(cells, matches, competition.rules.for_season(cells[0].season).repeats)
        changed = {m: _combined(cell, m, (m.pairing, m.score) in own) for cell, m in pairs.items()}
        for cell, match in pairs.items():
            if cell.decided and match.decided and cell.score != match.score:
                used = changed[match] != match
                verdict = "It was awarded, so that is used" if used else "The other source's score is used"
                advice = "If that is wrong, add it to `corrections`."
                notes[match] = f"{feed.origin} says {cell.score}. {verdict}. {advice}"
        merged = [*(changed.get(match, match) for match in matches), *_unpaired(cells, pairs)]
        merged.sort(key=lambda m: (m.season, not (m.day or m.decided), m.day or date.min))
        matches = with_meetings(merged)
    return matches


def _pairs(cells: Sequence[Match], matches: Sequence[Match], repeats: bool) -> dict[Match, Match]:
    """Finds the match of each cell that has one. `repeats` says that a host may receive a visitor again."""
    season, grid, listed = cells[0].season, defaultdict(list), defaultdict(list)
    for cell in cells:
        grid[cell.pairing].append(cell)
    for match in (match for match in matches if match.season == season and not match.playoff):
        listed[match.pairing].append(match)
    # Where clubs may meet again, a date that does not fit a cell is that of another match.
    play_offs_due = all(cell.decided for cell in cells) and len(listed) < len(grid)
    one_meeting = not (repeats or len(grid) < len(cells) or play_offs_due)
    return {
        cell: match
        for pairing, meetings in grid.items()
        for cell, match in _paired(meetings, listed[pairing])
        if _fit(cell, match) or one_meeting or _is_earlier(match, cell)
    }


def _unpaired(cells: Sequence[Match], pairs: Mapping[Match, Match]) -> list[Match]:
    """Makes matches of the cells that no other source has. The first grid's are from before any split."""
    first = cells[0].source_id.partition(".")[0]
    later = [
        m.starts for c, m in pairs.items() if m.starts and c.decided and not c.source_id.startswith(first)
    ]
    eve = min(later) - timedelta(days=1) if later else None
    return [_undated(c, eve if c.source_id.startswith(first) else None) for c in cells if c not in pairs]


def _paired(cells: Sequence[Match], matches: Sequence[Match]) -> list[tuple[Match, Match]]:
    """Finds the pairs that fit best while both lists keep their order."""
    size = min(len(cells), len(matches))
    ways = product(combinations(cells, size), combinations(matches, size))
    return max((list(zip(*way, strict=True)) for way in ways), key=lambda pairs: sum(_fit(*p) for p in pairs))


def _fit(cell: Match, match: Match) -> int:
    """Scores from 0 to 3 how well a cell agrees with a match, by its result and by its time."""
    if cell.decided and match.decided:
        # A score that the grid had long before the kick-off is that of an earlier meeting.
        is_later = cell.ends and match.starts and match.starts > cell.ends + _GRID_MAY_LAG
        return 2 + _is_in_span(cell, match) if cell.score == match.score and not is_later else 0
    return 2 * _is_in_span(cell, match) if cell.played_between else 1


def _is_in_span(cell: Match, match: Match) -> bool:
    if not (cell.played_between and match.starts):
        return True
    return cell.played_between[0] - _GRID_MAY_LAG <= match.starts <= cell.played_between[1] + _GRID_MAY_LEAD


def _is_earlier(match: Match, cell: Match) -> bool:
    """Tells whether a match is dated before the cell had its score, so it was put off or entered late."""
    return bool(match.starts and cell.ends and match.starts < cell.ends)


def _combined(cell: Match, match: Match, is_own: bool) -> Match:
    """Merges a cell into its match. Other sources come first, unless only the grid knows of an award."""
    if not cell.decided or match.status is Status.CANCELLED:
        return match
    if match.decided and (is_own or cell.status is not Status.AWARDED):
        return match
    result = match._replace(status=cell.status, score=cell.score)
    if match.decided or (match.day and match.awaited and _is_in_span(cell, match)):
        return result
    return _undated(result._replace(played_between=cell.played_between, odds=None))


def _undated(cell: Match, by: datetime | None = None) -> Match:
    """Gives a cell the last day of its span as its day. The span ends `by` then, at the latest."""
    if not cell.played_between:
        return cell._replace(day=None, kickoff=None)
    first, last = (min(moment, by or moment) for moment in cell.played_between)
    return cell._replace(day=last.date(), kickoff=None, played_between=(first, last))


def grid_spellings(feeds: Sequence[Feed], club_of: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yields each name in a grid together with another source's name for that club.

    A grid has every club of its season, so a name that it lacks is one of those that the other source lacks.
    """

    def named(matches: Iterable[Match]) -> list[Match]:
        return [m.renamed(club_of) for m in matches if not m.playoff]

    for grid in (feed for feed in feeds if is_cell(feed.matches[0])):
        for other in (feed for feed in feeds if feed.provider != grid.provider):
            ours = named(grid.matches)
            theirs = named(m for m in other.matches if m.season == grid.matches[0].season)
            found = namesakes(ours, theirs)
            left = clubs_of(ours) - clubs_of(theirs) - found.keys()
            strangers = clubs_of(theirs) - clubs_of(ours) - set(found.values())
            alike = [p for p in product(left, strangers) if resemble(*p) or len(left | strangers) == 2]
            counts = Counter(name for pair in alike for name in pair)
            yield from found.items()
            yield from sorted(pair for pair in alike if counts[pair[0]] == counts[pair[1]] == 1)


def namesakes(ones: Sequence[Match], others: Sequence[Match]) -> dict[str, str]:
    """Finds, for names that only the first list of a season's matches has, the club's name in the second.

    Such a name has mostly the same scores as its namesake against the clubs that both lists know.
    """

    def results(name: str, matches: Sequence[Match]) -> set[object]:
        return {(m.away, m.score) for m in matches_of(name, matches) if m.decided and m.away in shared}

    shared = clubs_of(ones) & clubs_of(others)
    theirs = {name: results(name, others) for name in sorted(clubs_of(others) - shared)}
    found: dict[str, str] = {}
    for name in sorted(clubs_of(ones) - shared) if theirs else ():
        ours = results(name, ones)
        alike = [each for each, its in theirs.items() if 4 * len(ours & its) > 3 * min(len(ours), len(its))]
        found |= {name: alike[0]} if len(alike) == 1 else {}
    return {name: other for name, other in found.items() if list(found.values()).count(other) == 1}
