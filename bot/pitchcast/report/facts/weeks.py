"""The facts that the weekly post shares with its report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from pitchcast.domain.moment import Moment
from pitchcast.domain.outlook import Decider
from pitchcast.domain.rounds import Week
from pitchcast.report.facts.lines import MatchLine, by_interest
from pitchcast.report.facts.news import RANKING, SETTLED, News, headlines, of_ratings
from pitchcast.report.facts.races import Race
from pitchcast.report.facts.reviews import Review
from pitchcast.report.facts.settled import round_deciders

_MATCHES_THAT_MATTER = 3
_NEARLY_MISPLACED = 3  # places between the table and the ratings


@dataclass(frozen=True)
class CompetitionWeek(Review):
    """One competition's week, and the week that lies ahead of it."""

    ahead: Sequence[MatchLine] = ()
    history: Sequence[Moment] = ()  # the season's chances so far, oldest first
    reviewed: Sequence[News] = ()  # what the reviews of its rounds led with
    focus: str | None = None

    @property
    def key(self) -> str:
        return self.forecast.competition

    @property
    def name(self) -> str:
        return self.forecast.name

    @property
    def results(self) -> Sequence[MatchLine]:
        return self.lines

    @property
    def untold(self) -> list[News]:
        """What was settled, and the largest news that no review has told."""
        told = {(each.kind, each.clubs[0]) for each in self.reviewed}
        matches = {each.line.key for each in self.reviewed if each.line}
        fresh = (
            each
            for each in self.news
            if each.kind in (*SETTLED, "final", "finalists")
            or not ((each.kind, each.clubs[0]) in told or (each.line and each.line.key in matches))
            if each.kind not in ("top", "result")
        )
        return headlines(list(fresh), 2)

    @property
    def new_fortunes(self) -> list[News]:
        """These are the `fortunes` that the post has not told, and that were not nearly so a week ago."""
        old = [each[:2] for each in of_ratings(self.earlier, _NEARLY_MISPLACED)] if self.earlier else []
        told = [each.line for each in self.untold if each.line]
        return [each for each in self.fortunes if each[:2] not in old and each.line not in told]

    @property
    def race(self) -> Race | None:
        """The race to chart: one that this week settled, or else the first that is open."""
        followed = [race for race in self.races if race.headline or race.for_the_trophy]
        return next((race for race in followed if not race.settled or race.mover), None)

    @property
    def key_matches(self) -> list[MatchLine]:
        """The matches ahead that matter most and those of the operator's club, in playing order."""
        neutral = by_interest([replace(line, focus=False) for line in self.ahead], self.forecast)
        keys = [
            line.key for line in sorted(neutral, key=lambda line: -line.importance)[:_MATCHES_THAT_MATTER]
        ]
        return [line for line in self.ahead if line.key in keys or line.focus]

    @property
    def deciders(self) -> list[Decider]:
        return round_deciders(self.forecast, self.ahead, self.focus)


@dataclass(frozen=True)
class WeekStory:
    week: Week
    parts: tuple[CompetitionWeek, ...]  # a competition at rest has no results and nothing ahead
    notes: Sequence[str] = ()  # the operator's

    @property
    def national(self) -> bool:
        return all(part.forecast.national for part in self.parts)

    @property
    def first_day(self) -> date:
        """The first day of the week that it looks back on."""
        return self.week.monday - timedelta(days=7)

    @property
    def last_day(self) -> date:
        return self.week.monday - timedelta(days=1)

    @property
    def results(self) -> list[MatchLine]:
        return [line for part in self.parts for line in part.lines]

    @property
    def by_news(self) -> list[CompetitionWeek]:
        """The competitions, the one with the largest news first."""
        return sorted(
            self.parts, key=lambda part: RANKING.index(part.news[0].kind) if part.news else len(RANKING)
        )
