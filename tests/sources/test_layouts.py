"""Each refusal names an option, and that option gets past it."""

import io
import re
import shlex
import zipfile
from datetime import date

import click
import pytest

from pitchcast import load
from pitchcast.cli.files import file_options, load_files
from pitchcast.config.load import load_config
from pitchcast.domain.errors import InputError
from pitchcast.domain.source import FileLayout
from pitchcast.sources.read import read_feeds
from tests.support import feed_files

HEADER = "date,home,away,score"
ROW = "2025-03-04,A,B,2-1"


def load_with(path, flags):
    @click.command()
    @file_options
    def command(**options):
        return load_files([path], options)

    return command.main(list(flags), standalone_mode=False)


def loaded(path, flags=""):
    return load_with(path, shlex.split(flags)).matches


@pytest.mark.parametrize(
    ("text", "refused", "flags"),
    [
        (f"date,Us,Them,score\n{ROW}", "", "--column home=Us --column 'away= them'"),
        (f"date,home,Them,score\n{ROW}", "", "--column away=Them"),
        (
            "date,Home,Away,Home,Away\n2025-03-04,A,B,2,1",
            "",
            "--column home=Home1 --column away=Away1 --column home_goals=Home2 --column away_goals=Away2",
        ),
        (f"{ROW}\n2025-03-04,C,D,", "", "--column home=2 --column away=3 --column score=4"),
        (f"{HEADER},home_score\n{ROW},x", "", "--column home_goals=none"),
        (f"{HEADER}\n04/03/2025,A,B,2-1", "", "--dates day-first"),
        (f"{HEADER}\n03/04/2025,A,B,2-1", "", "--dates month-first"),
        (f"{HEADER}\n25-03-04,A,B,2-1\n25-03-11,B,A,\n25-03-18,A,C,", "", "--dates year-first"),
        (f"{HEADER}\nsoon,B,A,1-0\n{ROW}\n2025-03-05,A,A,1-0\n2025-03-06,A,C,two", "", "--skip-bad-rows"),
        ("= Cup 2025\nMar 4\nC v D 2-1 or so\nA v B 2-1", "", "--skip-bad-rows"),
        (f"{HEADER},division\n2025-03-04,C,D,0-0,2\n{ROW},1", "--competition 3", "--competition 1"),
        (
            f"{HEADER},Tier\n2025-03-04,C,D,0-0,2\n{ROW},1",
            "--competition 1",
            "--column league=Tier --competition 1",
        ),
    ],
)
def test_a_refusal_names_the_option_that_gets_past_it(tmp_path, text, refused, flags):
    path = tmp_path / "results.csv"
    path.write_text(f"{text}\n")
    with pytest.raises(InputError, match=flags.split()[0]):
        loaded(path, refused)
    results = loaded(path, flags).dropna(subset="home_goals")
    assert [
        (str(m.date.date()), m.home, m.away, m.home_goals, m.away_goals) for m in results.itertuples()
    ] == [("2025-03-04", "A", "B", 2, 1)]


def test_a_column_that_does_not_exist_cannot_be_named():
    with pytest.raises(InputError, match=r"no column 'host' to name.* home_goals"):
        read_feeds(f"{HEADER}\n{ROW}\n".encode(), "results.csv", FileLayout(columns={"host": "home"}))


def test_a_declared_heading_that_is_not_there_is_pointed_out():
    (feed,) = read_feeds(f"{HEADER}\n{ROW}\n".encode(), "results.csv", FileLayout(columns={"round": "Wek"}))
    assert "has no column headed 'Wek'" in feed.warnings[0]


def test_a_config_takes_the_same_options(tmp_path):
    (tmp_path / "config.yaml").write_text("""competitions:
  - name: Ours
    kind: league
    sources: [{type: file, path: a.csv, code: 1, columns: {home: No}, dates: day-first, skip_bad_rows: yes}]
""")
    (source,) = load_config(tmp_path / "config.yaml").competitions[0].sources
    assert (source.code, source.columns, source.dates, source.skip_bad_rows) == (
        "1",
        {"home": "No"},
        "day-first",
        True,
    )


def test_a_sheet_can_be_picked_and_one_of_standings_is_passed_over(tmp_path):
    header = HEADER.split(",")
    sheets = {
        "Standings": [["Club", "Season", "Group", "Score", "P"], ["A", 2025, "A", "2-1", 1]],
        "North": [header, ROW.split(",")],
        "South": [header, ["2025-03-04", "C", "D", "0-0"]],
    }
    (tmp_path / "a.xlsx").write_bytes(feed_files.xlsx(**sheets))
    assert list(load(tmp_path / "a.xlsx").matches.home) == ["A", "C"]
    assert list(load(tmp_path / "a.xlsx", competition="south").matches.home) == ["C"]


def test_dates_that_a_spreadsheet_half_converted_are_swapped_back_when_declared():
    days = [date(2024, 3, 8), date(2024, 10, 8), "17/08/2024", "24/08/2024", "31/08/2024", date(2024, 7, 9)]
    workbook = feed_files.xlsx(Results=[HEADER.split(","), *([day, "A", "B", "1-0"] for day in days)])
    (feed,) = read_feeds(workbook, "a.xlsx", FileLayout(dates="day-first"))
    assert [f"{match.day:%d.%m}" for match in feed.matches] == [
        "03.08",
        "10.08",
        "17.08",
        "24.08",
        "31.08",
        "07.09",
    ]


def workbook_with(rows, sheets=1):
    """Sheets that have a header, and then these rows of XML."""
    plain, packed = zipfile.ZipFile(io.BytesIO(feed_files.xlsx(A=[HEADER.split(",")]))), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in plain.namelist():
            part = plain.read(name).decode().replace("</sheetData>", f"{rows}</sheetData>")
            archive.writestr(name, re.sub("<sheet [^>]*>", lambda sheet: sheet[0] * sheets, part))
    return packed.getvalue()


@pytest.mark.parametrize(
    ("row", "rows", "sheets", "limit"),
    [
        ('<row r="1048576"><c r="A1048576"><v>1</v></c></row>', 1, 2000, "200 sheets"),
        ('<row r="1048576"><c r="A1048576"><v>1</v></c></row>', 1, 150, "20,000,000 cells"),
        ('<row><c r="XFD1"><v>1</v></c></row>', 1_000_000, 1, "250,000 rows"),
        ('<row><c r="XFD1"><v>1</v></c></row>', 5_000, 1, "20,000,000 cells"),
    ],
    ids=["many sheets", "long sheets", "many rows", "wide rows"],
)
def test_a_small_workbook_that_unfolds_hugely_is_refused(row, rows, sheets, limit):
    with pytest.raises(InputError, match=f"limit of {limit}"):
        read_feeds(workbook_with(row * rows, sheets), "a.xlsx")
