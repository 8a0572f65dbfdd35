"""Defines the round and the football week, which are the two periods that reports cover.

Matches are grouped into rounds by their dates, since many feeds have no rounds and matches move by months.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from operator import attrgetter
from zoneinfo import ZoneInfo

from pydantic import ConfigDict

from pitchcast.domain.frozen import Frozen
from pitchcast.domain.match import Match, Phase, Status, clubs_of

FINAL, THIRD_PLACE, PLAY_OFF_ROUND, GROUP_STAGE = "Final", "Third place", "Play-off round", "Group stage"
TITLE_BY_SIZE = {2: FINAL, 4: "Semi-finals", 8: "Quarter-finals"} | {
    clubs: f"Round of {clubs}" for clubs in (16, 32, 64, 128)
}
SIZE_BY_TITLE = {title: clubs for clubs, title in TITLE_BY_SIZE.items()}

_LONGEST_SPAN = 6  # days from a round's first match to its last
# What the clustering weighs. Together they keep Friday to Monday whole, part it from a midweek round
# that follows at once, and let one rearranged match ride along with its neighbours.
_COST_OF_A_ROUND = 3.0
_COST_OF_EVERY_CLUB_PLAYING_TWICE = 8.0
_COST_OF_A_SECOND_NAME = 0.5
_COST_OF_SPAN_SQUARED = 0.1
_COST_OF_A_DAY_OF_STRAGGLING = 0.3  # a straggler delays the review, so it prefers the round that follows
_SLACK = timedelta(days=2)  # how far an announced match may move and stay in its round
_LULL = timedelta(hours=40)
_OFF = (Status.POSTPONED, Status.CANCELLED)
_WEEKLY_REPORT_AT = time(9)
_DAYS_INTO_HALF = (3, 0, 1, 2, 0, 1, 2)  # from Monday


class Round(Frozen):
    """Once a round has been announced, it keeps its identity whatever the feeds do."""

    model_config = ConfigDict(extra="ignore")  # receipts outside the store hold rounds of earlier releases

    competition: str
    season: str
    first_day: date
    last_day: date
    name: str  # that most of its matches carry; empty when they have none
    matches: tuple[Match, ...]  # as announced, and from the review on as they ended
    preview_forecast: int = 0  # as of before its first kick-off; 0 only in a plan, until that is known
    previewed_at: datetime
    review_forecast: int | None = None  # as of its last result; None also if the gate refused that
    reviewed_at: datetime | None = None
    corrected: bool = False  # a score changed after the review
    revised_at: datetime | None = None  # when the review last changed
    revision: int = 1  # counts up with every change
    history: bool = False  # it was played before the service followed the competition, so nothing is posted
    first_key: str = ""  # the competition's key when the round was announced, which its posts keep

    @property
    def id(self) -> str:
        """A round's id is the day on which it was first due to begin."""
        return self.first_day.isoformat()

    @property
    def starts(self) -> datetime:
        """A round starts with its first match that is still on. With none, it is taken to have begun."""
        on = sorted(match.starts for match in self.matches if match.starts and match.status not in _OFF)
        # A rearranged match that had been played by the opening must not cost the weekend its preview.
        late = (
            then for first, then in pairwise(on) if first <= self.previewed_at < then and then - first > _LULL
        )
        return next(late, on[0] if on else self.previewed_at)

    @property
    def leg(self) -> tuple[int, int] | None:
        """This is the leg and the number of legs, if all the round's ties are at the same one of several."""
        legs = {(match.leg, match.legs) for match in self.matches if match.round == self.name}
        return legs.pop() if len(legs) == 1 and max(min(legs)) > 1 else None

    @property
    def span(self) -> tuple[date, date]:
        """This has the first and last kick-offs if known, since their days depend on the reader's zone."""
        on = (match for match in self.matches if self.holds(match) and match.status not in _OFF)
        times = [match.when for match in sorted(on, key=attrgetter("starts")) if match.when]
        return (times[0], times[-1]) if times else (self.first_day, self.last_day)

    @property
    def ended_on(self) -> date:
        """A round ends on its last day, or on that of a match which was decided later than announced."""
        return max([self.last_day, *(match.day for match in self.matches if match.day and match.decided)])

    def post_key(self, kind: str) -> str:
        return f"{kind}/{self.first_key or self.competition}/{self.id}"

    def lists(self, match: Match) -> bool:
        return any(match.key == announced.key for announced in self.matches)

    def days_in_reach(self) -> list[date]:
        span = (self.last_day - self.first_day + 2 * _SLACK).days
        return [self.first_day - _SLACK + timedelta(days=days) for days in range(span + 1)]

    def holds(self, match: Match) -> bool:
        """Says whether a match, as it now stands, falls in this round."""
        if match.day is None or not self.first_day - _SLACK <= match.day <= self.last_day + _SLACK:
            return False
        return self.first_day <= match.day <= self.last_day or self.lists(match)


