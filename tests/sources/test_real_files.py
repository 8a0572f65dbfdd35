"""Every provider's real files, against counts made without the readers."""

import json
import re
from collections import Counter
from datetime import UTC, date, datetime

import pytest

from pitchcast.config.presets.catalog import country_name
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Status
from pitchcast.sources.read import read_file


def matches_in(path):
    return [match for feed in read_file(path) for match in feed.matches]


def find(matches, home, away):
    return next(match for match in matches if match.home.startswith(home) and match.away.startswith(away))


def counted_independently(path):
    raw = path.read_bytes()
    if path.suffix == ".csv":
        return len(re.findall(rb"(?m)^.*?[,;](?:\d\d[/.]\d\d[/.]\d+|\d{4}-\d\d-\d\d)[,;]", raw))
    if path.suffix == ".txt" and b"# Matches" not in raw:  # a tournament gives each match's ground
        return raw.count(b" @ ")
    if path.suffix == ".txt":
        return int(re.search(rb"# Matches +(\d+)", raw)[1]) - sum(
            b"N.N." in line for line in raw.splitlines()
        )
    document = json.loads(raw)
    records = document["matches"] if isinstance(document, dict) else document
    return sum("homeTeam" not in record or bool(record["homeTeam"]["name"]) for record in records)


def test_every_file_reads_to_its_count(data):
    providers = ("football-data-co-uk", "football-data-org", "openfootball", "openligadb")
    files = (path for provider in providers for path in (data / provider).rglob("*.*"))
    paths = [path for path in files if path.suffix in (".csv", ".json", ".txt")]
    paths.remove(data / "football-data-co-uk/odd/9394_B1_is_html.csv")
    assert len(paths) > 200
    assert {path: len(matches_in(path)) for path in paths} == {p: counted_independently(p) for p in paths}


def test_a_main_league_file_is_the_season_its_folder_names(data):
    for path in (data / "football-data-co-uk/mmz4281").glob("[129][09][12]?/*.csv"):
        assert {match.season[2:].replace("-", "") for match in matches_in(path)} == {path.parent.name}


def test_a_web_page_is_refused(data):
    with pytest.raises(InputError, match=r"9394_B1_is_html.csv: is a web page"):
        read_file(data / "football-data-co-uk/odd/9394_B1_is_html.csv")


def test_a_file_saved_by_excel_matches_the_original(data):
    original = matches_in(data / "football-data-co-uk/new/NOR.csv")
    saved = matches_in(data / "football-data-co-uk/odd/NOR_excel_semicolons.csv")
    assert all(match.odds for match in original)
    assert saved[: len(original)] == original


def test_old_files_are_read_day_first(data):
    folder = data / "football-data-co-uk/mmz4281"
    assert matches_in(folder / "9394/E0.csv")[0].day == date(1993, 8, 14)
    assert matches_in(folder / "0001/D1.csv")[0].day == date(2000, 8, 11)
    assert all(match.decided and match.odds for match in matches_in(folder / "1819/SC0.csv"))


def test_columns_are_read_by_name_as_they_come_and_go(data):
    folder = data / "football-data-co-uk/mmz4281"
    assert all(
        match.odds.closing and match.odds.market_average for match in matches_in(folder / "2526/E0.csv")
    )
    opener = matches_in(folder / "2627/E1.csv")[0]
    assert (opener.xg, opener.shots, opener.odds[:5]) == (
        (1.97, 0.84),
        (18, 10),
        (1.48, 4.27, 6.5, 1.82, 1.91),
    )


def test_an_unmarked_awarded_score_counts_and_has_no_statistics(data):
    match = find(matches_in(data / "football-data-co-uk/mmz4281/2425/D1.csv"), "Union Berlin", "Bochum")
    assert (match.score, match.shots) == ((0, 2), None)


def test_uk_times_of_a_foreign_league_agree_with_utc_from_another_provider(data):
    uk = matches_in(data / "football-data-co-uk/mmz4281/2425/D1.csv")
    utc = {match.kickoff for match in matches_in(data / "football-data-org/BL1_2024_finished.json")}
    assert uk[0].kickoff == datetime(2024, 8, 23, 18, 30, tzinfo=UTC)
    assert sum(match.kickoff in utc for match in uk) >= 300


def test_the_fa_cup_totals_its_goals_after_90_minutes(data):
    scores = [match.score for match in matches_in(data / "openfootball/txt/england/2024-25/facup.txt")]
    assert [sum(side) for side in zip(*scores, strict=True)] == [186, 164]


def test_football_txt_agrees_with_football_json(data):
    for text, listed in [
        ("england/2023-24/1-premierleague", "2023-24/en.1"),
        ("england/2024-25/2-championship", "2024-25/en.2"),
    ]:
        from_text = matches_in(data / f"openfootball/txt/{text}.txt")
        from_json = matches_in(data / f"openfootball/json/{listed}.json")
        assert {m._replace(round="") for m in from_text} == {m._replace(round="") for m in from_json}
    assert sum(match.playoff for match in from_text) == 5


def test_football_txt_marks_awarded_and_postponed_matches(data):
    folder = data / "openfootball/txt"
    awarded = find(matches_in(folder / "deutschland/2024-25/1-bundesliga.txt"), "1. FC Union", "VfL Bochum")
    assert (awarded.status, awarded.score) == (Status.AWARDED, (0, 2))
    statuses = [match.status for match in matches_in(folder / "england/2025-26/1-premierleague.txt")]
    assert statuses.count(Status.POSTPONED) == 3


def test_openligadb_cup_scores_agree_with_openfootball(data):
    def endings(matches):
        return sorted((m.day, m.score, m.extra_time or (), m.shootout or ()) for m in matches if m.decided)

    expected = endings(matches_in(data / "openfootball/txt/deutschland/2025-26/cup.txt"))
    assert sum(bool(ending[2]) for ending in expected) == 11
    assert endings(matches_in(data / "openligadb/dfb_2025.json"))[: len(expected)] == expected


def test_every_international_is_read_with_its_shootout(data):
    matches = matches_in(data / "international/results.csv")
    assert len(matches) == (data / "international/results.csv").read_bytes().count(b"\n") - 1
    final = next(match for match in matches if match.day == date(2022, 12, 18))
    assert (final.home, final.score, final.winner, final.neutral) == ("Argentina", (3, 3), "home", True)
    assert (final.tournament, final.season) == ("FIFA World Cup", "2022")


def test_stages_groups_and_countries_are_as_the_files_say(data):
    def count(path, field):
        return Counter(getattr(match, field) for match in matches_in(data / path))

    assert count("openfootball/json/2022-23/en.2.json", "stage") == {"": 552, "Playoffs": 5}
    assert count("openfootball/txt/europe/denmark/2024-25_dk1.txt", "stage")["Championship"] == 30
    assert count("openfootball/txt/euro/2024--germany/euro.txt", "group")["Group F"] == 6
    assert count("football-data-org/WC_2026_before_kickoff.json", "group")["Group L"] == 6
    for path in (data / "openfootball/txt/champions-league").rglob("*.txt"):
        matches = matches_in(path)
        assert all(country_name(m.home_country) != m.home_country and "(" not in m.away for m in matches)
        assert {len(group) for group in {match.group for match in matches}} <= {0, len("Group A")}
