"""Reads the published ratings of a pool's clubs, levels and cups out of its Kalman states."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from pitchcast.domain.forecast import SenseCheck
from pitchcast.domain.inputs import Division
from pitchcast.domain.match import clubs_of
from pitchcast.domain.ratings import CupTerms, Level, Normal, Rating
from pitchcast.domain.record import Club
from pitchcast.models import sense
from pitchcast.models.kalman import GaussianState
from pitchcast.models.pool.design import Design
from pitchcast.models.pool.filter import CupResult
from pitchcast.models.posterior import Floats

_OVER_AFTER = 400  # days without a match, after which a competition's clubs are no longer rated
_NATION_GONE_AFTER = 4 * 365
_DIGITS = 3


class PoolSummary:
    """Reads the ratings. Make it before the filter runs, so that clubs yet to play get terms in the state."""

    def __init__(
        self, design: Design, members: Sequence[Division], results: Sequence[CupResult], day: int
    ) -> None:
        self._design, self._members, self._results = design, members, results
        current = dict(sorted({club.id: (club, season) for club, season in _current(members, day)}.items()))
        self._clubs = [club for club, _ in current.values()]
        self._rows = [design.club(club, season, day) for club, season in current.values()]
        self._in_league = [design.leagues.standing(club, day) is not None for club in current]
        self._groups = sorted({rows.group for rows in self._rows} - {""})
        self._cups = [
            (cup, *design.ground(cup.name, cup.abroad, day)) for cup in members if not cup.is_league
        ]

    @cached_property
    def _against_average(self) -> tuple[Floats, Floats]:
        """These are the rows of the clubs' strengths and their groups' levels, less the average club's."""
        strengths = self._design.edges.dense([rows.strength for rows in self._rows])
        groups = self._design.edges.dense([self._design.groups[name] for name in self._groups])
        zero = strengths[self._in_league if any(self._in_league) else slice(None)].mean(axis=0)
        return strengths - zero, groups - zero

    def clubs(self, edges: GaussianState, paces: GaussianState) -> tuple[Rating, ...]:
        design, (strengths, groups) = self._design, self._against_average
        played = {result.cup.club(name).id for result in self._results for name in result.match.pairing}
        spreads = np.sqrt(np.outer(edges.moments(groups)[1], edges.moments(strengths)[1]).clip(1e-12))
        tied = dict(
            zip(self._groups, (groups @ edges.covariance @ strengths.T / spreads).round(2), strict=True)
        )
        strength = _normals(edges, strengths)
        style = _normals(paces, design.paces.dense([rows.style for rows in self._rows]))
        ground = _normals(edges, design.edges.dense([rows.ground for rows in self._rows]))
        found = (
            Rating(
                id=club.id,
                name=club.name,
                country=club.country,
                group=rows.group,
                known=design.leagues.has_played(club.id) or club.id in played,
                strength=strength[at],
                with_group=float(tied[rows.group][at]) if rows.group else 0.0,
                style=style[at],
                ground=ground[at],
            )
            for at, (club, rows) in enumerate(zip(self._clubs, self._rows, strict=True))
        )
        return tuple(sorted(found, key=lambda club: -club.strength.mean))

    def levels(self, edges: GaussianState) -> tuple[Level, ...]:
        leagues = {member.name: (member.country, member.tier) for member in self._members if member.is_league}
        levels = zip(self._groups, _normals(edges, self._against_average[1]), strict=True)
        found = (Level(name, *leagues.get(name, ("", 0)), level) for name, level in levels)
        return tuple(sorted(found, key=lambda level: -level.strength.mean))

    def cups(
        self,
        edges: GaussianState,
        paces: GaussianState,
        forecasts: Mapping[str, Mapping[str, Floats]],
        checks: Mapping[str, Sequence[SenseCheck]],
    ) -> dict[str, CupTerms]:
        """Returns each cup's terms. `forecasts` and `checks` are those of its current season, by its key."""
        return {
            cup.key: CupTerms(
                gaps=self._design.gaps(cup),
                home=_normals(edges, self._design.edges.dense([home]))[0],
                pace=_normals(paces, self._design.paces.dense([pace]))[0],
                clubs={name: cup.club(name).id for name in sorted(_season_clubs(cup))},
                sense=tuple(checks.get(cup.key, ())),
                on_the_day={
                    key: tuple(row.round(_DIGITS).tolist()) for key, row in forecasts.get(cup.key, {}).items()
                },
            )
            for cup, home, pace in self._cups
        }

    def jumps(self, filtered: GaussianState, sampled: GaussianState) -> SenseCheck:
        """Checks that Stan's levels have not moved the clubs absurdly far from where the filter had them."""
        moments = np.array([state.moments(self._against_average[0]) for state in (filtered, sampled)])
        return sense.jumps(np.zeros(2), moments[:, 0], moments[:, 1], [club.name for club in self._clubs])


def _normals(state: GaussianState, rows: Floats) -> list[Normal]:
    mean, variance = state.moments(rows)
    return [Normal(*pair) for pair in np.c_[mean, np.sqrt(variance.clip(0))].round(_DIGITS).tolist()]


def _season_clubs(member: Division) -> set[str]:
    entrants = (club for each in member.rules.rounds for club in each.clubs)
    return clubs_of(match for match in member.matches if match.season == member.season) | {
        *entrants,
        *member.asked,
    }


def _current(members: Sequence[Division], day: int) -> Iterator[tuple[Club, str]]:
    """Yields each club that is to be rated, with its season. Leagues come last, so their names prevail."""
    for member in sorted(members, key=lambda member: member.is_league):
        days = [(match.day.toordinal() if match.day else day, match) for match in member.matches]
        if member.asked or max(when for when, _ in days) > day - _OVER_AFTER:
            lately = (match for when, match in days if member.national and when > day - _NATION_GONE_AFTER)
            for name in _season_clubs(member) | clubs_of(lately):
                yield member.club(name), member.season
