"""Someone else's forecasts, joined to the matches of a backtest."""

import logging
from collections.abc import Sequence
from datetime import date
from functools import cache

import numpy as np
import pandas as pd

from pitchcast.api.results import PathOrFrame, as_csv
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match
from pitchcast.domain.record import Record
from pitchcast.domain.text import look_up
from pitchcast.forecasting.backtest.summary import columns_of
from pitchcast.sources.read import read_feeds, read_file

Chances = tuple[float, float, float]

log = logging.getLogger(__name__)


def read_forecasts(
    given: PathOrFrame, records: Sequence[Record], first: date, last: date
) -> dict[tuple[str, str], Chances]:
    """Return the chances given for the records' matches of a period, by competition's name and match key.

    The table is read as a file of fixtures is. A club may have any spelling that the records know, and a
    date may be a day out, as between time zones.
    """
    origin = "The forecasts to compare with" if isinstance(given, pd.DataFrame) else str(given)
    feeds = read_feeds(as_csv(given), origin) if isinstance(given, pd.DataFrame) else read_file(str(given))
    theirs = [m for feed in feeds for m in feed.matches if m.day and first <= m.day <= last]
    found: dict[tuple[str, str], Chances] = {}
    unmatched, repeated = dict(enumerate(theirs)), list[Match]()
    for record in records:
        played = {(m.day.toordinal(), *m.pairing): m.key for m in record.matches if m.played and m.day}
        club = cache(lambda name, known=record.spellings: look_up(name, known) or "")
        for at, match in list(unmatched.items()):
            day, home, away = (match.day or first).toordinal(), club(match.home), club(match.away)
            key = next(filter(None, (played.get((day + by, home, away)) for by in (0, -1, 1))), None)
            if key and (chances := _chances(unmatched.pop(at), origin)):
                repeated += [match] * ((record.competition.name, key) in found)
                found[record.competition.name, key] = chances
    examples = "; ".join(map(_named, list(unmatched.values())[:3]))
    if not found:
        raise InputError(
            f"{origin}: no row forecasts a match that was played from {first} to {last}. It needs the "
            f"columns date, home, away, p_home, p_draw and p_away. {examples and f'It begins: {examples}.'}"
        )
    if unmatched:
        log.warning("%s: rows that match no result are left out (%d): %s.", origin, len(unmatched), examples)
    if repeated:
        message = "%s: of several rows for one match, the last counts (%d): %s."
        log.warning(message, origin, len(repeated), _named(repeated[0]))
    return found


def beside(rows: pd.DataFrame, forecasts: dict[tuple[str, str], Chances]) -> pd.DataFrame:
    """Add the other forecaster's chances to a backtest's rows. They are NaN where it gave none."""
    chances = [forecasts.get(match, (np.nan,) * 3) for match in zip(rows.league, rows.key, strict=True)]
    return rows.join(pd.DataFrame(chances, rows.index, columns_of("against"), float))


def _chances(match: Match, origin: str) -> Chances | None:
    """Read a row's three chances, which may be fractions or percentages. None if all three are blank."""
    cells = {heading.strip().lower(): value for heading, value in match.extra}
    written = [cells.get(name) for name in columns_of("p")]
    if written == [None] * 3:
        return None
    chances = pd.to_numeric([str(cell).rstrip("% ").replace(",", ".") for cell in written], errors="coerce")
    total = chances.sum()
    if not (chances.min() >= 0 and min(abs(total - 1), abs(total / 100 - 1)) <= 0.021):
        raise InputError(
            f"{origin}: p_home, p_draw and p_away must be chances that sum to 1, or to 100, "
            f"but {_named(match)} has {', '.join(map(str, written))}."
        )
    home, draw, away = (chances / total).tolist()
    return home, draw, away


def _named(match: Match) -> str:
    return f"{match.home} v {match.away} on {match.day}"
