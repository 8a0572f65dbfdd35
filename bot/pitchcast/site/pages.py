"""Every file of the site, each with a fingerprint of the data that it shows."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import FORMAT_VERSION
from pitchcast.report import addresses
from pitchcast.site import downloads
from pitchcast.site.archive import Archive
from pitchcast.site.briefs import FEW, SOONEST, Brief, brief_of
from pitchcast.site.competition import TOOLS, CompetitionFiles
from pitchcast.site.finder import club_index
from pitchcast.site.layout import Layout
from pitchcast.site.leftovers import Leftovers
from pitchcast.site.page import Page, Subfolder
from pitchcast.site.ranking import ranking_csv, ranks_in, scales_of
from pitchcast.site.share import share_pages
from pitchcast.site.view import CompetitionView
from pitchcast.store.competition import StoredCompetition
from pitchcast.store.database import Database
from pitchcast.store.ratings import load_pools, load_ratings
from pitchcast.store.shared_posts import load_shared
from pitchcast.store.state import bot_to_follow


class Site:
    """The pages follow from the store, the settings and the paths `published`, never from the clock."""

    def __init__(
        self,
        db: Database,
        stored: Sequence[StoredCompetition],
        settings: Settings,
        published: Collection[str] = (),
        notes: dict[str, Any] | None = None,
    ) -> None:
        """`notes` are the last drawing's, made with the same settings. They are brought up to date."""
        self._db, self._stored, self._settings = db, {each.key: each for each in stored}, settings
        self._layout, self._published = Layout(settings), defaultdict[str, set[str]](set)
        for path in published:
            self._published[path.partition("/")[0] if "/" in path else ""].add(path)
        # A view holds ten megabytes, so few are kept. What it loads goes with it, as `replace` makes a copy.
        self._view = lru_cache(FEW)(
            lambda key: CompetitionView(replace(self._stored[key]), settings, self._published[key])
        )
        self._crowded = len(stored) > FEW
        notes = {} if notes is None else notes
        self.briefs = [self._brief(each, notes.get("briefs", {}).get(each.key)) for each in stored]
        notes["briefs"] = {brief.key: brief._asdict() for brief in self.briefs}
        self._pools = load_pools(db, self._stored)
        pooled = {tuple(pool.members): load_ratings(db, pool) for pool in self._pools}
        self._scales = scales_of(pooled, self.briefs)
        self._ranks = {brief.key: ranks_in(brief, self._scales) for brief in self.briefs}
        names = {brief.key: brief.name for brief in self.briefs}
        self._menu = str(names)
        self._posts = {key: load_shared(db, key, settings) for key in self._stored}
        self._render: Callable[..., str] = partial(
            self._layout.render,
            competitions=self.briefs,
            bot=bot_to_follow(db, settings),
            **TOOLS,
        )
        self._archive = Archive(db, stored, names, self._layout)

    def pages(self) -> Iterator[Page | Subfolder]:
        shared = [*self._shared(), *self._layout.assets(), *self._archive.pages()]
        published = self._published[""] | self._published["weeks"]
        yield from Leftovers(self._layout).added_to(shared, published)
        keys = (*self._stored, *self._archive.keys, *sorted(self._published.keys() - {"", "weeks", "assets"}))
        for key in dict.fromkeys(keys):
            yield Subfolder(key, self._fingerprint(key), partial(self._of_competition, key))

    def _fingerprint(self, key: str) -> str:
        if not (stored := self._stored.get(key)):
            return ""
        return f"{self._menu}{stored.revision}{stored.followed_until}{self._ranks[key]}{self._posts[key]}"

    def _brief(self, stored: StoredCompetition, kept: dict[str, Any] | None) -> Brief:
        revision = f"{stored.revision} {self._crowded}"
        if kept and kept["revision"] == revision and kept.keys() == set(Brief._fields):
            return Brief(**kept)
        return brief_of(
            self._view(stored.key), revision, self._crowded, partial(self._layout.render, **TOOLS)
        )

    def _shared(self) -> Iterator[Page]:
        briefs, render, menu = self.briefs, self._render, self._menu
        now = max((each.entry.made_at.isoformat() for each in self._stored.values()), default="")
        cards = sorted(
            (card for brief in briefs for card in brief.cards if card[0] > now), key=lambda c: c[0]
        )
        preview = addresses.preview_picture(briefs[0].key) if briefs else None
        soonest = [markup for _, markup in cards[:SOONEST]]
        front = partial(
            render, "site/front.html", addresses.FRONT, preview, crowded=self._crowded, soonest=soonest
        )
        yield Page(addresses.FRONT, f"{menu}{[brief.revision for brief in briefs]}", front)
        yield from self._every_club()
        # It is served in place of any address, so its links are absolute where they can be.
        link = partial(addresses.absolute, base_url=self._settings.site.base_url)
        missing = partial(render, "site/404.html", addresses.NOT_FOUND, link=lambda path: link(path) or path)
        yield Page(addresses.NOT_FOUND, menu, missing)
        yield Page(addresses.SCHEMA, str(FORMAT_VERSION), partial(downloads.schema, self._settings))

    def _every_club(self) -> Iterator[Page]:
        """The club finder and the ranking."""
        scales, clubs = self._scales, club_index(self.briefs, self._scales)
        ranks = {row["id"]: row["rank"] for scale in scales for row in scale.clubs}
        providers = [provider for each in (*self._pools, *self.briefs) for provider in each.providers]
        shown = f"{self._menu}{scales}{[brief.revision for brief in self.briefs]}"
        for path in (addresses.CLUBS, addresses.RANKING):
            context = {"clubs": clubs, "scales": scales, "ranks": ranks, "providers": providers}
            yield Page(path, shown, partial(self._render, f"site/{path}", path, **context))
        yield Page(addresses.RANKING_CSV, shown, partial(ranking_csv, scales))

    def _of_competition(self, key: str) -> Iterator[Page]:
        view = self._view(key) if key in self._stored else None
        files = view and CompetitionFiles(view, self._menu, self._render, self._settings, self._ranks[key])
        pages = [*(files.every() if files else ()), *self._archive.pages_of(key)]
        pages += share_pages(view, self._posts[key], self._fingerprint(key), self._render) if view else ()
        return Leftovers(self._layout, view).added_to(pages, self._published[key])
