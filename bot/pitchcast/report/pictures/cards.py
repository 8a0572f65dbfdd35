"""Draws a template in `charts/`, and the cards to forward: link previews, a title or a relegation."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.outlook import SeasonRow
from pitchcast.report.charts.labels import shorten, text_width
from pitchcast.report.charts.raster import rasterise
from pitchcast.report.colours import site_colours
from pitchcast.report.documents.sentences import all_alike_sentence, marked, season_title
from pitchcast.report.facts.lines import MatchLine
from pitchcast.report.facts.news import News
from pitchcast.report.facts.races import races
from pitchcast.report.tables.bracket import cup_stages
from pitchcast.report.templating import environment
from pitchcast.report.text.football import remarks
from pitchcast.report.text.language import N_
from pitchcast.report.text.wording import Wording, wording

_SMALLEST = 0.75  # of its size, that a long text shrinks to before it is cut
_MOST_BARS = 5
_FATES = {"champions": N_("Champions"), "promoted": N_("Promoted"), "relegated": N_("Relegated")}


def picture(template: str, settings: Settings, national: bool, **values: Any) -> bytes:
    drawing = environment(wording(settings, national)).get_template(f"charts/{template}.svg")
    return rasterise(
        drawing.render(site=settings.site, colours=site_colours(settings.site.colour), fit=_fit, **values)
    )


def _fit(text: str, room: float, size: float) -> tuple[str, float]:
    """Returns the text and its size, shrunk and then cut to stay within its room."""
    size = round(max(size * _SMALLEST, min(size, room / (text_width(text, 1) or 1) - 0.1)), 1)
    return shorten(text, room, size), size


class Bar(NamedTuple):
    name: str
    share: float | None
    label: str


class Card(NamedTuple):
    """A Card holds all that its picture shows, so two that are equal need to be drawn only once."""

    title: str
    subject: str
    foot: str
    bars: Sequence[Bar] = ()
    banner: Sequence[str] = ()  # clubs in large letters, in place of the bars
    width: int = 600  # the least for a large link preview, and a third of the work of the ideal 1200

    def draw(self, settings: Settings) -> bytes:
        return picture("preview", settings, False, card=self)


def competition_card(forecast: Forecast, words: Wording) -> Card:
    subject, bars = _main_race(forecast, words)
    day = words.long_date(forecast.as_of)
    return Card(season_title(forecast), marked(subject, forecast, words), day, bars[:_MOST_BARS], width=1200)


def club_card(club: str, forecast: Forecast, settled: Sequence[News], words: Wording) -> Card:
    """Shows a title, a promotion or a relegation that is `settled`, or else the club's chances."""
    own = [each._replace(clubs=(club,)) for each in settled if club in each.clubs]
    if card := settled_card(own, forecast, words):
        return card._replace(width=600)
    subject, chances = _in_the_table(club, forecast, words)
    for row in (row for row in forecast.cup if row.team == club and (forecast.ties or not subject)):
        subject = words.round_name(row.reached) + f" · {words.gettext('Out')}" * row.out
        chances = {words.round_name(name): p for name, p in row.reach.items() if p < 1}
        chances[words.pgettext("of a cup", "Winner")] = row.win
    bars = [Bar(name, round(p, 2), words.percent(p)) for name, p in chances.items() if p]
    return Card(club, marked(subject, forecast, words), season_title(forecast), bars[-_MOST_BARS:])


def _in_the_table(club: str, forecast: Forecast, words: Wording) -> tuple[str, dict[str, float]]:
    """Returns where a club stands, and its chances of the zones or else of its likeliest places."""
    row = next((row for row in forecast.table if row.team == club), None)
    if not row:
        return "", {}
    _, place = words.gettext, words.ordinal(forecast.places[club])
    standing = _("%(place)s · Played %(played)s · Points %(points)s", place=place, **dict(row))
    if not isinstance(row, SeasonRow):
        return standing, {}
    zones = {words.zone_name(zone): p for zone in forecast.followed if (p := row.chances[zone.key]) >= 0.01}
    likeliest = sorted(enumerate(row.rank_probabilities, 1), key=lambda place: -place[1])[:3]
    places = {words.ordinal(place): chance for place, chance in sorted(likeliest)}
    return standing if row.played else _("Before the season"), zones or places


def match_card(line: MatchLine, forecast: Forecast, words: Wording) -> Card:
    assert line.chances
    names = (line.home, words.gettext("Draw"), line.away)
    bars = map(Bar, names, (round(p, 2) for p in line.chances), words.percents(line.chances))
    subject = " · ".join([words.zoned_kickoff(line.when), *remarks(line, words)])
    return Card(f"{line.home} – {line.away}", subject, season_title(forecast), list(bars))


def settled_card(settled: Sequence[News], forecast: Forecast, words: Wording) -> Card | None:
    """Returns a card for the first title, promotion or relegation among the news, if there is one."""
    for news in (each for each in settled if each.kind in _FATES):
        return Card(words.gettext(_FATES[news.kind]), season_title(forecast), "", (), news.clubs, width=1200)
    return None


def _main_race(forecast: Forecast, words: Wording) -> tuple[str, list[Bar]]:
    """Returns the first race that is still open, or else how it all ended, or else the strongest clubs."""
    _ = words.gettext
    if sentence := all_alike_sentence(forecast, words):
        return sentence, []
    if race := next((race for race in races(forecast) if not race.settled), None):
        subject = _("%(race)s: the chances", race=words.race_name(race.zone))
        running = (club for club in race.contenders if 0 < club.chance < 1)
        return subject, [Bar(club.team, club.chance, words.percent(club.chance)) for club in running]
    if forecast.season and not forecast.cup:
        most = max(1, *(row.points for row in forecast.season))
        return _("Points"), [Bar(row.team, row.points / most, str(row.points)) for row in forecast.season]
    if stages := cup_stages(forecast, words)[:3]:
        return _("How far they got"), [Bar(club, None, each.name) for each in stages for club in each.clubs]
    wins = sorted(((team.against_typical.p_home, team.name) for team in forecast.teams), reverse=True)
    return _("Chance of beating a typical club"), [Bar(club, win, words.percent(win)) for win, club in wins]
