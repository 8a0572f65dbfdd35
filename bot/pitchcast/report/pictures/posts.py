"""Which picture each of the channel's posts gets. Each is drawn to be read at a phone's width."""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from markupsafe import Markup

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.moment import Moment
from pitchcast.domain.outlook import CUP_WIN, QUALIFIES
from pitchcast.domain.rules import Zone
from pitchcast.report.charts import timelines
from pitchcast.report.charts.labels import short_names
from pitchcast.report.documents.sentences import marked, season_title
from pitchcast.report.facts.clubs import focus_club
from pitchcast.report.facts.lines import by_interest
from pitchcast.report.facts.races import is_over, races, tells_clubs_apart
from pitchcast.report.facts.seasons import SeasonStory, predicted_table
from pitchcast.report.facts.stories import RoundStory
from pitchcast.report.pictures.cards import picture, settled_card
from pitchcast.report.tables.bracket import BracketColumn, bracket
from pitchcast.report.tables.clubs import cup_table, league_table
from pitchcast.report.tables.table import Cell, Column, Row, Table
from pitchcast.report.text.wording import wording

# More of any of these, and a phone shrinks the picture past reading.
_MOST_MATCHES = 12
_MOST_IN_A_GRID = 20
_MOST_TIES = 8
_MOST_FAVOURITES = 10
_EVERY = 10  # rounds, for the grid and for the race over time
_MOST_ROWS = 26  # a longer table is set in two halves
_MOST_ZONES = 3


class Sheet(NamedTuple):
    """A Sheet is the frame that every picture of a competition shares."""

    forecast: Forecast
    subtitle: str
    settings: Settings

    def draw(self, template: str, brief: float = 100, **values: Any) -> bytes:
        """A name wider than `brief`, at the charts' size of text, loses the words that it can spare."""
        forecast = self.forecast
        chats = (platform.chat_of(forecast.competition) or "" for platform in self.settings.platforms)
        handles = [chat for chat in chats if chat.startswith("@")]
        frame = {
            "title": season_title(forecast),
            "subtitle": marked(self.subtitle, forecast, wording(self.settings, forecast.national)),
            "channel": " · ".join([self.settings.site.title, *handles[:1]]),
        }
        focus = focus_club(forecast, self.settings)
        names = short_names([team.name for team in forecast.teams], math.inf, brief)
        return picture(
            template, self.settings, forecast.national, frame=frame, focus=focus, names=names, **values
        )


def round_picture(story: RoundStory, settings: Settings) -> bytes:
    """Draws the round's matches with their chances. Of a large round, it takes those of most interest."""
    lines = [line for line in story.lines if line.chances and not line.off]
    shown = by_interest([line for line in story.told if line in lines], story.forecast)[:_MOST_MATCHES]
    sheet, in_order = Sheet(story.forecast, _dated(story, settings), settings), sorted(shown, key=lines.index)
    return sheet.draw("round", story=story, lines=in_order, left_out=len(lines) - len(shown))


def review_picture(story: RoundStory, history: Sequence[Moment], settings: Settings) -> bytes | None:
    """Draws a title or a relegation, or else the bracket, the table, or now and then the places or a race."""
    assert story.review
    words, forecast = wording(settings, story.national), story.review.forecast
    if card := settled_card(story.review.settled, forecast, words):
        return card.draw(settings)
    sheet = Sheet(forecast, _dated(story, settings), settings)
    before = story.review.since
    if story.has_ties or not forecast.table:
        if columns := _columns_around(story, forecast, settings):
            chances = {row.team: row.win for row in forecast.cup if 0 < row.win < 1}
            return sheet.draw("bracket", 100 if len(columns) > 2 else 140, columns=columns, chances=chances)
        if forecast.cup:
            return _favourites(sheet, forecast, before) if tells_clubs_apart(forecast) else None
    if not forecast.table:
        return None
    played = max(row.played for row in forecast.table)
    is_new_round = played > max((row.played for row in story.forecast.table), default=0)
    race = next((race for race in story.review.races if race.headline and not race.settled), None)
    if race and is_new_round and not (story.review.settled or forecast.cup):
        if played % _EVERY == 0 and (chart := timelines.race(history, race.zone, words, story.focus)):
            return sheet.draw("race", chart=Markup(chart.svg()), chart_height=chart.panels[0].height)
        if played % _EVERY == _EVERY // 2 and len(forecast.season) <= _MOST_IN_A_GRID:
            return sheet.draw("grid", rows=predicted_table(forecast), zones=forecast.zones)
    table = league_table(forecast, words, before)
    return _table_picture(sheet, table.only("played", "points", *_main_chances(forecast)))


def opening_picture(forecast: Forecast, settings: Settings) -> bytes:
    words = wording(settings)
    predicted = forecast.model_copy(update={"season": tuple(predicted_table(forecast))})
    table = league_table(predicted, words).only("expected", *_main_chances(forecast))
    points = table.columns[0]._replace(brief=words.pgettext("points", "Pts"))
    return _table_picture(
        Sheet(forecast, words.gettext("Our predicted table"), settings),
        table._replace(columns=[points, *table.columns[1:]]),
        words.gettext("The points that we expect, and the chances"),
    )


