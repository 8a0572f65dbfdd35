"""CSV and xlsx, as providers serve them and as people save them."""

import io
import zipfile
from datetime import UTC, date, datetime, time

import pytest

from pitchcast.domain.errors import InputError
from pitchcast.domain.invented_league import simulate_league
from pitchcast.domain.match import Odds, Status
from pitchcast.domain.source import FileLayout
from pitchcast.sources import reading as limits
from pitchcast.sources.read import read_feeds, read_file
from tests.support import feed_files

HEADER = "date,home,away,home_goals,away_goals\n"
CLEAN = HEADER + "2024-03-31,Bodø/Glimt,Molde,2,1\n2024-04-01,Molde,Tromsø,0,0\n2024-04-14,Tromsø,Molde,,\n"
MAIN = "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG"


def read(content):
    (feed,) = read_feeds(content if isinstance(content, bytes) else content.encode(), "results.csv")
    return feed.matches


def with_dates(*dates):
    return (
        CLEAN.replace("2024-03-31", dates[0]).replace("2024-04-01", dates[1]).replace("2024-04-14", dates[2])
    )


def test_an_empty_score_is_a_fixture():
    assert [(m.home, m.day, m.status, m.score) for m in read(CLEAN)] == [
        ("Bodø/Glimt", date(2024, 3, 31), Status.FINISHED, (2, 1)),
        ("Molde", date(2024, 4, 1), Status.FINISHED, (0, 0)),
        ("Tromsø", date(2024, 4, 14), Status.SCHEDULED, None),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "cp1252", "utf-16")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", " , ", "|")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", "\n,,,,\n")),
        CLEAN.rstrip(),
        CLEAN.replace(",,\n", ""),
        "sep=,\nOur season, so far\n\n" + CLEAN + "Total,,,2,1\n",
        CLEAN.replace("Molde", '"Molde"').replace(",2,1", ",2.0,1.0"),
        CLEAN.replace(HEADER, "DATE,Home Team,away_name,FTHG,Away score\n"),
        CLEAN.replace("home_goals,away_goals", "score").replace("2,1", "2–1").replace("0,0", "0:0"),
        CLEAN.replace("2024-04-01", HEADER + "2024-04-01"),
        with_dates("31/03/24", "01/04/24", "14/04/24"),
        with_dates("3/31/2024", "4/1/2024", "4/14/2024"),
        with_dates("Sun 31 March 2024", '"Apr 1, 2024"', "14-Apr-24"),
        with_dates("søndag 31. mars 2024", "1er avril 2024", "14 de abril de 2024"),
        with_dates("31. März 2024", "1. huhtikuuta 2024", '"So, 14.04.2024"'),
        with_dates("2024. 03. 31.", "2024年4月1日", "14th of April 2024 (Sun)"),
        CLEAN.replace("date", "Date (CET)"),
        CLEAN.replace("date", "Played on"),
        CLEAN.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F) if chr(code) != ","}),
        CLEAN.replace("Molde,Tromsø", "Ｍｏｌｄｅ\u3000,\u200eTromsø*"),
        CLEAN.replace(HEADER, "Date,Team,Team,Goals,Goals\n"),
        "Date,Away,Score,Home,Score\n2024-03-31,Molde,1,Bodø/Glimt,2\n2024-04-01,Tromsø,0,Molde,0\n"
        "2024-04-14,Molde,,Tromsø,\n",
        with_dates("(Sun) 31 Mar 2024 (W13)", "(Mon) 1 Apr 2024 (14)", "Sun Apr 14 2024"),
        CLEAN.replace("date", "Day,Dato").replace("\n2024", "\nSun,2024"),
        with_dates("31. Mrz 24", "01. Apr 24", "14. Apr 24"),
        CLEAN.replace(HEADER, "Datum,Heimmannschaft,Gast,Tore Heim,Tore Gast\n"),
        CLEAN.replace(HEADER, "Dato,Team A,Team B,Score A,Score B\n"),
        *(
            CLEAN + row
            for row in ("Total,3,3,2,1\n", ",,Average,1,0.5\n", ",Sum,Sum,2,1\n", "By Al, in May\n")
        ),
        with_dates("45382", "20240401", "2024-04-14 00:00:00"),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved):
    assert tuple(match._replace(extra=()) for match in read(saved)) == read(CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            with_dates("01/04/2024", "02/04/2024", "03/04/2024"),
            "'01/04/2024' may be day first.* --dates day-first",
        ),
        (with_dates("24-03-31", "24-04-01", "24-04-14"), "'24-03-31' seem to start with the year"),
        (CLEAN.replace("Molde,Tromsø", "Molde,"), "line 3: this result has no away club"),
        *(
            (f"home,away,score\nA,B,{score}\n", message)
            for score, message in [
                ("15:00", "line 2: '15:00' may be a kick-off time"),
                ("02-Jan", "line 2: .* A spreadsheet makes a date"),
                ("2024-02-01 00:00:00", "format the column as text"),
                ("4-3 pens", "is not a score; write it like"),
            ]
        ),
        (CLEAN.replace("04-01", "02-30"), "line 3: '2024-02-30' is not a real date"),
        (CLEAN.replace("0,0", "0,two"), "line 3: 'two' is not a number of goals"),
        (CLEAN.replace("0,0", "0,-1"), "line 3: '-1' is not a number of goals"),
        (CLEAN.replace("0,0", "0,"), "line 3: only one side's goals"),
        (CLEAN.replace("0,0", "0,999"), "line 3: '999' is more than the limit of 50 goals"),
        (CLEAN.replace("Molde,Tromsø", "Molde,Molde"), "line 3: Molde cannot play itself"),
        (CLEAN.replace("2024-04-01", ""), "line 3: this result has no date"),
        (CLEAN.replace("Bodø", '"Bodø'), "line 2: a quote is never closed"),
        (CLEAN.replace("Bodø", "x" * 200), "line 2: .* limit of 100 characters"),
        (CLEAN.replace(",away,", ",other,"), "no column headed 'away'"),
        (CLEAN.replace("away_goals", "other"), "no column headed 'away_goals'"),
        (CLEAN.replace("date", "home"), "no column headed 'home'.* It has 'home 1', 'home 2'"),
        ("name,price\nsoap,2\n", "not results in any known format"),
        ("<html>Busy</html>", "is a web page"),
        (" \n", "is empty"),
        (b"PK\x03\x04 and no more", "a damaged workbook"),
        (HEADER + "".join(f"2024-01-01,A{n},B{n},1,0\n" for n in range(501)), "limit of 1,000 clubs"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_refusal_names_the_file_and_the_cause(content, message):
    with pytest.raises(InputError, match=f"^results.csv.*{message}"):
        read(content)


def test_input_past_a_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match="limit of 250,000 rows"):
        read(HEADER + "2024-01-01,A,B,1,0\n" * (limits.MAX_MATCHES + 100))
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 50 MB"):
        read_file(tmp_path / "huge.csv")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(tmp_path / "huge.csv", "xl/sharedStrings.xml")
    with pytest.raises(InputError, match="unpacked: larger than the limit"):
        read(packed.getvalue())


