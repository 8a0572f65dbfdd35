"""Posting through Discord's webhooks, in Discord's Markdown."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from html.parser import HTMLParser
from typing import Any
from urllib.parse import quote

import httpx

from pitchcast.config.platforms import DiscordSettings
from pitchcast.config.secrets import read_secret
from pitchcast.domain.errors import InputError
from pitchcast.publish.adapter import Adapter, ChatClosed, ChatError, MessageRefused, NotSent
from pitchcast.publish.messages import utf16_length

_LONGEST_MESSAGE = 2000
_REPLY_SECONDS = 30  # generous, since a reply that is not awaited leaves a post's fate unknown
_DEAD_WEBHOOK_REST = timedelta(days=1)  # Discord bans a host that keeps calling a deleted webhook
_NO_LINK_PREVIEW, _SILENT = 1 << 2, 1 << 12  # a message's flags
# Discord's codes, from docs.discord.com/developers/topics/opcodes-and-status-codes.
_UNKNOWN_WEBHOOK, _UNKNOWN_THREAD, _FORUM_NEEDS_THREAD = 10015, 10003, 220001
_OUTAGE = (500, 502, 503, 504)
_NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_LINK = re.compile(r"https://(?:\w+\.)?discord(?:app)?\.com/channels/\d+/\d+/([1-8]?\d{1,18})/?")

_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "u": "__", "ins": "__", "tg-spoiler": "||"}
_MARKS |= dict.fromkeys(("s", "strike", "del"), "~~")
# An address is matched so as to be left alone. A line such as "1. FC Köln" would become a numbered list.
_SPECIAL = re.compile(r"(?m)(https?://[^\s<]+)|[\\*_~`|\[\]<>@]|:(?=\w+:)|^ *(?:[#+-]|\d+\.(?= ))")


class Discord(Adapter):
    RATES = ((5, timedelta(seconds=2)), (30, timedelta(minutes=1)))
    settings: DiscordSettings

    @staticmethod
    def fits(html: str, captioned: bool) -> bool:
        return utf16_length(to_markdown(html)) <= _LONGEST_MESSAGE

    @contextmanager
    def connect(self) -> Iterator[None]:
        self.settings.check_secrets()
        with httpx.Client(timeout=httpx.Timeout(_REPLY_SECONDS, connect=10)) as self._client:
            yield

    def send(self, chat: str, html: str, picture: bytes | None = None, silent: bool = False) -> int:
        """Looks at the webhook first, so that an outage is met by a request that is safe to repeat."""
        try:
            if (status := self._request("GET", chat).status_code) in _OUTAGE:
                raise _failing(ChatError, f"status {status}")
        except ChatError as error:
            raise NotSent(error.reason, str(error)) from None
        body = _body(html, picture, flags=_NO_LINK_PREVIEW | _SILENT * silent)
        reply = self._accepted(self._request("POST", chat, wait="true", body=body), chat)
        if not str(reply.get("id")).isdecimal():
            raise _failing(ChatError, "the reply named no message")
        return int(reply["id"])

    def edit(self, chat: str, message_id: int, html: str, picture: bytes | None, captioned: bool) -> None:
        self._accepted(self._request("PATCH", chat, f"/messages/{message_id}", _body(html, picture)), chat)

    def check(self, chat: str) -> str:
        name = self._accepted(self._request("GET", chat), chat).get("name")
        return f"{self.settings.variable_of(chat)} posts as {name}."

    @staticmethod
    def linked_message(link: str, chat: str) -> int:
        """The link need not be checked against the chat, since a webhook can edit only its own messages."""
        if not (found := _LINK.fullmatch(link.strip())):
            raise InputError(
                "That is not a post's link, such as https://discord.com/channels/1/2/3. "
                "Use Copy Message Link on it."
            )
        return int(found[1])

    def _request(
        self, method: str, chat: str, path: str = "", body: dict[str, Any] | None = None, **query: str
    ) -> httpx.Response:
        webhook = httpx.URL(read_secret(self.settings.variable_of(chat)) or "")  # it may name a thread
        url = webhook.copy_with(path=webhook.path.rstrip("/") + path).copy_merge_params(query)
        try:
            return self._client.request(method, url, **body or {})
        except httpx.HTTPError as error:
            fate = NotSent if isinstance(error, _NEVER_LEFT) else ChatError
            raise _failing(fate, "no reply came") from None

    def _accepted(self, response: httpx.Response, chat: str) -> dict[str, Any]:
        """Returns the reply's fields, or raises the error that says what has become of the message."""
        status, variable = response.status_code, self.settings.variable_of(chat)
        try:
            reply = dict(response.json())
        except (ValueError, TypeError):  # the proxy in front of Discord answers in HTML
            reply = {}
        said = str(reply.get("message") or f"status {status}").rstrip(".")
        if response.is_success:
            return reply
        if status == 429:
            seconds = float(reply.get("retry_after") or response.headers.get("Retry-After", 60))
            raise NotSent(said, f"Discord asks to wait {seconds:g} seconds.", timedelta(seconds=seconds))
        if reply.get("code") in (_UNKNOWN_THREAD, _FORUM_NEEDS_THREAD):
            advice = "For a thread or a forum, end the address with ?thread_id= and the id of a thread there."
            raise ChatClosed(said, f"{variable} leads to no place to post in ({said}). {advice}")
        message_gone = response.request.method == "PATCH" and reply.get("code") != _UNKNOWN_WEBHOOK
        if status == 401 or (status == 404 and not message_gone):
            advice = "It may have been deleted. Make a new webhook, and set its address there."
            raise ChatClosed(said, f"Discord does not know {variable} ({said}). {advice}", _DEAD_WEBHOOK_REST)
        if status == 403 or response.is_redirect:
            raise ChatClosed(said, f"Discord does not let {variable} post ({said}).")
        if response.is_client_error:
            raise MessageRefused(said, f"Discord refused the message ({said}).")
        raise _failing(ChatError, f"Discord said: {said}")


