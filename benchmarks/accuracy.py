"""The table of docs/accuracy.md, through the installed command. Backtests resume, so a second run is quick.

Each row is also scored from the filter alone, which shows what Stan adds. Times are of the processor, in
plain fits, and mean something only for a backtest that was not resumed.
"""

import argparse
import logging
import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, time
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

import pitchcast
from benchmarks.form_replay import Replay
from benchmarks.plain_fit import plain_fit, plain_model, yardstick_inputs
from benchmarks.process import PITCHCAST
from benchmarks.real_leagues import (
    BIG_FIVE,
    REPORTED_DAYS,
    SECOND_TIERS,
    arrivals_in,
    data_folder,
    europe_files,
    league,
    league_files,
)
from benchmarks.tune_pool import PoolReplay
from pitchcast.api.files import results_from_files
from pitchcast.domain.inputs import ALL_SIGNALS, Signal
from pitchcast.forecasting.backtest.scoring import paired_gap, rps
from pitchcast.forecasting.backtest.summary import calibration_table, columns_of
from pitchcast.forecasting.pools import members_at
from pitchcast.models.form.settings import tuned
from pitchcast.models.pool.settings import tuned as tuned_pool

ELITESERIEN_DAYS = date(2019, 1, 1), date(2024, 12, 31)
_LAST_SEASON = date(2024, 7, 1), REPORTED_DAYS[1]
_EARLY_ROUNDS = 8
Found = TypeVar("Found")


def gap_text(gap: float, error: float) -> str:
    return f"{gap:.4f} ± {error:.4f}"


def _with_seconds(work: Callable[[], Found]) -> tuple[Found, float]:
    before, found, after = sum(os.times()[:4]), work(), sum(os.times()[:4])
    return found, after - before


@cache
def _plain_seconds() -> float:
    logging.getLogger("cmdstanpy").disabled = True
    plain_model(), yardstick_inputs()
    return _with_seconds(plain_fit)[1]


def backtest(files: Sequence[Path], days: tuple[date, date], *options: str) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        out, period = Path(folder) / "out.csv", ("--from", str(days[0]), "--to", str(days[1]))
        run = [PITCHCAST, "backtest", *files, *period, "--out", out, *options]
        done, seconds = _with_seconds(lambda: subprocess.run(run, capture_output=True, text=True))
        if done.returncode:
            print(done.stderr[-3000:])
        rows = pd.read_csv(out)
    rows["outcome"] = 1 - np.sign(rows.home_goals - rows.away_goals)
    rows.attrs["about"] = f"{done.stdout.splitlines()[-1]} {seconds / _plain_seconds():.0f} plain fits."
    return rows


def scores(rows: pd.DataFrame, forecaster: str = "p") -> np.ndarray:
    return rps(rows[columns_of(forecaster)], rows.outcome)


def gap(rows: pd.DataFrame, forecaster: str = "p") -> str:
    priced = rows.dropna(subset="market_home")
    found, error = paired_gap(scores(priced, forecaster), scores(priced, "market"))
    return f"{found:.5f} ± {error:.4f} on {len(priced):,}"


