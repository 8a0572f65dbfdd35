"""A site with each format, crawled on several dates. It is down between them, and read in Tokyo."""

import json
import re
import shutil
from collections import Counter
from datetime import timedelta

import pytest
import yaml

from pitchcast.domain.match import visible_at
from pitchcast.domain.rules import RuleBook
from pitchcast.report import addresses
from tests.support.browser import PHONE, watched_page
from tests.support.feed_files import own_csv
from tests.support.figures import Crawl, Figure, body_rows, own_text, page, rows_of
from tests.support.forecasts import simulate_cup
from tests.support.formats import SPLIT_LEAGUE, TOURNAMENT, Edition
from tests.support.operator import Operator, at

pytestmark = pytest.mark.slow

WITH_PLAY_OFFS = """{clubs: 6, meetings: 1,
    zones: {Title: 1, Promotion: 1, Promotion play-off: 2-5, Relegation: 6},
    stages: [{name: Play-offs, decides: promoted,
              rounds: [{name: Semi-finals, ties: [2 v 5, 3 v 4]}, {name: Final}]}]}"""
FORMATS = {
    "league": ("league", WITH_PLAY_OFFS),
    "split": ("league", SPLIT_LEAGUE),
    "euro": ("cup", TOURNAMENT),
}
DATES = ("2024-08-16T12:00", "2024-08-30T12:00", "2024-11-20T12:00")
MID_SEASON, _, AFTERWARDS = DATES


def renamed(matches, key):
    """No club is in two competitions, so each has a scale of its own."""
    return [m._replace(home=f"{key.title()} {m.home}", away=f"{key.title()} {m.away}") for m in matches]


EDITIONS = {
    key: Edition(RuleBook.model_validate(yaml.safe_load(rules)).for_season("2024-25"), kind, marked=True)
    for key, (kind, rules) in FORMATS.items()
}
EARLIER = timedelta(weeks=39)
CUP = [m._replace(day=m.day - EARLIER, kickoff=m.kickoff - EARLIER, season="2024") for m in simulate_cup()]
MATCHES = {key: renamed(edition.matches, key) for key, edition in EDITIONS.items()} | {
    "cup": renamed(CUP, "cup")
}


def drawn_by(key, now):
    """A feed lists a match a week before it, or as soon as the season starts if it is in the first table."""
    first_stage = EDITIONS[key].stage_starts[1] if key in EDITIONS else now.date()
    return [m for m in visible_at(MATCHES[key], now) if m.day < max(first_stage, now.date() + timedelta(7))]


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    operator, copies = Operator(tmp_path_factory.mktemp("formats")), {}
    kinds = {key: {"kind": kind, "rules": yaml.safe_load(rules)} for key, (kind, rules) in FORMATS.items()}
    competitions = [
        {
            "name": key,
            "timezone": "Europe/Oslo",
            "sources": [{"type": "file", "path": f"{key}.csv"}],
            **declared,
        }
        for key, declared in (kinds | {"cup": {"kind": "cup"}}).items()
    ]
    config = {"timezone": "Asia/Tokyo", "history": False, "competitions": competitions}
    operator.config_path.write_text(yaml.safe_dump(config, sort_keys=False))
    for moment in DATES:
        for key in MATCHES:
            (operator.folder / f"{key}.csv").write_bytes(own_csv(drawn_by(key, at(moment))))
        assert operator.cycle(moment) == []
        copies[moment] = shutil.copytree(operator.site, operator.folder / moment[:10])
    return copies


def test_every_figure_on_a_page_is_the_one_in_the_downloads(sites):
    figures = [
        (moment, key, figure)
        for moment, site in sites.items()
        for key in MATCHES
        for figure in Crawl(site / key).figures()
    ]
    assert [each for each in figures if not each[2].agrees()] == []
    kinds = Counter(figure.kind for *_, figure in figures)
    assert len(kinds) == 14 and min(kinds.values()) >= 20, kinds


