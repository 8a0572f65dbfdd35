"""A Bot API server on loopback, with Telegram's limits and HTML rules, and faults on demand.

with FakeTelegram() as telegram:      # point telegram.base_url at it, with TOKEN as the bot's token
    telegram.fail("lost", "429")      # the next two sends or edits
    telegram.fail_at_random(seed=1, rate=0.2)
    telegram.texts(CHANNEL)           # what a subscriber sees
"""

import json
import random
import re
import struct
import sys
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from email.parser import BytesParser
from email.policy import HTTP
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote

TOKEN = "123456:made-up-token-for-the-fake-server"
CHANNEL = "@forecasts"
ADMIN = "4242"
BOT = {"id": 123456, "is_bot": True, "first_name": "Forecasts", "username": "forecasts_bot"}

# "500" comes before the message is accepted; "502" and "lost" (the connection drops) come after.
PASSING_FAULTS = ("429", "500", "502", "lost")
_WRITES = ("sendMessage", "sendPhoto", "editMessageText", "editMessageCaption", "editMessageMedia")
_TAGS = {"b", "strong", "i", "em", "u", "ins", "s", "strike", "del", "a", "code", "pre", "blockquote"}


class Refusal(Exception):
    def __init__(self, status, description, **parameters):
        self.body = {"ok": False, "error_code": status, "description": description}
        if parameters:
            self.body["parameters"] = parameters


@dataclass
class Message:
    id: int
    html: str
    text: str  # without the markup
    at: float  # by the server's clock
    photo: bytes | None = None
    silent: bool = False
    earlier: list[str] = field(default_factory=list)  # the text before each edit
    buttons: dict[str, str] = field(default_factory=dict)  # each one's data, by its label


class _Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.entities, self.open = "", 0, []
        if re.search(r"<(?![a-z/])|&(?!(lt|gt|amp|quot|#\d+|#x[0-9a-f]+);)", html):
            self.refuse("unescaped character")
        self.feed(html)
        self.close()
        if self.open:
            self.refuse(f"can't find end tag corresponding to start tag {self.open[-1]}")

    def refuse(self, reason):
        raise Refusal(400, f"Bad Request: can't parse entities: {reason}")

    def handle_starttag(self, tag, attrs):
        if tag not in _TAGS or (tag != "code" and {"pre", "code"} & set(self.open)):
            self.refuse(f"unsupported start tag {tag}")
        self.open.append(tag)
        self.entities += 1

    def handle_endtag(self, tag):
        if self.open[-1:] != [tag]:
            self.refuse(f"unexpected end tag {tag}")
        self.open.pop()

    def handle_data(self, data):
        self.text += data


def _person(chat, language="en"):
    return {"id": abs(int(chat)), "is_bot": False, "first_name": "Reader", "language_code": language}


class LoopbackServer(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, address):
        if not isinstance(sys.exc_info()[1], ConnectionError):  # as from a client that was killed
            super().handle_error(request, address)


