"""One HTTP request, bounded in time and size. Imported only when a request is really made."""

import logging
import ssl
import string
import threading
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from urllib.parse import quote

import httpx

from pitchcast import __version__
from pitchcast.config.secrets import redact
from pitchcast.sources.http.address import Address
from pitchcast.sources.reading import MAX_BYTES

_CONNECT_SECONDS = 5
_PACKINGS = ("", "identity", "gzip", "deflate")
_MOST_REDIRECTS = 5
_LONGEST_WAIT = timedelta(days=2)

# It logs whole addresses, and one may hold a key.
logging.getLogger("httpx").addFilter(lambda record: redact(record.getMessage()) == record.getMessage())


@dataclass
class Reply:
    """A reply is filled in as it arrives, so that a failure halfway still shows how far it got."""

    status: int = 0
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)  # by names in lower case
    retry_after: timedelta | None = None
    fault: str = ""  # why there is no whole reply
    timed_out: bool = False

    @property
    def worth_retrying(self) -> bool:
        passing = self.status in (0, 500, 502, 503, 504)
        return passing and not self.timed_out and self.retry_after is None

    def echoable(self, header: str) -> str:
        value = self.headers.get(header, "")
        return value if value.isascii() else ""


def user_agent(contact: str | None) -> str:
    """Wikimedia asks for a way to reach whoever runs a program, and allows more requests with one."""
    reach = f"; {quote(contact, safe=string.punctuation + ' ')}" if contact else ""
    return f"pitchcast/{__version__} (football forecasts{reach})"


def get(address: Address, headers: dict[str, str], seconds: float) -> Reply:
    """httpx times each read, never the whole, so a thread does the reading and is given up on."""
    reply = Reply()
    done: Future[None] = Future()

    def work() -> None:
        try:
            _follow(client, address, reply)
            done.set_result(None)
        except Exception as error:
            done.set_exception(error)

    timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
    headers = {"Accept-Encoding": "gzip", **headers}
    with httpx.Client(headers=headers, timeout=timeout, verify=_tls()) as client:
        threading.Thread(target=work, daemon=True).start()
        try:
            done.result(seconds)
        except (TimeoutError, httpx.TimeoutException):
            return Reply(reply.status, fault="timed out", timed_out=True)
        except (httpx.LocalProtocolError, httpx.InvalidURL, ValueError):
            reply.fault = "its address or token holds a character that cannot be sent"
        except httpx.HTTPError as error:
            what = "the download broke off" if reply.status else "cannot be reached"
            reply.fault = redact(f"{what} ({error})")
    return reply


def _follow(client: httpx.Client, address: Address, reply: Reply) -> None:
    url = httpx.URL(address.url)
    secrets = {address.key.name: address.secret} if address.key and address.secret else {}
    if address.key and address.key.in_query:
        url, secrets = url.copy_merge_params(secrets), {}
    request = client.build_request("GET", url, headers=secrets)
    trusted = (request.url.scheme, request.url.netloc)
    for _ in range(_MOST_REDIRECTS + 1):
        with closing(client.send(request, stream=True)) as response:
            if response.next_request is None:
                return _receive(response, reply)
        request = response.next_request
        if (request.url.scheme, request.url.netloc) != trusted:
            for name in secrets:
                request.headers.pop(name, None)
    reply.status, reply.fault = response.status_code, "redirects without end"
    return None


def _receive(response: httpx.Response, reply: Reply) -> None:
    reply.status, reply.retry_after = response.status_code, _retry_after(response)
    reply.headers = dict(response.headers)
    if reply.status != httpx.codes.OK and not response.is_client_error:  # which may say why
        return
    # httpx unpacks each piece whole. Gzip can make it a thousand times as large, and twice over a million.
    if (packing := response.headers.get("Content-Encoding", "").lower()) not in _PACKINGS:
        reply.fault = f"is packed as {packing[:40]!r}, which was not asked for"
        return
    body = bytearray()
    for chunk in response.iter_bytes():
        if len(body) + len(chunk) > MAX_BYTES:
            reply.fault = f"larger than the limit of {MAX_BYTES // 1_000_000} MB"
            return
        body += chunk
    reply.body = bytes(body)


def _retry_after(response: httpx.Response) -> timedelta | None:
    value = response.headers.get("Retry-After", "")
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        value = value or response.headers.get("X-RequestCounter-Reset", "60")
    try:
        if value.isdigit():
            return min(timedelta(seconds=int(value)), _LONGEST_WAIT)
        return min(parsedate_to_datetime(value) - datetime.now(UTC), _LONGEST_WAIT)
    except (ValueError, TypeError, OverflowError):
        return None


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
