"""`pitchcast.forecast`, and what it returns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pitchcast.api import frames
from pitchcast.api.arguments import DateOrTime, instant, models_of, signals_of, whole
from pitchcast.api.assumptions import assumptions
from pitchcast.api.frames import Result, WhatIf, read_pick
from pitchcast.api.process import borrowed_process
from pitchcast.api.results import PathOrFrame, Results, loaded
from pitchcast.domain import forecast as domain
from pitchcast.domain.errors import InputError
from pitchcast.domain.inputs import ALL_SIGNALS, DEFAULT_SEED, Inputs
from pitchcast.domain.match import Odds, fair_chances
from pitchcast.domain.models import Kind, spec_of
from pitchcast.domain.record import Record
from pitchcast.domain.rules import RuleBook
from pitchcast.forecasting.build import forecast_and_fit
from pitchcast.forecasting.fixtures import forecast_fixtures, matches_of
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.forecasting.soundness import without_false_proofs
from pitchcast.models.chances import MOST_GOALS, match_chances
from pitchcast.models.fit import Fit, fit
from pitchcast.models.posterior import Posterior
from pitchcast.record.structure.stages import with_structure
from pitchcast.simulate.outlook.whole import Ahead, what_if

if TYPE_CHECKING:
    import xarray

    from pitchcast.report.charts.chart import Chart


@dataclass(frozen=True, repr=False, eq=False)
class Forecast:
    """A forecast that has passed the gate. Printed, it is what `pitchcast predict` shows.

    Its DataFrames have the JSON's field names. A nested field is joined to its parent's, as in `zones_title`.
    """

    document: domain.Forecast  # every field of the JSON, as attributes
    _inputs: Inputs
    _fit: Fit
    _record: Record

    @cached_property
    def fixtures(self) -> pd.DataFrame:
        """These are the matches still to play, with the market's chances where the files have odds."""
        return frames.fixtures(self.document, self._odds)

    @cached_property
    def table(self) -> pd.DataFrame:
        """This is the table, group by group, with the season's chances. A cup that has none gives `cup`."""
        return frames.table(self.document)

    @cached_property
    def cup(self) -> pd.DataFrame:
        """This has each club's chance of every round of the knockout for the title."""
        return frames.cup(self.document)

    @cached_property
    def teams(self) -> pd.DataFrame:
        """The strongest club comes first. `strength`, `attack` and `defence` are its effects' means."""
        return frames.teams(self.document)

    @cached_property
    def history(self) -> pd.DataFrame:
        """This has each club's attack and defence after every half-week, from the results up to then."""
        if not self._fit.posterior.history:
            raise InputError(f"This fit of {self.document.model} has no ratings over time. `form` has them.")
        return frames.history(self._fit.posterior)

    def match(self, home: str, away: str, *, neutral: bool | None = None) -> domain.Fixture:
        """Forecasts any two clubs, in any spelling, with today's strengths. See `.p_home` and the like.

        Without `neutral`, the ground is that of their next fixture, or else the host's own.
        """
        _, found = self._meeting(home, away, neutral)
        if (listed := self.document.listed_fixtures.get(found.key)) and listed.neutral == found.neutral:
            return found.model_copy(
                update={"stakes": listed.stakes, "p_home_advances": listed.p_home_advances}
            )
        return found

    def scores(
        self, home: str, away: str, *, max_goals: int = 6, neutral: bool | None = None
    ) -> pd.DataFrame:
        """Gives each score's chance: `.loc[2, 1]` is 2-1. The last row and column mean that many or more."""
        posterior, match = self._meeting(home, away, neutral)
        most = whole(max_goals, "max_goals", 1, MOST_GOALS)
        [grid] = match_chances(posterior, *matches_of([match])).capped(most)
        return pd.DataFrame(grid).rename_axis(index=match.home, columns=match.away)

    def over(self, home: str, away: str, line: float, *, neutral: bool | None = None) -> "pd.Series[float]":
        """Gives the chances that a bet on more than `line` goals will `win`, `push` or `lose`."""
        grid = self.scores(home, away, max_goals=MOST_GOALS, neutral=neutral).to_numpy()
        under = frames.bet(-np.indices(grid.shape).sum(axis=0), grid, line)
        return under[::-1].set_axis(under.index)

    def handicap(
        self, home: str, away: str, line: float, *, neutral: bool | None = None
    ) -> "pd.Series[float]":
        """Gives the chances that a bet on the host, with `line` more goals, will `win`, `push` or `lose`."""
        grid = self.scores(home, away, max_goals=MOST_GOALS, neutral=neutral).to_numpy()
        return frames.bet(np.subtract(*np.indices(grid.shape)), grid, line)

    def what_if(self, picks: Mapping[tuple[str, str] | str, Result | tuple[Result, str]]) -> WhatIf:
        """Plays the rest with these results, which also count as evidence about the clubs' strengths.

        A key is a host and a visitor, for their next such match, or a fixture's `key`. A value is "home",
        "draw", "away", or the score after 90 minutes. In a knockout, `("draw", "away")` also says who goes
        through if the tie ends level.
        """
        document, read = self.document, {}
        if document.no_outlook_reason:
            raise InputError(document.no_outlook_reason)
        if self._inputs.pairings:
            raise InputError("A forecast of `pairings` has no fixtures to pick. Make one without them.")
        if not hasattr(picks, "items"):
            raise InputError('Give the picks as a dict, such as {("Arsenal", "Chelsea"): "home"}.')
        for written, result in picks.items():
            fixture = self._fixture(written)
            if fixture.key in read:
                raise InputError(f"{fixture.home} v {fixture.away} is picked twice.")
            read[fixture.key] = read_pick(result, fixture)
        with borrowed_process():
            found = what_if(self._inputs, self._fit.posterior, read, [row.team for row in document.season])
        document = document.model_copy(update={"season": found.season, "cup": found.cup})
        return WhatIf(without_false_proofs(document))

    @cached_property
    def draws(self) -> "xarray.Dataset":
        """This is the posterior, by chain, draw and club."""
        from pitchcast.api import draws

        return draws.posterior(self._fit, self._inputs)

    def to_arviz(self) -> Any:
        """Returns the posterior, the sampler's statistics, and the goals seen and predicted, for ArviZ."""
        import xarray

        from pitchcast.api import draws

        try:
            import arviz
        except ImportError:
            raise InputError("This needs ArviZ: pip install arviz") from None
        groups: dict[str, Any] = draws.groups(self._fit, self.document.fixtures, self._inputs)
        # ArviZ 1 has replaced InferenceData with xarray's DataTree, which takes the same groups.
        return arviz.InferenceData(**groups) if arviz.__version__ < "1" else xarray.DataTree.from_dict(groups)

    @property
    def charts(self) -> "dict[str, Chart]":
        """Charts go by name. Each shows in a notebook, and has `save(path)` for SVG and PNG."""
        from pitchcast.report.documents.current import forecast_charts

        return forecast_charts(self.document)

    @property
    def notes(self) -> list[str]:
        """These say what had to be assumed, and how to say otherwise."""
        return list(assumptions(self._inputs, self.document))

    def to_json(self) -> str:
        """Returns the document that `pitchcast predict --format json` prints. It holds no odds."""
        return self.document.model_dump_json()

    def _meeting(self, home: str, away: str, neutral: bool | None) -> tuple[Posterior, domain.Fixture]:
        """Returns a posterior that holds both clubs, and its forecast of their match."""
        pairing, posterior = _pairing((home, away), self._record), self._fit.posterior
        asked = self._inputs.model_copy(update={"pairings": (pairing,)})
        with borrowed_process():
            if not set(pairing) <= set(posterior.clubs):  # a club of an earlier season needs a new fit
                posterior = fit(asked).posterior
            rng = np.random.default_rng(asked.seed)
            return posterior, forecast_fixtures(asked, posterior, rng, Ahead(), neutral)[0]

    def _fixture(self, written: object) -> domain.Fixture:
        fixtures = {each.key: each for each in self.document.fixtures}
        match written:
            case (str(home), str(away)):
                pairing = _pairing((home, away), self._record)
                if found := next((f for f in fixtures.values() if (f.home, f.away) == pairing), None):
                    return found
                raise InputError(f"{' v '.join(pairing)} is not among the fixtures. The host comes first.")
            case str(key) if key in fixtures:
                return fixtures[key]
        raise InputError(f"{written!r} is no match. Give (host, visitor), or a `key` of `fixtures`.")

    @property
    def _odds(self) -> dict[str, Odds]:
        return {match.key: match.odds for match in self._record.matches if match.odds}

    def __str__(self) -> str:
        from pitchcast.report.terminal.forecast import as_table

        market = {key: fair_chances(odds) for key, odds in self._odds.items()}
        return as_table(self.document, self._record.competition.timezone, market)

    def __repr__(self) -> str:
        return "\n\n".join([str(self), *self.notes])


