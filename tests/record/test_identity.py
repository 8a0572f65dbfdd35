"""One club under many names, in one competition and across them."""

from pathlib import Path

import pytest

import pitchcast
from pitchcast.api.files import results_from_files
from pitchcast.config.presets.catalog import load_preset
from pitchcast.domain.errors import ClubDoubt
from pitchcast.domain.match import Match
from pitchcast.domain.rules import RuleBook
from pitchcast.record.merge import merge_feeds
from tests.support.merging import (
    CLUBS,
    CO_UK,
    CUP,
    LEAGUE,
    OPEN,
    SEASON,
    feed,
    fixtures,
    moved,
    respelt,
    scored,
)

CASES = Path(__file__).parents[1] / "sources/cases"
FIRST = CLUBS[0]
SIZED = LEAGUE.model_copy(update={"rules": RuleBook(clubs=8)})


def league_of(*names, country="", key="league"):
    competition = LEAGUE.model_copy(update={"country": country, "key": key})
    return merge_feeds(competition, [feed(respelt(SEASON, dict(zip(CLUBS, names, strict=False))))])


def abroad(*ties, above=()):
    """Each club as its name and its country's code, a season for each tie."""
    matches = [
        Match(home[:-4], away[:-4], season=str(year), home_country=home[-3:], away_country=away[-3:])
        for year, (home, away) in enumerate(ties, 2020)
    ]
    return merge_feeds(CUP, [feed(matches, OPEN)], above=[c for r in above for c in r.clubs.values()])


@pytest.mark.parametrize(
    ("preset", "spelling", "club"),
    [
        ("la-liga", "Atl. Madrid", "Atlético Madrid"),
        ("la-liga", "Dep. A Coruna", "Deportivo La Coruña"),
        ("la-liga", "R. Sociedad", "Real Sociedad"),
        ("premier-league", "West Ham Utd", "West Ham United"),
        ("bundesliga", "B. Dortmund", "Borussia Dortmund"),
        ("bundesliga", "FSV Mainz 05", "Mainz 05"),
        ("eliteserien", "Tromsoe IL", "Tromsø"),
        *(
            ("fa-cup", name, name)
            for name in ("AFC Liverpool", "Oxford City", "Arsenal U21", "Chelsea Women")
        ),
        *(("la-liga", name, name) for name in ("Real Madrid C", "Atlético Baleares", "R. Club")),
        *(("dfb-pokal", name, name) for name in ("TSV Augsburg", "SC Freiburg II", "Mainz 1817")),
    ],
)
def test_a_listed_club_is_known_by_abbreviations_and_its_neighbours_are_not(preset, spelling, club):
    results = merge_feeds(load_preset(preset), [feed(respelt(SEASON[:1], {FIRST: spelling}), CO_UK)])
    assert results.matches[0].home == club


@pytest.mark.parametrize("start", [4, 12, 28, 52])
@pytest.mark.parametrize("name", ["Ashcombe Energy", "Zenith"])
def test_a_name_that_takes_over_a_clubs_fixtures_is_that_club(name, start):
    matches = [*SEASON[:start], *respelt(fixtures(SEASON[start:]), {FIRST: name})]
    results = merge_feeds(LEAGUE, [feed(matches)])
    assert (len(results.matches), len(results.clubs)) == (56, 8)
    assert name in results.disagreements[0] and "aliases:" in results.disagreements[0]


@pytest.mark.parametrize("league", [LEAGUE, SIZED])
def test_with_results_alone_a_new_name_is_a_question_until_it_is_proven(league):
    matches = [*SEASON[:20], *respelt(SEASON[20:], {FIRST: "Zenith"})]
    asked = []
    for length in range(20, 57):
        try:
            assert len(merge_feeds(league, [feed(matches[:length], CO_UK)]).clubs) == 8
        except ClubDoubt as doubt:
            asked.append(length)
            assert "Zenith" in str(doubt)
    assert max(asked, default=0) < (24 if league is SIZED else 40)


