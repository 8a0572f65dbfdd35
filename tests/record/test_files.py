from collections import Counter

import pytest

from pitchcast.api.files import results_from_files
from pitchcast.config.presets.catalog import division_key, load_division, load_preset, preset_keys
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Status
from pitchcast.domain.text import fold
from pitchcast.sources.providers.wikipedia.article import split_title
from tests.support import feed_files
from tests.support.merging import CLUBS, SEASON, clubs_of, fixtures, respelt

ENGLISH = ["Arsenal", "Chelsea", "Man City", "Man United", "Wolves", "Leeds", "Fulham", "Everton"]
IN_ENGLAND = respelt(SEASON, dict(zip(CLUBS, ENGLISH, strict=True)))
KNOCKOUT = b"""date,home,away,home_goals,away_goals
2025-01-04,Manchester City FC,Tinytown,3,0
2025-01-04,LEEDS,Littleby,1,0
2025-02-08,LEEDS,Manchester City FC,0,1
"""


@pytest.fixture
def read(tmp_path):
    def read(*contents, **options):
        for number, content in enumerate(contents):
            (tmp_path / f"{number}.txt").write_bytes(content)
        return results_from_files([tmp_path / f"{number}.txt" for number in range(len(contents))], **options)

    return read


def test_an_unknown_preset_names_the_nearest():
    with pytest.raises(InputError, match="Nearest: premier-league"):
        load_preset("premier-leage")


@pytest.mark.parametrize("key", preset_keys())
def test_a_preset_is_complete(key):
    preset = load_preset(key)
    spellings = Counter(
        spelling for club, others in preset.aliases.items() for spelling in set(map(fold, (club, *others)))
    )
    assert set(spellings.values()) == {1} or not preset.country
    assert division_key(preset.name) == key
    titles = [t for s in preset.sources if s.type == "wikipedia" for t in s.code.splitlines()]
    codes = [s.code for s in preset.sources if s.code and s.type != "wikipedia"]
    assert {division_key(split_title(title.format(season=2026))[0]) for title in titles} <= {key}
    assert set(map(division_key, codes)) <= {key}
    assert titles or key == "mls"  # whose articles have no grid
    assert "football-data-org" not in {source.type for source in preset.sources}  # it needs a key


@pytest.mark.parametrize(
    "code", ["E2", "E3", "EC", "SC0", "SC1", "SC2", "SC3", "SP2", "I2", "F2", "B1", "T1", "G1", "DNK", "BL3"]
)
def test_a_division_without_a_preset_is_a_league_of_a_country(code):
    division = load_division(division_key(code))
    assert (division.kind, bool(division.country)) == ("league", True)


def test_a_providers_file_picks_its_preset_and_own_files_join_it(read):
    own, calendar = (
        feed_files.own_csv(IN_ENGLAND[20:30]),
        feed_files.icalendar(fixtures(IN_ENGLAND[30:]), "Fixtures"),
    )
    (results,) = read(feed_files.main_league_csv(IN_ENGLAND[:20]), own, calendar)
    assert (results.competition.key, len(results.matches)) == ("premier-league", 56)
    assert results.providers == ("football-data-co-uk", "icalendar", "own")
    assert "Wolverhampton Wanderers" in clubs_of(results.matches)


def test_leagues_without_a_preset_group_by_their_code(read):
    polish = feed_files.extra_league_csv(SEASON, "Poland", "Ekstraklasa")
    found = read(*(feed_files.main_league_csv(IN_ENGLAND, div) for div in ("E3", "E0")), polish)
    assert [(r.competition.name, r.competition.country, r.competition.tier) for r in found] == [
        ("Premier League", "England", 1),
        ("League Two", "England", 4),
        ("Ekstraklasa", "Poland", 1),
    ]


def test_own_files_are_one_league_unless_their_clubs_differ(read):
    found = read(*map(feed_files.own_csv, (SEASON[:30], IN_ENGLAND, SEASON[30:50], SEASON[50:])))
    assert [len(results.matches) for results in found] == [56, 56]


