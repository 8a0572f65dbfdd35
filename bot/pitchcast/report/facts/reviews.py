"""What some results came to, from the Forecasts before and after them: a round's, a week's or a match's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.match import Match, fair_chances
from pitchcast.domain.moment import Call, Moment
from pitchcast.domain.outlook import Standing
from pitchcast.report.facts import news
from pitchcast.report.facts.lines import MatchLine, match_that_matters
from pitchcast.report.facts.news import News
from pitchcast.report.facts.races import Contender, Race, contenders, is_over, races, winner
from pitchcast.report.facts.settled import newly_settled

_A_REASON = 0.03  # the least that a cause must add to a chance to be told
_OUTSHOT = 8  # shots
_MARKET_GAP = 0.05  # between the market's chance of a win and ours


class Tally(NamedTuple):
    matches: int
    called: int  # times that the likeliest outcome came about
    expected: float  # how often it should have, by the chances given
    market_called: int | None  # times that the bookmakers' likeliest did, if they priced every match


class Tallies(NamedTuple):
    """The running record has two parts, since sealed forecasts are never added to reconstructed ones."""

    sealed: Tally | None
    reconstructed: Tally | None


def record_of(calls: Sequence[Call]) -> Tallies:
    def tally(calls: Sequence[Call]) -> Tally:
        market = [call.market[call.score.outcome] == max(call.market) for call in calls if call.market]
        return Tally(
            matches=len(calls),
            called=sum(call.chances[call.score.outcome] == max(call.chances) for call in calls),
            expected=sum(max(call.chances) for call in calls),
            market_called=sum(market) if len(market) == len(calls) else None,
        )

    kinds = ([call for call in calls if call.sealed == sealed] for sealed in (True, False))
    return Tallies(*(tally(calls) if calls else None for calls in kinds))


@dataclass(frozen=True)
class Review:
    forecast: Forecast  # made after the results
    earlier: Forecast | None  # made before them, in the same season
    lines: Sequence[MatchLine]
    season: Sequence[Match]  # as `forecast` saw them
    calls: Sequence[Call] = ()  # those that `record` counts
    ahead: Sequence[MatchLine] = ()  # the coming week's, in a weekly report

    @property
    def table(self) -> Sequence[Standing]:
        return self.forecast.table

    @cached_property
    def races(self) -> tuple[Race, ...]:
        return races(self.forecast, self.earlier)

    @property
    def record(self) -> Tallies:
        return record_of(self.calls)

    @property
    def champion(self) -> str | None:
        """Returns the champion or the cup's winner, once that is certain."""
        return winner(self.forecast)

    @property
    def newly_crowned(self) -> bool:
        return any(each.kind == "champions" for each in self.settled)

    @property
    def season_over(self) -> bool:
        return is_over(self.forecast)

    @cached_property
    def since(self) -> Moment | None:
        return Moment.of(self.earlier) if self.earlier else None

    @cached_property
    def settled(self) -> list[News]:
        return newly_settled(self.forecast, self.since) if self.earlier or self.lines else []

    @property
    def new_parts(self) -> dict[str, list[str]]:
        """Returns the clubs in each part of a league that has just split."""
        whole = {row.team for row in (self.earlier.season if self.earlier else ()) if not row.group}
        parts: dict[str, list[str]] = {}
        for row in self.forecast.season:
            if row.group and row.team in whole:
                parts.setdefault(row.group, []).append(row.team)
        return parts

    @cached_property
    def news(self) -> list[News]:
        """Returns everything that is news, the largest first."""
        after, lines = self.forecast, self.lines
        found = [
            *self.settled,
            *news.of_matches(lines, after),
            *news.of_races(self.races if self.earlier else (), lines),
        ]
        if key_match := match_that_matters(self.ahead, after):
            found.append(news.of_match("to_come", key_match))
        in_ties = {match.key for tie in after.ties for match in tie.matches}
        results = [m for m in self.season if m.decided and not m.playoff and m.key not in in_ties]
        if after.record == "whole":  # a run or a lead may hang on the very result that is missing
            found += news.of_season(lines, results, after)
            if self.earlier and self.earlier.record == "whole":
                ended = self.season_over and not self.newly_crowned
                found += news.of_table(after, self.earlier, self.champion, ended)
        return news.ranked(found)

    @property
    def headlines(self) -> list[News]:
        return news.headlines(self.news)

    @property
    def main_headlines(self) -> list[News]:
        """Returns the headlines where room is short: all that was settled, or else the largest news."""
        return news.headlines(self.news, 1)

    def news_of(self, clubs: Sequence[str]) -> list[News]:
        """Returns the headlines for someone who follows these clubs, and is told their result anyway."""
        own = [
            each._replace(clubs=theirs) if each.kind in news.SETTLED else each
            for each in self.news
            if (theirs := tuple(club for club in each.clubs if club in clubs))
            if each.kind not in ("advanced", "result", "swing", "top")
        ]
        return news.headlines(own, 2)

    def moves(self, club: str) -> list[Contender]:
        """Returns each of a club's chances, the one that moved most first."""
        zones = self.forecast.followed if self.forecast.season else [None]
        every = (each for zone in zones for each in contenders(self.forecast, zone, self.earlier))
        return sorted((each for each in every if each.team == club), key=lambda each: -abs(each.change))

    def reason(self, club: Contender | None) -> News | None:
        """Returns what moved a chance, as far as that is known and is more than the club's own result."""
        if not (club and club.moved and 0 < club.chance < 1 and club.movement and self.earlier):
            return None
        better, sign, causes = club.is_better_off, (1 if club.change > 0 else -1), club.movement
        if sign * causes.strengths < max(_A_REASON, sign * causes.other_results):
            is_main = sign * causes.other_results >= max(_A_REASON, sign * causes.own_results)
            return News("helped" if better else "hurt", (club.team,)) if is_main else None
        then, now = ({t.name: t.strength.mean for t in f.teams} for f in (self.earlier, self.forecast))
        if (now[club.team] > then.get(club.team, now[club.team])) != better:
            return News("rivals_down" if better else "rivals_up", (club.team,))
        return next(self._evidence(club.team, better), None)

    @property
    def fortunes(self) -> list[News]:
        """Finds who has been better or worse than their results, in these matches and over the season."""
        beaten = [
            News("unlucky", (club,), None, line, shots[0] - shots[1], shots)
            for line in self.lines
            for club in line.match.pairing
            if line.result_for(club) == "L" and (shots := self._shots(line, club))[0] - shots[1] >= _OUTSHOT
        ]
        furthest = [next(each) for _, each in groupby(news.of_ratings(self.forecast), attrgetter("kind"))]
        return [*sorted(beaten, key=attrgetter("size"))[-1:], *furthest] if self.lines else []

    def _evidence(self, club: str, better: bool) -> Iterator[News]:
        """Yields what the model saw that points the way that the club's rating went."""
        sign, way = (1, "up") if better else (-1, "down")
        signals = str(self.forecast.provenance.settings.get("signals"))
        for line in (line for line in self.lines if club in line.match.pairing):
            shots, side = self._shots(line, club), line.side(club)
            if "shots" in signals and sign * (shots[0] - shots[1]) >= _OUTSHOT:
                yield News(f"shots_{way}", (club,), None, line, figures=shots)
            odds = next((match.odds for match in self.season if match.key == line.key), None)
            if "odds" in signals and odds and line.chances:
                gap = fair_chances(odds)[::side][0] - line.chances[::side][0]
                yield from [News(f"market_{way}", (club,))] * (sign * gap >= _MARKET_GAP)
            is_told = any(each.line is line and each.kind != "result" for each in self.headlines)
            if line.result_for(club) == ("W" if better else "L") and not is_told:
                yield News(f"goals_{way}", (club,), None, line)

    def _shots(self, line: MatchLine, club: str) -> tuple[float, ...]:
        """Returns the club's shots and its opponent's, which are 0 where no source counts them."""
        shots = next((match.shots for match in self.season if match.key == line.key), None)
        return shots[:: line.side(club)] if shots else (0, 0)