def forecast(
    results: Results | PathOrFrame | Iterable[PathOrFrame],
    now: DateOrTime | None = None,
    *,
    model: str | PathLike[str] | None = None,
    seasons: int | None = None,
    signals: str | Iterable[str] = ALL_SIGNALS,
    seed: int = DEFAULT_SEED,
    meetings: int | None = None,
    pairings: Iterable[tuple[str, str]] = (),
) -> Forecast:
    """Fits a model, and forecasts the matches and the season or the cup.

    Args:
        results: What `load` returns, or what it takes. With a cup among leagues, the cup is forecast.
        now: Results after this date or time are hidden. It is UTC unless it has an offset. Without it,
            every result counts and the latest season is forecast.
        model: By default "form" for a league, "joint" for a cup, and "cup" for one season of a cup alone.
            A league's may also be the path of a Stan file of your own.
        seasons: How many seasons that file is given. By default the current one.
        signals: What "form" and "joint" may learn from: any of goals, shots, xg and odds.
        seed: The same data and seed give the same numbers.
        meetings: How often each pair of a league's clubs meets in a season.
        pairings: Hosts and visitors to forecast in place of the fixtures.

    Raises:
        InputError: An argument is wrong, or the results cannot be forecast.
        GateRefused: No fit passed the checks.
    """
    chosen = next(iter(models_of([model] if model else [], seasons)), None)
    kind = spec_of(chosen).kind if chosen else None
    results = loaded(results, kind)
    record = _subject(results, kind)
    if meetings is not None:
        record = _with_meetings(record, whole(meetings, "meetings", 1, 6))
    as_of = datetime.now(UTC).replace(microsecond=0) if now is None else instant(now)
    inputs = inputs_at(
        record,
        results.known_by(as_of) if now is None else as_of,
        model=chosen,
        signals=signals_of(signals),
        season=_latest_season(record) if now is None else None,
        leagues=results.records,
    )
    asked = {"seed": whole(seed, "seed", 0), "pairings": tuple(_pairing(pair, record) for pair in pairings)}
    if now is None:  # the files may be years old, so a Stan file's `days_ago` counts from their next match
        inputs = inputs.model_copy(update={"today": None})
    return _computed(inputs.model_copy(update=asked), as_of, record)


