"""Which rounds to open and review, and from which Forecasts."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from pitchcast.config.settings import Settings
from pitchcast.cycle.plan import calendar
from pitchcast.cycle.plan.timeline import Timeline
from pitchcast.cycle.plan.times import preview_time
from pitchcast.domain.inputs import Baseline
from pitchcast.domain.match import Match, last_end, rescored
from pitchcast.domain.moment import Entry
from pitchcast.domain.rounds import Round

OPEN_TO_CHANGE = timedelta(days=60)  # a review that is older takes no correction
_LAST_CALL_HOURS = 6  # a preview waits for missing results until this long before kick-off


class Step(NamedTuple):
    round: Round  # to store
    post: Literal["preview", "review"] | None  # to queue with it


class _RoundToday(NamedTuple):
    round: Round
    matches: tuple[Match, ...]  # as they are today
    ended: datetime | None  # None until it can be reviewed


class RoundPlan:
    def __init__(
        self,
        visible: Sequence[Match],
        announced: Sequence[Round],
        told: Sequence[Round],
        first: Entry,
        timeline: Timeline,
        settings: Settings,
        now: datetime,
    ) -> None:
        """Takes the competition's `first` live Forecast, and the rounds `told` before a restore."""
        self._timeline, self._settings, self._now = timeline, settings, now
        self._since, self._horizon = first.made_at, (now - OPEN_TO_CHANGE).date()
        seasons = sorted({match.season for match in visible})[-2:]
        matches = [m for m in visible if m.season in seasons and not m.came_before(self._since)]
        known = [*announced, *calendar.inherited_rounds(first.competition, told, announced, matches)]
        new = [
            calendar.new_round(first.competition, cluster, now, self._since)
            for season in seasons
            if season >= first.season
            for cluster in calendar.unannounced_rounds([m for m in matches if m.season == season], known)
            # A batch of undated results is a round only once all its scores count.
            if any(match.when for match in cluster) or all(match.decided for match in cluster)
        ]
        rounds = sorted((r for r in (*known, *new) if r.season in seasons), key=lambda r: r.first_day)
        self._waits = calendar.expects_results(matches, now)
        coming = [r for r in rounds if not r.preview_forecast and r.starts > now and self._due(r) > now]
        self.next_preview = min(map(self._due, coming), default=None)
        self._rounds = [self._standing(r, matches, known) for r in rounds if r not in coming]

    def steps(self) -> Iterator[Step]:
        """Yields the previews and reviews whose Forecasts exist. The timeline notes the ones that lack."""
        for round_, matches, ended in self._rounds:
            if round_.previewed_at > self._now or (round_.history and not self._settings.history):
                continue
            opening = None if round_.preview_forecast else self._open(round_, over=bool(ended))
            yield from filter(None, [opening])
            review = ended and self._review(opening.round if opening else round_, matches, ended)
            if review and review.round.preview_forecast:
                yield review

    def baseline(self, season: str, moment: datetime) -> tuple[Baseline, Entry | None] | None:
        """Returns what a Forecast's moves are measured from: the end of the round before its latest."""
        decided = self._timeline.decided(season, moment)
        if not (newest := last_end(decided)):
            return None
        earlier = [
            (ended, round_.review_forecast or 0)
            for round_, _, ended in self._rounds
            if round_.season == season and ended and ended < newest
        ]
        earlier += ((m.ends, 0) for m in decided if m.ends and m.came_before(self._since))
        if any(ended == newest for ended, _ in earlier):
            return None
        eve = min(match.starts for match in decided if match.starts) - timedelta(days=1)
        since, kept = max(earlier, default=(eve, 0))
        keys = tuple(match.key for match in self._timeline.decided(season, since))
        return Baseline(since=since.date(), decided=keys, zones={}), self._timeline.find(season, since, kept)

    def _standing(self, round_: Round, matches: Sequence[Match], announced: Sequence[Round]) -> _RoundToday:
        closed = round_.review_forecast and round_.first_day < self._horizon
        today = round_.matches if closed else calendar.as_it_stands(round_, matches, announced)
        over = round_.reviewed_at or calendar.is_over(today, self._now)
        return _RoundToday(round_, today, last_end(today) if over else None)

    def _due(self, round_: Round) -> datetime:
        hours = self._settings.preview_hours
        return preview_time(
            round_.starts, self._settings, min(hours, _LAST_CALL_HOURS) if self._waits else hours
        )

    def _open(self, round_: Round, over: bool) -> Step | None:
        if round_.starts > self._now and (latest := self._timeline.latest()):
            return Step(round_.model_copy(update={"preview_forecast": latest.id}), "preview")
        entry = self._timeline.before(
            round_, urgent=not round_.history and (over or round_.starts > self._since)
        )
        # A preview that could have gone out is queued all the same: it expires, and the operator hears of it.
        then = self._timeline.latest(before=round_.starts)
        missed = then and then.lists(round_.first_day) and self._is_news(round_)
        return entry and Step(
            round_.model_copy(update={"preview_forecast": entry.id}), "preview" if missed else None
        )

    def _review(self, round_: Round, matches: tuple[Match, ...], ended: datetime) -> Step | None:
        timeline, kept = self._timeline, round_.review_forecast
        if kept and round_.first_day < self._horizon and not self._knows_too_much(kept, ended):
            return None
        entry = timeline.as_of(
            round_.season, ended, urgent=self._is_news(round_) or not (kept or round_.history), kept=kept
        )
        if not entry and timeline.known(round_.season, ended) not in timeline.refused:
            return None
        changed = _results(matches) != _results(round_.matches)
        if (entry and entry.id) == kept and not changed:
            return None
        update = {
            "matches": matches,
            "review_forecast": entry and entry.id,
            "reviewed_at": round_.reviewed_at or self._now,
            "revised_at": self._now if changed and round_.reviewed_at else round_.revised_at,
            "corrected": round_.corrected or rescored(round_.matches, matches),
            "revision": round_.revision + 1,
        }
        return Step(round_.model_copy(update=update), "review" if entry and self._is_news(round_) else None)

    def _is_news(self, round_: Round) -> bool:
        return not round_.history and round_.first_day >= self._horizon

    def _knows_too_much(self, forecast: int, ended: datetime) -> bool:
        """Tells whether a review's Forecast knows results from after its round, as an old one may."""
        entries = self._timeline.entries
        return any(e.id == forecast and e.last_result and e.last_result > ended.date() for e in entries)


def _results(matches: Sequence[Match]) -> dict[str, object]:
    return {match.key: match.result for match in matches if match.decided}
