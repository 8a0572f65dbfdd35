import random
from hashlib import blake2s

import pytest

import pitchcast
from pitchcast.domain.match import Score
from pitchcast.models.fit import fit
from pitchcast.report import addresses
from pitchcast.simulate.goals import Pick
from pitchcast.simulate.outlook import whole as reference
from pitchcast.store.competition import load_competition
from pitchcast.store.forecasts import load_inputs
from tests.support import what_if as support
from tests.support.browser import PHONE, watched_page
from tests.support.what_if import link_of, shown


@pytest.fixture(scope="module")
def stored(store):
    return load_competition(store, "league")


@pytest.fixture(scope="module")
def keys(stored):
    return [fixture.key for fixture in stored.forecast.fixtures]


@pytest.fixture
def page(browser, sites):
    root = sites["en"].as_uri() + "/"
    with watched_page(browser, root, PHONE) as (page, faults):
        page.goto(root + addresses.what_if_page("league"))
        yield page
        assert faults == []


def option(page, key, outcome):
    return page.locator(f'[name="{addresses.match_id(key)}"][value="{outcome}"]')


def follow(page, link):
    address = page.url.partition("#")[0]
    page.goto("about:blank")
    page.goto(address + link)
    return shown(page)


def picked(page):
    return page.url.partition("#")[2].partition("club=")[0].rstrip("&")


@pytest.mark.slow
def test_the_page_shows_pythons_table_and_chances(page, store, stored, keys, monkeypatch):
    monkeypatch.setattr(reference, "SEASONS", 20_000)
    inputs, rng = load_inputs(store, stored.entry.id), random.Random(1)
    posterior, order = fit(inputs).posterior, [row.team for row in stored.forecast.season]
    for picks in (support.random_picks(rng, keys, 20), support.random_picks(rng, keys, len(keys), exact=1)):
        expected = reference.what_if(inputs, posterior, picks, order)

        table, chances = follow(page, link_of(picks))

        assert table == support.table_of(expected)
        errors = support.standard_errors(
            chances, support.chances_of(expected), support.seasons_played(page), 20_000
        )
        assert all(errors < 4)
        assert page.locator("#outlook .place").all_inner_texts() == [str(place) for place in range(1, 13)]
    assert set(chances.values()) == {0, 1}
    assert page.locator("#outlook [role=img]").count() == len(chances)


def test_a_link_carries_outcomes_and_scores_even_after_the_skip_link(page, keys):
    option(page, keys[0], 2).click()
    page.get_by_label("Exact scores").check()
    for box, goals in zip(page.locator(".pick").nth(1).locator("input").all(), "31", strict=True):
        box.fill(goals)
    answer, link = shown(page), link_of({keys[0]: Pick(2), keys[1]: Pick(0, Score(3, 1))})

    page.locator(".skip").press("Enter")
    page.wait_for_function("!location.hash.includes('content')")

    assert sorted(picked(page).split("&")) == sorted(link[1:].split("&"))
    assert follow(page, link) == answer
    assert page.locator('[aria-pressed="true"]').count() == 2
    assert not page.locator("#played-since").is_visible()


def test_an_old_or_mangled_link_keeps_the_picks_that_are_still_open(page, stored, keys):
    # As release 0.1.0 wrote it: four bytes of a digest of the season, the clubs and the meeting.
    match = stored.forecast.fixtures[-1]
    late = blake2s(f"2025|{match.home}|{match.away}|1".encode(), digest_size=4).hexdigest()
    played, other, third = map(addresses.match_id, (stored.calls[0].key, *keys[:2]))

    follow(page, f'#{played}=0&{late}=1&{other}=7&{third}=99-0&"]=%')

    assert page.locator("#played-since").is_visible()
    assert page.locator('[aria-pressed="true"]').get_attribute("name") == late


def test_a_pick_can_be_changed_and_taken_back(page, keys):
    today, written = shown(page), page.locator("#outlook").inner_text()

    option(page, keys[0], 0).press("Space")
    assert shown(page)[0] != today[0]
    option(page, keys[0], 1).click()
    assert picked(page) == link_of({keys[0]: Pick(1)})[1:]
    option(page, keys[0], 1).press("Space")
    assert (shown(page), picked(page)) == (today, "")

    option(page, keys[0], 2).click()
    page.get_by_role("button", name="Clear").click()
    assert (shown(page), page.locator("#outlook").inner_text()) == (today, written)


def test_all_favourites_fills_in_the_matches_shown_that_are_not_picked(page, stored, keys):
    option(page, keys[0], 1).click()

    page.get_by_role("button", name="All favourites").click()
    assert len(picked(page).split("&")) == page.locator(".pick").count() == 6
    page.select_option("#shown", label="All that are left")
    page.get_by_role("button", name="All favourites").click()

    wanted = {each.key: Pick(2 * (each.p_away > each.p_home)) for each in stored.forecast.fixtures}
    assert set(picked(page).split("&")) == set(link_of(wanted | {keys[0]: Pick(1)})[1:].split("&"))
    assert {played for _, played, *_ in shown(page)[0]} == {22}


def test_noise_gets_no_arrow_and_no_headline(page, stored):
    calm = min(
        (each for each in stored.forecast.fixtures if each.stakes), key=lambda each: each.stakes.importance
    )
    swings = {(swing.zone, swing.team) for swing in calm.stakes.every_swing}
    today = shown(page)[1]

    _, chances = follow(page, link_of({calm.key: Pick(1)}))

    arrows = page.locator("#outlook td:has(small)").evaluate_all(
        "cells => cells.map(cell => [cell.dataset.zone, cell.parentElement.querySelector('a').textContent])"
    )
    assert {key for key in today if chances[key] != today[key]} > swings >= set(map(tuple, arrows))
    assert page.locator("#verdict li b").count() == min(len(arrows), 3)


