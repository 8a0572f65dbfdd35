"""`pitchcast replay`: recompute a stored Forecast from its stored inputs."""

from collections.abc import Iterator
from itertools import islice, zip_longest

import click

from pitchcast.cli.options import with_config
from pitchcast.config.load import Config
from pitchcast.domain.errors import InputError, PitchcastError
from pitchcast.domain.forecast import Forecast
from pitchcast.forecasting.build import build_forecast
from pitchcast.store import forecasts
from pitchcast.store.database import Database, open_to_read


@click.command()
@click.argument("which", metavar="[ID | COMPETITION]", required=False)
@with_config
def replay(which: str | None, config: Config) -> None:
    """Recompute a stored Forecast from the data that it saw, and compare every number.

    Name it by its id, or by its competition for the latest. The default is the latest of each.
    """
    with open_to_read(config.existing_database()) as db:
        chosen = [
            (entry.id, forecasts.load_forecast(db, entry.id), forecasts.load_inputs(db, entry.id))
            for entry in _entries(db, config, which)
        ]
    failed = False
    for forecast_id, stored, inputs in chosen:
        again = build_forecast(inputs, stored.as_of)
        differences = list(islice(_differences(_numbers(stored), _numbers(again), ""), 10))
        verdict = "differs" if differences else "is reproduced exactly"
        click.echo(f"Forecast {forecast_id} ({stored.name}, {stored.as_of:%Y-%m-%d %H:%M} UTC) {verdict}.")
        if differences:
            failed = True
            causes = _differences(stored.provenance.model_dump(), again.provenance.model_dump(), "provenance")
            click.echo("\n".join(f"  {line}" for line in (*causes, *differences)))
    if failed:
        raise PitchcastError("The numbers differ. An exact replay needs the versions that made the Forecast.")


def _entries(db: Database, config: Config, which: str | None) -> list[forecasts.Entry]:
    if which and which.isdecimal() and len(which) < 19:  # SQLite's integers are no longer
        return [forecasts.find_entry(db, int(which))]
    keys = [which] if which else [competition.key for competition in config.competitions]
    entries = [entry for key in keys if (entry := forecasts.latest_entry(db, key))]
    if not entries:
        raise InputError(f"No Forecast is stored for {' or '.join(keys)}. `pitchcast status` lists them.")
    return entries


def _numbers(forecast: Forecast) -> object:
    return forecast.model_dump(mode="json", exclude={"timings", "provenance", "reconstructed"})


def _differences(stored: object, again: object, path: str) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(again, dict):
        for key in {**stored, **again}:
            yield from _differences(stored.get(key), again.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(stored, list) and isinstance(again, list):
        for index, pair in enumerate(zip_longest(stored, again)):
            yield from _differences(*pair, f"{path}[{index}]")
    elif stored != again:
        yield f"{path}: stored {stored}, now {again}"