@pytest.mark.parametrize("name", ["▪ Ørn", "Зенит ⚽", "*Stars*", "=1+1", "Brighton & Hove <Albion>"])
def test_unusual_names_stay_as_written(name):
    assert read(f"{HEADER}2024-03-31,{name},Molde,2,1\n")[0].home == name


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: cannot be read"):
        read_file(tmp_path / "absent.csv")


def test_a_workbook_may_keep_a_season_on_each_sheet():
    header = ["Date", "Time", "Home", "Away", "Home goals", "Away goals"]
    workbook = feed_files.xlsx(
        Notes=[["Kept by the desk"]],
        First=[["Results"], [], header, [date(2023, 5, 1), time(18), "Molde", 1860, 2, 1]],
        Second=[header, [date(2024, 5, 1), None, "Molde", "Brann", None, None]],
    )
    assert [(m.away, str(m.kickoff), m.score) for m in read(workbook)] == [
        ("1860", "2023-05-01 18:00:00", (2, 1)),
        ("Brann", "None", None),
    ]


def test_times_are_local_unless_they_carry_a_zone():
    content = "date,time,home,away,score\n2024-06-01,6:30 pm,A,B,\n2024-06-02T18:30+02:00,,B,A,\n"
    (feed,) = read_feeds(content.encode(), "own.csv")
    assert [str(match.kickoff) for match in feed.matches] == [
        "2024-06-01 18:30:00",
        "2024-06-02 16:30:00+00:00",
    ]


