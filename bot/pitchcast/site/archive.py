"""Lists the archive's files and the Atom feed. A report is drawn only when it, or a neighbour, is new."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property, lru_cache, partial
from operator import call
from typing import Any, NamedTuple
from uuid import NAMESPACE_URL, uuid5

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.rounds import Round, Week
from pitchcast.report import addresses
from pitchcast.report.charts.chart import empty_chart
from pitchcast.report.charts.raster import well_formed
from pitchcast.report.documents.archived import (
    round_document,
    round_figure,
    round_forecast,
    week_document,
    week_figure,
)
from pitchcast.report.documents.document import Document
from pitchcast.report.text.wording import Wording
from pitchcast.site.folder import Page
from pitchcast.site.layout import FEW, Layout
from pitchcast.site.view import CompetitionView
from pitchcast.store.archive import all_rounds, load_weeks
from pitchcast.store.competition import load_competition
from pitchcast.store.database import Database
from pitchcast.store.stories import load_round_story, load_week_story

_NEVER = datetime.fromtimestamp(0, UTC)
_LATEST_ON_A_CROWDED_SHELF = 3
_FEED_LENGTH = 30

Report = Round | Week


class Shelf(NamedTuple):
    """A shelf holds one competition's rounds of one season, newest first."""

    key: str
    name: str
    season: str
    rounds: list[Round]
    in_all: int  # more than are listed, when the page has many shelves
    other_seasons: list[str]


def json_file(forecast: Forecast, sealed: bool) -> str:
    """As on the pages, a forecast that the real clock did not seal is reconstructed, also in a rehearsal."""
    return forecast.model_copy(update={"reconstructed": not sealed}).model_dump_json()


class Archive:
    def __init__(self, db: Database, views: Sequence[CompetitionView], layout: Layout) -> None:
        # A report's files share what is read for it. Keeping every report's would take gigabytes.
        self._recent: Callable[[Callable[[], Any]], Any] = lru_cache(2)(call)
        self._db, self._layout, self._settings, self._words = db, layout, layout.settings, layout.words
        self._configured = {view.key: view for view in views}
        self._rounds, self._weeks = all_rounds(db), load_weeks(db)[::-1]
        # By competition, those that are still configured first, and then by season, newest first.
        seasons: dict[str, dict[str, list[Round]]] = {key: {} for key in self._configured}
        for report in self._rounds:
            seasons.setdefault(report.competition, {}).setdefault(report.season, []).append(report)
        self.seasons = {key: of_key for key, of_key in seasons.items() if of_key}

    def pages_of(self, key: str) -> Iterator[Page]:
        """Yields the reports and the lists of them in one competition's folder."""
        _, seasons = self._words.gettext, self.seasons.get(key, {})
        rounds = [report for of_season in seasons.values() for report in of_season]
        for place, report in enumerate(rounds):
            yield from self._round(report, _beside(rounds, place, _("Previous round"), _("Next round")))
        for season, rounds in seasons.items():
            shown = f"{list(seasons)} {_revision(rounds)}"
            yield self._index(addresses.season_archive(key, season), shown, {key: season}, [], None)

    def pages(self) -> Iterator[Page]:
        """Yields the weekly reports, the lists that span competitions, and the feed."""
        _ = self._words.gettext
        for place, week in enumerate(self._weeks):
            yield from self._week(week, _beside(self._weeks, place, _("Previous week"), _("Next week")))
        whole = f"{list(self._configured)} {_revision(self._rounds)} {_revision(self._weeks)}"
        years = sorted({week.monday.year for week in self._weeks}, reverse=True)
        for year in years:
            yield self._index(addresses.year_archive(year), f"{years} {len(self._weeks)}", {}, years, year)
        latest = {key: next(iter(seasons)) for key, seasons in self.seasons.items()}
        yield self._index(addresses.ARCHIVE, whole, latest, years, max(years, default=None))
        yield Page(addresses.FEED, whole, self._feed)

    def _round(self, report: Round, beside: dict[str, Report]) -> Iterator[Page]:
        key, words = report.competition, self._words
        story = partial(self._recent, lambda: load_round_story(self._db, report, self._settings))

        home = addresses.competition_page(key) if key in self._configured else None
        yield from self._report(report, beside, lambda: round_document(story(), words), [key], home)
        figure, document = _address(report, "svg"), _address(report, "json")
        yield Page(figure, str(report.preview_forecast), lambda: round_figure(story(), words).svg())
        yield Page(document, str(report.revision), lambda: json_file(round_forecast(story()), story().sealed))

    def _week(self, report: Week, beside: dict[str, Report]) -> Iterator[Page]:
        words, keys = self._words, [part.competition for part in report.parts]
        story = partial(self._recent, lambda: load_week_story(self._db, report, self._settings))

        def figure(key: str) -> str:
            part = next(part for part in story().parts if part.key == key)
            return (week_figure(part, words) or empty_chart(words)).svg()

        yield from self._report(report, beside, lambda: week_document(story(), words), keys, None)
        for key in keys:
            yield Page(addresses.week_figure(report.monday, key), str(report.revision), partial(figure, key))

    def _report(
        self,
        report: Report,
        beside: dict[str, Report],
        compose: Callable[[], Document],
        keys: Sequence[str],
        home: str | None,
    ) -> Iterator[Page]:
        """Yields a report on the competitions with these `keys`, as a page and as Markdown."""
        views = [self._configured[key] for key in keys if key in self._configured]

        def draw(path: str, links: dict[str, str]) -> str:
            providers = [name for view in views for name in view.providers]
            document: Document = self._recent(compose)._replace(
                neighbours=links, home=home, providers=providers
            )
            if path.endswith(".md"):
                return document.markdown(path, self._words)
            preview = addresses.preview_picture(views[0].key) if views else None
            return self._layout.render("reports/report.html", path, preview, document=document)

        for suffix in ("html", "md"):
            path = _address(report, suffix)
            links = {_address(other, suffix): label for label, other in beside.items()}
            yield Page(path, f"{report.revision} {links} {home}", partial(draw, path, links))

    def _index(
        self, path: str, shown: str, seasons: dict[str, str], years: list[int], year: int | None
    ) -> Page:
        """Returns a list of the rounds of a season for each competition, and of the weeks of one year."""
        most = _LATEST_ON_A_CROWDED_SHELF if len(seasons) > FEW else None
        return self._layout.page(
            "reports/archive.html",
            path,
            shown,
            shelves=[self._shelf(key, season, most) for key, season in seasons.items()],
            year=year,
            mondays=[week.monday for week in self._weeks if week.monday.year == year],
            other_years=[other for other in years if other != year],
        )

    def _shelf(self, key: str, season: str, most: int | None) -> Shelf:
        every, others = self.seasons[key][season], [each for each in self.seasons[key] if each != season]
        return Shelf(key, self._names[key], season, every[:most], len(every), others)

    def _feed(self) -> str:
        site, words, rounds = self._settings.site, self._words, self._rounds[:_FEED_LENGTH]
        entries = [entry for each in rounds for entry in _round_entries(each, self._names, words)]
        entries += [_week_entry(report, words) for report in self._weeks[:_FEED_LENGTH]]
        entries.sort(key=lambda entry: entry.published, reverse=True)
        forecast_at = max((view.stored.entry.made_at for view in self._configured.values()), default=_NEVER)
        feed = self._layout.render(
            "reports/feed.xml",
            addresses.FEED,
            id=uuid5(NAMESPACE_URL, site.base_url or site.title).urn,
            updated=max((entry.updated for entry in entries), default=forecast_at),
            entries=entries[:_FEED_LENGTH],
            link=self._layout.link_from_anywhere,
        )
        return well_formed(feed)

    @cached_property
    def _names(self) -> dict[str, str]:
        former = (load_competition(self._db, key) for key in self.seasons.keys() - self._configured.keys())
        return {each.key: each.forecast.name for each in (*self._configured.values(), *former) if each}


