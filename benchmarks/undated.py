"""What it costs the form model that results have no dates, on the big five's reported seasons.

    python -m benchmarks.undated

An operator starts before the season, on 1 November or on 1 February. Every earlier result has only its
season for a date, and a later one has the day on which it was seen. The matches until the next of those
starts are scored, by the filter alone, against the same filter with goals and true dates.
"""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

import numpy as np

from benchmarks.form_replay import Replay
from benchmarks.real_leagues import BIG_FIVE, REPORTED_DAYS, league
from pitchcast.domain.seasons import last_seasons, season_span
from pitchcast.domain.source import SEASONS_SEEN
from pitchcast.forecasting.backtest.scoring import rps
from pitchcast.models.form.settings import tuned


def without_date(match, start):
    opens, closes = season_span(match.season)
    seen = match.ends > start
    span = (match.ends - timedelta(minutes=30), match.ends) if seen else (opens, min(closes, start))
    return match._replace(day=span[1].date(), kickoff=None, played_between=span)


def scores(matches):
    replay = Replay(matches, ("goals",))
    each = rps(replay.forecast(tuned()).chances, replay.outcomes)
    return {match.key: score for match, score in zip(replay.matches, each, strict=True)}


def main():
    pairs = []
    for code in BIG_FIVE:
        matches = [match for match in league(code).matches if match.played]
        for season in sorted({m.season for m in matches if REPORTED_DAYS[0] <= m.day <= REPORTED_DAYS[1]}):
            seen, year = last_seasons(matches, season, SEASONS_SEEN), int(season[:4])
            dated = scores(seen)
            months = (year, 7), (year, 11), (year + 1, 2), (year + 1, 9)
            for start, end in pairwise(datetime(*month, 1, tzinfo=UTC) for month in months):
                undated = scores(
                    [
                        without_date(m, start if m.season == season else datetime.max.replace(tzinfo=UTC))
                        for m in seen
                    ]
                )
                keys = [m.key for m in seen if m.season == season and start < m.ends <= end and m.odds]
                pairs += [(dated[key], undated[key]) for key in keys]
    dated, undated = np.array(pairs).T
    gaps = undated - dated
    print(f"{len(gaps)} matches. RPS {dated.mean():.5f} with dates, {undated.mean():.5f} without.")
    print(f"The cost is {gaps.mean():.5f}, with a standard error of {gaps.std() / len(gaps) ** 0.5:.5f}.")


if __name__ == "__main__":
    main()