class FakeTelegram:
    def __init__(self, clock=time.time, rate_limited=False):
        self.clock = clock  # in seconds
        self.rate_limited = (
            rate_limited  # a message a second to a chat, twenty a minute, thirty a second in all
        )
        self.limited = []  # the chats whose messages met those limits
        self.latency = 0  # seconds between taking a message and saying so
        self.blocked = set()  # people who have blocked the bot
        self.menus = {}  # by chat or language, or "" for everyone
        self.webhook = False
        self.keeps_alive = False  # as Telegram does, but then a connection outlasts the server
        self._accepted = deque(maxlen=30)
        self.chats = defaultdict(list)
        self.calls = []  # (method, the fault that it met or None)
        self.token = TOKEN  # change it, and every call gets 401
        self.kicked = set()  # chats that answer 403
        self.migrated = {}  # a group's old id, and its new one
        self.may_post = True  # what getChatMember says
        self.retry_after = 1
        self.on_accept = None  # called when a write has been accepted, before its reply
        self._faults = defaultdict(deque)
        self._random_fault = lambda: None
        self._updates = []
        self._changed = threading.Condition()
        self._count = 0
        self.last_ids = defaultdict(int)  # each chat's ids run in sequence, and none is used again
        self._server = LoopbackServer(("127.0.0.1", 0), _Handler)
        self._server.telegram = self
        self.base_url = f"http://127.0.0.1:{self._server.server_port}/bot"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def fail(self, *faults, method="write"):
        """Each is a status or "lost", and meets one coming call. None lets a call through."""
        self._faults[method].extend(faults)

    def fail_at_random(self, seed, rate, faults=PASSING_FAULTS):
        rng = random.Random(seed)
        self._random_fault = lambda: rng.choice(faults) if rng.random() < rate else None

    def texts(self, chat):
        return [message.text for message in self.chats[str(chat)]]

    def say(self, chat, text, *, user=None, age=0, language="en"):
        """Someone writes to the bot."""
        message = self._envelope(str(chat), 1) | {"text": text, "from": _person(user or chat, language)}
        message["date"] -= age
        if command := re.match(r"/[a-zA-Z0-9_@]+(?!\w)", text):
            message["entities"] = [{"type": "bot_command", "offset": 0, "length": command.end()}]
        self._update(message=message)

    def press(self, chat, label):
        """A button under the bot's last message."""
        message = self.chats[chat][-1]
        query = {"id": "1", "from": _person(chat), "chat_instance": chat, "data": message.buttons[label]}
        self._update(callback_query=query | {"message": self._envelope(chat, message.id)})

    def block(self, chat):
        self.blocked.add(chat)
        change = {
            "old_chat_member": {"user": BOT, "status": "member"},
            "new_chat_member": {"user": BOT, "status": "kicked", "until_date": 0},
        }
        where = {"chat": self._envelope(chat, 0)["chat"], "date": int(self.clock()), "from": _person(chat)}
        self._update(my_chat_member=where | change)

    def _update(self, **content):
        with self._changed:
            self._count += 1
            self._updates.append({"update_id": self._count, **content})
            self._changed.notify_all()

    def answer(self, token, method, fields):
        """The body of the reply, or None to drop the connection."""
        with self._changed:
            planned = self._faults["write" if method in _WRITES else method]
            fault = planned.popleft() if planned else self._random_fault() if method in _WRITES else None
            self.calls.append((method, fault))
            try:
                self._refuse_early("401" if token != self.token else fault)
                if not hasattr(self, f"_{method}"):
                    raise Refusal(404, "Not Found")
                result = getattr(self, f"_{method}")(fields)
            except Refusal as refusal:
                return refusal.body
        if self.on_accept and method in _WRITES:
            self.on_accept()
        if self.latency and method in _WRITES:
            time.sleep(self.latency)
        if fault == "502":
            return Refusal(502, "Bad Gateway").body
        return None if fault == "lost" else {"ok": True, "result": result}

    def _refuse_early(self, fault):
        if fault == "429":
            raise Refusal(429, "Too Many Requests", retry_after=self.retry_after)
        descriptions = {
            "400": "Bad Request: can't parse entities",
            "400 flood": f"Bad Request: too Many Requests: retry after {self.retry_after}",
            "400 upload": "Bad Request: internal Server Error during file upload",
            "400 members": "Bad Request: member list is inaccessible",
            "401": "Unauthorized",
            "403": "Forbidden: bot is not a member of the channel chat",
            "409": "Conflict: terminated by other getUpdates request",
            "500": "Internal Server Error",
        }
        if fault in descriptions:
            raise Refusal(int(fault[:3]), descriptions[fault])

    def _chat(self, fields):
        chat = str(fields["chat_id"])
        if not re.fullmatch(r"@\w+|-?\d+", chat):
            raise Refusal(400, "Bad Request: chat not found")
        if chat in self.migrated:
            description = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Refusal(400, description, migrate_to_chat_id=int(self.migrated[chat]))
        if chat in self.blocked:
            raise Refusal(403, "Forbidden: bot was blocked by the user")
        self._refuse_early("403" if chat in self.kicked else None)
        return chat

    def _envelope(self, chat, message_id):
        kind = "channel" if chat.startswith("@") else "supergroup" if chat.startswith("-") else "private"
        about = {"id": -1001 if kind == "channel" else int(chat), "type": kind}
        return {"message_id": message_id, "date": int(self.clock()), "chat": about}

    def _visible(self, fields, name, limit):
        text = fields.get(name, "")
        if len(text.encode()) > 32768:
            raise Refusal(400, "Bad Request: text is too long")
        if fields.get("parse_mode") == "HTML":
            markup = _Markup(text)
            text = markup.text
            # Telegram drops the formatting without a word. Here it is refused, so that a test notices.
            if markup.entities > 100:
                raise Refusal(400, "Bad Request: ENTITIES_TOO_LONG")
        if len(text.encode("utf-16-le")) // 2 > limit:
            raise Refusal(400, f"Bad Request: message {name} is too long")
        if name == "text" and not text.strip():
            raise Refusal(400, "Bad Request: message text is empty")
        return text

    def _post(self, fields, name, limit, photo=None):
        chat, now = self._chat(fields), self.clock()
        ages = [now - message.at for message in self.chats[chat][-20:]]
        in_chat = ages and (ages[-1] < 1 or (len(ages) == 20 and ages[0] < 60))
        if self.rate_limited and (in_chat or (len(self._accepted) == 30 and now - self._accepted[0] < 1)):
            self.limited.append(chat)
            self._refuse_early("429")
        text = self._visible(fields, name, limit)
        rows = json.loads(fields.get("reply_markup", "{}")).get("inline_keyboard", [])
        buttons = {key["text"]: key["callback_data"] for row in rows for key in row}
        if len(buttons) > 100 or any(len(data.encode()) > 64 for data in buttons.values()):
            raise Refusal(400, "Bad Request: BUTTON_DATA_INVALID")
        self._accepted.append(now)
        self.last_ids[chat] += 1
        silent = fields.get("disable_notification") == "true"
        html = fields.get(name, "")
        self.chats[chat].append(Message(self.last_ids[chat], html, text, now, photo, silent, buttons=buttons))
        return self._envelope(chat, self.last_ids[chat])

    def _sendMessage(self, fields):
        return self._post(fields, "text", 4096)

    def _sendPhoto(self, fields):
        photo = fields["photo"]
        if not isinstance(photo, bytes) or not photo.startswith(b"\x89PNG") or len(photo) > 10 * 2**20:
            raise Refusal(400, "Bad Request: IMAGE_PROCESS_FAILED")
        short, long = sorted(struct.unpack(">II", photo[16:24]))
        if short + long > 10_000 or long > 20 * short:
            raise Refusal(400, "Bad Request: PHOTO_INVALID_DIMENSIONS")
        return self._post(fields, "caption", 1024, photo)

    def _find(self, chat, fields):
        message = next((old for old in self.chats[chat] if old.id == int(fields["message_id"])), None)
        if message is None:
            raise Refusal(400, "Bad Request: message to edit not found")
        return message

    def _editMessageText(self, fields):
        chat = self._chat(fields)
        message = self._find(chat, fields)
        if message.photo:
            raise Refusal(400, "Bad Request: there is no text in the message to edit")
        return self._edit(chat, message, fields, "text", None)

    def _editMessageCaption(self, fields):
        chat = self._chat(fields)
        message = self._find(chat, fields)
        if not message.photo:
            raise Refusal(400, "Bad Request: there is no caption in the message to edit")
        return self._edit(chat, message, fields, "caption", message.photo)

    def _editMessageMedia(self, fields):
        chat, media = self._chat(fields), json.loads(fields["media"])
        photo = fields[media["media"].removeprefix("attach://")]
        return self._edit(chat, self._find(chat, fields), media, "caption", photo)

    def _edit(self, chat, message, fields, name, photo):
        if (message.html, message.photo) == (fields[name], photo):
            raise Refusal(400, "Bad Request: message is not modified")
        text = self._visible(fields, name, 1024 if photo else 4096)
        message.earlier.append(message.text)
        message.html, message.text, message.photo = fields[name], text, photo
        return self._envelope(chat, message.id)

    def _getMe(self, fields):
        return BOT

    def _getChat(self, fields):
        gifts = (
            "unlimited_gifts",
            "limited_gifts",
            "unique_gifts",
            "premium_subscription",
            "gifts_from_channels",
        )
        chat = str(fields["chat_id"])  # only a write tells that a group has moved
        about = {"id": int(chat), "type": "group"} if chat in self.migrated else {}
        return (about or self._envelope(self._chat(fields), 0)["chat"]) | {
            "accent_color_id": 0,
            "max_reaction_count": 0,
            "accepted_gift_types": dict.fromkeys(gifts, False),
        }

    def _sendChatAction(self, fields):
        return bool(self._chat(fields))

    def _getChatMember(self, fields):
        if str(fields["chat_id"]) not in self.migrated:
            self._chat(fields)
        manage = ["can_manage_chat", "can_manage_video_chats", "can_delete_messages", "can_change_info"]
        members = [
            "can_restrict_members",
            "can_promote_members",
            "can_invite_users",
            "can_send_welcome_messages",
        ]
        stories = ["can_post_stories", "can_edit_stories", "can_delete_stories"]
        rights = dict.fromkeys([*manage, *members, *stories, "can_be_edited", "is_anonymous"], False)
        return rights | {"status": "administrator", "user": BOT, "can_post_messages": self.may_post}

    def _setMyCommands(self, fields):
        menu = {each["command"]: each["description"] for each in json.loads(fields["commands"])}
        if not all(re.fullmatch("[a-z0-9_]{1,32}", name) and text for name, text in menu.items()):
            raise Refusal(400, "Bad Request: BOT_COMMAND_INVALID")
        chat = json.loads(fields.get("scope", "{}")).get("chat_id")
        self.menus[str(chat or fields.get("language_code", ""))] = menu
        return True

    def _deleteMyCommands(self, fields):
        self.menus.pop(fields.get("language_code", ""), None)
        return True

    def _answerCallbackQuery(self, fields):
        return True

    def _deleteWebhook(self, fields):
        self.webhook = False
        return True

    def _getUpdates(self, fields):
        self._refuse_early("409" if self.webhook else None)
        offset = int(fields.get("offset", 0))
        self._updates = [update for update in self._updates if update["update_id"] >= offset]
        self._changed.wait_for(lambda: self._updates, timeout=float(fields.get("timeout", 0)))
        return self._updates[:100]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.close_connection = True
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:  # the client died while sending
            return
        token, _, method = unquote(self.path).removeprefix("/bot").partition("/")
        reply = self.server.telegram.answer(
            token, method, form_fields(self.headers.get("Content-Type", ""), body)
        )
        if reply is not None:
            with suppress(ConnectionError):
                self.send_response(reply.get("error_code", 200))
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(content := json.dumps(reply).encode())))
                self.send_header("Connection", "keep-alive" if self.server.telegram.keeps_alive else "close")
                self.end_headers()
                self.wfile.write(content)

    do_GET = do_POST

    def log_message(self, *_):
        pass


def form_fields(kind, body):
    if not kind.startswith("multipart/"):
        return dict(parse_qsl(body.decode()))
    fields = {}
    for part in (
        BytesParser(policy=HTTP).parsebytes(f"Content-Type: {kind}\r\n\r\n".encode() + body).iter_parts()
    ):
        content = part.get_payload(decode=True)
        name = part.get_param("name", header="content-disposition")
        fields[name] = content if part.get_filename() else content.decode()
    return fields
