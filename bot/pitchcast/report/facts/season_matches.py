"""A season's matches as the pages list them, each with what was or is said of it."""

from collections.abc import Container, Iterable, Sequence
from datetime import date
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.match import Match, Status
from pitchcast.domain.moment import Call
from pitchcast.domain.rounds import cluster_rounds, continues, round_name
from pitchcast.report import addresses
from pitchcast.report.facts.lines import MatchLine, in_their_ties, match_that_matters
from pitchcast.report.text.wording import Wording

_ROUNDS_WITH_PAGES = 3


class Group(NamedTuple):
    label: str
    lines: list[MatchLine]


class SeasonMatches:
    def __init__(
        self,
        forecast: Forecast,
        matches: Sequence[Match],
        calls: Iterable[Call],
        words: Wording,
        published: Container[str] = (),
    ) -> None:
        """`matches` are the season's, as the Forecast saw them. One whose page is `published` keeps it."""
        self.forecast, self.words, self._published = forecast, words, published
        self.calls = [call for call in calls if call.season == forecast.season_name]
        self._fixtures = forecast.listed_fixtures
        self._decided = [match for match in matches if match.decided]
        self._pending = {match.key: match for match in matches if match.key in self._fixtures}
        # A cup file need not name its rounds; the Forecast works them out.
        self._cup_round_of = {
            match.key: each.name
            for each in forecast.every_round
            for tie in each.ties
            for match in tie.matches
        }

    @cached_property
    def played(self) -> list[MatchLine]:
        calls = {call.key: call for call in self.calls}
        lines = (
            MatchLine(match, call.chances, call=call, address=self._address(match))
            if (call := calls.get(match.key))
            else MatchLine(match)
            for match in self._decided
        )
        return in_their_ties(lines, self.forecast)

    @property
    def latest_result(self) -> date | None:
        """Returns the kick-off or the day of the last match that was decided, if that is known."""
        return self._decided[-1].when if self._decided else None

    @cached_property
    def results(self) -> list[Group]:
        """Returns the rounds that have been played, the latest first."""
        lines = {line.key: line for line in self.played}
        rounds = self._rounds(self._decided)
        return [self._group([lines[match.key] for match in each]) for each in reversed(rounds)]

    @cached_property
    def coming(self) -> list[Group]:
        """Returns the next few rounds, whose matches have pages."""
        rounds, clubs = [], len(self.forecast.teams)
        # Counting matches keeps a lone rearranged match from standing for a round.
        room = (_ROUNDS_WITH_PAGES - 0.5) * (clubs // 2)
        for matches in self._rounds_ahead:
            if room <= 0:
                break
            rounds.append(self._group([self._ahead(match, paged=True) for match in matches]))
            room -= len(matches)
        return rounds

    @cached_property
    def next_up(self) -> list[Group]:
        """Returns the coming rounds up to the first of some size, and later ties of that knockout round."""
        largest = max((len(group.lines) for group in self.coming), default=0)
        to_come = (sum(not self.was_due(line) for line in group.lines) for group in self.coming)
        sizeable = (index for index, count in enumerate(to_come) if 2 * count > largest)
        groups = self.coming[: next(sizeable, 0) + 1]
        for earlier, later in pairwise(self._rounds_ahead[len(groups) - 1 : len(self.coming)]):
            if not continues(later, earlier):
                break
            groups.append(self.coming[len(groups)])
        return groups

    @cached_property
    def later(self) -> list[Group]:
        """Returns everything else that is still to be played, ending with what has no date."""
        groups = [
            self._group([self._ahead(match) for match in matches])
            for matches in self._rounds_ahead[len(self.coming) :]
        ]
        placed = {match.key for matches in self._rounds_ahead for match in matches}
        undated = [
            self._ahead(match._replace(day=None, kickoff=None), paged=bool(match.day))
            for match in self._pending.values()
            if match.key not in placed
        ]
        undated += (MatchLine.of(fixture) for fixture in self.forecast.fixtures if fixture.unlisted)
        return groups + ([Group(self.words.kickoff(None), undated)] if undated else [])

    @cached_property
    def ahead(self) -> list[MatchLine]:
        return [line for group in self.coming + self.later for line in group.lines]

    @cached_property
    def by_key(self) -> dict[str, MatchLine]:
        return {line.key: line for line in self.played + self.ahead}

    def played_by(self, club: str) -> list[MatchLine]:
        return [line for line in self.played if club in (line.home, line.away)]

    def latest_of(self, club: str) -> list[MatchLine]:
        """Lists the club's last five results, but none from an undated batch, whose order is unknown."""
        lines = self.played_by(club)
        spans = [line.match.played_between for line in lines]
        return [line for line in lines[-5:] if line.when or spans.count(line.match.played_between) == 1]

    def ahead_of(self, club: str) -> list[MatchLine]:
        return [line for line in self.ahead if club in (line.home, line.away)]

    def was_due(self, line: MatchLine) -> date | None:
        """Returns when a match should have been played, if it is off or its result has not come."""
        match = self._pending.get(line.key)
        overdue = match and match.ends and (not line.when or match.ends <= self.forecast.as_of)
        return match.when if match and overdue else None

    def hitch(self, line: MatchLine) -> str:
        """Says in a word or two why an undecided match is not simply ahead."""
        _ = self.words.gettext
        if line.off:
            return _("Abandoned") if line.match.status is Status.ABANDONED else _("Postponed")
        return _("No result yet") if self.was_due(line) else ""

    def next_of(self, club: str | None = None) -> MatchLine | None:
        """Returns the club's next match that is on or, with no club, anyone's."""
        lines = self.ahead_of(club) if club else self.ahead
        return next((line for line in lines if line.when and not self.hitch(line)), None)

    @cached_property
    def key_match(self) -> MatchLine | None:
        """Returns the coming match that is expected to move the season's chances most."""
        lines = (line for group in self.next_up for line in group.lines)
        return match_that_matters((line for line in lines if line.swings), self.forecast)

    def line_of(self, call: Call) -> MatchLine:
        """Returns a call's match. Of an earlier season's, it has only what the call holds."""
        line = self.by_key.get(call.key)
        if line and line.call:
            return line
        match = Match(call.home, call.away, call.day, status=Status.FINISHED, score=call.score, id=call.key)
        return MatchLine(match, call.chances, call=call, address=self._address(match))

    @cached_property
    def _rounds_ahead(self) -> list[list[Match]]:
        listed = [match for match in self._pending.values() if match.status is not Status.POSTPONED]
        if not any(match.day for match in listed):
            return self._rounds(listed)  # a file may give just the playing order
        # A match that later ones have passed by is waiting for a new date.
        last_result = self.forecast.last_result or date.min
        return self._rounds([match for match in listed if match.day and match.day >= last_result])

    def _rounds(self, matches: Sequence[Match]) -> list[list[Match]]:
        undated = groupby(
            (match for match in matches if not match.day), lambda m: self._cup_round_of.get(m.key, m.round)
        )
        return cluster_rounds(matches) + [list(of_round) for _, of_round in undated]

    def _ahead(self, match: Match, paged: bool = False) -> MatchLine:
        fixture, address = self._fixtures[match.key], self._address(match)
        paged = paged or address in self._published
        return MatchLine(match, fixture.chances, fixture, address=address if paged else None)

    def _address(self, match: Match) -> str:
        return addresses.match_page(self.forecast.competition, match.key)

    def _group(self, lines: list[MatchLine]) -> Group:
        matches = [line.match for line in lines]
        days = [self.words.local_day(line.when) for line in lines if line.when]
        name = self.words.round_name(self._cup_round_of.get(matches[0].key) or round_name(matches))
        dates = self.words.span(min(days), max(days)) if days else ""
        label = " · ".join(filter(None, (name, dates))) or self.words.gettext("Matches")
        return Group(label, in_their_ties(lines, self.forecast))
