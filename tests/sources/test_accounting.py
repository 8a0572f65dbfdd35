"""Every line, sheet and column of a file is used or named, and a refusal's advice works."""

import csv
import io
import json
import random
import re
import shlex
from datetime import date, timedelta
from pathlib import Path

import pytest

import pitchcast
from pitchcast.domain.errors import InputError
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Status
from pitchcast.domain.source import Source
from pitchcast.sources.read import read_feeds
from tests.sources.test_layouts import load_with
from tests.support import feed_files
from tests.support.predict import predicted

ODD = Path(__file__).parent / "cases" / "odd"
EXPECTED = json.loads((ODD / "expected.json").read_text(encoding="utf-8"))
ASKED = {"apertura-clausura.csv", "pasted-from-web.txt", "row-for-each-side.csv"}
HEADER = ["date", "home", "away", "score"]


def following_advice(run, flags=()):
    """What `run` gives once the first option in each refusal has been added, and the refusals."""
    flags, refusals = list(flags), []
    for _ in range(3):
        try:
            return run(flags), refusals
        except InputError as refusal:
            refusals.append(str(refusal))
            flags += shlex.split(re.search(r"(--\w.*?) \(in a config", str(refusal))[1])
    raise AssertionError(refusals)


def rows_of(matches):
    return [[str(m.day), m.home, m.away, "{}-{}".format(*m.score) if m.score else ""] for m in matches]


def saved(folder, rows, name="results.csv"):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    (folder / name).write_text(text.getvalue(), encoding="utf-8")
    return folder / name


def results_in(loaded):
    (record,) = loaded.records
    return sorted(
        (*m.pairing, m.score) for m in record.matches if m.decided and m.season == record.matches[-1].season
    )


def scores(matches):
    return sorted((*match.pairing, match.score) for match in matches if match.decided)


def league(clubs=6, seed=1, first=0, start=date(2024, 8, 3), **settings):
    return simulate_league(start, clubs=INVENTED_CLUBS[first : first + clubs], seed=seed, **settings)


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(EXPECTED))
def test_each_odd_file_gives_the_right_table(name):
    expected = EXPECTED[name]
    forecast, refusals = following_advice(lambda flags: predicted(ODD / name, *flags), expected["args"])
    table = forecast.table or forecast.season
    assert len(refusals) == (name in ASKED)
    assert len(table) == expected["clubs"]
    assert {row.team for row in table} == set(expected.get("names") or expected["points"])
    if "points" in expected:
        assert {row.team: row.points for row in table} == expected["points"]
    if "played" in expected:
        assert sum(row.played for row in table) == 2 * expected["played"]
    if "champion" in expected:
        assert [row.team for row in forecast.cup if row.win == 1] == [expected["champion"]]


def test_two_divisions_on_two_sheets_are_two_leagues():
    path = ODD / "a-sheet-for-each-division.xlsx"
    loaded, (refusal,) = following_advice(lambda flags: load_with(path, flags))
    assert "'Division 1', 'Division 2'" in refusal and loaded.matches.home.nunique() == 8
    assert "the sheet Division 2" in loaded.summary[-1]


def test_cup_ties_under_a_norwegian_heading_stay_out_of_the_league():
    records = pitchcast.load(ODD / "league-and-cup-norwegian.csv").records
    assert {each.competition.name: len(each.matches) for each in records} == {
        "6. divisjon": 12,
        "Kretscup": 2,
    }


def with_column(heading, *parts):
    return [[*HEADER, heading], *([*row, value] for value, matches in parts for row in rows_of(matches))]


