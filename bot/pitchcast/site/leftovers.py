"""An address that was once published stays, and says what became of what it showed."""

from collections.abc import Callable, Iterator, Sequence, Set
from functools import cached_property, partial
from pathlib import PurePosixPath

from pitchcast.report import addresses
from pitchcast.report.charts.chart import empty_chart
from pitchcast.report.facts.lines import MatchLine
from pitchcast.site.folder import Page
from pitchcast.site.layout import Layout
from pitchcast.site.view import CompetitionView


class Leftovers:
    def __init__(self, layout: Layout, view: CompetitionView | None = None) -> None:
        """Of one competition's folder, or with no `view` of what belongs to none that is followed."""
        self._layout, self._view = layout, view

    def added_to(self, pages: Sequence[Page], published: Set[str]) -> Iterator[Page]:
        yield from pages
        for path in sorted(published - {page.path for page in pages}):
            if path.endswith(".html"):
                yield self._page(path)
            elif draw := self._file(PurePosixPath(path)):
                yield Page(path, "left over", draw)

    def _page(self, path: str) -> Page:
        view, folder = self._view, PurePosixPath(path).parent.name
        if target := self._renamed.get(path):
            return Page(path, target, partial(self._layout.render, "site/moved.html", path, target=target))
        line = self._matches.get(path) if folder == "matches" else None
        line = line or (self._dropped.get(path.rpartition("--")[0]) if folder == "matches" else None)
        club = self._former_clubs.get(path)
        draw = partial(
            self._layout.render, "site/gone.html", path, competition=view, folder=folder, line=line, club=club
        )
        return Page(
            path, f"gone {view and view.name} {club} {line and line.match.without_statistics()}", draw
        )

    def _file(self, path: PurePosixPath) -> Callable[[], str | bytes] | None:
        """Old figures must not pass for today's, so a table loses its rows and a chart its lines."""
        file, words = self._layout.settings.site.dir / path, self._layout.words
        if path.parent.name in ("rounds", "weeks") and file.exists():
            return file.read_bytes
        if self._view and path.suffix == ".csv" and file.exists():
            return lambda: file.read_bytes().partition(b"\n")[0] + b"\n"
        if self._view and path.suffix == ".svg":
            return empty_chart(words).svg
        return None

    @cached_property
    def _former_clubs(self) -> dict[str, str]:
        """Today's name, by the address of any that a club has had."""
        view = self._view
        names = view.stored.names.items() if view else ()
        return {addresses.club_page(view.key, old): name for old, name in names if view}

    @cached_property
    def _renamed(self) -> dict[str, str]:
        pages = self._view.club_pages if self._view else {}
        return {path: pages[name] for path, name in self._former_clubs.items() if name in pages}

    @cached_property
    def _matches(self) -> dict[str, MatchLine]:
        view = self._view
        record = view.stored.record.items() if view else ()
        return {addresses.match_page(view.key, key): MatchLine(match) for key, match in record if view}

    @cached_property
    def _dropped(self) -> dict[str, MatchLine]:
        """The matches that have left the record, by their address less the id that it ends in."""
        view = self._view
        matches = view.stored.dropped if view else ()
        return {
            addresses.match_page(view.key, match.key).rpartition("--")[0]: MatchLine(match)
            for match in matches
            if view
        }
