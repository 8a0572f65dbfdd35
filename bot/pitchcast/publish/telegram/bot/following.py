"""Answers to the commands by which a person follows clubs, and stops."""

from dataclasses import dataclass
from typing import Any

from babel import Locale

from pitchcast.publish.telegram.bot.commands import LANGUAGES, Answer, Button, handle, in_language, render
from pitchcast.publish.telegram.bot.directory import find
from pitchcast.publish.telegram.bot.replies import Replies
from pitchcast.store.followers import Followers

MOST_CLUBS = 20


@dataclass(frozen=True)
class Following:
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
            return self._say(
                "which language", [Button(name, "language", code) for code, name in names.items()]
            )
        self.followers.set_language(self.chat, chosen[0])
        return render("following", in_language(self.replies.settings, chosen[0]), news="language")

    def _say(self, news: str, buttons: list[Button], **values: Any) -> Answer:
        clubs = list(self.followers.clubs_of(self.chat).values())
        return render("following", self.replies.settings, buttons, news=news, clubs=clubs, **values)


def _unfollow_buttons(followed: dict[str, str]) -> list[Button]:
    return [Button(name, "unfollow", handle(club)) for club, name in followed.items()]
