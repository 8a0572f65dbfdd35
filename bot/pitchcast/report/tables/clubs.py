"""The tables with a row for each club. Whatever shows one picks the columns that it has room for."""

from collections.abc import Iterator

from pitchcast.domain.forecast import Effect, Forecast
from pitchcast.domain.moment import Moment
from pitchcast.domain.outlook import CUP_WIN, SeasonRow, Standing
from pitchcast.domain.rules import Zone
from pitchcast.report.documents.sentences import lacks_sentence
from pitchcast.report.facts.races import open_rounds, races, table_is_final
from pitchcast.report.tables.table import Cell, Column, Row, Table
from pitchcast.report.text.percentages import points_between
from pitchcast.report.text.wording import Wording


def chance_cell(chance: float, zone: Zone | None, words: Wording, before: float | None = None) -> Cell:
    """Returns the cell of a chance. With no zone, it is the chance of winning a cup."""
    move = 0 if before is None else points_between(before, chance)
    return Cell(words.percent(chance), chance, move, zone.kind if zone else "title")


def league_table(forecast: Forecast, words: Wording, since: Moment | None = None) -> Table:
    """Returns the table with every column. The key of a zone's chances is `p_` and the zone's key.

    Changes are counted from `since`, or else from before the last round.
    """
    narrowest_first = sorted(forecast.zones, key=lambda zone: zone.last - zone.first)
    strengths = _strengths(forecast, words)
    rows = []
    for row, place in zip(forecast.table, forecast.places.values(), strict=True):
        cells = _standing(row, words) | {"strength": strengths.get(row.team, Cell(""))}
        if isinstance(row, SeasonRow):
            cells |= _outlook(row, forecast, words, since)
        kind = next((zone.kind for zone in narrowest_first if zone.first <= place <= zone.last), "")
        group = words.group_name(row.group) if row.group else ""
        fate = _fate(row, words) if isinstance(row, SeasonRow) and table_is_final(forecast) else ""
        rows.append(Row(row.team, cells, place, fate, kind, group, starred=row.deduction > 0))
    title, notes = words.gettext("League table"), list(_notes(forecast, words))
    return Table(title, words.gettext("Club"), _columns(forecast, words), rows, notes)


def cup_table(forecast: Forecast, words: Wording, since: Moment | None = None) -> Table:
    """Returns the clubs that are still in, likeliest winner first, with each open round and then `p_win`."""
    _, rounds, strengths = words.gettext, open_rounds(forecast), _strengths(forecast, words)
    rows = []
    for row in sorted((row for row in forecast.cup if not row.out), key=lambda row: -row.win):
        cells = {
            f"p_{name}": chance_cell(row.reach[name], None, words)._replace(kind="top") for name in rounds
        }
        cells["p_win"] = chance_cell(row.win, None, words, _chance_then(since, row.team, CUP_WIN))
        rows.append(Row(row.team, cells | {"strength": strengths.get(row.team, Cell(""))}))
    columns = [
        Column(_("Strength"), "strength", minor=True),
        *(Column(words.round_name(name), f"p_{name}", kind="top") for name in rounds),
        Column(words.pgettext("of a cup", "Winner"), "p_win", kind="title"),
    ]
    return Table(_("Chance of reaching each round"), _("Club"), columns, rows)


def ratings_table(forecast: Forecast, words: Wording) -> Table:
    """Returns the clubs by strength. Those of which nothing is known come last, and have no place."""
    _, rows = words.gettext, []
    for place, team in enumerate(forecast.teams, 1):
        effects = ((name, effect) for name, effect in team if isinstance(effect, Effect))
        cells = {name: Cell(words.signed(effect.mean, 2), effect.mean) for name, effect in effects}
        ends = {"low": words.signed(team.strength.q05, 2), "high": words.signed(team.strength.q95, 2)}
        cells["interval"] = Cell(_("%(low)s to %(high)s") % ends, team.strength.q05)
        rows.append(Row(team.name, cells, place * team.known))
    columns = [
        Column(_("Attack"), "attack", minor=True),
        Column(_("Defence"), "defence", minor=True),
        Column(_("Strength"), "strength"),
        Column(_("90% interval"), "interval", minor=True),
        Column(_("Home advantage"), "home", minor=True),  # only some models give each club its own
    ]
    return Table(_("Strengths"), _("Club"), [each for each in columns if each.key in rows[0].cells], rows)


