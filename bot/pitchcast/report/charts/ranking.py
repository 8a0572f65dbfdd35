"""Charts with a row for each club: of strengths, of results against one opponent, and of a race."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pitchcast.domain.forecast import Forecast
from pitchcast.report.charts.chart import Chart, Key
from pitchcast.report.charts.labels import Box, short_names, shorten, text_width
from pitchcast.report.charts.panel import WIDTH, Axis, Panel, number_axis
from pitchcast.report.documents.sentences import season_title
from pitchcast.report.facts.races import Race, races, ranked_teams
from pitchcast.report.tables.bracket import ExitStage, cup_stages
from pitchcast.report.text.percentages import percent_figures
from pitchcast.report.text.wording import Wording

_ROW = 18
_ROWS_IN_ONE_PANEL = 36
_PANELS = 3  # for more rows than that
_WIDEST_NAME = 150
_NO_TICKS = Axis(0, 1, {})
_RESULTS = ("win", "draw", "loss")
_BAR_ROW = 20
_MOST_CLUBS = 16
_NAMES, _FIGURES = 150, 40  # their widths


class _RankingBar(NamedTuple):
    panel: Panel
    middle: float
    x: Callable[[float], float]
    club: str
    colour: str


def strength_intervals(forecast: Forecast, words: Wording, highlight: str | None = None) -> Chart:
    _ = words.gettext
    strengths = {team.name: team.strength for team in ranked_teams(forecast)}
    summaries = {
        club: _("%(club)s: %(middle)s, probably between %(low)s and %(high)s.")
        % {
            "club": club,
            "middle": words.signed(strength.q50, 2),
            "low": words.signed(strength.q05, 2),
            "high": words.signed(strength.q95, 2),
        }
        for club, strength in sorted(strengths.items(), key=lambda item: -item[1].q50)
    }
    ends = [end for strength in strengths.values() for end in (strength.q05, strength.q95)]
    panels, rows = _lay_out(
        summaries, cup_stages(forecast, words), number_axis(ends, words.signed, ticks=6), highlight
    )
    for panel, middle, x, club, colour in rows:
        strength = strengths[club]
        panel.line([(x(strength.q05), middle), (x(strength.q95), middle)], f"thin {colour}")
        panel.line([(x(strength.q25), middle), (x(strength.q75), middle)], f"thick {colour}")
        panel.dot((x(strength.q50), middle), "hollow ink", summaries[club], radius=3)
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
    _ = words.gettext
    if opponent:
        chances = _home_and_away(forecast, opponent)
        title = _("Every club against %(club)s") % {"club": opponent}
        caption = _("Chances in per cent after 90 minutes: the average of a home and an away match.")
    else:
        chances = {team.name: team.against_typical.chances for team in forecast.teams}
        title = _("Every club against a typical club")
        caption = _("Chances in per cent after 90 minutes, on neutral ground against an average side.")
    summaries = {
        club: _("%(club)s: win %(win)s, draw %(draw)s, loss %(loss)s.")
        % dict(zip(_RESULTS, words.percents(three), strict=True), club=club)
        for club, three in sorted(chances.items(), key=lambda item: -item[1][0])
    }
    panels, rows = _lay_out(summaries, (), _NO_TICKS, highlight)
    for panel, middle, x, club, _colour in rows:
        start = 0.0
        parts = zip(_RESULTS, chances[club], percent_figures(chances[club]), strict=True)
        for outcome, chance, figure in parts:
            left, right = x(start), x(start + chance)
            panel.rectangle(Box(left, middle - 8, right, middle + 8), outcome, summaries[club])
            if right - left > text_width(figure) + 2:
                panel.text((left + right) / 2, middle, figure, "middle", f"on-{outcome}")
            start += chance
    keys = [Key(name, style, "block") for name, style in zip(words.result_names(), _RESULTS, strict=True)]
    return Chart(words, title, caption, panels, keys)


def _home_and_away(forecast: Forecast, opponent: str) -> dict[str, tuple[float, float, float]]:
    pairings = forecast.head_to_head
    chances = {}
    for club in pairings.clubs:
        if club != opponent:
            home, away = pairings.between(club, opponent), pairings.between(opponent, club)
            win, loss = (home.p_home + away.p_away) / 2, (home.p_away + away.p_home) / 2
            chances[club] = win, 1 - win - loss, loss
    return chances


def _lay_out(
    summaries: dict[str, str], stages: Sequence[ExitStage], axis: Axis, highlight: str | None
) -> tuple[list[Panel], list[_RankingBar]]:
    """Returns panels with their names, headings and grid, and a row to draw in for each club."""
    stages = stages or [ExitStage("", list(summaries), "series-1")]
    listed = [(stage, club) for stage in stages for club in summaries if club in stage.clubs]
    names = short_names(summaries, _WIDEST_NAME)
    left = max(map(text_width, names.values())) + 8
    right = WIDTH - (12 if axis.ticks else 0)
    each = len(listed) if len(listed) <= _ROWS_IN_ONE_PANEL else math.ceil(len(listed) / _PANELS)

    def x(value: float) -> float:
        return left + axis.share(value) * (right - left)

    panels, rows = [], []
    for start in range(0, len(listed), each):
        part = listed[start : start + each]
        panel = Panel(_ROW if axis.ticks else 0, " ".join(summaries[club] for _, club in part))
        heading = ""
        for stage, club in part:
            if stage.name != heading:
                heading = stage.name
                panel.text(0, panel.height + _ROW / 2 + 4, shorten(heading, WIDTH), style="strong halo")
                panel.height += _ROW + 4
            middle = panel.height + _ROW / 2
            if club == highlight:
                panel.rectangle(Box(-2, panel.height, WIDTH, panel.height + _ROW), "marked")
            panel.text(0, middle, names[club], style="strong" if club == highlight else "")
            rows.append(_RankingBar(panel, middle, x, club, stage.colour))
            panel.height += _ROW
        for value, label in axis.ticks.items():
            panel.line([(x(value), _ROW), (x(value), panel.height)], "grid" if value else "zero")
            for middle in (_ROW / 2, panel.height + _ROW / 2):
                panel.text(x(value), middle, label, "middle", "muted")
        panel.height += _ROW if axis.ticks else 0
        panels.append(panel)
    return panels, rows


def race_bars(forecast: Forecast, words: Wording) -> Chart | None:
    """Charts the chances with a panel for each zone, or one for a cup, while any race is open."""
    every = races(forecast)
    if all(race.settled for race in every):
        return None
    title = f"{season_title(forecast)}, {words.long_date(forecast.last_result or forecast.as_of)}"
    return Chart(words, title, "", [_bars(race, words) for race in every])


def _bars(race: Race, words: Wording) -> Panel:
    heading = words.race_name(race.zone)
    chances = {club.team: club.chance for club in race.contenders[:_MOST_CLUBS] if club.chance}
    told = ", ".join(f"{club} {words.percent(chance)}" for club, chance in chances.items())
    panel, names = (
        Panel(_BAR_ROW * (len(chances) + 1), f"{heading}: {told}."),
        short_names(chances, _NAMES - 8),
    )
    panel.text(0, _BAR_ROW / 2, shorten(heading, WIDTH), style="strong")
    for row, (club, chance) in enumerate(chances.items(), start=1):
        middle, end = _BAR_ROW * (row + 0.5), _NAMES + chance * (WIDTH - _NAMES - _FIGURES)
        panel.text(0, middle, names[club])
        panel.rectangle(
            Box(_NAMES, middle - 7, end, middle + 7), f"zone-{race.zone.kind if race.zone else 'title'}"
        )
        panel.text(end + 4, middle, words.percent(chance))
    return panel
