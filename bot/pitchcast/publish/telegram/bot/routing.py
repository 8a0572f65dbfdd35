"""From a reader's question to its answer: who may ask what, and in which language."""

from pitchcast.publish.telegram.bot import commands
from pitchcast.publish.telegram.bot.answers import answer_question
from pitchcast.publish.telegram.bot.commands import Answer, Question
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.publish.telegram.bot.following import Following
from pitchcast.publish.telegram.bot.replies import Replies
from pitchcast.report import addresses
from pitchcast.store.database import open_database
from pitchcast.store.followers import open_followers
from pitchcast.store.state import load_state

_LONGEST_ARGUMENT = 80


def answer_reader(context: BotContext, question: Question) -> Answer:
    command = question.command
    typed = " ".join(question.argument.split())[:_LONGEST_ARGUMENT]
    settings = commands.in_language(context.settings, _language(context, question))
    if command == "stop" and not question.in_group:  # also when following has since been turned off
        context.forget(question.chat)
        return commands.render("following", settings, news="stopped")
    if not settings.answers_readers:
        return Answer()
    with open_database(context.database) as db:
        replies = Replies(context.directories.open(db), settings, context.clock())
        if command == "start" and typed and settings.takes_followers:
            command = "follow"  # from a club page's link
        if command not in commands.FOLLOWING or not settings.takes_followers:
            return answer_question(replies, command, typed)
        if question.in_group:
            clubs = replies.directory.find_clubs(typed).keys if command == "follow" else []
            link = addresses.follow_link(load_state(db).bot_name, clubs[0] if len(clubs) == 1 else "")
            return replies.sorry("not private", private_chat=link)
        with open_followers(settings.data_dir) as followers:
            return Following(replies, followers, question.chat).answer(command, typed)


def _language(context: BotContext, question: Question) -> str:
    """An app in English says little, since many keep theirs so whatever they speak."""
    if question.in_group:
        return context.settings.language
    if chosen := context.chosen_language(question.chat):
        return chosen
    app = question.app_language.partition("-")[0]
    return app if app in commands.LANGUAGES and app != "en" else context.settings.language
