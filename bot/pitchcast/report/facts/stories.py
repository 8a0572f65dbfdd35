"""The facts that the posts of a round or a week share with its report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.match import Match
from pitchcast.domain.moment import Entry, Moment
from pitchcast.domain.outlook import Decider
from pitchcast.domain.rounds import Round, Week
from pitchcast.domain.rules import Zone
from pitchcast.report.facts.clubs import focus_club
from pitchcast.report.facts.lines import (
    MatchLine,
    best_few,
    by_importance,
    in_playing_order,
    in_their_ties,
    match_that_matters,
)
from pitchcast.report.facts.news import RANKING, SETTLED, News, headlines, of_ratings
from pitchcast.report.facts.races import Race
from pitchcast.report.facts.reviews import Review
from pitchcast.report.facts.settled import round_deciders
from pitchcast.report.text.wording import wording

_MATCHES_THAT_MATTER = 3
_NEARLY_MISPLACED = 3  # places between the table and the ratings


@dataclass(frozen=True)
class RoundStory:
    round: Round
    name: str  # of the competition
    label: str  # of the round, with its leg, in the reader's language
    forecast: Forecast  # the preview's
    sealed: bool  # the preview's forecast was stored by the real clock
    lines: tuple[MatchLine, ...]  # in playing order
    key_match: MatchLine | None
    focus: str | None  # the operator's club, as this competition names it
    review: Review | None
    notes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the operator's, by kind of post

    @property
    def national(self) -> bool:
        return self.forecast.national

    @property
    def zones(self) -> dict[str, Zone]:
        return self.forecast.zones_by_key

    @property
    def has_ties(self) -> bool:
        """Tells whether the round's matches may go on after 90 minutes."""
        keys = {match.key for tie in self.forecast.ties for match in tie.matches}
        return any(line.key in keys for line in self.lines) or (
            not self.forecast.table and self.forecast.kind == "cup"
        )

    @cached_property
    def told(self) -> tuple[MatchLine, ...]:
        """Returns the lines that a post has room for."""
        return best_few(self.lines, self.forecast) if self.has_ties else self.lines

    @property
    def is_part_of_a_round(self) -> bool:
        """Tells whether other ties of the same knockout round are played at another time."""
        keys = {line.key for line in self.lines}
        for each in self.forecast.every_round:
            if here := sum(match.key in keys for tie in each.ties for match in tie.matches):
                return here < len(each.ties) + len(each.undrawn)
        return False

    @property
    def focus_match(self) -> MatchLine | None:
        return next((line for line in self.lines if line.focus), None)


def round_story(
    round_: Round, forecast: Forecast, entry: Entry, after: Review | None, settings: Settings
) -> RoundStory:
    """`forecast` and its `entry` are the preview's. `after` is None until the round is reviewed."""
    focus = focus_club(forecast, settings)
    latest = after.forecast if after else forecast
    foreseen_lines = (_foreseen(match, forecast, entry, focus) for match in round_.matches)
    lines = in_playing_order(in_their_ties(foreseen_lines, latest))
    if not round_.reviewed_at:  # a rearranged match may have been played by now
        lines = tuple(
            line for line in lines if line.off or (line.match.starts or round_.starts) >= round_.starts
        )
    # Only the final table says which of a league's play-offs a tie is in, so the Forecast names its round.
    ties = (line.fixture for line in lines if line.fixture and line.fixture.p_home_advances is not None)
    worked_out = next((fixture.round for fixture in ties if forecast.kind == "league"), "")
    return RoundStory(
        round=round_,
        name=latest.name,
        label=wording(settings).round_label(round_, worked_out),
        forecast=forecast,
        sealed=entry.sealed,
        lines=lines,
        key_match=match_that_matters((line for line in lines if after or not line.off), forecast),
        focus=focus,
        review=after and replace(after, lines=lines),
    )


def _foreseen(match: Match, forecast: Forecast, entry: Entry, focus: str | None) -> MatchLine:
    """Returns the match with the chances that this Forecast gave it."""
    fixture = forecast.listed_fixtures.get(match.key)
    chances = fixture.chances if fixture else None
    if fixture and fixture.home == match.away:  # a source has since changed the host
        chances, fixture = (fixture.p_away, fixture.p_draw, fixture.p_home), None
    # No feed had announced the match, but a forecast made before it holds chances for every pairing.
    paired = {match.home, match.away} <= set(forecast.head_to_head.clubs) and not match.neutral
    if not chances and paired and match.starts and entry.made_at <= match.starts:
        chances = forecast.head_to_head.between(match.home, match.away).chances
    return MatchLine(match, chances, fixture, focus=focus in (match.home, match.away))


@dataclass(frozen=True)
class CompetitionWeek(Review):
    """This reviews one competition's week, and holds the week that lies ahead of it."""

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
    def untold(self) -> list[News]:
        """Returns what was settled, and the largest news that no review has told, or else that one has."""
        told = {(each.kind, each.clubs[0]) for each in self.reviewed}
        matches = {each.line.key for each in self.reviewed if each.line}
        fresh = [
            each
            for each in self.news
            if each.kind in (*SETTLED, "final", "finalists", "advanced")
            or not ((each.kind, each.clubs[0]) in told or (each.line and each.line.key in matches))
            if each.kind != "top"  # the post lists the leaders' points
        ]
        return headlines(fresh, 2) or self.main_headlines

    @property
    def new_fortunes(self) -> list[News]:
        """Returns the `fortunes` that the post has not told, and that were not nearly so a week ago."""
        old = [each[:2] for each in of_ratings(self.earlier, _NEARLY_MISPLACED)] if self.earlier else []
        told = [each.line for each in self.untold if each.line]
        return [each for each in self.fortunes if each[:2] not in old and each.line not in told]

    @property
    def race(self) -> Race | None:
        """Returns the race to chart: one that this week settled, or else the first that is open."""
        followed = [race for race in self.races if race.headline or race.for_the_trophy]
        return next((race for race in followed if not race.settled or race.mover), None)

    @property
    def key_matches(self) -> list[MatchLine]:
        """Returns the matches ahead that matter most and the operator's club's, in playing order."""
        foremost = by_importance(self.ahead, self.forecast)[:_MATCHES_THAT_MATTER]
        return [line for line in self.ahead if line in foremost or line.focus]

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
        """Returns the first day of the week that the story looks back on."""
        return self.week.monday - timedelta(days=7)

    @property
    def last_day(self) -> date:
        return self.week.monday - timedelta(days=1)

    @property
    def results(self) -> list[MatchLine]:
        return [line for part in self.parts for line in part.lines]

    @property
    def by_news(self) -> list[CompetitionWeek]:
        """Returns the competitions, the one with the largest news first."""
        return sorted(
            self.parts, key=lambda part: RANKING.index(part.news[0].kind) if part.news else len(RANKING)
        )
