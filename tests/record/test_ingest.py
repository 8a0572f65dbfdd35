import itertools
from datetime import timedelta

import pytest

from pitchcast.config.presets.catalog import load_preset
from pitchcast.domain.errors import ClubDoubt, InputError, SourceUnavailable
from pitchcast.domain.match import Match, Status
from pitchcast.domain.source import Source
from pitchcast.store.results import load_matches, load_revisions
from tests.support.feed_files import (
    football_data_org_json,
    icalendar,
    main_fixtures_csv,
    main_league_csv,
    openfootball_json,
    own_csv,
)
from tests.support.feed_server import FeedServer
from tests.support.merging import (
    CLUBS,
    CUP,
    LEAGUE,
    NOW,
    SEASON,
    Service,
    clubs_of,
    fixtures,
    moved,
    respelt,
    scored,
    without_ids,
)

MATCH = SEASON[10]
HALF_PLAYED = [*SEASON[:28], *fixtures(SEASON[28:])]


@pytest.fixture
def service(tmp_path):
    return Service(tmp_path)


def changed(matches, place, match):
    return [*matches[:place], match, *matches[place + 1 :]]


def ids_of(matches):
    return {(match.key, match.home_id, match.away_id) for match in matches}


def revisions(service):
    with service.database() as db:
        return [
            (entry.field, entry.before, entry.after, entry.seen_at) for entry in load_revisions(db, "league")
        ]


def test_nothing_new_is_neither_parsed_nor_merged_nor_written(service, monkeypatch):
    first = service.receive(results=main_league_csv(SEASON))
    monkeypatch.setattr("pitchcast.sources.collect.read_file", None)
    monkeypatch.setattr("pitchcast.cycle.ingest.merge_feeds", None)
    monkeypatch.setattr("pitchcast.cycle.ingest.transaction", None)
    assert service.receive() == first
    assert (first.results.competition.country, first.results.competition.season_starts) == ("England", 7)
    with service.database() as db:
        assert tuple(load_matches(db, "league")) == first.results.matches


def test_a_league_without_a_preset_is_known_to_split_before_it_does(service):
    for ingested in (service.receive(results=main_league_csv(SEASON[:8], "SC0")), service.receive()):
        assert ingested.results.competition.rules.for_season("2024-25").stages[0].split


def test_a_changed_score_date_or_id_is_one_match_with_a_revision(service):
    match = scored(MATCH, 0, 0)._replace(source_id="1")
    service.receive(feed=football_data_org_json([match]))
    later = NOW + timedelta(hours=1)
    for change in (lambda m: scored(m, 2, 0), lambda m: m._replace(source_id="2"), lambda m: moved(m, 5)):
        match = change(match)
        (stored,) = service.receive(later, feed=football_data_org_json([match])).results.matches
    assert (stored.score, stored.source_id, stored.day) == ((2, 0), "2", match.day)
    assert revisions(service) == [
        ("date", "2024-10-20 15:00 UTC", "2024-10-25 15:00 UTC", later),
        ("id", "1", "2", later),
        ("score", "0-0", "2-0", later),
    ]


def test_a_first_result_is_no_revision(service):
    service.receive(feed=openfootball_json(HALF_PLAYED))
    service.receive(feed=openfootball_json(SEASON))
    assert revisions(service) == []


@pytest.mark.parametrize("days", [-20, 2, 45])
def test_a_fixture_follows_its_new_date(service, days):
    service.receive(feed=openfootball_json(HALF_PLAYED))
    fixture = moved(HALF_PLAYED[45], days)
    matches = service.matches(feed=openfootball_json(changed(HALF_PLAYED, 45, fixture)))
    assert len(matches) == 56
    assert fixture in matches


def test_a_played_match_keeps_its_round_when_it_drops_out_of_the_calendar(service):
    late = moved(SEASON[4], 50).as_fixture()
    service.receive(calendar=icalendar([*fixtures(SEASON[28:36]), late, *fixtures(SEASON[36:])], "Fixtures"))
    results = [*changed(SEASON[:40], 4, moved(SEASON[4], 50))]
    matches = service.matches(
        calendar=icalendar(fixtures(SEASON[40:]), "Fixtures"), results=main_league_csv(results)
    )
    assert len(matches) == 56
    played = next(match for match in matches if match.key == late.key)
    assert (played.round, played.day, played.score) == ("Round 2", late.day, SEASON[4].score)