def _failing(fate: type[ChatError], reason: str) -> ChatError:
    return fate(reason, f"Discord cannot be reached, or is failing ({reason}).")


def _body(html: str, picture: bytes | None, **more: object) -> dict[str, Any]:
    message = {"content": to_markdown(html), "allowed_mentions": {"parse": []}, **more}
    if not picture:
        return {"json": message}
    message["attachments"] = [{"id": "0", "filename": "post.png"}]  # in an edit, this replaces the old one
    files = {"files[0]": ("post.png", picture, "image/png")}
    return {"data": {"payload_json": json.dumps(message)}, "files": files}


def to_markdown(html: str) -> str:
    converter = _HtmlToDiscord()
    converter.feed(html)
    converter.close()
    return "".join(converter.texts)


class _HtmlToDiscord(HTMLParser):
    """Converts the templates' subset of HTML. A tag that Discord has no mark for leaves only its text."""

    def __init__(self) -> None:
        super().__init__()
        self.tags: list[str] = []  # those that are open, outermost first
        self.texts = [""]  # the Markdown so far, outside every tag and then within each open one
        self.address = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append(tag)
        self.texts.append("")
        self.address = dict(attrs).get("href") or self.address

    def handle_data(self, data: str) -> None:
        if {"pre", "code"} & set(self.tags):  # nothing can be escaped there, so a look-alike stands in
            self.texts[-1] += data.replace("`", "\N{MODIFIER LETTER GRAVE ACCENT}")
        else:
            self.texts[-1] += _SPECIAL.sub(lambda it: it[1] or f"{it[0][:-1]}\\{it[0][-1]}", data)

    def handle_endtag(self, tag: str) -> None:
        if self.tags:
            tag, text = self.tags.pop(), self.texts.pop()
            inner = text.strip()  # a mark counts only if it touches a word
            if inner and tag not in self.tags and "pre" not in self.tags:
                text = (
                    f"```\n{text}\n```" if tag == "pre" else text.replace(inner, self._marked(tag, inner), 1)
                )
            self.texts[-1] += text

    def _marked(self, tag: str, text: str) -> str:
        if tag == "a":
            return f"[{text}](<{quote(self.address, safe=':/?&=#%@+,;~')}>)"
        if tag == "blockquote":
            return re.sub(r"(?m)^", "> ", text)
        mark = "`" if tag == "code" else _MARKS.get(tag, "")
        return f"{mark}{text}{mark}"
