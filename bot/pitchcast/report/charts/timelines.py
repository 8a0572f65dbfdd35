"""Charts along the calendar."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple

from pitchcast.domain.forecast import Team
from pitchcast.domain.moment import Call, Moment
from pitchcast.domain.outlook import CUP_WIN
from pitchcast.domain.rules import Zone
from pitchcast.report.charts.chart import SERIES, Chart, Key
from pitchcast.report.charts.labels import short_names, shorten, text_width
from pitchcast.report.charts.panel import Plot, chance_axis, date_axis, number_axis
from pitchcast.report.text.wording import Wording

History = Sequence[Moment]

_HEIGHT = 250
_MOST_CONTENDERS = len(SERIES)
_WORTH_A_LINE = 0.04  # the chance that a club must have had at some time
_OFF_THE_AXIS = 0.01  # the same, for the one club that the reader follows
_NAME_ROOM = 122
_ZONE_ROOM = 145
_POINTS = (3, 1, 0)
_RESULTS = ("win", "hollow quiet", "loss")


class _Series(NamedTuple):
    name: str
    chances: dict[date, float]
    style: str = "thin quiet"

    @property
    def last(self) -> float:
        return next(reversed(self.chances.values()))

    @property
    def peak(self) -> float:
        return max(self.chances.values())


def race(history: History, zone: Zone | None, words: Wording, highlight: str | None = None) -> Chart | None:
    """Charts the contenders' chances of a zone or, with none, of the cup. It takes two days' chances."""
    _ = words.gettext
    key = zone.key if zone else CUP_WIN
    clubs = history[-1].clubs if history else {}
    every = [_Series(club, _chances(history, club, key, words)) for club in clubs]
    shown = [
        one
        for one in every
        if len(one.chances) > 1 and one.peak >= (_OFF_THE_AXIS if one.name == highlight else _WORTH_A_LINE)
    ]
    if all(min(one.chances.values()) == 1 for one in shown):  # it was settled before the first forecast
        return None
    shown.sort(key=lambda one: (one.name != highlight, one.last < _WORTH_A_LINE, -one.last - one.peak / 4))
    if sum(one.last > 1 - _WORTH_A_LINE for one in shown) >= _MOST_CONTENDERS:  # the race is among the others
        shown.sort(key=lambda one: (one.name != highlight, min(one.last, 1 - one.last) < _WORTH_A_LINE))
    names = short_names(clubs, _NAME_ROOM)
    by_prospects = sorted(clubs, key=lambda club: -(clubs[club].expected_points or 0))
    colours = _colours([one.name for one in shown[:_MOST_CONTENDERS]], by_prospects)
    named = [
        one._replace(name=names[one.name], style=f"{colour} bold" if one.name == highlight else colour)
        for one, colour in zip(shown, colours, strict=False)
    ]
    title = _("%(zone)s: chances over time") % {"zone": words.race_name(zone)}
    caption = _caption(_("Each contender's chance, as we gave it after each round."), history, words)
    others = [one._replace(name=f"{one.name} {words.percent(one.last)}") for one in shown[_MOST_CONTENDERS:]]
    return Chart(
        words, title, caption, [_chance_plot(named, others, words)], unlabelled=[one.name for one in others]
    )


def club_chances(history: History, club: str, zones: Sequence[Zone], words: Wording) -> Chart | None:
    """Charts a club's chances of the zones or, with none, of the cup. It takes two days' chances."""
    _ = words.gettext
    every = [_Series(words.zone_name(zone), _chances(history, club, zone.key, words)) for zone in zones] or [
        _Series(words.race_name(None), _chances(history, club, CUP_WIN, words))
    ]
    kinds = [zone.kind for zone in zones] or ["title"]
    # Zones of one kind share a colour, so the later ones differ in their line.
    lines = [("", "dashed", "dotted")[kinds[:index].count(kind) % 3] for index, kind in enumerate(kinds)]
    styled = [
        one._replace(style=f"zone-{kind} {line}")
        for one, kind, line in zip(every, kinds, lines, strict=True)
        if len(one.chances) > 1
    ]
    if not styled:
        return None
    shown = [one for one in styled if one.peak >= _OFF_THE_AXIS] or [max(styled, key=lambda one: one.peak)]
    caption = _caption(_("The club's chances, as we gave them after each round."), history, words)
    return Chart(words, _("Chances over the season"), caption, [_chance_plot(shown, [], words)])


def strength_history(team: Team, words: Wording) -> Chart | None:
    """Charts a club's strength over time, if the model lets strength move."""
    if len(team.history) < 2:
        return None
    _ = words.gettext
    days, means, lows, highs = zip(*((p.day, p.mean, p.q05, p.q95) for p in team.history), strict=True)
    description = _change(team.name, words.signed(means[0], 2), words.signed(means[-1], 2), days, words)
    strengths = number_axis([0, *lows, *highs], words.signed)
    plot = Plot(date_axis(days, words), strengths, _HEIGHT, description, right=52)
    xs = [day.toordinal() for day in days]
    plot.band(xs, lows, highs, "series-1")
    plot.curve(xs, means, "series-1")
    plot.label_ends([(means[-1], words.signed(means[-1], 2), "series-1")])
    keys = [Key(_("Best estimate"), "series-1", "line"), Key(_("90% interval"), "band series-1", "block")]
    caption = _("Strength is attack plus defence, and zero is a typical club.")
    return Chart(words, _("Strength over time"), caption, [plot], keys)


