"""Explains why each club's chances have moved since the baseline, which is the end of the round before.

The matches since then are played again, with today's strengths, and joined to today's simulation of the rest.
Putting back a club's real results, and then everyone else's, while each season keeps its other luck, shows
what each did, with little noise. What remains of the change is down to the strengths.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import numpy as np
from numpy.typing import NDArray

from pitchcast.domain.bracket import after_level
from pitchcast.domain.inputs import Baseline, Inputs
from pitchcast.domain.match import Match
from pitchcast.domain.outlook import Movement, NoOutlook
from pitchcast.domain.rounds import cluster_rounds
from pitchcast.domain.rules import Deduction
from pitchcast.models.posterior import Floats, Posterior
from pitchcast.simulate.endings import Endings, finish, play_matches, simulate
from pitchcast.simulate.goals import Pick
from pitchcast.simulate.hindsight import as_known
from pitchcast.simulate.plan import Plan, plan_of
from pitchcast.simulate.scenarios import SCENARIOS, scenarios_of
from pitchcast.simulate.table.league import points_deducted
from pitchcast.simulate.table.scores import MatchScores

_SEASONS_OF_BASELINE = 10 * SCENARIOS
_SEASONS_REPLAYED = 4 * SCENARIOS
_FEW_TIES = 8  # with more to play again for every club, one season of each scenario has to do


def before_last_round(inputs: Inputs) -> Baseline | None:
    """Returns a baseline on the eve of the latest round, with its chances still to be worked out."""
    decided = [match for match in inputs.season_matches if match.decided]
    rounds = cluster_rounds(decided)
    if not (rounds and all(match.when for match in rounds[-1])):  # undated results may be months old
        return None
    eve = min(match.day for match in rounds[-1] if match.day) - timedelta(days=1)
    return Baseline(
        since=eve, decided=tuple(sorted({m.key for m in decided} - {m.key for m in rounds[-1]})), zones={}
    )


def inputs_then(inputs: Inputs, baseline: Baseline) -> Inputs | None:
    """Returns the inputs with only the baseline's results, or None if they give no table to compare with."""
    earlier = _rolled_back(inputs, baseline)
    return earlier if _league_plan(inputs) and _league_plan(earlier) else None


def _rolled_back(inputs: Inputs, baseline: Baseline) -> Inputs:
    hidden = {match.key for match in inputs.season_matches if match.decided} - set(baseline.decided)
    matches = tuple(match.as_fixture() if match.key in hidden else match for match in inputs.matches)
    deductions = tuple(each for each in inputs.rules.deductions if each.date <= baseline.since)
    rules = inputs.rules.model_copy(update={"deductions": deductions})
    return as_known(inputs.model_copy(update={"matches": matches, "rules": rules, "baseline": None}))


def _league_plan(inputs: Inputs, order: Sequence[str] = ()) -> Plan | None:
    with suppress(NoOutlook):
        if (plan := plan_of(inputs, order)).league:
            return plan
    return None


def chances_then(
    earlier: Inputs, posterior: Posterior, rng: np.random.Generator
) -> dict[str, dict[str, float]]:
    """Returns each club's chances at a baseline, by zone, from a posterior that is fitted to its inputs."""
    plan = plan_of(earlier, posterior.clubs)
    endings = simulate(plan, posterior, _SEASONS_OF_BASELINE, rng)
    clubs = plan.league.clubs if plan.league else []
    return {
        name: {key: endings.chance(club, aim) for key, aim in plan.aims.items()}
        for club, name in enumerate(clubs)
    }


def movements(
    inputs: Inputs, endings: Endings, posterior: Posterior, rng: np.random.Generator
) -> list[dict[str, Movement]]:
    """Returns the movement of each chance, by zone, for each club of the table. It is empty if unknown."""
    baseline, plan = inputs.baseline, endings.plan
    if not (baseline and baseline.zones and plan.league):
        return []
    then = _league_plan(_rolled_back(inputs, baseline), posterior.clubs)
    if not (then and then.league and then.league.clubs == plan.league.clubs):
        return []
    known = set(baseline.decided)
    recent = {match.key: match for match in inputs.season_matches if match.decided and match.key not in known}
    if (recent.keys() & _listed(plan)) - _listed(then):
        return []  # a result of a stage that had not been drawn then cannot be put back
    for tie in (tie for knockout in plan.knockouts for tie in knockout.ties.values()):
        # Without its shoot-out, only the next round's fixtures tell who won a level tie.
        if len(tie.after) == 1 and (last := recent.get(tie.matches[-1].key)):
            recent[last.key] = last._replace(winner="home" if last.home in tie.after else "away")
    deductions = [each for each in inputs.rules.deductions if each.date > baseline.since]
    own, others = _effects_of_results(then, endings, recent, deductions, posterior, rng)
    moved: list[dict[str, Movement]] = [{} for _ in plan.league.clubs]
    for club, name in enumerate(plan.league.clubs):
        for column, key in enumerate(then.followed):
            before = baseline.zones.get(name, {}).get(key)
            if before is not None and key in plan.aims:
                chance = endings.chance(club, plan.aims[key])
                moved[club][key] = _movement(before, chance, own[club, column], others[club, column])
    return moved


