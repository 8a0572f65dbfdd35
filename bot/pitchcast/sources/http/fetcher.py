"""The one polite fetcher. It keeps its copies and its counts in one folder, and touches nothing else."""

import logging
import sqlite3
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from http import HTTPStatus
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING

from pitchcast.config.secrets import redact
from pitchcast.domain.errors import InputError, SourceUnavailable
from pitchcast.domain.source import Feed, FileLayout, Source
from pitchcast.sources.http.address import Address, Cadence, digest_of, given_url, updated_quota
from pitchcast.sources.http.cache import Copy, open_cache
from pitchcast.sources.http.history import SPENT, Attempt, History, Outcome
from pitchcast.sources.provider import FeedFile
from pitchcast.sources.read import SHARE_THE_SHEET, read_feeds
from pitchcast.sources.reading import Refusal

if TYPE_CHECKING:
    from pitchcast.sources.http.transport import Reply

log = logging.getLogger(__name__)

_SAME_CLOCK = timedelta(minutes=30)
_CLOCKS_DIFFER = timedelta(minutes=2)
_PAUSE = timedelta(minutes=5)  # for a host that is dead, or refuses the key or the pace
_DEADLINE_SECONDS, _SECONDS_BEFORE_RETRY = 30, 0.2
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


@dataclass(frozen=True)
class Fetcher:
    cache_dir: Path
    deadline_seconds: float = _DEADLINE_SECONDS
    contact: str | None = None  # how a provider can reach the operator
    warnings: dict[str, str] = field(default_factory=dict)  # of quotas that run low, by provider
    balances: dict[str, str] = field(default_factory=dict)  # what is left of each

    def fetch(self, address: Address, now: datetime) -> FeedFile:
        """Returns the last good copy, after renewing it if that is due and allowed."""
        document = FeedFile(address.name, "", partial(self._feeds, address), season=address.season)
        try:
            with open_cache(self.cache_dir) as cache:
                copy = cache.copy(address.name)
            document = replace(document, digest=copy.digest, body=partial(self._body, address))
            history, fresh = self._renew(address, now, copy)
        except (sqlite3.Error, OSError) as cause:
            error = f"{address.name}: the download cache in {self.cache_dir} cannot be used: {cause}"
            return replace(document, error=error)
        if address.meter and history.quota:
            self.warnings[address.provider] = history.quota.warning(address.provider, address.meter)
            self.balances[address.provider] = history.quota.balance(address.meter)
        return replace(
            document,
            digest=fresh.digest,
            error=history.error(),
            next_chance=history.next_chance(),
            fetched_at=history.last(Outcome.FETCHED),
            fetched_before=history.last(Outcome.FETCHED, skip=1),
            changed=fresh.digest != copy.digest,
            missing=bool(history.last(Outcome.ABSENT)) and not (fresh.digest or address.optional),
        )

    def _renew(self, address: Address, now: datetime, copy: Copy) -> tuple[History, Copy]:
        real_now, site = datetime.now(UTC), address.site
        # A provider's allowance passes in real time, whatever time a rehearsal says it is.
        real = address.official or abs(now - real_now) < _SAME_CLOCK
        now = real_now if real else now
        with open_cache(self.cache_dir) as cache:
            cache.forget_after(site, now + _CLOCKS_DIFFER, by_real_clock=real)
            attempts, left = cache.attempts(site, address.name, by_real_clock=real), cache.quota(site)
            limit = (left and left.per_minute) or address.per_minute
            if left and address.meter and address.meter.period_at(left.at) != address.meter.period_at(now):
                left = None  # it has been renewed
            history = History(address, now, attempts, left)
            step = history.next_step()
            wait = cache.seconds_to_wait(site, limit, now, by_real_clock=real) if step and limit else 0
            # Results are waited for, since a single `run` has no later chance.
            if not step or (wait and address.cost and not address.sparingly):
                return history, copy
            # Logged before it is made: a request that cannot be counted is not sent. If killed now it
            # counts as a download, unless that could leave us with no copy at all.
            attempt = Attempt(address.name, now, step, spent=step is Outcome.STARTED and bool(copy.digest))
            entry = cache.log(site, attempt)
        if step is Outcome.STARTED:
            if wait:
                log.info("Waiting %.0f seconds for the rate limit of %s.", wait, address.provider)
                sleep(wait)
            reply = self._request(address, copy)
            attempt, fresh = _judged(address, reply, copy, now)
            with open_cache(self.cache_dir) as cache:
                cache.log(site, attempt, replacing=entry)
                if fresh:
                    cache.keep(address.name, copy := fresh, reply.body)
                spent = attempt.error.endswith(SPENT)
                if address.meter and (left := updated_quota(left, address.meter, reply.headers, spent, now)):
                    cache.keep_quota(site, left)
        return History(address, now, [attempt, *attempts], left), copy

    def _request(self, address: Address, copy: Copy) -> "Reply":
        from pitchcast.sources.http.transport import get, user_agent

        log.info("Fetching %s", address.name)
        conditions = {"If-None-Match": copy.etag, "If-Modified-Since": copy.modified}
        headers = {name: value for name, value in conditions.items() if value}
        headers["User-Agent"] = user_agent(self.contact)
        reply = get(address, headers, self.deadline_seconds)
        if reply.worth_retrying and not (address.per_minute or address.cost):
            sleep(_SECONDS_BEFORE_RETRY)
            reply = get(address, headers, self.deadline_seconds)
        return reply

    def _body(self, address: Address) -> bytes:
        try:
            with open_cache(self.cache_dir) as cache:
                return cache.body(address.name)
        except (sqlite3.Error, OSError) as cause:
            raise SourceUnavailable(f"{address.name}: its stored copy cannot be read: {cause}") from None

    def _feeds(self, address: Address) -> list[Feed]:
        body = self._body(address)
        return list(filter(address.wants, read_feeds(body, address.name, address.layout))) if body else []


