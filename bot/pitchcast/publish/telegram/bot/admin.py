"""The operator's commands, which only the admin chat may give: /status, /note, /approve and /result."""

import re
from datetime import date, datetime, timedelta

from pitchcast.config.secrets import redact
from pitchcast.domain.competition import Correction
from pitchcast.domain.match import Match, Status
from pitchcast.domain.post import State
from pitchcast.publish.approval import decide_in_words, open_posts
from pitchcast.publish.messages import split_text
from pitchcast.publish.notes import note_in_words
from pitchcast.publish.telegram.adapter import Telegram
from pitchcast.publish.telegram.bot.commands import Answer, Button, Question, handle
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.publish.telegram.bot.directory import ClubDirectory
from pitchcast.sources import scores
from pitchcast.store.database import Database, open_database
from pitchcast.store.results import load_matches
from pitchcast.store.state import changing_state, current_chat, load_state

_POSTS_WITH_BUTTONS = 10
_CHOICES = {
    State.HELD: ("release", "drop"),
    State.UNKNOWN: ("sent", "resend"),
    State.FAILED: ("resend", "drop"),
}
_TYPED = re.compile(
    rf"(?P<home>.+?) (?P<result>{scores.NOTATION}(?: w/o)?) (?P<away>.+?)(?: (?P<day>\d{{4}}-\d\d-\d\d))?",
    re.IGNORECASE,
)
_USAGE = "Write /result Brann 2-1 Molde, with the host first. /result undo takes the last one back."
_RECENT = timedelta(days=14)  # an older result is changed only if its date is given
_MOST_LISTED = 10


def is_admin(context: BotContext, question: Question) -> bool:
    admin = context.settings.telegram and context.settings.telegram.admin_chat_id
    names = [str(question.chat)]
    if question.in_group:  # a person can take any free name, so only a group is known by its name
        names.append(f"@{question.chat_name}".lower())
    with open_database(context.database) as db:
        return bool(admin and current_chat(db, admin).lower() in names)


def answer_admin(context: BotContext, question: Question) -> Answer:
    typed, now = question.argument, context.clock()
    if question.command == "status":
        return _plain(context.status())
    with open_database(context.database) as db:
        if question.command == "note":
            return _plain(note_in_words(db, context.settings, now, typed))
        if question.command == "result":
            return _answer_result(db, context.directory(db), typed, now)
        if typed.strip():
            return _plain(decide_in_words(db, typed, now))
        posts = open_posts(db, now)
    buttons = [
        Button(f"{post.id}: {choice}", "approve", f"{post.id} {choice}")
        for post in posts[-_POSTS_WITH_BUTTONS:]
        for choice in _CHOICES.get(post.state, ())
    ]
    return _plain("\n\n".join(post.description for post in posts) or "No post is open.", *buttons)


def _plain(text: str, *buttons: Button) -> Answer:
    return Answer(split_text(redact(text), Telegram.fits), buttons)


def _answer_result(db: Database, directory: ClubDirectory, typed: str, now: datetime) -> Answer:
    """A typed score is kept as a correction until it is taken back."""
    word, _, wanted = (typed := " ".join(typed.split())).partition(" ")
    if word.casefold() == "undo":
        return _plain(_take_back(db, wanted, now))
    if not (parts := _TYPED.fullmatch(typed[:300])):
        stored = load_state(db).typed_results[-_MOST_LISTED:]
        lines = (f"Typed: {_written(correction)} ({correction.date})" for _, correction in stored)
        return _plain("\n".join([_USAGE, *lines]), *(_undo_button(*each) for each in stored))
    try:
        result, day = scores.from_notation(parts["result"]), parts["day"] and date.fromisoformat(parts["day"])
        key, match = _meant(db, directory, parts["home"], parts["away"], day or None, now)
    except ValueError as cause:
        return _plain(f"Nothing is stored: {cause}.")
    correction = Correction(
        home=match.home,
        away=match.away,
        date=match.day or day or now.date(),
        match=match.key,
        score=result.score,
        status="awarded" if result.status is Status.AWARDED else "finished",
        extra_time=result.extra_time,
        shootout=result.shootout,
    )
    with changing_state(db) as state:
        others = [(of, each) for of, each in state.typed_results if (of, each.match) != (key, match.key)]
        state.typed_results = [*others, (key, correction)]
        state.next_cycle = now
    when = f" on {match.day}" if match.when else ""
    before = f" It was {match.score}." if match.score else ""
    said = f"Stored: {_written(correction)} in {key}{when}.{before} It outranks every source."
    return _plain(said, _undo_button(key, correction))


def _meant(
    db: Database, directory: ClubDirectory, home: str, away: str, day: date | None, now: datetime
) -> tuple[str, Match]:
    """Finds the competition's key and the one match that can be meant, or raises a ValueError."""
    hosts, visitors = (directory.find_clubs(name).keys for name in (home, away))
    if not (hosts and visitors):
        raise ValueError(f"there is no club like {away if hosts else home}")
    begun = [
        (stored.key, match)
        for stored in directory.competitions
        for match in load_matches(db, stored.key, latest=2)
        if directory.id_of(stored, match.home) in hosts and directory.id_of(stored, match.away) in visitors
        if (match.starts or now) <= now and (day or match.season == stored.forecast.season_name)
    ]
    dated = [(key, match) for key, match in begun if match.when]
    if day:
        found = [each for each in dated if each[1].day == day]
    else:
        found = [each for each in dated if each[1].undecided or now - (each[1].ends or now) < _RECENT]
    # Of the meetings that nobody has dated, the next is meant, or else the last.
    undated = [each for each in begun if each not in dated]
    found = found or [each for each in undated if each[1].undecided][:1] or undated[-1:]
    if len(found) == 1 and len({match.pairing for _, match in undated or found}) == 1:
        return found[0]
    if begun:
        meetings = (f"{m.home} v {m.away} {m.day if m.when else ''}".strip() for _, m in begun)
        named = "; ".join(dict.fromkeys(meetings))
        raise ValueError(f"give both names in full, and end with the date of the match. There is {named}")
    raise ValueError(f"no match with {home} at home to {away} has begun this season")


def _take_back(db: Database, wanted: str, now: datetime) -> str:
    with changing_state(db) as state:
        for key, correction in reversed(state.typed_results):
            if wanted in ("", handle(key + correction.match)):
                state.typed_results.remove((key, correction))
                state.next_cycle = now
                return f"Taken back: {_written(correction)}. What the sources say counts again."
    return "There is no such result to take back. /result lists those that were typed."


def _undo_button(key: str, correction: Correction) -> Button:
    return Button(f"Take back {_written(correction)}", "result", f"undo {handle(key + correction.match)}")


def _written(correction: Correction) -> str:
    home, away = correction.extra_time or correction.score or (0, 0)
    kicks = " ({}-{} on penalties)".format(*correction.shootout) if correction.shootout else ""
    return f"{correction.home} {home}-{away} {correction.away}{kicks}"
