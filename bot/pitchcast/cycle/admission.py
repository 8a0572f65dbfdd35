"""Whether a cycle may run: in this data folder, by this clock, and on a store that anyone can read."""

import logging
from dataclasses import replace
from datetime import datetime, timedelta

from pitchcast.config.load import Config
from pitchcast.config.platforms import PlatformSettings
from pitchcast.config.settings import Settings
from pitchcast.cycle.context import Context
from pitchcast.cycle.site import site_folder
from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError, PitchcastError
from pitchcast.domain.rounds import latest_report_day
from pitchcast.sources.registry import PROVIDERS
from pitchcast.store import archive, outbox
from pitchcast.store.database import Database, open_database, transaction
from pitchcast.store.results import load_matches
from pitchcast.store.state import changing_state, load_state

log = logging.getLogger(__name__)

_DRIFT = timedelta(minutes=5)


def sent_to(settings: Settings, pretend: datetime | None) -> list[PlatformSettings]:
    """Lists the platforms that a cycle sends to. A rehearsal prints its posts for the others."""
    return [platform for platform in settings.platforms if not pretend or platform.is_stand_in]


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
    faults = [platform.secret_fault for platform in sent_to(config.settings, pretend)]
    if faults and all(faults):  # while one platform works, it gets its posts and an alert about the other
        raise InputError("\n".join(faults))
    if claimed is None:
        site_folder(db, config.settings)  # later on, a folder that is refused does not stop the posts
        with changing_state(db) as state:
            state.mode = "rehearsal" if pretend else "live"


def check_live(config: Config) -> None:
    """Raises what every live cycle would, so that the service can refuse to start."""
    with open_database(config.database) as db:
        admit(db, config, None)


def check_clock(cycle: Context) -> None:
    """Handles a clock that has gone back: either it is wrong now, or it was wrong at the last cycle."""
    last = load_state(cycle.db).last_cycle or cycle.now
    if not cycle.live or last <= cycle.now + _DRIFT:
        return
    times = f"It says {cycle.now:%Y-%m-%d %H:%M} UTC, and the last cycle ran at {last:%Y-%m-%d %H:%M} UTC."
    # Going on would take back published results, and put forecasts on record as made before them.
    for competition in cycle.competitions:
        for match in load_matches(cycle.db, competition):
            if match.played and match.ends and cycle.now < match.ends <= last:
                raise PitchcastError(
                    f"The clock is behind results that are known, such as {match.home} v {match.away} "
                    f"on {match.day}. {times} Set the clock right, or else that match's date."
                )
    log.warning("The clock has gone back. %s What was made too early will be made again in its time.", times)
    with transaction(cycle.db):
        _forget_the_future(cycle)


def _forget_the_future(cycle: Context) -> None:
    """Deletes the rounds and weeks that were made too early, but for rounds that readers have seen."""
    db = cycle.db
    for competition in cycle.competitions:
        for round_ in archive.load_rounds(db, competition):
            if round_.previewed_at > cycle.now and outbox.forget_unsent(db, round_.post_key("preview")):
                outbox.forget_unsent(db, round_.post_key("review"))
                archive.delete_round(db, round_)
    monday = latest_report_day(cycle.now, cycle.settings.zone)
    for week in archive.load_weeks(db, since=monday + timedelta(days=1)):
        outbox.forget_unsent(db, week.post_key)
        archive.delete_week(db, week)
    with changing_state(db) as state:
        state.pauses.clear()


def for_public_store(config: Config) -> Config:
    """Leaves every source's prices out. Refuses chats, and feeds that have a key or private terms."""
    if config.settings.platforms:
        raise InputError("A public store is for the site only. Take the chats out of the config.")
    for source in config.own_sources:
        provider = PROVIDERS.get(source.type)
        if provider and (provider.key or not provider.open_terms):
            reason = "needs a key" if provider.key else "is for private use"
            raise InputError(
                f"{source.type} {reason}, so it cannot feed a public store. "
                "List the competition's other `sources` without it."
            )
    return replace(
        config,
        competitions=tuple(map(_without_prices, config.competitions)),
        for_ratings=tuple(map(_without_prices, config.for_ratings)),
        own_sources=tuple(source.model_copy(update={"prices": False}) for source in config.own_sources),
    )


def _without_prices(competition: Competition) -> Competition:
    sources = tuple(source.model_copy(update={"prices": False}) for source in competition.sources)
    return competition.model_copy(update={"sources": sources})