def with_fivethirtyeight(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    theirs = pd.read_csv(data_folder() / "fivethirtyeight" / f"{name}.csv")
    theirs = theirs.rename(columns=dict(zip(columns_of("p"), columns_of("their"), strict=True)))
    return rows.merge(theirs[["date", "home", "away", *columns_of("their")]])


def _by_the_filter(replay: Replay, days: tuple[date, date]) -> pd.DataFrame:
    rows = pd.DataFrame(replay.matches).assign(outcome=replay.outcomes)
    rows[columns_of("p")], rows[columns_of("market")] = replay.forecast(tuned()).chances, replay.market
    return rows[rows.day.between(*days)]


def leagues(codes: Sequence[str], days: tuple[date, date], signals: tuple[Signal, ...] = ALL_SIGNALS) -> None:
    rows = backtest(
        [path for code in codes for path in league_files(code)], days, "--signals", ",".join(signals)
    )
    alone = pd.concat(_by_the_filter(Replay(league(code).matches, signals), days) for code in codes)
    print(f"Gap {gap(rows)}; the filter alone {gap(alone)}. {rows.attrs['about']}")
    for name, own in [("All", rows), *rows.groupby("league")]:
        loss = [
            -np.log(own[columns_of(who)].to_numpy()[range(len(own)), own.outcome]) for who in ("p", "market")
        ]
        print(
            f"  {name}: RPS {scores(own).mean():.4f}, gap {gap(own)}, log loss", np.nanmean(loss, 1).round(4)
        )
    if codes == BIG_FIVE and signals == ALL_SIGNALS:
        both = with_fivethirtyeight(rows[rows.season <= "2022-23"], "forecasts")
        print(f"  On FiveThirtyEight's matches: {gap(both)}; its own {gap(both, 'their')}")
        print(calibration_table(rows).round(3).to_string())


def pool(name: str, files: Sequence[Path], days: tuple[date, date]) -> None:
    rows = backtest(files, days, "--model", "joint")
    both, records = with_fivethirtyeight(rows, name), results_from_files(files)
    replay = PoolReplay(members_at(records, datetime.combine(days[1], time.max, UTC)), days[0])
    ids = {spelling: club.id for r in records for club in r.clubs.values() for spelling in club.spellings}
    scored = {(day, ids[home]) for day, home in zip(both.date, both.home, strict=True)}
    alone = rps(replay.forecast(tuned_pool())[0], replay.outcomes)[
        [(str(m.day), m.home_id) in scored for m in replay.matches]
    ]
    ours, theirs = scores(both), scores(both, "their")
    print(f"RPS {ours.mean():.4f} on {len(both):,}; the filter alone {alone.mean():.4f}.")
    print(f"FiveThirtyEight {theirs.mean():.4f}, and we less it {gap_text(*paired_gap(ours, theirs))}.")
    print(f"All {len(rows):,} matches: {scores(rows).mean():.4f}. {rows.attrs['about']}")


def same_day() -> None:
    """The big five's 2024-25 from four earlier seasons' goals, and closing prices on the result alone."""
    files, days = [path for code in BIG_FIVE for path in league_files(code)], _LAST_SEASON
    known = pitchcast.load(path for path in files if "2021" <= path.parent.name <= "2425").matches
    known = known.drop(columns=[*known.filter(regex="shots|xg"), "odds_over", "odds_under"])
    known.loc[known.season < "2024", ["odds_home", "odds_draw", "odds_away"]] = None
    with tempfile.TemporaryDirectory() as folder:
        known.to_csv(file := Path(folder) / "same_day.csv", index=False)
        lean = backtest([file], days)
    # The two spell clubs differently.
    lean, full = (rows.sort_values(["date", *columns_of("market")]) for rows in (lean, backtest(files, days)))
    more = gap_text(*paired_gap(scores(lean), scores(full)))
    print(f"Gap {gap(lean)}, and with everything {gap(full)}: {more} more.")


def early_rounds() -> None:
    """The second tiers' first rounds by the filter alone, without the top tier and with it."""
    for given in (False, True):
        found = []
        for code in SECOND_TIERS:
            replay = Replay(
                league(code).matches, ALL_SIGNALS, arrivals_in(code, ALL_SIGNALS) if given else ()
            )
            rows = _by_the_filter(replay, REPORTED_DAYS)
            seasons = rows.groupby("season")
            found.append(rows[seasons.cumcount() < _EARLY_ROUNDS * seasons.home.transform("nunique") // 2])
        print(f"{'With' if given else 'Without'} the top tier: gap {gap(pd.concat(found))}")


def main() -> None:
    internationals = [data_folder() / "international" / "results.csv"]
    rows = {
        "europe": lambda: pool("europe", europe_files(), (date(2019, 7, 1), date(2023, 6, 30))),
        "nations": lambda: pool("nations", internationals, (date(2019, 1, 1), date(2023, 6, 30))),
        "big-five": lambda: leagues(BIG_FIVE, REPORTED_DAYS),
        "goals-alone": lambda: leagues(BIG_FIVE, REPORTED_DAYS, ("goals",)),
        "eliteserien": lambda: leagues(["NOR"], ELITESERIEN_DAYS),
        "same-day": same_day,
        "early-rounds": early_rounds,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(rows)}; by default all")
    for name in parser.parse_args().rows or rows:
        print(f"\n## {name}", flush=True)
        rows[name]()


if __name__ == "__main__":
    main()
