"""Reading saved articles: the real copies, and markup that has been seen in others."""

import json
from collections import Counter
from datetime import UTC, date, datetime

import pytest

from pitchcast.api.files import results_from_files
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Status, clubs_of
from pitchcast.sources.read import read_feeds


def record_of(data, *patterns):
    paths = [p for each in patterns for p in (data / "wikipedia").glob(f"{each}.wikitext")]
    (results,) = results_from_files([path for path in paths if "before" not in path.name])
    return results


def points_of(results):
    points = Counter({each.club: -each.taken for each in results.deductions})
    for match in (match for match in results.matches if match.decided and match.in_table):
        points.update(dict(zip(match.pairing, [(3, 0), (1, 1), (0, 3)][match.score.outcome], strict=True)))
    return points


@pytest.mark.parametrize(
    ("name", "clubs", "count", "points", "contradicted"),
    [
        ("eliteserien-2025", 16, 240, {"Viking": 71, "Bodø/Glimt": 70, "Haugesund": 9}, ""),
        ("scottish-premiership-2025-26", 12, 228, {"Celtic": 82, "Hearts": 80, "Livingston": 21}, ""),
        ("danish-superliga-2024-25", 12, 192, {"Copenhagen": 63}, "Silkeborg Sønderjyske Viborg"),
        ("premier-league-2026-27", 20, 70, {"Manchester City": 21}, ""),
        ("super-lig-2026-27", 18, 98, {"Galatasaray": 28}, "Rizespor Çorum"),
        ("norwegian-first-division-1989", 12, 132, {"Lillestrøm": 52}, ""),
        ("wcq2026-conmebol*", 10, 90, {"Argentina": 38, "Ecuador": 29}, ""),
    ],
)
def test_a_real_league_gives_its_table(data, name, clubs, count, points, contradicted):
    results = record_of(data, name)
    table = [match for match in results.matches if match.in_table]
    assert (len(clubs_of(table)), sum(match.decided for match in table)) == (clubs, count)
    assert {club: points_of(results)[results.find_club(club)] for club in points} == points
    assert " ".join(club for clubs in results.contradicted.values() for club in clubs) == contradicted


@pytest.mark.parametrize(
    ("name", "count", "shootouts"),
    [("fa-cup-*", 14, 4), ("wc2026-*", 104, 4), ("ucl-*", 124, 1), ("copa-*", 158, 7)],
)
def test_a_real_cup_gives_its_ties(data, name, count, shootouts):
    matches = record_of(data, name).matches
    assert (len(matches), sum(bool(match.shootout) for match in matches)) == (count, shootouts)
    assert all(match.decided and match.kickoff and match.round for match in matches)


def test_another_source_settles_wrong_cells_and_the_grid_knows_of_an_award(data):
    (denmark,) = results_from_files(
        [data / "wikipedia/danish-superliga-2024-25.wikitext", data / "football-data-co-uk/new/DNK.csv"]
    )
    assert denmark.contradicted == {}
    assert all(match.when for match in denmark.matches)
    (norway,) = results_from_files(
        [data / "wikipedia/eliteserien-2025.wikitext", data / "football-data-co-uk/new/NOR.csv"]
    )
    (awarded,) = [m for m in norway.matches if m.season == "2025" and m.status is Status.AWARDED]
    assert (awarded.pairing, awarded.score) == (("Vålerenga", "Kristiansund"), (3, 0))


