"""Charts along the calendar."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from itertools import count
from typing import NamedTuple

from pitchcast.domain.forecast import Team
from pitchcast.domain.moment import Call, Moment
from pitchcast.domain.outlook import CUP_WIN
from pitchcast.domain.rules import Zone
from pitchcast.report.charts.chart import SERIES, Chart, Key, series_colour
from pitchcast.report.charts.labels import short_names, shorten, text_width
from pitchcast.report.charts.panel import Plot, chance_axis, date_axis, number_axis
from pitchcast.report.text.wording import Wording

History = Sequence[Moment]

_HEIGHT = 250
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
    clubs = history[-1].clubs if history else {}
    every = [_Series(club, _chances(history, club, zone, words)) for club in clubs]
    shown = [
        one
        for one in every
        if len(one.chances) > 1 and one.peak >= (_OFF_THE_AXIS if one.name == highlight else _WORTH_A_LINE)
    ]
    if all(min(one.chances.values()) == 1 for one in shown):  # it was settled before the first forecast
        return None
    shown.sort(key=lambda one: (one.name != highlight, one.last < _WORTH_A_LINE, -one.last - one.peak / 4))
    if sum(one.last > 1 - _WORTH_A_LINE for one in shown) >= SERIES:  # the race is among the others
        shown.sort(key=lambda one: (one.name != highlight, min(one.last, 1 - one.last) < _WORTH_A_LINE))
    names = short_names(clubs, _NAME_ROOM)
    by_prospects = sorted(clubs, key=lambda club: -(clubs[club].expected_points or 0))
    named: dict[str, _Series] = {}
    for one in shown[:SERIES]:
        # A club takes the colour of its place if that is free, so it seldom changes.
        colours = map(series_colour, count(by_prospects.index(one.name)))
        colour = next(colour for colour in colours if colour not in named)
        named[colour] = _Series(
            names[one.name], one.chances, f"{colour} bold" if one.name == highlight else colour
        )
    title = _("%(zone)s: chances over time", zone=words.race_name(zone))
    caption = _caption(_("Each contender's chance, as we gave it after each round."), history, words)
    others = [one._replace(name=f"{one.name} {words.percent(one.last)}") for one in shown[SERIES:]]
    plot = _chance_plot(list(named.values()), others, words)
    return Chart(words, title, caption, [plot], unlabelled=[one.name for one in others])


def club_chances(history: History, club: str, zones: Sequence[Zone], words: Wording) -> Chart | None:
    """Charts a club's chances of the zones or, with none, of the cup. It takes two days' chances."""
    _ = words.gettext
    styled, kinds = [], list[str]()
    followed: Sequence[Zone | None] = zones or (None,)
    for zone in followed:
        kind, chances = zone.kind if zone else "title", _chances(history, club, zone, words)
        line = ("", "dashed", "dotted")[kinds.count(kind) % 3]  # since zones of one kind share a colour
        kinds.append(kind)
        if len(chances) > 1:
            styled.append(_Series(words.race_name(zone), chances, f"zone-{kind} {line}"))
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
    plot = Plot(date_axis(days, words), number_axis([0, *lows, *highs], words.signed), _HEIGHT, right=52)
    plot.describe(_change(team.name, words.signed(means[0], 2), words.signed(means[-1], 2), days, words))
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
    surplus = [sum(won[:matches]) - sum(expected[:matches]) for matches in range(len(played) + 1)]
    days = [played[0].day - timedelta(days=4), *(call.day for call in played)]
    points = number_axis([-2, 2, *surplus], words.signed, _("Points above or below expectation"))
    plot = Plot(date_axis(days, words), points, _HEIGHT, right=52)
    xs = [day.toordinal() for day in days]
    plot.curve(xs, surplus, "thin ink")
    plot.label_ends([(surplus[-1], words.signed(surplus[-1], 1), "thin quiet")])
    for call, result, x, y in zip(played, results, xs[1:], surplus[1:], strict=True):
        tip = f"{call.home} {call.score.home}–{call.score.away} {call.away}"
        plot.dot(plot.at(x, y), _RESULTS[result], tip, radius=3 if result == 1 else 4)
    totals = {"matches": len(played), "won": sum(won), "expected": words.number(sum(expected), 1)}
    summary = _("Points from the %(matches)s matches that we forecast: %(won)s won, %(expected)s expected.")
    keys = [Key(name, style) for name, style in zip(words.result_names(), _RESULTS, strict=True)]
    caption = _("The line climbs when the club takes more points than our forecast gave it.")
    return Chart(
        words, _("Results against expectation"), f"{caption} {plot.describe(summary % totals)}", [plot], keys
    )


def _chances(history: History, club: str, zone: Zone | None, words: Wording) -> dict[date, float]:
    """Returns each day's last chance. One that was given late is dated before the results that it lacks."""
    chances, key = {}, zone.key if zone else CUP_WIN
    for moment, following in zip(history, [*history[1:], None], strict=True):
        day = words.local_day(moment.as_of)
        if following and following.last_result and following.last_result != moment.last_result:
            day = min(day, following.last_result - timedelta(days=1))
        if club in moment.clubs and key in moment.clubs[club].zones:
            chances[day] = moment.clubs[club].zones[key]
    return chances


def _caption(live: str, history: History, words: Wording) -> str:
    _ = words.gettext
    past = _("The chances after each round. Some were reconstructed afterwards, from what was known then.")
    return past if any(moment.reconstructed for moment in history) else live


def _change(name: str, first: str, last: str, days: Sequence[date], words: Wording) -> str:
    sentence = words.gettext("%(name)s: from %(first)s on %(start)s to %(last)s on %(end)s.")
    start, end = words.long_date(min(days)), words.long_date(max(days))
    return sentence % {"name": name, "first": first, "last": last, "start": start, "end": end}


def _chance_plot(named: Sequence[_Series], others: Sequence[_Series], words: Wording) -> Plot:
    every = [*named, *others]
    days = [day for one in every for day in one.chances]
    labels = [f"{words.percent(one.last)} {shorten(one.name, _ZONE_ROOM)}" for one in named]
    chances = chance_axis(max(one.peak for one in every), words)
    plot = Plot(date_axis(days, words), chances, _HEIGHT, right=max(map(text_width, labels)) + 16)
    for one in named:
        first = next(iter(one.chances.values()))
        plot.describe(_change(one.name, words.percent(first), words.percent(one.last), days, words))
    for one in reversed(every):
        plot.curve([day.toordinal() for day in one.chances], one.chances.values(), one.style, one.name)
    plot.label_ends((one.last, label, one.style) for one, label in zip(named, labels, strict=True))
    return plot