def against_expectation(calls: Iterable[Call], club: str, words: Wording) -> Chart | None:
    """Charts points won less points expected, from the club's second forecast match on."""
    played = [call for call in calls if club in (call.home, call.away)]
    if len(played) < 2:
        return None
    _ = words.gettext
    results = [call.score.outcome if club == call.home else 2 - call.score.outcome for call in played]
    expected = [3 * call.chances[0 if club == call.home else 2] + call.chances[1] for call in played]
    won = [_POINTS[result] for result in results]
    surplus = list(accumulate((got - due for got, due in zip(won, expected, strict=True)), initial=0.0))
    days = [played[0].day - timedelta(days=4), *(call.day for call in played)]
    summary = _(
        "Points from the %(matches)s matches that we forecast: %(won)s won, %(expected)s expected."
    ) % {
        "matches": len(played),
        "won": sum(won),
        "expected": words.number(sum(expected), 1),
    }
    points = number_axis([-2, 2, *surplus], words.signed, _("Points above or below expectation"))
    plot = Plot(date_axis(days, words), points, _HEIGHT, summary, right=52)
    xs = [day.toordinal() for day in days]
    plot.curve(xs, surplus, "thin ink")
    plot.label_ends([(surplus[-1], words.signed(surplus[-1], 1), "thin quiet")])
    for call, result, x, y in zip(played, results, xs[1:], surplus[1:], strict=True):
        tip = f"{call.home} {call.score.home}–{call.score.away} {call.away}"
        plot.dot(plot.at(x, y), _RESULTS[result], tip, radius=3 if result == 1 else 4)
    keys = [Key(name, style) for name, style in zip(words.result_names(), _RESULTS, strict=True)]
    caption = _("The line climbs when the club takes more points than our forecast gave it.")
    return Chart(words, _("Results against expectation"), f"{caption} {summary}", [plot], keys)


def _colours(contenders: Sequence[str], clubs: Sequence[str]) -> list[str]:
    """Each club takes the colour of its place in `clubs` if it is free, so it seldom changes."""
    colours: list[str] = []
    for club in contenders:
        own = clubs.index(club) % len(SERIES)
        colours.append(next(colour for colour in SERIES[own:] + SERIES[:own] if colour not in colours))
    return colours


def _chances(history: History, club: str, zone: str, words: Wording) -> dict[date, float]:
    """Returns each day's last chance. One that was given late is dated before the results that it lacks."""
    chances = {}
    for moment, following in zip(history, [*history[1:], None], strict=True):
        day = words.local_day(moment.as_of)
        if following and following.last_result and following.last_result != moment.last_result:
            day = min(day, following.last_result - timedelta(days=1))
        if club in moment.clubs and zone in moment.clubs[club].zones:
            chances[day] = moment.clubs[club].zones[zone]
    return chances


def _caption(live: str, history: History, words: Wording) -> str:
    _ = words.gettext
    past = _("The chances after each round. Some were reconstructed afterwards, from what was known then.")
    return past if any(moment.reconstructed for moment in history) else live


def _change(name: str, first: str, last: str, days: Collection[date], words: Wording) -> str:
    ends = {
        "first": first,
        "last": last,
        "start": words.long_date(min(days)),
        "end": words.long_date(max(days)),
    }
    return words.gettext("%(name)s: from %(first)s on %(start)s to %(last)s on %(end)s.") % dict(
        ends, name=name
    )


def _chance_plot(named: Sequence[_Series], others: Sequence[_Series], words: Wording) -> Plot:
    every = [*named, *others]
    days = {day for one in every for day in one.chances}
    labels = [f"{words.percent(one.last)} {shorten(one.name, _ZONE_ROOM)}" for one in named]
    description = " ".join(
        _change(
            one.name, words.percent(next(iter(one.chances.values()))), words.percent(one.last), days, words
        )
        for one in named
    )
    chances = chance_axis(max(one.peak for one in every), words)
    plot = Plot(date_axis(days, words), chances, _HEIGHT, description, max(map(text_width, labels)) + 16)
    for one in reversed(every):
        plot.curve([day.toordinal() for day in one.chances], one.chances.values(), one.style, one.name)
    plot.label_ends((one.last, label, one.style) for one, label in zip(named, labels, strict=True))
    return plot
