"""What a feed without statuses leaves open: that a match was called off, or went to extra time."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from pitchcast.domain.feed import Feed
from pitchcast.domain.match import Match, Status


def called_off(reply: Feed, listed: Collection[tuple[str, str]], league: Iterable[Match]) -> Iterator[Match]:
    """The fixtures that a reply would list, had they been played. `listed` are its pairings."""
    if span := reply.whole_between:
        for m in (m for m in league if m.pending and not m.playoff and m.pairing not in listed):
            if m.kickoff and span[0] < m.kickoff < span[1]:
                yield Match(m.home, m.away, m.day, m.kickoff, m.season, Status.POSTPONED)


def without_unmarked_ties(
    matches: Sequence[Match], unmarked: set[str], notes: dict[Match, list[str]]
) -> tuple[Match, ...]:
    """`unmarked` are those whose score may count extra time or penalties. In a knockout it is no result."""
    ties = {match for match in matches if not match.in_table and match.fresh_key in unmarked}
    for tie in ties:
        notes[tie] = [
            "its only source says {}-{}, but not whether that was after extra time, so it is not counted. "
            "Add the score to `corrections`, or add a source such as api-football.".format(*tie.score or ())
        ]
    return tuple(m.as_fixture()._replace(odds=m.odds) if ties and m in ties else m for m in matches)