def test_every_club_is_ranked_as_in_the_download_and_unlinked_scales_say_so(sites):
    ranking, rows = (
        page(sites[MID_SEASON] / "ranking.html"),
        rows_of(sites[MID_SEASON] / "ranking.csv", "name"),
    )
    shown = {club: cells for table in ranking.select("table") for club, cells in body_rows(table)}
    assert shown.keys() == {page(file).h1.text for file in sites[MID_SEASON].glob("*/clubs/*.html")}
    for club, cells in shown.items():
        (row,) = rows[(club,)]
        assert cells["Place"].text == row["rank"]
        assert Figure("strength", cells["Strength"].text, float(row["strength"])).agrees()
    assert "No match links the 4 scales" in ranking.text


def test_a_rehearsal_is_reconstructed_in_the_downloads_too(sites):
    folder = sites[MID_SEASON] / "league"
    assert page(folder / "index.html").select_one(".badge").text == "Reconstructed"
    documents = [folder / "forecast.json", *folder.glob("rounds/*.json")]
    assert [json.loads(file.read_bytes())["reconstructed"] for file in documents] == [True] * len(documents)
    assert rows_of(folder / "chances-over-time.csv", "reconstructed").keys() == {("True",)}
    assert "“Promotion” is the column p_promoted" in page(folder / "model.html").text


def test_ties_that_were_drawn_and_played_in_downtime_are_in_the_track_record_and_have_pages(sites):
    for key in ("euro", "cup"):
        folder, final = sites[AFTERWARDS] / key, MATCHES[key][-1]
        assert final.pairing in rows_of(folder / "track-record.csv", "home", "away")
        assert page(sites[AFTERWARDS] / addresses.match_page(key, final.key)).select(".bar.played")


def test_the_final_table_and_the_clubs_page_say_who_won_the_play_offs(sites, browser):
    root, winner = sites[AFTERWARDS].as_uri() + "/", f"League {EDITIONS['league'].winners['promoted']}"
    assert "They are promoted.\nRated" in page(sites[AFTERWARDS] / addresses.club_page("league", winner)).text
    with watched_page(browser, root, PHONE) as (phone, _):
        phone.goto(root + "league/index.html")
        promoted = phone.locator(".standings th:has(small:visible)", has_text="Promoted").all_inner_texts()
        assert len(promoted) == 2 and winner in promoted[1]


def test_a_phone_shows_goal_difference_and_on_request_wins_draws_and_defeats(sites, browser):
    root = sites[MID_SEASON].as_uri() + "/"
    with watched_page(browser, root, PHONE) as (phone, _):
        phone.goto(root + "league/index.html")
        counts = phone.locator(".standings th abbr:visible")
        assert counts.all_inner_texts() == ["P", "GD", "Pts"]
        phone.get_by_label("Show won, drawn and lost").check()
        assert counts.all_inner_texts() == ["P", "W", "D", "L", "GD", "Pts"]


def test_the_head_to_head_shows_and_links_a_fixture_of_the_two(sites, browser):
    site, match = sites[MID_SEASON], next(m for m in MATCHES["league"] if m.kickoff > at(MID_SEASON))
    with watched_page(browser, site.as_uri()) as (desktop, faults):
        desktop.goto(f"{site.as_uri()}/league/ratings.html#club={match.home}&opponent={match.away}")
        note = desktop.locator("[data-fixture]:visible a")
        chances = re.findall(r"\d+%", note.inner_text())
        note.click()
        assert desktop.locator(".bar.large > span").all_inner_texts() == chances and faults == []


def test_a_late_kick_off_has_tokyos_date_wherever_it_is_named(sites):
    folder = sites[MID_SEASON] / "league"
    last = max(m.kickoff for m in MATCHES["league"] if m.kickoff < at(MID_SEASON))
    assert (last.day, last.hour >= 15) == (10, True)
    assert "Latest result: Sun 11 Aug" in page(folder / "matches.html").text
    moves = [row.text for club in folder.glob("clubs/*.html") for row in page(club).select(".moves small")]
    assert moves and all(days.endswith("→ 11 Aug") for days in moves)
    assert "11 August" in (folder / "report.md").read_text()
    (shelf,) = (each for each in page(folder / "archive/2024-25.html").select("li") if "Round 3" in each.text)
    assert "18 Aug" in own_text(shelf) + shelf.text
