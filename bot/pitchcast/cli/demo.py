"""`pitchcast demo`: the whole job on a simulated league."""

import logging
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import click

from pitchcast.config.load import Config, load_config
from pitchcast.cycle.run import run_cycle
from pitchcast.domain.errors import InputError, raise_together
from pitchcast.domain.invented_league import simulate_league
from pitchcast.domain.match import visible_at
from pitchcast.store.database import open_database, open_to_read
from pitchcast.store.state import changing_state, load_state

log = logging.getLogger(__name__)

_ROUNDS_PLAYED = 16
_WEEKS_FOLLOWED = 6
_CONFIG = """\
# Written by `pitchcast demo`, which replaces it, results.csv, data and site each time it runs.
timezone: Europe/London
history: false
site:
  title: pitchcast demo
telegram:
  chat_id: "@demo"
competitions:
  - key: demo
    name: Demo League (simulated)
    sources:
      - {type: file, path: results.csv}
    rules:
      zones: {Title: 1, Top four: 1-4, Relegation: 11-12}
"""


@click.command()
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="pitchcast-demo",
    show_default=True,
    help="Where the demo's results, store and site go.",
)
def demo(folder: Path) -> None:
    """Follow a simulated league of invented clubs for some weeks, with no keys and no feed."""
    today = datetime.now(UTC).date()
    thursday = today - timedelta(days=(today.weekday() - 3) % 7)
    _claim(folder)
    (folder / "config.yaml").write_text(_CONFIG, encoding="utf-8")
    (folder / "results.csv").write_text(_results(thursday + timedelta(days=2)), encoding="utf-8")

    config = load_config(folder / "config.yaml")
    _start_afresh(config)
    unposted = replace(config, settings=config.settings.model_copy(update={"telegram": None}))
    for weeks_ago in reversed(range(_WEEKS_FOLLOWED)):
        now = datetime.combine(thursday - timedelta(weeks=weeks_ago), time(18), UTC)
        log.info("Week %d of %d", _WEEKS_FOLLOWED - weeks_ago, _WEEKS_FOLLOWED)
        raise_together(run_cycle(unposted if weeks_ago else config, now))
    click.echo("The league is simulated and its clubs are invented. Nothing was sent to any chat.")
    click.echo(f"Site: {config.settings.site.dir / 'index.html'}")


def _claim(folder: Path) -> None:
    config = folder / "config.yaml"
    ours = config.is_file() and config.read_bytes().startswith(_CONFIG.partition(",")[0].encode())
    taken = [name for name in ("config.yaml", "results.csv", "data", "site") if (folder / name).exists()]
    if taken and not ours:
        raise InputError(f"{folder / taken[0]} exists and is not the demo's. Choose another --dir.")
    if (store := folder / "data/pitchcast.sqlite").exists():
        with open_to_read(store) as db:
            if load_state(db).mode == "live":
                raise InputError(
                    f"{store.parent} is live, so the demo may not replace it. Choose another --dir."
                )
    folder.mkdir(parents=True, exist_ok=True)


def _start_afresh(config: Config) -> None:
    """Makes a new store that still owns the site folder, so that files added to that folder stay."""
    for file in config.settings.data_dir.glob(f"{config.database.name}*"):
        file.unlink()
    with open_database(config.database) as db, changing_state(db) as state:
        state.identity = "demo"


def _results(next_round: date) -> str:
    import pandas as pd

    matches = simulate_league(next_round - timedelta(weeks=52 * 2 + _ROUNDS_PLAYED), seasons=3, seed=7)
    rows = [
        (m.season, m.round, str(m.day), f"{m.kickoff:%H:%M}", m.home, m.away, *(m.score or ("", "")))
        for m in visible_at(matches, datetime.combine(next_round, time.min, UTC))
    ]
    columns = ["season", "round", "date", "time", "home", "away", "home_goals", "away_goals"]
    return pd.DataFrame(rows, columns=columns).to_csv(index=False)
