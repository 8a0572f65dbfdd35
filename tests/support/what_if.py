"""Picks for the what-if, and how far the browser's answer is from Python's."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from pitchcast.config.settings import Settings
from pitchcast.domain.match import Score
from pitchcast.models.posterior import Drift
from pitchcast.report import addresses
from pitchcast.simulate.goals import Pick
from pitchcast.simulate.hindsight import as_known
from pitchcast.simulate.outlook.playable import playable
from pitchcast.simulate.plan import plan_of
from pitchcast.site.layout import Layout
from pitchcast.store.database import open_database
from pitchcast.store.forecasts import save_forecast
from tests.support.leagues import made_up_posterior
from tests.support.sites import pages_of


def random_picks(rng, keys, count, exact=0.3):
    """By match key. A share of them are `exact` scores, and some say who goes through if it ends level."""
    picks = {}
    for key in rng.sample(keys, min(count, len(keys))):
        score = Score(*rng.choices(range(6), (25, 33, 22, 12, 5, 3), k=2))
        picks[key] = Pick(score.outcome, score if rng.random() < exact else None, rng.choice([None, 0, 2]))
    return picks


def written(pick):
    """As in a link."""
    result = "{}-{}".format(*pick.score) if pick.score else str(pick.outcome)
    return result + {None: "", 0: "h", 2: "a"}[pick.level]


def chances_of(outlook):
    """By the browser's key for each aim, and by club."""
    chances = {}
    for row in outlook.season:
        chances |= {(key, row.team): chance for key, chance in row.chances.items()}
    for row in outlook.cup:
        chances |= {(f"reach {name}", row.team): chance for name, chance in row.reach.items()}
        chances["win", row.team] = row.win
    return chances


def table_of(outlook):
    return [[row.team, row.played, row.goals_for - row.goals_against, row.points] for row in outlook.season]


def standard_errors(found, expected, *seasons):
    """Of each difference that is not settled, with the variance of the chance midway between the two."""
    assert {key: p for key, p in found.items() if p in (0, 1)} == {
        key: expected[key] for key in found if expected[key] in (0, 1)
    }
    one, other = np.array([(p, expected[key]) for key, p in found.items() if 0 < p < 1]).reshape(-1, 2).T
    middle = (one + other) / 2
    return np.abs(one - other) / np.sqrt(middle * (1 - middle) * sum(1 / count for count in seasons))


_READ = """rows => rows.map(row => [
    row.querySelector("th a").textContent,
    [...row.querySelectorAll("[data-total]")].map(cell => +cell.dataset.value),
    [...row.querySelectorAll("[data-zone]")].map(cell => [cell.dataset.zone, +cell.dataset.value]),
])"""


def link_of(picks):
    return "#" + "&".join(f"{addresses.match_id(key)}={written(pick)}" for key, pick in picks.items())


def shown(page):
    """Once the page has its answer: its table and its chances, as `table_of` and `chances_of` give them."""
    page.locator("#outlook:not([aria-busy])").wait_for()
    rows = page.locator("#outlook [data-club]").evaluate_all(_READ)
    chances = {(key, club): chance for club, _, cells in rows for key, chance in cells}
    return [[club, *totals] for club, totals, _ in rows if totals], chances


def seasons_played(page):
    return int(page.locator("#verdict").get_attribute("data-seasons"))


def game_of(inputs):
    clubs = inputs.season_clubs
    tables = np.random.default_rng(1).normal(0, 0.1, (2, 1, 2, len(clubs)))
    drift = Drift(np.arange(9)[:, None, None] * tables[0] / 4, Drift.steady(0.05, 0.05).variance, tables[1])
    posterior = replace(made_up_posterior(clubs, doubt=0.15, rho=-0.1), drift=drift)
    game = playable(plan_of(as_known(inputs), clubs), posterior, np.random.default_rng(1))
    return posterior, json.loads(game)


def with_script(browser):
    """A blank page with the what-if's script in it."""
    (script,) = (page for page in Layout(Settings()).assets() if page.path.endswith("what-if.js"))
    page = browser.new_page()
    page.add_script_tag(content=script.draw())
    return page


_EVERY_CLAIM = """([game, claims, most]) => claims.map(([club, line, above]) => {
    const steps = new Prover(game, []).ways(club, line, above, range(game.matches.length), most);
    const plain = (way) => [...way].map(([match, outcomes]) => [match, outcomes.map(({ side }) => 1 - side)]);
    for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value[0].map(plain);
})"""


def browser_ways(page, game, claims, most):
    return [[*map(dict, ways)] for ways in page.evaluate(_EVERY_CLAIM, [game, claims, most])]


def write_page(forecast, folder):
    """Returns the page's address, and its bytes with all that it loads."""
    key, weight = forecast.document.competition, 0
    with open_database(Path(tempfile.mkdtemp(dir=folder), "store.db")) as db:
        save_forecast(db, forecast.document, forecast._inputs, "", forecast.document.as_of, live=False)
        for page in pages_of(db, Settings(), [key]):
            if any(part in page.path for part in ("what-if", "site.", "status.js", "icon.svg")):
                (folder / page.path).parent.mkdir(exist_ok=True)
                weight += (folder / page.path).write_bytes(page.draw().encode())
    return (folder / addresses.what_if_page(key)).as_uri(), weight
