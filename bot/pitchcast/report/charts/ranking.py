"""Charts with a row for each club: of strengths, of results against one opponent, and of a race."""

import math
from collections.abc import Collection, Iterator, Sequence

from pitchcast.domain.forecast import Forecast
from pitchcast.report.charts.chart import Chart, Key
from pitchcast.report.charts.labels import Box, short_names, shorten, text_width
from pitchcast.report.charts.panel import WIDTH, Axis, Panel, number_axis
from pitchcast.report.documents.sentences import season_title
from pitchcast.report.facts.races import races, ranked_teams
from pitchcast.report.tables.bracket import cup_stages
from pitchcast.report.text.percentages import percent_figures
from pitchcast.report.text.wording import Wording

_ROW = 18
_ROWS_IN_ONE_PANEL = 36
_PANELS = 3  # for more rows than that
_WIDEST_NAME = 150
_RESULTS = ("win", "draw", "loss")
_MOST_IN_A_RACE = 16


class _Rows(Panel):
    """This panel grows downwards, with names on the left and one axis across the rest."""

    def __init__(self, clubs: Collection[str], axis: Axis, highlight: str | None = None) -> None:
        super().__init__(_ROW if axis.ticks else 0)
        self._names, self._axis, self._highlight = short_names(clubs, _WIDEST_NAME), axis, highlight
        self._left, self._heading = max(map(text_width, self._names.values())) + 8, ""

    def x(self, value: float) -> float:
        return self._left + self._axis.share(value) * (WIDTH - (12 if self._axis.ticks else 0) - self._left)

    def add_row(self, club: str, heading: str = "") -> float:
        """Names the club, under the heading if that is a new one, and returns the middle of its row."""
        if heading != self._heading:
            self.text(0, self.height + _ROW / 2 + 4, shorten(heading, WIDTH), style="strong halo")
            self.height, self._heading = self.height + _ROW + 4, heading
        top, self.height = self.height, self.height + _ROW
        if club == self._highlight:
            self.rectangle(Box(-2, top, WIDTH, self.height), "marked")
        self.text(0, top + _ROW / 2, self._names[club], style="strong" if club == self._highlight else "")
        return top + _ROW / 2

    def add_grid(self) -> None:
        for value, label in self._axis.ticks.items():
            self.line([(self.x(value), _ROW), (self.x(value), self.height)], "grid" if value else "zero")
            for middle in (_ROW / 2, self.height + _ROW / 2):
                self.text(self.x(value), middle, label, "middle", "muted")
        self.height += _ROW


def strength_intervals(forecast: Forecast, words: Wording, highlight: str | None = None) -> Chart:
    """Charts each club's strength. A cup's clubs are grouped by how far they got."""
    _ = words.gettext
    strengths = {team.name: team.strength for team in ranked_teams(forecast)}
    strongest = sorted(strengths, key=lambda club: -strengths[club].q50)
    stages = cup_stages(forecast, words)
    stage_of = {club: stage for stage in stages for club in strongest if club in stage.clubs}
    axis = number_axis([end for each in strengths.values() for end in (each.q05, each.q95)], words.signed)
    panels = []
    for clubs in _shared_out(list(stage_of) or strongest):
        panels.append(panel := _Rows(strengths, axis, highlight))
        middles = [panel.add_row(club, stage_of[club].name if stage_of else "") for club in clubs]
        panel.add_grid()
        for club, y in zip(clubs, middles, strict=True):
            each, colour = strengths[club], stage_of[club].colour if stage_of else "series-1"
            low, middle, high = (words.signed(value, 2) for value in (each.q05, each.q50, each.q95))
            sentence = _("%(club)s: %(middle)s, probably between %(low)s and %(high)s.")
            tip = panel.describe(sentence % {"club": club, "middle": middle, "low": low, "high": high})
            panel.line([(panel.x(each.q05), y), (panel.x(each.q95), y)], f"thin {colour}")
            panel.line([(panel.x(each.q25), y), (panel.x(each.q75), y)], f"thick {colour}")
            panel.dot((panel.x(each.q50), y), "hollow ink", tip, radius=3)
    keys = [
        Key(_("Median"), "hollow ink"),
        Key(_("50% interval"), "thick quiet", "line"),
        Key(_("90% interval"), "thin quiet", "line"),
    ]
    caption = _(
        "Strength is attack plus defence, and zero is a typical club. "
        "The longer the line, the less sure the model is."
    )
    return Chart(words, _("Strength of each club"), caption, panels, keys)


