"""Reads what the store holds on one competition, each part when a page or an answer first asks for it."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from pitchcast.domain.forecast import Fixture, Forecast
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match
from pitchcast.domain.moment import Call, Moment
from pitchcast.domain.record import current_names
from pitchcast.domain.rounds import Round
from pitchcast.store import archive, calls, forecasts, problems, results
from pitchcast.store.database import Database


@dataclass(frozen=True)
class StoredCompetition:
    db: Database
    entry: forecasts.Entry  # of the latest Forecast
    providers: tuple[str, ...] = ()  # to credit
    followed_until: date | None = None  # the service was alive in the week from this Monday

    @property
    def key(self) -> str:
        return self.entry.competition

    @cached_property
    def forecast(self) -> Forecast:
        return forecasts.load_forecast(self.db, self.entry.id)

    @cached_property
    def inputs(self) -> Inputs:
        return forecasts.load_inputs(self.db, self.entry.id)

    @cached_property
    def matches(self) -> list[Match]:
        """These are the season's matches as the Forecast saw them, so that the two cannot disagree."""
        return self.inputs.season_matches

    @cached_property
    def record(self) -> dict[str, Match]:
        """These are every season's matches as they stand today, by key."""
        return {match.key: match for match in results.load_matches(self.db, self.key)}

    @property
    def dropped(self) -> list[Match]:
        """These matches have been taken back by their sources. Only their seasons and clubs are known."""
        revisions = results.load_revisions(self.db, self.key, limit=-1)
        return [Match(r.home, r.away, season=r.season) for r in revisions if r.field == "match"]

    def calls_of(self, club: str) -> list[Call]:
        return [call for call in self.calls if club in (call.home, call.away)]

    def last_forecast_with(self, club: str) -> Forecast | None:
        """Returns the final Forecast of the last season in which a match of the club was forecast."""
        seasons = (call.season for call in self.calls_of(club)[-1:])
        entries = forecasts.season_entries(self.db, self.key, *seasons)
        last = max(entries, key=lambda entry: (entry.last_result or date.min, entry.id), default=None)
        return last and forecasts.load_forecast(self.db, last.id)

    @cached_property
    def playable(self) -> str | None:
        return forecasts.load_playable(self.db, self.entry.id)

    @cached_property
    def calls(self) -> list[Call]:
        """These are the forecasts of every season's played matches, oldest first."""
        return calls.load_calls(self.db, self.key)

    def called_fixture(self, match_key: str) -> Fixture | None:
        return calls.load_called_fixture(self.db, self.key, match_key)

    @cached_property
    def rounds(self) -> list[Round]:
        """These are this season's announced rounds, oldest first."""
        return archive.load_rounds(self.db, self.key, self.entry.season)

    @cached_property
    def names(self) -> dict[str, str]:
        """This gives each club's name today, by any that it has had."""
        return current_names(results.load_clubs(self.db, self.key))

    @cached_property
    def history(self) -> list[Moment]:
        """This has the season's first forecast, each review's and the latest, under the latest's names."""
        entries = forecasts.season_entries(self.db, self.key, self.entry.season)
        entries.sort(key=lambda entry: (entry.last_result or date.min, entry.made_at))
        steps = {entries[0].id, *(round_.review_forecast for round_ in self.rounds)} - {self.entry.id}
        moments = [
            forecasts.load_moment(self.db, entry.id).model_copy(update={"reconstructed": not entry.sealed})
            for entry in (*(entry for entry in entries if entry.id in steps), self.entry)
        ]
        latest = {self.names.get(club, club): club for club in moments[-1].clubs}
        shown = {old: latest[name] for old, name in self.names.items() if name in latest}
        return [moment.under(shown | {club: club for club in latest.values()}) for moment in moments]

    @cached_property
    def out_of_date(self) -> bool:
        """Says whether a refit was refused, or results are overdue."""
        return problems.is_out_of_date(self.db, self.key)


def load_competition(
    db: Database, key: str, providers: tuple[str, ...] = (), followed_until: date | None = None
) -> StoredCompetition | None:
    """Returns what is stored of a competition, or None until it has a Forecast."""
    entry = forecasts.latest_entry(db, key)
    return entry and StoredCompetition(db, entry, providers, followed_until)
