"""A match as a post or a report lists it: what was said beforehand, and what happened."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any, NamedTuple

from pitchcast.domain.forecast import Fixture, Forecast
from pitchcast.domain.match import Match, Score, Status
from pitchcast.domain.moment import Call
from pitchcast.domain.outlook import Swing
from pitchcast.report.facts.races import tells_clubs_apart

_SWING_WORTH_TELLING = 0.04
# An outcome is an upset if it was given less than this, by a match's own result or by a tie's.
_UNLIKELY = {"win": 1 / 6, "draw": 1 / 8, "tie": 1 / 3}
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
    earlier_score: tuple[int, ...] | None = None  # of the tie's match before it, with this host's goals first
    two_legs: bool = False
    ends_a_knockout: bool = False  # its winner has no next round
    is_final: bool = False  # for the trophy

    @classmethod
    def of(cls, fixture: Fixture, focus: str | None = None) -> "MatchLine":
        when = fixture.kickoff
        day, kickoff = (when.date(), when) if isinstance(when, datetime) else (when, None)
        match = Match(fixture.home, fixture.away, day, kickoff, round=fixture.round, neutral=fixture.neutral)
        return cls(match, fixture.chances, fixture, focus=focus in (fixture.home, fixture.away))

    def side(self, club: str) -> int:
        """Returns 1 for the host and -1 for the visitor: the step that reads scores from the club's side."""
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
    def goals(self) -> Score | None:
        """Returns the score after any extra time."""
        return self.match.extra_time or self.match.score

    @property
    def scoreline(self) -> str:
        """Returns `2–1`, `1–1 (4–3)` after a shoot-out, or nothing without a result."""
        shootout = f" ({score_text(self.match.shootout)})" if self.match.shootout else ""
        return score_text(self.goals) + shootout if self.goals else ""

    @property
    def winner(self) -> str | None:
        """Returns the club that won after any extra time and penalties."""
        goals = self.match.shootout or self.goals
        return (self.home, None, self.away)[goals.outcome] if goals else None

    @property
    def aggregate(self) -> tuple[int, ...] | None:
        """Returns the score over both legs, once the second has been played."""
        if not (self.goals and self.earlier_score and self.two_legs):
            return None
        return self.goals.home + self.earlier_score[0], self.goals.away + self.earlier_score[1]

    def opponent(self, club: str) -> str:
        return self.away if club == self.home else self.home

    def result_for(self, club: str) -> str:
        """Returns W, D or L, after any extra time. It is empty for a match without a result."""
        results = "LLL" if self.match.winner == "neither" else "WDL"[:: self.side(club)]
        return results[self.goals.outcome] if self.goals else ""

    @property
    def swings(self) -> list[Swing]:
        """Returns each club's largest stake that is worth telling, with those who play first."""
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
        """Returns the chance given to the outcome after 90 minutes. An awarded match is not graded."""
        score = self.match.score
        return self.chances[score.outcome] if self.chances and score and self.match.played else None

    @property
    def chance_of_going_through(self) -> float | None:
        """Returns the chance that was given to the club that won the tie."""
        home = self.fixture.p_home_advances if self.fixture else None
        if home is None or self.through is None:
            return None
        return home if self.through == self.home else 1 - home

    @property
    def upset(self) -> float | None:
        """Returns the chance that was given to what happened, if it was small enough to make an upset."""
        if self.called is None or not self.match.score:
            return None
        if self.through:  # a favourite that loses a second leg, or needs extra time, has not been upset
            chance, kind = self.chance_of_going_through, "tie"
        else:
            chance, kind = self.chance_of_result, "draw" if self.match.score.outcome == 1 else "win"
        return chance if chance and chance < _UNLIKELY[kind] else None

    @property
    def underdog(self) -> str:
        """Returns the club that deserves the credit for an upset."""
        home, _, away = self.chances or (0, 0, 0)
        return self.through or self.winner or (self.home if home < away else self.away)

    @property
    def no_favourite(self) -> bool:
        return bool(self.fixture and self.fixture.no_favourite)

    @property
    def tie_favourite(self) -> tuple[str, float] | None:
        """Returns the club that is likelier to win a cup tie, and its chance."""
        home = self.fixture.p_home_advances if self.fixture else None
        if home is None or self.no_favourite:
            return None
        return (self.home, home) if home >= 0.5 else (self.away, 1 - home)

    @property
    def called(self) -> bool | None:
        """Tells whether the likeliest outcome came about."""
        chance = self.chance_of_result
        return (
            None if chance is None or not self.chances or self.no_favourite else chance == max(self.chances)
        )


