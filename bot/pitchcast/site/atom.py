"""The Atom feed: an entry for each preview, review and weekly report."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import NAMESPACE_URL, uuid5

from pitchcast.config.settings import Settings
from pitchcast.domain.rounds import Round, Week
from pitchcast.report import addresses
from pitchcast.report.charts.raster import well_formed
from pitchcast.report.templating import environment
from pitchcast.report.text.wording import Wording, wording

FEED_LENGTH = 30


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
        """The same wherever the site is served, so that a move does not make old entries new."""
        return uuid5(NAMESPACE_URL, f"{self.path} {self.kind} {self.published.isoformat()}").urn


def atom_feed(
    rounds: Sequence[Round],
    weeks: Sequence[Week],
    names: Mapping[str, str],
    forecast_at: datetime,
    settings: Settings,
) -> str:
    """`names` are the competitions', by key. A feed without entries is dated `forecast_at`."""
    words, site = wording(settings), settings.site
    entries = [
        entry for round_ in rounds for entry in _round_entries(round_, names[round_.competition], words)
    ]
    entries += [_week_entry(week, words) for week in weeks]
    entries.sort(key=lambda entry: entry.published, reverse=True)
    template = environment(words).get_template("reports/feed.xml")
    return well_formed(
        template.render(
            site=site,
            id=uuid5(NAMESPACE_URL, site.base_url or site.title).urn,
            updated=max((entry.updated for entry in entries), default=forecast_at),
            entries=entries[:FEED_LENGTH],
            addresses=addresses,
            link=lambda path: addresses.absolute(path, site.base_url) or path,
        )
    )


def _round_entries(round_: Round, name: str, words: Wording) -> Iterator[FeedEntry]:
    _ = words.gettext
    path = addresses.round_report(round_.competition, round_.id)
    subject = {"competition": name, "round": words.round_label(round_)}
    if round_.history:  # it is in the archive, but was never news
        return
    if round_.reviewed_at:
        results = (f"{m.home} {m.score.home}–{m.score.away} {m.away}" for m in round_.matches if m.score)
        title = _marked(_("%(competition)s, %(round)s: review") % subject, round_.corrected, words)
        yield FeedEntry("review", path, round_.reviewed_at, title, ", ".join(results), round_.revised_at)
    # A round that was over before the service saw it never had a preview.
    if round_.reviewed_at != round_.previewed_at:
        pairings = ", ".join(f"{match.home} – {match.away}" for match in round_.matches)
        yield FeedEntry(
            "preview", path, round_.previewed_at, _("%(competition)s, %(round)s: preview") % subject, pairings
        )


def _week_entry(week: Week, words: Wording) -> FeedEntry:
    _ = words.gettext
    title = _marked(f"{_('Weekly report')}, {words.long_date(week.monday)}", week.corrected, words)
    summary = _("Last week's results beside our forecasts, what moved, and the week ahead.")
    return FeedEntry(
        "week", addresses.week_report(week.monday), week.made_at, title, summary, week.revised_at
    )


def _marked(title: str, corrected: bool, words: Wording) -> str:
    return words.gettext("%(title)s (corrected)") % {"title": title} if corrected else title
