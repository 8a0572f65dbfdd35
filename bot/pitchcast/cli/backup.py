"""`pitchcast backup`: a consistent copy of the store."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

import click

from pitchcast.cli.options import with_config
from pitchcast.config.load import Config
from pitchcast.domain.errors import InputError
from pitchcast.store import followers
from pitchcast.store.database import copy_database


@click.command()
@click.argument("target", type=click.Path(), required=False)
@with_config
def backup(target: str | None, config: Config) -> None:
    """Copy the store to TARGET, a new file or a folder. It is safe while the service runs.

    Without TARGET the copy goes to `backups` in the data folder.
    """
    database = config.existing_database()
    file = Path(target or config.settings.data_dir / "backups").resolve()
    if not target or target.endswith("/") or file.is_dir():
        file /= f"pitchcast-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.sqlite"
    if file.exists():
        raise InputError(f"{file} already exists, and a backup never overwrites a file.")
    if file.is_relative_to(config.settings.site.dir):
        raise InputError(f"{config.settings.site.dir} is the public site, so a backup may not go there.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        copy = Path(scratch) / file.name
        copy_database(database, copy)
        copy.rename(file)
        if (config.settings.data_dir / followers.FILE_NAME).exists():
            followers.copy_followers(config.settings.data_dir, copy)
            click.echo(f"Followers: {copy.rename(file.with_name(f'{file.name}.followers'))}", err=True)
    click.echo(file)
