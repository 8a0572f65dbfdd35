"""Language changes words only: the numbers are the same in both, also in old reports after a switch."""

import re
from datetime import timedelta

import pytest
import yaml

from pitchcast.domain.invented_league import INVENTED_CLUBS
from pitchcast.domain.rules import RuleBook
from pitchcast.simulate.outlook import whole
from pitchcast.store import archive, forecasts
from tests.support.cups import played_cup
from tests.support.formats import SPLIT_LEAGUE, Edition
from tests.support.merging import respelt
from tests.support.operator import MATCHES, Operator

# In Bokmål they sort otherwise, and the host is named second in its first match.
NATIONS = ["Austria", "Germany", "Ivory Coast", "Norway", "Spain", "Switzerland", "Turkey", "United States"]
IN_BOKMAL = ["Østerrike", "Tyskland", "Elfenbenskysten", "Norge", "Spania", "Sveits", "Tyrkia", "USA"]
TOURNAMENT = """{clubs: 8, stages: [{groups: 2, meetings: 1, neutral: true, hosts: [United States]},
    {decides: champion, rounds: [{name: Semi-finals, ties: [1A v 2B, 1B v 2A]}, {name: Final}]}]}"""


def edition(rules, kind):
    return Edition(RuleBook.model_validate(yaml.safe_load(rules)).for_season("2024-25"), kind).matches


def competitions():
    nations = respelt(edition(TOURNAMENT, "cup"), dict(zip(INVENTED_CLUBS, NATIONS, strict=False)))
    return {
        "league": ("model: classic", MATCHES),
        "split league": (
            f"model: classic\n    rules: {' '.join(SPLIT_LEAGUE.split())}",
            edition(SPLIT_LEAGUE, "league"),
        ),
        "cup": ("model: cup", played_cup([8])[0]),
        "nations": (f"kind: cup\n    national: true\n    rules: {' '.join(TOURNAMENT.split())}", nations),
    }


def numbers(operator):
    """The stored chances, by the clubs' ids, and every percentage in the first round's report."""
    with operator.store() as db:
        first, *_ = archive.load_rounds(db, "league")
        chosen = (first.preview_forecast, first.review_forecast, forecasts.latest_entry(db, "league").id)
        stored = [forecasts.load_forecast(db, each) for each in chosen]
    found = [first.corrected, [(m.home_id, m.away_id, m.score) for m in first.matches]]
    for forecast in stored:
        ids = {team.name: team.id for team in forecast.teams}
        found.append({(ids[f.home], ids[f.away], f.neutral): f.chances for f in forecast.fixtures})
        found.append({ids[row.team]: (row.group, row.chances) for row in forecast.season})
        found.append({ids[row.team]: row.win for row in forecast.cup})
    return found, sorted(re.findall(r"(\d+)\s?%", re.sub(r"<[^>]*>", " ", report(operator))))


def report(operator):
    with operator.store() as db:
        first, *_ = archive.load_rounds(db, "league")
    (page,) = (
        path for path in operator.site.rglob("*.html") if first.id in str(path) and "league" in path.parts
    )
    return re.search(r"<main.*</main>", page.read_text(), re.DOTALL)[0]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["league", "split league", "cup", "nations"])
def test_the_numbers_are_the_same_in_both_languages_and_after_a_switch(name, tmp_path, monkeypatch):
    monkeypatch.setattr(whole, "SEASONS", 4000)
    monkeypatch.setattr(whole, "CUPS", 4000)
    entry, matches = competitions()[name]
    eve, after = (f"{matches[0].day + timedelta(days)}T12:00" for days in (-1, 3))
    operators = {}
    for language in ("en", "nb"):
        (tmp_path / language).mkdir()
        operators[language] = operator = Operator(tmp_path / language, matches=matches)
        operator.configure(f"language: {language}", entry)
        assert operator.cycle(eve) + operator.cycle(after) == []
    switched = operators["en"]
    in_english = numbers(switched)
    assert in_english[1] and numbers(operators["nb"]) == in_english

    switched.configure("language: nb", entry)
    assert switched.cycle(after.replace("T12", "T13")) == []
    assert numbers(switched) == in_english
    if name == "nations":
        page = report(switched)
        assert all(nation in page for nation in IN_BOKMAL) and not any(nation in page for nation in NATIONS)
        pages = (
            path for path in switched.site.rglob("*.html") if path.name != "share.html"
        )  # posts, as sent
        every_page = " ".join(path.read_text() for path in pages)
        assert not re.search("Germany|Ivory Coast", every_page)
        assert in_english[0][1].count(("united-states", "germany", matches[2].score[::-1])) == 1
