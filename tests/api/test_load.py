import io
from datetime import UTC, date, datetime

import pandas as pd
import pytest

import pitchcast
from pitchcast.domain.invented_league import simulate_league
from pitchcast.domain.match import Odds, Pair, Status
from tests.support.feed_files import main_fixtures_csv, main_league_csv, own_csv
from tests.support.forecasts import simulate_cup

CLUBS = ("Arsenal", "Chelsea", "Man City", "Nott'm Forest")
MATCHES = [
    match._replace(shots=Pair(12, row), odds=Odds(2.1, 3.4, 3.6, 1.9, 2.0))
    for row, match in enumerate(simulate_league(date(2024, 8, 17), clubs=CLUBS))
]


@pytest.fixture
def files(tmp_path):
    """A provider's results with closing odds, and its fixtures with earlier ones."""
    paths = tmp_path / "E0.csv", tmp_path / "fixtures.csv"
    paths[0].write_bytes(main_league_csv(MATCHES[:-2]))
    paths[1].write_bytes(main_fixtures_csv(MATCHES[-2:]))
    return paths


def held(results):
    return [(record.competition, record.matches) for record in results.records]


def parsed(path, **options):
    return pd.read_csv(path, parse_dates=["Date"], dayfirst=True, **options)


SHAPES = {
    "as read": lambda paths: map(pd.read_csv, paths),
    "parsed dates": lambda paths: map(parsed, paths),
    "dates in the index": lambda paths: [parsed(path, index_col="Date") for path in paths],
    "an index with no name": lambda paths: [parsed(p, index_col="Date").rename_axis(None) for p in paths],
    "nullable": lambda paths: [parsed(path).convert_dtypes() for path in paths],
    "joined, so goals are floats": lambda paths: pd.concat(map(pd.read_csv, paths)),
    "shuffled": lambda paths: [pd.read_csv(path).sample(frac=1, random_state=1) for path in paths],
    "beside a path": lambda paths: [pd.read_csv(paths[0]), str(paths[1])],
    "fed back": lambda paths: pitchcast.load(*paths).matches,
    "fed back through a file": lambda paths: pd.read_csv(
        io.StringIO(pitchcast.load(*paths).matches.to_csv())
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_dataframe_gives_what_its_file_gives(files, shape):
    assert held(pitchcast.load(SHAPES[shape](files))) == held(pitchcast.load(*files))


def test_the_table_of_matches(files):
    matches = pitchcast.load(*files).matches
    first, last = matches.iloc[0], matches.iloc[-1]
    assert (len(matches), first.league, first.season) == (12, "Premier League", "2024-25")
    assert (first.home, first.away) == ("Arsenal", "Nottingham Forest")
    assert (first.home_goals, first.away_goals, first.kickoff) == (*MATCHES[0].score, MATCHES[0].kickoff)
    assert (last.home_goals is pd.NA, last.status, last.odds_closing) == (True, "scheduled", False)


def test_a_cup_is_fed_back_whole(tmp_path):
    ties = simulate_cup()
    ties[0] = ties[0]._replace(kickoff=datetime(2025, 5, 3, 23, tzinfo=UTC))
    ties[-1] = ties[-1].as_fixture()._replace(status=Status.POSTPONED)
    (tmp_path / "cup.csv").write_bytes(own_csv(ties))
    results = pitchcast.load(tmp_path / "cup.csv")
    assert results.matches.home_penalties.count() > 0
    assert held(pitchcast.load(results.matches)) == held(results)


def test_a_kickoff_at_midnight_may_fall_after_the_day_of_its_match():
    row = {"date": "2025-05-03", "kickoff": pd.Timestamp("2025-05-04T00:00Z"), "home": "A", "away": "B"}
    [match] = pitchcast.load(pd.DataFrame([row])).records[0].matches
    assert (match.day, match.kickoff) == (date(2025, 5, 3), row["kickoff"])


@pytest.mark.parametrize("name", ["new/DNK.csv", "mmz4281/0304/E0.csv", "mmz4281/2425/SP2.csv"])
def test_real_files_as_dataframes(data, name):
    path = data / "football-data-co-uk" / name
    results = pitchcast.load(path)
    assert held(pitchcast.load(results.matches)) == held(results)
    frame = pd.read_csv(path, encoding="latin-1", usecols=lambda heading: True)
    assert held(pitchcast.load(frame)) == held(results)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("missing.csv", "missing.csv: cannot be read"),
        ([], "No file given"),
        (pd.DataFrame(), "DataFrame: is empty"),
        (pd.DataFrame({"a": [1]}), "under a header such as date,home"),
        (pd.DataFrame([{"home": "A", "away": "B", "hg": 1.5, "ag": 0}]), "DataFrame, line 2: '1.5' is not"),
        ({"home": ["A"]}, "paths and pandas DataFrames, not dict"),
    ],
)
def test_what_cannot_be_read_is_named(source, message):
    with pytest.raises(pitchcast.InputError, match=message):
        pitchcast.load(source)


@pytest.mark.parametrize(
    ("key", "clubs", "kept"),
    [
        ("champions-league", ("Arsenal", "Inter", "Benfica", "Celtic"), True),
        ("euro", ("Spain", "Italy", "Norway", "Wales"), True),
        ("world-cup", ("Spain", "Brazil", "Japan", "Ghana"), True),
        ("liga-mx", ("Toluca", "Atlas", "Necaxa", "Puebla"), True),
        ("champions-league", ("Red Lion", "Dog & Duck", "Railway", "Old Boys"), False),
    ],
)
def test_a_league_column_names_a_preset_if_the_clubs_are_its_own(key, clubs, kept):
    frame = pd.read_csv(io.BytesIO(own_csv(simulate_league(date(2024, 8, 17), clubs=clubs))))
    (record,) = pitchcast.load(pitchcast.load(frame, preset=key).matches).records
    assert record.competition.division == (key if kept else "")


def test_a_providers_file_keeps_its_other_columns_apart_from_prices(files):
    frame = pd.read_csv(files[0]).assign(Referee="A Whistle", HC=7, B365CH=2.1, rest_days=3.5)
    matches = pitchcast.load(frame).matches
    assert matches.iloc[0, -3:].to_dict() == {"Referee": "A Whistle", "HC": 7, "rest_days": 3.5}
    assert list(matches)[:-3] == list(pitchcast.load(files[0]).matches)
