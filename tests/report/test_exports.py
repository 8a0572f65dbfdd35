import csv
import io
import json
from datetime import UTC, date, datetime

import jsonschema
import pandas as pd
import pytest

from pitchcast.report.tables.exports import downloads, rows_as_csv, safe_csv
from pitchcast.store import archive
from pitchcast.store.competition import load_competition
from tests.support.reports import CUP, HOSTILE, LEAGUE, REVIEWED


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize("text", ["=1+1", "+47", "-x", "@SUM(A1)", " =1", "\t=1"])
def test_text_never_becomes_a_formula(text):
    assert safe_csv(pd.DataFrame({text: [text]})) == rows_as_csv([{text: text}]) == f"'{text}\n" * 2


def test_numbers_dates_and_plain_text_are_written_as_they_are():
    row = [-0.25, -3, None, date(2025, 5, 3), datetime(2025, 5, 3, 15, tzinfo=UTC), 'Bodø, "Glimt"']

    written = safe_csv(pd.DataFrame([row], columns=list("abcdef"))).splitlines()[1]

    assert written == '-0.25,-3,,2025-05-03,2025-05-03T15:00:00+00:00,"Bodø, ""Glimt"""'
    assert rows_as_csv([dict(zip("abcdef", row, strict=True))]).splitlines()[1] == written


@pytest.mark.slow
def test_every_forecast_validates_against_the_schema(files):
    schema = json.loads(files["forecast.schema.json"])
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)

    for path in (
        f"{key}/{name}.json" for key in (LEAGUE, CUP) for name in ("forecast", f"rounds/{REVIEWED}")
    ):
        document = json.loads(files[path])
        validator.validate(document)
        document["fixtures"][0]["p_home"] = "likely"
        assert not validator.is_valid(document)


@pytest.mark.slow
def test_the_download_is_the_stored_forecast(db, files):
    rehearsed = load_competition(db, LEAGUE).forecast.model_copy(update={"reconstructed": True})
    assert files[f"{LEAGUE}/forecast.json"] == rehearsed.model_dump_json()


@pytest.mark.slow
def test_a_round_keeps_its_own_fixtures(db, files):
    kept = json.loads(files[f"{LEAGUE}/rounds/{REVIEWED}.json"])["fixtures"]

    assert {each["key"] for each in kept} == {
        match.key for match in archive.load_rounds(db, LEAGUE)[0].matches
    }


@pytest.mark.slow
def test_each_kind_of_competition_gets_the_tables_that_it_can_fill(db, files):
    names = downloads(load_competition(db, LEAGUE).forecast, [], [])
    league, cup = ({name for name in names if f"{key}/{name}.csv" in files} for key in (LEAGUE, CUP))

    assert set(names) - league == {"cup", "strength-history"}
    assert {"cup", "fixtures", "strengths", "track-record"} <= cup
    assert not {"table", "places"} & cup


@pytest.mark.slow
def test_the_tables_carry_the_forecasts_numbers(db, files):
    forecast = load_competition(db, LEAGUE).forecast
    fixture, team, leader = forecast.fixtures[0], forecast.teams[-1], forecast.season[0]

    def table(name):
        return rows(files[f"{LEAGUE}/{name}.csv"])

    assert float(table("fixtures")[0]["p_away"]) == fixture.p_away
    assert float(table("scores")[0]["p_2_1"]) == fixture.scores[2][1]
    assert float(table("strengths")[-1]["strength_q05"]) == team.strength.q05 < 0
    assert float(table("table")[0]["p_title"]) == leader.zones["title"]
    assert float(table("places")[0]["p_2"]) == leader.rank_probabilities[1]


@pytest.mark.slow
def test_every_table_is_square_and_holds_no_formula(files):
    for path in (path for path in files if path.endswith(".csv")):
        for row in rows(files[path]):
            assert None not in row and None not in row.values(), path
            assert not any(cell.startswith("=") for cell in row.values()), path
    teams = {row["team"].removeprefix("'") for row in rows(files[f"{LEAGUE}/table.csv"])}
    assert teams >= {*HOSTILE, "Bodø/Glimt"}


@pytest.mark.slow
def test_the_track_record_gives_no_market_figure_away(db, files):
    calls, record = load_competition(db, LEAGUE).calls, files[f"{LEAGUE}/track-record.csv"]

    assert len(rows(record)) == len(calls)
    assert not any(f"{chance:.6f}"[:-1] in record.decode() for chance in calls[0].market)