def test_a_box_and_the_list_of_internationals_give_a_match_once(tmp_path):
    files = {
        "wc2026.wikitext": "{{Football box|date=11 June|team1={{fb|MEX}}|team2={{fb|CPV}}|score=2–0}}",
        "results.csv": "date,home_team,away_team,home_score,away_score,tournament,city,country,neutral\n"
        "2026-06-11,Mexico,Cape Verde,2,0,FIFA World Cup,Mexico City,Mexico,FALSE\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    results = results_from_files(tmp_path.iterdir(), "world-cup")
    assert [len(each.matches) for each in results if each.competition.key == "world-cup"] == [1]


def test_a_reply_with_no_results_is_refused(data):
    with pytest.raises(InputError, match="no matches"):
        results_from_files([data / "wikipedia/api-reply.json"])


def read(text, name="2025 League.wikitext"):
    (feed,) = read_feeds(text.encode(), name)
    return feed


@pytest.mark.parametrize(
    ("cell", "scores"),
    [
        ("2−1", [(2, 1)]),
        ("[[Derby of 1–0|'''2 – 1''']]", [(2, 1)]),
        ("2–1{{efn|First given as 0–0.<ref>{{cite web|title=5–5}}</ref>}}", [(2, 1)]),
        ("2–1<sup>(R03)</sup>", [(2, 1)]),
        ("<s>1–0</s> 2–1", [(2, 1)]),
        ("2–1<br>0–0", [(2, 1), (0, 0)]),
        ("[[Derby|a]]", [None]),
        ("{{small|30-1}}", [None]),
        ("<s>1–0</s>", [None]),
        ("<!-- 2–1 -->", [None]),
        ("null", []),
    ],
)
def test_a_cell_is_read_as_a_reader_sees_it(cell, scores):
    text = "{{#invoke:sports results | main |team_order=A, B_2|name_A=Ash|name_B_2={{nowrap|[[Elm]]*}}"
    feed = read(f"{text}|match_A_B_2={cell}|match_B_2_A=0–0}}}}")
    assert [match.score for match in feed.matches if match.pairing == ("Ash", "Elm")] == scores


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (
            "date=1 November|time=8:00&nbsp;p.m. [[UTC−05:00|UTC−5]]",
            {"kickoff": datetime(2025, 11, 2, 1, tzinfo=UTC)},
        ),
        ("date=March 7, 2025|time={{UTZ|18:30|2}}", {"kickoff": datetime(2025, 3, 7, 16, 30, tzinfo=UTC)}),
        ("date=7 March|time=21:00 (23:00 UTC+3)", {"kickoff": datetime.fromisoformat("2025-03-07T21:00")}),
        ("team2=(2) [[Elm F.C.|Elm]]", {"away": "Elm"}),
        ("date={{Start date|2025|3|7|df=y}}|time=TBD", {"day": date(2025, 3, 7), "kickoff": None}),
        ("date=7/8 March|score={{score link|Cup#Final|Match 95}}", {"day": None, "score": None}),
        ("score=3–1|aet=y|goals1={{goal|9||90+4||117}}|goals2=[[Al (born 1999)|Al]] 50'", {"score": (2, 1)}),
        ("score=3–1|aet=y", {"score": (1, 1), "extra_time": (3, 1)}),
        ("score=3–0<br>Awarded", {"status": Status.AWARDED, "score": (3, 0)}),
        ("score=1–0<br>(abandoned)", {"status": Status.ABANDONED, "score": None}),
        ("score=Postponed", {"status": Status.POSTPONED}),
    ],
)
def test_a_box_is_read(fields, expected):
    (match,) = read(f"==Third round proper==\n{{{{footballbox|team1=Ash|team2=Elm|{fields}}}}}").matches
    assert {name: getattr(match, name) for name in expected} == expected
    assert match.round == "Third round"


def test_points_that_are_carried_over_are_no_adjustment_and_the_tables_add_up():
    def table(wins, more):
        totals = f"|win_A={wins}|gf_A={wins}|loss_B={wins}|ga_B={wins}"
        return f"{{{{#invoke:Sports table|main|name_A=Ash|name_B=Elm{totals}|match_A_B=1–0|{more}}}}}"

    feed = read(table(1, "adjust_points_B=−2") + table(1, "adjust_points_A=2|adjust_points_B=1"))
    assert [(line.club, line.played) for line in feed.standings] == [("Ash", 2), ("Elm", 2)]
    assert [(each.club, each.points) for each in feed.adjustments] == [("Elm", -2)]


def test_a_saved_reply_takes_in_its_other_pages():
    tie = "{{Football box|date=1 May 2025|team1=%s|team2=Elm|score=1–0}}"
    texts = {
        "2025 Cup": "==Semi-finals==\n{{#lst:2025 Cup semi-finals|one}}\n==Final==\n{{:2025 Cup final}}",
        "2025 Cup semi-finals": f'<section begin="one" />{tie % "Ash"}<section end=one/>{tie % "Yew"}',
        "2025 Cup final": f"{tie % 'Fir'}<onlyinclude>{tie % 'Oak'}</onlyinclude>",
    }
    pages = [
        {"title": title, "revisions": [{"revid": 1, "slots": {"main": {"content": text}}}]}
        for title, text in texts.items()
    ]
    feed = read(json.dumps({"query": {"pages": pages}}), "reply.json")
    assert [(match.home, match.round) for match in feed.matches] == [("Ash", "Semi-finals"), ("Oak", "Final")]