def closing_picture(story: SeasonStory, settings: Settings) -> bytes | None:
    """Draws the final table beside the predicted one, or the chances that a cup's favourites were given."""
    words, forecast = wording(settings, story.national), story.forecast
    _ = words.gettext
    if forecast.cup:
        if not (story.first and story.first.cup):
            return None
        said = _("What we said on %(date)s", date=words.long_date(story.first.as_of))
        return _favourites(Sheet(forecast, said, settings), story.first, None, story.champion)
    table, note = league_table(forecast, words).only("points"), ""
    if story.finishes and is_over(forecast):
        cells = {f.team: Cell(words.ordinal(f.predicted), move=f.predicted - f.place) for f in story.finishes}
        rows = [row._replace(cells=row.cells | {"said": cells.get(row.name, Cell(""))}) for row in table.rows]
        table = table._replace(
            columns=[*table.columns, Column(_("We said"), "said", kind="plain")], rows=rows
        )
        note = _("Places above or below our prediction")
    subtitle = _("The final table") if is_over(forecast) else _("Table")
    return _table_picture(Sheet(forecast, subtitle, settings), table, note)


def _dated(story: RoundStory, settings: Settings) -> str:
    days = wording(settings).span(*story.round.span)
    return story.label if days in story.label else f"{story.label} · {days}"


def _columns_around(story: RoundStory, forecast: Forecast, settings: Settings) -> list[BracketColumn]:
    """Returns two or three rounds of the round's knockout, or none while it is too wide to read."""
    keys = {line.key for line in story.lines}
    for rounds in (forecast.cup_rounds, *(play_off.rounds for play_off in forecast.play_offs)):
        played = [
            at for at, each in enumerate(rounds) if any(m.key in keys for t in each.ties for m in t.matches)
        ]
        if played:
            start = max(0, min(played[-1], len(rounds) - 3))
            columns = bracket(rounds[start : start + 3], wording(settings))
            # A round that is not yet drawn would seem to follow from the ties beside it.
            columns = columns[:1] + list(takewhile(lambda column: column.links, columns[1:]))
            if len(columns) >= min(2, len(rounds)) and len(columns[0].ties) <= _MOST_TIES:
                return columns[: 2 if len(columns[0].ties) > _MOST_TIES // 2 else 3]
    return []


def _favourites(sheet: Sheet, forecast: Forecast, before: Moment | None, winner: str | None = None) -> bytes:
    rows = enumerate(cup_table(forecast, wording(sheet.settings), before).rows)
    bars = {row.name: row.cells["p_win"] for at, row in rows if at < _MOST_FAVOURITES or row.name == winner}
    return sheet.draw("favourites", bars=bars, winner=winner, to_enter=sheet.forecast.unnamed_win)


def _main_chances(forecast: Forecast) -> list[str]:
    """Returns the keys of the columns of chances that matter most. An open zone beats a settled one."""
    headlines = [race.zone for race in races(forecast) if race.headline]

    def rank(zone: Zone) -> tuple[bool, bool, bool, bool, int]:
        is_open = any(0 < row.chances[zone.key] < 1 for row in forecast.season)
        is_headline = zone in headlines or zone.key == CUP_WIN
        return is_open, zone.key == QUALIFIES, is_headline, not zone.bottom, -zone.last

    zones = forecast.followed if forecast.season and tells_clubs_apart(forecast) else []
    room = 1 if QUALIFIES in forecast.zones_by_key and forecast.table[0].group else _MOST_ZONES
    chosen = sorted(zones, key=rank, reverse=True)[:room]
    return [f"p_{zone.key}" for zone in zones if zone in chosen]


def _table_picture(sheet: Sheet, table: Table, note: str = "") -> bytes:
    lines: list[Row | str] = []  # each group's name, and then its clubs
    for group, rows in table.groups.items():
        lines += [*[group] * bool(group), *rows]
    halves = [(lines, table)]
    if len(lines) > _MOST_ROWS:
        starts = [at for at, line in enumerate(lines) if at and isinstance(line, str)] or range(len(lines))
        cut = min(reversed(starts), key=lambda at: abs(at - len(lines) / 2))
        halves = [(half, _narrowed(table, half)) for half in (lines[:cut], lines[cut:])]
    return sheet.draw("table", halves=halves, note=note, moved=table.has_moves)


def _narrowed(table: Table, lines: Sequence[Row | str]) -> Table:
    """Keeps the points, and the chance that is most in doubt among these clubs."""
    rows = [row.cells for row in lines if isinstance(row, Row)]
    doubt = {key: sum(min(row[key].value, 1 - row[key].value) for row in rows) for key in table.chances}
    counts = [column.key for column in table.columns if not column.kind]
    return table.only(*counts[-1:], *sorted(doubt, key=doubt.__getitem__)[-1:])