def test_last_season_stays_when_the_file_moves_on(service):
    following = [moved(match, 364)._replace(season="2025-26") for match in SEASON]
    service.receive(results=own_csv(SEASON))
    for length in (1, 2, 56):
        ingested = service.receive(results=own_csv(following[:length]))
        assert (len(ingested.results.matches), ingested.results.disagreements) == (56 + length, ())


@pytest.mark.parametrize("place", [10, 40, 55])
@pytest.mark.parametrize(
    "slip",
    [
        lambda match: match._replace(home="Tpyo"),
        lambda match: match._replace(away=match.away + "s"),
        lambda match: match._replace(home=match.away, away=match.home),
        lambda match: match._replace(away=next(club for club in CLUBS if club not in match[:2])),
        lambda match: moved(match, 31),
        lambda match: moved(match, -365)._replace(season="2023-24"),
        lambda match: moved(match, 3)._replace(home="Tpyo"),
    ],
)
def test_a_slip_that_is_put_right_leaves_no_trace(service, slip, place):
    service.receive(results=own_csv(changed(HALF_PLAYED, place, slip(HALF_PLAYED[place]))))
    results = service.receive(results=own_csv(HALF_PLAYED)).results
    assert (set(without_ids(results.matches)), results.disagreements) == (set(HALF_PLAYED), ())


def test_a_mistyped_fixture_may_simply_be_deleted(service):
    service.receive(results=own_csv([*HALF_PLAYED, moved(HALF_PLAYED[40], 2)._replace(home="Tpyo")]))
    assert set(service.matches(results=own_csv(HALF_PLAYED))) == set(HALF_PLAYED)


def test_a_provider_may_respell_its_clubs(service):
    before = service.receive(feed=openfootball_json(SEASON)).results.matches
    ingested = service.receive(
        feed=openfootball_json(respelt(SEASON, {CLUBS[0]: "Old Boys", CLUBS[1]: "Town"}))
    )
    assert (len(ingested.results.matches), len(clubs_of(ingested.results.matches))) == (56, 8)
    assert ids_of(ingested.results.matches) == ids_of(before)
    assert ingested.results.clubs["Old Boys"].former_names == (CLUBS[0],)


def test_an_undated_cup_is_edited_in_place_and_replaced_by_the_next(tmp_path):
    def cup(*ties):
        return own_csv([scored(Match(*tie), 1, 0) for tie in ties])

    service = Service(tmp_path, CUP)
    service.receive(ties=cup("AB", "CX", "EF", "GH", "AC"))
    assert [m.home + m.away for m in service.matches(ties=cup("AB", "CD", "EF", "GH", "AC"))][:2] == [
        "AB",
        "CD",
    ]
    assert [m.home + m.away for m in service.matches(ties=cup("AB", "CD"))] == ["AB", "CD", "EF", "GH", "AC"]
    service.receive(ties=cup("AB", "CD", "EF", "GH", "AC"))
    assert [m.home + m.away for m in service.matches(ties=cup("BC", "DE", "FG", "HA"))] == [
        "BC",
        "DE",
        "FG",
        "HA",
    ]


def test_a_second_provider_renames_no_club_but_an_alias_does(service):
    service.receive(results=main_league_csv(respelt(SEASON[:8], {CLUBS[0]: "ASH"})))
    second = service.receive(own=own_csv(SEASON))
    assert "ASH" in second.results.clubs
    service.competition = LEAGUE.model_copy(update={"aliases": {"The Ash": ("ASH",)}})
    third = service.receive()
    assert ("The Ash" in third.results.clubs, third.stamp != second.stamp) == (True, True)
    assert ids_of(third.results.matches) == ids_of(second.results.matches)


