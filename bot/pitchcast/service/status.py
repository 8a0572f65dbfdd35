"""How things stand, for `pitchcast status` and the admin chat."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from pitchcast.config.load import Config
from pitchcast.publish.approval import open_posts
from pitchcast.store import archive, forecasts, problems
from pitchcast.store.database import Database, open_to_read
from pitchcast.store.followers import FILE_NAME, count_followers
from pitchcast.store.results import load_revisions
from pitchcast.store.state import load_state

OVERDUE = timedelta(hours=2)
_REVISIONS_LISTED = timedelta(days=14)


def status_text(config: Config) -> str:
    if not config.database.exists():
        return f"No cycle has run in {config.settings.data_dir} yet. `pitchcast run` starts one."
    with open_to_read(config.database) as db:
        return "\n".join(_lines(db, config, datetime.now(UTC)))


def _lines(db: Database, config: Config, now: datetime) -> Iterator[str]:
    def when(moment: datetime | None) -> str:
        return f"{moment.astimezone(config.settings.zone):%a %Y-%m-%d %H:%M %Z}" if moment else "none yet"

    state = load_state(db)
    yield f"Last cycle: {when(state.last_cycle)}{' (a rehearsal)' if state.mode == 'rehearsal' else ''}"
    yield f"Next cycle: {when(state.next_cycle)}"
    if state.mode == "live" and state.next_cycle and now - state.next_cycle > OVERDUE:
        yield "That is overdue: is `pitchcast serve` running, or `pitchcast run` scheduled?"
    if (config.settings.data_dir / FILE_NAME).exists():
        yield f"Followers: {count_followers(config.settings.data_dir)}"
    for competition in config.competitions:
        key = competition.key
        yield f"\n{competition.name} ({key})"
        if entry := forecasts.latest_entry(db, key):
            yield f"  Forecast {entry.id}, season {entry.season}, made {when(entry.made_at)}"
            stale = ". The forecast is out of date: see below." * problems.is_out_of_date(db, key)
            yield f"  Last result: {entry.last_result or 'none'}{stale}"
        else:
            yield "  No forecast yet"
        if round_ := archive.latest_round(db, key):
            review = f"reviewed {when(round_.reviewed_at)}" if round_.reviewed_at else "review to come"
            yield f"  Latest round, from {round_.id}: opened {when(round_.previewed_at)}, {review}"
        if entry:
            preview = state.next_previews.get(key)
            yield f"  Next preview: {when(preview) if preview else 'no later fixture is known'}"
        for change in load_revisions(db, key):
            if change.seen_at >= (state.last_cycle or now) - _REVISIONS_LISTED:
                yield f"  Revised {when(change.seen_at)}: {change}"
    wrong = problems.load_problems(db)
    yield "\nProblems:" if wrong else "\nNo problems."
    yield from (f"  Since {when(problem.since)}: {problem.message}" for problem in wrong)
    listed = {problem.message for problem in wrong}
    if waiting := [post.description for post in open_posts(db, now) if post.description not in listed]:
        yield "\nPosts not sent:"
        yield from (f"  {description}" for description in waiting)
