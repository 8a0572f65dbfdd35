"""Log loss on real cups, each round forecast from what was known before it."""

import argparse
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.real_leagues import BIG_FIVE, data_folder
from pitchcast.api.files import results_from_files
from pitchcast.domain.match import Match
from pitchcast.domain.record import Record
from pitchcast.forecasting.backtest.scoring import log_loss
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.models.chances import match_chances
from pitchcast.models.fit import fit

_TEXT, _LEAGUES = "openfootball/txt", "football-data-co-uk/mmz4281"
# Each cup's file, and patterns for the leagues of that season and the one before.
CUPS = {
    f"{_TEXT}/england/2023-24/facup.txt": [f"{_LEAGUES}/{years}/E?.csv" for years in ("2223", "2324")],
    f"{_TEXT}/england/2024-25/facup.txt": [f"{_LEAGUES}/{years}/E?.csv" for years in ("2324", "2425")],
    f"{_TEXT}/deutschland/2023-24/cup.txt": [f"{_LEAGUES}/{years}/D?.csv" for years in ("2223", "2324")],
    f"{_TEXT}/deutschland/2024-25/cup.txt": [f"{_LEAGUES}/{years}/D?.csv" for years in ("2324", "2425")],
    f"{_TEXT}/deutschland/2025-26/cup.txt": [f"{_LEAGUES}/2425/D?.csv", "openligadb/bl?_2025.json"],
    f"{_TEXT}/europe/norway/2025_nocup.txt": [f"{_TEXT}/europe/norway/202[45]_no[12].txt"],
    **{
        f"{_TEXT}/champions-league/20{year}-{year + 1}/cl.txt": [
            f"{_LEAGUES}/{start}{start + 1}/{code}.csv" for start in (year - 1, year) for code in BIG_FIVE
        ]
        for year in (23, 24)
    },
}


def losses(cup: Record, leagues: Sequence[Record], model: str) -> Iterator[float]:
    rounds: dict[str, list[Match]] = {}
    for match in cup.matches:
        if match.played:
            rounds.setdefault(match.round, []).append(match)
    for matches in rounds.values():
        now = min(match.starts for match in matches if match.starts)
        inputs = inputs_at(cup, now, model=model, leagues=leagues)
        fitted = fit(inputs.model_copy(update={"pairings": tuple(match.pairing for match in matches)}))
        outcomes = [match.score.outcome for match in matches if match.score]
        yield from log_loss(match_chances(fitted.posterior, matches).outcomes, outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=("joint", "cup"), default="joint")
    model = parser.parse_args().model
    for name, patterns in CUPS.items():
        files = [path for pattern in (name, *patterns) for path in data_folder().glob(pattern)]
        *leagues, cup = results_from_files(files)
        found = list(losses(cup, leagues, model))
        print(f"{cup.competition.name} {cup.matches[-1].season}: {np.mean(found):.4f} on {len(found)}")


if __name__ == "__main__":
    main()