@pytest.mark.parametrize(
    ("columns", "cells", "expected"),
    [
        ("score", "3-5 pen. 2-2 a.e.t. (1-1)", ((1, 1), (2, 2), (3, 5))),
        ("score", "1-1 (4-3 pens)", ((1, 1), None, (4, 3))),
        ("score", "3-2 aet", ((2, 2), (3, 2), None)),
        ("score", "3:2 n.V.", ((2, 2), (3, 2), None)),
        ("score", "(4) 1–1 (3)", ((1, 1), None, (4, 3))),
        ("score", "2 - 1 (HT 1-0)", ((2, 1), None, None)),
        ("score", "'2-1", ((2, 1), None, None)),
        ("score", "1-0 (abandoned)", (None, None, None)),
        ("score", "P-P", (None, None, None)),
        ("score,extra_time", "3-2,yes", ((2, 2), (3, 2), None)),
        ("score,extra_time,penalties", "1-1,2-2,4-3", ((1, 1), (2, 2), (4, 3))),
        ("score,home_et,away_et", "1-1,1,0", ((1, 1), (2, 1), None)),
        ("score,home_et,away_et,home_pens,away_pens", "2-1,0,0,0,0", ((2, 1), None, None)),
        ("score,status", "1-0,abandoned", (None, None, None)),
        ("score,status", "0-0,Live", (None, None, None)),
    ],
)
def test_a_cup_file_keeps_the_three_scores_apart(columns, cells, expected):
    (match,) = read(f"home,away,{columns}\nA,B,{cells}\n")
    assert (match.score, match.extra_time, match.shootout) == expected


def test_every_field_of_an_own_file_survives_writing_and_reading():
    matches = simulate_league(date(2024, 8, 3))
    assert list(read(feed_files.own_csv(matches))) == matches


def test_uk_times_are_right_on_both_sides_of_a_clock_change():
    matches = read(f"{MAIN}\nD1,26/10/24,14:30,A,B,1,0\nD1,27/10/24,14:30,B,A,1,0\n")
    assert [match.kickoff for match in matches] == [
        datetime(2024, 10, 26, 13, 30, tzinfo=UTC),
        datetime(2024, 10, 27, 14, 30, tzinfo=UTC),
    ]


def test_joined_files_keep_their_columns_and_seasons():
    joined = (
        "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nI1,05/05/19,A,B,1,0\n"
        f"\ufeff{MAIN}\nI1,29/07/20,,A,B,2,0\nI1,02/08/20,,B,A,3,0\nI1,19/09/20,,A,B,4,0\n"
        "SC0,01/08/20,,C,D,5,0\n"
    )
    assert {
        f.code: [(m.season, m.score.home) for m in f.matches] for f in read_feeds(joined.encode(), "")
    } == {
        "I1": [("2018-19", 1), ("2019-20", 2), ("2019-20", 3), ("2020-21", 4)],
        "SC0": [("2020-21", 5)],
    }


