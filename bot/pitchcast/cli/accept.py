"""`pitchcast accept`: believe a reply that is held, or that ends early."""

import click

from pitchcast.cli.options import with_config
from pitchcast.config.load import Config
from pitchcast.store.database import open_database, open_to_read
from pitchcast.store.results import load_readings, save_readings


@click.command()
@click.argument("competition", required=False)
@click.option(
    "--source", default="", metavar="TEXT", help="Only the file or address that has this in its name."
)
@with_config
def accept(competition: str | None, source: str, config: Config) -> None:
    """Believe a source's reply that is held, or that ends early, in the COMPETITION with this key.

    It takes effect in the next cycle. Without a COMPETITION, list the replies that wait.
    """
    keys = [each.key for each in config.chosen(competition)]
    lines = []
    with (open_database if competition else open_to_read)(config.existing_database()) as db:
        for key in keys:
            for name, reading in load_readings(db, key).items():
                if reading.standing in ("held", "cut") and source in name:
                    if competition:
                        save_readings(db, key, {name: reading._replace(standing="accepted")})
                    waiting = f"{key}: {reading.refusal or f'{name}: ends early.'}"
                    lines.append(f"The next cycle takes {name} as it stands." if competition else waiting)
    click.echo("\n".join(lines) or "No reply is waiting.")
