"""The backtests of docs/accuracy.md, through the installed command. They resume, so a second run is quick."""

import argparse
import subprocess
import tempfile
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import pandas as pd

import pitchcast
from benchmarks.process import PITCHCAST
from benchmarks.real_leagues import BIG_FIVE, REPORTED_DAYS, data_folder, europe_files, league_files


def backtest(files: Sequence[Path], days: tuple[date, date], *options: str | Path) -> pd.DataFrame:
    """Print the scores, and return the matches."""
    with tempfile.TemporaryDirectory() as folder:
        out, period = Path(folder) / "out.csv", ("--from", str(days[0]), "--to", str(days[1]))
        subprocess.run([PITCHCAST, "backtest", *files, *period, "--out", out, *options], check=True)
        return pd.read_csv(out)


def same_day(files: Sequence[Path]) -> None:
    """Score 2024-25 from what a same-day feed gives: earlier goals, and that season's 1X2 prices."""
    known = pitchcast.load(path for path in files if "2021" <= path.parent.name <= "2425").matches
    known = known.drop(columns=[*known.filter(regex="shots|xg"), "odds_over", "odds_under"])
    known.loc[known.season < "2024", ["odds_home", "odds_draw", "odds_away"]] = None
    with tempfile.TemporaryDirectory() as folder:
        known.to_csv(file := Path(folder) / "same_day.csv", index=False)
        backtest([file], (date(2024, 7, 1), REPORTED_DAYS[1]))


def main() -> None:
    big_five, theirs = (
        [path for code in BIG_FIVE for path in league_files(code)],
        data_folder() / "fivethirtyeight",
    )
    europe = (date(2019, 7, 1), date(2023, 6, 30)), "--model", "joint", "--against", theirs / "europe.csv"
    nations = (date(2019, 1, 1), date(2023, 6, 30)), "--against", theirs / "nations.csv"
    rows = {
        "big-five": lambda: backtest(big_five, REPORTED_DAYS, "--against", theirs / "forecasts.csv"),
        "goals-alone": lambda: backtest(big_five, REPORTED_DAYS, "--signals", "goals"),
        "eliteserien": lambda: backtest(league_files("NOR"), (date(2019, 1, 1), date(2024, 12, 31))),
        "same-day": lambda: same_day(big_five),
        "europe": lambda: backtest(europe_files(), *europe),
        "europe-xg": lambda: backtest([*europe_files(), theirs / "europe.csv"], *europe),
        "nations": lambda: backtest([data_folder() / "international" / "results.csv"], *nations),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(rows)}; by default all")
    for name in parser.parse_args().rows or rows:
        print(f"\n## {name}", flush=True)
        rows[name]()


if __name__ == "__main__":
    main()