def numbered_round(number: int) -> str:
    return f"Round {number}"


def round_name(matches: Sequence[Match]) -> str:
    """Returns the name that most of the matches carry. Of two, it is the later one, as a final's is."""
    names = Counter(match.round for match in reversed(matches) if match.round)
    return names.most_common(1)[0][0] if names else ""


def cluster_rounds(matches: Iterable[Match]) -> list[list[Match]]:
    """Groups one season's dated matches into rounds. A knockout round waits for a tie that is days late."""
    rounds: list[list[Match]] = []
    for cluster in _cheapest_clusters(matches):
        if rounds and _is_late_tie(cluster, rounds[-1]):
            rounds[-1] = rounds[-1] + cluster
        else:
            rounds.append(cluster)
    return rounds


def continues(later: Sequence[Match], earlier: Sequence[Match]) -> bool:
    """Says whether `later` has more ties of the same knockout round as `earlier`, and no second legs."""
    same_round = earlier[0].phase is Phase.KNOCKOUT and round_name(earlier) == round_name(later) != ""
    return same_round and clubs_of(later).isdisjoint(clubs_of(earlier))


def _is_late_tie(cluster: Sequence[Match], before: Sequence[Match]) -> bool:
    last, previous = cluster[-1].day, before[-1].day
    return bool(last and previous and (last - previous).days <= _LONGEST_SPAN and continues(cluster, before))


def _cheapest_clusters(matches: Iterable[Match]) -> list[list[Match]]:
    """Cuts the match days into the clusters of least total cost, by dynamic programming."""
    by_day: dict[date, list[Match]] = {}
    for match in matches:
        if match.day and match.status not in _OFF:
            by_day.setdefault(match.day, []).append(match)
    days = sorted(by_day)
    clubs = {club for day in days for match in by_day[day] for club in (match.home, match.away)}

    best: list[tuple[float, list[list[Match]]]] = [(0.0, [])]
    for end, last_day in enumerate(days):
        options = []
        cluster: list[Match] = []
        for start in range(end, -1, -1):
            span = (last_day - days[start]).days
            if span > _LONGEST_SPAN:
                break
            cluster = by_day[days[start]] + cluster
            cost_before, rounds_before = best[start]
            options.append((cost_before + _cost(cluster, span, len(clubs)), [*rounds_before, cluster]))
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


def _cost(cluster: Sequence[Match], span: int, clubs: int) -> float:
    repeats = 2 * len(cluster) - len(clubs_of(cluster))
    extra_names = max(len({match.round for match in cluster if match.round}) - 1, 0)
    middle, last = cluster[len(cluster) // 2].day, cluster[-1].day
    straggling = (last - middle).days if middle and last else 0
    return (
        _COST_OF_A_ROUND
        + _COST_OF_A_DAY_OF_STRAGGLING * straggling
        + _COST_OF_EVERY_CLUB_PLAYING_TWICE * repeats / clubs
        + _COST_OF_A_SECOND_NAME * extra_names
        + _COST_OF_SPAN_SQUARED * span**2
    )


class WeekPart(Frozen):
    """This is one competition's share of a weekly report."""

    competition: str
    forecast: int
    forecast_before: int | None  # a week earlier, in the same season
    results: tuple[Match, ...]
    ahead: tuple[str, ...]  # keys of the week's fixtures


class Week(Frozen):
    monday: date
    made_at: datetime
    parts: tuple[WeekPart, ...]
    corrected: bool = False
    revised_at: datetime | None = None
    revision: int = 1

    @property
    def post_key(self) -> str:
        return f"week/{self.monday}"


def weekly_report_time(monday: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(monday, _WEEKLY_REPORT_AT, zone).astimezone(UTC)


def latest_report_day(now: datetime, zone: ZoneInfo) -> date:
    """Returns the last Monday whose weekly report has fallen due."""
    today = now.astimezone(zone).date()
    monday = today - timedelta(days=today.weekday())
    return monday if weekly_report_time(monday, zone) <= now else monday - timedelta(weeks=1)


def half_week_start(day: date) -> date:
    """Returns the last Tuesday or Friday on or before the day. They open the halves of a football week."""
    return day - timedelta(days=_DAYS_INTO_HALF[day.weekday()])
