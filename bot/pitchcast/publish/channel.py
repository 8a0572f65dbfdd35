"""The posts that a season brings: what each is made from, when it falls due and when it is given up."""

from datetime import UTC, datetime, time, timedelta
from functools import partial

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.post import ADMIN
from pitchcast.domain.rounds import Round, Week, weekly_report_time
from pitchcast.publish import posts
from pitchcast.publish.queueing import Post, queue, queue_on
from pitchcast.report.documents.sentences import season_title
from pitchcast.report.facts.races import is_over
from pitchcast.report.facts.settled import newly_settled, still_settled
from pitchcast.report.facts.stories import RoundStory
from pitchcast.report.pictures.posts import closing_picture, opening_picture, review_picture, round_picture
from pitchcast.store import archive, forecasts, outbox
from pitchcast.store.database import Database
from pitchcast.store.notes import take_notes
from pitchcast.store.shared_posts import shared_text
from pitchcast.store.stories import load_history, load_round_story, load_season_story, load_week_story

_REVIEW_KEEPS = timedelta(days=6)  # after the round's last day
_WEEK_KEEPS = timedelta(days=2)


def queue_preview(db: Database, round_: Round, settings: Settings, now: datetime) -> None:
    _take_notes(db, round_, "preview", is_in_time=now < round_.starts)
    story = load_round_story(db, round_, settings)
    earlier = list(load_history(db, round_.model_copy(update={"preview_forecast": 0})).values())
    news = newly_settled(story.forecast, earlier[-1]) if earlier else []
    if news and (latest := forecasts.latest_entry(db, round_.competition)) and latest.season == round_.season:
        today = forecasts.load_forecast(db, latest.id)
        news = news if today.cup else still_settled(news, today)  # in a cup, later rounds outdate it anyway
    key, title = round_.post_key("preview"), _title("Preview", story)
    due_at = round_.starts - timedelta(hours=max(settings.preview_hours, 24))  # quiet hours may hasten it
    write, draw = partial(posts.preview, story, settings, news), partial(round_picture, story, settings)
    post = Post(key, "preview", title, round_.competition, due_at, round_.starts, write, draw)
    queue(db, post, settings, now)


def queue_review(db: Database, round_: Round, settings: Settings, now: datetime) -> None:
    expires_at = datetime.combine(round_.ended_on + timedelta(days=1), time.min, UTC) + _REVIEW_KEEPS
    _take_notes(db, round_, "review", is_in_time=now < expires_at)
    story = load_round_story(db, round_, settings)
    key, title = round_.post_key("review"), _title("Review", story)
    due_at = max((m.starts for m in round_.matches if m.starts and m.decided), default=round_.starts)
    write = partial(posts.review, story, settings)
    post = Post(key, "review", title, round_.competition, due_at, expires_at, write)
    post.draw = lambda: review_picture(story, [*load_history(db, round_).values()], settings)
    queue(db, post, settings, now)
    if story.review:
        _queue_closing(db, round_, story.review.forecast, post, settings, now)


def opening_post(
    forecast: Forecast, key: str, due_at: datetime, starts: datetime, settings: Settings
) -> Post:
    return Post(
        *(key, "opening", f"Predicted table of {season_title(forecast)}", forecast.competition),
        due_at=due_at,
        expires_at=starts,
        write=lambda _: posts.opening(forecast, settings),
        draw=lambda: opening_picture(forecast, settings),
    )


def _queue_closing(
    db: Database, last: Round, forecast: Forecast, review: Post, settings: Settings, now: datetime
) -> None:
    """A season has one look back. It is edited if the season ends otherwise, or was not over after all."""
    rounds = archive.load_rounds(db, last.competition, last.season)
    first_key = next((each.first_key for each in rounds if each.first_key), last.competition)
    key = f"closing/{first_key}/{last.season}"
    is_out = outbox.copies_of(db, key) or shared_text(db, key)
    is_latest = all(each.first_day <= last.first_day for each in rounds if each.reviewed_at)
    if not ((is_out and is_latest) or (is_over(forecast) and (is_out or now < review.expires_at))):
        return
    story = load_season_story(db, last, forecast)
    post = Post(
        *(key, "closing", f"Look back on {season_title(forecast)}", last.competition),
        due_at=review.due_at,
        expires_at=review.expires_at,
        write=lambda _: posts.closing(story, settings),
        draw=lambda: closing_picture(story, settings),
    )
    queue(db, post, settings, now)


def queue_week(db: Database, week: Week, settings: Settings, now: datetime) -> None:
    """Each chat that wants the weekly report gets a post on its own competitions."""
    due_at, title = weekly_report_time(week.monday, settings.zone), f"Weekly report of {week.monday}"
    only_edits = week.revision > 1 and due_at + _WEEK_KEEPS <= now
    for platform in (each for each in settings.platforms if each.weekly):
        # A chat is named by its first audience, so that mending its id repeats nothing.
        named = {chat: each for each, chat in reversed(platform.routes.items()) if chat and each != ADMIN}
        for chat, competition in named.items():
            key = f"{week.post_key}/{competition}".removesuffix("/")
            theirs = tuple(part for part in week.parts if platform.chat_of(part.competition) == chat)
            if theirs and not (only_edits and not outbox.find_post(db, platform.key, key)):
                story = load_week_story(db, week.model_copy(update={"parts": theirs}), settings)
                write = partial(posts.week, story, settings)
                post = Post(key, "week", title, competition, due_at, due_at + _WEEK_KEEPS, write)
                queue_on(platform, db, post, settings, now)


def _take_notes(db: Database, round_: Round, kind: str, is_in_time: bool) -> None:
    """Only a post that is new, and that readers will see, takes the operator's waiting notes."""
    key = round_.post_key(kind)
    if is_in_time and not (outbox.copies_of(db, key) or shared_text(db, key)):
        take_notes(db, key, round_.competition, kind, "")


def _title(kind: str, story: RoundStory) -> str:
    return f"{kind} of {story.name}, {story.label} ({story.round.id})"