FIRST, SECOND = league(), league(first=6)
CUP = [m._replace(day=m.day + timedelta(3)) for m in (FIRST[0], FIRST[9], SECOND[0], SECOND[7])]
TWINS = [m._replace(day=m.day + timedelta(1)) for m in FIRST]
FILLED = [m._replace(score=type(m.score)(0, 0)) for m in FIRST[21:]]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (with_column("Avd", ("A", FIRST), ("B", SECOND)), FIRST),
        (with_column("Art", ("Serie", FIRST), ("Pokal", CUP)), FIRST),
        (with_column("Art", ("", FIRST), ("Pokal", CUP)), FIRST),
        (with_column("", ("L", FIRST), ("C", CUP)), FIRST),
        (with_column("Torneo", ("Apertura", FIRST[:15]), ("Clausura", FIRST[15:21])), FIRST[15:21]),
        (with_column("Klar", ("x", FIRST[:21]), ("", FILLED)), FIRST[:21]),
        (with_column("Pelattu", ("on", FIRST[:29]), ("ei", FILLED[-1:])), FIRST[:29]),
        (with_column("Side", ("M", FIRST), ("W", TWINS)), FIRST),
        (
            [["Date", "Home", "Away"], *(["Sat", d, h, s, a, "Report"] for d, h, a, s in rows_of(FIRST))],
            FIRST,
        ),
        (with_column("Crowd", ("120", FIRST[:21]), ("0", FILLED)), FIRST[:21]),
        (with_column("notes", ("", FIRST[:21]), ("to come", FILLED)), FIRST[:21]),
        (with_column("status", ("ok", FIRST[:21]), ("open", FILLED)), FIRST[:21]),
        ([["Premier"], HEADER, *rows_of(FIRST), ["Reserves"], HEADER, *rows_of(SECOND)], FIRST),
        ([HEADER, ["Premier"], *rows_of(FIRST), ["Reserves"], *rows_of(SECOND)], FIRST),
        ([["date", "home", "away", ""], *rows_of(FIRST)], FIRST),
    ],
    ids=lambda value: str(value[0][-1] if isinstance(value[0], list) else ""),
)
def test_a_column_that_matters_is_asked_about(tmp_path, rows, expected):
    path = saved(tmp_path, rows)
    loaded, refusals = following_advice(lambda flags: load_with(path, flags))
    assert (results_in(loaded), len(refusals)) == (scores(expected), 1)


@pytest.mark.parametrize("parts", [(FIRST, SECOND), (FIRST[:15], FIRST[15:])], ids=["divisions", "halves"])
def test_the_advice_works_without_dates(tmp_path, parts):
    path = saved(tmp_path, [row[1:] for row in with_column("Part", ("One", parts[0]), ("Two", parts[1]))])
    loaded, refusals = following_advice(lambda flags: load_with(path, flags))
    assert (results_in(loaded), len(refusals)) == (scores(parts[0]), 1)


def laid_out(header, form):
    lines = (form.format(d=m.day, h=m.home, a=m.away, x=m.score.home, y=m.score.away) for m in FIRST)
    return "\n".join([header, *lines, ""]).lstrip("\n")


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        (laid_out("", "{d},{h},{a},{x}-{y}"), 1),
        (laid_out("", "{h},{x},{y},{a}"), 1),
        (laid_out("Date,Home,F,A,Away", "{d},{h},{x},{y},{a}"), 1),
        (laid_out("Date,Away,,Home,", "{d},{a},{y},{h},{x}"), 1),
        (laid_out("Date,Home,Away,Result,,", "{d},{h},{a},{x},-,{y}"), 1),
        (laid_out("Date,Home,Away,Home,Away", "{d},{h},{a},{x},{y}"), 1),
        (laid_out("Pvm;Tuomari;Koti;Vieras;Tulos", "{d:%d.%m.%Y};Al;{h};{a};{x}-{y}"), 1),
        (laid_out("Date\tHome Team\t\tAway Team", "{d}\t{h}\t{x} - {y} (HT 0-0)\t{a}"), 1),
        (laid_out("Date\tHome\tAway\tScore", "Sat\t{d}\t{h}\t{a}\t{x}-{y}"), 1),
        (laid_out("Date,Home,Away,Score", "{d:%d %b},{h},{a},{x}-{y}"), 1),
        (laid_out("Date,Fixture,Result", "{d},{h} v {a},{x}-{y}"), 0),
        (laid_out("", "{h} {x}-{y} {a}"), 0),
        (laid_out("Date  Home  Away  Score", "{d}  {h:25}  {a:25}  {x}-{y}"), 0),
        (laid_out("Home,HG,AG,Away", "{h},{x},{y},{a}") + "Team,P,W,D,L\nAshcombe Rovers,10,3,3,4\n", 0),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_secretarys_layout_is_read_or_its_advice_works(tmp_path, text, questions):
    (path := tmp_path / "results.csv").write_text(text)
    loaded, refusals = following_advice(lambda flags: load_with(path, flags))
    assert (results_in(loaded), len(refusals)) == (scores(FIRST), questions)


