"""How reading and merging grow with size, and what old seasons cost a cycle."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from datetime import UTC, date, datetime
from itertools import cycle
from pathlib import Path

from pitchcast.api.files import results_from_files
from pitchcast.config.presets import catalog
from pitchcast.cycle.ingest import ingest
from pitchcast.domain import text
from pitchcast.domain.competition import Competition
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Match, Odds, Pair
from pitchcast.domain.source import Source
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.store.database import open_database
from tests.support.feed_files import extra_league_csv, main_league_csv

REPEATS = 9


def seconds(work: Callable[[], object]) -> float:
    """The least CPU time of several runs. Presets are read anew in each, as in a new process."""
    timings = []
    for _ in range(REPEATS):
        for cached in (catalog.load_division, catalog._read, catalog._keys_by_code, text.fold):
            cached.cache_clear()
        start = time.process_time()
        work()
        timings.append(time.process_time() - start)
    return min(timings)


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def simulated(seasons: int) -> list[Match]:
    matches = simulate_league(date(1900, 8, 4), clubs=INVENTED_CLUBS[:20], seasons=seasons)
    return [
        match._replace(
            shots=Pair(row % 23, row % 19), odds=Odds(1.5 + row % 300 / 100, 3.4, 5 - row % 350 / 100)
        )
        for row, match in enumerate(matches)
    ]


def growth(folder: Path) -> None:
    costs = []
    for seasons in (10, 100):
        paths = [folder / f"{seasons}.csv"]
        paths[0].write_bytes(extra_league_csv(simulated(seasons), "Nowhere", "League"))
        costs.append(
            [measure(lambda paths=paths: results_from_files(paths)) for measure in (seconds, peak_bytes)]
        )
    (small_time, small_memory), (large_time, large_memory) = costs
    print(
        f"ten times the size: {large_time / small_time:.1f} times the time, "
        f"{large_memory / small_memory:.1f} times the memory"
    )


def cycle_costs(folder: Path, seasons: int) -> None:
    matches = simulate_league(date(2015, 8, 8), clubs=INVENTED_CLUBS[:20], seasons=seasons)
    paths = [folder / f"season-{number}.csv" for number in range(seasons)]
    for number, path in enumerate(paths):
        path.write_bytes(main_league_csv(matches[380 * number : 380 * (number + 1)]))
    competition = Competition(
        key="league", name="League", sources=[Source(type="file", path=p) for p in paths]
    )
    last = matches[-1]
    versions = cycle(
        [
            main_league_csv([*matches[-380:-1], last._replace(score=last.score._replace(home=n))])
            for n in (8, 9)
        ]
    )
    with open_database(folder / f"{seasons}.sqlite") as db:

        def run() -> None:
            ingest(db, competition, Fetcher(folder), datetime.now(UTC))

        run()
        idle = seconds(run)
        busy = seconds(lambda: (paths[-1].write_bytes(next(versions)), run()))
    print(f"ingest in season {seasons}: {1000 * idle:.0f} ms idle, {1000 * busy:.0f} ms with a new score")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        growth(Path(folder))
        for seasons in (1, 10):
            cycle_costs(Path(folder), seasons)


if __name__ == "__main__":
    main()
