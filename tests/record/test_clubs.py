import itertools

import pytest
import yaml

from pitchcast.config.presets.catalog import load_preset
from pitchcast.domain.errors import ClubDoubt, InputError
from pitchcast.domain.rules import RuleBook
from pitchcast.record.merge import merge_feeds
from tests.support.merging import (
    CLUBS,
    CO_UK,
    CUP,
    LEAGUE,
    OPEN,
    ORG,
    SEASON,
    clubs_of,
    feed,
    fixtures,
    moved,
    respelt,
)

FIRST, SECOND = SEASON[0].home, SEASON[0].away


def with_aliases(aliases, competition=LEAGUE):
    return competition.model_copy(update={"aliases": aliases})


@pytest.mark.parametrize("variant", ["Ham-Kam", "HAMKAM", "ham kam", "Hám.Kam"])
def test_names_that_differ_only_in_form_are_one_club(variant):
    matches = respelt(SEASON[:50], {FIRST: "HamKam"}) + respelt(SEASON[50:], {FIRST: variant})
    results = merge_feeds(LEAGUE, [feed(matches)])
    assert len(clubs_of(results.matches)) == 8
    assert set(results.source_names[results.find_club("hamkam")]) == {"HamKam", variant}


def test_names_that_differ_only_in_accents_and_meet_are_two_clubs():
    results = merge_feeds(LEAGUE, [feed(respelt(SEASON, {FIRST: "Hår", SECOND: "Har"}))])
    assert len(clubs_of(results.matches)) == 8
    assert [results.find_club(name) for name in ("HÅR", "har")] == ["Hår", "Har"]


def test_one_providers_different_names_in_different_seasons_are_different_clubs():
    later = [moved(match, 364)._replace(season="2025-26") for match in SEASON]
    matches = respelt(SEASON, {FIRST: "Newtown"}) + respelt(later, {FIRST: "Newtown FC"})
    assert len(clubs_of(merge_feeds(LEAGUE, [feed(matches)]).matches)) == 9
    joined = merge_feeds(with_aliases({"Newtown": ("newtown fc",)}), [feed(matches)])
    assert len(clubs_of(joined.matches)) == 8


def test_hostile_names_stay_as_they_are():
    names = ["Brighton & Hove <Albion>", "*Stars*", "$x$", "../y", "=1+1", "***", "???", "東京"]
    results = merge_feeds(LEAGUE, [feed(respelt(SEASON, dict(zip(CLUBS, names, strict=True))))])
    assert clubs_of(results.matches) == set(names)


def test_an_alias_may_not_join_clubs_that_meet():
    with pytest.raises(InputError, match="play each other"):
        merge_feeds(with_aliases({FIRST: (SECOND,)}), [feed(SEASON)])


def test_shared_fixtures_show_who_is_who_in_any_order():
    feeds = [
        feed(SEASON),
        feed(respelt(SEASON, {FIRST: "The Millers"}), OPEN),
        feed(respelt(SEASON, {FIRST: "ARFC", SECOND: "Town"}), ORG),
    ]
    merged = [merge_feeds(LEAGUE, order) for order in itertools.permutations(feeds)]
    assert all(results == merged[0] for results in merged)
    assert (len(merged[0].matches), clubs_of(merged[0].matches)) == (56, set(CLUBS))
    assert merged[0].source_names[FIRST] == ("ARFC", FIRST, "The Millers")


def test_one_shared_fixture_is_enough_for_a_promoted_club():
    feeds = [feed(respelt(SEASON[:1], {FIRST: "The Millers"}), CO_UK), feed(fixtures(SEASON), OPEN)]
    results = merge_feeds(LEAGUE, feeds)
    assert (len(results.matches), len(clubs_of(results.matches))) == (56, 8)


def test_providers_that_share_no_spelling_are_joined_by_their_fixtures():
    feeds = [feed(SEASON[:4], CO_UK), feed(respelt(fixtures(SEASON), {c: f"{c} FC" for c in CLUBS}), OPEN)]
    assert len(clubs_of(merge_feeds(LEAGUE, feeds).matches)) == 8