@pytest.mark.parametrize(
    ("spoilt", "expected"),
    [
        ((), Odds(2.0, 3.4, 4.0, 1.9, 1.9, closing=True, market_average=True)),
        (("AvgC",), Odds(2.1, 3.4, 4.0, 1.9, 1.9, closing=True, market_average=False)),
        (("AvgC", "PSC"), Odds(2.2, 3.4, 4.0, 1.9, 1.9, closing=False, market_average=True)),
        (("AvgC", "PSC", "Avg"), Odds(1.9, 3.4, 4.0, 1.9, 1.9, closing=False, market_average=False)),
        (("AvgC", "PSC", "Avg", "VC"), None),
    ],
)
@pytest.mark.parametrize("bad_price", ["0", "2.1\xa0x", "21"])
def test_a_bad_price_gives_way_to_the_next_best_set(spoilt, expected, bad_price):
    books = {"MaxC": 2.05, "VC": 1.9, "Avg": 2.2, "PSC": 2.1, "AvgC": 2.0}
    header = "".join(f",{book}H,{book}D,{book}A" for book in books)
    cells = "".join(f",{bad_price if book in spoilt else price},3.4,4" for book, price in books.items())
    (match,) = read(f"{MAIN}{header},Avg>2.5,Avg<2.5\nE0,17/08/24,,A,B,1,0{cells},1.9,1.9\n")
    assert (match.score, match.odds) == ((1, 0), expected)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("title", ["", "*** Results ***\n", "Årets kamper\n", "«Results»\n"])
def test_symbols_among_the_names_do_not_change_the_encoding(encoding, title):
    text = title + HEADER + "2024-03-31,../x,=1+1,2,1\n2024-03-31,$x$,ÉÉ Ålesund,2,1\n"
    assert [match[:2] for match in read(text.encode(encoding))] == [("../x", "=1+1"), ("$x$", "ÉÉ Ålesund")]


@pytest.mark.parametrize(
    "row",
    [
        "Molde,BYE,,",
        "(bye),Molde,0,3",
        "Molde,,bye,",
        "Molde,spielfrei,,",
        "Winner of match 3,Molde,,",
        "Winner SF1,Winner SF2,,",
        "Molde,Winner Odd/Start,,",
    ],
)
def test_a_bye_or_a_tie_yet_to_be_decided_is_no_club(row):
    assert read(f"{CLEAN}2024-04-21,{row}\n") == read(CLEAN)


@pytest.mark.parametrize("goals", ["P,P", "postponed,", "PPD,PPD"])
def test_goals_may_say_that_a_match_is_postponed(goals):
    assert read(f"{HEADER}2024-04-21,Molde,Odd,{goals}\n")[0].status is Status.POSTPONED


@pytest.mark.parametrize(
    ("score", "shootout"), [("1-1 (4-3)", (4, 3)), ("1-1 aet (4-3)", (4, 3)), ("1-1 (0-1)", None)]
)
def test_a_bracket_with_more_goals_than_a_draw_is_its_shootout(score, shootout):
    (match,) = read(f"home,away,score\nMolde,Odd,{score}\n")
    assert (match.score, match.shootout) == ((1, 1), shootout)


@pytest.mark.parametrize("cells", ["2,1,scheduled", ",,finished"])
def test_a_status_at_odds_with_the_score_is_pointed_out(cells):
    (feed,) = read_feeds(f"{HEADER.strip()},status\n2024-04-21,Molde,Odd,{cells}\n".encode(), "results.csv")
    assert not feed.matches[0].decided
    assert "line 2: this match is marked" in feed.warnings[0]


@pytest.mark.parametrize("heading", ["Div", "Division"])
def test_your_own_divisions_are_kept_apart_and_are_not_a_providers(heading):
    text = f"{heading},{HEADER}D1,2024-04-21,A,B,1,0\nD2,2024-04-21,C,D,1,0\n"
    feeds = read_feeds(text.encode(), "results.csv")
    assert [(feed.provider, feed.code) for feed in feeds] == [("own", "D1"), ("own", "D2")]