def _movement(before: float, after: float, own: float, others: float) -> Movement:
    """Books what the results leave unexplained to the strengths, unless the results have settled the matter.

    No strengths could change a settled chance, so the results that pushed it there share the remainder.
    """
    if after in (0, 1):
        pushes = [max(cause * (after - 0.5), 0) for cause in (own, others)]
        own += (after - before - own - others) * pushes[0] / (sum(pushes) or 1)
        others = after - before - own
    own, others, strengths = (
        round(float(cause), 9) for cause in (own, others, after - before - own - others)
    )
    return Movement(before=before, own_results=own, other_results=others, strengths=strengths)


def _listed(plan: Plan) -> set[str]:
    matches = [
        match for knockout in plan.knockouts for tie in knockout.ties.values() for match in tie.matches
    ]
    return {match.key for match in matches + plan.stages.table_matches}


def _effects_of_results(
    then: Plan,
    today: Endings,
    recent: dict[str, Match],
    deductions: list[Deduction],
    posterior: Posterior,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Returns what each club's own results did to its chances, and what the others' did.

    Both are shaped (clubs, zones). A deduction counts as a result.
    """
    league = then.league
    assert league
    to_play = sum(len(each.draws) for knockout in then.knockouts for each in knockout.rounds)
    many = to_play > _FEW_TIES or league.split_to_come
    seasons = SCENARIOS if many else min(_SEASONS_REPLAYED, today.seasons)
    scenarios = scenarios_of(posterior, then.roster.clubs, then.roster.division, rng)
    phases = []
    for phase, future in zip(league.phases, today.scores, strict=False):  # a split may have been made since
        fixtures = [match for match in phase.remaining if match.key in recent]
        real = MatchScores.of([recent[match.key] for match in fixtures], league.clubs)
        replayed, _ = play_matches(league, fixtures, scenarios, seasons, rng, {})
        phases.append((future.only(slice(None), seasons), replayed, real))
    if then.roster == today.plan.roster:  # otherwise guests have joined, so the table has no weeks left
        scenarios = today.scenarios
    deducted = points_deducted(deductions, league.clubs)
    seed, clubs = int(rng.integers(2**63)), np.arange(len(league.clubs))
    found: dict[object, Floats] = {}

    def chances(real_for: NDArray[np.bool_]) -> Floats:
        """Returns everyone's chances, with the real results of the flagged clubs put back."""
        names = {league.clubs[club] for club in clubs[real_for]}
        picks = {key: _as_pick(match) for key, match in recent.items() if not names.isdisjoint(match.pairing)}
        taken = deducted * real_for[:, None]
        case = (*picks, taken.tobytes())
        if case not in found:
            parts = [[future, _mixed(real, replayed, real_for)] for future, replayed, real in phases]
            last = replace(league.phases[-1], deducted=league.phases[-1].deducted + taken)
            plan = replace(then, league=replace(league, phases=(*league.phases[:-1], last)))
            endings = finish(plan, parts, scenarios, seasons, seed, picks)
            inside = (row for aim in then.followed.values() for row in endings.inside(slice(len(clubs)), aim))
            found[case] = np.reshape([*map(np.count_nonzero, inside)], (-1, len(clubs))).T / seasons
        return found[case]

    with_own = np.array([chances(clubs == club)[club] for club in clubs])
    return with_own - chances(clubs < 0), chances(clubs >= 0) - with_own


def _mixed(real: MatchScores, replayed: MatchScores, real_for: NDArray[np.bool_]) -> MatchScores:
    """Returns the real scores in the matches of the flagged clubs, and the replayed ones in the rest."""
    kept = (real_for[real.hosts] | real_for[real.visitors])[:, None]
    home, away = np.where(kept, real.home, replayed.home), np.where(kept, real.away, replayed.away)
    if_level = np.where(kept, real.if_level, replayed.if_level if replayed.if_level.size else 0)
    return replace(real, home=home, away=away, if_level=if_level)


def _as_pick(match: Match) -> Pick:
    assert match.score
    score = match.extra_time or match.score
    return Pick(score.outcome, score, {match.home: 0, match.away: 2}.get(after_level(match) or ""))