def _computed(inputs: Inputs, as_of: datetime, record: Record) -> Forecast:
    with borrowed_process():
        document, fitted = forecast_and_fit(inputs, as_of)
    return Forecast(document, inputs, replace(fitted, prior=None), record)  # a closure cannot be pickled


def _with_meetings(record: Record, meetings: int) -> Record:
    """The number of meetings decides which matches the table has room for, so they are placed again."""
    rules = RuleBook.model_validate(record.competition.rules.overridden({"meetings": meetings}))
    competition = record.competition.model_copy(update={"rules": rules})
    return replace(record, competition=competition, matches=with_structure(competition, record.matches))


def _subject(results: Results, kind: Kind | None) -> Record:
    """Picks the preset's competition, or else the cup, unless there is none or the model is a league's."""
    candidates = results.subjects(kind or (None if results.preset else "cup"))
    # The list of all internationals is there to rate a tournament's teams.
    candidates = [each for each in candidates if each.competition.key != "international"] or candidates
    if len(candidates) > 1:
        names = ", ".join(each.competition.name for each in candidates)
        known = [each.competition.division for each in candidates if each.competition.division]
        how = f"--preset {known[0]} or the like, and the others inform it" if known else "--competition NAME"
        raise InputError(
            f"The files hold several competitions ({names}), and predict forecasts one at a time. "
            f"Pick one with {how}."
        )
    return candidates[0]


def _latest_season(record: Record) -> str | None:
    return max((match.season for match in record.matches if not match.playoff), default=None)


def _pairing(written: Iterable[str], record: Record) -> tuple[str, str]:
    names = [written] if isinstance(written, str) else list(written)
    if len(names) != 2:
        raise InputError(f'{written!r} is not a host and a visitor. Write pairings=[("Arsenal", "Chelsea")].')
    host, visitor = (record.find_club(str(name)) for name in names)
    if host == visitor:
        raise InputError(f"A match needs two different clubs, and both of these are {host}.")
    return host, visitor