@pytest.mark.parametrize("club", ["Umeå", "UMEÅ", "Tromsø", "Malmö", "Bogotá"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_a_file_may_end_in_an_accented_letter(club, encoding):
    text = f"date,home_goals,away_goals,home,away\n2024-03-31,2,1,Molde,Lyn\n2024-04-07,0,0,Lyn,{club}"
    assert read(text.encode(encoding))[-1].away == club


def warnings_of(content):
    return read_feeds(content.encode(), "results.csv")[0].warnings


def test_a_walkover_noted_beside_its_score_is_awarded():
    (match,) = read("home,away,score\nA,B,3-0 w/o\n")
    assert (match.status, match.score) == (Status.AWARDED, (3, 0))


@pytest.mark.parametrize("opening", ["{day},A,B,1,0\n", "{day},,,,\n,A,B,1,0\n"])
def test_a_date_given_once_holds_for_the_rows_below(opening):
    days = [date(2024, 3, 31), date(2024, 4, 7)]
    content = HEADER + "".join(f"{opening.format(day=day)},C,D,2,2\n,E,F,,\n" for day in days)
    assert [match.day for match in read(content)] == [days[0]] * 3 + [days[1]] * 3
    assert not warnings_of(content)


@pytest.mark.parametrize(
    "opening",
    [
        "2024-04-01,A,B,1,0\n2024-04-02,C,D,1,0\n",
        "2024-04-01,A,B,,\n2024-04-01,C,D,,\n",
    ],
)
def test_fixtures_without_a_date_are_not_given_the_one_above(opening):
    content = f"{HEADER}{opening},A,C,,\n,B,D,,\n,A,D,,\n2024-06-01,B,A,,\n"
    assert [match[:2] for match in read(content)] == [("A", "B"), ("C", "D"), ("B", "A")]
    assert "line 4: this fixture has no date yet" in warnings_of(content)[0]


@pytest.mark.parametrize(
    "spelling", ["{0.month}/{0.day}/{0.year}", "{0.day}.{0.month}.{0.year}", "{0:%d/%m/%y}"]
)
def test_many_years_are_not_taken_for_the_days_of_a_month(spelling):
    days = [date(year, 4, day) for year in range(1990, 2025) for day in (1, 8, 15)]
    content = HEADER + "".join(f"{spelling.format(day)},A,B,1,0\n" for day in days)
    assert [match.day for match in read(content)] == days


def test_a_result_that_lacks_a_club_is_no_bye():
    with pytest.raises(InputError, match="line 2: this result has no away club"):
        read(f"entry,{HEADER}Free,2024-04-01,A,,1,0\n")


def test_dates_that_a_spreadsheet_half_converted_are_refused():
    days = [date(2024, 3, 8), date(2024, 10, 8), "17/08/2024", "24/08/2024", "31/08/2024", date(2024, 7, 9)]
    rows = [HEADER.strip().split(","), *([day, "A", "B", 1, 0] for day in days)]
    with pytest.raises(InputError, match="swapped day and month"):
        read(feed_files.xlsx(Results=rows))


def test_a_mistyped_year_is_pointed_out():
    content = feed_files.own_csv(simulate_league(date(2024, 11, 2))).decode()
    assert not warnings_of(content)
    (warning,) = warnings_of(content.replace("2025-01-04", "2024-01-04", 1))
    assert "2024-01-04 is months from every other date" in warning


def test_a_club_known_only_by_its_bye_is_pointed_out():
    (warning,) = warnings_of(CLEAN + "2024-04-14,Molde,BYE,,\n2024-04-14,Brann,BYE,,\n")
    assert "line 6: 'Brann' has a bye" in warning


def test_a_habit_is_pointed_out_only_a_few_times():
    warnings = warnings_of(CLEAN + "Next round,,,,\n" * 30)
    assert len(warnings) == 3
    assert "likewise line 8, line 9" in warnings[-1] and warnings[-1].endswith("and 15 more")


def test_a_row_with_an_open_quote_can_be_left_out():
    (feed,) = read_feeds(
        CLEAN.replace("Bodø", '"Bodø').encode(), "results.csv", FileLayout(skip_bad_rows=True)
    )
    assert feed.matches == read(CLEAN)[1:] and "line 2: a quote is never closed" in feed.warnings[0]


def test_a_column_that_is_mostly_unreadable_may_be_the_wrong_one():
    text = "home,away,result,tally\nA,B,good,2-1\nB,A,poor,0-1\n"
    with pytest.raises(InputError, match=r"line 2: 'good' is not a score.* 'A 2-1 B'.* --column score=tally"):
        read(text)
    (feed,) = read_feeds(text.encode(), "results.csv", FileLayout(columns={"score": "tally"}))
    assert [match.score for match in feed.matches] == [(2, 1), (0, 1)]
