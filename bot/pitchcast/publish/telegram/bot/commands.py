"""The commands, in every language, and what comes of one."""

from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from pitchcast.config.settings import Language, Settings
from pitchcast.domain.text import fingerprint
from pitchcast.publish.messages import split_post
from pitchcast.publish.posts import render_text
from pitchcast.publish.telegram.adapter import Telegram
from pitchcast.report import addresses
from pitchcast.report.text.language import N_
from pitchcast.report.text.wording import wording

LANGUAGES: tuple[str, ...] = get_args(get_args(Language)[0])
QUESTIONS = {
    "next": N_("the next round"),
    "table": N_("the table, and who wins and goes down"),
    "results": N_("the latest results"),
    "team": N_("a club’s season"),
    "match": N_("the chances in any match"),
    "ratings": N_("the strongest clubs"),
}
FOLLOWING = {
    "follow": N_("a message before and after your club’s matches"),
    "unfollow": N_("stop following a club"),
    "language": N_("choose a language"),
    "stop": N_("stop all messages, and delete what I hold about you"),
}
HELP = {"help": N_("what I can do")}
ADMIN = {
    "status": "how the service is doing",
    "approve": "posts that have not gone out",
    "note": "your own words, at the top of the next post",
    "result": "type a score that the feeds lack",
}


class Question(NamedTuple):
    command: str  # by its English name; empty for plain text
    argument: str
    chat: int
    chat_name: str = ""
    app_language: str = ""

    @property
    def in_group(self) -> bool:
        return self.chat < 0


class Button(NamedTuple):
    label: str
    command: str
    argument: str = ""


class Answer(NamedTuple):
    parts: Sequence[str] = ()  # Telegram's HTML, one message each
    buttons: Sequence[Button] = ()  # under the last


def handle(key: str) -> str:
    """Stands for a club's id or a competition's key in a button, which holds 64 bytes."""
    return f"#{fingerprint(key, 5)}"


def in_language(settings: Settings, language: str) -> Settings:
    return settings.model_copy(update={"language": language})


def names_in(settings: Settings) -> dict[str, str]:
    """Returns each command's name in the reader's language, by its English name."""
    return {name: wording(settings).pgettext("command", name) for name in QUESTIONS | FOLLOWING | HELP}


def commands_by_name(settings: Settings) -> dict[str, str]:
    """Any language's name works for everyone."""
    translated = (names_in(in_language(settings, language)) for language in LANGUAGES)
    names = {name: command for names in translated for command, name in names.items()}
    return names | {command: command for command in (*names.values(), "start", *ADMIN)}


def menu(settings: Settings) -> dict[str, str]:
    """Returns the description of each command on offer, by its name."""
    offered = QUESTIONS | (FOLLOWING if settings.takes_followers else {}) | HELP
    names = names_in(settings)
    return {names[command]: wording(settings).gettext(text) for command, text in offered.items()}


def render(
    template: str,
    settings: Settings,
    buttons: Sequence[Button] = (),
    page: str = addresses.FRONT,
    **values: Any,
) -> Answer:
    commands = {command: f"/{name}" for command, name in names_in(settings).items()}
    text = render_text(f"answers/{template}", settings, page, brief=False, commands=commands, **values)
    return Answer(split_post(text, Telegram.fits), buttons)
