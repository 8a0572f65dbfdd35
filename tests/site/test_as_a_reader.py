"""What a reader once missed or misread."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from pitchcast.api.files import results_from_files
from pitchcast.config.settings import Settings, SiteSettings
from pitchcast.domain.moment import ClubMoment, Moment
from pitchcast.domain.outlook import CUP_WIN
from pitchcast.report import addresses
from pitchcast.report.charts.timelines import race
from pitchcast.report.text.parameters import label
from pitchcast.report.text.wording import wording_in
from pitchcast.site.folder import SiteFolder
from pitchcast.store.competition import load_competition
from pitchcast.store.database import open_database
from tests.support.browser import PHONE, flaws, watched_page
from tests.support.documents import Document, documents
from tests.support.sites import FOCUS, LATEST, forecast_at, pages_of, write_site


def cards(markup):
    return re.findall(r'class="sides"><span>(.*?)</span>', markup)


@pytest.mark.slow
def test_the_front_page_starts_with_tonights_match_and_cuts_none(db, settings, league):
    monday = LATEST + timedelta(days=3)
    tonight = next(match for match in league.matches if match.starts > LATEST and "Malmo" in match.pairing)
    moved = tonight._replace(day=monday.date(), kickoff=monday + timedelta(hours=7))
    forecast_at(
        db,
        settings,
        replace(league, matches=tuple(moved if m == tonight else m for m in league.matches)),
        monday,
    )

    front = next(page for page in pages_of(db, settings, ["league", "cup"]) if page.path == addresses.FRONT)

    of_the_league = front.draw().split("<section>")[1]
    assert len(cards(of_the_league)) == 1 + 6
    assert re.search("<small><span>(.*?)</span>", of_the_league)[1] == "Mon 14 Jul 19:00 UTC"


@pytest.mark.slow
def test_a_cup_round_with_a_late_tie_is_one_list_and_one_report(cup, settings, tmp_path):
    ties = [match.as_fixture()._replace(round="Round 3") for match in cup.matches[:16]]
    ties[-1] = ties[-1]._replace(day=ties[0].day + timedelta(5), kickoff=ties[0].kickoff + timedelta(5))
    with open_database(tmp_path / "store.db") as db:
        for day in (2, 7):
            forecast_at(
                db, settings, replace(cup, matches=tuple(ties)), datetime(2025, 5, day, 12, tzinfo=UTC)
            )
        pages = {page.path: page for page in pages_of(db, settings, ["cup"])}

        coming = pages["cup/index.html"].draw().partition("Coming matches")[2].partition("</section>")[0]
        assert len(cards(coming)) == 16 and coming.count("<h3>") == 1 and "Show all" not in coming
        assert [len(round_.matches) for round_ in load_competition(db, "cup").rounds] == [16]


@pytest.mark.slow
def test_every_kick_off_names_its_zone(sites):
    times = [
        (file, zone)
        for file, page in documents(sites["en"]).items()
        if "Times are those of Europe/Oslo" not in page.text  # posts to share, which stay as they were sent
        for zone in re.findall(r"\d\d:\d\d(.{5})", page.text)
    ]
    assert times and [file for file, zone in times if zone != " CEST"] == []
    assert wording_in("en", "Europe/Istanbul").zoned_clock(LATEST) == "15:00 UTC+03"


@pytest.mark.slow
def test_the_focus_club_is_marked_on_every_page_that_lists_it(sites):
    unmarked = [
        file.relative_to(sites["en"]).as_posix()
        for file in sites["en"].rglob("*.html")
        if file.name != "share.html"  # its posts stay as they were sent
        and re.search(f">{FOCUS}<", page := file.read_text("utf-8"))
        and not re.search('<mark>|class="[^"]*focus"', page)
    ]
    assert unmarked == []
    assert f"**{FOCUS}**" in (sites["en"] / addresses.current_report("league")).read_text("utf-8")


@pytest.mark.slow
def test_bokmal_has_no_english_labels(sites):
    english = r"\b(the|of|and|intercept|attack|defence|home|spread|level|draws|warmup|classic|goals)\b|_"
    for path in (
        "league/model.html",
        "cup/model.html",
        "league/ratings.html",
        "clubs.html",
        "cup/record.html",
    ):
        assert re.findall(english, Document(sites["nb"] / path).text, re.IGNORECASE) == [], path


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("level of Mesterligaen's clubs from Spain", "Nivå: Mesterligaen, klubber fra Spania"),
        ("level of other clubs from Round of 16 of Cupen", "Nivå: Cupen, andre klubber fra Åttedelsfinaler"),
        ("other clubs from the first round of Cupen", "Cupen, andre klubber fra Runde 1"),
        ("step from tier 2 of Norway", "Norge, steget ned fra nivå 2"),
        ("level of Eliteserien", "Nivå: Eliteserien"),
    ],
)
def test_the_pools_parameters_are_named_in_bokmal(name, expected):
    assert label(name, wording_in("nb")) == expected


@pytest.mark.slow
def test_the_record_says_how_its_yardsticks_are_worked_out(sites):
    text = Document(sites["en"] / addresses.record_page("league")).text
    assert (
        "starts from 45%, 25% and 30%, counted as 20 matches" in text and "one divided by its price" in text
    )


@pytest.fixture(scope="module")
def last_day(data, tmp_path_factory):
    """The Premier League on the eve of its last round in 2023, when many clubs had nothing to play for."""
    folder = tmp_path_factory.mktemp("last-day")
    settings = Settings(site=SiteSettings(dir=folder / "site"))
    (results,) = results_from_files([data / "football-data-co-uk/mmz4281/2223/E0.csv"])
    with open_database(folder / "store.db") as db:
        forecast_at(db, settings, results, datetime(2023, 5, 27, 12, tzinfo=UTC))
        write_site(db, settings, [results.competition.key])
        return load_competition(db, results.competition.key).forecast, settings.site.dir


@pytest.mark.slow
def test_head_to_head_traces_and_run_ins_agree_with_the_ratings_beside_them(last_day):
    forecast, site = last_day
    teams, pairings = {team.name: team for team in forecast.teams}, forecast.head_to_head
    for one, stronger in teams.items():
        for other in (club for club in teams if teams[club].strength.mean < stronger.strength.mean - 0.1):
            at_home, away = pairings.between(one, other), pairings.between(other, one)
            assert at_home.p_home + away.p_away > at_home.p_away + away.p_home, (one, other)
    for trace in (trace for trace in forecast.checks.traces if trace.club):
        published, draws = getattr(teams[trace.club], trace.parameter), sum(trace.chains, ())
        assert sum(draws) / len(draws) == pytest.approx(published.mean, abs=0.03)
    brentford = next(row for row in forecast.season if row.team == "Brentford")
    assert brentford.remaining_opponents == pytest.approx(teams["Manchester City"].strength.mean, abs=0.005)
    text = Document(site / addresses.ratings_page(forecast.competition)).text
    idle = text.partition("marked down for having little left to play for")[2].partition(".")[0]
    assert "Manchester City" in idle and not any(club in idle for club in ("Everton", "Leeds", "Leicester"))


def test_the_premier_league_reads_at_360_pixels(last_day, browser):
    forecast, site = last_day
    wolves = next(each for each in forecast.fixtures if "Wolverhampton" in each.home + each.away)
    root = site.as_uri() + "/"
    with watched_page(browser, root, PHONE) as (page, _):
        for path in (
            addresses.match_page(forecast.competition, wolves.key),
            f"{forecast.competition}/index.html",
        ):
            page.goto(root + path)
            assert flaws(page) == []
        assert page.locator(".scroll:has(.standings)").evaluate("e => e.scrollWidth - e.clientWidth") == 0


def test_a_cups_table_keeps_every_round_on_a_phone(browser, cup, settings, tmp_path):
    with open_database(tmp_path / "store.db") as db:
        forecast_at(db, settings, replace(cup, matches=cup.matches[:16]), datetime(2025, 5, 2, tzinfo=UTC))
        wanted = [
            page
            for page in pages_of(db, settings, ["cup"])
            if page.path in ("cup/index.html", "assets/site.css")
        ]
        SiteFolder(settings.site.dir, "test").write(wanted, "", "")
    root = settings.site.dir.as_uri() + "/"
    with watched_page(browser, root, PHONE) as (page, _):
        page.goto(root + "cup/index.html")
        assert page.locator(".reach th.mid:visible").count() == 5


def test_every_line_of_a_race_is_named_by_touch_and_by_keyboard(browser, sites, tmp_path):
    clubs = {f"Club {n}": ClubMoment(zones={CUP_WIN: 0.05 + n / 100}) for n in range(10)}
    history = [Moment(as_of=LATEST + timedelta(weeks), last_result=None, clubs=clubs) for weeks in (0, 7)]
    chart, assets = race(history, None, wording_in("en")), sites["en"] / "assets"
    with watched_page(browser, "about:", PHONE, has_touch=True) as (page, _):
        page.set_content(chart.__html__())
        page.add_style_tag(path=assets / "site.css")
        page.add_script_tag(path=assets / "site.js")
        assert page.get_by_role("button").all_inner_texts() == ["Club 1 6%", "Club 0 5%"]

        page.keyboard.press("Tab")
        assert page.locator("path.chosen").text_content() == "Club 1 6%"
        line = page.locator("path.quiet", has_text="Club 0").bounding_box()
        page.touchscreen.tap(line["x"] + line["width"] / 2, line["y"] + 4)
        assert page.locator(".chosen").all_text_contents() == ["Club 0 5%"] * 2
