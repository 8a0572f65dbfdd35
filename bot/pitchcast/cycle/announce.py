"""Storing the rounds and weeks that the plan has changed, each in one transaction with its post."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta

from pitchcast.cycle.context import Context
from pitchcast.cycle.plan import calendar, gaps, rounds, weeks
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match
from pitchcast.domain.post import CLAIMS
from pitchcast.domain.rounds import Round, Week, latest_report_day
from pitchcast.report.facts.races import tells_clubs_apart
from pitchcast.store import archive, forecasts, outbox
from pitchcast.store.database import transaction
from pitchcast.store.notes import take_notes
from pitchcast.store.receipts import Receipts
from pitchcast.store.shared_posts import shared_text

_STILL_OPEN = timedelta(days=14)
OPENING_LEAD = timedelta(days=7)  # which holds a Monday, when every competition is looked at


def follow_fixtures(cycle: Context, competition: str, matches: Sequence[Match]) -> None:
    """Keeps open rounds, and previews that have yet to go out, in step with kick-offs. It needs no fit."""
    for round_ in archive.load_rounds(cycle.db, competition, since=(cycle.now - _STILL_OPEN).date()):
        is_open = not round_.reviewed_at and round_.previewed_at <= cycle.now
        if is_open and (fixtures := calendar.rescheduled(round_, matches)) != round_.matches:
            moved = round_.model_copy(update={"matches": fixtures, "revision": round_.revision + 1})
            wanted = cycle.now < moved.starts or outbox.copies_of(cycle.db, moved.post_key("preview"))
            _carry_out(cycle, rounds.Step(moved, "preview" if wanted else None))


def announce_rounds(cycle: Context, announced: Iterable[Round], steps: Iterable[rounds.Step]) -> None:
    for round_ in announced:  # a chat may have been added since one was opened
        is_ahead = round_.previewed_at <= cycle.now < round_.starts
        key = round_.post_key("preview")
        # What a preview called settled is checked against each new Forecast.
        has_claims = any(CLAIMS in post.scores for post in outbox.copies_of(cycle.db, key).values())
        if has_claims or (is_ahead and _is_lacking(cycle, key, round_.competition)):
            _carry_out(cycle, rounds.Step(round_, "preview"))
    for step in steps:
        _carry_out(cycle, step)


def announce_season(cycle: Context, inputs: Inputs) -> None:
    """Posts the predicted table, once, in the week before a season's first kick-off."""
    db, competition, starts = cycle.db, inputs.competition, calendar.season_start(inputs.season_matches)
    if not starts:
        return
    key = f"opening/{competition}/{inputs.season}"
    for old in outbox.copies_of(db, key).values():
        if old.messages[0].expires_at != starts:  # the kick-off has moved
            outbox.set_expiry(db, old.id, starts)
    # Under a key that is no longer configured, it is known by its kick-off.
    formerly = set(outbox.competitions_with(db, "opening", starts)) - set(cycle.competitions)
    told = formerly or not _is_lacking(cycle, key, competition)
    entry = forecasts.latest_entry(db, competition)
    if told or not (entry and entry.season == inputs.season and starts - OPENING_LEAD <= cycle.now < starts):
        return
    forecast = forecasts.load_forecast(db, entry.id)
    if forecast.season and tells_clubs_apart(forecast) and not gaps.opening_troubles(inputs):
        from pitchcast.publish.channel import opening_post
        from pitchcast.publish.queueing import queue

        post = opening_post(forecast, key, starts - OPENING_LEAD, starts, cycle.settings)
        queue(db, post, cycle.settings, cycle.now)


def rounds_told_elsewhere(cycle: Context, competition: str) -> list[Round]:
    """Lists the rounds announced under a former key, or before this folder was put back from a backup."""
    db, since = cycle.db, (cycle.now - rounds.OPEN_TO_CHANGE).date()
    former = set(archive.archived_competitions(db)) - {competition, *cycle.competitions}
    stored = [
        round_
        for key in sorted(former)
        for round_ in archive.load_rounds(db, key, since=since)
        if round_.starts <= cycle.now
        or any(post.may_have_arrived for post in outbox.copies_of(db, round_.post_key("preview")).values())
    ]
    posted = Receipts(db, cycle.settings.data_dir).rounds(apart_from=set(cycle.competitions) - {competition})
    # Their Forecasts were lost with the store, and the same ids now stand for others.
    return stored + [round_.model_copy(update={"preview_forecast": 0}) for round_ in posted]


def stored_weeks(cycle: Context) -> dict[date, Week | None]:
    since = latest_report_day(cycle.now, cycle.settings.zone) - weeks.OPEN_TO_CHANGE
    recent = {week.monday: week for week in archive.load_weeks(cycle.db, since)}
    return {monday: recent.get(monday) for monday in archive.reported_mondays(cycle.db)}


def report_weeks(cycle: Context, due: Collection[weeks.DuePart]) -> None:
    db, platforms = cycle.db, cycle.settings.platforms
    is_posted = any(platform.weekly for platform in platforms)
    stored = archive.load_weeks(db, since=min((each.monday for each in due), default=date.max))
    for week, is_news in weeks.changed_weeks(due, stored, cycle.now):
        with transaction(db):
            archive.save_week(db, week)
            if is_news and week.revision == 1 and cycle.now.date() - week.monday <= timedelta(days=1):
                # A note for whichever post comes next is not spent on a report that no chat gets.
                take_notes(db, week.post_key, "", "week", *[""] * (is_posted or not platforms))
            if is_news and is_posted:
                from pitchcast.publish.channel import queue_week

                queue_week(db, week, cycle.settings, cycle.now)


def _carry_out(cycle: Context, step: rounds.Step) -> None:
    with transaction(cycle.db):
        archive.save_round(cycle.db, step.round)
        if step.post:
            from pitchcast.publish import channel

            queue = channel.queue_preview if step.post == "preview" else channel.queue_review
            queue(cycle.db, step.round, cycle.settings, cycle.now)


def _is_lacking(cycle: Context, key: str, competition: str) -> bool:
    """Says whether the share page, or a platform that gets the competition, has yet to be given a post."""
    wanted = {platform.key for platform in cycle.settings.platforms_of(competition)}
    return bool(wanted - outbox.copies_of(cycle.db, key).keys()) or not shared_text(cycle.db, key)