def test_doubt_stores_nothing_until_it_is_settled(service):
    before = service.matches(results=main_league_csv(SEASON[:4]))
    for _ in range(2):
        with pytest.raises(ClubDoubt):
            service.receive(calendar=icalendar(respelt(fixtures(SEASON[4:8]), {CLUBS[0]: "Ash"}), "Fixtures"))
    with service.database() as db:
        assert without_ids(load_matches(db, "league")) == before
    service.competition = LEAGUE.model_copy(update={"aliases": {CLUBS[0]: ("Ash",)}})
    assert len(service.matches()) == 8


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"<html></html>", "web page"), (main_league_csv(SEASON, "SP1"), "wrong competition")],
    ids=["empty", "html", "wrong"],
)
def test_a_bad_file_is_a_failure_until_it_recovers(service, content, cause):
    before = service.matches(results=main_league_csv(SEASON))
    for ingested in (service.receive(results=content), service.receive()):
        (failure,) = ingested.failures.values()
        assert isinstance(failure, InputError)
        assert "results" in str(failure) and cause in str(failure)
        assert without_ids(ingested.results.matches) == before
    assert service.receive(results=main_league_csv(SEASON)).failures == {}


def test_a_missing_file_is_a_failure(service):
    service.receive(results=own_csv(SEASON))
    service.paths["results"].unlink()
    ingested = service.receive()
    assert ("cannot be read" in str(*ingested.failures.values()), len(ingested.results.matches)) == (True, 56)


def test_a_list_of_other_leagues_fixtures_is_no_failure(service):
    ingested = service.receive(fixtures=main_fixtures_csv(SEASON[:3], "E1"), results=main_league_csv(SEASON))
    assert (ingested.failures, ingested.results.competition.tier) == ({}, 1)


def test_a_source_that_was_removed_keeps_its_history_but_is_outranked(service):
    service.receive(old=own_csv(changed(SEASON, 10, scored(MATCH, 9, 9))))
    del service.paths["old"]
    results = service.receive(new=openfootball_json(SEASON[:20])).results
    assert (set(without_ids(results.matches)), results.disagreements) == (set(SEASON), ())


@pytest.mark.parametrize("fault", ["503", "html", "empty", "half"])
def test_results_go_on_from_a_second_source_while_the_main_one_fails(tmp_path, fault):
    with FeedServer() as server:
        sources = tuple(Source(type="url", url=f"{server.url}/{name}") for name in ("main", "second"))
        service = Service(tmp_path, LEAGUE.model_copy(update={"sources": sources}))
        server.files = {
            "/main": football_data_org_json(HALF_PLAYED),
            "/second": openfootball_json(HALF_PLAYED),
        }
        service.receive()
        server.fail("/main", fault)
        server.files["/second"] = openfootball_json(SEASON)
        ingested = service.receive(NOW + timedelta(days=1))
        assert all(match.status is Status.FINISHED for match in ingested.results.matches)
        assert [(name, type(error)) for name, error in ingested.failures.items()] == [
            (f"{server.url}/main", SourceUnavailable)
        ]
        assert not ingested.all_failing
        server.fail("/second", fault)
        assert service.receive(NOW + timedelta(days=1, hours=6)).all_failing
        server.heal()
        assert service.receive(NOW + timedelta(days=2)).failures == {}


@pytest.mark.parametrize(
    ("preset", "files", "promoted", "size"),
    [
        ("premier-league", ("E0", "en.1", "PL"), "Ipswich Town", (380, 20)),
        ("bundesliga", ("D1", "de.1", "BL1"), "St. Pauli", (306, 18)),
    ],
)
def test_three_real_providers_merge_in_any_order_of_arrival(data, tmp_path, preset, files, promoted, size):
    paths = ("football-data-co-uk/mmz4281/2425/{}.csv", "openfootball/json/2024-25/{}.json")
    paths += ("football-data-org/{}_2024_finished.json",)
    contents = {
        name: (data / path.format(name)).read_bytes() for name, path in zip(files, paths, strict=True)
    }
    whole = load_preset(preset)
    without = whole.model_copy(update={"aliases": {c: o for c, o in whole.aliases.items() if c != promoted}})
    outcomes = set()
    for number, (competition, order) in enumerate(
        itertools.product((whole, without), itertools.permutations(files))
    ):
        (tmp_path / str(number)).mkdir()
        service = Service(tmp_path / str(number), competition)
        for name in order:
            ingested = service.receive(**{name: contents[name]})
            assert not any(club.former_names for club in ingested.results.clubs.values())
        results = ingested.results
        assert (len(results.matches), len(results.source_names)) == size
        unlisted = dict.fromkeys(results.source_names.keys() - competition.aliases.keys(), promoted)
        outcomes.add(frozenset(respelt(without_ids(results.matches), unlisted)))
    assert len(outcomes) == 1
