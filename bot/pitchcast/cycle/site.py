"""Redrawing the site when the store or its look has changed."""

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from hashlib import blake2s

from pitchcast import __version__
from pitchcast.config.settings import Settings
from pitchcast.cycle.alerts import report_troubles
from pitchcast.cycle.context import Context
from pitchcast.domain.errors import Trouble
from pitchcast.domain.rounds import latest_report_day
from pitchcast.domain.text import Spellings, fingerprint, look_up, nearest
from pitchcast.resources import TEMPLATES_DIR
from pitchcast.site.folder import SiteFolder
from pitchcast.store.archive import archive_revision
from pitchcast.store.competition import load_competition
from pitchcast.store.database import Database
from pitchcast.store.ratings import load_pools
from pitchcast.store.shared_posts import load_shared
from pitchcast.store.state import bot_to_follow, changing_state, load_state

log = logging.getLogger(__name__)


def publish_site(
    cycle: Context, providers: Mapping[str, tuple[str, ...]], hurried: bool = False
) -> Callable[[], None] | None:
    """Redraws what has changed. `providers` has each configured competition's, in the order of the menu.

    When it is `hurried` it leaves out the link previews, and returns a function that draws them.
    """
    monday = latest_report_day(cycle.now, cycle.settings.zone)
    stored = [each for key in providers if (each := load_competition(cycle.db, key, providers[key], monday))]
    if not stored:
        return None
    look = _look(cycle.settings) + bot_to_follow(cycle.db, cycle.settings)
    folder = site_folder(cycle.db, cycle.settings)
    shown = [(each.entry.id, each.out_of_date, each.providers) for each in stored]
    pools = [pool.id for pool in load_pools(cycle.db, providers)]
    posts = [load_shared(cycle.db, key, cycle.settings) for key in providers]
    stamp = fingerprint(f"{look}{shown}{posts}{pools}{monday}{archive_revision(cycle.db)}")
    if folder.stamp != load_state(cycle.db).drawn:
        folder.distrust()  # after a restore, the same forecast ids and revisions stand for other numbers
    if stamp == folder.stamp and folder.is_whole():
        return None
    # Jinja and Babel: only when there is something to draw.
    from pitchcast.report.facts.clubs import club_spellings
    from pitchcast.site.pages import Site

    pages = list(Site(cycle.db, stored, cycle.settings, folder.paths).pages())
    hurried = hurried and any(page.can_wait and not folder.is_current(page, look) for page in pages)

    def write(in_part: bool) -> None:
        drawn = folder.write(pages, look, f"{stamp} in part" if in_part else stamp, in_part)
        with changing_state(cycle.db) as state:
            state.drawn, state.drawn_in = folder.stamp, _place(cycle.settings)
        log.info("Site: %d files drawn in %s.", drawn, cycle.settings.site.dir)

    write(hurried)
    if len(stored) == len(providers):
        mistake = focus_mistake(cycle.settings, [club_spellings(each.forecast) for each in stored])
        report_troubles(cycle, ":focus", {"unknown": Trouble(mistake, warns=True)} if mistake else {})
    return partial(write, False) if hurried else None


def focus_mistake(settings: Settings, competitions: Sequence[Spellings]) -> str:
    """Returns a sentence for the operator if no competition has the `focus_club`, and otherwise nothing."""
    club = settings.focus_club
    if not club or any(look_up(club, clubs) for clubs in competitions):
        return ""
    every = {name: others for clubs in competitions for name, others in clubs.items()}
    return f"`focus_club` is {club}, but no competition has that club this season. {nearest(club, every)}"


def site_folder(db: Database, settings: Settings) -> SiteFolder:
    state = load_state(db)
    return SiteFolder(settings.site.dir, state.identity, was_ours=state.drawn_in == _place(settings))


def _place(settings: Settings) -> str:
    return os.path.relpath(settings.site.dir, settings.data_dir)


def _look(settings: Settings) -> str:
    """Returns a hash of everything besides the data that can change a page."""
    site = settings.site
    for_readers = (settings.timezone, settings.language, settings.focus_club)
    digest = blake2s(f"{__version__}{for_readers}{site.base_url, site.title, site.colour}".encode())
    folders = [TEMPLATES_DIR, *filter(None, [settings.templates_dir])]
    for path in [*(path for folder in folders for path in sorted(folder.rglob("*"))), settings.site.logo]:
        if path and path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()
