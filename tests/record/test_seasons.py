from datetime import date, timedelta

import pytest

from pitchcast.api.files import results_from_files
from pitchcast.domain.errors import InputError
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Match
from pitchcast.record.merge import merge_feeds
from pitchcast.sources.read import read_file
from tests.support.merging import CO_UK, CUP, LEAGUE, SEASON, feed, fixtures, moved, scored


def unlabelled(matches):
    return [match._replace(season="") for match in matches]


def assert_seasons_found(matches, competition=LEAGUE):
    found = merge_feeds(competition, [feed(unlabelled(matches))]).matches
    assert {(m.day, m.season) for m in found} == {(m.day, m.season) for m in matches}


@pytest.mark.parametrize("opening", [date(2021, 8, 7), date(2021, 3, 6)])
@pytest.mark.parametrize("last_season_length", [1, 20, 132])
def test_seasons_follow_from_breaks_after_which_pairings_start_over(opening, last_season_length):
    assert_seasons_found(simulate_league(opening, seasons=3)[: 264 + last_season_length])


@pytest.mark.parametrize("season_starts", [None, 7])
def test_a_season_that_paused_and_overran_stays_one(season_starts):
    first, second = (
        simulate_league(day, clubs=INVENTED_CLUBS[:20]) for day in (date(2019, 8, 10), date(2020, 9, 19))
    )
    paused = first[:310] + [moved(match, 95) for match in first[310:]]
    assert paused[-1].day > date(2020, 7, 20)
    assert_seasons_found(paused + second, LEAGUE.model_copy(update={"season_starts": season_starts}))


def test_pairings_that_start_over_within_the_year_ask_for_a_season_column():
    spring, autumn = (simulate_league(date(2024, month, 3), clubs=INVENTED_CLUBS[:8]) for month in (2, 8))
    with pytest.raises(InputError, match=r"own.file: .*2024-08-03.*`season` column"):
        merge_feeds(LEAGUE, [feed(unlabelled(spring + autumn))])


def test_a_calendar_takes_its_seasons_from_the_results_beside_it():
    feeds = [feed(SEASON[:20], CO_UK), feed(unlabelled(fixtures(SEASON[15:])), "icalendar")]
    assert {match.key for match in merge_feeds(LEAGUE, feeds).matches} == {match.key for match in SEASON}


@pytest.mark.parametrize("year", ["2024", "2025"])
def test_a_season_named_by_one_of_its_years_is_the_same_season(year):
    feeds = [feed(SEASON, CO_UK), feed(match._replace(season=year) for match in SEASON)]
    assert len(merge_feeds(LEAGUE, feeds).matches) == 56


@pytest.mark.parametrize("season_starts", [None, 7])
def test_a_league_that_changes_to_calendar_years_keeps_each_season(season_starts):
    openings = {"2020-21": date(2020, 10, 3), "2022": date(2022, 8, 6), "2023": date(2023, 2, 4)}
    seasons = ((name, simulate_league(day, clubs=INVENTED_CLUBS[:4])) for name, day in openings.items())
    matches = [match._replace(season=name) for name, own in seasons for match in own]
    found = merge_feeds(LEAGUE.model_copy(update={"season_starts": season_starts}), [feed(matches)])
    assert [match.season for match in found.matches] == [match.season for match in matches]


def test_a_cup_starts_over_when_the_losers_return():
    def edition(year):
        ties = [("A", "B", 4), ("C", "D", 4), ("A", "C", 10)]
        return [
            scored(Match(home, away, date(year, month, 1), season=str(year)), 1, 0)
            for home, away, month in ties
        ]

    assert_seasons_found(edition(2023) + edition(2024), CUP)


@pytest.mark.parametrize(
    "files", ["new/NOR.csv", "new/DNK.csv", "mmz4281/[12][0-59]??/I1.csv", "mmz4281/[12]*/SP2.csv"]
)
def test_real_seasons_are_found_without_their_labels(data, files):
    paths = (data / "football-data-co-uk").glob(files)
    (results,) = results_from_files(paths)
    assert_seasons_found(results.matches)
    assert_seasons_found(results.matches, results.competition)


def test_real_cup_editions_are_found_without_their_labels(data):
    for cup in ("england/*/facup.txt", "deutschland/*/cup.txt"):
        paths = (data / "openfootball/txt").glob(cup)
        assert_seasons_found([match for path in paths for match in read_file(path)[0].matches], CUP)


@pytest.mark.parametrize("labels", [("Spring 2024", "Autumn 2024"), ("9", "10"), ("Apertura", "Clausura")])
def test_two_seasons_in_one_year_are_told_apart_by_any_labels(tmp_path, labels):
    paths = [tmp_path / "first.csv", tmp_path / "second.csv"]
    for path, label, month in zip(paths, labels, (2, 8), strict=True):
        rows = simulate_league(date(2024, month, 3), clubs=INVENTED_CLUBS[:4])
        lines = (f"{label},{m.day},{m.home},{m.away},1-0\n" for m in rows)
        path.write_text("season,date,home,away,score\n" + "".join(lines))
    (results,) = results_from_files(paths)
    assert [match.season for match in results.matches] == ["2024"] * 12 + ["2024b"] * 12


def test_a_label_that_spans_years_is_no_season():
    matches = [match._replace(season="Spring") for match in simulate_league(date(2021, 3, 6), seasons=3)]
    with pytest.raises(InputError, match="'Spring' is not a season"):
        merge_feeds(LEAGUE, [feed(matches)])


def rounds_on(days):
    """Four clubs that go on meeting, a round on each of these days of 2024."""
    rounds = ["ABCD", "CADB", "ADBC", "BADC", "ACBD", "DACB"] * 3
    return [
        scored(Match(*pair, date(2024, 1, 6) + timedelta(day), season="2024"), 1, 0)
        for day, clubs in zip(days, rounds, strict=False)
        for pair in (clubs[:2], clubs[2:])
    ]


@pytest.mark.parametrize("days", [range(0, 330, 30), [*range(0, 49, 7), *range(80, 115, 7)]])
def test_monthly_rounds_or_a_short_break_within_a_lap_open_no_season(days):
    assert_seasons_found(rounds_on(days))


def test_a_season_that_opens_early_with_the_grounds_swapped_is_a_new_one():
    matches = rounds_on([0, 7, 14, 320, 327, 334])
    with pytest.raises(InputError, match="`season` column"):
        merge_feeds(LEAGUE, [feed(unlabelled(matches))])
    later = [moved(match, 300) for match in matches]
    assert len({match.season for match in merge_feeds(LEAGUE, [feed(unlabelled(later))]).matches}) == 2