def outcome_bars(
    forecast: Forecast, words: Wording, opponent: str | None = None, highlight: str | None = None
) -> Chart:
    """Charts each club's chances against the opponent, or else against a typical club."""
    _, pairings = words.gettext, forecast.head_to_head
    if opponent:
        chances = {}
        for club in (club for club in pairings.clubs if club != opponent):
            home, away = pairings.between(club, opponent), pairings.between(opponent, club)
            win, loss = (home.p_home + away.p_away) / 2, (home.p_away + away.p_home) / 2
            chances[club] = win, 1 - win - loss, loss
        title = _("Every club against %(club)s", club=opponent)
        caption = _("Chances in per cent after 90 minutes: the average of a home and an away match.")
    else:
        chances = {team.name: team.against_typical.chances for team in forecast.teams}
        title = _("Every club against a typical club")
        caption = _("Chances in per cent after 90 minutes, on neutral ground against an average side.")
    panels = []
    for clubs in _shared_out(sorted(chances, key=lambda club: -chances[club][0])):
        panels.append(panel := _Rows(chances, Axis(0, 1, {}), highlight))
        for club in clubs:
            y, three = panel.add_row(club), chances[club]
            shown = dict(zip(_RESULTS, words.percents(three), strict=True))
            tip = panel.describe(
                _("%(club)s: win %(win)s, draw %(draw)s, loss %(loss)s.", club=club, **shown)
            )
            for at, (result, figure) in enumerate(zip(_RESULTS, percent_figures(three), strict=True)):
                left, right = panel.x(sum(three[:at])), panel.x(sum(three[: at + 1]))
                panel.rectangle(Box(left, y - 8, right, y + 8), result, tip)
                if right - left > text_width(figure) + 2:
                    panel.text((left + right) / 2, y, figure, "middle", f"on-{result}")
    keys = [Key(name, style, "block") for name, style in zip(words.result_names(), _RESULTS, strict=True)]
    return Chart(words, title, caption, panels, keys)


def race_bars(forecast: Forecast, words: Wording) -> Chart | None:
    """Charts the chances with a panel for each zone, or one for a cup, while any race is open."""
    every, panels = [race for race in races(forecast) if not (race.settled and forecast.cup)], []
    if all(race.settled for race in every):
        return None
    clubs = {club.team for race in every for club in race.contenders}
    for race in every:
        heading, colour = words.race_name(race.zone), f"zone-{race.zone.kind if race.zone else 'title'}"
        panels.append(panel := _Rows(clubs, Axis(0, 1.2, {})))  # with room for a figure after a full bar
        panel.describe(f"{heading}:")
        for club in (club for club in race.contenders[:_MOST_IN_A_RACE] if club.chance):
            y, end, figure = (
                panel.add_row(club.team, heading),
                panel.x(club.chance),
                words.percent(club.chance),
            )
            panel.rectangle(
                Box(panel.x(0), y - 7, end, y + 7), colour, panel.describe(f"{club.team} {figure}.")
            )
            panel.text(end + 4, y, figure)
    title = f"{season_title(forecast)}, {words.long_date(forecast.last_result or forecast.as_of)}"
    return Chart(words, title, "", panels)


def _shared_out(clubs: Sequence[str]) -> Iterator[Sequence[str]]:
    """Yields the clubs of each panel."""
    each = len(clubs) if len(clubs) <= _ROWS_IN_ONE_PANEL else math.ceil(len(clubs) / _PANELS)
    return (clubs[start : start + each] for start in range(0, len(clubs), each))
