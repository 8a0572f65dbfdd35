"""Whether an address is due and allowed, given the requests already made. Nothing here reads a clock."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import takewhile
from typing import NamedTuple

from pitchcast.domain.errors import back_off
from pitchcast.sources.http.address import Address, Cadence, Quota

SPENT = "the quota is spent, so there are no new results until it is renewed"

_WEEK = timedelta(weeks=1)
_BACK_OFF = timedelta(minutes=10), timedelta(hours=6)
_RECHECK_ABSENT = timedelta(days=30)
# A cycle wakes a little earlier or later each week, which must not push a weekly download ever later.
_JITTER = timedelta(minutes=2)
_WORTH_WAITING = timedelta(hours=12)
_QUOTA_DOUBTED = timedelta(hours=1)  # after this it may have been renewed late, or topped up


class Outcome(StrEnum):
    STARTED = "started"  # it stays so if the process was killed
    FETCHED = "fetched"
    ABSENT = "absent"
    FAILED = "failed"
    FORGONE = "forgone"  # this update was let pass, to get back in step with the next


class Attempt(NamedTuple):
    name: str
    at: datetime
    outcome: Outcome
    error: str = ""
    spent: bool = False  # counts as a download of the file
    pause: timedelta = timedelta()  # how long the whole site is then left alone


@dataclass(frozen=True)
class History:
    address: Address
    now: datetime
    attempts: list[Attempt]  # at this address, and any that paused its site; the latest first
    quota: Quota | None

    def next_step(self) -> Outcome | None:
        """Returns STARTED if a request is due and allowed, FORGONE if this update must pass, or None."""
        if not self._is_stale() or self._resumes() > self.now or not self._can_pay():
            return None
        wait = self._until_allowed()
        if wait <= _JITTER:
            return Outcome.STARTED
        # Taking a late download would make the same one late in every week to come.
        return Outcome.FORGONE if wait > _WORTH_WAITING else None

    def next_chance(self) -> datetime | None:
        """Returns when a cycle should wake to fetch this address, if it has set times."""
        schedule = self._schedule()
        if not (schedule and schedule.at):
            return None
        allowed = max(self._resumes(), self.now + self._until_allowed())
        return allowed if allowed > self.now and self._is_stale() else schedule.next_after(self.now)

    def error(self) -> str | None:
        if failures := self._failures():
            return failures[0].error
        if not self._is_stale():
            return None
        paused = (attempt.error for attempt in self.attempts if attempt.at + attempt.pause > self.now)
        return next(filter(None, paused), None if self._can_pay() else f"{self.address.provider}: {SPENT}")

    def last(self, outcome: Outcome, skip: int = 0) -> datetime | None:
        return next((attempt.at for attempt in self._own(outcome)[skip:]), None)

    def _own(self, *outcomes: Outcome) -> list[Attempt]:
        return [a for a in self.attempts if a.name == self.address.name and a.outcome in outcomes]

    def _schedule(self) -> Cadence | None:
        address, quota = self.address, self.quota
        low = quota and address.cost and address.meter and quota.is_low(address.meter, self.now)
        return address.sparingly if low else address.schedule

    def _can_pay(self) -> bool:
        quota = self.quota
        return not quota or quota.left >= self.address.cost or self.now - quota.at >= _QUOTA_DOUBTED

    def _is_stale(self) -> bool:
        if not (schedule := self._schedule()):
            return False
        final_after, stale_before = self.address.final_after, schedule.stale_before(self.now)
        for answer in self._own(Outcome.FETCHED, Outcome.ABSENT, Outcome.FORGONE):
            if answer.at >= stale_before:
                return False
            if final_after and answer.at >= final_after:
                lately_absent = answer.outcome is Outcome.ABSENT and answer.at > self.now - _RECHECK_ABSENT
                if answer.outcome is Outcome.FETCHED or lately_absent:
                    return False
        return True

    def _failures(self) -> list[Attempt]:
        answers = self._own(Outcome.FETCHED, Outcome.ABSENT, Outcome.FAILED)
        return list(takewhile(lambda attempt: attempt.outcome is Outcome.FAILED, answers))

    def _resumes(self) -> datetime:
        """Returns when requests may resume, after the site's pause and the back-off from this address."""
        failures = self._failures()
        backed_off = [first.at + back_off(len(failures), *_BACK_OFF) for first in failures[:1]]
        return max([self.now, *backed_off, *(a.at + a.pause for a in self.attempts if a.pause)])

    def _until_allowed(self) -> timedelta:
        limit = self.address.per_week
        downloads = sorted((attempt.at for attempt in self._own(*Outcome) if attempt.spent), reverse=True)
        return downloads[limit - 1] + _WEEK - self.now if limit and len(downloads) >= limit else timedelta()
