"""How season forecasts turned out: interval coverage, and Brier scores beside equal clubs."""

import argparse
import os
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, time
from pathlib import Path

import numpy as np
import pandas as pd

from pitchcast.api.files import results_from_files
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.outlook import SeasonRow
from pitchcast.domain.record import Record
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.models.fit import fit
from pitchcast.models.posterior import Drift, Posterior
from pitchcast.simulate.outlook.whole import outlook_of

_BY_SEASON = "football-data-co-uk/mmz4281/[12]*/{}.csv"
# Files, preset, and the first and last season to judge.
BIG_FIVE = [(_BY_SEASON.format(code), None, "2019-20", "2024-25") for code in ("E0", "D1", "SP1", "I1", "F1")]
SPLIT_LEAGUES = [
    (_BY_SEASON.format("SC0"), "scottish-premiership", "2015-16", "2024-25"),
    ("football-data-co-uk/new/DNK.csv", "danish-superliga", "2020-21", "2024-25"),
    (_BY_SEASON.format("B1"), "belgian-pro-league", "2023-24", "2023-24"),
    ("openfootball/json/*/at.1.json", "austrian-bundesliga", "2024-25", "2024-25"),
    ("openfootball/txt/europe/switzerland/*_ch1.txt", "swiss-super-league", "2023-24", "2024-25"),
]
STAGES = {"Before the season": 0.0, "After a quarter": 0.25, "After half": 0.5, "After three quarters": 0.75}
ZONES = {"title": "Title", "top_four": "Top four", "relegation": "Relegation"}


def moments(results: Record, season: str) -> Iterator[tuple[str, Inputs]]:
    """The inputs at the start of the day on which the season passes each stage."""
    days = sorted(match.day for match in results.matches if match.season == season and not match.playoff)
    for stage, share in STAGES.items():
        now = datetime.combine(days[int(share * len(days))], time.min, UTC)
        yield stage, inputs_at(results, now, season=season)


def equal_clubs(posterior: Posterior) -> Posterior:
    """The same goals and home advantage, with nothing to tell the clubs apart."""
    zeros = np.zeros_like(posterior.attack)
    level = posterior.intercept + (posterior.attack - posterior.defence).mean(axis=1)
    home = zeros + posterior.home.mean()
    return replace(posterior, intercept=level, attack=zeros, defence=zeros, home=home, drift=Drift())


def rows(inputs: Inputs, posterior: Posterior) -> dict[str, SeasonRow]:
    return {row.team: row for row in outlook_of(inputs, posterior, np.random.default_rng(1)).season}


def judged(results: Record, season: str) -> Iterator[dict[str, object]]:
    """One record for each club and stage. An abandoned season has no final table, and gives none."""
    at_the_end = inputs_at(results, datetime.now(UTC), season=season)
    final = None
    for stage, inputs in moments(results, season):
        posterior = fit(inputs, cores=1).posterior
        final = final or rows(at_the_end, posterior)
        if not final:
            return
        ours, equal = rows(inputs, posterior), rows(inputs, equal_clubs(posterior))
        for club, end in final.items():
            row = ours[club]
            record = {
                "stage": stage,
                "covered": row.points_q10 <= end.points <= row.points_q90,
                "width": row.points_q90 - row.points_q10,
                "error": abs(row.expected_points - end.points),
            }
            for zone in ZONES.keys() & row.zones.keys():
                record[zone] = (row.zones[zone] - end.zones[zone]) ** 2
                record[f"equal_{zone}"] = (equal[club].zones[zone] - end.zones[zone]) ** 2
            yield record


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("PITCHCAST_TEST_DATA"))
    parser.add_argument("--split", action="store_true", help="the leagues that split, not the big five")
    parser.add_argument("--first")
    parser.add_argument("--last")
    options = parser.parse_args()
    if options.data is None:
        parser.error("needs the providers' files: give --data, or set PITCHCAST_TEST_DATA")

    records = []
    for files, preset, first, last in SPLIT_LEAGUES if options.split else BIG_FIVE:
        (results,) = results_from_files(options.data.glob(files), preset)
        for season in sorted({match.season for match in results.matches}):
            if (options.first or first) <= season <= (options.last or last):
                records += judged(results, season)

    zones = {zone: name for zone, name in ZONES.items() if any(zone in record for record in records)}
    print(f"{len(records) // len(STAGES)} club seasons\n")
    print(f"| Forecast | Inside the 80% interval | Its width | Mean error | {' | '.join(zones.values())} |")
    print("|---" * (4 + len(zones)) + "|")
    for stage, mean in pd.DataFrame(records).groupby("stage", sort=False).mean().iterrows():
        briers = " | ".join(f"{mean[zone]:.4f} ({mean[f'equal_{zone}']:.4f})" for zone in zones)
        print(f"| {stage} | {mean['covered']:.1%} | {mean['width']:.1f} | {mean['error']:.1f} | {briers} |")


if __name__ == "__main__":
    main()
