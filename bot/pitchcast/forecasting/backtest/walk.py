"""Runs every refit of a backtest, on this machine's cores or on a Dask cluster."""

import logging
import math
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import contextmanager
from datetime import date, timedelta
from functools import partial
from importlib import import_module
from time import monotonic
from typing import Any, NamedTuple

import pandas as pd

from pitchcast.domain.errors import InputError, PitchcastError
from pitchcast.domain.match import closing_chances, market_chances
from pitchcast.forecasting.backtest.journal import code_hash, open_journal, trial_key
from pitchcast.forecasting.backtest.refits import RefitResult, ScheduledRefit, Trial
from pitchcast.forecasting.backtest.summary import GOAL_COLUMNS, columns_of
from pitchcast.models.programs import executable
from pitchcast.processes import local_workers, usable_cores

# A task carries its league's whole history, so it is worth sending only for several refits.
_MOST_REFITS_IN_A_TASK = 16
_FEWEST_TASKS_FOR_A_CORE = 8
_SECONDS_BETWEEN_REPORTS = 10
_CONNECT_SECONDS = 10
_COLUMNS = (
    *("league", "date", "home", "away", "home_goals", "away_goals", *columns_of("p"), "season", "refit"),
    *(*columns_of("base"), *columns_of("market"), *GOAL_COLUMNS, "market_over_2_5", "model", "key"),
)

log = logging.getLogger(__name__)


class Walk(NamedTuple):
    matches: pd.DataFrame  # those that have a forecast; a match has the same index under every model
    fits: int
    passed_at_once: int
    refusals: list[str]


class _Work(NamedTuple):
    trial: Trial
    key: str
    refits: list[ScheduledRefit]
    answers: dict[str, RefitResult]  # by refit id; fills as the work goes

    @property
    def left(self) -> list[ScheduledRefit]:
        return [refit for refit in self.refits if refit.id not in self.answers]


def walk_forward(
    trials: Sequence[Trial],
    first: date,
    last: date,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: bool = True,
    progress: bool = True,
) -> Walk:
    """Forecasts every match played from `first` to `last`. The numbers do not depend on where it runs."""
    with open_journal() as journal:
        works = [
            _Work(trial, key, trial.refits(first, last), journal.answers(key) if resume else {})
            for trial, key in zip(trials, map(trial_key, trials), strict=True)
        ]
        total, left = sum(len(work.refits) for work in works), sum(len(work.left) for work in works)
        if not total:
            raise InputError(_nothing_to_score(trials, first, last))
        if left < total:
            log.info("Resuming: %d of %d refits are already done.", total - left, total)
        log.info("Refits to run: %d.", left)
        done, started = 0, (reported := monotonic())
        for work, answers in _run(works, jobs or usable_cores(), scheduler) if left else ():
            journal.add(work.key, answers)
            work.answers.update(answers)
            done += len(answers)
            if progress and done < left and monotonic() - reported >= _SECONDS_BETWEEN_REPORTS:
                reported = monotonic()
                wait = timedelta(seconds=round((reported - started) * (left - done) / done))
                print(f"{total - left + done} of {total} refits done; about {wait} to go.", file=sys.stderr)

    found = [work.answers[refit.id] for work in works for refit in work.refits]
    rows = pd.DataFrame([row for work in works for row in _rows(work)], columns=_COLUMNS)
    return Walk(
        matches=rows.dropna(subset="model").astype(dict.fromkeys(("date", "refit"), "datetime64[us]")),
        fits=total,
        passed_at_once=sum(answer.attempts == 1 for answer in found),
        refusals=[answer.refusal for answer in found if answer.refusal],
    )


def _run(
    works: Sequence[_Work], jobs: int, scheduler: str | None
) -> Iterator[tuple[_Work, dict[str, RefitResult]]]:
    left = [(work, refits) for work in works if (refits := work.left)]
    if not scheduler:
        # Here, where the user is told that it is happening.
        for work, refits in left:
            inputs = work.trial.inputs(refits[0])
            executable(inputs.stan_file or inputs.model)
    count = sum(len(refits) for _, refits in left)
    size = min(_MOST_REFITS_IN_A_TASK, math.ceil(count / jobs / _FEWEST_TASKS_FOR_A_CORE))
    tasks = [(work, refits[at : at + size]) for work, refits in left for at in range(0, len(refits), size)]
    with dask_workers(scheduler) if scheduler else local_workers(min(jobs, len(tasks))) as workers:
        running = {workers.submit(partial(work.trial.answers, part)): (work, part) for work, part in tasks}
        for future in as_completed(running):
            work, part = running[future]
            yield work, {refit.id: answer for refit, answer in zip(part, future.result(), strict=True)}


@contextmanager
def dask_workers(scheduler: str) -> Iterator[Executor]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install distributed") from None
    try:
        distributed.comm.get_address_host_port(scheduler)  # a client that fails on this is slow to close
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{scheduler} is not a Dask address such as tcp://host:8786: {error}") from None
    except OSError as error:
        raise PitchcastError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        if strangers := [worker for worker, code in client.run(code_hash).items() if code != code_hash()]:
            raise PitchcastError(
                f"These Dask workers run another version of pitchcast: {', '.join(strangers)}"
            )
        yield client.get_executor(pure=False)


def _rows(work: _Work) -> Iterator[dict[str, Any]]:
    league = work.trial.results.competition.name
    for refit in work.refits:
        forecasts = work.answers[refit.id].forecasts or [{}] * len(refit.matches)
        for match, forecast in zip(refit.matches, forecasts, strict=True):
            row: dict[str, Any] = {"league": league, "season": match.season, "date": match.day}
            row |= {"key": match.key, "home": match.home, "away": match.away, "refit": refit.day}
            row |= zip(("home_goals", "away_goals"), match.score or (), strict=True)
            yield row | forecast | market_chances(match.odds if closing_chances(match.odds) else None)


def _nothing_to_score(trials: Sequence[Trial], first: date, last: date) -> str:
    days = [match.day for trial in trials for match in trial.results.matches if match.played and match.day]
    if not days:
        return "A backtest needs results with dates, and these files have none."
    return f"No match was played from {first} to {last}. The results run from {min(days)} to {max(days)}."
