"""A pool's part of a cycle: its ratings are fitted, gated and stored, and then its cups follow."""

import logging
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

from pitchcast.config.load import Config
from pitchcast.cycle.alerts import report_troubles
from pitchcast.cycle.competition import CompetitionRun
from pitchcast.cycle.context import Context
from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import PitchcastError, Trouble, explained
from pitchcast.domain.match import visible_at
from pitchcast.domain.models import spec_of
from pitchcast.domain.ratings import pool_name
from pitchcast.domain.seasons import current_season
from pitchcast.domain.source import Source
from pitchcast.domain.text import fingerprint
from pitchcast.forecasting.inputs import model_of
from pitchcast.forecasting.pools import members_at, pools
from pitchcast.sources.registry import PROVIDERS
from pitchcast.store import problems
from pitchcast.store import ratings as store

# One league's results move the others' ratings little, and a refit calls for a new Forecast of every cup.
_LEAGUES_WAIT = timedelta(days=3)
_NEVER = datetime.max.replace(tzinfo=UTC)
_SCOPE = ":ratings/"

log = logging.getLogger(__name__)


def for_ratings_only(config: Config, live: bool) -> list[Competition]:
    """Lists the competitions that are fetched only so that the cups' clubs can be rated.

    They come from providers that the config already uses or, when live, whose terms allow publishing.
    """
    fetched = sorted(
        (each for each in config.own_sources if not each.path), key=lambda each: bool(each.base_url)
    )
    bases = {source.type: source.base_url for source in fetched}

    def allowed(source: Source) -> bool:
        return not source.url and (source.type in bases or (live and PROVIDERS[source.type].open_terms))

    found = []
    for competition in config.for_ratings:
        sources = tuple(
            source.model_copy(update={"base_url": source.base_url or bases.get(source.type)})
            for source in competition.sources
            if source in config.own_sources or allowed(source)
        )
        found += [competition.model_copy(update={"sources": sources})] if sources else []
    return found


def fitting_steps(
    cycle: Context, runs: Sequence[CompetitionRun], errors: list[PitchcastError]
) -> Iterator[Callable[[], None]]:
    """Yields a step for each pool with its cups, and for each league. Refused ratings go into `errors`."""
    by_key = {run.competition.key: run for run in runs}
    found = [[by_key[each.competition.key] for each in pool] for pool in pools([run.outline for run in runs])]
    yield from (partial(_with_its_cups, cycle, pool, errors) for pool in found)
    for run in runs:
        if run.published and run.competition.kind == "league":
            yield partial(run.update, runs)
    scopes = {_SCOPE + pool[0].competition.key for pool in found}
    for problem in problems.load_problems(cycle.db):
        if problem.scope.startswith(_SCOPE) and problem.scope not in scopes:
            report_troubles(cycle, problem.scope, {})


def _with_its_cups(cycle: Context, pool: Sequence[CompetitionRun], errors: list[PitchcastError]) -> None:
    """Refits a pool and then its cups. If its ratings are refused, the cups use the last that passed."""
    scope, keys = _SCOPE + pool[0].competition.key, [run.competition.key for run in pool]
    try:
        _refit(cycle, [run for run in pool if run.outline.clubs], scope)
    except Exception as caught:
        errors.append(explained(caught).concerning(pool_name([run.competition.name for run in pool])))
        report_troubles(cycle, scope, {"failed": Trouble(str(errors[-1]))})
    stored = store.load_pools(cycle.db, keys)
    for run in pool:
        if run.published and run.competition.kind == "cup":
            run.update(pool, next((each for each in stored if run.competition.key in each.members), None))


def _refit(cycle: Context, pool: Sequence[CompetitionRun], scope: str) -> None:
    """Refits the ratings if a cup or half of the leagues have news, or one league's has waited too long."""
    keys, now = [run.competition.key for run in pool], cycle.now
    stored = next(
        (each for each in store.load_pools(cycle.db, keys) if each.members.keys() == set(keys)), None
    )
    before = stored.members if stored and stored.made_at <= now else {}
    if len(pool) < 2 and not before and not any(map(_is_rated_alone, pool)):
        store.forget_pools(cycle.db, keys)
        report_troubles(cycle, scope, {})
        return
    seen = {run.competition.key: _seen(run, before.get(run.competition.key)) for run in pool}
    same = {key for key in before if before[key].known == seen[key].known}
    news = [run.competition for run in pool if run.competition.key not in same]
    leagues = sum(run.competition.kind == "league" for run in pool)
    can_wait = all(each.kind == "league" for each in news) and 2 * len(news) < leagues
    if stored and before and (not news or (can_wait and now - stored.made_at < _LEAGUES_WAIT)):
        return
    from pitchcast.models.pool.rate import rate_pool  # numpy: only for a fit

    if members := members_at([run.results for run in pool], now):
        ratings = cycle.jobs.fit(partial(rate_pool, members))
        store.save_ratings(cycle.db, seen, ratings, now)
        left_out = {f"left-out#{len(ratings.left_out)}": Trouble("\n".join(ratings.left_out))}
        report_troubles(cycle, scope, left_out if ratings.left_out else {})
        log.info("%s passed the gate and are stored.", pool_name([member.name for member in members]))


def _is_rated_alone(run: CompetitionRun) -> bool:
    if run.competition.kind == "league" or run.settled or not run.published:
        return False
    return spec_of(model_of(run.results, (), current_season(run.results.matches, run.cycle.now))).pooled


def _seen(run: CompetitionRun, before: store.Seen | None) -> store.Seen:
    """Fingerprints a member's results. While its record is unchanged, no match is loaded."""
    now = run.cycle.now
    # A cup's season can also end by the calendar alone, which unsettles the cup.
    resting = run.settled or run.competition.kind == "league" or not run.published
    if before and before.stamp == run.stamp and now < before.until and resting:
        return before
    results = run.results
    matches = visible_at(results.matches, now)
    known = fingerprint(f"{run.stamp}{current_season(matches, now)}{sum(m.decided for m in matches)}", 8)
    hidden = (ends for match in results.matches if match.decided and (ends := match.ends) and ends > now)
    return store.Seen(run.stamp, known, min(hidden, default=_NEVER), results.providers)
