"""Tells what the leagues have shown of their clubs, day by day, as the form model's filter saw it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pitchcast.domain.inputs import Division, Signal
from pitchcast.models.form.history import FilteredSeason, filter_seasons
from pitchcast.models.form.seasons import seasons_of
from pitchcast.models.form.state import Estimates

_HEAD_START = 60  # days by which a cup's first round may come before a league's
_STEPS_TO_SETTLE = 16  # after which a newcomer's standing is its own, rather than the usual newcomer's
_SUMMER, _YEAR = 100, 365


class LeagueStanding(NamedTuple):
    """These are a club's ratings on one day, against the average of its league."""

    league: Division
    day: int
    strength: float
    variance: float
    style: float
    level: float  # the league's


class _LeagueSeason(NamedTuple):
    """These are a league's ratings on the eve of a season, and after each of its steps."""

    league: Division
    clubs: Sequence[str]
    days: Sequence[int]
    states: Sequence[Estimates]

    def standing(self, place: int, step: int) -> LeagueStanding:
        """Returns the standing of the club at this place in `clubs`, after so many steps."""
        state = self.states[step]
        mean, variance = state.strength[:, place]
        return LeagueStanding(self.league, self.days[step], mean, variance, state.style[place], state.level)


class Leagues:
    """Filters each league by itself, and answers for any day. Clubs go by id, and days are ordinals."""

    def __init__(self, leagues: Sequence[Division], signals: tuple[Signal, ...]) -> None:
        self.left_out: list[str] = []
        self._seasons = sorted(
            (season for league in leagues for season in self._read(league, signals)), key=lambda s: s.days[0]
        )
        self._spells: dict[str, list[tuple[_LeagueSeason, int]]] = {}
        for season in self._seasons:
            for place, name in enumerate(season.clubs):
                self._spells.setdefault(season.league.club(name).id, []).append((season, place))

    def standing(self, club: str, day: int) -> LeagueStanding | None:
        """Returns a club's latest standing before that day, if it has been in a known league."""
        for season, place in reversed(self._spells.get(club, ())):
            if season.days[0] < day:
                return season.standing(place, bisect_left(season.days, day) - 1)
        return None

    def has_played(self, club: str) -> bool:
        return any(season.days[1:] for season, _ in self._spells.get(club, ()))

    def tiers(self, country: str, day: int) -> set[int]:
        """Returns the tiers of a country whose results are known around that day."""
        seasons = (each for each in self._seasons if day - _YEAR < each.days[0] < day)
        return {each.league.tier for each in seasons if each.league.country == country}

    def home(self, day: int) -> float | None:
        """Returns the mean home edge of the leagues that are in season on that day."""
        playing = (each for each in self._seasons if each.days[0] < day < each.days[-1] + _SUMMER)
        edges = [each.states[bisect_left(each.days, day) - 1].home for each in playing]
        return sum(edges) / len(edges) if edges else None

    def moves(self) -> Iterator[tuple[LeagueStanding, LeagueStanding]]:
        """Yields a club's standings before and after each change of division, which show the gap."""
        for spells in self._spells.values():
            for (old, was), (new, now) in pairwise(spells):
                in_turn = old.days[-1] < new.days[0] + _SUMMER < old.days[-1] + _YEAR
                moved = in_turn and old.league is not new.league
                if moved and min(len(old.days), len(new.days)) > _STEPS_TO_SETTLE:
                    yield old.standing(was, -1), new.standing(now, _STEPS_TO_SETTLE)

    def _read(self, league: Division, signals: tuple[Signal, ...]) -> Iterator[_LeagueSeason]:
        openings = {match.season: match.day.toordinal() for match in reversed(league.matches) if match.day}
        seasons = seasons_of(league.matches, signals, league.arrivals, rules=league.rules)
        for filtered in filter_seasons(seasons):
            if self._makes_sense(league, filtered):
                days = [step.last_day.toordinal() for step in filtered.season.steps]
                eve = min([openings[filtered.season.name], *days]) - _HEAD_START
                yield _LeagueSeason(league, filtered.season.clubs, [eve, *days], filtered.estimates)

    def _makes_sense(self, league: Division, filtered: FilteredSeason) -> bool:
        """Says whether a season passes the checks of sense. One that fails is noted and left out."""
        # Only a league's own fit knows whether it is odd enough to jump; one with prices is not.
        jumps = [filtered.jumps] if filtered.price_checks else []
        failed = [
            check for check in (*filtered.price_checks, *filtered.score_checks, *jumps) if not check.passed
        ]
        for check in failed:
            what = f"{filtered.season.name} is" if check.refuses else "prices are"
            self.left_out.append(f"{league.name}: {what} left out of the ratings, since {check.fault}.")
        return not any(check.refuses for check in failed)