def _beside(newest_first: Sequence[Report], place: int, previous: str, following: str) -> dict[str, Report]:
    """Returns a report's neighbours, by the words that link to them."""
    beside = ((f"← {previous}", place + 1), (f"{following} →", place - 1))
    return {label: newest_first[other] for label, other in beside if 0 <= other < len(newest_first)}


def _address(report: Report, suffix: addresses.ReportFormat) -> str:
    if isinstance(report, Week):
        return addresses.week_report(report.monday, suffix)
    return addresses.round_report(report.competition, report.id, suffix)


def _revision(reports: Sequence[Report]) -> int:
    """Returns a number that grows whenever a report is added or changed."""
    return sum(report.revision for report in reports)


class FeedEntry(NamedTuple):
    kind: str
    path: str
    published: datetime
    title: str
    summary: str
    revised: datetime | None = None

    @property
    def updated(self) -> datetime:
        return self.revised or self.published

    @property
    def id(self) -> str:
        """The id does not depend on where the site is served, so a move makes no old entry new."""
        return uuid5(NAMESPACE_URL, f"{self.path} {self.kind} {self.published.isoformat()}").urn


def _round_entries(round_: Round, names: Mapping[str, str], words: Wording) -> Iterator[FeedEntry]:
    _ = words.gettext
    path = addresses.round_report(round_.competition, round_.id)
    subject = {"competition": names[round_.competition], "round": words.round_label(round_)}
    if round_.history:  # it is in the archive, but was never news
        return
    if round_.reviewed_at:
        results = (f"{m.home} {m.score.home}–{m.score.away} {m.away}" for m in round_.matches if m.score)
        title = _marked(_("%(competition)s, %(round)s: review") % subject, round_.corrected, words)
        yield FeedEntry("review", path, round_.reviewed_at, title, ", ".join(results), round_.revised_at)
    # A round that was over before the service saw it never had a preview.
    if round_.reviewed_at != round_.previewed_at:
        pairings = ", ".join(f"{match.home} – {match.away}" for match in round_.matches)
        title = _("%(competition)s, %(round)s: preview") % subject
        yield FeedEntry("preview", path, round_.previewed_at, title, pairings)


def _week_entry(week: Week, words: Wording) -> FeedEntry:
    _ = words.gettext
    title = _marked(f"{_('Weekly report')}, {words.long_date(week.monday)}", week.corrected, words)
    summary = _("Last week's results beside our forecasts, what moved, and the week ahead.")
    return FeedEntry(
        "week", addresses.week_report(week.monday), week.made_at, title, summary, week.revised_at
    )


def _marked(title: str, corrected: bool, words: Wording) -> str:
    return words.gettext("%(title)s (corrected)") % {"title": title} if corrected else title
