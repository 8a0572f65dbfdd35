"""Lists the files that follow one competition's latest Forecast, each with a fingerprint of what it shows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from pitchcast.domain.moment import Call
from pitchcast.domain.post import with_links_spelt_out
from pitchcast.domain.rules import ZONE_OF
from pitchcast.domain.text import fingerprint
from pitchcast.forecasting.backtest.scoring import USUAL_OUTCOMES, base_rates
from pitchcast.models import gate
from pitchcast.models.programs import program_text
from pitchcast.report import addresses
from pitchcast.report.charts import checks, effects, ranking, timelines
from pitchcast.report.documents.current import current_document, current_figures
from pitchcast.report.facts.settled import settled
from pitchcast.report.pictures.cards import Card, club_card, competition_card, match_card
from pitchcast.report.tables import exports
from pitchcast.report.tables.bracket import bracket
from pitchcast.report.tables.clubs import cup_table
from pitchcast.site import record, scripts
from pitchcast.site.archive import json_file
from pitchcast.site.folder import Page
from pitchcast.site.layout import Layout
from pitchcast.site.ranking import Rank
from pitchcast.site.view import CompetitionView
from pitchcast.site.what_if import WhatIfPage
from pitchcast.store.shared_posts import load_shared, shared_picture

# What the pages' templates work with, besides the competition.
TOOLS: dict[str, Any] = {
    "charts": {"checks": checks, "effects": effects, "ranking": ranking, "timelines": timelines},
    "bracket": bracket,
    "cup_table": cup_table,
    "gate": gate,
    "fixture_notes": scripts.fixture_notes,
    "track_records": record.track_records,
    "zone_of": ZONE_OF,
    "what_if": WhatIfPage,
    "usual_shares": base_rates([]),
    "weight_of_usual_shares": sum(USUAL_OUTCOMES),
}


class CompetitionFiles:
    def __init__(self, view: CompetitionView, layout: Layout, menu: str, ranks: dict[str, Rank]) -> None:
        """`menu` is a fingerprint of the site's list of competitions, and `ranks` are by club id."""
        self._view, self._layout, self._ranks, entry = view, layout, ranks, view.stored.entry
        # What surrounds every page and seldom changes: navigation, club links, notices and credits.
        navigation = (menu, bool(view.forecast.season), view.forecast.kind, entry.season, view.zones)
        notices = (view.out_of_date, entry.sealed, view.providers)
        self._frame = fingerprint(repr((navigation, *view.club_pages, notices)))
        self._forecast, self._news = f"{self._frame}{entry.id}", self._frame + view.revision
        self._history = f"{self._forecast}{[moment.as_of for moment in view.stored.history]}"

    def every(self) -> list[Page]:
        return [*self._pages(), *self._matches(), *self._share(), *self._report(), *self._data()]

    def _pages(self) -> Iterator[Page]:
        view, key = self._view, self._view.key
        overview = "league" if view.forecast.table else view.forecast.kind
        yield self._page(overview, addresses.competition_page(key), self._news)
        yield self._page("matches", addresses.matches_page(key), self._news)
        yield self._page("ratings", addresses.ratings_page(key), self._forecast)
        yield self._page("model", addresses.model_page(key), self._news)
        yield self._page("record", addresses.record_page(key), self._news)
        yield self._page("what-if", addresses.what_if_page(key), self._forecast)
        for club, path in view.club_pages.items():
            rank = self._ranks.get(view.club_ids[club])
            yield self._page("club", path, f"{self._news}{rank}", club=club, overall_rank=rank)

    def _matches(self) -> Iterator[Page]:
        view = self._view
        for line in view.matches.by_key.values():
            if line.address and line.call:  # it shows nothing of the latest forecast, which leaves it alone
                yield self._page("match-played", line.address, f"{self._frame}{line}", line=line)
            elif line.address:
                yield self._page("match-ahead", line.address, self._news, line=line)
        # Past seasons' pages have no menu or notices, so that they are drawn once.
        for call in view.stored.calls:
            if call.season != view.forecast.season_name and call.key not in view.matches.by_key:
                path = addresses.match_page(view.key, call.key)
                yield Page(path, f"{view.name}{call}", partial(self._earlier_match, path, call))

    def _earlier_match(self, path: str, call: Call) -> str:
        line = self._view.matches.line_of(call)
        if (match := self._view.stored.record.get(call.key)) and match.score:
            line = replace(line, match=match)
        return str(self._page("match-played", path, "", line=line).draw())

    def _share(self) -> Iterator[Page]:
        """Yields the page of the latest posts, which readers pass on by hand, and their pictures."""
        db, key, cards = self._view.stored.db, self._view.key, []
        posts = load_shared(db, key, self._layout.settings)
        for post in posts:
            path, version = addresses.post_picture(key, fingerprint(post.key, 6)), fingerprint(post.html, 6)
            # A correction replaces the picture, and the query keeps a phone from sharing a cached one.
            picture = post.has_picture and f"{path}?v={version}"
            cards.append({"html": post.html, "text": with_links_spelt_out(post.html), "picture": picture})
            if picture:
                yield Page(path, version, partial(shared_picture, db, post.key))
        yield self._page("share", addresses.share_page(key), f"{self._news}{posts}", posts=cards)

    def _report(self) -> Iterator[Page]:
        view, stored = self._view, self._view.stored
        path = addresses.current_report(view.key)
        figures = current_figures(view.forecast, stored.history, view.focus, view.words)

        def draw() -> str:
            notices = {"sealed": stored.entry.sealed, "out_of_date": stored.out_of_date}
            document = current_document(view.matches, figures, view.downloads, **notices)
            document = document._replace(providers=stored.providers, focus=[view.focus])
            return document.markdown(path, view.words)

        yield Page(path, f"{self._history}{len(stored.calls)}", draw)
        yield from (Page(each.address, self._history, each.chart.svg) for each in figures.races)
        for each in figures.clubs + figures.checks:
            yield Page(each.address, self._forecast, each.chart.svg)

    def _data(self) -> Iterator[Page]:
        view, key, forecast, shown = self._view, self._view.key, self._view.forecast, self._forecast
        program = forecast.provenance.program or program_text(forecast.model)
        yield Page(addresses.stan_program(key), program, lambda: program)
        yield Page(
            addresses.forecast_json(key), shown, partial(json_file, forecast, view.stored.entry.sealed)
        )
        past = {"chances-over-time": self._history, "track-record": repr(view.stored.calls)}
        for name in view.downloads:
            yield Page(addresses.csv_export(key, name), past.get(name, shown), partial(self._csv_file, name))
        script, week = partial(addresses.page_data, key), view.stored.followed_until
        yield Page(script("status"), f"{shown}{week}", partial(scripts.status, view))
        yield Page(script("head-to-head"), shown, partial(scripts.head_to_head, view))
        if view.stored.playable:
            yield Page(script("what-if"), shown, partial(scripts.what_if, view))
        pictures = {addresses.picture_of(page): card for page, card in self._cards.items()}
        pictures[addresses.preview_picture(key)] = competition_card(forecast, view.words)
        for path, card in pictures.items():
            yield Page(
                path, repr(card), partial(card.draw, self._layout.settings), can_wait=bool(self._cards)
            )

    def _csv_file(self, name: str) -> bytes:
        stored = self._view.stored
        _, rows = exports.downloads(stored.forecast, stored.history, stored.calls)[name]
        return exports.rows_as_csv(rows).encode("utf-8-sig")  # without the mark, Excel garbles every accent

    @cached_property
    def _cards(self) -> dict[str, Card]:
        """Returns the link previews of clubs and coming matches by page, or none without `base_url`."""
        view, forecast = self._view, self._view.forecast
        if not self._layout.settings.site.base_url:
            return {}
        fates, coming = settled(forecast), (line for group in view.matches.next_up for line in group.lines)
        clubs = {page: club_card(club, forecast, fates, view.words) for club, page in view.club_pages.items()}
        return clubs | {
            line.address: match_card(line, forecast, view.words) for line in coming if line.address
        }

    def _page(self, template: str, path: str, shown: str, **context: Any) -> Page:
        view = self._view
        preview = addresses.picture_of(path) if path in self._cards else addresses.preview_picture(view.key)
        return self._layout.page(f"site/{template}.html", path, shown, preview, competition=view, **context)
