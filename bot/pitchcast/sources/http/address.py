"""One file on the network, and the terms on which it is fetched: its schedule, key and quota."""

import hashlib
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match
from pitchcast.domain.seasons import calendar_season, crosses_new_year
from pitchcast.domain.source import Feed, FileLayout, Source
from pitchcast.sources.values import measure

# Matches come at weekends, so spending may run this far ahead of an even pace. A little is always kept.
_SHARE_OF_EVEN_PACE, _MARGIN = 0.65, 0.1
USUAL_FIRST_MONTH = 7
TWICE_A_DAY = timedelta(hours=12)
_SHEET_LINK = re.compile(
    r"(?P<sheet>.*/spreadsheets(?:/u/\d+)?/d/(?P<published>e/)?[\w-]+)"
    r"(?:/(?:edit|view|preview|htmlview|pubhtml)?)?(?:[?#].*)?"
)


class Meter(NamedTuple):
    """A meter names the headers in which a provider's replies report its quota."""

    unit: str
    period: Literal["day", "month"]
    left: str
    size: tuple[str, ...]  # these add up to the whole quota
    per_minute: str = ""

    def period_at(self, now: datetime) -> tuple[datetime, datetime]:
        today = datetime.combine(now.astimezone(UTC).date(), time.min, UTC)
        if self.period == "day":
            return today, today + timedelta(days=1)
        return today.replace(day=1), (today.replace(day=1) + timedelta(days=31)).replace(day=1)


class Quota(NamedTuple):
    """This is what was left of the period's quota at the last reply that reported it."""

    at: datetime
    left: float
    size: float
    per_minute: int | None = None
    was_low: bool = False  # at some time in this period, so that the operator is warned only once

    def is_low(self, meter: Meter, now: datetime) -> bool:
        """While the quota is low, it is spent on results alone, and sparingly."""
        start, end = meter.period_at(now)
        return self.left <= _SHARE_OF_EVEN_PACE * ((end - now) / (end - start) + _MARGIN) * self.size

    def balance(self, meter: Meter) -> str:
        renewed = meter.period_at(self.at)[1]
        return f"There are {self.left:.0f} {meter.unit} left until {renewed:%Y-%m-%d %H:%M} UTC."

    def warning(self, provider: str, meter: Meter) -> str:
        return self.was_low * (
            f"The quota of {provider} is running low. {self.balance(meter)} Results come first, so prices "
            "may be left out. Use it for fewer competitions, or buy a larger plan."
        )


def updated_quota(
    quota: Quota | None, meter: Meter, headers: Mapping[str, str], spent: bool, now: datetime
) -> Quota | None:
    """Reads the quota from a reply. `spent` marks a refusal for lack of it, which headers may hide."""
    left = 0 if spent else measure(headers.get(meter.left, ""))
    if left is None:
        return quota
    size = max(left, sum(measure(headers.get(name, "")) or 0 for name in meter.size))
    new = Quota(now, left, size, int(measure(headers.get(meter.per_minute, "")) or 0) or None)
    return new._replace(
        was_low=bool(quota and quota.was_low and left <= quota.left) or new.is_low(meter, now)
    )


class Cadence(NamedTuple):
    """A copy of a file is too old after an interval, or once one of some set times has passed."""

    every: timedelta = TWICE_A_DAY  # if a cycle comes by
    at: Collection[datetime] = ()  # and after each of these times, for which a cycle is woken

    def stale_before(self, now: datetime) -> datetime:
        return max([now - self.every + timedelta(seconds=1), *(due for due in self.at if due <= now)])

    def next_after(self, now: datetime) -> datetime | None:
        return min((due for due in self.at if due > now), default=None)


class ApiKey(NamedTuple):
    variable: str  # in the environment
    name: str  # of its header, or of its parameter
    in_query: bool = False


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    schedule: Cadence
    code: str | None = None  # of the competition that it should hold; "Norway/" means any of a country's
    season: str = ""
    final_after: datetime | None = None  # a copy fetched after this is the last
    optional: bool = False  # it is ordinary for the file not to be there
    rolling: bool = False  # matches drop out of it, so it may shrink or be empty
    shared: bool = False  # it lists several competitions, and not always this one
    absent_statuses: tuple[int, ...] = (404, 410)
    per_week: int | None = None  # downloads of this file
    cost: int = 0  # from the quota
    sparingly: Cadence | None = None  # for results while the quota is low, when nothing else is bought
    check: Callable[[bytes, str], object] | None = None  # judges a reply that is no list of matches
    # The rest is the same for all of a source's addresses, and `collect` fills it in.
    provider: str = "url"
    official: bool = False  # the provider's own server, not a stand-in
    per_minute: int | None = None
    meter: Meter | None = None
    layout: FileLayout | None = None
    key: ApiKey | None = None
    secret: str = field(default="", repr=False)

    @cached_property
    def name(self) -> str:
        """The name leaves out the password and the query, which may keep a spreadsheet private."""
        parts = urlsplit(self.url)
        query = parts.query
        if query and not (self.key or query.removeprefix("season=").isdigit()):
            query = digest_of(query.encode())[:8]
        return parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query, fragment="").geturl()

    def wants(self, feed: Feed) -> bool:
        code, held = (self.code or "").casefold(), feed.code.casefold()
        return not code or held == code or (code.endswith("/") and held.startswith(code))

    def covers(self, match: Match) -> bool:
        """Tells whether a match may be of this address's season, by its label or its date."""
        if not (self.season and match.day) or match.season[:4] == self.season[:4]:
            return True
        first_month = USUAL_FIRST_MONTH if crosses_new_year(self.season) else 1
        return calendar_season(match.day, first_month) == self.season

    @property
    def site(self) -> str:
        """Names the host and account, whose addresses share a rate limit, a quota and any outage."""
        account = f" {digest_of(self.secret.encode())[:4]}" if self.secret else ""
        return f"{self.provider} {urlsplit(self.name).netloc}{account}"


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def base_of(source: Source, default: str) -> str:
    return (source.base_url or default).rstrip("/")


def code_of(source: Source, example: str) -> str:
    if not source.code:
        raise InputError(f"A source of type {source.type} needs a `code`, such as {example}.")
    return source.code


def given_url(source: Source) -> str:
    """Returns the source's own `url`, with any `base_url` in place of its scheme and host."""
    if not source.url:
        raise InputError(f"A source of type {source.type} needs a `url` or a `path`.")
    url = _as_download(source.url)
    if not source.base_url:
        return url
    return source.base_url.rstrip("/") + urlsplit(url)._replace(scheme="", netloc="").geturl()


def _as_download(url: str) -> str:
    """Turns a link to a Google Sheet into the address of its CSV. Any other address stays as it is."""
    if not (link := _SHEET_LINK.fullmatch(url)):
        return url
    export = "pub?output=csv" if link["published"] else "export?format=csv"
    kept = dict(re.findall(r"[?&#](gid|resourcekey)=([\w-]+)", url))
    return "&".join([f"{link['sheet']}/{export}", *map("=".join, kept.items())])
