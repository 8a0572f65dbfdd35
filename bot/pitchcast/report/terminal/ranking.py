"""A pool's clubs and leagues as tables for a terminal."""

from pitchcast.domain.ratings import Ratings
from pitchcast.report.tables.ranking import Row, club_rows, league_rows
from pitchcast.report.tables.table import aligned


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