def test_a_club_that_starts_late_while_all_others_play_on_is_its_own():
    matches = [match for number, match in enumerate(SEASON) if number > 20 or FIRST not in match.pairing]
    results = merge_feeds(LEAGUE, [feed(matches)])
    assert (len(results.clubs), results.disagreements) == (8, ())


@pytest.mark.parametrize("length", [28, 56])
@pytest.mark.parametrize("place", [0, 10, 27])
def test_a_name_that_occurs_once_beside_its_near_twin_is_a_slip(place, length):
    matches = list(SEASON[:length])
    matches[place] = matches[place]._replace(home=matches[place].home.replace("e", "", 1) + "e")
    results = merge_feeds(LEAGUE, [feed(matches)])
    assert results.source_names == {club: (club,) for club in sorted(CLUBS)}
    assert matches[place].home in results.disagreements[0]


def test_a_near_twin_that_the_fixtures_do_not_explain_is_asked_about():
    extra = moved(SEASON[0], 3)._replace(home="Ashcombe Rovrs", round="")
    with pytest.raises(ClubDoubt, match="--alias 'Ashcombe Rovers=Ashcombe Rovrs'"):
        merge_feeds(LEAGUE, [feed([*SEASON, extra])])


def test_a_cup_winner_that_comes_back_mistyped_is_asked_about(tmp_path):
    path = tmp_path / "cup.csv"
    path.write_text("home,away,score\nRed Lion,Railway,1-0\nOld Boys,St Marys,2-0\nRed Loin,Old Boys,\n")
    with pytest.raises(ClubDoubt, match="Red Loin"):
        pitchcast.load(path)
    assert pitchcast.load(path, aliases={"Red Lion": ["Red Loin"]}).matches.home.tolist()[-1] == "Red Lion"
    assert (
        pitchcast.load(path, aliases={"Red Lion": [], "Red Loin": []}).matches.home.tolist()[-1] == "Red Loin"
    )


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Bayern München GER", "FC Bayern München GER", True),
        ("Hajduk CRO", "HNK Hajduk Split CRO", True),
        ("Dinamo Tbilisi GEO", "FC Dynamo Tbilisi GEO", True),
        ("AS Monaco FRA", "AS Monaco FC MCO", True),
        ("FK Sarajevo BIH", "Željezničar Sarajevo BIH", False),
        ("Dinamo Tbilisi GEO", "Dinamo Batumi GEO", False),
        ("Nacional POR", "Nacional URU", False),
        ("Dundee SCO", "Dundee United SCO", False),
    ],
)
def test_abroad_a_club_is_found_under_another_spelling_and_in_another_cup(one, other, same):
    first, second = abroad((one, "A AND"), (other, "A AND")).matches
    assert (first.home_id == second.home_id, first.home == second.home) == (same, same)
    cup = abroad((one, "A AND"))
    assert (abroad((other, "A AND"), above=[cup]).matches[0].home_id == cup.matches[0].home_id) == same


def test_a_club_abroad_is_the_one_in_its_countrys_league_and_no_namesake():
    poland, germany = (
        league_of("Jagiellonia", "Arsenal", country="Poland"),
        league_of("Bayern Munich", country="Germany"),
    )
    cup = abroad(
        ("Jagiellonia Białystok POL", "FC Bayern München GER"),
        ("Arsenal UKR", "A AND"),
        above=[poland, germany],
    )
    first, second = cup.matches
    assert (first.home_id, first.away_id) == (
        poland.clubs["Jagiellonia"].id,
        germany.clubs["Bayern Munich"].id,
    )
    assert second.home_id != poland.clubs["Arsenal"].id
    assert [cup.clubs[name].country for name in (*first.pairing, second.home)] == [
        "Poland",
        "Germany",
        "Ukraine",
    ]


