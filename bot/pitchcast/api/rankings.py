"""`pitchcast.rank`, and what it returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

import pandas as pd
from pydantic_core import to_json

from pitchcast.api.arguments import DateOrTime, instant, whole
from pitchcast.api.process import borrowed_process
from pitchcast.api.results import PathOrFrame, Results, loaded
from pitchcast.domain.errors import InputError
from pitchcast.domain.inputs import DEFAULT_SEED
from pitchcast.domain.ratings import Ratings
from pitchcast.forecasting.pools import members_at, pools
from pitchcast.models.pool.rate import rate_pool
from pitchcast.report.tables.exports import safe_csv
from pitchcast.report.tables.ranking import as_table, club_rows, league_rows


@dataclass(frozen=True, repr=False, eq=False)
class Ranking:
    """A Ranking has clubs and leagues on one scale. Printed, it is what `pitchcast ratings` shows."""

    document: Ratings
    notes: list[str]  # what was left out, and what rests on a guess

    @property
    def clubs(self) -> pd.DataFrame:
        """The strongest come first. `low` and `high` are the ends of a 90% interval on `strength`."""
        return pd.DataFrame(club_rows(self.document))

    @property
    def leagues(self) -> pd.DataFrame:
        """Each league is rated by its average club, with a 90% interval from `low` to `high`."""
        return pd.DataFrame(league_rows(self.document))

    def to_csv(self) -> str:
        return safe_csv(self.clubs)

    def to_json(self) -> str:
        about = self.document.model_dump(include={"last_result", "matches_fitted", "diagnostics", "sense"})
        rows = {"clubs": club_rows(self.document), "leagues": league_rows(self.document)}
        return to_json(rows | about).decode()

    def __str__(self) -> str:
        return as_table(self.document)

    def __repr__(self) -> str:
        return "\n\n".join([str(self), *self.notes])


def rank(
    results: Results | PathOrFrame | Iterable[PathOrFrame],
    now: DateOrTime | None = None,
    *,
    seed: int = DEFAULT_SEED,
) -> Ranking:
    """Rates the clubs of each competition's current season, or national teams, on one scale.

    Args:
        results: What `load` returns, or what it takes: any seasons of any leagues and cups.
        now: Results after this date or time are hidden. It is UTC unless it has an offset.
        seed: The same data and seed give the same numbers.

    Raises:
        InputError: An argument is wrong, or there is no result to rate by.
        GateRefused: No fit passed the checks.
    """
    results = loaded(results, None)
    members = members_at(
        results.records, results.known_by(datetime.now(UTC)) if now is None else instant(now)
    )
    if len({member.national for member in members}) > 1:
        raise InputError(
            "Clubs and national teams never meet, so they have no common scale. Rank each apart."
        )
    if not any(match.played for member in members for match in member.matches):
        raise InputError("There is no result to rate the clubs by. A league's results need dates.")
    with borrowed_process():
        ratings = rate_pool(members, whole(seed, "seed", 0))
    if not ratings.ranked:
        raise InputError(" ".join(("No club can be rated.", *ratings.left_out)))
    notes = list(ratings.left_out)
    if unknown := [club.name for club in ratings.clubs if not club.known]:
        notes.append(f"No result is known of these, so they have no rank: {', '.join(unknown)}.")
    if len(apart := pools(results.records)) > 1:
        names = "; ".join(", ".join(record.competition.name for record in pool) for pool in apart)
        notes.append(
            f"No club links these, so the gaps between them are guesses: {names}. Add a cup that does."
        )
    return Ranking(ratings, notes)