@pytest.mark.parametrize("first", [0, 1], ids=["dated", "undated"])
def test_a_sheet_of_fixtures_may_repeat_the_results(tmp_path, first):
    rows = [row[first:] for row in (HEADER, *rows_of(FIRST))]
    workbook = feed_files.xlsx(Fixtures=[row[:-1] for row in rows], Results=rows)
    (tmp_path / "a.xlsx").write_bytes(workbook)
    loaded = pitchcast.load(tmp_path / "a.xlsx")
    assert (results_in(loaded), len(loaded.matches)) == (scores(FIRST), len(FIRST))


def test_a_caption_dates_the_rows_below_where_no_column_does():
    text = "home,score,away\nSaturday 3rd August 2024\nA,1-0,B\nC,0-0,D\n10 August 2024\nB,,C\n"
    assert [match.day.day for match in read(text).matches] == [3, 3, 10]


def test_the_host_is_not_guessed_where_each_side_has_a_row():
    rows = "2025-03-01,Ash,Bor,0,1,0\n2025-03-01,Bor,Ash,1,0,1\n"
    assert scores(read(f"date,team,opponent,is_home,gf,ga\n{rows}").matches) == [("Bor", "Ash", (0, 1))]
    with pytest.raises(InputError, match="--column team=team"):
        read(f"date,team,opponent,koti,gf,ga\n{rows}")


def test_a_list_is_found_however_deep_in_the_json_it_lies():
    text = json.dumps({"data": {"games": [{"home": "Ash", "away": "Bor", "score": [1, 0]}]}})
    assert scores(read(text).matches) == [("Ash", "Bor", (1, 0))]


@pytest.mark.parametrize("form", [" ({}:{})", ", {}-{}", " [{}-{}]", " | {}-{}", " {}:{}"])
def test_a_score_at_the_end_of_every_title_is_no_decoration(form):
    event = "BEGIN:VEVENT\nDTSTART:{0.day:%Y%m%d}\nSUMMARY:{0.home} - {0.away}{1}\nEND:VEVENT\n"
    events = "".join(event.format(m, form.format(*m.score)) for m in FIRST[:6])
    assert scores(read(f"BEGIN:VCALENDAR\n{events}END:VCALENDAR\n").matches) == scores(FIRST[:6])


def test_a_column_can_be_said_not_to_matter_or_to_hold_groups(tmp_path):
    path = saved(tmp_path, with_column("Avd", ("A", FIRST), ("B", SECOND)))
    assert results_in(pitchcast.load(path, ignore="avd")) == scores(FIRST + SECOND)
    assert set(pitchcast.load(path, columns={"group": "Avd"}).matches.group) == {"Group A", "Group B"}


@pytest.mark.parametrize("seed", range(40))
def test_what_is_added_to_a_good_file_changes_nothing_and_is_named(tmp_path, seed):
    rng = random.Random(seed)
    matches = league(rng.choice([4, 6, 10]), seed, seasons=rng.choice([1, 1, 2]))
    cut = len(matches) - rng.randrange(6)
    matches[cut:] = [match.as_fixture() for match in matches[cut:]] * rng.randrange(2)
    rows = [list(HEADER), *rows_of(matches)]
    clean = results_in(pitchcast.load(saved(tmp_path, rows)))
    harmless = {
        "Referee": lambda m: rng.choice(["Ames", "Bell", "Cole"][: 2 + seed % 2]),
        "Crowd": lambda m: rng.randrange(50, 500) if m.score else "",
        "Scorers": lambda m: "Smith" if any(m.score or ()) else "",
        "Park": lambda m: f"{m.home} Park",
        "Year": lambda m: m.day.year,
        "Month": lambda m: m.day.month,
        "TV": lambda m: "yes" * (rng.random() < 0.2) or "no",
        "Outcome": lambda m: "HDA"[m.score.outcome] if m.score else "",
    }
    added = rng.sample(sorted(harmless), 3)
    for heading in added:
        place = rng.randint(0, len(rows[0]))
        for row, cell in zip(rows, [heading, *map(harmless[heading], matches)], strict=True):
            row.insert(place, cell)
    junk = [
        ["see the notice board"],
        ["Ashcombe beat them 3-1"],
        ["?"] * 7,
        ["x", "1-0", "y", "z", "z", "z", "z", "z"],
    ]
    for row in rng.sample(junk, 2):
        rows.insert(rng.randint(1, len(rows) - 1), row)
    lines = [line for line, row in enumerate(rows, 1) if row in junk]
    if seed % 2:
        path, added = tmp_path / "results.xlsx", [*added, "Contacts"]
        path.write_bytes(feed_files.xlsx(Contacts=[["Name", "Club"], ["Al", "Ashcombe"]], Results=rows))
    else:
        path = saved(tmp_path, rows)
    loaded = pitchcast.load(path, skip_bad_rows=True)
    assert results_in(loaded) == clean
    assert all(name in loaded.summary[-1] for name in added)
    assert all(re.search(rf"line {line}\b", " ".join(loaded.notes)) for line in lines)