def download(url: str, layout: FileLayout | None = None) -> list[Feed]:
    """Reads an address once, and keeps no copy."""
    from pitchcast.sources.http.transport import get

    try:
        address = Address(given_url(Source(type="url", url=url)), Cadence(), rolling=True, layout=layout)
    except ValueError:
        raise InputError("An address must start with https:// or http://, and name a host.") from None
    reply = get(address, {}, _DEADLINE_SECONDS)
    _accept(address, reply, Copy())
    return read_feeds(reply.body, address.name, layout)


def _judged(address: Address, reply: "Reply", copy: Copy, now: datetime) -> tuple[Attempt, Copy | None]:
    attempt = Attempt(address.name, now, Outcome.FETCHED, spent=_is_download(reply))
    if reply.status == HTTPStatus.NOT_MODIFIED and copy.digest:
        return attempt, None
    try:
        fresh = _accept(address, reply, copy)
        return attempt._replace(outcome=Outcome.FETCHED if fresh else Outcome.ABSENT), fresh
    except (InputError, SourceUnavailable) as cause:
        about, error = cause.about if isinstance(cause, Refusal) else "", redact(str(cause))
    if about == "plan" and address.optional and (address.rolling or (address.final_after or now) <= now):
        return attempt._replace(outcome=Outcome.ABSENT), None  # a plan need not have history, or extras
    if about == "key" and address.key:
        error = f"the key in {address.key.variable} is not accepted{error.removeprefix(address.name)}"
    paused = reply.timed_out or not reply.status or about in ("key", "pace")
    return attempt._replace(
        outcome=Outcome.FAILED,
        error=f"{address.provider}: {SPENT if about == 'quota' else error}",
        pause=reply.retry_after or _PAUSE * paused,
    ), None


def _is_download(reply: "Reply") -> bool:
    """Tells whether a reply counts against a file's allowance. Error pages and empty bodies do not."""
    if reply.status == HTTPStatus.OK and not reply.fault:
        return reply.body.lstrip()[:1] not in (b"", b"<")
    return reply.status in (HTTPStatus.OK, HTTPStatus.NOT_MODIFIED)


def _accept(address: Address, reply: "Reply", copy: Copy) -> Copy | None:
    """Returns the new copy, or None if the file is simply not there. An unfit reply is refused."""
    name = address.name
    may_be_absent = bool(address.optional or address.season) and (address.shared or not copy.digest)
    if reply.fault:
        raise SourceUnavailable(f"{name}: {reply.fault}")
    if reply.status in address.absent_statuses and may_be_absent:
        return None
    if "/spreadsheets/" in name and reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        raise SourceUnavailable(f"{name}: cannot be opened. {SHARE_THE_SHEET}")
    if reply.status != HTTPStatus.OK:
        try:
            read_feeds(reply.body if address.key else b"", name)
        except InputError as error:
            if isinstance(error, Refusal):
                raise
        raise SourceUnavailable(f"{name}: answered {reply.status} {_PHRASES.get(reply.status, '')}".strip())
    fresh = Copy(digest_of(reply.body), reply.echoable("etag"), reply.echoable("last-modified"))
    if address.check:
        address.check(reply.body, name)
        return fresh
    feeds = read_feeds(reply.body, name, address.layout)
    if any(feed.cut_short for feed in feeds):
        raise InputError(f"{name}: the file stops in the middle of a row")
    matches = sum(len(feed.matches) for feed in feeds)
    if matches and not address.shared and not any(map(address.wants, feeds)):
        held = ", ".join(feed.code or "no name" for feed in feeds[:5])
        raise InputError(f"{name}: holds the wrong competition ({held})")
    if 2 * sum(address.covers(match) for feed in feeds for match in feed.matches) < matches:
        raise InputError(f"{name}: holds another season than {address.season}")
    if not matches and not address.rolling:
        if may_be_absent:
            return None
        raise InputError(f"{name}: lists no matches")
    return fresh
