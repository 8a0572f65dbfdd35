"""What every answer is made with, and the questions that the bot asks back when there is a choice."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.publish.telegram.bot.commands import Answer, Button, handle, render
from pitchcast.publish.telegram.bot.directory import ClubDirectory, forecast_in
from pitchcast.report import addresses
from pitchcast.report.facts.clubs import focus_club
from pitchcast.report.facts.lines import MatchLine
from pitchcast.report.text.wording import Wording, wording
from pitchcast.store.competition import StoredCompetition

MOST_CLUBS = 48
MOST_CHOICES = 8

_ALL = "#"  # a handle of nothing, which asks for the list of clubs
_NEVER = timedelta(days=1000)


@dataclass(frozen=True)
class Replies:
    directory: ClubDirectory
    settings: Settings  # with the reader's language
    now: datetime

    @property
    def words(self) -> Wording:
        return wording(self.settings)

    def forecast(self, stored: StoredCompetition) -> Forecast:
        return forecast_in(self.settings.language, stored)

    def about(
        self,
        template: str,
        stored: StoredCompetition,
        buttons: Sequence[Button] = (),
        page: str = "",
        **values: object,
    ) -> Answer:
        values |= {"out_of_date": stored.out_of_date, "forecast": self.forecast(stored)}
        page = page or addresses.competition_page(stored.key)
        return render(template, self.settings, buttons, page, **values)

    def sorry(self, reason: str, buttons: Sequence[Button] = (), **values: Any) -> Answer:
        return render("sorry", self.settings, buttons, reason=reason, **values)

    def coming(self, stored: StoredCompetition) -> list[MatchLine]:
        focus = focus_club(stored.forecast, self.settings)
        lines = (MatchLine.of(fixture, focus) for fixture in stored.forecast.fixtures)
        return [line for line in lines if line.match.ends and line.match.ends > self.now]

    def next_kickoff(self, stored: StoredCompetition) -> datetime:
        starts = (line.match.starts for line in self.coming(stored) if line.match.starts)
        return min(starts, default=self.now + _NEVER)

    @property
    def next_to_play(self) -> StoredCompetition:
        return min(self.directory.competitions, key=self.next_kickoff)

    def matches_ahead(self, club: str) -> list[tuple[StoredCompetition, MatchLine]]:
        ahead = [
            (stored, line)
            for stored, name, _ in self.directory.entrants[club]
            for line in self.coming(stored)
            if name in (line.home, line.away)
        ]
        return sorted(ahead, key=lambda each: each[1].match.starts or self.now)

    def one_club(self, command: str, typed: str) -> str | Answer:
        """Returns the id of the club that was typed, or else a question that leads to one."""
        club, stored = self.directory.find_subject(typed)
        if club:
            return club
        if not stored and typed not in ("", _ALL):
            return self.which_club(command, typed)
        if not stored and len(self.directory.competitions) > 1:
            return self.sorry("which competition", self.other_competitions(command, None))
        stored = stored or self.directory.competitions[0]
        out = {row.team for row in stored.forecast.cup if row.out}
        clubs = sorted((team.name for team in stored.forecast.teams), key=out.__contains__)[:MOST_CLUBS]
        buttons = [self.club_button(command, stored, name) for name in sorted(clubs)]
        return self.sorry("one club", buttons)

    def one_competition(self, command: str, typed: str) -> StoredCompetition | Answer:
        """Returns the competition that was typed, or a typed club's league, or else a question."""
        if stored := self.directory.find_subject(typed)[1] if typed else self.directory.competitions[0]:
            return stored
        if clubs := self.directory.find_clubs(typed).keys:
            return self.directory.at_home(clubs[0]).stored
        return self.sorry("no competition", self.other_competitions(command, None), typed=typed)

    def which_club(self, command: str, typed: str) -> Answer:
        clubs = self.directory.find_clubs(typed).keys[:MOST_CHOICES]
        if not clubs:
            lister = "follow" if command == "follow" else "team"
            return self.sorry("no club", [Button(self.words.gettext("All clubs"), lister, _ALL)], typed=typed)
        names = [self.directory.at_home(club).name for club in clubs]
        buttons = []
        for club, name in zip(clubs, names, strict=True):
            league = self.forecast(self.directory.at_home(club).stored).name
            label = f"{name} ({league})" if names.count(name) > 1 else name
            buttons.append(Button(label, command, handle(club)))
        return self.sorry("which club", buttons)

    def club_button(self, command: str, stored: StoredCompetition, name: str) -> Button:
        return Button(name, command, handle(self.directory.id_of(stored, name)))

    def other_competitions(self, command: str, shown: StoredCompetition | None) -> list[Button]:
        return [
            Button(self.forecast(stored).name, command, handle(stored.key))
            for stored in self.directory.competitions
            if stored is not shown
        ]