def test_the_summary_says_how_a_file_was_read(tmp_path):
    rows = with_column("Referee", ("Ames", FIRST[:21]), ("", [match.as_fixture() for match in FIRST[21:]]))
    assert pitchcast.load(saved(tmp_path, [["Kept by the desk"], *rows], "park.csv")).summary == [
        "Read park as a league: the season 2024-25, which has 6 clubs, 21 matches played and 9 to come.",
        "Left out: what is above the header (line 1); the column Referee.",
    ]


def read(text, layout=None):
    (feed,) = read_feeds(text.encode(), "results", layout)
    return feed


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("home,away,score,notes\nA,B,0-0,A row; then a forfeit\n", "line 2: 'A row; then a forfeit' may be"),
        ("A,B,2-1\nhome,away,score\nB,A,1-0\n", "line 1: this line is above the header"),
        ("home,away,score\nA,B,2-1\nB,A,1-0,void\n", "line 3: this row is wider than the header, and 'void'"),
        ("= Cup 2025\nMar 4\nA v B 2-1\nSt Mary's won 2:1\n", "line 4: "),
        ("= Cup 2025\nMar 4\nA v B 2-1\n@ The Park C 2-1 D\n", "line 4: "),
    ],
)
def test_what_looks_like_a_match_and_is_not_read_is_named(text, named):
    assert named in read(text, Source(type="file", path="a", skip_bad_rows=True)).warnings[0]


def test_a_name_that_holds_a_score_is_a_misreading():
    with pytest.raises(InputError, match="line 2: 'Ash 2 - 1' holds a score"):
        read("date,home,away,score\n2025-03-04,Ash 2 - 1,Bor,\n")


@pytest.mark.parametrize(
    "text",
    [
        ",Cid,Ash,Bor\nAsh,2-0,,1-0\nBor,,0-3,x\nCid,–,1-1,\n",
        "Ash\tBor\tCid\nAsh\t\t1-0\t2-0\nBor\t0-3\t\t\nCid\t1-1\t\t\n",
        "Our league\n#;Club;1;2;3;Pts\n1;Ash;X;1:0;2:0;7\n2;Bor;0:3;X;;0\n3;Cid;1:1;;X;1\n",
        "date,team,opponent,venue,gf,ga\n2025-03-01,Ash,Bor,Home,1,0\n2025-03-01,Bor,Ash,Away,0,1\n"
        "2025-03-08,Ash,Cid,Home,2,0\n2025-03-15,Ash,Bor,Away,3,0\n2025-03-22,Ash,Cid,Away,1,1\n",
        json.dumps(
            {
                "games": [
                    {"homeTeam": {"name": home}, "awayTeam": {"name": away}, "score": {"home": x, "away": y}}
                    for home, away, x, y in [
                        ("Ash", "Bor", 1, 0),
                        ("Ash", "Cid", 2, 0),
                        ("Bor", "Ash", 0, 3),
                        ("Cid", "Ash", 1, 1),
                    ]
                ]
            }
        ),
    ],
    ids=["a grid by name", "a grid with no corner", "a grid by number", "a row for each side", "nested JSON"],
)
def test_other_shapes_are_read_as_tables(text):
    assert scores(read(text).matches) == [
        ("Ash", "Bor", (1, 0)),
        ("Ash", "Cid", (2, 0)),
        ("Bor", "Ash", (0, 3)),
        ("Cid", "Ash", (1, 1)),
    ]