class ChangedResult(NamedTuple):
    line: MatchLine
    was: str  # empty for a result that came late


def score_text(goals: Sequence[int]) -> str:
    return f"{goals[0]}–{goals[1]}"


def in_playing_order(lines: Iterable[MatchLine]) -> tuple[MatchLine, ...]:
    return tuple(sorted(lines, key=lambda line: (str(line.match.starts or "never"), line.home)))


def in_their_ties(lines: Iterable[MatchLine], forecast: Forecast) -> list[MatchLine]:
    """Adds to each line what the Forecast knows of its tie: the first leg, and who went through."""
    known: dict[str, dict[str, Any]] = {}
    for rounds in (forecast.cup_rounds, *(play_off.rounds for play_off in forecast.play_offs)):
        for each, tie in ((round_, tie) for round_ in rounds for tie in round_.ties):
            for before, match in zip([None, *tie.matches], tie.matches, strict=False):
                goals = before and (before.extra_time or before.score)
                known[match.key] = {
                    "through": tie.winner if match is tie.matches[-1] else None,
                    "earlier_score": before and goals and goals[:: 1 if before.home == match.home else -1],
                    "two_legs": each.legs == 2,
                    "ends_a_knockout": each is rounds[-1],
                    "is_final": each is rounds[-1] and rounds is forecast.cup_rounds,
                }
    return [replace(line, **known[line.key]) if line.key in known else line for line in lines]


def by_importance(lines: Iterable[MatchLine], forecast: Forecast) -> list[MatchLine]:
    """Puts first the match that moves the season's chances most, or else whose weaker side is strongest."""
    proven, wins = _proven_strengths(forecast), {row.team: row.win for row in forecast.cup}
    floor = min(proven.values(), default=0) - 1

    def importance(line: MatchLine) -> tuple[float, list[float]]:
        moved = line.fixture.stakes.importance if line.fixture and line.fixture.stakes else 0
        if line.fixture and (advances := line.fixture.p_home_advances) is not None:
            # The chance of the trophy that the loser is expected to give up: little, if the tie is dead.
            moved += (1 - advances) * wins.get(line.home, 0) + advances * wins.get(line.away, 0)
        return round(moved, 2), sorted(proven.get(club, floor) for club in line.match.pairing)

    return sorted(lines, key=importance, reverse=True)


def match_that_matters(lines: Iterable[MatchLine], forecast: Forecast) -> MatchLine | None:
    known = {team.name for team in forecast.teams if team.known} if tells_clubs_apart(forecast) else set()
    rated = (line for line in lines if line.chances and not known.isdisjoint(line.match.pairing))
    return next(iter(by_importance(rated, forecast)), None)


def by_interest(lines: Sequence[MatchLine], forecast: Forecast) -> list[MatchLine]:
    """Puts the operator's club first, then the match that matters, and then those of the strongest clubs."""
    proven, key = _proven_strengths(forecast), match_that_matters(lines, forecast)
    floor = min(proven.values(), default=0) - 1

    def interest(line: MatchLine) -> tuple[bool, bool, float]:
        weaker, stronger = sorted(proven.get(club, floor) for club in line.match.pairing)
        return line.focus, line is key, 2 * stronger + weaker

    return sorted(lines, key=interest, reverse=True)


def best_few(ties: Sequence[MatchLine], forecast: Forecast) -> tuple[MatchLine, ...]:
    """Cuts a knockout round that is too long to read down to its best ties and its largest upsets."""
    if len(ties) <= _MOST_TIES:
        return tuple(ties)
    best = by_interest(ties, forecast)[:_BEST_FEW]
    others = [line for line in ties if line not in best]
    upsets = sorted((line for line in others if line.upset), key=lambda line: line.upset or 0)[:_UPSETS]
    return tuple(line for line in ties if line in best + upsets)


def _proven_strengths(forecast: Forecast) -> dict[str, float]:
    """Takes the low end of each strength, so that a little-known club does not pass for a strong one."""
    return {team.name: team.strength.q05 for team in forecast.teams if team.known}
