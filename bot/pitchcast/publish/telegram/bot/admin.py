"""The operator's commands, which only the admin chat may give."""

from pitchcast.config.secrets import redact
from pitchcast.domain.post import State
from pitchcast.publish.approval import decide_in_words, open_posts
from pitchcast.publish.messages import split_text
from pitchcast.publish.notes import note_in_words
from pitchcast.publish.telegram.adapter import Telegram
from pitchcast.publish.telegram.bot.commands import Answer, Button, Question
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.publish.telegram.bot.typed_results import answer_result
from pitchcast.store.database import open_database
from pitchcast.store.state import current_chat

_POSTS_WITH_BUTTONS = 10
_CHOICES = {
    State.HELD: ("release", "drop"),
    State.UNKNOWN: ("sent", "resend"),
    State.FAILED: ("resend", "drop"),
}


def is_admin(context: BotContext, question: Question) -> bool:
    admin = context.settings.telegram and context.settings.telegram.admin_chat_id
    names = [str(question.chat)]
    if question.in_group:  # a person can take any free name, so only a group is known by its name
        names.append(f"@{question.chat_name}".lower())
    with open_database(context.database) as db:
        return bool(admin and current_chat(db, admin).lower() in names)


def answer_admin(context: BotContext, question: Question) -> Answer:
    if question.command == "status":
        return Answer(_plain(context.status()))
    with open_database(context.database) as db:
        if question.command == "note":
            return Answer(_plain(note_in_words(db, context.settings, context.clock(), question.argument)))
        if question.command == "result":
            text, undo = answer_result(db, context.directories.open(db), question.argument, context.clock())
            return Answer(_plain(text), undo)
        if question.argument.strip():
            return Answer(_plain(decide_in_words(db, question.argument, context.clock())))
        posts = open_posts(db, context.clock())
    buttons = [
        Button(f"{post.id}: {choice}", "approve", f"{post.id} {choice}")
        for post in posts[-_POSTS_WITH_BUTTONS:]
        for choice in _CHOICES.get(post.state, ())
    ]
    text = "\n\n".join(post.description for post in posts) or "No post is open."
    return Answer(_plain(text), buttons)


def _plain(text: str) -> list[str]:
    return split_text(redact(text), Telegram.fits)
