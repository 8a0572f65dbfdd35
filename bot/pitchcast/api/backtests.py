"""`pitchcast.backtest` and what it returns, with anyone else's forecasts beside pitchcast's."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pitchcast.api.arguments import DateOrTime, day, models_of, signals_of, whole
from pitchcast.api.results import PathOrFrame, Results, as_csv, loaded
from pitchcast.domain.errors import GateRefused, InputError
from pitchcast.domain.inputs import ALL_SIGNALS, DEFAULT_SEED
from pitchcast.domain.match import Match
from pitchcast.domain.models import ModelChoice, spec_of
from pitchcast.domain.record import Record
from pitchcast.domain.source import Feed
from pitchcast.domain.text import look_up
from pitchcast.forecasting.backtest.refits import Trial
from pitchcast.forecasting.backtest.summary import (
    calibration_table,
    columns_of,
    on_the_same_matches,
    outcome_forecasts,
    summary_table,
)
from pitchcast.forecasting.backtest.walk import Walk, walk_forward
from pitchcast.forecasting.pools import bearing_on
from pitchcast.record.identity.clubs import with_countries
from pitchcast.report.terminal.backtest import backtest_text
from pitchcast.sources.read import read_feeds, read_file

if TYPE_CHECKING:
    from pitchcast.report.charts.chart import Chart
Chances = tuple[float, float, float]

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False, eq=False)
class Backtest:
    """Past matches beside what was forecast for them. Printed, it is what `pitchcast backtest` shows."""

    _walks: Sequence[Walk]  # one for each model
    _results: Results

    @cached_property
    def matches(self) -> pd.DataFrame:
        """This has a row for each match and model. Leagues and clubs are spelt as in the files."""
        rows = pd.concat(self._scored, ignore_index=True).drop(columns="key")
        feeds = [with_countries(feed) for file in self._results.files for feed in file]
        return _as_listed(rows, self._results.records, feeds)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """These are the scores by league, season and model. Lower is better."""
        return summary_table(self._scored)

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """This shows how often what was given a chance in each ten-point band happened."""
        return pd.concat(map(calibration_table, self._scored), ignore_index=True)

    @property
    def charts(self) -> "dict[str, Chart]":
        """This holds the first model's "calibration", unless there are too few matches for it."""
        from pitchcast.report.charts.checks import calibration
        from pitchcast.report.text.wording import wording_in

        chances, happened = outcome_forecasts(self._scored[0])
        chart = calibration(zip(chances.tolist(), happened.tolist(), strict=True), wording_in("en"))
        return {"calibration": chart} if chart else {}

    @property
    def refusals(self) -> list[str]:
        """These say why the gate refused fits. No model is scored on their matches."""
        return [refusal for walk in self._walks for refusal in walk.refusals]

    def raise_refusals(self) -> None:
        if self.refusals:
            raise GateRefused("\n".join(["The matches of these refits have no forecast:", *self.refusals]))

    @cached_property
    def _scored(self) -> list[pd.DataFrame]:
        return on_the_same_matches([walk.matches for walk in self._walks])

    def __repr__(self) -> str:
        return backtest_text(self.summary, self.calibration, self._walks)


def backtest(
    results: Results | PathOrFrame | Iterable[PathOrFrame],
    start: DateOrTime,
    end: DateOrTime,
    *,
    model: str | PathLike[str] | Iterable[str | PathLike[str]] | None = None,
    seasons: int | None = None,
    signals: str | Iterable[str] = ALL_SIGNALS,
    against: PathOrFrame | None = None,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: bool = True,
    skip_refused: bool = False,
    progress: bool = True,
) -> Backtest:
    """Refits every Tuesday and Friday on the earlier matches, and scores the forecasts up to the next.

    Args:
        results: What `load` returns, or what it takes, with a few seasons before `start` to learn from.
        start: The first day to score.
        end: The last day to score.
        model: By default as in `forecast`. Several, such as "form,mine.stan", are compared with the first.
        seasons: How many seasons a Stan file is given. By default the current one.
        signals: What the form model may learn from: any of goals, shots, xg and odds.
        against: Someone else's forecasts, to score on the same matches. It is a file or a DataFrame with
            the columns date, home, away, p_home, p_draw and p_away.
        seed: The same data and seed give the same numbers, wherever the refits run.
        jobs: Refits at a time. By default one for each core.
        scheduler: The address of a Dask cluster to run the refits on.
        resume: Reuse the refits of an earlier run with the same data and options.
        skip_refused: Leave out the matches of fits that the gate refuses, and list those in `refusals`.
        progress: Say on standard error how far a long run has come.

    Raises:
        InputError: An argument is wrong, or no match was played in the period.
        GateRefused: A fit did not pass the checks. The others are kept for `resume`.
    """
    first, last = day(start), day(end)
    if first > last:
        raise InputError(f"The first day to score, {first}, is after the last, {last}.")
    names = str(model).split(",") if isinstance(model, str | PathLike) else list(model or ())
    models: Sequence[ModelChoice | None] = models_of(names, seasons) or [None]
    kind, *other_kinds = {spec_of(each).kind if each else None for each in models}
    if other_kinds:
        raise InputError(
            "A league's model and a cup's score different matches. Compare form,classic or cup,joint."
        )
    used = signals_of(signals)
    seed, jobs = whole(seed, "seed", 0), None if jobs is None else whole(jobs, "jobs", 1)
    results = loaded(results, kind)

    theirs = None if against is None else _read_forecasts(against, results.subjects(kind), first, last)

    def walk(name: ModelChoice | None) -> Walk:
        trials = [
            Trial(record, name, used, seed, tuple(bearing_on(record, results.records)))
            for record in results.subjects(kind)
        ]
        done = walk_forward(
            trials, first, last, jobs=jobs, scheduler=scheduler, resume=resume, progress=progress
        )
        return done._replace(matches=_beside(done.matches, theirs)) if theirs else done

    done = Backtest([walk(name) for name in models], results)
    if not skip_refused or done._scored[0].empty:
        done.raise_refusals()
    return done