@pytest.mark.parametrize(
    ("cell", "winner", "score"),
    [
        *(
            (cell, "neither", (0, 0))
            for cell in ("Double forfeit", "both teams forfeited", "Nichtantritt BEIDE")
        ),
        *(
            (cell, "", (3, 0))
            for cell in ("Bor ikke møtt", "Forfait visiteur", "Conceded by Bor", "Ash won by forfeit")
        ),
    ],
)
def test_a_forfeit_is_understood_in_several_languages(cell, winner, score):
    (match,) = read(f"home,away,score\nAsh,Bor,{cell}\n").matches
    assert (match.status, match.winner, match.score) == (Status.AWARDED, winner, score)


def test_the_user_can_say_what_a_word_means(tmp_path):
    path = saved(tmp_path, [HEADER, *rows_of(FIRST[:3]), ["2024-08-10", *FIRST[3].pairing, "luovutus"]])
    with pytest.raises(InputError, match="--value score:luovutus=MEANING"):
        pitchcast.load(path)
    assert (*FIRST[3].pairing, (0, 3)) in results_in(load_with(path, ["--value", "score:luovutus=A-W"]))


def test_a_calendar_gives_scores_unless_it_is_a_source_of_fixtures():
    path = ODD / "calendar-with-scores.ics"
    assert ("Ashwick", "Dunlow", (1, 2)) in results_in(pitchcast.load(path))
    feed = read(path.read_text(), Source(type="icalendar", path=path))
    assert (scores(feed.matches), feed.left_out) == ([], ("the scores in a calendar's titles",))


def test_a_file_that_ends_in_goalless_draws_is_pointed_out(tmp_path):
    (note,) = pitchcast.load(saved(tmp_path, [HEADER, *rows_of(FIRST[:21] + FILLED)])).notes
    assert "every result is 0-0" in note


def test_other_columns_are_kept_but_the_service_stores_no_text():
    text = "d,m,y,home,away,score,Rest,Phone,Venue\n4,Mar,2025,A,B,1-0,-2,Al 555,The Park\n"
    joined = {"date": "d+m+y"}
    (match,) = read(text, Source(type="file", path="a", columns=joined)).matches
    assert (match.day, match.ground, match.extra) == (date(2025, 3, 4), "The Park", (("Rest", -2),))


@pytest.mark.slow
def test_a_league_that_ends_in_a_knockout_is_asked_about(tmp_path):
    a, b, c, d = INVENTED_CLUBS[:4]
    ties = [["2024-10-12", a, d, "2-0"], ["2024-10-12", b, c, "2-0"], ["2024-10-19", a, b, "2-0"]]
    path = saved(tmp_path, [HEADER, *rows_of(FIRST), *ties])
    forecast, (refusal,) = following_advice(lambda flags: predicted(path, *flags))
    assert "a knockout seems to follow" in refusal
    assert {row.played for row in forecast.season or forecast.table} == {10}


@pytest.mark.slow
def test_a_season_with_twice_its_matches_is_asked_about(tmp_path):
    path = saved(tmp_path, [HEADER, *rows_of(FIRST + league(seed=2, start=date(2024, 10, 12)))])
    forecast, (refusal,) = following_advice(lambda flags: predicted(path, *flags), ["--meetings", 2])
    assert "has 60 matches, but 6 clubs play 30" in refusal
    assert {row.played for row in forecast.season} == {20}


def test_two_leagues_of_the_same_names_on_the_same_days_are_refused(tmp_path):
    with pytest.raises(InputError, match="have two different results"):
        pitchcast.load(saved(tmp_path, [HEADER, *rows_of(FIRST + league(seed=2))]))


@pytest.mark.parametrize("name", ["1415/E1", "1617/D1", "2122/F2", "2223/SC0"])
@pytest.mark.parametrize("lines", [31, 61, 200])
def test_a_hundred_real_columns_of_no_known_provider_raise_no_question(data, name, lines):
    rows = (data / f"football-data-co-uk/mmz4281/{name}.csv").read_text("utf-8-sig").splitlines(keepends=True)
    assert len(read("".join(rows[:lines]).replace("Div", "Code", 1)).matches) == len(rows[1:lines])


def test_a_missing_result_with_no_date_joins_its_league(tmp_path):
    late = [["season", *HEADER], ["2024-25", "", *rows_of(FIRST)[7][1:]]]
    files = saved(tmp_path, [HEADER, *rows_of(FIRST[:7] + FIRST[8:])]), saved(tmp_path, late, "missing.csv")
    assert results_in(pitchcast.load(files)) == scores(FIRST)
