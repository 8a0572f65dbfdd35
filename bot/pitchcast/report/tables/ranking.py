"""A pool's clubs and leagues as rows, strongest first, and as tables for a terminal."""

from typing import Any

from pitchcast.domain.ratings import Normal, Ratings
from pitchcast.report.tables.table import aligned

Row = dict[str, Any]


def club_rows(ratings: Ratings) -> list[Row]:
    leagues = {level.name for level in ratings.levels if level.tier}
    return [
        {
            **_ranked(rank, club.name, club.strength),
            "attack": round((club.strength.mean + club.style.mean) / 2, 3),
            "defence": round((club.strength.mean - club.style.mean) / 2, 3),
            "league": club.group if club.group in leagues else "",
            "country": club.country,
            "id": club.id,
        }
        for rank, club in enumerate(ratings.ranked, 1)
    ]


def league_rows(ratings: Ratings) -> list[Row]:
    leagues = enumerate((level for level in ratings.levels if level.tier), 1)
    return [_ranked(rank, each.name, each.strength) | {"country": each.country} for rank, each in leagues]


def _ranked(rank: int, name: str, strength: Normal) -> Row:
    low, high = strength.interval
    return {"rank": rank, "name": name, "strength": strength.mean, "low": low, "high": high}


def as_table(ratings: Ratings) -> str:
    clubs, leagues = club_rows(ratings), league_rows(ratings)
    until = f", up to {ratings.last_result}" if ratings.last_result else ""
    whose = "team" if ratings.national else "club of these leagues" if leagues else "club"
    heading = f"From {ratings.matches_fitted:,} matches{until}. The average {whose} has a strength of zero."
    tables = [_lines("Team" if ratings.national else "Club", clubs)]
    tables += [_lines("League", leagues)] * (len(leagues) > 1)
    return "\n\n".join([heading, *map("\n".join, tables)])


def _lines(what: str, rows: list[Row]) -> list[str]:
    cells = (
        [
            f"{row['rank']:>3}",
            row["name"],
            row.get("league") or row["country"],
            f"{row['strength']:+z.2f}",
            f"{row['low']:+z.2f} to {row['high']:+z.2f}",
        ]
        for row in rows
    )
    return aligned([["", what, "", "Strength", "90% interval"], *cells], text_columns=3)