def _columns(forecast: Forecast, words: Wording) -> list[Column]:
    """A phone shows the chances while they are open, and otherwise the wins, draws and defeats."""
    _, brief = words.gettext, words.pgettext
    zones = forecast.followed if forecast.season else []
    ahead = bool(forecast.season) and not table_is_final(forecast)
    is_open = ahead or not all(race.settled for race in races(forecast))
    columns = [
        Column(_("Played"), "played", brief("played", "P")),
        Column(_("Won"), "won", brief("won", "W"), is_open),
        Column(_("Drawn"), "drawn", brief("drawn", "D"), is_open),
        Column(_("Lost"), "lost", brief("lost", "L"), is_open),
        Column(_("Goals"), "goals", minor=True),
        Column(_("Goal difference"), "difference", brief("goal difference", "GD")),
        Column(_("Points"), "points", brief("points", "Pts")),
        Column(_("Strength"), "strength", minor=True),
    ]
    if ahead:
        crowded = len("".join(map(words.zone_name, zones))) > 36 and any(row.played for row in forecast.table)
        columns.append(Column(_("Exp. points"), "expected", _("Final pts"), crowded))
        columns.append(Column(_("Likely range"), "range", minor=True))
    return columns + [
        Column(words.zone_name(z), f"p_{z.key}", words.zone_in_brief(z, len(zones)), not is_open, kind=z.kind)
        for z in zones
    ]


def _standing(row: Standing, words: Wording) -> dict[str, Cell]:
    counts = row.model_dump(include={"played", "won", "drawn", "lost", "points"})
    difference = row.goals_for - row.goals_against
    cells = {name: Cell(words.number(count), count) for name, count in counts.items()}
    if row.points_per_game is not None:
        cells["points"] = Cell(f"{cells['points'].text} ({words.number(row.points_per_game, 2)})", row.points)
    return cells | {
        "goals": Cell(f"{row.goals_for}–{row.goals_against}", row.goals_for),
        "difference": Cell(words.signed(difference), difference),
    }


def _outlook(row: SeasonRow, forecast: Forecast, words: Wording, since: Moment | None) -> dict[str, Cell]:
    cells = {
        "expected": Cell(words.number(row.expected_points), row.expected_points),
        "range": Cell(f"{words.number(row.points_q10)}–{words.number(row.points_q90)}", row.points_q10),
    }
    chances, last_round = row.chances, {key: each.before for key, each in row.movements.items()}
    for zone in forecast.followed:
        before = _chance_then(since, row.team, zone.key) if since else last_round.get(zone.key)
        cells[f"p_{zone.key}"] = chance_cell(chances[zone.key], zone, words, before)
    return cells


def _fate(row: SeasonRow, words: Wording) -> str:
    """Returns what is settled of a club, play-offs included, which its place alone may not show."""
    _ = words.gettext
    names = {"champion": _("Champions"), "promoted": _("Promoted"), "relegated": _("Relegated")}
    return " · ".join(names[outcome] for outcome, chance in row.outcomes.items() if chance == 1)


def _chance_then(moment: Moment | None, club: str, zone: str) -> float | None:
    return moment.clubs[club].zones.get(zone) if moment and club in moment.clubs else None


def _strengths(forecast: Forecast, words: Wording) -> dict[str, Cell]:
    return {
        team.name: Cell(words.signed(team.strength.mean, 2) if team.known else "?", team.strength.mean)
        for team in forecast.teams
    }


def _notes(forecast: Forecast, words: Wording) -> Iterator[str]:
    for row in forecast.table:
        if row.deduction > 0:
            sentence = words.ngettext(
                "%(club)s have had %(num)d point deducted.",
                "%(club)s have had %(num)d points deducted.",
                row.deduction,
            )
            yield sentence % {"club": row.team, "num": row.deduction}
    if not (forecast.season or any(row.group for row in forecast.table)):
        yield words.gettext(
            "Every result so far counts here. The official table may differ, as after a split."
        )
    if any(row.points_per_game is not None for row in forecast.table):
        yield words.gettext("The table goes by points per game, which are in brackets.")
    yield from map(words.gettext, forecast.assumptions)
    if forecast.format_assumed and forecast.season:
        yield words.gettext("How often the clubs meet is only assumed, so nothing is shown as settled.")
    yield from filter(None, [lacks_sentence(forecast, words)])
