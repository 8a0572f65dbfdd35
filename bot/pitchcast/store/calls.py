"""Stores the track record, which has for each played match the last forecast that was made before it."""

from collections.abc import Mapping

from pitchcast.domain.forecast import Fixture
from pitchcast.domain.match import Match
from pitchcast.domain.moment import Call
from pitchcast.store.database import Database, from_row
from pitchcast.store.forecasts import in_todays_language


def save_call(db: Database, competition: str, call: Call, fixture: Fixture | None) -> None:
    db.execute(
        "INSERT OR REPLACE INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(competition, call.key, call.season, call.day.isoformat(), call.home, call.away),
            *call.score,
            *call.chances,
            *(call.market or (None, None, None)),
            call.forecast_id,
            fixture and fixture.model_dump_json(),
        ),
    )


def delete_call(db: Database, competition: str, key: str) -> None:
    db.execute("DELETE FROM calls WHERE competition = ? AND key = ?", (competition, key))


def follow_record(db: Database, competition: str, matches: Mapping[str, Match]) -> None:
    """Calls take their clubs' new names. One goes with its match, and is graded anew if its host changes."""
    rows = db.execute("SELECT key, home, away FROM calls WHERE competition = ?", (competition,)).fetchall()
    for key, home, away in rows:
        match = matches.get(key)
        if not match or match.home == away or match.away == home:
            delete_call(db, competition, key)
        elif match.pairing != (home, away):
            db.execute(
                """UPDATE calls SET home = ?1, away = ?2,
                   fixture = json_set(fixture, '$.home', ?1, '$.away', ?2)
                   WHERE competition = ?3 AND key = ?4""",
                (*match.pairing, competition, key),
            )


def load_calls(db: Database, competition: str, season: str | None = None) -> list[Call]:
    """Returns the calls of one season or of all, oldest first."""
    rows = db.execute(
        """SELECT key, calls.season, day, home, away, home_goals, away_goals, p_home, p_draw, p_away,
                  market_home, market_draw, market_away, forecast, made_at, sealed
           FROM calls JOIN forecasts ON forecasts.id = calls.forecast
           WHERE calls.competition = ? AND calls.season = ifnull(?, calls.season) ORDER BY day, key""",
        (competition, season),
    )
    return [from_row(Call, (*r[:5], r[5:7], r[7:10], r["market_home"] and r[10:13], *r[13:])) for r in rows]


def load_called_fixture(db: Database, competition: str, key: str) -> Fixture | None:
    """Returns all that the last forecast before a played match said of it."""
    query = "SELECT forecast, fixture FROM calls WHERE competition = ? AND key = ? AND fixture IS NOT NULL"
    row = db.execute(query, (competition, key)).fetchone()
    return row and Fixture.model_validate_json(in_todays_language(db, row[0], row[1].encode()))
