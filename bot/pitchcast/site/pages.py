"""Lists every file of the site, each with a fingerprint of the data that it shows."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import partial

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import FORMAT_VERSION, Forecast
from pitchcast.report import addresses
from pitchcast.report.facts.lines import MatchLine
from pitchcast.report.facts.news import RANKING
from pitchcast.site.archive import Archive
from pitchcast.site.competition import TOOLS, CompetitionFiles
from pitchcast.site.folder import Page
from pitchcast.site.layout import FEW, Layout
from pitchcast.site.leftovers import with_leftovers
from pitchcast.site.ranking import club_index, ranking_csv, ranks_of, scales_of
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
        self._published = defaultdict[str, set[str]](set)  # by the first folder of the path
        for path in published:
            self._published[path.partition("/")[0] if "/" in path else ""].add(path)
        self._views = views = [CompetitionView(each, settings, self._published[each.key]) for each in stored]
        national, bot = all(view.national for view in views), bot_to_follow(db, settings)
        self._layout = Layout(settings, national, competitions=views, bot=bot, **TOOLS)
        self._menu = str({view.key: view.name for view in views})
        self._pools = load_pools(db, [view.key for view in views])
        self._scales = scales_of({tuple(pool.members): load_ratings(db, pool) for pool in self._pools}, views)
        self._archive = Archive(db, views, self._layout)

    def pages(self) -> Iterator[Page]:
        layout, published, archive = self._layout, self._published, self._archive
        shared, ranks = [*self._shared(), *layout.assets(), *archive.pages()], ranks_of(self._scales)
        yield from with_leftovers(shared, published[""] | published["weeks"], layout)
        views = {view.key: view for view in self._views}
        for key in sorted({*views, *archive.seasons, *published} - {"", "weeks", "assets"}):
            view = views.get(key)  # a competition that is no longer followed keeps only its reports
            pages = CompetitionFiles(view, layout, self._menu, ranks).every() if view else []
            yield from with_leftovers([*pages, *archive.pages_of(key)], published[key], layout, view)

    def _shared(self) -> Iterator[Page]:
        """Yields the pages that belong to no one competition."""
        views, page = self._views, self._layout.page
        shown = f"{self._menu}{[view.revision for view in views]}"
        preview = addresses.preview_picture(views[0].key) if views else None
        crowded = len(views) > FEW
        front = {"crowded": crowded, "soonest": self._soonest() if crowded else []}
        yield page("site/front.html", addresses.FRONT, shown, preview, in_the_news=self._in_the_news, **front)

        shown += str(self._scales)
        providers = [name for pool in self._pools for name in pool.providers]
        providers += [name for view in views for name in view.providers]
        clubs = club_index(views, self._scales)
        for path in (addresses.CLUBS, addresses.RANKING):
            yield page(f"site/{path}", path, shown, clubs=clubs, scales=self._scales, providers=providers)
        yield Page(addresses.RANKING_CSV, shown, partial(ranking_csv, self._scales))
        # It is served in place of any address.
        yield page("site/404.html", addresses.NOT_FOUND, self._menu, link=self._layout.link_from_anywhere)
        yield Page(addresses.SCHEMA, str(FORMAT_VERSION), self._schema)

    def _schema(self) -> str:
        head = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
        if address := addresses.absolute(addresses.SCHEMA, self._layout.settings.site.base_url):
            head["$id"] = address
        return json.dumps(head | Forecast.model_json_schema(mode="serialization"), indent=2)

    def _in_the_news(self) -> list[CompetitionView]:
        """Returns the competitions with the largest news, of those that played in the latest week."""
        days = {view: view.forecast.last_result or date.min for view in self._views}
        fresh = (view for view, day in days.items() if (max(days.values()) - day).days < 7 and view.headlines)
        return sorted(fresh, key=lambda view: RANKING.index(view.headlines[0].kind))[:FEW]

    def _soonest(self) -> list[tuple[CompetitionView, MatchLine]]:
        """Returns the next matches of all the competitions, in the order in which they end."""
        now = max(view.stored.entry.made_at for view in self._views)
        coming = [
            (view, line)
            for view in self._views
            for group in view.matches.next_up
            for line in group.lines
            if (line.match.ends or now) > now and not view.matches.hitch(line)
        ]
        return sorted(coming, key=lambda each: each[1].match.ends or now)[:_SOONEST]
