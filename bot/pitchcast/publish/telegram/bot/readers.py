"""From a reader's message to its answer: who may ask what, in which language, and following clubs."""

from dataclasses import dataclass
from typing import Any

from babel import Locale

from pitchcast.publish.telegram.bot.answers import answer_question
from pitchcast.publish.telegram.bot.commands import (
    FOLLOWING,
    LANGUAGES,
    Answer,
    Button,
    Question,
    handle,
    in_language,
    render,
)
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.publish.telegram.bot.directory import find
from pitchcast.publish.telegram.bot.replies import Replies
from pitchcast.report import addresses
from pitchcast.store.database import open_database
from pitchcast.store.followers import Followers
from pitchcast.store.state import load_state

_LONGEST_ARGUMENT = 80
MOST_CLUBS = 20


def answer_reader(context: BotContext, question: Question) -> Answer:
    command = question.command
    typed = " ".join(question.argument.split())[:_LONGEST_ARGUMENT]
    settings = in_language(context.settings, _language(context, question))
    if command == "stop" and not question.in_group:  # also when following has since been turned off
        context.forget(question.chat)
        return render("following", settings, news="stopped")
    if not settings.answers_readers:
        return Answer()
    with open_database(context.database) as db:
        replies = Replies(context.directory(db), settings, context.clock())
        if command == "start" and typed and settings.takes_followers:
            command = "follow"  # from a club page's link
        if command not in FOLLOWING or not settings.takes_followers:
            return answer_question(replies, command, typed)
        if question.in_group:
            clubs = replies.directory.find_clubs(typed).keys if command == "follow" else []
            link = addresses.follow_link(load_state(db).bot_name, clubs[0] if len(clubs) == 1 else "")
            return replies.sorry("not private", private_chat=link)
        with context.followers() as followers:
            return Following(replies, followers, question.chat).answer(command, typed)


def _language(context: BotContext, question: Question) -> str:
    """An app that is set to English is no reason to write in English, since many leave theirs so."""
    if question.in_group:
        return context.settings.language
    with context.followers() as followers:
        if chosen := followers.language_of(question.chat):
            return chosen
    app = question.app_language.partition("-")[0]
    return app if app in LANGUAGES and app != "en" else context.settings.language


@dataclass(frozen=True)
class Following:
    """Answers the commands by which one person follows clubs and chooses a language."""

    replies: Replies
    followers: Followers
    chat: int

    def answer(self, command: str, typed: str) -> Answer:
        self.replies.directory.carry_over(self.followers)
        answers = {"follow": self._follow, "unfollow": self._unfollow, "language": self._language}
        return answers[command](typed)

    def _follow(self, typed: str) -> Answer:
        replies, followed = self.replies, self.followers.clubs_of(self.chat)
        if not replies.directory.competitions:
            return replies.sorry("no forecast")
        if isinstance(club := replies.one_club("follow", typed), Answer):
            return club
        if club not in followed and len(followed) >= MOST_CLUBS:
            return self._say("too many", _unfollow_buttons(followed), most=MOST_CLUBS)
        chosen = replies.directory.as_followed(club)
        self.followers.follow(self.chat, replies.settings.language, chosen)
        lines = [line for _, line in replies.matches_ahead(club)[:1]]
        return self._say("followed", [], club=chosen.name, lines=lines)

    def _unfollow(self, typed: str) -> Answer:
        followed = self.followers.clubs_of(self.chat)
        if not followed:
            return self._say("none", [Button(self.replies.words.gettext("Follow a club"), "follow")])
        spellings = self.replies.directory.spellings  # which lacks a club that has left every competition
        clubs = list(followed)
        if typed:
            names = {club: (name, *spellings.get(club, ())) for club, name in followed.items()}
            clubs = find(typed, names).keys
        if len(clubs) != 1:
            return self._say("which", _unfollow_buttons(followed))
        self.followers.unfollow(self.chat, clubs[0])
        return self._say("unfollowed", [], club=followed[clubs[0]])

    def _language(self, typed: str) -> Answer:
        names = {code: (Locale.parse(code).get_display_name() or code).capitalize() for code in LANGUAGES}
        chosen = find(typed, {code: (code, name) for code, name in names.items()}).keys
        if len(chosen) != 1:
            buttons = [Button(name, "language", code) for code, name in names.items()]
            return self._say("which language", buttons)
        self.followers.set_language(self.chat, chosen[0])
        return render("following", in_language(self.replies.settings, chosen[0]), news="language")

    def _say(self, news: str, buttons: list[Button], **values: Any) -> Answer:
        clubs = list(self.followers.clubs_of(self.chat).values())
        return render("following", self.replies.settings, buttons, news=news, clubs=clubs, **values)


def _unfollow_buttons(followed: dict[str, str]) -> list[Button]:
    return [Button(name, "unfollow", handle(club)) for club, name in followed.items()]
