"""The archive's files and the Atom feed. A report is read and drawn only when it, or a neighbour, is new."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property, lru_cache, partial
from operator import call
from typing import Any, NamedTuple
from uuid import NAMESPACE_URL, uuid5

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
from pitchcast.report.templating import environment
from pitchcast.report.text.wording import Wording, wording
from pitchcast.site.downloads import json_file
from pitchcast.site.folder import Page
from pitchcast.site.layout import FEW, Layout
from pitchcast.store.archive import all_rounds, load_weeks
from pitchcast.store.competition import StoredCompetition, load_competition
from pitchcast.store.database import Database
from pitchcast.store.stories import load_round_story, load_week_story

_NEVER = datetime.fromtimestamp(0, UTC)
_LATEST_ON_A_CROWDED_SHELF = 3
_FORMATS: tuple[addresses.ReportFormat, ...] = ("html", "md")

Report = Round | Week
_FEED_LENGTH = 30


class Shelf(NamedTuple):
    """One competition's rounds in one season, newest first."""

    key: str
    name: str
    season: str
    rounds: list[Round]
    in_all: int  # more than are listed, when the page has many shelves
    other_seasons: list[str]


class Archive:
    def __init__(
        self, db: Database, configured: Sequence[StoredCompetition], names: dict[str, str], layout: Layout
    ) -> None:
        """`names` are those of the configured competitions, by key."""
        self._known_names = names
        # A report's files share what is read for it. Keeping every report's would take gigabytes.
        self._recent: Callable[[Callable[[], Any]], Any] = lru_cache(2)(call)
        self._db, self._layout, self._settings, self._words = db, layout, layout.settings, layout.words
        self._configured = {competition.key: competition for competition in configured}
        self._rounds, self._weeks = all_rounds(db), load_weeks(db)[::-1]
        # By competition, those that are still configured first, and then by season, newest first.
        seasons: dict[str, dict[str, list[Round]]] = {key: {} for key in self._configured}
        for report in self._rounds:
            seasons.setdefault(report.competition, {}).setdefault(report.season, []).append(report)
        self._seasons = {key: of_key for key, of_key in seasons.items() if of_key}
        self._years: dict[int, list[Week]] = {}
        for week in self._weeks:
            self._years.setdefault(week.monday.year, []).append(week)

    @property
    def keys(self) -> list[str]:
        return list(self._seasons)

    def pages_of(self, key: str) -> Iterator[Page]:
        """Yields the reports and the lists of them in one competition's folder."""
        _, seasons = self._words.gettext, self._seasons.get(key, {})
        rounds = [report for of_season in seasons.values() for report in of_season]
        for place, report in enumerate(rounds):
            yield from self._round(report, _beside(rounds, place, _("Previous round"), _("Next round")))
        for season, rounds in seasons.items():
            shown = f"{list(seasons)} {_revision(rounds)}"
            yield self._index(addresses.season_archive(key, season), shown, {key: season}, None)

    def pages(self) -> Iterator[Page]:
        """Yields the weekly reports, the lists that span competitions, and the feed."""
        _ = self._words.gettext
        for place, week in enumerate(self._weeks):
            yield from self._week(week, _beside(self._weeks, place, _("Previous week"), _("Next week")))
        for year, weeks in self._years.items():
            yield self._index(addresses.year_archive(year), f"{list(self._years)} {len(weeks)}", {}, year)
        whole = f"{list(self._configured)} {_revision(self._rounds)} {_revision(self._weeks)}"
        latest = {key: next(iter(seasons)) for key, seasons in self._seasons.items()}
        yield self._index(addresses.ARCHIVE, whole, latest, next(iter(self._years), None))
        yield Page(addresses.FEED, whole, self._feed)

    def _round(self, report: Round, beside: dict[str, Report]) -> Iterator[Page]:
        key, words = report.competition, self._words
        story = partial(self._recent, lambda: load_round_story(self._db, report, self._settings))

        def compose() -> Document:
            return round_document(story(), words)._replace(providers=self._providers([key]))

        home = addresses.competition_page(key) if key in self._configured else None
        yield from self._report(report, beside, compose, [key], home)
        revision, forecast = str(report.revision), str(report.preview_forecast)
        yield Page(_address(report, "svg"), forecast, lambda: round_figure(story(), words).svg())
        yield Page(
            _address(report, "json"), revision, lambda: json_file(round_forecast(story()), story().sealed)
        )

    def _week(self, report: Week, beside: dict[str, Report]) -> Iterator[Page]:
        words, keys = self._words, [part.competition for part in report.parts]
        story = partial(self._recent, lambda: load_week_story(self._db, report, self._settings))

        def compose() -> Document:
            return week_document(story(), words)._replace(providers=self._providers(keys))

        def figure(key: str) -> str:
            part = next(part for part in story().parts if part.key == key)
            return (week_figure(part, self._words) or empty_chart(self._words)).svg()

        yield from self._report(report, beside, compose, list(self._configured), None)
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
        def draw(path: str, links: dict[str, str]) -> str:
            document: Document = self._recent(compose)._replace(neighbours=links, home=home)
            if path.endswith(".md"):
                return document.markdown(path, self._words)
            preview = next((addresses.preview_picture(key) for key in keys if key in self._configured), None)
            return self._layout.render("reports/report.html", path, preview, document=document)

        for suffix in _FORMATS:
            path = _address(report, suffix)
            links = {_address(other, suffix): label for label, other in beside.items()}
            yield Page(path, f"{report.revision} {links} {home}", partial(draw, path, links))

    def _index(self, path: str, shown: str, seasons: dict[str, str], year: int | None) -> Page:
        most = _LATEST_ON_A_CROWDED_SHELF if len(seasons) > FEW else None

        def draw() -> str:
            return self._layout.render(
                "reports/archive.html",
                path,
                shelves=[self._shelf(key, season, most) for key, season in seasons.items()],
                year=year,
                mondays=[week.monday for week in self._years[year]] if year else [],
                other_years=[other for other in self._years if other != year],
            )

        return Page(path, shown, draw)

    def _shelf(self, key: str, season: str, most: int | None) -> Shelf:
        every, others = self._seasons[key][season], [each for each in self._seasons[key] if each != season]
        return Shelf(key, self._names[key], season, every[:most], len(every), others)

    def _feed(self) -> str:
        site, words, rounds = self._settings.site, wording(self._settings), self._rounds[:_FEED_LENGTH]
        entries = [entry for each in rounds for entry in _round_entries(each, self._names, words)]
        entries += [_week_entry(report, words) for report in self._weeks[:_FEED_LENGTH]]
        entries.sort(key=lambda entry: entry.published, reverse=True)
        forecast_at = max((each.entry.made_at for each in self._configured.values()), default=_NEVER)
        template = environment(words).get_template("reports/feed.xml")
        return well_formed(
            template.render(
                site=site,
                id=uuid5(NAMESPACE_URL, site.base_url or site.title).urn,
                updated=max((entry.updated for entry in entries), default=forecast_at),
                entries=entries[:_FEED_LENGTH],
                addresses=addresses,
                link=lambda path: addresses.absolute(path, site.base_url) or path,
            )
        )

    def _providers(self, keys: Sequence[str]) -> list[str]:
        return [name for key in keys if key in self._configured for name in self._configured[key].providers]

    @cached_property
    def _names(self) -> dict[str, str]:
        stored = (load_competition(self._db, key) for key in self._seasons if key not in self._known_names)
        return self._known_names | {each.key: each.forecast.name for each in stored if each}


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
