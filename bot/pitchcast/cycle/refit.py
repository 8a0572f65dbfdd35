"""Making the Forecasts that a competition's plan calls for: today's, and those of past moments."""

import logging
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import partial
from typing import Protocol

from pitchcast import __version__
from pitchcast.cycle import announce
from pitchcast.cycle.context import Context
from pitchcast.cycle.grade import grade_calls
from pitchcast.cycle.plan.rounds import RoundPlan
from pitchcast.cycle.plan.timeline import Timeline, WantedForecast
from pitchcast.cycle.plan.weeks import DuePart, week_parts
from pitchcast.domain.errors import GateRefused, PitchcastError, explained
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.inputs import Baseline, Inputs
from pitchcast.domain.moment import Entry
from pitchcast.domain.record import Record
from pitchcast.domain.text import fingerprint
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.publish.notices import tell_operator
from pitchcast.record.wholeness import marked
from pitchcast.store import archive, forecasts
from pitchcast.store.ratings import StoredPool, load_ratings
from pitchcast.store.state import changing_state, load_state

log = logging.getLogger(__name__)

_WEEKS_RECONSTRUCTED = 3


class Neighbour(Protocol):
    """A competition that bears on this one."""

    @property
    def outline(self) -> Record: ...

    @property
    def results(self) -> Record: ...


