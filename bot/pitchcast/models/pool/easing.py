"""In a cup, a club eases off when it leads after a first leg, and when it has won its group."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb

from pitchcast.domain.match import Match, clubs_of

# Of strength. Each is about two thirds of what the Champions League showed up to 2018-19.
_FOR_A_GOAL_AHEAD, _FOR_A_GROUP_WON = -0.18, -0.4
_SAFE_LEAD = 3
_WIN = 3


def easing(matches: Sequence[Match]) -> Iterator[tuple[Match, str, float]]:
    """Yields each of a cup's matches in which a club eases off, the club, and its change in strength."""
    groups: dict[tuple[str, str], set[Match]] = {}  # by season and club, since not every feed names them
    first_legs = {
        (match.season, match.tie): match.score for match in matches if (match.leg, match.legs) == (1, 2)
    }
    for match in matches:
        if match.in_table:
            group = {match}.union(*(groups.get((match.season, club), ()) for club in match.pairing))
            groups |= {(match.season, club): group for club in clubs_of(group)}
        elif match.leg == 2 and (first := first_legs.get((match.season, match.tie))) and first.outcome != 1:
            lead = first.away - first.home  # of this leg's host
            yield match, match.pairing[lead < 0], _FOR_A_GOAL_AHEAD * min(abs(lead), _SAFE_LEAD)
    for group in {id(group): group for group in groups.values()}.values():
        yield from _after_winning(sorted(group, key=lambda match: str(match.starts)))


def _after_winning(group: Sequence[Match]) -> Iterator[tuple[Match, str, float]]:
    clubs = clubs_of(group)
    earlier, last_round = group[: -(len(clubs) // 2)], group[-(len(clubs) // 2) :]
    if len(clubs) % 2 or len(group) % comb(len(clubs), 2) or any(match.pending for match in earlier):
        return
    points = Counter(dict.fromkeys(clubs, 0))
    for match, score in ((match, match.score) for match in earlier if match.score):
        points[match.home] += (_WIN, 1, 0)[score.outcome]
        points[match.away] += (0, 1, _WIN)[score.outcome]
    (leader, most), (_, next_most) = points.most_common(2)
    if most > next_most + _WIN:
        yield from ((match, leader, _FOR_A_GROUP_WON) for match in last_round if leader in match.pairing)
