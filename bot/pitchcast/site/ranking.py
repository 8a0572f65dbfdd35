"""Makes the site's ranking, with a scale for each pool or lone competition, and the index of every club."""

from collections.abc import Sequence
from typing import NamedTuple

from pitchcast.domain.ratings import Ratings
from pitchcast.domain.text import fold, words
from pitchcast.report import addresses
from pitchcast.report.facts.clubs import club_spellings
from pitchcast.report.tables.exports import rows_as_csv
from pitchcast.report.tables.ranking import Row, club_rows, league_rows
from pitchcast.site.view import CompetitionView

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


class ListedClub(NamedTuple):
    name: str
    pages: dict[str, str]  # the name of each competition, by the address of the club's page in it
    words: set[str]  # of all its spellings, in plain letters
    focus: bool
    rank: int | None


def scales_of(pools: dict[tuple[str, ...], Ratings], views: Sequence[CompetitionView]) -> list[Scale]:
    """Every club of the site is on a scale. `pools` has each pool's ratings, by its competitions' keys."""
    scales = [
        _pooled(ratings, [view for view in views if view.key in keys]) for keys, ratings in pools.items()
    ]
    pooled = {key for keys in pools for key in keys}
    return scales + [_alone(view) for view in views if view.key not in pooled]


def ranks_of(scales: Sequence[Scale]) -> dict[str, Rank]:
    """Returns the rank of each club that has one, by the club's id."""
    ranked = ([row for row in scale.clubs if row["rank"]] for scale in scales)
    return {row["id"]: Rank(row["rank"], len(rows)) for rows in ranked for row in rows}


def club_index(views: Sequence[CompetitionView], scales: Sequence[Scale]) -> dict[str, ListedClub]:
    """Returns every club by id, in the order of the alphabet. One that is only rated has no pages."""
    focus = {view.club_ids[view.focus] for view in views if view.focus in view.club_ids}
    rows = sorted((row for scale in scales for row in scale.clubs), key=lambda row: fold(row["name"]))
    clubs = {
        row["id"]: ListedClub(row["name"], {}, set(words(row["name"])), row["id"] in focus, row["rank"])
        for row in rows
    }
    for view in sorted(views, key=lambda view: view.forecast.kind != "league"):
        for name, spellings in club_spellings(view.forecast).items():
            club = clubs[view.club_ids[name]]
            club.pages[view.club_pages[name]] = view.name
            club.words.update(word for spelling in spellings for word in words(spelling))
    return clubs


def ranking_csv(scales: Sequence[Scale]) -> bytes:
    rows = (
        {"scale": ", ".join(scale.competitions)} | {column: row.get(column) for column in _DOWNLOADED}
        for scale in scales
        for row in scale.clubs
    )
    return rows_as_csv(rows).encode("utf-8-sig")


def _pooled(ratings: Ratings, members: Sequence[CompetitionView]) -> Scale:
    names = {id_: name for view in members for name, id_ in view.club_ids.items()}
    clubs = [row | {"name": names.get(row["id"], row["name"])} for row in club_rows(ratings)]
    pages = {view.name: addresses.competition_page(view.key) for view in members}
    leagues = [row | {"page": pages.get(row["name"])} for row in league_rows(ratings)]
    return Scale(ratings.competitions, ratings.national, _with_unranked(clubs, names), leagues)


def _alone(view: CompetitionView) -> Scale:
    rated = (team for team in view.forecast.teams if team.known and view.tells_clubs_apart)
    clubs: list[Row] = [
        {"rank": rank, "name": team.name, "id": view.club_ids[team.name]}
        | {"strength": team.strength.mean, "low": team.strength.q05, "high": team.strength.q95}
        for rank, team in enumerate(rated, 1)
    ]
    names = {id_: name for name, id_ in view.club_ids.items()}
    return Scale([view.name], False, _with_unranked(clubs, names), [])


def _with_unranked(ranked: list[Row], names: dict[str, str]) -> list[Row]:
    others = sorted(names.keys() - {row["id"] for row in ranked}, key=names.__getitem__)
    return ranked + [{"rank": None, "name": names[id_], "id": id_} for id_ in others]
