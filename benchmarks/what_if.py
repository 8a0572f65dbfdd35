"""The what-if page in Chromium: its agreement with Python, its speed on a slow processor, and its weight.

python -m benchmarks.what_if [SETS_OF_PICKS_FOR_EACH_FORMAT]
"""

import os
import random
import sys
import tempfile
from itertools import product
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np

import pitchcast
from pitchcast.simulate.outlook import whole as reference
from tests.support import what_if as support
from tests.support.browser import PHONE, chromium, watched_page

_SEASONS = 40_000  # Python's
_LEAGUES, _TEXTS = "football-data-co-uk/mmz4281", "openfootball/txt"
CASES = {
    "Premier League": ("2024-08-20", f"{_LEAGUES}/2324/E0.csv", f"{_LEAGUES}/2425/E0.csv"),
    "Championship": ("2025-03-20", f"{_LEAGUES}/2324/E1.csv", f"{_LEAGUES}/2425/E1.csv"),
    "Scottish Premiership": ("2025-02-01", f"{_LEAGUES}/2324/SC0.csv", f"{_LEAGUES}/2425/SC0.csv"),
    "Champions League": (
        "2024-11-15",
        *(f"{_TEXTS}/champions-league/{s}/cl.txt" for s in ("2023-24", "2024-25")),
    ),
    "Euro": ("2024-06-19", f"{_TEXTS}/euro/2024--germany/euro.txt"),
    "German cup": ("2024-08-10", f"{_TEXTS}/deutschland/2024-25/cup.txt"),
}
# From a click until the answer is drawn, and the longest that the page went without drawing a frame.
_TIME_A_CLICK = """button => new Promise(done => {
    const start = performance.now();
    let [last, longest] = [start, 0];
    button.click();
    requestAnimationFrame(function frame() {
        longest = Math.max(longest, -last + (last = performance.now()));
        if (document.getElementById("outlook").ariaBusy) requestAnimationFrame(frame);
        else done([last - start, longest]);
    });
})"""
_TIME_A_NEED = """([club, aim]) => new Promise(done => {
    const start = performance.now();
    [byId("need-club").selectedIndex, byId("need-line").selectedIndex] = [club, aim];
    byId("needs").dispatchEvent(new Event("change"));
    const watch = new MutationObserver(() => (watch.disconnect(), done(performance.now() - start)));
    watch.observe(byId("ways"), { childList: true });
})"""


def fitted(now, *files):
    return pitchcast.forecast([Path(os.environ["PITCHCAST_TEST_DATA"], file) for file in files], now)


def errors_of(page, address, forecast, sets):
    """In standard errors. The last set is a score for every match, whose table must be Python's too."""
    rng, keys = random.Random(1), [fixture.key for fixture in forecast.document.fixtures]
    order = [row.team for row in forecast.document.season]
    chosen = [support.random_picks(rng, keys, rng.randint(0, 60)) for _ in range(sets)]
    for picks in [*chosen, support.random_picks(rng, keys, len(keys), exact=1)]:
        page.goto("about:blank")
        page.goto(address + support.link_of(picks))
        expected = reference.what_if(forecast._inputs, forecast._posterior, picks, order)
        table, chances = support.shown(page)
        assert table == support.table_of(expected)
        seasons = support.seasons_played(page) or forecast.document.simulations
        yield from support.standard_errors(chances, support.chances_of(expected), seasons, _SEASONS)


def worked(session):
    """Returns the milliseconds of processor time that the page has used."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")


def speed_of(page, address):
    """Of five picks in turn and then all favourites. The processor time holds on a busy machine too."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def clicks(slowed):
        page.goto("about:blank")
        page.goto(address)
        session.send("Emulation.setCPUThrottlingRate", {"rate": slowed})
        for button in [*page.locator('.pick button[value="2"]').all()[:5], page.locator("#favourites")]:
            before = worked(session)
            yield *button.evaluate(_TIME_A_CLICK), worked(session) - before

    *_, work = zip(*clicks(1), strict=True)
    answers, stalls, _ = zip(*clicks(4), strict=True)
    return (
        f"Processor time {median(work):.0f} ms, at most {max(work):.0f}. Slowed four times, "
        f"{median(answers):.0f} ms, at most {max(answers):.0f}; longest frame {max(stalls):.0f} ms."
    )


def speed_of_needs(browser, folder):
    """Times "What do we need?" for every club and aim, in the Champions League's last round of 18 matches."""
    address, _ = support.write_page(fitted("2025-01-24", *CASES["Champions League"][1:]), folder)
    page, found = browser.new_page(), {}
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    for slowed in (1, 4):
        page.goto("about:blank")
        page.goto(address)
        session.send("Emulation.setCPUThrottlingRate", {"rate": slowed})
        found[slowed] = []
        for club, aim in product(range(1, 37), range(2)):
            before = worked(session)
            waited = page.evaluate(_TIME_A_NEED, [club, aim])
            found[slowed].append(waited if slowed > 1 else worked(session) - before)
    return (
        f"What a club needs: processor time {median(found[1]):.0f} ms, at most {max(found[1]):.0f}. "
        f"Slowed four times, {median(found[4]):.0f} ms, at most {max(found[4]):.0f}."
    )


def main(sets=40):
    everything = []
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        print(speed_of_needs(browser, Path(scratch)), flush=True)
        for name, case in CASES.items():
            forecast = fitted(*case)
            address, weight = support.write_page(forecast, Path(scratch))
            with (
                watched_page(browser, "file://", PHONE) as (page, faults),
                patch.multiple(reference, SEASONS=_SEASONS, CUPS=_SEASONS),
            ):
                errors = np.array(list(errors_of(page, address, forecast, sets)))
                speed, seasons = speed_of(page, address), support.seasons_played(page)
                print(
                    f"{name}: {weight / 1000:.0f} kB, {seasons} seasons.", _summary(errors), speed, flush=True
                )
                assert faults == []
            everything += list(errors)
    print("In all:", _summary(np.array(everything)))


def _summary(errors):
    return (
        f"{len(errors)} open chances, {np.mean(errors <= 3):.2%} within 3 SE, the worst {errors.max():.1f}."
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
