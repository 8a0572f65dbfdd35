"""A competition's report as things stand, with every figure of its model."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.moment import Moment
from pitchcast.report import addresses
from pitchcast.report.charts import checks, effects, ranking, timelines
from pitchcast.report.charts.chart import Chart
from pitchcast.report.documents import blocks, sentences
from pitchcast.report.documents.document import Block, Document, Figure, Heading, Paragraph, Section
from pitchcast.report.facts.races import races, winner
from pitchcast.report.facts.season_matches import SeasonMatches
from pitchcast.report.tables.clubs import ratings_table
from pitchcast.report.text.wording import Wording, wording_in


class Figures(NamedTuple):
    races: list[Figure]
    clubs: list[Figure]
    checks: list[Figure]


def forecast_charts(forecast: Forecast) -> dict[str, Chart]:
    """Returns every chart that a Forecast has by itself, with the one that tells most first."""
    words = wording_in("en")
    charts = {
        "chances": ranking.race_bars(forecast, words),
        "strengths": ranking.strength_intervals(forecast, words),
        "attack_defence": effects.attack_defence(forecast, words),
        "effect_pairs": effects.effect_pairs(forecast, words),
        "against_typical": ranking.outcome_bars(forecast, words),
        "traces": checks.traces(forecast, words),
        **checks.predictive(forecast, words),
    }
    return {name: chart for name, chart in charts.items() if chart}


def current_figures(
    forecast: Forecast, history: Sequence[Moment], focus: str | None, words: Wording
) -> Figures:
    def figures(charts: dict[str, Chart | None]) -> list[Figure]:
        address = partial(addresses.figure, forecast.competition)
        return [Figure(chart, address(name.replace("_", "-"))) for name, chart in charts.items() if chart]

    zones = [race.zone for race in races(forecast)]
    opponent = None if forecast.kind == "cup" else focus or forecast.teams[0].name
    charts = {f"race-{n}": timelines.race(history, zone, words, focus) for n, zone in enumerate(zones, 1)}
    clubs = {
        "attack-defence": effects.attack_defence(forecast, words, focus),
        "effect-pairs": effects.effect_pairs(forecast, words, focus),
        "strengths": ranking.strength_intervals(forecast, words, focus),
        "win-draw-loss": ranking.outcome_bars(forecast, words, opponent, focus),
    }
    fit = {"traces": checks.traces(forecast, words), **checks.predictive(forecast, words)}
    return Figures(figures(charts), figures(clubs), figures(fit))


def current_document(
    season: SeasonMatches, figures: Figures, downloads: Mapping[str, str], *, sealed: bool, out_of_date: bool
) -> Document:
    """`downloads` are the titles of the CSV files, by name."""
    forecast, words = season.forecast, season.words
    key, _ = forecast.competition, words.gettext
    warning = [_("Out of date: this forecast may be missing recent results.")] if out_of_date else []
    summary = "" if season.played else _("No match has been played yet.")
    if latest := season.latest_result:
        summary = _("With results up to %(day)s.", day=words.long_date(latest))
    champion = sentences.winner_sentence(winner(forecast), forecast, words)
    coming: list[Block] = []
    for label, lines in season.next_up:
        coming += [Heading(label), *blocks.match_list(lines), *blocks.goal_forecasts(lines, words)]
    if not (coming or champion):
        coming = [Paragraph(_("No coming match has a date yet."))]
    outlook = [*blocks.outlook(forecast, words), *figures.races]
    strengths: list[Block] = [ratings_table(forecast, words), *figures.clubs]
    sections = [
        Section(_("Coming matches"), coming),
        Section(_("The cup") if forecast.cup and not forecast.table else _("Table"), outlook),
        Section(_("Strengths"), [*strengths, *blocks.disagreements(forecast, words)]),
        Section(_("Diagnostics"), [*blocks.workings(forecast, words), *figures.checks]),
    ]
    links = {addresses.competition_page(key): "HTML", addresses.forecast_json(key): "JSON"}
    links |= {addresses.csv_export(key, name): f"{title} (CSV)" for name, title in downloads.items()}
    return Document(
        kicker=sentences.season_title(forecast),
        title=_("Latest forecasts"),
        summary=f"{summary} {champion}".strip(),
        notices=warning + blocks.notices(forecast, sealed, words),
        sections=sections,
        links=links,
        national=forecast.national,
    )
