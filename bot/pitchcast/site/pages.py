"""Every file of the site, each with a fingerprint of the data that it shows."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import partial
from typing import Any

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import FORMAT_VERSION
from pitchcast.report import addresses
from pitchcast.report.facts.lines import MatchLine
from pitchcast.report.facts.news import RANKING
from pitchcast.site import downloads
from pitchcast.site.archive import Archive
from pitchcast.site.competition import TOOLS, CompetitionFiles
from pitchcast.site.folder import Page
from pitchcast.site.layout import FEW, Layout
from pitchcast.site.leftovers import with_leftovers
from pitchcast.site.ranking import club_index, ranking_csv, scales_of
from pitchcast.site.view import CompetitionView
from pitchcast.store.competition import StoredCompetition
from pitchcast.store.database import Database
from pitchcast.store.ratings import load_pools, load_ratings
from pitchcast.store.state import bot_to_follow

_SOONEST = 6  # the matches on a front page that has many competitions


class Site:
    """The pages follow from the store, the settings and the paths `published`, never from the clock."""

    def __init__(
        self,
        db: Database,
        stored: Sequence[StoredCompetition],
        settings: Settings,
        published: Collection[str] = (),
    ) -> None:
        self._settings = settings
        self._layout = Layout(settings, all(each.forecast.national for each in stored))
        self._published = defaultdict[str, set[str]](set)  # by the first folder of the path
        for path in published:
            self._published[path.partition("/")[0] if "/" in path else ""].add(path)
        self.views = [CompetitionView(each, settings, self._published[each.key]) for each in stored]
        names = {view.key: view.name for view in self.views}
        self._pools = load_pools(db, names)
        pooled = {tuple(pool.members): load_ratings(db, pool) for pool in self._pools}
        self._scales = scales_of(pooled, self.views)
        self._menu = str(names)
        bot = bot_to_follow(db, settings)
        self._render = partial(self._layout.render, competitions=self.views, bot=bot, **TOOLS)
        self._archive = Archive(db, stored, names, self._layout)

    def pages(self) -> Iterator[Page]:
        layout, published, archive = self._layout, self._published, self._archive
        shared = [*self._shared(), *layout.assets(), *archive.pages()]
        yield from with_leftovers(shared, published[""] | published["weeks"], layout)
        for view in self.views:
            files = CompetitionFiles(view, self._menu, self._render, layout.settings, self._scales)
            pages = [*files.every(), *archive.pages_of(view.key)]
            yield from with_leftovers(pages, published[view.key], layout, view)
        former = {*archive.keys, *published} - {"", "weeks", "assets", *(view.key for view in self.views)}
        for key in sorted(former):
            yield from with_leftovers([*archive.pages_of(key)], published[key], layout)

    def _shared(self) -> Iterator[Page]:
        """Yields the pages that belong to no one competition."""
        views, render = self.views, self._render
        shown = f"{self._menu}{[view.revision for view in views]}"
        preview = addresses.preview_picture(views[0].key) if views else None
        crowded = len(views) > FEW
        context: dict[str, Any] = {"crowded": crowded, "soonest": self._soonest() if crowded else []}
        context["in_the_news"] = self._in_the_news
        front = partial(render, "site/front.html", addresses.FRONT, preview, **context)
        yield Page(addresses.FRONT, shown, front)

        shown += str(self._scales)
        providers = [name for pool in self._pools for name in pool.providers]
        providers += [name for view in views for name in view.providers]
        context = {"clubs": club_index(views, self._scales), "scales": self._scales, "providers": providers}
        for path in (addresses.CLUBS, addresses.RANKING):
            yield Page(path, shown, partial(render, f"site/{path}", path, **context))
        yield Page(addresses.RANKING_CSV, shown, partial(ranking_csv, self._scales))

        # It is served in place of any address, so its links are absolute where they can be.
        link = partial(addresses.absolute, base_url=self._settings.site.base_url)
        missing = partial(render, "site/404.html", addresses.NOT_FOUND, link=lambda path: link(path) or path)
        yield Page(addresses.NOT_FOUND, self._menu, missing)
        yield Page(addresses.SCHEMA, str(FORMAT_VERSION), partial(downloads.schema, self._settings))

    def _in_the_news(self) -> list[CompetitionView]:
        """Returns the competitions with the largest news, of those that played in the latest week."""
        days = {view: view.forecast.last_result or date.min for view in self.views}
        fresh = (view for view, day in days.items() if (max(days.values()) - day).days < 7 and view.headlines)
        return sorted(fresh, key=lambda view: RANKING.index(view.headlines[0].kind))[:FEW]

    def _soonest(self) -> list[tuple[CompetitionView, MatchLine]]:
        """Returns the next matches of all the competitions, in the order in which they end."""
        now = max(view.stored.entry.made_at for view in self.views)
        coming = [
            (view, line)
            for view in self.views
            for group in view.matches.next_up
            for line in group.lines
            if (line.match.ends or now) > now and not view.matches.hitch(line)
        ]
        return sorted(coming, key=lambda each: each[1].match.ends or now)[:_SOONEST]
