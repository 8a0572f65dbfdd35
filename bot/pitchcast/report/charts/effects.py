"""One effect against another: a dot for each club, and an ellipse for how unsure the model is."""

import math
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from statistics import fmean

from pitchcast.domain.forecast import Forecast, Team
from pitchcast.report.charts.chart import Chart, Key
from pitchcast.report.charts.labels import short_names
from pitchcast.report.charts.panel import ELLIPSE_RADIUS, Axis, Plot, ellipse, number_axis
from pitchcast.report.facts.races import ranked_teams, tells_clubs_apart
from pitchcast.report.tables.bracket import cup_stages
from pitchcast.report.text.language import N_
from pitchcast.report.text.wording import Wording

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


def attack_defence(forecast: Forecast, words: Wording, highlight: str | None = None) -> Chart:
    _ = words.gettext
    stages, teams = cup_stages(forecast, words), {team.name: team for team in ranked_teams(forecast)}
    colours = {club: stage.colour for stage in stages for club in stage.clubs}
    furthest_first = [teams[club] for club in colours or teams if club in teams]
    keys: dict[str, Key] = {}
    for stage in stages:
        name = _("%(round)s or further", round=stage.name) if stage.colour in keys else stage.name
        keys[stage.colour] = Key(name, stage.colour)
    reading = _(
        "The best clubs are at the top right. Zero is a typical club, and 0.1 means about a tenth more "
        "goals scored, or a tenth fewer conceded."
    )
    if not tells_clubs_apart(forecast):
        doubt = _("Until a match has been played, this model cannot tell the clubs apart.")
    elif len(teams) <= _MOST_ELLIPSES:
        doubt = _("There is an even chance that a club's true place is inside its ellipse.")
    else:
        doubt = _("The clubs that got furthest have the largest dots.")
    plots = _scatter(furthest_first or [*teams.values()], [("attack", "defence")], words, colours, highlight)
    return Chart(words, _("Attack against defence"), f"{reading} {doubt}", plots, list(keys.values()))


def effect_pairs(forecast: Forecast, words: Wording, highlight: str | None = None) -> Chart | None:
    """Returns None unless the model samples a home advantage for each club."""
    if forecast.spec.filtered or not forecast.teams[0].home:
        return None
    _ = words.gettext
    pairs = (("attack", "defence"), ("attack", "home"), ("defence", "home"))
    caption = _(
        "Each ellipse holds half of the model's belief about a club. One that tilts downwards shows two "
        "effects that can stand in for each other."
    )
    plots = _scatter(forecast.teams, pairs, words, {}, highlight)
    return Chart(words, _("Attack, defence and home advantage"), caption, plots)


def _scatter(
    teams: Sequence[Team],
    pairs: Sequence[tuple[str, str]],
    words: Wording,
    colours: Mapping[str, str],
    highlight: str | None,
) -> Iterator[Plot]:
    """Yields a plot for each pair of effects. Those first in `teams` are drawn on top and named first."""
    teams = sorted(teams, key=lambda team: team.name != highlight)
    crowded = len(teams) > _MOST_ELLIPSES
    ringed = [team for team in teams if not crowded or team.name == highlight]
    foremost = teams[:_NAMED_IN_A_CROWD] if crowded else teams
    named = [team.name for team in foremost + sorted(teams, key=lambda t: -t.strength.mean)[:_BEST_NAMED]]
    short = short_names([team.name for team in teams], _LABEL_ROOM, _BRIEF_LABEL)
    for across, up in pairs:
        plot = Plot(_axis(across, teams, ringed, words), _axis(up, teams, ringed, words), 440)
        plot.describe(f"{_extremes(across, teams, words)} {_extremes(up, teams, words)}")
        # Ellipses that are small beside the plot seldom pile up, and can take more ink.
        are_apart = max(getattr(team, across).sd for team in teams) < (plot.x.high - plot.x.low) / 8
        points = {}
        for team in reversed(teams):
            x, y, is_picked = getattr(team, across), getattr(team, up), team.name == highlight
            colour = "series-2" if is_picked else colours.get(team.name, "series-1")
            tip = f"{team.name}: {words.signed(x.mean, 2)} / {words.signed(y.mean, 2)}"
            points[team.name] = plot.at(x.mean, y.mean)
            plot.dot(points[team.name], colour, tip, 3.5 if not crowded else 4.5 if team in foremost else 3)
            if team in ringed:
                outline = ellipse((x.mean, y.mean), (x.sd, y.sd), team.correlations.get(f"{across}_{up}", 0))
                plot.cloud(
                    outline, f"{colour} {'picked' if is_picked else 'apart' if are_apart else ''}", tip
                )
        if max(math.dist(point, plot.at(0, 0)) for point in points.values()) >= _ALL_ALIKE:
            labels = [(short[c], points[c], "strong" if c == highlight else "") for c in dict.fromkeys(named)]
            plot.label_points(labels, list(points.values()))
        yield plot


def _axis(effect: str, teams: Sequence[Team], ringed: Sequence[Team], words: Wording) -> Axis:
    """The outermost ellipses run off the edge, which leaves more room between the dots."""
    radius = ELLIPSE_RADIUS * max((getattr(team, effect).sd for team in ringed), default=0)
    means = [getattr(team, effect).mean for team in teams]
    extent = [min(means) - radius / 2, max(means) + radius / 2, fmean(means) - radius, fmean(means) + radius]
    return number_axis(extent, words.signed, words.gettext(_TITLES[effect]), ticks=7)


def _extremes(effect: str, teams: Sequence[Team], words: Wording) -> str:
    mean = attrgetter(f"{effect}.mean")
    lowest, highest = min(teams, key=mean), max(teams, key=mean)
    return words.gettext(
        "%(effect)s: from %(lowest)s at %(low)s to %(highest)s at %(high)s.",
        effect=words.gettext(_TITLES[effect]),
        lowest=lowest.name,
        low=words.signed(mean(lowest), 2),
        highest=highest.name,
        high=words.signed(mean(highest), 2),
    )
