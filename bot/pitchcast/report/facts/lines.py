"""A match as a post or a report lists it: what was said beforehand, and what happened."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from pitchcast.domain.call import Call
from pitchcast.domain.forecast import Fixture, Forecast
from pitchcast.domain.match import Match, Status
from pitchcast.domain.outlook import Swing
from pitchcast.report.facts.races import tells_clubs_apart

_SWING_WORTH_TELLING = 0.03
_AN_UPSET = 0.45  # the chance of going through
_MOST_TIES, _BEST_FEW, _UPSETS = 12, 8, 3


@dataclass(frozen=True)
class MatchLine:
    match: Match
    chances: tuple[float, float, float] | None = None  # None if nothing was said before the match
    fixture: Fixture | None = None  # None also if it was forecast only as a pairing
    through: str | None = None  # the winner of a cup tie that this match settled
    focus: bool = False  # the operator's club plays
    call: Call | None = None  # its entry in the track record
    address: str | None = None  # of its page on the site

    @classmethod
    def of(cls, fixture: Fixture, focus: str | None = None) -> "MatchLine":
        when = fixture.kickoff
        day, kickoff = (when.date(), when) if isinstance(when, datetime) else (when, None)
        match = Match(fixture.home, fixture.away, day, kickoff, round=fixture.round, neutral=fixture.neutral)
        return cls(match, fixture.chances, fixture, focus=focus in (fixture.home, fixture.away))

    def side(self, club: str) -> int:
        """1 for the host and -1 for the visitor: the step that reads chances and scores from its side."""
        return 1 if self.home == club else -1

    @property
    def key(self) -> str:
        return (self.fixture or self.match).key

    @property
    def home(self) -> str:
        return self.match.home

    @property
    def away(self) -> str:
        return self.match.away

    @property
    def when(self) -> date | None:
        return self.match.when

    @property
    def scoreline(self) -> str:
        """`2–1`, after any extra time, or `1–1 (4–3)` after a shoot-out. Empty without a result."""
        goals, shootout = self.match.extra_time or self.match.score, self.match.shootout
        if goals is None:
            return ""
        return score_text(goals) + (f" ({score_text(shootout)})" if shootout else "")

    @property
    def winner(self) -> str | None:
        """As the scoreline shows it."""
        goals = self.match.shootout or self.match.extra_time or self.match.score
        return (self.home, None, self.away)[goals.outcome] if goals else None

    @property
    def knocked_out(self) -> str:
        return self.away if self.through == self.home else self.home

    @property
    def swings(self) -> list[Swing]:
        """Each club's largest stake in the result, if it is worth telling. Those who play come first."""
        largest: dict[str, Swing] = {}
        for swing in self.fixture.stakes.every_swing if self.fixture and self.fixture.stakes else ():
            if abs(swing.if_home - swing.if_away) >= _SWING_WORTH_TELLING:
                largest.setdefault(swing.team, swing)
        return sorted(largest.values(), key=lambda swing: swing.team not in (self.home, self.away))

    @property
    def off(self) -> bool:
        return self.match.status in (Status.POSTPONED, Status.CANCELLED, Status.ABANDONED)

    @property
    def chance_of_result(self) -> float | None:
        """The chance given to the outcome after 90 minutes. An awarded match is not graded."""
        score = self.match.score
        return self.chances[score.outcome] if self.chances and score and self.match.played else None

    @property
    def chance_of_going_through(self) -> float | None:
        """The chance given to the club that won the tie."""
        home = self.fixture.p_home_advances if self.fixture else None
        if home is None or self.through is None:
            return None
        return home if self.through == self.home else 1 - home

    @property
    def no_favourite(self) -> bool:
        return bool(self.fixture and self.fixture.no_favourite)

    @property
    def tie_favourite(self) -> tuple[str, float] | None:
        """The club likelier to win a cup tie, and its chance."""
        home = self.fixture.p_home_advances if self.fixture else None
        if home is None or self.no_favourite:
            return None
        return (self.home, home) if home >= 0.5 else (self.away, 1 - home)

    @property
    def called(self) -> bool | None:
        """Whether the likeliest outcome came about."""
        chance = self.chance_of_result
        return (
            None if chance is None or not self.chances or self.no_favourite else chance == max(self.chances)
        )


def score_text(goals: tuple[int, int]) -> str:
    return f"{goals[0]}–{goals[1]}"


def in_playing_order(lines: Iterable[MatchLine]) -> tuple[MatchLine, ...]:
    return tuple(sorted(lines, key=lambda line: (str(line.match.starts or "never"), line.home)))


def biggest_surprise(lines: Iterable[MatchLine]) -> MatchLine | None:
    """In a cup, the least likely club to go through, and not a favourite who needed extra time."""
    foreseen = [line for line in lines if line.called is not None]
    if upsets := [line for line in foreseen if (line.chance_of_going_through or 1) < _AN_UPSET]:
        return min(upsets, key=lambda line: line.chance_of_going_through or 0)
    in_normal_time = (
        line
        for line in foreseen
        if not line.called
        if line.chance_of_going_through is None and not (line.match.extra_time or line.match.shootout)
    )
    return min(in_normal_time, key=lambda line: line.chance_of_result or 0, default=None)


def ties_settled(forecast: Forecast) -> dict[str, str]:
    """Who went through, by the key of the tie's last match."""
    return {tie.matches[-1].key: tie.winner for tie in forecast.ties if tie.winner and tie.matches}


def match_that_matters(lines: Iterable[MatchLine], forecast: Forecast) -> MatchLine | None:
    """The one that moves the season most. Failing that, the one whose weaker side is strongest."""
    if not tells_clubs_apart(forecast):
        return None
    proven = _proven_strengths(forecast)

    def weight(line: MatchLine) -> tuple[float, list[float]]:
        stakes = line.fixture.stakes if line.fixture else None
        sides = sorted(proven.get(club, -math.inf) for club in line.match.pairing)
        return round(stakes.importance, 2) if stakes else 0, sides

    known = (line for line in lines if line.chances and not proven.keys().isdisjoint(line.match.pairing))
    return max(known, key=weight, default=None)


def by_interest(lines: Sequence[MatchLine], forecast: Forecast) -> list[MatchLine]:
    """The operator's club, the match that matters, and then those of the strongest clubs."""
    proven, key = _proven_strengths(forecast), match_that_matters(lines, forecast)
    floor = min(proven.values(), default=0) - 1

    def interest(line: MatchLine) -> tuple[bool, bool, float]:
        weaker, stronger = sorted(proven.get(club, floor) for club in line.match.pairing)
        return line.focus, line is key, 2 * stronger + weaker

    return sorted(lines, key=interest, reverse=True)


def best_few(ties: Sequence[MatchLine], forecast: Forecast) -> tuple[MatchLine, ...]:
    """Of a knockout round that is too long to read: those of most interest, and the largest upsets."""
    if len(ties) <= _MOST_TIES:
        return tuple(ties)
    best = by_interest(ties, forecast)[:_BEST_FEW]
    others = [line for line in ties if line not in best]
    for _ in range(_UPSETS):
        if upset := biggest_surprise(others):
            others.remove(upset)
    return tuple(line for line in ties if line not in others)


def _proven_strengths(forecast: Forecast) -> dict[str, float]:
    """Each known club's low end, so that one of which little is known does not pass for a strong one."""
    return {team.name: team.strength.q05 for team in forecast.teams if team.known}
