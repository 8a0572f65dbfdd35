"""Shows one competition to its pages' templates. What several pages need is worked out once."""

from collections.abc import Container
from datetime import date
from functools import cached_property

from pitchcast.config.settings import Settings
from pitchcast.domain.outlook import Assumption
from pitchcast.domain.text import fingerprint
from pitchcast.report import addresses
from pitchcast.report.documents.sentences import lacks_sentence, season_title
from pitchcast.report.facts.clubs import Move, focus_club, latest_moves
from pitchcast.report.facts.news import News
from pitchcast.report.facts.races import (
    is_over,
    open_rounds,
    races,
    table_is_final,
    tells_clubs_apart,
    winner,
)
from pitchcast.report.facts.season_matches import SeasonMatches
from pitchcast.report.tables import clubs, exports
from pitchcast.report.tables.table import Row, Table
from pitchcast.report.text.wording import wording
from pitchcast.store.competition import StoredCompetition
from pitchcast.store.stories import load_latest_review

_MARKED_DOWN = -0.1  # in strength


class CompetitionView:
    def __init__(self, stored: StoredCompetition, settings: Settings, published: Container[str] = ()) -> None:
        self.stored, self._settings = stored, settings
        self.key = stored.key
        self.forecast = forecast = stored.forecast
        self.words, self.national = wording(settings, forecast.national), forecast.national
        self.name, self.out_of_date, self.providers = forecast.name, stored.out_of_date, stored.providers
        self.lacks = lacks_sentence(forecast, self.words)
        self.title = season_title(forecast)
        self.focus = focus_club(forecast, settings)
        self.matches = SeasonMatches(forecast, stored.matches, stored.calls, self.words, published)
        self.has_started = any(match.decided for match in stored.matches)
        self.is_over = is_over(forecast) and not forecast.open_play_offs
        self.winner = winner(forecast)
        self.races = races(forecast)
        self.open_rounds = open_rounds(forecast)
        self.tells_clubs_apart = tells_clubs_apart(forecast)
        self.has_home_advantage = bool(forecast.teams[0].home) or "home" in forecast.parameters
        self.teams = {team.name: team for team in forecast.teams}
        self.club_ids = {team.name: team.id or team.name for team in forecast.teams}  # 0.1.0 stored none
        self.season_rows = {row.team: row for row in forecast.season}
        self.cup_rows = {row.team: row for row in forecast.cup}
        self.zones = forecast.zones_by_key
        self.table_is_final = table_is_final(forecast)
        self.run_ins_known = {Assumption.SPLIT, Assumption.OPPONENTS}.isdisjoint(forecast.assumptions)
        self.club_pages = {club: addresses.club_page(self.key, club) for club in sorted(self.teams)}

    @cached_property
    def revision(self) -> str:
        """Returns a hash that changes with anything that the competition's pages show."""
        stored = self.stored
        rounds = [(round_.id, round_.revision) for round_ in stored.rounds]
        return fingerprint(repr((stored.entry, stored.out_of_date, stored.providers, rounds, stored.calls)))

    @cached_property
    def headlines(self) -> list[News]:
        review = load_latest_review(self.stored, self._settings)
        return review.headlines if review else []

    @cached_property
    def standings(self) -> Table:
        return clubs.league_table(self.forecast, self.words)

    @cached_property
    def table(self) -> dict[str, Row]:
        return {row.name: row for row in self.standings.rows}

    def rivals(self, club: str) -> list[Row]:
        """Returns the clubs among which a club will take its place: its group, or the whole league."""
        in_one_league = max(row.place for row in self.table.values()) == len(self.table)
        return list(self.table.values()) if in_one_league else self.standings.groups[self.table[club].group]

    @cached_property
    def strengths(self) -> Table:
        return clubs.ratings_table(self.forecast, self.words)

    @cached_property
    def ratings(self) -> dict[str, Row]:
        return {row.name: row for row in self.strengths.rows}

    @cached_property
    def idle_clubs(self) -> list[str]:
        """Lists the clubs that the model marks down in their next match, and whose every race is settled."""
        idle = {row.team for row in self.forecast.season if set(row.chances.values()) <= {0, 1}}
        return [name for name, team in self.teams.items() if name in idle and team.easing < _MARKED_DOWN]

    @cached_property
    def downloads(self) -> dict[str, str]:
        """Returns the titles of the CSV files that have at least one row, by name."""
        tables = exports.downloads(self.forecast, self.stored.history, self.stored.calls)
        return {name: self.words.gettext(title) for name, (title, rows) in tables.items() if next(rows, None)}

    def run_in_rank(self, club: str) -> int:
        """Ranks a club by the strength of its remaining opponents, with 1 for the hardest run-in."""
        own = self.season_rows[club].remaining_opponents or 0
        opponents = (row.remaining_opponents for row in self.forecast.season)
        return 1 + sum(strength is not None and strength > own for strength in opponents)

    def end_of(self, day: date) -> date:
        """Returns the last kick-off of one of the competition's days, which may be another day to readers."""
        kickoffs = (match.kickoff for match in self.stored.matches if match.day == day and match.decided)
        return max(filter(None, kickoffs), default=day)

    def moves(self, club: str) -> list[Move]:
        return latest_moves(self.stored.history, club, self.forecast.followed)
