"""Queueing the channel's posts. Each call may be repeated, and joins the caller's transaction."""

from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.post import Draft, State
from pitchcast.domain.rounds import Round
from pitchcast.domain.weeks import Week, weekly_report_time
from pitchcast.publish import posts
from pitchcast.publish.notices import queue_for_admin, tell_operator
from pitchcast.report.documents.sentences import season_title
from pitchcast.report.facts.settled import newly_settled
from pitchcast.report.facts.stories import RoundStory
from pitchcast.report.pictures.posts import closing_picture, opening_picture, review_picture, round_picture
from pitchcast.store import archive, outbox
from pitchcast.store.database import Database, transaction
from pitchcast.store.receipts import Receipts
from pitchcast.store.stories import load_history, load_round_story, load_season_story, load_week_story

_REVIEW_KEEPS = timedelta(days=6)  # after the round's last day
_WEEK_KEEPS = timedelta(days=2)


def queue_preview(db: Database, round_: Round, settings: Settings, now: datetime) -> None:
    key = round_.post_key("preview")
    old = outbox.find_post(db, key)
    # A preview that is out stays as it is: the review grades it. A part that is not must still beat kick-off.
    if old and (old.may_have_arrived or round_.starts <= now):
        outbox.set_expiry(db, old.id, round_.starts)
        return
    for message in old.messages if old else ():
        if message.state is State.EXPIRED:  # it is in time again, and is released unless it needs approval
            outbox.mark(db, message, State.HELD)
    story = load_round_story(db, round_, settings)
    earlier = list(load_history(db, round_.model_copy(update={"preview_forecast": 0})).values())
    parts = posts.preview(story, settings, newly_settled(story.forecast, earlier[-1]) if earlier else ())
    draft = Draft(
        key, "preview", _title("Preview", story), parts, round_.starts, None, {}, round_.competition
    )
    _queue(db, draft, settings, now, lambda: round_picture(story, settings))


def queue_review(db: Database, round_: Round, settings: Settings, now: datetime) -> None:
    key, story = round_.post_key("review"), load_round_story(db, round_, settings)
    posted = _as_posted(db, key, settings)
    expires_at = datetime.combine(round_.ended_on + timedelta(days=1), time.min, UTC) + _REVIEW_KEEPS
    parts, scores = posts.review(story, settings, posted), posts.scores(story.lines, posted)
    draft = Draft(key, "review", _title("Review", story), parts, expires_at, None, scores, round_.competition)
    _queue(
        db,
        draft,
        settings,
        now,
        lambda: review_picture(story, [*load_history(db, round_).values()], settings),
    )
    if story.review and story.review.season_over:
        _queue_closing(db, round_, story.review.forecast, expires_at, settings, now)


def queue_opening(
    db: Database, forecast: Forecast, key: str, starts: datetime, settings: Settings, now: datetime
) -> None:
    title, parts = f"Predicted table of {season_title(forecast)}", posts.opening(forecast, settings)
    draft = Draft(key, "opening", title, parts, starts, None, {}, forecast.competition)
    _queue(db, draft, settings, now, lambda: opening_picture(forecast, settings))


def _queue_closing(
    db: Database, last: Round, forecast: Forecast, expires_at: datetime, settings: Settings, now: datetime
) -> None:
    """One for a season. If a play-off or a correction then changes how it ended, it is edited."""
    first_keys = (each.first_key for each in archive.load_rounds(db, last.competition, last.season))
    key = f"closing/{next(filter(None, first_keys), last.competition)}/{last.season}"
    if expires_at <= now and not outbox.find_post(db, key):
        return
    story = load_season_story(db, last, forecast)
    ending = {news.kind: news.clubs for news in story.fates} | {
        "table": [f"{r.team} {r.points}" for r in forecast.table]
    }
    title, parts = (
        f"Look back on {season_title(forecast)}",
        posts.closing(story, settings, _as_posted(db, key, settings)),
    )
    draft = Draft(key, "closing", title, parts, expires_at, None, ending, last.competition)
    _queue(db, draft, settings, now, lambda: closing_picture(story, settings))


def queue_week(db: Database, week: Week, settings: Settings, now: datetime) -> None:
    """A post for each chat, on the competitions that it gets."""
    telegram, expires_at = settings.telegram, weekly_report_time(week.monday, settings.zone) + _WEEK_KEEPS
    assert telegram
    # Another chat is named by a competition that goes there, so that mending its id repeats nothing.
    named = {chat: name for name, chat in reversed(telegram.chats.items()) if chat} | {telegram.chat_id: ""}
    for chat, competition in named.items():
        key = f"{week.post_key}/{competition}".removesuffix("/")
        theirs = tuple(part for part in week.parts if telegram.chat_of(part.competition) == chat)
        if not theirs or (week.revision > 1 and expires_at <= now and not outbox.find_post(db, key)):
            continue
        story = load_week_story(db, week.model_copy(update={"parts": theirs}), settings)
        posted, title = _as_posted(db, key, settings), f"Weekly report of {week.monday}"
        parts, scores = posts.week(story, settings, posted), posts.scores(story.results, posted)
        _queue(db, Draft(key, "week", title, parts, expires_at, None, scores, competition), settings, now)


def _title(kind: str, story: RoundStory) -> str:
    return f"{kind} of {story.name}, {story.label} ({story.round.id})"


def _as_posted(db: Database, key: str, settings: Settings) -> posts.Posted | None:
    if (old := outbox.find_post(db, key)) and old.may_have_arrived:
        return posts.Posted(old.scores, len(old.messages), old.messages[0].captioned)
    receipts = Receipts(db, settings.data_dir).of_post(key)
    return posts.Posted(receipts[0].scores, len(receipts)) if receipts else None


def _queue(
    db: Database,
    draft: Draft,
    settings: Settings,
    now: datetime,
    draw: Callable[[], bytes | None] = lambda: None,
) -> None:
    """The picture is drawn only if someone may see it."""
    old = outbox.find_post(db, draft.key)
    if old and old.may_have_arrived and old.scores == draft.scores:  # only a result is worth an edit
        return
    posted = _as_posted(db, draft.key, settings)
    if posted.captioned if posted else now < draft.expires_at:
        draft = draft._replace(picture=draw())
    if old:
        outbox.revise_post(db, old, draft)
        return
    telegram = settings.telegram
    if posted or not (telegram and telegram.approval and now < draft.expires_at):
        outbox.add_post(db, draft, State.WAITING, now)
        return
    with transaction(db):
        post = outbox.add_post(db, draft, State.HELD, now)
        if telegram.admin_chat_id:
            queue_for_admin(db, f"proof/{post}", draft.parts, now, draft.picture)
        text = (
            f"Post {post} waits for your approval: {draft.title}.\n"
            f"Release it with `/approve {post}` in the admin chat, or with `pitchcast approve {post}`."
        )
        tell_operator(db, settings, f"held/{post}", text, now)