def test_another_countrys_premier_league_gets_no_preset(read):
    rows = [f"Premier League,{m.day},{m.home},{m.away},1,0" for m in SEASON]
    (results,) = read("\n".join(["league,date,home,away,home_goals,away_goals", *rows, ""]).encode())
    assert (results.competition.country, results.competition.rules.clubs) == ("", None)


def test_a_file_of_another_league_is_refused(read):
    with pytest.raises(InputError, match=r"wrong competition.*La Liga \(SP1\), not Primeira Liga"):
        read(feed_files.main_league_csv(SEASON, "SP1"), preset="primeira-liga")


def test_under_an_unknown_title_the_clubs_decide(read):
    assert read(feed_files.openfootball_json(IN_ENGLAND, "Top Flight"), preset="premier-league")
    with pytest.raises(InputError, match="wrong competition"):
        read(feed_files.openfootball_json(SEASON, "Top Flight"), preset="premier-league")


@pytest.mark.parametrize("options", [{}, {"kind": "cup"}, {"preset": "fa-cup"}])
def test_a_cup_shows_its_clubs_as_the_leagues_beside_it_do(read, options):
    league, cup = read(KNOCKOUT, feed_files.main_league_csv(IN_ENGLAND), **options)
    assert (league.competition.kind, cup.competition.kind) == ("league", "cup")
    assert clubs_of(cup.matches) - clubs_of(league.matches) == {"Tinytown", "Littleby"}


def test_what_makes_a_file_a_cup(read):
    undated, one_round = b"home,away,score\nA,B,1-0\n", feed_files.own_csv(SEASON[:4])
    assert read(undated)[0].competition.kind == "cup"
    assert read(one_round, kind="cup")[0].competition.kind == "cup"
    assert {read(feed_files.own_csv(SEASON[:n]))[0].competition.kind for n in range(1, 57)} == {"league"}
    assert read(undated, preset="eliteserien")[0].competition.kind == "league"


def test_a_file_with_no_matches_is_refused(read):
    with pytest.raises(InputError, match=r"0\.txt: no matches"):
        read(feed_files.own_csv([]))


def test_real_playoffs_stay_out_of_every_norwegian_season(data):
    (results,) = results_from_files([data / "football-data-co-uk/new/NOR.csv"])
    for season in map(str, range(2012, 2026)):
        league = [match for match in results.matches if match.season == season and not match.playoff]
        assert (len(league), len(clubs_of(league))) == (240, 16)
    assert results.source_names["HamKam"] == ("Ham-Kam", "HamKam")
    (saved,) = results_from_files([data / "football-data-co-uk/odd/NOR_excel_semicolons.csv"])
    assert {m for m in saved.matches if m.season < "2026"} == {
        m for m in results.matches if m.season < "2026"
    }


@pytest.mark.parametrize("file", ["new/DNK.csv", "mmz4281/2425/SC0.csv", "mmz4281/1920/F1.csv"])
def test_no_real_match_is_merged_with_another(data, file):
    path = data / "football-data-co-uk" / file
    (results,) = results_from_files([path])
    assert len({match.key for match in results.matches}) == len(path.read_bytes().splitlines()) - 1


def test_the_real_file_of_the_wrong_country_is_refused(data):
    with pytest.raises(InputError, match="wrong competition"):
        results_from_files([data / "football-data-co-uk/odd/9394_P1_holds_SP1.csv"], preset="primeira-liga")


def test_a_real_award_is_learnt_from_a_second_provider(data):
    files = ["football-data-co-uk/mmz4281/2425/D1.csv", "openfootball/json/2024-25/de.1.json"]
    (results,) = results_from_files([data / file for file in files])
    assert [match[:2] for match in results.matches if match.status is Status.AWARDED] == [
        ("Union Berlin", "Bochum")
    ]