def test_a_club_keeps_its_id_between_divisions_but_plays_in_one_league_a_season():
    men = league_of("Brann", country="Norway")
    lower = LEAGUE.model_copy(update={"country": "Norway", "key": "lower"})
    matches = respelt(SEASON, {FIRST: "SK Brann"})
    for season, same in (("2024-25", False), ("2025-26", True)):
        other = merge_feeds(
            lower, [feed(m._replace(season=season) for m in matches)], above=[*men.clubs.values()]
        )
        assert (other.clubs["SK Brann"].id == men.clubs["Brann"].id) == same


def test_an_entry_of_its_own_parts_a_club_from_one_that_it_was_taken_for():
    league = merge_feeds(load_preset("eliteserien"), [feed(respelt(SEASON, {FIRST: "Brann"}))])
    cup, above = CUP.model_copy(update={"country": "Norway"}), [*league.clubs.values()]
    ties = [feed(respelt(SEASON[:4], {FIRST: "Brann Fotball SK"}))]
    taken = merge_feeds(cup, ties, above=above)
    listed = cup.model_copy(update={"aliases": {"Brann Fotball SK": ()}})
    parted = merge_feeds(listed, ties, earlier=taken, above=above)
    assert (
        taken.clubs["Brann Fotball SK"].id == league.clubs["Brann"].id != parted.clubs["Brann Fotball SK"].id
    )


def test_a_nation_has_one_id_under_all_its_names_and_is_no_club():
    def cup(*names, above):
        ties = [scored(Match(home, away), 1, 0) for home, away in zip(names[::2], names[1::2], strict=True)]
        return merge_feeds(CUP, [feed(ties)], above=[*above.clubs.values()])

    spain = league_of("Andorra", country="Spain")
    first = cup("USA", "Andorra", "Guinea", "Guinea-Bissau", above=spain)
    second = cup("United States", "Andorra", "Brazil", "Peru", above=first)
    assert first.matches[0].home_id == second.matches[0].home_id
    assert first.clubs["Andorra"].id == second.clubs["Andorra"].id != spain.clubs["Andorra"].id


@pytest.mark.slow
def test_a_country_before_or_after_a_name_makes_no_other_club():
    (results,) = results_from_files([CASES / "country-codes.csv"])
    countries = {name: club.country for name, club in results.clubs.items()}
    assert countries == {"Ashwick": "England", "Brindle": "Germany", "Corvale": "Spain", "Dunlow": "Italy"}
    assert pitchcast.forecast(CASES / "country-codes.csv").table.set_index("team").win["Ashwick"] == 1


@pytest.mark.slow
def test_a_row_repeated_with_its_round_and_score_counts_once():
    results = pitchcast.load(CASES / "rescheduled-twice.csv")
    assert results.matches.home_goals.count() == 10
    assert pitchcast.forecast(results, now="2025-09-15").table.set_index("team").points["Brindle"] == 15


def test_every_real_club_in_europe_is_the_one_in_its_league(data):
    patterns = ["*/txt/champions-league/*/*.txt", "*/mmz4281/2[0-2]??/*.csv", "*/mmz4281/1[4-9]??/?1.csv"]
    patterns += ["*/mmz4281/1[1-9]??/SP1.csv", "*/mmz4281/1213/E0.csv", "*/new/[DNS]??.csv"]
    merged = results_from_files([path for pattern in patterns for path in data.glob(pattern)])
    leagues = [club for r in merged if r.competition.kind == "league" for club in r.clubs.values()]
    entrants = [club for r in merged if r.competition.kind == "cup" for club in r.clubs.values()]
    covered = {club.country for club in leagues}
    assert len(covered) == 13 and all(club.country for club in entrants)
    assert {club.id for club in entrants if club.country in covered} <= {club.id for club in leagues}
    ids = {spelling[:-6]: club.id for club in entrants for spelling in club.spellings}
    for name in (
        "Salzburg",
        "Sturm Graz",
        "Slavia",
        "Qarabağ",
        "Olympiakos",
        "Zvezda",
        "Shakhtar",
        "Bratislava",
    ):
        spellings = [spelling for spelling in ids if name in spelling]
        assert (len(spellings), len({ids[spelling] for spelling in spellings})) == (2, 1)
