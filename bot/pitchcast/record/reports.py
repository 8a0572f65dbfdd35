"""One feed's word on one match, and how much it counts."""

from datetime import date
from typing import NamedTuple

from pitchcast.domain.match import Match


class Voice(NamedTuple):
    """A feed, as far as weighing its reports goes. Voices sort with the most trusted for results first."""

    retired: bool  # its source is no longer in the config
    rank: int
    number: int
    provider: str
    origin: str


class Report(NamedTuple):
    day: date  # date.max when there is none
    voice: Voice
    row: int
    match: Match


Pairings = dict[tuple[str, str], list[Report]]  # a season's reports by host and visitor, in order of day