@pytest.mark.parametrize(
    "patterns",
    [
        ["*/txt/england/2024-25/facup.txt", "*/mmz4281/2425/E?.csv", "*/json/2024-25/en.?.json"],
        ["*/txt/deutschland/2024-25/cup.txt", "*/mmz4281/2425/D?.csv"],
        ["openligadb/*.json", "*/txt/deutschland/2025-26/*.txt"],
        ["*/txt/europe/norway/2025_no[c2]*.txt", "*/new/NOR.csv"],
    ],
)
def test_every_real_league_club_is_in_its_cup_under_the_same_name(data, patterns):
    *leagues, cup = results_from_files([path for pattern in patterns for path in data.glob(pattern)])
    season = cup.matches[-1].season
    members = clubs_of(match for league in leagues for match in league.matches if match.season == season)
    assert len(members) >= 32
    assert members <= clubs_of(cup.matches)


def test_the_lists_know_every_real_spelling_of_a_preset_league(data):
    patterns = ["*/mmz4281/*/??.csv", "*/mmz4281/*/SP1.csv", "*/json/*/*.json", "football-data-org/[BP]L*"]
    for results in results_from_files([path for pattern in patterns for path in data.glob(pattern)]):
        if results.competition.key in preset_keys():
            assert results.source_names.keys() <= load_division(results.competition.key).aliases.keys()


@pytest.mark.parametrize(
    ("name", "round_name", "kind"),
    [("results-final", "1", "league"), ("results", "Semi-final", "cup"), ("county_cup_2024", "1", "cup")],
)
def test_a_first_round_is_a_cup_when_its_file_says_so(tmp_path, name, round_name, kind):
    path = tmp_path / f"{name}.csv"
    path.write_text(
        f"round,date,home,away,score\n{round_name},2024-05-04,A,B,1-0\n{round_name},2024-05-04,C,D,\n"
    )
    assert results_from_files([path])[0].competition.kind == kind


@pytest.mark.parametrize(
    ("code", "name"), [("WC", "World Cup"), ("EC", "European Championship"), ("CLI", "CLI")]
)
def test_a_tournament_in_its_group_stage_is_a_cup(read, code, name):
    content = feed_files.football_data_org_json([m._replace(round="1") for m in fixtures(SEASON[:12])], code)
    (results,) = read(content.replace(b"REGULAR_SEASON", b"GROUP_STAGE"))
    assert (results.competition.kind, results.competition.name) == ("cup", name)
    assert (results.matches[0].phase, results.matches[0].round) == ("table", "Round 1")


@pytest.mark.parametrize("stage", ["Group A", "League stage"])
def test_one_group_in_which_all_meet_is_a_league(read, stage):
    (results,) = read(feed_files.own_csv([match._replace(round=stage) for match in SEASON[:32]]))
    assert results.competition.kind == "league"


INTERNATIONAL = b"""= UEFA Champions League 2024/25
Round of 16
  Tue Mar/4 2025
    21.00  Arsenal FC (ENG) v FC Barcelona (ESP)  1-0 (0-0)
           Nacional (POR) v Nacional (AND)  2-0 (1-0)
"""


def test_country_tags_stay_only_on_namesakes(read):
    (cup,) = read(INTERNATIONAL)
    assert cup.matches[0].home_country == "ENG"
    assert clubs_of(cup.matches) == {"Arsenal", "Barcelona", "Nacional (POR)", "Nacional (AND)"}
    assert cup.source_names["Arsenal"] == ("Arsenal FC (ENG)",)
    assert cup.matches[0].kickoff.hour == 20


def test_an_international_cup_shows_its_clubs_as_their_leagues_do(read):
    in_spain = respelt(SEASON, {CLUBS[0]: "Barcelona"})
    *_, cup = read(
        INTERNATIONAL, feed_files.main_league_csv(IN_ENGLAND), feed_files.main_league_csv(in_spain, "SP1")
    )
    assert cup.matches[0][:2] == ("Arsenal", "Barcelona")


def test_a_preset_is_found_by_another_name_for_its_competition():
    assert {load_preset(name).key for name in ("EPL", "E0", "Premier League")} == {"premier-league"}
