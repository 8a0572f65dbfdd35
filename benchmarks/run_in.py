"""Checks the prover against brute force in the last round of every finished table in the data.

For each club near a line that matters, every combination of outcomes in the matches of the clubs within a win
of it is played with random scores, many of them extreme, and ranked by the simulator's table. The ways that
Python and the browser give must cover exactly the combinations in which the claim never failed.
"""

import argparse
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from pitchcast.api.files import results_from_files
from pitchcast.domain.errors import InputError
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.outlook import NoOutlook
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.simulate.hindsight import as_known
from pitchcast.simulate.plan import Plan, plan_of
from pitchcast.simulate.prover.claims import Claim, Prover
from pitchcast.simulate.table.league import League
from tests.support.browser import chromium
from tests.support.enumeration import as_outcomes, places_after
from tests.support.what_if import browser_ways, game_of, with_script

_FILES = ("football-data-co-uk/mmz4281/*/*.csv", "football-data-co-uk/new/*.csv", "openfootball/*/**/*.*")
_MARGINS = [1] * 8 + [90] * 8 + [2, 3, 4, 6, 9, 13, 20, 30]
_MOST_MATCHES, _MOST_WAYS = 7, 20
_IS_SURE = """([game, claim, combinations]) =>
    combinations.map((outcomes) => new Prover(game, outcomes.map(outcomePick)).isSure(...claim))"""


def finished_tables(data: Path) -> Iterator[tuple[str, Inputs, Plan]]:
    seen = set()
    for file in (file for pattern in _FILES for file in sorted(data.glob(pattern))):
        try:
            found = results_from_files([file], None)
        except InputError:
            continue
        for results in found:
            for season in sorted({match.season for match in results.matches}):
                inputs = inputs_at(results, datetime.now(UTC), season=season)
                inputs = inputs.model_copy(update={"matches": tuple(inputs.season_matches)})
                try:
                    plan = plan_of(inputs)
                except NoOutlook:
                    continue
                if plan.league and plan.league.is_over and (name := f"{inputs.name} {season}") not in seen:
                    seen.add(name)
                    yield name, inputs, plan


def last_rounds(inputs: Inputs, end: Plan) -> Iterator[Inputs]:
    """Yields the season with the last round of its table to come, and with the last before a split."""
    assert end.league
    for number, phase in enumerate(end.league.phases, 1):
        unplayed, counts = set(), Counter[str]()
        for match in sorted(phase.decided, key=lambda match: str(match.starts), reverse=True):
            counts.update(match.pairing)
            if all(counts[club] == 1 for club in match.pairing):
                unplayed.add(match.key)
        so_far = {match.key for each in end.league.phases[:number] for match in each.decided}
        matches = (m.as_fixture() if m.key in unplayed else m for m in inputs.matches if m.key in so_far)
        yield as_known(inputs.model_copy(update={"matches": tuple(matches)}))


def never_fails(league: League, claim: Claim, outcomes: np.ndarray, tries: int) -> np.ndarray:
    """For each column of (matches, combinations) outcomes, whether the claim holds in so many scorings."""
    rng, sides = np.random.default_rng(1), 1 - outcomes.repeat(tries, axis=1)
    margins, goals = rng.choice(_MARGINS, sides.shape), rng.choice([0, 100], sides.shape)
    scores = np.stack([goals + margins * (sides > 0), goals + margins * (sides < 0)], axis=1)
    best, worst = (places[claim.club].reshape(-1, tries) for places in places_after(league, scores))
    return np.all(worst < claim.line if claim.above else best >= claim.line, axis=1)


def combinations_for(league: League, club: int) -> np.ndarray:
    """Returns (matches, combinations) outcomes: all that bear on the club, or a sample if they are many."""
    points, rng = dict(zip(league.clubs, league.table.points[:, 0], strict=True)), np.random.default_rng(1)
    gaps = [
        min(abs(points[each] - points[league.clubs[club]]) for each in m.pairing) for m in league.remaining
    ]
    near = np.flatnonzero(np.array(gaps) <= league.rules.points.win)
    outcomes = rng.integers(3, size=(len(gaps), 3 ** min(len(near), _MOST_MATCHES)))
    if len(near) <= _MOST_MATCHES:
        outcomes[near] = np.indices((3,) * len(near)).reshape(len(near), len(outcomes.T))
    return outcomes


def claims_in_doubt(plan: Plan) -> Iterator[Claim]:
    """Yields the claims that the points alone, with a win either way, do not settle."""
    league = plan.league
    assert league
    points, win, split = league.table.points[:, 0], league.rules.points.win, league.split_to_come
    for line in {each.place for each in plan.verdicts if not (split and split.part_across(each.place))}:
        for clubs, first in league.table.sections:
            for club in clubs.tolist():
                gaps = points[clubs] - points[club]
                if (gaps > win).sum() < line - first < (gaps >= -win).sum():
                    yield from (Claim(club, line, above) for above in (True, False))


def checked(inputs: Inputs, page: Page) -> Counter[str]:
    plan = plan_of(inputs, inputs.season_clubs)
    league, claims = plan.league, list(claims_in_doubt(plan))
    assert league
    prover, matches = Prover(league), frozenset(range(len(league.remaining)))
    count = Counter({"last rounds": 1, "claims": len(claims)})
    game = game_of(inputs)[1]
    in_browser = browser_ways(page, game, claims, _MOST_WAYS) if claims else []
    for claim, theirs in zip(claims, in_browser, strict=True):
        ways, outcomes = (
            as_outcomes(prover.ways(claim, matches, _MOST_WAYS)[0]),
            combinations_for(league, claim.club),
        )
        said, alike = np.zeros(len(outcomes.T), bool), ways == theirs
        for way in ways:
            said |= np.all([np.isin(outcomes[match], way[match]) for match in way], axis=0)
        if len(ways) >= _MOST_WAYS:  # too many to list them all, so ask about some combinations one by one
            outcomes, said = outcomes[:, :: 1 + len(said) // 200], said[:: 1 + len(said) // 200]
            keys = [match.key for match in league.remaining]
            sure = [Prover(league, dict(zip(keys, each, strict=True))).is_sure(claim) for each in outcomes.T]
            alike &= sure == page.evaluate(_IS_SURE, [game, claim, outcomes.T.tolist()])
            said |= sure
            count["claims with many ways"] += 1
        true = never_fails(league, claim, outcomes, 8)
        for tries in (100, 2000, 40_000):  # a score that defeats the claim may be rare
            for column in np.array_split(
                doubted := np.flatnonzero(true & ~said), 1 + len(doubted) * tries // 100_000
            ):
                true[column] = never_fails(league, claim, outcomes[:, column], tries) if column.size else True
        faults = {"wrong": (said & ~true).sum(), "missed": (true & ~said).sum(), "unlike": not alike}
        count.update(faults | {"combinations": len(said)})
        if any(faults.values()):
            print(inputs.name, inputs.season, league.clubs[claim.club], claim, faults, flush=True)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("PITCHCAST_TEST_DATA"))
    options = parser.parse_args()
    if options.data is None:
        parser.error("needs the providers' files: give --data, or set PITCHCAST_TEST_DATA")
    count = Counter[str]()
    with chromium() as browser:
        page = with_script(browser)
        for _, inputs, end in finished_tables(options.data):
            for earlier in last_rounds(inputs, end):
                with suppress(NoOutlook):
                    count.update(checked(earlier, page))
    print(", ".join(f"{what} {number:,}" for what, number in count.items()))
    raise SystemExit(bool(count["wrong"] or count["missed"] or count["unlike"]))


if __name__ == "__main__":
    main()