def test_listed_clubs_are_never_merged_whatever_the_fixtures_say():
    feeds = [
        feed(respelt(fixtures(SEASON[:1]), {FIRST: "Man City"}), CO_UK),
        feed(respelt(fixtures(SEASON[:1]), {FIRST: "Manchester United FC"}), OPEN),
    ]
    results = merge_feeds(load_preset("premier-league"), feeds)
    assert {match.home for match in results.matches} == {"Manchester City", "Manchester United"}


def doubted(name, listed=slice(4, 8)):
    """One round's results, and a calendar that has dropped them."""
    return [feed(SEASON[:4], CO_UK), feed(respelt(fixtures(SEASON[listed]), {FIRST: name}), "icalendar")]


@pytest.mark.parametrize("name", [f"{FIRST} FC", "The Millers", "*Stars*: [1], {2}"])
def test_doubt_prints_the_line_that_ends_it(name):
    with pytest.raises(ClubDoubt) as doubt:
        merge_feeds(LEAGUE, doubted(name))
    (line,) = (line for line in str(doubt.value).splitlines() if "aliases:" in line)
    results = merge_feeds(with_aliases(yaml.safe_load(line)["aliases"]), doubted(name))
    assert (len(results.matches), len(clubs_of(results.matches))) == (8, 8)


def test_doubt_also_says_how_to_keep_two_clubs_apart():
    with pytest.raises(ClubDoubt) as doubt:
        merge_feeds(LEAGUE, doubted("The Millers"))
    apart = yaml.safe_load(str(doubt.value).rpartition("instead: ")[2])
    assert len(clubs_of(merge_feeds(with_aliases(apart), doubted("The Millers")).matches)) == 9


def test_like_names_from_different_providers_and_seasons_are_a_doubt():
    later = [
        match._replace(season="2025-26", day=match.day.replace(year=match.day.year + 1)) for match in SEASON
    ]
    with pytest.raises(ClubDoubt):
        merge_feeds(LEAGUE, [feed(SEASON, CO_UK), feed(respelt(later, {FIRST: f"{FIRST} FC"}), OPEN)])
    promoted = merge_feeds(LEAGUE, [feed(SEASON, CO_UK), feed(respelt(later, {FIRST: "Newtown"}), OPEN)])
    assert len(clubs_of(promoted.matches)) == 9


def test_a_cup_may_have_clubs_that_only_one_provider_names():
    assert len(merge_feeds(CUP, [feed(SEASON[:2], OPEN), feed(SEASON[2:4], "openligadb")]).matches) == 4


def test_a_club_is_found_by_any_spelling_or_the_nearest_are_named():
    results = merge_feeds(load_preset("eliteserien"), [feed(respelt(SEASON, {FIRST: "Bodo/Glimt"}))])
    assert {results.find_club(name) for name in ("bodo glimt", "FK BODØ/GLIMT", "Glimt")} == {"Bodø/Glimt"}
    with pytest.raises(InputError, match="Nearest: Bodø/Glimt"):
        results.find_club("Bodo")


def test_like_names_that_played_different_clubs_on_one_day_are_two_clubs():
    first, second = SEASON[0], SEASON[1]._replace(day=SEASON[0].day)
    matches = respelt([first, second], {first.home: "$x$", second.home: "../x"})
    assert len(clubs_of(merge_feeds(LEAGUE, [feed(matches)]).matches)) == 4


@pytest.mark.parametrize("name", [f"{FIRST} FC", "The Millers"])
def test_the_one_name_left_over_in_a_whole_league_needs_no_shared_fixture(name):
    sized = LEAGUE.model_copy(update={"rules": RuleBook(clubs=8)})
    for league, feeds in ((sized, doubted(name)), (LEAGUE, doubted(name, slice(4, None)))):
        results = merge_feeds(league, feeds)
        assert (len(results.clubs), results.disagreements) == (8, ())