def _as_listed(rows: pd.DataFrame, competitions: Iterable[Record], feeds: Iterable[Feed]) -> pd.DataFrame:
    """Spells leagues and clubs as in the files, so that the rows can be joined to them."""
    spellings = {results.competition.name: results.source_names for results in competitions}
    codes: dict[tuple[object, str, str], set[str]] = defaultdict(set)
    for feed in feeds:
        for match in feed.matches:
            codes[match.day, match.home, match.away].add(feed.code)

    def listed(league: str, day: pd.Timestamp, home: str, away: str) -> tuple[str, str, str]:
        hosts, visitors = (spellings[league].get(club, (club,)) for club in (home, away))
        candidates = [(day.date(), host, visitor) for host in hosts for visitor in visitors]
        found = next((candidate for candidate in candidates if candidate in codes), candidates[0])
        # The same clubs may meet in two leagues on one day, as first teams and reserves do.
        code, *others = codes.get(found) or [league]
        return league if others else code or league, found[1], found[2]

    league, home, away = zip(*map(listed, rows.league, rows.date, rows.home, rows.away), strict=True)
    return rows.assign(league=league, home=home, away=away)


def _read_forecasts(
    given: PathOrFrame, records: Sequence[Record], first: date, last: date
) -> dict[tuple[str, str], Chances]:
    """Returns the chances given for the records' matches of a period, by competition's name and match key.

    The table is read as a file of fixtures is. A club may have any spelling that the records know, and a
    date may be a day out, as between time zones.
    """
    origin = "The forecasts to compare with" if isinstance(given, pd.DataFrame) else str(given)
    feeds = read_feeds(as_csv(given), origin) if isinstance(given, pd.DataFrame) else read_file(str(given))
    theirs = [m for feed in feeds for m in feed.matches if m.day and first <= m.day <= last]
    found: dict[tuple[str, str], Chances] = {}
    unmatched, repeated = dict(enumerate(theirs)), list[Match]()
    for record in records:
        played = {(m.day.toordinal(), *m.pairing): m.key for m in record.matches if m.played and m.day}
        club = cache(lambda name, known=record.spellings: look_up(name, known) or "")
        for at, match in list(unmatched.items()):
            day, home, away = (match.day or first).toordinal(), club(match.home), club(match.away)
            key = next(filter(None, (played.get((day + by, home, away)) for by in (0, -1, 1))), None)
            if key and (chances := _chances(unmatched.pop(at), origin)):
                repeated += [match] * ((record.competition.name, key) in found)
                found[record.competition.name, key] = chances
    examples = "; ".join(map(_named, list(unmatched.values())[:3]))
    if not found:
        raise InputError(
            f"{origin}: no row forecasts a match that was played from {first} to {last}. It needs the "
            f"columns date, home, away, p_home, p_draw and p_away. {examples and f'It begins: {examples}.'}"
        )
    if unmatched:
        log.warning("%s: rows that match no result are left out (%d): %s.", origin, len(unmatched), examples)
    if repeated:
        message = "%s: of several rows for one match, the last counts (%d): %s."
        log.warning(message, origin, len(repeated), _named(repeated[0]))
    return found


def _beside(rows: pd.DataFrame, forecasts: dict[tuple[str, str], Chances]) -> pd.DataFrame:
    """Adds the other forecaster's chances to a backtest's rows. They are NaN where it gave none."""
    chances = [forecasts.get(match, (np.nan,) * 3) for match in zip(rows.league, rows.key, strict=True)]
    return rows.join(pd.DataFrame(chances, rows.index, columns_of("against"), float))


def _chances(match: Match, origin: str) -> Chances | None:
    """Reads a row's three chances, which may be fractions or percentages. None if all three are blank."""
    cells = {heading.strip().lower(): value for heading, value in match.extra}
    written = [cells.get(name) for name in columns_of("p")]
    if written == [None] * 3:
        return None
    chances = pd.to_numeric([str(cell).rstrip("% ").replace(",", ".") for cell in written], errors="coerce")
    total = chances.sum()
    if not (chances.min() >= 0 and min(abs(total - 1), abs(total / 100 - 1)) <= 0.021):
        raise InputError(
            f"{origin}: p_home, p_draw and p_away must be chances that sum to 1, or to 100, "
            f"but {_named(match)} has {', '.join(map(str, written))}."
        )
    home, draw, away = (chances / total).tolist()
    return home, draw, away


def _named(match: Match) -> str:
    return f"{match.home} v {match.away} on {match.day}"