class Refit:
    def __init__(
        self,
        cycle: Context,
        results: Record,
        others: Sequence[Neighbour] = (),
        pool: StoredPool | None = None,
    ) -> None:
        self._cycle, self._results, self._others = cycle, results, others
        ratings = load_ratings(cycle.db, pool) if pool else None
        given = [other.outline if results.competition.kind == "cup" else other.results for other in others]
        self.inputs = inputs = inputs_at(results, cycle.now, leagues=given, ratings=ratings)
        if inputs.divisions:
            raise GateRefused("it has no forecast until its ratings have passed the gate.")
        drawn_on = given if inputs.arrivals else [pool] if pool and inputs.ratings else []
        self.providers = tuple(
            sorted({provider for each in (results, *drawn_on) for provider in each.providers})
        )
        self.errors: list[PitchcastError] = []  # of reconstructions, which do not stop the rest
        self._configured = fingerprint(__version__ + results.competition.model_dump_json(), 8)
        seasons = sorted({match.season for match in inputs.matches})[-2:]
        entries = forecasts.season_entries(cycle.db, inputs.competition, *seasons)
        refused = load_state(cycle.db).refused.get(self._configured, ())
        self._timeline = Timeline(results, entries, refused, self._superseded(entries))
        latest = forecasts.latest_entry(cycle.db, inputs.competition)
        # The stored Forecast whose numbers are still today's, though it may lack more results by now.
        self._unchanged = latest if latest and latest.data_hash == inputs.data_hash() else None
        self._unmade: Entry | None = None  # today's Forecast, which the plan may count on before it is made
        if self._unchanged and marked(self.latest, inputs) == self.latest:
            log.info("%s: nothing new to fit.", inputs.name)
        else:
            known = self._timeline.known(inputs.season, cycle.now)
            self._unmade = Entry(-1, inputs.competition, inputs.season, cycle.now, known=known)
            self._timeline.entries.append(self._unmade)
        first = forecasts.first_entry(cycle.db, inputs.competition) or self._unmade
        assert first
        self._first = first._replace(made_at=min(first.made_at, cycle.now))  # the clock may have been ahead

    def run(self, history: bool) -> None:
        """Makes the Forecasts that reports lack and then today's, and announces the rounds that are due.

        The oldest comes first, so that each can explain its moves from the one before. Those of rounds
        from before the service followed the competition are made only with `history`.
        """
        cycle, key = self._cycle, self.inputs.competition
        announced = archive.load_rounds(cycle.db, key, since=self._oldest_day())
        told = announce.rounds_told_elsewhere(cycle, key)
        self._rounds = RoundPlan(
            self.inputs.matches,
            announced,
            told,
            self._first,
            self._timeline,
            cycle.settings,
            cycle.now,
        )
        self._weeks = announce.stored_weeks(cycle)
        while need := min((need for need in self._needs() if history or need.urgent), default=None):
            try:
                others = [other.results for other in self._others]
                past = inputs_at(self._results, need.moment, season=need.season, leagues=others)
                self._fit(past, need.moment, reconstructed=True)
            except Exception as error:
                self._fit_today()  # if this fails too, the cause is not in the past
                self._give_up(need, explained(error))
        self._fit_today()
        grade_calls(cycle.db, self.inputs)
        announce.announce_season(cycle, self.inputs)
        announce.announce_rounds(cycle, announced, list(self._rounds.steps()))

    @property
    def latest(self) -> Forecast:
        entry = forecasts.latest_entry(self._cycle.db, self.inputs.competition)
        assert entry
        return forecasts.load_forecast(self._cycle.db, entry.id)

    @property
    def next_preview(self) -> datetime | None:
        return self._rounds.next_preview

    def has_history_left(self) -> bool:
        return bool(self._needs())

    def week_parts(self) -> list[DuePart]:
        zone, now = self._cycle.settings.zone, self._cycle.now
        return list(week_parts(self.inputs.matches, self._weeks, self._first, self._timeline, zone, now))

    def _superseded(self, entries: Sequence[Entry]) -> set[int]:
        """Returns the Forecasts whose reports and posts must be made again, since the format has changed.

        They are those that called anything settled, and the newest, in which something may be settled now.
        """
        db, inputs = self._cycle.db, self.inputs
        rules = self._results.competition.rules.for_season(inputs.season)
        declared = rules.model_dump_json(exclude={"deductions"}, exclude_defaults=True)
        today = inputs.season, fingerprint(f"{declared}{inputs.wholeness.format_assumed}", 8)
        with changing_state(db) as state:
            before = state.formats.get(inputs.competition, today)
            state.formats[inputs.competition] = today
            for entry in entries if before != today and before[0] == inputs.season else ():
                clubs = forecasts.load_moment(db, entry.id).clubs.values()
                has_proofs = any(chance in (0, 1) for club in clubs for chance in club.zones.values())
                if entry.season == inputs.season and (has_proofs or entry.known == entries[-1].known):
                    state.superseded.add(entry.id)
        return state.superseded

    def _oldest_day(self) -> date:
        seasons = sorted({match.season for match in self.inputs.matches})[-2:]
        days = (match.day for match in self.inputs.matches if match.day and match.season in seasons)
        return min(days, default=date.max) - timedelta(days=14)

    def _needs(self) -> list[WantedForecast]:
        self._timeline.needs = []
        list(self._rounds.steps())
        self.week_parts()
        return self._timeline.needs

    def _fit_today(self) -> None:
        if self._unmade:
            self._timeline.entries.remove(self._unmade)
            self._unmade = None
            if not self._unchanged:
                self._fit(self.inputs, self._cycle.now, reconstructed=False)
                return
            db, now = self._cycle.db, self._cycle.now
            again = {"as_of": now, "playable": forecasts.load_playable(db, self._unchanged.id)}
            inputs = forecasts.load_inputs(db, self._unchanged.id).model_copy(
                update={
                    "wholeness": self.inputs.wholeness,
                    "play_offs_overdue": self.inputs.play_offs_overdue,
                }
            )
            self._save(marked(self.latest, inputs).model_copy(update=again), inputs, now)

    def _fit(self, inputs: Inputs, moment: datetime, reconstructed: bool) -> None:
        from pitchcast.forecasting.build import build_forecast, rated  # numpy: only for a fit

        cycle = self._cycle
        # A pool of a past moment. What is stored is the ratings, and not every match behind them.
        if inputs.divisions:
            inputs = cycle.jobs.fit(partial(rated, inputs))
        # Reports read only the next round or two of a past moment, and fixtures are most of a Forecast.
        weeks = _WEEKS_RECONSTRUCTED if reconstructed and inputs.kind == "league" else None
        inputs = inputs.model_copy(update={"baseline": self._baseline(inputs, moment), "weeks_shown": weeks})
        forecast = cycle.jobs.fit(partial(build_forecast, inputs, moment))
        self._save(forecast.model_copy(update={"reconstructed": reconstructed}), inputs, moment)

    def _save(self, forecast: Forecast, inputs: Inputs, moment: datetime) -> None:
        cycle, reconstructed = self._cycle, forecast.reconstructed
        known = self._timeline.known(inputs.season, moment)
        made_at = moment if reconstructed else cycle.clock()
        entry = forecasts.save_forecast(cycle.db, forecast, inputs, known, made_at, live=cycle.live)
        self._timeline.entries.append(entry)
        past = f", reconstructed as of {moment:%Y-%m-%d %H:%M} UTC," * reconstructed
        log.info("%s: forecast %d%s passed the gate and is stored.", inputs.name, entry.id, past)

    def _baseline(self, inputs: Inputs, moment: datetime) -> Baseline | None:
        """Finds the stored chances before the last round. Without them, the fit works them out itself."""
        baseline, entry = self._rounds.baseline(inputs.season, moment) or (None, None)
        clubs = forecasts.load_moment(self._cycle.db, entry.id).clubs if entry else {}
        if not baseline or not clubs.keys() >= set(inputs.season_clubs):
            return baseline
        return baseline.model_copy(update={"zones": {name: club.zones for name, club in clubs.items()}})

    def _give_up(self, need: WantedForecast, error: PitchcastError) -> None:
        """Reports a failed reconstruction. A refused one is retried only with a new config or results."""
        cycle = self._cycle
        self._timeline.refused.add(need.known)
        text = (
            f"{self.inputs.name}: the reports go without the forecast as of {need.moment:%Y-%m-%d}. {error}"
        )
        if not isinstance(error, GateRefused):
            self.errors.append(type(error)(text))
            return
        with changing_state(cycle.db) as state:
            state.refused.setdefault(self._configured, set()).add(need.known)
            tell_operator(
                cycle.db, cycle.settings, f"refused/{self._configured}/{need.known}", text, cycle.now
            )
