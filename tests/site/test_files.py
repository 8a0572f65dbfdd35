import csv
import json
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest

from pitchcast.domain.match import Score
from pitchcast.domain.rules import RuleBook
from pitchcast.report import addresses
from pitchcast.store import calls, problems
from pitchcast.store.competition import load_competition
from pitchcast.store.database import open_database
from tests.support.documents import Document, broken_links, documents
from tests.support.sites import HOSTILE_CLUBS, KEYS, LATEST, forecast_at, pages_of, write_site


def shows_no_live_forecast(path):
    return path in (addresses.ARCHIVE, addresses.CLUBS, addresses.NOT_FOUND) or re.search(
        "(^weeks|/rounds|/archive)/", path
    )


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "nb"])
def test_no_link_is_broken(sites, language):
    assert list(broken_links(sites[language])) == []


@pytest.mark.slow
def test_hostile_names_stay_text_in_every_file(sites):
    site = sites["en"]
    for file, page in documents(site).items():
        assert "albion" not in dict(page.elements) and page.values("onerror") == [], file
        assert all(".png" in attributes["src"] for tag, attributes in page.elements if tag == "img")
        assert not re.search("&(amp|lt|#34);", page.text), file
    for file in (*site.rglob("*.svg"), *site.rglob("*.xml")):
        assert not [node for node in ElementTree.parse(file).iter() if node.tag.endswith(("Albion", "img"))]
    for file in site.rglob("*.csv"):
        with file.open(encoding="utf-8-sig", newline="") as rows:
            assert not any(cell.startswith("=") for row in csv.reader(rows) for cell in row), file
    for file in site.rglob("*.md"):
        assert not re.search(r"(?<!\\)(<Albion|<img|\*Stars\*|\$x\$)", file.read_text(encoding="utf-8")), file
    exported = json.loads((site / addresses.forecast_json("league")).read_bytes())
    assert set(HOSTILE_CLUBS) <= {team["name"] for team in exported["teams"]}
    assert all(re.fullmatch(r"[a-z0-9.-]+", file.name) for file in site.rglob("*"))


@pytest.mark.slow
def test_no_two_pages_share_an_address(store, settings):
    paths = [page.path.casefold() for page in pages_of(store, settings, KEYS)]

    assert len(set(paths)) == len(paths)
    assert sum(path.startswith("league/clubs/malmo") for path in paths) == 2


@pytest.mark.slow
def test_the_market_is_scored_but_no_price_is_shown(sites, store):
    market = load_competition(store, "league").calls[0].market
    assert "Our RPS minus the market's" in Document(sites["en"] / "league/record.html").text

    for file in (sites["en"] / "league").rglob("*.*"):
        assert not any(str(chance)[:10].encode() in file.read_bytes() for chance in market), file
    assert not any(re.search("2.17.{1,20}3.41", page.text) for page in documents(sites["en"]).values())


@pytest.mark.slow
def test_reconstructed_forecasts_are_marked_and_counted_apart(sites):
    cup, league = (Document(sites["en"] / addresses.record_page(key)).text for key in ("cup", "league"))

    assert "Sealed forecasts None yet." in cup
    assert "Reconstructed forecasts" in cup
    assert "Reconstructed forecasts" not in league
    assert "Worked out afterwards" in Document(sites["en"] / "cup/index.html").text


@pytest.mark.slow
def test_every_page_of_a_live_forecast_says_when_it_is_out_of_date(db, settings):
    def warned():
        write_site(db, settings, ["league"])
        return {
            file.relative_to(settings.site.dir).as_posix(): any(
                "data-out-of-date" in attributes and "hidden" not in attributes
                for _, attributes in page.elements
            )
            for file, page in documents(settings.site.dir).items()
        }

    assert not any(warned().values())
    problems.save_problem(db, problems.OpenProblem("league", "gate", "Refused.", LATEST, outdates=True))
    assert all(shown is not bool(shows_no_live_forecast(path)) for path, shown in warned().items())


