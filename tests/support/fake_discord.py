"""Discord's webhooks on loopback, with faults on demand.

with FakeDiscord() as discord:        # put discord.environment in the environment
    discord.fail("lost", "429")       # the next two posts or edits
    discord.texts(READERS)            # what a reader sees
"""

import json
import random
import re
import threading
import time
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

import jsonschema

from tests.support.fake_telegram import PASSING_FAULTS, LoopbackServer, Message, form_fields

READERS, ADMINS = "111/made-up-token-of-the-readers", "222/made-up-token-of-the-admins"


def _object(required=(), **properties):
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


# Names, types and limits are those of IncomingWebhookRequestPartial and IncomingWebhookUpdateRequestPartial
# in specs/openapi.json of github.com/discord/discord-api-spec, at commit 00194a6. Other fields are refused,
# so that whoever begins to send one looks it up there first.
_ATTACHMENT = _object(
    ["id"], id={"type": "string", "pattern": "^[0-9]+$"}, filename={"type": "string", "maxLength": 1024}
)
_REQUEST = jsonschema.Draft202012Validator(
    _object(
        content={"type": "string", "maxLength": 2000},
        allowed_mentions=_object(parse={"type": "array", "uniqueItems": True}),
        attachments={"type": "array", "items": _ATTACHMENT, "maxItems": 10},
        flags={"type": "integer"},
    )
)
_ROUTE = re.compile(r"/api/webhooks/(\d+/[^/]+)(?:/messages/(\d+))?")
_MARKUP = re.compile(r"\\(\W|_)|\[(.*?)\]\(<.*?>\)|[*_~`|]")
_SILENT = 4096


def shown(markdown):
    """What is left when the marks have done their work. A mark that is not escaped disappears."""
    return _MARKUP.sub(lambda found: found[1] or shown(found[2] or ""), markdown)


class FakeDiscord:
    def __init__(self, clock=time.time):
        self.clock = clock
        self.chats = {READERS: [], ADMINS: []}  # delete one, and its webhook is gone
        self.forums = {}  # by webhook, the id of the only thread in its forum
        self.calls = []  # (method, the fault that it met or None)
        self.queries = []
        self.pings = 0  # messages that were allowed to ping
        self.down = False  # every request gets a 503, as from the proxy in front
        self.retry_after = 60.5
        self.on_accept = None  # called when a write has been accepted, before its reply
        self._faults, self._random_fault = deque(), lambda: None
        self._last_id = 1_300_000_000_000_000_000
        self._server = LoopbackServer(("127.0.0.1", 0), _Handler)
        self._server.discord = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/api/webhooks/"
        self.environment = {
            "DISCORD_WEBHOOK_URL": self.url + READERS,
            "DISCORD_ADMIN_WEBHOOK_URL": self.url + ADMINS,
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def fail(self, *faults):
        """As for Telegram, "500" comes before a message is accepted, and "502" and "lost" after."""
        self._faults.extend(faults)

    def fail_at_random(self, seed, rate):
        rng = random.Random(seed)
        self._random_fault = lambda: rng.choice(PASSING_FAULTS) if rng.random() < rate else None

    def texts(self, webhook):
        return [message.text for message in self.chats[webhook]]

    def answer(self, method, path, query, fields, files):
        """The status and body of the reply, or None to drop the connection."""
        webhook, message_id = _ROUTE.fullmatch(path).groups()
        fault = None if method == "GET" else self._faults.popleft() if self._faults else self._random_fault()
        self.calls.append((method, fault))
        self.queries.append(query)
        if self.down or fault == "500":
            return 503 if self.down else 500, "<html>Service unavailable</html>"
        if webhook not in self.chats:
            return 404, {"message": "Unknown Webhook", "code": 10015}
        if fault == "429":
            return 429, {"message": "You are being rate limited.", "retry_after": self.retry_after}
        if method == "GET":
            return 200, {"id": webhook.partition("/")[0], "type": 1, "name": "Forecasts"}
        if webhook in self.forums and "thread_id" not in query:
            return 400, {"message": "Webhooks posted to forum channels must have a thread", "code": 220001}
        if webhook in self.forums and query["thread_id"] != self.forums[webhook]:
            return 400, {"message": "Unknown Channel", "code": 10003}
        if fault == "400" or not _REQUEST.is_valid(fields) or not (fields["content"].strip() or files):
            return 400, {"message": "Invalid Form Body", "code": 50035}
        if not (message := self._write(self.chats[webhook], message_id, fields, files)):
            return 404, {"message": "Unknown Message", "code": 10008}
        if self.on_accept:
            self.on_accept()
        if fault:
            return None if fault == "lost" else (502, "<html>Bad gateway</html>")
        waited = method == "PATCH" or query.get("wait") == "true"
        return (200, {"id": str(message.id), "content": message.html}) if waited else (204, "")

    def _write(self, chat, message_id, fields, files):
        self.pings += fields.get("allowed_mentions") != {"parse": []}
        content, attached = fields["content"], fields.get("attachments")
        picture = files[f"files[{attached[0]['id']}]"] if attached else None
        if not message_id:
            self._last_id += 1
            silent = bool(fields.get("flags", 0) & _SILENT)
            chat.append(Message(self._last_id, content, shown(content), self.clock(), picture, silent))
            return chat[-1]
        for message in (each for each in chat if each.id == int(message_id)):
            message.earlier += [message.text] * (content != message.html)
            message.html, message.text = content, shown(content)
            message.photo = message.photo if attached is None else picture
            return message
        return None


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        length, kind = int(self.headers.get("Content-Length", 0)), self.headers.get("Content-Type", "")
        if len(body := self.rfile.read(length)) < length:  # the client died while sending
            return
        files = form_fields(kind, body) if kind.startswith("multipart/") else {"payload_json": body or "{}"}
        url, fields = urlsplit(self.path), json.loads(files.pop("payload_json"))
        if reply := self.server.discord.answer(
            self.command, url.path, dict(parse_qsl(url.query)), fields, files
        ):
            status, said = reply
            with suppress(ConnectionError):
                self.send_response(status)
                self.end_headers()
                self.wfile.write((said if isinstance(said, str) else json.dumps(said)).encode())

    do_GET = do_PATCH = do_POST

    def log_message(self, *_):
        pass
