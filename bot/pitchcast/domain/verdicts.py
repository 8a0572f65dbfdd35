"""The verdicts that a table can settle for a club, such as staying up, and the results that would do it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal

from pitchcast.domain.frozen import Frozen
from pitchcast.domain.rules import ZONE_OF, Zone

Fate = Literal["champions", "promoted", "top", "missed", "safe", "clear", "relegated", "bottom"]


class Verdict(Frozen):
    """A claim that a club ends in the first `place` places, or else that it ends below them."""

    kind: Fate
    zone: str  # its key
    place: int
    play_off: int | None = None  # the places below `place`, down to this one, play off for the same prize

    @property
    def above(self) -> bool:
        return self.kind not in ("missed", "relegated", "bottom")


class Need(Frozen):
    """The results that will do in one match. A way is a set of needs that together settle a verdict."""

    match: str  # its key
    club: str
    results: str  # any of these will do: W, D or L, from the club's side


class Decider(Frozen):
    """The results that are proved to be enough for a verdict. Others may bring it about too."""

    team: str
    verdict: Verdict
    ways: tuple[tuple[Need, ...], ...]  # any one will do; each club's next match is all that they look at
    enough: int | None = None  # further points that do it, whatever the others do
    margins: tuple[tuple[Need, ...], ...] = ()  # in a last round, with any one of these the goals may decide

    @property
    def choices(self) -> list[tuple[tuple[Need, ...], list[Need]]]:
        """Joins ways that differ only in their last need, as: all of these needs, and any one of those."""
        alike = groupby(self.ways, lambda way: way[:-1] if len(way) > 1 else way[0])
        grouped = (list(ways) for _, ways in alike)
        return [(ways[0][:-1], [way[-1] for way in ways]) for ways in grouped]


def verdicts(
    zones: Sequence[Zone], crowns: bool, play_offs: Mapping[str, tuple[int, int]]
) -> Iterator[Verdict]:
    """Yields what a table can settle, from the top down. It `crowns` its winner unless a knockout does.

    `play_offs` has the first and last place that play off to be "promoted", or not to be "relegated".
    """
    by_key = {zone.key: (zone.first, zone.last) for zone in zones}
    up, down = (play_offs.get(outcome) or by_key.get(f"{key}_playoff") for outcome, key in ZONE_OF.items())
    upper = sorted((zone for zone in zones if not zone.bottom), key=lambda zone: zone.last)
    for zone in upper:
        if (zone.key, zone.first) == ("promotion", 1):
            yield Verdict(kind="promoted", zone=zone.key, place=zone.last, play_off=up and up[1])
        else:
            yield Verdict(
                kind="champions" if crowns and zone.last == 1 else "top", zone=zone.key, place=zone.last
            )
    if upper and not crowns:
        yield Verdict(kind="missed", zone=upper[-1].key, place=upper[-1].last)
    lower = sorted((zone for zone in zones if zone.bottom), key=lambda zone: zone.first)
    danger = next((zone for zone in lower if zone.key in ("relegation", "relegation_playoff")), None)
    for zone in lower:
        line = safe = zone.first - 1
        if zone is danger:
            safe = min(line, down[0] - 1) if down else line
            yield Verdict(kind="safe", zone=zone.key, place=safe, play_off=down and down[1])
        if zone is not danger or safe < line:
            yield Verdict(kind="clear", zone=zone.key, place=line)
        if zone.key == "relegation" or not danger:
            yield Verdict(kind="relegated" if danger else "bottom", zone=zone.key, place=line)
