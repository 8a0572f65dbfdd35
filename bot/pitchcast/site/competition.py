"""The files that follow one competition's latest Forecast, each with a fingerprint of what it shows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from pitchcast.config.settings import Settings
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
from pitchcast.report.tables.bracket import bracket
from pitchcast.report.tables.clubs import cup_table
from pitchcast.site import downloads, head_to_head, record
from pitchcast.site.folder import Page
from pitchcast.site.ranking import Scale, ranks_in
from pitchcast.site.view import CompetitionView
from pitchcast.site.what_if import WhatIfPage
from pitchcast.store.shared_posts import load_shared, shared_picture

TOOLS: dict[str, Any] = {
    "charts": {"checks": checks, "effects": effects, "ranking": ranking, "timelines": timelines},
    "bracket": bracket,
    "cup_table": cup_table,
    "gate": gate,
    "head_to_head": head_to_head,
    "track_records": record.track_records,
    "zone_of": ZONE_OF,
    "what_if": WhatIfPage,
    "usual_shares": base_rates([]),
    "weight_of_usual_shares": sum(USUAL_OUTCOMES),
}


class CompetitionFiles:
    def __init__(
        self,
        view: CompetitionView,
        menu: str,
        render: Callable[..., str],
        settings: Settings,
        scales: Sequence[Scale],
    ) -> None:
        self._view, self._render, self._settings = view, render, settings
        self._ranks = ranks_in(view, scales)
        stored, entry = view.stored, view.stored.entry
        self._forecast = str(entry.id)
        # What surrounds every page and seldom changes: navigation, club links, notices and credits.
        navigation = (menu, bool(view.forecast.season), view.forecast.kind, entry.season, view.zones)
        self._frame = _digest(navigation, *view.club_pages, view.out_of_date, entry.sealed, view.providers)
        self._history = _digest(entry.id, [moment.as_of for moment in stored.history])
        self._news = self._frame + view.revision

    def every(self) -> list[Page]:
        return [*self._pages(), *self._earlier_seasons(), *self._share(), *self._report(), *self._data()]

    def _pages(self) -> Iterator[Page]:
        view, key = self._view, self._view.key
        overview = "league" if view.forecast.table else view.forecast.kind
        yield self._page(overview, addresses.competition_page(key), self._news)
        yield self._page("matches", addresses.matches_page(key), self._news)
        yield self._page("ratings", addresses.ratings_page(key), self._frame + self._forecast)
        yield self._page("model", addresses.model_page(key), self._news)
        yield self._page("record", addresses.record_page(key), self._news)
        yield self._page("what-if", addresses.what_if_page(key), self._frame + self._forecast)
        for club, path in view.club_pages.items():
            rank = self._ranks.get(club)
            yield self._page("club", path, f"{self._news}{rank}", club=club, overall_rank=rank)
        for line in view.matches.by_key.values():
            if line.address and line.call:  # it shows nothing of the latest forecast, which leaves it alone
                yield self._page("match-played", line.address, f"{self._frame}{line}", line=line)
            elif line.address:
                yield self._page("match-ahead", line.address, self._news, line=line)

    def _earlier_seasons(self) -> Iterator[Page]:
        """Yields past seasons' match pages. They have no menu or notices, so that they are drawn once."""
        view = self._view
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
        posts = load_shared(db, key, self._settings)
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

        yield Page(path, f"{self._frame}{self._history}{len(stored.calls)}", draw)
        yield from (Page(each.address, self._history, each.chart.svg) for each in figures.races)
        yield from (
            Page(each.address, self._forecast, each.chart.svg) for each in figures.clubs + figures.checks
        )

    def _data(self) -> Iterator[Page]:
        view, key = self._view, self._view.key
        program = view.forecast.provenance.program or program_text(view.forecast.model)
        yield Page(addresses.stan_program(key), program, lambda: program)
        document = partial(downloads.json_file, view.forecast, view.stored.entry.sealed)
        yield Page(addresses.forecast_json(key), self._forecast, document)
        pictures = {addresses.picture_of(page): card for page, card in self._cards.items()}
        pictures[addresses.preview_picture(key)] = competition_card(view.forecast, view.words)
        for path, card in pictures.items():
            yield Page(path, repr(card), partial(card.draw, self._settings), can_wait=bool(self._cards))
        for name, write in downloads.scripts_of(view).items():
            week = view.stored.followed_until if name == "status" else ""
            yield Page(addresses.page_data(key, name), f"{self._forecast}{week}", partial(write, view))
        past = {"chances-over-time": self._history, "track-record": _digest(view.stored.calls)}
        for name in view.downloads:
            draw = partial(downloads.csv_file, view.stored, name)
            yield Page(addresses.csv_export(key, name), past.get(name, self._forecast), draw)

    @cached_property
    def _cards(self) -> dict[str, Card]:
        """Returns the link previews of clubs and coming matches by page, or none without `base_url`."""
        view, forecast = self._view, self._view.forecast
        if not self._settings.site.base_url:
            return {}
        fates, coming = settled(forecast), (line for group in view.matches.next_up for line in group.lines)
        clubs = {page: club_card(club, forecast, fates, view.words) for club, page in view.club_pages.items()}
        return clubs | {
            line.address: match_card(line, forecast, view.words) for line in coming if line.address
        }

    def _page(self, template: str, path: str, shown: str, **context: Any) -> Page:
        view = self._view
        preview = addresses.picture_of(path) if path in self._cards else addresses.preview_picture(view.key)
        draw = partial(self._render, f"site/{template}.html", path, preview, competition=view, **context)
        return Page(path, shown, draw)


def _digest(*shown: object) -> str:
    return fingerprint(repr(shown))
