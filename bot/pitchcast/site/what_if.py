"""What the what-if page shows, and the data that its script works on."""

import json
from functools import cached_property
from typing import Any, NamedTuple

from pitchcast.domain.outlook import CUP_WIN, Verdict
from pitchcast.domain.rules import Zone
from pitchcast.report import addresses
from pitchcast.report.text.percentages import whole_percentages
from pitchcast.site.view import CompetitionView

_ROUNDS_SHOWN = 3  # of a cup: the next, and the last two


class AimColumn(NamedTuple):
    key: str  # of its aim in the data
    name: str
    kind: str
    chances: dict[str, float]  # today's, by club
    zone: Zone | None = None


class WhatIfPage:
    def __init__(self, view: CompetitionView) -> None:
        assert view.stored.playable
        self._view, self._game = view, json.loads(view.stored.playable)
        self.clubs: list[str] = self._game["clubs"]
        self.table_is_open = any(match["phase"] is not None for match in self._game["matches"])
        self.shows_table = self.table_is_open or not view.forecast.cup
        self.cup_rows = [row for row in view.forecast.cup if not row.out]

    @cached_property
    def columns(self) -> list[AimColumn]:
        forecast, words = self._view.forecast, self._view.words
        columns = []
        if self.shows_table:
            for zone in forecast.followed:
                chances = {row.team: row.chances[zone.key] for row in forecast.season}
                columns.append(AimColumn(zone.key, words.zone_name(zone), zone.kind, chances, zone))
            return columns
        rounds = self._view.open_rounds
        for name in rounds[:1] + rounds[1:][1 - _ROUNDS_SHOWN :]:
            chances = {row.team: row.reach[name] for row in self.cup_rows}
            columns.append(AimColumn(f"reach {name}", words.round_name(name), "top", chances))
        chances = {row.team: row.win for row in self.cup_rows}
        return [*columns, AimColumn(CUP_WIN, words.gettext("Trophy"), "title", chances)]

    @cached_property
    def goals(self) -> list[dict[str, Any]]:
        """Lists what a club may need results for. A `line` is the lowest place that reaches the goal."""
        forecast, words, _ = self._view.forecast, self._view.words, self._view.words.gettext
        if not (self.table_is_open and forecast.may_settle):
            return []
        zones, goals = {zone.key: zone for zone in forecast.zones}, []
        verdicts = [
            verdict for verdict in map(Verdict.model_validate, self._game["verdicts"]) if verdict.above
        ]
        fallbacks = {verdict.play_off for verdict in verdicts if verdict.kind == "safe"}
        for verdict in (each for each in verdicts if each.kind != "clear" or each.place not in fallbacks):
            zone = zones[verdict.zone]
            wider = _("{zone} or better") if zone.first > 1 else "{zone}"
            name = (_("Clear of: {zone}") if zone.bottom else wider).format(zone=words.zone_name(zone))
            key, name = ("safety", _("Staying up")) if verdict.kind == "safe" else (zone.key, name)
            play_off = verdict.play_off and {"line": verdict.play_off} | self._play_off_words(verdict)
            goals.append({"key": key, "name": name, "line": verdict.place, "play_off": play_off})
        return goals

    def _play_off_words(self, verdict: Verdict) -> dict[str, Any]:
        _ = self._view.words.gettext
        if verdict.kind == "safe":
            return {
                "sure": _("They are safe from automatic relegation, but not from the play-off."),
                "only": _("They can only stay up through the play-off."),
                "outright": _("To stay up without a play-off"),
                "heading": _("To escape automatic relegation"),
            }
        return {
            "sure": _("They are sure of the play-offs at least."),
            "only": _("They can only go up through the play-offs."),
            "outright": _("To go up without the play-offs"),
            "heading": _("To reach the play-offs at least"),
        }

    def data(self) -> dict[str, Any]:
        """Returns the script's data. A match without an `id` is no fixture, and cannot be picked."""
        view, words = self._view, self._view.words
        matches = [dict(match) for match in self._game["matches"]]
        numbers = {match.pop("key"): number for number, match in enumerate(matches)}
        rounds = []
        for group in view.matches.coming + view.matches.later:
            lines = [line for line in group.lines if line.key in numbers and line.chances]
            for line in lines:
                matches[numbers[line.key]] |= {
                    "id": addresses.match_id(line.key),
                    "day": words.day(words.local_day(line.when)) if line.when else "",
                    "shares": whole_percentages(line.chances or ()),
                    "favourite": 0 if line.chances and line.chances[0] >= line.chances[2] else 2,
                }
            rounds += [{"label": group.label, "matches": [numbers[line.key] for line in lines]}] * bool(lines)
        return {
            "game": self._game
            | {"matches": matches, "inDoubt": not (view.forecast.may_settle or view.forecast.cup)},
            "goals": self.goals,
            "rounds": rounds,
            "columns": {column.key: column.name for column in self.columns},
            "words": self._words(),
        }

    def _words(self) -> dict[str, Any]:
        _ = self._view.words.gettext
        return {
            "start": _("Pick a result to see the chances change."),
            "played": _("Picks: {picks}. Margin of error: at most ±{margin} percentage points."),
            "still": _("No chance has clearly changed."),
            "certain": _("Certain"),
            "impossible": _("Impossible"),
            "share": _("Copy a link"),
            "copied": _("Link copied"),
            "goals": _("Goals for {club}"),
            "sure": _("They are already sure of it."),
            "lost": _("It is out of their reach."),
            "noWay": _("We found no set of results that settles it."),
            "ways": _("Any one of these is enough, whatever else happens."),
            "way": _("This is enough, whatever else happens."),
            "apply": _("Pick these"),
            "margin": _("With this, it may come down to the margins."),
            "margins": _("With any one of these, it may come down to the margins."),
            "onlyMargins": _("No wins, draws or losses settle it by themselves. The margins decide."),
            "decider": _("These results may lead to a play-off for the place."),
            "more": _("There are other ways too."),
            "badScore": _("A score is two whole numbers from 0 to 20."),
            "needs": {
                "W": _("{club} beat {opponents}."),
                "D": _("{club} draw with {opponents}."),
                "WD": _("{club} avoid defeat against {opponents}."),
                "L": _("{club} lose to {opponents}."),
                "DL": _("{club} fail to beat {opponents}."),
                "WL": _("{club} do not draw with {opponents}."),
            },
        }
