"""One competition's part of a cycle. Whatever goes wrong in it stays with it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from pitchcast import __version__
from pitchcast.cycle.alerts import report_troubles
from pitchcast.cycle.announce import OPENING_LEAD, follow_fixtures
from pitchcast.cycle.context import Context
from pitchcast.cycle.ingest import Ingested, ingest, stored_record
from pitchcast.cycle.plan import gaps
from pitchcast.cycle.plan.calendar import season_start
from pitchcast.cycle.plan.times import next_look, settled_until
from pitchcast.cycle.plan.weeks import DuePart
from pitchcast.cycle.refit import Refit
from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError, PitchcastError, Trouble, explained
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.outlook import MISFIT_ADVICE
from pitchcast.domain.record import Record
from pitchcast.domain.text import fingerprint
from pitchcast.forecasting.pools import bearing_on
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.sources.registry import reach_of
from pitchcast.store import archive, problems
from pitchcast.store.ratings import StoredPool
from pitchcast.store.results import load_clubs
from pitchcast.store.state import Settled, changing_state, load_state

log = logging.getLogger(__name__)


@dataclass
class CompetitionRun:
    cycle: Context
    competition: Competition
    published: bool = True  # or else it is fetched for the ratings only
    settled: Settled | None = None  # once nothing is left to do
    providers: tuple[str, ...] = ()  # whose data the forecast rests on
    week_parts: Sequence[DuePart] = ()
    has_history_left: bool = False
    next_due: datetime | None = None
    errors: list[PitchcastError] = field(default_factory=list)
    stamp: str = ""  # of the record and the config
    _ingested: Ingested | None = None
    _pool: int = 0  # the id of the stored ratings that a cup goes by
    _troubles: dict[str, Trouble] = field(default_factory=dict)
    # How the keys begin of the problems that this cycle has not looked into.
    _unchecked: tuple[str, ...] = ("source/", "notice/", "forecast/", "history/", "gap/")

    def fetch(self, fetcher: Fetcher) -> None:
        cycle, before = self.cycle, load_state(self.cycle.db).settled.get(self.competition.key)
        self.providers = before.providers if before else ()
        with self._contained("results"):
            ingested = ingest(cycle.db, self.competition, fetcher, cycle.now, cycle.followed)
            for name, failure in ingested.failures.items():
                message = f"{self.competition.name}: {failure}"
                self._troubles[f"source/{name}"] = Trouble(message)
                # While another source works, a feed that is down does not fail the cycle.
                if isinstance(failure, InputError) or (ingested.all_failing and self.published):
                    self.errors.append(type(failure)(message))
                else:
                    log.warning("%s", message)
            for sentence in ingested.notices:
                self._troubles[f"notice/{fingerprint(sentence, 6)}"] = Trouble(
                    f"{self.competition.name}: {sentence}", warns=True
                )
            config = (__version__, cycle.settings.model_dump_json(), self.competition.model_dump_json())
            self.stamp = fingerprint(f"{ingested.stamp}{config}{cycle.followed}", 8)
            if not self.published:
                self._ingested = ingested
            elif before and before.stamp == self.stamp and before.since <= cycle.now < before.until:
                self._ingested, self.settled = ingested, before
            elif ingested.results.matches or not self.errors:
                self._ingested = ingested
                follow_fixtures(cycle, self.competition.key, ingested.results.matches)
            self._unchecked = ("forecast/", "history/", "gap/")
        if not self.published:
            self._report()

    @cached_property
    def outline(self) -> Record:
        """Holds the competition's clubs without its matches, which is enough to find its pool."""
        return Record(self.competition, (), load_clubs(self.cycle.db, self.competition.key))

    @cached_property
    def results(self) -> Record:
        """Holds this cycle's record, or the last stored one if this cycle's could not be made."""
        return self._ingested.results if self._ingested else stored_record(self.cycle.db, self.competition)

    def update(self, runs: Sequence["CompetitionRun"], pool: StoredPool | None = None) -> None:
        """Makes today's Forecast, and all that has fallen due since the competition was first followed."""
        self._pool = pool.id if pool else 0
        if self.settled and self.settled.pool != self._pool:
            self.settled = None
        if self._ingested and self.settled:
            log.info("%s: nothing new to fit.", self.competition.name)
            self.next_due = min(self.settled.until, self._ingested.next_chance or self.settled.until)
        elif self._ingested:
            with self._contained("forecast"):
                near = {each.competition.key for each in bearing_on(self.outline, [r.outline for r in runs])}
                others = [run for run in runs if run.competition.key in near and run.outline.clubs]
                self._refit = Refit(self.cycle, self.results, others, pool)
                self.providers = self._refit.providers
                self._refit.run(history=False)
                self._look_for_gaps(self._refit.inputs, self._refit.latest)
                self._take_stock(self._ingested)
        self._report()

    def fill_in_history(self) -> None:
        with self._contained("history"):
            self._refit.run(history=True)
            assert self._ingested
            self._take_stock(self._ingested)
        self._report()

    def _take_stock(self, ingested: Ingested) -> None:
        cycle, refit = self.cycle, self._refit
        seen, preview = refit.inputs.matches, refit.next_preview
        self.week_parts, self.has_history_left = refit.week_parts(), refit.has_history_left()
        self.next_due = min(filter(None, (next_look(seen, cycle.now), preview, ingested.next_chance)))
        self._unchecked = ("history/",) if self.has_history_left else ()
        with changing_state(cycle.db) as state:
            state.next_previews[self.competition.key] = preview
        if refit.errors:
            self._troubles["history/failed"] = Trouble(str(refit.errors[0]))
            self.errors += (error for error in refit.errors[:1] if error not in self.errors)
        elif not self.has_history_left:
            until = settled_until(ingested.results, seen, preview, cycle.now, cycle.settings)
            self.settled = Settled(self.stamp, cycle.now, until, self.providers, self._pool)

    def _report(self) -> None:
        report_troubles(self.cycle, self.competition.key, self._troubles, self._unchecked)

    def _look_for_gaps(self, inputs: Inputs, forecast: Forecast) -> None:
        """Notes the problems that fail nothing, but leave the forecast with less than it should have."""
        db, key, now = self.cycle.db, self.competition.key, self.cycle.now
        known = {problem.key for problem in problems.load_problems(db, key)}
        reach = reach_of(source.type for source in self.competition.sources)
        last = archive.latest_round(db, key)
        # A feed that lists only the next few days is told of once, unless a round is missed.
        with changing_state(db) as state:
            usual = key in state.short_notice and bool(last and last.previewed_at < last.starts)
            has_fixtures = any(m.pending and (m.starts or now) > now for m in inputs.matches)
            if gaps.NO_KICKOFF in known and has_fixtures:
                state.short_notice.add(key)
        is_open = any(name.startswith(gaps.RECORD) for name in known)
        found = gaps.record_troubles(inputs, forecast, now, reach, is_open) or gaps.fixture_troubles(
            inputs, now, self.competition.national, short_notice=usual or bool(reach)
        )
        if forecast.format_assumed and (gaps.MEETINGS in known or gaps.needs_meetings(inputs)):
            found[gaps.MEETINGS] = Trouble(gaps.ASK_FOR_MEETINGS)
        starts = season_start(inputs.season_matches)
        if forecast.season and starts and starts - now <= OPENING_LEAD:
            found |= gaps.opening_troubles(inputs)
        if odd := [check.fault for check in forecast.checks.sense if not check.passed]:
            found["gap/prices"] = Trouble(f"prices are left out of the forecast, since {' and '.join(odd)}.")
        if forecast.misfit:
            found["gap/format"] = Trouble(f"{forecast.no_outlook_reason} {MISFIT_ADVICE}")
        for name, gap in found.items():
            self._troubles[name] = gap._replace(message=f"{self.competition.name}: {gap.message}", warns=True)

    @contextmanager
    def _contained(self, step: str) -> Iterator[None]:
        try:
            yield
        except Exception as caught:
            error = explained(caught).concerning(self.competition.name)
            self.errors.append(error)
            # Mending one doubt may uncover the next, which is news. A second refused fit is not.
            which = fingerprint(str(error), 6) if isinstance(error, InputError) else type(error).__name__
            self._troubles[f"{step}/{which}"] = Trouble(str(error), outdates=step != "history")
