"""Whether a cycle may touch a data folder and its site, and the copy for those that must not."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from pitchcast.config.load import Config
from pitchcast.config.settings import Settings
from pitchcast.cycle.site import site_folder
from pitchcast.domain.errors import InputError
from pitchcast.publish.telegram.token import bot_token
from pitchcast.store.database import Database, copy_database, open_database
from pitchcast.store.state import changing_state, load_state


def sends_posts(settings: Settings, pretend: datetime | None) -> bool:
    return bool(settings.telegram and (settings.telegram.base_url or not pretend))


def admit(db: Database, config: Config, pretend: datetime | None) -> None:
    """A rehearsal never touches what is live, and what is live never builds on a rehearsal."""
    claimed = load_state(db).mode
    data_dir = config.settings.data_dir
    if claimed == "live" and pretend:
        raise InputError(
            f"{data_dir} is live, so --now may not change it. Add --dry-run, or use another data_dir."
        )
    if claimed == "rehearsal" and not pretend:
        raise InputError(
            f"{data_dir} holds a rehearsal, made with --now. To go live, use a new data_dir and site.dir."
        )
    if sends_posts(config.settings, pretend):
        bot_token()
    if claimed is None:
        site_folder(db, config.settings)  # later on, a folder that is refused does not stop the posts
        with changing_state(db) as state:
            state.mode = "rehearsal" if pretend else "live"


def check_live(config: Config) -> None:
    """Raises what every live cycle would, so that the service can refuse to start."""
    with open_database(config.database) as db:
        admit(db, config, None)


@contextmanager
def copy_of_store(config: Config) -> Iterator[Database]:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / config.database.name
        if config.database.exists():
            copy_database(config.database, copy)
        with open_database(copy) as db:
            yield db
