"""One effect against another: a dot for each club, and an ellipse for how unsure the model is."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from pitchcast.domain.forecast import Effect, Forecast, Team
from pitchcast.report.charts.chart import Chart, Key
from pitchcast.report.charts.labels import short_names
from pitchcast.report.charts.panel import Plot, ellipse_reach, number_axis
from pitchcast.report.facts.races import ranked_teams, tells_clubs_apart
from pitchcast.report.tables.bracket import ExitStage, cup_stages
from pitchcast.report.text.language import N_
from pitchcast.report.text.wording import Wording

_SHARE = 0.5  # of the posterior, inside an ellipse
_MOST_ELLIPSES = 26  # beyond that they hide the dots
_NAMED_IN_A_CROWD = 12
_BEST_NAMED = 3  # however early they went out
_LABEL_ROOM = 122
_BRIEF_LABEL = 102
_ALL_ALIKE = 20  # with every dot this near the origin, their order is only noise
_TITLES = {
    "attack": N_("Attack (higher scores more)"),
    "defence": N_("Defence (higher concedes fewer)"),
    "home": N_("Home advantage"),
}


class _ClubPoint(NamedTuple):
    name: str
    x: Effect
    y: Effect
    correlation: float


def attack_defence(forecast: Forecast, words: Wording, highlight: str | None = None) -> Chart:
    _ = words.gettext
    stages = cup_stages(forecast, words)
    teams = {team.name: team for team in ranked_teams(forecast)}
    furthest_first = [teams[club] for stage in stages for club in stage.clubs if club in teams]
    colours = {club: stage.colour for stage in stages for club in stage.clubs}
    plots = _scatter(
        furthest_first or list(teams.values()), "attack", "defence", words, 440, colours, highlight
    )
    reading = _(
        "The best clubs are at the top right. Zero is a typical club, and 0.1 means about a tenth more "
        "goals scored, or a tenth fewer conceded."
    )
    doubt = (
        _("There is an even chance that a club's true place is inside its ellipse.")
        if len(teams) <= _MOST_ELLIPSES
        else _("The clubs that got furthest have the largest dots.")
    )
    if not tells_clubs_apart(forecast):
        doubt = _("Until a match has been played, this model cannot tell the clubs apart.")
    return Chart(words, _("Attack against defence"), f"{reading} {doubt}", plots, _keys(stages, words))


def effect_pairs(forecast: Forecast, words: Wording, highlight: str | None = None) -> Chart | None:
    """Return None unless the model samples a home advantage for each club."""
    if forecast.spec.filtered or not forecast.teams[0].home:
        return None
    _ = words.gettext
    pairs = (("attack", "defence"), ("attack", "home"), ("defence", "home"))
    caption = _(
        "Each ellipse holds half of the model's belief about a club. One that tilts downwards shows two "
        "effects that can stand in for each other."
    )
    plots = (plot for x, y in pairs for plot in _scatter(forecast.teams, x, y, words, 400, {}, highlight))
    return Chart(words, _("Attack, defence and home advantage"), caption, plots)


def _keys(stages: Sequence[ExitStage], words: Wording) -> list[Key]:
    keys: dict[str, Key] = {}
    for stage in stages:
        shared = words.gettext("%(round)s or further") % {"round": stage.name}
        keys[stage.colour] = Key(shared if stage.colour in keys else stage.name, stage.colour)
    return list(keys.values())


def _scatter(
    teams: Sequence[Team],
    across: str,
    up: str,
    words: Wording,
    height: int,
    colours: dict[str, str],
    highlight: str | None,
) -> Iterator[Plot]:
    """Those first in `teams` are drawn on top and named first."""
    clubs = [
        _ClubPoint(
            team.name, getattr(team, across), getattr(team, up), team.correlations.get(f"{across}_{up}", 0)
        )
        for team in sorted(teams, key=lambda team: team.name != highlight)
    ]
    crowded = len(clubs) > _MOST_ELLIPSES
    ringed = [club for club in clubs if not crowded or club.name == highlight]
    xs = _extent([club.x for club in clubs], [club.x for club in ringed])
    ys = _extent([club.y for club in clubs], [club.y for club in ringed])
    x_title, y_title = words.gettext(_TITLES[across]), words.gettext(_TITLES[up])
    extremes = [
        _extremes(x_title, {club.name: club.x.mean for club in clubs}, words),
        _extremes(y_title, {club.name: club.y.mean for club in clubs}, words),
    ]
    plot = Plot(
        number_axis(xs, words.signed, x_title, ticks=7),
        number_axis(ys, words.signed, y_title, ticks=7),
        height,
        " ".join(extremes),
    )

    def colour(club: _ClubPoint) -> str:
        return "series-2" if club.name == highlight else colours.get(club.name, "series-1")

    def tip(club: _ClubPoint) -> str:
        return f"{club.name}: {words.signed(club.x.mean, 2)} / {words.signed(club.y.mean, 2)}"

    # Ellipses that are small beside the plot seldom pile up, and can take more ink.
    weight = "apart" if max(club.x.sd for club in clubs) < (plot.x.high - plot.x.low) / 8 else ""
    for club in reversed(ringed):
        style = f"{colour(club)} {'picked' if club.name == highlight else weight}"
        mean, sd = (club.x.mean, club.y.mean), (club.x.sd, club.y.sd)
        plot.ellipse(mean, sd, club.correlation, _SHARE, style, tip(club))
    points = {club.name: plot.at(club.x.mean, club.y.mean) for club in clubs}
    best = sorted(clubs, key=lambda club: -club.x.mean - club.y.mean)[:_BEST_NAMED]
    foremost = clubs[:_NAMED_IN_A_CROWD] if crowded else clubs
    named = list(dict.fromkeys(foremost + best))
    if max(math.dist(point, plot.at(0, 0)) for point in points.values()) < _ALL_ALIKE:
        named = []
    for club in reversed(clubs):
        radius = 3.5 if not crowded else 4.5 if club in foremost else 3
        plot.dot(points[club.name], colour(club), tip(club), radius)
    short = short_names(points, _LABEL_ROOM, _BRIEF_LABEL)
    labels = [
        (short[club.name], points[club.name], "strong" if club.name == highlight else "") for club in named
    ]
    plot.label_points(labels, list(points.values()))
    yield plot


def _extent(effects: Sequence[Effect], ringed: Sequence[Effect]) -> list[float]:
    """The outermost ellipses run off the edge, which leaves more room between the dots."""
    radius = max((effect.sd for effect in ringed), default=0) * ellipse_reach(_SHARE)
    means = [effect.mean for effect in effects]
    return [min(means) - radius / 2, max(means) + radius / 2, fmean(means) - radius, fmean(means) + radius]


def _extremes(title: str, values: dict[str, float], words: Wording) -> str:
    highest, lowest = max(values, key=values.__getitem__), min(values, key=values.__getitem__)
    return words.gettext("%(effect)s: from %(lowest)s at %(low)s to %(highest)s at %(high)s.") % {
        "effect": title,
        "lowest": lowest,
        "low": words.signed(values[lowest], 2),
        "highest": highest,
        "high": words.signed(values[highest], 2),
    }
