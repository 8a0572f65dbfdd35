"""The Forecast as of any moment: a stored one that knew exactly that moment's results, or a need for one."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from pitchcast.domain.match import Match
from pitchcast.domain.moment import Entry, results_known
from pitchcast.domain.record import Record
from pitchcast.domain.rounds import Round

# A cup's Forecast also rests on other competitions, so one made much later knows too much.
_SOON_AFTER = timedelta(days=6)


class WantedForecast(NamedTuple):
    moment: datetime
    season: str
    known: str
    urgent: bool  # or else it is history, which is filled in after everything else


class Timeline:
    def __init__(
        self,
        results: Record,
        entries: Sequence[Entry],
        refused: Collection[str],
        superseded: Collection[int] = (),
    ) -> None:
        self._results = results
        self.entries = list(entries)  # in the order in which they were made
        self.refused = set(refused)  # the `known` of those that could not be made
        self._superseded = superseded  # ids of those that no report may rest on any more
        self.needs: list[WantedForecast] = []  # asked for, and neither stored nor refused
        self.known = cache(self._known)

    def latest(self, before: datetime | None = None) -> Entry | None:
        """Returns the last Forecast that was made live."""
        live = (entry for entry in reversed(self.entries) if not entry.reconstructed)
        return next((entry for entry in live if not before or entry.made_at < before), None)

    def find(self, season: str, moment: datetime, kept: int | None = None) -> Entry | None:
        """Finds a Forecast that knew just that moment's results. `kept`, the one in use, comes first."""
        alone = self._results.competition.kind == "league"
        right = [entry for entry in self._knowing(season, moment) if entry.id not in self._superseded]
        in_time = (entry for entry in right if alone or entry.made_at <= moment + _SOON_AFTER)
        return next((entry for entry in right if entry.id == kept), None) or next(in_time, None)

    def as_of(self, season: str, moment: datetime, urgent: bool, kept: int | None = None) -> Entry | None:
        return self.find(season, moment, kept) or self._ask(season, moment, urgent)

    def before(self, round_: Round, urgent: bool) -> Entry | None:
        """Finds or asks for the Forecast as of a round's first kick-off. A cup's must know the draw."""
        season, starts = round_.season, round_.starts
        league = self._results.competition.kind == "league"
        in_time = [
            entry
            for entry in self._knowing(season, starts)
            if entry.made_at <= starts
            if league or entry.made_at == starts or entry.lists(round_.first_day)
        ]
        if self.known(season, starts) in self.refused:  # an earlier one gives nothing away
            in_time += (entry for entry in reversed(self.entries) if entry.made_at <= starts)
        return min(in_time, key=lambda e: e.reconstructed, default=None) or self._ask(season, starts, urgent)

    def decided(self, season: str, moment: datetime) -> list[Match]:
        matches = (match for match in self._results.matches if match.season == season and match.decided)
        return [match for match in matches if (match.ends or moment) <= moment]

    def _known(self, season: str, moment: datetime) -> str:
        competition, today = self._results.competition, moment.date()
        deductions = (each for each in competition.rules.for_season(season).deductions if each.date <= today)
        withdrawn = "".join(f" {each.matches}" for each in competition.withdrawn(season, today))
        return results_known(self.decided(season, moment), deductions) + withdrawn

    def _knowing(self, season: str, moment: datetime) -> list[Entry]:
        known = self.known(season, moment)
        return [entry for entry in reversed(self.entries) if (entry.season, entry.known) == (season, known)]

    def _ask(self, season: str, moment: datetime, urgent: bool) -> Entry | None:
        if (known := self.known(season, moment)) not in self.refused and self._had_a_table(season, moment):
            self.needs.append(WantedForecast(moment, season, known, urgent))
        return None

    def _had_a_table(self, season: str, moment: datetime) -> bool:
        """Tells whether the table at a past moment is known, though undated results may lie on either side.

        If most results have dates, the rest are taken to be later ones that the dating source has yet to get.
        """
        spans = (m.played_between for m in self._results.matches if m.season == season and m.decided)
        ends = [last for first, last in filter(None, spans) if first < moment < last]
        by_then = self.decided(season, max(ends, default=moment))
        return not ends or 2 * sum(bool(match.when) for match in by_then) > len(by_then)
