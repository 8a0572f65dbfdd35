"""One cycle: fetch, refit, gate, publish. If it is killed or missed, the next puts things right."""

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from pitchcast.config.load import Config
from pitchcast.config.platforms import PlatformSettings
from pitchcast.cycle.admission import admit, check_clock, sent_to
from pitchcast.cycle.alerts import contained, forget_what_is_not_configured, report_troubles
from pitchcast.cycle.announce import report_weeks
from pitchcast.cycle.competition import CompetitionRun
from pitchcast.cycle.context import Context
from pitchcast.cycle.plan.times import next_cycle
from pitchcast.cycle.pool import fitting_steps, for_ratings_only
from pitchcast.cycle.publisher import Publisher, send_posts
from pitchcast.domain.errors import PitchcastError, Trouble
from pitchcast.publish.notices import send_alert_directly
from pitchcast.record.identity.ids import rank_of
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.store.database import (
    STORE_FAILURES,
    Database,
    cycle_lock,
    keep_only_results,
    open_copy,
    open_database,
)
from pitchcast.store.state import changing_state, load_state

_LOW_DISK = 200_000_000


def run_cycle(config: Config, pretend: datetime | None = None) -> list[PitchcastError]:
    """Runs one cycle and returns what failed. With `pretend` as the time, the cycle is a rehearsal."""
    with cycle_lock(config.settings.data_dir), open_database(config.database) as db:
        admit(db, config, pretend)
        return _run(_context(db, config, pretend), config, sent_to(config.settings, pretend), dry=False)


def dry_run(config: Config, pretend: datetime | None = None) -> tuple[Path, list[PitchcastError]]:
    """Runs a cycle on a copy of the store and prints its posts. Returns its site folder and what failed."""
    with open_copy(config.database) as db:
        if pretend and pretend < (load_state(db).last_cycle or pretend):
            keep_only_results(db)  # later forecasts and reviews would give away what was not yet known
        site = Path(tempfile.mkdtemp(prefix="pitchcast-dry-run-"))
        elsewhere = config.settings.site.model_copy(update={"dir": site})
        settings = config.settings.model_copy(update={"site": elsewhere, "history": False})
        config = replace(config, settings=settings)
        errors = _run(_context(db, config, pretend), config, [], dry=True)
    if not any(site.iterdir()):
        site.rmdir()
    return site, errors


def report_crashes(config: Config, message: str, unheard: bool) -> list[PitchcastError]:
    """Alerts the operator to cycles that die before they can report. The next to finish clears the alert."""
    platforms, alerted = config.settings.platforms, config.settings.alerted
    try:
        with cycle_lock(config.settings.data_dir), open_database(config.database) as db:
            cycle = _context(db, config, None)
            report_troubles(cycle, ":cycle", {"crashing": Trouble(message)})
            return send_posts(cycle, platforms) if platforms else []
    except STORE_FAILURES:
        if not (unheard and alerted):
            raise
    send_alert_directly(alerted, f"Problem: {message}")
    return []


def _run(
    cycle: Context, config: Config, chats: Sequence[PlatformSettings], *, dry: bool
) -> list[PitchcastError]:
    runs = [CompetitionRun(cycle, competition) for competition in config.competitions]
    for_ratings = [
        CompetitionRun(cycle, each, published=False) for each in for_ratings_only(config, cycle.live)
    ]
    typed = load_state(cycle.db).typed_results
    fetcher = Fetcher(config.downloads, contact=config.settings.contact)
    # A cup takes its clubs' ids from leagues.
    for run in sorted((*runs, *for_ratings), key=lambda run: rank_of(run.competition)):
        run.fetch(fetcher)
    check_clock(cycle)  # after fetching, so that mending a result's mistyped date satisfies it
    forget_what_is_not_configured(cycle)
    _watch_disk(cycle)
    low = {provider: Trouble(text, warns=True) for provider, text in fetcher.warnings.items() if text}
    report_troubles(cycle, ":quota", low)
    publisher = Publisher(cycle, lambda: {run.competition.key: run.providers for run in runs}, chats, dry)
    errors: list[PitchcastError] = []
    refused: list[PitchcastError] = []
    with closing(cycle.jobs):
        cycle.jobs.take_steps(fitting_steps(cycle, [*runs, *for_ratings], refused), publisher.publish_during)
        _report_weeks(cycle, runs, errors)
        if behind := [run for run in runs if run.has_history_left]:
            if not dry:  # a dry run would print what is waiting a second time
                publisher.publish()
            cycle.jobs.take_steps((run.fill_in_history for run in behind), publisher.publish_during)
            _report_weeks(cycle, behind, errors)
        publisher.publish()
    settled = {} if errors else {run.competition.key: run.settled for run in runs if run.settled}
    report_troubles(cycle, ":cycle", {})  # only now is it certain that this cycle does not die as well
    publisher.send_what_is_due()
    errors += (*refused, *(error for run in (*runs, *for_ratings) for error in run.errors), *publisher.errors)
    with changing_state(cycle.db) as state:
        state.last_cycle, state.settled = cycle.now, settled
        state.next_cycle = next_cycle((run.next_due for run in runs), bool(errors), cycle.now, cycle.settings)
        if state.typed_results != typed:  # the admin typed one while this cycle ran
            state.next_cycle = cycle.now
    return errors


def _report_weeks(cycle: Context, runs: Sequence[CompetitionRun], errors: list[PitchcastError]) -> None:
    with contained(cycle, "weekly report", "The weekly report could not be made", errors):
        report_weeks(cycle, [part for run in runs for part in run.week_parts])


def _watch_disk(cycle: Context) -> None:
    """Once the disk is full, not even an alert can be recorded, so warn before that."""
    folder = cycle.settings.data_dir
    low = folder.exists() and shutil.disk_usage(folder).free < _LOW_DISK
    message = f"Less than {_LOW_DISK // 1_000_000} MB is free on the disk that holds {folder}."
    report_troubles(cycle, ":disk", {"low": Trouble(message)} if low else {})


def _context(db: Database, config: Config, pretend: datetime | None) -> Context:
    def clock() -> datetime:
        return pretend or datetime.now(UTC)

    config_keys = tuple(competition.key for competition in config.competitions)
    followed = (*config_keys, *(each.key for each in for_ratings_only(config, pretend is None)))
    return Context(db, config.settings, clock(), clock, pretend is None, config_keys, followed)
