"""The site's ranking: a scale for each pool, and one for each competition that is in none."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pitchcast.domain.ratings import Ratings
from pitchcast.report import addresses
from pitchcast.report.tables.ranking import Row, club_rows, league_rows
from pitchcast.report.tables.spreadsheet import rows_as_csv
from pitchcast.site.briefs import Brief

_DOWNLOADED = ("rank", "name", "league", "strength", "low", "high", "id")


class Scale(NamedTuple):
    """Clubs whose strengths can be compared. A strength on one scale says nothing about another."""

    competitions: Sequence[str]  # their names
    national: bool
    clubs: list[Row]  # strongest first, and then those with no known result, whose rank is None
    leagues: list[Row]


class Rank(NamedTuple):
    place: int
    among: int


def scales_of(pools: dict[tuple[str, ...], Ratings], briefs: Sequence[Brief]) -> list[Scale]:
    """Every club of the site is on a scale. `pools` has each pool's ratings, by its competitions' keys."""
    scales = [
        _pooled(ratings, [brief for brief in briefs if brief.key in keys]) for keys, ratings in pools.items()
    ]
    pooled = {key for keys in pools for key in keys}
    return scales + [_alone(brief) for brief in briefs if brief.key not in pooled]


def ranks_in(brief: Brief, scales: Sequence[Scale]) -> dict[str, Rank]:
    """The rank of each of a competition's clubs that has one, by the club's name."""
    by_id = {}
    for scale in scales:
        ranked = [row for row in scale.clubs if row["rank"]]
        by_id |= {row["id"]: Rank(row["rank"], len(ranked)) for row in ranked}
    return {name: by_id[id_] for name, id_ in brief.ids.items() if id_ in by_id}


def ranking_csv(scales: Sequence[Scale]) -> bytes:
    rows = (
        {"scale": ", ".join(scale.competitions)} | {column: row.get(column) for column in _DOWNLOADED}
        for scale in scales
        for row in scale.clubs
    )
    return rows_as_csv(rows).encode("utf-8-sig")


def _pooled(ratings: Ratings, members: Sequence[Brief]) -> Scale:
    names = {id_: name for brief in members for name, id_ in brief.ids.items()}
    clubs = [row | {"name": names.get(row["id"], row["name"])} for row in club_rows(ratings)]
    pages = {brief.name: addresses.competition_page(brief.key) for brief in members}
    leagues = [row | {"page": pages.get(row["name"])} for row in league_rows(ratings)]
    return Scale(ratings.competitions, ratings.national, [*clubs, *_unranked(names, clubs)], leagues)


def _alone(brief: Brief) -> Scale:
    clubs: list[Row] = [
        {"rank": rank, "name": name, "id": brief.ids[name], "strength": mean, "low": low, "high": high}
        for rank, (name, (mean, low, high)) in enumerate(brief.strengths.items(), 1)
    ]
    names = {id_: name for name, id_ in brief.ids.items()}
    return Scale([brief.name], False, [*clubs, *_unranked(names, clubs)], [])


def _unranked(names: dict[str, str], ranked: Sequence[Row]) -> Iterator[Row]:
    for id_ in sorted(names.keys() - {row["id"] for row in ranked}, key=names.__getitem__):
        yield {"rank": None, "name": names[id_], "id": id_}
