"""A knockout's matches as ties: who is ahead in each, who won it, and which tie each club went on to."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from pitchcast.domain.format import RoundRules
from pitchcast.domain.match import Match, Status


@dataclass(eq=False)
class KnockoutTie:
    """A tie is the matches that settle which of two clubs goes through. `home` hosts the first."""

    home: str
    away: str
    matches: list[Match] = field(default_factory=list)
    before: dict[str, "KnockoutTie"] = field(default_factory=dict)  # by club: the tie that it came from
    after: dict[str, "KnockoutTie"] = field(default_factory=dict)  # by club: the tie that it went on to
    better: str | None = None  # the club that was placed higher in the table before the knockout
    walkover: str | None = None  # the club whose rival has withdrawn, before the tie or since

    @property
    def clubs(self) -> tuple[str, str]:
        return self.home, self.away

    @property
    def round(self) -> str:
        return self.matches[0].round

    @property
    def pending(self) -> list[Match]:
        return [match for match in self.matches if match.pending]

    @property
    def begun(self) -> bool:
        return any(match.decided for match in self.matches)

    @property
    def lead(self) -> int:
        """This is the number of goals by which `home` is ahead, over the matches so far."""
        scores = ((match, match.extra_time or match.score) for match in self.matches)
        return sum(self.side(match) * (score.home - score.away) for match, score in scores if score)

    def side(self, match: Match) -> int:
        return self.side_of(match.home)

    def side_of(self, club: str | None) -> int:
        return (club == self.home) - (club == self.away)

    def winner(self, rules: RoundRules | None = None) -> str | None:
        """Playing on outranks the score, since it also tells of unlisted shoot-outs and expulsions."""
        if len(self.after) == 1:
            return next(iter(self.after))
        last = self.matches[-1]
        if self.walkover and last.status is Status.AWARDED and self.won_by(last) == self.walkover:
            return self.walkover  # whatever the first leg's score
        return self.winner_by_scores(rules) or self.walkover

    def winner_by_scores(self, rules: RoundRules | None = None) -> str | None:
        if rules and rules.best_of > 1:
            won = [self.won_by(match) for match in self.matches]
            return next((club for club in self.clubs if won.count(club) == 2 or won[2:] == [club]), None)
        if any(match.undecided for match in self.matches) or len(self.matches) < (rules.legs if rules else 1):
            return None
        last = self.matches[-1]
        if last.shootout or not self.lead:
            return self.better if rules and rules.better_goes_through else after_level(last)
        return self.home if self.lead > 0 else self.away

    def won_by(self, match: Match) -> str | None:
        """Return the winner of one match taken alone, as a game of a series is."""
        score = match.extra_time or match.score
        return score and (match.home, after_level(match), match.away)[score.outcome]


def after_level(match: Match) -> str | None:
    """Return the club that won a level match, if a shoot-out or the source says which."""
    if match.shootout:
        return (match.home, None, match.away)[match.shootout.outcome]
    return {"home": match.home, "away": match.away}.get(match.winner)


def linked(matches: Iterable[Match], withdrawn: Collection[str] = ()) -> list[KnockoutTie]:
    """Gather matches, given in playing order, into their ties, and link each tie to its clubs' next."""
    ties: dict[int, KnockoutTie] = {}
    latest: dict[str, KnockoutTie] = {}
    for match in (match for match in matches if match.tie):
        if match.tie not in ties:
            tie = ties[match.tie] = KnockoutTie(match.home, match.away)
            if len(staying := set(tie.clubs).difference(withdrawn)) == 1:
                (tie.walkover,) = staying
            for club in tie.clubs:
                if club in latest:
                    tie.before[club], latest[club].after[club] = latest[club], tie
                latest[club] = tie
        ties[match.tie].matches.append(match)
    return list(ties.values())