@pytest.mark.slow
def test_only_what_changed_is_redrawn_and_nothing_that_changed_is_missed(db, settings, league):
    def snapshot():
        return {page.path: (page.fingerprint, page.draw()) for page in pages_of(db, settings, KEYS)}

    before, (corrected, *_, untouched) = snapshot(), load_competition(db, "league").calls
    rescored = [m._replace(score=Score(9, 0)) if m.key == corrected.key else m for m in league.matches]
    forecast_at(
        db, settings, replace(league, matches=tuple(rescored)), LATEST + timedelta(weeks=1), live=True
    )
    after = snapshot()

    kept = {path for path in before.keys() & after.keys() if before[path][0] == after[path][0]}
    assert [path for path in kept if before[path] != after[path]] == []
    assert {addresses.match_page("league", untouched.key), "cup/index.html", "assets/site.css"} <= kept
    assert addresses.match_page("league", corrected.key) not in kept


@pytest.mark.slow
def test_a_match_that_was_forecast_only_as_a_pairing_has_a_page(db, settings):
    call = load_competition(db, "league").calls[0]
    calls.save_call(db, "league", call, None)

    pages = {page.path: page for page in pages_of(db, settings, KEYS)}

    assert "We gave" in pages[addresses.match_page("league", call.key)].draw()


def test_a_site_with_no_forecast_says_so(tmp_path, settings):
    with open_database(tmp_path / "empty.db") as db:
        write_site(db, settings, [])

    assert "There is no forecast yet." in Document(settings.site.dir / addresses.FRONT).text
    assert list(broken_links(settings.site.dir)) == []


def _with(results, **changes):
    return replace(results, competition=results.competition.model_copy(update=changes))


STATES = {
    "before the season": (
        lambda league, cup: _with(league, key="demo"),
        datetime(2025, 3, 1, tzinfo=UTC),
        {
            "index": "its clubs are invented",
            "matches": "No match has been played yet.",
            "../index": "it rates every club alike.",
            "record": "None yet.",
        },
    ),
    "no fixtures known": (
        lambda league, cup: replace(league, matches=league.matches[:84]),
        LATEST,
        {
            "index": "No coming match has a date yet.",
            "matches": "Date to be set",
            "what-if": "All favourites",
        },
    ),
    "season over": (
        lambda league, cup: _with(league, rules=RuleBook(meetings=2)),
        datetime(2025, 12, 1, tzinfo=UTC),
        {"index": "are champions.", "what-if": "nothing left to pick"},
    ),
    "no outlook": (
        lambda league, cup: _with(league, rules=RuleBook(splits=True)),
        LATEST,
        {"index": "the league splits", "what-if": "the league splits", "clubs/malmo": "in the table, with"},
    ),
    "clubs yet to enter": (
        lambda league, cup: _with(
            replace(cup, matches=cup.matches[:16]),
            rules=RuleBook(
                rounds=[{"name": f"Round {n}", "entrants": {1: 32, 2: 16}.get(n, 0)} for n in range(1, 7)]
            ),
        ),
        LATEST,
        {"index": "16 clubs have yet to enter", "../index": "16 clubs have yet to enter"},
    ),
    "cup over": (lambda league, cup: cup, LATEST, {"index": "have won the cup."}),
    "cup without dates": (
        lambda league, cup: replace(
            cup,
            matches=tuple(
                (match if index < 24 else match.as_fixture())._replace(day=None, kickoff=None)
                for index, match in enumerate(cup.matches[:28])
            ),
        ),
        LATEST,
        {"index": "Date to be set", "matches": "on penalties"},
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("state", STATES)
def test_empty_states_say_what_is_the_case(state, league, cup, tmp_path, settings):
    choose, now, expected = STATES[state]
    results = choose(league, cup)
    key = results.competition.key
    with open_database(tmp_path / "store.db") as db:
        forecast_at(db, settings, results, now)
        write_site(db, settings, [key])

    for name, sentence in expected.items():
        assert sentence in Document(settings.site.dir / key / f"{name}.html").text
    assert list(broken_links(settings.site.dir)) == []
    for file, page in documents(settings.site.dir).items():
        assert not re.search(r"\b(None(?! yet)|nan)\b", page.text), file
