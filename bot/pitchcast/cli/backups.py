"""`backup` and `restore`, which copy the store and put it back without repeating a post."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

import click

from pitchcast.cli.options import now_option, with_config
from pitchcast.config.load import Config
from pitchcast.domain.errors import InputError
from pitchcast.store import followers
from pitchcast.store.database import copy_database, cycle_lock, is_sound_store, open_database, service_lock
from pitchcast.store.receipts import Receipts, note_restore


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


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path), required=False)
@with_config
@now_option
def restore(file: Path | None, config: Config, now: datetime | None) -> None:
    """Put the backup FILE back. Without FILE, say that the data folder was put back, as from a snapshot.

    Stop the service first. No post is repeated: one that may have gone out since waits for you.
    """
    now = now or datetime.now(UTC)
    data_dir = config.settings.data_dir
    if not file:
        config.existing_database()
    with service_lock(data_dir, "Stop it before you restore."), cycle_lock(data_dir):
        had_followers = (data_dir / followers.FILE_NAME).exists()
        if file:
            _put_back(file, config)
        if (data_dir / followers.FILE_NAME).exists() and not (file and had_followers):
            with followers.open_followers(data_dir) as readers:
                readers.doubt_until(now)
        with open_database(config.database) as db:
            if file and not Receipts(db, data_dir).are_lost:
                return click.echo("The data folder lists what has been posted since, so nothing is repeated.")
            note_restore(db, config.settings, now)
    return click.echo(
        "A post that fell due before now may have gone out, so it will wait for you. "
        "After the next cycle, `pitchcast approve` lists any such post."
    )


def _put_back(file: Path, config: Config) -> None:
    """The store that is replaced is kept. The followers' file is put back only if it is lost."""
    database, data_dir = config.database, config.settings.data_dir
    replaced = data_dir / "backups" / f"replaced-{datetime.now(UTC):%Y%m%dT%H%M%S%fZ}.sqlite"
    with tempfile.TemporaryDirectory(dir=data_dir) as scratch:
        copy = Path(scratch) / file.name
        copy.write_bytes(file.read_bytes())
        if not is_sound_store(copy):
            raise InputError(f"{file} is not a sound backup that this release can read. Nothing was changed.")
        for part in sorted(data_dir.glob(f"{database.name}*")):  # with SQLite's journal, if there is one
            replaced.parent.mkdir(exist_ok=True)
            part.rename(f"{replaced}{part.name.removeprefix(database.name)}")
        copy.rename(database)
    click.echo(f"Restored {file}." + f" The store that it replaces is now {replaced}." * replaced.exists())
    beside = file.with_name(f"{file.name}.followers")
    if beside.exists() and not (data_dir / followers.FILE_NAME).exists():
        (data_dir / followers.FILE_NAME).write_bytes(beside.read_bytes())
        click.echo(f"Restored the followers from {beside}.")
