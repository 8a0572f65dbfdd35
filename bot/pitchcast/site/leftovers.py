"""Keeps every address that was once published, with a file that says what became of what it showed."""

from collections.abc import Iterator, Sequence, Set
from functools import partial
from pathlib import Path

from pitchcast.domain.match import Match
from pitchcast.report import addresses
from pitchcast.report.charts.chart import empty_chart
from pitchcast.report.facts.lines import MatchLine
from pitchcast.site.folder import Page
from pitchcast.site.layout import Layout
from pitchcast.site.view import CompetitionView


def with_leftovers(
    pages: Sequence[Page], published: Set[str], layout: Layout, view: CompetitionView | None = None
) -> Iterator[Page]:
    """Yields a folder's pages, and then a stand-in for each other path that was once published there.

    `view` is the competition that the folder belongs to, if that is still followed.
    """
    yield from pages
    left = published - {page.path for page in pages}
    if gone := {path for path in left if path.endswith(".html")}:
        yield from _notices(sorted(gone), layout, view)
    for path in sorted(left - gone):
        file = layout.settings.site.dir / path
        # Old figures must not pass for today's, so a table loses its rows and a chart its lines.
        stays = Path(path).parent.name in ("rounds", "weeks") or (view and file.suffix == ".png")
        if stays and file.exists():
            yield Page(path, "left over", file.read_bytes)
        elif view and file.suffix == ".csv" and file.exists():
            yield Page(path, "left over", partial(_heading_of, file))
        elif view and file.suffix == ".svg":
            yield Page(path, "left over", empty_chart(layout.words).svg)


def _notices(paths: Sequence[str], layout: Layout, view: CompetitionView | None) -> Iterator[Page]:
    """Yields a page for each path that leads to its club's new name, or says what became of its subject."""
    key, names = (view.key, view.stored.names) if view else ("", {})
    clubs = {addresses.club_page(key, former): today for former, today in names.items()}
    matches = _matches_by_address(view) if view else {}
    for path in paths:
        club, folder = clubs.get(path), Path(path).parent.name
        if view and club and (target := view.club_pages.get(club)):
            yield layout.page("site/moved.html", path, target, target=target)
            continue
        match = matches.get(path, matches.get(path.rpartition("--")[0])) if folder == "matches" else None
        subject = {"competition": view, "folder": folder, "line": match and MatchLine(match), "club": club}
        shown = f"gone {view and view.name} {club} {match and match.without_statistics()}"
        yield layout.page("site/gone.html", path, shown, None, **subject)


def _matches_by_address(view: CompetitionView) -> dict[str, Match]:
    """A match that has left the record is listed under its address without the id at the end."""
    address = partial(addresses.match_page, view.key)
    dropped = {address(match.key).rpartition("--")[0]: match for match in view.stored.dropped}
    return dropped | {address(key): match for key, match in view.stored.record.items()}


def _heading_of(table: Path) -> bytes:
    return table.read_bytes().partition(b"\n")[0] + b"\n"
