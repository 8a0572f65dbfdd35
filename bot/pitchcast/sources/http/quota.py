"""A provider's quota, as its own headers count it, and the one rule for spending it."""

from collections.abc import Mapping
from datetime import UTC, datetime, time, timedelta
from typing import Literal, NamedTuple

from pitchcast.sources.values import measure

# Matches come at weekends, so spending may run this far ahead of an even pace. A little is always kept.
_SHARE_OF_EVEN_PACE, _MARGIN = 0.65, 0.1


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


def updated(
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
