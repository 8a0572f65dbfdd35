"""Plants faults in real seasons, and counts how many the checks of sense catch."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, time

import numpy as np

from benchmarks.real_leagues import BIG_FIVE, NORDIC, league
from pitchcast.domain.errors import GateRefused
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.models import sense
from pitchcast.models.fit import fit, prepare
from pitchcast.models.posterior import Posterior


def prices_swapped(season: Sequence[Match]) -> list[Match]:
    return [m._replace(odds=m.odds and m.odds._replace(home=m.odds.away, away=m.odds.home)) for m in season]


def scores_shifted(season: Sequence[Match]) -> list[Match]:
    scores = [match.score for match in season if match.played]
    shifted = iter(scores[-1:] + scores[:-1])
    return [match._replace(score=next(shifted)) if match.played else match for match in season]


def exchanged(one: str, other: str) -> Callable[[Sequence[Match]], list[Match]]:
    names = {one: other, other: one}
    return lambda season: [
        m._replace(home=names.get(m.home, m.home), away=names.get(m.away, m.away)) for m in season
    ]


def planted(inputs: Inputs, fault: Callable[[Sequence[Match]], list[Match]]) -> Inputs:
    earlier = [match for match in inputs.matches if match.season != inputs.season]
    return inputs.model_copy(update={"matches": (*earlier, *fault(inputs.season_matches))})


def fate(inputs: Inputs) -> str:
    try:
        checks = fit(inputs, cores=1).sense
    except GateRefused:
        return "refused"
    return "passed" if all(check.passed for check in checks) else "prices left out"


def fate_of_ratings(inputs: Inputs, posterior: Posterior) -> str:
    checks = (*prepare(inputs).checks(posterior), sense.against_table(posterior, inputs.season_matches))
    return "refused" if any(check.refuses for check in checks) else "passed"


def fates(inputs: Inputs) -> dict[str, str]:
    posterior = fit(inputs, cores=1).posterior
    best, *between, worst = np.array(posterior.clubs)[
        np.argsort(-(posterior.attack + posterior.defence).mean(0))
    ]
    swapped = tuple({best: worst, worst: best}.get(club, club) for club in posterior.clubs)
    return {
        "no fault": fate(inputs),
        "ratings negated": fate_of_ratings(
            inputs, replace(posterior, attack=-posterior.attack, defence=-posterior.defence)
        ),
        "best and worst exchanged, in the ratings": fate_of_ratings(
            inputs, replace(posterior, clubs=swapped)
        ),
        "best and worst exchanged, in the file": fate(planted(inputs, exchanged(best, worst))),
        "third and third last exchanged, in the file": fate(
            planted(inputs, exchanged(between[1], between[-2]))
        ),
        "prices swapped": fate(planted(inputs, prices_swapped)),
        "scores shifted a row": fate(planted(inputs, scores_shifted)),
    }


def main() -> None:
    import pandas as pd

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--year", default="2024", help="in which the season begins")
    year, found = parser.parse_args().year, []
    for code in (*BIG_FIVE, NORDIC[0]):
        days = [match.day for match in league(code).matches if match.season[:4] == year and match.day]
        for quarter in (1, 2, 3):
            inputs = inputs_at(league(code), datetime.combine(days[len(days) * quarter // 4], time.min, UTC))
            found += [(fault, f"{quarter}/4", what, code) for fault, what in fates(inputs).items()]
    table = pd.DataFrame(found, columns=["fault", "season played", "fate", "league"])
    print(table.groupby(["fault", "season played", "fate"], sort=True).league.agg(" ".join).to_string())


if __name__ == "__main__":
    main()