def test_the_matches_can_be_narrowed_to_one_club(page, stored):
    club = stored.forecast.season[0].team

    page.select_option("#shown", label=club)

    matches = page.locator(".pick").all_inner_texts()
    assert len(matches) == 8
    assert all(club in match for match in matches)


def test_a_way_to_a_zone_settles_it_once_it_is_picked(page, stored):
    club = stored.forecast.season[1].team

    page.select_option("#need-club", label=club)
    page.select_option("#need-line", label="Title")
    page.get_by_role("button", name="Pick these").first.click()

    page.get_by_text("They are already sure of it.").wait_for()
    assert shown(page)[1]["title", club] == 1


@pytest.mark.parametrize("typed", [("21", "0"), ("-1", "2"), ("1.5", "1"), ("2", "")])
def test_a_bad_score_is_pointed_out_and_left_in_place(page, keys, typed):
    page.get_by_label("Exact scores").check()
    match = page.locator(".pick").first
    for box, goals in zip(match.locator("input").all(), typed, strict=True):
        box.fill(goals)
    option(page, keys[1], 0).click()

    assert "whole numbers from 0 to 20" in match.get_by_role("alert").inner_text()
    assert tuple(box.input_value() for box in match.locator("input").all()) == typed
    assert picked(page) == link_of({keys[1]: Pick(0)})[1:]


def test_the_aim_outlasts_a_change_of_club_and_a_link_carries_both(page, stored):
    page.select_option("#need-line", label="Title")
    page.select_option("#need-club", label=stored.forecast.season[-1].team)
    assert page.input_value("#need-line") == "title"
    asked = [page.input_value(chooser) for chooser in ("#need-club", "#need-line")]

    follow(page, "#" + page.url.partition("#")[2])

    assert [page.input_value(chooser) for chooser in ("#need-club", "#need-line")] == asked
    assert not page.locator("#played-since").is_visible()


def test_the_aim_that_is_offered_is_one_still_open(page, stored):
    rows = stored.forecast.season
    # The leader wins every match, and the runner-up loses just enough to be out of the race.
    wins = {
        f.key: Pick(2 * (f.away == rows[0].team))
        for f in stored.forecast.fixtures
        if rows[0].team in (f.home, f.away)
    }
    losses = {
        f.key: Pick(2 * (f.home == rows[1].team))
        for f in stored.forecast.fixtures
        if rows[1].team in (f.home, f.away)
    }
    table, chances = follow(page, link_of(dict([*losses.items()][:3]) | wins))
    second = table[1][0]
    assert chances["title", second] == 0

    page.select_option("#need-club", label=second)

    page.get_by_text("whatever else happens").wait_for()


@pytest.mark.parametrize(
    ("file", "day", "answers"),
    [
        (
            "de.1",
            "2025-05-16",
            {("Heidenheim", "Staying up"): "safe from automatic relegation, but not from"},
        ),
        (
            "en.2",
            "2025-05-02",
            {
                ("Hull City", "Staying up"): "whatever else happens. Hull City beat Portsmouth. Pick these",
                ("Sunderland", "Promotion"): "They can only go up through the play-offs.",
            },
        ),
        ("es.1", "2025-05-22", {("Leganés", "Staying up"): "Valladolid. Espanyol fail to beat Las Palmas."}),
    ],
)
def test_what_clubs_needed_in_real_last_rounds(browser, data, tmp_path, file, day, answers):
    forecast = pitchcast.forecast(data / f"openfootball/json/2024-25/{file}.json", day)
    with watched_page(browser, "file://") as (page, faults):
        page.goto(support.write_page(forecast, tmp_path)[0])
        for (club, aim), answer in answers.items():
            page.select_option("#need-club", label=club)
            page.select_option("#need-line", label=aim)
            assert answer in " ".join(page.locator("#ways:not([aria-busy])").inner_text().split())
        if club == "Leganés":  # level on points with Espanyol, and ahead on head-to-head
            page.get_by_role("button", name="Pick these").click()
            page.get_by_text("They are already sure of it.").wait_for()
    assert faults == []


def test_a_cups_table_moves_with_the_picks(page, sites):
    page.goto((sites["en"] / addresses.what_if_page("cup")).as_uri())

    def contenders():
        return [club for (aim, club), chance in shown(page)[1].items() if aim == "win"]

    today = contenders()
    page.get_by_label("Exact scores").check()
    outsider = page.locator(".pick", has_text=today[-1]).first
    for box in outsider.locator("input").all():
        box.fill("9" if today[-1] in box.get_attribute("aria-label") else "0")

    assert contenders().index(today[-1]) < len(today) / 2


def test_a_cup_tie_can_be_picked_through_a_shoot_out(page, store, sites):
    tie = load_competition(store, "cup").forecast.fixtures[0]
    page.goto((sites["en"] / addresses.what_if_page("cup")).as_uri())

    option(page, tie.key, 1).click()
    assert 0 < shown(page)[1]["win", tie.home] < 1
    page.get_by_role("combobox", name="If it ends level").select_option(label=tie.away)

    chances = shown(page)[1]
    next_round, _ = next(iter(chances))
    assert (chances[next_round, tie.away], chances[next_round, tie.home], chances["win", tie.home]) == (
        1,
        0,
        0,
    )
